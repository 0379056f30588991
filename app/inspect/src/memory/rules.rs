//! The packing rules. They never place a member: they only name a layout, and give its size and alignment,
//! which SPIR-V does not record.

use std::sync::Arc;

use super::shape::{Member, Shape, Struct};
use crate::choices;

const REGISTER: u64 = 16;

choices! {
    Rules {
        Wgsl = "WGSL", Std140 = "std140", Std430 = "std430", Scalar = "scalar",
        HlslPacking = "HLSL packing", RelaxedStd430 = "relaxed std430", Explicit = "explicit offsets",
    }
}

fn round_up(value: u64, align: u64) -> u64 {
    value.checked_next_multiple_of(align).unwrap_or(value)
}

impl Rules {
    fn least_aggregate_align(self) -> u64 {
        if matches!(self, Self::Std140 | Self::HlslPacking) { REGISTER } else { 1 }
    }

    pub(super) fn align(self, shape: &Shape) -> u64 {
        match shape {
            Shape::Scalar(scalar) => scalar.width,
            Shape::Vector(scalar, _) if matches!(self, Self::Scalar | Self::Explicit) => scalar.width,
            Shape::Vector(scalar, length) => scalar.width * length.next_power_of_two(),
            Shape::Matrix(matrix) => self.align(&Shape::Array(matrix.vectors())),
            Shape::Array(array) => self.align(&array.element).max(self.least_aggregate_align()),
            Shape::Struct(inner) => inner.align,
        }
    }

    fn gives_strides(self, shape: &Shape) -> bool {
        match shape {
            Shape::Scalar(_) | Shape::Vector(..) => true,
            Shape::Matrix(matrix) => self.gives_strides(&Shape::Array(matrix.vectors())),
            Shape::Array(array) => {
                array.stride == round_up(array.element.size(), self.align(shape))
                    && self.gives_strides(&array.element)
            }
            Shape::Struct(inner) => inner.follows_rules,
        }
    }

    fn gives_offset(self, previous: Option<&Member>, member: &Member) -> bool {
        let end =
            |size: fn(&Shape) -> u64| previous.map_or(0, |it| it.offset.saturating_add(size(&it.shape)));
        let aligned = |end| round_up(end, self.align(&member.shape));
        // A vector may start at any component, as long as it stays within one register.
        let relaxed = |end| match member.shape {
            Shape::Vector(scalar, _) => {
                let start = round_up(end, scalar.width);
                if start % REGISTER + member.shape.size() > REGISTER {
                    round_up(end, REGISTER)
                } else {
                    start
                }
            }
            _ => aligned(end),
        };
        let (padded, tight) = (end(Shape::size), end(Shape::used_size));
        match self {
            Self::HlslPacking => [aligned(padded), relaxed(padded), relaxed(tight)].contains(&member.offset),
            Self::RelaxedStd430 => [aligned(padded), relaxed(padded)].contains(&member.offset),
            Self::Scalar => [aligned(padded), aligned(tight)].contains(&member.offset),
            Self::Wgsl | Self::Std140 | Self::Std430 | Self::Explicit => aligned(padded) == member.offset,
        }
    }

    /// The members' own structs must have been measured by the same rules.
    pub(crate) fn measure(self, name: String, mut members: Vec<Member>) -> Struct {
        members.sort_by_key(|member| member.offset);
        let aligns = members.iter().map(|member| self.align(&member.shape));
        let align = aligns.fold(self.least_aggregate_align(), u64::max);
        let end = members.iter().map(|member| member.offset.saturating_add(member.shape.size())).max();
        let previous = std::iter::once(None).chain(members.iter().map(Some));
        let follows_rules = previous.zip(&members).all(|(previous, member)| {
            self.gives_offset(previous, member) && self.gives_strides(&member.shape)
        });
        let value_bytes =
            members.iter().map(|member| member.shape.value_bytes()).fold(0, u64::saturating_add);
        let mut measured =
            Struct { name, members, value_bytes, size: end.unwrap_or(0), align, follows_rules };
        if !measured.is_open_ended() {
            measured.size = round_up(measured.size, align);
        }
        measured
    }

    /// The first of `candidates` that explains the struct, or else `fallback`.
    pub(super) fn choose(
        candidates: &[Self],
        fallback: Self,
        mut read: impl FnMut(Self) -> Option<Arc<Struct>>,
    ) -> Option<(Self, Arc<Struct>)> {
        let fitting = candidates.iter().find(|&&rules| read(rules).is_some_and(|read| read.follows_rules));
        let rules = fitting.copied().unwrap_or(fallback);
        Some((rules, read(rules)?))
    }
}
