//! The stages that we write to complete a pipeline.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use naga::Interpolation;
use shaderscope_inspect::{Code, Diagnostic, InMemory, Options, inspect};

use super::{Stage, Varying};
use crate::guess::Name;

/// The first entry point of some WGSL of ours.
pub(crate) fn compile(source: &str) -> Result<Stage, Diagnostic> {
    let path = Path::new("stand-in.wgsl");
    let shader = Arc::new(inspect(
        path,
        &Options::default(),
        &InMemory::default().with(path, format!("enable f16;\n{source}")),
    ));
    let cause = shader.diagnostics.first().map(|diagnostic| diagnostic.message.as_str()).unwrap_or_default();
    let failed = Diagnostic::error(
        Code::Unsupported,
        format!("the preview cannot write a stage to match this one: {cause}"),
    );
    Stage::all_in(&shader).next().map(|stage| Stage { is_stand_in: true, ..stage }).ok_or(failed)
}

/// Interpolation only has to be valid here. The vertex stage is later given the fragment stage's.
fn declaration(varying: &Varying) -> String {
    let is_flat = !varying.leaf.is_float() || varying.interpolation == Some(Interpolation::Flat);
    let interpolation = if is_flat { "@interpolate(flat)" } else { "" };
    format!("@location({0}) {interpolation} v{0}: {1}", varying.location, varying.leaf.type_name())
}

/// Passes on an attribute for each of the fragment shader's inputs, and takes the clip position from
/// the location after theirs.
pub(super) fn vertex_for(fragment: &Stage) -> Result<Stage, Diagnostic> {
    let inputs = fragment.inputs();
    let (mut members, mut parameters, mut values) = (String::new(), String::new(), String::new());
    for (index, input) in inputs.iter().enumerate() {
        _ = write!(members, "{}, ", declaration(input));
        _ = write!(parameters, "@location({index}) a{index}: {}, ", input.leaf.type_name());
        _ = write!(values, "a{index}, ");
    }
    compile(&format!(
        "struct Out {{ {members} @builtin(position) clip: vec4f }}
         @vertex fn stand_in({parameters} @location({}) clip: vec4f) -> Out {{ return Out({values} clip); }}",
        inputs.len()
    ))
}

/// Shows one of the vertex shader's outputs, or else the shape of its triangles.
pub(super) fn fragment_for(vertex: &Stage, chosen: Option<Varying>) -> Result<Stage, Diagnostic> {
    let rank = |output: &Varying| {
        let likely = ["*color *colour", "norm", "*uv *tex", "*pos"]
            .iter()
            .position(|words| Name::new(&output.name).matches(words));
        (likely.unwrap_or(4), !output.leaf.is_float())
    };
    let Some(shown) = chosen.or_else(|| vertex.outputs().into_iter().min_by_key(rank)) else {
        return compile(
            "@fragment fn stand_in(@builtin(position) at: vec4f) -> @location(0) vec4f {
                let normal = normalize(vec3f(vec2f(dpdx(1.0 / at.w), dpdy(1.0 / at.w)) * at.w, 0.002));
                return vec4f(vec3f(0.55 + 0.4 * dot(normal, vec3f(-0.4, -0.6, 0.69))), 1.0);
            }",
        );
    };
    compile(&format!(
        "@fragment fn stand_in({}) -> @location(0) {} {{ return v{}; }}",
        declaration(&shown),
        shown.leaf.type_name(),
        shown.location
    ))
}

/// Draws every pixel that reaches it.
pub(crate) fn solid_fragment() -> Result<Stage, Diagnostic> {
    compile("@fragment fn stand_in() -> @location(0) vec4f { return vec4f(1.0); }")
}
