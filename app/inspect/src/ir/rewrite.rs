//! Adding expressions to a function, which naga wants in order and inside `Emit`s.

use naga::{Arena, Block, Expression, Function, Range, Span, Statement};

use super::walk::{self, Expr};

/// Appends an expression, and evaluates it at the end of `block`.
pub fn emit(
    expressions: &mut Arena<Expression>,
    block: &mut Block,
    expression: Expression,
    span: Span,
) -> Expr {
    let needs_emit = !expression.needs_pre_emit();
    let handle = expressions.append(expression, span);
    if needs_emit {
        block.push(Statement::Emit(Range::new_from_bounds(handle, handle)), span);
    }
    handle
}

/// Replaces each expression by whatever `replace` appends. The last of those takes over its uses.
pub fn rewrite_expressions(
    function: &mut Function,
    mut replace: impl FnMut(Expression, Span, &mut Arena<Expression>),
) {
    let mut replacements: Vec<Range<Expression>> = Vec::with_capacity(function.expressions.len());
    let renumber = |replacements: &[Range<Expression>], handle: &mut Expr| {
        *handle = replacements[handle.index()].first_and_last().map_or(*handle, |(_, last)| last);
    };
    for (_, mut expression, span) in function.expressions.take().drain() {
        walk::operands_mut(&mut expression, |_, operand| renumber(&replacements, operand));
        let start = function.expressions.len();
        replace(expression, span, &mut function.expressions);
        replacements.push(function.expressions.range_from(start));
    }

    for (_, local) in function.local_variables.iter_mut() {
        local.init.iter_mut().for_each(|init| renumber(&replacements, init));
    }
    for (mut handle, name) in std::mem::take(&mut function.named_expressions) {
        renumber(&replacements, &mut handle);
        function.named_expressions.insert(handle, name);
    }
    walk::rewrite_statements(&mut function.body, &mut |mut statement, span, block| {
        if let Statement::Emit(range) = statement {
            for handle in range.flat_map(|old| replacements[old.index()].clone()) {
                if !function.expressions[handle].needs_pre_emit() {
                    block.push(Statement::Emit(Range::new_from_bounds(handle, handle)), span);
                }
            }
            return;
        }
        walk::statement_operands_mut(&mut statement, |_, operand| renumber(&replacements, operand));
        walk::result_mut(&mut statement).into_iter().for_each(|result| renumber(&replacements, result));
        block.push(statement, span);
    });
}
