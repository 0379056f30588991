//! `OpLine` as a tag: it tells where glslang's instructions are from, and follows ours through spirv-opt.

use rspirv::spirv::Op;

use super::binary::{Binary, HEADER_WORDS, encode};
use crate::helper::{self, Recipe};
use crate::{Code, Diagnostic};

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
                encode(Op::Source, &[instruction.operand(0), instruction.operand(1)], &mut words);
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
            encode(Op::String, &[file, 0], &mut words);
        }
        may_tag |= has_file && op.is_type();
        // Nothing may come between a merge and its branch.
        if may_tag && !follows_merge && op != Op::FunctionEnd {
            encode(Op::Line, &[file, index as u32 + 1, 0], &mut words);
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
