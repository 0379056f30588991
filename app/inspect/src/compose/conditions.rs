//! WESL's conditions around several declarations, `@if(A) { … }`, which the wesl crate's parser lacks.

use std::collections::BTreeMap;

use crate::text::{Lexer, Syntax};

/// Blanks out the conditions at module scope, and what they leave out. Every offset stays.
pub(super) fn resolve_blocks(text: &str, flags: &BTreeMap<String, String>) -> String {
    let ranges: Vec<_> = Lexer::new(text, Syntax::Wgsl).ranges().collect();
    let words: Vec<_> = ranges.iter().map(|range| &text[range.bytes()]).collect();
    let mut resolver = Resolver { words: &words, flags, next: 0, is_dropped: vec![false; words.len()] };
    resolver.declarations();
    let mut bytes = text.as_bytes().to_vec();
    for (range, _) in ranges.iter().zip(resolver.is_dropped).filter(|&(_, is_dropped)| is_dropped) {
        bytes[range.bytes()].fill(b' ');
    }
    String::from_utf8(bytes).unwrap_or_default()
}

struct Resolver<'a> {
    words: &'a [&'a str],
    flags: &'a BTreeMap<String, String>,
    next: usize,
    is_dropped: Vec<bool>,
}

impl Resolver<'_> {
    fn word(&self, ahead: usize) -> &str {
        self.words.get(self.next + ahead).copied().unwrap_or_default()
    }

    fn take(&mut self, word: &str) -> bool {
        let is_there = self.word(0) == word;
        self.next += usize::from(is_there);
        is_there
    }

    fn drop_from(&mut self, start: usize) {
        self.is_dropped[start..self.next.min(self.words.len())].fill(true);
    }

    fn declarations(&mut self) {
        let mut chain_is_settled = false;
        while !["", "}"].contains(&self.word(0)) {
            let start = self.next;
            if self.word(0) != "@" || !["if", "elif", "else"].contains(&self.word(1)) {
                self.skip_declaration();
                continue;
            }
            chain_is_settled &= self.word(1) != "if";
            let is_else = self.word(1) == "else";
            self.next += 2;
            let is_active = (is_else || self.operand()) && !chain_is_settled;
            chain_is_settled |= is_active;
            let is_block = self.take("{");
            self.drop_from(start);
            if is_block {
                self.declarations()
            } else {
                self.skip_declaration()
            }
            let end = self.next;
            _ = is_block && self.take("}");
            self.drop_from(if is_active { end } else { start });
        }
    }

    fn skip_declaration(&mut self) {
        let (is_import, mut depth) = (self.word(0) == "import" || self.word(2) == "import", 0);
        while !self.word(0).is_empty() {
            depth += i32::from(self.word(0) == "{") - i32::from(self.word(0) == "}");
            let is_last = depth <= 0 && (self.word(0) == ";" || self.word(0) == "}" && !is_import);
            self.next += 1;
            if is_last {
                _ = self.take(";");
                return;
            }
        }
    }

    fn operand(&mut self) -> bool {
        if self.take("!") {
            return !self.operand();
        } else if !self.take("(") {
            let is_set = self.word(0) == "true" || self.flags.contains_key(self.word(0));
            self.next = (self.next + 1).min(self.words.len());
            return is_set;
        }
        // WGSL does not mix the two operators without brackets.
        let mut value = self.operand();
        while let operator @ ("&" | "|") = self.word(0) {
            let is_and = operator == "&";
            self.next = (self.next + 2).min(self.words.len());
            let other = self.operand();
            value = if is_and { value && other } else { value || other };
        }
        _ = self.take(")");
        value
    }
}
