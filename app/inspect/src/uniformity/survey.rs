//! A first look at a function: which variables each loop writes, and how long each variable matters.
//!
//! Without it every branch and loop would have to carry every variable, which is quadratic.

use std::ops::Range;

use naga::{Block, Expression, Function, Statement};

use super::step::BranchKind;
use crate::ir::walk::{self, Expr};

/// A local variable, or what a pointer argument points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Variable(pub(super) usize);

impl Variable {
    pub(super) fn count(function: &Function) -> usize {
        function.arguments.len() + function.local_variables.len()
    }

    pub(super) fn behind(function: &Function, pointer: Expr) -> Option<Self> {
        match function.expressions[walk::access_root(&function.expressions, pointer)] {
            Expression::FunctionArgument(index) => Some(Self(index as usize)),
            Expression::LocalVariable(local) => Some(Self(function.arguments.len() + local.index())),
            _ => None,
        }
    }
}

/// Statements go by their index in [`walk::statements`].
#[derive(Clone, Copy)]
struct Mentions {
    last: u32,
    /// The outermost loop around the last mention.
    last_loop: Option<u32>,
    /// The block in which the first mention is, if that overwrites the whole variable.
    declaring_block: Option<usize>,
}

pub(super) struct Survey<'a> {
    function: &'a Function,
    /// For each statement, the first that is not inside it.
    ends: Vec<u32>,
    /// The statements of each block, with those inside them.
    blocks: Vec<Range<u32>>,
    /// In order of statements.
    writes: Vec<(u32, Variable)>,
    mentions: Vec<Option<Mentions>>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(function: &'a Function) -> Self {
        let mentions = vec![None; Variable::count(function)];
        let mut survey =
            Self { function, ends: Vec::new(), blocks: Vec::new(), writes: Vec::new(), mentions };
        survey.block(&function.body, None);
        survey
    }

    fn block(&mut self, block: &Block, outermost_loop: Option<u32>) {
        let (function, block_index) = (self.function, self.blocks.len());
        self.blocks.push(self.ends.len() as u32..0);
        for statement in block {
            let index = self.ends.len() as u32;
            self.ends.push(0);
            let overwritten = overwritten(function, statement);
            let may_write = matches!(
                statement,
                Statement::Store { .. } | Statement::Call { .. } | Statement::RayQuery { .. }
            );
            let mut mention = |_, &operand: &Expr| {
                let Some(variable) = Variable::behind(function, operand) else { return };
                let first = (overwritten == Some(operand)).then_some(block_index);
                let declaring_block = self.mentions[variable.0].map_or(first, |known| known.declaring_block);
                self.mentions[variable.0] =
                    Some(Mentions { last: index, last_loop: outermost_loop, declaring_block });
                self.writes.extend(may_write.then_some((index, variable)));
            };
            overwritten.iter().for_each(|pointer| mention("pointer", pointer));
            walk::statement_operands(statement, &mut mention);
            if let Statement::Emit(range) = statement {
                range.clone().for_each(|handle| walk::operands(&function.expressions[handle], &mut mention));
            }
            let inner_loop = outermost_loop.or(matches!(statement, Statement::Loop { .. }).then_some(index));
            walk::blocks(statement, |inner| self.block(inner, inner_loop));
            self.ends[index as usize] = self.ends.len() as u32;
        }
        self.blocks[block_index].end = self.ends.len() as u32;
    }

    /// A statement and those inside it.
    pub(super) fn extent(&self, statement: u32) -> Range<u32> {
        statement..self.ends[statement as usize]
    }

    pub(super) fn written_in(&self, statement: u32) -> Vec<Variable> {
        let Range { start, end } = self.extent(statement);
        let [start, end] = [start, end].map(|bound| self.writes.partition_point(|&(index, _)| index < bound));
        let mut written: Vec<_> = self.writes[start..end].iter().map(|&(_, variable)| variable).collect();
        written.sort_unstable();
        written.dedup();
        written
    }

    /// Whether the value that a variable has after a statement can still be read.
    pub(super) fn outlives(&self, variable: Variable, statement: u32) -> bool {
        let Some(mentions) = self.mentions[variable.0] else { return false };
        let end = self.extent(statement).end;
        let is_declared_inside = mentions.declaring_block.is_some_and(|block| {
            self.blocks[block].start > statement && mentions.last < self.blocks[block].end.min(end)
        });
        let comes_round =
            mentions.last_loop.is_some_and(|outer| outer < statement && self.extent(outer).end >= end);
        variable.0 < self.function.arguments.len()
            || !is_declared_inside && (mentions.last >= end || comes_round)
    }
}

/// The variable that a statement overwrites whole, before anything reads it.
fn overwritten(function: &Function, statement: &Statement) -> Option<Expr> {
    match statement {
        &Statement::Store { pointer, .. } => {
            (walk::access_root(&function.expressions, pointer) == pointer).then_some(pointer)
        }
        Statement::If { accept, reject, .. }
            if BranchKind::of_if(function, accept, reject) == BranchKind::ShortCircuit =>
        {
            overwritten(function, reject.first()?)
        }
        _ => None,
    }
}
