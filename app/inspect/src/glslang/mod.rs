//! GLSL and HLSL, through glslang. Its own SPIR-V is the listing, and naga reads the IR from that.

mod declared;
mod glsl;
mod glsl_hints;
mod hlsl;
mod hlsl_respelling;
mod includes;
mod log;
mod macros;
mod naga_glsl;
mod newer_hlsl;
mod old_glsl;
mod places;
mod shadertoy;
mod tree;
mod type_names;

pub(crate) use places::pieces;
pub use tree::{Ast, AstRow};

use crate::front_end::{Input, Parts};
use crate::helper::{self, Compile, Compiled};
use crate::text::{Excess, Expansion};
use crate::{Code, Diagnostic, GlslCompiler, Hints, Home, Severity, Stage, guard, spirv};
use glsl::Glsl;
use includes::Joined;
use places::Places;

pub(crate) fn glsl(input: &Input, parts: &mut Parts) -> Result<(), Diagnostic> {
    let joined = Joined::new(input, &mut parts.sources)?;
    let mut glsl = Glsl::new(input, &joined);
    parts.stage = Some(glsl.stage);
    if input.options.compiler == Some(GlslCompiler::Naga) {
        return naga_glsl::compile(input, &joined, glsl.stage, parts);
    }
    let mut is_modern = false;
    // Each attempt learns from the last one's errors what the file takes for granted.
    let attempt = loop {
        let expansion = glsl.expand(input, &joined);
        let job = Compile {
            text: expansion.text.clone(),
            stage: glsl.stage,
            hlsl_entry: None,
            wants_tree: !input.options.listing_only,
            is_relaxed: glsl.is_relaxed(),
            is_modern,
        };
        let attempt = Attempt::new(job, expansion, input, parts, &joined)?;
        if !attempt.compiled.words.is_empty()
            || !attempt.asks_for_modern_target(&mut is_modern) && !glsl.adapt_to(&attempt.diagnostics)
        {
            break attempt;
        }
    };
    parts.hints = glsl.hints(input, &joined, attempt.compiled.preprocessed.as_deref().unwrap_or_default());
    attempt.finish(input, parts)
}

pub(crate) fn hlsl(input: &Input, parts: &mut Parts) -> Result<(), Diagnostic> {
    let joined = Joined::new(input, &mut parts.sources)?;
    let mut expansion = Expansion::default();
    joined.push_defines(input, &mut expansion);
    expansion.supply(&newer_hlsl::macros(&joined.body.text));
    expansion.append_edited(&joined.body, &hlsl_respelling::edits(&joined.body.text));
    let (entry, stage): (String, Stage) = hlsl::choose(input, &joined.body.text);
    parts.stage = Some(stage);
    if let Some(named) = input.options.entries.first().filter(|_| !input.options.entries.contains(&entry)) {
        let message = format!("there is no entry point `{named}`, so `{entry}` is compiled");
        parts.diagnostics.push(Diagnostic::warning(Code::Input, message));
    }
    parts.hints = Hints {
        home: if joined.body.text.contains("vk::") { Home::Vulkan } else { Home::Direct3D },
        ..Hints::default()
    };
    parts.other_entries =
        hlsl::entry_points(&joined.body.text).into_iter().filter(|(name, _)| *name != entry).collect();
    let mut is_modern = false;
    loop {
        let job = Compile {
            text: expansion.text.clone(),
            stage,
            hlsl_entry: Some(entry.clone()),
            wants_tree: !input.options.listing_only,
            is_relaxed: false,
            is_modern,
        };
        let mut attempt = Attempt::new(job, expansion.clone(), input, parts, &joined)?;
        // glslang only warns, and makes an empty shader.
        if attempt.compiled.log.contains("Entry point not found") {
            parts.ast = Some(Ast::new(&attempt.compiled.tree, &attempt.places, &parts.sources));
            return Err(Diagnostic::warning(
                Code::Unsupported,
                format!("glslang needs an entry point, and there is no `{entry}`. Name one with --entry"),
            ));
        }
        if !attempt.compiled.words.is_empty() || !attempt.asks_for_modern_target(&mut is_modern) {
            let words = &mut attempt.compiled.words;
            if stage == Stage::Fragment && !words.is_empty() {
                *words = spirv::system_values::restore(std::mem::take(words), &joined.body.text);
            }
            let result = attempt.finish(input, parts);
            parts
                .diagnostics
                .extend(parts.ast.iter().flat_map(|ast| newer_hlsl::matrix_products(ast, &parts.sources)));
            return result;
        }
    }
}

struct Attempt {
    expansion: Expansion,
    compiled: Compiled,
    places: Places,
    diagnostics: Vec<Diagnostic>,
}

impl Attempt {
    fn new(
        job: Compile,
        expansion: Expansion,
        input: &Input,
        parts: &mut Parts,
        joined: &Joined,
    ) -> Result<Self, Diagnostic> {
        let expanded = expansion.to_source(input.path);
        parts.sources.expanded = Some(expanded.clone());
        let relocate =
            |excess: Excess| expansion.mapping.relocate(excess.in_source(&expanded), &parts.sources);
        macros::check_growth(&expansion.text).map_err(relocate)?;
        let is_hlsl = job.hlsl_entry.is_some();
        let compiled = helper::compile(job)?;
        let places = Places::new(&expansion, compiled.preprocessed.as_deref());
        if let (Some(excess), Some(text)) = (&compiled.excess, &compiled.preprocessed) {
            let line = pieces(text).take_while(|piece| piece.start <= excess.range.start).count();
            let location = places.of_line(line as u32).and_then(|range| parts.sources.locate(range));
            return Err(Diagnostic::limit(&excess.message).at(location));
        }
        let mut diagnostics = log::diagnostics(&compiled.log, &places, &parts.sources, joined);
        if is_hlsl {
            newer_hlsl::excuse(&mut diagnostics);
        }
        for diagnostic in &mut diagnostics {
            diagnostic.message = type_names::shorten(&diagnostic.message, is_hlsl);
        }
        Ok(Self { expansion, compiled, places, diagnostics })
    }

    fn asks_for_modern_target(&self, is_modern: &mut bool) -> bool {
        let asks = ["SPIR-V 1.", "SPIR-V version", "targeted SPIR-V"]
            .iter()
            .any(|words| self.compiled.log.contains(words));
        asks && !std::mem::replace(is_modern, true)
    }

    fn finish(mut self, input: &Input, parts: &mut Parts) -> Result<(), Diagnostic> {
        parts.sources.expanded.take_if(|_| self.expansion.text.trim_end() == input.text.trim_end());
        let has_no_main = |diagnostic: &&mut Diagnostic| diagnostic.message == log::NO_MAIN;
        // A header is fine without a `main`, and a file that is named as a stage is not.
        if Stage::from_path(input.path).is_some() {
            for diagnostic in self.diagnostics.iter_mut().filter(has_no_main) {
                (diagnostic.severity, diagnostic.code) = (Severity::Error, Code::Validation);
            }
        }
        let first = |is_it: fn(&Diagnostic) -> bool| self.diagnostics.iter().find(|it| is_it(it)).cloned();
        let first_error = first(Diagnostic::is_error).or(first(|other| other.code == Code::Unsupported));
        parts.diagnostics.append(&mut self.diagnostics);
        if self.compiled.words.is_empty() {
            return Err(first_error.unwrap_or_else(|| {
                Diagnostic::error(
                    Code::Syntax,
                    format!("glslang gave no result. {}", self.compiled.log.trim()),
                )
            }));
        }
        let (Self { compiled: Compiled { words, tree, .. }, places, .. }, sources) =
            (self, parts.sources.clone());
        let result;
        (result, parts.ast) = guard::both(
            || spirv::from_glslang(words, |line| places.of_line(line), input.options, parts),
            || (!tree.is_empty()).then(|| Ast::new(&tree, &places, &sources)),
        );
        result
    }
}
