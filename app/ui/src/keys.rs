//! Turns keys and mouse buttons into commands, and shows which widget has the keyboard.

use egui::{Context, Event, Key, KeyboardShortcut, Modifiers, PointerButton};

use crate::command::{Action, Command};
use crate::layout::Pane;
use crate::theme;

/// Takes the shortcuts out of this frame's input.
pub(crate) fn commands(context: &Context, active: Pane) -> Vec<Command> {
    let is_free = context.memory(|memory| memory.focused().is_none_or(|id| id == active.focus_id()))
        && !egui::Popup::is_any_open(context);
    let mut actions: Vec<_> = Action::all().filter(|action| is_free || !action.yields_to_widgets()).collect();
    // egui lets a shortcut without Shift take the same keys with it.
    actions.sort_by_key(|action| action.shortcut().map(|shortcut| !shortcut.modifiers.shift));
    context.input_mut(|input| {
        let others = [
            (Action::Copy, is_free && input.events.contains(&Event::Copy)),
            (Action::LargerText, input.consume_key(Modifiers::COMMAND, Key::Plus)),
            (Action::Back, input.pointer.button_pressed(PointerButton::Extra1)),
            (Action::Forward, input.pointer.button_pressed(PointerButton::Extra2)),
        ];
        let mut is_pressed =
            |keys: Option<KeyboardShortcut>| keys.is_some_and(|keys| input.consume_shortcut(&keys));
        actions.retain(|action| is_pressed(action.shortcut()));
        actions.extend(others.into_iter().filter_map(|(action, is_asked)| is_asked.then_some(action)));
        let panes = Pane::all().filter(|pane| is_pressed(pane.shortcut()));
        actions.into_iter().map(Command::Do).chain(panes.map(Command::Show)).collect()
    })
}

/// A pane shows that it has the keyboard on its tab.
pub(crate) fn ring_the_focus(ui: &egui::Ui, active: Pane) {
    let focused = ui.memory(|memory| memory.focused()).filter(|&id| id != active.focus_id());
    if let Some(response) = focused.and_then(|id| ui.ctx().read_response(id)) {
        let stroke = (1.5, theme::palette(ui).accent);
        let painter = ui.ctx().layer_painter(response.layer_id);
        painter.rect_stroke(response.interact_rect, 4.0, stroke, egui::StrokeKind::Inside);
    }
}
