//! What is embedded in the binary, handed down to the window.

use shaderscope_ui::{Assets, Example};

macro_rules! named_text {
    ($name:literal) => {
        ($name, include_str!(concat!("../../assets/examples/", $name)))
    };
}

/// A shader, the files that it needs, and what it is an example of.
macro_rules! example {
    ($name:literal $(+ $other:literal)*, $shows:literal, no picture) => {
        Example { name: $name, shows: $shows, files: &[named_text!($name) $(, named_text!($other))*], picture: None }
    };
    ($name:literal $(+ $other:literal)*, $shows:literal) => {
        Example {
            picture: Some(include_bytes!(concat!("../../assets/gallery/", $name, ".png"))),
            ..example!($name $(+ $other)*, $shows, no picture)
        }
    };
}

pub(crate) const ASSETS: Assets = Assets {
    text_font: include_bytes!("../../assets/fonts/Inter-Regular.otf"),
    strong_font: include_bytes!("../../assets/fonts/Inter-SemiBold.otf"),
    code_font: include_bytes!("../../assets/fonts/JetBrainsMono-Regular.ttf"),
    icon_font: include_bytes!("../../assets/fonts/Phosphor.ttf"),
    program_icon: include_bytes!("../../assets/icon.png"),
    examples: &[
        example!("water.wgsl", "WGSL, in linked panes"),
        example!("lantern.glsl", "Shadertoy: why is it black?"),
        example!("glaze.wgsl", "A mesh and a camera"),
        example!("life.wgsl", "A simulation"),
        example!("prefix-sum.wgsl", "Compute, with buffers", no picture),
        example!("barrier.wgsl", "A misplaced barrier", no picture),
        example!("padding.wgsl", "Memory layout"),
        example!("julia.hlsl", "HLSL: instruction counts"),
        example!("knit.frag" + "knit.vert", "GLSL: a pair of files"),
        example!("shield.wgsl" + "hexagons.wgsl", "Bevy's #import"),
        example!("hills.wesl" + "noise.wesl", "WESL: imports and @if"),
        example!("bands.spvasm", "SPIR-V"),
    ],
};
