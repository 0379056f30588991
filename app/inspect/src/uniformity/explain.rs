//! Puts findings, and the chains behind them, into words.

use std::borrow::Cow;

use naga::{AddressSpace, Expression, Function, Handle};

use super::graph::{Scope, Vertex};
use super::step::{BranchKind, JumpKind, Operation, Requirement, Step};
use crate::ir::{ExprId, FunctionId, Ir, Names, Node, walk};
use crate::{Code, Diagnostic, Inspection, Location, Severity, limits};

const LONGEST_QUOTE: usize = 48;

/// A longer chain loses its middle.
const LONGEST_CHAIN: usize = 32;

/// One link in the chain from a value or an operation back to what makes it vary.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub message: String,
    pub node: Node,
    pub location: Option<Location>,
}

/// The operations that lack uniformity, gravest first.
pub fn findings(inspection: &Inspection) -> Vec<Diagnostic> {
    let Ok(ir) = &inspection.ir else { return Vec::new() };
    let mut failures: Vec<_> = ir.uniformity().failures().collect();
    let start = |node| inspection.range(node).map(|range| range.start);
    failures.sort_by_key(|failure| (std::cmp::Reverse(failure.severity), start(failure.node)));
    let left_out = failures.split_off(failures.len().min(limits::UNIFORMITY_FINDINGS)).len();
    let mut findings: Vec<_> =
        failures.into_iter().map(|failure| Words { inspection, ir }.finding(failure)).collect();
    findings.dedup();
    if left_out > 0 {
        let message = format!("{left_out} more operations lack uniformity, and are not listed");
        findings.push(Diagnostic::new(Severity::Note, Code::Uniformity, message));
    }
    findings
}

/// The barrier in a WGSL entry point at which some invocations could wait for ever.
pub fn refusal_to_dispatch(inspection: &Inspection, entry: FunctionId) -> Option<Diagnostic> {
    let ir = inspection.ir.as_ref().ok().filter(|ir| ir.rules.is_wgsl())?;
    let reached = ir.uniformity().reached_from(entry);
    let failure = ir.uniformity().failures().find(|failure| {
        matches!(failure.operation, Operation::Barrier | Operation::UniformLoad)
            && failure.operand.is_none()
            && failure.node.function().is_some_and(|function| reached.contains(&function))
    })?;
    let name = ir.names().function(entry);
    let message = format!(
        "`{name}` is not dispatched: only some invocations may reach this barrier, which can hang a GPU\n\
         Mend it, or insist with `--allow-divergent-barriers`."
    );
    Some(Diagnostic { message, ..Words { inspection, ir }.finding(failure) })
}

/// Empty for a uniform expression.
pub fn why(inspection: &Inspection, ir: &Ir, id: ExprId) -> Vec<Reason> {
    let value = ir.uniformity().value(ir, id);
    value.map(|value| Words { inspection, ir }.chain(value, Scope::Group)).unwrap_or_default()
}

/// The text of what stands at the end of [`why`].
pub fn varies_with<'a>(inspection: &'a Inspection, ir: &Ir, id: ExprId) -> Option<Cow<'a, str>> {
    let found = ir.uniformity();
    match found.graph.source_step(found.value(ir, id)?, Scope::Group)? {
        Step::Input { argument, .. } => Some(ir.names().expression(argument).into()),
        Step::BuiltInResult(result) => Some(inspection.text(Node::Expression(result))),
        Step::Memory { read, .. } => Some(inspection.text(read)),
        _ => None,
    }
}

#[derive(Clone, Copy)]
struct Words<'a> {
    inspection: &'a Inspection,
    ir: &'a Ir,
}

impl Words<'_> {
    fn finding(self, failure: &Requirement) -> Diagnostic {
        let Requirement { node, operation, operand, vertex, scope, severity } = *failure;
        let subject = self.subject(node, operation);
        let problem = match operand {
            Some(operand) => {
                format!("{subject} needs {} to be uniform, but it may vary", self.quote(operand))
            }
            None => format!("{subject} needs uniform control flow, but only some invocations may reach it"),
        };
        let message = format!("{problem}\n{}", self.advice(failure));
        let mut finding =
            Diagnostic::new(severity, Code::Uniformity, message).at(self.inspection.locate(node));
        finding.instruction = self.instruction_instead(&finding, node);
        for reason in self.chain(vertex, scope) {
            match reason.location {
                Some(_) => finding = finding.also(reason.message, reason.location),
                // A binary without source still gets its chain.
                None if finding.location.is_none() => finding.message += &format!("\n- {}", reason.message),
                None => {}
            }
        }
        finding
    }

    fn instruction_instead(self, finding: &Diagnostic, node: Node) -> Option<u32> {
        finding.location.is_none().then(|| self.inspection.instructions(node).last().copied())?
    }

    fn subject(self, node: Node, operation: Operation) -> String {
        if self.ir.rules.is_wgsl()
            && let Some((name, _)) = self.inspection.text(node).split_once('(')
        {
            return format!("`{}`", name.trim());
        }
        match operation {
            Operation::Derivative => "this derivative",
            Operation::Sample => "this texture sample",
            Operation::Barrier | Operation::UniformLoad | Operation::SubgroupBarrier => "this barrier",
            Operation::Subgroup => "this subgroup operation",
        }
        .to_owned()
    }

    fn advice(self, failure: &Requirement) -> &'static str {
        let source = self.ir.uniformity().graph.source_step(failure.vertex, failure.scope);
        match (failure.operation, source) {
            (_, Some(Step::Input { has_uniform_member: true, .. })) => {
                "If only the struct's uniform built-ins matter here, take them as parameters of their own."
            }
            (
                Operation::Barrier | Operation::UniformLoad,
                Some(Step::Memory { space: AddressSpace::WorkGroup, .. }),
            ) => "If all invocations read the same workgroup value, read it with `workgroupUniformLoad`.",
            (_, Some(Step::Memory { space: AddressSpace::Storage { .. }, .. })) => {
                "If the shader never writes the buffer, declare it `read`. Otherwise move the call out of the branch."
            }
            (_, Some(Step::Memory { space: AddressSpace::Private, .. })) => {
                "If the value is the same for all invocations, pass it as an argument and not in a private variable."
            }
            _ if failure.operand.is_some() => "Compute it from constants, uniforms and `workgroup_id` alone.",
            (Operation::Sample, _) if self.ir.rules.is_wgsl() => {
                "Sample before the branch, or give the level: `textureSampleLevel`, `textureSampleGrad` or `textureSampleCompareLevel`."
            }
            (Operation::Sample, _) => {
                "Sample before the branch, or give the level or the gradients, as with `textureLod` or `SampleLevel`."
            }
            (Operation::Derivative, _) => "Take the derivative before the branch, and use its result inside.",
            (Operation::Barrier | Operation::UniformLoad | Operation::SubgroupBarrier, _) => {
                "Let every invocation reach the barrier, and put only the work around it under the condition."
            }
            (Operation::Subgroup, _) => {
                "Call it before the branch, with a neutral value from the invocations that should not count."
            }
        }
    }

    fn chain(self, vertex: Vertex, scope: Scope) -> Vec<Reason> {
        let mut steps: Vec<_> =
            self.ir.uniformity().graph.steps(vertex, scope).filter(|&step| self.is_told(step)).collect();
        let (middle, left_out) = (LONGEST_CHAIN / 2, steps.len().saturating_sub(LONGEST_CHAIN));
        if left_out > 0 {
            steps.drain(middle..middle + left_out);
        }
        let mut reasons: Vec<_> = steps.into_iter().map(|step| self.reason(step)).collect();
        if left_out > 0 {
            reasons[middle].message.insert_str(0, &format!("{left_out} steps further back, "));
        }
        // An input that the user did not declare, such as Shadertoy's, is shown where it is first used.
        let last_place = reasons.iter().rev().find_map(|reason| reason.location.clone());
        reasons.last_mut().into_iter().for_each(|source| source.location.clone_from(&last_place));
        reasons.dedup();
        reasons
    }

    /// Leaves out what the user did not write or name: temporaries, and the wrappers that compilers add.
    fn is_told(self, step: Step) -> bool {
        let has_text = |node| self.inspection.range(node).is_some() || self.inspection.source().is_err();
        match step {
            Step::Value(id) => {
                let name = id.function.get(&self.ir.module).named_expressions.get(&id.handle);
                name.is_some_and(|name| name != "phony")
                    && !matches!(id.get(&self.ir.module), Expression::FunctionArgument(_))
            }
            Step::Assignment { statement, pointer } => {
                has_text(statement) && self.variable(pointer).is_some() && !self.is_wrapper(pointer.function)
            }
            Step::Call { statement, .. } | Step::Argument { statement, .. } => has_text(statement),
            _ => true,
        }
    }

    /// Whether naga made the function, to copy inputs into private variables.
    fn is_wrapper(self, function: FunctionId) -> bool {
        matches!(function, FunctionId::Entry(_)) && !self.ir.rules.is_wgsl()
    }

    fn reason(self, step: Step) -> Reason {
        let name = |callee: Handle<Function>| self.ir.names().function(FunctionId::Regular(callee));
        let variable = |pointer| self.variable(pointer).unwrap_or_else(|| "its argument".to_owned());
        let (node, message) = match step {
            Step::Input { argument, has_uniform_member } => {
                let name = self.ir.names().expression(argument);
                let message = if has_uniform_member {
                    format!("`{name}` holds an input that varies, so all its members count as varying")
                } else {
                    format!("`{name}` is an input that varies between invocations")
                };
                (self.declaration(argument), message)
            }
            Step::Memory { read, space } => {
                let memory = match space {
                    AddressSpace::Storage { .. } => "a `read_write` buffer".to_owned(),
                    _ => format!("{} memory", Names::space(space)),
                };
                (read, format!("{} is in {memory}, which counts as varying", self.quote_node(read)))
            }
            Step::BuiltInResult(id) => {
                (Node::Expression(id), format!("the result of {} counts as varying", self.quote(id)))
            }
            Step::Value(id) => {
                (Node::Expression(id), format!("`{}` gets its value here", self.ir.names().expression(id)))
            }
            Step::Branch { statement, kind, condition } => self.branch(statement, kind, condition),
            Step::Jump { statement, kind } => {
                let action = match kind {
                    JumpKind::Break => "break",
                    JumpKind::Continue => "continue",
                    JumpKind::Return => "return",
                };
                (statement, format!("only some invocations may {action} here"))
            }
            Step::NextIteration(statement) => {
                (statement, "only some invocations may go round this loop again".to_owned())
            }
            Step::Assignment { statement, pointer } => {
                (statement, format!("{} is assigned here", variable(pointer)))
            }
            Step::Call { statement, callee } => (statement, format!("`{}` is called here", name(callee))),
            Step::Argument { value, statement, callee, index } => {
                let parameter = Names::argument(&self.ir.module.functions[callee], index as usize);
                let value = if self.ir.rules.is_wgsl() { self.quote(value) } else { "the value".to_owned() };
                (statement, format!("{value} is passed to `{}` as `{parameter}`", name(callee)))
            }
            Step::CallResult { statement, callee } => {
                (statement, format!("the value comes from `{}`", name(callee)))
            }
            Step::WrittenByCall { statement, callee, pointer } => {
                (statement, format!("`{}` may write {}", name(callee), variable(pointer)))
            }
            Step::Returned { statement, function } => {
                (statement, format!("`{}` returns it here", self.ir.names().function(function)))
            }
        };
        Reason { message, node, location: self.inspection.locate(node) }
    }

    fn branch(self, statement: Node, kind: BranchKind, condition: ExprId) -> (Node, String) {
        let (own, quoted) = (Node::Expression(condition), self.quote(condition));
        let anchor = if self.inspection.range(statement).is_some() { statement } else { own };
        match kind {
            _ if !self.ir.rules.is_wgsl() => (anchor, "the condition of this branch varies".to_owned()),
            BranchKind::ShortCircuit => (
                anchor,
                format!("the left side of {} decides whether the right side runs", self.quote_node(anchor)),
            ),
            BranchKind::If => (anchor, format!("this `if` depends on {quoted}")),
            BranchKind::Switch => (anchor, format!("this `switch` depends on {quoted}")),
            BranchKind::LoopCondition | BranchKind::BreakIf => {
                (own, format!("the loop's end depends on {quoted}"))
            }
        }
    }

    /// Outside WGSL, the user declared the variable that the argument is copied to.
    fn declaration(self, argument: ExprId) -> Node {
        let name = self.ir.names().expression(argument);
        let mut globals =
            self.ir.module.global_variables.iter().filter(|_| self.is_wrapper(argument.function));
        let copy = globals.find(|(_, global)| global.name.as_ref() == Some(&name));
        let placed = copy
            .map(|(handle, _)| Node::Global(handle))
            .filter(|&node| self.inspection.range(node).is_some());
        placed.unwrap_or(Node::Expression(argument))
    }

    /// The quoted name of what a pointer leads into.
    fn variable(self, pointer: ExprId) -> Option<String> {
        let function = pointer.function.get(&self.ir.module);
        let name = match function.expressions[walk::access_root(&function.expressions, pointer.handle)] {
            Expression::LocalVariable(local) => &function.local_variables[local].name,
            Expression::FunctionArgument(index) => &function.arguments[index as usize].name,
            Expression::GlobalVariable(global) => &self.ir.module.global_variables[global].name,
            _ => &None,
        };
        // glslang copies each argument to a variable called `param`.
        name.as_ref()
            .filter(|&name| self.ir.rules.is_wgsl() || name != "param")
            .map(|name| format!("`{name}`"))
    }

    fn quote(self, id: ExprId) -> String {
        let is_named = id.function.get(&self.ir.module).named_expressions.contains_key(&id.handle);
        if is_named {
            format!("`{}`", self.ir.names().expression(id))
        } else {
            self.quote_node(Node::Expression(id))
        }
    }

    fn quote_node(self, node: Node) -> String {
        format!("`{}`", self.inspection.text_within(node, LONGEST_QUOTE))
    }
}
