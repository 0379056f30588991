//! Writable buffers as typed tables. Rows are decoded as they come into view.

use std::sync::Arc;

use egui::{RichText, Sense, Ui};
use egui_extras::{Column, TableBuilder};
use shaderscope_gpu::BufferData;
use shaderscope_gpu::data::{Leaf, Number, Shape};
use shaderscope_inspect::analysis::{Cell, Content};

use super::View;
use super::plot::Plot;
use super::table::{cell, heading};
use crate::theme;
use crate::transcript::Transcript;
use crate::widgets::{self, RowCursor};

const MOST_COLUMNS: usize = 64;
/// Scroll offsets are `f32`, which cannot tell rows apart much further down.
const PAGE: usize = 1 << 18;

#[derive(Default)]
pub(super) struct BuffersPane {
    chosen: String,
    plotted_column: usize,
    page: usize,
    cursor: RowCursor,
    plot: Option<(Arc<Vec<u8>>, String, usize, Plot)>,
}

/// One number in each row.
#[derive(Clone)]
struct Field {
    name: String,
    leaf: Leaf,
    offset: usize,
}

impl Field {
    fn title(&self) -> &str {
        if self.name.is_empty() { "Value" } else { self.name.trim_start_matches('.') }
    }

    fn read(&self, bytes: &[u8], stride: usize, row: usize) -> Number {
        self.leaf.read(&bytes[self.offset + row * stride..], 0, 0)
    }
}

/// An array of a buffer, or everything else in it as a single row.
struct Section<'a> {
    name: String,
    bytes: &'a Arc<Vec<u8>>,
    fields: Vec<Field>,
    stride: usize,
    length: usize,
}

impl Section<'_> {
    fn transcript(&self) -> Transcript {
        let (bytes, fields, stride) = (self.bytes.clone(), self.fields.clone(), self.stride);
        let titles =
            std::iter::once("Index").chain(fields.iter().map(Field::title)).map(str::to_owned).collect();
        Transcript::of_cells(titles, self.length, move |row| {
            let numbers = fields.iter().map(|field| Cell::Text(field.read(&bytes, stride, row).to_string()));
            std::iter::once(Cell::Number(row)).chain(numbers).collect()
        })
    }
}

fn collect_fields(name: String, shape: &Shape, offset: usize, fields: &mut Vec<Field>) {
    match shape {
        Shape::Leaf(leaf) => {
            for (column, row) in
                (0..leaf.columns).flat_map(|column| (0..leaf.rows).map(move |row| (column, row)))
            {
                let part = match (leaf.columns, leaf.rows) {
                    (1, 1) => String::new(),
                    (1, _) => format!(".{}", &"xyzw"[row..=row]),
                    _ => format!("[{column}][{row}]"),
                };
                fields.push(Field {
                    name: format!("{name}{part}"),
                    leaf: *leaf,
                    offset: offset + leaf.offset(column, row),
                });
            }
        }
        Shape::Array { element, stride, length, .. } => {
            for index in 0..*length {
                if fields.len() <= MOST_COLUMNS {
                    collect_fields(format!("{name}[{index}]"), element, offset + index * stride, fields);
                }
            }
        }
        Shape::Struct { members, .. } => {
            members.iter().for_each(|member| {
                collect_fields(
                    format!("{name}.{}", member.name),
                    &member.shape,
                    offset + member.offset,
                    fields,
                )
            });
        }
    }
}

fn sections(buffer: &BufferData) -> Vec<Section<'_>> {
    let section =
        |name, fields, stride, length| Section { name, bytes: &buffer.bytes, fields, stride, length };
    let parts = match &*buffer.shape {
        block if let Some(only) = block.unwritten_member() => vec![(String::new(), &only.shape, only.offset)],
        Shape::Struct { members, .. } => {
            members.iter().map(|member| (format!(".{}", member.name), &member.shape, member.offset)).collect()
        }
        whole => vec![(String::new(), whole, 0)],
    };
    let (mut arrays, mut loose) = (Vec::new(), Vec::new());
    for (name, shape, offset) in parts {
        if let Shape::Array { element, stride, length, .. } = shape {
            let mut fields = Vec::new();
            collect_fields(String::new(), element, offset, &mut fields);
            arrays.push(section(format!("{}{name}", buffer.name), fields, *stride, *length));
        } else {
            collect_fields(name, shape, offset, &mut loose);
        }
    }
    arrays.extend((!loose.is_empty()).then(|| section(buffer.name.clone(), loose, 0, 1)));
    arrays
}

impl BuffersPane {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        view.demand.buffers = true;
        let playback = view.playback;
        playback.diagnostics().iter().take(1).for_each(|problem| _ = widgets::problem_banner(ui, problem));
        let all: Vec<_> = playback.shown.iter().flat_map(|shown| &shown.buffers).flat_map(sections).collect();
        let Some(section) = all.iter().find(|section| section.name == self.chosen).or(all.first()) else {
            return widgets::empty(
                ui,
                "No writable buffers",
                "What a shader writes to storage appears here.",
            );
        };

        let pages = section.length.div_ceil(PAGE);
        egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for other in &all {
                    if ui
                        .selectable_label(other.name == section.name, RichText::new(&other.name).monospace())
                        .clicked()
                    {
                        self.chosen.clone_from(&other.name);
                    }
                }
                ui.weak(if section.stride > 0 {
                    format!("{} elements", section.length)
                } else {
                    String::new()
                });
                if pages > 1 {
                    let label = ui.weak("Page");
                    ui.add(egui::DragValue::new(&mut self.page).range(0..=pages - 1)).labelled_by(label.id);
                }
                if section.fields.len() > MOST_COLUMNS {
                    ui.weak(format!("first {MOST_COLUMNS} numbers of each"));
                }
            });
        });

        let fields = &section.fields[..section.fields.len().min(MOST_COLUMNS)];
        let read = |field: &Field, row| field.read(section.bytes, section.stride, row);
        let plotted = self.plotted_column.min(fields.len() - 1);
        self.plot.take_if(|(bytes, name, column, _)| {
            !Arc::ptr_eq(bytes, section.bytes) || *name != section.name || *column != plotted
        });
        let plot = || {
            (
                section.bytes.clone(),
                section.name.clone(),
                plotted,
                Plot::new(section.length, |row| read(&fields[plotted], row).to_f64()),
            )
        };
        if let Some(row) = self.plot.get_or_insert_with(plot).3.show(ui) {
            self.cursor.put(Some(row));
        }
        view.offer_text(|| section.transcript());
        self.cursor.follow(ui, &view.cue, section.length, view.commands);
        let wanted = self.cursor.take_wanted();
        self.page = wanted.map_or(self.page, |(row, _)| row / PAGE).min(pages - 1);

        let (first, palette) = (self.page * PAGE, theme::palette(ui));
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        egui::ScrollArea::horizontal().id_salt(&section.name).auto_shrink(false).show(ui, |ui| {
            let mut table = TableBuilder::new(ui)
                .cell_layout(egui::Layout::left_to_right(egui::Align::Center))
                .sense(Sense::CLICK)
                .auto_shrink(false)
                .min_scrolled_height(0.0);
            table = table.column(Column::exact(70.0)).columns(Column::exact(116.0), fields.len());
            if let Some((row, align)) = wanted {
                table = table.scroll_to_row(row % PAGE, align);
            }
            let table = table.header(24.0, |mut header| {
                header.col(|ui| cell(ui, Content::Number, RichText::new("Index").weak()));
                for (index, field) in fields.iter().enumerate() {
                    let name = field.title();
                    let title = RichText::new(name).color(if index == plotted {
                        palette.strong
                    } else {
                        palette.weak
                    });
                    if heading(&mut header, Content::Number, title, &format!("Plot {name}")) {
                        self.plotted_column = index;
                    }
                }
            });
            self.cursor.rows(table, first..section.length.min(first + PAGE), |row| {
                let index = first + row.index();
                let values = fields.iter().map(|field| RichText::new(read(field, index).to_string()));
                for text in std::iter::once(RichText::new(index.to_string()).weak()).chain(values) {
                    let label = format!("Element {index}: {}", text.text());
                    let (_, response) = row.col(|ui| cell(ui, Content::Number, text.monospace()));
                    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Cell, true, &label));
                }
            });
        });
    }
}
