//! The window's state, and what each command does to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Frame, Ui};
use shaderscope_gpu::scene::MeshChoice;
use shaderscope_inspect::{Code, Diagnostic, Inspection, Selection};
use shaderscope_live::write_atomically;

use crate::command::{Action, Command};
use crate::layout::{self, Docking, Pane};
use crate::panes::{self, Panes, View};
use crate::path_prompt::{Answer, PathPrompt, Purpose};
use crate::playback::{Demand, Playback};
use crate::settings::Settings;
use crate::workspace::{self, Workspace};
use crate::{Assets, Launch, theme, top_bar, widgets};

pub struct App {
    workspace: Workspace,
    playback: Playback,
    settings: Settings,
    panes: Panes,
    prompt: Option<PathPrompt>,
    /// The shader that the panes and the preview were last showing.
    on_show: Option<PathBuf>,
}

impl App {
    pub fn new(creation: &eframe::CreationContext, launch: Launch, assets: Assets) -> std::io::Result<Self> {
        let context = &creation.egui_ctx;
        theme::install(context, &assets);
        Ok(Self {
            playback: Playback::new(context, workspace::built_in(assets.examples), launch.adapter.clone())?,
            workspace: Workspace::new(context, launch, assets.examples)?,
            settings: Settings::load(creation.storage),
            panes: Panes::default(),
            prompt: None,
            on_show: None,
        })
    }

    fn execute(&mut self, context: &egui::Context, command: Command) {
        match (command, self.workspace.current_mut()) {
            (Command::Select(selection, except), Some(document)) => document.select(selection, except),
            (Command::GoTo(location), Some(document)) => {
                let shown = document.shown.as_deref();
                if let Some(selection) =
                    shown.and_then(|shown| Selection::of_text(shown, shown.sources.range_of(&location)?))
                {
                    document.select(selection, None);
                }
                let is_own = |shader: &Arc<Inspection>| {
                    shader.sources.files().any(|file| file.path == location.source.path)
                };
                if !document.latest.iter().chain(&document.shown).any(is_own) {
                    self.workspace.open(vec![location.source.path.clone()]);
                }
                self.workspace
                    .current_mut()
                    .into_iter()
                    .for_each(|document| document.go_to(location.clone()));
                layout::set_open(&mut self.settings.layout, Pane::Source, true);
            }
            (Command::Edit(change), Some(document)) => change(Arc::make_mut(&mut document.scene)),
            (Command::PairWith(partner), Some(document)) => document.partner = partner,
            (Command::Focus(path), _) => self.workspace.focus(path),
            (Command::Ask(purpose), _) => self.prompt = Some(PathPrompt::new(context, purpose)),
            (Command::UseAdapter(name), _) => self.playback.wanted_adapter = Some(name),
            (Command::Show(pane), _) => layout::set_open(&mut self.settings.layout, pane, true),
            (Command::Hide(pane), _) => layout::set_open(&mut self.settings.layout, pane, false),
            (Command::Do(action), _) => self.act(context, action),
            (Command::Select(..) | Command::GoTo(_) | Command::Edit(_) | Command::PairWith(_), None) => {}
        }
        context.request_repaint();
    }

    fn act(&mut self, context: &egui::Context, action: Action) {
        match action {
            Action::Open => self.execute(context, Command::Ask(Purpose::Open)),
            Action::Export => self.execute(context, Command::Ask(Purpose::Export)),
            Action::Deselect => self.execute(context, Command::Select(Selection::default(), None)),
            Action::SaveScene => {
                let saved = self.workspace.save_scene();
                self.report(saved);
            }
            Action::Back => self.workspace.current_mut().into_iter().for_each(|document| document.go_back()),
            Action::PlayOrPause => self.playback.is_playing ^= true,
            Action::Step => self.playback.step(),
            Action::Rewind => self.playback.rewind(),
            Action::ToggleFiles => self.settings.shows_files ^= true,
            Action::Pin => {
                self.workspace.current_mut().into_iter().for_each(|document| document.toggle_pin())
            }
            Action::ToggleDifference => self.playback.shows_difference ^= true,
            Action::ResetLayout => self.settings.layout = layout::initial(),
        }
    }

    fn report(&mut self, result: Result<(), String>) {
        self.workspace.problem = result.err().map(|cause| Diagnostic::error(Code::Input, cause));
    }

    fn use_paths(&mut self, context: &egui::Context, purpose: Purpose, paths: Vec<PathBuf>) {
        let Some(path) = paths.first().cloned() else { return };
        let edit = match purpose {
            Purpose::Open => return self.workspace.open(paths),
            Purpose::Export => {
                let exported =
                    self.export(&path).map_err(|cause| format!("cannot write {}: {cause}", path.display()));
                return self.report(exported);
            }
            Purpose::Prepend => Command::edit(|scene| scene.source.prepend.extend(paths)),
            Purpose::Include => Command::edit(|scene| scene.source.include.extend(paths)),
            Purpose::Mesh => Command::edit(|scene| scene.mesh = Some(MeshChoice::File(path))),
            Purpose::Texture(name) => Command::edit(|scene| _ = scene.textures.insert(name, path)),
            Purpose::Buffer(name) => Command::edit(|scene| {
                scene.unset(&name);
                scene.buffers.insert(name, path);
            }),
        };
        self.execute(context, edit);
    }

    fn export(&self, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
        let (shown, picture) = self.playback.picture().ok_or("there is no picture")?;
        Ok(write_atomically(
            path,
            &picture.encode(path, || picture.to_srgba(self.panes.preview.tone(picture, &shown.setup)))?,
        )?)
    }

    fn take_input(&mut self, context: &egui::Context) -> Vec<Command> {
        let dropped: Vec<_> = context
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            self.workspace.open(dropped);
        }
        let has_keyboard = self.prompt.is_none()
            && !context.egui_wants_keyboard_input()
            && !egui::Popup::is_any_open(context);
        let is_pressed = |action: &Action| {
            let shortcut = action.shortcut().filter(|shortcut| has_keyboard || shortcut.modifiers.command);
            shortcut.is_some_and(|shortcut| context.input_mut(|input| input.consume_shortcut(&shortcut)))
        };
        Action::WITH_KEYS.into_iter().filter(is_pressed).map(Command::Do).collect()
    }

    fn follow_focus(&mut self, context: &egui::Context) {
        let Some(document) =
            self.workspace.current().filter(|document| Some(&document.path) != self.on_show.as_ref())
        else {
            return;
        };
        context.send_viewport_cmd(egui::ViewportCommand::Title(format!("{} – shaderscope", document.name())));
        self.on_show = Some(document.path.clone());
        self.panes = Panes::default();
        self.playback.clear();
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        let palette = theme::palette(ui);
        let mut commands = self.take_input(context);
        self.workspace.receive();
        self.follow_focus(context);
        self.playback.receive();

        let bar = Frame::new().fill(palette.header).inner_margin(egui::Margin::symmetric(8, 5));
        egui::Panel::top("bar")
            .frame(bar)
            .show(ui, |ui| top_bar::show(ui, &self.workspace, &self.playback, &self.settings, &mut commands));
        let is_dismissed = |problem: &mut Diagnostic| {
            let panel = egui::Panel::top("problem").frame(Frame::new());
            panel
                .show(ui, |ui| {
                    widgets::problem_banner(ui, problem).on_hover_text("Click to dismiss").clicked()
                })
                .inner
        };
        self.workspace.problem.take_if(is_dismissed);
        if self.settings.shows_files
            && self.workspace.listed.iter().filter(|path| !workspace::is_example(path)).count() > 1
        {
            let panel = egui::Panel::left("files")
                .frame(Frame::new().fill(palette.panel))
                .default_size(170.0)
                .min_size(100.0);
            panel.show(ui, |ui| panes::files::show(ui, &self.workspace, &mut commands));
        }

        let mut demand = Demand::default();
        egui::CentralPanel::default().frame(Frame::new().fill(palette.panel)).show(ui, |ui| {
            let Some(document) = self.workspace.current() else {
                return widgets::empty(
                    ui,
                    "No shader here yet",
                    "One that is saved in this folder will open. Or drop a file on the window.",
                );
            };
            let Settings { layout, shows_raw_ids, hides_unused, shades_divergence, shows_cost, .. } =
                &mut self.settings;
            let (workspace, playback) = (&self.workspace, &self.playback);
            let mut view = View {
                workspace,
                document,
                playback,
                shows_raw_ids,
                hides_unused,
                shades_divergence,
                shows_cost,
                demand: &mut demand,
                commands: &mut commands,
            };
            layout.ui(&mut Docking { panes: &mut self.panes, view: &mut view, palette }, ui);
        });

        match self.prompt.as_mut().map(|prompt| (prompt.show(context), prompt.purpose.clone())) {
            None | Some((Answer::Pending, _)) => {}
            Some((Answer::Cancelled, _)) => self.prompt = None,
            Some((Answer::Chosen(paths), purpose)) => {
                self.prompt = None;
                self.use_paths(context, purpose, paths);
            }
        }
        commands.into_iter().for_each(|command| self.execute(context, command));
        self.follow_focus(context);
        self.workspace.follow_options();
        if context.input(|input| {
            input.viewport().minimized == Some(true) || input.viewport().occluded == Some(true)
        }) {
            demand = Demand::default();
        }
        if let Some(document) = self.workspace.current() {
            let baseline = document.revisions_to_compare().map(|[old, _]| old);
            self.playback.drive(self.workspace.pipeline(), baseline, &document.scene, demand);
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.settings.save(storage);
    }
}
