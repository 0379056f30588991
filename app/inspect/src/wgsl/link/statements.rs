//! Links a function's statements, and keeps track of its scopes.

use naga::{Expression, Function, Statement};
use rustc_hash::FxHashMap;

use super::Linker;
use super::expressions::Operand;
use super::function_index::FunctionIndex;
use crate::TextRange;
use crate::ir::walk::{self, Expr};
use crate::ir::{FunctionId, Node};

/// What a name inside a function stands for.
#[derive(Clone, Copy)]
pub(super) struct Local {
    pub(super) handle: Option<Expr>,
    pub(super) is_variable: bool,
    pub(super) is_constant: bool,
}

pub(super) struct FunctionLinker<'l, 'a> {
    pub(super) outer: &'l mut Linker<'a>,
    pub(super) id: FunctionId,
    pub(super) function: &'a Function,
    pub(super) index: FunctionIndex<'a>,
    pub(super) locals: FxHashMap<&'a str, Local>,
    /// Each declaration in scope, with what it hides.
    shadowed: Vec<(&'a str, Option<Local>)>,
}

impl<'l, 'a> FunctionLinker<'l, 'a> {
    pub(super) fn new(outer: &'l mut Linker<'a>, id: FunctionId) -> Self {
        let function = id.get(outer.module);
        let index = FunctionIndex::new(function);
        Self { outer, id, function, index, locals: FxHashMap::default(), shadowed: Vec::new() }
    }

    pub(super) fn link(mut self) {
        self.outer.cursor.eat(b'(');
        while !self.outer.cursor.at_end() && !self.outer.cursor.eat(b')') {
            self.outer.skip_attributes();
            let name = self.outer.cursor.word();
            let range = self.outer.cursor.advance();
            let handle = self.index.spanning(range);
            self.index.next_value(name, handle, false);
            self.place(handle, range);
            self.declare(name, Local { handle, is_variable: false, is_constant: false });
            self.outer.cursor.eat(b':');
            self.outer.type_name();
            self.outer.cursor.eat(b',');
        }
        while !self.outer.cursor.at_end() && !self.outer.cursor.is(b'{') {
            self.outer.mention();
        }
        self.block();
        self.place_leftovers();
    }

    pub(super) fn place(&mut self, handle: Option<Expr>, range: TextRange) {
        handle.inspect(|&handle| self.outer.links.place(self.id.expression(handle), range));
    }

    fn declare(&mut self, name: &'a str, local: Local) {
        self.shadowed.push((name, self.locals.insert(name, local)));
    }

    fn scoped(&mut self, body: impl FnOnce(&mut Self)) {
        let depth = self.shadowed.len();
        body(self);
        for (name, hidden) in self.shadowed.drain(depth..).rev() {
            match hidden {
                Some(local) => self.locals.insert(name, local),
                None => self.locals.remove(name),
            };
        }
    }

    fn block(&mut self) {
        self.outer.skip_attributes();
        self.outer.cursor.eat(b'{');
        self.scoped(|this| {
            while !this.outer.cursor.at_end() && !this.outer.cursor.eat(b'}') {
                let position = this.outer.cursor.position();
                this.statement();
                if this.outer.cursor.position() == position {
                    this.outer.cursor.advance();
                }
            }
        });
    }

    /// Gives the statements that start at `start` the text passed since, and returns that range.
    fn close_statement(&mut self, start: u32, operands: &[Operand]) -> TextRange {
        let range = self.outer.cursor.since(start);
        for (number, statement, _) in self.index.statements_at(start).to_vec() {
            if self.outer.links.is_placed(self.id.statement(number)) {
                continue;
            }
            self.outer.links.place(self.id.statement(number), range);
            let mut inputs = Vec::new();
            walk::statement_operands(statement, |_, &input| inputs.push(input));
            self.adopt(&inputs, operands);
        }
        range
    }

    fn statement(&mut self) {
        let attributed = self.outer.cursor.start();
        self.outer.skip_attributes();
        let start = self.outer.cursor.start();
        match self.outer.cursor.word() {
            "" if self.outer.cursor.is(b'{') => {
                self.outer.cursor.advance();
                self.close_statement(start, &[]);
                self.close_statement(attributed, &[]);
                self.outer.cursor.rewind_to(self.outer.cursor.position() - 1);
                self.block();
            }
            "" if self.outer.cursor.eat(b';') => {}
            "if" | "while" | "else" => self.conditional(start),
            "switch" => self.switch(start),
            "for" => self.scoped(|this| this.for_loop(start)),
            "loop" | "continuing" => {
                self.outer.cursor.advance();
                self.close_statement(start, &[]);
                self.block();
            }
            "return" | "break" | "continue" | "discard" | "const_assert" => {
                self.outer.cursor.advance();
                self.outer.cursor.eat_word("if");
                let value = (!self.outer.cursor.is(b';')).then(|| self.value());
                self.close_statement(start, value.as_slice());
            }
            _ => self.simple_statement(),
        }
    }

    fn conditional(&mut self, start: u32) {
        if self.outer.cursor.eat_word("else") && self.outer.cursor.word() != "if" {
            return self.block();
        }
        let is_loop = self.outer.cursor.word() == "while";
        self.outer.cursor.advance();
        let condition = if is_loop { self.loop_condition() } else { self.value() };
        self.close_statement(start, &[condition]);
        self.block();
    }

    /// naga turns it into `if condition {} else { break; }`.
    fn loop_condition(&mut self) -> Operand {
        let condition = self.value();
        self.close_statement(condition.outer.start, &[condition]);
        self.close_statement(condition.range.start, &[condition]);
        condition
    }

    fn switch(&mut self, start: u32) {
        self.outer.cursor.advance();
        let selector = self.value();
        self.close_statement(start, &[selector]);
        self.outer.skip_attributes();
        self.outer.cursor.eat(b'{');
        while !self.outer.cursor.at_end() && !self.outer.cursor.eat(b'}') {
            if self.outer.cursor.is(b'{') { self.block() } else { self.outer.cursor.skip_group() }
        }
    }

    fn for_loop(&mut self, start: u32) {
        let keyword = self.outer.cursor.position();
        self.outer.cursor.advance();
        self.outer.cursor.skip_group();
        self.close_statement(start, &[]);
        let body = self.outer.cursor.position();

        self.outer.cursor.rewind_to(keyword + 2);
        if !self.outer.cursor.is(b';') {
            self.simple_statement();
        }
        self.outer.cursor.eat(b';');
        if !self.outer.cursor.is(b';') {
            self.loop_condition();
        }
        self.outer.cursor.eat(b';');
        let update = self.outer.cursor.position();

        // The update is lowered after the body, and loads are claimed in that order.
        self.outer.cursor.rewind_to(body);
        self.block();
        let end = self.outer.cursor.position();
        self.outer.cursor.rewind_to(update);
        if !self.outer.cursor.is(b')') {
            self.simple_statement();
        }
        self.outer.cursor.rewind_to(end);
    }

    fn simple_statement(&mut self) {
        let start = self.outer.cursor.start();
        match self.outer.cursor.word() {
            keyword @ ("let" | "var" | "const") => self.declaration(keyword, start),
            "_" => {
                self.outer.cursor.advance_by(2);
                self.value();
            }
            _ => self.assignment_or_call(start),
        }
    }

    fn declaration(&mut self, keyword: &str, start: u32) {
        self.outer.cursor.advance();
        if self.outer.cursor.is(b'<') {
            self.outer.template();
        }
        let name = self.outer.cursor.word();
        let name_range = self.outer.cursor.advance();
        if self.outer.cursor.eat(b':') {
            self.outer.type_name();
        }
        let value = self.outer.cursor.eat(b'=').then(|| self.value());
        let seen = value.and_then(|value| value.handle);

        let handle = match keyword {
            "var" => self.index.variable_declared_at(start),
            "let" => {
                let is_constant = value.is_some_and(|value| value.is_constant);
                self.index.next_value(name, seen, is_constant).or(seen)
            }
            _ => seen,
        };
        match (handle.map(|handle| &self.function.expressions[handle]), value) {
            (Some(&Expression::LocalVariable(local)), _) if keyword == "var" => {
                self.place(handle, name_range);
                self.outer.links.place(Node::Local(self.id, local), name_range);
                self.adopt(self.function.local_variables[local].init.as_slice(), value.as_slice());
                self.close_statement(start, value.as_slice());
            }
            (_, Some(value)) => {
                self.adopt(handle.as_slice(), &[value]);
                self.place(handle, name_range);
            }
            _ => {}
        }
        self.declare(name, Local { handle, is_variable: keyword == "var", is_constant: keyword == "const" });
    }

    fn assignment_or_call(&mut self, start: u32) {
        let target = self.unary();
        let (operator_length, reads_target, has_value) = match self.outer.cursor.rest() {
            [b'=', ..] => (1, false, true),
            [b'+', b'+', ..] | [b'-', b'-', ..] => (2, true, false),
            [b'<' | b'>', _, b'=', ..] => (3, true, true),
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => (2, true, true),
            _ => return,
        };
        self.outer.cursor.advance_by(operator_length);
        let mut operands = vec![if reads_target { self.load(target) } else { target }];
        operands.extend(has_value.then(|| self.value()));

        let stored =
            self.index.statements_at(start).iter().rev().find_map(|(_, statement, _)| match statement {
                Statement::Store { value, .. } if reads_target => Some(*value),
                _ => None,
            });
        let range = self.close_statement(start, if reads_target { &[] } else { &operands });
        self.produce(stored, range, &operands);
    }

    /// What has no text of its own, such as the `1` of `i++`, belongs to the text that uses it.
    fn place_leftovers(&mut self) {
        let (id, function, links) = (self.id, self.function, &mut self.outer.links);
        walk::statements(&function.body, &mut |number, statement, span| {
            let node = id.statement(number);
            if !matches!(statement, Statement::Emit(_)) {
                links.place_if_missing(node, TextRange::from_span(span));
                let range = links.range(node);
                let mut inherit = |&handle: &Expr| links.place_if_missing(id.expression(handle), range);
                walk::statement_operands(statement, |_, operand| inherit(operand));
                walk::result(statement).map(inherit);
            }
        });
        for (handle, local) in function.local_variables.iter() {
            links.place_if_missing(
                Node::Local(id, handle),
                TextRange::from_span(function.local_variables.get_span(handle)),
            );
            let range = links.range(Node::Local(id, handle));
            local.init.inspect(|&init| links.place_if_missing(id.expression(init), range));
        }
        for (handle, expression) in function.expressions.iter().rev() {
            links.place_if_missing(
                id.expression(handle),
                TextRange::from_span(function.expressions.get_span(handle)),
            );
            let range = links.range(id.expression(handle));
            walk::operands(expression, |_, &operand| {
                let own = TextRange::from_span(function.expressions.get_span(operand));
                let inside = own.filter(|&own| range.is_some_and(|range| range.covers(own)));
                links.place_if_missing(id.expression(operand), inside.or(range));
                if matches!(function.expressions[operand], Expression::Literal(_))
                    && matches!(expression, Expression::Binary { .. })
                    && links.range(id.expression(operand)) == range
                {
                    links.disown_text(id.expression(operand));
                }
            });
        }
    }
}
