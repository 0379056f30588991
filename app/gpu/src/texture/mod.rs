//! Textures: their contents from patterns and files, and their way to the GPU and back.

mod codec;
mod files;
mod ktx;
mod made_up;
mod multisampled;
mod pattern;

use naga::{ImageClass, ImageDimension, ScalarKind};
use shaderscope_inspect::{Code, Diagnostic};
use wgpu::util::{DeviceExt, TextureFormatExt};
use wgpu::{Extent3d, TextureFormat, TextureUsages, TextureViewDimension};

pub(crate) use files::{Wanted, decode};
pub(crate) use made_up::Recipe;
pub use pattern::Pattern;

use crate::plan::TextureKind;
use crate::{Gpu, Picture, Texel};
use codec::Codec;

/// Every mip level, largest first, each with all its layers.
pub(crate) struct Image {
    pub(crate) format: TextureFormat,
    pub(crate) extent: Extent3d,
    levels: u32,
    bytes: Vec<u8>,
}

impl TextureKind {
    pub(crate) fn view_dimension(self) -> TextureViewDimension {
        match (self.dimension, self.is_arrayed) {
            (ImageDimension::D1, _) => TextureViewDimension::D1,
            (ImageDimension::D2, false) => TextureViewDimension::D2,
            (ImageDimension::D2, true) => TextureViewDimension::D2Array,
            (ImageDimension::D3, _) => TextureViewDimension::D3,
            (ImageDimension::Cube, false) => TextureViewDimension::Cube,
            (ImageDimension::Cube, true) => TextureViewDimension::CubeArray,
        }
    }

    pub(crate) fn is_multisampled(self) -> bool {
        matches!(self.class, ImageClass::Sampled { multi: true, .. } | ImageClass::Depth { multi: true })
    }

    fn has_mip_levels(self) -> bool {
        self.dimension != ImageDimension::D1
            && !self.is_multisampled()
            && !matches!(self.class, ImageClass::Storage { .. })
    }

    pub(crate) fn scalar_kind(self) -> ScalarKind {
        match self.class {
            ImageClass::Sampled { kind, .. } => kind,
            ImageClass::Storage { format, .. } => naga::Scalar::from(format).kind,
            ImageClass::Depth { .. } | ImageClass::External => ScalarKind::Float,
        }
    }

    /// The format for contents of eight bits a channel.
    pub(crate) fn format(self) -> TextureFormat {
        match (self.class, self.scalar_kind()) {
            (ImageClass::Storage { format, .. }, _) => TextureFormat::from_storage_format(format),
            // The one depth format that can be uploaded.
            (ImageClass::Depth { .. }, _) => TextureFormat::Depth16Unorm,
            (_, ScalarKind::Sint) => TextureFormat::Rgba8Sint,
            (_, ScalarKind::Uint) => TextureFormat::Rgba8Uint,
            _ => TextureFormat::Rgba8Unorm,
        }
    }
}

pub(crate) fn check_size(
    gpu: &Gpu,
    name: &str,
    dimension: ImageDimension,
    extent: Extent3d,
) -> Result<(), Diagnostic> {
    let limits = gpu.device.limits();
    let (side, depth) = match dimension {
        ImageDimension::D1 => (limits.max_texture_dimension_1d, 1),
        ImageDimension::D3 => (limits.max_texture_dimension_3d, limits.max_texture_dimension_3d),
        _ => (limits.max_texture_dimension_2d, limits.max_texture_array_layers),
    };
    let Extent3d { width, height, depth_or_array_layers: layers } = extent;
    if width.max(height) <= side && layers <= depth {
        return Ok(());
    }
    let message = format!(
        "{name} is {width}x{height}x{layers}, past the limit of {side}x{side}x{depth} on {}",
        gpu.name()
    );
    Err(Diagnostic::error(Code::Limit, message))
}

impl Image {
    pub(crate) fn upload(&self, gpu: &Gpu, kind: TextureKind) -> Result<wgpu::Texture, Diagnostic> {
        let usage = match kind.class {
            ImageClass::Storage { access, .. } if access.contains(naga::StorageAccess::ATOMIC) => {
                TextureUsages::STORAGE_BINDING | TextureUsages::STORAGE_ATOMIC
            }
            ImageClass::Storage { .. } => TextureUsages::STORAGE_BINDING,
            _ => TextureUsages::TEXTURE_BINDING,
        };
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: self.extent,
            mip_level_count: self.levels,
            sample_count: 1,
            dimension: kind.view_dimension().compatible_texture_dimension(),
            format: self.format,
            usage: usage | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let texture = match self.bytes.is_empty() {
            true => gpu.device.create_texture(&descriptor),
            false => gpu.device.create_texture_with_data(
                &gpu.queue,
                &descriptor,
                wgpu::util::TextureDataOrder::MipMajor,
                &self.bytes,
            ),
        };
        gpu.check()?;
        if kind.is_multisampled() { multisampled::copy_of(gpu, &texture, kind) } else { Ok(texture) }
    }
}

/// The first layer of the first level.
pub(crate) fn read(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    starts_at_bottom: bool,
) -> Result<Picture, Diagnostic> {
    let unknown = || {
        Diagnostic::error(
            Code::Unsupported,
            format!("the preview cannot show a {:?} texture", texture.format()),
        )
    };
    let codec = Codec::of(texture.format()).ok_or_else(unknown)?;
    let (width, height) = (texture.width(), texture.height());
    let row_bytes = width as usize * codec.texel_bytes();
    let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(pitch as u32),
            rows_per_image: None,
        };
        let extent = Extent3d { width, height, depth_or_array_layers: 1 };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            extent,
        );
    };
    let texels = gpu.download(pitch as u64 * u64::from(height), copy, |bytes| {
        let mut texels: Vec<Texel> = Vec::with_capacity(width as usize * height as usize);
        for row in 0..height as usize {
            let row = if starts_at_bottom { height as usize - 1 - row } else { row };
            codec.decode_row(&bytes[row * pitch..][..row_bytes], &mut texels);
        }
        texels
    })?;
    Ok(Picture {
        size: [width, height],
        kind: codec.kind(),
        components: codec.components(),
        texels,
        untouched: None,
    })
}
