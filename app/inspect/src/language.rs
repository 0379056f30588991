//! Which language a file is in.

use std::path::Path;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Wgsl,
    Spirv,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::Wgsl, Self::Spirv];

    pub fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Spirv => "spirv",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Spirv => "spv",
        }
    }

    pub fn extensions() -> impl Iterator<Item = &'static str> {
        Self::ALL.into_iter().map(Self::extension)
    }

    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|language| extension.eq_ignore_ascii_case(language.extension()))
    }

    pub(crate) fn detect(path: &Path, bytes: &[u8]) -> Self {
        if crate::spirv::has_magic_number(bytes) {
            Self::Spirv
        } else {
            Self::from_path(path).unwrap_or(Self::Wgsl)
        }
    }
}
