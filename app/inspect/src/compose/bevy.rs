//! What Bevy supplies to its shaders: its own modules, and its defines.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::inspection::{Input, Parts};
use crate::{Diagnostic, Files, Home, Options, decode_text};

/// Those of a forward pass over an ordinary mesh. The empty ones are flags.
const DEFINES: [(&str, &str); 21] = [
    ("MESH_PIPELINE", ""),
    ("VERTEX_POSITIONS", ""),
    ("VERTEX_NORMALS", ""),
    ("VERTEX_UVS", ""),
    ("VERTEX_UVS_A", ""),
    ("VERTEX_OUTPUT_INSTANCE_INDEX", ""),
    ("VIEW_PROJECTION_PERSPECTIVE", ""),
    ("SHADOW_FILTER_METHOD_HARDWARE_2X2", ""),
    ("AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_3", ""),
    ("AVAILABLE_STORAGE_BUFFER_BINDINGS__GE_6", ""),
    ("MATERIAL_BIND_GROUP", "3"),
    ("AVAILABLE_STORAGE_BUFFER_BINDINGS", "8"),
    ("MAX_DIRECTIONAL_LIGHTS", "10"),
    ("MAX_CASCADES_PER_LIGHT", "4"),
    ("MAX_RECT_LIGHTS", "8"),
    ("SCREEN_SPACE_SPECULAR_TRANSMISSION_BLUR_TAPS", "8"),
    ("TONEMAPPING_LUT_TEXTURE_BINDING_INDEX", "118"),
    ("TONEMAPPING_LUT_SAMPLER_BINDING_INDEX", "119"),
    ("SORTED_FRAGMENT_MAX_COUNT", "8"),
    ("LAYER_COUNT", "8"),
    ("TONEMAP_METHOD_REINHARD_LUMINANCE", ""),
];

/// Records in `parts` the defines in force: the user's, over the engine's if the shader is Bevy's.
pub(super) fn settle_defines(input: &Input, parts: &mut Parts) {
    let is_in_bevy =
        |folder: &Path| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with("bevy_"));
    let is_bevys = input.text.contains("bevy_")
        || input.text.contains("MATERIAL_BIND_GROUP")
        || ancestors(input.path).iter().any(|folder| is_in_bevy(folder));
    let mut defines = BTreeMap::new();
    if is_bevys {
        parts.hints.home = Home::Bevy;
        defines.extend(DEFINES.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }
    for (name, value) in &input.options.defines {
        // Turning on one of the engine's numbers again gives it its own value.
        if !value.is_empty() || !defines.contains_key(name) {
            defines.insert(name.clone(), value.clone());
        }
    }
    defines.retain(|_, value| value != "false");
    parts.defines = defines;
}

/// Defines the flags under which an imported file declares the name that `failure` is about. Returns
/// whether any is new.
pub(super) fn turn_on_what_is_missing(failure: &Diagnostic, parts: &Parts, options: &mut Options) -> bool {
    let first_line = failure.message.lines().next().unwrap_or_default();
    let Some(name) = first_line.split('`').skip(1).step_by(2).last() else { return false };
    let is_new = |flag: &&str| !parts.defines.contains_key(*flag) && !options.defines.contains_key(*flag);
    let candidates = parts.sources.files().skip(1).flat_map(|source| flags_around(source.text(), name));
    let wanted = candidates
        .map(|flags| flags.into_iter().filter(is_new).collect::<Vec<_>>())
        .filter(|flags| !flags.is_empty())
        .min_by_key(Vec::len);
    options.defines.extend(wanted.iter().flatten().map(|&flag| (flag.to_owned(), String::new())));
    wanted.is_some()
}

/// For each declaration of `name`, the flags of the `#ifdef`s around it, or of the `@if` before it.
fn flags_around<'a>(text: &'a str, name: &str) -> Vec<Vec<&'a str>> {
    let spellings = [format!("fn {name}("), format!(" {name}:"), format!("struct {name} ")];
    let (mut open, mut attribute, mut found) = (Vec::new(), None, Vec::new());
    for line in text.lines() {
        let stated = line.split_once("@if(").and_then(|(_, rest)| rest.split([')', ' ']).next());
        attribute = stated.filter(|flag| !flag.starts_with('!')).or(attribute);
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["#ifdef", flag, ..] => open.push(Some(flag)),
            ["#if" | "#ifndef", ..] => open.push(None),
            ["#else", ..] => open.last_mut().into_iter().for_each(|flag| *flag = None),
            ["#endif", ..] => _ = open.pop(),
            _ if spellings.iter().any(|spelling| line.contains(spelling)) => {
                found.push(open.iter().copied().chain([attribute]).flatten().collect())
            }
            _ => {}
        }
        attribute.take_if(|_| line.contains([';', ',', '{']));
    }
    found
}

/// The folders around a file, nearest first. Relative ones stay so as far as they go.
pub(super) fn ancestors(path: &Path) -> Vec<PathBuf> {
    let near: Vec<_> = path.ancestors().skip(1).map(Path::to_owned).collect();
    let outermost = near
        .last()
        .and_then(|folder| std::path::absolute(Path::new(".").join(folder)).ok())
        .unwrap_or_default();
    let far: Vec<_> = crate::files::tidy(&outermost).ancestors().skip(1).map(Path::to_owned).collect();
    [near, far].concat()
}

pub(super) fn assets_folder(path: &Path) -> Option<PathBuf> {
    let is_assets = |folder: &PathBuf| {
        std::path::absolute(Path::new(".").join(folder)).is_ok_and(|whole| whole.ends_with("assets"))
    };
    ancestors(path).into_iter().find(is_assets)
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
