//! Asks for a file: with the desktop's dialog, and with a field for desktops that have none.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use shaderscope_inspect::Language;

use crate::theme;

/// rfd answers "nothing" both when there is no dialog and when it was cancelled. No one cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

#[derive(Clone)]
pub(crate) enum Purpose {
    Open,
    Export,
    Prepend,
    Include,
    Mesh,
    Texture(String),
    Buffer(String),
}

pub(crate) enum Answer {
    Pending,
    Cancelled,
    Chosen(Vec<PathBuf>),
}

pub(crate) struct PathPrompt {
    pub(crate) purpose: Purpose,
    typed: String,
    dialog: Receiver<Vec<PathBuf>>,
    opened: Instant,
}

impl Purpose {
    fn title(&self) -> String {
        match self {
            Self::Open => "Open a shader or a folder".to_owned(),
            Self::Export => "Export the picture as PNG or EXR".to_owned(),
            Self::Prepend => "Choose a file to put before the shader".to_owned(),
            Self::Include => "Choose a folder with includes or imports".to_owned(),
            Self::Mesh => "Choose an OBJ or glTF mesh".to_owned(),
            Self::Texture(name) => format!("Choose a picture for {name}"),
            Self::Buffer(name) => format!("Choose a JSON or raw file for {name}"),
        }
    }

    fn extensions(&self) -> Vec<&'static str> {
        match self {
            Self::Open | Self::Prepend | Self::Include => Language::extensions().collect(),
            Self::Export => vec!["png", "exr"],
            Self::Mesh => vec!["obj", "gltf", "glb"],
            Self::Texture(_) => vec!["png", "jpg", "jpeg", "hdr", "exr", "ktx2"],
            Self::Buffer(_) => vec!["json", "bin", "raw"],
        }
    }
}

impl PathPrompt {
    pub(crate) fn new(context: &egui::Context, purpose: Purpose) -> Self {
        let dialog = rfd::AsyncFileDialog::new().set_title(purpose.title());
        let dialog =
            dialog.add_filter("Supported files", &purpose.extensions()).add_filter("All files", &["*"]);
        let (sender, answers) = mpsc::channel();
        let (context, asked) = (context.clone(), purpose.clone());
        std::thread::spawn(move || {
            let files = match asked {
                Purpose::Include => pollster::block_on(dialog.pick_folders()).unwrap_or_default(),
                Purpose::Export => {
                    pollster::block_on(dialog.set_file_name("preview.png").save_file()).into_iter().collect()
                }
                _ => pollster::block_on(dialog.pick_files()).unwrap_or_default(),
            };
            _ = sender.send(files.iter().map(|file| file.path().to_owned()).collect());
            context.request_repaint();
        });
        Self { purpose, typed: String::new(), dialog: answers, opened: Instant::now() }
    }

    pub(crate) fn show(&mut self, context: &egui::Context) -> Answer {
        match self.dialog.try_recv() {
            Ok(paths) if !paths.is_empty() => return Answer::Chosen(paths),
            Ok(_) if self.opened.elapsed() > QUICKEST_CANCEL && self.typed.is_empty() => {
                return Answer::Cancelled;
            }
            _ => {}
        }
        let modal = egui::Modal::new(egui::Id::unique("path prompt")).show(context, |ui| {
            ui.set_width(440.0);
            ui.spacing_mut().item_spacing.y = theme::GAP;
            let title = ui.heading(self.purpose.title());
            let field = ui
                .add(
                    egui::TextEdit::singleline(&mut self.typed)
                        .hint_text("Type a path")
                        .desired_width(f32::INFINITY),
                )
                .labelled_by(title.id);
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            let path = PathBuf::from(self.typed.trim());
            let (verb, is_ready, takes_enter) = match self.purpose {
                Purpose::Export if path.exists() => ("Replace", true, false),
                Purpose::Export => ("Export", !self.typed.is_empty(), true),
                _ => ("Open", path.exists(), true),
            };
            let buttons = ui.horizontal(|ui| {
                (ui.add_enabled(is_ready, egui::Button::new(verb)).clicked(), ui.button("Cancel").clicked())
            });
            match buttons.inner {
                (confirms, _) if confirms || is_entered && is_ready && takes_enter => {
                    Answer::Chosen(vec![path])
                }
                (_, true) => Answer::Cancelled,
                _ => Answer::Pending,
            }
        });
        if modal.should_close() { Answer::Cancelled } else { modal.inner }
    }
}
