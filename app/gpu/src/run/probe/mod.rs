//! Values, faults and work, read from the GPU by running a step of the last frame again.

mod ask;
mod copies;
mod field;
mod findings;
mod locate;
mod made_up;
mod pinned;
mod pipeline;
mod subject;
mod trace;

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use naga::ShaderStage;
use serde::Serialize;
use shaderscope_inspect::ir::{FunctionId, Node};
use shaderscope_inspect::{Code, Diagnostic, Inspection};

pub(super) use copies::Copies;
pub use field::{Drawn, Work};
pub use findings::{Finding, Findings, Operand};
pub use pinned::{Pinned, Reading};
pub(super) use pipeline::Pipeline;
pub use subject::{expression_of, valued};
pub use trace::{Step, Trace};

use super::geometry::Geometry;
use super::program::Program;
use super::session::Session;
use super::targets::Targets;
use super::{BufferData, Runner};
use crate::Gpu;
use crate::passes::probe::Purpose;
use crate::plan::Stage;

/// One invocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pin {
    /// From the picture's top left. Without a drawing, it is the invocation at that place.
    Pixel([u32; 2]),
    /// Its index, and its instance.
    Vertex([u32; 2]),
    Invocation([u32; 3]),
}

impl Pin {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Pixel(_) => "pixel",
            Self::Vertex(_) => "vertex",
            Self::Invocation(_) => "compute invocation",
        }
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pixel([x, y]) => write!(f, "pixel {x},{y}"),
            Self::Vertex([index, 0]) => write!(f, "vertex {index}"),
            Self::Vertex([index, instance]) => write!(f, "vertex {index} of instance {instance}"),
            Self::Invocation([x, y, z]) => write!(f, "invocation {x},{y},{z}"),
        }
    }
}

/// Which of the times that an expression ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hit {
    /// Counted from 0.
    Nth(u32),
    #[default]
    Last,
}

impl Hit {
    fn limit(self) -> u32 {
        match self {
            Self::Nth(index) => index.saturating_add(1),
            Self::Last => u32::MAX,
        }
    }

    fn is_among(self, hits: u32) -> bool {
        match self {
            Self::Nth(index) => index < hits,
            Self::Last => hits > 0,
        }
    }
}

/// One of the user's entry points that the preview runs.
#[derive(Clone, PartialEq)]
pub struct ProbedStage(Stage);

impl ProbedStage {
    pub fn name(&self) -> &str {
        self.0.name()
    }

    pub fn kind(&self) -> ShaderStage {
        self.0.entry().stage
    }

    pub fn shader(&self) -> &Arc<Inspection> {
        &self.0.shader
    }

    /// Whether `node` of `shader` lies in this entry point or in a function that it calls.
    pub fn reaches(&self, shader: &Arc<Inspection>, node: Node) -> bool {
        Arc::ptr_eq(shader, self.shader())
            && node.function().is_some_and(|function| self.functions().contains(&function))
    }

    pub fn function_name(&self, function: FunctionId) -> String {
        self.0.ir().names().function(function).to_string()
    }

    pub fn functions(&self) -> Vec<FunctionId> {
        subject::called_by(self.0.ir(), FunctionId::Entry(self.0.index))
    }
}

pub struct Prober<'a> {
    gpu: &'a Gpu,
    program: &'a Program,
    session: &'a Session,
    stage: Stage,
    /// As the step found them.
    before: &'a Copies,
    scratch: Copies,
    drawing: Option<(&'a Geometry, Targets)>,
    workgroups: [u32; 3],
    workgroup_size: [u32; 3],
    stopped: OnceCell<Diagnostic>,
}

impl Runner {
    /// Has each frame from now on keep a copy of what it overwrites, which probing needs.
    pub fn allow_probes(&mut self) {
        self.allows_probes = true;
    }

    /// Those that ran in the last frame, in order. With a pin, only those that have such invocations.
    pub fn probed_stages(&self, pin: Option<Pin>) -> Vec<ProbedStage> {
        let Ok((Program { plan, .. }, session)) = self.ready() else { return Vec::new() };
        let has_pin = |stage: &Stage| match pin {
            None => true,
            Some(Pin::Pixel(_)) if plan.draw.is_some() => stage.is(ShaderStage::Fragment),
            Some(Pin::Vertex(_)) => stage.is(ShaderStage::Vertex),
            Some(Pin::Pixel(_) | Pin::Invocation(_)) => stage.is(ShaderStage::Compute),
        };
        plan.stages()
            .filter(|stage| !stage.is_stand_in && session.runs_this_frame(plan, stage) && has_pin(stage))
            .cloned()
            .map(ProbedStage)
            .collect()
    }

    /// Looks into the last frame. Pipelines are built on first need, and kept until the shader changes.
    pub fn probe<T>(
        &self,
        stage: &ProbedStage,
        look: impl FnOnce(&Prober) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let ((program, session), gpu, stage) = (self.ready()?, &self.gpu, stage.0.clone());
        let (step, stages) = program.plan.step_of(&stage);
        let before = session
            .before
            .get(&step)
            .ok_or_else(|| Diagnostic::error(Code::Internal, "no frame has run that could be probed"))?;
        gpu.guarded(|| {
            let targets = || {
                Targets::new(
                    gpu,
                    pipeline::record_targets(),
                    session.setting.moment.size,
                    program.plan.convention,
                )
            };
            look(&Prober {
                gpu,
                program,
                session,
                before,
                scratch: Copies::new(gpu, &program.plan, &stages, &session.bindings.items),
                drawing: session
                    .drawing
                    .as_ref()
                    .filter(|_| !stage.is(ShaderStage::Compute))
                    .map(|drawing| (&drawing.geometry, targets())),
                workgroups: session.dispatches.get(step).map_or([0; 3], |(_, workgroups)| *workgroups),
                workgroup_size: program.computes.get(step).map_or([1; 3], |compute| compute.workgroup_size),
                stage: stage.clone(),
                stopped: OnceCell::new(),
            })
        })
    }
}

impl Prober<'_> {
    fn pipeline(&self, purpose: Purpose) -> Result<Rc<Pipeline>, Diagnostic> {
        let mut built = self.program.probes.borrow_mut();
        if let Some(found) = built.iter().find(|other| other.stage == self.stage && other.purpose == purpose)
        {
            return Ok(found.clone());
        }
        let pipeline =
            Rc::new(Pipeline::new(self.gpu, self.program, &self.session.scene, &self.stage, purpose)?);
        built.push(pipeline.clone());
        Ok(pipeline)
    }

    fn may_discard(&self) -> bool {
        self.stage.is(ShaderStage::Fragment) && self.stage.may_discard()
    }

    /// How many vertices and instances, or invocations, or pixels there are.
    pub fn extent(&self) -> [u32; 3] {
        let [width, height] = self.session.setting.moment.size;
        match &self.drawing {
            Some((geometry, _)) if self.stage.is(ShaderStage::Vertex) => {
                [geometry.distinct_vertices, geometry.instances, 1]
            }
            Some(_) => [width, height, 1],
            None => [0, 1, 2].map(|axis| self.workgroups[axis] * self.workgroup_size[axis]),
        }
    }

    /// If a loop had to be stopped in what has been asked so far, the values after it are not real.
    pub fn stopped_loop(&self) -> Option<&Diagnostic> {
        self.stopped.get()
    }

    /// The writable buffers, as the last run of the probed shader left its copies of them.
    pub fn buffers(&self) -> Result<Vec<BufferData>, Diagnostic> {
        super::bindings::read_buffers(self.gpu, &self.program.plan, &self.scratch.items)
    }
}
