//! What the user can ask for. Panes, menus and keys all return these.

use std::path::PathBuf;

use shaderscope_gpu::Scene;
use shaderscope_inspect::{Location, Selection};
use shaderscope_live::Place;

pub(crate) use crate::action::Action;
use crate::layout::Pane;
use crate::path_prompt::Purpose;
use crate::probing::Probing;
use crate::reader::Use;
use crate::transcript::Transcript;

pub(crate) enum Command {
    /// Every pane but the one named scrolls to it.
    Select(Selection, Option<Pane>),
    GoTo(Location),
    Open(Vec<PathBuf>),
    /// Opens its file first, if need be.
    Visit(Place),
    Focus(PathBuf),
    PairWith(Option<PathBuf>),
    Ask(Purpose),
    Edit(Box<dyn FnOnce(&mut Scene)>),
    Probe(Box<dyn FnOnce(&mut Probing)>),
    UseAdapter(String),
    Show(Pane),
    Hide(Pane),
    /// Asks the active pane for its text, which comes back as `Deliver`.
    Read(Use),
    Deliver(Use, Option<Transcript>),
    /// A notice that passes by itself.
    Say(String),
    StopFinding,
    Do(Action),
}

impl Command {
    pub(crate) fn probe(change: impl FnOnce(&mut Probing) + 'static) -> Self {
        Self::Probe(Box::new(change))
    }
    pub(crate) fn edit(change: impl FnOnce(&mut Scene) + 'static) -> Self {
        Self::Edit(Box::new(change))
    }
}
