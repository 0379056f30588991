//! Fills a texture of any kind with a pattern.

use glam::{Vec3, Vec4, vec2, vec3};
use naga::{ImageClass, ImageDimension, ScalarKind};
use wgpu::{Extent3d, TextureFormat};

use super::codec::Codec;
use super::{Image, Pattern, pattern};
use crate::plan::TextureKind;

/// All that a made-up texture depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub(crate) kind: TextureKind,
    pub(crate) pattern: Pattern,
    pub(crate) format: TextureFormat,
    pub(crate) extent: Extent3d,
    pub(crate) has_mip_levels: bool,
    /// Added to the label of each layer.
    pub(crate) element: u32,
    pub(crate) starts_at_bottom: bool,
}

impl Recipe {
    /// `size` is for a 2D texture that is addressed by pixel.
    pub(crate) fn new(
        kind: TextureKind,
        pattern: Pattern,
        size: Option<[u32; 2]>,
        element: u32,
        starts_at_bottom: bool,
    ) -> Self {
        let layers = match kind.class {
            _ if !kind.is_arrayed => 1,
            // It may stand for a cube.
            ImageClass::Storage { .. } => 6,
            _ => 4,
        };
        let [width, height, depth_or_array_layers] = match kind.dimension {
            ImageDimension::D1 => [256, 1, 1],
            ImageDimension::D2 => size.map_or([256, 256, layers], |[width, height]| [width, height, layers]),
            ImageDimension::D3 => [32; 3],
            ImageDimension::Cube if kind.is_arrayed => [64, 64, 12],
            ImageDimension::Cube => [192, 192, 6],
        };
        Self {
            kind,
            pattern: if (kind.dimension, pattern) == (ImageDimension::D1, Pattern::Landscape) {
                Pattern::Ramp
            } else {
                pattern
            },
            format: kind.format(),
            extent: Extent3d { width, height, depth_or_array_layers },
            has_mip_levels: kind.has_mip_levels(),
            element,
            starts_at_bottom: starts_at_bottom && kind.dimension != ImageDimension::Cube,
        }
    }

    pub(crate) fn image(&self) -> Image {
        let dimension = self.kind.view_dimension().compatible_texture_dimension();
        let levels = if self.has_mip_levels { self.extent.max_mips(dimension) } else { 1 };
        let mut bytes = Vec::new();
        let codec = Codec::of(self.format).filter(|_| self.pattern != Pattern::Zero);
        for (codec, level) in codec.into_iter().flat_map(|codec| (0..levels).map(move |level| (codec, level)))
        {
            let scale = if codec.kind() == ScalarKind::Float { 1.0 } else { 127.0 };
            let Extent3d { width, height, depth_or_array_layers: layers } =
                self.extent.mip_level_size(level, dimension);
            let size = vec3(width as f32, height as f32, layers as f32);
            for (layer, y) in (0..layers).flat_map(|layer| (0..height).map(move |y| (layer, y))) {
                let row = if self.starts_at_bottom { height - 1 - y } else { y };
                for x in 0..width {
                    let at = (vec3(x as f32, row as f32, layer as f32) + 0.5) / size;
                    let seed = (layer * height + row).wrapping_mul(width).wrapping_add(x);
                    codec.encode((self.colour(at, layer, level, seed) * scale).to_array(), &mut bytes);
                }
            }
        }
        Image { format: self.format, extent: self.extent, levels, bytes }
    }

    fn colour(&self, at: Vec3, layer: u32, level: u32, seed: u32) -> Vec4 {
        let uv = at.truncate();
        let colour = match (self.kind.dimension, self.pattern) {
            (ImageDimension::Cube, Pattern::Landscape | Pattern::Sky) => {
                pattern::sky(pattern::direction_on_cube(layer, uv)).extend(1.0)
            }
            _ => self.pattern.colour(at, seed),
        };
        let has_layers =
            self.kind.is_arrayed || self.kind.dimension == ImageDimension::Cube || self.element > 0;
        let shows = |number, left| pattern::is_in_digit(number, (uv - vec2(left, 0.05)) / vec2(0.06, 0.1));
        let is_label = uv.y < 0.15
            && (has_layers && shows(layer + self.element, 0.05) || level > 0 && shows(level, 0.89));
        if is_label && self.pattern.takes_labels() { Vec4::ONE } else { colour }
    }
}
