//! The built-in meshes. Each fits the unit sphere, except the quad, which fills clip space.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Mesh, Vertex};
use shaderscope_inspect::choices;

choices! {
    Solid { Quad = "quad", Cube = "cube", Sphere = "sphere", Torus = "torus" }
}

pub(crate) const PULLED_VERTICES: usize = 48 * 24 * 6;

/// The sphere as a plain list of triangles.
pub(crate) fn pulled_vertex(index: u32) -> Vertex {
    static SPHERE: std::sync::LazyLock<Mesh> = std::sync::LazyLock::new(|| Solid::Sphere.mesh());
    SPHERE.vertices[SPHERE.indices[index as usize % SPHERE.indices.len()] as usize]
}

impl Solid {
    pub(crate) fn mesh(self) -> Mesh {
        let mut mesh = Mesh::default();
        let face = |normal: Vec3, right: Vec3, lift: f32, half: f32| {
            move |uv: Vec2| {
                (
                    (normal * lift + right * (uv.x * 2.0 - 1.0) + normal.cross(right) * (1.0 - uv.y * 2.0))
                        * half,
                    normal,
                    right,
                )
            }
        };
        let around = |u: f32| {
            (vec3((u * TAU).sin(), 0.0, (u * TAU).cos()), vec3((u * TAU).cos(), 0.0, -(u * TAU).sin()))
        };
        match self {
            Self::Quad => mesh.add_surface([1, 1], face(Vec3::Z, Vec3::X, 0.0, 1.0)),
            Self::Cube => {
                for normal in [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
                    let right = if normal.y == 0.0 { Vec3::Y.cross(normal) } else { Vec3::X };
                    mesh.add_surface([1, 1], face(normal, right, 1.0, 0.6));
                }
            }
            Self::Sphere => mesh.add_surface([48, 24], |uv| {
                let (outward, tangent) = around(uv.x - 0.4);
                let normal = outward * (uv.y * PI).sin() + Vec3::Y * (uv.y * PI).cos();
                (normal, normal, tangent)
            }),
            Self::Torus => mesh.add_surface([48, 24], |uv| {
                let (outward, tangent) = around(uv.x - 0.4);
                let normal = -outward * (uv.y * TAU).cos() + Vec3::Y * (uv.y * TAU).sin();
                (outward * 0.7 + normal * 0.3, normal, tangent)
            }),
        }
        mesh
    }
}

impl Mesh {
    /// `point` gives the position, normal and tangent at each texture coordinate.
    fn add_surface(&mut self, [columns, rows]: [u32; 2], point: impl Fn(Vec2) -> (Vec3, Vec3, Vec3)) {
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let here = self.vertices.len() as u32;
            if row < rows && column < columns {
                let below = here + columns + 1;
                self.indices.extend([here, below, here + 1, here + 1, below, below + 1]);
            }
            let uv = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, normal, tangent) = point(uv);
            self.vertices.push(Vertex { position, normal, tangent, uv, colour: None });
        }
    }
}
