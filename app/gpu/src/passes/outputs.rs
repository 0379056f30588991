//! Adapts what an entry point returns to the pipeline that we build around it.

use naga::{
    BinaryOperator, Binding, BuiltIn, Expression, FunctionResult, Handle, Literal, Scalar, StructMember,
    Type, TypeInner, UnaryOperator, VectorSize,
};
use shaderscope_inspect::ir::walk::Expr;

use super::builder::Builder;
use super::wrapper::Returned;
use crate::Convention;
use crate::data::Leaf;
use crate::plan::Varying;

/// Room for any one output, in the struct that gathers them.
const MEMBER_BYTES: u32 = 64;

pub(crate) enum Outputs {
    /// Keeps what the fragment stage reads from each location, and moves the position into wgpu's clip space.
    Vertex {
        read: Vec<(u32, Varying)>,
        convention: Convention,
    },
    /// Widens each colour to four 32-bit components, like our targets.
    Fragment,
    Compute,
}

impl Outputs {
    pub(super) fn adapt(&self, builder: &mut Builder, returned: Returned) -> Option<Returned> {
        let FunctionResult { ty, binding } = returned.declaration;
        let parts: Vec<_> = match (binding, builder.types[ty].inner.clone()) {
            (Some(binding), _) => vec![(returned.value, ty, binding)],
            (None, TypeInner::Struct { members, .. }) => (0..)
                .zip(members)
                .filter_map(|(index, member)| {
                    Some((builder.part(returned.value, index), member.ty, member.binding?))
                })
                .collect(),
            (None, _) => Vec::new(),
        };

        let (mut members, mut components) = (Vec::new(), Vec::new());
        for (value, ty, mut binding) in parts {
            let (value, ty) = match (self, &mut binding) {
                (Self::Vertex { convention, .. }, Binding::BuiltIn(BuiltIn::Position { .. })) => {
                    (clip_position(builder, value, ty, *convention), ty)
                }
                (Self::Vertex { read, .. }, Binding::Location { location, interpolation, sampling, .. }) => {
                    let Some((_, input)) = read.iter().find(|(from, _)| from == location) else { continue };
                    *location = input.location;
                    let is_per_vertex = input.interpolation == Some(naga::Interpolation::PerVertex);
                    if !is_per_vertex {
                        (*interpolation, *sampling) = (input.interpolation, input.sampling);
                    }
                    resized(builder, value, ty, input.leaf.scalar, input.leaf.rows)
                }
                (Self::Fragment, Binding::Location { blend_src, .. }) => {
                    let Some(leaf) =
                        Leaf::of(&builder.types[ty].inner).filter(|_| blend_src.take() != Some(1))
                    else {
                        continue;
                    };
                    resized(builder, value, ty, Scalar { width: 4, ..leaf.scalar }, 4)
                }
                _ => (value, ty),
            };
            members.push(StructMember {
                name: None,
                ty,
                binding: Some(binding),
                offset: members.len() as u32 * MEMBER_BYTES,
            });
            components.push(value);
        }
        let span = Some(members.len() as u32 * MEMBER_BYTES).filter(|&span| span > 0)?;
        let ty = builder.ty(TypeInner::Struct { members, span });
        Some(Returned {
            value: builder.add(Expression::Compose { ty, components }),
            declaration: FunctionResult { ty, binding: None },
        })
    }
}

fn clip_position(builder: &mut Builder, position: Expr, ty: Handle<Type>, convention: Convention) -> Expr {
    let [x, mut y, mut z, w] = [0, 1, 2, 3].map(|index| builder.part(position, index));
    if convention.negates_clip_y() {
        y = builder.add(Expression::Unary { op: UnaryOperator::Negate, expr: y });
    }
    if convention.has_signed_clip_depth() {
        let (sum, half) = (builder.binary(z, BinaryOperator::Add, w), builder.literal(Literal::F32(0.5)));
        z = builder.binary(sum, BinaryOperator::Multiply, half);
    }
    builder.add(Expression::Compose { ty, components: vec![x, y, z, w] })
}

/// Cuts a scalar or vector to `rows` components, or fills it up with 0, 0, 1.
fn resized(
    builder: &mut Builder,
    value: Expr,
    ty: Handle<Type>,
    scalar: Scalar,
    rows: usize,
) -> (Expr, Handle<Type>) {
    let Some(old) = Leaf::of(&builder.types[ty].inner).filter(|old| (old.scalar, old.rows) != (scalar, rows))
    else {
        return (value, ty);
    };
    let value = builder.add(Expression::As { expr: value, kind: scalar.kind, convert: Some(scalar.width) });
    let component = |row: usize| match Literal::new(u8::from(row == 3), scalar) {
        Some(filler) if row >= old.rows => builder.literal(filler),
        _ if old.rows == 1 => value,
        _ => builder.part(value, row as u32),
    };
    let components: Vec<_> = (0..rows).map(component).collect();
    let size = match rows {
        1 => return (components[0], builder.ty(TypeInner::Scalar(scalar))),
        2 => VectorSize::Bi,
        3 => VectorSize::Tri,
        _ => VectorSize::Quad,
    };
    let ty = builder.ty(TypeInner::Vector { size, scalar });
    (builder.add(Expression::Compose { ty, components }), ty)
}
