//! Adds one function to the graph.

use naga::{Expression, Function, Span, TypeInner};

use super::graph::{Scope, Vertex};
use super::nested_calls::NestedCalls;
use super::step::{Operation, Requirement, Step};
use super::summary::{Argument, Inputs, Output, Summary};
use super::survey::{Survey, Variable};
use super::variables::{Meeting, Variables};
use super::{Context, Uniformity};
use crate::ir::walk::Expr;
use crate::ir::{ExprId, FunctionId, Ir, Node};

pub(super) struct Tracer<'a> {
    pub(super) ir: &'a Ir,
    pub(super) id: FunctionId,
    pub(super) function: &'a Function,
    pub(super) context: &'a Context,
    pub(super) found: &'a mut Uniformity,
    pub(super) survey: Survey<'a>,
    pub(super) variables: Variables,
    pub(super) nested_calls: NestedCalls,
    /// Stands for the control flow at the current statement.
    pub(super) control: Vertex,
    pub(super) next_statement: u32,
    /// Where a `break` and a `continue` lead, innermost last.
    pub(super) breaks: Vec<Meeting>,
    pub(super) continues: Vec<Meeting>,
    pub(super) result: Vertex,
    /// For each argument that is a pointer, what the function leaves there.
    written: Vec<Option<Vertex>>,
    values: Vec<Vertex>,
}

pub(super) fn trace(ir: &Ir, id: FunctionId, context: &Context, found: &mut Uniformity) -> Summary {
    let (function, graph) = (id.get(&ir.module), &mut found.graph);
    let control = graph.add(None, &[]);
    let (mut arguments, mut written) = (Vec::new(), Vec::new());
    for argument in &function.arguments {
        let is_pointer = ir.module.types[argument.ty].inner.pointer_space().is_some();
        let value = graph.add(None, &[]);
        arguments.push(Argument { value, contents: if is_pointer { graph.add(None, &[]) } else { value } });
        written.push(is_pointer.then(|| graph.add(None, &[])));
    }
    // A variable's first value is a constant, and each read adds the control flow around it.
    let mut contents: Vec<_> = arguments.iter().map(|argument| argument.contents).collect();
    contents.resize(Variable::count(function), graph.add(None, &[]));
    let value = |(handle, _)| graph.add(Some(Step::Value(ExprId { function: id, handle })), &[]);
    let mut tracer = Tracer {
        values: function.expressions.iter().map(value).collect(),
        result: graph.add(None, &[]),
        survey: Survey::new(function),
        variables: Variables::new(contents),
        nested_calls: NestedCalls::default(),
        next_statement: 0,
        breaks: Vec::new(),
        continues: Vec::new(),
        ir,
        id,
        function,
        context,
        found,
        control,
        written,
    };
    for (handle, expression) in function.expressions.iter() {
        tracer.found.values[ir.numbering.index(id.expression(handle))] = Some(tracer.value(handle));
        if let Expression::FunctionArgument(index) = *expression {
            tracer.depend(handle, &[arguments[index as usize].value]);
            tracer.entry_input(handle, index);
        }
    }
    if tracer.block(&function.body).goes_on {
        tracer.leave();
    }

    let (inputs, graph) = (Inputs { control, arguments }, &mut tracer.found.graph);
    let result = Output::new(graph, tracer.result, &inputs);
    let written = tracer.written.iter().map(|&vertex| Some(Output::new(graph, vertex?, &inputs))).collect();
    Summary { inputs, result, written }
}

impl Tracer<'_> {
    pub(super) fn expression(&self, handle: Expr) -> ExprId {
        ExprId { function: self.id, handle }
    }

    pub(super) fn type_of(&self, handle: Expr) -> &TypeInner {
        self.ir.function_info(self.id)[handle].ty.inner_with(&self.ir.module.types)
    }

    pub(super) fn value(&self, handle: Expr) -> Vertex {
        self.values[handle.index()]
    }

    pub(super) fn step(&mut self, step: Step, dependencies: &[Vertex]) -> Vertex {
        self.found.graph.add(Some(step), dependencies)
    }

    pub(super) fn depend(&mut self, handle: Expr, dependencies: &[Vertex]) {
        let value = self.value(handle);
        dependencies.iter().for_each(|&dependency| self.found.graph.depend(value, dependency));
    }

    pub(super) fn vary(&mut self, handle: Expr, step: Step, narrowest: Scope) {
        let source = self.found.graph.add_source(step, narrowest);
        self.depend(handle, &[source]);
    }

    pub(super) fn record_control(&mut self, node: Node) {
        self.found.controls[self.ir.numbering.index(node)] = Some(self.control);
    }

    /// Requires the control flow to be uniform, and the operand too if there is one.
    pub(super) fn require(&mut self, node: Node, span: Span, operation: Operation, operand: Option<Expr>) {
        let Some((severity, scope)) = self.ir.rules.demand(operation, span) else { return };
        let on_control =
            Requirement { node, operation, operand: None, vertex: self.control, scope, severity };
        let on_operand = operand.map(|handle| Requirement {
            operand: Some(self.expression(handle)),
            vertex: self.value(handle),
            ..on_control
        });
        self.found.requirements.extend([on_control].into_iter().chain(on_operand));
    }

    /// Hands back what the pointer arguments now point to.
    pub(super) fn leave(&mut self) {
        for (index, written) in self.written.iter().enumerate() {
            written.inspect(|&written| self.found.graph.depend(written, self.variables.get(Variable(index))));
        }
    }

    fn entry_input(&mut self, handle: Expr, index: u32) {
        let Some(entry) = self.id.entry_point(&self.ir.module) else { return };
        let argument = &self.function.arguments[index as usize];
        let bindings: Vec<_> = match &self.ir.module.types[argument.ty].inner {
            TypeInner::Struct { members, .. } => members.iter().flat_map(|member| &member.binding).collect(),
            _ => argument.binding.iter().collect(),
        };
        let scopes = || bindings.iter().map(|binding| self.ir.rules.input_varies(binding, entry.stage));
        let has_uniform_member = scopes().any(|scope| scope.is_none());
        if let Some(narrowest) = scopes().flatten().max() {
            self.vary(
                handle,
                Step::Input { argument: self.expression(handle), has_uniform_member },
                narrowest,
            );
        }
    }
}
