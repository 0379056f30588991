//! What to run: which entry points, in which order, and with which resources.

mod entries;
mod pairing;
mod resources;
mod stage;
mod stand_in;
mod vertex_index;

use std::sync::Arc;

use shaderscope_inspect::ir::FunctionId;
use shaderscope_inspect::uniformity::refusal_to_dispatch;
use shaderscope_inspect::{Diagnostic, Files, Home, Inspection};

pub(crate) use resources::{Access, Kind, Resource, Resources, TextureKind, Use};
pub(crate) use stage::{Stage, Varying};
pub(crate) use stand_in::{compile, solid_fragment};
pub(crate) use vertex_index::{IndexUse, index_use};

use crate::Convention;
use crate::scene::Pipeline;

#[derive(Clone)]
pub(crate) struct Draw {
    pub(crate) vertex: Stage,
    pub(crate) fragment: Stage,
}

pub(crate) struct Plan {
    pub(crate) home: Home,
    pub(crate) convention: Convention,
    pub(crate) computes: Vec<Stage>,
    pub(crate) draw: Option<Draw>,
    pub(crate) resources: Resources,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Whether a fragment shader may be paired with a vertex shader that the user did not name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pairing {
    Automatic,
    StandIn,
}

impl Plan {
    pub(crate) fn new(
        shaders: &[Arc<Inspection>],
        choices: &Pipeline,
        pairing: Pairing,
        files: &dyn Files,
    ) -> Result<Self, Diagnostic> {
        let mut diagnostics = Vec::new();
        let chosen = entries::choose(shaders, choices, pairing, files, &mut diagnostics)?;
        let refusal = |stage: &Stage| refusal_to_dispatch(&stage.shader, FunctionId::Entry(stage.index));
        if !choices.allows_divergent_barriers
            && let Some(refusal) = chosen.computes.iter().find_map(refusal)
        {
            return Err(refusal);
        }
        let home = shaders[0].hints.home;
        let convention = choices.convention.unwrap_or_else(|| Convention::of(home));
        let mut plan = Self {
            home,
            convention,
            computes: chosen.computes,
            draw: chosen.draw,
            resources: Resources::default(),
            diagnostics,
        };
        plan.resources = Resources::of(plan.stages())?;
        Ok(plan)
    }

    /// Each dispatch is a step, and so is the draw. Returns the number of the stage's step, and all its stages.
    pub(crate) fn step_of<'a>(&'a self, stage: &'a Stage) -> (usize, Vec<&'a Stage>) {
        match self
            .computes
            .iter()
            .position(|compute| std::ptr::eq(compute, stage))
            .or_else(|| self.computes.iter().position(|compute| compute == stage))
        {
            Some(step) => (step, vec![stage]),
            None => (self.computes.len(), self.stages().skip(self.computes.len()).collect()),
        }
    }

    /// In the order in which they run.
    pub(crate) fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.computes.iter().chain(self.draw.iter().flat_map(|draw| [&draw.vertex, &draw.fragment]))
    }
}
