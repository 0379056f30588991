//! How two pictures differ, texel by texel.

use std::sync::Arc;

use naga::ScalarKind;

use crate::{Picture, Texel};

#[derive(Clone)]
pub struct Difference {
    /// How far apart each component is. It is 1 where only one picture is drawn or only one is finite.
    pub picture: Arc<Picture>,
    pub differing: usize,
    pub largest: f32,
}

impl Difference {
    /// `None` for pictures of different sizes or kinds of number.
    pub fn between(old: &Picture, new: &Picture) -> Option<Self> {
        if (old.size, old.kind) != (new.size, new.kind) {
            return None;
        }
        let distance = |was: u32, is: u32| match new.kind {
            ScalarKind::Float => match [was, is].map(f32::from_bits) {
                [was, is] if was == is || was.is_nan() && is.is_nan() => 0.0,
                [was, is] => Some((was - is).abs()).filter(|distance| distance.is_finite()).unwrap_or(1.0),
            },
            ScalarKind::Sint => (was as i32).abs_diff(is as i32) as f32,
            _ => was.abs_diff(is) as f32,
        };
        let (mut differing, mut largest) = (0, 0f32);
        let compare = |(&was, &is): (&Texel, &Texel)| {
            let distances: [f32; 4] = match (old.is_drawn(was), new.is_drawn(is)) {
                (true, true) => std::array::from_fn(|component| distance(was[component], is[component])),
                (false, false) => [0.0; 4],
                _ => [1.0; 4],
            };
            let furthest = distances.into_iter().fold(0.0, f32::max);
            differing += usize::from(furthest > 0.0);
            largest = largest.max(furthest);
            distances.map(f32::to_bits)
        };
        let texels = old.texels.iter().zip(&new.texels).map(compare).collect();
        let components = old.components.max(new.components);
        let picture =
            Picture { size: new.size, kind: ScalarKind::Float, components, texels, untouched: None };
        Some(Self { picture: Arc::new(picture), differing, largest })
    }
}
