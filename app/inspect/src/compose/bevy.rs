//! The defines that Bevy supplies to its shaders.

use std::collections::BTreeMap;
use std::path::Path;

use crate::front_end::{Input, Parts};
use crate::paths::ancestors;
use crate::{Diagnostic, Home, Options};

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
    let Some(name) = failure.quoted_names().last() else { return false };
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
