//! A value of any type, and the pieces in which it crosses from the GPU.

use std::fmt;
use std::sync::Arc;

use naga::{Scalar, ScalarKind};
use serde::{Serialize, Serializer};

use super::{Leaf, Number, Shape, View};

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub shape: Arc<Shape>,
    bytes: Vec<u8>,
}

/// As much of a value as fits four words: a scalar, a vector, a column, or half of a 64-bit one.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// Such as `.lights[1].colour`. Empty for a value of one piece.
    pub path: String,
    pub leaf: Leaf,
    /// The accesses that lead to the whole scalar or vector.
    pub(crate) steps: Vec<u32>,
    /// Where it starts in that vector. Absent for a scalar.
    pub(crate) first_row: Option<u32>,
    offset: usize,
}

impl Shape {
    pub(crate) fn piece_count(&self) -> usize {
        match self {
            Self::Leaf(leaf) => leaf.columns * leaf.rows.div_ceil(rows_in_a_piece(leaf.scalar)),
            Self::Array { element, length, .. } => element.piece_count().saturating_mul(*length),
            Self::Struct { members, .. } => members.iter().map(|member| member.shape.piece_count()).sum(),
        }
    }

    pub fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        self.collect_pieces("", &[], 0, &mut pieces);
        pieces
    }

    fn collect_pieces(&self, path: &str, steps: &[u32], offset: usize, pieces: &mut Vec<Piece>) {
        let mut part = |shape: &Self, step: String, index: usize, within: usize| {
            shape.collect_pieces(
                &format!("{path}{step}"),
                &[steps, &[index as u32]].concat(),
                offset + within,
                pieces,
            );
        };
        match *self {
            Self::Struct { ref members, .. } => members.iter().enumerate().for_each(|(index, member)| {
                part(&member.shape, format!(".{}", member.name), index, member.offset)
            }),
            Self::Array { ref element, stride, length, .. } => {
                (0..length).for_each(|index| part(element, format!("[{index}]"), index, index * stride))
            }
            Self::Leaf(leaf) if leaf.columns > 1 => {
                let column = Self::Leaf(Leaf { columns: 1, ..leaf });
                (0..leaf.columns)
                    .for_each(|index| part(&column, format!("[{index}]"), index, leaf.offset(index, 0)));
            }
            Self::Leaf(leaf) => {
                let most = rows_in_a_piece(leaf.scalar);
                for first in (0..leaf.rows).step_by(most) {
                    let rows = most.min(leaf.rows - first);
                    pieces.push(Piece {
                        path: if rows == leaf.rows {
                            path.to_owned()
                        } else {
                            format!("{path}.{}", &"xyzw"[first..first + rows])
                        },
                        leaf: Leaf { rows, ..leaf },
                        steps: steps.to_vec(),
                        first_row: (leaf.rows > 1).then_some(first as u32),
                        offset: offset + leaf.offset(0, first),
                    });
                }
            }
        }
    }
}

fn rows_in_a_piece(scalar: Scalar) -> usize {
    if scalar.width == 8 { 2 } else { 4 }
}

impl Piece {
    /// Narrow numbers cross as 32 bits, which hold them exactly.
    pub(crate) fn decode(&self, words: [u32; 4]) -> impl Iterator<Item = Number> + use<> {
        let Scalar { kind, width } = self.leaf.scalar;
        let sent = Leaf { scalar: Scalar { kind, width: width.max(4) }, ..self.leaf };
        (0..sent.rows).map(move |row| sent.read(bytemuck::bytes_of(&words), 0, row))
    }
}

impl Value {
    /// From every number, in the order of the pieces.
    pub(crate) fn new(shape: Arc<Shape>, numbers: impl IntoIterator<Item = Number>) -> Self {
        let (mut bytes, mut numbers) = (vec![0; shape.size()], numbers.into_iter());
        for Piece { leaf, offset, .. } in shape.pieces() {
            (0..leaf.rows)
                .zip(&mut numbers)
                .for_each(|(row, number)| leaf.write(&mut bytes[offset..], 0, row, number));
        }
        Self { shape, bytes }
    }

    pub fn numbers_of(&self, piece: &Piece) -> Vec<Number> {
        (0..piece.leaf.rows).map(|row| piece.leaf.read(&self.bytes[piece.offset..], 0, row)).collect()
    }

    /// The components of a scalar or a vector.
    pub fn components(&self) -> Option<Vec<f64>> {
        let &Shape::Leaf(leaf @ Leaf { columns: 1, .. }) = &*self.shape else { return None };
        Some((0..leaf.rows).map(|row| leaf.read(&self.bytes, 0, row).to_f64()).collect())
    }

    /// If it could be one: three or four floats, none negative or far above white.
    pub fn colour(&self) -> Option<[f32; 3]> {
        let is_float = matches!(&*self.shape, Shape::Leaf(leaf) if leaf.scalar.kind == ScalarKind::Float);
        let values = self
            .components()
            .filter(|values| is_float && values.iter().all(|value| (0.0..=2.0).contains(value)))?;
        Some(values.first_chunk()?.map(|value| value as f32))
    }

    fn view(&self) -> View<'_> {
        View { shape: &self.shape, bytes: &self.bytes }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.view().serialize(serializer)
    }
}

/// A precision rounds floats to that many significant digits.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_view(f, self.view())
    }
}

/// To that many significant digits, or to tenths where that is finer: 193.5 must not read as 194.0.
pub fn rounded(number: f64, digits: usize) -> f64 {
    let to_tenths = (number.abs().log10() + 2.0).clamp(0.0, 7.0) as usize;
    format!("{number:.*e}", digits.max(to_tenths).saturating_sub(1)).parse().unwrap_or(number)
}

fn write_view(f: &mut fmt::Formatter, View { shape, bytes }: View) -> fmt::Result {
    let mut list =
        |[open, close]: [&str; 2], count: usize, item: &dyn Fn(&mut fmt::Formatter, usize) -> fmt::Result| {
            f.write_str(open)?;
            (0..count).try_for_each(|index| {
                f.write_str(if index > 0 { ", " } else { "" }).and_then(|()| item(f, index))
            })?;
            f.write_str(close)
        };
    match *shape {
        Shape::Struct { ref members, .. } => list(["{", "}"], members.len(), &|f, index| {
            write!(f, "{}: ", members[index].name)?;
            write_view(f, View { shape: &members[index].shape, bytes: &bytes[members[index].offset..] })
        }),
        Shape::Array { ref element, stride, length, .. } => list(["[", "]"], length, &|f, index| {
            write_view(f, View { shape: element, bytes: &bytes[index * stride..] })
        }),
        Shape::Leaf(leaf) if leaf.columns > 1 => list(["[", "]"], leaf.columns, &|f, index| {
            write_view(
                f,
                View {
                    shape: &Shape::Leaf(Leaf { columns: 1, ..leaf }),
                    bytes: &bytes[leaf.offset(index, 0)..],
                },
            )
        }),
        Shape::Leaf(leaf) => {
            list(if leaf.rows > 1 { ["(", ")"] } else { ["", ""] }, leaf.rows, &|f, row| match leaf
                .read(bytes, 0, row)
            {
                number @ (Number::Single(_) | Number::Double(_)) if let Some(digits) = f.precision() => {
                    write!(f, "{:?}", rounded(number.to_f64(), digits))
                }
                number => write!(f, "{number}"),
            })
        }
    }
}

#[cfg(test)]
#[test]
fn rounding_keeps_the_tenths() {
    assert_eq!(
        [0.012_345, 193.5, -1234.56, 0.0].map(|number| rounded(number, 3)),
        [0.0123, 193.5, -1234.6, 0.0]
    );
}
