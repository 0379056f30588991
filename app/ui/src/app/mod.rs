//! The window's state, one frame of it, and what each command does to it.

mod actions;
mod files;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use egui::{Context, Frame, Ui};
use shaderscope_inspect::{Code, Diagnostic, Location, Selection};
use shaderscope_live::{Place, Remote};

use crate::command::Command;
use crate::editor::EditorPrompt;
use crate::layout::{self, Docking, Pane};
use crate::notices::Notices;
use crate::palette::{Palette, Stock};
use crate::panes::{self, Panes, View};
use crate::path_prompt::PathPrompt;
use crate::playback::{Demand, Playback};
use crate::presets::Width;
use crate::reader::{Cue, Reader};
use crate::settings::Settings;
use crate::welcome::{self, Welcome};
use crate::workspace::{self, Workspace};
use crate::{Assets, Example, Launch, keys, menus, theme, top_bar, widgets};

/// Whatever lies over the window and has the keyboard.
enum Dialog {
    Path(PathPrompt),
    Editor(EditorPrompt),
    Palette(Palette),
}

pub struct App {
    workspace: Workspace,
    playback: Playback,
    settings: Settings,
    panes: Panes,
    reader: Reader,
    notices: Notices,
    dialog: Option<Dialog>,
    welcome: Option<Welcome>,
    examples: &'static [Example],
    /// The shader that the panes and the preview were last showing.
    on_show: Option<PathBuf>,
    /// A shader, and a place to select once it is compiled.
    destination: Option<(PathBuf, Place)>,
    /// Not when it is driven without a window, where a file dialog would come as a surprise.
    pub(crate) is_on_a_desktop: bool,
    remote: Option<(Remote, Receiver<Place>)>,
}

impl App {
    pub fn new(creation: &eframe::CreationContext, launch: Launch, assets: Assets) -> std::io::Result<Self> {
        let context = &creation.egui_ctx;
        theme::install(context, &assets);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        let settings = Settings::load(creation.storage);
        if settings.is_on_top {
            context.send_viewport_cmd(settings.window_level());
        }
        let mut app = Self {
            playback: Playback::new(context, workspace::built_in(assets.examples), launch.adapter.clone())?,
            workspace: Workspace::new(context, &launch, assets.examples, settings.history.clone())?,
            settings,
            panes: Panes::default(),
            reader: Reader::default(),
            notices: Notices::default(),
            dialog: None,
            welcome: None,
            examples: assets.examples,
            on_show: None,
            destination: None,
            is_on_a_desktop: false,
            remote: None,
        };
        app.start(context, launch);
        Ok(app)
    }

    /// Takes the places that [`Remote::send`] sends to this folder.
    pub fn listen(&mut self, context: &Context, folder: &Path) {
        let ((sender, places), context) = (mpsc::channel(), context.clone());
        let visit = move |place| {
            _ = sender.send(place);
            context.request_repaint();
        };
        match Remote::listen(folder, visit) {
            Ok(remote) => self.remote = Some((remote, places)),
            Err(cause) => self.warn(format!("`shaderscope FILE:LINE` cannot reach this window: {cause}")),
        }
    }

    pub(crate) fn warn(&mut self, message: String) {
        self.workspace.problem = Some(Diagnostic::warning(Code::Input, message));
    }

    fn report(&mut self, result: Result<(), String>) {
        self.workspace.problem = result.err().map(|cause| Diagnostic::error(Code::Input, cause));
    }

    fn execute(&mut self, context: &Context, command: Command) {
        match (command, self.workspace.current_mut()) {
            (Command::Select(selection, except), Some(document)) => document.select(selection, except),
            (Command::Edit(change), Some(document)) => change(Arc::make_mut(&mut document.scene)),
            (Command::PairWith(partner), Some(document)) => document.partner = partner,
            (Command::GoTo(location), _) => self.go_to(location),
            (Command::Open(paths), _) => self.open(paths),
            (Command::Visit(place), _) => self.visit(place),
            (Command::Focus(path), _) => self.workspace.focus(path),
            (Command::Probe(change), _) => self.probe(change),
            (Command::Ask(purpose), _) => {
                let mut prompt = PathPrompt::new(purpose);
                self.is_on_a_desktop.then(|| prompt.open_desktop_dialog(context));
                self.dialog = Some(Dialog::Path(prompt));
            }
            (Command::UseAdapter(name), _) => self.playback.wanted_adapter = Some(name),
            (Command::Show(pane), _) => {
                layout::set_open(self.settings.layout_mut(), pane, true);
                self.reader.activate(context, pane);
                context.memory_mut(egui::Memory::stop_text_input);
            }
            (Command::Hide(pane), _) => layout::set_open(self.settings.layout_mut(), pane, false),
            (Command::Read(purpose), _) => self.reader.wanted = Some(purpose),
            (Command::Deliver(purpose, transcript), _) => self.use_transcript(context, purpose, transcript),
            (Command::Say(text), _) => self.notices.say(text),
            (Command::StopFinding, _) => self.reader.find = None,
            (Command::Do(action), _) => self.act(context, action),
            (Command::Select(..) | Command::Edit(_) | Command::PairWith(_), None) => {}
        }
        context.request_repaint();
    }

    fn go_to(&mut self, location: Location) {
        if !self.workspace.current().is_some_and(|document| document.reads(&location.source.path)) {
            self.workspace.open(vec![location.source.path.clone()]);
        }
        let Some(document) = self.workspace.current_mut() else { return };
        let shown = document.shown.as_deref();
        if let Some(selection) =
            shown.and_then(|shown| Selection::of_text(shown, shown.sources.range_of(&location)?))
        {
            document.select(selection, None);
        }
        document.go_to(location);
        layout::set_open(self.settings.layout_mut(), Pane::Source, true);
    }

    fn take_input(&mut self, context: &Context) -> Vec<Command> {
        let dropped: Vec<_> = context
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let mut commands =
            if self.dialog.is_none() { keys::commands(context, self.reader.active) } else { Vec::new() };
        commands.extend((!dropped.is_empty()).then_some(Command::Open(dropped)));
        commands.extend(self.remote.iter().flat_map(|(_, places)| places.try_iter()).map(Command::Visit));
        commands
    }

    fn follow_focus(&mut self, context: &Context) {
        let Some(document) =
            self.workspace.current().filter(|document| Some(&document.path) != self.on_show.as_ref())
        else {
            return;
        };
        context.send_viewport_cmd(egui::ViewportCommand::Title(format!("{} – shaderscope", document.name())));
        self.on_show = Some(document.path.clone());
        self.panes = Panes::default();
        self.reader.find = None;
        self.playback.clear();
    }

    fn follow_selection(&mut self) {
        let document = self.workspace.current();
        self.playback.probing.follow(
            document.and_then(|document| document.shown.as_ref()),
            document.and_then(|document| document.selection.node),
        );
    }

    fn follow_step(&mut self) {
        if let (Some(node), Some(document)) =
            (self.playback.probing.take_new_step(), self.workspace.current_mut())
            && let Some(shader) = &document.shown
        {
            document.select(Selection::of_node(shader, node), None);
            self.follow_selection();
        }
    }

    /// Everything around the panes.
    fn show_frame(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let palette = theme::palette(ui);
        let bar = Frame::new().fill(palette.header).inner_margin(egui::Margin::symmetric(8, 5));
        egui::Panel::top("bar").frame(bar).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().button_padding.x = 6.0;
                ui.spacing_mut().item_spacing.x = 4.0;
                let context = ui.ctx().clone();
                menus::show(ui, &self.settings, &|action| self.is_on(&context, action), commands);
                top_bar::show(ui, &self.workspace, &self.playback, self.settings.width, commands);
            })
        });
        let is_dismissed = |problem: &mut Diagnostic| {
            let panel = egui::Panel::top("problem").frame(Frame::new());
            let banner = panel.show(ui, |ui| widgets::problem_banner(ui, problem)).inner;
            banner.on_hover_text("Click to dismiss").clicked()
        };
        self.workspace.problem.take_if(is_dismissed);
        let side = |name| egui::Panel::left(name).frame(Frame::new());
        if let Some(welcome) = &mut self.welcome {
            let panel = side("welcome").exact_size(welcome::WIDTH).resizable(false);
            panel.show(ui, |ui| welcome.show(ui, &self.workspace, commands));
        } else if self.settings.shows_files
            && self.settings.width == Width::Wide
            && self.workspace.listed.len() > 1
        {
            let panel = side("files").default_size(170.0).min_size(100.0);
            panel.show(ui, |ui| panes::files::show(ui, &self.workspace, commands));
        }
    }

    fn show_panes(&mut self, ui: &mut Ui, demand: &mut Demand, commands: &mut Vec<Command>) {
        let Some(document) = self.workspace.current() else {
            return widgets::empty(
                ui,
                "No shader here yet",
                "One that is saved in this folder will open. Or drop a file on the window.",
            );
        };
        let Settings { shows_raw_ids, hides_unused, shades_divergence, shows_cost, .. } = self.settings;
        let mut view = View {
            workspace: &self.workspace,
            document,
            playback: &self.playback,
            shows_raw_ids,
            hides_unused,
            shades_divergence,
            shows_cost,
            cue: Cue::default(),
            transcript: None,
            demand,
            commands,
        };
        let layout = self.settings.layout_mut();
        self.reader.stay_among(ui.ctx(), &layout::on_show(layout));
        let palette = theme::palette(ui);
        layout.ui(
            &mut Docking {
                panes: &mut self.panes,
                view: &mut view,
                reader: &mut self.reader,
                width: ui.available_width(),
                palette,
            },
            ui,
        );
    }

    fn show_dialog(&mut self, context: &Context, commands: &mut Vec<Command>) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let is_pending = match &mut dialog {
            Dialog::Path(prompt) => {
                prompt.show(context).waits_or(|paths| self.use_paths(context, prompt.purpose.clone(), paths))
            }
            Dialog::Editor(prompt) => prompt.show(context).waits_or(|command| {
                self.settings.editor = Some(command);
                prompt.opens_next.then(|| self.open_in_editor());
            }),
            Dialog::Palette(palette) => !palette.show(
                context,
                &Stock { workspace: &self.workspace, examples: self.examples },
                commands,
            ),
        };
        if is_pending {
            self.dialog = Some(dialog);
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = &ui.ctx().clone();
        self.settings.width = Width::of(ui.max_rect().width());
        if self.workspace.receive()
            && let Some((remote, _)) = &self.remote
        {
            remote.offer(self.workspace.files());
        }
        self.take_input(context).into_iter().for_each(|command| self.execute(context, command));
        self.follow_focus(context);
        self.arrive(context);
        self.playback.receive();
        self.follow_selection();
        self.follow_step();

        let (mut commands, mut demand) = (Vec::new(), Demand::default());
        self.show_frame(ui, &mut commands);
        let panel = egui::CentralPanel::default().frame(Frame::new());
        panel.show(ui, |ui| self.show_panes(ui, &mut demand, &mut commands));
        self.show_dialog(context, &mut commands);
        keys::ring_the_focus(ui, self.reader.active);

        commands.into_iter().for_each(|command| self.execute(context, command));
        if let Some(failure) = self.notices.show(context) {
            self.report(Err(failure));
            context.request_repaint();
        }
        self.follow_focus(context);
        self.follow_selection();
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

    /// The panes' background. A software driver would take half of each frame to paint it.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.settings.history = self.workspace.remember().clone();
        self.settings.save(storage);
    }
}
