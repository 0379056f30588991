//! A scrolling pane of ordinary widgets. Its transcript is whatever text they paint.

use egui::{Align, Frame, Margin, Rect, Shape, Ui, Vec2};

use super::row_cursor::Keystroke;
use crate::command::Command;
use crate::reader::{Cue, Request, Use};
use crate::theme;
use crate::transcript::Transcript;

#[derive(Default)]
pub(crate) struct Form {
    /// As of the last time that they were wanted. Places count from the form's top left.
    lines: Vec<(Rect, String)>,
    found: Option<usize>,
}

/// A scrolling pane with a margin.
pub(crate) fn form(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| Frame::new().inner_margin(Margin::symmetric(10, 8)).show(ui, content));
}

impl Form {
    pub(crate) fn show(&mut self, ui: &mut Ui, cue: &Cue, content: impl FnOnce(&mut Ui)) -> Option<Command> {
        let page = ui.available_height();
        form(ui, |ui| {
            ui.style_mut().interaction.selectable_labels = true;
            let (origin, palette) = (ui.max_rect().min.to_vec2(), theme::palette(ui));
            self.found = cue.found.or(self.found).filter(|_| cue.needle.is_some());
            for (index, (place, text)) in self.lines.iter().enumerate() {
                if cue.needle.as_ref().is_some_and(|needle| !needle.places_in(text).is_empty()) {
                    let fill = if self.found == Some(index) { palette.selected } else { palette.matching };
                    ui.painter().rect_filled(place.translate(origin).expand(2.0), 3.0, fill);
                }
                if cue.found == Some(index) {
                    ui.scroll_to_rect(place.translate(origin), Some(Align::Center));
                }
            }
            if cue.wants_text {
                self.read(ui, origin, content)
            } else {
                content(ui)
            }
            follow_keys(ui, cue, page);
        });
        let has_own_copy =
            || ui.ctx().plugin::<egui::text_selection::LabelSelectionState>().lock().has_selection();
        (cue.request == Some(Request::Copy) && !has_own_copy()).then_some(Command::Read(Use::Copy(None)))
    }

    /// Widgets paint only what is in view, so for this one frame they are told that everything is.
    fn read(&mut self, ui: &mut Ui, origin: Vec2, content: impl FnOnce(&mut Ui)) {
        let (clip, layer) = (ui.clip_rect(), ui.layer_id());
        let first = ui.graphics_mut(|graphics| graphics.entry(layer).next_idx().0);
        ui.set_clip_rect(Rect::from_x_y_ranges(clip.x_range(), egui::Rangef::EVERYTHING));
        content(ui);
        ui.set_clip_rect(clip);
        let mut pieces = Vec::new();
        ui.graphics_mut(|graphics| {
            let shapes = graphics.entry(layer);
            for index in first..shapes.next_idx().0 {
                shapes.mutate_shape(egui::layers::ShapeIdx(index), |painted| {
                    painted.clip_rect = painted.clip_rect.intersect(clip);
                    if let Shape::Text(text) = &painted.shape {
                        let words = text.galley.text().replace(crate::icons::is_icon, "").trim().to_owned();
                        pieces.push((text.galley.rect.translate(text.pos.to_vec2() - origin), words));
                    }
                });
            }
        });
        self.lines.clear();
        for (place, words) in pieces.into_iter().filter(|(_, words)| !words.is_empty()) {
            match self.lines.last_mut() {
                Some((line, text)) if line.y_range().contains(place.center().y) => {
                    (*line, *text) = (line.union(place), format!("{text}\t{words}"))
                }
                _ => self.lines.push((place, words)),
            }
        }
    }

    pub(crate) fn transcript(&self) -> Transcript {
        let lines = self.lines.clone();
        Transcript::of_lines(lines.len(), move |index| Some(lines[index].1.clone()))
    }
}

/// Scrolls with the arrows, and after the widget that Tab has reached.
fn follow_keys(ui: &Ui, cue: &Cue, page: f32) {
    let rows = |height: f32| (height / theme::TABLE_ROW) as usize;
    let top = rows(ui.clip_rect().top() - ui.min_rect().top() + theme::TABLE_ROW / 2.0);
    let after = |stroke: Keystroke| stroke.row_after(Some(top), rows(page), rows(ui.min_rect().height()));
    if let Some(row) = Keystroke::all(ui, cue).into_iter().filter_map(after).next_back() {
        ui.scroll_with_delta(egui::vec2(0.0, (top as f32 - row as f32) * theme::TABLE_ROW));
    }
    let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
    if let Some(widget) = focused.filter(|widget| widget.gained_focus() && cue.keyboard.is_none())
        && ui.min_rect().contains_rect(widget.rect)
    {
        ui.scroll_to_rect(widget.rect, None);
    }
}
