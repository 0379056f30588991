//! One of the analysis tables, with sorting and a filter.

use std::sync::Arc;

use egui::{Align, Label, Layout, RichText, Sense, Ui, WidgetInfo};
use egui_extras::{Column, TableBuilder, TableRow};
use shaderscope_inspect::analysis::{self, Cell, Content, Table};
use shaderscope_inspect::ir::{self, Node};
use shaderscope_inspect::{Inspection, Role, Selection, Source, TextRange};
use shaderscope_live::Pending;

use super::View;
use super::readings::Readings;
use crate::command::Command;
use crate::layout::Pane;
use crate::transcript::Transcript;
use crate::wake::waker;
use crate::widgets::{self, CodeView, RowCursor};
use crate::{icons, theme, workspace};

/// Where it comes among the expressions' columns, while something is pinned.
const VALUE_AT: usize = 2;
const VALUE: analysis::Column = analysis::Column { title: "Value", content: Content::Code, width: 42 };

/// The tables of a larger module are filtered and sorted on another thread.
const NODES_IN_A_FRAME: usize = 1_500;

#[derive(Clone, Default, PartialEq)]
struct Query {
    revision: u64,
    filter: String,
    sort: Option<Sort>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sort {
    pub(super) column: usize,
    is_descending: bool,
}

impl Sort {
    pub(super) fn apply<T>(self, rows: &mut [T], cell: impl FnMut(&T) -> Cell) {
        rows.sort_by_cached_key(cell);
        if self.is_descending {
            rows.reverse();
        }
    }
}

#[derive(Default)]
pub(super) struct TablePane {
    query: Query,
    asked: Option<Query>,
    answer: Option<Pending<Vec<Node>>>,
    /// The revision that `rows` are of.
    answered: Option<u64>,
    rows: Vec<Node>,
    cursor: RowCursor,
    /// With the revision that it is for.
    file_name_width: (u64, u8),
    revealed: u64,
}

impl Query {
    fn rows(&self, inspection: &Inspection, table: Table, is_wanted: &dyn Fn() -> bool) -> Vec<Node> {
        let Ok(ir) = &inspection.ir else { return Vec::new() };
        let mut rows = table.rows(ir);
        let cells = |node| is_wanted().then(|| Table::cells(inspection, ir, node));
        let words: Vec<_> = self.filter.split_whitespace().map(str::to_lowercase).collect();
        if !words.is_empty() {
            rows.retain(|&node| {
                let cells: Vec<_> =
                    cells(node).iter().flatten().map(|cell| cell.to_string().to_lowercase()).collect();
                words.iter().all(|word| cells.iter().any(|cell| cell.contains(word)))
            });
        }
        if let Some(sort) = self.sort {
            sort.apply(&mut rows, |&node| {
                cells(node).map_or(Cell::Empty, |mut cells| cells.swap_remove(sort.column))
            });
        }
        rows
    }
}

impl TablePane {
    /// Until the answer to a new query is there, the rows stay as they are.
    fn follow_query(&mut self, ui: &Ui, inspection: &Arc<Inspection>, table: Table) {
        let mut rows = None;
        if self.asked.as_ref() != Some(&self.query) {
            let (query, inspection) = (self.query.clone(), inspection.clone());
            let is_small = inspection.ir.iter().all(|ir| ir.numbering.nodes().len() <= NODES_IN_A_FRAME);
            // A reload with nothing to arrange should not leave the table empty for a frame.
            let is_plain_reload =
                self.answered != Some(query.revision) && query.filter.is_empty() && query.sort.is_none();
            let arrange = move |is_wanted: &dyn Fn() -> bool| query.rows(&inspection, table, is_wanted);
            (self.asked, self.answer) = (Some(self.query.clone()), None);
            if is_small || is_plain_reload {
                rows = Some(arrange(&|| true));
            } else {
                self.answer = Some(Pending::start(arrange, waker(ui.ctx())));
            }
        }
        let arrived = self.answer.take_if(|answer| answer.get().is_some());
        if let Some(rows) = rows.or_else(|| arrived?.get().cloned()) {
            (self.rows, self.answered) = (rows, Some(self.query.revision));
            self.cursor.put(None);
        }
    }

    pub(super) fn show_tools(&mut self, ui: &mut Ui) {
        let field = ui.add(
            egui::TextEdit::singleline(&mut self.query.filter)
                .hint_text("Filter")
                .desired_width((ui.available_width() * 0.12).min(140.0)),
        );
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Filter"));
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        inspection: &Arc<Inspection>,
        pane: Pane,
        table: Table,
    ) {
        let ir = match &inspection.ir {
            Ok(ir) => ir,
            Err(missing) => return super::explain_missing(ui, "No analysis", missing),
        };
        self.query.revision = view.document.revision;
        self.follow_query(ui, inspection, table);
        if self.answered != Some(self.query.revision) {
            return widgets::empty(ui, "Arranging the rows…", "");
        }
        if self.rows.is_empty() {
            let detail = if self.query.filter.is_empty() {
                "The shader has none."
            } else {
                "None matches the filter."
            };
            return widgets::empty(ui, &format!("No {}", table.title().to_lowercase()), detail);
        }

        view.offer_text(|| transcript(inspection.clone(), table, self.rows.clone()));
        // A statement or a variable has no row, but the expression that gives it its value has.
        let selected =
            view.document.selection.node.filter(|&node| table.holds(node)).or(view.playback.probing.selected);
        let select = |node| Command::Select(Selection::of_node(inspection, node), Some(pane));
        if view.must_reveal(pane, &mut self.revealed) {
            self.cursor.put(self.rows.iter().position(|&node| Some(node) == selected));
        }
        let moved = self.cursor.follow(ui, &view.cue, self.rows.len(), view.commands);
        view.commands.extend(moved.map(|row| select(self.rows[row])));
        let (palette, mut columns) = (theme::palette(ui), table.columns().to_vec());
        if table == Table::Expressions {
            if self.file_name_width.0 != view.document.revision {
                self.file_name_width = (view.document.revision, file_name_width(inspection));
            }
            columns[0].width += self.file_name_width.1;
        }
        let (has_values, readings) =
            (table == Table::Expressions && view.playback.probing.pin.is_some(), Readings::of(view));
        let (mut headings, shift) =
            (columns.clone(), |column: usize| usize::from(has_values && column >= VALUE_AT));
        has_values.then(|| headings.insert(VALUE_AT, VALUE));
        let mut sort = self.query.sort.map(|sort| Sort { column: sort.column + shift(sort.column), ..sort });

        let clicked = sortable(ui, &headings, &mut sort, &mut self.cursor, self.rows.len(), |row| {
            let node = self.rows[row.index()];
            (Some(node) == selected).then(|| row.set_selected(true));
            let cells = Table::cells(inspection, ir, node);
            let name = cells.iter().find(|cell| matches!(cell, Cell::Text(_)));
            for (index, (value, column)) in cells.iter().zip(&columns).enumerate() {
                if has_values && index == VALUE_AT {
                    view.demand.values.expressions.push(node);
                    let mut text = String::new();
                    let (_, response) = row.col(|ui| {
                        text = readings.as_ref().map(|readings| readings.cell(ui, node)).unwrap_or_default()
                    });
                    response.widget_info(|| {
                        WidgetInfo::labeled(egui::Role::Cell, true, format!("Value of {}: {text}", cells[1]))
                    });
                }
                let text = RichText::new(value.to_string());
                let text = match (column.content, value) {
                    (_, Cell::Position(..)) => text.monospace().color(palette.weak),
                    (Content::Words, _) => text,
                    (Content::Type, _) => text.monospace().color(palette.role(Role::Type)),
                    (Content::Code | Content::Number, _) => text.monospace(),
                };
                let (_, response) = row.col(|ui| {
                    cell(ui, column.content, text);
                    if let (Node::Expression(id), Table::UNIFORM) = (node, column.title) {
                        super::uniformity::why(ui, view, inspection, ir, id);
                    }
                });
                let is_name = name.is_some_and(|name| std::ptr::eq(name, value));
                let label = || format!("{}: {value}", if is_name { table.title() } else { column.title });
                response.widget_info(|| {
                    WidgetInfo::selected(egui::Role::Cell, true, Some(node) == selected, label())
                });
            }
        });
        view.commands.extend(clicked.map(|row| select(self.rows[row])));
        // Values are read only for the rows in view, so they cannot be sorted by.
        if sort.is_none_or(|sort| !has_values || sort.column != VALUE_AT) {
            self.query.sort = sort.map(|sort| Sort { column: sort.column - shift(sort.column), ..sort });
        }
    }
}

/// The characters that a place needs for its file's name. Imports that hold no code need none.
fn file_name_width(inspection: &Inspection) -> u8 {
    let has_code = |file: &&Arc<Source>| {
        let text =
            TextRange::new(0, file.text().len()).shifted(inspection.sources.start_of(file).unwrap_or(0));
        let functions = inspection.ir.iter().flat_map(|ir| ir::functions(&ir.module));
        functions.filter_map(|(id, _)| inspection.range(Node::Function(id))).any(|range| text.covers(range))
    };
    let names = inspection
        .sources
        .files()
        .skip(1)
        .filter(has_code)
        .map(|file| workspace::name_of(&file.path).len() + 1);
    names.max().unwrap_or(0).min(24) as u8
}

fn transcript(inspection: Arc<Inspection>, table: Table, rows: Vec<Node>) -> Transcript {
    Transcript::of_cells(Transcript::titles(table.columns()), rows.len(), move |row| {
        inspection.ir.as_ref().map_or(Vec::new(), |ir| Table::cells(&inspection, ir, rows[row]))
    })
}

/// A table whose headings change `sort`. Returns the row that was clicked.
pub(super) fn sortable(
    ui: &mut Ui,
    columns: &[analysis::Column],
    sort: &mut Option<Sort>,
    cursor: &mut RowCursor,
    count: usize,
    fill: impl FnMut(&mut TableRow),
) -> Option<usize> {
    let (palette, character) = (theme::palette(ui), CodeView::character_width(ui));
    ui.spacing_mut().item_spacing = egui::vec2(0.0, 0.0);
    ui.visuals_mut().widgets.noninteractive.bg_stroke = egui::Stroke::NONE;
    ui.visuals_mut().widgets.hovered.bg_fill = palette.header;
    egui::ScrollArea::horizontal()
        .auto_shrink(false)
        .show(ui, |ui| {
            let mut builder = TableBuilder::new(ui)
                .cell_layout(egui::Layout::left_to_right(egui::Align::Center))
                .sense(Sense::CLICK)
                .resizable(true)
                .auto_shrink(false)
                .min_scrolled_height(0.0);
            for column in columns {
                builder = builder.column(
                    Column::initial(f32::from(column.width) * character + 2.0 * theme::GAP)
                        .at_least(30.0)
                        .clip(true),
                );
            }
            let header = cursor.scroll(builder).header(24.0, |mut header| {
                for (index, column) in columns.iter().enumerate() {
                    let direction = sort.filter(|sort| sort.column == index).map(|sort| sort.is_descending);
                    let arrow = direction
                        .map_or("", |is_descending| if is_descending { icons::DOWN } else { icons::UP });
                    let title = RichText::new(format!("{}{arrow}", column.title))
                        .color(direction.map_or(palette.weak, |_| palette.strong));
                    if heading(&mut header, column.content, title, &format!("Sort by {}", column.title)) {
                        *sort = (direction != Some(true))
                            .then_some(Sort { column: index, is_descending: direction.is_some() });
                    }
                }
            });
            cursor.rows(header, 0..count, fill)
        })
        .inner
}

/// Returns whether it was clicked. Unlike the cells below it, it takes the keyboard.
pub(super) fn heading(header: &mut TableRow, content: Content, title: RichText, label: &str) -> bool {
    let mut is_clicked = false;
    header.col(|ui| {
        let response = ui.interact(ui.max_rect(), ui.scope_id().with("heading"), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::ColumnHeader, true, label));
        is_clicked = response.clicked();
        cell(ui, content, title);
    });
    is_clicked
}

pub(super) fn cell(ui: &mut Ui, content: Content, text: RichText) {
    let layout = if content == Content::Number {
        Layout::right_to_left(Align::Center)
    } else {
        Layout::left_to_right(Align::Center)
    };
    ui.with_layout(layout, |ui| {
        ui.add_space(theme::GAP);
        ui.add(Label::new(text).truncate());
    });
}
