//! What a variable held before the calls inside a statement wrote to it.
//!
//! In `v.x = f(&v)` the specification takes the rest of `v` from before the statement, and in
//! `g(&v, f(&v))` Tint gives `g` what `v` held before `f` ran. Browsers accept what follows from that.

use naga::Span;

use super::graph::Vertex;
use super::survey::Variable;
use crate::TextRange;
use crate::ir::walk::Expr;

struct Write {
    call: TextRange,
    result: Expr,
    variable: Variable,
    before: Vertex,
}

#[derive(Default)]
pub(super) struct NestedCalls(Vec<Write>);

impl NestedCalls {
    pub(super) fn record(&mut self, call: Span, result: Expr, variable: Variable, before: Vertex) {
        self.0.extend(TextRange::from_span(call).map(|call| Write { call, result, variable, before }));
    }

    /// Of the calls inside `outer`, only those count that come after the expression `evaluated`.
    pub(super) fn value_before(&self, variable: Variable, outer: Span, evaluated: Expr) -> Option<Vertex> {
        let outer = TextRange::from_span(outer)?;
        let inside =
            self.0.iter().rev().take_while(|write| outer.covers(write.call) && write.result > evaluated);
        inside.filter(|write| write.variable == variable).last().map(|write| write.before)
    }
}
