//! The options that change a scene.

use std::path::PathBuf;

use clap::Args;
use serde_json::Value;
use shaderscope_gpu::scene::{Blend, Compare, Cull, MeshChoice, Topology};
use shaderscope_gpu::{Colour, Convention, Scene, Solid, Source};
use shaderscope_inspect::Choice;

use super::values::{choice, json, padded, pair, source};

#[derive(Args)]
#[command(next_help_heading = "Inputs and pipeline")]
pub(crate) struct SceneOptions {
    /// Set a uniform, buffer, immediate or override, or a member: wind.gust=0.5, ids=[1,2,3]
    #[arg(long, value_name = "PATH=JSON", value_parser = pair(json))]
    set: Vec<(String, Value)>,
    /// Have a value follow a source: phase=time, eye=camera-position
    #[arg(long, value_name = "PATH=SOURCE", value_parser = pair(source))]
    bind: Vec<(String, Source)>,
    /// Fill a texture from a PNG, JPEG, HDR, EXR or KTX2 file
    #[arg(long, value_name = "NAME=FILE", value_parser = pair(|file| Ok(PathBuf::from(file))))]
    texture: Vec<(String, PathBuf)>,
    /// Fill a buffer from a .json file, or from any other as raw bytes
    #[arg(long, value_name = "NAME=FILE", value_parser = pair(|file| Ok(PathBuf::from(file))))]
    buffer: Vec<(String, PathBuf)>,
    /// The geometry: quad, cube, sphere, torus, or an OBJ or glTF file
    #[arg(long, value_name = "NAME|FILE")]
    mesh: Option<PathBuf>,
    /// Workgroups [default: enough to cover the output]
    #[arg(long, value_name = "X,Y,Z", value_parser = padded::<3, 1>)]
    dispatch: Option<[u32; 3]>,
    /// Copy an output into an input between frames
    #[arg(long, value_name = "OUT=IN", value_parser = pair(|input| Ok(input.to_owned())))]
    feed: Vec<(String, String)>,
    /// Clip space, origins and front face [default: by language]
    #[arg(long, value_parser = choice::<Convention>())]
    convention: Option<Convention>,
    /// What the shader's colours are. A PNG of linear ones is encoded as sRGB
    #[arg(long = "color", value_name = "COLOR", value_parser = choice::<Colour>())]
    colour: Option<Colour>,
    /// The target, texture or vertex output that the picture shows, or "depth"
    #[arg(long, value_name = "NAME|N")]
    output: Option<String>,
    /// How many vertices to draw
    #[arg(long, value_name = "N")]
    vertices: Option<u32>,
    /// How many instances to draw
    #[arg(long, value_name = "N")]
    instances: Option<u32>,
    /// What the vertices make
    #[arg(long, value_parser = choice::<Topology>())]
    topology: Option<Topology>,
    /// Which faces are not drawn
    #[arg(long, value_parser = choice::<Cull>())]
    cull: Option<Cull>,
    /// When a pixel passes the depth test
    #[arg(long, value_parser = choice::<Compare>())]
    depth: Option<Compare>,
    /// How a pixel mixes with what is there
    #[arg(long, value_parser = choice::<Blend>())]
    blend: Option<Blend>,
    /// Dispatch WGSL although only some invocations may reach a barrier, which can hang a GPU
    #[arg(long)]
    allow_divergent_barriers: bool,
}

impl SceneOptions {
    pub(crate) fn apply(&self, scene: &mut Scene) {
        self.set.iter().for_each(|(path, value)| scene.set_value(path, value.clone()));
        self.bind.iter().for_each(|(path, source)| scene.bind_to(path, *source));
        scene.textures.extend(self.texture.iter().cloned());
        scene.buffers.extend(self.buffer.iter().cloned());
        scene.feed.extend(self.feed.iter().map(|(output, input)| (input.clone(), output.clone())));
        if let Some(mesh) = &self.mesh {
            let solid = mesh.to_str().and_then(Solid::from_name);
            scene.mesh = Some(solid.map_or_else(|| MeshChoice::File(mesh.clone()), MeshChoice::Solid));
        }
        scene.dispatch = self.dispatch.or(scene.dispatch);
        scene.colour = self.colour.or(scene.colour);
        scene.vertices = self.vertices.or(scene.vertices);
        scene.instances = self.instances.or(scene.instances);
        let pipeline = &mut scene.pipeline;
        pipeline.output = self.output.clone().or(pipeline.output.take());
        pipeline.convention = self.convention.or(pipeline.convention);
        pipeline.topology = self.topology.or(pipeline.topology);
        pipeline.cull = self.cull.or(pipeline.cull);
        pipeline.depth = self.depth.or(pipeline.depth);
        pipeline.allows_divergent_barriers = self.allow_divergent_barriers;
        pipeline.blend = self.blend.or(pipeline.blend);
    }

    /// Whether one of these options, and not the scene file, put `key` in the scene.
    pub(crate) fn gave(&self, key: &str) -> bool {
        let files = self.texture.iter().chain(&self.buffer).map(|(name, _)| name);
        let values = self.set.iter().map(|(path, _)| path).chain(self.bind.iter().map(|(path, _)| path));
        key == "mesh" && self.mesh.is_some()
            || files.chain(values).chain(self.feed.iter().map(|(_, input)| input)).any(|given| given == key)
    }
}
