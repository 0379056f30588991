//! Asks of an inspection all that a pane or a command could.

use shaderscope_inspect::analysis::Table;
use shaderscope_inspect::cost::Cost;
use shaderscope_inspect::diff::{Change, Diff};
use shaderscope_inspect::interface::Interface;
use shaderscope_inspect::memory::{self, HostLanguage};
use shaderscope_inspect::spirv::IdStyle;
use shaderscope_inspect::{Choice, Inspection, Row, Selection, Target, TextRange, uniformity};

pub(super) fn show_everything(shader: &Inspection, earlier: &Inspection) {
    let mut row = Row::default();
    serde_json::to_string(&shader.diagnostics).unwrap();
    if let Ok(layouts) = memory::layouts(shader) {
        HostLanguage::ALL.iter().for_each(|&language| _ = memory::host_code(&layouts, language));
    }
    _ = (Interface::new(shader).map(|interface| interface.report()), Cost::new(shader));
    uniformity::divergent_ranges(shader);
    Target::ALL.iter().for_each(|&target| _ = shader.translation(target));
    if let Ok((ir, tree)) = shader.tree() {
        (0..tree.outline().branches().len()).for_each(|index| tree.write_row(ir, index, &mut row));
        ir.numbering.nodes().iter().for_each(|&node| _ = Table::cells(shader, ir, node));
    }
    if let Ok(listing) = shader.listing() {
        for index in 0..listing.instruction_count() {
            listing.write_instruction(index, IdStyle::Friendly, 0, &mut row);
            let selection = Selection::of_instruction(shader, index as u32);
            (index % 50 == 0).then(|| selection.carry_over(shader, earlier));
        }
        if let Ok(old) = earlier.listing() {
            let diff = Diff::new(old, listing);
            for which in diff.rows() {
                diff.write_row(which, Change { old, new: listing }, IdStyle::Friendly, &mut row);
            }
        }
    }
    let length = shader.source().map_or(0, |source| source.text().len());
    (0..length)
        .step_by(61)
        .for_each(|start| _ = Selection::of_text(shader, TextRange::new(start, start + 1)));
}
