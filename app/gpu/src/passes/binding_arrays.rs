//! For an adapter without binding arrays: each element becomes a variable of its own. An expression reads
//! them all and selects a result, and a statement is repeated in a `switch`.

use naga::{
    Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal, LocalVariable,
    Module, ResourceBinding, ScalarKind, Span, Statement, SwitchCase, SwitchValue, Type, TypeInner,
};
use rustc_hash::FxHashMap;
use shaderscope_inspect::ir;
use shaderscope_inspect::ir::rewrite::{emit, rewrite_expressions};
use shaderscope_inspect::ir::walk::{self, Expr};

use super::Slot;

type Expressions = Arena<Expression>;

/// The variables that each array has become.
#[derive(Default)]
struct Arrays(FxHashMap<Handle<GlobalVariable>, Vec<Handle<GlobalVariable>>>);

/// An expression that picks one of `variables`.
#[derive(Clone, Copy)]
struct Element<'a> {
    handle: Expr,
    variables: &'a [Handle<GlobalVariable>],
}

pub(super) fn split(module: &mut Module, slots: &[Slot]) {
    let mut arrays = Arrays::default();
    for slot in slots {
        let array = &module.global_variables[slot.global];
        let (&TypeInner::BindingArray { base, .. }, Some(count)) =
            (&module.types[array.ty].inner, slot.split_into)
        else {
            continue;
        };
        let array = array.clone();
        let element = |index| {
            let binding = Some(ResourceBinding { binding: slot.binding.binding + index, ..slot.binding });
            module
                .global_variables
                .append(GlobalVariable { ty: base, binding, ..array.clone() }, Span::UNDEFINED)
        };
        arrays.0.insert(slot.global, (0..count).map(element).collect());
    }
    if arrays.0.is_empty() {
        return;
    }
    let results: Vec<_> =
        module.functions.iter().map(|(_, function)| Some(function.result.as_ref()?.ty)).collect();
    ir::functions_mut(module).for_each(|(_, function)| arrays.rewrite(function, &results));
}

impl Arrays {
    /// `results` has the type that each function returns.
    fn rewrite(&self, function: &mut Function, results: &[Option<Handle<Type>>]) {
        // What a repeated call returns goes through a variable, whose expression comes just before the result's.
        let mut variables = FxHashMap::default();
        walk::statements(&function.body, &mut |_, statement, _| {
            if let Statement::Call { function: callee, result: Some(result), .. } = *statement
                && let Some(ty) = results[callee.index()]
                && self.element_in(&function.expressions, statement).is_some()
            {
                let variable = LocalVariable { name: None, ty, init: None };
                variables.insert(result.index(), function.local_variables.append(variable, Span::UNDEFINED));
            }
        });
        let mut indices = 0..;
        rewrite_expressions(function, |expression, span, arena| {
            if let Some(&variable) = indices.next().and_then(|index| variables.get(&index)) {
                arena.append(Expression::LocalVariable(variable), Span::UNDEFINED);
            }
            let chosen = self.read_each(arena, expression);
            arena.append(chosen, span);
        });

        let arena = &mut function.expressions;
        walk::rewrite_statements(&mut function.body, &mut |statement, span, block| {
            let result =
                walk::result(&statement).copied().filter(|_| self.element_in(arena, &statement).is_some());
            let pointer = result.and_then(|result| Some(arena.iter().nth(result.index() - 1)?.0));
            self.repeat(arena, statement, pointer, span, block);
            if let Some((result, pointer)) = result.zip(pointer) {
                arena[result] = Expression::Load { pointer };
                block.push(Statement::Emit(naga::Range::new_from_bounds(result, result)), Span::UNDEFINED);
            }
        });
    }

    fn element(&self, arena: &Expressions, handle: Expr) -> Option<Element<'_>> {
        let Expression::GlobalVariable(array) = arena[walk::access_base(&arena[handle])?] else {
            return None;
        };
        Some(Element { handle, variables: self.0.get(&array)? })
    }

    fn element_in(&self, arena: &Expressions, statement: &Statement) -> Option<Element<'_>> {
        let mut found = None;
        walk::statement_operands(statement, |_, &operand| found = found.or(self.element(arena, operand)));
        found
    }

    fn read_each(&self, arena: &mut Expressions, read: Expression) -> Expression {
        let mut found = None;
        walk::operands(&read, |_, &operand| found = found.or(self.element(arena, operand)));
        let Some(element) = found else { return read };
        let add = |arena: &mut Expressions, expression| arena.append(expression, Span::UNDEFINED);
        let read_from = |arena: &mut Expressions, variable| {
            let mut read = read.clone();
            walk::operands_mut(&mut read, element.replace_by(arena, variable));
            // The sampler may be an element too.
            self.read_each(arena, read)
        };
        let (index, first) = (element.index(arena, add), read_from(arena, element.variables[0]));
        (0..).zip(element.variables).skip(1).fold(first, |earlier, (number, &variable)| {
            let (reject, own) = (add(arena, earlier), read_from(arena, variable));
            let (accept, number) = (add(arena, own), add(arena, Expression::Literal(Literal::U32(number))));
            let condition =
                add(arena, Expression::Binary { op: BinaryOperator::Equal, left: index, right: number });
            Expression::Select { condition, accept, reject }
        })
    }

    /// A call's result is stored through `pointer`.
    fn repeat(
        &self,
        arena: &mut Expressions,
        mut statement: Statement,
        pointer: Option<Expr>,
        span: Span,
        block: &mut Block,
    ) {
        let Some(element) = self.element_in(arena, &statement) else {
            let store = pointer.zip(walk::result_mut(&mut statement)).map(|(pointer, value)| {
                *value = arena.append(arena[*value].clone(), Span::UNDEFINED);
                Statement::Store { pointer, value: *value }
            });
            block.push(statement, span);
            return store.into_iter().for_each(|store| block.push(store, Span::UNDEFINED));
        };
        let selector =
            element.index(arena, |arena, expression| emit(arena, block, expression, Span::UNDEFINED));
        let case = |(number, &variable)| {
            let (mut statement, mut body) = (statement.clone(), Block::new());
            walk::statement_operands_mut(&mut statement, element.replace_by(arena, variable));
            self.repeat(arena, statement, pointer, span, &mut body);
            let value = if number == 0 { SwitchValue::Default } else { SwitchValue::U32(number) };
            SwitchCase { value, body, fall_through: false }
        };
        let cases = (0..).zip(element.variables).map(case).collect();
        block.push(Statement::Switch { selector, cases }, Span::UNDEFINED);
    }
}

impl Element<'_> {
    /// Past the last variable, the elements repeat.
    fn index(
        self,
        arena: &mut Expressions,
        mut add: impl FnMut(&mut Expressions, Expression) -> Expr,
    ) -> Expr {
        let index = match arena[self.handle] {
            Expression::Access { index, .. } => {
                Expression::As { expr: index, kind: ScalarKind::Uint, convert: Some(4) }
            }
            Expression::AccessIndex { index, .. } => Expression::Literal(Literal::U32(index)),
            _ => unreachable!("an element is an access"),
        };
        let count = Expression::Literal(Literal::U32(self.variables.len() as u32));
        let (left, right) = (add(arena, index), add(arena, count));
        add(arena, Expression::Binary { op: BinaryOperator::Modulo, left, right })
    }

    /// A visitor of operands.
    fn replace_by(
        self,
        arena: &mut Expressions,
        variable: Handle<GlobalVariable>,
    ) -> impl FnMut(&'static str, &mut Expr) + use<> {
        let (old, new) = (self.handle, arena.append(Expression::GlobalVariable(variable), Span::UNDEFINED));
        move |_, operand| *operand = if *operand == old { new } else { *operand }
    }
}
