//! Source text, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeStruct, Serializer};

/// Byte offsets into a [`Source`]; the end is exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct TextRange {
    pub start: u32,
    pub end: u32,
}

impl TextRange {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn from_span(span: naga::Span) -> Option<Self> {
        span.to_range().map(|range| Self::new(range.start, range.end))
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn shifted(self, by: u32) -> Self {
        Self { start: self.start + by, end: self.end + by }
    }

    pub fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    pub fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// Both count from 1; a column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    text: String,
    line_starts: Vec<u32>,
    /// The bytes that do not start a character. With these, a column costs the same on any length of line.
    continuations: Vec<u32>,
}

impl Source {
    pub fn new(path: PathBuf, text: String) -> Self {
        let breaks = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let bytes = (0..).zip(if text.is_ascii() { "" } else { &text }.bytes());
        let continuations = bytes.filter(|(_, byte)| byte >> 6 == 0b10).map(|(offset, _)| offset).collect();
        Self { path, text, line_starts, continuations }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, range: TextRange) -> &str {
        self.text.get(range.bytes()).unwrap_or_default()
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line_index(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }

    /// A line, counted from 0, without its line break.
    pub fn line_range(&self, index: usize) -> TextRange {
        let end = self.line_starts.get(index + 1).map_or(self.text.len() as u32, |next| next - 1);
        TextRange { start: self.line_starts[index], end }
    }

    pub fn trimmed_line(&self, index: usize) -> TextRange {
        let (line, text) = (self.line_range(index), self.slice(self.line_range(index)));
        let start = line.start + (text.len() - text.trim_start().len()) as u32;
        TextRange { start, end: start + text.trim().len() as u32 }
    }

    /// `None` past the last line. A column past the end of its line is that end.
    pub fn offset(&self, Position { line, column }: Position) -> Option<u32> {
        let range = self.line_range(line.checked_sub(1).filter(|&index| index < self.line_count())?);
        let within = self.slice(range).char_indices().nth(column.saturating_sub(1));
        Some(within.map_or(range.end, |(offset, _)| range.start + offset as u32))
    }

    pub fn position(&self, offset: u32) -> Position {
        let index = self.line_index(offset);
        let characters = |end: u32| end as usize - self.continuations.partition_point(|&at| at < end);
        Position { line: index + 1, column: characters(offset) - characters(self.line_starts[index]) + 1 }
    }
}

/// A range together with its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub source: Arc<Source>,
    pub range: TextRange,
}

impl Location {
    pub fn new(source: &Arc<Source>, range: TextRange) -> Self {
        let text = source.text();
        let start = text.floor_char_boundary(range.start as usize);
        let end = text.ceil_char_boundary(range.end as usize).max(start);
        Self { source: source.clone(), range: TextRange::new(start, end) }
    }

    pub fn start(&self) -> Position {
        self.source.position(self.range.start)
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (start, end) = (self.start(), self.source.position(self.range.end));
        let mut span = serializer.serialize_struct("Span", 5)?;
        span.serialize_field("file", &self.source.path.to_string_lossy())?;
        span.serialize_field("line", &start.line)?;
        span.serialize_field("column", &start.column)?;
        span.serialize_field("end_line", &end.line)?;
        span.serialize_field("end_column", &end.column)?;
        span.end()
    }
}
