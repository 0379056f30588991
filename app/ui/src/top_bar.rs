//! Beside the menus: the way back, the shader in focus and its state, and the adapter.

use egui::{Align, AtomExt, Layout, Response, RichText, Ui, WidgetInfo};
use shaderscope_inspect::diff::Change;

use crate::command::{Action, Command};
use crate::document::Document;
use crate::layout::Pane;
use crate::playback::Playback;
use crate::presets::Width;
use crate::workspace::Workspace;
use crate::{findings, icons, panes, theme, widgets};

pub(crate) fn show(
    ui: &mut Ui,
    workspace: &Workspace,
    playback: &Playback,
    width: Width,
    commands: &mut Vec<Command>,
) {
    ui.separator();
    if let Some(document) = workspace.current() {
        for (icon, action, is_possible) in [
            (icons::BACK, Action::Back, document.can_go_back()),
            (icons::FORWARD, Action::Forward, document.can_go_forward()),
        ] {
            commands
                .extend(ui.add_enabled_ui(is_possible, |ui| widgets::action_button(ui, icon, action)).inner);
        }
        let name = RichText::new(document.name()).font(theme::strong_font()).color(theme::palette(ui).strong);
        let name =
            egui::Button::new((name.atom_max_width(ui.available_width() * 0.35), icons::DOWN)).truncate();
        let name = ui.add(name);
        commands.extend(widgets::for_action(name, Action::GoToFile));
        state(ui, document, commands);
        if width == Width::Wide {
            entries(ui, playback, commands);
        }
        change(ui, document, commands);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        commands.extend(widgets::action_button(ui, icons::SEARCH, Action::Palette));
        adapter(ui, playback, commands);
    });
}

fn state(ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
    let palette = theme::palette(ui);
    let (icon, colour) = panes::files::state_icon(palette, Some(document));
    let first = document.latest.as_ref().and_then(|latest| latest.diagnostics.first());
    let text = match first {
        _ if document.shown.is_none() => "Compiling…".to_owned(),
        Some(problem) if problem.is_error() => {
            problem.location.as_ref().map_or("Error".to_owned(), |at| format!("Error at {}", at.start()))
        }
        _ => format!("{:.1} ms", document.took.as_secs_f64() * 1e3),
    };
    let button = ui
        .button(RichText::new(format!("{icon} {text}")).color(colour))
        .on_hover_text("How the last save compiled");
    if button.clicked() {
        commands.push(Command::Show(Pane::Problems));
        commands.extend(first.and_then(|problem| problem.location.clone()).map(Command::GoTo));
    }
}

fn change(ui: &mut Ui, document: &Document, commands: &mut Vec<Command>) {
    let revisions = document.revisions_to_compare().filter(|_| !document.is_stale);
    let totals = revisions.and_then(|revisions| findings::current(ui, &document.findings.totals, &revisions));
    let Some(Ok(Change { old, new })) = totals.as_ref().map(|totals| &totals.value) else { return };
    let change = i128::from(new.total()) - i128::from(old.total());
    let text = match change {
        0 => "Same instruction count".to_owned(),
        -1 | 1 => format!("{change:+} instruction"),
        _ => format!("{change:+} instructions"),
    };
    let since = if document.pinned.is_some() { " since the pin" } else { "" };
    let detail = format!(
        "Static counts against the {} revision\n{}",
        document.baseline_name(),
        new.describe_change(old)
    );
    let button =
        if_it_fits(ui, format!("{text}{since}").into()).map(|button| button.on_hover_text(detail.trim_end()));
    commands.extend(button.filter(Response::clicked).map(|_| Command::Show(Pane::Changes)));
}

fn entries(ui: &mut Ui, playback: &Playback, commands: &mut Vec<Command>) {
    let Some(shown) = playback.shown.as_ref().filter(|_| playback.error.is_none()) else { return };
    let names: Vec<_> = shown
        .setup
        .entries
        .iter()
        .filter(|entry| entry.file.is_some())
        .map(|entry| entry.name.as_str())
        .collect();
    let button = if_it_fits(ui, RichText::new(format!("Running {}", names.join(" → "))).weak());
    let button = button.map(|button| button.on_hover_text("Choose entry points"));
    commands.extend(button.filter(Response::clicked).map(|_| Command::Show(Pane::Pipeline)));
}

/// A button that gives way to the two at the bar's right end.
fn if_it_fits(ui: &mut Ui, text: RichText) -> Option<Response> {
    (widgets::text_width(ui, text.text()) + 80.0 < ui.available_width()).then(|| ui.button(text))
}

fn adapter(ui: &mut Ui, playback: &Playback, commands: &mut Vec<Command>) {
    if playback.adapters.is_empty() {
        return;
    }
    let name = playback.adapter.as_deref().unwrap_or("No adapter");
    let has_room = widgets::text_width(ui, name) + 40.0 < ui.available_width();
    let face = if has_room { format!("{} {name}", icons::CHIP) } else { icons::CHIP.to_owned() };
    let menu = ui.menu_button(RichText::new(face).weak(), |ui| {
        for other in &playback.adapters {
            commands.extend(
                ui.selectable_label(other == name, other)
                    .clicked()
                    .then(|| Command::UseAdapter(other.clone())),
            );
        }
    });
    menu.response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, format!("Adapter: {name}")));
}
