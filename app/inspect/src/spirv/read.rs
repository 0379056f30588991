//! The SPIR-V front ends: binaries, assembly text, and glslang's output. The listing never depends on
//! naga reading the module.

use std::sync::Arc;

use rspirv::spirv::Op;

use super::binary::{Binary, Malformed};
use super::listing::Origin;
use super::{Listing, debug_info, lines, normalise, soundness};
use crate::front_end::Parts;
use crate::text::{Kind, Lexer, Syntax};
use crate::{Code, Diagnostic, Home, Location, Options, Source, TextRange, helper, links};

pub(crate) fn from_binary(bytes: Vec<u8>, options: &Options, parts: &mut Parts) -> Result<(), Diagnostic> {
    let malformed = |damage: Malformed| Diagnostic::error(Code::Syntax, damage.to_string());
    let (binary, damage) = Binary::from_bytes(&bytes).map_err(malformed)?;
    parts.hints.home = Home::Vulkan;
    let mut listing = Listing::new(binary, Origin::Given { bytes: Some(bytes), origins: Vec::new() });
    listing.places = debug_info::embedded_places(&listing.decoder, &mut parts.sources);
    match damage {
        Some(damage) => {
            parts.listing = Some(listing);
            Err(malformed(damage))
        }
        None => read_ir(listing, Maker::Unknown, options, parts),
    }
}

pub(crate) fn from_assembly(
    source: &Arc<Source>,
    options: &Options,
    parts: &mut Parts,
) -> Result<(), Diagnostic> {
    let words = helper::assemble(source.text())?.map_err(|complaint| {
        let tokens = Lexer::new(source.text(), Syntax::Assembly).ranges();
        let token = tokens.take_while(|token| token.start as usize <= complaint.index).last();
        Diagnostic::error(Code::Syntax, complaint.message).at(token.map(|token| Location::new(source, token)))
    })?;
    parts.hints.home = Home::Vulkan;
    let mut listing =
        Listing::new(Binary::from_words(words).0, Origin::Given { bytes: None, origins: Vec::new() });
    let is_opcode = |range: &TextRange| {
        source.slice(*range).starts_with("Op") && !source.text()[..range.start as usize].ends_with('%')
    };
    let words = Lexer::new(source.text(), Syntax::Assembly)
        .filter(|token| token.kind == Kind::Word)
        .map(|token| token.range);
    listing.assembly_lines =
        words.filter(is_opcode).map(|opcode| source.trimmed_line(source.line_index(opcode.start))).collect();
    listing.places = debug_info::embedded_places(&listing.decoder, &mut parts.sources);
    let is_assembly = listing.places.is_empty();
    if is_assembly {
        listing.places = listing.assembly_lines.iter().copied().map(Some).collect();
    }
    read_ir(listing, if is_assembly { Maker::Assembler } else { Maker::Unknown }, options, parts)
}

/// Lists the module as glslang writes it without debug information, which is only there to give places.
pub(crate) fn from_glslang(
    words: Vec<u32>,
    place_of_line: impl Fn(u32) -> Option<TextRange>,
    options: &Options,
    parts: &mut Parts,
) -> Result<(), Diagnostic> {
    let (debug, _) = Binary::from_words(words);
    let file = debug.iter().find(|instruction| instruction.is(Op::Source)).map(|source| source.operand(2));
    let (binary, lines) = lines::without_lines(&debug, file);
    let mut listing = Listing::new(binary, Origin::Given { bytes: None, origins: Vec::new() });
    listing.places = lines.into_iter().map(|line| place_of_line(line?)).collect();
    read_ir(listing, Maker::Glslang, options, parts)
}

#[derive(Clone, Copy, PartialEq)]
enum Maker {
    Glslang,
    /// From text whose own lines are the source.
    Assembler,
    Unknown,
}

fn read_ir(
    mut listing: Listing,
    maker: Maker,
    options: &Options,
    parts: &mut Parts,
) -> Result<(), Diagnostic> {
    if options.listing_only {
        parts.listing = Some(listing);
        return Ok(());
    }
    let sound = if maker == Maker::Glslang { Ok(()) } else { soundness::check(&listing.decoder) };
    let result = sound.and_then(|()| normalise::to_ir(&listing.decoder.binary)).map(|(ir, found)| {
        if let Origin::Given { origins, .. } = &mut listing.origin {
            *origins = found;
        }
        parts.links = (!listing.places.is_empty())
            .then(|| links::lines::link(&ir, &listing, &parts.sources, maker == Maker::Assembler));
        parts.ir = Some(ir);
        if let Some(index) = normalise::first_inexact_image_atomic(&listing.decoder.binary) {
            let message = "naga's atomic operations on images return nothing, so the old value is read in a step of \
                           its own\nIn the preview, invocations that share a texel may see the same one.";
            let place = listing.places.get(index).and_then(|&place| parts.sources.locate(place?));
            parts.diagnostics.push(Diagnostic::warning(Code::Unsupported, message).at(place));
        }
    });
    parts.listing = Some(listing);
    result
}
