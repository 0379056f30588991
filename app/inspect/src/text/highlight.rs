//! Colours for source text, from its tokens alone.

use super::lexer::{Kind, Lexer, Syntax};
use crate::{Role, Row, Source, TextRange};

pub struct Highlighting {
    tokens: Vec<(TextRange, Role)>,
}

impl Highlighting {
    /// For a translation, whose language its name tells.
    pub fn of(source: &Source) -> Self {
        Self::new(
            source.text(),
            crate::Language::from_path(&source.path).map_or(Syntax::C, crate::Language::syntax),
        )
    }

    pub(crate) fn new(text: &str, syntax: Syntax) -> Self {
        let mut tokens = Vec::new();
        let mut previous = Kind::Other;
        let mut lexer = Lexer::new(text, syntax).peekable();
        while let Some(token) = lexer.next() {
            let word = &text[token.range.bytes()];
            let is_called = lexer.peek().is_some_and(|next| next.kind == Kind::Symbol(b'('));
            let role = match token.kind {
                Kind::Comment => Role::Comment,
                Kind::Number => Role::Number,
                Kind::String => Role::String,
                Kind::Symbol(b'@' | b'#') => Role::Attribute,
                Kind::Symbol(_) => Role::Punctuation,
                Kind::Word if matches!(previous, Kind::Symbol(b'@' | b'#')) => Role::Attribute,
                Kind::Word if syntax == Syntax::Assembly => match previous {
                    Kind::Symbol(b'%') => Role::Name,
                    _ if word.starts_with("Op") => Role::Operation,
                    _ => Role::Attribute,
                },
                Kind::Word if syntax == Syntax::C && is_c_keyword(word) => Role::Keyword,
                Kind::Word if syntax == Syntax::C && is_c_type(word) => Role::Type,
                Kind::Word if previous == Kind::Symbol(b'.') => Role::Plain,
                Kind::Word if matches!(word, "true" | "false") => Role::Number,
                Kind::Word if syntax == Syntax::Wgsl && is_keyword(word) => Role::Keyword,
                Kind::Word if is_type(word) && (syntax == Syntax::Wgsl || !is_called) => Role::Type,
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
    const KEYWORDS: [&str; 25] = [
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
        "import",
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

fn is_c_keyword(word: &str) -> bool {
    const KEYWORDS: &str = "attribute break buffer case cbuffer const constant continue default device discard \
        do else flat for groupshared highp if in inout layout lowp mediump nointerpolation out precision \
        readonly register return shared static struct switch thread typedef uniform using varying while writeonly";
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

fn is_c_type(word: &str) -> bool {
    let base = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
    let handle = word.trim_start_matches(['i', 'u']).strip_prefix("sampler").or(word.strip_prefix("image"));
    [
        "void", "bool", "int", "uint", "float", "half", "double", "vec", "ivec", "uvec", "bvec", "dvec",
        "mat", "dmat",
    ]
    .contains(&base)
        || handle.is_some_and(|shape| shape.starts_with(['1', '2', '3', 'C', 'B']))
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
