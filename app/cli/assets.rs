//! What is embedded in the binary, handed down to the window.

use shaderscope_ui::{Assets, Example};

macro_rules! examples {
    ($($name:literal $shows:literal,)*) => {
        &[$(Example {
            name: $name,
            shows: $shows,
            source: include_str!(concat!("../../assets/examples/", $name)),
            picture: None,
        }),*]
    };
}

pub(crate) const ASSETS: Assets = Assets {
    text_font: include_bytes!("../../assets/fonts/Inter-Regular.otf"),
    strong_font: include_bytes!("../../assets/fonts/Inter-SemiBold.otf"),
    code_font: include_bytes!("../../assets/fonts/JetBrainsMono-Regular.ttf"),
    icon_font: include_bytes!("../../assets/fonts/Phosphor.ttf"),
    program_icon: include_bytes!("../../assets/icon.png"),
    examples: examples![
        "water.wgsl" "A fragment shader",
        "glaze.wgsl" "A mesh and a camera",
        "life.wgsl" "A simulation",
        "prefix-sum.wgsl" "Compute, with buffers",
    ],
};
