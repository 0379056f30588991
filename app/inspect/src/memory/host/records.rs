//! Lowers shapes to what Rust and C both have: scalars, arrays without gaps, and structs of those.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::HostLanguage;
use super::names::Scope;
use crate::memory::{Array, Scalar, Shape, Struct};

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Base {
    Scalar(Scalar),
    Record(usize),
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct HostType {
    pub(super) base: Base,
    /// Innermost first.
    pub(super) lengths: Vec<u64>,
    pub(super) size: u64,
    align: u64,
}

#[derive(PartialEq, Eq)]
pub(super) struct Field {
    pub(super) name: String,
    pub(super) offset: u64,
    pub(super) ty: HostType,
    /// The type in the shader, if the host's does not say it all.
    pub(super) note: String,
    pub(super) placing: Placing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placing {
    Inside,
    /// An array of open length, whose elements are of the field's type.
    After {
        stride: u64,
    },
    /// Explicit offsets put it on top of another field.
    Overlapping,
}

pub(super) struct Record {
    pub(super) name: String,
    pub(super) fields: Vec<Field>,
    pub(super) size: u64,
    /// Whether the host would move a field or grow the record if left to align them.
    pub(super) is_packed: bool,
}

pub(super) struct Records {
    pub(super) list: Vec<Record>,
    language: HostLanguage,
    scope: Scope,
    by_struct: FxHashMap<*const Struct, HostType>,
    by_wanted_name: FxHashMap<String, Vec<usize>>,
}

impl HostType {
    fn repeated(mut self, length: u64) -> Self {
        self.lengths.push(length);
        Self { size: self.size.saturating_mul(length), ..self }
    }
}

impl Records {
    pub(super) fn new(language: HostLanguage) -> Self {
        let (by_struct, by_wanted_name) = Default::default();
        Self { list: Vec::new(), language, scope: Scope::new(language), by_struct, by_wanted_name }
    }

    pub(super) fn of_struct(&mut self, shape: &Arc<Struct>) -> HostType {
        if let Some(known) = self.by_struct.get(&Arc::as_ptr(shape)) {
            return known.clone();
        }
        let mut fields = Vec::new();
        self.add_members(shape, "", 0, shape.size, &mut fields);
        let ty = self.record(&shape.name, fields, shape.size);
        self.by_struct.insert(Arc::as_ptr(shape), ty.clone());
        ty
    }

    fn add_members(&mut self, shape: &Struct, prefix: &str, start: u64, room: u64, fields: &mut Vec<Field>) {
        for (index, member) in shape.members.iter().enumerate() {
            let end = shape.members.get(index + 1).map_or(room, |next| next.offset);
            let (name, offset) = (format!("{prefix}{}", member.name), start.saturating_add(member.offset));
            self.add(name, &member.shape, offset, end.saturating_sub(member.offset), fields);
        }
    }

    /// A value whose padding the next one is packed into has to be taken apart.
    fn add(&mut self, name: String, shape: &Shape, offset: u64, room: u64, fields: &mut Vec<Field>) {
        let is_plain = matches!(shape, Shape::Scalar(Scalar { width: 4.., .. }) | Shape::Struct(_));
        let order = if shape.matrix().is_some_and(|matrix| matrix.is_row_major) { ", by rows" } else { "" };
        let note = if is_plain { String::new() } else { format!("{shape}{order}") };
        match shape {
            Shape::Array(array @ Array { length: None, .. }) => {
                let ty = self.element(array, &name);
                fields.push(Field {
                    name,
                    offset,
                    ty,
                    note,
                    placing: Placing::After { stride: array.stride },
                });
            }
            Shape::Struct(inner) if inner.size > room || inner.is_open_ended() => {
                self.add_members(inner, &format!("{name}_"), offset, room, fields);
            }
            Shape::Matrix(matrix) if shape.size() > room => {
                self.add(name, &Shape::Array(matrix.vectors()), offset, room, fields);
            }
            Shape::Array(array @ Array { length: Some(length), .. }) if shape.size() > room => {
                let others = Shape::Array(Array { length: Some(length - 1), ..array.clone() });
                let size = others.size();
                if *length > 1 {
                    self.add(name.clone(), &others, offset, size, fields);
                }
                let (offset, room) = (offset.saturating_add(size), room.saturating_sub(size));
                self.add(format!("{name}_last"), &array.element, offset, room, fields);
            }
            _ => fields.push(Field {
                ty: self.of_shape(shape, &name),
                name,
                offset,
                note,
                placing: Placing::Inside,
            }),
        }
    }

    fn of_shape(&mut self, shape: &Shape, name: &str) -> HostType {
        let of_scalar = |scalar: Scalar| HostType {
            base: Base::Scalar(scalar),
            lengths: Vec::new(),
            size: scalar.width,
            align: scalar.width,
        };
        match shape {
            Shape::Scalar(scalar) => of_scalar(*scalar),
            Shape::Vector(scalar, length) => of_scalar(*scalar).repeated(*length),
            Shape::Matrix(matrix) => self.of_shape(&Shape::Array(matrix.vectors()), name),
            Shape::Array(array) => self.element(array, name).repeated(array.length.unwrap_or(0)),
            Shape::Struct(inner) => self.of_struct(inner),
        }
    }

    /// A type whose size is the stride. A scalar or vector gains components, and anything else a wrapper.
    fn element(&mut self, Array { element, stride, .. }: &Array, name: &str) -> HostType {
        match **element {
            _ if element.size() == *stride => self.of_shape(element, name),
            Shape::Scalar(scalar) | Shape::Vector(scalar, _) if stride % scalar.width == 0 => {
                self.of_shape(&Shape::Vector(scalar, stride / scalar.width), name)
            }
            _ => {
                let mut fields = Vec::new();
                self.add("value".to_owned(), element, 0, *stride, &mut fields);
                self.record(&format!("{name}_element"), fields, *stride)
            }
        }
    }

    fn record(&mut self, wanted_name: &str, mut fields: Vec<Field>, size: u64) -> HostType {
        let mut scope = Scope::new(self.language);
        fields.iter_mut().for_each(|field| field.name = scope.declare(&field.name));
        let sized = || fields.iter().filter(|field| field.placing == Placing::Inside);
        let align = sized().map(|field| field.ty.align).max().unwrap_or(1);
        let is_packed =
            !size.is_multiple_of(align) || sized().any(|field| field.offset % field.ty.align != 0);
        let fields = with_padding(fields, size, &mut scope);

        // A compiler repeats a struct for each block that it is in.
        let namesakes = self.by_wanted_name.entry(wanted_name.to_owned()).or_default();
        let twin = namesakes.iter().copied().find(|&index| self.list[index].fields == fields);
        let index = twin.unwrap_or_else(|| {
            namesakes.push(self.list.len());
            self.list.push(Record { name: self.scope.declare_type(wanted_name), fields, size, is_packed });
            self.list.len() - 1
        });
        HostType {
            base: Base::Record(index),
            lengths: Vec::new(),
            size,
            align: if is_packed { 1 } else { align },
        }
    }
}

fn with_padding(fields: Vec<Field>, size: u64, scope: &mut Scope) -> Vec<Field> {
    let (mut padded, mut end, mut holes) = (Vec::new(), 0, 0..);
    for mut field in fields.into_iter().map(Some).chain([None]) {
        let start = field.as_ref().map_or(size, |field| field.offset);
        if let Some(mut field) = field.take_if(|_| start < end) {
            field.placing = Placing::Overlapping;
            padded.push(field);
            continue;
        }
        if start > end {
            let base = Base::Scalar(Scalar { kind: naga::ScalarKind::Uint, width: 1 });
            padded.push(Field {
                name: scope.declare(&format!("_pad{}", holes.next().unwrap_or(0))),
                offset: end,
                ty: HostType { base, lengths: vec![start - end], size: start - end, align: 1 },
                note: String::new(),
                placing: Placing::Inside,
            });
        }
        let sized = field.as_ref().filter(|field| field.placing == Placing::Inside);
        end = start.saturating_add(sized.map_or(0, |field| field.ty.size));
        padded.extend(field);
    }
    padded
}
