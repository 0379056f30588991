//! Bevy's `#import` and `#ifdef`, up to 0.19.
//!
//! naga_oil's preprocessor handles the directives and resolves each name. Its composer keeps no columns,
//! so we join the declarations that the shader reaches ourselves.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use naga_oil::compose::preprocess::Preprocessor;
use naga_oil::compose::{ComposerErrorInner, ShaderDefValue};
use rustc_hash::{FxHashMap, FxHashSet};

use super::folders::{assets_folder, crate_folders};
use super::names::Names;
use super::{bevy, filled_in, push_rewritten, written_tokens};
use crate::front_end::{Input, Parts};
use crate::text::{Expansion, Kind, Lexer, Sources, Syntax, check_size};
use crate::{Code, Diagnostic, Location, Source, TextRange, decode_text, paths};

const DECORATION: &str = "X_naga_oil_mod_X";
const DEEPEST_FOLDER: usize = 8;

static PREPROCESSOR: LazyLock<Preprocessor> = LazyLock::new(Preprocessor::default);

struct Module {
    /// Absent for the shader itself.
    name: Option<String>,
    start: u32,
    source: Arc<Source>,
    preprocessed: Arc<Preprocessed>,
}

struct Preprocessed {
    written: String,
    defines: HashMap<String, ShaderDefValue>,
    /// On the same lines as what was written.
    source: Source,
    /// Each declaration's name, which a directive lacks, and its text.
    declarations: Vec<(String, TextRange)>,
    /// The first declaration of each name.
    by_name: FxHashMap<String, TextRange>,
}

impl Preprocessed {
    /// A reload seldom changes an engine's modules, so the last result for each file is kept.
    fn of(
        path: &Path,
        written: String,
        defines: &HashMap<String, ShaderDefValue>,
    ) -> Result<Arc<Self>, Box<ComposerErrorInner>> {
        static LAST: Mutex<BTreeMap<PathBuf, Arc<Preprocessed>>> = Mutex::new(BTreeMap::new());
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) =
            last().get(path).filter(|kept| kept.written == written && kept.defines == *defines)
        {
            return Ok(kept.clone());
        }
        let source =
            Source::new(path.to_owned(), PREPROCESSOR.preprocess(&written, defines)?.preprocessed_source);
        let declarations = declarations(source.text());
        let by_name = declarations.iter().rev().cloned().collect();
        let fresh = Arc::new(Self { written, defines: defines.clone(), source, declarations, by_name });
        last().insert(path.to_owned(), fresh.clone());
        Ok(fresh)
    }
}

struct Assembler<'a> {
    input: &'a Input<'a>,
    sources: &'a mut Sources,
    names: &'a mut Names,
    defines: HashMap<String, ShaderDefValue>,
    modules: Vec<Arc<Module>>,
    scanned: FxHashSet<PathBuf>,
    import_paths: FxHashMap<String, PathBuf>,
    /// Items to write: a module's name, the item's, and who first asked for it.
    pending: Vec<(String, String, Option<Location>)>,
    reached: FxHashSet<String>,
}

pub(super) fn assemble(
    input: &Input,
    parts: &mut Parts,
    expansion: &mut Expansion,
    names: &mut Names,
) -> Result<(), Diagnostic> {
    bevy::settle_defines(input, parts);
    let value = |text: &str| match text {
        "" | "true" => ShaderDefValue::Bool(true),
        _ if let Some(Ok(unsigned)) = text.strip_suffix('u').map(str::parse) => {
            ShaderDefValue::UInt(unsigned)
        }
        _ => text.parse().map_or(ShaderDefValue::Bool(true), ShaderDefValue::Int),
    };
    let mut defines: HashMap<_, _> =
        parts.defines.iter().map(|(name, text)| (name.clone(), value(text))).collect();
    defines.extend(
        PREPROCESSOR
            .get_preprocessor_metadata(input.text, true)
            .into_iter()
            .flat_map(|metadata| metadata.defines),
    );

    let (modules, pending) = (Vec::new(), Vec::new());
    let sources = &mut parts.sources;
    let mut assembler = Assembler {
        input,
        sources,
        names,
        defines,
        modules,
        scanned: FxHashSet::default(),
        import_paths: FxHashMap::default(),
        pending,
        reached: FxHashSet::default(),
    };
    let root = assembler.load(None, input.path)?;
    let mut body = Expansion::default();
    for (_, range) in root.preprocessed.declarations.iter().filter(|(name, _)| !name.is_empty()) {
        assembler.push_declaration(&root, *range, &mut body);
    }
    while let Some((module_name, item, asker)) = assembler.pending.pop() {
        let module = assembler
            .find(&module_name)
            .map_err(|error| if error.location.is_none() { error.at(asker.clone()) } else { error })?;
        let missing = || {
            Diagnostic::error(
                Code::Import,
                format!("`{module_name}` has no `{item}`, with the defines in force"),
            )
            .at(asker)
        };
        let range = module.preprocessed.by_name.get(&item).ok_or_else(missing)?;
        assembler.push_declaration(&module, *range, &mut body);
    }
    // Directives have to come first, whichever module they are from.
    let mut directives = Expansion::default();
    for module in assembler.modules.clone() {
        for (_, range) in module.preprocessed.declarations.iter().filter(|(name, _)| name.is_empty()) {
            assembler.push_declaration(&module, *range, &mut directives);
        }
    }
    directives.append(expansion);
    directives.append(&body);
    *expansion = directives;
    Ok(())
}

impl Assembler<'_> {
    fn load(&mut self, name: Option<&str>, path: &Path) -> Result<Arc<Module>, Diagnostic> {
        let (start, source) = self.sources.load(path, self.input.files)?;
        check_size(source.text())?;
        let preprocessed =
            Preprocessed::of(path, filled_in(&source, &self.input.options.replace), &self.defines)
                .map_err(|error| preprocessor_error(&error, &source))?;
        let module = Module { name: name.map(str::to_owned), start, source, preprocessed };
        self.modules.push(Arc::new(module));
        Ok(self.modules[self.modules.len() - 1].clone())
    }

    fn find(&mut self, name: &str) -> Result<Arc<Module>, Diagnostic> {
        if let Some(known) = self.modules.iter().find(|module| module.name.as_deref() == Some(name)) {
            return Ok(known.clone());
        }
        let input = self.input;
        let own_folder = input.path.with_file_name("");
        let assets = assets_folder(input.path);
        if let Some(file) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) {
            let folders =
                assets.into_iter().chain(input.options.include.clone()).chain(paths::ancestors(input.path));
            let path = folders.map(|folder| folder.join(file)).find(|path| input.files.read(path).is_ok());
            let missing = || {
                Diagnostic::error(
                    Code::Import,
                    format!("cannot find {name} in the assets folder, around the shader or under -I"),
                )
            };
            return self.load(Some(name), &path.ok_or_else(missing)?);
        }

        // A module is called what its `#define_import_path` says, wherever it lies.
        let package = name.split("::").next().unwrap_or_default();
        let crates = || {
            crate_folders(input, package)
                .into_iter()
                .chain(crate_folders(input, &format!("{package}_render")))
        };
        let nearby = assets
            .clone()
            .into_iter()
            .chain(assets.map(|assets| assets.with_file_name("src")))
            .chain([own_folder]);
        if !self.import_paths.contains_key(name) {
            for folder in crates().chain(nearby).chain(input.options.include.clone()) {
                if !self.import_paths.contains_key(name) {
                    self.scan(&folder, DEEPEST_FOLDER);
                }
            }
        }
        let advice = if package.starts_with("bevy") {
            "Run `cargo fetch` in the project, or give Bevy's sources with -I"
        } else {
            "Give its folder with -I"
        };
        let missing =
            || Diagnostic::error(Code::Import, format!("no file has `#define_import_path {name}`. {advice}"));
        self.load(Some(name), &self.import_paths.get(name).cloned().ok_or_else(missing)?)
    }

    fn scan(&mut self, folder: &Path, depth: usize) {
        let files = self.input.files;
        if depth == 0 || !self.scanned.insert(folder.to_owned()) {
            return;
        }
        for path in files
            .list(folder)
            .into_iter()
            .filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wgsl")))
        {
            let text = decode_text(&files.read(&path).unwrap_or_default());
            let declared = text.lines().find_map(|line| {
                line.trim_start().strip_prefix("#define_import_path")?.split_whitespace().next()
            });
            declared.inspect(|&name| _ = self.import_paths.entry(name.to_owned()).or_insert(path));
        }
        files.folders(folder).iter().for_each(|inner| self.scan(inner, depth - 1));
    }

    /// The unique name of what `word` refers to, if that is an item of an imported module.
    fn resolve(&mut self, module: &Module, word: &str, line: usize) -> Option<String> {
        let (owner, item) = match word.split_once(DECORATION) {
            Some((item, encoded)) => (
                String::from_utf8(
                    data_encoding::BASE32_NOPAD.decode(encoded.strip_suffix('X')?.as_bytes()).ok()?,
                )
                .ok()?,
                item,
            ),
            None => (module.name.clone().filter(|_| module.preprocessed.by_name.contains_key(word))?, word),
        };
        let unique = self.names.unique(&owner, item);
        if self.reached.insert(unique.clone()) {
            let written = written_tokens(&module.source, module.source.line_range(line), 0);
            let range = written
                .iter()
                .find(|(word, _)| *word == item)
                .map_or(module.source.trimmed_line(line), |&(_, range)| range);
            self.pending.push((owner, item.to_owned(), Some(Location::new(&module.source, range))));
        }
        Some(unique)
    }

    fn push_declaration(&mut self, module: &Module, range: TextRange, expansion: &mut Expansion) {
        let text = module.preprocessed.source.slice(range);
        let tokens: Vec<_> = Lexer::new(text, Syntax::Wgsl).code().collect();
        let word = |index: usize| tokens.get(index).map_or("", |token| &text[token.range.bytes()]);
        let first_line = module.preprocessed.source.line_index(range.start);
        let line_of =
            |index: usize| module.preprocessed.source.line_index(range.start + tokens[index].range.start);
        let is_struct = (0..tokens.len()).any(|index| word(index) == "struct");
        let mut lines =
            vec![String::new(); module.preprocessed.source.line_index(range.end) + 1 - first_line];
        for (index, token) in tokens.iter().enumerate() {
            let (before, line) = (word(index.wrapping_sub(1)), line_of(index));
            let is_member = before == "." || before == "@" || is_struct && word(index + 1) == ":";
            let is_enumerant =
                before == "(" && ["builtin", "interpolate"].contains(&word(index.wrapping_sub(2)));
            // A local that has an item's name is renamed with it, which keeps its scope.
            let renamed = (token.kind == Kind::Word && !is_member && !is_enumerant)
                .then(|| self.resolve(module, word(index), line))
                .flatten();
            let gap_start = if index > 0 && line_of(index - 1) == line {
                tokens[index - 1].range.end as usize
            } else {
                text[..token.range.start as usize].rfind('\n').map_or(0, |at| at + 1)
            };
            let out = &mut lines[line - first_line];
            out.extend(std::iter::repeat_n(' ', token.range.start as usize - gap_start));
            if before == "@" && word(index) == "location" && lacks_flat(index, &word) {
                *out += "interpolate(flat) @";
            }
            *out += renamed.as_deref().unwrap_or(word(index).split(DECORATION).next().unwrap_or_default());
        }
        for (line, text) in (first_line..).zip(&lines).filter(|(_, text)| !text.is_empty()) {
            let written = written_tokens(
                &module.source,
                module.source.line_range(line.min(module.source.line_count() - 1)),
                module.start,
            );
            push_rewritten(expansion, text, &written, self.names);
        }
        expansion.supply("\n");
    }
}

/// Whether the `location` at `index` is an integer's, with no `@interpolate`. Bevy's older naga allowed that.
fn lacks_flat<'a>(index: usize, word: &impl Fn(usize) -> &'a str) -> bool {
    let before = (0..index).rev().map(word).take_while(|word| ![",", "{", ">", "fn"].contains(word));
    let mut after = (index..).map(word).take_while(|word| ![",", "{", "}", ""].contains(word));
    let is_integer =
        |word: &str| ["u32", "i32"].contains(&word) || word.starts_with("vec") && word.ends_with(['u', 'i']);
    before.chain(after.clone()).all(|word| word != "interpolate")
        && after.clone().any(|word| word == ":")
        && after.any(is_integer)
}

fn declarations(text: &str) -> Vec<(String, TextRange)> {
    let (mut found, mut words, mut start, mut depth) = (Vec::new(), Vec::new(), None, 0);
    let mut tokens = Lexer::new(text, Syntax::Wgsl).code().peekable();
    while let Some(token) = tokens.next() {
        let first = *start.get_or_insert(token.range.start);
        depth += i32::from(token.kind == Kind::Symbol(b'{')) - i32::from(token.kind == Kind::Symbol(b'}'));
        words.extend((depth == 0).then(|| &text[token.range.bytes()]));
        if depth <= 0 && matches!(token.kind, Kind::Symbol(b';' | b'}')) || tokens.peek().is_none() {
            let keyword = words
                .iter()
                .position(|word| ["fn", "struct", "var", "const", "override", "alias"].contains(word));
            let name = keyword.and_then(|keyword| match &words[keyword + 1..] {
                ["<", rest @ ..] => rest.iter().skip_while(|word| **word != ">").nth(1),
                rest => rest.first(),
            });
            // Assertions are not reached from anywhere, so only those of the shader itself are kept.
            let is_directive =
                words.first().is_some_and(|first| ["enable", "requires", "diagnostic"].contains(first));
            let name = if is_directive { "" } else { name.copied().unwrap_or("?") };
            found.extend(
                (words != [";"]).then(|| (name.to_owned(), TextRange { start: first, end: token.range.end })),
            );
            (words, start, depth) = (Vec::new(), None, 0);
        }
    }
    found
}

fn preprocessor_error(error: &ComposerErrorInner, source: &Arc<Source>) -> Diagnostic {
    use ComposerErrorInner::*;
    let offset = match *error {
        ImportParseError(_, pos) | NotEnoughEndIfs(pos) | TooManyEndIfs(pos) | ElseWithoutCondition(pos) => {
            Some(pos)
        }
        UnknownShaderDefOperator { pos, .. }
        | UnknownShaderDef { pos, .. }
        | InvalidShaderDefComparisonValue { pos, .. } => Some(pos),
        _ => None,
    };
    let location =
        offset.map(|offset| Location::new(source, source.trimmed_line(source.line_index(offset as u32))));
    Diagnostic::error(
        if matches!(error, ImportParseError(..)) { Code::Import } else { Code::Syntax },
        error.to_string(),
    )
    .at(location)
}
