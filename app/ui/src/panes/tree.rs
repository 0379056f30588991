//! The IR tree.

use std::sync::Arc;

use egui::Ui;
use shaderscope_inspect::ir::{Node, TreeItem};
use shaderscope_inspect::{Inspection, Link, Row, Selection};

use super::View;
use crate::command::{Action, Command};
use crate::layout::Pane;
use crate::transcript::Transcript;
use crate::widgets::{self, CodeView, Folds, Line};
use crate::{icons, theme};

#[derive(Default)]
pub(super) struct TreePane {
    code: CodeView,
    folds: Folds,
    revealed: u64,
}

impl TreePane {
    pub(super) fn show_tools(&mut self, ui: &mut Ui, view: &mut View) {
        view.commands.extend(widgets::action_toggle(
            ui,
            icons::HIDE,
            Action::ToggleUnused,
            view.hides_unused,
        ));
        if widgets::icon_button(ui, icons::FOLD, "Fold or unfold all declarations").clicked()
            && let Some((_, tree)) = view.document.shown.as_ref().and_then(|shown| shown.tree().ok())
        {
            self.folds.toggle_all(tree.outline().branches(), 1);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View, inspection: &Arc<Inspection>) {
        let (ir, tree) = match inspection.tree() {
            Ok(found) => found,
            Err(missing) => return super::explain_missing(ui, "No IR", missing),
        };
        let (branches, items, hides) = (tree.outline().branches(), tree.outline().items(), view.hides_unused);
        let shader = inspection.clone();
        view.offer_text(|| {
            Transcript::of_rows(items.len(), move |at, row| {
                let (ir, tree) =
                    shader.tree().ok().filter(|(ir, tree)| !(hides && tree.is_unused(ir, at)))?;
                tree.write_row(ir, at, row);
                Some(tree.outline().branches()[at].depth)
            })
            .scrolled_to(self.folds.row_at(self.code.top_row()))
        });
        let update = |folds: &mut Folds| {
            let starts_folded = |row| match items[row] {
                TreeItem::Heading("Types") => true,
                // In SPIR-V every literal is one.
                TreeItem::Heading("Constants") => {
                    ir.module.constants.iter().any(|(_, constant)| constant.name.is_none())
                }
                _ => false,
            };
            folds.update((view.document.revision, hides), branches, starts_folded, |row| {
                hides && branches[row].depth < 2 && tree.is_unused(ir, row)
            });
        };
        update(&mut self.folds);
        let selected = view.document.selection.node;
        let home = selected.and_then(|node| tree.home_row(ir, node));
        if let (true, Some(home)) = (view.must_reveal(Pane::Ir, &mut self.revealed), home) {
            let index = self.folds.expose(branches, home, update);
            index.inspect(|&index| self.code.reveal(ui, index, branches[home].depth, 8));
        }
        let cue = view.cue.with_found(|at| self.folds.expose(branches, at, update));
        if self.folds.visible().is_empty() {
            return widgets::empty(
                ui,
                "Nothing to show",
                if hides { "No entry point uses any of it." } else { "The module is empty." },
            );
        }

        let (folds, related) = (&self.folds, theme::palette(ui).related);
        let events =
            self.code.show(ui, &cue, "IR", folds.visible().len(), 0, |Line { index, row, decoration }| {
                let at = folds.visible()[index] as usize;
                tree.write_row(ir, at, row);
                decoration.depth = branches[at].depth;
                decoration.is_open = folds.is_open(branches, at);
                decoration.is_faint = tree.is_unused(ir, at);
                decoration.is_selected = home == Some(at);
                let is_operand = home.is_some_and(|home| home < at && at < branches[home].end as usize)
                    && matches!(selected, Some(Node::Expression(_)));
                decoration.fill =
                    (is_operand || selected.is_some() && tree.node(at) == selected).then_some(related);
            });

        if let Some(index) = events.toggled {
            self.folds.toggle(branches, self.folds.visible()[index] as usize);
        } else if let Some(target) = events.clicked {
            let at = self.folds.visible()[target.index] as usize;
            // A click on a name in the selected row goes on to what it names.
            let mut row = Row::default();
            tree.write_row(ir, at, &mut row);
            match (target.byte.and_then(|byte| row.token_at(byte)?.link), tree.node(at)) {
                (Some(Link::Node(named)), node) if node == selected => {
                    view.commands.push(Command::Select(Selection::of_node(inspection, named), None))
                }
                (_, Some(node)) => {
                    view.commands.push(Command::Select(Selection::of_node(inspection, node), Some(Pane::Ir)))
                }
                (_, None) if self.folds.is_open(branches, at).is_some() => self.folds.toggle(branches, at),
                (_, None) => {}
            }
        }
    }
}
