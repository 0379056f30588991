//! The source and the line information that a compiler embedded.

use std::sync::Arc;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::binary::Instruction;
use super::operands::Decoder;
use crate::text::{Lexer, Sources, Syntax};
use crate::{Source, TextRange, decode_text};

/// Instructions of `NonSemantic.Shader.DebugInfo.100`.
const DEBUG_SOURCE: u32 = 35;
const DEBUG_SOURCE_CONTINUED: u32 = 102;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

/// Adds the embedded files to `sources`. Returns each instruction's token or line, or nothing if there is no file.
pub(super) fn embedded_places(decoder: &Decoder, sources: &mut Sources) -> Vec<Option<TextRange>> {
    let string = |id| decoder.definition(id).map(|string| string.string(1)).unwrap_or_default();
    let number = |id| decoder.definition(id).map_or(0, |constant| constant.operand(2));
    let debug_instruction = |instruction: Instruction| {
        let is_debug = instruction.is(Op::ExtInst)
            && decoder.instruction_set(instruction.operand(2)).starts_with("NonSemantic.Shader.DebugInfo");
        is_debug.then(|| instruction.operand(3))
    };

    // Each with the id that lines refer to it by.
    let mut texts: Vec<(u32, String, String)> = Vec::new();
    for instruction in decoder.binary.module_scope() {
        match (instruction.op(), debug_instruction(instruction), texts.last_mut()) {
            (Some(Op::Source), ..) => {
                texts.push((instruction.operand(2), string(instruction.operand(2)), instruction.string(3)))
            }
            (Some(Op::SourceContinued), _, Some(last)) => last.2 += &instruction.string(0),
            (_, Some(DEBUG_SOURCE), _) => texts.push((
                instruction.operand(1),
                string(instruction.operand(4)),
                string(instruction.operand(5)),
            )),
            (_, Some(DEBUG_SOURCE_CONTINUED), Some(last)) => last.2 += &string(instruction.operand(4)),
            _ => {}
        }
    }
    let mut by_name: FxHashMap<&str, (u32, Arc<Source>)> = FxHashMap::default();
    for (_, name, text) in texts.iter().filter(|(_, _, text)| !text.is_empty()) {
        // glslang puts its options before the text, and then sets the line back.
        let text = text
            .split_once("#line 1\n")
            .filter(|_| text.starts_with("// OpModuleProcessed"))
            .map_or(&**text, |(_, own)| own);
        by_name
            .entry(name)
            .or_insert_with(|| sources.add(Source::new(name.into(), decode_text(text.as_bytes()))));
    }
    if by_name.is_empty() {
        return Vec::new();
    }

    let files: FxHashMap<u32, _> =
        texts.iter().filter_map(|(id, name, _)| Some((*id, by_name.get(&**name)?))).collect();
    let place = |file: u32, line: u32, column: u32| {
        let (start, source) = files.get(&file).copied().or_else(|| by_name.get(&*string(file)))?;
        let index = (line as usize).checked_sub(1).filter(|&index| index < source.line_count())?;
        let whole = source.line_range(index);
        let token = Lexer::new(source.slice(whole), Syntax::C)
            .find(|token| column > 0 && token.range.start + 1 == column);
        Some(
            token
                .map_or(source.trimmed_line(index), |token| token.range.shifted(whole.start))
                .shifted(*start),
        )
    };
    let mut current = None;
    let follow = |instruction: Instruction| {
        let operand = |index| instruction.operand(index);
        current = match (instruction.op(), debug_instruction(instruction)) {
            (Some(Op::Line), _) => place(operand(0), operand(1), operand(2)),
            (_, Some(DEBUG_LINE)) => place(operand(4), number(operand(5)), number(operand(7))),
            (Some(Op::NoLine | Op::FunctionEnd), _) | (_, Some(DEBUG_NO_LINE)) => None,
            _ => current,
        };
        current
    };
    decoder.binary.iter().map(follow).collect()
}
