//! What a selection means to the probe.

use naga::{Expression, Statement};
use shaderscope_inspect::ir::walk::{self, Expr};
use shaderscope_inspect::ir::{ExprId, FunctionId, Ir, Node};

/// A statement that has a value.
struct Use<'a> {
    node: Node,
    statement: &'a Statement,
    value: Expr,
    /// Whether the statement before it made that value, so that the two have the same hits.
    is_fresh: bool,
}

fn uses(ir: &Ir, id: FunctionId) -> Vec<Use<'_>> {
    let (mut uses, mut made) = (Vec::new(), None);
    walk::statements(&id.get(&ir.module).body, &mut |index, statement, _| {
        let own = match statement {
            Statement::Emit(range) => range.clone().last(),
            _ => walk::result(statement).copied(),
        };
        let is_fresh = |value| own.is_some() || made == Some(value);
        uses.extend(walk::subject(statement).or(own).map(|value| Use {
            node: id.statement(index),
            statement,
            value,
            is_fresh: is_fresh(value),
        }));
        made = own;
    });
    uses
}

/// The node whose values a selection stands for: an expression's own, what a statement stores, tests or
/// returns, a variable's first value, or what is read through a pointer. It is a statement where that
/// uses a value from elsewhere, which may have been made more or less often.
pub fn valued(ir: &Ir, node: Node) -> Option<Node> {
    let id = node.function()?;
    let function = id.get(&ir.module);
    let expressions = &function.expressions;
    let first_use = |is_wanted: &dyn Fn(&Use) -> bool| {
        uses(ir, id)
            .into_iter()
            .find(is_wanted)
            .map(|found| if found.is_fresh { id.expression(found.value) } else { found.node })
    };
    let first_stored = |is_target: &dyn Fn(Expr) -> bool| {
        first_use(&|found| matches!(*found.statement, Statement::Store { pointer, .. } if is_target(pointer)))
    };
    match node {
        Node::Local(_, local) => match function.local_variables[local].init {
            Some(value) => Some(id.expression(value)),
            None => first_stored(&|pointer| expressions[pointer] == Expression::LocalVariable(local)),
        },
        Node::Statement(_) => first_use(&|found| found.node == node),
        Node::Expression(ExprId { handle, .. }) => {
            if ir.function_info(id)[handle].ty.inner_with(&ir.module.types).pointer_space().is_none() {
                return Some(node);
            }
            let leads_from_it =
                |pointer| walk::access_chain(expressions, pointer).any(|other| other == handle);
            let loaded = expressions
                .iter()
                .find(|(_, other)| matches!(other, Expression::Load { pointer } if leads_from_it(*pointer)));
            let (stored, loaded) =
                (first_stored(&|pointer| pointer == handle), loaded.map(|(load, _)| id.expression(load)));
            // A parameter means what was passed in.
            let is_parameter = matches!(expressions[handle], Expression::FunctionArgument(_));
            if is_parameter { loaded.or(stored) } else { stored.or(loaded) }
                .or_else(|| first_stored(&leads_from_it))
        }
        _ => None,
    }
}

/// The expression that gives a [`valued`] node its values.
pub fn expression_of(ir: &Ir, node: Node) -> Option<ExprId> {
    let function = node.function()?;
    match node {
        Node::Expression(id) => Some(id),
        _ => uses(ir, function)
            .iter()
            .find(|found| found.node == node)
            .map(|found| ExprId { function, handle: found.value }),
    }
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
