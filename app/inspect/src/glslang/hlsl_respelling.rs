//! What glslang gets right only when it is spelled otherwise. No macro can reach these.

use crate::TextRange;
use crate::text::{Edit, Lexer, Syntax};

struct Tokens<'a> {
    text: &'a str,
    ranges: Vec<TextRange>,
}

/// `object.method(arguments)`, by the indices of its tokens.
struct Call {
    object: usize,
    /// The opening parenthesis, each comma between arguments, and the closing one.
    separators: Vec<usize>,
}

/// In the order of the text.
pub(super) fn edits(text: &str) -> Vec<Edit> {
    let tokens = Tokens { text, ranges: Lexer::new(text, Syntax::C).ranges().collect() };
    let mut edits = Vec::new();
    for at in 0..tokens.ranges.len() {
        let found = match tokens.word(at) {
            "Load" | "Store" if tokens.word(at + 1) == "<" => tokens.typed_access(at),
            "Load" | "Sample" | "SampleLevel" => tokens.sparse_read(at),
            _ => tokens.swizzled_integer(at).or_else(|| tokens.integer_as_matrix(at)),
        };
        edits.extend(found.into_iter().flatten());
    }
    edits.sort_by_key(|edit| edit.range.start);
    edits
}

impl Tokens<'_> {
    fn word(&self, at: usize) -> &str {
        self.ranges.get(at).map_or("", |range| &self.text[range.bytes()])
    }

    fn replace(&self, first: usize, last: usize, text: String) -> Edit {
        Edit { range: TextRange { start: self.ranges[first].start, end: self.ranges[last].end }, text }
    }

    fn call(&self, method: usize, open: usize) -> Option<Call> {
        let object = method.checked_sub(2)?;
        let is_variable = self.word(object).starts_with(|c: char| c.is_alphabetic() || c == '_')
            && object.checked_sub(1).is_none_or(|before| self.word(before) != ".");
        if !is_variable || self.word(method - 1) != "." || self.word(open) != "(" {
            return None;
        }
        let (mut separators, mut depth) = (vec![open], 0);
        for at in open + 1..self.ranges.len() {
            match self.word(at) {
                "(" | "[" => depth += 1,
                ")" if depth == 0 => {
                    return Some(Call { object, separators: [separators, vec![at]].concat() });
                }
                ")" | "]" => depth -= 1,
                "," if depth == 0 => separators.push(at),
                ";" => break,
                _ => {}
            }
        }
        None
    }

    fn argument(&self, call: &Call, index: usize) -> String {
        let [before, after] = [index, index + 1].map(|index| self.ranges[call.separators[index]]);
        self.text[before.end as usize..after.start as usize].to_owned()
    }

    /// `1.xxx`
    fn swizzled_integer(&self, at: usize) -> Option<Vec<Edit>> {
        let (digits, swizzle) = self.word(at).split_once('.')?;
        let is_it = digits.parse::<u32>().is_ok()
            && !swizzle.is_empty()
            && swizzle.bytes().all(|letter| b"xr".contains(&letter));
        is_it.then(|| vec![self.replace(at, at, format!("({digits}).{swizzle}"))])
    }

    /// `(float4x4)0`, which glslang fills with garbage.
    fn integer_as_matrix(&self, at: usize) -> Option<Vec<Edit>> {
        let [b'2'..=b'4', b'x', b'2'..=b'4'] =
            self.word(at).strip_prefix("float").or(self.word(at).strip_prefix("half"))?.as_bytes()
        else {
            return None;
        };
        let number = (at + 1..).take(4).find(|&next| !["(", ")", "-"].contains(&self.word(next)))?;
        let digits = self.word(number).parse::<u32>().ok()?;
        let is_alone = [")", ";"].contains(&self.word(number + 1)) || self.word(at + 1) == ")";
        is_alone.then(|| vec![self.replace(number, number, format!("{digits}.0"))])
    }

    /// `bytes.Load<float4>(offset)` and `bytes.Store<float4>(offset, value)`
    fn typed_access(&self, at: usize) -> Option<Vec<Edit>> {
        let (ty, call) = (self.word(at + 2), self.call(at, at + 4)?);
        let scalar = ty.strip_suffix(['2', '3', '4']).unwrap_or(ty);
        let (count, object) = (&ty[scalar.len()..], self.word(call.object));
        if !["float", "int", "uint"].contains(&scalar) {
            return None;
        }
        Some(match (self.word(at), &call.separators[..]) {
            ("Load", &[_, close]) => vec![
                self.replace(call.object, at + 3, format!("as{scalar}({object}.Load{count}")),
                self.replace(close, close, "))".to_owned()),
            ],
            ("Store", &[_, comma, close]) => vec![
                self.replace(at, at + 3, format!("Store{count}")),
                self.replace(comma, comma, format!(", asuint(({ty})(")),
                self.replace(close, close, ")))".to_owned()),
            ],
            _ => return None,
        })
    }

    /// A lowest level, and the status of a sparse texture. Every texture of the preview is resident.
    fn sparse_read(&self, at: usize) -> Option<Vec<Edit>> {
        let call = self.call(at, at + 1)?;
        Some(match (self.word(at), &call.separators[..]) {
            ("Load", &[_, _, _, status, close]) | ("SampleLevel", &[_, _, _, _, status, close]) => {
                vec![self.replace(status, close, ")".to_owned())]
            }
            ("Sample", &[_, _, offset, _, .., close]) => {
                let [sampler, place, shift, least] = [0, 1, 2, 3].map(|index| self.argument(&call, index));
                let level = format!("{}.CalculateLevelOfDetail({sampler},{place})", self.word(call.object));
                vec![
                    self.replace(at, at, "SampleLevel".to_owned()),
                    self.replace(offset, close, format!(", max({level},{least}),{shift})")),
                ]
            }
            _ => return None,
        })
    }
}
