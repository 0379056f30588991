//! KTX2 files go to the GPU as they are: their own format, layers and mip levels.

use std::error::Error;
use std::io::Read;

use naga::ImageDimension;
use shaderscope_inspect::limits;
use wgpu::{Extent3d, TextureFormat};

use super::Image;
use crate::plan::TextureKind;

pub(super) fn has_magic_number(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xabKTX 20\xbb")
}

pub(super) fn decode(bytes: &[u8], kind: TextureKind) -> Result<Image, Box<dyn Error>> {
    let reader = ktx2::Reader::new(bytes)?;
    let header = reader.header();
    let stated = header.format.ok_or("Basis Universal textures are not supported; transcode it first")?;
    let format = format(stated).ok_or_else(|| format!("its format, {stated:?}, is not supported"))?;
    let is_cube = kind.dimension == ImageDimension::Cube;
    if is_cube != (header.face_count == 6) || header.layer_count > 1 && !kind.is_arrayed {
        let (faces, layers) = (header.face_count, header.layer_count.max(1));
        return Err(format!(
            "it has {faces} faces and {layers} layers, and the shader wants a {:?} texture",
            kind.view_dimension()
        )
        .into());
    }
    let depth_or_array_layers =
        header.pixel_depth.max(1).saturating_mul(header.layer_count.max(1)).saturating_mul(header.face_count);
    let extent =
        Extent3d { width: header.pixel_width, height: header.pixel_height.max(1), depth_or_array_layers };
    let dimension = kind.view_dimension().compatible_texture_dimension();

    let mut image = Image { format, extent, levels: 0, bytes: Vec::new() };
    for level in
        reader.levels().take(if kind.has_mip_levels() { extent.max_mips(dimension) as usize } else { 1 })
    {
        let expected = format.theoretical_memory_footprint(extent.mip_level_size(image.levels, dimension));
        let start = image.bytes.len();
        match header.supercompression_scheme {
            _ if expected > limits::FILE_BYTES * 4 => {
                return Err("it unpacks to more than the limit of 1 GiB".into());
            }
            None => image.bytes.extend(level.data),
            Some(ktx2::SupercompressionScheme::Zstandard) => {
                ruzstd::decoding::StreamingDecoder::new(level.data)?
                    .take(expected)
                    .read_to_end(&mut image.bytes)?;
            }
            Some(other) => return Err(format!("its supercompression, {other:?}, is not supported").into()),
        }
        if (image.bytes.len() - start) as u64 != expected {
            return Err(format!("its mip level {} has the wrong size", image.levels).into());
        }
        image.levels += 1;
    }
    Ok(image)
}

fn format(format: ktx2::Format) -> Option<TextureFormat> {
    macro_rules! formats {
        ($($ktx:ident $wgpu:ident,)*) => {
            match format {
                $(ktx2::Format::$ktx => Some(TextureFormat::$wgpu),)*
                _ => None,
            }
        };
    }
    formats! {
        R8_UNORM R8Unorm, R8_SNORM R8Snorm, R8_UINT R8Uint, R8_SINT R8Sint, R8G8_UNORM Rg8Unorm, R8G8_SNORM Rg8Snorm,
        R8G8B8A8_UNORM Rgba8Unorm, R8G8B8A8_SRGB Rgba8UnormSrgb, R8G8B8A8_SNORM Rgba8Snorm, R8G8B8A8_UINT Rgba8Uint,
        R8G8B8A8_SINT Rgba8Sint, B8G8R8A8_UNORM Bgra8Unorm, B8G8R8A8_SRGB Bgra8UnormSrgb,
        R16_UNORM R16Unorm, R16_UINT R16Uint, R16_SFLOAT R16Float, R16G16_UNORM Rg16Unorm, R16G16_SFLOAT Rg16Float,
        R16G16B16A16_UNORM Rgba16Unorm, R16G16B16A16_UINT Rgba16Uint, R16G16B16A16_SFLOAT Rgba16Float,
        R32_UINT R32Uint, R32_SINT R32Sint, R32_SFLOAT R32Float, R32G32_SFLOAT Rg32Float,
        R32G32B32A32_UINT Rgba32Uint, R32G32B32A32_SINT Rgba32Sint, R32G32B32A32_SFLOAT Rgba32Float,
        A2B10G10R10_UNORM_PACK32 Rgb10a2Unorm, B10G11R11_UFLOAT_PACK32 Rg11b10Ufloat, E5B9G9R9_UFLOAT_PACK32 Rgb9e5Ufloat,
        D16_UNORM Depth16Unorm,
        BC1_RGB_UNORM_BLOCK Bc1RgbaUnorm, BC1_RGB_SRGB_BLOCK Bc1RgbaUnormSrgb, BC1_RGBA_UNORM_BLOCK Bc1RgbaUnorm,
        BC1_RGBA_SRGB_BLOCK Bc1RgbaUnormSrgb, BC2_UNORM_BLOCK Bc2RgbaUnorm, BC2_SRGB_BLOCK Bc2RgbaUnormSrgb,
        BC3_UNORM_BLOCK Bc3RgbaUnorm, BC3_SRGB_BLOCK Bc3RgbaUnormSrgb, BC4_UNORM_BLOCK Bc4RUnorm,
        BC4_SNORM_BLOCK Bc4RSnorm, BC5_UNORM_BLOCK Bc5RgUnorm, BC5_SNORM_BLOCK Bc5RgSnorm,
        BC6H_UFLOAT_BLOCK Bc6hRgbUfloat, BC6H_SFLOAT_BLOCK Bc6hRgbFloat, BC7_UNORM_BLOCK Bc7RgbaUnorm,
        BC7_SRGB_BLOCK Bc7RgbaUnormSrgb, ETC2_R8G8B8_UNORM_BLOCK Etc2Rgb8Unorm, ETC2_R8G8B8_SRGB_BLOCK Etc2Rgb8UnormSrgb,
        ETC2_R8G8B8A8_UNORM_BLOCK Etc2Rgba8Unorm, ETC2_R8G8B8A8_SRGB_BLOCK Etc2Rgba8UnormSrgb,
    }
}
