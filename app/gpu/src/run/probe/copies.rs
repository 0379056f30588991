//! Copies of what a step of the frame writes to, so that a probe can run the step again and disturb nothing.

use naga::valid::GlobalUse;

use crate::Gpu;
use crate::plan::{Kind, Plan, Stage};
use crate::run::bindings::Bound;

/// A plan's resources, with its own buffers and textures in place of the writable ones that some stages use.
pub(in crate::run) struct Copies {
    pub(super) items: Vec<Bound>,
    own: Vec<usize>,
    /// Whether the stages read what they write, so that running them twice differs from running them once.
    pub(super) feeds_itself: bool,
}

impl Copies {
    /// They start out empty.
    pub(in crate::run) fn new(gpu: &Gpu, plan: &Plan, stages: &[&Stage], items: &[Bound]) -> Self {
        let resources = &plan.resources.list;
        let mut own: Vec<_> = stages
            .iter()
            .flat_map(|stage| plan.resources.indices_used_by(stage))
            .filter(|&index| resources[index].is_writable)
            .collect();
        own.sort_unstable();
        own.dedup();
        let mut items = items.to_vec();
        for &index in &own {
            match (&mut items[index], &resources[index].kind) {
                (Bound::Buffer { buffer, .. }, _) => *buffer = gpu.buffer(buffer.size(), buffer.usage()),
                (Bound::Texture { texture, view, .. }, Kind::Texture(kind)) => {
                    *texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
                        label: None,
                        size: texture.size(),
                        mip_level_count: texture.mip_level_count(),
                        sample_count: 1,
                        dimension: texture.dimension(),
                        format: texture.format(),
                        usage: texture.usage(),
                        view_formats: &[],
                    });
                    *view = texture.create_view(&wgpu::TextureViewDescriptor {
                        dimension: Some(kind.view_dimension()),
                        ..Default::default()
                    });
                }
                _ => {}
            }
        }
        let does_both = |stage: &&Stage| {
            stage.used_globals().any(|(handle, global)| {
                let usage = stage.info()[handle];
                global.binding.is_some()
                    && (usage.contains(GlobalUse::ATOMIC)
                        || usage.contains(GlobalUse::READ | GlobalUse::WRITE))
            })
        };
        Self { items, own, feeds_itself: stages.iter().any(does_both) }
    }

    pub(in crate::run) fn fill_from(&self, encoder: &mut wgpu::CommandEncoder, originals: &[Bound]) {
        for &index in &self.own {
            match (&originals[index], &self.items[index]) {
                (Bound::Buffer { buffer: from, .. }, Bound::Buffer { buffer: to, .. }) => {
                    encoder.copy_buffer_to_buffer(from, 0, to, 0, None)
                }
                (Bound::Texture { texture: from, .. }, Bound::Texture { texture: to, .. }) => {
                    encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size())
                }
                _ => {}
            }
        }
    }
}
