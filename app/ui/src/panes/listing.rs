//! The SPIR-V listing.

use std::sync::Arc;

use egui::Ui;
use shaderscope_inspect::spirv::{IdStyle, Listing, ListingItem};
use shaderscope_inspect::{Inspection, Link, Role, Row, Selection};

use super::View;
use crate::command::{Action, Command};
use crate::icons;
use crate::layout::Pane;
use crate::transcript::Transcript;
use crate::widgets::{self, CodeView, Folds, Line, Mark, Target};

#[derive(Default)]
pub(super) struct ListingPane {
    code: CodeView,
    folds: Folds,
    revealed: u64,
}

fn write_row(listing: &Listing, at: usize, style: IdStyle, row: &mut Row) {
    match &listing.outline().items()[at] {
        ListingItem::Heading(title) => _ = row.push(Role::Heading, title),
        ListingItem::Comment(text) => _ = row.push(Role::Comment, text),
        &ListingItem::Instruction(index) => {
            let widest_result = listing.instruction_count().to_string().len() + "% = ".len();
            listing.write_instruction(index as usize, style, widest_result, row);
            listing.write_remark(index as usize, row);
        }
    }
}

impl ListingPane {
    pub(super) fn show_tools(&mut self, ui: &mut Ui, view: &mut View) {
        view.commands.extend(widgets::action_toggle(
            ui,
            icons::HASH,
            Action::ToggleRawIds,
            view.shows_raw_ids,
        ));
        let is_optimized = view.document.scene.source.optimize;
        let toggle = widgets::icon_toggle(ui, icons::LIGHTNING, "Optimize with spirv-opt", is_optimized);
        view.commands.extend(
            toggle.clicked().then(|| Command::edit(move |scene| scene.source.optimize = !is_optimized)),
        );
        if widgets::icon_button(ui, icons::FOLD, "Fold or unfold all sections").clicked()
            && let Some(listing) = view.document.shown.as_ref().and_then(|shown| shown.listing().ok())
        {
            self.folds.toggle_all(listing.outline().branches(), 0);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View, inspection: &Arc<Inspection>) {
        let listing = match inspection.listing() {
            Ok(listing) => listing,
            Err(missing) => return super::explain_missing(ui, "No SPIR-V", missing),
        };
        let (branches, items) = (listing.outline().branches(), listing.outline().items());
        let style = if view.shows_raw_ids { IdStyle::Raw } else { IdStyle::Friendly };
        let shader = inspection.clone();
        view.offer_text(|| {
            Transcript::of_rows(items.len(), move |at, row| {
                let listing = shader.listing().ok()?;
                // As comments, headings leave a text that assembles.
                if matches!(listing.outline().items()[at], ListingItem::Heading(_)) {
                    row.push(Role::Comment, "; ");
                }
                write_row(listing, at, style, row);
                Some(0)
            })
            .scrolled_to(self.folds.row_at(self.code.top_row()))
        });
        let update = |folds: &mut Folds| {
            let is_preamble =
                |row| matches!(&items[row], ListingItem::Heading(title) if !title.starts_with("Function"));
            folds.update((view.document.revision, false), branches, is_preamble, |_| false);
        };
        update(&mut self.folds);
        let selection = &view.document.selection;
        if let (true, Some(wanted)) =
            (view.must_reveal(Pane::Spirv, &mut self.revealed), selection.instruction)
            && let Some(at) = items
                .iter()
                .position(|item| matches!(item, ListingItem::Instruction(index) if *index == wanted))
        {
            self.folds.expose(branches, at, update).inspect(|&index| self.code.reveal(ui, index, 0, 0));
        }
        let cue = view.cue.with_found(|at| self.folds.expose(branches, at, update));

        let (folds, error) = (&self.folds, crate::theme::palette(ui).error);
        let id_at = |target: Target| {
            let mut row = Row::default();
            write_row(listing, *folds.visible().get(target.index)? as usize, style, &mut row);
            if let Link::SpirvId(id) = row.token_at(target.byte?)?.link? { Some(id) } else { None }
        };
        let hovered = self.code.hovered.and_then(id_at);
        if hovered.is_some() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
        }
        let lit = hovered
            .or(selection.instruction.and_then(|index| listing.result(index as usize)))
            .map(Link::SpirvId);
        let events = self.code.show(
            ui,
            &cue,
            "SPIR-V",
            folds.visible().len(),
            0,
            |Line { index, row, decoration }| {
                let at = folds.visible()[index] as usize;
                write_row(listing, at, style, row);
                decoration.is_open = folds.is_open(branches, at);
                if let ListingItem::Instruction(index) = items[at] {
                    decoration.is_selected = selection.instructions.binary_search(&index).is_ok();
                    if inspection.diagnostics.iter().any(|problem| problem.instruction == Some(index))
                        && !inspection.options.optimize
                    {
                        decoration.marks.push((0..row.text.len(), Mark::Underline(error)));
                    }
                }
                let uses = row.tokens.iter().filter(|token| lit.is_some() && token.link == lit);
                decoration.marks.extend(uses.map(|token| (token.bytes.clone(), Mark::Related)));
            },
        );

        let clicked = events.clicked.map(|target| (id_at(target), folds.visible()[target.index] as usize));
        match (events.toggled, clicked) {
            (Some(index), _) => self.folds.toggle(branches, self.folds.visible()[index] as usize),
            (_, Some((id, at))) => match items[at] {
                ListingItem::Instruction(index) => {
                    let definition =
                        id.and_then(|id| listing.definition(id)).filter(|&definition| definition != index);
                    // The row is selected first, so that going back returns to it.
                    view.commands.push(Command::Select(
                        Selection::of_instruction(inspection, index),
                        Some(Pane::Spirv),
                    ));
                    view.commands
                        .extend(definition.map(|index| {
                            Command::Select(Selection::of_instruction(inspection, index), None)
                        }));
                }
                ListingItem::Heading(_) => self.folds.toggle(branches, at),
                ListingItem::Comment(_) => {}
            },
            (None, None) => {}
        }
    }
}
