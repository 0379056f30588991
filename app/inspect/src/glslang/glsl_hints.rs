//! What a GLSL file says about running it that glslang's SPIR-V does not.

use super::glsl::{Flavour, Glsl};
use super::includes::Joined;
use crate::front_end::Input;
use crate::{Hints, Home, Stage};

impl Glsl {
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
