//! How many workgroups cover a compute shader's output.

use naga::BuiltIn;
use naga::valid::GlobalUse;
use shaderscope_inspect::{Code, Diagnostic};

use super::Context;
use super::bindings::{Bindings, Bound};
use crate::plan::{Plan, Stage};

/// A dispatch cannot be split, so this keeps it short.
const MOST_INVOCATIONS: u128 = 1 << 28;

pub(super) fn workgroups(
    context: &Context,
    plan: &Plan,
    stage: &Stage,
    workgroup_size: [u32; 3],
    bindings: &Bindings,
    [width, height]: [u32; 2],
) -> Result<[u32; 3], Diagnostic> {
    let limit = context.gpu.device.limits().max_compute_workgroups_per_dimension;
    let covering = || {
        let written = plan
            .resources
            .indices_used_by(stage)
            .filter(|&index| plan.resources.list[index].usage.contains(GlobalUse::WRITE));
        let extent = |index: usize| match &bindings.items[index] {
            Bound::Texture { texture, .. } => {
                Some((true, [texture.width(), texture.height(), texture.depth_or_array_layers()]))
            }
            Bound::Buffer { values, .. } => Some((
                false,
                match values.data.shape.longest_array()? as u32 {
                    length if workgroup_size[1] > 1 && length == width * height => [width, height, 1],
                    length if workgroup_size[1] > 1 => [length.isqrt(), length.div_ceil(length.isqrt()), 1],
                    length => [length, 1, 1],
                },
            )),
            Bound::Sampler { .. } => None,
        };
        let knows_its_place =
            stage.has_built_in(BuiltIn::GlobalInvocationId) || stage.has_built_in(BuiltIn::WorkGroupId);
        // A shader that only counts, into atomics, covers what it reads.
        let largest = written
            .filter_map(extent)
            .max()
            .or_else(|| plan.resources.indices_used_by(stage).filter_map(extent).max());
        let (_, extent) = largest.filter(|_| knows_its_place).unwrap_or((false, [1; 3]));
        [0, 1, 2].map(|axis| extent[axis].div_ceil(workgroup_size[axis].max(1)).min(limit))
    };
    let groups = context.scene.dispatch.unwrap_or_else(covering);
    let invocations: u128 =
        groups.iter().chain(&workgroup_size).fold(1, |product, &count| product.saturating_mul(count.into()));
    let message = match () {
        () if groups.iter().any(|&count| count > limit) => {
            format!("{} takes at most {limit} workgroups along each axis", context.gpu.name())
        }
        () if invocations > MOST_INVOCATIONS => {
            format!("{invocations} invocations in one dispatch are past the limit of {MOST_INVOCATIONS}")
        }
        () => return Ok(groups),
    };
    Err(Diagnostic::error(Code::Limit, message))
}
