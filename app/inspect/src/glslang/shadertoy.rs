//! What Shadertoy declares around a shader.

use crate::Diagnostic;

const UNIFORMS: [(&str, &str, &str); 11] = [
    ("vec3", "iResolution", ""),
    ("float", "iTime", ""),
    ("float", "iGlobalTime", ""),
    ("float", "iTimeDelta", ""),
    ("float", "iFrameRate", ""),
    ("float", "iSampleRate", ""),
    ("int", "iFrame", ""),
    ("vec4", "iMouse", ""),
    ("vec4", "iDate", ""),
    ("vec3", "iChannelResolution", "[4]"),
    ("float", "iChannelTime", "[4]"),
];

/// The file does not say what a channel is, so these are tried in turn.
const SAMPLERS: [&str; 3] = ["sampler2D", "samplerCube", "sampler3D"];

pub(super) struct Shadertoy {
    /// Those that the file uses and does not declare.
    uniforms: Vec<(&'static str, &'static str, &'static str)>,
    /// With an index into [`SAMPLERS`].
    channels: Vec<(String, usize)>,
}

impl Shadertoy {
    pub(super) fn detect(tokens: &[&str]) -> Option<Self> {
        let has = |wanted: [&str; 2]| tokens.windows(2).any(|pair| pair == wanted);
        if !has(["mainImage", "("]) || has(["void", "main"]) {
            return None;
        }
        let is_declared = |name: &str| {
            let declarations = tokens.split(|token| *token == "uniform").skip(1);
            declarations
                .flat_map(|rest| rest.iter().take_while(|token| **token != ";"))
                .any(|token| *token == name)
        };
        let is_needed = |name: &str| tokens.contains(&name) && !is_declared(name);
        let channels = (0..10)
            .map(|index| format!("iChannel{index}"))
            .filter(|name| is_needed(name))
            .map(|name| (name, 0));
        Some(Self {
            uniforms: UNIFORMS.into_iter().filter(|(_, name, _)| is_needed(name)).collect(),
            channels: channels.collect(),
        })
    }

    pub(super) fn header(&self) -> String {
        let uniforms =
            self.uniforms.iter().map(|(ty, name, length)| format!("uniform {ty} {name}{length};\n"));
        let channels =
            self.channels.iter().map(|(name, kind)| format!("uniform {} {name};\n", SAMPLERS[*kind]));
        std::iter::once("#define HW_PERFORMANCE 1\n".to_owned()).chain(uniforms).chain(channels).collect()
    }

    pub(super) fn footer(&self) -> &'static str {
        "layout(location = 0) out vec4 image_;\nvoid main() { mainImage(image_, gl_FragCoord.xy); }\n"
    }

    /// Tries the next kind of sampler for the channel that the first failed call is about.
    pub(super) fn adapt_to(&mut self, diagnostics: &[Diagnostic]) -> bool {
        let failed = diagnostics
            .iter()
            .find(|diagnostic| diagnostic.is_error())
            .filter(|first| first.message.contains("no matching overloaded"));
        let Some(location) = failed.and_then(|failed| failed.location.as_ref()) else { return false };
        // glslang reports the call's closing bracket. The channel may also come from a macro further up.
        let before = &location.source.text()[..location.range.end as usize];
        let is_about_textures = failed.is_some_and(|failed| failed.message.starts_with("`tex"))
            || before.rsplit(';').next().is_some_and(|call| call.contains("iChannel"));
        match self.channels.iter_mut().max_by_key(|(name, _)| before.rfind(name.as_str())) {
            Some((_, kind)) if is_about_textures && *kind + 1 < SAMPLERS.len() => *kind += 1,
            _ => return false,
        }
        true
    }
}
