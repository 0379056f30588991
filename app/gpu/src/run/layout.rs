//! Our own bind group layout for a pipeline. The shader's group and binding numbers play no part, so
//! gaps, overlaps and numbers past the adapter's limits do no harm.

use std::num::NonZeroU32;

use naga::{AddressSpace, ImageClass, ResourceBinding, ScalarKind, ShaderStage, StorageAccess};
use wgpu::{BindingResource, BindingType, BufferBindingType, ShaderStages};

use super::bindings::Bound;
use crate::Gpu;
use crate::passes::{Budget, Slot};
use crate::plan::{Access, Kind, Plan, Stage, TextureKind, Use};

/// wgpu keeps binding arrays apart from uniform buffers.
const ARRAY_GROUP: u32 = 1;
const BINDING_ARRAYS: wgpu::Features = wgpu::Features::TEXTURE_BINDING_ARRAY
    .union(wgpu::Features::SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING);

#[derive(Clone)]
pub(super) struct Layout {
    pub(super) pipeline: wgpu::PipelineLayout,
    groups: [wgpu::BindGroupLayout; 2],
    entries: Vec<(ResourceBinding, Use)>,
}

impl Layout {
    /// Also returns where each stage's variables go.
    pub(super) fn new(gpu: &Gpu, plan: &Plan, stages: &[&Stage]) -> (Self, Vec<Vec<Slot>>) {
        let limits = gpu.device.limits();
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let writers = if gpu.has(wgpu::Features::VERTEX_WRITABLE_STORAGE) {
            ShaderStages::VERTEX
        } else {
            ShaderStages::NONE
        };
        let budget = wgpu::BindGroupLayoutEntry {
            binding: Budget::BINDING.binding,
            visibility: writers | ShaderStages::FRAGMENT | ShaderStages::COMPUTE,
            ty: buffer(BufferBindingType::Storage { read_only: false }),
            count: None,
        };
        let mut groups = [vec![budget], Vec::new()];
        let (mut entries, mut all_slots) = (Vec::new(), Vec::new());
        for stage in stages {
            let visibility = Self::visibility(stage);
            let (mut slots, mut uniforms) = (Vec::new(), 0);
            for used in plan.resources.uses(stage) {
                let resource = &plan.resources.list[used.resources[0]];
                let mut becomes_storage =
                    stage.ir().module.global_variables[used.global].space == AddressSpace::Immediate;
                let ty = match &resource.kind {
                    Kind::Buffer(shape) => {
                        uniforms += u32::from(used.access == Access::Uniform);
                        let fits = uniforms <= limits.max_uniform_buffers_per_shader_stage
                            && shape.size() as u64 <= limits.max_uniform_buffer_binding_size
                            && shape.suits_a_uniform()
                            && !used.is_array;
                        becomes_storage |= used.access == Access::Uniform && !fits;
                        buffer(match used.access {
                            Access::Uniform if fits => BufferBindingType::Uniform,
                            access => BufferBindingType::Storage { read_only: access != Access::Writable },
                        })
                    }
                    Kind::Texture(kind) => texture_type(*kind, resource.is_filtered),
                    Kind::Sampler { compares: true } => {
                        BindingType::Sampler(wgpu::SamplerBindingType::Comparison)
                    }
                    Kind::Sampler { .. } if resource.must_not_filter => {
                        BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering)
                    }
                    Kind::Sampler { .. } => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                };
                let is_split =
                    used.is_array && !matches!(resource.kind, Kind::Buffer(_)) && !gpu.has(BINDING_ARRAYS);
                let parts = if is_split { used.distinct_elements() } else { vec![used.clone()] };
                let group = if parts[0].is_array { ARRAY_GROUP } else { 0 };
                let first = ResourceBinding { group, binding: groups[group as usize].len() as u32 };
                let split_into = is_split.then_some(parts.len() as u32);
                slots.push(Slot { global: used.global, binding: first, becomes_storage, split_into });
                for (binding, part) in (first.binding..).zip(parts) {
                    let count = NonZeroU32::new(part.resources.len() as u32).filter(|_| part.is_array);
                    groups[group as usize].push(wgpu::BindGroupLayoutEntry {
                        binding,
                        visibility,
                        ty,
                        count,
                    });
                    entries.push((ResourceBinding { group, binding }, part));
                }
            }
            all_slots.push(slots);
        }
        let groups = groups.map(|entries| {
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        });
        let pipeline = pipeline_layout(gpu, &groups.each_ref().map(Some));
        (Self { pipeline, groups, entries }, all_slots)
    }

    pub(super) fn visibility(stage: &Stage) -> ShaderStages {
        match stage.entry().stage {
            ShaderStage::Vertex => ShaderStages::VERTEX,
            ShaderStage::Fragment => ShaderStages::FRAGMENT,
            _ => ShaderStages::COMPUTE,
        }
    }

    /// Puts a third group into the pipeline's layout, which its user binds.
    pub(super) fn add_group(&mut self, gpu: &Gpu, group: &wgpu::BindGroupLayout) {
        self.pipeline = pipeline_layout(gpu, &[&self.groups[0], &self.groups[1], group].map(Some));
    }

    pub(super) fn bind(&self, gpu: &Gpu, items: &[Bound], budget: &wgpu::Buffer) -> [wgpu::BindGroup; 2] {
        #[derive(Default)]
        struct Elements<'a> {
            buffers: Vec<wgpu::BufferBinding<'a>>,
            views: Vec<&'a wgpu::TextureView>,
            samplers: Vec<&'a wgpu::Sampler>,
        }

        let gather = |(_, used): &(_, Use)| {
            let mut elements = Elements::default();
            for &index in &used.resources {
                match &items[index] {
                    Bound::Buffer { buffer, .. } => elements.buffers.push(buffer.as_entire_buffer_binding()),
                    Bound::Texture { view, .. } => elements.views.push(view),
                    Bound::Sampler { sampler, .. } => elements.samplers.push(sampler),
                }
            }
            elements
        };
        let gathered: Vec<_> = self.entries.iter().map(gather).collect();
        let mut groups = [
            vec![wgpu::BindGroupEntry {
                binding: Budget::BINDING.binding,
                resource: budget.as_entire_binding(),
            }],
            Vec::new(),
        ];
        for ((binding, used), elements) in self.entries.iter().zip(&gathered) {
            let resource = match (&items[used.resources[0]], used.is_array) {
                (Bound::Buffer { buffer, .. }, false) => buffer.as_entire_binding(),
                (Bound::Texture { view, .. }, false) => BindingResource::TextureView(view),
                (Bound::Sampler { sampler, .. }, false) => BindingResource::Sampler(sampler),
                (Bound::Buffer { .. }, true) => BindingResource::BufferArray(&elements.buffers),
                (Bound::Texture { .. }, true) => BindingResource::TextureViewArray(&elements.views),
                (Bound::Sampler { .. }, true) => BindingResource::SamplerArray(&elements.samplers),
            };
            groups[binding.group as usize].push(wgpu::BindGroupEntry { binding: binding.binding, resource });
        }
        [0, 1].map(|group| {
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.groups[group],
                entries: &groups[group],
            })
        })
    }
}

fn pipeline_layout(gpu: &Gpu, bind_group_layouts: &[Option<&wgpu::BindGroupLayout>]) -> wgpu::PipelineLayout {
    gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts,
        immediate_size: 0,
    })
}

fn texture_type(kind: TextureKind, is_filtered: bool) -> BindingType {
    let view_dimension = kind.view_dimension();
    let sample_type = match (kind.class, kind.scalar_kind()) {
        (ImageClass::Storage { access, .. }, _) => {
            let access = match access {
                _ if access.contains(StorageAccess::ATOMIC) => wgpu::StorageTextureAccess::Atomic,
                StorageAccess::LOAD => wgpu::StorageTextureAccess::ReadOnly,
                StorageAccess::STORE => wgpu::StorageTextureAccess::WriteOnly,
                _ => wgpu::StorageTextureAccess::ReadWrite,
            };
            return BindingType::StorageTexture { access, format: kind.format(), view_dimension };
        }
        (ImageClass::Depth { .. }, _) => wgpu::TextureSampleType::Depth,
        (_, ScalarKind::Sint) => wgpu::TextureSampleType::Sint,
        (_, ScalarKind::Uint) => wgpu::TextureSampleType::Uint,
        _ => wgpu::TextureSampleType::Float { filterable: is_filtered },
    };
    BindingType::Texture { sample_type, view_dimension, multisampled: kind.is_multisampled() }
}
