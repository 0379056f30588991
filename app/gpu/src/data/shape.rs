//! Where each number of a type lies in memory.

use half::f16;
use naga::{ArraySize, Handle, Module, Scalar, ScalarKind, Type, TypeInner};
use shaderscope_inspect::ir::Names;

/// A scalar, vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    pub scalar: Scalar,
    pub rows: usize,
    pub columns: usize,
    pub is_atomic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub name: String,
    pub offset: usize,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Leaf(Leaf),
    Array { element: Box<Shape>, stride: usize, length: usize, is_runtime_sized: bool },
    Struct { name: String, members: Vec<Member>, size: usize },
}

/// One scalar's exact value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Bool(bool),
    Integer(i128),
    Single(f32),
    Double(f64),
}

impl From<naga::Literal> for Number {
    fn from(literal: naga::Literal) -> Self {
        use naga::Literal;
        match literal {
            Literal::F64(value) | Literal::AbstractFloat(value) => Self::Double(value),
            Literal::F32(value) => Self::Single(value),
            Literal::F16(value) => Self::Single(value.to_f32()),
            Literal::U16(value) => Self::Integer(value.into()),
            Literal::I16(value) => Self::Integer(value.into()),
            Literal::U32(value) => Self::Integer(value.into()),
            Literal::I32(value) => Self::Integer(value.into()),
            Literal::U64(value) => Self::Integer(value.into()),
            Literal::I64(value) | Literal::AbstractInt(value) => Self::Integer(value.into()),
            Literal::Bool(value) => Self::Bool(value),
        }
    }
}

impl Number {
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Bool(value) => u8::from(value).into(),
            Self::Integer(value) => value as f64,
            Self::Single(value) => value.into(),
            Self::Double(value) => value,
        }
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            Self::Single(value) => f.pad(&format!("{value:?}")),
            Self::Double(value) => f.pad(&format!("{value:?}")),
        }
    }
}

impl Leaf {
    pub(crate) fn of(inner: &TypeInner) -> Option<Self> {
        let (scalar, rows, columns) = match *inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => (scalar, 1, 1),
            TypeInner::Vector { size, scalar } => (scalar, size as usize, 1),
            TypeInner::Matrix { columns, rows, scalar } => (scalar, rows as usize, columns as usize),
            _ => return None,
        };
        Some(Self { scalar, rows, columns, is_atomic: matches!(inner, TypeInner::Atomic(_)) })
    }

    pub fn is_float(self) -> bool {
        self.scalar.kind == ScalarKind::Float
    }

    fn width(self) -> usize {
        self.scalar.width.into()
    }

    pub fn offset(self, column: usize, row: usize) -> usize {
        (column * self.rows.next_power_of_two() + row) * self.width()
    }

    pub fn size(self) -> usize {
        if self.columns == 1 { self.offset(0, self.rows) } else { self.offset(self.columns, 0) }
    }

    /// The smallest and largest value of an integer type.
    pub fn integer_range(self) -> std::ops::RangeInclusive<i128> {
        let bits = self.width() * 8;
        match self.scalar.kind {
            ScalarKind::Sint => -(1 << (bits - 1))..=(1 << (bits - 1)) - 1,
            ScalarKind::Bool => 0..=1,
            _ => 0..=(1 << bits) - 1,
        }
    }

    pub fn read(self, bytes: &[u8], column: usize, row: usize) -> Number {
        let mut raw = [0; 8];
        raw[..self.width()].copy_from_slice(&bytes[self.offset(column, row)..][..self.width()]);
        let bits = u64::from_le_bytes(raw);
        let spare = 64 - self.width() * 8;
        match (self.scalar.kind, self.width()) {
            (ScalarKind::Bool, _) => Number::Bool(bits != 0),
            (ScalarKind::Float, 2) => Number::Single(f16::from_bits(bits as u16).to_f32()),
            (ScalarKind::Float, 4) => Number::Single(f32::from_bits(bits as u32)),
            (ScalarKind::Float, _) => Number::Double(f64::from_bits(bits)),
            (ScalarKind::Sint, _) => Number::Integer(((bits << spare) as i64 >> spare).into()),
            _ => Number::Integer(bits.into()),
        }
    }

    /// Converts as a cast would, but saturating.
    pub fn write(self, bytes: &mut [u8], column: usize, row: usize, number: Number) {
        let range = self.integer_range();
        let bits = match (self.scalar.kind, self.width(), number) {
            (ScalarKind::Float, 2, _) => f16::from_f64(number.to_f64()).to_bits().into(),
            (ScalarKind::Float, 4, _) => (number.to_f64() as f32).to_bits().into(),
            (ScalarKind::Float, _, _) => number.to_f64().to_bits(),
            (_, _, Number::Integer(value)) => value.clamp(*range.start(), *range.end()) as u64,
            _ => (number.to_f64() as i128).clamp(*range.start(), *range.end()) as u64,
        };
        bytes[self.offset(column, row)..][..self.width()]
            .copy_from_slice(&bits.to_le_bytes()[..self.width()]);
    }

    /// Takes as many columns and rows as it has.
    pub(crate) fn write_columns(self, bytes: &mut [u8], columns: [[f64; 4]; 4]) {
        for (column, values) in columns.iter().enumerate().take(self.columns) {
            (0..self.rows).for_each(|row| self.write(bytes, column, row, Number::Double(values[row])));
        }
    }

    pub fn type_name(self) -> String {
        let scalar = naga::common::wgsl::TryToWgsl::to_wgsl_for_diagnostics(self.scalar);
        match (self.columns, self.rows) {
            (1, 1) => scalar,
            (1, rows) => format!("vec{rows}<{scalar}>"),
            (columns, rows) => format!("mat{columns}x{rows}<{scalar}>"),
        }
    }
}

impl Shape {
    /// A runtime-sized array starts with one element. `None` for a type that has no bytes.
    pub(crate) fn of(module: &Module, ty: Handle<Type>) -> Option<Self> {
        Some(match &module.types[ty].inner {
            &TypeInner::Array { base, size, stride } => Self::Array {
                element: Box::new(Self::of(module, base)?),
                stride: stride as usize,
                length: if let ArraySize::Constant(length) = size { length.get() as usize } else { 1 },
                is_runtime_sized: size == ArraySize::Dynamic,
            },
            TypeInner::Struct { members, span } => {
                let member = |(index, member): (usize, &naga::StructMember)| {
                    let shape = Self::of(module, member.ty)?;
                    Some(Member { name: Names::member(member, index), offset: member.offset as usize, shape })
                };
                let members = members.iter().enumerate().map(member).collect::<Option<_>>()?;
                Self::Struct { name: Names(module).ty(ty), members, size: *span as usize }
            }
            inner => Self::Leaf(Leaf::of(inner)?),
        })
    }

    /// Slang stores a matrix as a struct that holds an array of vectors. As an input, it is a matrix.
    pub(crate) fn with_slangs_matrices(mut self) -> Self {
        self.restore_matrices();
        self
    }

    fn restore_matrices(&mut self) {
        match self {
            Self::Struct { name, members, .. }
                if name.starts_with("_MatrixStorage_")
                    && let [
                        Member {
                            shape: Self::Array { element, stride, length: columns @ 2..=4, .. }, ..
                        },
                    ] = &members[..]
                    && let Self::Leaf(column) = **element
                    && column.offset(1, 0) == *stride =>
            {
                *self = Self::Leaf(Leaf { columns: *columns, ..column });
            }
            Self::Struct { members, .. } => {
                members.iter_mut().for_each(|member| member.shape.restore_matrices())
            }
            Self::Array { element, .. } => element.restore_matrices(),
            Self::Leaf(_) => {}
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Leaf(leaf) => leaf.size(),
            Self::Array { stride, length, .. } => stride * length,
            Self::Struct { members, size, .. } => {
                members.last().map_or(0, |last| last.offset + last.shape.size()).max(*size)
            }
        }
    }

    /// The runtime-sized array that the type is or ends in: its offset and stride.
    pub(crate) fn runtime_array(&self) -> Option<(usize, usize)> {
        match self {
            Self::Array { stride, is_runtime_sized: true, .. } => Some((0, *stride)),
            Self::Struct { members, .. } => {
                let last = members.last()?;
                last.shape.runtime_array().map(|(offset, stride)| (last.offset + offset, stride))
            }
            _ => None,
        }
    }

    pub(crate) fn set_runtime_length(&mut self, new: usize) {
        match self {
            Self::Array { length, is_runtime_sized: true, .. } => *length = new,
            Self::Struct { members, .. } => {
                members.last_mut().into_iter().for_each(|last| last.shape.set_runtime_length(new))
            }
            _ => {}
        }
    }

    /// The length of the longest array that is not itself inside an array.
    pub(crate) fn longest_array(&self) -> Option<usize> {
        match self {
            Self::Leaf(_) => None,
            Self::Array { length, .. } => Some(*length),
            Self::Struct { members, .. } => {
                members.iter().filter_map(|member| member.shape.longest_array()).max()
            }
        }
    }

    /// Whether it keeps WebGPU's extra rule for uniforms: arrays and structs on 16-byte bounds.
    pub(crate) fn suits_a_uniform(&self) -> bool {
        match self {
            Self::Leaf(_) => true,
            Self::Array { element, stride, .. } => stride % 16 == 0 && element.suits_a_uniform(),
            Self::Struct { members, .. } => members.iter().enumerate().all(|(index, member)| {
                let is_spaced = member.offset % 16 == 0
                    && members.get(index + 1).is_none_or(|next| {
                        next.offset >= member.offset + member.shape.size().next_multiple_of(16)
                    });
                matches!(member.shape, Self::Leaf(_)) || is_spaced && member.shape.suits_a_uniform()
            }),
        }
    }

    pub fn only_member(&self) -> Option<&Member> {
        match self {
            Self::Struct { members, .. } if members.len() == 1 => members.first(),
            _ => None,
        }
    }

    /// The member of a block that only a compiler has a name for, such as HLSL's `@data`.
    pub fn unwritten_member(&self) -> Option<&Member> {
        self.only_member()
            .filter(|only| ["@", "member_", "__member"].iter().any(|start| only.name.starts_with(start)))
    }

    pub fn type_name(&self) -> String {
        match self {
            Self::Leaf(leaf) => leaf.type_name(),
            Self::Array { element, length, .. } => format!("array<{}, {length}>", element.type_name()),
            Self::Struct { name, .. } => name.clone(),
        }
    }
}
