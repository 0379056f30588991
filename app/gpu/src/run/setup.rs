//! A description of what the preview runs, and of where each input came from.

use std::fmt;
use std::path::PathBuf;

use shaderscope_inspect::ir::{Node, stage_name};
use shaderscope_inspect::{Code, Diagnostic};

use super::bindings::Bound;
use super::library::TextureSource;
use super::overrides::overrides;
use super::program::Program;
use super::session::Session;
use super::values::Values;
use crate::data::{Root, Shape};
use crate::guess::{Source, Space};
use crate::plan::{Kind, Resource};
use crate::scene::{Blend, Compare, Cull, Sampler, Topology};
use crate::{Colour, Convention};
use shaderscope_inspect::Choice;

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// `key` is the path as the scene spells it.
    Set {
        key: String,
    },
    Bound {
        key: String,
        source: Source,
    },
    File(PathBuf),
    /// What we took it for.
    Guess(&'static str),
    /// An override's default. It is not known if it depends on other overrides.
    Shader {
        is_known: bool,
    },
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Set { .. } => f.write_str("set by you"),
            Self::Bound { source, .. } => write!(f, "bound to {}", source.name()),
            Self::File(path) => write!(f, "from {}", path.file_name().unwrap_or_default().display()),
            Self::Guess(label) => write!(f, "guess: {label}"),
            Self::Shader { .. } => f.write_str("shader's default"),
        }
    }
}

/// An entry of the scene that could not be applied. The preview runs without it.
#[derive(Clone, Debug, PartialEq)]
pub struct Rejected {
    pub key: String,
    pub cause: String,
}

impl Rejected {
    pub(super) fn new(key: &str, cause: String) -> Self {
        Self { key: key.to_owned(), cause }
    }

    pub fn diagnostic(&self) -> Diagnostic {
        Diagnostic::warning(
            Code::Input,
            format!("the value given for `{}` is not used: {}", self.key, self.cause),
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntryChoice {
    pub name: String,
    pub stage: &'static str,
    /// Absent for a stand-in.
    pub file: Option<PathBuf>,
    pub workgroups: Option<[u32; 3]>,
}

#[derive(Clone)]
pub enum InputKind {
    Buffer(Values),
    Override(Values),
    Texture { size: [u32; 3], origin: Origin },
    Sampler(Sampler),
    Attribute { origin: Origin },
}

#[derive(Clone)]
pub struct Input {
    pub name: String,
    pub type_name: String,
    pub kind: InputKind,
    pub is_writable: bool,
    /// The outputs that could be fed into it.
    pub feedable_from: Vec<String>,
}

impl Input {
    /// Where each part came from. The first element stands for an array.
    pub fn origins(&self) -> Vec<(String, Origin)> {
        match &self.kind {
            InputKind::Buffer(values) | InputKind::Override(values) => values.origins().collect(),
            InputKind::Texture { origin, .. } | InputKind::Attribute { origin } => {
                vec![(self.name.clone(), origin.clone())]
            }
            InputKind::Sampler(_) => Vec::new(),
        }
    }
}

#[derive(Clone)]
pub struct DrawSetup {
    pub mesh: String,
    pub vertices: u32,
    pub instances: u32,
    pub topology: Topology,
    pub cull: Cull,
    pub depth: Compare,
    pub blend: Blend,
}

#[derive(Clone)]
pub struct Setup {
    pub entries: Vec<EntryChoice>,
    pub convention: Convention,
    pub colour: Colour,
    pub draw: Option<DrawSetup>,
    pub inputs: Vec<Input>,
    /// What the picture can show, and what it does.
    pub outputs: Vec<String>,
    pub output: Option<String>,
    pub is_animated: bool,
    /// Whether a frame depends on the frames before it.
    pub has_state: bool,
    pub uses_camera: bool,
    pub uses_mouse: bool,
    /// How many frames have run.
    pub frames: u32,
    pub rejected: Vec<Rejected>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Setup {
    pub(super) fn new(program: &Program, session: &Session) -> Self {
        let (plan, scene) = (&program.plan, &session.scene);
        let mut rejected = session.bindings.rejected.clone();
        rejected.extend(unknown_names(program, session));

        let mut inputs: Vec<_> = plan
            .resources
            .list
            .iter()
            .zip(&session.bindings.items)
            .zip(&session.bindings.feeds)
            .map(|((resource, bound), feed)| input(program, resource, bound, feed.is_some()))
            .collect();
        let plain = |name: &str, type_name, kind| Input {
            name: name.to_owned(),
            type_name,
            kind,
            is_writable: false,
            feedable_from: Vec::new(),
        };
        for stage in plan.stages() {
            let found = overrides(stage, scene);
            rejected.extend(found.rejected);
            for values in found.inputs {
                if inputs.iter().all(|input| input.name != values.data.name) {
                    inputs.push(plain(
                        &values.data.name.clone(),
                        values.data.shape.type_name(),
                        InputKind::Override(values),
                    ));
                }
            }
        }
        let shown_attributes = program.draw.iter().flat_map(|step| {
            let own_position = usize::from(plan.draw.as_ref().is_some_and(|draw| draw.vertex.is_stand_in));
            &step.vertex.attributes[..step.vertex.attributes.len() - own_position]
        });
        inputs.extend(shown_attributes.map(|attribute| {
            plain(
                &attribute.name,
                attribute.leaf.type_name(),
                InputKind::Attribute { origin: Origin::Guess(attribute.meaning.label()) },
            )
        }));
        rejected.sort_by(|a, b| a.key.cmp(&b.key));
        rejected.dedup();

        let mut workgroups = session.dispatches.iter().map(|(_, workgroups)| *workgroups);
        let entries = plan.stages().map(|stage| EntryChoice {
            name: stage.name().to_owned(),
            stage: stage_name(stage.entry().stage),
            file: (!stage.is_stand_in).then(|| stage.shader.path.clone()),
            workgroups: workgroups.next(),
        });
        let draw = program.draw.as_ref().zip(session.drawing.as_ref()).map(|(step, drawing)| DrawSetup {
            mesh: drawing.geometry.label.clone(),
            vertices: drawing.geometry.vertices,
            instances: drawing.geometry.instances,
            topology: step.state.topology,
            cull: step.state.cull,
            depth: step.state.depth,
            blend: step.state.blend,
        });
        let mut outputs: Vec<_> = session.outputs.iter().map(|(name, _)| name.clone()).collect();
        let output =
            scene.pipeline.output.clone().or_else(|| session.shown.map(|shown| outputs[shown].clone()));
        let varyings =
            plan.draw.iter().filter(|draw| !draw.vertex.is_stand_in).flat_map(|draw| draw.vertex.outputs());
        outputs.extend(
            varyings.map(|varying| varying.name).filter(|name| !outputs.contains(name)).collect::<Vec<_>>(),
        );
        let is_placed_by_camera =
            plan.draw.as_ref().is_some_and(|draw| draw.vertex.is_stand_in) && !session.fills_frame;
        let has_rays = program
            .draw
            .iter()
            .flat_map(|step| &step.vertex.attributes)
            .any(|attribute| attribute.meaning == crate::mesh::Meaning::Direction);
        Self {
            entries: entries.collect(),
            convention: plan.convention,
            colour: scene.colour.unwrap_or(plan.convention.colour()),
            draw,
            inputs,
            outputs,
            output,
            is_animated: session.is_animated(plan),
            has_state: plan.stages().any(super::session::writes)
                || session.bindings.feeds.iter().any(Option::is_some),
            uses_camera: is_placed_by_camera
                || has_rays
                || session.setting.space == Space::World && session.follows(Source::uses_camera),
            uses_mouse: session.follows(Source::is_mouse),
            frames: session.setting.frame,
            rejected,
            diagnostics: plan.diagnostics.clone(),
        }
    }
}

fn input(program: &Program, resource: &Resource, bound: &Bound, is_fed: bool) -> Input {
    let kind = match bound {
        Bound::Buffer { values, .. } => InputKind::Buffer(values.clone()),
        Bound::Sampler { settings, .. } => InputKind::Sampler(*settings),
        Bound::Texture { source, texture, .. } => InputKind::Texture {
            size: [texture.width(), texture.height(), texture.depth_or_array_layers()],
            origin: match source {
                TextureSource::MadeUp(_) if is_fed => Origin::Guess("previous frame"),
                TextureSource::MadeUp(_) if resource.root.name.starts_with("iChannel") => {
                    Origin::Guess("stand-in")
                }
                TextureSource::MadeUp(recipe) => Origin::Guess(recipe.pattern.name()),
                TextureSource::File(path, _) => Origin::File(path.clone()),
            },
        },
    };
    let is_texture = matches!(resource.kind, Kind::Texture(_));
    let is_alike = |other: &&Resource| {
        other.is_writable
            && other.root != resource.root
            && (other.kind == resource.kind || is_texture && matches!(other.kind, Kind::Texture(_)))
    };
    let written = program.plan.resources.list.iter().filter(is_alike).map(|other| other.root.name.clone());
    let targets = program
        .plan
        .draw
        .iter()
        .filter(|_| is_texture)
        .flat_map(|draw| draw.fragment.outputs())
        .map(|output| output.name);
    Input {
        name: resource.root.name.clone(),
        type_name: resource.type_name(),
        kind,
        is_writable: resource.is_writable,
        feedable_from: written.chain(targets).collect(),
    }
}

/// A name that the chosen entry points do not use is fine, as long as the shader has it.
fn unknown_names(program: &Program, session: &Session) -> Vec<Rejected> {
    let scene = &session.scene;
    let mut known: Vec<(Root, Option<Shape>, bool)> = Vec::new();
    for ir in program.all_shaders().filter_map(|shader| shader.ir.as_ref().ok()) {
        for (handle, global) in ir.module.global_variables.iter() {
            if global.binding.is_some() || global.space == naga::AddressSpace::Immediate {
                let root =
                    Root { name: ir.names().global(handle), is_nameless: ir.names().is_nameless(handle) };
                known.push((
                    root,
                    Shape::of(&ir.module, global.ty),
                    global.space == naga::AddressSpace::Handle,
                ));
            }
        }
        let overrides = ir.module.overrides.iter().map(|(handle, _)| ir.names().node(Node::Override(handle)));
        known.extend(overrides.map(|name| (Root { name, is_nameless: false }, None, false)));
    }
    let elements = program.plan.resources.list.iter().filter(|resource| resource.element > 0);
    known.extend(
        elements.map(|resource| (resource.root.clone(), None, !matches!(resource.kind, Kind::Buffer(_)))),
    );

    let values =
        scene.set.keys().chain(scene.bind.keys()).chain(scene.buffers.keys()).map(|key| (key, Some(false)));
    let handles = scene.textures.keys().chain(scene.samplers.keys()).map(|key| (key, Some(true)));
    let unknown = |(key, wants_handle): (&String, Option<bool>)| {
        let candidates =
            || known.iter().filter(|(.., is_handle)| wants_handle.is_none_or(|wanted| wanted == *is_handle));
        if candidates().any(|(root, shape, _)| root.is_called(shape.as_ref(), key)) {
            return None;
        }
        let mut names: Vec<_> =
            candidates().flat_map(|(root, shape, _)| root.names(shape.as_ref())).collect();
        names.sort_unstable();
        names.dedup();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        Some(Rejected::new(key, format!("the shader has no such input. It has: {names}")))
    };
    values.chain(handles).chain(scene.feed.keys().map(|key| (key, None))).filter_map(unknown).collect()
}
