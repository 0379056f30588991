//! Meshes, and the vertex attributes that are made from them.

mod attributes;
mod files;
mod solids;

use glam::{Vec2, Vec3, Vec4};

pub(crate) use attributes::{Attribute, Meaning, attributes};
pub(crate) use files::load;
pub use solids::Solid;
pub(crate) use solids::{PULLED_VERTICES, pulled_vertex};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) tangent: Vec3,
    /// From the top left.
    pub(crate) uv: Vec2,
    pub(crate) colour: Option<Vec4>,
}

/// Triangles that are counter-clockwise from outside.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
}
