//! The stretches of source text in which control flow is not uniform.

use naga::Statement;

use crate::ir::{self, Node, walk};
use crate::{Inspection, TextRange};

/// In order, and apart. Each runs from a divergent node to the last before a uniform one.
pub fn divergent_ranges(inspection: &Inspection) -> Vec<TextRange> {
    let Ok(ir) = &inspection.ir else { return Vec::new() };
    let found = ir.uniformity();
    let mut ranges = Vec::new();
    for (id, function) in ir::functions(&ir.module) {
        let mut nodes: Vec<Node> =
            function.expressions.iter().map(|(handle, _)| id.expression(handle)).collect();
        walk::statements(&function.body, &mut |index, statement, _| {
            nodes.extend((!matches!(statement, Statement::Emit(_))).then_some(id.statement(index)));
        });
        let place = |node| {
            let control = found.controls[ir.numbering.index(node)]?;
            Some((inspection.range(node)?, found.varies(Some(control))))
        };
        let mut places: Vec<_> = nodes.into_iter().filter_map(place).collect();
        places.sort_by_key(|&(range, is_divergent)| (range.start, is_divergent));
        for run in places.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            let end = run.iter().map(|(range, _)| range.end).max();
            ranges.extend(end.map(|end| TextRange { start: run[0].0.start, end }));
        }
    }
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}
