//! The window. It presents what the other crates work out, and never compiles or waits for a shader.

mod app;
mod command;
mod document;
mod findings;
mod icons;
mod layout;
mod panes;
mod path_prompt;
mod playback;
mod settings;
mod theme;
mod top_bar;
mod widgets;
mod workspace;

use std::path::PathBuf;

pub use app::App;
use shaderscope_inspect::Options;

#[derive(Clone, Copy)]
pub struct Example {
    pub name: &'static str,
    pub source: &'static str,
}

#[derive(Clone, Copy)]
pub struct Assets {
    pub text_font: &'static [u8],
    pub strong_font: &'static [u8],
    pub code_font: &'static [u8],
    pub icon_font: &'static [u8],
    pub examples: &'static [Example],
}

/// What the command line asked for.
#[derive(Clone, Default)]
pub struct Launch {
    pub paths: Vec<PathBuf>,
    pub options: Options,
    /// For the first shader.
    pub scene: Option<PathBuf>,
    pub adapter: Option<String>,
}

pub fn open_window(launch: Launch, assets: Assets) -> eframe::Result {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("shaderscope")
        .with_inner_size([1600.0, 1000.0])
        .with_min_inner_size([640.0, 400.0]);
    // Dithering would change the preview's pixels.
    let options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    eframe::run_native(
        "shaderscope",
        options,
        Box::new(move |creation| Ok(Box::new(App::new(creation, launch, assets)?))),
    )
}
