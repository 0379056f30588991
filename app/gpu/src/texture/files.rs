//! The user's own textures, from PNG, JPEG, HDR, EXR and KTX2.

use std::error::Error;

use glam::vec2;
use image::{DynamicImage, GenericImageView, Rgba32FImage};
use naga::{ImageClass, ImageDimension, ScalarKind};
use wgpu::{Extent3d, TextureFormat};

use super::codec::Codec;
use super::{Image, ktx, pattern};
use crate::Gpu;
use crate::plan::TextureKind;

/// What a file has to become.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wanted {
    pub(crate) kind: TextureKind,
    /// Eight-bit colours are decoded to linear when they are sampled.
    pub(crate) is_srgb: bool,
    pub(crate) starts_at_bottom: bool,
    /// The format and size of an output that will be copied over it.
    pub(crate) exactly: Option<(TextureFormat, Extent3d)>,
}

pub(crate) fn decode(gpu: &Gpu, bytes: &[u8], wanted: Wanted) -> Result<Image, Box<dyn Error>> {
    let Wanted { kind, is_srgb, starts_at_bottom, exactly } = wanted;
    if ktx::has_magic_number(bytes) {
        return ktx::decode(bytes, kind);
    }
    let whole = image::load_from_memory(bytes)?;
    let channel_bytes = whole.color().bytes_per_pixel() / whole.color().channel_count();
    let format = match (kind.class, kind.scalar_kind(), channel_bytes) {
        _ if let Some((format, _)) = exactly => format,
        (ImageClass::Storage { .. } | ImageClass::Depth { .. }, ..) => kind.format(),
        (_, ScalarKind::Sint, _) => TextureFormat::Rgba16Sint,
        (_, ScalarKind::Uint, _) => TextureFormat::Rgba16Uint,
        (.., 1) if is_srgb => TextureFormat::Rgba8UnormSrgb,
        (.., 1) => TextureFormat::Rgba8Unorm,
        _ if gpu.has(wgpu::Features::FLOAT32_FILTERABLE) && !kind.is_multisampled() => {
            TextureFormat::Rgba32Float
        }
        _ => TextureFormat::Rgba16Float,
    };
    let codec = Codec::of(format).ok_or("its format cannot be filled from a picture")?;
    // An integer texture holds the file's own numbers.
    let scale = if codec.kind() == ScalarKind::Float || channel_bytes > 2 {
        1.0
    } else {
        ((1 << (8 * channel_bytes)) - 1) as f32
    };

    let mut layers = split_into_layers(whole, kind)?;
    if let Some((_, Extent3d { width, height, .. })) = exactly {
        layers
            .iter_mut()
            .for_each(|layer| *layer = layer.resize_exact(width, height, image::imageops::Nearest));
    }
    if starts_at_bottom && kind.dimension != ImageDimension::Cube {
        layers.iter_mut().for_each(|layer| *layer = layer.flipv());
    }
    let extent = Extent3d {
        width: layers[0].width(),
        height: layers[0].height(),
        depth_or_array_layers: layers.len() as u32,
    };
    let is_mipmapped = kind.has_mip_levels() && kind.dimension != ImageDimension::D3 && exactly.is_none();
    let levels = if is_mipmapped { extent.max_mips(wgpu::TextureDimension::D2) } else { 1 };
    let mut bytes = Vec::new();
    for level in 0..levels {
        for layer in &mut layers {
            if level > 0 {
                *layer = halved(layer);
            }
            match format.remove_srgb_suffix() {
                TextureFormat::Rgba8Unorm => bytes.extend(layer.to_rgba8().into_raw()),
                _ => layer
                    .to_rgba32f()
                    .pixels()
                    .for_each(|pixel| codec.encode(pixel.0.map(|value| value * scale), &mut bytes)),
            }
        }
    }
    Ok(Image { format, extent, levels, bytes })
}

fn halved(layer: &DynamicImage) -> DynamicImage {
    let (width, height) = ((layer.width() / 2).max(1), (layer.height() / 2).max(1));
    if !matches!(layer, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)) {
        return layer.thumbnail_exact(width, height);
    }
    // The image crate's filters round floats or clamp them to 1.
    let source = layer.to_rgba32f();
    let texel =
        |x: u32, y: u32| glam::Vec4::from(source[(x.min(source.width() - 1), y.min(source.height() - 1))].0);
    let mean = |x, y| (texel(x, y) + texel(x + 1, y) + texel(x, y + 1) + texel(x + 1, y + 1)) / 4.0;
    Rgba32FImage::from_fn(width, height, |x, y| mean(x * 2, y * 2).to_array().into()).into()
}

fn split_into_layers(whole: DynamicImage, kind: TextureKind) -> Result<Vec<DynamicImage>, Box<dyn Error>> {
    let (width, height) = whole.dimensions();
    let side = width.min(height).max(1);
    let square = |side: u32, [column, row]: [u32; 2]| whole.crop_imm(column * side, row * side, side, side);
    let strip = || {
        (0..width.max(height) / side)
            .map(|index| square(side, if width > height { [index, 0] } else { [0, index] }))
            .collect()
    };
    let squares = (width.max(height) % side == 0).then_some(width.max(height) / side);
    Ok(match (kind.dimension, squares) {
        (ImageDimension::D1, _) => vec![whole.crop_imm(0, 0, width, 1)],
        (ImageDimension::Cube, Some(1)) => vec![whole; 6],
        (ImageDimension::Cube, Some(count)) if count == 6 || count % 6 == 0 && kind.is_arrayed => strip(),
        (ImageDimension::Cube, Some(2)) if width > height => faces_of_panorama(&whole),
        (ImageDimension::Cube, _) if width * 3 == height * 4 => {
            [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]].map(|cell| square(width / 4, cell)).into()
        }
        (ImageDimension::Cube, _) => {
            return Err(format!("a cube map is a square, a strip of six, a 4:3 cross or a 2:1 panorama, and not {width}x{height}").into());
        }
        (ImageDimension::D3, Some(_)) => strip(),
        (ImageDimension::D2, Some(_)) if kind.is_arrayed => strip(),
        _ => vec![whole],
    })
}

fn faces_of_panorama(panorama: &DynamicImage) -> Vec<DynamicImage> {
    let (source, side) = (panorama.to_rgba32f(), (panorama.width() / 4).max(1));
    let face = |face| {
        Rgba32FImage::from_fn(side, side, |x, y| {
            let direction = pattern::direction_on_cube(face, (vec2(x as f32, y as f32) + 0.5) / side as f32);
            let at =
                pattern::place_on_panorama(direction) * vec2(source.width() as f32, source.height() as f32);
            source[((at.x as u32).min(source.width() - 1), (at.y as u32).min(source.height() - 1))]
        })
    };
    (0..6).map(face).map(Into::into).collect()
}
