//! Gives each invocation a budget of loop iterations, and reports the loop that exhausts it.
//!
//! The first invocation to run out sets the shared budget to zero, so the rest of the frame ends at once.

use naga::BinaryOperator::{Add, Equal, GreaterEqual, LogicalAnd, NotEqual, Subtract};
use naga::{
    AddressSpace, ArraySize, Block, GlobalVariable, Handle, Module, ResourceBinding, Scalar, Statement,
    StorageAccess, TypeInner,
};
use shaderscope_inspect::ir::{self, Node, origin, walk};
use shaderscope_inspect::{Code, Diagnostic, Location};

use super::builder::{Builder, declare_global, declare_type};
use super::wrapper::{Bound, Entry};
use crate::plan::Stage;

/// The words of the buffer that the GPU shares with us.
const ALLOWANCE: u32 = 0;
const CULPRIT: u32 = 1;
const OUTERMOST: u32 = 2;
const TEST_ROUNDS: u32 = 3;
/// The allowance once an invocation has run out.
const AFTERWARDS: u32 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    iterations: u32,
    /// lavapipe silently ends all loops after 65,535 iterations of a whole group of invocations.
    driver_ends_loops: bool,
}

impl Budget {
    pub(crate) const BINDING: ResourceBinding = ResourceBinding { group: 0, binding: 0 };
    pub(crate) const WORDS: usize = 6;
    pub(crate) const BYTES: u64 = Self::WORDS as u64 * 4;

    pub(crate) fn for_adapter(info: &wgpu::AdapterInfo) -> Self {
        let driver_ends_loops = info.name.contains("llvmpipe");
        Self { iterations: if driver_ends_loops { 65_000 } else { 1_000_000 }, driver_ends_loops }
    }

    pub(crate) fn fresh_buffer(self) -> [u32; Self::WORDS] {
        [self.iterations, 0, 0, 8, 0, 0]
    }

    /// For running one invocation again and again, each time as far as before.
    pub(crate) fn buffer_for_repeats(self) -> [u32; Self::WORDS] {
        let mut words = self.fresh_buffer();
        words[AFTERWARDS as usize] = self.iterations;
        words
    }
}

/// Every loop that has a budget. The GPU counts them from 1.
#[derive(Clone, Default)]
pub(crate) struct Loops(Vec<(Stage, Option<Node>)>);

impl Loops {
    pub(crate) fn diagnose(&self, budget: Budget, buffer: [u32; Budget::WORDS]) -> Option<Diagnostic> {
        let find = |word: u32| self.0.get((buffer[word as usize] as usize).checked_sub(1)?);
        let locate =
            |(stage, node): &(Stage, Option<Node>)| -> Option<Location> { stage.shader.locate((*node)?) };
        let culprit @ (stage, node) = find(CULPRIT)?;
        let function = node
            .and_then(Node::function)
            .map_or_else(|| stage.name().to_owned(), |id| stage.names().function(id));
        let message = format!(
            "a loop in `{function}` was stopped, since the shader's loops passed their budget of {} iterations. \
             What it drew or wrote is not its real result",
            budget.iterations
        );
        let outer = find(OUTERMOST).filter(|_| buffer[OUTERMOST as usize] != buffer[CULPRIT as usize]);
        Some(
            Diagnostic::error(Code::LoopBudget, message)
                .at(locate(culprit))
                .also("it ran inside this loop", outer.and_then(locate)),
        )
    }
}

#[derive(Clone, Copy)]
pub(super) struct Meter {
    budget: Budget,
    shared: Handle<GlobalVariable>,
    remaining: Handle<GlobalVariable>,
    /// Of the loops that were running when the budget ran out, the one that had gone round most, and how often.
    culprit: Handle<GlobalVariable>,
    culprit_iterations: Handle<GlobalVariable>,
    outermost: Handle<GlobalVariable>,
    last_finished: Handle<GlobalVariable>,
}

/// `None` if the module has no loop.
pub(super) fn limit_loops(
    module: &mut Module,
    stage: &Stage,
    budget: Budget,
    loops: &mut Loops,
) -> Option<Meter> {
    let mut has_loop = false;
    for (_, function) in ir::functions(module) {
        walk::statements(&function.body, &mut |_, statement, _| {
            has_loop |= matches!(statement, Statement::Loop { .. })
        });
    }

    let meter = has_loop.then(|| Meter::declare(module, budget))?;

    let mut types = std::mem::take(&mut module.types);
    for (_, function) in ir::functions_mut(module) {
        let mut body = std::mem::take(&mut function.body);
        let mut builder = Builder::new(&mut types, function);
        walk::rewrite_statements(&mut body, &mut |statement, span, block| {
            builder.block = std::mem::take(block);
            match statement {
                Statement::Loop { body, continuing, break_if } => {
                    loops.0.push((stage.clone(), origin::node(stage.ir(), span)));
                    let number = loops.0.len() as u32;
                    let body = meter.charged(&mut builder, body, number);
                    builder.push(Statement::Loop { body, continuing, break_if });
                    if budget.driver_ends_loops {
                        let last_finished = builder.global(meter.last_finished);
                        builder.store_number(last_finished, number);
                    }
                }
                Statement::Kill => {
                    meter.report(&mut builder);
                    builder.push(Statement::Kill);
                }
                other => builder.block.push(other, span),
            }
            *block = std::mem::take(&mut builder.block);
        });
        function.body = body;
    }
    module.types = types;
    Some(meter)
}

/// Calls the user's entry point within its budget.
pub(super) fn metered(meter: Option<Meter>, builder: &mut Builder, entry: &Entry) -> Vec<Bound> {
    meter.inspect(|meter| meter.start(builder));
    let outputs = entry.call(builder);
    meter.inspect(|meter| meter.report(builder));
    outputs
}

impl Meter {
    fn declare(module: &mut Module, budget: Budget) -> Self {
        let word = declare_type(module, TypeInner::Scalar(Scalar::U32));
        let size = ArraySize::Constant(std::num::NonZeroU32::MIN.saturating_add(Budget::WORDS as u32 - 1));
        let words = declare_type(module, TypeInner::Array { base: word, size, stride: 4 });
        let mut declare = |space, binding, ty| declare_global(module, space, binding, ty);
        let storage = AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE };
        let shared = declare(storage, Some(Budget::BINDING), words);
        let [remaining, culprit, culprit_iterations, outermost, last_finished] =
            [(); 5].map(|()| declare(AddressSpace::Private, None, word));
        Self { budget, shared, remaining, culprit, culprit_iterations, outermost, last_finished }
    }

    fn shared_word(&self, builder: &mut Builder, word: u32) -> walk::Expr {
        let shared = builder.global(self.shared);
        builder.part(shared, word)
    }

    fn start(&self, builder: &mut Builder) {
        let (allowance, remaining) = (self.shared_word(builder, ALLOWANCE), builder.global(self.remaining));
        builder.copy(allowance, remaining);
    }

    /// A loop's body, behind the check that ends the loop when the budget is spent.
    fn charged(&self, builder: &mut Builder, body: Block, number: u32) -> Block {
        let iterations = builder.counter();
        builder.nested(|builder| {
            let [remaining, culprit, most, outermost] =
                [self.remaining, self.culprit, self.culprit_iterations, self.outermost]
                    .map(|global| builder.global(global));
            let is_spent = builder.load_and(remaining, Equal, 0);
            builder.when(is_spent, |builder| {
                let is_longest = builder.load_both(iterations, GreaterEqual, most);
                builder.when(is_longest, |builder| {
                    builder.copy(iterations, most);
                    builder.store_number(culprit, number);
                });
                let was_running = builder.load_and(iterations, NotEqual, 0);
                builder.when(was_running, |builder| builder.store_number(outermost, number));
                builder.push(Statement::Break);
            });
            builder.step(remaining, Subtract);
            builder.step(iterations, Add);
            builder.block.extend_block(body);
        })
    }

    fn report(&self, builder: &mut Builder) {
        let culprit = builder.global(self.culprit);
        if self.budget.driver_ends_loops {
            self.detect_ended_loops(builder, culprit);
        }
        let allowance = self.shared_word(builder, ALLOWANCE);
        let (ran_out, is_first) =
            (builder.load_and(culprit, NotEqual, 0), builder.load_and(allowance, NotEqual, 0));
        let must_report = builder.binary(ran_out, LogicalAnd, is_first);
        builder.when(must_report, |builder| {
            let afterwards = self.shared_word(builder, AFTERWARDS);
            builder.copy(afterwards, allowance);
            for (word, global) in [(CULPRIT, self.culprit), (OUTERMOST, self.outermost)] {
                let (from, to) = (builder.global(global), self.shared_word(builder, word));
                builder.copy(from, to);
            }
        });
    }

    /// Invocations that take turns in different loops can reach the driver's limit together, each within
    /// its own budget. After that no loop goes round again, so we try one that should.
    fn detect_ended_loops(&self, builder: &mut Builder, culprit: walk::Expr) {
        let (rounds, wanted) = (builder.counter(), self.shared_word(builder, TEST_ROUNDS));
        let body = builder.nested(|builder| {
            builder.step(rounds, Add);
            let is_done = builder.load_both(rounds, GreaterEqual, wanted);
            builder.when(is_done, |builder| builder.push(Statement::Break));
        });
        builder.push(Statement::Loop { body, continuing: Block::new(), break_if: None });
        let (was_ended, is_unexplained) =
            (builder.load_both(rounds, NotEqual, wanted), builder.load_and(culprit, Equal, 0));
        let must_blame = builder.binary(was_ended, LogicalAnd, is_unexplained);
        builder.when(must_blame, |builder| {
            let last_finished = builder.global(self.last_finished);
            builder.copy(last_finished, culprit);
        });
    }
}
