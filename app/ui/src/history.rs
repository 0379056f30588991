//! What the user had open and had typed in, kept with the settings and never beside a shader.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shaderscope_gpu::Scene;
use shaderscope_inspect::InMemory;

use crate::workspace::{absolute, is_example};

const MOST_RECENT: usize = 20;
const MOST_DRAFTS: usize = 50;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct History {
    /// Files and folders, the latest first.
    pub(crate) recent: Vec<PathBuf>,
    pub(crate) open: Vec<PathBuf>,
    pub(crate) focus: Option<PathBuf>,
    /// The latest first.
    pub(crate) drafts: Vec<Draft>,
}

/// Edits to a scene that were not saved. Both texts are scene files, so they age as those do.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Draft {
    scene: PathBuf,
    saved: String,
    edited: String,
}

/// Settings are JSON, which holds only Unicode.
pub(crate) fn storable(path: &Path) -> Option<PathBuf> {
    Some(absolute(path)).filter(|path| path.to_str().is_some())
}

impl Draft {
    pub(crate) fn is_for(&self, scene: &Path) -> bool {
        self.scene == absolute(scene)
    }

    /// Nothing if the scene file has changed since, for then that is the newer.
    pub(crate) fn over(&self, saved: &Scene) -> Option<Scene> {
        let load =
            |text: &str| Scene::load(&self.scene, &InMemory::default().with(&self.scene, text)).ok()?;
        // Written anew, since another release may have spelled the same scene differently.
        let spell = |scene: &Scene| scene.to_toml(&self.scene).ok();
        (spell(&load(&self.saved)?)? == spell(saved)?).then(|| load(&self.edited))?
    }
}

impl History {
    pub(crate) fn note_opened(&mut self, paths: &[PathBuf]) {
        for path in paths.iter().rev().filter(|path| !is_example(path)).filter_map(|path| storable(path)) {
            self.recent.retain(|other| *other != path);
            self.recent.insert(0, path);
        }
        self.recent.truncate(MOST_RECENT);
    }

    pub(crate) fn note_scene(&mut self, path: &Path, saved: &Scene, edited: &Scene) {
        self.drafts.retain(|draft| !draft.is_for(path));
        if let Some(scene) = storable(path).filter(|_| saved != edited)
            && let (Ok(saved), Ok(edited)) = (saved.to_toml(&scene), edited.to_toml(&scene))
        {
            self.drafts.insert(0, Draft { scene, saved, edited });
            self.drafts.truncate(MOST_DRAFTS);
        }
    }
}
