//! What the user can ask for. Panes, menus and keys all return these.

use std::path::PathBuf;

use egui::{Key, KeyboardShortcut, Modifiers};
use shaderscope_gpu::Scene;
use shaderscope_inspect::{Location, Selection};

use crate::layout::Pane;
use crate::path_prompt::Purpose;

pub(crate) enum Command {
    /// Every pane but the one named scrolls to it.
    Select(Selection, Option<Pane>),
    GoTo(Location),
    Focus(PathBuf),
    PairWith(Option<PathBuf>),
    Ask(Purpose),
    Edit(Box<dyn FnOnce(&mut Scene)>),
    UseAdapter(String),
    Show(Pane),
    Hide(Pane),
    Do(Action),
}

impl Command {
    pub(crate) fn edit(change: impl FnOnce(&mut Scene) + 'static) -> Self {
        Self::Edit(Box::new(change))
    }
}

/// The commands that need no argument, and so can have a menu entry and a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Open,
    SaveScene,
    Export,
    Back,
    Deselect,
    PlayOrPause,
    Step,
    Rewind,
    ToggleFiles,
    ResetLayout,
    Pin,
    ToggleDifference,
}

impl Action {
    pub(crate) const WITH_KEYS: [Self; 11] = [
        Self::Open,
        Self::SaveScene,
        Self::Export,
        Self::Back,
        Self::Deselect,
        Self::PlayOrPause,
        Self::Step,
        Self::Rewind,
        Self::ToggleFiles,
        Self::Pin,
        Self::ToggleDifference,
    ];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Open => "Open…",
            Self::SaveScene => "Save scene",
            Self::Export => "Export picture…",
            Self::Back => "Back",
            Self::Deselect => "Select nothing",
            Self::PlayOrPause => "Play or pause",
            Self::Step => "Step one frame",
            Self::Rewind => "Reset time and state",
            Self::ToggleFiles => "File list",
            Self::ResetLayout => "Reset layout",
            Self::Pin => "Pin or unpin this revision",
            Self::ToggleDifference => "Difference between the pictures",
        }
    }

    pub(crate) fn shortcut(self) -> Option<KeyboardShortcut> {
        let (modifiers, key) = match self {
            Self::Open => (Modifiers::COMMAND, Key::O),
            Self::SaveScene => (Modifiers::COMMAND, Key::S),
            Self::Export => (Modifiers::COMMAND, Key::E),
            Self::ToggleFiles => (Modifiers::COMMAND, Key::B),
            Self::Back => (Modifiers::ALT, Key::ArrowLeft),
            Self::Deselect => (Modifiers::NONE, Key::Escape),
            Self::PlayOrPause => (Modifiers::NONE, Key::Space),
            Self::Step => (Modifiers::NONE, Key::Period),
            Self::Rewind => (Modifiers::NONE, Key::R),
            Self::Pin => (Modifiers::NONE, Key::P),
            Self::ToggleDifference => (Modifiers::NONE, Key::D),
            Self::ResetLayout => return None,
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }
}
