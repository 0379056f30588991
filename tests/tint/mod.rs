//! Generated programs, and what Tint and shaderscope each make of them.

mod programs;

use serde_json::Value;

pub(crate) use programs::program;

/// Holds a letter for each seed from 0 on. `./dev tint` writes it, and must whenever the generator changes.
pub(crate) const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tint/verdicts.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Accepted,
    NotUniform,
    /// Refused for another reason.
    Other,
}

/// Reads the letters that `ask.mjs` writes.
pub(crate) fn verdicts_of(letters: &str) -> Vec<Verdict> {
    let verdict = |letter| match letter {
        'a' => Some(Verdict::Accepted),
        'u' => Some(Verdict::NotUniform),
        'x' => Some(Verdict::Other),
        _ => None,
    };
    letters.chars().filter_map(verdict).collect()
}

/// Reads the output of `check --json`.
pub(crate) fn verdicts_in(output: &[u8]) -> Vec<Verdict> {
    let verdict = |report: Result<Value, _>| {
        let report = report.expect("check prints JSON");
        let error =
            report["diagnostics"].as_array().into_iter().flatten().find(|found| found["severity"] == "error");
        match error {
            None if report["has"]["ir"] == true => Verdict::Accepted,
            Some(error) if error["code"] == "uniformity" => Verdict::NotUniform,
            _ => Verdict::Other,
        }
    };
    serde_json::Deserializer::from_slice(output).into_iter().map(verdict).collect()
}
