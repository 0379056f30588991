//! An application may join files and fill in placeholders before compiling. An error that this would
//! mend says which option does the same.

use std::path::{Path, PathBuf};

use crate::front_end::Input;
use crate::text::{Kind, Lexer};
use crate::{Diagnostic, Language, Location, Source, TextRange, decode_text};

const FILES_SEARCHED: usize = 200;

/// How templates commonly mark what is to be filled in.
const PLACEHOLDERS: [(&str, &str); 3] = [("{{", "}}"), ("${", "}"), ("%%", "%%")];

pub(crate) fn advise(input: &Input, language: Language, diagnostic: &mut Diagnostic) {
    match diagnostic.location.as_ref().and_then(placeholder_at) {
        Some(text) => {
            diagnostic.message += &format!("\nIf its application fills this in, try --replace '{text}=VALUE'")
        }
        None => offer_sibling(input, language, diagnostic),
    }
}

fn placeholder_at(Location { source, range }: &Location) -> Option<String> {
    let line = source.line_range(source.line_index(range.start));
    let (text, column) = (source.slice(line), (range.start - line.start) as usize);
    PLACEHOLDERS.iter().find_map(|(open, close)| {
        let start = text[..text.ceil_char_boundary(column + open.len())].rfind(open)?;
        let (name, _) = text[start + open.len()..].split_once(close)?;
        let whole = format!("{open}{name}{close}");
        let is_word = name.trim().starts_with(char::is_alphabetic)
            && name.trim().chars().all(unicode_ident::is_xid_continue);
        (is_word && column < start + whole.len()).then_some(whole)
    })
}

/// Points `diagnostic` to a neighbouring file that defines the name that it is about.
fn offer_sibling(input: &Input, language: Language, diagnostic: &mut Diagnostic) {
    let is_unknown = [
        "no definition in scope",
        "undeclared identifier",
        "no matching overloaded function",
        "unknown variable",
    ];
    let Some(name) = diagnostic
        .quoted_names()
        .next()
        .filter(|_| is_unknown.iter().any(|words| diagnostic.message.contains(words)))
    else {
        return;
    };
    let folder = input.path.parent().unwrap_or(Path::new(""));
    let nearby = std::iter::once(folder.to_owned())
        .chain(input.files.folders(folder))
        .chain(folder.parent().map(Path::to_owned));
    let is_candidate = |path: &PathBuf| {
        let is_alike = Language::from_path(path)
            .is_some_and(|other| other.syntax() == language.syntax() && other != Language::Spirv);
        is_alike && path != input.path && !input.options.prepend.contains(path)
    };
    let found = nearby
        .flat_map(|folder| input.files.list(&folder))
        .filter(is_candidate)
        .take(FILES_SEARCHED)
        .filter_map(|path| {
            let text = decode_text(&input.files.read(&path).ok()?);
            let range = definition(&text, name, language)?;
            Some(Location::new(&Source::new(path, text).into(), range))
        });
    // A file without an entry point of its own is the likelier library.
    let has_entry = |location: &Location| {
        ["@fragment", "@compute", " main("].iter().any(|sign| location.source.text().contains(sign))
    };
    if let Some(location) = found.min_by_key(has_entry) {
        let path = location.source.path.clone();
        *diagnostic = diagnostic
            .clone()
            .also(format!("`{name}` is defined here. Try --prepend {}", path.display()), Some(location));
        diagnostic.offer = Some(path.into());
    }
}

fn definition(text: &str, name: &str, language: Language) -> Option<TextRange> {
    let (mut depth, mut previous) = (0, (Kind::Other, ""));
    Lexer::new(if text.contains(name) { text } else { "" }, language.syntax()).code().find_map(|token| {
        let word = &text[token.range.bytes()];
        depth += i32::from(matches!(token.kind, Kind::Symbol(b'{' | b'(')))
            - i32::from(matches!(token.kind, Kind::Symbol(b'}' | b')')));
        let (kind, before) = std::mem::replace(&mut previous, (token.kind, word));
        // After a keyword, a type, or the `>` of `var<uniform>`.
        let is_declared = kind == Kind::Word && !["ifdef", "ifndef", "if", "undef"].contains(&before)
            || before == ">" && !text[..token.range.start as usize].trim_end().ends_with("->");
        (word == name && depth == 0 && is_declared).then_some(token.range)
    })
}
