//! The contents of one buffer: guesses first, then a file, then what the user bound and set.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::library::BufferFile;
use super::{Origin, Rejected};
use crate::data::{self, Number, Place, Root, Shape, View};
use crate::guess::{Fields, Guess, Setting, Source};
use crate::scene::{Scene, is_within};

#[derive(Clone)]
pub struct BufferData {
    pub name: String,
    pub shape: Arc<Shape>,
    pub bytes: Arc<Vec<u8>>,
}

impl BufferData {
    /// A block with one member appears as that member.
    pub fn view(&self) -> View<'_> {
        match self.shape.only_member() {
            Some(member) => View { shape: &member.shape, bytes: &self.bytes[member.offset..] },
            None => View { shape: &self.shape, bytes: &self.bytes },
        }
    }
}

enum Choice {
    Set(Value),
    Bind(Source),
}

/// One of the scene's entries, found in a variable.
pub(super) struct Edit {
    key: String,
    place: Place,
    choice: Choice,
}

impl Edit {
    /// The scene's entries for a variable, outer ones first.
    pub(super) fn all(root: &Root, shape: &Shape, scene: &Scene, rejected: &mut Vec<Rejected>) -> Vec<Self> {
        let mut edits = Vec::new();
        let mut add = |key: &String, choice: &dyn Fn() -> Choice| match root.find(shape, key) {
            Some(Ok(place)) => edits.push(Self { key: key.clone(), place, choice: choice() }),
            Some(Err(cause)) => rejected.push(Rejected::new(key, cause)),
            None => {}
        };
        scene.set.iter().for_each(|(key, value)| add(key, &|| Choice::Set(value.clone())));
        scene.bind.iter().for_each(|(key, &source)| add(key, &|| Choice::Bind(source)));
        edits.sort_by(|a, b| {
            (&a.place.path, a.key == a.place.path).cmp(&(&b.place.path, b.key == b.place.path))
        });
        edits
    }

    pub(super) fn given_length(&self) -> Option<usize> {
        if let Choice::Set(value) = &self.choice { self.place.shape.given_length(value) } else { None }
    }

    pub(super) fn needed_length(&self) -> Option<usize> {
        self.place.needed_length()
    }

    fn apply(&self, bytes: &mut [u8], setting: &Setting) -> Result<(), String> {
        let bytes = &mut bytes[self.place.offset..];
        match (&self.choice, &self.place.shape) {
            (Choice::Set(value), shape) => {
                // A value that does not fit must leave nothing half written.
                let mut changed = bytes[..shape.size().min(bytes.len())].to_vec();
                data::encode(shape, value, &mut changed).map_err(|mismatch| mismatch.to_string())?;
                bytes[..changed.len()].copy_from_slice(&changed);
            }
            (&Choice::Bind(source), &Shape::Leaf(leaf)) if source.is_matrix() == (leaf.columns > 1) => {
                leaf.write_columns(bytes, Guess::Follows(source).value(setting, leaf, None));
            }
            (Choice::Bind(_), shape) => {
                return Err(format!("that source does not fit {}", shape.type_name()));
            }
        }
        Ok(())
    }
}

/// A buffer or an override, and where each part of it came from.
#[derive(Clone)]
pub struct Values {
    pub data: BufferData,
    root: Root,
    fields: Arc<Fields>,
    edits: Arc<Vec<Edit>>,
    /// What stands in for the guesses, if anything does.
    base: Option<Origin>,
}

pub(super) enum Base<'a> {
    Guesses,
    Zero,
    File(&'a PathBuf, &'a BufferFile),
    ShaderDefault(Option<Number>),
}

impl Values {
    pub(super) fn new(
        root: &Root,
        shape: Shape,
        fields: &Fields,
        base: Base,
        scene: &Scene,
        setting: &Setting,
        rejected: &mut Vec<Rejected>,
    ) -> Self {
        let mut bytes = vec![0; shape.size().next_multiple_of(4)];
        let base = match base {
            Base::Guesses => {
                fields.fill(&shape, &mut bytes, setting, &|guess| guess != Guess::ZERO);
                None
            }
            Base::Zero => Some(Origin::Guess("zero")),
            Base::ShaderDefault(value) => {
                if let (Shape::Leaf(leaf), Some(value)) = (&shape, value) {
                    leaf.write(&mut bytes, 0, 0, value);
                }
                Some(Origin::Shader { is_known: value.is_some() })
            }
            Base::File(path, file) => {
                if let Err(cause) = fill_from_file(&shape, file, &mut bytes) {
                    rejected.push(Rejected::new(&root.name, format!("{}: {cause}", path.display())));
                }
                Some(Origin::File(path.clone()))
            }
        };
        let mut edits = Edit::all(root, &shape, scene, rejected);
        edits.retain(|edit| {
            edit.apply(&mut bytes, setting)
                .map_err(|cause| rejected.push(Rejected::new(&edit.key, cause)))
                .is_ok()
        });
        let data = BufferData { name: root.name.clone(), shape: Arc::new(shape), bytes: Arc::new(bytes) };
        Self { data, root: root.clone(), fields: Arc::new(fields.clone()), edits: Arc::new(edits), base }
    }

    /// Whether any part that the user has not fixed follows such a source.
    pub(super) fn follows(&self, wanted: impl Fn(Source) -> bool) -> bool {
        let is_edited = |path: &str| self.edits.iter().any(|edit| edit.place.path == path);
        let guessed = self.fields.0.iter().filter(|field| self.base.is_none() && !is_edited(&field.path));
        let bound = self
            .edits
            .iter()
            .filter_map(|edit| if let Choice::Bind(source) = edit.choice { Some(source) } else { None });
        guessed.filter_map(|field| field.guess.source()).chain(bound).any(wanted)
    }

    pub(super) fn is_edited(&self) -> bool {
        !self.edits.is_empty() || matches!(self.base, Some(Origin::File(_)))
    }

    /// Brings the time, the frame number and the mouse up to date. Returns whether there is any.
    pub(super) fn refresh(&mut self, setting: &Setting) -> bool {
        let changes = |source: Source| source.moves() || source.is_mouse();
        if !self.follows(changes) {
            return false;
        }
        let bytes = Arc::make_mut(&mut self.data.bytes);
        if self.base.is_none() {
            self.fields.fill(&self.data.shape, bytes, setting, &|guess| guess.source().is_some_and(changes));
        }
        self.edits.iter().for_each(|edit| _ = edit.apply(bytes, setting));
        true
    }

    pub(super) fn origins(&self) -> impl Iterator<Item = (String, Origin)> {
        self.fields.0.iter().map(|field| {
            (
                self.root.as_written(&self.data.shape, &field.path),
                self.origin(&field.path.replace("[]", "[0]")),
            )
        })
    }

    /// Where the scalar, vector or matrix at a full path got its value.
    pub fn origin(&self, path: &str) -> Origin {
        let mut edits = self.edits.iter().rev();
        if let Some(edit) =
            edits.find(|edit| is_within(path, &edit.place.path) || is_within(&edit.place.path, path))
        {
            let key = edit.key.clone();
            return if let Choice::Bind(source) = edit.choice {
                Origin::Bound { key, source }
            } else {
                Origin::Set { key }
            };
        }
        let mut pieces = path.split(['[', ']']).step_by(2);
        let first = pieces.next().unwrap_or_default().to_owned();
        let pattern = pieces.fold(first, |pattern, piece| pattern + "[]" + piece);
        let field = self.fields.0.iter().find(|field| field.path == pattern);
        self.base.clone().unwrap_or(match field.map_or("by type", |field| field.guess.label()) {
            Guess::INITIALISER => Origin::Shader { is_known: true },
            label => Origin::Guess(label),
        })
    }
}

fn fill_from_file(shape: &Shape, file: &BufferFile, bytes: &mut [u8]) -> Result<(), String> {
    match file {
        BufferFile::Json(value) => data::encode(shape, value, bytes).map_err(|mismatch| mismatch.to_string()),
        BufferFile::Raw(raw) => {
            let is_whole = match shape.runtime_array() {
                Some((offset, stride)) => raw.len() > offset && (raw.len() - offset).is_multiple_of(stride),
                None => (shape.size()..=shape.size().next_multiple_of(16)).contains(&raw.len()),
            };
            if !is_whole {
                return Err(format!(
                    "its {} bytes do not fit {}, which takes {}",
                    raw.len(),
                    shape.type_name(),
                    shape.size()
                ));
            }
            let length = raw.len().min(bytes.len());
            bytes[..length].copy_from_slice(&raw[..length]);
            Ok(())
        }
    }
}
