//! How to read a shader.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Language, Stage, choices};

choices! {
    /// The front end for GLSL.
    GlslCompiler { Glslang = "glslang", Naga = "naga" }
}

/// Also the `[source]` table of a scene file. `None` leaves a choice to be inferred.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub language: Option<Language>,
    pub stage: Option<Stage>,
    pub compiler: Option<GlslCompiler>,
    /// Lists the module as spirv-opt leaves it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub optimize: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub include: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub prepend: Vec<PathBuf>,
    /// The value `false` leaves a name undefined, also one that an engine would define.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub defines: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub replace: BTreeMap<String, String>,
    /// HLSL is compiled for one entry point at a time. A scene keeps these with its pipeline.
    #[serde(skip)]
    pub entries: Vec<String>,
    /// Spares reading IR and a syntax tree from another compiler's output.
    #[serde(skip)]
    pub listing_only: bool,
}

impl Options {
    /// These options, with `stronger` laid over them.
    pub fn overridden_by(&self, stronger: &Self) -> Self {
        let joined = |first: &[PathBuf], second: &[PathBuf]| {
            first.iter().chain(second.iter().filter(|path| !first.contains(path))).cloned().collect()
        };
        Self {
            language: stronger.language.or(self.language),
            stage: stronger.stage.or(self.stage),
            compiler: stronger.compiler.or(self.compiler),
            optimize: stronger.optimize || self.optimize,
            include: joined(&stronger.include, &self.include),
            prepend: joined(&self.prepend, &stronger.prepend),
            defines: self.defines.clone().into_iter().chain(stronger.defines.clone()).collect(),
            replace: self.replace.clone().into_iter().chain(stronger.replace.clone()).collect(),
            entries: if stronger.entries.is_empty() { &self.entries } else { &stronger.entries }.clone(),
            listing_only: stronger.listing_only,
        }
    }

    /// What still holds for a neighbouring file of another stage.
    pub fn for_sibling(&self) -> Self {
        Self { stage: None, entries: Vec::new(), optimize: false, ..self.clone() }
    }

    pub(crate) fn defined(&self) -> impl Iterator<Item = (&str, &str)> {
        self.defines
            .iter()
            .filter(|(_, value)| *value != "false")
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }
}
