//! The names of GLSL before version 140, defined in terms of version 450.

use super::glsl::Glsl;
use crate::Stage;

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

/// Built into 4.50, and so often written out by shaders for WebGL 1.
pub(super) const NEWER_FUNCTIONS: [&str; 9] =
    ["round", "trunc", "sinh", "cosh", "tanh", "inverse", "transpose", "determinant", "isnan"];

/// What OpenGL's fixed-function pipeline declared, each with the declaration that takes its place.
const OF_VERTICES: [(&str, &str); 7] = [
    ("gl_Vertex", "in vec4 Position_"),
    ("gl_Normal", "in vec3 Normal_"),
    ("gl_Color", "in vec4 Color_"),
    ("gl_MultiTexCoord0", "in vec4 TexCoord0_"),
    ("gl_MultiTexCoord1", "in vec4 TexCoord1_"),
    ("gl_FrontColor", "out vec4 FrontColor_"),
    ("gl_TexCoord", "out vec4 TexCoord_[4]"),
];

const OF_FRAGMENTS: [(&str, &str); 4] = [
    ("gl_Color", "in vec4 FrontColor_"),
    ("gl_TexCoord", "in vec4 TexCoord_[4]"),
    ("gl_FragColor", "layout(location = 0) out vec4 FragColor_"),
    ("gl_FragData", "layout(location = 0) out vec4 FragData_[4]"),
];

const MATRICES: [(&str, &str); 4] = [
    ("gl_ModelViewProjectionMatrix", "uniform mat4 ModelViewProjectionMatrix_"),
    ("gl_ModelViewMatrix", "uniform mat4 ModelViewMatrix_"),
    ("gl_ProjectionMatrix", "uniform mat4 ProjectionMatrix_"),
    ("gl_NormalMatrix", "uniform mat3 NormalMatrix_"),
];

impl Glsl {
    pub(super) fn old_names(&self) -> String {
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
        defines.extend(self.redefined.iter().map(|name| (*name, format!("{name}_"))));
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
        text + &self.fixed_function_names()
    }

    fn fixed_function_names(&self) -> String {
        let of_stage: &[_] = match self.stage {
            Stage::Vertex => &OF_VERTICES,
            Stage::Fragment => &OF_FRAGMENTS,
            _ => &[],
        };
        let transforms = self.called.contains("ftransform");
        let is_used = |old: &str| {
            self.words.contains(old)
                || transforms && ["gl_Vertex", "gl_ModelViewProjectionMatrix"].contains(&old)
        };
        let mut text = String::new();
        for (old, declaration) in of_stage.iter().chain(&MATRICES).filter(|(old, _)| is_used(old)) {
            let name = declaration.rsplit(' ').next().and_then(|last| last.split('[').next());
            text += &format!("#define {old} {}\n{declaration};\n", name.unwrap_or_default());
        }
        if transforms {
            text += "#define ftransform() (gl_ModelViewProjectionMatrix * gl_Vertex)\n";
        }
        text
    }
}
