//! Refuses a preview that would not fit in memory. A software driver would take the system's, and never say no.

use shaderscope_inspect::{Diagnostic, limits};

use super::Context;
use crate::data::Shape;
use crate::plan::{Kind, Plan};

const TEXEL_BYTES: u64 = 16;
const DEPTH_BYTES: u64 = 4;

pub(super) fn check(
    context: &Context,
    plan: &Plan,
    shapes: &[Option<Shape>],
    size: [u32; 2],
) -> Result<(), Diagnostic> {
    let [width, height] = size.map(u64::from);
    let targets =
        plan.draw.iter().map(|draw| draw.fragment.outputs().len() as u64 * TEXEL_BYTES + DEPTH_BYTES);
    let frame_sized = plan.resources.list.iter().filter(|resource| {
        let is_fed = resource.entry_in(&context.scene.feed).is_some();
        matches!(resource.kind, Kind::Texture(_)) && (resource.is_addressed_by_pixel || is_fed)
    });
    let pixel_bytes = targets.sum::<u64>() + frame_sized.count() as u64 * TEXEL_BYTES;
    // A buffer past its own limit is reported by name.

    let buffers = shapes.iter().flatten().map(|shape| (shape.size() as u64).min(limits::FILE_BYTES));
    let bytes = width * height * pixel_bytes + buffers.sum::<u64>();
    if bytes <= limits::GPU_BYTES {
        return Ok(());
    }
    Err(Diagnostic::limit(format!(
        "at {width}x{height}, this preview needs {} MiB of GPU memory, past the limit of {} MiB",
        bytes >> 20,
        limits::GPU_BYTES >> 20
    )))
}
