//! Small pieces that several panes share.

mod code_view;
mod folds;

use egui::{Button, Color32, Frame, Label, Margin, Response, RichText, Sense, Ui, WidgetInfo, vec2};
use shaderscope_inspect::Choice;
use shaderscope_inspect::Diagnostic;

pub(crate) use code_view::{BADGE_WIDTH, Badge, CodeView, Line, Mark, Target};
pub(crate) use folds::Folds;

use crate::command::{Action, Command};
use crate::{icons, theme};

pub(crate) fn icon_toggle(ui: &mut Ui, icon: &str, label: &str, is_on: bool) -> Response {
    toggle(ui, RichText::new(icon).size(14.0), label, is_on)
}

pub(crate) fn toggle(ui: &mut Ui, face: RichText, label: &str, is_on: bool) -> Response {
    let response = ui.add(Button::selectable(is_on, face).min_size(vec2(22.0, 20.0)));
    response.widget_info(|| WidgetInfo::selected(egui::Role::Button, ui.is_enabled(), is_on, label));
    response.on_hover_text(label)
}

pub(crate) fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    icon_toggle(ui, icon, label, false)
}

fn with_keys(response: Response, action: Action) -> Option<Command> {
    let keys = action.shortcut().map(|shortcut| response.ctx.format_shortcut(&shortcut)).unwrap_or_default();
    response.on_hover_text(RichText::new(keys).weak()).clicked().then_some(Command::Do(action))
}

pub(crate) fn action_button(ui: &mut Ui, icon: &str, action: Action) -> Option<Command> {
    with_keys(icon_button(ui, icon, action.label()), action)
}

pub(crate) fn action_toggle(ui: &mut Ui, word: &str, action: Action, is_on: bool) -> Option<Command> {
    with_keys(toggle(ui, word.into(), action.label(), is_on), action)
}

/// Says why a pane is empty, and what to do about it.
pub(crate) fn empty(ui: &mut Ui, title: &str, detail: &str) {
    ui.add_space((ui.available_height() * 0.4 - 20.0).max(0.0));
    Frame::new().inner_margin(Margin::symmetric(16, 0)).show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.label(RichText::new(title).font(theme::strong_font()));
            ui.label(RichText::new(detail).weak());
        });
    });
}

pub(crate) fn banner(ui: &mut Ui, icon: &str, colour: Color32, text: &str) -> Response {
    let frame = Frame::new().fill(theme::palette(ui).tinted(colour)).inner_margin(Margin::symmetric(8, 4));
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.add(Label::new(RichText::new(format!("{icon} {text}")).color(colour)).wrap().sense(Sense::click()))
    });
    shown.inner
}

pub(crate) fn problem_banner(ui: &mut Ui, problem: &Diagnostic) -> Response {
    let (icon, colour) = theme::palette(ui).severity(problem.severity);
    banner(ui, icon, colour, &sentence(&problem.message))
}

pub(crate) fn stale_banner(ui: &mut Ui) {
    banner(ui, icons::STALE, theme::palette(ui).warning, "Stale: from the last good save");
}

pub(crate) fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    // These names are spelled without a capital.
    let keeps_case = ["naga", "wgpu", "glslang"].iter().any(|name| message.starts_with(name));
    letters
        .next()
        .map(|first| if keeps_case { first } else { first.to_ascii_uppercase() })
        .into_iter()
        .chain(letters)
        .collect()
}

/// A menu of a setting's values. Returns the new choice, which is `None` for "automatic".
pub(crate) fn choice<T: Choice>(
    ui: &mut Ui,
    label: &str,
    chosen: Option<T>,
    automatic: Option<T>,
) -> Option<Option<T>> {
    let mut value = chosen;
    let text = match chosen {
        Some(chosen) => RichText::new(chosen.name()),
        None => RichText::new(automatic.map_or("automatic", Choice::name)).weak(),
    };
    let combo = egui::ComboBox::from_id_salt(label)
        .selected_text(text)
        .width(ui.available_width().min(150.0))
        .show_ui(ui, |ui| {
            ui.selectable_value(&mut value, None, "automatic");
            T::ALL
                .iter()
                .for_each(|&option| _ = ui.selectable_value(&mut value, Some(option), option.name()));
        });
    combo.response.widget_info(|| WidgetInfo::labeled(egui::Role::ComboBox, true, label));
    (value != chosen).then_some(value)
}

/// A scrolling pane with a margin.
pub(crate) fn form(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| Frame::new().inner_margin(Margin::symmetric(10, 8)).show(ui, content));
}
