//! The statements that one invocation ran, in order. The GPU gives only its branches, and following
//! those through the IR gives the rest.

use std::borrow::Cow;

use naga::{Block, Statement, SwitchValue};
use rustc_hash::FxHashMap;
use shaderscope_inspect::ir::{self, FunctionId, Node, walk};
use shaderscope_inspect::{Inspection, TextRange};

use crate::plan::Stage;

pub(super) const MOST_BRANCHES: u32 = 1 << 15;
const MOST_STATEMENTS: usize = 1 << 19;

/// Statements in a row that are on one line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// What the last of them that has a place in the source computed or did.
    pub node: Node,
    pub line: Option<TextRange>,
    /// The step that called its function.
    pub caller: Option<usize>,
    /// How much of `Trace::done` had happened after it.
    done: usize,
}

impl Step {
    /// Its line, or a description where the shader has no source.
    pub fn text<'a>(&self, shader: &'a Inspection) -> Cow<'a, str> {
        self.line.map_or_else(|| shader.text(self.node), |line| shader.sources.slice(line).into())
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// Otherwise the invocation went on for longer than can be followed.
    pub is_complete: bool,
    /// Each statement when it had its effect, and each function when it was entered.
    done: Vec<Node>,
}

/// How a block was left.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    End,
    Break,
    Continue,
    Return,
    Discard,
    Lost,
}

struct Replay<'a> {
    shader: &'a Inspection,
    module: &'a naga::Module,
    nodes: FxHashMap<*const Statement, Node>,
    branches: std::slice::Iter<'a, bool>,
    trace: Trace,
}

impl Trace {
    pub(super) fn replay(stage: &Stage, branches: &[bool]) -> Self {
        let (module, mut nodes) = (&stage.ir().module, FxHashMap::default());
        for (id, function) in ir::functions(module) {
            walk::statements(&function.body, &mut |index, statement, _| {
                _ = nodes.insert(std::ptr::from_ref(statement), id.statement(index))
            });
        }
        let mut replay = Replay {
            shader: &stage.shader,
            module,
            nodes,
            branches: branches.iter(),
            trace: Self::default(),
        };
        replay.trace.is_complete = replay.function(FunctionId::Entry(stage.index), None) != Exit::Lost;
        replay.trace
    }

    /// The step, then the call that it is in, and so on outwards.
    pub fn stack(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(step).filter(|&step| step < self.steps.len()), |&step| {
            self.steps[step].caller
        })
    }

    pub(super) fn counts(&self, step: usize) -> FxHashMap<Node, u32> {
        let mut counts = FxHashMap::default();
        let done = self.steps.get(step).map_or(self.done.len(), |step| step.done);
        self.done[..done].iter().for_each(|&node| *counts.entry(node).or_default() += 1);
        counts
    }
}

impl Replay<'_> {
    fn function(&mut self, id: FunctionId, caller: Option<usize>) -> Exit {
        self.trace.done.push(Node::Function(id));
        self.block(id, &id.get(self.module).body, caller)
    }

    fn step(&mut self, node: Node, caller: Option<usize>) {
        let line = self.shader.range(node).and_then(|range| self.shader.sources.line_at(range.start));
        let step = Step { node, line, caller, done: self.trace.done.len() };
        let has_source = self.shader.source().is_ok();
        match self.trace.steps.last_mut() {
            Some(last) if has_source && line.is_none() => last.done = step.done,
            Some(last) if has_source && (last.line, last.caller) == (line, caller) => *last = step,
            None if has_source && line.is_none() => {}
            _ => self.trace.steps.push(step),
        }
    }

    fn block(&mut self, function: FunctionId, block: &Block, caller: Option<usize>) -> Exit {
        for statement in block {
            let node = self.nodes[&std::ptr::from_ref(statement)];
            let is_call = matches!(statement, Statement::Call { .. });
            self.trace.done.extend((!is_call).then_some(node));
            let steps_before = self.trace.steps.len();
            match statement {
                Statement::Emit(range) => {
                    let mut nodes = range
                        .clone()
                        .map(|handle| function.expression(handle))
                        .filter(|&node| self.shader.range(node).is_some());
                    self.step(nodes.by_ref().last().unwrap_or(node), caller);
                }
                Statement::Block(_) | Statement::Loop { .. } => {}
                _ => self.step(node, caller),
            }
            let exit = match *statement {
                Statement::Call { function, .. } => {
                    let has_step = self.shader.range(node).is_some() || self.trace.steps.len() > steps_before;
                    let exit = self.function(
                        FunctionId::Regular(function),
                        if has_step { self.trace.steps.len().checked_sub(1) } else { caller },
                    );
                    self.trace.done.push(node);
                    if exit == Exit::Return { Exit::End } else { exit }
                }
                _ => self.control(function, statement, caller),
            };
            if exit != Exit::End {
                return exit;
            }
        }
        Exit::End
    }

    fn control(&mut self, function: FunctionId, statement: &Statement, caller: Option<usize>) -> Exit {
        match statement {
            Statement::Break => Exit::Break,
            Statement::Continue => Exit::Continue,
            Statement::Return { .. } => Exit::Return,
            Statement::Kill => Exit::Discard,
            Statement::Block(block) => self.block(function, block, caller),
            Statement::If { accept, reject, .. } => match self.branches.next() {
                Some(&is_taken) => self.block(function, if is_taken { accept } else { reject }, caller),
                None => Exit::Lost,
            },
            Statement::Switch { cases, .. } => {
                let mut first = cases.iter().position(|case| case.value == SwitchValue::Default);
                for (index, _) in
                    cases.iter().enumerate().filter(|(_, case)| case.value != SwitchValue::Default)
                {
                    let Some(&is_taken) = self.branches.next() else { return Exit::Lost };
                    first = is_taken.then_some(index).or(first);
                }
                for case in &cases[first.unwrap_or(cases.len())..] {
                    match self.block(function, &case.body, caller) {
                        Exit::End if case.fall_through => {}
                        Exit::End | Exit::Break => break,
                        exit => return exit,
                    }
                }
                Exit::End
            }
            Statement::Loop { body, continuing, break_if } => {
                for _ in 0..MOST_STATEMENTS {
                    let exit = match self.block(function, body, caller) {
                        Exit::End | Exit::Continue => self.block(function, continuing, caller),
                        exit => exit,
                    };
                    match (exit, break_if) {
                        (Exit::Break, _) => return Exit::End,
                        (Exit::End, _) if self.trace.done.len() > MOST_STATEMENTS => break,
                        (Exit::End, None) => {}
                        (Exit::End, Some(_)) => match self.branches.next() {
                            Some(true) => return Exit::End,
                            Some(false) => {}
                            None => break,
                        },
                        _ => return exit,
                    }
                }
                Exit::Lost
            }
            _ => Exit::End,
        }
    }
}
