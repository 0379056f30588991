//! Everything printed is rows of tokens. The window colours them and the command line prints them.

use std::fmt::{Display, Write};
use std::ops::Range;

use crate::ir::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    Heading,
    Keyword,
    /// An opcode, a naga variant or a built-in function.
    Operation,
    Function,
    Name,
    Type,
    Number,
    String,
    /// Attributes and enumerants.
    Attribute,
    Punctuation,
    Comment,
}

/// What a token refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Node(Node),
    SpirvId(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub bytes: Range<usize>,
    pub role: Role,
    pub link: Option<Link>,
}

/// One line. Its tokens are in order and cover the whole text.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub text: String,
    pub tokens: Vec<Token>,
}

impl Row {
    pub fn clear(&mut self) {
        self.text.clear();
        self.tokens.clear();
    }

    pub fn push(&mut self, role: Role, text: &str) -> &mut Self {
        self.push_with(role, None, |out| out.push_str(text))
    }

    pub fn push_display(&mut self, role: Role, value: impl Display) -> &mut Self {
        self.push_with(role, None, |out| _ = write!(out, "{value}"))
    }

    pub fn push_link(&mut self, role: Role, text: &str, node: Node) -> &mut Self {
        self.push_with(role, Some(Link::Node(node)), |out| out.push_str(text))
    }

    pub fn push_with(
        &mut self,
        role: Role,
        link: Option<Link>,
        write: impl FnOnce(&mut String),
    ) -> &mut Self {
        let start = self.text.len();
        write(&mut self.text);
        self.tokens.push(Token { bytes: start..self.text.len(), role, link });
        self
    }

    pub fn space(&mut self) -> &mut Self {
        self.push(Role::Plain, " ")
    }

    pub fn append(&mut self, other: &Self) {
        for token in &other.tokens {
            self.push_with(token.role, token.link, |out| out.push_str(&other.text[token.bytes.clone()]));
        }
    }

    pub fn token_at(&self, byte: usize) -> Option<&Token> {
        self.tokens.iter().find(|token| token.bytes.contains(&byte))
    }
}
