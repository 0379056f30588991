//! Vertex, instance and index buffers.

use std::rc::Rc;

use glam::{Mat4, Vec3, vec3};
use naga::ScalarKind;
use shaderscope_inspect::{Code, Diagnostic};
use wgpu::{BufferUsages, VertexFormat, VertexStepMode};

use super::draw::DrawStep;
use super::framing::{Framing, Vertices};
use super::{Context, Rejected};
use crate::Solid;
use crate::data::Leaf;
use crate::guess::{Setting, Space};
use crate::mesh::{Attribute, Mesh, Vertex};
use crate::scene::{MeshChoice, Topology};
use shaderscope_inspect::Choice;

/// Vertices times instances. A draw cannot be split, so this keeps it short.
const MOST_VERTICES: u64 = 1 << 24;
const STEP_MODES: [VertexStepMode; 2] = [VertexStepMode::Vertex, VertexStepMode::Instance];
/// Each attribute has room for four 64-bit components.
const ATTRIBUTE_BYTES: usize = 32;

/// Of a draw.
#[derive(Clone)]
pub(super) struct Portion {
    pub(super) indices: std::ops::Range<u32>,
    pub(super) instances: std::ops::Range<u32>,
}

pub(super) struct Geometry {
    buffers: [Option<wgpu::Buffer>; 2],
    indices: wgpu::Buffer,
    pub(super) vertices: u32,
    /// One more than the highest index.
    pub(super) distinct_vertices: u32,
    pub(super) instances: u32,
    pub(super) label: String,
}

fn with_step_mode(attributes: &[Attribute], mode: VertexStepMode) -> impl Iterator<Item = &Attribute> {
    attributes
        .iter()
        .filter(move |attribute| attribute.meaning.is_per_instance() == (mode == VertexStepMode::Instance))
}

/// How an attribute is stored. A half is fed from a full float.
fn stored(leaf: Leaf) -> Leaf {
    Leaf { scalar: naga::Scalar { width: leaf.scalar.width.max(4), ..leaf.scalar }, ..leaf }
}

pub(super) fn vertex_formats(attributes: &[Attribute]) -> [Vec<wgpu::VertexAttribute>; 2] {
    use VertexFormat as F;
    let describe = |(index, attribute): (usize, &Attribute)| {
        let formats = match attribute.leaf.scalar {
            naga::Scalar::F64 => [F::Float64, F::Float64x2, F::Float64x3, F::Float64x4],
            naga::Scalar { kind: ScalarKind::Sint, .. } => [F::Sint32, F::Sint32x2, F::Sint32x3, F::Sint32x4],
            naga::Scalar { kind: ScalarKind::Uint, .. } => [F::Uint32, F::Uint32x2, F::Uint32x3, F::Uint32x4],
            _ => [F::Float32, F::Float32x2, F::Float32x3, F::Float32x4],
        };
        let offset = (index * ATTRIBUTE_BYTES) as u64;
        wgpu::VertexAttribute {
            format: formats[attribute.leaf.rows - 1],
            offset,
            shader_location: attribute.location,
        }
    };
    STEP_MODES.map(|mode| with_step_mode(attributes, mode).enumerate().map(describe).collect())
}

pub(super) fn buffer_layouts(
    formats: &[Vec<wgpu::VertexAttribute>; 2],
) -> [Option<wgpu::VertexBufferLayout<'_>>; 2] {
    [0, 1].map(|slot| {
        let attributes = formats[slot].as_slice();
        let array_stride = (attributes.len() * ATTRIBUTE_BYTES) as u64;
        (array_stride > 0).then_some(wgpu::VertexBufferLayout {
            array_stride,
            step_mode: STEP_MODES[slot],
            attributes,
        })
    })
}

impl Geometry {
    pub(super) fn new(
        context: &Context,
        step: &DrawStep,
        framing: &Framing,
        setting: &Setting,
        rejected: &mut Vec<Rejected>,
    ) -> Result<Self, Diagnostic> {
        let (scene, topology) = (context.scene, step.state.topology);
        let instances = scene.instances.unwrap_or(framing.instances);
        let check = |vertices: usize| match (vertices as u64).max(1) * u64::from(instances.max(1)) {
            total if total > MOST_VERTICES => Err(Diagnostic::error(
                Code::Limit,
                format!("{total} vertices in one draw are past the limit of {MOST_VERTICES}"),
            )),
            _ => Ok(()),
        };
        check(scene.vertices.unwrap_or(1) as usize)?;

        let (label, mut mesh) = match &framing.vertices {
            Vertices::Own(indices) => {
                let indices = match (scene.vertices, topology) {
                    (None, Topology::Triangles) => indices.clone(),
                    (count, _) => {
                        (0..count.unwrap_or(indices.iter().max().map_or(0, |last| last + 1))).collect()
                    }
                };
                ("the shader's own vertices".to_owned(), Mesh { vertices: Vec::new(), indices })
            }
            Vertices::Mesh(MeshChoice::Solid(solid)) => {
                (solid.name().to_owned(), placed(solid.mesh(), framing, setting))
            }
            Vertices::Mesh(MeshChoice::File(path)) => {
                let loaded =
                    context.mesh(path).map_err(|error| rejected.push(Rejected::new("mesh", error.message)));
                let loaded = loaded.unwrap_or_else(|()| Rc::new(Solid::Cube.mesh()));
                // Without a camera, the file's own coordinates are what the shader expects.
                let mesh = if setting.space == Space::World { loaded.fitted() } else { Mesh::clone(&loaded) };
                (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), mesh)
            }
        };
        if matches!(framing.vertices, Vertices::Mesh(_)) {
            let triangles = mesh.indices.as_chunks_mut::<3>().0;
            if setting.convention.winds_clockwise() {
                triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            }
            if topology == Topology::Lines {
                mesh.indices = triangles.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]).collect();
            }
            mesh.indices.truncate(scene.vertices.map_or(usize::MAX, |count| count as usize));
        }
        check(mesh.indices.len())?;

        let to_clip = match framing.fills_frame {
            true => Mat4::from_scale(vec3(1.0, setting.convention.top(), 1.0)),
            false => setting.view_projection(),
        };
        let unused = Vertex::default();
        let buffers = STEP_MODES.map(|mode| {
            let attributes: Vec<_> = with_step_mode(&step.vertex.attributes, mode).collect();
            let count =
                if mode == VertexStepMode::Vertex { mesh.vertices.len() } else { instances.max(1) as usize };
            let mut bytes = vec![0; count * attributes.len() * ATTRIBUTE_BYTES];
            for (slot, cell) in bytes.chunks_exact_mut(ATTRIBUTE_BYTES).enumerate() {
                let (index, attribute) = (slot / attributes.len(), attributes[slot % attributes.len()]);
                let (vertex, instance) = if mode == VertexStepMode::Vertex {
                    (&mesh.vertices[index], 0)
                } else {
                    (&unused, index as u32)
                };
                let value = attribute.value(vertex, instance, setting, to_clip);
                stored(attribute.leaf).write_columns(cell, [value; 4]);
            }
            (!bytes.is_empty()).then(|| context.gpu.buffer_with(&bytes, BufferUsages::VERTEX))
        });
        let (vertices, distinct_vertices) =
            (mesh.indices.len() as u32, mesh.indices.iter().max().map_or(0, |last| last + 1));
        // An index buffer cannot be empty.
        mesh.indices.push(0);
        let indices = context.gpu.buffer_with(bytemuck::cast_slice(&mesh.indices), BufferUsages::INDEX);
        Ok(Self { buffers, indices, vertices, distinct_vertices, instances, label })
    }

    fn bind(&self, render: &mut wgpu::RenderPass) {
        for (slot, buffer) in (0..).zip(&self.buffers) {
            buffer.iter().for_each(|buffer| render.set_vertex_buffer(slot, buffer.slice(..)));
        }
    }

    /// Runs the vertex shader for one vertex, with enough neighbours to make a triangle.
    pub(super) fn draw_around(&self, render: &mut wgpu::RenderPass, index: u32, instance: u32) {
        self.bind(render);
        let end = (index + 3).min(self.distinct_vertices);
        render.draw(end.saturating_sub(3)..end, instance..instance + 1);
    }

    pub(super) fn whole(&self) -> Portion {
        Portion { indices: 0..self.vertices, instances: 0..self.instances }
    }

    pub(super) fn draw(&self, render: &mut wgpu::RenderPass, Portion { indices, instances }: Portion) {
        self.bind(render);
        render.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        render.draw_indexed(indices, 0, instances);
    }
}

/// Moves a built-in mesh into the units that the shader is taken to expect.
fn placed(mut mesh: Mesh, framing: &Framing, setting: &Setting) -> Mesh {
    let half = setting.size() / 2.0;
    let is_flat = mesh.vertices.iter().all(|vertex| vertex.position.z == 0.0);
    let (scale, offset) = match setting.space {
        Space::World => (Vec3::splat(framing.scale), Vec3::ZERO),
        Space::Clip if is_flat => (vec3(1.0, setting.convention.top(), 1.0) * framing.scale, Vec3::ZERO),
        Space::Clip => (vec3(0.8, 0.8 * setting.convention.top(), -0.4) * framing.scale, Vec3::Z * 0.5),
        // The unit square, for a shader that scales it to a rectangle itself.
        Space::Pixels if framing.scale < 1.0 => (vec3(0.5, -0.5, 0.0), vec3(0.5, 0.5, 0.0)),
        Space::Pixels => (vec3(half.x, -half.y, 0.0) * 0.8, half.extend(0.0)),
    };
    mesh.vertices.iter_mut().for_each(|vertex| vertex.position = vertex.position * scale + offset);
    mesh
}
