//! The rules for statements that steer control flow.

use naga::{Block, Span, Statement, SwitchCase};

use super::graph::Vertex;
use super::step::{BranchKind, JumpKind, Step};
use super::tracer::Tracer;
use super::variables::Meeting;
use crate::ir::Behaviour;
use crate::ir::walk::Expr;

impl Tracer<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Behaviour {
        self.first_statements(block, block.len())
    }

    fn first_statements(&mut self, block: &Block, count: usize) -> Behaviour {
        let mut behaviour = Behaviour::NEXT;
        for (statement, &span) in block.span_iter().take(count) {
            let index = self.next_statement;
            if behaviour.goes_on {
                self.next_statement += 1;
                behaviour = behaviour.then(self.statement(statement, index, span));
            }
            self.next_statement = self.survey.extent(index).end;
        }
        behaviour
    }

    fn statement(&mut self, statement: &Statement, index: u32, span: Span) -> Behaviour {
        let node = self.id.statement(index);
        self.record_control(node);
        let kind = match statement {
            Statement::Block(block) => return self.block(block),
            Statement::If { condition, accept, reject } => {
                return self.choice(index, *condition, [accept, reject]);
            }
            Statement::Switch { selector, cases } => return self.switch(index, *selector, cases),
            Statement::Loop { body, continuing, break_if } => {
                return self.repeat(index, body, continuing, *break_if);
            }
            Statement::Break => {
                self.arrive_at_break();
                JumpKind::Break
            }
            Statement::Continue => {
                self.arrive_at_continue();
                JumpKind::Continue
            }
            Statement::Return { value } => {
                if let Some(value) = *value {
                    let step = Step::Returned { statement: node, function: self.id };
                    let returned = self.step(step, &[self.value(value), self.control]);
                    self.found.graph.depend(self.result, returned);
                }
                self.leave();
                JumpKind::Return
            }
            _ => {
                self.effect(statement, node, span);
                return Behaviour::NEXT;
            }
        };
        self.control = self.step(Step::Jump { statement: node, kind }, &[self.control]);
        Behaviour::of_simple(statement)
    }

    fn arrive_at_break(&mut self) {
        if let Some(meeting) = self.breaks.last_mut() {
            self.variables.arrive(meeting, &mut self.found.graph);
        }
    }

    fn arrive_at_continue(&mut self) {
        if let Some(meeting) = self.continues.last_mut() {
            self.variables.arrive(meeting, &mut self.found.graph);
        }
    }

    /// Goes on from a meeting at the end of statement `after`, or else in the middle of a statement.
    fn resume(&mut self, meeting: Option<Meeting>, after: Option<u32>) {
        let Some(meeting) = meeting else { return };
        for outer in self.breaks.iter_mut().chain(&mut self.continues) {
            outer.look_again_from(meeting.start());
        }
        self.variables
            .resume(meeting, |variable| after.is_none_or(|index| self.survey.outlives(variable, index)));
    }

    /// The control flow inside a statement that branches on `condition`.
    fn branch(&mut self, index: u32, kind: BranchKind, condition: Expr) -> Vertex {
        let step =
            Step::Branch { statement: self.id.statement(index), kind, condition: self.expression(condition) };
        let decision = self.step(step, &[self.value(condition)]);
        self.found.graph.add(None, &[self.control, decision])
    }

    /// Invocations come together again after a statement unless some of them can jump out of it.
    fn converge(&mut self, before: Vertex, behaviour: Behaviour, ends: &[Vertex]) {
        self.control =
            if behaviour.jumps() { self.found.graph.add(None, &[&[before], ends].concat()) } else { before };
    }

    /// A chain of `else if` has one meeting. With one each, what its last arm assigns would be merged in all.
    fn choice(&mut self, index: u32, condition: Expr, blocks: [&Block; 2]) -> Behaviour {
        let (before, mut meeting) = (self.control, self.variables.meeting());
        let (mut behaviour, mut ends) = (Behaviour::NEVER, Vec::new());
        let mut next = Some((index, condition, blocks));
        while let Some((index, condition, [accept, reject])) = next.take() {
            let kind = BranchKind::of_if(self.function, accept, reject);
            let inside = self.branch(index, kind, condition);
            let chained = match reject.last() {
                Some(Statement::If { condition, accept, reject }) => Some((*condition, [accept, reject])),
                _ => None,
            };
            for (block, chained) in [(accept, None), (reject, chained)] {
                let start = self.variables.mark();
                self.control = inside;
                let mut own = self.first_statements(block, block.len() - usize::from(chained.is_some()));
                // The `break` of a `while` has no text to point at.
                let end = if kind == BranchKind::LoopCondition { inside } else { self.control };
                ends.extend(own.jumps().then_some(end));
                if let Some((condition, blocks)) = chained.filter(|_| own.goes_on) {
                    self.record_control(self.id.statement(self.next_statement));
                    next = Some((self.next_statement, condition, blocks));
                    self.next_statement += 1;
                    own.goes_on = false;
                } else {
                    if own.goes_on {
                        self.variables.arrive(&mut meeting, &mut self.found.graph);
                    }
                    self.variables.rewind(start);
                }
                behaviour = behaviour | own;
            }
        }
        self.resume(Some(meeting), Some(index));
        self.converge(before, behaviour, &ends);
        behaviour
    }

    fn switch(&mut self, index: u32, selector: Expr, cases: &[SwitchCase]) -> Behaviour {
        let (before, inside) = (self.control, self.branch(index, BranchKind::Switch, selector));
        let (mut behaviour, mut ends) = (Behaviour::NEVER, Vec::new());
        self.breaks.push(self.variables.meeting());
        for run in cases.split_inclusive(|case| !case.fall_through) {
            let start = self.variables.mark();
            self.control = inside;
            for case in run {
                let own =
                    if case.fall_through { self.falling_case(&case.body) } else { self.block(&case.body) };
                if own.goes_on && !case.fall_through {
                    self.arrive_at_break();
                }
                ends.extend(own.jumps().then_some(self.control));
                behaviour = behaviour | own.of_case(case.fall_through);
            }
            self.variables.rewind(start);
        }
        let exit = self.breaks.pop();
        self.resume(exit, Some(index));
        self.converge(before, behaviour, &ends);
        behaviour
    }

    /// The next case is entered through this one, or directly.
    fn falling_case(&mut self, body: &Block) -> Behaviour {
        let mut next = self.variables.meeting();
        self.variables.arrive(&mut next, &mut self.found.graph);
        let behaviour = self.block(body);
        if behaviour.goes_on {
            self.variables.arrive(&mut next, &mut self.found.graph);
        }
        self.resume(Some(next), None);
        behaviour
    }

    fn repeat(&mut self, index: u32, body: &Block, continuing: &Block, break_if: Option<Expr>) -> Behaviour {
        let before = self.control;
        let top = self.found.graph.add(None, &[before]);
        self.control = top;
        self.breaks.push(self.variables.meeting());
        let mut carried = Vec::new();
        for variable in self.survey.written_in(index) {
            let value = self.found.graph.add(None, &[self.variables.get(variable)]);
            self.variables.set(variable, value);
            carried.push((variable, value));
        }

        self.continues.push(self.variables.meeting());
        let own = self.block(body);
        if own.goes_on {
            self.arrive_at_continue();
        }
        let end_of_body = self.continues.pop();
        self.resume(end_of_body, None);
        if own.iterates() {
            self.block(continuing);
            if let Some(condition) = break_if {
                self.control = self.branch(index, BranchKind::BreakIf, condition);
                self.arrive_at_break();
            }
            let again = self.step(Step::NextIteration(self.id.statement(index)), &[self.control]);
            self.found.graph.depend(top, again);
            for (variable, value) in carried {
                self.found.graph.depend(value, self.variables.get(variable));
            }
        }

        let exit = self.breaks.pop();
        self.resume(exit, Some(index));
        let behaviour = own.of_loop(break_if.is_some());
        self.converge(before, behaviour, &[self.control]);
        behaviour
    }
}
