//! glslang's log, as diagnostics.

use super::includes::Joined;
use super::places::Places;
use crate::text::Sources;
use crate::{Code, Diagnostic, Severity};

const NOISE: [&str; 5] = [
    "compilation terminated",
    "compilation errors",
    "Overloaded functions must have the same",
    // The next line names the extension.
    "The following extension must be enabled",
    // Under relaxed rules, glslang says this of every constructor.
    "spec constant aggregate constructor",
];

pub(super) const NO_MAIN: &str = "glslang needs an entry point, and there is no `main`";

pub(super) fn diagnostics(log: &str, places: &Places, sources: &Sources, joined: &Joined) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for line in log.lines().filter(|line| !NOISE.iter().any(|noise| line.contains(noise))) {
        let (severity, rest) = match line.split_once(": ") {
            Some(("WARNING", rest)) => (Severity::Warning, rest),
            Some(("ERROR" | "INTERNAL ERROR" | "UNIMPLEMENTED", rest)) => (Severity::Error, rest),
            _ => continue,
        };
        let placed = rest
            .strip_prefix("0:")
            .and_then(|rest| rest.split_once(": "))
            .and_then(|(line, rest)| Some((line.parse().ok()?, rest)));
        let location = placed.and_then(|(line, _)| sources.locate(places.of_line(line)?));
        let rest = placed.map_or(rest, |(_, rest)| rest).trim();
        let diagnostic = match rest.strip_prefix('\'').and_then(|quoted| quoted.split_once("' :")) {
            Some(("#error", text)) if let Some(missing) = joined.missing_include(text) => missing,
            Some((_, message)) if message.contains("memory exhausted") => {
                Diagnostic::limit("this is nested more deeply than glslang's parser allows")
            }
            Some(("", message)) => Diagnostic::new(severity, Code::Syntax, message.trim()),
            Some((token, message)) => {
                Diagnostic::new(severity, Code::Syntax, format!("`{token}`: {}", message.trim()))
            }
            None if rest.contains("Missing entry point") => Diagnostic::warning(Code::Unsupported, NO_MAIN),
            None => Diagnostic::new(
                severity,
                if rest.starts_with("Linking") { Code::Validation } else { Code::Syntax },
                rest,
            ),
        };
        // A warning about text that we supplied is not the user's concern.
        if severity == Severity::Error || location.is_some() {
            diagnostics.push(diagnostic.at(location));
        }
    }
    diagnostics.dedup();
    diagnostics
}
