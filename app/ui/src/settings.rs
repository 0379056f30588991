//! What the window remembers between runs. Every later release has to read what this one writes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use egui::{ViewportCommand, WindowLevel};
use egui_tiles::Tree;
use serde::{Deserialize, Serialize};

use crate::history::History;
use crate::layout::{self, Pane};
use crate::presets::{Preset, Width};

/// The format version is part of the key, so that a newer release's settings are left alone.
const KEY: &str = "settings-v1";

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    layout: Tree<Pane>,
    narrow_layout: Tree<Pane>,
    /// Chooses between the two.
    #[serde(skip)]
    pub(crate) width: Width,
    pub(crate) shows_files: bool,
    pub(crate) shows_raw_ids: bool,
    pub(crate) hides_unused: bool,
    pub(crate) shades_divergence: bool,
    pub(crate) shows_cost: bool,
    pub(crate) is_on_top: bool,
    /// The command that opens a place in the user's editor.
    pub(crate) editor: Option<String>,
    pub(crate) history: History,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            layout: Preset::Everything.layout(Width::Wide),
            narrow_layout: Preset::Everything.layout(Width::Narrow),
            width: Width::Wide,
            shows_files: true,
            shows_raw_ids: false,
            hides_unused: false,
            shades_divergence: false,
            shows_cost: true,
            is_on_top: false,
            editor: None,
            history: History::default(),
        }
    }
}

/// The file for eframe to keep the settings in, and a warning if that is not the usual one.
/// eframe would overwrite a file that it cannot read, so it is never given one.
pub(crate) fn file_in(folder: &Path) -> (PathBuf, Option<String>) {
    let usual = folder.join("app.ron");
    let check = || -> Result<(), Box<dyn std::error::Error>> {
        let stored: HashMap<String, String> = ron::from_str(&std::fs::read_to_string(&usual)?)?;
        stored.get(KEY).map(|text| Settings::from_text(text)).transpose()?;
        Ok(())
    };
    match check().err().filter(|_| usual.exists()) {
        None => (usual, None),
        Some(cause) => {
            let warning = format!(
                "the settings in {} are damaged ({cause}). Until that file is mended or deleted, spare.ron takes its place",
                usual.display()
            );
            (folder.join("spare.ron"), Some(warning))
        }
    }
}

impl Settings {
    pub(crate) fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        storage.and_then(|storage| Self::from_text(&storage.get_string(KEY)?).ok()).unwrap_or_default()
    }

    fn from_text(text: &str) -> serde_json::Result<Self> {
        let mut settings: Self = serde_json::from_str(text)?;
        [&mut settings.layout, &mut settings.narrow_layout].into_iter().for_each(layout::add_newer_panes);
        Ok(settings)
    }

    pub(crate) fn save(&self, storage: &mut dyn eframe::Storage) {
        serde_json::to_string(self).into_iter().for_each(|text| storage.set_string(KEY, text));
    }

    pub(crate) fn layout(&self) -> &Tree<Pane> {
        match self.width {
            Width::Wide => &self.layout,
            Width::Narrow => &self.narrow_layout,
        }
    }

    pub(crate) fn layout_mut(&mut self) -> &mut Tree<Pane> {
        match self.width {
            Width::Wide => &mut self.layout,
            Width::Narrow => &mut self.narrow_layout,
        }
    }

    pub(crate) fn arrange(&mut self, preset: Preset) {
        *self.layout_mut() = preset.layout(self.width);
    }

    pub(crate) fn window_level(&self) -> ViewportCommand {
        ViewportCommand::WindowLevel(if self.is_on_top {
            WindowLevel::AlwaysOnTop
        } else {
            WindowLevel::Normal
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_settings_are_reported_and_not_used() {
        let folder = tempfile::tempdir().unwrap();
        let usual = folder.path().join("app.ron");
        let stored = |settings: &str| ron::to_string(&HashMap::from([(KEY, settings)])).unwrap();
        assert_eq!(file_in(folder.path()), (usual.clone(), None));
        std::fs::write(&usual, stored(include_str!("settings-v1.json"))).unwrap();
        assert_eq!(file_in(folder.path()), (usual.clone(), None));
        for damaged in ["{\"settings-v1\": ".to_owned(), stored("{\"layout\": 3}")] {
            std::fs::write(&usual, damaged).unwrap();
            let (file, warning) = file_in(folder.path());
            assert!(file != usual && warning.unwrap().contains("app.ron are damaged"));
        }
    }

    #[test]
    fn version_1_settings_open_whole() {
        let settings = Settings::from_text(include_str!("settings-v1.json")).unwrap();
        let newer = [Pane::Options, Pane::Memory, Pane::Interface, Pane::Cost, Pane::Changes];
        assert!(newer.into_iter().all(|pane| layout::is_open(&settings.layout, pane)) && settings.shows_cost);
        assert!(settings.shows_raw_ids && settings.shows_files);
        assert!(
            layout::is_open(&settings.layout, Pane::Source) && !layout::is_open(&settings.layout, Pane::Ir)
        );
    }

    #[test]
    fn a_stored_editor_and_history_open_whole() {
        let stored = r#"{"is_on_top": true, "editor": "zed {file}", "history": {
            "recent": ["/a.wgsl"], "open": ["/shaders"], "focus": "/shaders/b.wgsl",
            "drafts": [{"scene": "/a.wgsl.scene.toml", "saved": "version = 1\n", "edited": "version = 1\nset.gain = 3.5\n"}]
        }}"#;
        let Settings { is_on_top, editor, history, .. } = Settings::from_text(stored).unwrap();
        assert!(is_on_top && editor.as_deref() == Some("zed {file}"));
        let paths = [history.recent, history.open, Vec::from_iter(history.focus)].concat();
        assert_eq!(paths, ["/a.wgsl", "/shaders", "/shaders/b.wgsl"].map(PathBuf::from));
        assert_eq!(history.drafts[0].over(&Default::default()).unwrap().set["gain"], 3.5);
    }
}
