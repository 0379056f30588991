//! Splits source text into tokens. It accepts any text, since broken files are coloured too.

use crate::TextRange;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Number,
    /// One character. Whether `>>` is one operator or two brackets is for the parser to say.
    Symbol(u8),
    Comment,
    String,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Wgsl,
    /// GLSL and HLSL.
    C,
    Assembly,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lexeme {
    pub(crate) kind: Kind,
    pub(crate) range: TextRange,
}

pub(crate) struct Lexer<'a> {
    text: &'a str,
    syntax: Syntax,
    offset: usize,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a str, syntax: Syntax) -> Self {
        Self { text, syntax, offset: 0 }
    }

    /// The text of each token, without comments.
    pub(crate) fn words(self) -> impl Iterator<Item = &'a str> {
        let text = self.text;
        self.ranges().map(|range| &text[range.bytes()])
    }

    /// The place of each token, without comments.
    pub(crate) fn ranges(self) -> impl Iterator<Item = TextRange> {
        self.code().map(|token| token.range)
    }

    /// Without comments.
    pub(crate) fn code(self) -> impl Iterator<Item = Lexeme> {
        self.filter(|token| token.kind != Kind::Comment)
    }
}

impl Iterator for Lexer<'_> {
    type Item = Lexeme;

    fn next(&mut self) -> Option<Lexeme> {
        let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}');
        let mut rest = self.text[self.offset..].trim_ascii_start();
        if !rest.as_bytes().first()?.is_ascii_graphic() {
            rest = rest.trim_start_matches(is_blank);
        }
        let first = rest.chars().next()?;
        let until = |found: Option<usize>| found.unwrap_or(rest.len());
        let (kind, length) = match rest.as_bytes() {
            [b';', ..] if self.syntax == Syntax::Assembly => (Kind::Comment, until(rest.find('\n'))),
            [b'"', ..] => (Kind::String, string_length(rest.as_bytes(), self.syntax == Syntax::Assembly)),
            [b'/', b'/', ..] => (Kind::Comment, until(rest.find(is_line_break))),
            [b'/', b'*', ..] => {
                (Kind::Comment, block_comment_length(rest.as_bytes(), self.syntax == Syntax::Wgsl))
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(rest.as_bytes())),
            _ if first == '_' || unicode_ident::is_xid_start(first) => {
                (Kind::Word, until(rest.find(|c| !unicode_ident::is_xid_continue(c))))
            }
            _ if first.is_ascii_punctuation() => (Kind::Symbol(first as u8), 1),
            _ => (Kind::Other, first.len_utf8()),
        };
        let start = self.text.len() - rest.len();
        self.offset = start + length;
        Some(Lexeme { kind, range: TextRange::new(start, self.offset) })
    }
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn string_length(bytes: &[u8], spans_lines: bool) -> usize {
    let mut is_escaped = true;
    let ends = |&byte: &u8| {
        let was_escaped = is_escaped;
        is_escaped = byte == b'\\' && !was_escaped;
        byte == b'"' && !was_escaped || byte == b'\n' && !spans_lines
    };
    bytes.iter().position(ends).map_or(bytes.len(), |end| end + usize::from(bytes[end] == b'"'))
}

fn block_comment_length(bytes: &[u8], nests: bool) -> usize {
    let (mut depth, mut offset) = (0, 0);
    while offset < bytes.len() {
        match bytes[offset..] {
            [b'/', b'*', ..] if nests || depth == 0 => (depth, offset) = (depth + 1, offset + 2),
            [b'*', b'/', ..] if depth == 1 => return offset + 2,
            [b'*', b'/', ..] => (depth, offset) = (depth - 1, offset + 2),
            _ => offset += 1,
        }
    }
    bytes.len()
}

fn number_length(bytes: &[u8]) -> usize {
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let continues = |index: usize| match bytes[index] {
        b'+' | b'-' => bytes[index - 1].to_ascii_lowercase() == exponent,
        byte => byte == b'.' || byte.is_ascii_alphanumeric(),
    };
    (1..bytes.len()).find(|&index| !continues(index)).unwrap_or(bytes.len())
}
