//! Adapts what an entry point returns to the pipeline that we build around it.

use naga::{
    BinaryOperator, Binding, BuiltIn, Expression, Handle, Literal, Scalar, Type, TypeInner, UnaryOperator,
    VectorSize,
};
use shaderscope_inspect::ir::walk::Expr;

use super::builder::Builder;
use super::wrapper::Bound;
use crate::Convention;
use crate::data::Leaf;
use crate::plan::Varying;

pub(crate) enum Outputs {
    /// Keeps what the fragment stage reads from each location, and moves the position into wgpu's clip space.
    Vertex { read: Vec<(u32, Varying)>, convention: Convention },
    /// Widens each colour to four 32-bit components, like our targets.
    Fragment,
    /// Keeps no location.
    BuiltIns,
}

impl Outputs {
    pub(super) fn adapt(&self, builder: &mut Builder, outputs: Vec<Bound>) -> Vec<Bound> {
        let mut adapted = Vec::new();
        for Bound { value, ty, mut binding } in outputs {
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
                (Self::BuiltIns, Binding::Location { .. }) => continue,
                _ => (value, ty),
            };
            adapted.push(Bound { value, ty, binding });
        }
        adapted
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
    let value = builder.convert(value, scalar);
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
