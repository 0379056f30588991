//! Static instruction counts, by function or by line.

use std::sync::{Arc, Weak};

use egui::{Frame, Margin, RichText, Ui, WidgetInfo};
use shaderscope_inspect::analysis::Content;
use shaderscope_inspect::cost::{self, Cost, CostTable, LineCost};
use shaderscope_inspect::{Inspection, Selection};

use super::View;
use super::table::{self, Sort};
use crate::command::Command;
use crate::layout::Pane;
use crate::theme;
use crate::transcript::Transcript;
use crate::widgets::{self, RowCursor};

#[derive(Default)]
pub(super) struct CostPane {
    table: CostTable,
    sort: Option<Sort>,
    order: Vec<usize>,
    cursor: RowCursor,
    revealed: u64,
    /// The revision and the choices that `order` is for.
    revision: Weak<Inspection>,
    choices: (CostTable, Option<Sort>),
}

pub(super) fn select_line(line: &LineCost) -> Selection {
    let instructions = line.instructions.clone();
    Selection {
        range: Some(line.range),
        instruction: instructions.first().copied(),
        instructions,
        ..Selection::default()
    }
}

impl CostPane {
    pub(super) fn show_tools(&mut self, ui: &mut Ui) {
        for (table, label) in [(CostTable::Lines, "By line"), (CostTable::Functions, "By function")] {
            ui.selectable_value(&mut self.table, table, label);
        }
    }

    fn put_in_order(&mut self, cost: &Cost, inspection: &Arc<Inspection>) {
        if self.revision.as_ptr() != Arc::as_ptr(inspection) || self.choices != (self.table, self.sort) {
            (self.revision, self.choices) = (Arc::downgrade(inspection), (self.table, self.sort));
            self.cursor.put(None);
            self.order = (0..self.table.len(cost)).collect();
            self.sort
                .inspect(|sort| sort.apply(&mut self.order, |&row| self.table.cell(cost, row, sort.column)));
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        cost: &Arc<Cost>,
        inspection: &Arc<Inspection>,
    ) {
        let (which, palette) = (self.table, theme::palette(ui));
        if which.len(cost) == 0 {
            let detail = match which {
                CostTable::Lines if !cost.functions.is_empty() => {
                    "The binary does not say which line is which."
                }
                _ => "The shader has no instructions.",
            };
            return widgets::empty(ui, "No counts", detail);
        }
        let frame = Frame::new().inner_margin(Margin::symmetric(8, 2));
        egui::Panel::bottom("caveat").frame(frame).show_separator_line(false).show(ui, |ui| {
            let calls = if which == CostTable::Functions { " A function includes its calls." } else { "" };
            ui.add(
                egui::Label::new(RichText::new(format!("{}{calls}", cost::CAVEAT)).small().weak()).truncate(),
            );
        });
        self.put_in_order(cost, inspection);
        let selection = &view.document.selection;
        let is_selected = |row: usize| match which {
            CostTable::Functions => selection.instruction == Some(cost.functions[row].instruction),
            CostTable::Lines => {
                selection.range.is_some_and(|range| cost.lines[row].range.contains(range.start))
            }
        };
        let columns = which.columns();
        view.offer_text(|| {
            let (cost, order) = (cost.clone(), self.order.clone());
            Transcript::of_cells(Transcript::titles(columns), order.len(), move |row| {
                which.cells(&cost, order[row])
            })
        });
        if view.must_reveal(Pane::Cost, &mut self.revealed) {
            self.cursor.put(self.order.iter().position(|&row| is_selected(row)));
        }
        let moved = self.cursor.follow(ui, &view.cue, self.order.len(), view.commands);
        let clicked = ui.push_id(which, |ui| {
            table::sortable(ui, columns, &mut self.sort, &mut self.cursor, self.order.len(), |row| {
                let index = self.order[row.index()];
                is_selected(index).then(|| row.set_selected(true));
                let cells = which.cells(cost, index);
                for (position, (value, column)) in cells.iter().zip(columns).enumerate() {
                    let text = RichText::new(value.to_string());
                    let text = if column.content == Content::Words { text } else { text.monospace() };
                    let text = if position == 1 { text.color(palette.strong) } else { text };
                    let (_, response) = row.col(|ui| table::cell(ui, column.content, text));
                    let label = || format!("{} of {}: {value}", column.title, cells[0]);
                    response.widget_info(|| {
                        WidgetInfo::selected(egui::Role::Cell, true, is_selected(index), label())
                    });
                }
            })
        });
        let select = |row: usize| match which {
            CostTable::Functions => Selection::of_instruction(inspection, cost.functions[row].instruction),
            CostTable::Lines => select_line(&cost.lines[row]),
        };
        view.commands.extend(
            clicked.inner.or(moved).map(|row| Command::Select(select(self.order[row]), Some(Pane::Cost))),
        );
    }
}
