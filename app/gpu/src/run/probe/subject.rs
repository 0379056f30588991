//! What a selection means to the probe.

use naga::{Expression, Statement, TypeInner};
use shaderscope_inspect::ir::{FunctionId, Ir, Node, walk};

/// The expression whose value a node stands for: itself, what a statement stores, tests or returns,
/// a variable's first value, or what is read through a pointer.
pub fn valued(ir: &Ir, node: Node) -> Option<Node> {
    let id = node.function()?;
    let function = id.get(&ir.module);
    let expressions = &function.expressions;
    let first_stored = |is_target: &dyn Fn(walk::Expr) -> bool| {
        let mut found = None;
        walk::statements(&function.body, &mut |_, statement, _| match *statement {
            Statement::Store { pointer, value } if is_target(pointer) => found = found.or(Some(value)),
            _ => {}
        });
        found
    };
    let handle = match node {
        Node::Local(_, local) => function.local_variables[local]
            .init
            .or_else(|| first_stored(&|pointer| expressions[pointer] == Expression::LocalVariable(local)))?,
        Node::Statement(wanted) => {
            let mut found = None;
            walk::statements(&function.body, &mut |index, statement, _| {
                if index == wanted.index {
                    walk::statement_operands(statement, |_, &operand| found = Some(operand));
                    found = match statement {
                        Statement::Emit(range) => range.clone().last(),
                        Statement::Call { result, .. } => *result,
                        _ => walk::result(statement).copied().or(found),
                    };
                }
            });
            found?
        }
        Node::Expression(expression) => {
            let inner = ir.function_info(id)[expression.handle].ty.inner_with(&ir.module.types);
            if !matches!(inner, TypeInner::Pointer { .. } | TypeInner::ValuePointer { .. }) {
                return Some(node);
            }
            let leads_from_it = |pointer| {
                let base = |&handle: &walk::Expr| {
                    if let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
                        expressions[handle]
                    {
                        Some(base)
                    } else {
                        None
                    }
                };
                std::iter::successors(Some(pointer), base).any(|handle| handle == expression.handle)
            };
            let mut loads = expressions.iter().filter(
                |(_, other)| matches!(other, Expression::Load { pointer } if leads_from_it(*pointer)),
            );
            let (stored, loaded) =
                (first_stored(&|pointer| pointer == expression.handle), loads.next().map(|(load, _)| load));
            // A parameter means what was passed in.
            let is_parameter = matches!(expressions[expression.handle], Expression::FunctionArgument(_));
            if is_parameter { loaded.or(stored) } else { stored.or(loaded) }
                .or_else(|| first_stored(&leads_from_it))?
        }
        _ => return None,
    };
    Some(id.expression(handle))
}

/// With the function itself, in the module's order.
pub(super) fn called_by(ir: &Ir, root: FunctionId) -> Vec<FunctionId> {
    let (mut found, mut pending) = (std::collections::BTreeSet::from([root]), vec![root]);
    while let Some(caller) = pending.pop() {
        walk::statements(&caller.get(&ir.module).body, &mut |_, statement, _| {
            if let Statement::Call { function, .. } = *statement
                && found.insert(FunctionId::Regular(function))
            {
                pending.push(FunctionId::Regular(function));
            }
        });
    }
    found.into_iter().collect()
}
