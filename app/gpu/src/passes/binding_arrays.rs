//! For an adapter without binding arrays: each element becomes a variable of its own, every one of them
//! is read, and the index selects among the results.

use naga::{
    Arena, BinaryOperator, Expression, GlobalVariable, Handle, Literal, Module, ResourceBinding, ScalarKind,
    Span, TypeInner,
};
use rustc_hash::FxHashMap;
use shaderscope_inspect::ir;
use shaderscope_inspect::ir::rewrite::rewrite_expressions;
use shaderscope_inspect::ir::walk::{self, Expr};

use super::Slot;

type Elements = FxHashMap<Handle<GlobalVariable>, Vec<Handle<GlobalVariable>>>;

/// An element that is stored to or passed to a function stays in its array.
pub(super) fn split(module: &mut Module, slots: &[Slot]) {
    let mut elements = Elements::default();
    for slot in slots {
        let array = module.global_variables[slot.global].clone();
        let (TypeInner::BindingArray { base, .. }, Some(count)) =
            (&module.types[array.ty].inner, slot.split_into)
        else {
            continue;
        };
        let element = |index| {
            let binding = Some(ResourceBinding { binding: slot.binding.binding + index, ..slot.binding });
            module
                .global_variables
                .append(GlobalVariable { ty: *base, binding, ..array.clone() }, Span::UNDEFINED)
        };
        elements.insert(slot.global, (0..count).map(element).collect());
    }
    for (_, function) in ir::functions_mut(module).filter(|_| !elements.is_empty()) {
        rewrite_expressions(function, |expression, span, arena| {
            let chosen = read_each(arena, &elements, expression);
            arena.append(chosen, span);
        });
    }
}

fn read_each(arena: &mut Arena<Expression>, elements: &Elements, read: Expression) -> Expression {
    let mut found = None;
    walk::operands(&read, |_, &operand| {
        if let Some(base) = walk::access_base(&arena[operand])
            && let Expression::GlobalVariable(array) = arena[base]
        {
            found = found.or(elements.get(&array).map(|variables| (operand, variables)));
        }
    });
    let Some((element, variables)) = found else { return read };
    let add = |arena: &mut Arena<Expression>, expression| arena.append(expression, Span::UNDEFINED);
    let read_from = |arena: &mut Arena<Expression>, variable| {
        let (mut read, variable) = (read.clone(), add(arena, Expression::GlobalVariable(variable)));
        walk::operands_mut(&mut read, |_, operand| {
            *operand = if *operand == element { variable } else { *operand }
        });
        // The sampler may be an element too.
        read_each(arena, elements, read)
    };
    let with_number = |arena: &mut Arena<Expression>, left: Expr, op, number: usize| {
        let right = add(arena, Expression::Literal(Literal::U32(number as u32)));
        add(arena, Expression::Binary { op, left, right })
    };
    let index = match arena[element] {
        Expression::Access { index, .. } => index,
        Expression::AccessIndex { index, .. } => {
            return read_from(arena, variables[index as usize % variables.len()]);
        }
        _ => return read,
    };
    let index = add(arena, Expression::As { expr: index, kind: ScalarKind::Uint, convert: Some(4) });
    let index = with_number(arena, index, BinaryOperator::Modulo, variables.len());
    let first = read_from(arena, variables[0]);
    variables.iter().enumerate().skip(1).fold(first, |earlier, (number, &variable)| {
        let (reject, own) = (add(arena, earlier), read_from(arena, variable));
        let (accept, condition) = (add(arena, own), with_number(arena, index, BinaryOperator::Equal, number));
        Expression::Select { condition, accept, reject }
    })
}
