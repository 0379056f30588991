//! Line information: reading what a compiler embedded, and using it to follow instructions through spirv-opt.

use std::sync::Arc;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::binary::{Binary, HEADER_WORDS};
use super::operands::Decoder;
use crate::helper::{self, Recipe};
use crate::text::{Lexer, Sources, Syntax};
use crate::{Code, Diagnostic, Source, TextRange, decode_text};

/// Instructions of `NonSemantic.Shader.DebugInfo.100`.
const DEBUG_SOURCE: u32 = 35;
const DEBUG_SOURCE_CONTINUED: u32 = 102;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

/// Adds the embedded files to `sources`. Returns each instruction's token or line, or nothing if there is no file.
pub(super) fn embedded_places(decoder: &Decoder, sources: &mut Sources) -> Vec<Option<TextRange>> {
    let string = |id| decoder.definition(id).map(|string| string.string(1)).unwrap_or_default();
    let number = |id| decoder.definition(id).map_or(0, |constant| constant.operand(2));
    let debug_instruction = |instruction: super::binary::Instruction| {
        let is_debug = instruction.is(Op::ExtInst)
            && decoder.instruction_set(instruction.operand(2)).starts_with("NonSemantic.Shader.DebugInfo");
        is_debug.then(|| instruction.operand(3))
    };

    // Each with the id that lines refer to it by.
    let mut texts: Vec<(u32, String, String)> = Vec::new();
    for instruction in decoder.binary.iter().take_while(|instruction| !instruction.is(Op::Function)) {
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
    let follow = |instruction: super::binary::Instruction| {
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

/// The module without its `OpLine`s and without the string `file`, and the line that each instruction had.
pub(super) fn without_lines(binary: &Binary, file: Option<u32>) -> (Binary, Vec<Option<u32>>) {
    let mut words = binary.words[..HEADER_WORDS].to_vec();
    let (mut lines, mut line) = (Vec::with_capacity(binary.len()), None);
    for (index, instruction) in binary.iter().enumerate() {
        match instruction.op() {
            Some(Op::Line) => line = Some(instruction.operand(1)),
            Some(Op::NoLine) => line = None,
            Some(Op::ModuleProcessed) => {}
            Some(Op::String) if Some(instruction.operand(0)) == file => {}
            Some(Op::Source) if Some(instruction.operand(2)) == file => {
                words.extend([3 << 16 | Op::Source as u32, instruction.operand(0), instruction.operand(1)]);
                lines.push(None);
            }
            op => {
                words.extend(binary.instruction_words(index));
                lines.push(line);
                line = line.filter(|_| op != Some(Op::FunctionEnd));
            }
        }
    }
    (Binary::from_words(words).0, lines)
}

/// Runs SPIRV-Tools on a module. Also returns, for each instruction of the result, the one that it came from.
pub(super) fn process(binary: &Binary, recipe: Recipe) -> Result<(Binary, Vec<Option<u32>>), Diagnostic> {
    let file = binary.words[3];
    let mut words = binary.words[..HEADER_WORDS].to_vec();
    words[3] = file.saturating_add(1);
    let (mut has_file, mut may_tag, mut follows_merge) = (false, false, false);
    for (index, instruction) in binary
        .iter()
        .enumerate()
        .filter(|(_, instruction)| !instruction.is(Op::Line) && !instruction.is(Op::NoLine))
    {
        let op = instruction.op().unwrap_or(Op::Nop);
        if (op.is_debug() || op.is_annotation() || op.is_type()) && !std::mem::replace(&mut has_file, true) {
            words.extend([3 << 16 | Op::String as u32, file, 0]);
        }
        may_tag |= has_file && op.is_type();
        // Nothing may come between a merge and its branch.
        if may_tag && !follows_merge && op != Op::FunctionEnd {
            words.extend([4 << 16 | Op::Line as u32, file, index as u32 + 1, 0]);
        }
        follows_merge = matches!(op, Op::SelectionMerge | Op::LoopMerge);
        words.extend(binary.instruction_words(index));
    }
    let refused = |complaint: helper::Complaint| {
        Diagnostic::warning(Code::Unsupported, format!("spirv-opt: {}", complaint.message))
    };
    let (result, _) = Binary::from_words(helper::process(recipe, words)?.map_err(refused)?);
    let file =
        result.iter().find(|instruction| instruction.is(Op::Line)).map_or(file, |line| line.operand(0));
    let (result, lines) = without_lines(&result, Some(file));
    Ok((
        result,
        lines
            .into_iter()
            .map(|line| line?.checked_sub(1).filter(|&index| (index as usize) < binary.len()))
            .collect(),
    ))
}
