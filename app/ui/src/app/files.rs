//! What the window does with files: opening, visiting a place, handing over to the editor, and exporting.

use std::path::{Path, PathBuf};

use egui::Context;
use shaderscope_gpu::scene::MeshChoice;
use shaderscope_inspect::{Language, Location, Position, TextRange};
use shaderscope_live::{Place, write_atomically};

use super::{App, Dialog};
use crate::Launch;
use crate::command::Command;
use crate::editor::{self, EditorPrompt};
use crate::history::History;
use crate::layout::Pane;
use crate::path_prompt::Purpose;
use crate::presets::Width;
use crate::reader::Use;
use crate::transcript::Transcript;
use crate::welcome::Welcome;
use crate::workspace::{self, is_example};

type Bytes = Result<Vec<u8>, Box<dyn std::error::Error>>;

impl App {
    /// Opens what the command line asked for, or else what was open last, or else the examples.
    pub(super) fn start(&mut self, context: &Context, launch: Launch) {
        let History { mut open, focus, .. } = self.workspace.history.clone();
        open.retain(|path| path.exists());
        if !launch.paths.is_empty() {
            self.workspace.open(launch.paths);
        } else if open.is_empty() {
            self.show_examples(context);
        } else {
            self.workspace.open(open);
            focus.filter(|focus| focus.is_file()).into_iter().for_each(|focus| self.workspace.focus(focus));
        }
        launch.place.into_iter().for_each(|place| self.visit(place));
    }

    pub(super) fn show_examples(&mut self, context: &Context) {
        self.workspace.open(self.examples.iter().take(1).map(workspace::path_of).collect());
        self.welcome = Some(Welcome::new(context, self.examples));
    }

    pub(super) fn open(&mut self, paths: Vec<PathBuf>) {
        if let Some(lost) = paths.iter().find(|path| !is_example(path) && !path.exists()) {
            self.workspace.history.recent.retain(|path| path != lost);
            return self.report(Err(format!("there is no file or folder {}", lost.display())));
        }
        let is_browsing = paths.iter().all(|path| is_example(path)) && self.settings.width == Width::Wide;
        self.welcome.take_if(|_| !is_browsing);
        self.workspace.open(paths);
    }

    /// A file that the shader in focus includes is shown as a part of that.
    pub(super) fn visit(&mut self, place: Place) {
        if !self.workspace.current().is_some_and(|document| document.reads(&place.path)) {
            self.open(vec![place.path.clone()]);
        }
        self.destination = self.workspace.current().map(|document| (document.path.clone(), place));
    }

    /// Selects the place that was asked for, once its shader is compiled.
    pub(super) fn arrive(&mut self, context: &Context) {
        let Some(document) = self.workspace.current().filter(|document| document.shown.is_some()) else {
            return;
        };
        let Some((_, place)) = self.destination.take().filter(|(shader, _)| *shader == document.path) else {
            return;
        };
        let text = if document.is_stale { &document.latest } else { &document.shown };
        let Some(source) =
            text.iter().flat_map(|text| text.sources.files()).find(|file| file.path == place.path)
        else {
            return;
        };
        let line = place.line.clamp(1, source.line_count());
        let (offset, words) =
            (source.offset(Position { line, column: place.column }), source.trimmed_line(line - 1));
        // A caret in the indentation or after the last word still means this line.
        let last = words.end.saturating_sub(1).max(words.start);
        let start = offset.unwrap_or(last).clamp(words.start, last);
        self.execute(context, Command::GoTo(Location::new(source, TextRange { start, end: start + 1 })));
    }

    pub(super) fn open_in_editor(&mut self) {
        let Some(document) = self.workspace.current() else { return };
        let selected = || document.shown.as_ref()?.sources.locate(document.selection.range?);
        let (path, Position { line, column }) = match document.caret.clone().or_else(selected) {
            Some(location) => (location.source.path.clone(), location.start()),
            None => (document.path.clone(), Position { line: 1, column: 1 }),
        };
        match &self.settings.editor {
            _ if is_example(&path) => {
                self.notices.say("An example has no file. File › Export this pane… saves a copy")
            }
            _ if !path.is_file() => self.notices.say(format!("{} is not on this computer", path.display())),
            Some(command) => {
                self.report(editor::open(command, &Place { path: workspace::absolute(&path), line, column }))
            }
            None => self.dialog = Some(Dialog::Editor(EditorPrompt::new(None, true))),
        }
    }

    /// A name for the active pane's export that is never the shader's own.
    pub(super) fn export_name(&self) -> Option<String> {
        let (document, pane) = (self.workspace.current()?, self.reader.active);
        Some(match pane {
            Pane::Source if is_example(&document.path) => document.name(),
            _ => format!("{}.{}.{}", document.name(), pane.title().to_lowercase(), pane.extension()),
        })
    }

    pub(super) fn use_paths(&mut self, context: &Context, purpose: Purpose, paths: Vec<PathBuf>) {
        let Some(path) = paths.first().cloned() else { return };
        let command = match purpose {
            Purpose::Open => Command::Open(paths),
            Purpose::Export => return self.export_picture(context, path),
            Purpose::ExportBinary(_) => return self.export_binary(context, path),
            Purpose::ExportPane(_) => Command::Read(Use::Export(path)),
            Purpose::Prepend => Command::edit(|scene| scene.source.prepend.extend(paths)),
            Purpose::Include => Command::edit(|scene| scene.source.include.extend(paths)),
            Purpose::Mesh => Command::edit(|scene| scene.mesh = Some(MeshChoice::File(path))),
            Purpose::Texture(name) => Command::edit(|scene| _ = scene.textures.insert(name, path)),
            Purpose::Buffer(name) => Command::edit(|scene| {
                scene.unset(&name);
                scene.buffers.insert(name, path);
            }),
        };
        self.execute(context, command);
    }

    pub(super) fn use_transcript(&mut self, context: &Context, purpose: Use, transcript: Option<Transcript>) {
        let title = self.reader.active.title();
        match (purpose, transcript) {
            (Use::Copy(_), None) if self.reader.active == Pane::Preview => self.copy_picture(context),
            (Use::Export(path), None) if self.reader.active == Pane::Preview => {
                self.export_picture(context, path)
            }
            (_, None) => self.notices.say(format!("The {title} pane has no text")),
            (Use::Export(path), Some(transcript)) => {
                self.export(context, path, move |_| Ok(transcript.file()?.into()))
            }
            (Use::Copy(rows), Some(transcript)) => {
                let clipboard = context.clone();
                self.notices.run(context, move || {
                    clipboard.copy_text(transcript.text(rows));
                    Ok(format!("Copied from {title}"))
                });
            }
        }
    }

    fn copy_picture(&self, context: &Context) {
        let Some(image) = self.panes.preview.image(&self.playback) else {
            return self.notices.say("There is no picture");
        };
        let clipboard = context.clone();
        self.notices.run(context, move || {
            clipboard.copy_image(image.for_egui());
            Ok("Copied the picture".to_owned())
        });
    }

    fn export_picture(&self, context: &Context, path: PathBuf) {
        let image = self.panes.preview.image(&self.playback);
        self.export(context, path, move |path| {
            let image = image.ok_or("there is no picture")?;
            Ok(image.picture().encode(path, || image.colours())?)
        });
    }

    fn export_binary(&self, context: &Context, path: PathBuf) {
        let shown = self.workspace.current().and_then(|document| document.shown.clone());
        self.export(context, path, move |_| {
            Ok(shown.ok_or("there is no shader")?.listing().map_err(ToString::to_string)?.bytes().to_vec())
        });
    }

    fn export(
        &self,
        context: &Context,
        path: PathBuf,
        content: impl FnOnce(&Path) -> Bytes + Send + 'static,
    ) {
        let shaders = self.workspace.files();
        self.notices.run(context, move || {
            let write = || -> Result<(), Box<dyn std::error::Error>> {
                let is_named_as_shader =
                    path.canonicalize().is_ok_and(|path| Language::from_path(&path).is_some());
                if is_named_as_shader || shaderscope_live::same_file(&path, &shaders).is_some() {
                    return Err("it is a shader, and shaderscope never writes to those".into());
                }
                Ok(write_atomically(&path, &content(&path)?)?)
            };
            write().map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
            Ok(format!("Exported {}", workspace::name_of(&path)))
        });
    }
}
