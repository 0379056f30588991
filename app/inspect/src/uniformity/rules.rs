//! Which values vary, and which operations mind.
//!
//! WGSL's answers are those of its specification, which decide whether a browser takes the shader.
//! The other languages ask only for what really happens, so theirs are more lenient.

use naga::{AddressSpace, Barrier, Binding, BuiltIn, Interpolation, ShaderStage, Span, StorageAccess};

use super::graph::Scope;
use super::step::Operation;
use crate::Severity;
use crate::wgsl::{Filters, Rule};

#[derive(Default)]
pub(crate) enum Rules {
    Wgsl(Filters),
    /// GLSL, HLSL and SPIR-V.
    #[default]
    Foreign,
}

impl Rules {
    pub(super) fn is_wgsl(&self) -> bool {
        matches!(self, Self::Wgsl(_))
    }

    /// How much it matters if the operation is not uniform, and within what.
    pub(super) fn demand(&self, operation: Operation, span: Span) -> Option<(Severity, Scope)> {
        use Operation::{Barrier, Derivative, Sample, Subgroup, SubgroupBarrier, UniformLoad};
        match (self, operation) {
            (Self::Wgsl(_), Barrier | UniformLoad) => Some((Severity::Error, Scope::Group)),
            (Self::Wgsl(filters), Derivative | Sample) => {
                Some((filters.severity(Rule::Derivative, span)?, Scope::Group))
            }
            (Self::Wgsl(filters), Subgroup | SubgroupBarrier) => {
                Some((filters.severity(Rule::Subgroup, span)?, Scope::Neighbours))
            }
            (Self::Foreign, Barrier | UniformLoad) => Some((Severity::Warning, Scope::Group)),
            (Self::Foreign, Derivative | Sample | SubgroupBarrier) => {
                Some((Severity::Warning, Scope::Neighbours))
            }
            // These are defined over whichever invocations are active.
            (Self::Foreign, Subgroup) => None,
        }
    }

    pub(super) fn barrier(memory: Barrier) -> Operation {
        // naga's reader forgets a barrier's scope, and this is what it makes of `subgroupBarrier()`.
        let everything = Barrier::STORAGE | Barrier::WORK_GROUP | Barrier::TEXTURE;
        if memory.contains(Barrier::SUB_GROUP) || memory.contains(everything) {
            Operation::SubgroupBarrier
        } else {
            Operation::Barrier
        }
    }

    /// Whether a read varies even when every invocation reads the same place.
    pub(super) fn memory_varies(&self, space: AddressSpace) -> bool {
        match space {
            AddressSpace::Function
            | AddressSpace::Uniform
            | AddressSpace::Handle
            | AddressSpace::Immediate => false,
            AddressSpace::Storage { access } => self.is_wgsl() && access.contains(StorageAccess::STORE),
            AddressSpace::Private | AddressSpace::WorkGroup | AddressSpace::TaskPayload => self.is_wgsl(),
            AddressSpace::RayPayload | AddressSpace::IncomingRayPayload => true,
        }
    }

    /// The narrowest scope within which an entry point's input varies.
    pub(super) fn input_varies(&self, binding: &Binding, stage: ShaderStage) -> Option<Scope> {
        match binding {
            Binding::BuiltIn(
                BuiltIn::WorkGroupId
                | BuiltIn::NumWorkGroups
                | BuiltIn::WorkGroupSize
                | BuiltIn::NumSubgroups,
            ) => None,
            Binding::BuiltIn(BuiltIn::SubgroupSize) if stage.compute_like() || !self.is_wgsl() => None,
            Binding::BuiltIn(BuiltIn::SubgroupId) => Some(Scope::Group),
            Binding::BuiltIn(BuiltIn::FrontFacing | BuiltIn::PrimitiveIndex | BuiltIn::ViewIndex)
            | Binding::Location {
                interpolation: Some(Interpolation::Flat | Interpolation::PerVertex), ..
            } if !self.is_wgsl() && stage == ShaderStage::Fragment => Some(Scope::Group),
            _ => Some(Scope::Neighbours),
        }
    }
}
