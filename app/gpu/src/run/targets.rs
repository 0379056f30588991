//! The textures that a frame is drawn into: 32 bits a channel, so that nothing is clamped or rounded.

use naga::ScalarKind;
use shaderscope_inspect::Diagnostic;
use wgpu::{LoadOp, Operations, StoreOp, TextureFormat};

use crate::plan::Varying;
use crate::{Convention, Gpu, Picture, Texel, texture};

pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// Targets are cleared to values that no shader writes by chance, which tells where nothing was drawn.
/// The float is so small that blending takes it for zero.
const UNTOUCHED_FLOAT: f32 = -1.234_567_8e-30;
const UNTOUCHED_INTEGER: u32 = 0x7ead_be00;

pub(super) struct Target {
    pub(super) output: Varying,
    pub(super) texture: wgpu::Texture,
    view: wgpu::TextureView,
}

pub(super) struct Targets {
    pub(super) colours: Vec<Target>,
    depth: wgpu::Texture,
    depth_view: wgpu::TextureView,
    convention: Convention,
}

pub(super) fn format(output: &Varying) -> TextureFormat {
    match output.leaf.scalar.kind {
        ScalarKind::Sint => TextureFormat::Rgba32Sint,
        ScalarKind::Uint => TextureFormat::Rgba32Uint,
        _ => TextureFormat::Rgba32Float,
    }
}

/// Puts items that are sorted by location in their places, with gaps between them.
pub(super) fn by_location<T>(items: impl Iterator<Item = (u32, T)>) -> Vec<Option<T>> {
    let mut placed = Vec::new();
    for (location, item) in items {
        // One place too many is enough for wgpu to refuse.
        placed.resize_with(location.min(64) as usize, || None);
        placed.push(Some(item));
    }
    placed
}

impl Targets {
    pub(super) fn new(gpu: &Gpu, outputs: Vec<Varying>, size: [u32; 2], convention: Convention) -> Self {
        let target = |output: Varying| {
            let texture = gpu.attachment(size, format(&output), 1);
            Target { output, view: texture.create_view(&Default::default()), texture }
        };
        let depth = gpu.attachment(size, DEPTH_FORMAT, 1);
        Self {
            colours: outputs.into_iter().map(target).collect(),
            depth_view: depth.create_view(&Default::default()),
            depth,
            convention,
        }
    }

    pub(super) fn size(&self) -> [u32; 2] {
        [self.depth.width(), self.depth.height()]
    }

    fn far_depth(&self) -> f32 {
        if self.convention.reverses_depth() { 0.0 } else { 1.0 }
    }

    pub(super) fn begin<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        clears: bool,
        timestamp_writes: Option<wgpu::RenderPassTimestampWrites>,
    ) -> wgpu::RenderPass<'e> {
        fn operations<T>(clears: bool, value: T) -> Operations<T> {
            Operations {
                load: if clears { LoadOp::Clear(value) } else { LoadOp::Load },
                store: StoreOp::Store,
            }
        }

        let colours = by_location(self.colours.iter().map(|target| {
            let value = if target.output.leaf.is_float() {
                f64::from(UNTOUCHED_FLOAT)
            } else {
                f64::from(UNTOUCHED_INTEGER)
            };
            let ops = operations(clears, wgpu::Color { r: value, g: value, b: value, a: value });
            (
                target.output.location,
                wgpu::RenderPassColorAttachment {
                    view: &target.view,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                },
            )
        }));
        let depth_ops = Some(operations(clears, self.far_depth()));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &colours,
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth_view,
                depth_ops,
                stencil_ops: None,
            }),
            timestamp_writes,
            ..Default::default()
        })
    }

    pub(super) fn read_colour(&self, gpu: &Gpu, index: usize) -> Result<Picture, Diagnostic> {
        let Target { output, texture, .. } = &self.colours[index];
        let untouched = if output.leaf.is_float() { UNTOUCHED_FLOAT.to_bits() } else { UNTOUCHED_INTEGER };
        let picture = texture::read(gpu, texture, self.convention.starts_at_bottom())?;
        Ok(Picture { components: output.leaf.rows, untouched: Some([untouched; 4]), ..picture })
    }

    /// One texel of an integer target, counted as the GPU does. `None` if nothing was drawn there.
    pub(super) fn read_texel(
        &self,
        gpu: &Gpu,
        index: usize,
        [x, y]: [u32; 2],
    ) -> Result<Option<Texel>, Diagnostic> {
        let from = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..self.colours[index].texture.as_image_copy()
        };
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            encoder.copy_texture_to_buffer(
                from,
                wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() },
                wgpu::Extent3d::default(),
            )
        };
        let texel = gpu.download(size_of::<Texel>() as u64, copy, bytemuck::pod_read_unaligned)?;
        Ok((texel != [UNTOUCHED_INTEGER; 4]).then_some(texel))
    }

    pub(super) fn read_depth(&self, gpu: &Gpu) -> Result<Picture, Diagnostic> {
        let picture = texture::read(gpu, &self.depth, self.convention.starts_at_bottom())?;
        Ok(Picture { untouched: Some([self.far_depth(), 0.0, 0.0, 1.0].map(f32::to_bits)), ..picture })
    }
}
