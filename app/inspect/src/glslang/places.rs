//! From the line numbers that glslang reports to tokens of the user's files.

use crate::text::{Expansion, Kind, Lexer, Syntax, align};
use crate::{Source, TextRange};

/// The pieces that preprocessed text can be broken into lines at: tokens, runs of operator
/// characters, and whole directives.
pub(crate) fn pieces(text: &str) -> impl Iterator<Item = TextRange> {
    let is_operator = |kind| matches!(kind, Kind::Symbol(symbol) if !b"()[]{},;.#".contains(&symbol));
    let mut tokens = Lexer::new(text, Syntax::C).code().peekable();
    std::iter::from_fn(move || {
        let first = tokens.next()?;
        let mut range = first.range;
        let line_end = || {
            text[range.bytes().start..].find('\n').map_or(text.len(), |length| range.bytes().start + length)
                as u32
        };
        let directive_end = (first.kind == Kind::Symbol(b'#')).then(line_end);
        while let Some(next) = tokens.next_if(|next| match directive_end {
            Some(end) => next.range.start < end,
            None => is_operator(first.kind) && is_operator(next.kind) && next.range.start == range.end,
        }) {
            range.end = next.range.end;
        }
        Some(range)
    })
}

/// For each line that glslang parsed, the user's text. Absent for text that we supplied.
pub(super) struct Places(Vec<Option<TextRange>>);

impl Places {
    pub(super) fn new(expansion: &Expansion, preprocessed: Option<&str>) -> Self {
        let expanded = Source::new(Default::default(), expansion.text.clone());
        let whole_line = |line: usize| (line < expanded.line_count()).then(|| expanded.trimmed_line(line));
        let Some(preprocessed) = preprocessed else {
            return Self(
                (0..expanded.line_count())
                    .map(|line| expansion.mapping.original(whole_line(line)?))
                    .collect(),
            );
        };

        // The preprocessor keeps tokens on their lines, but respaces them and expands macros.
        let mut written = vec![Vec::new(); expanded.line_count()];
        for token in Lexer::new(&expansion.text, Syntax::C).code() {
            written[expanded.line_index(token.range.start)].push((expanded.slice(token.range), token.range));
        }
        let mut places = Vec::new();
        for (line, text) in preprocessed.split('\n').enumerate().filter(|(_, text)| !text.trim().is_empty()) {
            let tokens: Vec<_> = Lexer::new(text, Syntax::C).ranges().collect();
            let words: Vec<_> = tokens.iter().map(|token| &text[token.bytes()]).collect();
            let found = align(&words, written.get(line).map_or(&[], Vec::as_slice));
            for piece in pieces(text) {
                let [first, after] = [piece.start, piece.end]
                    .map(|offset| tokens.partition_point(|token| token.start < offset));
                let range = found[first]
                    .zip(found[after - 1])
                    .map(|(first, last)| TextRange { start: first.start, end: last.end });
                places.push(
                    range.or_else(|| whole_line(line)).and_then(|range| expansion.mapping.original(range)),
                );
            }
        }
        Self(places)
    }

    /// Lines count from 1. The end of the file is reported as the line after the last.
    pub(super) fn of_line(&self, line: u32) -> Option<TextRange> {
        *self.0.get((line as usize).checked_sub(1)?).or(self.0.last())?
    }
}
