//! Each struct's byte map, with its members beside it.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{
    Align, Align2, Color32, Label, Painter, Rect, RichText, Sense, TextFormat, Ui, UiBuilder, WidgetInfo,
};
use egui::{pos2, vec2};
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::memory::{self, HostLanguage, LINE_BYTES, Layout, MapLine, Part};
use shaderscope_inspect::{Inspection, Role, Row, Selection};

use super::View;
use crate::command::Command;
use crate::icons;
use crate::layout::Pane;
use crate::theme::{self, GAP, Palette, TABLE_ROW};
use crate::transcript::Transcript;
use crate::widgets::{self, CodeView, RowCursor};

/// A layout's title, and the numbers of the bytes and the names of the columns.
const HEADING_ROWS: usize = 2;
/// In characters.
const NUMBER_WIDTH: f32 = 7.0;

/// A member of a layout, each by its position.
type MemberId = (usize, usize);

#[derive(Default)]
pub(super) struct MemoryPane {
    /// As of the last frame. It is lit in the map and in the list.
    hovered: Option<MemberId>,
    revealed: u64,
    cursor: RowCursor,
}

/// Where the columns are, from the left of the pane.
struct Columns {
    map: f32,
    byte: f32,
    offset_end: f32,
    size_end: f32,
}

impl Columns {
    fn new(ui: &Ui) -> Self {
        let number = NUMBER_WIDTH * CodeView::character_width(ui);
        let (map, byte) = (
            ui.max_rect().left() + number,
            (ui.available_width() * 0.42 / LINE_BYTES as f32).clamp(9.0, 28.0).floor(),
        );
        let offset_end = map + byte * LINE_BYTES as f32 + GAP + number;
        Self { map, byte, offset_end, size_end: offset_end + number }
    }
}

fn node_of(layout: &Layout, inspection: &Inspection) -> Option<Node> {
    let ir = inspection.ir.as_ref().ok()?;
    let mut types = ir.module.types.iter();
    let ty = types
        .find(|(_, ty)| ty.name.as_ref() == Some(&layout.shape.name))
        .map(|(handle, _)| Node::Type(handle));
    let mut globals = ir.module.global_variables.iter().map(|(handle, _)| handle);
    ty.or_else(|| globals.find(|&handle| ir.names().global(handle) == layout.shape.name).map(Node::Global))
}

fn position_of(node: Node, layouts: &[Layout], inspection: &Inspection) -> Option<usize> {
    let name = inspection.ir.as_ref().ok()?.names().node(node);
    layouts.iter().position(|layout| match node {
        Node::Type(_) => layout.shape.name == name,
        Node::Global(_) => layout.buffers.iter().any(|buffer| buffer.name == name),
        _ => false,
    })
}

fn number(painter: &Painter, right: f32, rect: Rect, value: u64, colour: Color32) {
    painter.text(pos2(right, rect.center().y), Align2::RIGHT_CENTER, value, theme::code_font(), colour);
}

fn hatch(painter: &Painter, cell: Rect, palette: &Palette) {
    const SPACING: f32 = 6.0;
    let painter = painter.with_clip_rect(cell);
    for stroke in 0..=((cell.width() + cell.height()) / SPACING) as u32 {
        let x = cell.left() + stroke as f32 * SPACING;
        let colour = palette.warning.lerp_to_gamma(palette.panel, 0.6);
        painter.line_segment([pos2(x, cell.top()), pos2(x - cell.height(), cell.bottom())], (1.0, colour));
    }
}

impl MemoryPane {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        view: &mut View,
        layouts: &Arc<[Layout]>,
        inspection: &Inspection,
    ) {
        if layouts.is_empty() {
            return widgets::empty(
                ui,
                "No structs or buffers",
                "Their offsets, strides and padding appear here.",
            );
        }
        let mut starts = vec![0];
        for layout in layouts.iter() {
            starts
                .push(starts[starts.len() - 1] + HEADING_ROWS + layout.map.len().max(layout.parts.len()) + 1);
        }
        let is_current = view.document.shown.as_deref().is_some_and(|shown| std::ptr::eq(shown, inspection));
        let selected = view.document.selection.node.filter(|_| is_current);
        let selected = selected.and_then(|node| position_of(node, layouts, inspection));
        let mut area = egui::ScrollArea::vertical().auto_shrink(false);
        if let (true, Some(position)) = (view.must_reveal(Pane::Memory, &mut self.revealed), selected) {
            area = area.vertical_scroll_offset(starts[position] as f32 * TABLE_ROW);
        }
        view.offer_text(|| transcript(layouts.clone(), starts.clone()));
        self.cursor.follow(ui, &view.cue, starts[layouts.len()], view.commands);
        if let Some((row, _)) = self.cursor.take_wanted() {
            area =
                area.vertical_scroll_offset((row as f32 * TABLE_ROW - ui.available_height() / 2.0).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut hovered = None;
        area.show_rows(ui, TABLE_ROW, starts[layouts.len()], |ui, rows| {
            let columns = Columns::new(ui);
            for row in rows {
                let position = starts.partition_point(|&start| start <= row) - 1;
                let (layout, (_, rect)) =
                    (&layouts[position], ui.allocate_space(vec2(ui.available_width(), TABLE_ROW)));
                let ui = &mut ui.new_child(UiBuilder::new().id_salt(row).max_rect(rect));
                if ui.interact(rect, ui.scope_id().with("row"), Sense::CLICK).clicked() {
                    self.cursor.click(ui.ctx(), row);
                }
                if self.cursor.marks(row) {
                    ui.painter().rect_filled(rect, 0.0, theme::palette(ui).related);
                }
                let lit = self.hovered.filter(|&(other, _)| other == position).map(|(_, member)| member);
                match (row - starts[position]).checked_sub(HEADING_ROWS) {
                    None if row == starts[position] => {
                        let node = title(ui, layout, selected == Some(position), view.commands)
                            .then(|| node_of(layout, inspection));
                        let select =
                            |node| Command::Select(Selection::of_node(inspection, node), Some(Pane::Memory));
                        view.commands.extend(node.flatten().map(select));
                    }
                    None => ruler(ui, &columns),
                    Some(index) => {
                        let in_map =
                            layout.map.get(index).and_then(|&line| map_line(ui, &columns, layout, line, lit));
                        let in_list =
                            layout.parts.get(index).and_then(|it| part(ui, &columns, layout, it, lit));
                        hovered = hovered.or(in_map.or(in_list).map(|member| (position, member)));
                    }
                }
            }
        });
        if std::mem::replace(&mut self.hovered, hovered) != hovered {
            ui.ctx().request_repaint();
        }
    }
}

/// `starts` holds each layout's first row, and then the number of rows.
fn transcript(layouts: Arc<[Layout]>, starts: Vec<usize>) -> Transcript {
    Transcript::of_lines(starts[layouts.len()], move |index| {
        let position = starts.partition_point(|&start| start <= index) - 1;
        let (layout, mut row) = (&layouts[position], Row::default());
        if index == starts[position] {
            return Some(format!("{}  {}", layout.shape.name, layout.summary()));
        }
        let part = layout.parts.get((index - starts[position]).checked_sub(HEADING_ROWS)?)?;
        layout.write_part(part, &mut row);
        let size = layout.size_of(part).map(|size| size.to_string()).unwrap_or_default();
        Some(format!("{:>6} {size:>6}  {}", part.bytes.start, row.text))
    })
}

/// Returns whether the name was clicked.
fn title(ui: &mut Ui, layout: &Layout, is_selected: bool, commands: &mut Vec<Command>) -> bool {
    let (palette, name) = (theme::palette(ui), &layout.shape.name);
    ui.painter().rect_filled(ui.max_rect(), 0.0, if is_selected { palette.selected } else { palette.header });
    let buttons_and_text = |ui: &mut Ui| {
        ui.add_space(GAP);
        for (language, label) in [(HostLanguage::C, "Copy as C"), (HostLanguage::Rust, "Copy as Rust")] {
            let button = ui.add(egui::Button::new(label).small().frame_when_inactive(false));
            button.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("{label}: {name}")));
            if button.clicked() {
                ui.ctx().copy_text(memory::host_code([layout], language));
                commands.push(Command::Say(format!("Copied {name}")));
            }
        }
        let text = |ui: &mut Ui| {
            ui.add_space(GAP);
            let name = RichText::new(name).font(theme::strong_font()).color(palette.strong);
            let is_clicked = ui.add(Label::new(name).truncate().sense(Sense::click())).clicked();
            if let Some(caution) = layout.caution() {
                let warning = RichText::new(format!("{} Differs in a browser", icons::WARNING));
                ui.label(warning.color(palette.warning)).on_hover_text(caution);
            }
            let colour = if is_selected { palette.text } else { palette.weak };
            ui.add(Label::new(RichText::new(layout.summary()).color(colour)).truncate());
            is_clicked
        };
        ui.with_layout(egui::Layout::left_to_right(Align::Center), text).inner
    };
    ui.with_layout(egui::Layout::right_to_left(Align::Center), buttons_and_text).inner
}

fn ruler(ui: &Ui, columns: &Columns) {
    let (font, y) = (egui::TextStyle::Small.resolve(ui.style()), ui.max_rect().center().y);
    let write = |x, anchor, text: &str| {
        ui.painter().text(pos2(x, y), anchor, text, font.clone(), theme::palette(ui).weak)
    };
    for byte in (0..LINE_BYTES).step_by(4) {
        write(columns.map + byte as f32 * columns.byte + 1.0, Align2::LEFT_CENTER, &format!("+{byte}"));
    }
    write(columns.offset_end, Align2::RIGHT_CENTER, "Offset");
    write(columns.size_end, Align2::RIGHT_CENTER, "Size");
    write(columns.size_end + 2.0 * GAP, Align2::LEFT_CENTER, "Member");
}

/// Returns the member under the pointer.
fn map_line(ui: &Ui, columns: &Columns, layout: &Layout, line: MapLine, lit: Option<usize>) -> Option<usize> {
    let (painter, palette, rect) = (ui.painter(), theme::palette(ui), ui.max_rect());
    let x = |byte: u64| columns.map + byte as f32 * columns.byte;
    let MapLine::Bytes(start) = line else {
        painter.text(
            pos2(x(LINE_BYTES / 2), rect.center().y),
            Align2::CENTER_CENTER,
            "…",
            theme::code_font(),
            palette.weak,
        );
        return None;
    };
    number(painter, columns.map - GAP, rect, start, palette.weak);
    let mut hovered = None;
    for run in layout.shape.runs(start) {
        let cell = Rect::from_x_y_ranges(x(run.bytes.start)..=x(run.bytes.end), rect.y_range()).shrink(1.0);
        let Some(member) = run.member else {
            hatch(painter, cell, palette);
            continue;
        };
        // Neighbours alternate, so that a member's lines read as one.
        let hue = palette.role(if member % 2 == 0 { Role::Type } else { Role::Keyword });
        painter.rect_filled(
            cell,
            3.0,
            palette.panel.lerp_to_gamma(hue, if lit == Some(member) { 0.45 } else { 0.2 }),
        );
        let label = run.label(((cell.width() - 6.0) / CodeView::character_width(ui)) as usize);
        painter.text(
            cell.left_center() + vec2(5.0, 0.0),
            Align2::LEFT_CENTER,
            label,
            theme::code_font(),
            palette.strong,
        );
        let response = ui.interact(cell, ui.scope_id().with(run.bytes.start), Sense::hover());
        let bytes = start + run.bytes.start..start + run.bytes.end;
        hovered = hovered
            .or(response.on_hover_text(format!("{}, bytes {bytes:?}", run.path)).hovered().then_some(member));
    }
    hovered
}

/// Returns the member if it is under the pointer.
fn part(ui: &Ui, columns: &Columns, layout: &Layout, part: &Part, lit: Option<usize>) -> Option<usize> {
    let (painter, palette) = (ui.painter(), theme::palette(ui));
    let rect = ui.max_rect().with_min_x(columns.map + columns.byte * LINE_BYTES as f32 + GAP);
    if part.member.is_some() && part.member == lit {
        painter.rect_filled(rect, 3.0, palette.control);
    }
    let colour = |usual| if part.member.is_some() { usual } else { palette.warning };
    let size = layout.size_of(part);
    number(painter, columns.offset_end, rect, part.bytes.start, colour(palette.strong));
    size.inspect(|&size| number(painter, columns.size_end, rect, size, colour(palette.text)));
    let (mut row, mut job) = (Row::default(), LayoutJob::default());
    layout.write_part(part, &mut row);
    for token in &row.tokens {
        let format = TextFormat::simple(theme::code_font(), colour(palette.role(token.role)));
        job.append(&row.text[token.bytes.clone()], 0.0, format);
    }
    let galley = painter.layout_job(job);
    painter.galley(
        pos2(columns.size_end + 2.0 * GAP, rect.center().y - galley.size().y / 2.0),
        galley,
        palette.text,
    );
    let response = ui.interact(rect, ui.scope_id().with("part"), Sense::hover());
    let label = || format!("Memory: {} at {}", row.text, part.bytes.start);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::ListItem, true, label()));
    part.member.filter(|_| response.hovered())
}
