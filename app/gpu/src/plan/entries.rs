//! Chooses the entry points: those that the user named, and whatever completes them.

use std::sync::Arc;

use naga::ShaderStage;
use naga::valid::GlobalUse;
use shaderscope_inspect::ir::stage_name;
use shaderscope_inspect::{Code, Diagnostic, Files, Inspection, Options, Severity, inspect};

use super::{Draw, Pairing, Stage, pairing, stand_in};
use crate::guess::Name;
use crate::scene::Pipeline;

pub(super) struct Chosen {
    pub(super) computes: Vec<Stage>,
    pub(super) draw: Option<Draw>,
}

pub(super) fn choose(
    shaders: &[Arc<Inspection>],
    choices: &Pipeline,
    pairing: Pairing,
    files: &dyn Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Chosen, Diagnostic> {
    if let Some(missing) = shaders.iter().find_map(|shader| shader.ir.as_ref().err()) {
        return Err(Diagnostic { severity: Severity::Error, ..missing.diagnostic() });
    }
    let all: Vec<_> = shaders.iter().flat_map(|shader| with_other_entries(shader, choices, files)).collect();
    let named = if choices.entries.is_empty() { by_default(&all)? } else { by_name(&all, &choices.entries)? };
    let can_run = |stage: &Stage| {
        [ShaderStage::Vertex, ShaderStage::Fragment, ShaderStage::Compute].contains(&stage.entry().stage)
    };
    if let Some(stage) = named.iter().find(|stage| !can_run(stage)) {
        let message = format!(
            "the preview has no {} stage, which `{}` needs",
            stage_name(stage.entry().stage),
            stage.name()
        );
        return Err(Diagnostic::error(Code::Unsupported, message).at(stage.location()));
    }

    let first = |stage| named.iter().find(|other| other.is(stage)).cloned();
    let (mut vertex, mut fragment) = (first(ShaderStage::Vertex), first(ShaderStage::Fragment));
    match (&vertex, &fragment) {
        (Some(vertex), Some(fragment)) => pairing::check(vertex, fragment)?,
        (None, Some(lone)) if pairing == Pairing::Automatic => {
            vertex = pairing::partner(lone, &all, files, diagnostics)?
        }
        (Some(lone), None) => fragment = pairing::partner(lone, &all, files, diagnostics)?,
        _ => {}
    }

    let shown = |stage: &Stage| {
        stage
            .outputs()
            .into_iter()
            .find(|output| choices.output.as_deref().is_some_and(|name| output.is_called(name)))
    };
    let draw = match (vertex, fragment) {
        (None, None) => None,
        (None, Some(fragment)) => Some(Draw { vertex: stand_in::vertex_for(&fragment)?, fragment }),
        (Some(vertex), Some(fragment)) if shown(&fragment).is_some() || shown(&vertex).is_none() => {
            Some(Draw { vertex, fragment })
        }
        (Some(vertex), _) => {
            Some(Draw { fragment: stand_in::fragment_for(&vertex, shown(&vertex))?, vertex })
        }
    };

    let mut computes: Vec<_> = named.iter().filter(|stage| stage.is(ShaderStage::Compute)).cloned().collect();
    if choices.entries.is_empty() {
        computes = feeding_computes(&all, computes.first(), draw.as_ref());
    }
    Ok(Chosen { computes, draw })
}

/// An HLSL file is compiled once for each entry point. Only those that may be needed are.
fn with_other_entries(shader: &Arc<Inspection>, choices: &Pipeline, files: &dyn Files) -> Vec<Stage> {
    use shaderscope_inspect::Stage::{Fragment, Vertex};
    let is_partner =
        |stage| matches!((shader.stage, stage), (Some(Vertex), Fragment) | (Some(Fragment), Vertex));
    let needed = shader
        .other_entries
        .iter()
        .filter(|(name, stage)| choices.entries.contains(name) || is_partner(*stage));
    let compile = |(name, stage): &(String, _)| {
        let options =
            Options { entries: vec![name.clone()], stage: Some(*stage), ..shader.options.for_sibling() };
        Arc::new(inspect(&shader.path, &options, files))
    };
    std::iter::once(shader.clone())
        .chain(needed.map(compile))
        .flat_map(|shader| Stage::all_in(&shader))
        .collect()
}

fn by_name(all: &[Stage], names: &[String]) -> Result<Vec<Stage>, Diagnostic> {
    let mut named: Vec<Stage> = Vec::new();
    for name in names {
        // Two files may each have a `main`.
        let matching: Vec<_> = all.iter().filter(|stage| stage.name() == name).cloned().collect();
        if matching.is_empty() {
            let available: Vec<_> = all.iter().map(Stage::name).collect();
            let available = if available.is_empty() { "none".to_owned() } else { available.join(", ") };
            return Err(Diagnostic::error(
                Code::Input,
                format!("there is no entry point `{name}`. There is: {available}"),
            ));
        }
        for stage in matching {
            let rival = named.iter().find(|other| other.is(stage.entry().stage) && **other != stage);
            if let Some(rival) = rival.filter(|_| !stage.is(ShaderStage::Compute)) {
                let kind = stage_name(stage.entry().stage);
                let message = format!(
                    "`{}` and `{name}` are both {kind} shaders, and a pipeline has one",
                    rival.name()
                );
                return Err(Diagnostic::error(Code::Input, message));
            }
            named.push(stage);
        }
    }
    Ok(named)
}

/// The entry point that is most likely to show something. A file that was opened for its vertex
/// shader keeps it.
fn by_default(all: &[Stage]) -> Result<Vec<Stage>, Diagnostic> {
    let rank = |stage: &&Stage| {
        let name = Name::new(stage.name());
        let kind = match stage.entry().stage {
            ShaderStage::Fragment if !stage.outputs().is_empty() => 0,
            ShaderStage::Vertex if !stage.inputs().is_empty() => 1,
            ShaderStage::Compute => 2,
            ShaderStage::Fragment => 3,
            ShaderStage::Vertex => 4,
            _ => 5,
        };
        let is_other_entry = !stage.shares_file_with(&all[0]) && stage.shader.path == all[0].shader.path;
        (
            is_other_entry,
            kind,
            stage.sets_up() || name.matches("shadow depth pick debug wire prepass"),
            !name.matches("main"),
        )
    };
    let none = || Diagnostic::error(Code::Unsupported, "there is no entry point, so there is nothing to run");
    Ok(vec![all.iter().min_by_key(rank).ok_or_else(none)?.clone()])
}

/// For a drawing, the compute shaders that write what it reads. For a compute shader, those that set it up.
fn feeding_computes(all: &[Stage], main: Option<&Stage>, draw: Option<&Draw>) -> Vec<Stage> {
    let readers: Vec<_> =
        main.into_iter().chain(draw.iter().flat_map(|draw| [&draw.vertex, &draw.fragment])).collect();
    let feeds = |writer: &Stage| {
        let mut written = writer.used_globals().filter(|&(handle, global)| {
            global.binding.is_some() && writer.info()[handle].contains(GlobalUse::WRITE)
        });
        written.any(|(handle, _)| {
            let name = writer.names().global(handle);
            readers.iter().any(|reader| {
                reader.used_globals().any(|(read, _)| {
                    reader.info()[read].contains(GlobalUse::READ) && reader.names().global(read) == name
                })
            })
        })
    };
    let is_wanted = |stage: &&Stage| {
        stage.is(ShaderStage::Compute) && Some(*stage) != main && (main.is_none() || stage.sets_up())
    };
    let mut computes: Vec<_> =
        all.iter().filter(is_wanted).filter(|stage| feeds(stage)).chain(main).cloned().collect();
    computes.sort_by_key(|stage| !stage.sets_up());
    computes
}

impl Stage {
    /// Among several compute shaders, such a one runs on the first frame only.
    pub(crate) fn sets_up(&self) -> bool {
        Name::new(self.name()).matches("init setup seed")
    }
}
