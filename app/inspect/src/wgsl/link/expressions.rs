//! Links expressions, mirroring naga's lowering of each form.

use naga::{AddressSpace, Expression, TypeInner};

use super::statements::FunctionLinker;
use crate::TextRange;
use crate::ir::walk::{self, Expr};
use crate::text::Kind;

/// A piece of text that has a value or names a place.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub(super) range: TextRange,
    /// With any parentheses around it.
    pub(super) outer: TextRange,
    /// Absent where naga folded it away.
    pub(super) handle: Option<Expr>,
    /// Whether using it as a value makes a load.
    is_reference: bool,
    is_pointer: bool,
    pub(super) is_constant: bool,
}

/// The binding power and the length of the binary operator that `text` starts with.
fn binary_operator(text: &[u8]) -> Option<(u8, usize)> {
    Some(match text {
        [b'|', b'|', ..] => (1, 2),
        [b'&', b'&', ..] => (2, 2),
        [b'|', ..] => (3, 1),
        [b'^', ..] => (4, 1),
        [b'&', ..] => (5, 1),
        [b'=' | b'!', b'=', ..] => (6, 2),
        [b'<', b'<', ..] | [b'>', b'>', ..] => (8, 2),
        [b'<' | b'>', b'=', ..] => (7, 2),
        [b'<' | b'>', ..] => (7, 1),
        [b'+' | b'-', ..] => (9, 1),
        [b'*' | b'/' | b'%', ..] => (10, 1),
        _ => return None,
    })
}

const STRONGEST_SHORT_CIRCUIT: u8 = 2;

impl FunctionLinker<'_, '_> {
    pub(super) fn value(&mut self) -> Operand {
        let operand = self.binary(0);
        self.load(operand)
    }

    /// WGSL's load rule.
    pub(super) fn load(&mut self, operand: Operand) -> Operand {
        if !operand.is_reference {
            return operand;
        }
        let handle = operand.handle.and_then(|pointer| self.index.next_load(pointer));
        self.place(handle, operand.range);
        Operand { handle, is_reference: false, is_pointer: false, ..operand }
    }

    /// Records that the text at `range`, made of `parts`, became `handle`.
    pub(super) fn produce(&mut self, handle: Option<Expr>, range: TextRange, parts: &[Operand]) -> Operand {
        self.place(handle, range);
        if let Some(handle) = handle {
            let mut inputs = Vec::new();
            walk::operands(&self.function.expressions[handle], |_, &input| inputs.push(input));
            self.adopt(&inputs, parts);
        }
        let is_constant = parts.iter().all(|part| part.is_constant);
        Operand { range, outer: range, handle, is_reference: false, is_pointer: false, is_constant }
    }

    /// Gives the inputs that have no text yet to the parts that they must have come from.
    pub(super) fn adopt(&mut self, inputs: &[Expr], parts: &[Operand]) {
        let is_placed = |this: &Self, input| this.outer.links.is_placed(this.id.expression(input));
        if inputs.iter().all(|&input| is_placed(self, input)) {
            return;
        }
        let mut spare =
            parts.iter().filter(|part| part.handle.is_none_or(|handle| !inputs.contains(&handle)));
        for &input in inputs {
            if !is_placed(self, input)
                && let Some(part) = spare.next()
            {
                match self.function.expressions[input] {
                    // `v * s` for a scalar `s`: a click on `s` still means the scalar.
                    Expression::Splat { value, .. } if part.handle == Some(value) => {
                        self.outer.links.place_if_missing(self.id.expression(input), Some(part.range));
                    }
                    _ => self.place(Some(input), part.range),
                }
            }
        }
    }

    fn binary(&mut self, weakest: u8) -> Operand {
        let mut left = self.unary();
        while let Some((power, length)) = binary_operator(self.outer.cursor.rest())
            && power > weakest
        {
            self.outer.cursor.advance_by(length);
            left = self.load(left);
            let right = self.binary(power);
            let right = self.load(right);
            let range = TextRange { start: left.outer.start, end: right.outer.end };
            let handle = self.index.spanning(range);
            let is_variable =
                |handle| matches!(self.function.expressions[handle], Expression::LocalVariable(_));
            left = if power <= STRONGEST_SHORT_CIRCUIT && handle.is_some_and(is_variable) {
                self.short_circuit(handle, range)
            } else {
                self.produce(handle, range, &[left, right])
            };
        }
        left
    }

    /// naga computes `a && b` into a variable, under an `if`.
    fn short_circuit(&mut self, variable: Option<Expr>, range: TextRange) -> Operand {
        for &(number, _, span) in self.index.statements_at(range.start) {
            if span == range {
                self.outer.links.place_if_missing(self.id.statement(number), Some(range));
            }
        }
        Operand { is_reference: true, is_constant: false, ..self.produce(variable, range, &[]) }
    }

    pub(super) fn unary(&mut self) -> Operand {
        let Kind::Symbol(symbol @ (b'-' | b'!' | b'~' | b'*' | b'&')) = self.outer.cursor.kind() else {
            return self.postfix();
        };
        let start = self.outer.cursor.advance().start;
        let mut inner = self.unary();
        let range = self.outer.cursor.since(start);
        if symbol != b'&' {
            inner = self.load(inner);
        }
        if matches!(symbol, b'*' | b'&') {
            self.place(inner.handle, range);
            return Operand {
                range,
                outer: range,
                is_reference: symbol == b'*',
                is_pointer: symbol == b'&',
                ..inner
            };
        }
        self.produce(self.index.spanning(range), range, &[inner])
    }

    fn postfix(&mut self) -> Operand {
        let mut base = self.primary();
        loop {
            let mut index = None;
            if self.outer.cursor.eat(b'[') {
                index = Some(self.value());
                self.outer.cursor.eat(b']');
            } else if self.outer.cursor.eat(b'.') {
                self.outer.cursor.advance();
            } else {
                return base;
            }
            let range = self.outer.cursor.since(base.outer.start);
            let handle = self.index.spanning(range);
            base.is_reference |= base.is_pointer;
            if handle
                .is_some_and(|handle| matches!(self.function.expressions[handle], Expression::Swizzle { .. }))
            {
                base = self.load(base);
            }
            let access = match index {
                Some(index) => self.produce(handle, range, &[base, index]),
                None => self.produce(handle, range, &[base]),
            };
            base = Operand { is_reference: base.is_reference, ..access };
        }
    }

    fn primary(&mut self) -> Operand {
        let start = self.outer.cursor.start();
        if self.outer.cursor.eat(b'(') {
            let inner = self.binary(0);
            self.outer.cursor.eat(b')');
            return Operand { outer: self.outer.cursor.since(start), ..inner };
        }
        let word = self.outer.cursor.word();
        if let Some(&local) = self.locals.get(word) {
            let range = self.outer.cursor.advance();
            let used = self.produce(None, range, &[]);
            // A use of a constant that naga converts or copies has a node of its own.
            let handle = local.handle.or_else(|| self.index.spanning(range));
            self.place(handle, range);
            let is_pointer = !local.is_variable && handle.is_some_and(|handle| self.is_pointer(handle));
            let is_constant = local.is_constant;
            return Operand { handle, is_reference: local.is_variable, is_pointer, is_constant, ..used };
        }

        let is_value = self.outer.names.get(word).is_some_and(|name| name.is_value);
        if !is_value && !matches!(word, "" | "true" | "false") {
            self.outer.cursor.advance();
            return self.call(start);
        }
        self.outer.mention();
        let range = self.outer.cursor.since(start);
        let mut operand = self.produce(self.index.spanning(range), range, &[]);
        if let Some(&Expression::GlobalVariable(global)) =
            operand.handle.map(|handle| &self.function.expressions[handle])
        {
            operand.is_constant = false;
            operand.is_reference = self.outer.module.global_variables[global].space != AddressSpace::Handle;
        }
        operand
    }

    fn call(&mut self, start: u32) -> Operand {
        let name = self.outer.cursor.since(start);
        if self.outer.cursor.is(b'<') {
            self.outer.template();
        }
        let callee = self.outer.cursor.since(start);
        let mut arguments = Vec::new();
        if self.outer.cursor.eat(b'(') {
            while !self.outer.cursor.at_end() && !self.outer.cursor.eat(b')') {
                arguments.push(self.value());
                self.outer.cursor.eat(b',');
            }
        }
        let range = self.outer.cursor.since(start);
        let mut handle = [range, callee, name].into_iter().find_map(|range| self.index.spanning(range));
        let mut is_constant = true;

        for (number, statement, span) in self.index.statements_at(start).to_vec() {
            if !matches!(statement, naga::Statement::If { .. })
                && (span == name || span == callee || span.covers(range))
            {
                let is_call =
                    !matches!(statement, naga::Statement::Store { .. }) || span.end <= range.end + 1;
                if !is_call || self.outer.links.is_placed(self.id.statement(number)) {
                    continue;
                }
                let mut inputs = Vec::new();
                walk::statement_operands(statement, |_, &input| inputs.push(input));
                if walk::result(statement).is_some() || inputs.iter().all(|&input| Some(input) != handle) {
                    self.outer.links.place(self.id.statement(number), range);
                    self.adopt(&inputs, &arguments);
                    handle = walk::result(statement).copied().or(handle);
                    is_constant = false;
                }
            }
        }
        if let (None, &[argument]) = (handle, arguments.as_slice())
            && is_constant
            && !argument.is_constant
        {
            // `atomicLoad(&a)` is a plain load, and `f32(x)` of an `f32` is `x` itself.
            let whole = Operand { range, outer: range, is_reference: argument.is_pointer, ..argument };
            return self.load(whole);
        }
        let result = self.produce(handle, range, &arguments);
        Operand { is_constant: is_constant && result.is_constant, ..result }
    }

    fn is_pointer(&self, handle: Expr) -> bool {
        let module = self.outer.module;
        match self.function.expressions[walk::access_root(&self.function.expressions, handle)] {
            Expression::LocalVariable(_) => true,
            Expression::GlobalVariable(global) => {
                module.global_variables[global].space != AddressSpace::Handle
            }
            Expression::FunctionArgument(index) => {
                matches!(
                    module.types[self.function.arguments[index as usize].ty].inner,
                    TypeInner::Pointer { .. }
                )
            }
            _ => false,
        }
    }
}
