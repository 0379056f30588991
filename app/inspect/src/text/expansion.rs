//! The text that a compiler is given, with the place in the user's files of each piece of it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::Sources;
use crate::{Diagnostic, Location, Source, TextRange, limits};

pub(crate) fn check_size(text: &str) -> Result<(), Diagnostic> {
    if text.len() <= limits::SOURCE_BYTES {
        return Ok(());
    }
    Err(Diagnostic::limit(format!(
        "the source is larger than the limit of {} MiB",
        limits::SOURCE_BYTES >> 20
    )))
}

/// Pieces of the expanded text in order, each with its original. Text that we supplied has no piece.
#[derive(Clone, Default)]
pub(crate) struct Mapping(Vec<(TextRange, TextRange)>);

impl Mapping {
    pub(crate) fn original(&self, range: TextRange) -> Option<TextRange> {
        let first = self.0.partition_point(|(piece, _)| piece.end <= range.start);
        let last = self
            .0
            .partition_point(|(piece, _)| piece.start < range.end.max(range.start + 1))
            .checked_sub(1)?;
        let (&(head, head_original), &(tail, tail_original)) =
            (self.0.get(first).filter(|_| first <= last)?, &self.0[last]);
        // A piece of another length stands for its original as a whole.
        let is_verbatim =
            |piece: TextRange, original: TextRange| piece.bytes().len() == original.bytes().len();
        let start = head_original.start
            + if is_verbatim(head, head_original) { range.start.saturating_sub(head.start) } else { 0 };
        let end = tail_original.end
            - if is_verbatim(tail, tail_original) { tail.end.saturating_sub(range.end) } else { 0 };
        Some(TextRange { start, end: if end < start { head_original.end } else { end } })
    }

    /// Moves a diagnostic's places from the expanded text to the user's files.
    pub(crate) fn relocate(&self, mut diagnostic: Diagnostic, sources: &Sources) -> Diagnostic {
        let original = |location: &Location| sources.locate(self.original(location.range)?);
        diagnostic.location = diagnostic.location.as_ref().and_then(original);
        diagnostic.related.retain_mut(|related| {
            original(&related.location).map(|location| related.location = location).is_some()
        });
        diagnostic
    }
}

pub(crate) struct Edit {
    pub(crate) range: TextRange,
    pub(crate) text: String,
}

#[derive(Clone, Default)]
pub(crate) struct Expansion {
    pub(crate) text: String,
    pub(crate) mapping: Mapping,
}

impl Expansion {
    pub(crate) fn supply(&mut self, text: &str) {
        self.text += text;
    }

    pub(crate) fn push(&mut self, text: &str, original: TextRange) {
        if !text.is_empty() {
            self.mapping.0.push((TextRange::new(self.text.len(), self.text.len() + text.len()), original));
            self.text += text;
        }
    }

    /// Copies text that starts at offset `start` of the sources, filling in placeholders.
    pub(crate) fn copy(&mut self, text: &str, start: u32, replacements: &BTreeMap<String, String>) {
        let found = replacements.iter().filter(|(from, _)| !from.is_empty());
        let mut found: Vec<_> = found
            .flat_map(|(from, to)| text.match_indices(from).map(move |(at, _)| (at, at + from.len(), to)))
            .collect();
        found.sort_by_key(|&(at, end, _)| (at, std::cmp::Reverse(end)));
        let mut copied = 0;
        for (at, end, replacement) in found {
            if at >= copied {
                self.push(&text[copied..at], TextRange::new(copied, at).shifted(start));
                self.push(replacement, TextRange::new(at, end).shifted(start));
                copied = end;
            }
        }
        self.push(&text[copied..], TextRange::new(copied, text.len()).shifted(start));
    }

    pub(crate) fn append(&mut self, other: &Self) {
        let start = self.text.len() as u32;
        self.mapping
            .0
            .extend(other.mapping.0.iter().map(|&(piece, original)| (piece.shifted(start), original)));
        self.text += &other.text;
    }

    /// Appends `other` with edits, which come in order. One that overlaps an earlier one is left out.
    pub(crate) fn append_edited(&mut self, other: &Self, edits: &[Edit]) {
        let mut copied = 0;
        for Edit { range, text } in edits {
            if let Some(original) = other.mapping.original(*range).filter(|_| range.start >= copied) {
                self.append_part(other, TextRange { start: copied, end: range.start });
                self.push(text, original);
                copied = range.end;
            }
        }
        self.append_part(other, TextRange { start: copied, end: other.text.len() as u32 });
    }

    fn append_part(&mut self, other: &Self, part: TextRange) {
        let mut copied = part.start;
        let pieces =
            &other.mapping.0[other.mapping.0.partition_point(|(piece, _)| piece.end <= part.start)..];
        for (piece, _) in pieces.iter().take_while(|(piece, _)| piece.start < part.end) {
            let shared = TextRange { start: piece.start.max(part.start), end: piece.end.min(part.end) };
            if let Some(original) = other.mapping.original(shared) {
                self.supply(&other.text[copied as usize..shared.start as usize]);
                self.push(&other.text[shared.bytes()], original);
                copied = shared.end;
            }
        }
        self.supply(&other.text[copied as usize..part.end as usize]);
    }

    pub(crate) fn to_source(&self, root: &Path) -> Arc<Source> {
        Arc::new(Source::new(root.with_added_extension("expanded"), self.text.clone()))
    }
}
