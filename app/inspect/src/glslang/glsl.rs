//! Supplies what a GLSL file's home tool would, so that glslang takes it for Vulkan.

use rustc_hash::FxHashSet;

use super::includes::Joined;
use super::old_glsl::NEWER_FUNCTIONS;
use super::shadertoy::Shadertoy;
use crate::front_end::Input;
use crate::text::{Expansion, Lexer, Syntax};
use crate::{Diagnostic, Stage};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flavour {
    Vulkan,
    /// A recent version with loose uniforms.
    OpenGl,
    /// A version that glslang makes no SPIR-V from, or none.
    Old,
}

pub(super) struct Glsl {
    pub(super) stage: Stage,
    pub(super) flavour: Flavour,
    pub(super) toy: Option<Shadertoy>,
    pub(super) words: FxHashSet<String>,
    /// Words that are followed by a bracket somewhere.
    pub(super) called: FxHashSet<String>,
    /// Functions of its own that clash with those of newer versions.
    pub(super) redefined: Vec<&'static str>,
}

impl Glsl {
    pub(super) fn new(input: &Input, joined: &Joined) -> Self {
        let text = &joined.body.text;
        let tokens: Vec<_> = Lexer::new(text, Syntax::C).words().collect();
        let words: FxHashSet<String> =
            tokens.iter().copied().collect::<FxHashSet<_>>().into_iter().map(str::to_owned).collect();
        let called = tokens.windows(2).filter(|pair| pair[1] == "(").map(|pair| pair[0].to_owned()).collect();
        let pragma = tokens
            .windows(3)
            .find(|window| window[0] == "shader_stage")
            .and_then(|window| Stage::from_word(window[2]));
        let toy = Shadertoy::detect(&tokens);
        let stage = input
            .options
            .stage
            .or(pragma)
            .or(Stage::from_path(input.path))
            .unwrap_or_else(|| stage_from_content(&words));

        let version = joined.version.as_ref().map_or("", |(version, _)| version);
        let number: u32 =
            version.split_whitespace().next().and_then(|number| number.parse().ok()).unwrap_or(0);
        let uses_old_names =
            ["gl_FragColor", "gl_FragData", "varying"].iter().any(|word| words.contains(*word));
        let is_old = number < 140 || number == 300 || uses_old_names || toy.is_some();
        let is_type = |word: &str| ["float", "bool", "vec", "mat"].iter().any(|ty| word.starts_with(ty));
        let defines = |name: &&str| {
            tokens.array_windows().any(|[ty, word, open]| word == name && *open == "(" && is_type(ty))
        };
        let redefined =
            NEWER_FUNCTIONS.into_iter().filter(|_| number < 140 && toy.is_none()).filter(defines).collect();
        Self {
            stage,
            flavour: if is_old { Flavour::Old } else { Flavour::Vulkan },
            toy,
            words,
            called,
            redefined,
        }
    }

    pub(super) fn is_relaxed(&self) -> bool {
        self.flavour != Flavour::Vulkan
    }

    /// Returns whether another attempt might do better.
    pub(super) fn adapt_to(&mut self, diagnostics: &[Diagnostic]) -> bool {
        let is_opengl = |diagnostic: &Diagnostic| {
            ["non-opaque uniforms outside a block", "gl_VertexID", "gl_InstanceID", "atomic_uint"]
                .iter()
                .any(|words| diagnostic.message.contains(words))
        };
        let is_old = |diagnostic: &Diagnostic| {
            diagnostic.message.contains("`texture2D`") || diagnostic.message.contains("sampler-constructor")
        };
        self.flavour = match self.flavour {
            Flavour::Vulkan if diagnostics.iter().any(is_opengl) => Flavour::OpenGl,
            Flavour::Vulkan | Flavour::OpenGl
                if self.called.contains("texture2D") && diagnostics.iter().any(is_old) =>
            {
                Flavour::Old
            }
            _ => return self.toy.as_mut().is_some_and(|toy| toy.adapt_to(diagnostics)),
        };
        true
    }

    pub(super) fn expand(&self, input: &Input, joined: &Joined) -> Expansion {
        let mut expansion = Expansion::default();
        match &joined.version {
            Some((version, line)) if self.flavour != Flavour::Old => {
                expansion.push(&format!("#version {version}"), *line)
            }
            _ => expansion.supply("#version 450"),
        }
        expansion.supply("\n");
        joined.push_defines(input, &mut expansion);
        if self.flavour == Flavour::Old {
            expansion.supply(&self.old_names());
        }
        self.toy.iter().for_each(|toy| expansion.supply(&toy.header()));
        expansion.append(&joined.body);
        self.toy.iter().for_each(|toy| expansion.supply(toy.footer()));
        expansion
    }
}

fn stage_from_content(words: &FxHashSet<String>) -> Stage {
    let signs = [
        ("mainImage", Stage::Fragment),
        ("SetMeshOutputsEXT", Stage::Mesh),
        ("EmitMeshTasksEXT", Stage::Task),
        ("local_size_x", Stage::Compute),
        ("local_size_x_id", Stage::Compute),
        ("gl_GlobalInvocationID", Stage::Compute),
        ("EmitVertex", Stage::Geometry),
        ("gl_TessCoord", Stage::TessellationEvaluation),
        ("gl_TessLevelOuter", Stage::TessellationControl),
        ("gl_LaunchIDEXT", Stage::RayGeneration),
        ("gl_FragColor", Stage::Fragment),
        ("gl_FragCoord", Stage::Fragment),
        ("gl_Position", Stage::Vertex),
    ];
    signs.iter().find(|(word, _)| words.contains(*word)).map_or(Stage::Fragment, |&(_, stage)| stage)
}
