//! The module in another language, from naga's back ends.

use naga::back::{glsl, hlsl, msl, wgsl};
use naga::{ArraySize, Module, TypeInner};

use crate::diagnostic::causes;
use crate::ir::{Ir, stage_name};
use crate::lower::{self, Lowered};
use crate::{Choice, Code, Diagnostic, choices, guard, limits};

choices! {
    Target { Wgsl = "wgsl", Glsl = "glsl", Hlsl = "hlsl", Msl = "msl" }
}

type Written = Result<String, Box<dyn std::error::Error>>;

pub(crate) fn translate(ir: &Ir, target: Target) -> Result<String, Diagnostic> {
    let step = format!("naga's {} writer", target.name().to_uppercase());
    let unsupported = |cause: String| Diagnostic::warning(Code::Unsupported, format!("{step}: {cause}"));
    guard::catch(&step, || {
        let commented = |notes: &[String], text: String| {
            notes.iter().map(|note| format!("// {note}\n")).chain([text]).collect::<String>()
        };
        if target == Target::Wgsl {
            let mut module = ir.module.clone();
            let notes = lower::separate_bindings(&mut module, ir);
            let written = wgsl::write_string(&module, &ir.info, wgsl::WriterFlags::empty());
            return Ok(commented(&notes, written.map_err(|error| unsupported(causes(&error).join(": ")))?));
        }
        let (values, mut notes) = lower::stand_in_overrides(&ir.module);
        let mut lowered = lower::lower(ir)?;
        notes.extend(lower::separate_bindings(&mut lowered.module, ir));
        let lowered = lowered.resolve_overrides(&values).map_err(|error| unsupported(error.message))?;
        lowered.check_values(limits::VALUE_BYTES)?;
        if target == Target::Hlsl {
            lowered.check_padding()?;
        }
        let written = match target {
            Target::Hlsl => write_hlsl(&lowered),
            Target::Msl => write_msl(&lowered),
            Target::Glsl | Target::Wgsl => write_glsl(&lowered),
        };
        Ok(commented(&notes, written.map_err(|error| unsupported(causes(&*error).join(": ")))?))
    })?
}

fn binding_array_sizes(module: &Module) -> impl Iterator<Item = ArraySize> {
    module.global_variables.iter().filter_map(|(_, global)| match module.types[global.ty].inner {
        TypeInner::BindingArray { size, .. } => Some(size),
        _ => None,
    })
}

fn write_hlsl(Lowered { module, info }: &Lowered) -> Written {
    if binding_array_sizes(module).any(|size| size == ArraySize::Dynamic) {
        return Err("it has no binding arrays without a length".into());
    }
    let immediates_target = Some(hlsl::BindTarget { space: 15, ..Default::default() });
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_6,
        force_loop_bounding: false,
        immediates_target,
        ..Default::default()
    };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    Ok(text)
}

fn write_msl(Lowered { module, info }: &Lowered) -> Written {
    let options = msl::Options { lang_version: (3, 1), force_loop_bounding: false, ..Default::default() };
    Ok(msl::write_string(module, info, &options, &Default::default())?.0)
}

/// GLSL has one entry point a file, so they follow one another.
fn write_glsl(Lowered { module, info }: &Lowered) -> Written {
    if module.entry_points.is_empty() {
        return Err("GLSL needs an entry point".into());
    }
    if binding_array_sizes(module).next().is_some() {
        return Err("it has no binding arrays".into());
    }
    let options = glsl::Options {
        version: glsl::Version::Desktop(460),
        writer_flags: glsl::WriterFlags::TEXTURE_SHADOW_LOD,
        ..Default::default()
    };
    let mut text = String::new();
    for entry in &module.entry_points {
        if module.entry_points.len() > 1 {
            text += &format!("// The {} shader {}\n", stage_name(entry.stage), entry.name);
        }
        let pipeline = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())?.write()?;
    }
    Ok(text)
}
