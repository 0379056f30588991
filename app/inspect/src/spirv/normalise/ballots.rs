//! The subgroup instructions that compaction needs and naga lacks: electing, and counting a ballot's bits.

use rspirv::spirv::{BuiltIn, GlslStd450Op as Glsl, GroupOperation, Op};

use super::module::{Code, Module};

pub(super) fn replace_missing(module: &mut Module) {
    let is_missing = |op| matches!(op, Op::GroupNonUniformElect | Op::GroupNonUniformBallotBitCount);
    if !module.functions.iter().flatten().any(|instruction| is_missing(instruction.op)) {
        return;
    }
    let word = module.ty(Op::TypeInt, &[32, 0]);
    let lane = module.input(BuiltIn::SubgroupLocalInvocationId, "gl_SubgroupInvocationID", word);
    let lane_type = module.pointee(module.type_of(lane)).unwrap_or(word);
    module.rewrite(|code, instruction| match (instruction.op, &instruction.operands[..]) {
        (Op::GroupNonUniformElect, &[ty, id, scope]) => {
            let own = code.add(Op::Load, lane_type, &[lane]);
            let first = code.add(Op::GroupNonUniformBroadcastFirst, lane_type, &[scope, own]);
            code.push(Op::IEqual, &[ty, id, own, first]);
        }
        (Op::GroupNonUniformBallotBitCount, &[ty, id, _, operation, ballot]) => {
            let end = (operation != GroupOperation::Reduce as u32).then(|| {
                let own = code.add(Op::Load, lane_type, &[lane]);
                let itself = code.module.unsigned((operation == GroupOperation::InclusiveScan as u32).into());
                code.add(Op::IAdd, word, &[itself, own])
            });
            let [a, b, c, d] = [0, 1, 2, 3].map(|index| count_word(code, word, ballot, index, end));
            let halves = [[a, b], [c, d]].map(|pair| code.add(Op::IAdd, word, &pair));
            code.push(Op::IAdd, &[&[ty, id], &halves[..]].concat());
        }
        _ => code.keep(instruction),
    });
}

/// The bits of one of a ballot's words that are set, for lanes before `end`.
fn count_word(code: &mut Code, word: u32, ballot: u32, index: u32, end: Option<u32>) -> u32 {
    let mut bits = code.add(Op::CompositeExtract, word, &[ballot, index]);
    if let Some(end) = end {
        let [zero, first, after] =
            [0, index * 32, index * 32 + 32].map(|number| code.module.unsigned(number));
        let end = code.math(Glsl::UClamp, word, &[end, first, after]);
        let count = code.add(Op::ISub, word, &[end, first]);
        bits = code.add(Op::BitFieldUExtract, word, &[bits, zero, count]);
    }
    code.add(Op::BitCount, word, &[bits])
}
