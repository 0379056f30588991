//! What each input of a vertex shader means, and its value at each vertex or instance.

use glam::{Mat4, Vec3, Vec4, vec2};

use super::Vertex;
use crate::data::Leaf;
use crate::guess::{Guess, Name, Setting, TOWARDS_LIGHT, guess, matrix_column};
use crate::plan::Varying;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    Position,
    ClipPosition,
    Normal,
    Tangent,
    Bitangent,
    Uv,
    Colour,
    TowardsEye,
    TowardsLight,
    /// Of the ray through a pixel, for skies.
    Direction,

    Other(Guess),
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub(crate) name: String,
    pub(crate) location: u32,
    pub(crate) leaf: Leaf,
    pub(crate) meaning: Meaning,
    /// The guesses for the attributes before it.
    earlier: Vec<Guess>,
}

/// `are_corners` is for a shader that makes its own corners, so that every attribute is an instance's.
/// `are_varyings` is for the inputs of a fragment shader that has no vertex shader.
pub(crate) fn attributes(inputs: &[Varying], are_corners: bool, are_varyings: bool) -> Vec<Attribute> {
    let mut found: Vec<Attribute> = Vec::new();
    for input in inputs {
        let (name, leaf) = (Name::new(&input.name).within(&input.parent), input.leaf);
        let has = |meaning| found.iter().any(|attribute| attribute.meaning == meaning);
        let is_instanced = are_corners || name.matches("^instance ^particle inst i+pos") && !are_varyings;
        let column = matrix_column(&input.name, leaf, found.iter().map(|other| other.name.as_str()));
        let (is_vector, is_spatial) = (leaf.rows > 1, leaf.rows > 2 && leaf.is_float());
        let meaning = match () {
            () if let Some(column) = column.filter(|_| !are_varyings) => Meaning::Other(column),
            () if name.matches("joint bone+!weight blend+ind") && !leaf.is_float() => {
                Meaning::Other(Guess::ZERO)
            }
            () if name.matches("weight") => Meaning::Other(Guess::Fixed("weights", [1.0, 0.0, 0.0, 0.0])),
            () if is_instanced => Meaning::Other(guess(&name, leaf, true)),
            () if are_varyings && is_vector && name.matches("clip+!rect+!bounds ndc") => {
                Meaning::ClipPosition
            }
            () if is_spatial && name.matches("bitangent binormal") => Meaning::Bitangent,
            () if is_spatial && name.matches("tangent+!*pos+!light+!view") => Meaning::Tangent,
            () if is_spatial && name.matches("norm nor nrm =n") => Meaning::Normal,
            () if is_spatial && name.matches("light+vec light+*dir to+light") => Meaning::TowardsLight,
            () if is_spatial && name.matches("view+vec view+*dir eye+vec eye+*dir to+eye to+cam") => {
                Meaning::TowardsEye
            }
            () if is_spatial && name.matches("light+*pos+!space view+*pos eye cam+*pos") && are_varyings => {
                Meaning::Other(guess(&name, leaf, false))
            }
            () if is_spatial && are_varyings && name.matches("*dir ray uvw") => Meaning::Direction,
            () if is_vector
                && name.matches("*uv+!rect+!min+!max+!size *tex+!rect+!size st tc coord+!*pos+!vertex") =>
            {
                Meaning::Uv
            }
            () if is_vector
                && name.matches("*pos vert vertex xy xyz point corner+!radi")
                && (are_varyings || !has(Meaning::Position)) =>
            {
                if are_varyings && leaf.rows == 2 {
                    Meaning::Uv
                } else {
                    Meaning::Position
                }
            }
            () if is_spatial && name.matches("*color *colour col rgb rgba") => Meaning::Colour,
            () => match guess(&name, leaf, true) {
                // Without a telling name, attributes come in their usual order.
                Guess::Unknown if is_vector && leaf.is_float() => match leaf.rows {
                    _ if !are_varyings && found.is_empty() => Meaning::Position,
                    2 => Meaning::Uv,
                    3 if !has(Meaning::Normal) && inputs.len() > 2 => Meaning::Normal,
                    _ => Meaning::Colour,
                },
                guess => Meaning::Other(guess),
            },
        };
        let earlier = found
            .iter()
            .filter_map(|other| if let Meaning::Other(guess) = other.meaning { Some(guess) } else { None })
            .collect();
        found.push(Attribute { name: input.name.clone(), location: input.location, leaf, meaning, earlier });
    }
    found
}

impl Meaning {
    pub(crate) fn is_per_instance(self) -> bool {
        matches!(self, Self::Other(_))
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::ClipPosition => "clip position",
            Self::Normal => "normal",
            Self::Tangent => "tangent",
            Self::Bitangent => "bitangent",
            Self::Uv => "texture coordinate",
            Self::Colour => "vertex color",
            Self::TowardsEye => "towards the eye",
            Self::TowardsLight => "towards the light",
            Self::Direction => "view ray",

            Self::Other(guess) => guess.label(),
        }
    }
}

impl Attribute {
    pub(crate) fn clip_position(leaf: Leaf) -> Self {
        Self {
            name: "position".to_owned(),
            location: 0,
            leaf,
            meaning: Meaning::ClipPosition,
            earlier: Vec::new(),
        }
    }

    pub(crate) fn at(self, location: u32) -> Self {
        Self { location, ..self }
    }
    /// `to_clip` is the setting's view-projection matrix, worked out once for all vertices.
    pub(crate) fn value(&self, vertex: &Vertex, instance: u32, setting: &Setting, to_clip: Mat4) -> [f64; 4] {
        let value = match self.meaning {
            Meaning::Position => vertex.position.extend(1.0),
            Meaning::ClipPosition => to_clip * vertex.position.extend(1.0),
            Meaning::Normal => vertex.normal.extend(0.0),
            Meaning::Tangent => vertex.tangent.extend(1.0),
            Meaning::Bitangent => vertex.normal.cross(vertex.tangent).extend(0.0),
            Meaning::Uv => {
                let flipped = setting.convention.starts_at_bottom();
                let uv = vec2(vertex.uv.x, if flipped { 1.0 - vertex.uv.y } else { vertex.uv.y });
                let uv = if self.leaf.is_float() { uv } else { uv * setting.size() };
                if self.leaf.rows == 4 {
                    Vec4::new(uv.x, uv.y, uv.x, uv.y)
                } else {
                    uv.extend(0.0).extend(0.0)
                }
            }
            Meaning::Colour => vertex.colour.unwrap_or_else(|| {
                let varied = if vertex.normal != Vec3::Z || vertex.position.z != 0.0 {
                    vertex.position * 0.5 + 0.5
                } else {
                    vertex.uv.extend(1.0 - vertex.uv.x)
                };
                (varied.clamp(Vec3::ZERO, Vec3::ONE) * 0.5 + 0.5).extend(1.0)
            }),
            Meaning::TowardsEye => (setting.camera.position() - vertex.position).extend(0.0),
            Meaning::TowardsLight => (TOWARDS_LIGHT * 3.0 - vertex.position).extend(0.0),
            Meaning::Direction => {
                let across = (vertex.uv * 2.0 - 1.0) * vec2(setting.size().x / setting.size().y, -1.0);
                setting.camera.view().inverse().transform_vector3(across.extend(-1.2)).extend(0.0)
            }

            Meaning::Other(guess) => {
                return guess.value(
                    setting,
                    self.leaf,
                    guess.varied(Some(instance), self.earlier.iter().copied()),
                )[0];
            }
        };
        value.to_array().map(f64::from)
    }
}
