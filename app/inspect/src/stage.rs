//! A shader's stage, and the names that files and pragmas have for it.

use std::path::Path;

use crate::language::look_up;
use crate::{Choice, choices};

choices! {
    /// In glslang's order.
    Stage {
        Vertex = "vertex", TessellationControl = "tesscontrol", TessellationEvaluation = "tesseval",
        Geometry = "geometry", Fragment = "fragment", Compute = "compute", RayGeneration = "raygen",
        Intersection = "intersection", AnyHit = "anyhit", ClosestHit = "closesthit", Miss = "miss",
        Callable = "callable", Task = "task", Mesh = "mesh",
    }
}

pub(crate) const STAGE_EXTENSIONS: [(&str, Stage); 20] = [
    ("vert", Stage::Vertex),
    ("vs", Stage::Vertex),
    ("vsh", Stage::Vertex),
    ("frag", Stage::Fragment),
    ("fs", Stage::Fragment),
    ("fsh", Stage::Fragment),
    ("ps", Stage::Fragment),
    ("comp", Stage::Compute),
    ("geom", Stage::Geometry),
    ("gs", Stage::Geometry),
    ("tesc", Stage::TessellationControl),
    ("tese", Stage::TessellationEvaluation),
    ("mesh", Stage::Mesh),
    ("task", Stage::Task),
    ("rgen", Stage::RayGeneration),
    ("rint", Stage::Intersection),
    ("rahit", Stage::AnyHit),
    ("rchit", Stage::ClosestHit),
    ("rmiss", Stage::Miss),
    ("rcall", Stage::Callable),
];

impl Stage {
    /// From `water.frag`, and from `water.frag.glsl` too.
    pub fn from_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        name.split('.')
            .skip(1)
            .collect::<Vec<_>>()
            .iter()
            .rev()
            .take(2)
            .find_map(|part| look_up(&STAGE_EXTENSIONS, part))
    }

    /// Any of the names that pragmas and attributes use.
    pub(crate) fn from_word(word: &str) -> Option<Self> {
        let others = [
            ("pixel", Self::Fragment),
            ("hull", Self::TessellationControl),
            ("domain", Self::TessellationEvaluation),
            ("raygeneration", Self::RayGeneration),
            ("amplification", Self::Task),
        ];
        Self::from_name(word).or_else(|| look_up(&STAGE_EXTENSIONS, word)).or_else(|| look_up(&others, word))
    }
}
