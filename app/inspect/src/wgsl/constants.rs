//! Counts the values in constants before naga builds them. It copies a constant wherever one is used,
//! so thirty lines of `const b = array(a, a);` would fill the memory.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::Cursor;
use crate::limits;
use crate::text::{Excess, Kind};

#[derive(Clone, Copy)]
enum Constant {
    /// Declarations at module scope come in any order.
    DeclaredAt(usize),
    Values(u64),
}

struct Counter<'a> {
    cursor: Cursor<'a>,
    constants: FxHashMap<&'a str, Constant>,
    /// The types whose constructors keep all their arguments.
    aggregates: FxHashSet<&'a str>,
}

pub(super) fn check(text: &str) -> Result<(), Excess> {
    if !text.contains("const") {
        return Ok(());
    }
    let aggregates = FxHashSet::from_iter(["array"]);
    let mut counter = Counter { cursor: Cursor::new(text), constants: FxHashMap::default(), aggregates };
    counter.collect_names();
    counter.count_uses()
}

impl<'a> Counter<'a> {
    fn collect_names(&mut self) {
        while !self.cursor.at_end() {
            if self.cursor.eat_word("const") {
                self.constants.insert(self.cursor.word(), Constant::DeclaredAt(self.cursor.position()));
            } else if self.cursor.eat_word("struct") || self.cursor.eat_word("alias") {
                self.aggregates.insert(self.cursor.word());
            } else {
                self.cursor.skip_group();
            }
        }
        self.cursor.rewind_to(0);
    }

    fn count_uses(&mut self) -> Result<(), Excess> {
        let mut copied = 0_u64;
        while !self.cursor.at_end() {
            let is_declaration = self.cursor.eat_word("const");
            let name = self.cursor.word();
            if is_declaration {
                let values = self.declaration(self.cursor.position());
                self.constants.insert(name, Constant::Values(values));
            }
            let (values, range) = (self.values_of(name).unwrap_or(0), self.cursor.advance());
            copied = copied.saturating_add(values);
            let message = if values > limits::CONSTANT_VALUES {
                format!("this constant holds more than the limit of {} values", limits::CONSTANT_VALUES)
            } else if copied > limits::COPIED_VALUES {
                format!(
                    "the uses of constants add up to more than the limit of {} values",
                    limits::COPIED_VALUES
                )
            } else {
                continue;
            };
            return Err(Excess { message, range });
        }
        Ok(())
    }

    fn values_of(&mut self, name: &'a str) -> Option<u64> {
        Some(match *self.constants.get(name)? {
            Constant::Values(values) => values,
            Constant::DeclaredAt(position) => {
                // A cycle is for naga to report.
                self.constants.insert(name, Constant::Values(1));
                let values = self.declaration(position);
                self.constants.insert(name, Constant::Values(values));
                values
            }
        })
    }

    /// Leaves the cursor where it was.
    fn declaration(&mut self, position: usize) -> u64 {
        let before = self.cursor.position();
        self.cursor.rewind_to(position);
        while !self.is_at_boundary() && !self.cursor.eat(b'=') {
            self.cursor.advance();
        }
        let values = self.expression();
        self.cursor.rewind_to(before);
        values
    }

    fn is_at_boundary(&self) -> bool {
        self.cursor.at_end() || self.cursor.is(b';') || self.cursor.word() == "const"
    }

    /// An operator's result is no larger than its largest operand.
    fn expression(&mut self) -> u64 {
        let mut largest = 1;
        while !self.is_at_boundary() && !self.cursor.is(b',') && !self.cursor.is(b')') {
            let values = self.operand();
            let is_a_part = self.cursor.is(b'[') || self.cursor.is(b'.');
            largest = largest.max(if is_a_part { 1 } else { values });
        }
        largest
    }

    fn operand(&mut self) -> u64 {
        let word = self.cursor.word();
        let is_aggregate = self.aggregates.contains(word);
        if is_aggregate {
            self.cursor.advance();
            self.skip_template();
        }
        if !self.cursor.eat(b'(') {
            self.cursor.advance_by(usize::from(!is_aggregate));
            return self.values_of(word).unwrap_or(1);
        }
        let mut values = 0_u64;
        while !self.is_at_boundary() && !self.cursor.eat(b')') {
            let argument = self.expression();
            values = if is_aggregate { values.saturating_add(argument) } else { values.max(argument) };
            self.cursor.eat(b',');
        }
        values
    }

    fn skip_template(&mut self) {
        let mut depth = 0;
        while !self.is_at_boundary() && (depth > 0 || self.cursor.is(b'<')) {
            match self.cursor.kind() {
                Kind::Symbol(b'<') if self.cursor.is_pair(b"<<") => self.cursor.advance_by(1),
                Kind::Symbol(b'<') => depth += 1,
                Kind::Symbol(b'>') => depth -= 1,
                _ => {}
            }
            self.cursor.skip_group();
        }
    }
}
