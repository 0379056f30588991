//! Joins a shader with what is prepended to it and what it includes, and takes out the directives that
//! are ours to handle.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::front_end::Input;
use crate::text::{Expansion, Kind, Lexer, Sources, Syntax, check_size};
use crate::{Code, Diagnostic, Source, TextRange, limits, paths};

/// A missing file is an error only if its line is active, and that is for the preprocessor to say.
const MISSING: &str = "missing_include_";

/// How much was joined before the run of lines that it is in, and its place in its file.
type Branch = (usize, u32);

#[derive(Default)]
pub(super) struct Joined {
    pub(super) body: Expansion,
    /// What follows `#version`, and the whole line.
    pub(super) version: Option<(String, TextRange)>,
    /// `#iChannel0 "…"`: the name, and the text in quotes.
    pub(super) channels: Vec<(String, String)>,
    missing: Vec<Diagnostic>,
    includes: usize,
    /// The branches of `#if` around the line at hand.
    branches: Vec<Branch>,
    /// For each file with `#pragma once`, by its offset, the branches around its outermost copy.
    included_once: FxHashMap<u32, Vec<Branch>>,
}

impl Joined {
    pub(super) fn new(input: &Input, sources: &mut Sources) -> Result<Self, Diagnostic> {
        let mut joined = Self::default();
        for path in input.options.prepend.iter().map(PathBuf::as_path).chain([input.path]) {
            let file = sources.load(path, input.files)?;
            joined.push_file(input, sources, file, &mut Vec::new())?;
        }
        Ok(joined)
    }

    pub(super) fn push_defines(&self, input: &Input, expansion: &mut Expansion) {
        for (name, value) in input.options.defined() {
            let value = if value.is_empty() || value == "true" { "1" } else { value };
            expansion.supply(&format!("#define {name} {}\n", value.replace('\n', " ")));
        }
    }

    /// The error for an `#error` that stands for a missing file.
    pub(super) fn missing_include(&self, text: &str) -> Option<Diagnostic> {
        self.missing.get(text.trim().strip_prefix(MISSING)?.parse::<usize>().ok()?).cloned()
    }

    fn push_file(
        &mut self,
        input: &Input,
        sources: &mut Sources,
        (start, source): (u32, Arc<Source>),
        open: &mut Vec<PathBuf>,
    ) -> Result<(), Diagnostic> {
        let text = source.text();
        check_size(text)?;
        // Wherever this line is active, the earlier copy was too.
        if self.included_once.get(&start).is_some_and(|around| self.branches.starts_with(around)) {
            return Ok(());
        }
        let is_once = text.contains("once")
            && directives(&source).any(|(_, name, rest)| name == "pragma" && rest == "once");
        if is_once {
            let around = self.included_once.entry(start).or_insert_with(|| self.branches.clone());
            if self.branches.len() <= around.len() {
                around.clone_from(&self.branches);
            }
            self.body.supply(&format!("#ifndef once_at_{start}\n#define once_at_{start}\n"));
        }
        open.push(source.path.clone());
        let mut copied = 0;
        for (line, name, rest) in directives(&source) {
            if matches!(name, "elif" | "else" | "endif") {
                self.branches.pop();
            }
            if matches!(name, "if" | "ifdef" | "ifndef" | "elif" | "else") {
                self.branches.push((self.body.text.len(), line.start));
            }
            let is_ours = matches!(name, "include" | "version" | "line" | "iUniform" | "iKeyboard")
                || name.starts_with("iChannel")
                || name == "pragma" && rest == "once"
                || name == "extension" && rest.contains("_include");
            if !is_ours {
                continue;
            }
            self.body.copy(&text[copied..line.start as usize], start + copied as u32, &input.options.replace);
            copied = line.end as usize;
            let quoted = unquoted(rest);
            match name {
                "include" => self.include(input, sources, quoted, line.shifted(start), open)?,
                "version" => _ = self.version.get_or_insert((rest.to_owned(), line.shifted(start))),
                "iUniform" => {
                    let declaration = rest
                        .split(" in ")
                        .next()
                        .unwrap_or_default()
                        .split(" step ")
                        .next()
                        .unwrap_or_default();
                    self.body.push(
                        &format!("uniform {};", declaration.replace("color3", "vec3")),
                        line.shifted(start),
                    );
                }
                _ if name.starts_with("iChannel") && !rest.starts_with(':') => {
                    self.channels.push((name.to_owned(), quoted.to_owned()))
                }
                _ => {}
            }
        }
        self.body.copy(&text[copied..], start + copied as u32, &input.options.replace);
        self.body.supply(if is_once { "\n#endif\n" } else { "\n" });
        open.pop();
        check_size(&self.body.text)
    }

    fn include(
        &mut self,
        input: &Input,
        sources: &mut Sources,
        name: &str,
        line: TextRange,
        open: &mut Vec<PathBuf>,
    ) -> Result<(), Diagnostic> {
        self.includes += 1;
        if self.includes > limits::INCLUDES {
            let message =
                format!("files are included more often than the limit of {} times", limits::INCLUDES);
            return Err(Diagnostic::limit(message).at(sources.locate(line)));
        }
        // Beside the including file, and then beside those that include it.
        let beside = open.iter().rev().map(|path| path.parent().unwrap_or(Path::new("")));
        let mut folders: Vec<_> = beside.chain(input.options.include.iter().map(PathBuf::as_path)).collect();
        folders.dedup();
        let name = name.strip_prefix("file://").unwrap_or(name).replace('\\', "/");
        let problem = match folders
            .iter()
            .find_map(|folder| sources.load(&paths::tidy(&folder.join(&name)), input.files).ok())
        {
            // Files that include each other have guards, so a second copy would be empty.
            Some((_, source)) if open.contains(&source.path) => return Ok(()),
            Some(file) if open.len() < limits::INCLUDE_DEPTH => {
                return self.push_file(input, sources, file, open);
            }
            Some(_) => Diagnostic::limit(format!(
                "includes are nested more deeply than the limit of {} at `{name}`",
                limits::INCLUDE_DEPTH
            )),
            None => {
                let shown: Vec<_> =
                    folders.iter().map(|folder| Path::new(".").join(folder).display().to_string()).collect();
                let message = format!("cannot find `{name}` in {}. Add its folder with -I", shown.join(", "));
                Diagnostic::error(Code::Import, message)
            }
        };
        self.body.push(&format!("#error {MISSING}{}", self.missing.len()), line);
        self.missing.push(problem);
        Ok(())
    }
}

/// A file's name may hold any kind of quote but the one around it.
fn unquoted(text: &str) -> &str {
    let mut characters = text.chars();
    let Some(opener) = characters.next() else { return "" };
    characters.as_str().split(if opener == '<' { '>' } else { opener }).next().unwrap_or_default()
}

/// Each directive outside comments: its extent, its name and the rest of it.
fn directives(source: &Source) -> impl Iterator<Item = (TextRange, &str, &str)> {
    let text = source.text();
    let mut tokens = Lexer::new(text, Syntax::C).code().peekable();
    let mut previous = None;
    std::iter::from_fn(move || {
        loop {
            let token = tokens.next()?;
            let before = previous.replace(token.range.start);
            if token.kind != Kind::Symbol(b'#') {
                continue;
            }
            let line = source.line_index(token.range.start);
            if before.is_some_and(|before| source.line_index(before) == line) {
                continue;
            }
            let line_end = source.line_range(line).end;
            let Some(name) = tokens.next_if(|next| next.range.start < line_end).map(|next| next.range) else {
                continue;
            };
            let end = std::iter::from_fn(|| tokens.next_if(|next| next.range.start < line_end))
                .last()
                .map_or(name.end, |last| last.range.end);
            let rest = source.slice(TextRange { start: name.end, end }).trim();
            return Some((TextRange { start: token.range.start, end }, source.slice(name), rest));
        }
    })
}
