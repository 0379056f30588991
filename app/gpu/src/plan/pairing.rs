//! Finds a vertex shader's fragment shader, or the reverse: by interface, and then by name.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use naga::{Interpolation, ShaderStage};
use shaderscope_inspect::ir::stage_name;
use shaderscope_inspect::{Code, Diagnostic, Files, Language, Severity, decode_text, inspect};

use super::{Stage, Varying};
use crate::guess::Name;

/// How many neighbouring files are searched, those with the closest names first.
const SIBLINGS_SEARCHED: usize = 48;
const COMPILED_SIBLINGS_SEARCHED: usize = 6;

pub(super) fn check(vertex: &Stage, fragment: &Stage) -> Result<(), Diagnostic> {
    // Only WebGPU wants both sides to name the same interpolation.
    let is_strict = vertex.shader.language == Language::Wgsl && fragment.shader.language == Language::Wgsl;
    let mode = |varying: &Varying| {
        format!("{:?}", varying.interpolation.unwrap_or(Interpolation::Perspective)).to_lowercase()
    };
    for input in fragment.inputs() {
        let (wanted, given) = match fragment.source_of(&input, vertex) {
            None => (input.leaf.type_name(), "nothing".to_owned()),
            Some(output) if output.leaf.scalar != input.leaf.scalar || output.leaf.rows < input.leaf.rows => {
                (input.leaf.type_name(), output.leaf.type_name())
            }
            Some(output) if is_strict && mode(&output) != mode(&input) => {
                (format!("a {} value", mode(&input)), format!("a {} one", mode(&output)))
            }
            Some(_) => continue,
        };
        let message = format!(
            "`{}` reads {wanted} at location {} (`{}`), but `{}` writes {given} there",
            fragment.name(),
            input.location,
            input.name,
            vertex.name()
        );
        let diagnostic = Diagnostic::error(Code::Validation, message).at(fragment.location());
        return Err(
            diagnostic.also(format!("writes {given} at location {}", input.location), vertex.location())
        );
    }
    Ok(())
}

/// `opened` holds the entry points of the files that the user gave.
pub(super) fn partner(
    lone: &Stage,
    opened: &[Stage],
    files: &dyn Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Option<Stage>, Diagnostic> {
    let wanted = if lone.is(ShaderStage::Vertex) { ShaderStage::Fragment } else { ShaderStage::Vertex };
    let in_order = |other: &Stage| {
        if lone.is(ShaderStage::Vertex) {
            (lone.clone(), other.clone())
        } else {
            (other.clone(), lone.clone())
        }
    };
    let fits = |other: &Stage| {
        let (vertex, fragment) = in_order(other);
        check(&vertex, &fragment)
    };
    let best = |candidates: &[Stage]| {
        let rank = |other: &&Stage| {
            let (vertex, fragment) = in_order(other);
            Reverse(likeness(&vertex, &fragment))
        };
        let mut ranked: Vec<_> = candidates.iter().collect();
        ranked.sort_by_cached_key(rank);
        ranked.iter().find(|other| fits(other).is_ok()).or(ranked.first()).map(|&other| other.clone())
    };

    let mut candidates: Vec<_> = opened.iter().filter(|stage| stage.is(wanted)).cloned().collect();
    let is_given = candidates.iter().any(|other| other.shader.path != lone.shader.path);
    if is_given {
        candidates.retain(|other| other.shader.path != lone.shader.path);
    } else if candidates.is_empty() {
        candidates = siblings(lone, wanted, files);
        // A file of another name is a partner only if a real interface says so.
        candidates.retain(|other| {
            let (vertex, fragment) = in_order(other);
            stem(&other.shader.path) == stem(&lone.shader.path) || is_exact_match(&vertex, &fragment)
        });
    }
    let Some(found) = best(&candidates) else { return Ok(None) };
    match fits(&found) {
        Ok(()) => Ok(Some(found)),
        Err(mismatch) if is_given => Err(mismatch),
        Err(mismatch) => {
            let message = format!("{}, so a stand-in {} stage is used", mismatch.message, stage_name(wanted));
            diagnostics.push(Diagnostic { severity: Severity::Warning, message, ..mismatch });
            Ok(None)
        }
    }
}

fn is_exact_match(vertex: &Stage, fragment: &Stage) -> bool {
    let (outputs, inputs) = (vertex.outputs(), fragment.inputs());
    let is_written =
        |input: &Varying| fragment.source_of(input, vertex).is_some_and(|output| output.leaf == input.leaf);
    let is_namesake = |input: &Varying| outputs.iter().any(|output| output.name == input.name);
    !inputs.is_empty()
        && inputs.iter().all(is_written)
        && (inputs.len() == outputs.len() || inputs.iter().all(is_namesake))
        && check(vertex, fragment).is_ok()
}

/// Higher is likelier.
fn likeness(vertex: &Stage, fragment: &Stage) -> impl Ord + use<> {
    let (outputs, inputs) = (vertex.outputs(), fragment.inputs());
    let namesakes =
        inputs.iter().filter(|input| outputs.iter().any(|output| output.name == input.name)).count();
    let same_struct =
        inputs.first().zip(outputs.first()).is_some_and(|(input, output)| input.parent == output.parent);
    let words = |stage: &Stage| {
        let mut words = Name::new(&format!("{} {}", stem(&stage.shader.path), stage.name())).words().to_vec();
        words.retain(|word| {
            !["vs", "fs", "ps", "vert", "frag", "vertex", "fragment", "main"].contains(&word.as_str())
        });
        words
    };
    let (first, second) = (words(vertex), words(fragment));
    let shared = first.iter().filter(|word| second.contains(word)).count();
    let same_stem = stem(&vertex.shader.path) == stem(&fragment.shader.path);
    (
        same_stem,
        same_struct,
        namesakes,
        shared,
        Reverse(first.len() + second.len()),
        inputs.len() == outputs.len(),
    )
}

/// `water` for `water.vert.wgsl` and for `water_fs.wgsl`.
fn stem(path: &Path) -> String {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let stages = ["vs", "fs", "ps", "vert", "frag", "vertex", "fragment", "glsl", "hlsl", "slang"];
    let parts: Vec<_> =
        name.split(['.', '_', '-']).filter(|part| !stages.contains(&part.to_lowercase().as_str())).collect();
    parts.join("_")
}

impl Stage {
    fn named_in(path: &Path) -> Option<ShaderStage> {
        use shaderscope_inspect::Stage as Named;
        Named::from_path(path).map(|named| match named {
            Named::Vertex => ShaderStage::Vertex,
            Named::Fragment => ShaderStage::Fragment,
            _ => ShaderStage::Compute,
        })
    }
}

fn siblings(lone: &Stage, wanted: ShaderStage, files: &dyn Files) -> Vec<Stage> {
    let own = &lone.shader.path;
    let has_interface = !if lone.is(ShaderStage::Vertex) { lone.outputs() } else { lone.inputs() }.is_empty();
    let mut paths = files.list(own.parent().unwrap_or(Path::new("")));
    paths.retain(|path| path != own && Language::from_path(path) == Language::from_path(own));
    paths.retain(|path| Stage::named_in(path).is_none_or(|stage| stage == wanted));
    paths.retain(|path| has_interface || stem(path) == stem(own));
    paths.sort_by_cached_key(|path| {
        Reverse(stem(path).chars().zip(stem(own).chars()).take_while(|(a, b)| a == b).count())
    });
    // Compiling is slow outside WGSL, and there a namesake settles it.
    let is_wgsl = matches!(lone.shader.language, Language::Wgsl | Language::Wesl);
    let namesakes = paths.iter().filter(|path| stem(path) == stem(own)).count();
    paths.sort_by_key(|path| stem(path) != stem(own));
    paths.truncate(match () {
        () if is_wgsl => SIBLINGS_SEARCHED,
        () if namesakes > 0 => namesakes.min(COMPILED_SIBLINGS_SEARCHED),
        () => COMPILED_SIBLINGS_SEARCHED,
    });

    let attribute = |stage| format!("@{}", stage_name(stage));
    let may_be_half = |path: &Path| {
        !is_wgsl || files.read(path).is_ok_and(|bytes| decode_text(&bytes).contains(&attribute(wanted)))
    };
    let shaders = paths
        .iter()
        .filter(|path| may_be_half(path))
        .map(|path| Arc::new(inspect(path, &lone.shader.options.for_sibling(), files)));
    shaders.flat_map(|shader| Stage::all_in(&shader)).filter(|stage| stage.is(wanted)).collect()
}
