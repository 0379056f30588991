//! What the window remembers between runs. Every later release has to read what this one writes.

use egui_tiles::Tree;
use serde::{Deserialize, Serialize};

use crate::layout::{self, Pane};

/// The format version is part of the key, so that a newer release's settings are left alone.
const KEY: &str = "settings-v1";

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) layout: Tree<Pane>,
    pub(crate) shows_files: bool,
    pub(crate) shows_raw_ids: bool,
    pub(crate) hides_unused: bool,
    pub(crate) shades_divergence: bool,
    pub(crate) shows_cost: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            layout: layout::initial(),
            shows_files: true,
            shows_raw_ids: false,
            hides_unused: false,
            shades_divergence: false,
            shows_cost: true,
        }
    }
}

impl Settings {
    pub(crate) fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        storage.and_then(|storage| Self::from_text(&storage.get_string(KEY)?)).unwrap_or_default()
    }

    fn from_text(text: &str) -> Option<Self> {
        let mut settings: Self = serde_json::from_str(text).ok()?;
        layout::add_newer_panes(&mut settings.layout);
        Some(settings)
    }

    pub(crate) fn save(&self, storage: &mut dyn eframe::Storage) {
        serde_json::to_string(self).into_iter().for_each(|text| storage.set_string(KEY, text));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
}
