//! Makes the entry point an ordinary function, and calls it from a new one. Code can then run before
//! and after it, however it returns.

use naga::{Expression, Function, FunctionResult, Module, Span, Statement};
use shaderscope_inspect::ir::walk::Expr;

use super::builder::Builder;

/// A returned value, and how it is declared.
pub(super) struct Returned {
    pub(super) value: Expr,
    pub(super) declaration: FunctionResult,
}

/// `build` writes the new entry point's body. It is given the call to the old one, and returns the new result.
pub(super) fn wrap_entry_point(
    module: &mut Module,
    build: impl FnOnce(&mut Builder, &dyn Fn(&mut Builder) -> Option<Returned>) -> Option<Returned>,
) {
    let mut inner = std::mem::take(&mut module.entry_points[0].function);
    let mut outer =
        Function { name: inner.name.take(), arguments: inner.arguments.clone(), ..Function::default() };
    let (result, count) = (inner.result.clone(), inner.arguments.len() as u32);
    inner.arguments.iter_mut().for_each(|argument| argument.binding = None);
    inner.result.iter_mut().for_each(|result| result.binding = None);
    let function = module.functions.append(inner, Span::UNDEFINED);

    let call = |builder: &mut Builder| {
        let arguments = (0..count).map(|index| builder.add(Expression::FunctionArgument(index))).collect();
        let returned = result.clone().map(|declaration| Returned {
            value: builder.result(Expression::CallResult(function)),
            declaration,
        });
        builder.push(Statement::Call {
            function,
            arguments,
            result: returned.as_ref().map(|returned| returned.value),
        });
        returned
    };
    let mut builder = Builder::new(&mut module.types, &mut outer);
    let returned = build(&mut builder, &call);
    builder.push(Statement::Return { value: returned.as_ref().map(|returned| returned.value) });
    outer.body = builder.block;
    outer.result = returned.map(|returned| returned.declaration);
    module.entry_points[0].function = outer;
}
