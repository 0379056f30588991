//! The open shaders, kept up to date by the compiler's thread.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use shaderscope_inspect::naga::ShaderStage;
use shaderscope_inspect::{Code, Diagnostic, InMemory, Inspection, Language};
use shaderscope_live::{Compiler, Event, write_atomically};

use crate::document::Document;
use crate::history::{self, History};
use crate::wake::waker;
use crate::{Example, Launch};

/// No real folder has this name on Windows, and hardly anywhere else.
const EXAMPLES: &str = "<examples>";

pub(crate) fn built_in(examples: &[Example]) -> InMemory {
    let files = examples.iter().flat_map(|example| example.files);
    files.fold(InMemory::default(), |all, &(name, text)| all.with(Path::new(EXAMPLES).join(name), text))
}

pub(crate) fn path_of(example: &Example) -> PathBuf {
    Path::new(EXAMPLES).join(example.name)
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).ok().filter(|_| !is_example(path)).unwrap_or_else(|| path.to_owned())
}

pub(crate) fn is_example(path: &Path) -> bool {
    path.starts_with(EXAMPLES)
}

pub(crate) struct Workspace {
    compiler: Compiler,
    events: Receiver<Event>,
    documents: HashMap<PathBuf, Document>,
    /// The files and folders that were opened. An example is not among them.
    pub(crate) roots: Vec<PathBuf>,
    pub(crate) listed: Vec<PathBuf>,
    pub(crate) history: History,
    focus: Option<PathBuf>,
    /// The file or folder that was opened last. Its first shader takes the focus.
    wanted: Option<PathBuf>,
    launch: Launch,
    /// Trouble of ours, and not of any shader's.
    pub(crate) problem: Option<Diagnostic>,
}

impl Workspace {
    pub(crate) fn new(
        context: &egui::Context,
        launch: &Launch,
        examples: &[Example],
        history: History,
    ) -> std::io::Result<Self> {
        let (sender, events) = mpsc::channel();
        let wake = waker(context);
        let compiler = Compiler::start(launch.options.clone(), built_in(examples), move |event| {
            _ = sender.send(event);
            wake();
        })?;
        Ok(Self {
            compiler,
            events,
            documents: HashMap::new(),
            roots: Vec::new(),
            listed: Vec::new(),
            history,
            focus: None,
            wanted: None,
            launch: launch.clone(),
            problem: None,
        })
    }

    pub(crate) fn open(&mut self, paths: Vec<PathBuf>) {
        // The same file under another spelling would be a second document.
        let spelled = |path: PathBuf| {
            let whole = absolute(&path);
            self.roots
                .iter()
                .chain(&self.listed)
                .find(|known| absolute(known) == whole)
                .cloned()
                .unwrap_or(path)
        };
        let mut paths: Vec<_> = paths.into_iter().map(spelled).collect();
        self.history.note_opened(&paths);
        self.wanted = paths.first().cloned();
        if let Some(file) = self.wanted.take_if(|path| !path.is_dir()) {
            self.focus(file);
        }
        paths.retain(|path| !is_example(path) && !self.roots.contains(path) && !self.listed.contains(path));
        self.roots.extend(paths.clone());
        self.compiler.open(paths);
    }

    /// Closes the file or the folder that the shader in focus was opened with.
    pub(crate) fn close_current(&mut self) {
        self.remember();
        let holds_focus = |root: &PathBuf| self.focus.as_ref().is_none_or(|focus| focus.starts_with(root));
        let root = self.roots.iter().rposition(holds_focus).map(|position| self.roots.remove(position));
        if let Some(root) = root.or(self.focus.take()) {
            self.documents.retain(|path, _| !path.starts_with(&root));
            self.compiler.close(root);
        }
        self.focus = None;
        self.open(self.roots.last().cloned().into_iter().collect());
    }

    /// The history, with what is open and edited now.
    pub(crate) fn remember(&mut self) -> &History {
        self.history.open = self.roots.iter().filter_map(|root| history::storable(root)).collect();
        self.history.focus = self.focus.as_deref().and_then(history::storable);
        for document in self.documents.values() {
            document
                .edits()
                .inspect(|(saved, edited)| self.history.note_scene(&document.scene_path, saved, edited));
        }
        &self.history
    }

    /// Every open shader, and the files that the one in focus is made of.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        self.current().into_iter().flat_map(Document::files).chain(&self.listed).cloned().collect()
    }

    pub(crate) fn focus(&mut self, path: PathBuf) {
        let document = self
            .documents
            .entry(path.clone())
            .or_insert_with(|| Document::new(path.clone(), self.launch.options.clone()));
        document.scene_path = self.launch.scene.take().unwrap_or_else(|| document.scene_path.clone());
        self.compiler.focus(path.clone(), document.scene_path.clone());
        (self.focus, self.wanted) = (Some(path), None);
    }

    pub(crate) fn document(&self, path: &Path) -> Option<&Document> {
        self.documents.get(path)
    }

    pub(crate) fn current(&self) -> Option<&Document> {
        self.documents.get(self.focus.as_ref()?)
    }

    pub(crate) fn current_mut(&mut self) -> Option<&mut Document> {
        self.documents.get_mut(self.focus.as_ref()?)
    }

    /// Returns whether [`Self::files`] may have changed.
    pub(crate) fn receive(&mut self) -> bool {
        let mut has_changed = false;
        while let Ok(event) = self.events.try_recv() {
            has_changed |= matches!(event, Event::Listed(_) | Event::Compiled { is_complete: true, .. });
            match event {
                Event::Listed(paths) => {
                    self.listed = paths;
                    let first = self
                        .wanted
                        .as_ref()
                        .and_then(|folder| self.listed.iter().find(|path| path.starts_with(folder)));
                    if let Some(first) = first.cloned() {
                        self.focus(first);
                    }
                }
                Event::Compiled { inspection, is_complete, took } => {
                    let document = self
                        .documents
                        .entry(inspection.path.clone())
                        .or_insert_with_key(|path| Document::new(path.clone(), self.launch.options.clone()));
                    document.receive(inspection, is_complete, took);
                }
                Event::Scene { shader, scene } => {
                    if let Some(document) = self.documents.get_mut(&shader) {
                        let draft =
                            self.history.drafts.iter().find(|draft| draft.is_for(&document.scene_path));
                        document.receive_scene(scene, draft);
                    }
                }
                Event::CannotWatch(cause) => {
                    self.problem =
                        Some(Diagnostic::warning(Code::Internal, format!("saves may go unnoticed: {cause}")));
                }
            }
        }
        has_changed
    }

    /// Has the shader in focus compiled again if its scene now asks for other options.
    pub(crate) fn follow_options(&mut self) {
        let Some(document) = self.focus.as_ref().and_then(|path| self.documents.get_mut(path)) else {
            return;
        };
        let Some(requested) = &mut document.requested_options else { return };
        let mut wanted = document.scene.options();
        if document.shown.as_ref().is_some_and(|shown| shown.language != Language::Hlsl) {
            wanted.entries.clone_from(&requested.entries);
        }
        if wanted != *requested {
            requested.clone_from(&wanted);
            self.compiler.configure(document.path.clone(), wanted);
        }
    }

    /// The shader in focus, and the one that it makes a pipeline with. Empty until its scene is known.
    pub(crate) fn pipeline(&self) -> Vec<Arc<Inspection>> {
        let Some(document) = self.current().filter(|document| document.saved_scene.is_some()) else {
            return Vec::new();
        };
        let Some(shader) = &document.shown else { return Vec::new() };
        let stages = |shader: &Inspection| {
            let has = |stage| {
                shader
                    .ir
                    .as_ref()
                    .is_ok_and(|ir| ir.module.entry_points.iter().any(|entry| entry.stage == stage))
            };
            (has(ShaderStage::Vertex), has(ShaderStage::Fragment))
        };
        let usable = |path: &PathBuf| self.document(path)?.latest.clone().filter(|other| other.ir.is_ok());
        // Two files that were opened together, each with the half that the other lacks.
        let obvious = || {
            let (vertex, fragment) = stages(shader);
            let other = self
                .listed
                .iter()
                .find(|path| **path != document.path)
                .filter(|_| self.listed.len() == 2 && !is_example(&document.path));
            usable(other?).filter(|other| vertex != fragment && stages(other) == (fragment, vertex))
        };
        std::iter::once(shader.clone())
            .chain(document.partner.as_ref().map_or_else(obvious, usable))
            .collect()
    }

    pub(crate) fn save_scene(&mut self) -> Result<(), String> {
        let Some(document) = self.current_mut() else { return Ok(()) };
        let path = &document.scene_path;
        match &document.saved_scene {
            _ if is_example(path) => {
                return Err("a built-in example has no folder to save a scene in".to_owned());
            }
            Some(Ok(_)) => {}
            _ => return Err(format!("{} could not be read, so it is not overwritten", path.display())),
        }
        let failed = |cause: &dyn std::fmt::Display| format!("cannot write {}: {cause}", path.display());
        let text = document.scene.to_toml(path).map_err(|cause| failed(&cause))?;
        write_atomically(path, text.as_bytes()).map_err(|cause| failed(&cause))?;
        document.saved_scene = Some(Ok(document.scene.clone()));
        Ok(())
    }
}
