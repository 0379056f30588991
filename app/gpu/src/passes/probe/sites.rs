//! Where each of the user's nodes is recorded.

use std::sync::Arc;

use naga::{Arena, Expression, Module};
use rustc_hash::FxHashMap;
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::ir::walk::Expr;

use super::checks::Fault;
use crate::data::{Number, Shape, Value};

/// Each costs the driver time to compile, so a larger value is only counted.
pub(crate) const MOST_PIECES: usize = 256;

#[derive(Clone)]
pub(crate) enum Content {
    /// A pointer, a texture, too large a value, or a statement that stores, returns and tests none.
    Nothing,
    Constant(Value),
    Recorded {
        id: u32,
        shape: Arc<Shape>,
    },
}

#[derive(Clone)]
pub(crate) struct Site {
    /// The id of the straight run of code that it lies in, all of which has the same number of hits.
    pub(crate) run: u32,
    /// After this statement it has its value.
    pub(crate) statement: Option<Node>,
    pub(crate) content: Content,
}

#[derive(Default)]
pub(crate) struct Sites {
    pub(crate) by_node: FxHashMap<Node, Site>,
    pub(crate) checks: Vec<(Node, Fault)>,
}

/// Every number of a constant expression, in order.
pub(super) fn constant_numbers(
    module: &Module,
    arena: &Arena<Expression>,
    handle: Expr,
) -> Option<Vec<Number>> {
    Some(match arena[handle] {
        Expression::Literal(literal) => vec![literal.into()],
        Expression::Constant(constant) => {
            constant_numbers(module, &module.global_expressions, module.constants[constant].init)?
        }
        Expression::ZeroValue(ty) => {
            vec![
                Number::Integer(0);
                Shape::of(module, ty)?.pieces().iter().map(|piece| piece.leaf.rows).sum()
            ]
        }
        Expression::Splat { size, value } => constant_numbers(module, arena, value)?.repeat(size as usize),
        Expression::Compose { ref components, .. } => components
            .iter()
            .map(|&part| constant_numbers(module, arena, part))
            .collect::<Option<Vec<_>>>()?
            .concat(),
        _ => return None,
    })
}
