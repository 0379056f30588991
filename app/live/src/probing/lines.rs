//! What each line of the source has to show for a pinned invocation.

use std::collections::BTreeMap;

use shaderscope_gpu::ProbedStage;
use shaderscope_inspect::TextRange;
use shaderscope_inspect::ir::{Node, walk};
use shaderscope_inspect::naga::{Arena, Expression, Statement};

#[derive(Default)]
pub(super) struct Line {
    /// What runs when the line does.
    pub(super) work: Vec<Node>,
    /// What it declares, assigns, tests or returns: where that starts, its label and its value.
    pub(super) results: Vec<(u32, String, Node)>,
}

/// By the offset of each line's first token.
pub(super) struct Lines(BTreeMap<u32, Line>);

/// Whether its text says all that its value would.
fn is_spelled_out(expressions: &Arena<Expression>, handle: walk::Expr) -> bool {
    match &expressions[handle] {
        Expression::Literal(_) | Expression::ZeroValue(_) => true,
        Expression::Splat { value, .. } => is_spelled_out(expressions, *value),
        Expression::Compose { components, .. } => {
            components.iter().all(|&part| is_spelled_out(expressions, part))
        }
        _ => false,
    }
}

impl Lines {
    pub(super) fn new(stage: &ProbedStage) -> Self {
        let (shader, mut lines) = (stage.shader(), BTreeMap::<u32, Line>::new());
        let Ok(ir) = &shader.ir else { return Self(lines) };
        let mut add = |at: Node, runs: bool, result: Option<(String, Node)>| {
            let Some((range, line)) =
                shader.range(at).and_then(|range| Some((range, shader.sources.line_at(range.start)?)))
            else {
                return;
            };
            let line = lines.entry(line.start).or_default();
            line.work.extend(runs.then_some(at));
            line.results.extend(result.map(|(label, value)| (range.start, label, value)));
        };
        for id in stage.functions() {
            let function = id.get(&ir.module);

            let is_telling = |value: &walk::Expr| !is_spelled_out(&function.expressions, *value);
            for (handle, expression) in function.expressions.iter() {
                let runs =
                    !expression.needs_pre_emit() || matches!(expression, Expression::FunctionArgument(_));
                let name = function.named_expressions.get(&handle).filter(|_| runs && is_telling(&handle));
                add(id.expression(handle), runs, name.map(|name| (name.clone(), id.expression(handle))));
            }
            walk::statements(&function.body, &mut |index, statement, _| {
                let label = match *statement {
                    Statement::Emit(_) | Statement::Block(_) => return,
                    Statement::Store { pointer, .. } => {
                        let target = match function.expressions[pointer] {
                            Expression::LocalVariable(local) => function.local_variables[local].name.clone(),
                            _ => Some(shader.short_text(id.expression(pointer))),
                        };
                        // glslang passes each argument in a variable of this name.
                        target.filter(|name| {
                            name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_') != "param"
                        })
                    }
                    _ => Some(String::new()),
                };
                let (node, value) = (id.statement(index), walk::subject(statement).filter(is_telling));
                // Another compiler's branches and returns may have no place, though their values have.
                let placed = value.map(|value| id.expression(value)).filter(|_| shader.range(node).is_none());
                add(placed.unwrap_or(node), placed.is_none(), value.and(label).map(|label| (label, node)));
            });
        }
        for line in lines.values_mut() {
            line.results.sort_by_key(|&(start, ..)| start);
        }
        Self(lines)
    }

    pub(super) fn within(&self, text: TextRange) -> impl Iterator<Item = (u32, &Line)> {
        self.0.range(text.start..=text.end.max(text.start)).map(|(&start, line)| (start, line))
    }
}
