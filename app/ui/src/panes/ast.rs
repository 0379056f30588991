//! glslang's syntax tree, linked to the source by line.

use std::sync::Arc;

use egui::Ui;
use shaderscope_inspect::{Inspection, Selection};

use super::View;
use crate::command::Command;
use crate::layout::Pane;
use crate::theme;
use crate::transcript::Transcript;
use crate::widgets::{CodeView, Folds, Line};

#[derive(Default)]
pub(super) struct AstPane {
    code: CodeView,
    folds: Folds,
    revealed: u64,
}

impl AstPane {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View, inspection: &Arc<Inspection>) {
        let outline = match &inspection.ast {
            Ok(ast) => &ast.outline,
            Err(missing) => return super::explain_missing(ui, "No syntax tree", missing),
        };
        let (branches, nodes) = (outline.branches(), outline.items());
        let shader = inspection.clone();
        view.offer_text(|| {
            Transcript::of_rows(nodes.len(), move |at, row| {
                let outline = &shader.ast.as_ref().ok()?.outline;
                outline.items()[at].write(row);
                Some(outline.branches()[at].depth)
            })
            .scrolled_to(self.folds.row_at(self.code.top_row()))
        });
        let update =
            |folds: &mut Folds| folds.update((view.document.revision, false), branches, |_| false, |_| false);
        update(&mut self.folds);
        let selected = view.document.selection.range;
        let line = selected.and_then(|range| inspection.sources.line_at(range.start));
        let is_on_line =
            |at: usize| nodes[at].range.zip(line).is_some_and(|(range, line)| line.covers(range));
        let is_selected =
            |at: usize| nodes[at].range.zip(selected).is_some_and(|(range, selected)| selected.covers(range));
        if view.must_reveal(Pane::Ast, &mut self.revealed)
            && let Some(at) = (0..nodes.len())
                .find(|&at| is_selected(at))
                .or_else(|| (0..nodes.len()).find(|&at| is_on_line(at)))
        {
            let index = self.folds.expose(branches, at, update);
            index.inspect(|&index| self.code.reveal(ui, index, branches[at].depth, 8));
        }
        let cue = view.cue.with_found(|at| self.folds.expose(branches, at, update));

        let (folds, related) = (&self.folds, theme::palette(ui).related);
        let events =
            self.code.show(ui, &cue, "AST", folds.visible().len(), 0, |Line { index, row, decoration }| {
                let at = folds.visible()[index] as usize;
                nodes[at].write(row);
                (decoration.depth, decoration.is_open) = (branches[at].depth, folds.is_open(branches, at));
                (decoration.is_selected, decoration.fill) =
                    (is_selected(at), is_on_line(at).then_some(related));
            });
        if let Some(index) = events.toggled {
            self.folds.toggle(branches, self.folds.visible()[index] as usize);
        } else if let Some(range) =
            events.clicked.and_then(|target| nodes[self.folds.visible()[target.index] as usize].range)
        {
            let selection = Selection::of_text(inspection, range)
                .unwrap_or(Selection { range: Some(range), ..Selection::default() });
            view.commands.push(Command::Select(selection, Some(Pane::Ast)));
        }
    }
}
