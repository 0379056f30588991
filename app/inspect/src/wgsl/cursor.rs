//! A place in the tokens of a file, without its comments.

use crate::TextRange;
use crate::text::{Kind, Lexeme, Lexer, Syntax};

pub(super) struct Cursor<'a> {
    text: &'a str,
    tokens: Vec<Lexeme>,
    position: usize,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, tokens: Lexer::new(text, Syntax::Wgsl).code().collect(), position: 0 }
    }

    fn token(&self, position: usize) -> Lexeme {
        let end = Lexeme { kind: Kind::Other, range: TextRange::new(self.text.len(), self.text.len()) };
        self.tokens.get(position).copied().unwrap_or(end)
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    pub(super) fn rewind_to(&mut self, position: usize) {
        self.position = position;
    }

    pub(super) fn at_end(&self) -> bool {
        self.position >= self.tokens.len()
    }

    pub(super) fn kind(&self) -> Kind {
        self.token(self.position).kind
    }

    /// The current token if it is a word, and otherwise nothing.
    pub(super) fn word(&self) -> &'a str {
        let token = self.token(self.position);
        if token.kind == Kind::Word { &self.text[token.range.bytes()] } else { "" }
    }

    pub(super) fn is(&self, symbol: u8) -> bool {
        self.kind() == Kind::Symbol(symbol)
    }

    pub(super) fn follows(&self, symbol: u8) -> bool {
        self.token(self.position.wrapping_sub(1)).kind == Kind::Symbol(symbol)
    }

    pub(super) fn precedes(&self, symbol: u8) -> bool {
        self.token(self.position + 1).kind == Kind::Symbol(symbol)
    }

    /// The text from the current token on, for operators of several characters.
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.start() as usize..]
    }

    pub(super) fn is_pair(&self, symbols: &[u8; 2]) -> bool {
        self.rest().starts_with(symbols)
    }

    pub(super) fn start(&self) -> u32 {
        self.token(self.position).range.start
    }

    /// From `start` to the end of the last token passed.
    pub(super) fn since(&self, start: u32) -> TextRange {
        TextRange { start, end: self.token(self.position.saturating_sub(1)).range.end.max(start) }
    }

    pub(super) fn advance(&mut self) -> TextRange {
        self.position += 1;
        self.token(self.position - 1).range
    }

    pub(super) fn advance_by(&mut self, tokens: usize) {
        self.position += tokens;
    }

    pub(super) fn eat(&mut self, symbol: u8) -> bool {
        let found = self.is(symbol);
        self.position += usize::from(found);
        found
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        self.position += usize::from(found);
        found
    }

    pub(super) fn eat_name(&mut self) -> Option<&'a str> {
        let name = Some(self.word()).filter(|word| !word.is_empty())?;
        self.position += 1;
        Some(name)
    }

    /// Passes one token, or everything up to its partner if it opens a bracket.
    pub(super) fn skip_group(&mut self) {
        let mut depth = 0;
        while !self.at_end() {
            match self.kind() {
                Kind::Symbol(b'(' | b'[' | b'{') => depth += 1,
                Kind::Symbol(b')' | b']' | b'}') => depth -= 1,
                _ => {}
            }
            self.position += 1;
            if depth <= 0 {
                return;
            }
        }
    }
}
