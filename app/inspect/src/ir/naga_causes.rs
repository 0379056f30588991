//! What makes an expression vary, in naga's own approximate analysis.

use super::{ExprId, Ir, Node, functions, walk};

impl Ir {
    /// The expression of the same function that makes this one vary, in naga's own analysis. For a
    /// call, naga records a handle into the callee, so here the call itself is the cause.
    pub fn non_uniform_cause(&self, id: ExprId) -> Option<walk::Expr> {
        self.non_uniform_causes()[self.numbering.index(Node::Expression(id))]
    }

    pub(crate) fn non_uniform_causes(&self) -> &[Option<walk::Expr>] {
        let trace = || {
            let mut causes: Vec<Option<walk::Expr>> = self.numbering.table();
            for (id, function) in functions(&self.module) {
                let recorded =
                    |handle: walk::Expr| self.function_info(id)[handle].uniformity.non_uniform_result;
                let slot = |handle| self.numbering.index(id.expression(handle));
                for (handle, expression) in
                    function.expressions.iter().filter(|&(handle, _)| recorded(handle).is_some())
                {
                    let mut inherited = None;
                    walk::operands(expression, |_, &operand| {
                        inherited = inherited
                            .or(causes[slot(operand)].filter(|_| recorded(operand) == recorded(handle)));
                    });
                    causes[slot(handle)] = inherited.or(Some(handle));
                }
            }
            causes
        };
        self.non_uniform_causes.get_or_init(trace)
    }
}
