//! Which pane the keyboard is in, and what the user wants of its text.

use std::ops::Range;
use std::path::PathBuf;

use crate::command::Command;
use crate::find::Find;
use crate::layout::Pane;
use crate::transcript::{Needle, Transcript};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Request {
    Copy,
    SelectAll,
}

/// What a pane's transcript is wanted for.
pub(crate) enum Use {
    /// These rows, or all.
    Copy(Option<Range<usize>>),
    Export(PathBuf),
}

/// What one pane is to do in this frame, beside drawing itself.
#[derive(Clone, Default)]
pub(crate) struct Cue {
    /// The pane's own widget, if that has the keyboard.
    pub(crate) keyboard: Option<egui::Id>,
    pub(crate) needle: Option<Needle>,
    /// A row of its transcript to go to.
    pub(crate) found: Option<usize>,
    pub(crate) request: Option<Request>,
    /// Whether its transcript will be asked for.
    pub(crate) wants_text: bool,
}

impl Cue {
    /// For a pane whose rows on screen are not those of its transcript.
    pub(crate) fn with_found(&self, on_screen: impl FnOnce(usize) -> Option<usize>) -> Self {
        Self { found: self.found.and_then(on_screen), ..self.clone() }
    }
}

pub(crate) struct Reader {
    pub(crate) active: Pane,
    /// Until the active pane's tab has been scrolled into view.
    pub(crate) has_moved: bool,
    pub(crate) find: Option<Find>,
    /// These two are for the active pane.
    pub(crate) request: Option<Request>,
    pub(crate) wanted: Option<Use>,
}

impl Default for Reader {
    fn default() -> Self {
        Self { active: Pane::Source, has_moved: false, find: None, request: None, wanted: None }
    }
}

impl Reader {
    pub(crate) fn find_in(&mut self, pane: Pane) -> Option<&mut Find> {
        self.find.as_mut().filter(|find| find.pane == pane)
    }

    /// Also gives the pane a widget of its own, which holds the keyboard whenever no other does.
    pub(crate) fn cue(&mut self, ui: &egui::Ui, pane: Pane, revision: u64) -> Cue {
        let id = pane.focus_id();
        let response = ui.interact(ui.max_rect(), id, egui::Sense::focusable_noninteractive());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Pane, true, format!("{} pane", pane.title()))
        });
        let is_pressed =
            ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect());
        if is_pressed || response.gained_focus() {
            self.activate(ui.ctx(), pane);
        }
        let is_active = self.active == pane;
        let is_covered =
            egui::Popup::is_any_open(ui.ctx()) || ui.memory(|memory| memory.top_modal_layer().is_some());
        let has_keyboard = ui.memory_mut(|memory| {
            if is_covered || !is_active {
                memory.surrender_focus(id);
            } else if memory.focused().is_none() {
                memory.request_focus(id);
            }
            let arrows =
                egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
            memory.set_focus_lock_filter(id, arrows);
            memory.has_focus(id)
        });
        let (request, is_wanted) = (self.request.take_if(|_| is_active), is_active && self.wanted.is_some());
        let mut find = self.find_in(pane);
        Cue {
            keyboard: has_keyboard.then_some(id),
            needle: find.as_ref().and_then(|find| find.needle()),
            found: find.as_mut().and_then(|find| find.take_found()),
            request,
            wants_text: is_wanted || find.is_some_and(|find| find.wants_text(revision)),
        }
    }

    /// Hands a pane's text to whoever waits for it. If two do, the second asks again in the next frame.
    pub(crate) fn take_transcript(
        &mut self,
        context: &egui::Context,
        pane: Pane,
        revision: u64,
        transcript: Option<Transcript>,
    ) -> Option<Command> {
        if let Some(purpose) = self.wanted.take_if(|_| self.active == pane) {
            return Some(Command::Deliver(purpose, transcript));
        }
        self.find_in(pane)?.search(context, revision, transcript);
        None
    }

    /// Leaves a pane that was closed or covered.
    pub(crate) fn stay_among(&mut self, context: &egui::Context, on_show: &[Pane]) {
        self.find.take_if(|find| !on_show.contains(&find.pane));
        if let Some(&first) = on_show.first().filter(|_| !on_show.contains(&self.active)) {
            self.activate(context, first);
        }
    }

    pub(crate) fn activate(&mut self, context: &egui::Context, pane: Pane) {
        if std::mem::replace(&mut self.active, pane) != pane {
            (self.request, self.wanted, self.has_moved) = (None, None, true);
            context.request_repaint();
        }
    }
}
