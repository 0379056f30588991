//! Which language a file is in.

use std::path::Path;

use crate::stage::STAGE_EXTENSIONS;
use crate::text::{Lexer, Syntax};
use crate::{Stage, choices, decode_text};

choices! {
    Language { Wgsl = "wgsl", Wesl = "wesl", Glsl = "glsl", Hlsl = "hlsl", Spirv = "spirv", Spvasm = "spvasm" }
}

const LANGUAGE_EXTENSIONS: [(&str, Language); 8] = [
    ("wgsl", Language::Wgsl),
    ("wesl", Language::Wesl),
    ("glsl", Language::Glsl),
    ("hlsl", Language::Hlsl),
    ("fx", Language::Hlsl),
    ("spv", Language::Spirv),
    ("spvasm", Language::Spvasm),
    ("spirv", Language::Spirv),
];

pub(crate) fn look_up<T: Copy>(table: &[(&str, T)], extension: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|&(_, value)| value)
}

impl Language {
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        LANGUAGE_EXTENSIONS
            .iter()
            .map(|&(name, _)| name)
            .chain(STAGE_EXTENSIONS.iter().map(|&(name, _)| name))
    }

    /// A name such as `water.frag` is taken for GLSL until its content says otherwise.
    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        look_up(&LANGUAGE_EXTENSIONS, extension).or(look_up(&STAGE_EXTENSIONS, extension).map(|_| Self::Glsl))
    }

    pub(crate) fn detect(path: &Path, bytes: &[u8]) -> Self {
        let stated =
            path.extension().and_then(|extension| look_up(&LANGUAGE_EXTENSIONS, extension.to_str()?));
        match stated {
            _ if crate::spirv::has_magic_number(bytes) => Self::Spirv,
            Some(Self::Wgsl) if crate::compose::uses_wesl(bytes) => Self::Wesl,
            Some(language) => language,
            None => Self::from_content(&decode_text(bytes)).or(Self::from_path(path)).unwrap_or(Self::Wgsl),
        }
    }

    /// Whether only the lack of any sign made it GLSL, or a word that HLSL may have too.
    pub(crate) fn may_be_hlsl(path: &Path, bytes: &[u8]) -> bool {
        Stage::from_path(path).is_some()
            && path.extension().is_some_and(|last| !last.eq_ignore_ascii_case("glsl"))
            && !decode_text(bytes).contains("#version")
    }

    /// By the first words that only one language has.
    fn from_content(text: &str) -> Option<Self> {
        let is_hlsl_type = |word: &str| {
            let shape =
                ["float", "int", "uint", "half", "bool"].iter().find_map(|scalar| word.strip_prefix(scalar));
            shape.is_some_and(|shape| {
                matches!(shape.as_bytes(), [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4'])
            })
        };
        let mut previous = "";
        Lexer::new(text, Syntax::C).words().find_map(|word| {
            match (std::mem::replace(&mut previous, word), word) {
                ("#", "version") | (_, "layout" | "mainImage" | "precision" | "varying" | "sampler2D") => {
                    Some(Self::Glsl)
                }
                (_, "cbuffer" | "register" | "numthreads" | "SamplerState" | "Texture2D") => Some(Self::Hlsl),
                (_, "OpCapability") => Some(Self::Spvasm),
                ("fn", name) if name.starts_with(char::is_alphabetic) => Some(Self::Wgsl),
                ("@", _) => Some(Self::Wgsl),
                // A definition may give one language's word a meaning in the other.
                ("define", _) => None,
                _ if word.starts_with("gl_") => Some(Self::Glsl),
                (":", semantic)
                    if semantic.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("sv_")) =>
                {
                    Some(Self::Hlsl)
                }
                _ => is_hlsl_type(word).then_some(Self::Hlsl),
            }
        })
    }

    pub(crate) fn syntax(self) -> Syntax {
        match self {
            Self::Wgsl | Self::Wesl => Syntax::Wgsl,
            Self::Glsl | Self::Hlsl | Self::Spirv => Syntax::C,
            Self::Spvasm => Syntax::Assembly,
        }
    }
}
