//! The parts of a dialog that asks for one line of text.

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Modal, TextEdit, Ui};

pub(crate) enum Answer<T> {
    Pending,
    Cancelled,
    Chosen(T),
}

impl<T> Answer<T> {
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Answer<U> {
        match self {
            Self::Pending => Answer::Pending,
            Self::Cancelled => Answer::Cancelled,
            Self::Chosen(value) => Answer::Chosen(change(value)),
        }
    }

    /// Returns whether it is still pending, and hands a choice to `take`.
    pub(crate) fn waits_or(self, take: impl FnOnce(T)) -> bool {
        matches!(self.map(take), Answer::Pending)
    }
}

pub(crate) fn modal(context: &Context, id: Id) -> Modal {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(12).corner_radius(8);
    Modal::new(id).frame(frame).backdrop_color(egui::Color32::from_black_alpha(60))
}

/// Gives a field the keyboard, with all of its text selected.
pub(crate) fn focus_field(context: &Context, id: Id, text: &str) {
    let mut state = TextEdit::load_state(context, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(context, id);
    context.memory_mut(|memory| memory.request_focus(id));
}

/// Returns whether Enter was pressed in it.
pub(crate) fn prompt_field(ui: &mut Ui, typed: &mut String, label: &str) -> bool {
    let field = TextEdit::singleline(typed).hint_text(label).margin(egui::vec2(8.0, 6.0)).return_key(None);
    let field = ui.add(field.desired_width(f32::INFINITY));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(label));
    let is_entered = field.has_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        focus_field(ui.ctx(), field.id, typed);
    }
    is_entered
}

pub(crate) fn prompt_buttons(ui: &mut Ui, verb: &str, is_ready: bool, is_entered: bool) -> Answer<()> {
    let buttons = |ui: &mut Ui| {
        let confirms = ui.add_enabled(is_ready, egui::Button::new(verb).selected(is_ready)).clicked();
        match ui.button("Cancel").clicked() {
            true => Answer::Cancelled,
            false if confirms || is_entered && is_ready => Answer::Chosen(()),
            false => Answer::Pending,
        }
    };
    ui.horizontal(buttons).inner
}

pub(crate) fn dialog_width(ui: &Ui) -> f32 {
    (ui.ctx().content_rect().width() - 48.0).min(520.0)
}
