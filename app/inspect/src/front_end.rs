//! Hands a file to the front end for its language.

use std::collections::BTreeMap;
use std::path::Path;

use crate::glslang::{self, Ast};
use crate::ir::Ir;
use crate::spirv::{self, Listing};
use crate::text::{Sources, check_size};
use crate::{
    Code, Diagnostic, Files, Hints, Language, Options, Source, SourceLinks, Stage, compose, decode_text,
    offer,
};

/// What a front end is given.
pub(crate) struct Input<'a> {
    pub(crate) path: &'a Path,
    pub(crate) text: &'a str,
    pub(crate) options: &'a Options,
    pub(crate) files: &'a dyn Files,
}

/// What a front end fills in, as far as it gets.
#[derive(Default)]
pub(crate) struct Parts {
    pub(crate) sources: Sources,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) stage: Option<Stage>,
    pub(crate) ast: Option<Ast>,
    pub(crate) ir: Option<Ir>,
    /// Otherwise naga writes it from the IR.
    pub(crate) listing: Option<Listing>,
    /// Otherwise the source is plain WGSL, or there is none.
    pub(crate) links: Option<SourceLinks>,
    pub(crate) hints: Hints,
    pub(crate) defines: BTreeMap<String, String>,
    pub(crate) other_entries: Vec<(String, Stage)>,
}

pub(crate) fn compile(
    path: &Path,
    bytes: Vec<u8>,
    language: Language,
    options: &Options,
    files: &dyn Files,
    parts: &mut Parts,
) -> Result<(), Diagnostic> {
    if language == Language::Spirv {
        return spirv::from_binary(bytes, options, parts);
    }
    let text = decode_text(&bytes);
    if Language::from_path(path).is_none() && text.contains('\0') {
        return Err(Diagnostic::error(
            Code::Syntax,
            "this is no shader: it is neither text nor a SPIR-V binary",
        ));
    } else if language != Language::Spvasm {
        check_size(&text)?;
    }
    let (_, source) = parts.sources.add(Source::new(path.to_owned(), text));
    let input = Input { path, text: source.text(), options, files };
    let mut result = match language {
        Language::Glsl => glslang::glsl(&input, parts),
        Language::Hlsl => glslang::hlsl(&input, parts),
        Language::Spvasm => spirv::from_assembly(&source, options, parts),
        Language::Wgsl | Language::Wesl | Language::Spirv => compose::wgsl(&input, language, parts),
    };
    if let Err(failure) = &mut result {
        let listed = parts.diagnostics.iter_mut().find(|other| **other == *failure);
        offer::advise(&input, language, listed.unwrap_or(failure));
    }
    result
}
