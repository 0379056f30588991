//! Finds where each token of rewritten text came from, for tools that keep no map of their own.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp};

use crate::TextRange;

/// Comparing is quadratic in what a macro expands to. After this long, the rest counts as replaced.
const PATIENCE: Duration = Duration::from_millis(250);

/// For each of `rewritten`, a range among `original`. New tokens get the text that they took the place of.
pub(crate) fn align(rewritten: &[&str], original: &[(&str, TextRange)]) -> Vec<Option<TextRange>> {
    let words: Vec<_> = original.iter().map(|&(word, _)| word).collect();
    if words == rewritten {
        return original.iter().map(|&(_, range)| Some(range)).collect();
    }
    let span = |first: usize, count: usize| {
        Some(TextRange { start: original.get(first)?.1.start, end: original.get(first + count - 1)?.1.end })
    };
    let mut ranges = Vec::with_capacity(rewritten.len());
    let deadline = Some(Instant::now() + PATIENCE);
    for operation in similar::capture_diff_slices_deadline(Algorithm::Myers, &words, rewritten, deadline) {
        match operation {
            DiffOp::Equal { old_index, len, .. } => {
                ranges.extend((old_index..old_index + len).map(|index| span(index, 1)))
            }
            DiffOp::Replace { old_index, old_len, new_len, .. } => {
                ranges.extend(std::iter::repeat_n(span(old_index, old_len), new_len))
            }
            DiffOp::Insert { old_index, new_len, .. } => {
                ranges.extend(std::iter::repeat_n(span(old_index.saturating_sub(1), 1), new_len))
            }
            DiffOp::Delete { .. } => {}
        }
    }
    ranges
}
