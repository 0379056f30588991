//! Standard output, standard error and the exit status.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use codespan_reporting::diagnostic::{self as codespan, Label};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, termcolor};
use shaderscope_inspect::{Code, Diagnostic, Location, Severity};

/// Longer lines are not quoted: a minified shader would fill the terminal.
const LONGEST_QUOTED_LINE: usize = 400;

/// In order of gravity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Done,
    /// The shader has an error, or the result cannot be had from it.
    Failed,
    WrongCall,
}

impl Outcome {
    pub(crate) fn of_failure(cause: &Diagnostic) -> Self {
        if matches!(cause.code, Code::Unreadable | Code::Input) { Self::WrongCall } else { Self::Failed }
    }
}

pub(crate) fn stdout() -> impl Write {
    // It passes every byte on, after telling a Windows console to expect colours.
    BufWriter::with_capacity(1 << 16, anstream::AutoStream::always_ansi(io::stdout().lock()))
}

pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        cause.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    })
}

pub(crate) fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    let mut out = stdout();
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, InertJson))?;
    writeln!(out)?;
    out.flush()
}

/// JSON leaves the control characters past ASCII's as they are, and some terminals act on them.
struct InertJson;

impl serde_json::ser::Formatter for InertJson {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        if text.is_ascii() {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|c| match c.is_control() {
            true => write!(out, "\\u{:04x}", u32::from(c)),
            false => write!(out, "{c}"),
        })
    }
}

/// Users' text with nothing in it that a terminal would act on. Every byte keeps its offset.
pub(crate) fn inert(text: &str) -> Cow<'_, str> {
    let acts = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if !text.contains(acts) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if !acts(c) {
                c
            } else if c.is_ascii() {
                '?'
            } else {
                '¿'
            }
        })
        .collect()
}

pub(crate) fn complain(message: &str) {
    _ = writeln!(io::stderr(), "error: {}", inert(message));
}

pub(crate) fn report(diagnostics: &[Diagnostic]) {
    let mut text = termcolor::Ansi::new(Vec::new());
    for diagnostic in diagnostics {
        let mut files = SimpleFiles::new();
        let mut sources = Vec::new();
        let mut lines = diagnostic.message.lines().map(|line| inert(line).into_owned());
        let severity = match diagnostic.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
            Severity::Note => codespan::Severity::Note,
        };
        let mut shown = codespan::Diagnostic::new(severity)
            .with_code(diagnostic.code.name())
            .with_message(lines.next().unwrap_or_default());
        shown.notes.extend(lines);

        let at_the_place =
            diagnostic.related.iter().find(|related| Some(&related.location) == diagnostic.location.as_ref());
        let primary = diagnostic
            .location
            .iter()
            .map(|location| (location, at_the_place.map_or("", |related| &related.message), true));
        let others = diagnostic.related.iter().filter(|&related| Some(related) != at_the_place);
        for (location, message, is_primary) in
            primary.chain(others.map(|related| (&related.location, related.message.as_str(), false)))
        {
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
            let label = if is_primary { Label::primary } else { Label::secondary };
            shown.labels.push(label(file, range.bytes()).with_message(inert(message)));
        }
        _ = term::emit_to_write_style(&mut text, &term::Config::default(), &files, &shown);
    }
    _ = anstream::stderr().write_all(&text.into_inner());
}

pub(crate) fn write_file(path: &Path, bytes: &[u8], inputs: &[PathBuf]) -> anyhow::Result<()> {
    let is_input = path.canonicalize().is_ok_and(|output| {
        inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == output))
    });
    ensure!(!is_input, "{} is an input, and shaderscope never writes to those", path.display());
    shaderscope_live::write_atomically(path, bytes)
        .with_context(|| format!("cannot write {}", path.display()))
}
