//! Adds the recording to one function, one straight run of statements at a time.

use std::sync::Arc;

use naga::BinaryOperator::{Equal, LogicalAnd};
use naga::proc::TypeResolution;
use naga::valid::FunctionInfo;
use naga::{Block, Expression, Function, Literal, Module, Span, Statement, SwitchValue};
use shaderscope_inspect::ir::walk::{self, Expr};
use shaderscope_inspect::ir::{Ir, Node, origin};

use super::Purpose;
use super::checks::{self, Check};
use super::sites::{Content, MOST_PIECES, Site, Sites, constant_numbers};
use super::state::State;
use crate::data::{Leaf, Shape, Value};
use crate::passes::builder::Builder;

/// A function as it was before anything was added to it.
pub(super) struct Original<'a> {
    pub(super) module: &'a Module,
    pub(super) function: &'a Function,
    pub(super) info: &'a FunctionInfo,
    pub(super) entry_info: &'a FunctionInfo,
    pub(super) is_entry: bool,
}

impl Original<'_> {
    /// `None` for what has no value to show.
    pub(super) fn shape(&self, handle: Expr) -> Option<Shape> {
        let shape = match &self.info[handle].ty {
            TypeResolution::Handle(ty) => Shape::of(self.module, *ty)?,
            TypeResolution::Value(inner) => Shape::Leaf(Leaf::of(inner)?),
        };
        (shape.piece_count() <= MOST_PIECES).then_some(shape)
    }
}

/// Statements that always run together.
struct Run {
    id: u32,
    operations: u32,
    /// The site that it is to keep. Made on first need, which is before its hit is counted.
    armed: Option<Expr>,
    has_checks: bool,
}

pub(super) struct Recorder<'a> {
    pub(super) ir: &'a Ir,
    pub(super) original: Original<'a>,
    pub(super) purpose: Purpose,
    pub(super) state: State,
    pub(super) sites: &'a mut Sites,
    pub(super) next_id: &'a mut u32,
}

impl Recorder<'_> {
    pub(super) fn function(&mut self, builder: &mut Builder, body: Block) -> Block {
        let function = self.original.function;
        let is_argument =
            |(_, expression): &(Expr, &Expression)| matches!(expression, Expression::FunctionArgument(_));
        let arguments = function.expressions.iter().filter(is_argument).map(|(handle, _)| handle);
        let initialisers = function.local_variables.iter().filter_map(|(_, local)| local.init);
        builder.nested(|builder| {
            let mut run = self.open();
            arguments.for_each(|argument| self.value(builder, &mut run, argument, None));
            initialisers.for_each(|value| self.constant(&run, value, None));
            self.statements(builder, body, Some(run));
        })
    }

    fn open(&mut self) -> Run {
        *self.next_id += 1;
        Run { id: *self.next_id - 1, operations: 0, armed: None, has_checks: false }
    }

    fn close(&mut self, builder: &mut Builder, run: Option<Run>) {
        let Some(run) = run else { return };
        if self.purpose == Purpose::Values {
            self.state.count_hit(builder, run.id..*self.next_id);
        }
        builder.increase(self.state.operations, run.operations.max(1));
    }

    fn statements(&mut self, builder: &mut Builder, block: Block, mut open: Option<Run>) {
        for (statement, span) in block.span_into_iter() {
            let node = origin::node(self.ir, span).filter(|node| matches!(node, Node::Statement(_)));
            let mut run = open.take().unwrap_or_else(|| self.open());
            self.place(node, &run, node, Content::Nothing);
            if !matches!(statement, Statement::Loop { .. }) {
                walk::statement_operands(&statement, |_, &operand| self.constant(&run, operand, node));
            }
            if let (Purpose::Values, Some(_), Some(subject)) = (self.purpose, node, walk::subject(&statement))
            {
                // A value from an earlier run has other hits than this statement has.
                let own = self
                    .node(subject)
                    .and_then(|node| self.sites.by_node.get(&node))
                    .filter(|site| site.run == run.id)
                    .map(|site| site.content.clone());
                let content = own.unwrap_or_else(|| self.record(builder, &mut run, subject));
                self.place(node, &run, node, content);
            }
            if self.purpose == Purpose::Faults
                && let Some(node) = node
            {
                let found = checks::of_statement(builder, &self.original, &statement);
                self.apply(builder, &mut run, node, found);
            }
            run.operations += u32::from(!matches!(statement, Statement::Emit(_)));

            let result = walk::result(&statement).copied();
            open = match statement {
                Statement::Emit(range) => {
                    builder.block.push(Statement::Emit(range.clone()), span);
                    range.for_each(|handle| self.value(builder, &mut run, handle, node));
                    Some(run)
                }
                _ if ends_a_run(&statement) => {
                    self.close(builder, Some(run));
                    self.control(builder, statement, span);
                    None
                }
                _ => {
                    builder.block.push(statement, span);
                    Some(run)
                }
            };
            if let Some(result) = result {
                let mut run = open.take().unwrap_or_else(|| self.open());
                self.value(builder, &mut run, result, node);
                open = Some(run);
            }
        }
        self.close(builder, open);
    }

    fn control(&mut self, builder: &mut Builder, mut statement: Statement, span: Span) {
        match statement {
            Statement::Kill => return self.state.discard(builder),
            Statement::If { condition, .. } => self.note_branch(builder, condition),
            Statement::Switch { selector, ref cases } => {
                for case in cases {
                    let value = builder.literal(match case.value {
                        SwitchValue::I32(value) => Literal::I32(value),
                        SwitchValue::U32(value) => Literal::U32(value),
                        SwitchValue::Default => continue,
                    });
                    let is_taken = builder.binary(selector, Equal, value);
                    self.note_branch(builder, is_taken);
                }
            }
            _ => {}
        }
        walk::blocks_mut(&mut statement, |block| {
            let old = std::mem::take(block);
            *block = builder.nested(|builder| self.statements(builder, old, None));
        });
        if let Statement::Loop { continuing, break_if, .. } = &mut statement {
            continuing.extend_block(builder.nested(|builder| {
                builder.increase(self.state.iterations, 1);
                break_if.inspect(|&condition| self.note_branch(builder, condition));
            }));
        }
        builder.block.push(statement, span);
    }

    fn note_branch(&self, builder: &mut Builder, is_taken: Expr) {
        if self.purpose == Purpose::Values {
            self.state.note_branch(builder, is_taken);
        }
    }

    fn node(&self, handle: Expr) -> Option<Node> {
        origin::node(self.ir, self.original.function.expressions.get_span(handle))
            .filter(|node| matches!(node, Node::Expression(_)))
    }

    fn place(&mut self, node: Option<Node>, run: &Run, statement: Option<Node>, content: Content) {
        self.sites.by_node.extend(node.map(|node| (node, Site { run: run.id, statement, content })));
    }

    fn known(&self, handle: Expr) -> Option<Value> {
        let Original { module, function, .. } = self.original;
        let shape = self.original.shape(handle)?;
        Some(Value::new(Arc::new(shape), constant_numbers(module, &function.expressions, handle)?))
    }

    /// naga evaluates constants nowhere, so one counts where it is first used.
    fn constant(&mut self, run: &Run, handle: Expr, statement: Option<Node>) {
        let node = self.node(handle).filter(|node| !self.sites.by_node.contains_key(node));
        if node.is_some() && self.original.function.expressions[handle].needs_pre_emit() | statement.is_none()
        {
            let content = self.known(handle).map_or(Content::Nothing, Content::Constant);
            self.place(node, run, statement, content);
        }
    }

    fn value(&mut self, builder: &mut Builder, run: &mut Run, handle: Expr, statement: Option<Node>) {
        run.operations += 1;
        let expression = &self.original.function.expressions[handle];
        walk::operands(expression, |_, &operand| self.constant(run, operand, statement));
        let Some(node) = self.node(handle) else { return };
        if self.purpose == Purpose::Faults {
            let found = checks::of_expression(builder, &self.original, handle);
            return self.apply(builder, run, node, found);
        }
        let content = self.record(builder, run, handle);
        self.place(Some(node), run, statement, content);
    }

    fn record(&mut self, builder: &mut Builder, run: &mut Run, handle: Expr) -> Content {
        match (self.known(handle), self.original.shape(handle)) {
            (Some(value), _) => Content::Constant(value),
            (None, Some(shape)) => {
                let id = std::mem::replace(self.next_id, *self.next_id + 1);
                let armed = *run.armed.get_or_insert_with(|| self.state.arm(builder));
                let is_wanted = builder.with_number(armed, Equal, id);
                self.state.keep(builder, is_wanted, handle, &shape);
                Content::Recorded { id, shape: Arc::new(shape) }
            }
            (None, None) => Content::Nothing,
        }
    }

    fn apply(&mut self, builder: &mut Builder, run: &mut Run, node: Node, checks: Vec<Check>) {
        let [clock, length, ..] = self.state.kept;
        for check in checks {
            let is_faultless = self.state.is_faultless(builder);
            if !std::mem::replace(&mut run.has_checks, true) {
                let now = builder.get(self.state.operations);
                builder.set_if(is_faultless, clock, now);
            }
            self.sites.checks.push((node, check.fault));
            let (is_first, number) = (
                builder.binary(is_faultless, LogicalAnd, check.fails),
                builder.number(self.sites.checks.len() as u32),
            );
            builder.set_if(is_first, self.state.count, number);
            check.length.inspect(|&value| builder.set_if(is_first, length, value));
        }
    }
}

fn ends_a_run(statement: &Statement) -> bool {
    use Statement::*;
    matches!(
        statement,
        Block(_)
            | If { .. }
            | Switch { .. }
            | Loop { .. }
            | Break
            | Continue
            | Return { .. }
            | Kill
            | Call { .. }
    )
}
