//! A probed quantity at every pixel or invocation, and the colours that show it.

use naga::ScalarKind;

use crate::data::{Leaf, Number};
use crate::{Channels, Colour, Picture, Pin, Texel, Tone};

/// From dark blue through green to yellow, growing evenly in lightness.
const RAMP: [[f32; 3]; 6] = [
    [38.0, 24.0, 84.0],
    [52.0, 72.0, 142.0],
    [38.0, 122.0, 146.0],
    [44.0, 168.0, 130.0],
    [130.0, 206.0, 82.0],
    [250.0, 230.0, 60.0],
];
const MASK: [[u8; 4]; 2] = [[24, 26, 34, 255], [236, 238, 244, 255]];
const HATCH: [[u8; 4]; 2] = [[52, 54, 62, 255], [88, 90, 100, 255]];
/// For NaN, infinity and faults. No value has it.
pub const ALARM: [u8; 4] = [255, 0, 200, 255];
/// No value that a shader computes by chance.
const ABSENT: Texel = [0x8dc8_5e01; 4];
const HISTOGRAM_BARS: usize = 64;

pub(crate) enum Sample {
    /// Nothing ran here.
    Nothing,
    NotReached,
    Value(Vec<Number>),
}

pub struct Field {
    /// Drawn where the expression was reached. 64-bit numbers are rounded to floats.
    pub picture: Picture,
    pub is_mask: bool,
    /// The names of the pieces of a value that has several, of which this is one.
    pub pieces: Vec<String>,
    /// Of any one invocation.
    pub most_hits: u32,
    reached: usize,
    has_run: Vec<bool>,
    /// The invocations along each axis, and whether the first row is the lowest.
    dispatch: Option<([u32; 3], bool)>,
}

impl Field {
    pub(crate) fn of_frame(size: [u32; 2], leaf: Leaf, samples: impl Iterator<Item = Sample>) -> Self {
        let kind = match leaf.scalar.kind {
            _ if leaf.scalar.width == 8 => ScalarKind::Float,
            ScalarKind::Bool => ScalarKind::Uint,
            kind => kind,
        };
        let bits = |number: Number| match (kind, number) {
            (ScalarKind::Float, _) => (number.to_f64() as f32).to_bits(),
            _ => number.to_f64() as i64 as u32,
        };
        let filler = [0, 0, 0, bits(Number::Integer(1))];
        let split = |sample| match sample {
            Sample::Value(numbers) => {
                (std::array::from_fn(|index| numbers.get(index).copied().map_or(filler[index], bits)), true)
            }
            Sample::NotReached => (ABSENT, true),
            Sample::Nothing => (ABSENT, false),
        };
        let samples = samples
            .chain(std::iter::repeat_with(|| Sample::Nothing))
            .take(size[0] as usize * size[1] as usize);
        let (texels, has_run) = samples.map(split).unzip();
        let picture = Picture { size, kind, components: leaf.rows, texels, untouched: Some(ABSENT) };
        let reached = picture.drawn().count();
        Self {
            picture,
            is_mask: leaf.scalar.kind == ScalarKind::Bool,
            pieces: Vec::new(),
            most_hits: 0,
            reached,
            has_run,
            dispatch: None,
        }
    }

    /// A row of invocations is wrapped into a square, and layers lie below one another.
    pub(crate) fn of_dispatch(
        extent @ [x, y, z]: [u32; 3],
        starts_at_bottom: bool,
        leaf: Leaf,
        samples: impl Iterator<Item = Sample>,
    ) -> Self {
        let width = if y * z == 1 { x.isqrt().next_power_of_two() } else { x }.max(1);
        let mut field = Self::of_frame([width, (x * y * z).div_ceil(width).max(1)], leaf, samples);
        let is_flipped = starts_at_bottom && y > 1;
        if is_flipped {
            field.picture.texels = field.picture.texels.rchunks(width as usize).flatten().copied().collect();
        }
        Self { dispatch: Some((extent, is_flipped)), ..field }
    }

    pub fn pin_at(&self, [column, row]: [u32; 2]) -> Pin {
        let Some(([x, y, _], is_flipped)) = self.dispatch else { return Pin::Pixel([column, row]) };
        let [width, height] = self.picture.size;
        let index = if is_flipped { height - 1 - row } else { row } * width + column;
        Pin::Invocation([index % x.max(1), index / x.max(1) % y.max(1), index / (x * y).max(1)])
    }

    /// Where a pin lies in the picture.
    pub fn place_of(&self, pin: Pin) -> Option<[u32; 2]> {
        let [width, height] = self.picture.size;
        match (pin, self.dispatch) {
            (Pin::Pixel(pixel), _) => Some(pixel),
            (Pin::Invocation([column, row, layer]), Some(([x, y, _], is_flipped))) => {
                let index = layer.checked_mul(y)?.checked_add(row)?.checked_mul(x)?.checked_add(column)?;
                Some([
                    index % width,
                    if is_flipped { height.checked_sub(1 + index / width)? } else { index / width },
                ])
            }
            _ => None,
        }
    }

    pub fn has_run(&self, [x, y]: [u32; 2]) -> bool {
        self.has_run.get(y as usize * self.picture.size[0] as usize + x as usize) == Some(&true)
    }

    /// How many places have a value.
    pub fn reached(&self) -> usize {
        self.reached
    }

    /// All of them, in place of a component that the value does not have.
    pub fn fitting(&self, channels: Channels) -> Channels {
        if self.picture.shown(channels)[0] < self.picture.components { channels } else { Channels::Rgb }
    }

    /// The one component that is shown through the colour map, unless several make a colour.
    pub fn mapped_component(&self, channels: Channels) -> Option<usize> {
        (channels != Channels::Rgb || self.picture.components == 1).then(|| self.picture.shown(channels)[0])
    }

    /// How many places show a NaN or an infinity.
    pub fn non_finite(&self, channels: Channels) -> usize {
        let shown = self.picture.shown(channels);
        self.picture
            .drawn()
            .filter(|texel| shown.iter().any(|&component| !texel[component].is_finite()))
            .count()
    }

    /// From the lowest value to the highest. Colours keep at least 0 to 1.
    pub fn range(&self, channels: Channels) -> [f32; 2] {
        let values = self.values(channels);
        let [low, high] = values
            .fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)]);
        if self.is_mask || self.mapped_component(channels).is_none() || low > high {
            [low.min(0.0), high.max(1.0)]
        } else {
            [low, high]
        }
    }

    fn values(&self, channels: Channels) -> impl Iterator<Item = f32> {
        let shown = self
            .mapped_component(channels)
            .map_or(0..self.picture.components.min(3), |component| component..component + 1);
        self.picture
            .drawn()
            .flat_map(move |texel| shown.clone().map(move |component| texel[component]))
            .filter(|value| value.is_finite())
    }

    pub fn histogram(&self, channels: Channels, range: [f32; 2]) -> [u32; HISTOGRAM_BARS] {
        let mut bars = [0; HISTOGRAM_BARS];
        self.values(channels).for_each(|value| {
            bars[((level(value, range) * HISTOGRAM_BARS as f32) as usize).min(HISTOGRAM_BARS - 1)] += 1
        });
        bars
    }

    /// The colour map, from 0 to 1.
    pub fn ramp(level: f32) -> [u8; 4] {
        let place = level.clamp(0.0, 1.0) * (RAMP.len() - 1) as f32;
        let below = (place as usize).min(RAMP.len() - 2);
        let [r, g, b] = [0, 1, 2].map(|channel| {
            (RAMP[below][channel]
                + (RAMP[below + 1][channel] - RAMP[below][channel]) * (place - below as f32))
                as u8
        });
        [r, g, b, 255]
    }

    /// Hatched where the expression was not reached, and transparent where nothing ran.
    pub fn to_srgba(&self, channels: Channels, range: [f32; 2]) -> Vec<[u8; 4]> {
        let mut colours = self.picture.to_srgba(Tone { channels, range, colour: Colour::Encoded });
        let (mapped, width) = (self.mapped_component(channels), self.picture.size[0] as usize);
        for (index, (colour, &texel)) in colours.iter_mut().zip(&self.picture.texels).enumerate() {
            let values = self.picture.floats(texel);
            *colour = match mapped {
                _ if !self.has_run[index] => [0; 4],
                _ if texel == ABSENT => HATCH[usize::from((index % width + index / width) % 8 < 2)],
                Some(component) if self.is_mask => MASK[usize::from(values[component] != 0.0)],
                Some(component) if values[component].is_finite() => {
                    Self::ramp(level(values[component], range))
                }
                None if values[..3].iter().all(|value| value.is_finite()) => *colour,
                _ => ALARM,
            };
        }
        colours
    }

    /// Marks where this is true on a dimmed picture of the same size, or else on a plain ground.
    pub fn over(&self, ground: Option<([u32; 2], Vec<[u8; 4]>)>) -> Vec<[u8; 4]> {
        let plain = || self.has_run.iter().map(|&has_run| if has_run { HATCH[1] } else { [0; 4] }).collect();
        let ground =
            ground.filter(|(size, _)| *size == self.picture.size).map_or_else(plain, |(_, colours)| colours);
        let is_marked = |texel: &Texel| *texel != ABSENT && texel[0] != 0;
        if !self.picture.texels.iter().any(is_marked) {
            return ground;
        }
        let mark = |([r, g, b, a], texel): ([u8; 4], &Texel)| {
            if is_marked(texel) { ALARM } else { [r / 2, g / 2, b / 2, a] }
        };
        ground.into_iter().zip(&self.picture.texels).map(mark).collect()
    }
}

fn level(value: f32, [low, high]: [f32; 2]) -> f32 {
    if low < high {
        ((f64::from(value) - f64::from(low)) / (f64::from(high) - f64::from(low))) as f32
    } else {
        0.5
    }
}
