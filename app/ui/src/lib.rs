//! The window. It presents what the other crates work out, and never compiles or waits for a shader.

mod action;
mod app;
mod command;
mod document;
mod editor;
mod find;
mod findings;
mod history;
mod icons;
mod image;
mod keys;
mod layout;
mod menus;
mod notices;
mod palette;
mod panes;
mod path_prompt;
mod playback;
mod presets;
mod probing;
mod reader;
mod settings;
mod symbols;
mod theme;
mod top_bar;
mod transcript;
mod wake;
mod welcome;
mod widgets;
mod workspace;

use std::path::PathBuf;

pub use app::App;
use shaderscope_inspect::Options;
use shaderscope_live::{Place, Remote};

const NAME: &str = "shaderscope";

#[derive(Clone, Copy)]
pub struct Example {
    pub name: &'static str,
    /// What it is an example of, in a few words.
    pub shows: &'static str,
    /// The name and the text of the shader, and of each file that it needs.
    pub files: &'static [(&'static str, &'static str)],
    /// A small PNG.
    pub picture: Option<&'static [u8]>,
}

#[derive(Clone, Copy)]
pub struct Assets {
    pub text_font: &'static [u8],
    pub strong_font: &'static [u8],
    pub code_font: &'static [u8],
    pub icon_font: &'static [u8],
    /// A PNG.
    pub program_icon: &'static [u8],
    pub examples: &'static [Example],
}

/// What the command line asked for.
#[derive(Clone, Default)]
pub struct Launch {
    pub paths: Vec<PathBuf>,
    /// In one of `paths`.
    pub place: Option<Place>,
    pub options: Options,
    /// For the first shader.
    pub scene: Option<PathBuf>,
    pub adapter: Option<String>,
}

/// Returns at once if a single place was asked for, and a window that is open already takes it.
pub fn open_window(launch: Launch, assets: Assets) -> eframe::Result {
    let folder = eframe::storage_dir(NAME);
    let windows = folder.as_ref().map(|folder| folder.join("windows"));
    if let (Some(windows), Some(place), [_]) = (&windows, &launch.place, &launch.paths[..])
        && Remote::send(windows, place).unwrap_or(false)
    {
        return Ok(());
    }
    let (persistence_path, warning) = folder.as_deref().map(settings::file_in).unzip();
    let viewport = egui::ViewportBuilder::default()
        .with_app_id(NAME)
        .with_icon(eframe::icon_data::from_png_bytes(assets.program_icon).unwrap_or_default())
        .with_inner_size([1600.0, 1000.0])
        .with_min_inner_size([480.0, 400.0]);
    // Dithering would change the preview's pixels.
    let options =
        eframe::NativeOptions { viewport, persistence_path, dithering: false, ..Default::default() };
    let start = move |creation: &eframe::CreationContext| {
        let mut app = App::new(creation, launch, assets)?;
        app.is_on_a_desktop = true;
        windows.inspect(|windows| app.listen(&creation.egui_ctx, windows));
        warning.flatten().into_iter().for_each(|warning| app.warn(warning));
        Ok(Box::new(app) as _)
    };
    eframe::run_native(NAME, options, Box::new(start))
}
