//! One open shader: its revisions, its selection and its scene.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use shaderscope_gpu::Scene;
use shaderscope_inspect::spirv::Listing;
use shaderscope_inspect::{Diagnostic, Inspection, Language, Location, Options, Selection, Severity};

use crate::findings::Findings;
use crate::layout::Pane;

const LONGEST_HISTORY: usize = 100;

/// Asks panes to scroll. Each remembers the last number that it acted on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reveal {
    pub(crate) number: u64,
    pub(crate) except: Option<Pane>,
}

pub(crate) struct Document {
    pub(crate) path: PathBuf,
    pub(crate) latest: Option<Arc<Inspection>>,
    /// The last revision that had a result, or else the latest. Always complete.
    pub(crate) shown: Option<Arc<Inspection>>,
    /// The last revision before `shown` that differed from it.
    previous: Option<Arc<Inspection>>,
    pub(crate) pinned: Option<Arc<Inspection>>,
    pub(crate) findings: Findings,
    /// Counts the changes of `shown`.
    pub(crate) revision: u64,
    pub(crate) is_stale: bool,
    pub(crate) took: Duration,
    pub(crate) selection: Selection,
    pub(crate) reveal: Reveal,
    /// Where the source pane was last sent by a diagnostic.
    pub(crate) caret: Option<Location>,
    history: Vec<Selection>,
    pub(crate) scene: Arc<Scene>,
    pub(crate) scene_path: PathBuf,
    /// What the scene file holds, once that is known.
    pub(crate) saved_scene: Option<Result<Arc<Scene>, Diagnostic>>,
    /// The command line's options, which win over the scene file's.
    launch_options: Options,
    /// Those that the compiler was last given.
    pub(crate) requested_options: Option<Options>,
    pub(crate) partner: Option<PathBuf>,
}

fn has_result(inspection: &Inspection) -> bool {
    inspection.ir.is_ok() || !inspection.has_errors() && inspection.listing().is_ok()
}

/// A shader is compiled again on every return to it, and that is no new revision.
fn is_the_same_shader(old: &Inspection, new: &Inspection) -> bool {
    let is_binary = new.language == Language::Spirv;
    old.options == new.options
        && old.sources.files().map(|file| file.text()).eq(new.sources.files().map(|file| file.text()))
        && (!is_binary || old.listing().ok().map(Listing::bytes) == new.listing().ok().map(Listing::bytes))
}

impl Document {
    pub(crate) fn new(path: PathBuf, launch_options: Options) -> Self {
        Self {
            scene_path: Scene::path_beside(&path),
            path,
            latest: None,
            shown: None,
            previous: None,
            pinned: None,
            findings: Findings::default(),
            revision: 0,
            is_stale: false,
            took: Duration::ZERO,
            selection: Selection::default(),
            reveal: Reveal::default(),
            caret: None,
            history: Vec::new(),
            scene: Arc::default(),
            saved_scene: None,
            launch_options,
            requested_options: None,
            partner: None,
        }
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned()
    }

    pub(crate) fn worst_problem(&self) -> Option<Severity> {
        self.latest.as_ref()?.diagnostics.iter().map(|diagnostic| diagnostic.severity).max()
    }

    pub(crate) fn receive(&mut self, inspection: Arc<Inspection>, is_complete: bool, took: Duration) {
        self.latest = Some(inspection.clone());
        if !is_complete {
            return;
        }
        self.took = took;
        self.is_stale = !has_result(&inspection) && self.shown.as_deref().is_some_and(has_result);
        if let Some(start) = inspection
            .diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is_error() && !has_result(&inspection))
            .and_then(|error| error.location.as_ref())
        {
            self.go_to(start.clone());
        }
        if !self.is_stale {
            let carried = self.shown.as_ref().and_then(|old| self.selection.carry_over(old, &inspection));
            self.selection = carried.unwrap_or_default();
            self.history.clear();
            let replaced = self.shown.replace(inspection.clone());
            let is_earlier = |old: &Arc<Inspection>| has_result(old) && !is_the_same_shader(old, &inspection);
            self.previous = replaced.filter(is_earlier).or(self.previous.take());
            self.revision += 1;
        }
    }

    /// The pinned or else the previous revision, and the one on show.
    pub(crate) fn revisions_to_compare(&self) -> Option<[Arc<Inspection>; 2]> {
        let (old, new) = self.pinned.as_ref().or(self.previous.as_ref()).zip(self.shown.as_ref())?;
        (!Arc::ptr_eq(old, new)).then(|| [old.clone(), new.clone()])
    }

    pub(crate) fn baseline_name(&self) -> &'static str {
        if self.pinned.is_some() { "pinned" } else { "previous" }
    }

    pub(crate) fn toggle_pin(&mut self) {
        self.pinned = self.shown.clone().filter(|shown| self.pinned.is_none() && has_result(shown));
    }

    pub(crate) fn receive_scene(&mut self, scene: Result<Option<Box<Scene>>, Diagnostic>) {
        let is_gone = matches!(scene, Ok(None));
        let saved = scene.map(|scene| Arc::<Scene>::from(scene.unwrap_or_default()));
        // The same file is reported again on every return to this shader, and must not undo edits.
        if let Ok(scene) = &saved
            && !is_gone
            && self.saved_scene.as_ref() != Some(&saved)
        {
            self.scene = scene.clone();
        }
        if self.saved_scene.is_none() {
            let scene = Arc::make_mut(&mut self.scene);
            scene.source = scene.options().overridden_by(&self.launch_options);
            self.requested_options = Some(scene.source.clone());
            scene.pipeline.entries = std::mem::take(&mut scene.source.entries);
        }
        self.saved_scene = Some(saved);
    }

    pub(crate) fn has_unsaved_scene(&self) -> bool {
        self.saved_scene.as_ref().is_some_and(|saved| saved.as_ref().is_ok_and(|saved| *saved != self.scene))
    }

    pub(crate) fn select(&mut self, selection: Selection, except: Option<Pane>) {
        let previous = std::mem::replace(&mut self.selection, selection);
        if previous != self.selection && previous != Selection::default() {
            self.history.drain(..self.history.len().saturating_sub(LONGEST_HISTORY));
            self.history.push(previous);
        }
        self.caret = None;
        self.reveal = Reveal { number: self.reveal.number + 1, except };
    }

    pub(crate) fn go_to(&mut self, location: Location) {
        self.caret = Some(location);
        self.reveal = Reveal { number: self.reveal.number + 1, except: None };
    }

    pub(crate) fn can_go_back(&self) -> bool {
        !self.history.is_empty()
    }

    pub(crate) fn go_back(&mut self) {
        if let Some(previous) = self.history.pop() {
            self.selection = Selection::default();
            self.select(previous, None);
        }
    }
}
