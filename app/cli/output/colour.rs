//! Rows of tokens on standard output, in colour where that is a terminal.

use std::io::{self, Write};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use shaderscope_inspect::{Role, Row};

use super::inert;

/// This heeds `NO_COLOR` and `CLICOLOR_FORCE` too.
pub(crate) fn is_on() -> bool {
    static IS_ON: LazyLock<bool> = LazyLock::new(|| AutoStream::choice(&io::stdout()) != ColorChoice::Never);
    *IS_ON
}

/// From the terminal's own palette, which suits its background.
fn style(role: Role) -> Style {
    match role {
        Role::Plain | Role::Name | Role::Punctuation => Style::new(),
        Role::Heading => Style::new().bold(),
        Role::Comment => Style::new().dimmed(),
        Role::Keyword | Role::Attribute => AnsiColor::Magenta.on_default(),
        Role::Operation | Role::Function => AnsiColor::Blue.on_default(),
        Role::Type => AnsiColor::Cyan.on_default(),
        Role::Number => AnsiColor::Yellow.on_default(),
        Role::String => AnsiColor::Green.on_default(),
    }
}

pub(crate) fn write_row(out: &mut impl Write, row: &Row) -> io::Result<()> {
    if !is_on() {
        return writeln!(out, "{}", inert(&row.text));
    }
    for token in &row.tokens {
        let style = style(token.role);
        write!(out, "{style}{}{style:#}", inert(&row.text[token.bytes.clone()]))?;
    }
    writeln!(out)
}

/// In one colour, whatever its tokens are.
pub(crate) fn write_line(out: &mut impl Write, text: &str, style: Style) -> io::Result<()> {
    let style = if is_on() { style } else { Style::new() };
    writeln!(out, "{style}{}{style:#}", inert(text))
}
