//! `desktop-entry`: lists the program among a freedesktop.org desktop's applications, which
//! `cargo install` cannot do.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};

use crate::output::{self, Outcome};

const ENTRY: &str = include_str!("../../../assets/shaderscope.desktop");
const ICON: &str = include_str!("../../../assets/icon.svg");

pub(super) fn desktop_entry(remove: bool) -> anyhow::Result<Outcome> {
    ensure!(cfg!(all(unix, not(target_os = "macos"))), "only Linux and BSD desktops have desktop entries");
    let data = data_folder().context("there is no home folder")?;
    // A desktop's `PATH` seldom has Cargo's folder.
    let program = std::env::current_exe()?;
    let program = program.to_str().context("the program's path is not UTF-8")?;
    let entry = ENTRY.replace("Exec=shaderscope", &format!("Exec={}", quoted(program)));
    for (name, text) in
        [("applications/shaderscope.desktop", &*entry), ("icons/hicolor/scalable/apps/shaderscope.svg", ICON)]
    {
        let path = data.join(name);
        if !remove {
            let folder = path.parent().unwrap_or(&data);
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
            output::write_file(&path, text.as_bytes(), &[])?;
            writeln!(io::stdout(), "wrote {}", path.display())?;
        } else if path.exists() {
            std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            writeln!(io::stdout(), "removed {}", path.display())?;
        }
    }
    Ok(Outcome::Done)
}

fn data_folder() -> Option<PathBuf> {
    let stated = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    stated.or_else(|| Some(std::env::home_dir()?.join(".local/share")))
}

/// Escaped twice: as an argument, and then as a value of the file.
fn quoted(argument: &str) -> String {
    let escape = |c| match c {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{c}"),
        '\n' => r"\n".to_owned(),
        '%' => "%%".to_owned(),
        _ => c.to_string(),
    };
    format!("\"{}\"", argument.chars().map(escape).collect::<String>())
}
