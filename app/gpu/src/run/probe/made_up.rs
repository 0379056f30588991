//! Which made-up inputs can flow into an expression.

use std::collections::BTreeSet;

use naga::{AddressSpace, Expression, Statement};
use rustc_hash::FxHashMap;
use shaderscope_inspect::Choice;
use shaderscope_inspect::ir::{self, ExprId, FunctionId, Ir, Node, walk};

use crate::Source;
use crate::plan::Stage;
use crate::run::{InputKind, Origin, Setup};

/// These are the frame's own, whatever the application.
const REAL: [Source; 8] = [
    Source::Time,
    Source::DeltaTime,
    Source::Frame,
    Source::Resolution,
    Source::Width,
    Source::Height,
    Source::Aspect,
    Source::TexelSize,
];

/// Where each node's value can come from. Control flow plays no part.
fn sources(ir: &Ir) -> FxHashMap<Node, Vec<Node>> {
    let mut sources: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
    for (id, function) in ir::functions(&ir.module) {
        let mut flows = |from: Node, to: Node| sources.entry(to).or_default().push(from);
        let variable = |pointer| match function.expressions[walk::access_root(&function.expressions, pointer)]
        {
            Expression::GlobalVariable(global) => Node::Global(global),
            Expression::LocalVariable(local) => Node::Local(id, local),
            _ => id.expression(walk::access_root(&function.expressions, pointer)),
        };
        for (handle, expression) in function.expressions.iter() {
            walk::operands(expression, |_, &operand| flows(id.expression(operand), id.expression(handle)));
            match *expression {
                Expression::GlobalVariable(_) | Expression::LocalVariable(_) => {
                    flows(variable(handle), id.expression(handle))
                }
                Expression::CallResult(callee) => {
                    flows(Node::Function(FunctionId::Regular(callee)), id.expression(handle))
                }
                _ => {}
            }
        }
        walk::statements(&function.body, &mut |index, statement, _| {
            let target = match *statement {
                Statement::Store { pointer, value } => return flows(id.expression(value), variable(pointer)),
                Statement::Return { .. } => Node::Function(id),
                Statement::Call { function: callee, ref arguments, .. } => {
                    for (handle, expression) in ir.module.functions[callee].expressions.iter() {
                        let Expression::FunctionArgument(place) = *expression else { continue };
                        let (argument, parameter) =
                            (arguments[place as usize], FunctionId::Regular(callee).expression(handle));
                        flows(id.expression(argument), parameter);
                        if ir.function_info(id)[argument]
                            .ty
                            .inner_with(&ir.module.types)
                            .pointer_space()
                            .is_some()
                        {
                            flows(parameter, variable(argument));
                        }
                    }
                    return;
                }
                _ => walk::result(statement).map_or(id.statement(index), |&result| id.expression(result)),
            };
            walk::statement_operands(statement, |_, &operand| flows(id.expression(operand), target));
        });
    }
    sources
}

pub(super) fn inputs_behind(stage: &Stage, node: Node, setup: &Setup) -> Vec<String> {
    let (ir, sources) = (stage.ir(), sources(stage.ir()));
    let (mut reached, mut pending) = (BTreeSet::from([node]), vec![node]);
    while let Some(next) = pending.pop() {
        pending.extend(sources.get(&next).into_iter().flatten().filter(|&&source| reached.insert(source)));
    }

    // The names of the variables, members and parameters on the way.
    let (mut globals, mut words) = (BTreeSet::new(), BTreeSet::new());
    for &node in &reached {
        match node {
            Node::Global(global) if ir.module.global_variables[global].space != AddressSpace::Private => {
                _ = globals.insert(ir.names().global(global))
            }
            Node::Expression(id @ ExprId { function, .. }) => match *id.get(&ir.module) {
                Expression::AccessIndex { base, index } => {
                    _ = words.insert(
                        ir.names()
                            .accessor(ir.function_info(function)[base].ty.inner_with(&ir.module.types), index)
                            .replace('.', ""),
                    )
                }
                Expression::FunctionArgument(_) if function == FunctionId::Entry(stage.index) => {
                    words.extend(ir.names().node(node).rsplit('.').next().map(str::to_owned))
                }
                _ => {}
            },
            _ => {}
        }
    }
    let is_made_up = |origin: &Origin| matches!(origin, Origin::Guess(label) if REAL.iter().all(|source| source.name() != *label));
    let mut found = Vec::new();
    for input in &setup.inputs {
        for (path, _) in input.origins().into_iter().filter(|(_, origin)| is_made_up(origin)) {
            let last = path.trim_end_matches("[]").rsplit('.').next().unwrap_or_default();
            let is_behind = match input.kind {
                InputKind::Attribute { .. } => words.contains(last),
                _ => globals.contains(&input.name) && (last == input.name || words.contains(last)),
            };
            found.extend(is_behind.then_some(path));
        }
    }
    found
}
