//! Draws rows of tokens. Only the rows and columns in view are laid out.

use std::ops::Range;

use egui::text::{CCursor, LayoutJob};
use egui::{Align2, Color32, Pos2, Rect, Sense, Stroke, TextFormat, Ui, Vec2, WidgetInfo, pos2, vec2};
use shaderscope_inspect::Row;

use super::text_cursor::{Spot, TextCursor};
use crate::icons;
use crate::reader::Cue;
use crate::theme::{self, CODE_ROW, Palette};

const TAB_WIDTH: usize = 4;
const INDENT: f32 = 11.0;
const FOLD_WIDTH: f32 = 16.0;
pub(crate) const BADGE_WIDTH: f32 = 28.0;

#[derive(Clone, Copy)]
pub(crate) enum Mark {
    Selected,
    Related,
    Underline(Color32),
    /// What a click would select.
    Hovered,
    /// What the find bar looks for.
    Matching {
        is_current: bool,
    },
    /// What a copy would take.
    Marked,
}

/// A number in the gutter.
pub(crate) struct Badge {
    pub(crate) value: u64,
    pub(crate) colour: Color32,
    /// From 0 to 1, for the strength of its colour.
    pub(crate) share: f32,
    pub(crate) description: String,
}

/// How a row looks, apart from its tokens.
#[derive(Default)]
pub(crate) struct Decoration {
    pub(crate) number: Option<usize>,
    pub(crate) badge: Option<Badge>,
    /// In the place of a fold's handle.
    pub(crate) icon: Option<(&'static str, Color32)>,
    pub(crate) depth: u32,
    /// Whether it is unfolded, if it can be.
    pub(crate) is_open: Option<bool>,
    pub(crate) is_selected: bool,
    pub(crate) fill: Option<Color32>,
    /// The colour of a bar between the line number and the text.
    pub(crate) bar: Option<Color32>,
    /// For all its tokens.
    pub(crate) colour: Option<Color32>,
    pub(crate) is_faint: bool,
    pub(crate) remark: Option<super::Remark>,
    pub(crate) marks: Vec<(Range<usize>, Mark)>,
}

pub(crate) struct Line<'a> {
    pub(crate) index: usize,
    pub(crate) row: &'a mut Row,
    pub(crate) decoration: &'a mut Decoration,
}

/// A place in the view. `byte` is absent past the end of the row's text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Target {
    pub(crate) index: usize,
    pub(crate) byte: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Events {
    pub(crate) clicked: Option<Target>,
    pub(crate) toggled: Option<usize>,
    pub(crate) badge_clicked: Option<usize>,
}

#[derive(Default)]
pub(crate) struct CodeView {
    /// As of the last frame.
    pub(crate) hovered: Option<Target>,
    /// Whether the gutter has room for badges.
    pub(crate) has_badges: bool,
    viewport: Option<Rect>,
    widest: f32,
    /// A row and a distance from its left.
    wanted: Option<(usize, f32)>,
    cursor: TextCursor,
    /// Whether the mouse button went down on a row, and is still down.
    is_pressed: bool,
}

impl CodeView {
    pub(crate) fn character_width(ui: &Ui) -> f32 {
        ui.fonts_mut(|fonts| fonts.glyph_width(&theme::code_font(), '0'))
    }

    pub(crate) fn top_row(&self) -> usize {
        self.viewport.map_or(0, |viewport| (viewport.top() / CODE_ROW) as usize)
    }

    /// Centres a row that is out of view, and brings its start or a column of it into view.
    pub(crate) fn reveal(&mut self, ui: &Ui, index: usize, depth: u32, column: usize) {
        self.wanted = Some((index, depth as f32 * INDENT + column as f32 * Self::character_width(ui)));
        self.cursor.move_to(Spot { index, byte: 0 }, false);
        self.cursor.is_shown = false;
    }

    /// Follows the keys and the find bar. Returns whether the view should move no further than it must.
    fn follow_cue(
        &mut self,
        ui: &Ui,
        cue: &Cue,
        count: usize,
        events: &mut Events,
        fill: &mut impl FnMut(Line),
    ) -> bool {
        let mut read = |index| {
            let (mut row, mut decoration) = (Row::default(), Decoration::default());
            fill(Line { index, row: &mut row, decoration: &mut decoration });
            (row, decoration)
        };
        let has_moved = self.cursor.follow(ui, cue, count, events, &mut read);
        if has_moved {
            let Spot { index, byte } = self.cursor.spot;
            let (row, decoration) = read(index);
            let column = row.text[..row.text.floor_char_boundary(byte)].chars().count();
            self.wanted =
                Some((index, decoration.depth as f32 * INDENT + column as f32 * Self::character_width(ui)));
        }
        has_moved && cue.found.is_none()
    }

    /// Marks text while the mouse is dragged, and scrolls when that leaves the view.
    fn follow_mouse(&mut self, ui: &Ui, response: &egui::Response, index: usize, text: &Text) {
        let Some(position) = ui.input(|input| input.pointer.interact_pos()) else { return };
        let spot = || Spot { index, byte: text.byte_at(position).unwrap_or(usize::MAX) };
        if response.hovered() && ui.input(|input| input.pointer.primary_pressed()) {
            self.cursor.move_to(spot(), ui.input(|input| input.modifiers.shift));
            (self.is_pressed, self.cursor.is_shown) = (true, false);
        }
        let view = ui.clip_rect().y_range();
        let y = view.shrink(1.0).clamp(position.y);
        if self.is_pressed
            && ui.input(|input| input.pointer.is_decidedly_dragging())
            && response.rect.y_range().contains(y)
        {
            self.cursor.move_to(spot(), true);
            if y != position.y {
                ui.scroll_with_delta(vec2(0.0, (y - position.y) / 2.0));
                ui.ctx().request_repaint();
            }
        }
    }

    fn wanted_offset(&mut self, size: Vec2, gutter: f32, count: usize, is_nudge: bool) -> Option<Vec2> {
        let (index, x) = self.wanted.take()?;
        let view = Rect::from_min_size(self.viewport.map_or(Pos2::ZERO, |viewport| viewport.min), size);
        let (x, y) = (x + gutter, index as f32 * CODE_ROW);
        self.widest = self.widest.max(x + 60.0);
        let left = if x + 60.0 < size.x {
            0.0
        } else if view.x_range().shrink(40.0).contains(x) {
            view.left()
        } else {
            x - size.x / 3.0
        };
        let is_in_view = view.top() <= y && y + 2.0 * CODE_ROW <= view.bottom();
        let top = match is_in_view {
            true => view.top(),
            false if is_nudge => view.top().max(y + 2.0 * CODE_ROW - size.y).min(y),
            false => ((y - size.y / 2.0) / CODE_ROW).round() * CODE_ROW,
        };
        Some(vec2(left, top.min((count + 1) as f32 * CODE_ROW - size.y)).max(Vec2::ZERO))
    }

    /// `digits` is the width of the line numbers, or 0 for an outline.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        cue: &Cue,
        name: &str,
        count: usize,
        digits: usize,
        mut fill: impl FnMut(Line),
    ) -> Events {
        let character = Self::character_width(ui);
        let badges = if self.has_badges { BADGE_WIDTH } else { 0.0 };
        let gutter = badges + if digits == 0 { FOLD_WIDTH + 4.0 } else { digits as f32 * character + 18.0 };
        let mut area = egui::ScrollArea::both().id_salt(name).auto_shrink(false);
        let (mut events, mut hovered, mut row) = (Events::default(), None, Row::default());
        let is_nudge = self.follow_cue(ui, cue, count, &mut events, &mut fill);
        if let Some(offset) = self.wanted_offset(ui.available_size(), gutter, count, is_nudge) {
            area = area.scroll_offset(offset);
        }
        area.show_viewport(ui, |ui, viewport| {
            let origin = ui.max_rect().min + vec2(0.0, 4.0);
            let first = ((viewport.top() - 4.0) / CODE_ROW).max(0.0) as usize;
            for index in first..((viewport.bottom() / CODE_ROW).ceil() as usize).min(count) {
                let mut decoration = Decoration::default();
                row.clear();
                fill(Line { index, row: &mut row, decoration: &mut decoration });
                let mut marked = self.cursor.marked_in(index);
                for bytes in cue.needle.iter().flat_map(|needle| needle.places_in(&row.text)) {
                    let is_current = marked.take_if(|marked| *marked == bytes).is_some();
                    decoration.marks.push((bytes, Mark::Matching { is_current }));
                }
                decoration.marks.extend(marked.map(|bytes| (bytes, Mark::Marked)));
                let top = origin.y + index as f32 * CODE_ROW;
                let rect = Rect::from_x_y_ranges(ui.clip_rect().x_range(), top..=top + CODE_ROW);
                let left = origin.x + gutter + decoration.depth as f32 * INDENT;
                let text = Text::new(ui, &row, &decoration, left, rect, character);
                self.widest = self.widest.max(left - origin.x + (text.columns + 2) as f32 * character);

                let id = ui.scope_id().with(index);
                let response =
                    ui.interact(rect.with_min_x(left.clamp(rect.left(), rect.right())), id, Sense::CLICK);
                let is_selected = decoration.is_selected
                    || decoration.marks.iter().any(|(_, mark)| matches!(mark, Mark::Selected));
                response.widget_info(|| {
                    WidgetInfo::selected(
                        egui::Role::ListItem,
                        true,
                        is_selected,
                        format!("{name}: {}", text.galley.text()),
                    )
                });
                let target = |position: Pos2| Target { index, byte: text.byte_at(position) };
                hovered = hovered.or(response.hover_pos().map(target));
                events.clicked = events
                    .clicked
                    .or(response.interact_pointer_pos().filter(|_| response.clicked()).map(target));
                text.paint(ui, &decoration, rect, response.hovered() && digits == 0);
                if let Some(remark) = &decoration.remark {
                    remark.show(
                        ui,
                        rect,
                        left + text.columns as f32 * character,
                        response.hovered(),
                        id.with("remark"),
                    );
                }
                self.follow_mouse(ui, &response, index, &text);

                let palette = theme::palette(ui);
                if let Some(pane) =
                    cue.keyboard.filter(|_| self.cursor.is_shown && self.cursor.spot.index == index)
                {
                    ui.painter().vline(
                        text.x_at(self.cursor.spot.byte),
                        rect.y_range(),
                        (1.5, palette.strong),
                    );
                    ui.ctx()
                        .accesskit_node_builder(pane, |node| node.set_active_descendant(id.accesskit_id()));
                }
                if let Some(number) = decoration.number {
                    let colour = if is_selected { palette.accent } else { palette.weak.gamma_multiply(0.75) };
                    ui.painter().text(
                        pos2(left - badges - 10.0, rect.center().y),
                        Align2::RIGHT_CENTER,
                        number,
                        theme::code_font(),
                        colour,
                    );
                }
                if let Some(colour) = decoration.bar {
                    ui.painter().vline(left - 5.0, rect.y_range(), Stroke::new(2.0, colour));
                }
                if let Some(badge) = &decoration.badge {
                    let area = Rect::from_x_y_ranges(left - badges - 5.0..=left - 7.0, rect.y_range());
                    events.badge_clicked = events.badge_clicked.or(badge.show(ui, area, id).then_some(index));
                }
                if let Some((icon, colour)) = decoration.icon {
                    let centre = pos2(left - FOLD_WIDTH / 2.0, rect.center().y);
                    ui.painter().text(centre, Align2::CENTER_CENTER, icon, theme::text_font(), colour);
                }
                if let Some(is_open) = decoration.is_open {
                    let handle = Rect::from_x_y_ranges(left - FOLD_WIDTH..=left, rect.y_range());
                    let toggle = ui.interact(handle, id.with("fold"), Sense::CLICK);
                    toggle.widget_info(|| {
                        WidgetInfo::selected(
                            egui::Role::Button,
                            true,
                            is_open,
                            format!("Fold {}", text.galley.text()),
                        )
                    });
                    let colour = if toggle.hovered() { palette.strong } else { palette.weak };
                    let icon = if is_open { icons::DOWN } else { icons::RIGHT };
                    ui.painter().text(
                        handle.center(),
                        Align2::CENTER_CENTER,
                        icon,
                        egui::FontId::proportional(10.0),
                        colour,
                    );
                    events.toggled =
                        events.toggled.or((toggle.clicked() || response.double_clicked()).then_some(index));
                }
            }
            ui.set_min_size(vec2(self.widest, (count + 1) as f32 * CODE_ROW));
            self.viewport = Some(viewport);
        });
        self.is_pressed &= ui.input(|input| input.pointer.primary_down());
        if std::mem::replace(&mut self.hovered, hovered) != hovered || events.toggled.is_some() {
            ui.ctx().request_repaint();
        }
        events
    }
}

impl Badge {
    /// Returns whether it was clicked.
    fn show(&self, ui: &Ui, area: Rect, row: egui::Id) -> bool {
        let (palette, bar) = (theme::palette(ui), area.shrink2(vec2(0.0, 2.0)));
        ui.painter().rect_filled(
            bar,
            3.0,
            palette.panel.lerp_to_gamma(self.colour, 0.04 + 0.24 * self.share),
        );
        let text = match self.value {
            0..1000 => self.value.to_string(),
            _ => format!("{}k", self.value / 1000),
        };
        let colour = palette.weak.lerp_to_gamma(self.colour, 0.35 + 0.65 * self.share);
        let font = egui::FontId::monospace(10.0);
        ui.painter().text(bar.right_center() - vec2(3.0, 0.0), Align2::RIGHT_CENTER, text, font, colour);
        let response = ui.interact(area, row.with("badge"), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, &self.description));
        response.on_hover_text(&self.description).clicked()
    }
}

/// The part of a row that is in view.
struct Text {
    galley: std::sync::Arc<egui::Galley>,
    position: Pos2,
    /// For each character of the galley, the byte of the row that it shows.
    bytes: Vec<usize>,
    /// Of the whole row.
    columns: usize,
}

impl Text {
    fn new(ui: &Ui, row: &Row, decoration: &Decoration, left: f32, rect: Rect, character: f32) -> Self {
        let palette = theme::palette(ui);
        let column_at = |x: f32| ((x - left) / character).max(0.0) as usize;
        let shown = column_at(rect.left())..column_at(rect.right()) + 2;
        let (mut job, mut bytes, mut columns) = (LayoutJob::default(), Vec::new(), 0);
        let mut piece = String::new();
        for token in &row.tokens {
            for (offset, letter) in row.text[token.bytes.clone()].char_indices() {
                let (letter, width) = match letter {
                    '\t' => (' ', TAB_WIDTH - columns % TAB_WIDTH),
                    '\n' => ('↵', 1),
                    _ if letter.is_control() => ('\u{fffd}', 1),
                    _ => (letter, 1),
                };
                for _ in (columns..columns + width).filter(|column| shown.contains(column)) {
                    piece.push(letter);
                    bytes.push(token.bytes.start + offset);
                }
                columns += width;
            }
            if !piece.is_empty() {
                let colour = decoration.colour.unwrap_or(palette.role(token.role));
                let colour =
                    if decoration.is_faint { colour.lerp_to_gamma(palette.panel, 0.45) } else { colour };
                job.append(&piece, 0.0, TextFormat::simple(theme::code_font(), colour));
                piece.clear();
            }
        }
        let galley = ui.painter().layout_job(job);
        let position = pos2(left + shown.start as f32 * character, rect.center().y - galley.size().y / 2.0);
        Self { galley, position, bytes, columns }
    }

    fn x_of(&self, character: usize) -> f32 {
        self.position.x + self.galley.pos_from_cursor(CCursor::new(character)).left()
    }

    fn x_at(&self, byte: usize) -> f32 {
        self.x_of(self.bytes.partition_point(|&other| other < byte))
    }

    fn byte_at(&self, position: Pos2) -> Option<usize> {
        (0..self.bytes.len())
            .find(|&character| position.x < self.x_of(character + 1))
            .map(|character| self.bytes[character])
    }

    fn paint(&self, ui: &Ui, decoration: &Decoration, rect: Rect, is_hovered: bool) {
        let (painter, palette): (_, &Palette) = (ui.painter(), theme::palette(ui));
        let fill = if decoration.is_selected {
            Some(palette.selected)
        } else {
            decoration.fill.or(is_hovered.then_some(palette.header))
        };
        fill.inspect(|&fill| _ = painter.rect_filled(rect, 0.0, fill));
        if decoration.is_selected {
            painter.rect_filled(rect.with_max_x(rect.left() + 2.0), 0.0, palette.accent);
        }
        for (range, mark) in &decoration.marks {
            let [start, end] = [range.start, range.end].map(|byte| self.x_at(byte));
            let area = Rect::from_x_y_ranges(start..=end, rect.y_range());
            match *mark {
                Mark::Underline(colour) => {
                    _ = painter.hline(
                        start..=end.max(start + 6.0),
                        rect.bottom() - 1.5,
                        Stroke::new(1.5, colour),
                    )
                }
                _ if start == end => {}
                Mark::Selected => {
                    _ = painter.rect(
                        area.expand2(vec2(1.0, 0.0)),
                        3.0,
                        palette.selected,
                        Stroke::new(1.0, palette.accent),
                        egui::StrokeKind::Inside,
                    )
                }
                Mark::Related => _ = painter.rect_filled(area, 3.0, palette.selected.gamma_multiply(0.8)),
                Mark::Matching { is_current } => {
                    let outline = Stroke::new(if is_current { 1.5 } else { 0.0 }, palette.warning);
                    painter.rect(area, 3.0, palette.matching, outline, egui::StrokeKind::Outside);
                }
                Mark::Marked => _ = painter.rect_filled(area, 0.0, palette.accent.gamma_multiply(0.35)),
                Mark::Hovered => _ = painter.rect_filled(area, 3.0, palette.control),
            }
        }
        painter.galley(self.position, self.galley.clone(), palette.text);
    }
}
