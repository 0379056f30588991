//! Static counts of the listing's instructions, for each line, function and entry point.

mod counts;
mod table;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use counts::{Counts, Kind};
pub use table::CostTable;

use crate::spirv::{Listing, Structure};
use crate::{Inspection, Location, Missing, TextRange};

/// Goes with the counts wherever they are shown.
pub const CAVEAT: &str = "Static counts of SPIR-V instructions, not time: a loop's body counts once.";

#[derive(Clone, Serialize)]
pub struct FunctionCost {
    pub name: String,
    pub stage: Option<&'static str>,
    pub own: Counts,
    /// As if every call were inlined.
    pub with_calls: Counts,
    /// The index of its `OpFunction`.
    pub instruction: u32,
}

#[derive(Serialize)]
pub struct LineCost {
    /// The line, without the space around it.
    pub span: Location,
    pub counts: Counts,
    #[serde(skip)]
    pub range: TextRange,
    /// In order.
    #[serde(skip)]
    pub instructions: Vec<u32>,
}

#[derive(Serialize)]
pub struct Cost {
    pub total: Counts,
    /// Entry points first.
    pub functions: Vec<FunctionCost>,
    /// In order, and only those that have instructions.
    pub lines: Vec<LineCost>,
    #[serde(skip)]
    pub heaviest_line: u64,
}

impl Cost {
    pub fn new(inspection: &Inspection) -> Result<Self, Missing> {
        let structure = Structure::new(inspection.listing().map_err(Missing::clone)?);
        let (mut functions, lines) = (functions(&structure), lines(inspection, &structure));
        functions.sort_by_key(|function| function.stage.is_none());
        let heaviest_line = lines.iter().map(|line| line.counts.total()).max().unwrap_or_default();
        Ok(Self { total: sum(&functions), functions, lines, heaviest_line })
    }

    /// The line that starts within `range`.
    pub fn line(&self, range: TextRange) -> Option<&LineCost> {
        let next = self.lines.get(self.lines.partition_point(|line| line.range.start < range.start));
        next.filter(|line| line.range.start <= range.end)
    }
}

/// Every function's own instructions.
pub fn total(listing: &Listing) -> Counts {
    sum(&functions(&Structure::new(listing)))
}

pub(crate) fn sum(functions: &[FunctionCost]) -> Counts {
    let mut total = Counts::default();
    functions.iter().for_each(|function| total += function.own);
    total
}

/// One for each of the structure's functions.
pub(crate) fn functions(structure: &Structure) -> Vec<FunctionCost> {
    let positions: FxHashMap<_, _> =
        structure.functions.iter().enumerate().map(|(position, function)| (function.id, position)).collect();
    let (mut costs, mut callees) = (Vec::new(), Vec::new());
    for function in &structure.functions {
        let mut own = Counts::default();
        function
            .instructions
            .clone()
            .filter_map(|index| structure.kind(index))
            .for_each(|kind| own.count(kind));
        let calls = function.instructions.clone().filter_map(|index| structure.callee(index));
        callees.push(calls.filter_map(|id| positions.get(&id).copied()).collect());
        let (name, instruction) = (function.name.clone(), function.instructions.start as u32);
        costs.push(FunctionCost { name, stage: function.stage, own, with_calls: own, instruction });
    }
    (0..costs.len()).for_each(|position| add_calls(position, &mut callees, &mut costs));
    costs
}

/// A function's callees are taken as they are added, so each is visited once, even in a cycle.
fn add_calls(caller: usize, callees: &mut [Vec<usize>], costs: &mut [FunctionCost]) {
    for callee in std::mem::take(&mut callees[caller]) {
        add_calls(callee, callees, costs);
        let counts = costs[callee].with_calls;
        costs[caller].with_calls += counts;
    }
}

fn lines(inspection: &Inspection, structure: &Structure) -> Vec<LineCost> {
    let mut lines = BTreeMap::new();
    for index in structure.declarations().end..structure.listing.instruction_count() {
        let place = || {
            // A compiler's own record is closer than the start of a statement that spans several lines.
            let text = structure.listing.place(index).or_else(|| inspection.instruction_range(index))?;
            let range = inspection.sources.line_at(text.start)?;
            Some((range, inspection.sources.locate(range)?))
        };
        let Some((kind, (range, span))) = structure.kind(index).and_then(|kind| Some((kind, place()?)))
        else {
            continue;
        };
        let empty = || LineCost { span, range, counts: Counts::default(), instructions: Vec::new() };
        let line = lines.entry(range.start).or_insert_with(empty);
        line.counts.count(kind);
        line.instructions.push(index as u32);
    }
    lines.into_values().collect()
}
