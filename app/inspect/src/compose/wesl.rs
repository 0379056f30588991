//! WESL, through the wesl crate. It reprints the text, but each declaration keeps its span.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use wesl::syntax::{PathOrigin, TranslationUnit};
use wesl::{CompileOptions, Feature, Features, Mangler, ModulePath, ResolveError, Resolver};
use wgsl_parse::SyntaxNode;

use super::conditions::resolve_blocks;
use super::folders::{assets_folder, crate_folders};
use super::names::Names;
use super::{bevy, filled_in, push_rewritten, written_tokens};
use crate::front_end::{Input, Parts};
use crate::text::{Expansion, Sources};
use crate::{Code, Diagnostic, Location, Source, TextRange, decode_text, paths};

struct Project<'a> {
    input: &'a Input<'a>,
    flags: &'a BTreeMap<String, String>,
    root_folder: PathBuf,
    root_module: ModulePath,
    /// The module `constants`, which holds the integer defines.
    constants: String,
    sources: RefCell<&'a mut Sources>,
    names: RefCell<&'a mut Names>,
    loaded: RefCell<Vec<(ModulePath, u32, Arc<Source>)>>,
    failure: RefCell<Option<Diagnostic>>,
}

pub(super) fn assemble(
    input: &Input,
    parts: &mut Parts,
    expansion: &mut Expansion,
    names: &mut Names,
) -> Result<(), Diagnostic> {
    bevy::settle_defines(input, parts);
    let root_folder = package_root(input);
    let within = paths::whole(input.path).with_extension("");
    let depth = paths::whole(&root_folder).components().count();
    let components =
        within.components().skip(depth).map(|part| part.as_os_str().to_string_lossy().into_owned()).collect();
    let numbers =
        parts.defines.iter().filter(|(_, value)| value.starts_with(|c: char| c.is_ascii_digit() || c == '-'));
    let project = Project {
        input,
        flags: &parts.defines,
        root_folder,
        root_module: ModulePath::new(PathOrigin::Absolute, components),
        constants: numbers.map(|(name, value)| format!("const {name} = {value};\n")).collect(),
        sources: RefCell::new(&mut parts.sources),
        names: RefCell::new(names),
        loaded: RefCell::default(),
        failure: RefCell::default(),
    };
    let flags = parts.defines.keys().map(|name| (name.clone(), Feature::Enable)).collect();
    let options = CompileOptions {
        strip: true,
        keep_root: true,
        validate: false,
        features: Features { default: Feature::Disable, flags },
        ..CompileOptions::default()
    };
    let compiled = wesl::compile(&project.root_module, &project, &project, &options)
        .map_err(|error| project.explain(error))?;

    let (names, loaded) = (project.names.borrow(), project.loaded.borrow());
    let mut whole = Expansion::default();
    compiled.syntax.global_directives.iter().for_each(|directive| whole.supply(&format!("{directive}\n")));
    whole.append(expansion);
    for declaration in &compiled.syntax.global_declarations {
        let name = declaration.ident().map(|name| name.to_string()).unwrap_or_default();
        let owner = names.module_of(&name).map_or_else(|| project.root_module.to_string(), str::to_owned);
        let file = loaded.iter().find(|(module, ..)| module.to_string() == owner);
        let span = declaration.span().range();
        let written = file
            .map(|(_, start, source)| written_tokens(source, TextRange::new(span.start, span.end), *start));
        push_rewritten(&mut whole, &format!("{declaration}\n"), &written.unwrap_or_default(), &names);
    }
    *expansion = whole;
    Ok(())
}

/// Where `package::` starts: as `wesl.toml` says, or in `assets`, or in a crate's `src`, or beside the shader.
fn package_root(input: &Input) -> PathBuf {
    let folders = paths::ancestors(input.path);
    let stated = folders.iter().find_map(|folder| {
        let table: toml::Table =
            decode_text(&input.files.read(&folder.join("wesl.toml")).ok()?).parse().unwrap_or_default();
        let root =
            table.get("root").or_else(|| table.get("package")?.get("root")).and_then(toml::Value::as_str);
        let default = if folders.contains(&folder.join("shaders")) { "shaders" } else { "" };
        Some(paths::tidy(&folder.join(root.unwrap_or(default))))
    });
    // Otherwise it is the nearest folder that holds the first thing imported from it.
    let first = input.text.split("package::").nth(1).and_then(|rest| {
        rest.split(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty())
    });
    let holds_it = |folder: &&PathBuf| {
        let mut entries = input.files.list(folder).into_iter().chain(input.files.folders(folder));
        entries.any(|entry| entry.file_stem().and_then(|stem| stem.to_str()) == first)
    };
    let climbs = input
        .text
        .split("import")
        .map(|import| import.split(';').next().unwrap_or_default().matches("super::").count())
        .max();
    let high_enough = folders.get(climbs.unwrap_or(0).saturating_sub(1)).cloned();
    let found = first.and_then(|_| folders.iter().take(6).find(holds_it).cloned());
    let is_crate_source = |folder: &&PathBuf| folder.ends_with("src") && holds_it(folder);
    stated
        .or(folders.iter().find(is_crate_source).cloned())
        .or(found)
        .or_else(|| assets_folder(input.path))
        .or(high_enough)
        .unwrap_or_default()
}

impl Project<'_> {
    fn candidates(&self, path: &ModulePath) -> Vec<PathBuf> {
        if *path == self.root_module {
            return vec![self.input.path.to_owned()];
        }
        let include = self.input.options.include.iter();
        let roots: Vec<PathBuf> = match &path.origin {
            PathOrigin::Package(name) => {
                // A dependency's own dependency is called `outer/inner`.
                let name = name.rsplit('/').next().unwrap_or_default();
                let crates = crate_folders(self.input, name)
                    .into_iter()
                    .flat_map(|folder| [folder.join("src"), folder.join("shaders"), folder]);
                crates.chain(include.map(|folder| folder.join(name))).collect()
            }
            _ => std::iter::once(&self.root_folder).chain(include).cloned().collect(),
        };
        let relative: PathBuf =
            if path.components.is_empty() { "package".into() } else { path.components.iter().collect() };
        roots
            .iter()
            .flat_map(|root| {
                ["wesl", "wgsl"].map(|extension| root.join(&relative).with_added_extension(extension))
            })
            .collect()
    }

    fn fail(&self, path: &ModulePath, diagnostic: Diagnostic) -> ResolveError {
        self.failure.replace(Some(diagnostic));
        ResolveError::ModuleNotFound(path.clone(), String::new())
    }

    /// The last mention of `word` among the files read so far that is in an import, or else any.
    fn mention_of(&self, word: &str) -> Option<Location> {
        self.loaded.borrow().iter().find_map(|(_, _, source)| {
            let tokens = crate::text::Lexer::new(source.text(), crate::text::Syntax::Wgsl).code();
            tokens
                .map(|token| token.range)
                .find(|&range| source.slice(range) == word)
                .map(|range| Location::new(source, range))
        })
    }

    fn explain(&self, error: wesl::Error) -> Diagnostic {
        self.failure.take().unwrap_or_else(|| {
            let cause = wesl::Diagnostic::from(error).error.to_string();
            let named = cause.split('`').skip(1).step_by(2).last().and_then(|name| name.rsplit("::").next());
            let location = named.and_then(|name| self.mention_of(name));
            Diagnostic::error(Code::Import, cause).at(location)
        })
    }
}

impl Resolver for Project<'_> {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        if matches!(&path.origin, PathOrigin::Package(name) if name.rsplit('/').next() == Some("constants")) {
            return Ok(self.constants.as_str().into());
        }
        let candidates = self.candidates(path);
        let Some((start, source)) =
            candidates.iter().find_map(|file| self.sources.borrow_mut().load(file, self.input.files).ok())
        else {
            let tried = candidates
                .first()
                .map_or(". Give its package with -I".to_owned(), |file| format!(" at {}", file.display()));
            let location = path.components.last().and_then(|name| self.mention_of(name));
            return Err(self.fail(
                path,
                Diagnostic::error(Code::Import, format!("cannot find the module `{path}`{tried}"))
                    .at(location),
            ));
        };
        crate::wgsl::check_limits(&source).map_err(|excess| self.fail(path, excess))?;
        let text = resolve_blocks(&filled_in(&source, &self.input.options.replace), self.flags);
        self.loaded.borrow_mut().push((path.clone(), start, source));
        Ok(text.into())
    }

    fn resolve_module(&self, path: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        self.resolve_source(path)?.parse::<TranslationUnit>().map_err(|error| {
            let span = error.span.range();
            let location = self
                .loaded
                .borrow()
                .last()
                .map(|(_, _, source)| Location::new(source, TextRange::new(span.start, span.end)));
            self.fail(path, Diagnostic::error(Code::Syntax, error.error.to_string()).at(location))
        })
    }
}

impl Mangler for Project<'_> {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        self.names.borrow_mut().unique(&path.to_string(), item)
    }
}
