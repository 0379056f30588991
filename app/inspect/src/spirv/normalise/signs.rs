//! In SPIR-V an instruction says whether integers are signed, and in naga their types do. This casts
//! operands and results where the two disagree.

use std::ops::Range;

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use rustc_hash::FxHashMap;

use super::module::{Code, Module};

#[derive(Clone, Copy)]
enum Sign {
    Signed,
    Unsigned,
    /// That of the first operand.
    Operand,
}

/// The sign that an instruction works in, the operands that must have it, and whether its result does too.
fn rule(op: Op, operands: &[u32]) -> Option<(Sign, Range<usize>, bool)> {
    let all = 4..operands.len();
    Some(match op {
        Op::SDiv | Op::SRem | Op::SMod => (Sign::Signed, 2..4, true),
        Op::UDiv | Op::UMod => (Sign::Unsigned, 2..4, true),
        Op::SNegate | Op::ShiftRightArithmetic | Op::BitFieldSExtract => (Sign::Signed, 2..3, true),
        Op::ShiftRightLogical | Op::BitFieldUExtract => (Sign::Unsigned, 2..3, true),
        Op::ShiftLeftLogical | Op::Not | Op::BitCount => (Sign::Operand, 2..3, true),
        Op::ConvertSToF | Op::SConvert => (Sign::Signed, 2..3, false),
        Op::ConvertUToF | Op::UConvert => (Sign::Unsigned, 2..3, false),
        Op::ImageQueryLevels | Op::ImageQuerySamples | Op::ArrayLength => (Sign::Unsigned, 0..0, true),
        Op::ExtInst => match Glsl::from_u32(operands[3])? {
            Glsl::SAbs | Glsl::SSign | Glsl::SMin | Glsl::SMax | Glsl::SClamp | Glsl::FindSMsb => {
                (Sign::Signed, all, true)
            }
            Glsl::UMin | Glsl::UMax | Glsl::UClamp | Glsl::FindUMsb => (Sign::Unsigned, all, true),
            Glsl::FindILsb => (Sign::Operand, all, true),
            _ => return None,
        },
        _ => return None,
    })
}

pub(super) fn make_explicit(module: &mut Module) {
    // Casting what was cast starts again from the first value.
    let mut cast_from = FxHashMap::default();
    module.rewrite(|code, mut instruction| {
        if let (Op::Bitcast, &[_, id, from]) = (instruction.op, &instruction.operands[..])
            && code.module.components(code.module.type_of(from)).1
                == code.module.components(code.module.type_of(id)).1
        {
            cast_from.insert(id, from);
        }
        let Some((sign, operands, has_result)) = rule(instruction.op, &instruction.operands) else {
            return code.keep(instruction);
        };
        let is_signed = match sign {
            Sign::Operand => integer(code, code.module.type_of(instruction.operands[operands.start]))
                .is_some_and(|(_, is_signed)| is_signed),
            sign => matches!(sign, Sign::Signed),
        };
        for index in operands {
            let operand = instruction.operands[index];
            if let Some(ty) = with_other_sign(code, code.module.type_of(operand), is_signed) {
                instruction.operands[index] =
                    code.add(Op::Bitcast, ty, &[*cast_from.get(&operand).unwrap_or(&operand)]);
            }
        }
        match with_other_sign(code, instruction.operands[0], is_signed).filter(|_| has_result) {
            Some(ty) => {
                let value = code.add(instruction.op, ty, &instruction.operands[2..]);
                code.push(Op::Bitcast, &[instruction.operands[0], instruction.operands[1], value]);
            }
            None => code.keep(instruction),
        }
    });
}

/// The width and signedness of an integer type or of a vector of one.
fn integer(code: &Code, ty: u32) -> Option<(u32, bool)> {
    code.module
        .as_type(code.module.components(ty).0, Op::TypeInt)
        .map(|integer| (integer[0], integer[1] != 0))
}

/// `None` if it has that sign already.
fn with_other_sign(code: &mut Code, ty: u32, is_signed: bool) -> Option<u32> {
    let (width, _) = integer(code, ty).filter(|&(_, own)| own != is_signed)?;
    let (scalar, (_, count)) =
        (code.module.ty(Op::TypeInt, &[width, is_signed.into()]), code.module.components(ty));
    Some(code.module.vector(scalar, count))
}
