//! Finds text that is too deep for a compiler's recursion. A stack overflow cannot be caught.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Kind, Lexer, Syntax};
use crate::{Diagnostic, Location, Source, TextRange, limits};

/// The token at which a text goes past a limit.
#[derive(Serialize, Deserialize)]
pub(crate) struct Excess {
    pub(crate) message: String,
    pub(crate) range: TextRange,
}

impl Excess {
    pub(crate) fn in_source(self, source: &Arc<Source>) -> Diagnostic {
        Diagnostic::limit(self.message).at(Some(Location::new(source, self.range)))
    }
}

/// How deep the syntax tree is so far, inside one open bracket.
#[derive(Clone, Copy, Default)]
struct Level {
    outside: usize,
    branches: usize,
    operators: usize,
}

impl Level {
    fn depth(self) -> usize {
        self.outside + self.branches + self.operators
    }
}

pub(crate) fn check_nesting(text: &str, syntax: Syntax, longest_chain: usize) -> Result<(), Excess> {
    let (mut level, mut open) = (Level::default(), Vec::new());
    let mut tokens = Lexer::new(text, syntax).code().peekable();
    while let Some(token) = tokens.next() {
        match token.kind {
            Kind::Symbol(opener @ (b'(' | b'[' | b'{')) => {
                level.operators += usize::from(opener == b'[');
                open.push(level);
                level = Level { outside: level.depth(), ..Level::default() };
            }
            Kind::Symbol(b')' | b']') => level = open.pop().unwrap_or_default(),
            Kind::Symbol(end @ (b'}' | b';')) => {
                if end == b'}' {
                    level = open.pop().unwrap_or_default();
                }
                let continues = tokens.peek().is_some_and(|next| &text[next.range.bytes()] == "else");
                (level.branches, level.operators) = (if continues { level.branches + 1 } else { 0 }, 0);
            }
            Kind::Symbol(b',') => level.operators = 0,
            Kind::Symbol(b'@' | b':' | b'#') => {}
            Kind::Symbol(_) => level.operators += 1,
            // These nest without braces.
            Kind::Word if matches!(&text[token.range.bytes()], "if" | "for" | "while" | "do") => {
                level.operators += 1
            }
            _ => {}
        }
        let message = if open.len() > limits::NESTING {
            format!("brackets are nested more deeply than the limit of {}", limits::NESTING)
        } else if level.depth() > longest_chain {
            format!("this chain is longer than the limit of {longest_chain} operations")
        } else {
            continue;
        };
        return Err(Excess { message, range: token.range });
    }
    Ok(())
}
