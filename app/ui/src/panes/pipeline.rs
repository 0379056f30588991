//! Which entry points run, and the state of the pipeline around them.

use egui::{DragValue, RichText, Ui};
use shaderscope_gpu::scene::{MeshChoice, Repeat};
use shaderscope_gpu::{DrawSetup, Scene, Setup, Solid};
use shaderscope_inspect::Choice;
use shaderscope_inspect::ir::stage_name;
use shaderscope_inspect::naga::ShaderStage;

use super::View;
use crate::command::Command;
use crate::path_prompt::Purpose;
use crate::{theme, widgets};

pub(super) fn show(ui: &mut Ui, view: &mut View) {
    view.demand.setup = true;
    let setup = view.playback.shown.as_ref().map(|shown| &shown.setup);
    entries(ui, view, setup);
    ui.add_space(theme::GAP);
    egui::Grid::new("state").num_columns(2).min_col_width(80.0).show(ui, |ui| {
        partner(ui, view);
        let mut form = Form { ui, scene: &view.document.scene, commands: view.commands };
        form.choice("Convention", setup.map(|setup| setup.convention), |scene| {
            &mut scene.pipeline.convention
        });
        setup.and_then(|setup| setup.draw.as_ref()).inspect(|draw| form.draw(draw));
        setup.inspect(|setup| form.compute(setup));
    });
    if view.document.scene.pipeline != Default::default()
        && ui.button("Choose it all automatically").clicked()
    {
        view.commands.push(Command::edit(|scene| scene.pipeline = Default::default()));
    }
}

fn entries(ui: &mut Ui, view: &mut View, setup: Option<&Setup>) {
    let shaders = view.workspace.pipeline();
    let all: Vec<_> = shaders
        .iter()
        .filter_map(|shader| shader.ir.as_ref().ok())
        .flat_map(|ir| &ir.module.entry_points)
        .collect();
    let running = || setup.iter().flat_map(|setup| &setup.entries);
    let is_own = |name: &String| all.iter().any(|entry| entry.name == *name);
    let current: Vec<_> = running()
        .filter(|entry| entry.file.is_some())
        .map(|entry| entry.name.clone())
        .filter(is_own)
        .collect();
    for entry in &all {
        let mut is_running = current.contains(&entry.name);
        ui.horizontal(|ui| {
            if ui.checkbox(&mut is_running, RichText::new(&entry.name).monospace()).changed() {
                // A new vertex or fragment shader finds its own partner, unless one was chosen before.
                let is_compute = |name: &String| {
                    all.iter().any(|other| other.name == *name && other.stage == ShaderStage::Compute)
                };
                let is_rival =
                    |name: &String| all.iter().any(|other| other.name == *name && other.stage == entry.stage);
                let mut names = current.clone();
                names.retain(|name| *name != entry.name);
                if is_running && entry.stage != ShaderStage::Compute {
                    names.retain(|name| {
                        is_compute(name)
                            || view.document.scene.pipeline.entries.contains(name) && !is_rival(name)
                    });
                }
                names.extend(is_running.then(|| entry.name.clone()));
                view.commands.push(Command::edit(|scene| {
                    (scene.pipeline.entries, scene.pipeline.output) = (names, None)
                }));
            }
            ui.weak(stage_name(entry.stage));
        });
    }
    for entry in
        running().filter(|entry| shaders.iter().all(|shader| Some(&shader.path) != entry.file.as_ref()))
    {
        match entry.file.as_ref().and_then(|file| file.file_name()) {
            Some(file) => {
                ui.weak(format!("The {} stage is {} from {}.", entry.stage, entry.name, file.display()))
            }
            None => ui.weak(format!("The {} stage is a stand-in.", entry.stage)),
        };
    }
    for (name, stage) in shaders.iter().take(1).flat_map(|shader| &shader.other_entries) {
        if ui.button(format!("Inspect {name} ({})", stage.name())).clicked() {
            let name = name.clone();
            view.commands.push(Command::edit(|scene| {
                (scene.pipeline.entries, scene.pipeline.output) = (vec![name], None)
            }));
        }
    }
    if all.is_empty() {
        ui.weak("There is no entry point.");
    }
}

fn partner(ui: &mut Ui, view: &mut View) {
    let (document, listed) = (view.document, &view.workspace.listed);
    if listed.len() < 2 {
        return;
    }
    let name =
        |path: &std::path::PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let label = ui.weak("Pair with");
    let text = document.partner.as_ref().map_or(RichText::new("automatic").weak(), |path| name(path).into());
    let combo = widgets::combo("partner").selected_text(text).width(150.0).show_ui(ui, |ui| {
        for path in
            std::iter::once(None).chain(listed.iter().filter(|path| **path != document.path).map(Some))
        {
            let is_chosen = ui
                .selectable_label(
                    path == document.partner.as_ref(),
                    path.map_or("automatic".to_owned(), name),
                )
                .clicked();
            view.commands.extend(is_chosen.then(|| Command::PairWith(path.cloned())));
        }
    });
    combo.response.labelled_by(label.id);
    ui.end_row();
}

struct Form<'a> {
    ui: &'a mut Ui,
    scene: &'a Scene,
    commands: &'a mut Vec<Command>,
}

impl Form<'_> {
    /// The scene without its tables of values, which can be large.
    fn settings(&self) -> Scene {
        let Scene { pipeline, vertices, instances, dispatch, repeat, .. } = self.scene;
        Scene {
            pipeline: pipeline.clone(),
            vertices: *vertices,
            instances: *instances,
            dispatch: *dispatch,
            repeat: *repeat,
            ..Scene::default()
        }
    }

    fn choice<T: Choice>(&mut self, label: &str, actual: Option<T>, field: fn(&mut Scene) -> &mut Option<T>) {
        self.ui.weak(label);
        let chosen = *field(&mut self.settings());
        let changed = widgets::choice(self.ui, label, chosen, actual);
        self.commands.extend(changed.map(|value| Command::edit(move |scene| *field(scene) = value)));
        self.ui.end_row();
    }

    fn counts<T: Copy + 'static>(
        &mut self,
        label: &str,
        actual: T,
        field: fn(&mut Scene) -> &mut Option<T>,
        numbers: fn(&mut T) -> &mut [u32],
    ) {
        let label = self.ui.weak(label);
        let chosen = *field(&mut self.settings());
        let mut value = chosen.unwrap_or(actual);
        self.ui.horizontal(|ui| {
            let edits = numbers(&mut value).iter_mut().filter_map(|number| {
                ui.add(DragValue::new(number).speed(0.2)).labelled_by(label.id).changed().then_some(())
            });
            if edits.count() > 0 {
                self.commands.push(Command::edit(move |scene| *field(scene) = Some(value)));
            }
            if chosen.is_some() && ui.button("Reset").clicked() {
                self.commands.push(Command::edit(move |scene| *field(scene) = None));
            }
        });
        self.ui.end_row();
    }

    fn draw(&mut self, draw: &DrawSetup) {
        let label = self.ui.weak("Mesh");
        let text = if self.scene.mesh.is_some() {
            RichText::new(&draw.mesh)
        } else {
            RichText::new(&draw.mesh).weak()
        };
        let combo =
            widgets::combo("mesh").selected_text(text).width(150.0).truncate().show_ui(self.ui, |ui| {
                for solid in std::iter::once(None).chain(Solid::ALL.iter().copied().map(Some)) {
                    let mesh = solid.map(MeshChoice::Solid);
                    if ui
                        .selectable_label(mesh == self.scene.mesh, solid.map_or("automatic", Choice::name))
                        .clicked()
                    {
                        self.commands.push(Command::edit(|scene| scene.mesh = mesh));
                    }
                }
                self.commands.extend(
                    ui.selectable_label(false, "From a file…")
                        .clicked()
                        .then_some(Command::Ask(Purpose::Mesh)),
                );
            });
        combo.response.labelled_by(label.id);
        self.ui.end_row();
        self.counts("Vertices", draw.vertices, |scene| &mut scene.vertices, std::slice::from_mut);
        self.counts("Instances", draw.instances, |scene| &mut scene.instances, std::slice::from_mut);
        self.choice("Topology", Some(draw.topology), |scene| &mut scene.pipeline.topology);
        self.choice("Cull", Some(draw.cull), |scene| &mut scene.pipeline.cull);
        self.choice("Depth test", Some(draw.depth), |scene| &mut scene.pipeline.depth);
        self.choice("Blend", Some(draw.blend), |scene| &mut scene.pipeline.blend);
    }

    fn compute(&mut self, setup: &Setup) {
        if let Some(workgroups) = setup.entries.iter().rev().find_map(|entry| entry.workgroups) {
            self.counts("Workgroups", workgroups, |scene| &mut scene.dispatch, |counts| counts);
            self.choice(
                "Dispatch",
                Some(if setup.is_animated { Repeat::EveryFrame } else { Repeat::Once }),
                |scene| &mut scene.repeat,
            );
        }
    }
}
