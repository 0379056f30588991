//! The files that Tint accepts, from a corpus's `tint-verdicts.tsv`: a path and a verdict on each line.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::Value;

use crate::Trial;
use crate::tally::Verdict;

pub(crate) fn accepted_by_tint(roots: &[PathBuf]) -> HashSet<PathBuf> {
    let mut accepted = HashSet::new();
    for root in roots {
        let table = std::fs::read_to_string(root.join("tint-verdicts.tsv")).unwrap_or_default();
        accepted.extend(
            table.lines().filter_map(|line| line.strip_suffix("\taccepted")).map(|path| root.join(path)),
        );
    }
    accepted
}

impl Trial<'_> {
    pub(crate) fn count_as_valid(&self, checked: &Value) {
        let error = checked["diagnostics"]
            .as_array()
            .into_iter()
            .flatten()
            .find(|found| found["severity"] == "error");
        let verdict = match error {
            None if checked.is_null() => Verdict::Miss("check printed nothing".to_owned()),
            None => Verdict::Pass,
            Some(error) => Verdict::Miss(error["message"].to_string()),
        };
        self.tally.record("files that Tint accepts that get no error", self.path, verdict);
        self.count("files that Tint accepts that get IR", checked["has"]["ir"] == true, checked);
    }
}
