//! Every input of the preview, with where its value came from and an editor for it.

mod values;

use egui::{Align, Button, Label, Layout, RichText, Ui};
use shaderscope_gpu::scene::Sampler;
use shaderscope_gpu::{Input, InputKind, Origin, Scene};

use super::View;
use crate::command::Command;
use crate::path_prompt::Purpose;
use crate::{theme, widgets};
use values::ValueEditor;

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    view.demand.setup = true;
    let Some(setup) = view.playback.shown.as_ref().map(|shown| &shown.setup) else {
        return widgets::empty(ui, "No inputs", "They appear once the preview runs.");
    };
    if setup.inputs.is_empty() && setup.rejected.is_empty() {
        return widgets::empty(ui, "No inputs", "This shader reads no uniforms, buffers or textures.");
    }
    let (scene, commands) = (&*view.document.scene, &mut *view.commands);
    for (index, input) in setup.inputs.iter().enumerate() {
        ui.push_id((index, &input.name), |ui| show_input(ui, input, scene, commands));
        ui.add_space(if matches!(input.kind, InputKind::Attribute { .. }) { 0.0 } else { 4.0 });
    }
    for rejected in &setup.rejected {
        let key = rejected.key.clone();
        if widgets::problem_banner(ui, &rejected.diagnostic())
            .on_hover_text("Click to remove it from the scene")
            .clicked()
        {
            commands.push(Command::edit(move |scene| scene.forget(&key)));
        }
    }
}

fn show_input(ui: &mut Ui, input: &Input, scene: &Scene, commands: &mut Vec<Command>) {
    let name = RichText::new(&input.name).monospace().color(theme::palette(ui).strong);
    match &input.kind {
        InputKind::Buffer(values) | InputKind::Override(values) => {
            ValueEditor { input, values, scene, commands }.show(ui);
        }
        InputKind::Texture { size: [width, height, layers], origin } => {
            let fed = scene.feed.get(&input.name).map(|output| format!("fed from {output}"));
            let size = if *layers > 1 {
                format!("{width}×{height}×{layers}")
            } else {
                format!("{width}×{height}")
            };
            row(ui, name, &input.type_name, |ui| {
                origin_menu(ui, origin, fed, |ui| source_items(ui, input, Purpose::Texture, commands));
                ui.add(Label::new(RichText::new(size).weak()).truncate());
            });
        }
        InputKind::Sampler(settings) => {
            row(ui, name, &input.type_name, |_| {});
            sampler(ui, input, *settings, scene, commands);
        }
        InputKind::Attribute { origin } => row(ui, name, &input.type_name, |ui| {
            _ = ui.add(Label::new(RichText::new(origin.to_string()).small().weak()).truncate())
        }),
    }
}

/// A name at the left, and `right` from the other end.
fn row(ui: &mut Ui, name: RichText, type_name: &str, right: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width() * 0.5);
            ui.add(Label::new(name).truncate()).on_hover_text(type_name);
        });
        ui.with_layout(Layout::right_to_left(Align::Center), right);
    });
}

/// Says where a value came from, and opens the ways to change that.
fn origin_menu(ui: &mut Ui, origin: &Origin, instead: Option<String>, items: impl FnOnce(&mut Ui)) {
    let palette = theme::palette(ui);
    let is_made_up = matches!(origin, Origin::Guess(_) | Origin::Shader { .. }) && instead.is_none();
    let text = RichText::new(instead.unwrap_or_else(|| origin.to_string())).small().color(if is_made_up {
        palette.weak
    } else {
        palette.accent
    });
    let button = ui.add(Button::new(text).frame_when_inactive(false).truncate());
    egui::Popup::menu(&button).show(|ui| egui::ScrollArea::vertical().max_height(400.0).show(ui, items));
}

/// The choices for a whole texture or buffer.
fn source_items(ui: &mut Ui, input: &Input, purpose: fn(String) -> Purpose, commands: &mut Vec<Command>) {
    let name = input.name.clone();
    commands.extend(ui.button("Load a file…").clicked().then(|| Command::Ask(purpose(name.clone()))));
    for output in &input.feedable_from {
        let (name, output) = (name.clone(), output.clone());
        commands.extend(
            ui.button(format!("Feed from {output}"))
                .clicked()
                .then(|| Command::edit(|scene| _ = scene.feed.insert(name, output))),
        );
    }
    commands.extend(
        ui.button("Make it all up again").clicked().then(|| Command::edit(move |scene| scene.forget(&name))),
    );
}

fn sampler(ui: &mut Ui, input: &Input, actual: Sampler, scene: &Scene, commands: &mut Vec<Command>) {
    let before = scene.samplers.get(&input.name).copied().unwrap_or_default();
    let mut chosen = before;
    ui.columns(2 + usize::from(actual.compare.is_some()), |columns| {
        chosen.filter = widgets::choice(&mut columns[0], "Filter mode", chosen.filter, actual.filter)
            .unwrap_or(chosen.filter);
        chosen.wrap =
            widgets::choice(&mut columns[1], "Wrap mode", chosen.wrap, actual.wrap).unwrap_or(chosen.wrap);
        if let Some(column) = columns.get_mut(2) {
            chosen.compare = widgets::choice(column, "Comparison", chosen.compare, actual.compare)
                .unwrap_or(chosen.compare);
        }
    });
    let name = input.name.clone();
    commands.extend(
        (chosen != before).then(|| Command::edit(move |scene| _ = scene.samplers.insert(name, chosen))),
    );
}
