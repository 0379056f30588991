//! What our passes and naga's reader take for granted about a binary, checked for those that come from a file.

use rspirv::grammar::{OperandKind, OperandQuantifier};
use rspirv::spirv::Op;
use rustc_hash::FxHashSet;

use super::binary::Instruction;
use super::grammar;
use super::operands::{Decoder, Operand};
use crate::{Code, Diagnostic};

/// The specification's universal limit.
const LARGEST_BOUND: u32 = 0x40_0000;

/// A warning, since it is for SPIRV-Tools to say what is wrong with a module.
pub(super) fn check(decoder: &Decoder) -> Result<(), Diagnostic> {
    let binary = &decoder.binary;
    // An instruction that we do not know may define anything.
    let has_unknown = binary.iter().any(|instruction| instruction.op().is_none());
    let forward = binary.iter().filter(|instruction| instruction.is(Op::TypeForwardPointer));
    let forward: FxHashSet<_> = forward.map(|instruction| instruction.operand(0)).collect();
    let mut in_function = false;
    for (index, instruction) in (0..).zip(binary.iter()) {
        in_function |= instruction.is(Op::Function);
        let is_declaration =
            !in_function && instruction.result().is_some() && !is_remark(decoder, instruction);
        let may_use = |id| {
            has_unknown
                || decoder
                    .definition_index(id)
                    .is_some_and(|at| !is_declaration || at < index || forward.contains(&id))
        };
        let is_its_own =
            |id| id < binary.words[3].min(LARGEST_BOUND) && decoder.definition_index(id) == Some(index);
        let fault = if lacks_operands(decoder, instruction) {
            "lacks an operand".to_owned()
        } else if instruction.result().is_some_and(|id| !is_its_own(id)) {
            "has a result id that is taken, or past the bound".to_owned()
        } else if let Some(id) = ids(decoder, instruction).into_iter().find(|&id| !may_use(id)) {
            format!("uses %{id}, which is not defined there")
        } else {
            continue;
        };
        let name = grammar::instruction(instruction.opcode).map_or("", |entry| entry.opname);
        let message = format!("there is no IR for a damaged module: an Op{name} {fault}");
        return Err(Diagnostic {
            instruction: Some(index),
            ..Diagnostic::warning(Code::Unsupported, message)
        });
    }
    Ok(())
}

/// Debug information, which may refer ahead, and which nothing reads.
fn is_remark(decoder: &Decoder, instruction: Instruction) -> bool {
    instruction.is(Op::ExtInstWithForwardRefsKHR)
        || instruction.is(Op::ExtInst) && decoder.instruction_set(instruction.operand(2)) != "GLSL.std.450"
}

fn lacks_operands(decoder: &Decoder, instruction: Instruction) -> bool {
    let own = grammar::instruction(instruction.opcode).map_or(&[][..], |entry| entry.operands);
    let extended = (instruction.is(Op::ExtInst) && !is_remark(decoder, instruction))
        .then(|| grammar::extended_instruction("GLSL.std.450", instruction.operand(3)))
        .flatten()
        .map_or(&[][..], |entry| entry.operands);
    let decoration = own.iter().position(|operand| operand.kind == OperandKind::Decoration);
    let parameters =
        decoration.map(|at| grammar::parameters(OperandKind::Decoration, instruction.operand(at)));
    let all = own.iter().chain(extended).chain(parameters.iter().flatten());
    instruction.operands.len() < all.filter(|operand| operand.quantifier == OperandQuantifier::One).count()
}

fn ids(decoder: &Decoder, instruction: Instruction) -> Vec<u32> {
    let mut ids = Vec::new();
    if !is_remark(decoder, instruction) {
        decoder.operands(instruction, &mut |operand| {
            if let Operand::Id(id) = operand {
                ids.push(id);
            }
        });
    }
    ids
}
