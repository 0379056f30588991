//! What the preview shows, copies and exports: the frame, or a map that takes its place.

use std::sync::Arc;

use shaderscope_gpu::{Picture, Pin, Tone};
use shaderscope_live::{Map, Mapped};

#[derive(Clone)]
pub(crate) enum Image {
    Frame(Arc<Picture>, Tone),
    Map(Arc<Map>),
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Frame(first, tone), Self::Frame(second, other_tone)) => {
                Arc::ptr_eq(first, second) && tone == other_tone
            }
            (Self::Map(first), Self::Map(second)) => Arc::ptr_eq(first, second),
            _ => false,
        }
    }
}

impl Image {
    pub(crate) fn picture(&self) -> &Picture {
        match self {
            Self::Frame(picture, _) => picture,
            Self::Map(map) => &map.field.picture,
        }
    }

    pub(crate) fn colours(&self) -> Vec<[u8; 4]> {
        match self {
            Self::Frame(picture, tone) => picture.to_srgba(*tone),
            Self::Map(map) => map.colours.clone(),
        }
    }

    pub(crate) fn for_egui(&self) -> egui::ColorImage {
        egui::ColorImage::from_rgba_premultiplied(
            self.picture().size.map(|side| side as usize),
            self.colours().as_flattened(),
        )
    }

    pub(crate) fn pin_at(&self, texel: [u32; 2]) -> Pin {
        match self {
            Self::Frame(..) => Pin::Pixel(texel),
            Self::Map(map) => map.field.pin_at(texel),
        }
    }

    pub(crate) fn place_of(&self, pin: Pin) -> Option<[u32; 2]> {
        match (self, pin) {
            (Self::Map(map), _) => map.field.place_of(pin),
            (_, Pin::Pixel(texel)) => Some(texel),
            _ => None,
        }
    }

    pub(crate) fn readout(&self, texel @ [x, y]: [u32; 2]) -> String {
        let value = match (self, self.picture().pixel(texel)) {
            (Self::Map(map), Some(numbers)) if map.field.is_mask => {
                let words = if map.of == Mapped::Faults { ["fine", "goes wrong"] } else { ["false", "true"] };
                numbers
                    .iter()
                    .map(|number| words[usize::from(number.to_f64() != 0.0)])
                    .collect::<Vec<_>>()
                    .join("  ")
            }
            (_, Some(numbers)) => numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join("  "),
            (Self::Map(map), None) if map.field.has_run(texel) => "not reached".to_owned(),
            _ => "not drawn".to_owned(),
        };
        match self.pin_at(texel) {
            Pin::Pixel(_) => format!("{x},{y}  {value}"),
            pin => format!("{pin}  {value}"),
        }
    }
}
