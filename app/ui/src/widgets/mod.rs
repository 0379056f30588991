//! Small pieces that several panes share.

mod chevron;
mod code_view;
mod folds;
mod form;
mod prompt;
mod remark;
mod row_cursor;
mod text_cursor;

use egui::{Button, Color32, Frame, Label, Margin, Response, RichText, Sense, Ui, WidgetInfo, vec2};
use shaderscope_inspect::Choice;
use shaderscope_inspect::Diagnostic;

pub(crate) use chevron::{combo, fold_handle};
pub(crate) use code_view::{BADGE_WIDTH, Badge, CodeView, Decoration, Line, Mark, Target};
pub(crate) use folds::Folds;
pub(crate) use form::{Form, form};
pub(crate) use prompt::{Answer, dialog_width, focus_field, modal, prompt_buttons, prompt_field};
pub(crate) use remark::{Remark, swatch, swatch_of};
pub(crate) use row_cursor::RowCursor;

use crate::command::{Action, Command};
use crate::{icons, theme};

/// Has no frame at rest. What is on takes the accent and a frame, so that colour is not the only signal.
fn quiet_button(ui: &mut Ui, face: RichText, label: &str, is_on: Option<bool>) -> Response {
    let face = if is_on == Some(true) { face.color(theme::palette(ui).accent) } else { face };
    let response =
        ui.add(Button::new(face).frame_when_inactive(is_on == Some(true)).min_size(vec2(22.0, 20.0)));
    response.widget_info(|| match is_on {
        Some(is_on) => WidgetInfo::selected(egui::Role::Button, ui.is_enabled(), is_on, label),
        None => WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), label),
    });
    response
}

fn icon_face(icon: &str) -> RichText {
    RichText::new(icon).size(14.0)
}

pub(crate) fn icon_toggle(ui: &mut Ui, icon: &str, label: &str, is_on: bool) -> Response {
    quiet_button(ui, icon_face(icon), label, Some(is_on)).on_hover_text(label)
}

pub(crate) fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> Response {
    quiet_button(ui, icon_face(icon), label, None).on_hover_text(label)
}

/// Makes a button stand for an action, with its name and keys as the tooltip.
pub(crate) fn for_action(button: Response, action: Action) -> Option<Command> {
    let tooltip = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            ui.add(Label::new(action.label()).extend());
            action
                .shortcut()
                .map(|_| ui.add(Label::new(RichText::new(action.keys(ui.ctx())).weak()).extend()));
        });
    };
    button.on_hover_ui(tooltip).clicked().then_some(Command::Do(action))
}

pub(crate) fn action_button(ui: &mut Ui, icon: &str, action: Action) -> Option<Command> {
    for_action(quiet_button(ui, icon_face(icon), action.label(), None), action)
}

pub(crate) fn action_toggle(ui: &mut Ui, icon: &str, action: Action, is_on: bool) -> Option<Command> {
    for_action(quiet_button(ui, icon_face(icon), action.label(), Some(is_on)), action)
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
    let combo = combo(label).selected_text(text).width(ui.available_width().min(150.0)).show_ui(ui, |ui| {
        ui.selectable_value(&mut value, None, "automatic");
        T::ALL.iter().for_each(|&option| _ = ui.selectable_value(&mut value, Some(option), option.name()));
    });
    combo.response.widget_info(|| WidgetInfo::labeled(egui::Role::ComboBox, true, label));
    (value != chosen).then_some(value)
}

/// Cut short with an ellipsis if it is wider than `width`. It takes the colour that it is painted with.
pub(crate) fn one_line(ui: &Ui, text: &str, font: egui::FontId, width: f32) -> std::sync::Arc<egui::Galley> {
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, Color32::PLACEHOLDER);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width.max(0.0));
    ui.painter().layout_job(job)
}

pub(crate) fn text_width(ui: &Ui, text: &str) -> f32 {
    one_line(ui, text, theme::text_font(), f32::INFINITY).size().x
}

/// The top of a panel beside the panes, level with their tabs.
pub(crate) fn side_header(ui: &mut Ui, title: &str, tools: impl FnOnce(&mut Ui)) {
    let palette = theme::palette(ui);
    let (_, header) = ui.allocate_space(vec2(ui.available_width(), theme::HEADER));
    ui.add_space(-ui.spacing().item_spacing.y);
    ui.painter().rect_filled(header, 0.0, palette.header);
    let left = header.left_center() + vec2(10.0, 0.0);
    ui.painter().text(left, egui::Align2::LEFT_CENTER, title, theme::strong_font(), palette.weak);
    let layout = egui::Layout::right_to_left(egui::Align::Center);
    tools(&mut ui.new_child(egui::UiBuilder::new().max_rect(header.shrink2(vec2(4.0, 0.0))).layout(layout)));
}
