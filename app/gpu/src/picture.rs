//! Exact texels read back from the GPU, and how they are shown and saved.

use std::path::Path;
use std::sync::LazyLock;

use image::{DynamicImage, ImageError, ImageFormat, Rgba32FImage, RgbaImage};
use naga::ScalarKind;

use crate::Colour;
use crate::data::Number;
use shaderscope_inspect::choices;

/// Four floats or integers, as bits.
pub type Texel = [u32; 4];

choices! {
    Channels { Rgb = "RGB", Red = "R", Green = "G", Blue = "B", Alpha = "A" }
}

/// How values become colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    pub channels: Channels,
    /// The values shown as black and as white.
    pub range: [f32; 2],
    pub colour: Colour,
}

pub struct Picture {
    pub size: [u32; 2],
    pub kind: ScalarKind,
    /// How many components were written. The rest read as 0, 0, 1.
    pub components: usize,
    /// By rows, from the top.
    pub(crate) texels: Vec<Texel>,
    /// What a texel still holds if nothing was drawn there.
    pub(crate) untouched: Option<Texel>,
}

impl Picture {
    fn number(&self, bits: u32) -> Number {
        match self.kind {
            ScalarKind::Float => Number::Single(f32::from_bits(bits)),
            ScalarKind::Sint => Number::Integer((bits as i32).into()),
            _ => Number::Integer(bits.into()),
        }
    }

    pub(crate) fn floats(&self, texel: Texel) -> [f32; 4] {
        match self.kind {
            ScalarKind::Float => texel.map(f32::from_bits),
            ScalarKind::Sint => texel.map(|bits| bits as i32 as f32),
            _ => texel.map(|bits| bits as f32),
        }
    }

    pub(crate) fn is_drawn(&self, texel: Texel) -> bool {
        Some(texel) != self.untouched
    }

    /// The values of the texels that were drawn.
    pub(crate) fn drawn(&self) -> impl Iterator<Item = [f32; 4]> {
        self.texels.iter().filter(|&&texel| self.is_drawn(texel)).map(|&texel| self.floats(texel))
    }

    /// `None` outside the picture, and where nothing was drawn.
    pub fn pixel(&self, [x, y]: [u32; 2]) -> Option<Vec<Number>> {
        let texel =
            *self.texels.get(y as usize * self.size[0] as usize + x as usize).filter(|_| x < self.size[0])?;
        self.is_drawn(texel).then(|| texel[..self.components].iter().map(|&bits| self.number(bits)).collect())
    }

    /// The lowest and highest finite value in `channels`.
    pub fn extremes(&self, channels: Channels) -> [f32; 2] {
        let shown = self.shown(channels);
        let values = self
            .drawn()
            .flat_map(|texel| shown.map(|channel| texel[channel]))
            .filter(|value| value.is_finite());
        let [low, high] =
            values.fold([f32::MAX, f32::MIN], |[low, high], value| [low.min(value), high.max(value)]);
        if low < high { [low, high] } else { [0.0, high.max(1.0)] }
    }

    /// Floats are shown as they are, and integers over their whole range.
    pub fn natural_range(&self) -> [f32; 2] {
        if self.kind == ScalarKind::Float { [0.0, 1.0] } else { self.extremes(Channels::Rgb) }
    }

    /// All its channels, over their natural range.
    pub fn natural_colours(&self, colour: Colour) -> Vec<[u8; 4]> {
        self.to_srgba(Tone { channels: Channels::Rgb, range: self.natural_range(), colour })
    }

    pub(crate) fn shown(&self, channels: Channels) -> [usize; 3] {
        match channels {
            Channels::Rgb if self.components == 1 => [0; 3],
            Channels::Rgb => [0, 1, 2],
            Channels::Red => [0; 3],
            Channels::Green => [1; 3],
            Channels::Blue => [2; 3],
            Channels::Alpha => [3; 3],
        }
    }

    /// Opaque where something was drawn, and transparent elsewhere.
    pub fn to_srgba(&self, tone: Tone) -> Vec<[u8; 4]> {
        const STEPS: usize = 1 << 14;
        static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
            let encode = |linear: f32| {
                if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
            };
            (0..=STEPS).map(|step| (encode(step as f32 / STEPS as f32) * 255.0 + 0.5) as u8).collect()
        });
        let (shown, [low, high]) = (self.shown(tone.channels), tone.range);
        let scale = 1.0 / (high - low);
        let table = (tone.colour == Colour::Linear).then(|| ENCODED.as_slice());
        let convert = |&texel: &Texel| {
            let values = self.floats(texel);
            let byte = |channel: usize| {
                let level = (values[shown[channel]] - low) * scale;
                table.map_or((level * 255.0 + 0.5) as u8, |table| {
                    table[((level * STEPS as f32 + 0.5) as usize).min(STEPS)]
                })
            };
            if self.is_drawn(texel) { [byte(0), byte(1), byte(2), 255] } else { [0; 4] }
        };
        self.texels.iter().map(convert).collect()
    }

    /// The bytes of a file called `path`: a PNG of `colours`, or an EXR of the values themselves.
    pub fn encode(&self, path: &Path, colours: impl FnOnce() -> Vec<[u8; 4]>) -> Result<Vec<u8>, ImageError> {
        let [width, height] = self.size;
        let format = Self::file_format(path)?;
        let image: Option<DynamicImage> = if format == ImageFormat::OpenExr {
            let values = self
                .texels
                .iter()
                .flat_map(|&texel| if self.is_drawn(texel) { self.floats(texel) } else { [0.0; 4] });
            Rgba32FImage::from_vec(width, height, values.collect()).map(Into::into)
        } else {
            RgbaImage::from_vec(width, height, colours().into_flattened()).map(Into::into)
        };
        let mut file = std::io::Cursor::new(Vec::new());
        image.unwrap_or_default().write_to(&mut file, format)?;
        Ok(file.into_inner())
    }

    pub fn file_format(path: &Path) -> Result<ImageFormat, ImageError> {
        let known = ImageFormat::from_path(path)
            .ok()
            .filter(|format| matches!(format, ImageFormat::Png | ImageFormat::OpenExr));
        known.ok_or_else(|| std::io::Error::other("a picture's name must end in .png or .exr").into())
    }
}
