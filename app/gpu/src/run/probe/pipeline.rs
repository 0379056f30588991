//! The pipeline in which one stage is probed.

use naga::{Scalar, ShaderStage};
use shaderscope_inspect::Diagnostic;

use crate::data::Leaf;
use crate::passes::probe::{self, Purpose, Sites};
use crate::passes::{self, Loops, Outputs};
use crate::plan::{Stage, Varying, compile};
use crate::run::draw::State;
use crate::run::layout::Layout;
use crate::run::overrides::overrides;
use crate::run::program::Program;
use crate::scene::Blend;
use crate::{Gpu, Scene};

/// Draws a probed vertex shader's records.
const PASS_ON: &str = "struct Record { @location(0) words: vec4u, @location(1) counts: vec4u }
    @fragment fn pass_on(@location(0) value: vec4f, @location(1) @interpolate(flat) counts: vec4u) -> Record {
        return Record(bitcast<vec4u>(value), counts);
    }";

pub(super) enum Runs {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

pub(in crate::run) struct Pipeline {
    pub(super) stage: Stage,
    pub(super) purpose: Purpose,
    pub(super) runs: Runs,
    pub(super) layout: Layout,
    pub(super) query_layout: wgpu::BindGroupLayout,
    pub(super) sites: Sites,
    pub(super) loops: Loops,
}

/// The two halves of a record.
pub(super) fn record_targets() -> Vec<Varying> {
    let leaf = Leaf { scalar: Scalar::U32, rows: 4, columns: 1, is_atomic: false };
    let half = |location| Varying {
        name: String::new(),
        parent: String::new(),
        location,
        leaf,
        interpolation: None,
        sampling: None,
    };
    vec![half(0), half(1)]
}

fn query_layout(gpu: &Gpu, stage: &Stage) -> wgpu::BindGroupLayout {
    let entry = |binding, ty, has_dynamic_offset| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: Layout::visibility(stage),
        count: None,
        ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None },
    };
    let entries = &[
        entry(0, wgpu::BufferBindingType::Storage { read_only: true }, true),
        entry(1, wgpu::BufferBindingType::Storage { read_only: false }, false),
    ];
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

impl Pipeline {
    pub(super) fn new(
        gpu: &Gpu,
        program: &Program,
        scene: &Scene,
        stage: &Stage,
        purpose: Purpose,
    ) -> Result<Self, Diagnostic> {
        let (plan, stages) = (&program.plan, program.plan.step_of(stage).1);
        let (mut layout, slots) = Layout::new(gpu, plan, &stages);
        let query_layout = query_layout(gpu, stage);
        layout.add_group(gpu, &query_layout);

        let slots = &slots[usize::from(stage.is(ShaderStage::Fragment))];
        let mut module = passes::isolate(stage, slots, &overrides(stage, scene).constants)?;
        let outputs = if stage.is(ShaderStage::Vertex) {
            Outputs::Vertex { read: Vec::new(), convention: plan.convention }
        } else {
            Outputs::BuiltIns
        };
        // The plain vertex stage goes on reporting its loops by the program's numbers.
        let mut loops = program.loops.clone();
        let sites = probe::instrument(&mut module, stage, purpose, &outputs, program.budget, &mut loops)?;
        let probed = gpu.shader(module);
        gpu.check()?;

        let runs = match program.draw.as_ref().filter(|_| !stage.is(ShaderStage::Compute)) {
            None => Runs::Compute(gpu.compute_pipeline(&layout.pipeline, &probed)?),
            Some(step) => {
                let mut vertex = step.vertex.clone();
                vertex.layout = layout.clone();
                let fragment = if stage.is(ShaderStage::Vertex) {
                    vertex.module = probed;
                    gpu.shader(compile(PASS_ON)?.ir().module.clone())
                } else {
                    probed
                };
                Runs::Render(vertex.pipeline(
                    gpu,
                    &fragment,
                    &record_targets(),
                    State { blend: Blend::None, ..step.state },
                )?)
            }
        };
        gpu.check()?;
        Ok(Self { stage: stage.clone(), purpose, runs, layout, query_layout, sites, loops })
    }
}
