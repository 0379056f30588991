//! Everything that the user chose for a preview, and its file, `FILE.scene.toml`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use shaderscope_inspect::{Code, Diagnostic, Files, Inspection, Options, choices, decode_text};

use crate::{Camera, Colour, Convention, Solid, Source};

const FORMAT_VERSION: i64 = 1;

choices! {
    Topology {
        Triangles = "triangles", TriangleStrip = "triangle-strip", Lines = "lines", LineStrip = "line-strip",
        Points = "points",
    }
}
choices! { Cull { None = "none", Back = "back", Front = "front" } }
choices! { Blend { None = "none", Alpha = "alpha", Premultiplied = "premultiplied", Add = "add" } }
choices! {
    Compare {
        Always = "always", Less = "less", LessEqual = "less-equal", Equal = "equal", GreaterEqual = "greater-equal",
        Greater = "greater",
    }
}
choices! { Filter { Linear = "linear", Nearest = "nearest" } }
choices! { Wrap { Clamp = "clamp", Repeat = "repeat", Mirror = "mirror" } }
choices! { Repeat { Once = "once", EveryFrame = "every-frame" } }

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum MeshChoice {
    Solid(Solid),
    File(PathBuf),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sampler {
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    pub compare: Option<Compare>,
}

/// The choices that are compiled into pipelines. `None` leaves one to the preview.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pipeline {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entries: Vec<String>,
    /// The target, texture or vertex output that the picture shows.
    pub output: Option<String>,
    pub convention: Option<Convention>,
    pub topology: Option<Topology>,
    pub cull: Option<Cull>,
    pub depth: Option<Compare>,
    pub blend: Option<Blend>,
    /// Never saved, so that no file can make this choice for the user.
    #[serde(skip)]
    pub allows_divergent_barriers: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    #[serde(rename = "color")]
    pub colour: Option<Colour>,
    pub mesh: Option<MeshChoice>,
    pub vertices: Option<u32>,
    pub instances: Option<u32>,
    pub dispatch: Option<[u32; 3]>,
    pub repeat: Option<Repeat>,
    #[serde(skip_serializing_if = "is_default")]
    pub source: Options,
    #[serde(skip_serializing_if = "is_default")]
    pub pipeline: Pipeline,
    #[serde(skip_serializing_if = "is_default")]
    pub camera: Camera,
    /// Values by path. A path sorts before its members, so theirs are applied over it.
    #[serde(skip_serializing_if = "is_default")]
    pub set: BTreeMap<String, Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub bind: BTreeMap<String, Source>,
    #[serde(skip_serializing_if = "is_default")]
    pub textures: BTreeMap<String, PathBuf>,
    #[serde(skip_serializing_if = "is_default")]
    pub buffers: BTreeMap<String, PathBuf>,
    #[serde(skip_serializing_if = "is_default")]
    pub samplers: BTreeMap<String, Sampler>,
    /// For each input, the output that is copied into it after every frame.
    #[serde(skip_serializing_if = "is_default")]
    pub feed: BTreeMap<String, String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Whether `path` is `outer` or a part of it.
pub(crate) fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

impl Scene {
    pub fn path_beside(shader: &Path) -> PathBuf {
        shader.with_added_extension("scene.toml")
    }

    /// How to compile the shader.
    pub fn options(&self) -> Options {
        Options { entries: self.pipeline.entries.clone(), ..self.source.clone() }
    }

    pub fn set_value(&mut self, path: &str, value: Value) {
        self.unset(path);
        self.set.insert(path.to_owned(), value);
    }

    pub fn bind_to(&mut self, path: &str, source: Source) {
        self.unset(path);
        self.bind.insert(path.to_owned(), source);
    }

    pub fn unset(&mut self, path: &str) {
        self.set.retain(|other, _| !is_within(other, path));
        self.bind.retain(|other, _| !is_within(other, path));
    }

    /// Drops every entry for an input, so that it is made up again.
    pub fn forget(&mut self, name: &str) {
        self.unset(name);
        self.textures.remove(name);
        self.buffers.remove(name);
        self.samplers.remove(name);
        self.feed.remove(name);
        self.mesh.take_if(|_| name == "mesh");
    }

    /// With the textures that the shaders name themselves, where the user has named none.
    pub(crate) fn with_hints(&self, shaders: &[Arc<Inspection>]) -> Cow<'_, Self> {
        let mut scene = Cow::Borrowed(self);
        let is_open = |name: &String| !self.textures.contains_key(name) && !self.feed.contains_key(name);
        for hints in shaders.iter().map(|shader| &shader.hints) {
            hints
                .textures
                .iter()
                .filter(|(name, _)| is_open(name))
                .for_each(|(name, path)| _ = scene.to_mut().textures.insert(name.clone(), path.clone()));
            hints
                .feedback
                .iter()
                .filter(|name| is_open(name))
                .for_each(|name| _ = scene.to_mut().feed.insert(name.clone(), "0".to_owned()));
        }
        scene
    }

    fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let mesh = self.mesh.iter_mut().filter_map(|mesh| match mesh {
            MeshChoice::File(path) => Some(path),
            MeshChoice::Solid(_) => None,
        });
        self.textures
            .values_mut()
            .chain(self.buffers.values_mut())
            .chain(mesh)
            .chain(&mut self.source.include)
            .chain(&mut self.source.prepend)
    }

    /// `None` if there is no such file.
    pub fn load(path: &Path, files: &dyn Files) -> Result<Option<Self>, Diagnostic> {
        let bytes = match files.read(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| Diagnostic::unreadable(path, &error))?,
        };
        let invalid =
            |cause: &str| Diagnostic::error(Code::Input, format!("{}: {}", path.display(), cause.trim_end()));
        let mut table: toml::Table =
            toml::from_str(&decode_text(&bytes)).map_err(|error| invalid(&error.to_string()))?;
        match table.remove("version").map(|version| version.as_integer()) {
            Some(Some(FORMAT_VERSION)) => {}
            Some(Some(version)) if version > FORMAT_VERSION => {
                return Err(invalid(&format!(
                    "its format version is {version}, which needs a newer shaderscope"
                )));
            }
            _ => return Err(invalid(&format!("a scene file starts with `version = {FORMAT_VERSION}`"))),
        }
        let mut scene: Self = table.try_into().map_err(|error| invalid(&error.to_string()))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        scene.files_mut().for_each(|file| *file = folder.join(&file));
        Ok(Some(scene))
    }

    /// The text of a scene file at `path`. Files are named relative to it where they lie below it.
    pub fn to_toml(&self, path: &Path) -> Result<String, toml::ser::Error> {
        fn within_toml(value: &mut Value) {
            match value {
                Value::Number(number) if number.is_u64() && !number.is_i64() => {
                    *value = number.to_string().into()
                }
                Value::Array(items) => items.iter_mut().for_each(within_toml),
                Value::Object(members) => members.values_mut().for_each(within_toml),
                _ => {}
            }
        }

        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let folder = absolute(path).parent().map(Path::to_owned).unwrap_or_default();
        let mut scene = self.clone();
        scene.set.values_mut().for_each(within_toml);
        for file in scene.files_mut() {
            let whole = absolute(file);
            *file = whole.strip_prefix(&folder).map_or_else(|_| whole.clone(), Path::to_owned);
        }
        let mut text = format!(
            "# Inputs for shaderscope's preview. What is left out is made up from names and types.\n\
             version = {FORMAT_VERSION}\n{}",
            toml::to_string(&scene)?
        );
        for (table, comment) in [
            ("source", "How the shader is compiled."),
            ("pipeline", "Entry points and fixed-function state."),
            ("camera", "The orbit camera, in degrees."),
            ("set", "Values, by their path in the shader."),
            ("bind", "Values that follow a source, such as the time."),
            ("textures", "Image files, relative to this file."),
            ("buffers", "JSON or raw files, relative to this file."),
            ("feed", "input = output, copied after every frame."),
        ] {
            text = text.replacen(&format!("\n[{table}]\n"), &format!("\n# {comment}\n[{table}]\n"), 1);
        }
        Ok(text)
    }
}
