//! The alignment that `@align` gives a WGSL struct. naga's IR keeps the offsets that follow from it, but not it.

use rustc_hash::FxHashMap;

use crate::Sources;
use crate::text::{Lexer, Syntax};

/// By the struct's name, the largest alignment that a member states as a plain number.
pub(super) fn stated_aligns(sources: &Sources) -> FxHashMap<String, u64> {
    let mut aligns = FxHashMap::default();
    for source in sources.files().filter(|source| source.text().contains("align")) {
        let tokens = Lexer::new(source.text(), Syntax::Wgsl).code();
        let words: Vec<_> = tokens.map(|token| source.slice(token.range)).collect();
        let mut current = None;
        for window in words.windows(5) {
            match (window, current) {
                (&["struct", name, ..], _) => current = Some(name),
                (&["@", "align", "(", number, ")"], Some(name)) if let Some(stated) = integer(number) => {
                    let align = aligns.entry(name.to_owned()).or_default();
                    *align = stated.max(*align);
                }
                _ => {}
            }
        }
    }
    aligns
}

fn integer(literal: &str) -> Option<u64> {
    let digits = literal.trim_end_matches(['u', 'i']);
    digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u64::from_str_radix(hex, 16)).ok()
}
