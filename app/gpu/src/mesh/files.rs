//! The user's own meshes, from OBJ and glTF.

use std::error::Error;
use std::path::Path;

use glam::{Mat4, Vec2, Vec3, Vec4, vec2};
use shaderscope_inspect::{Files, decode_text};

use super::{Mesh, Vertex};

type Loaded<T> = Result<T, Box<dyn Error>>;

/// Deeper than any real scene, and an end to a cycle of nodes.
const DEEPEST_NODE: u32 = 256;

pub(crate) fn load(path: &Path, files: &dyn Files) -> Loaded<Mesh> {
    let bytes = files.read(path)?;
    let mut mesh =
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("obj") => obj(&bytes)?,
            Some("gltf" | "glb") => gltf(&bytes, path.parent().unwrap_or(Path::new("")), files)?,
            _ => return Err("a mesh is quad, cube, sphere, torus, or an .obj, .gltf or .glb file".into()),
        };
    if mesh.indices.len() < 3 || mesh.indices.iter().any(|&index| index as usize >= mesh.vertices.len()) {
        return Err("it has no triangles, or one that refers to a missing vertex".into());
    }
    mesh.complete_frames();
    Ok(mesh)
}

fn obj(bytes: &[u8]) -> Loaded<Mesh> {
    let text = decode_text(bytes);
    let (models, _) =
        tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, |_| Ok(Default::default()))?;
    let mut mesh = Mesh::default();
    for part in models.into_iter().map(|model| model.mesh) {
        let triple =
            |values: &[f32], index: usize| values.as_chunks().0.get(index).copied().map(Vec3::from_array);
        mesh.indices.extend(part.indices.iter().map(|index| index + mesh.vertices.len() as u32));
        mesh.vertices.extend((0..part.positions.len() / 3).map(|index| Vertex {
            position: triple(&part.positions, index).unwrap_or_default(),
            normal: triple(&part.normals, index).unwrap_or_default(),
            tangent: Vec3::ZERO,
            uv: part.texcoords.as_chunks().0.get(index).map_or(Vec2::ZERO, |&[u, v]| vec2(u, 1.0 - v)),
            colour: triple(&part.vertex_color, index).map(|colour| colour.extend(1.0)),
        }));
    }
    Ok(mesh)
}

fn gltf(bytes: &[u8], folder: &Path, files: &dyn Files) -> Loaded<Mesh> {
    let file = gltf::Gltf::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))?;
    let read = |buffer: gltf::Buffer| -> Loaded<Vec<u8>> {
        Ok(match buffer.source() {
            gltf::buffer::Source::Bin => file.blob.clone().unwrap_or_default(),
            gltf::buffer::Source::Uri(uri) if uri.starts_with("data:") => {
                data_url::DataUrl::process(uri)?.decode_to_vec()?.0
            }
            gltf::buffer::Source::Uri(uri) => {
                let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                files.read(&folder.join(&*name)).map_err(|error| format!("{name}: {error}"))?
            }
        })
    };
    let buffers = file.buffers().map(read).collect::<Loaded<Vec<_>>>()?;

    let mut mesh = Mesh::default();
    let scene = file.default_scene().or_else(|| file.scenes().next());
    if scene.is_none() {
        file.meshes().for_each(|part| mesh.add_gltf(&part, Mat4::IDENTITY, &buffers));
    }
    let mut pending: Vec<_> =
        scene.iter().flat_map(gltf::Scene::nodes).map(|node| (node, Mat4::IDENTITY, 0)).collect();
    while let Some((node, parent, depth)) = pending.pop() {
        if depth > DEEPEST_NODE {
            return Err("its nodes form a cycle".into());
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        node.mesh().inspect(|part| mesh.add_gltf(part, transform, &buffers));
        pending.extend(node.children().map(|child| (child, transform, depth + 1)));
    }
    Ok(mesh)
}

impl Mesh {
    fn add_gltf(&mut self, part: &gltf::Mesh, transform: Mat4, buffers: &[Vec<u8>]) {
        let normal_transform = transform.inverse().transpose();
        for primitive in part.primitives().filter(|primitive| primitive.mode() == gltf::mesh::Mode::Triangles)
        {
            let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
            let mut normals = reader.read_normals().into_iter().flatten();
            let mut uvs = reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32());
            let mut colours = reader.read_colors(0).into_iter().flat_map(|colours| colours.into_rgba_f32());
            let first = self.vertices.len() as u32;
            self.vertices.extend(reader.read_positions().into_iter().flatten().map(|position| {
                Vertex {
                    position: transform.transform_point3(position.into()),
                    normal: normal_transform
                        .transform_vector3(normals.next().unwrap_or_default().into())
                        .normalize_or_zero(),
                    tangent: Vec3::ZERO,
                    uv: uvs.next().unwrap_or_default().into(),
                    colour: colours.next().map(Vec4::from),
                }
            }));
            match reader.read_indices() {
                Some(indices) => {
                    self.indices.extend(indices.into_u32().map(|index| index.saturating_add(first)))
                }
                None => self.indices.extend(first..self.vertices.len() as u32),
            }
        }
    }

    /// Works out tangents, and any normals that the file lacks.
    fn complete_frames(&mut self) {
        let mut normals = vec![Vec3::ZERO; self.vertices.len()];
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
            let (first, second) = (b.position - a.position, c.position - a.position);
            let (first_uv, second_uv) = (b.uv - a.uv, c.uv - a.uv);
            for &index in triangle {
                normals[index as usize] += first.cross(second);
                self.vertices[index as usize].tangent +=
                    (first * second_uv.y - second * first_uv.y) * first_uv.perp_dot(second_uv).signum();
            }
        }
        for (vertex, smoothed) in self.vertices.iter_mut().zip(normals) {
            vertex.normal = vertex.normal.normalize_or(smoothed.normalize_or(Vec3::Y));
            vertex.tangent = vertex
                .tangent
                .reject_from_normalized(vertex.normal)
                .normalize_or(vertex.normal.any_orthonormal_vector());
        }
    }

    /// A copy in the unit sphere, where the orbit camera looks.
    pub(crate) fn fitted(&self) -> Self {
        let positions = || self.vertices.iter().map(|vertex| vertex.position);
        let centre = (positions().fold(Vec3::MAX, Vec3::min) + positions().fold(Vec3::MIN, Vec3::max)) / 2.0;
        let radius = positions().map(|position| position.distance(centre)).fold(f32::MIN_POSITIVE, f32::max);
        let mut fitted = self.clone();
        fitted.vertices.iter_mut().for_each(|vertex| vertex.position = (vertex.position - centre) / radius);
        fitted
    }
}
