//! Colours for WGSL source, from its tokens alone.

use super::lexer::{Kind, Lexer};
use crate::{Role, Row, Source, TextRange};

pub struct Highlighting {
    tokens: Vec<(TextRange, Role)>,
}

impl Highlighting {
    pub(crate) fn new(text: &str) -> Self {
        let mut tokens = Vec::new();
        let mut previous = Kind::Other;
        let mut lexer = Lexer::new(text).peekable();
        while let Some(token) = lexer.next() {
            let word = &text[token.range.bytes()];
            let is_called = lexer.peek().is_some_and(|next| next.kind == Kind::Symbol(b'('));
            let role = match token.kind {
                Kind::Comment => Role::Comment,
                Kind::Number => Role::Number,
                Kind::Symbol(b'@') => Role::Attribute,
                Kind::Symbol(_) => Role::Punctuation,
                Kind::Word if previous == Kind::Symbol(b'@') => Role::Attribute,
                Kind::Word if previous == Kind::Symbol(b'.') => Role::Plain,
                Kind::Word if matches!(word, "true" | "false") => Role::Number,
                Kind::Word if is_keyword(word) => Role::Keyword,
                Kind::Word if is_type(word) => Role::Type,
                Kind::Word if is_called => Role::Function,
                Kind::Word | Kind::Other => Role::Plain,
            };
            tokens.push((token.range, role));
            previous = token.kind;
        }
        Self { tokens }
    }

    /// Writes a line, counted from 0, so that the row's bytes are the line's bytes.
    pub fn write_line(&self, source: &Source, index: usize, row: &mut Row) {
        let line = source.line_range(index);
        let first = self.tokens.partition_point(|(range, _)| range.end <= line.start);
        let mut written = line.start;
        for &(range, role) in self.tokens[first..].iter().take_while(|(range, _)| range.start < line.end) {
            let visible = TextRange { start: range.start.max(line.start), end: range.end.min(line.end) };
            if written < visible.start {
                row.push(Role::Plain, source.slice(TextRange { start: written, end: visible.start }));
            }
            row.push(role, source.slice(visible));
            written = visible.end;
        }
        row.push(Role::Plain, source.slice(TextRange { start: written, end: line.end }));
    }
}

fn is_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 24] = [
        "alias",
        "break",
        "case",
        "const",
        "const_assert",
        "continue",
        "continuing",
        "default",
        "diagnostic",
        "discard",
        "else",
        "enable",
        "fn",
        "for",
        "if",
        "let",
        "loop",
        "override",
        "requires",
        "return",
        "struct",
        "switch",
        "var",
        "while",
    ];
    KEYWORDS.contains(&word)
}

/// Built-in types, and by convention names in camel case.
fn is_type(word: &str) -> bool {
    match word.as_bytes() {
        [b'f' | b'i' | b'u', width @ ..] => matches!(width, b"16" | b"32" | b"64"),
        [b'v', b'e', b'c', b'2'..=b'4', suffix @ ..]
        | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4', suffix @ ..] => {
            matches!(suffix, b"" | b"f" | b"h" | b"i" | b"u")
        }
        [b'A'..=b'Z', rest @ ..] => rest.iter().any(u8::is_ascii_lowercase),
        _ => {
            let shapes = ["1d", "2d", "3d", "cube", "depth_", "storage_", "multisampled_", "external"];
            let shape = word.strip_prefix("texture_").unwrap_or_default();
            shapes.iter().any(|start| shape.starts_with(start))
                || ["bool", "array", "binding_array", "atomic", "ptr", "sampler", "sampler_comparison"]
                    .contains(&word)
        }
    }
}
