//! Where the bytes of a type lie.

use std::fmt::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use naga::ScalarKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub kind: ScalarKind,
    pub width: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix {
    pub scalar: Scalar,
    pub columns: u64,
    pub rows: u64,
    pub stride: u64,
    pub is_row_major: bool,
}

#[derive(Clone, Debug)]
pub struct Array {
    pub element: Arc<Shape>,
    /// Absent if the buffer's size or the application sets it.
    pub length: Option<u64>,
    pub stride: u64,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Scalar(Scalar),
    Vector(Scalar, u64),
    Matrix(Matrix),
    Array(Array),
    Struct(Arc<Struct>),
}

#[derive(Debug)]
pub struct Member {
    pub name: String,
    pub offset: u64,
    pub shape: Shape,
}

#[derive(Debug)]
pub struct Struct {
    pub name: String,
    /// By offset.
    pub members: Vec<Member>,
    /// Without any elements of an array of open length.
    pub size: u64,
    pub align: u64,
    /// Its bytes that are not padding, at any depth.
    pub(super) value_bytes: u64,
    /// Whether the rules that it was measured by give every offset and stride in it.
    pub(crate) follows_rules: bool,
}

impl Matrix {
    /// The columns, or the rows of a row-major matrix.
    pub fn vectors(self) -> Array {
        let (count, length) =
            if self.is_row_major { (self.rows, self.columns) } else { (self.columns, self.rows) };
        Array {
            element: Arc::new(Shape::Vector(self.scalar, length)),
            length: Some(count),
            stride: self.stride,
        }
    }
}

impl Shape {
    pub fn size(&self) -> u64 {
        match self {
            Self::Scalar(scalar) => scalar.width,
            Self::Vector(scalar, length) => scalar.width * length,
            Self::Matrix(matrix) => Self::Array(matrix.vectors()).size(),
            Self::Array(array) => array.stride.saturating_mul(array.length.unwrap_or(0)),
            Self::Struct(inner) => inner.size,
        }
    }

    pub(super) fn value_bytes(&self) -> u64 {
        match self {
            Self::Scalar(_) | Self::Vector(..) => self.size(),
            Self::Matrix(matrix) => Self::Array(matrix.vectors()).value_bytes(),
            Self::Array(array) => array.element.value_bytes().saturating_mul(array.length.unwrap_or(0)),
            Self::Struct(inner) => inner.value_bytes,
        }
    }

    /// Up to the end of its last value.
    pub(super) fn used_size(&self) -> u64 {
        match self {
            Self::Scalar(_) | Self::Vector(..) => self.size(),
            Self::Matrix(matrix) => Self::Array(matrix.vectors()).used_size(),
            Self::Array(array) => self
                .size()
                .checked_sub(array.stride)
                .map_or(0, |last| last.saturating_add(array.element.used_size())),
            Self::Struct(inner) => {
                inner.members.last().map_or(0, |last| last.offset.saturating_add(last.shape.used_size()))
            }
        }
    }

    pub fn is_open_ended(&self) -> bool {
        match self {
            Self::Array(array) => array.length.is_none() || array.element.is_open_ended(),
            Self::Struct(inner) => inner.is_open_ended(),
            _ => false,
        }
    }

    /// The type, or that of its innermost elements.
    pub fn innermost(&self) -> &Self {
        if let Self::Array(array) = self { array.element.innermost() } else { self }
    }

    pub fn stride(&self) -> Option<u64> {
        if let Self::Array(array) = self { Some(array.stride) } else { None }
    }

    pub fn matrix(&self) -> Option<Matrix> {
        if let Self::Matrix(matrix) = self.innermost() { Some(*matrix) } else { None }
    }

    /// Whether a byte is part of a value. If so, `path` gains the way to that value.
    pub(super) fn holds(&self, byte: u64, path: &mut String) -> bool {
        match self {
            Self::Scalar(_) | Self::Vector(..) => byte < self.size(),
            Self::Matrix(matrix) if matrix.is_row_major => {
                _ = write!(path, " row {}", byte.checked_div(matrix.stride).unwrap_or(0));
                Self::Array(matrix.vectors()).holds(byte, &mut String::new())
            }
            Self::Matrix(matrix) => Self::Array(matrix.vectors()).holds(byte, path),
            Self::Array(Array { element, length, stride }) => {
                let index = byte.checked_div(*stride).unwrap_or(0);
                _ = write!(path, "[{index}]");
                length.is_none_or(|length| index < length) && element.holds(byte - index * stride, path)
            }
            Self::Struct(inner) => inner.member_at(byte).is_some_and(|index| {
                let member = &inner.members[index];
                _ = write!(path, ".{}", member.name);
                member.shape.holds(byte - member.offset, path)
            }),
        }
    }
}

/// A member or a hole.
#[derive(Clone, Debug)]
pub struct Part {
    pub bytes: Range<u64>,
    pub member: Option<usize>,
}

impl Struct {
    pub fn is_open_ended(&self) -> bool {
        self.members.last().is_some_and(|last| last.shape.is_open_ended())
    }

    /// The last member that starts at or before a byte.
    pub(super) fn member_at(&self, byte: u64) -> Option<usize> {
        self.members.partition_point(|member| member.offset <= byte).checked_sub(1)
    }

    /// Direct3D packs a member into the padding at the end of the one before, which is then that much shorter.
    pub fn bytes_of(&self, index: usize) -> Range<u64> {
        let Member { offset, shape, .. } = &self.members[index];
        let next = self.members.get(index + 1).map_or(u64::MAX, |next| next.offset);
        *offset..offset.saturating_add(shape.size()).min(next.max(offset.saturating_add(shape.used_size())))
    }

    /// In order. What follows an array of open length is no hole, since more elements may fill it.
    pub fn parts(&self) -> Vec<Part> {
        let mut parts = Vec::new();
        let (mut end, mut is_open) = (0, false);
        let hole = |bytes: Range<u64>| (!bytes.is_empty()).then_some(Part { bytes, member: None });
        for (index, member) in self.members.iter().enumerate() {
            let bytes = self.bytes_of(index);
            parts.extend(hole(end..bytes.start).filter(|_| !is_open));
            (end, is_open) = (end.max(bytes.end), member.shape.is_open_ended());
            parts.push(Part { bytes, member: Some(index) });
        }
        parts.extend(hole(end..self.size).filter(|_| !is_open));
        parts
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letter = match self.kind {
            ScalarKind::Float | ScalarKind::AbstractFloat => 'f',
            ScalarKind::Sint | ScalarKind::AbstractInt => 'i',
            ScalarKind::Uint | ScalarKind::Bool => 'u',
        };
        write!(f, "{letter}{}", self.width * 8)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => scalar.fmt(f),
            Self::Vector(scalar, length) => write!(f, "vec{length}<{scalar}>"),
            Self::Matrix(Matrix { scalar, columns, rows, .. }) => write!(f, "mat{columns}x{rows}<{scalar}>"),
            Self::Array(Array { element, length: Some(length), .. }) => {
                write!(f, "array<{element}, {length}>")
            }
            Self::Array(Array { element, .. }) => write!(f, "array<{element}>"),
            Self::Struct(inner) => f.write_str(&inner.name),
        }
    }
}
