//! `f(&s.member)` becomes a call on a temporary, copied in before and out after.
//!
//! WGSL forbids the aliasing that could tell the two apart.

use naga::proc::TypeResolution;
use naga::valid::ModuleInfo;
use naga::{
    AddressSpace, Expression, Function, GlobalVariable, LocalVariable, Module, Span, Statement, TypeInner,
};

use crate::ir::rewrite::emit;
use crate::ir::walk::{self, Expr};
use crate::ir::{FunctionId, functions};

/// Returns whether there was any such call.
pub(super) fn copy_in_and_out(module: &mut Module, info: &ModuleInfo) -> bool {
    let callers: Vec<_> = functions(module)
        .filter(|&(id, function)| passes_a_member(module, info, id, function))
        .map(|(id, _)| id)
        .collect();
    if callers.is_empty() {
        return false;
    }
    let written = written_arguments(module);
    for id in callers {
        let mut function = std::mem::take(id.get_mut(module));
        let mut body = std::mem::take(&mut function.body);
        walk::rewrite_statements(&mut body, &mut |mut statement, span, block| {
            let mut copies = Vec::new();
            if let Statement::Call { function: callee, arguments, .. } = &mut statement {
                for (index, argument) in arguments.iter_mut().enumerate() {
                    let parameter = &module.types[module.functions[*callee].arguments[index].ty].inner;
                    let (&TypeInner::Pointer { base: ty, space }, true) =
                        (parameter, is_access(&function, *argument))
                    else {
                        continue;
                    };
                    let variable = temporary(module, &mut function, ty, space);
                    let copy = function.expressions.append(variable, span);
                    let value =
                        emit(&mut function.expressions, block, Expression::Load { pointer: *argument }, span);
                    block.push(Statement::Store { pointer: copy, value }, span);
                    let original = std::mem::replace(argument, copy);
                    copies.extend(written[callee.index()][index].then_some((original, copy)));
                }
            }
            block.push(statement, span);
            for (original, copy) in copies {
                let value = emit(&mut function.expressions, block, Expression::Load { pointer: copy }, span);
                block.push(Statement::Store { pointer: original, value }, span);
            }
        });
        *id.get_mut(module) = Function { body, ..function };
    }
    true
}

fn temporary(
    module: &mut Module,
    function: &mut Function,
    ty: naga::Handle<naga::Type>,
    space: AddressSpace,
) -> Expression {
    let name = Some("member_copy".to_owned());
    if space == AddressSpace::Function {
        let local = LocalVariable { name, ty, init: None };
        return Expression::LocalVariable(function.local_variables.append(local, Span::UNDEFINED));
    }
    let global =
        GlobalVariable { name, space, binding: None, ty, init: None, memory_decorations: Default::default() };
    Expression::GlobalVariable(module.global_variables.append(global, Span::UNDEFINED))
}

fn is_access(function: &Function, handle: Expr) -> bool {
    walk::access_base(&function.expressions[handle]).is_some()
}

fn passes_a_member(module: &Module, info: &ModuleInfo, id: FunctionId, function: &Function) -> bool {
    let is_pointer = |ty: &TypeResolution| ty.inner_with(&module.types).pointer_space().is_some();
    let mut found = false;
    walk::statements(&function.body, &mut |_, statement, _| {
        if let Statement::Call { arguments, .. } = statement {
            found |= arguments
                .iter()
                .any(|&argument| is_access(function, argument) && is_pointer(&id.info(info)[argument].ty));
        }
    });
    found
}

/// For each function, which of its arguments it writes through. Callees come before their callers.
fn written_arguments(module: &Module) -> Vec<Vec<bool>> {
    let mut all: Vec<Vec<bool>> = Vec::new();
    for (_, function) in module.functions.iter() {
        let mut written = vec![false; function.arguments.len()];
        let mut write = |pointer| {
            let root = walk::access_root(&function.expressions, pointer);
            if let Expression::FunctionArgument(index) = function.expressions[root] {
                written[index as usize] = true;
            }
        };
        walk::statements(&function.body, &mut |_, statement, _| match statement {
            Statement::Store { pointer, .. } => write(*pointer),
            Statement::Call { function: callee, arguments, .. } => {
                let passed = arguments.iter().zip(&all[callee.index()]);
                passed.filter(|(_, is_written)| **is_written).for_each(|(&argument, _)| write(argument));
            }
            _ => {}
        });
        all.push(written);
    }
    all
}
