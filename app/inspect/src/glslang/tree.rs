//! glslang's syntax tree, from the text that it prints.

use super::places::Places;
use crate::outline::OutlineBuilder;
use crate::text::Sources;
use crate::{Outline, Role, Row, TextRange};

pub struct AstRow {
    pub(super) text: String,
    /// The token that glslang places the node at.
    pub range: Option<TextRange>,
    pub line: Option<usize>,
}

pub struct Ast {
    /// The version and the execution modes.
    pub header: Vec<String>,
    pub outline: Outline<AstRow>,
}

impl Ast {
    pub(super) fn new(text: &str, places: &Places, sources: &Sources) -> Self {
        let (mut header, mut rows) = (Vec::new(), OutlineBuilder::new());
        let (mut open, mut supplied_below) = (Vec::new(), None);
        for line in text.lines() {
            let Some((number, rest)) = line.strip_prefix("0:").and_then(|rest| rest.split_once(' ')) else {
                header.extend((rows.len() == 0 && !line.is_empty()).then(|| line.to_owned()));
                continue;
            };
            // A number is followed by two spaces a level, and `?` by one more.
            let depth = (rest.len() - rest.trim_ascii_start().len()).div_ceil(2);
            supplied_below.take_if(|outer| depth <= *outer);
            let range = number.parse().ok().map(|line| places.of_line(line));
            if supplied_below.is_some() || range == Some(None) && depth == 1 {
                supplied_below.get_or_insert(depth);
                continue;
            }
            while open.pop_if(|outer| *outer >= depth).is_some() {
                rows.close();
            }
            let (text, range) = (rest.trim_ascii(), range.flatten());
            let line = range
                .and_then(|range| sources.locate(range))
                .map(|location| location.source.line_index(location.range.start) + 1);
            rows.open(AstRow { text: text.to_owned(), range, line }, text);
            open.push(depth);
        }
        Self { header, outline: rows.finish() }
    }
}

impl AstRow {
    pub fn write(&self, row: &mut Row) {
        let (node, ty) = self.text.split_at(self.text.find(" (").unwrap_or(self.text.len()));
        let role = match node.chars().next() {
            Some('\'') => Role::Name,
            Some('0'..='9' | '-') => Role::Number,
            _ if ty.is_empty() || node.starts_with("Function") => Role::Keyword,
            _ => Role::Operation,
        };
        row.push(role, node).push(Role::Type, ty);
    }
}
