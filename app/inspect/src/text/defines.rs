//! The names that a shader's conditions test.

use std::collections::{BTreeMap, BTreeSet};

use super::{Kind, Lexer, Sources, Syntax};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define {
    pub name: String,
    pub value: Option<String>,
}

/// Without those that the files define themselves, such as include guards.
pub(crate) fn tested_defines(sources: &Sources, values: &BTreeMap<String, String>) -> Vec<Define> {
    let (mut tested, mut own) = (BTreeSet::new(), BTreeSet::new());
    let lines = sources
        .files()
        .flat_map(|source| source.text().lines())
        .filter(|line| line.contains('#') || line.contains("if"));
    for line in lines {
        let attribute = ["@if", "@elif"]
            .iter()
            .find_map(|name| line.split_once(name))
            .and_then(|(_, rest)| rest.split(')').next());
        let Some(condition) = attribute.or(line.trim_start().strip_prefix('#')) else { continue };
        let mut words = Lexer::new(condition, Syntax::C)
            .filter(|token| token.kind == Kind::Word)
            .map(|token| &condition[token.range.bytes()]);
        match if attribute.is_some() { Some("if") } else { words.next() } {
            Some("define") => own.extend(words.next()),
            Some("if" | "ifdef" | "ifndef" | "elif" | "else") => tested.extend(words),
            _ => {}
        }
    }
    let is_the_users = |name: &&&str| {
        !["defined", "if", "ifdef", "ifndef", "true", "false", "VULKAN"].contains(name)
            && !name.starts_with("GL_")
            && !name.starts_with("__")
    };
    let define = |name: &&str| Define {
        name: (*name).to_owned(),
        value: values.get(*name).filter(|value| *value != "false").cloned(),
    };
    tested.difference(&own).filter(is_the_users).map(define).collect()
}
