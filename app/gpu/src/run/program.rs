//! A plan, compiled into pipelines.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use naga::back::PipelineConstants;
use shaderscope_inspect::{Diagnostic, Inspection};

use super::draw::DrawStep;
use super::layout::Layout;
use super::overrides::overrides;
use super::probe;
use crate::passes::{self, Budget, Loops, Outputs, Slot};
use crate::plan::{Plan, Stage};
use crate::scene::{MeshChoice, Pipeline};
use crate::{Gpu, Scene};

pub(super) struct ComputeStep {
    pub(super) pipeline: wgpu::ComputePipeline,
    pub(super) layout: Layout,
    pub(super) workgroup_size: [u32; 3],
}

pub(super) struct Program {
    pub(super) plan: Plan,
    pub(super) computes: Vec<ComputeStep>,
    pub(super) draw: Option<DrawStep>,
    pub(super) budget: Budget,
    pub(super) loops: Loops,
    pub(super) probes: RefCell<Vec<Rc<probe::Pipeline>>>,
    shaders: Vec<Arc<Inspection>>,
    choices: Choices,
}

/// The parts of a scene that a program depends on.
#[derive(PartialEq)]
struct Choices {
    pipeline: Pipeline,
    mesh: Option<MeshChoice>,
    overrides: Vec<PipelineConstants>,
}

impl Choices {
    fn new(plan: &Plan, scene: &Scene) -> Self {
        let overrides = plan.stages().map(|stage| overrides(stage, scene).constants).collect();
        Self { pipeline: scene.pipeline.clone(), mesh: scene.mesh.clone(), overrides }
    }
}

/// Compiles the stages of one program, and numbers their loops.
pub(super) struct Compiler<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) scene: &'a Scene,
    budget: Budget,
    loops: Loops,
}

impl Compiler<'_> {
    /// Also returns the workgroup size, which overrides may decide.
    pub(super) fn compile(
        &mut self,
        stage: &Stage,
        slots: &[Slot],
        outputs: &Outputs,
    ) -> Result<(wgpu::ShaderModule, [u32; 3]), Diagnostic> {
        let mut module = passes::isolate(stage, slots, &overrides(stage, self.scene).constants)?;
        passes::instrument(&mut module, stage, outputs, self.budget, &mut self.loops);
        let workgroup_size = module.entry_points[0].workgroup_size;
        let shader = self.gpu.shader(module);
        self.gpu.check().map_err(|error| error.at(stage.location()))?;
        Ok((shader, workgroup_size))
    }
}

impl Program {
    pub(super) fn new(
        gpu: &Gpu,
        plan: Plan,
        shaders: &[Arc<Inspection>],
        scene: &Scene,
    ) -> Result<Self, Diagnostic> {
        let mut compiler =
            Compiler { gpu, scene, budget: Budget::for_adapter(&gpu.info), loops: Loops::default() };
        let mut computes = Vec::new();
        for stage in &plan.computes {
            let (layout, slots) = Layout::new(gpu, &plan, &[stage]);
            let (module, workgroup_size) = compiler.compile(stage, &slots[0], &Outputs::BuiltIns)?;
            let pipeline = gpu.compute_pipeline(&layout.pipeline, &module)?;
            gpu.check().map_err(|error| error.at(stage.location()))?;
            computes.push(ComputeStep { pipeline, layout, workgroup_size });
        }
        let draw = plan.draw.as_ref().map(|draw| DrawStep::new(&mut compiler, &plan, draw)).transpose()?;
        let Compiler { budget, loops, .. } = compiler;
        Ok(Self {
            choices: Choices::new(&plan, scene),
            plan,
            computes,
            draw,
            budget,
            loops,
            probes: RefCell::default(),
            shaders: shaders.to_vec(),
        })
    }

    pub(super) fn is_for(&self, shaders: &[Arc<Inspection>], scene: &Scene) -> bool {
        self.shaders.iter().map(Arc::as_ptr).eq(shaders.iter().map(Arc::as_ptr))
            && self.choices == Choices::new(&self.plan, scene)
    }

    /// The files that were opened, and any that a partner came from.
    pub(super) fn all_shaders(&self) -> impl Iterator<Item = &Arc<Inspection>> {
        self.shaders.iter().chain(self.plan.stages().map(|stage| &stage.shader))
    }
}
