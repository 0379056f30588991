//! A probed quantity over the whole frame, ready to show.

use std::sync::Arc;

use shaderscope_gpu::{Channels, Drawn, Field};

#[derive(Clone, Copy, PartialEq)]
pub enum Mapped {
    Drawn(Drawn),
    Faults,
}

#[derive(Clone, Copy, PartialEq)]
pub struct MapStyle {
    pub channels: Channels,
    /// Otherwise from the lowest value to the highest.
    pub range: Option<[f32; 2]>,
}

pub struct Map {
    pub of: Mapped,
    pub style: MapStyle,
    pub field: Arc<Field>,
    pub colours: Vec<[u8; 4]>,
    pub range: [f32; 2],
    pub histogram: Vec<u32>,
    pub non_finite: usize,
}

impl Map {
    pub(super) fn new(drawn: Drawn, field: Arc<Field>, style: MapStyle) -> Self {
        let channels = field.fitting(style.channels);
        let range = style.range.unwrap_or_else(|| field.range(channels));
        let (colours, histogram) = (field.to_srgba(channels, range), field.histogram(channels, range).into());
        Self {
            of: Mapped::Drawn(drawn),
            style,
            non_finite: field.non_finite(channels),
            field,
            colours,
            range,
            histogram,
        }
    }

    pub(super) fn of_faults(marks: Field, style: MapStyle, ground: Option<([u32; 2], Vec<[u8; 4]>)>) -> Self {
        Self {
            of: Mapped::Faults,
            style,
            colours: marks.over(ground),
            field: Arc::new(marks),
            range: [0.0, 1.0],
            histogram: Vec::new(),
            non_finite: 0,
        }
    }
}
