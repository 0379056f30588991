//! Mends IR that naga's front end makes of valid WGSL, and that its own validator would refuse.

use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::{Block, Expression, GatherMode, Literal, Module, Scalar, ScalarKind, Span, Statement, TypeInner};
use rustc_hash::FxHashMap;

use crate::ir::rewrite::emit;
use crate::ir::{self, Behaviour, FunctionId, walk};

pub(super) fn repair(module: &mut Module) {
    for (_, function) in ir::functions_mut(module).filter(|(_, function)| function.result.is_some()) {
        drop_unreachable_returns(&mut function.body, true);
    }
    let functions: Vec<_> = ir::functions(module).map(|(id, _)| id).collect();
    if functions.into_iter().filter(|&id| make_lanes_unsigned(module, id)).count() > 0 {
        naga::compact::compact(module, naga::compact::KeepUnused::Yes);
    }
}

/// naga ends a function with a bare `return` even after a loop that only a `return` leaves.
fn drop_unreachable_returns(block: &mut Block, is_reached: bool) -> Behaviour {
    let mut behaviour = if is_reached { Behaviour::NEXT } else { Behaviour::NEVER };
    let mut ends_in_spare = false;
    for (statement, span) in block.span_iter_mut() {
        let is_reached = behaviour.goes_on;
        let is_added = span.is_none_or(|span| !span.is_defined());
        ends_in_spare = matches!(statement, Statement::Return { value: None }) && is_added && !is_reached;
        let inner = |block: &mut Block| drop_unreachable_returns(block, is_reached);
        behaviour = behaviour.then(match statement {
            Statement::Block(block) => inner(block),
            Statement::If { accept, reject, .. } => inner(accept) | inner(reject),
            Statement::Loop { body, break_if, .. } => inner(body).of_loop(break_if.is_some()),
            Statement::Switch { cases, .. } => cases
                .iter_mut()
                .fold(Behaviour::NEVER, |all, case| all | inner(&mut case.body).of_case(case.fall_through)),
            simple => Behaviour::of_simple(simple),
        });
    }
    if ends_in_spare {
        block.cull(block.len() - 1..);
    }
    behaviour
}

/// naga wants a `u32` for the lane in `subgroupBroadcast(x, 1)`, and makes an `i32` of it itself.
/// Returns whether there was any such lane.
fn make_lanes_unsigned(module: &mut Module, id: FunctionId) -> bool {
    let function = id.get(module);
    let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
    let (mut types, mut unsigned) = (Typifier::new(), FxHashMap::default());
    walk::statements(&function.body, &mut |_, statement, _| {
        let Statement::SubgroupGather { mode, .. } = statement else { return };
        walk::statement_operands(statement, |field, &lane| {
            let is_signed = field == "lane"
                && types.grow(lane, &function.expressions, &context).is_ok()
                && *types.get(lane, &module.types) == TypeInner::Scalar(Scalar::I32);
            let constant = match function.expressions[lane] {
                Expression::Constant(constant) => &module.global_expressions[module.constants[constant].init],
                ref own => own,
            };
            let replacement = match (constant, mode) {
                (&Expression::Literal(Literal::I32(value @ 0..)), _) => {
                    Expression::Literal(Literal::U32(value as u32))
                }
                (_, GatherMode::Shuffle(_)) => {
                    Expression::As { expr: lane, kind: ScalarKind::Uint, convert: Some(4) }
                }
                _ => return,
            };
            unsigned.extend(is_signed.then_some((lane, replacement)));
        });
    });
    if unsigned.is_empty() {
        return false;
    }

    let naga::Function { body, expressions, .. } = id.get_mut(module);
    walk::rewrite_statements(body, &mut |mut statement, span, block| {
        walk::statement_operands_mut(&mut statement, |field, lane| {
            if let Some(replacement) = unsigned.get(lane).filter(|_| field == "lane") {
                *lane = emit(expressions, block, replacement.clone(), Span::UNDEFINED);
            }
        });
        block.push(statement, span);
    });
    true
}
