//! Paths such as `lights[1].colour.r`, as `--set` and scene files spell them.

use serde_json::Value;

use super::{Leaf, Shape};

/// The names that a variable goes by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Root {
    pub(crate) name: String,
    /// The members of a nameless block go by their own names too.
    pub(crate) is_nameless: bool,
}

/// A part of a variable.
pub(crate) struct Place {
    pub(crate) shape: Shape,
    pub(crate) offset: usize,
    /// Its path in full, from the variable's own name.
    pub(crate) path: String,
    /// How long the runtime-sized array must be to hold it.
    needed_length: Option<usize>,
}

fn split_word(path: &str) -> (&str, &str) {
    path.split_at(path.find(['.', '[']).unwrap_or(path.len()))
}

impl Root {
    pub(crate) fn is_called(&self, shape: Option<&Shape>, path: &str) -> bool {
        match shape {
            Some(shape) => self.steps(shape, path).is_some(),
            None => split_word(path).0 == self.name,
        }
    }

    /// What the source calls it: for a nameless block, that is its members.
    pub(crate) fn names<'a>(&'a self, shape: Option<&'a Shape>) -> Vec<&'a str> {
        match shape {
            Some(Shape::Struct { members, .. }) if self.is_nameless => {
                members.iter().map(|member| member.name.as_str()).collect()
            }
            _ => vec![&self.name],
        }
    }

    /// A full path without the blocks and members that only a compiler has names for.
    pub(crate) fn as_written(&self, shape: &Shape, path: &str) -> String {
        let within = path.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix('.'));
        match (within, shape.unwritten_member()) {
            (Some(within), Some(only)) => {
                format!("{}{}", self.name, within.strip_prefix(&only.name).unwrap_or_default())
            }
            (Some(within), _) if self.is_nameless => within.to_owned(),
            _ => path.to_owned(),
        }
    }

    /// What is left of `path` to follow from the variable.
    fn steps(&self, shape: &Shape, path: &str) -> Option<String> {
        let (first, rest) = split_word(path);
        match shape {
            _ if first == self.name => Some(rest.to_owned()),
            Shape::Struct { members, .. } if self.is_nameless || members.len() == 1 => {
                members.iter().any(|member| member.name == first).then(|| format!(".{path}"))
            }
            _ => None,
        }
    }

    /// `None` if the path is another variable's.
    pub(crate) fn find(&self, shape: &Shape, path: &str) -> Option<Result<Place, String>> {
        let steps = self.steps(shape, path)?;
        let mut place =
            Place { shape: shape.clone(), offset: 0, path: self.name.clone(), needed_length: None };
        let mut rest = steps.as_str();
        while !rest.is_empty() {
            match place.step(rest) {
                Some(after) => rest = after,
                None => {
                    return Some(Err(format!(
                        "`{}` is {}, which has no `{rest}`",
                        place.path,
                        place.shape.type_name()
                    )));
                }
            }
        }
        Some(Ok(place))
    }
}

impl Place {
    fn enter(&mut self, shape: Shape, offset: usize, step: &str) {
        (self.shape, self.offset) = (shape, self.offset.saturating_add(offset));
        self.path += step;
    }

    fn step<'a>(&mut self, steps: &'a str) -> Option<&'a str> {
        let (name, index, rest) = match steps.strip_prefix('[') {
            Some(inner) => inner
                .split_once(']')
                .and_then(|(digits, rest)| Some(("", Some(digits.parse::<u32>().ok()? as usize), rest)))?,
            None => {
                let (name, rest) = split_word(steps.strip_prefix('.')?);
                let component = ["xyzw", "rgba"]
                    .iter()
                    .find_map(|letters| letters.find(name))
                    .filter(|_| name.len() == 1);
                (name, component.filter(|_| matches!(self.shape, Shape::Leaf(_))), rest)
            }
        };
        match (self.shape.clone(), index) {
            (Shape::Struct { members, .. }, _) => {
                let named = members.iter().find(|member| member.name == name);
                let member = named.or(members.first().filter(|_| members.len() == 1))?;
                self.enter(member.shape.clone(), member.offset, &format!(".{}", member.name));
                return Some(if named.is_some() { rest } else { steps });
            }
            (Shape::Array { element, stride, length, is_runtime_sized }, Some(index))
                if is_runtime_sized || index < length =>
            {
                self.needed_length = self.needed_length.or(is_runtime_sized.then_some(index + 1));
                self.enter(*element, index * stride, &format!("[{index}]"));
            }
            (Shape::Leaf(leaf), Some(index)) if index < leaf.columns && leaf.columns > 1 => {
                self.enter(
                    Shape::Leaf(Leaf { columns: 1, ..leaf }),
                    leaf.offset(index, 0),
                    &format!("[{index}]"),
                );
            }
            (Shape::Leaf(leaf), Some(index)) if index < leaf.rows && leaf.rows > 1 && leaf.columns == 1 => {
                self.enter(
                    Shape::Leaf(Leaf { rows: 1, ..leaf }),
                    leaf.offset(0, index),
                    &format!("[{index}]"),
                );
            }
            _ => return None,
        }
        Some(rest)
    }

    pub(crate) fn needed_length(&self) -> Option<usize> {
        self.needed_length
    }
}

impl Shape {
    /// The length that `value` gives the runtime-sized array, if it holds the whole of it.
    pub(crate) fn given_length(&self, value: &Value) -> Option<usize> {
        match self {
            Self::Array { is_runtime_sized: true, .. } => Some(value.as_array()?.len()),
            Self::Struct { members, .. } => {
                let last = members.last()?;
                last.shape.given_length(value.get(&last.name).or((members.len() == 1).then_some(value))?)
            }
            _ => None,
        }
    }
}
