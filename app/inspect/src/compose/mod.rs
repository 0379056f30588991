//! WGSL that is made of several files: by prepending, by naga_oil's imports, or by WESL's.
//!
//! Each way gives one plain WGSL text with a mapping, so all share the same front end and links.

mod bevy;
mod conditions;
mod folders;
mod naga_oil;
mod names;
mod wesl;

use std::collections::BTreeMap;

use crate::front_end::{Input, Parts};
use crate::text::{Expansion, Lexer, Syntax, align};
use crate::{Diagnostic, Home, Language, Source, TextRange, wgsl};
use names::Names;

/// What wgpu called immediates up to version 27.
const OLD_IMMEDIATE: &str = "<push_constant>";

pub(crate) fn uses_wesl(bytes: &[u8]) -> bool {
    let starts_so = |line: &str| ["import ", "@if(", "@if ("].iter().any(|start| line.starts_with(start));
    crate::decode_text(bytes).lines().any(|line| starts_so(line.trim_ascii_start()))
}

fn uses_naga_oil(text: &str) -> bool {
    let directives = ["#import", "#if", "#define"];
    text.contains('#')
        && (text.contains("#{")
            || text.lines().any(|line| directives.iter().any(|name| line.trim_start().starts_with(name))))
}

pub(crate) fn wgsl(input: &Input, language: Language, parts: &mut Parts) -> Result<(), Diagnostic> {
    let Err(first) = attempt(input, language, parts) else { return Ok(()) };
    // Bevy turns on what a material needs, such as vertex colours or a prepass.
    let (mut options, mut failure, as_given) = (input.options.clone(), first.clone(), parts.defines.clone());
    while parts.hints.home == Home::Bevy && bevy::turn_on_what_is_missing(&failure, parts, &mut options) {
        match attempt(&Input { options: &options, ..*input }, language, parts) {
            Ok(()) => return Ok(()),
            Err(next) => failure = next,
        }
    }
    parts.defines = as_given;
    Err(first)
}

fn attempt(input: &Input, language: Language, parts: &mut Parts) -> Result<(), Diagnostic> {
    let (_, root) = parts.sources.load(input.path, input.files)?;
    let is_oil = uses_naga_oil(input.text);
    let mut options = input.options.clone();
    if is_oil || input.text.contains(OLD_IMMEDIATE) {
        options.replace.insert(OLD_IMMEDIATE.to_owned(), "<immediate>".to_owned());
    }
    let (input, options) = (&Input { options: &options, ..*input }, &options);
    if language == Language::Wgsl && !is_oil && options.prepend.is_empty() && options.replace.is_empty() {
        parts.ir = Some(wgsl::compile(&root)?);
        return Ok(());
    }

    let (mut expansion, mut names) = (Expansion::default(), Names::default());
    for path in &options.prepend {
        let (start, source) = parts.sources.load(path, input.files)?;
        expansion.copy(source.text(), start, &options.replace);
        expansion.supply("\n");
    }
    let mut own = Expansion::default();
    own.copy(input.text, 0, &options.replace);
    if language == Language::Wesl {
        wesl::assemble(input, parts, &mut expansion, &mut names)?;
    } else if uses_naga_oil(&own.text) {
        naga_oil::assemble(input, parts, &mut expansion, &mut names)?;
    } else {
        expansion.append(&own);
    }
    let expanded = expansion.to_source(input.path);
    parts.sources.expanded = Some(expanded.clone());
    let mut ir = wgsl::compile(&expanded)
        .map_err(|error| names.restore_in_message(expansion.mapping.relocate(error, &parts.sources)))?;
    parts.links = Some(wgsl::link(expanded.text(), &ir.module).mapped(&expansion.mapping));
    names.restore_in_module(&mut ir.module);
    parts.ir = Some(ir);
    Ok(())
}

/// A module's text with its placeholders filled in, on the same lines.
fn filled_in(source: &Source, replacements: &BTreeMap<String, String>) -> String {
    let on_one_line = replacements.iter().map(|(from, to)| (from.clone(), to.replace('\n', " "))).collect();
    let mut expansion = Expansion::default();
    expansion.copy(source.text(), 0, &on_one_line);
    expansion.text
}

/// The tokens of a part of a file that starts at offset `start`. A path such as `a::b::item` is one, called `item`.
fn written_tokens(source: &Source, part: TextRange, start: u32) -> Vec<(&str, TextRange)> {
    let text = source.slice(part);
    let mut tokens: Vec<(&str, TextRange)> = Vec::new();
    for token in Lexer::new(text, Syntax::Wgsl).code() {
        let mut range = token.range.shifted(part.start + start);
        if let [.., (_, first), (":", _), (":", _)] = tokens[..] {
            range.start = first.start;
            tokens.truncate(tokens.len() - 3);
        }
        tokens.push((&text[token.range.bytes()], range));
    }
    tokens
}

/// Appends `text`, which a tool made from `written`.
fn push_rewritten(expansion: &mut Expansion, text: &str, written: &[(&str, TextRange)], names: &Names) {
    let tokens: Vec<_> = Lexer::new(text, Syntax::Wgsl).ranges().collect();
    let words: Vec<_> = tokens.iter().map(|token| names.original(&text[token.bytes()])).collect();
    let mut copied = 0;
    for (token, original) in tokens.iter().zip(align(&words, written)) {
        expansion.supply(&text[copied..token.start as usize]);
        match original {
            Some(original) => expansion.push(&text[token.bytes()], original),
            None => expansion.supply(&text[token.bytes()]),
        }
        copied = token.end as usize;
    }
    expansion.supply(&text[copied..]);
    expansion.supply("\n");
}
