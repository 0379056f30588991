//! Supplies what a GLSL file's home tool would, so that glslang takes it for Vulkan.

use rustc_hash::FxHashSet;

use super::includes::Joined;
use super::shadertoy::Shadertoy;
use crate::inspection::Input;
use crate::text::{Expansion, Lexer, Syntax};
use crate::{Diagnostic, Hints, Home, Stage};

const RENAMED_FUNCTIONS: [(&str, &str); 6] = [
    ("texture", "texture1D texture2D texture3D textureCube texture2DRect texture2DArray"),
    ("textureLod", "texture1DLod texture2DLod texture3DLod textureCubeLod texture2DLodEXT textureCubeLodEXT"),
    ("textureProj", "texture2DProj texture3DProj"),
    ("textureProjLod", "texture2DProjLod texture2DProjLodEXT"),
    ("textureGrad", "texture2DGradEXT texture2DGradARB textureCubeGradEXT"),
    ("sampler2D", "sampler2DRect"),
];

/// Ordinary names in the old versions, and reserved in 4.50 or by Vulkan.
const NEWER_KEYWORDS: [&str; 17] = [
    "buffer",
    "shared",
    "sample",
    "patch",
    "precise",
    "sampler",
    "coherent",
    "restrict",
    "readonly",
    "writeonly",
    "subroutine",
    "filter",
    "active",
    "common",
    "partition",
    "resource",
    "noperspective",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Flavour {
    Vulkan,
    /// A recent version with loose uniforms.
    OpenGl,
    /// A version that glslang makes no SPIR-V from, or none.
    Old,
}

pub(super) struct Glsl {
    pub(super) stage: Stage,
    flavour: Flavour,
    toy: Option<Shadertoy>,
    words: FxHashSet<String>,
    /// Words that are followed by a bracket somewhere.
    called: FxHashSet<String>,
}

impl Glsl {
    pub(super) fn new(input: &Input, joined: &Joined) -> Self {
        let text = &joined.body.text;
        let tokens: Vec<_> =
            Lexer::new(text, Syntax::C).code().map(|token| &text[token.range.bytes()]).collect();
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
        Self { stage, flavour: if is_old { Flavour::Old } else { Flavour::Vulkan }, toy, words, called }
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

    fn old_names(&self) -> String {
        let uses = |word: &str| self.words.contains(word);
        let mut defines = vec![
            ("attribute", "in".to_owned()),
            ("varying", if self.stage == Stage::Vertex { "out" } else { "in" }.to_owned()),
        ];
        defines.extend(
            RENAMED_FUNCTIONS
                .iter()
                .flat_map(|(new, old)| old.split(' ').map(|old| (old, (*new).to_owned())))
                .filter(|(old, _)| self.called.contains(*old) || old.starts_with("sampler")),
        );
        // Only a file without these features of the newer versions can mean them as names.
        if !uses("layout") || self.toy.is_some() {
            defines.extend(NEWER_KEYWORDS.map(|word| (word, format!("{word}_"))));
            defines.extend(
                (uses("texture") && !self.called.contains("texture"))
                    .then(|| ("texture", "texture_".to_owned())),
            );
        }
        // A name that another definition expands to would be renamed again, so those go through a function-like macro.
        let shadows_texture = defines.iter().any(|(name, _)| *name == "texture");
        defines.retain(|(name, _)| uses(name) && !(shadows_texture && *name == "texture"));
        let mut text = String::new();
        for (name, value) in &defines {
            let value = if shadows_texture && value == "texture" { "sample_texture" } else { value };
            text += &format!("#define {name} {value}\n");
        }
        if shadows_texture {
            text += "vec4 sample_texture(sampler2D s, vec2 at) { return texture(s, at); }\n";
            text += "vec4 sample_texture(samplerCube s, vec3 at) { return texture(s, at); }\n";
        }
        for (name, length) in [("FragColor", ""), ("FragData", "[4]")] {
            if uses(&format!("gl_{name}")) && self.stage == Stage::Fragment {
                text +=
                    &format!("#define gl_{name} {name}_\nlayout(location = 0) out vec4 {name}_{length};\n");
            }
        }
        text
    }

    pub(super) fn hints(&self, input: &Input, joined: &Joined, preprocessed: &str) -> Hints {
        let version = joined.version.as_ref().map_or("", |(version, _)| version);
        let is_vulkan =
            ["set", "push_constant", "gl_VertexIndex"].iter().any(|word| self.words.contains(*word))
                || version >= "420";
        let home = match self.flavour {
            _ if self.toy.is_some() => Home::Shadertoy,
            Flavour::Vulkan if is_vulkan => Home::Vulkan,
            _ => Home::OpenGl,
        };
        let mut hints = Hints { home, defaults: uniform_defaults(preprocessed), ..Hints::default() };
        hints.links_by_name = has_varying_without_location(preprocessed, self.stage);
        for (name, target) in joined.channels.iter().filter(|(name, _)| self.words.contains(name)) {
            match target.strip_prefix("file://").unwrap_or(target) {
                "self" => hints.feedback.push(name.clone()),
                // Other passes and web addresses stay stand-ins.
                file if file.contains("://") || crate::Language::from_path(file.as_ref()).is_some() => {}
                file => hints.textures.push((name.clone(), input.path.with_file_name("").join(file))),
            }
        }
        hints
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

/// The tokens of each declaration, and of each statement.
fn statements(text: &str) -> Vec<Vec<&str>> {
    let tokens: Vec<_> = super::pieces(text)
        .map(|piece| &text[piece.bytes()])
        .filter(|piece| !piece.starts_with('#'))
        .collect();
    tokens.split(|token| [";", "}"].contains(token)).map(<[_]>::to_vec).collect()
}

/// Such as `uniform vec2 wind = vec2(1, -0.5);`. Anything more than numbers is passed over.
fn uniform_defaults(preprocessed: &str) -> Vec<(String, Vec<f32>)> {
    let default = |statement: &Vec<&str>| {
        let equals = statement
            .iter()
            .position(|token| *token == "=")
            .filter(|_| statement.first() == Some(&"uniform"))?;
        let value = statement[equals + 1..].concat();
        let numbers = value.split_once('(').map_or(&*value, |(_, inner)| inner.trim_end_matches(')'));
        let number = |text: &str| match text {
            "true" | "false" => Some(f32::from(text == "true")),
            _ => text.trim_end_matches(['f', 'F', 'u', 'U']).parse().ok(),
        };
        Some((statement[equals - 1].to_owned(), numbers.split(',').map(number).collect::<Option<_>>()?))
    };
    if preprocessed.contains("uniform") {
        statements(preprocessed).iter().filter_map(default).collect()
    } else {
        Vec::new()
    }
}

fn has_varying_without_location(preprocessed: &str, stage: Stage) -> bool {
    let direction = if stage == Stage::Vertex { "out" } else { "in" };
    let is_bare = |statement: &Vec<&str>| {
        let mut qualifiers = statement.iter().take_while(|token| !["(", "{"].contains(token));
        qualifiers.any(|token| *token == direction) && !statement.contains(&"gl_PerVertex")
    };
    statements(preprocessed).iter().any(is_bare)
}
