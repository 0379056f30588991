//! The rules for expressions, and for statements that read, write or call.

use naga::{
    CollectiveOperation, Expression, Function, GatherMode, Handle, ImageClass, SampleLevel, Span, Statement,
    StorageAccess, TypeInner,
};

use super::graph::{Scope, Vertex};
use super::rules::Rules;
use super::step::{Operation, Step};
use super::summary::{Argument, Inputs};
use super::survey::Variable;
use super::tracer::Tracer;
use crate::ir::walk::{self, Expr};
use crate::ir::{FunctionId, Node};

impl Tracer<'_> {
    pub(super) fn effect(&mut self, statement: &Statement, node: Node, span: Span) {
        let mut operands = Vec::new();
        walk::statement_operands(statement, |_, &operand| operands.push(self.value(operand)));
        operands.push(self.control);
        // The narrowest scope within which the result varies even for uniform operands.
        let varies = match *statement {
            Statement::Emit(ref range) => return range.clone().for_each(|handle| self.evaluate(handle)),
            Statement::Store { pointer, value } => {
                let step = Step::Assignment { statement: node, pointer: self.expression(pointer) };
                let rest = self.before_nested_calls(pointer, span, pointer);
                return self.write(pointer, step, &[self.value(value)], rest);
            }
            Statement::Call { function, ref arguments, result }
                if Some(function) != self.ir.supplied_elect =>
            {
                return self.call(node, span, function, arguments, result);
            }
            Statement::ControlBarrier(memory) => {
                return self.require(node, span, Rules::barrier(memory), None);
            }
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.require(node, span, Operation::UniformLoad, Some(pointer));
                return self.depend(result, &[self.control]);
            }
            Statement::RayQuery { query, .. } => {
                operands.extend(self.contents(query, node));
                let step = Step::Assignment { statement: node, pointer: self.expression(query) };
                self.write(query, step, &operands, None);
                None
            }
            Statement::SubgroupBallot { .. }
            | Statement::SubgroupCollectiveOperation { collective_op: CollectiveOperation::Reduce, .. }
            | Statement::SubgroupGather {
                mode: GatherMode::BroadcastFirst | GatherMode::Broadcast(_), ..
            } => {
                self.require(node, span, Operation::Subgroup, None);
                // The whole subgroup gets one result, but WGSL grants that only for uniform operands.
                if !self.ir.rules.is_wgsl() {
                    operands = vec![self.control];
                }
                Some(Scope::Group)
            }
            Statement::SubgroupGather {
                mode:
                    GatherMode::ShuffleUp(step) | GatherMode::ShuffleDown(step) | GatherMode::ShuffleXor(step),
                ..
            } => {
                self.require(node, span, Operation::Subgroup, Some(step));
                Some(Scope::Neighbours)
            }
            Statement::SubgroupGather { .. }
            | Statement::SubgroupCollectiveOperation { .. }
            | Statement::Call { .. } => {
                self.require(node, span, Operation::Subgroup, None);
                Some(Scope::Neighbours)
            }
            Statement::Atomic { .. } => Some(Scope::Neighbours),
            Statement::Block(_)
            | Statement::If { .. }
            | Statement::Switch { .. }
            | Statement::Loop { .. }
            | Statement::Break
            | Statement::Continue
            | Statement::Return { .. }
            | Statement::Kill
            | Statement::MemoryBarrier(_)
            | Statement::ImageStore { .. }
            | Statement::ImageAtomic { .. }
            | Statement::RayPipelineFunction(_)
            | Statement::CooperativeStore { .. } => None,
        };
        if let Some(&result) = walk::result(statement) {
            self.record_control(self.id.expression(result));
            varies.inspect(|&scope| self.vary(result, Step::BuiltInResult(self.expression(result)), scope));
            self.depend(result, &operands);
        }
    }

    fn evaluate(&mut self, handle: Expr) {
        let (node, expression) = (self.id.expression(handle), &self.function.expressions[handle]);
        let span = self.function.expressions.get_span(handle);
        self.record_control(node);
        let mut dependencies = Vec::new();
        let is_unpredictable = match *expression {
            Expression::Derivative { .. } => {
                self.require(node, span, Operation::Derivative, None);
                true
            }
            Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. } => {
                self.require(node, span, Operation::Sample, None);
                true
            }
            Expression::ImageLoad { image, .. } => matches!(
                self.type_of(image),
                TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }
                    if access.contains(StorageAccess::LOAD | StorageAccess::STORE)
            ),
            Expression::Load { pointer }
            | Expression::RayQueryGetIntersection { query: pointer, .. }
            | Expression::RayQueryVertexPositions { query: pointer, .. }
            | Expression::CooperativeLoad { data: naga::CooperativeData { pointer, .. }, .. } => {
                dependencies.extend(self.contents(pointer, node));
                false
            }
            _ => false,
        };
        if is_unpredictable && self.ir.rules.is_wgsl() {
            self.vary(handle, Step::BuiltInResult(self.expression(handle)), Scope::Neighbours);
        }
        walk::operands(expression, |_, &operand| dependencies.push(self.value(operand)));
        dependencies.push(self.control);
        self.depend(handle, &dependencies);
    }

    /// All that is ever assigned to the private variable behind a pointer, where that is followed.
    fn private(&self, pointer: Expr) -> Option<Vertex> {
        match self.function.expressions[walk::access_root(&self.function.expressions, pointer)] {
            Expression::GlobalVariable(global) => self.context.privates[global.index()],
            _ => None,
        }
    }

    /// What `read` finds behind a pointer. Absent if that is the same for all.
    fn contents(&mut self, pointer: Expr, read: Node) -> Option<Vertex> {
        let space = self.type_of(pointer).pointer_space()?;
        if self.ir.rules.memory_varies(space) {
            return Some(self.found.graph.add_source(Step::Memory { read, space }, Scope::Neighbours));
        }
        if let Some(input) = self.context.members.input_behind(self.ir, self.expression(pointer)) {
            return self.context.privates[input.index()];
        }
        let variable = Variable::behind(self.function, pointer);
        variable.map(|variable| self.variables.get(variable)).or_else(|| self.private(pointer))
    }

    fn before_nested_calls(&self, pointer: Expr, outer: Span, evaluated: Expr) -> Option<Vertex> {
        self.nested_calls.value_before(Variable::behind(self.function, pointer)?, outer, evaluated)
    }

    /// `rest` is what the other parts of the variable hold, if not its current value.
    fn write(&mut self, pointer: Expr, step: Step, values: &[Vertex], rest: Option<Vertex>) {
        let is_partial = walk::access_root(&self.function.expressions, pointer) != pointer;
        let place = is_partial.then_some(self.value(pointer));
        let dependencies: Vec<_> = values.iter().copied().chain([self.control]).chain(place).collect();
        let mut written = self.step(step, &dependencies);
        if let Some(variable) = Variable::behind(self.function, pointer) {
            if is_partial {
                written =
                    self.found.graph.add(None, &[written, rest.unwrap_or(self.variables.get(variable))]);
            }
            self.variables.set(variable, written);
        } else if let Some(private) = self.private(pointer) {
            self.found.graph.depend(private, written);
        }
    }

    fn call(
        &mut self,
        statement: Node,
        span: Span,
        callee: Handle<Function>,
        arguments: &[Expr],
        result: Option<Expr>,
    ) {
        let summary = &self.context.summaries[callee.index()];
        self.found.calls.push((self.id, FunctionId::Regular(callee)));
        let control = self.step(Step::Call { statement, callee }, &[self.control]);
        let mut call = Inputs { control, arguments: Vec::new() };
        let mut newest = None;
        for (index, &handle) in (0..).zip(arguments) {
            let evaluated = *newest.insert(newest.map_or(handle, |newest: Expr| newest.max(handle)));
            let is_local = self.type_of(handle).pointer_space() == Some(naga::AddressSpace::Function);
            let before = self.before_nested_calls(handle, span, evaluated).filter(|_| is_local);
            let step = Step::Argument { value: self.expression(handle), statement, callee, index };
            let own = [self.value(handle), self.control];
            let value = self.step(step, &own);
            let contents = before.or_else(|| self.contents(handle, self.id.expression(handle)));
            let contents = contents.map_or(value, |contents| self.step(step, &[contents, own[0], own[1]]));
            call.arguments.push(Argument { value, contents });
        }
        self.found.graph.depend(summary.inputs.control, control);
        for (formal, actual) in summary.inputs.vertices().zip(call.vertices()) {
            self.found.graph.depend(formal, actual);
        }

        if let Some(result) = result {
            let returned =
                self.step(Step::CallResult { statement, callee }, &summary.result.dependencies(&call));
            self.record_control(self.id.expression(result));
            self.depend(result, &[returned, self.control]);
        }
        for (&pointer, output) in arguments.iter().zip(&summary.written) {
            if let Some(output) = output {
                let step = Step::WrittenByCall { statement, callee, pointer: self.expression(pointer) };
                if let Some((result, variable)) = result.zip(Variable::behind(self.function, pointer))
                    && self.ir.rules.is_wgsl()
                {
                    self.nested_calls.record(span, result, variable, self.variables.get(variable));
                }
                self.write(pointer, step, &output.dependencies(&call), None);
            }
        }
    }
}
