//! Where a Cargo project keeps the modules that a shader imports.

use std::path::{Path, PathBuf};

use crate::front_end::Input;
use crate::paths::{ancestors, whole};
use crate::{Files, decode_text};

pub(super) fn assets_folder(path: &Path) -> Option<PathBuf> {
    ancestors(path).into_iter().find(|folder| whole(folder).ends_with("assets"))
}

/// The folders that may hold the sources of a crate: under `-I`, around the shader, and where Cargo
/// unpacked the version that the enclosing project has locked.
pub(super) fn crate_folders(input: &Input, name: &str) -> Vec<PathBuf> {
    let is_the_crate = |folder: &PathBuf| {
        let own = folder.file_name().unwrap_or_default().to_string_lossy();
        own.strip_prefix(name).is_some_and(|rest| {
            rest.is_empty()
                || rest.strip_prefix('-').is_some_and(|version| version.starts_with(char::is_numeric))
        })
    };
    let mut folders = Vec::new();
    for given in &input.options.include {
        let around = ancestors(&given.join("any")).into_iter().take(2);
        folders.extend(
            around
                .chain(input.files.folders(given))
                .chain(input.files.folders(&given.join("crates")))
                .filter(is_the_crate),
        );
    }
    for folder in ancestors(input.path) {
        folders.extend(
            [folder.clone(), folder.join("crates").join(name)]
                .into_iter()
                .filter(|folder| is_the_crate(folder) && !input.files.folders(folder).is_empty()),
        );
        // One of Bevy's crates lies beside the others of its version.
        let own = folder.file_name().unwrap_or_default().to_string_lossy();
        if let Some(rest) = own.strip_prefix("bevy_") {
            folders.push(
                folder.with_file_name(format!("{name}{}", rest.find('-').map_or("", |dash| &rest[dash..]))),
            );
        }
    }
    let lock =
        ancestors(input.path).iter().find_map(|folder| input.files.read(&folder.join("Cargo.lock")).ok());
    folders.extend(lock.iter().flat_map(|lock| unpacked_crates(&decode_text(lock), name, input.files)));
    folders
}

fn unpacked_crates(lock: &str, name: &str, files: &dyn Files) -> Vec<PathBuf> {
    let home = std::env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")))
        .unwrap_or_default();
    let mut folders = Vec::new();
    for package in
        lock.split("[[package]]").filter(|package| package.contains(&format!("name = \"{name}\"\n")))
    {
        let Ok(package) = package.parse::<toml::Table>() else { continue };
        let field = |key| package.get(key).and_then(toml::Value::as_str).unwrap_or_default();
        match field("source").strip_prefix("git+").and_then(|source| source.rsplit_once('#')) {
            Some((_, commit)) => {
                let checkouts = files.folders(&home.join("git/checkouts"));
                folders.extend(checkouts.iter().map(|checkout| {
                    checkout.join(commit.get(..7).unwrap_or(commit)).join("crates").join(name)
                }));
            }
            None => folders.extend(
                files
                    .folders(&home.join("registry/src"))
                    .iter()
                    .map(|registry| registry.join(format!("{name}-{}", field("version")))),
            ),
        }
    }
    folders
}
