//! Opens a place in the user's editor. The command is split into arguments before the place is put in, and
//! no shell sees it, so a file's name is only ever text.

use std::ffi::OsString;
use std::process::{Command, Stdio};

use shaderscope_live::Place;

use crate::theme;
use crate::widgets::{self, Answer};

const VS_CODE: &str = if cfg!(windows) {
    "code.cmd --goto {file}:{line}:{column}"
} else {
    "code --goto {file}:{line}:{column}"
};

const KNOWN: [(&str, &str); 5] = [
    ("VS Code", VS_CODE),
    ("Zed", "zed {file}:{line}:{column}"),
    ("Sublime Text", "subl {file}:{line}:{column}"),
    ("Neovim", "x-terminal-emulator -e nvim '+call setcursorcharpos({line},{column})' {file}"),
    ("Helix", "x-terminal-emulator -e hx {file}:{line}:{column}"),
];

fn split(template: &str) -> Result<Vec<String>, &'static str> {
    let words = shlex::split(template).ok_or("a quote is not closed")?;
    let names_the_file = words.iter().skip(1).any(|word| word.contains("{file}"));
    if names_the_file { Ok(words) } else { Err("it needs a program, and then {file}") }
}

/// `place` must be absolute, or its name could pass for an option.
pub(crate) fn open(template: &str, place: &Place) -> Result<(), String> {
    let words = split(template).map_err(|cause| format!("the editor's command is wrong: {cause}"))?;
    let fill = |word: &String| {
        let word =
            word.replace("{line}", &place.line.to_string()).replace("{column}", &place.column.to_string());
        word.split("{file}").map(OsString::from).collect::<Vec<_>>().join(place.path.as_os_str())
    };
    let mut command = Command::new(&words[0]);
    command.args(words[1..].iter().map(fill)).stdin(Stdio::null()).stdout(Stdio::null());
    let mut child = command.spawn().map_err(|cause| {
        format!("cannot start `{}`: {cause}. File › Choose the editor… changes it", words[0])
    })?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// Asks for the command.
pub(crate) struct EditorPrompt {
    typed: String,
    /// Whether the user was on the way to the editor.
    pub(crate) opens_next: bool,
}

impl EditorPrompt {
    pub(crate) fn new(current: Option<&str>, opens_next: bool) -> Self {
        Self { typed: current.unwrap_or(VS_CODE).to_owned(), opens_next }
    }

    pub(crate) fn show(&mut self, context: &egui::Context) -> Answer<String> {
        let id = egui::Id::unique("editor prompt");
        let modal = widgets::modal(context, id).show(context, |ui| {
            ui.set_width(widgets::dialog_width(ui));
            ui.spacing_mut().item_spacing.y = theme::GAP;
            ui.heading("Which editor opens a shader?");
            ui.horizontal(|ui| {
                for (name, command) in KNOWN {
                    if ui.selectable_label(self.typed == command, name).clicked() {
                        command.clone_into(&mut self.typed);
                    }
                }
            });
            let is_entered = widgets::prompt_field(ui, &mut self.typed, "The editor's command");
            let problem = split(&self.typed).err();
            match problem {
                Some(problem) => ui.colored_label(theme::palette(ui).error, widgets::sentence(problem)),
                None => ui.weak("{file}, {line} and {column} are filled in. No shell is involved."),
            };
            let buttons = widgets::prompt_buttons(ui, "Use this editor", problem.is_none(), is_entered);
            buttons.map(|()| self.typed.clone())
        });
        if modal.should_close() { Answer::Cancelled } else { modal.inner }
    }
}
