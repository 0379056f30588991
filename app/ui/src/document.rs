//! One open shader: its revisions, its selection and its scene.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use shaderscope_gpu::Scene;
use shaderscope_inspect::spirv::Listing;
use shaderscope_inspect::{Code, Diagnostic, Inspection, Language, Location, Options, Selection, Severity};

use crate::findings::Findings;
use crate::history::Draft;
use crate::layout::Pane;
use crate::playback::Playback;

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
    earlier: Vec<Selection>,
    /// What going back has left behind, the nearest last.
    later: Vec<Selection>,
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
            earlier: Vec::new(),
            later: Vec::new(),
            scene: Arc::default(),
            saved_scene: None,
            launch_options,
            requested_options: None,
            partner: None,
        }
    }

    pub(crate) fn name(&self) -> String {
        crate::workspace::name_of(&self.path)
    }

    /// Its own file, and those that it includes or imports.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let sources = self.latest.iter().chain(&self.shown).flat_map(|shader| shader.sources.files());
        std::iter::once(&self.path).chain(sources.map(|file| &file.path))
    }

    pub(crate) fn reads(&self, path: &Path) -> bool {
        self.files().any(|file| file == path)
    }

    pub(crate) fn problems<'a>(&'a self, playback: &'a Playback) -> impl Iterator<Item = &'a Diagnostic> {
        let compiled = self.latest.as_ref().map_or(&[][..], |latest| &latest.diagnostics);
        // Without IR, the preview only repeats the compiler. A library has nothing to run, and that is no problem.
        let can_run = self
            .shown
            .as_ref()
            .is_some_and(|shown| shown.ir.as_ref().is_ok_and(|ir| !ir.module.entry_points.is_empty()));
        let ran = playback.diagnostics().iter().filter(move |_| can_run && !self.is_stale);
        // A refusal to dispatch repeats one of the compiler's findings.
        let ran = ran.filter(|problem| problem.code != Code::Uniformity);
        let faults = playback
            .probing
            .findings()
            .iter()
            .filter(move |_| !self.is_stale)
            .map(|finding| &finding.diagnostic);
        compiled
            .iter()
            .chain(ran)
            .chain(faults)
            .chain(self.saved_scene.as_ref().and_then(|saved| saved.as_ref().err()))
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
            (self.earlier, self.later) = (Vec::new(), Vec::new());
            self.caret.take_if(|_| has_result(&inspection));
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

    /// `draft` holds what was edited but not saved the last time that the shader was open.
    pub(crate) fn receive_scene(
        &mut self,
        scene: Result<Option<Box<Scene>>, Diagnostic>,
        draft: Option<&Draft>,
    ) {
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
            self.requested_options = Some(scene.options().overridden_by(&self.launch_options));
            if let Some(edited) = draft.filter(|_| saved.is_ok()).and_then(|draft| draft.over(scene)) {
                *scene = edited;
            }
            scene.source = scene.options().overridden_by(&self.launch_options);
            scene.pipeline.entries = std::mem::take(&mut scene.source.entries);
        }
        self.saved_scene = Some(saved);
    }

    /// The saved scene, and the edited one without what the command line asked for, which holds for one run.
    pub(crate) fn edits(&self) -> Option<(&Scene, Scene)> {
        let (saved, mut edited) = (self.saved_scene.as_ref()?.as_ref().ok()?, Scene::clone(&self.scene));
        if self.launch_options != Options::default() {
            (edited.source, edited.pipeline.entries) = (saved.source.clone(), saved.pipeline.entries.clone());
        }
        Some((saved, edited))
    }

    pub(crate) fn revert_scene(&mut self) {
        self.scene = self.saved_scene.clone().and_then(Result::ok).unwrap_or_default();
    }

    pub(crate) fn has_unsaved_scene(&self) -> bool {
        self.saved_scene.as_ref().is_some_and(|saved| saved.as_ref().is_ok_and(|saved| *saved != self.scene))
    }

    pub(crate) fn select(&mut self, selection: Selection, except: Option<Pane>) {
        let previous = self.replace_selection(selection, except);
        if previous != self.selection && previous != Selection::default() {
            self.earlier.drain(..self.earlier.len().saturating_sub(LONGEST_HISTORY));
            self.earlier.push(previous);
            self.later.clear();
        }
    }

    fn replace_selection(&mut self, selection: Selection, except: Option<Pane>) -> Selection {
        self.caret = None;
        self.reveal = Reveal { number: self.reveal.number + 1, except };
        std::mem::replace(&mut self.selection, selection)
    }

    pub(crate) fn go_to(&mut self, location: Location) {
        self.caret = Some(location);
        self.reveal = Reveal { number: self.reveal.number + 1, except: None };
    }

    pub(crate) fn can_go_back(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(crate) fn can_go_forward(&self) -> bool {
        !self.later.is_empty()
    }

    pub(crate) fn go_back(&mut self) {
        let left = self.earlier.pop().map(|earlier| self.replace_selection(earlier, None));
        self.later.extend(left.filter(|left| *left != Selection::default()));
    }

    pub(crate) fn go_forward(&mut self) {
        let left = self.later.pop().map(|later| self.replace_selection(later, None));
        self.earlier.extend(left);
    }
}
