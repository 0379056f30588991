//! A pane's whole content as plain rows, to be searched, copied or exported off the window's thread.

use std::ops::Range;
use std::sync::Arc;

use shaderscope_inspect::analysis::{self, Cell, Column};
use shaderscope_inspect::{Row, Source};

/// Text to look for, whatever the case of its ASCII letters.
#[derive(Clone)]
pub(crate) struct Needle(String);

impl Needle {
    pub(crate) fn new(text: &str) -> Option<Self> {
        (!text.is_empty()).then(|| Self(text.to_ascii_lowercase()))
    }

    pub(crate) fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        text.to_ascii_lowercase()
            .match_indices(&self.0)
            .map(|(start, _)| start..start + self.0.len())
            .collect()
    }
}

pub(crate) struct Transcript {
    /// Empty unless it is a table.
    titles: Vec<String>,
    pub(crate) count: usize,
    /// The first row in view, where a search begins.
    pub(crate) top: usize,
    /// A row with no cells is left out.
    cells: Box<dyn Fn(usize) -> Vec<Cell> + Send>,
}

impl Transcript {
    pub(crate) fn of_cells(
        titles: Vec<String>,
        count: usize,
        cells: impl Fn(usize) -> Vec<Cell> + Send + 'static,
    ) -> Self {
        Self { titles, count, top: 0, cells: Box::new(cells) }
    }

    pub(crate) fn scrolled_to(self, top: usize) -> Self {
        Self { top, ..self }
    }

    pub(crate) fn titles(columns: &[Column]) -> Vec<String> {
        columns.iter().map(|column| column.title.to_owned()).collect()
    }

    pub(crate) fn of_lines(count: usize, line: impl Fn(usize) -> Option<String> + Send + 'static) -> Self {
        Self::of_cells(Vec::new(), count, move |index| line(index).map(Cell::Text).into_iter().collect())
    }

    /// `write` returns the row's depth, or nothing to leave it out.
    pub(crate) fn of_rows(
        count: usize,
        write: impl Fn(usize, &mut Row) -> Option<u32> + Send + 'static,
    ) -> Self {
        Self::of_lines(count, move |index| {
            let mut row = Row::default();
            Some(shaderscope_inspect::indent(write(index, &mut row)?) + &row.text)
        })
    }

    pub(crate) fn of_source(source: Arc<Source>) -> Self {
        Self::of_lines(source.line_count(), move |line| {
            Some(source.slice(source.line_range(line)).to_owned())
        })
    }

    /// With tabs between its cells.
    pub(crate) fn line(&self, index: usize) -> Option<String> {
        let cells: Vec<_> = (self.cells)(index).iter().map(Cell::to_string).collect();
        (!cells.is_empty()).then(|| cells.join("\t"))
    }

    /// These rows, or else all of them under their titles.
    pub(crate) fn text(&self, rows: Option<Range<usize>>) -> String {
        let titles = (rows.is_none() && !self.titles.is_empty()).then(|| self.titles.join("\t"));
        let rows = rows.map_or(0..self.count, |rows| rows.start..rows.end.min(self.count));
        titles.into_iter().chain(rows.filter_map(|index| self.line(index))).map(|line| line + "\n").collect()
    }

    /// CSV for a table, and otherwise the text.
    pub(crate) fn file(&self) -> std::io::Result<String> {
        if self.titles.is_empty() {
            return Ok(self.text(None));
        }
        analysis::csv(&self.titles, (0..self.count).map(&self.cells))
    }
}
