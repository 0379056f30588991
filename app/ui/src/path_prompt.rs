//! Asks for a file: with the desktop's dialog, and with a field for desktops that have none.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use shaderscope_inspect::Language;

use crate::theme;
use crate::widgets::{self, Answer};

/// rfd answers "nothing" both when there is no dialog and when it was cancelled. No one cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

#[derive(Clone)]
pub(crate) enum Purpose {
    Open,
    Export,
    /// These two come with a name for the file.
    ExportPane(String),
    ExportBinary(String),
    Prepend,
    Include,
    Mesh,
    Texture(String),
    Buffer(String),
}

/// A path as people type it, where `~` is their home folder.
pub(crate) fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim());
    let at_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    at_home.map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}

pub(crate) struct PathPrompt {
    pub(crate) purpose: Purpose,
    typed: String,
    /// The desktop's, and when it was opened.
    dialog: Option<(Receiver<Vec<PathBuf>>, Instant)>,
}

impl Purpose {
    fn title(&self) -> String {
        match self {
            Self::Open => "Open a shader or a folder".to_owned(),
            Self::Export => "Export the picture as PNG or EXR".to_owned(),
            Self::ExportPane(_) => "Export this pane".to_owned(),
            Self::ExportBinary(_) => "Export the SPIR-V binary".to_owned(),
            Self::Prepend => "Choose a file to put before the shader".to_owned(),
            Self::Include => "Choose a folder with includes or imports".to_owned(),
            Self::Mesh => "Choose an OBJ or glTF mesh".to_owned(),
            Self::Texture(name) => format!("Choose a picture for {name}"),
            Self::Buffer(name) => format!("Choose a JSON or raw file for {name}"),
        }
    }

    /// The name to suggest, for a file that is to be written.
    fn new_name(&self) -> Option<&str> {
        match self {
            Self::Export => Some("preview.png"),
            Self::ExportPane(name) | Self::ExportBinary(name) => Some(name),
            _ => None,
        }
    }

    fn extensions(&self) -> Vec<&str> {
        match self {
            Self::Open | Self::Prepend | Self::Include => Language::extensions().collect(),
            Self::Export => vec!["png", "exr"],
            Self::ExportPane(name) | Self::ExportBinary(name) => name.rsplit('.').take(1).collect(),
            Self::Mesh => vec!["obj", "gltf", "glb"],
            Self::Texture(_) => vec!["png", "jpg", "jpeg", "hdr", "exr", "ktx2"],
            Self::Buffer(_) => vec!["json", "bin", "raw"],
        }
    }
}

impl PathPrompt {
    pub(crate) fn new(purpose: Purpose) -> Self {
        Self { purpose, typed: String::new(), dialog: None }
    }

    pub(crate) fn open_desktop_dialog(&mut self, context: &egui::Context) {
        let purpose = &self.purpose;
        let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title());
        let dialog =
            dialog.add_filter("Supported files", &purpose.extensions()).add_filter("All files", &["*"]);
        let (sender, answers) = mpsc::channel();
        let (context, asked) = (context.clone(), purpose.clone());
        std::thread::spawn(move || {
            let files = match (&asked, asked.new_name()) {
                (Purpose::Include, _) => pollster::block_on(dialog.pick_folders()).unwrap_or_default(),
                (_, Some(name)) => {
                    pollster::block_on(dialog.set_file_name(name).save_file()).into_iter().collect()
                }
                _ => pollster::block_on(dialog.pick_files()).unwrap_or_default(),
            };
            _ = sender.send(files.iter().map(|file| file.path().to_owned()).collect());
            context.request_repaint();
        });
        self.dialog = Some((answers, Instant::now()));
    }

    pub(crate) fn show(&mut self, context: &egui::Context) -> Answer<Vec<PathBuf>> {
        match self.dialog.as_ref().and_then(|(answers, opened)| Some((answers.try_recv().ok()?, opened))) {
            Some((paths, _)) if !paths.is_empty() => return Answer::Chosen(paths),
            Some((_, opened)) if opened.elapsed() > QUICKEST_CANCEL && self.typed.is_empty() => {
                return Answer::Cancelled;
            }
            _ => {}
        }
        let modal = widgets::modal(context, egui::Id::unique("path prompt")).show(context, |ui| {
            ui.set_width(widgets::dialog_width(ui));
            ui.spacing_mut().item_spacing.y = theme::GAP;
            ui.heading(self.purpose.title());
            let hint = self
                .purpose
                .new_name()
                .map_or("Type a path".to_owned(), |name| format!("Type a path, such as {name}"));
            let is_entered = widgets::prompt_field(ui, &mut self.typed, &hint);
            let path = typed_path(&self.typed);
            let (verb, is_ready, takes_enter) = match self.purpose.new_name() {
                Some(_) if path.exists() => ("Replace", true, false),
                Some(_) => ("Export", !self.typed.is_empty(), true),
                None => ("Open", path.exists(), true),
            };
            widgets::prompt_buttons(ui, verb, is_ready, is_entered && takes_enter).map(|()| vec![path])
        });
        if modal.should_close() { Answer::Cancelled } else { modal.inner }
    }
}
