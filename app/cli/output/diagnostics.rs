//! Diagnostics on standard error, each with the text that it is about.

use std::io::{self, Write};
use std::sync::Arc;

use codespan_reporting::diagnostic::{self as codespan, Label, LabelStyle};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, termcolor};
use shaderscope_inspect::{Diagnostic, Location, Severity, Source};

use super::inert;

/// Longer lines are not quoted: a minified shader would fill the terminal.
const LONGEST_QUOTED_LINE: usize = 400;

/// For what has no diagnostic, such as a wrong call.
pub(crate) fn complain(message: &str) {
    _ = writeln!(io::stderr(), "error: {}", inert(message));
}

pub(crate) fn report<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
    let mut text = termcolor::Ansi::new(Vec::new());
    let (mut files, mut sources) = (SimpleFiles::new(), Vec::<&Arc<Source>>::new());
    for diagnostic in diagnostics {
        let mut shown = without_places(diagnostic);
        for (style, location, message) in places(diagnostic) {
            let Location { source, range } = location;
            let name = inert(&source.path.to_string_lossy()).into_owned();
            if source.line_range(source.line_index(range.start)).bytes().len() > LONGEST_QUOTED_LINE {
                shown.notes.push(format!("at {name}:{} {}", location.start(), inert(message)));
                continue;
            }
            let file = sources.iter().position(|&other| other == source).unwrap_or_else(|| {
                sources.push(source);
                files.add(name, inert(source.text()))
            });
            shown.labels.push(Label::new(style, file, range.bytes()).with_message(inert(message)));
        }
        _ = term::emit_to_write_style(&mut text, &term::Config::default(), &files, &shown);
    }
    _ = anstream::stderr().write_all(&text.into_inner());
}

fn without_places(diagnostic: &Diagnostic) -> codespan::Diagnostic<usize> {
    let severity = match diagnostic.severity {
        Severity::Error => codespan::Severity::Error,
        Severity::Warning => codespan::Severity::Warning,
        Severity::Note => codespan::Severity::Note,
    };
    codespan::Diagnostic::new(severity)
        .with_code(diagnostic.code.name())
        .with_message(inert(diagnostic.headline()))
        .with_notes_iter(diagnostic.message.lines().skip(1).map(|line| inert(line).into_owned()))
}

/// Its own place first, with whatever a related entry says of that very place.
fn places(diagnostic: &Diagnostic) -> Vec<(LabelStyle, &Location, &str)> {
    let own = diagnostic.location.as_ref();
    let at_own = diagnostic.related.iter().find(|related| Some(&related.location) == own);
    let primary = own.map(|own| (LabelStyle::Primary, own, at_own.map_or("", |related| &related.message)));
    let others = diagnostic.related.iter().filter(|&related| Some(related) != at_own);
    let others = others.map(|related| (LabelStyle::Secondary, &related.location, related.message.as_str()));
    primary.into_iter().chain(others).collect()
}
