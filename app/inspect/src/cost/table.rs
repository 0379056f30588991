//! The counts as tables, whose cells are made on demand.

use super::{Cost, Counts, Kind};
use crate::Choice;
use crate::analysis::{Cell, Column, Content};

const LONGEST_EXCERPT: usize = 120;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CostTable {
    /// With their calls, as if inlined.
    #[default]
    Functions,
    Lines,
}

const fn number(title: &'static str) -> Column {
    Column { title, content: Content::Number, width: title.len() as u8 + 1 }
}

const fn columns(first: Column, last: [Column; 2]) -> [Column; 10] {
    [
        first,
        number("Total"),
        number("Arithmetic"),
        number("Transcendental"),
        number("Texture"),
        number("Memory"),
        number("Branch"),
        number("Other"),
        last[0],
        last[1],
    ]
}

impl CostTable {
    pub const ALL: [Self; 2] = [Self::Functions, Self::Lines];

    pub fn title(self) -> &'static str {
        match self {
            Self::Functions => "Cost by function, with its calls",
            Self::Lines => "Cost by line",
        }
    }

    pub fn columns(self) -> &'static [Column] {
        const FUNCTIONS: [Column; 10] = columns(
            Column { title: "Function", content: Content::Code, width: 18 },
            [number("Without calls"), Column { title: "Entry point", content: Content::Words, width: 12 }],
        );
        const LINES: [Column; 10] = columns(
            Column { title: "Source", content: Content::Code, width: 40 },
            [
                Column { width: 6, ..number("Line") },
                Column { title: "File", content: Content::Words, width: 16 },
            ],
        );
        match self {
            Self::Functions => &FUNCTIONS,
            Self::Lines => &LINES,
        }
    }

    pub fn len(self, cost: &Cost) -> usize {
        match self {
            Self::Functions => cost.functions.len(),
            Self::Lines => cost.lines.len(),
        }
    }

    pub fn cells(self, cost: &Cost, row: usize) -> Vec<Cell> {
        (0..self.columns().len()).map(|column| self.cell(cost, row, column)).collect()
    }

    pub fn cell(self, cost: &Cost, row: usize, column: usize) -> Cell {
        let count = |count: u64| Cell::Number(count.try_into().unwrap_or(usize::MAX));
        let counts: &Counts = match self {
            Self::Functions => &cost.functions[row].with_calls,
            Self::Lines => &cost.lines[row].counts,
        };
        match (self, column) {
            (_, 1) => count(counts.total()),
            (_, 2..8) => {
                Some(counts[Kind::ALL[column - 2]]).filter(|&some| some > 0).map_or(Cell::Empty, count)
            }
            (Self::Functions, 0) => Cell::Text(cost.functions[row].name.clone()),
            (Self::Functions, 8) => count(cost.functions[row].own.total()),
            (Self::Functions, _) => {
                cost.functions[row].stage.map_or(Cell::Empty, |stage| Cell::Text(stage.to_owned()))
            }
            (Self::Lines, _) => {
                let span = &cost.lines[row].span;
                match column {
                    0 => Cell::Text(span.source.slice(span.range).chars().take(LONGEST_EXCERPT).collect()),
                    8 => Cell::Number(span.source.line_index(span.range.start) + 1),
                    _ => Cell::Text(span.source.path.file_name().unwrap_or_default().display().to_string()),
                }
            }
        }
    }
}
