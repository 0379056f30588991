//! Turns a piece of a value into 32-bit words, as [`Piece::decode`] reads them.

use naga::{BinaryOperator, Scalar, ScalarKind};
use shaderscope_inspect::ir::walk::Expr;

use crate::data::Piece;
use crate::passes::builder::Builder;

pub(super) fn components(builder: &mut Builder, value: Expr, piece: &Piece) -> Vec<Expr> {
    let whole = piece.steps.iter().fold(value, |base, &index| builder.part(base, index));
    let Some(first) = piece.first_row else { return vec![whole] };
    (first..first + piece.leaf.rows as u32).map(|row| builder.part(whole, row)).collect()
}

pub(super) fn words(builder: &mut Builder, value: Expr, piece: &Piece) -> Vec<Expr> {
    let components = components(builder, value, piece);
    components.into_iter().flat_map(|component| scalar_words(builder, component, piece.leaf.scalar)).collect()
}

fn scalar_words(builder: &mut Builder, value: Expr, scalar: Scalar) -> Vec<Expr> {
    if scalar.kind == ScalarKind::Bool {
        return vec![builder.convert(value, Scalar::U32)];
    }
    let widened =
        if scalar.width < 4 { builder.convert(value, Scalar { width: 4, ..scalar }) } else { value };
    let bits = builder.bitcast(widened, ScalarKind::Uint);
    if scalar.width < 8 {
        return vec![bits];
    }
    let high = builder.with_number(bits, BinaryOperator::ShiftRight, 32);
    [bits, high].map(|half| builder.convert(half, Scalar::U32)).into()
}
