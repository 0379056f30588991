//! How the shader is compiled: its language and stage, its defines, and what its application would add.

use std::path::PathBuf;

use egui::{RichText, TextEdit, Ui};
use shaderscope_inspect::{Define, GlslCompiler, Language, Options};

use super::View;
use crate::command::Command;
use crate::path_prompt::Purpose;
use crate::{icons, theme, widgets};

#[derive(Default)]
pub(super) struct OptionsPane {
    typed_define: String,
    typed_replacement: String,
}

impl OptionsPane {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View) {
        let Some(latest) = &view.document.latest else { return };
        let mut options = view.document.scene.source.clone();
        egui::Grid::new("options").num_columns(2).min_col_width(80.0).show(ui, |ui| {
            choice(ui, "Language", &mut options.language, Some(latest.language));
            if matches!(latest.language, Language::Glsl | Language::Hlsl) {
                choice(ui, "Stage", &mut options.stage, latest.stage);
            }
            if latest.language == Language::Glsl {
                choice(ui, "Compiler", &mut options.compiler, Some(GlslCompiler::Glslang));
            }
        });
        self.defines(ui, &mut options, latest.tested_defines());
        heading(ui, "Placeholders");
        options.replace.retain(|from, to| !removable(ui, &format!("{from} = {to}")));
        if let Some((from, to)) = entry(ui, &mut self.typed_replacement, "Replace TEXT=VALUE") {
            options.replace.insert(from, to);
        }
        for (title, paths, purpose) in [
            ("Prepended files", &mut options.prepend, Purpose::Prepend),
            ("Include folders", &mut options.include, Purpose::Include),
        ] {
            heading(ui, title);
            paths.retain(|path: &PathBuf| !removable(ui, &path.to_string_lossy()));
            view.commands.extend(
                ui.push_id(title, |ui| ui.button("Add…")).inner.clicked().then_some(Command::Ask(purpose)),
            );
        }
        if options != view.document.scene.source {
            view.commands.push(Command::edit(|scene| scene.source = options));
        }
    }

    fn defines(&mut self, ui: &mut Ui, options: &mut Options, tested: &[Define]) {
        heading(ui, "Defines");
        if let Some((name, value)) = entry(ui, &mut self.typed_define, "Define NAME or NAME=VALUE") {
            options.defines.insert(name, value);
        }
        options.defines.retain(|name, value| {
            tested.iter().any(|define| define.name == *name) || !removable(ui, &format!("{name} {value}"))
        });
        for Define { name, value } in tested {
            let mut is_on = options.defines.get(name).map_or(value.is_some(), |value| value != "false");
            let label = format!("{name} {}", value.as_deref().unwrap_or_default());
            if ui.checkbox(&mut is_on, RichText::new(label.trim_end()).monospace()).changed() {
                options.defines.insert(name.clone(), if is_on { "" } else { "false" }.to_owned());
            }
        }
    }
}

fn choice<T: shaderscope_inspect::Choice>(
    ui: &mut Ui,
    label: &str,
    chosen: &mut Option<T>,
    actual: Option<T>,
) {
    ui.weak(label);
    *chosen = widgets::choice(ui, label, *chosen, actual).unwrap_or(*chosen);
    ui.end_row();
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(theme::GAP);
    ui.label(RichText::new(title).font(theme::strong_font()));
}

/// Returns whether to remove it.
fn removable(ui: &mut Ui, text: &str) -> bool {
    let row = ui.horizontal(|ui| {
        let is_removed = widgets::icon_button(ui, icons::CLOSE, &format!("Remove {text}")).clicked();
        ui.add(egui::Label::new(RichText::new(text).monospace()).truncate());
        is_removed
    });
    row.inner
}

/// The two sides of what was typed, once it is entered.
fn entry(ui: &mut Ui, typed: &mut String, hint: &str) -> Option<(String, String)> {
    let field = ui.add(TextEdit::singleline(typed).hint_text(hint).desired_width(f32::INFINITY));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(hint));
    let is_entered = field.lost_focus()
        && ui.input(|input| input.key_pressed(egui::Key::Enter))
        && !typed.trim().is_empty();
    let text = is_entered.then(|| std::mem::take(typed))?;
    let (name, value) = text.split_once('=').unwrap_or((&text, ""));
    Some((name.trim().to_owned(), value.trim().to_owned()))
}
