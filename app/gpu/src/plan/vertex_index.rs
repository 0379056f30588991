//! How many vertices a shader that makes its own seems to expect.

use naga::{ArraySize, BinaryOperator, Binding, BuiltIn, Expression, Statement, TypeInner};
use rustc_hash::FxHashSet;
use shaderscope_inspect::ir::walk::{self, Expr};
use shaderscope_inspect::ir::{self, FunctionId, Node};

use super::Stage;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IndexUse {
    pub(crate) is_used: bool,
    /// The length of the table that the index selects from, or the number that it is divided by.
    pub(crate) period: Option<u32>,
    /// It indexes a runtime-sized array.
    pub(crate) pulls_vertices: bool,
}

/// Follows the vertex index through values, variables and calls, ignoring the order of statements.
pub(crate) fn index_use(stage: &Stage) -> IndexUse {
    let (ir, module) = (stage.ir(), &stage.ir().module);
    let entry = FunctionId::Entry(stage.index);
    let is_index = |binding: &Option<Binding>| *binding == Some(Binding::BuiltIn(BuiltIn::VertexIndex));
    let mut found = IndexUse::default();
    let mut derived = FxHashSet::<Node>::default();
    let mut arguments = FxHashSet::<(FunctionId, u32)>::default();
    let positions = (0..).zip(&stage.entry().function.arguments);
    arguments.extend(
        positions.filter(|(_, argument)| is_index(&argument.binding)).map(|(index, _)| (entry, index)),
    );

    let mut known = usize::MAX;
    while stage.has_built_in(BuiltIn::VertexIndex)
        && std::mem::replace(&mut known, derived.len() + arguments.len()) != known
    {
        for (id, function) in
            ir::functions(module).filter(|&(id, _)| id == entry || matches!(id, FunctionId::Regular(_)))
        {
            let variable = |pointer: Expr| match function.expressions[pointer] {
                Expression::LocalVariable(local) => Some(Node::Local(id, local)),
                Expression::GlobalVariable(global) => Some(Node::Global(global)),
                _ => None,
            };
            let pointee = |handle: Expr| {
                let ty = ir.function_info(id)[handle].ty.inner_with(&module.types);
                ty.pointer_base_type()
                    .map_or_else(|| ty.clone(), |base| base.inner_with(&module.types).clone())
            };
            let mut note_period =
                |period: u32| found.period = found.period.max(Some(period).filter(|&period| period > 2));
            for (handle, expression) in function.expressions.iter() {
                let has = |handle: Expr| derived.contains(&id.expression(handle));
                let mut is_derived = false;
                walk::operands(expression, |_, &operand| is_derived |= has(operand));
                found.is_used |= is_derived;
                match *expression {
                    Expression::FunctionArgument(index) => is_derived = arguments.contains(&(id, index)),
                    Expression::Load { pointer } => {
                        is_derived |= variable(pointer).is_some_and(|node| derived.contains(&node))
                    }
                    Expression::AccessIndex { base, index }
                        if let TypeInner::Struct { members, .. } = pointee(base) =>
                    {
                        is_derived = is_index(&members[index as usize].binding);
                    }
                    Expression::Access { base, index } if has(index) => {
                        match pointee(base) {
                            TypeInner::Array { size: ArraySize::Constant(length), .. } => {
                                note_period(length.get())
                            }
                            TypeInner::Array { .. } => found.pulls_vertices = true,
                            _ => {}
                        }
                        is_derived = false;
                    }
                    Expression::Binary {
                        op: BinaryOperator::Modulo | BinaryOperator::Divide,
                        left,
                        right,
                    } if has(left) => match function.expressions[right] {
                        Expression::Literal(naga::Literal::U32(period)) => note_period(period),
                        Expression::Literal(naga::Literal::I32(period)) => note_period(period.unsigned_abs()),
                        _ => {}
                    },
                    _ => {}
                }
                derived.extend(is_derived.then_some(id.expression(handle)));
            }
            walk::statements(&function.body, &mut |_, statement, _| match statement {
                Statement::Store { pointer, value } if derived.contains(&id.expression(*value)) => {
                    derived.extend(variable(*pointer))
                }
                Statement::Switch { selector, cases } if derived.contains(&id.expression(*selector)) => {
                    found.is_used = true;
                    // The default is either the last corner or a spare.
                    found.period = found.period.or(match cases.len() {
                        3 => Some(3),
                        5 => Some(4),
                        6 | 7 => Some(6),
                        _ => None,
                    });
                }
                Statement::Call { function: callee, arguments: passed, .. } => {
                    let tainted = (0..)
                        .zip(passed)
                        .filter(|(_, argument)| derived.contains(&id.expression(**argument)));
                    arguments.extend(tainted.map(|(index, _)| (FunctionId::Regular(*callee), index)));
                }
                _ => {}
            });
        }
    }
    found
}
