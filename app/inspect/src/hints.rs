//! What a file's dialect says about running it, beyond what its IR does.

use std::path::PathBuf;

/// Where a shader is at home.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Home {
    #[default]
    WebGpu,
    Vulkan,
    Direct3D,
    OpenGl,
    Shadertoy,
    Bevy,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hints {
    pub home: Home,
    /// The initialisers of loose uniforms, which glslang drops.
    pub defaults: Vec<(String, Vec<f32>)>,
    pub textures: Vec<(String, PathBuf)>,
    /// Textures that hold the last frame.
    pub feedback: Vec<String>,
    /// Varyings have no locations of their own, so stages meet by name.
    pub links_by_name: bool,
}
