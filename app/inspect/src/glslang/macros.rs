//! Counts the tokens that macros would expand to, without expanding them.
//!
//! It knows no conditions and no pasting. What gets past it meets the limits of the helper process.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::text::{Excess, Lexer, Syntax};
use crate::{TextRange, limits};

struct Macro<'a> {
    parameters: Option<Vec<&'a str>>,
    body: Vec<&'a str>,
}

struct TooLarge;

struct Counter<'a> {
    macros: &'a FxHashMap<&'a str, Macro<'a>>,
    expanding: FxHashSet<&'a str>,
    depth: usize,
    /// Macros that expand to nothing take time too.
    tokens_read: u64,
}

pub(super) fn check_growth(text: &str) -> Result<(), Excess> {
    if !text.contains("define") {
        return Ok(());
    }
    let (macros, ranges) = definitions_and_code(text);
    let code: Vec<_> = ranges.iter().map(|range| &text[range.bytes()]).collect();
    let mut counter = Counter { macros: &macros, expanding: FxHashSet::default(), depth: 0, tokens_read: 0 };
    let (mut rest, mut added) = (code.as_slice(), 0);
    while !rest.is_empty() {
        let range = ranges[code.len() - rest.len()];
        match counter.next(&mut rest, &[]) {
            Ok(tokens) if added + tokens <= limits::MACRO_TOKENS => added += tokens.saturating_sub(1),
            _ => {
                let message = format!(
                    "macros grow past the limit of {} tokens or {} levels here",
                    limits::MACRO_TOKENS,
                    limits::NESTING
                );
                return Err(Excess { message, range });
            }
        }
    }
    Ok(())
}

fn definitions_and_code(text: &str) -> (FxHashMap<&str, Macro<'_>>, Vec<TextRange>) {
    let (mut macros, mut code) = (FxHashMap::default(), Vec::new());
    let mut tokens = Lexer::new(text, Syntax::C).ranges().peekable();
    while let Some(token) = tokens.next() {
        if &text[token.bytes()] != "#" {
            code.push(token);
            continue;
        }
        let mut breaks =
            text[token.end as usize..].match_indices('\n').map(|(at, _)| at + token.end as usize);
        let end = breaks.find(|&at| !text[..at].ends_with('\\')).unwrap_or(text.len());
        let line: Vec<_> =
            std::iter::from_fn(|| tokens.next_if(|next| (next.start as usize) < end)).collect();
        let mut words = line.iter().map(|range| &text[range.bytes()]).filter(|word| *word != "\\");
        if let (Some("define"), Some(name)) = (words.next(), words.next()) {
            let listed = words.by_ref().skip(1).take_while(|word| *word != ")").filter(|word| *word != ",");
            let parameters = text[line[1].end as usize..].starts_with('(').then(|| listed.collect());
            macros.insert(name, Macro { parameters, body: words.collect() });
        }
    }
    (macros, code)
}

impl<'a> Counter<'a> {
    /// Takes a token, or a macro with its arguments. `bound` has the size of each parameter in scope.
    fn next(&mut self, tokens: &mut &[&'a str], bound: &[(&str, u64)]) -> Result<u64, TooLarge> {
        let Some(&word) = tokens.split_off_first() else { return Ok(0) };
        if let Some(&(_, size)) = bound.iter().find(|(parameter, _)| *parameter == word) {
            return Ok(size);
        }
        let is_used = |found: &&Macro| {
            !self.expanding.contains(word) && (found.parameters.is_none() || tokens.first() == Some(&"("))
        };
        let Some(used) = self.macros.get(word).filter(is_used) else { return Ok(1) };
        self.depth += 1;
        self.tokens_read += used.body.len() as u64;
        if self.depth > limits::NESTING || self.tokens_read > limits::MACRO_TOKENS {
            return Err(TooLarge);
        }
        let arguments = match &used.parameters {
            Some(parameters) => parameters.iter().copied().zip(self.arguments(tokens, bound)?).collect(),
            None => Vec::new(),
        };
        self.expanding.insert(word);
        let (mut body, mut size) = (used.body.as_slice(), 0);
        while !body.is_empty() {
            size += self.next(&mut body, &arguments)?;
            if size > limits::MACRO_TOKENS {
                return Err(TooLarge);
            }
        }
        self.expanding.remove(word);
        self.depth -= 1;
        Ok(size)
    }

    fn arguments(&mut self, tokens: &mut &[&'a str], bound: &[(&str, u64)]) -> Result<Vec<u64>, TooLarge> {
        let (mut sizes, mut size, mut brackets) = (Vec::new(), 0, 0);
        tokens.split_off_first();
        while let Some(&word) = tokens.first() {
            if brackets == 0 && matches!(word, "," | ")") {
                tokens.split_off_first();
                sizes.push(std::mem::take(&mut size));
                if word == ")" {
                    break;
                }
            } else {
                brackets += i32::from(word == "(") - i32::from(word == ")");
                size += self.next(tokens, bound)?;
            }
        }
        Ok(sizes)
    }
}
