//! The menus, the shader in focus and its state, and the adapter.

use egui::{Align, Button, Layout, RichText, ThemePreference, Ui};
use shaderscope_inspect::diff::Change;

use crate::command::{Action, Command};
use crate::document::Document;
use crate::layout::{self, Pane};
use crate::playback::Playback;
use crate::settings::Settings;
use crate::workspace::Workspace;
use crate::{findings, icons, panes, theme, widgets};

pub(crate) fn show(
    ui: &mut Ui,
    workspace: &Workspace,
    playback: &Playback,
    settings: &Settings,
    commands: &mut Vec<Command>,
) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.x = 4.0;
        menus(ui, settings, commands);
        ui.separator();
        if let Some(document) = workspace.current() {
            let back = ui.add_enabled_ui(document.can_go_back(), |ui| {
                widgets::action_button(ui, icons::BACK, Action::Back)
            });
            commands.extend(back.inner);
            let name = RichText::new(format!("{} {}", document.name(), icons::DOWN))
                .font(theme::strong_font())
                .color(theme::palette(ui).strong);
            ui.menu_button(name, |ui| {
                ui.set_min_size(egui::vec2(240.0, 0.0));
                ui.set_max_width(240.0);
                panes::files::list(ui, workspace, commands);
            });
            state(ui, document, commands);
            entries(ui, playback, commands);
            change(ui, document, commands);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| adapter(ui, playback, commands));
    });
}

fn menus(ui: &mut Ui, settings: &Settings, commands: &mut Vec<Command>) {
    let items = |ui: &mut Ui, actions: &[Action], commands: &mut Vec<Command>| {
        for &action in actions {
            let keys =
                action.shortcut().map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
            commands.extend(
                ui.add(Button::new(action.label()).shortcut_text(keys))
                    .clicked()
                    .then_some(Command::Do(action)),
            );
        }
    };
    ui.menu_button("File", |ui| items(ui, &[Action::Open, Action::SaveScene, Action::Export], commands));
    ui.menu_button("View", |ui| {
        for pane in Pane::ALL {
            let mut is_open = layout::is_open(&settings.layout, pane);
            if ui.checkbox(&mut is_open, pane.title()).changed() {
                commands.push(if is_open { Command::Show(pane) } else { Command::Hide(pane) });
            }
        }
        ui.separator();
        items(ui, &[Action::ToggleFiles, Action::Back, Action::Deselect, Action::ResetLayout], commands);
        ui.separator();
        let mut theme = ui.options(|options| options.theme_preference);
        for (choice, label) in [
            (ThemePreference::System, "System theme"),
            (ThemePreference::Dark, "Dark"),
            (ThemePreference::Light, "Light"),
        ] {
            if ui.radio_value(&mut theme, choice, label).changed() {
                ui.ctx().set_theme(theme);
            }
        }
    });
    ui.menu_button("Run", |ui| {
        items(
            ui,
            &[Action::PlayOrPause, Action::Step, Action::Rewind, Action::Pin, Action::ToggleDifference],
            commands,
        )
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
    let button = ui.button(format!("{text}{since}")).on_hover_text(detail.trim_end());
    commands.extend(button.clicked().then_some(Command::Show(Pane::Changes)));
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
    let button = ui
        .button(RichText::new(format!("Running {}", names.join(" → "))).weak())
        .on_hover_text("Choose entry points");
    commands.extend(button.clicked().then_some(Command::Show(Pane::Pipeline)));
}

fn adapter(ui: &mut Ui, playback: &Playback, commands: &mut Vec<Command>) {
    if playback.adapters.is_empty() {
        return;
    }
    let name = playback.adapter.as_deref().unwrap_or("No adapter");
    ui.menu_button(RichText::new(format!("{} {name}", icons::CHIP)).weak(), |ui| {
        for other in &playback.adapters {
            commands.extend(
                ui.selectable_label(other == name, other)
                    .clicked()
                    .then(|| Command::UseAdapter(other.clone())),
            );
        }
    });
}
