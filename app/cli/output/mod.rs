//! All that leaves a command: text, JSON, files and the exit status.

pub(crate) mod colour;
mod diagnostics;
mod outcome;
mod progress;

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

pub(crate) use diagnostics::{complain, report};
pub(crate) use outcome::Outcome;
pub(crate) use progress::Progress;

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

pub(crate) fn write_file(path: &Path, bytes: &[u8], inputs: &[PathBuf]) -> anyhow::Result<()> {
    let is_input = shaderscope_live::same_file(path, inputs).is_some();
    ensure!(!is_input, "{} is an input, and shaderscope never writes to those", path.display());
    shaderscope_live::write_atomically(path, bytes)
        .with_context(|| format!("cannot write {}", path.display()))
}
