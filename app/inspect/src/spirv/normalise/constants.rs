//! Constants that naga cannot declare: those computed from specialization constants, infinities and
//! 16-bit integers.
//!
//! They are computed at the start of each function that uses them, so specialization constants stay
//! overrides. Only one that gives an array or a workgroup its size is fixed at its default.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::module::{Instruction, Module};
use super::unsupported;
use crate::Diagnostic;

pub(super) fn move_into_functions(module: &mut Module) -> Result<(), Diagnostic> {
    fix_sizes(module)?;
    let mut late: Vec<Instruction> = Vec::new();
    let mut late_ids = FxHashSet::default();
    let mut initialisers = Vec::new();
    for index in 0..module.declarations.len() {
        let Instruction { op, operands, origin } = module.declarations[index].clone();
        let is_late =
            |id: &u32| late_ids.contains(id) || module.decoration(&[*id], Decoration::SpecId).is_some();
        let (op, operands) = match (op, &operands[..]) {
            (Op::SpecConstantOp, [ty, id, op, rest @ ..]) => {
                (Op::from_u32(*op).unwrap_or(Op::Nop), [&[*ty, *id], rest].concat())
            }
            (Op::SpecConstantComposite, _) if operands[2..].iter().any(is_late) => {
                (Op::CompositeConstruct, operands)
            }
            (Op::ConstantComposite, _) if operands[2..].iter().any(|id| late_ids.contains(id)) => {
                (Op::CompositeConstruct, operands)
            }
            (Op::Constant, &[ty, id, bits])
                if module.as_type(ty, Op::TypeFloat) == Some(&[32]) && !f32::from_bits(bits).is_finite() =>
            {
                (Op::Bitcast, vec![ty, id, module.unsigned(bits)])
            }
            (Op::Constant, &[ty, id, bits]) if let Some(&[16, _]) = module.as_type(ty, Op::TypeInt) => {
                (Op::UConvert, vec![ty, id, module.unsigned(bits)])
            }
            (Op::Variable, &[_, variable, _, value]) if late_ids.contains(&value) => {
                module.declarations[index].operands.pop();
                initialisers.push(Instruction { op: Op::Store, operands: vec![variable, value], origin });
                continue;
            }
            _ => continue,
        };
        module.declarations[index].op = Op::Nop;
        late_ids.insert(operands[1]);
        late.push(Instruction { op, operands, origin });
    }
    if late.is_empty() {
        return Ok(());
    }

    let entries: FxHashSet<_> = module
        .preamble
        .iter()
        .filter(|entry| entry.op == Op::EntryPoint)
        .map(|entry| entry.operands[1])
        .collect();
    let mut prologues = FxHashMap::default();
    for function in &mut module.functions {
        let mut stores =
            if entries.contains(&function[0].operands[1]) { initialisers.clone() } else { Vec::new() };
        for variable in function.iter_mut().filter(|other| {
            other.op == Op::Variable && other.operands.get(3).is_some_and(|id| late_ids.contains(id))
        }) {
            stores.extend(
                variable
                    .operands
                    .pop()
                    .map(|value| Instruction::new(Op::Store, &[variable.operands[1], value])),
            );
        }
        // A literal that happens to equal an id only costs a dead expression.
        let mut used: FxHashSet<u32> = function
            .iter()
            .chain(&stores)
            .flat_map(|other| &other.operands)
            .copied()
            .filter(|id| late_ids.contains(id))
            .collect();
        let mut prologue = Vec::new();
        for constant in late.iter().rev() {
            if used.contains(&constant.operands[1]) {
                used.extend(&constant.operands[2..]);
                prologue.push(constant.clone());
            }
        }
        prologue.reverse();
        prologues.insert(function[0].operands[1], [prologue, stores].concat());
    }
    module.rewrite(|code, instruction| {
        if code.is_at_start {
            prologues
                .remove(&code.function)
                .into_iter()
                .flatten()
                .for_each(|instruction| code.keep(instruction));
        }
        code.keep(instruction);
    });
    Ok(())
}

fn fix_sizes(module: &mut Module) -> Result<(), Diagnostic> {
    let known = &mut FxHashMap::default();
    let unknown = || unsupported("it cannot work out a size from its specialization constants");
    for index in 0..module.declarations.len() {
        if let Instruction { op: Op::TypeArray, operands, .. } = &module.declarations[index]
            && let length = operands[2]
            && module.declaration(length).is_some_and(|length| length.op != Op::Constant)
        {
            let value = fixed_value(module, length, known).ok_or_else(unknown)?;
            module.declarations[index].operands[2] = module.unsigned(value);
        }
    }

    let is_size = |constant: &&Instruction| {
        constant.op.is_constant()
            && constant.operands.len() == 5
            && module.decoration(&[constant.operands[1]], Decoration::BuiltIn)
                == Some(vec![BuiltIn::WorkgroupSize as u32])
    };
    let built_in = module.declarations.iter().find(is_size).map(|size| size.operands[2..].to_vec());
    for index in 0..module.preamble.len() {
        let Instruction { op: Op::ExecutionMode | Op::ExecutionModeId, operands, .. } =
            module.preamble[index].clone()
        else {
            continue;
        };
        let ids = match ExecutionMode::from_u32(operands[1]) {
            Some(ExecutionMode::LocalSizeId) => built_in.clone().unwrap_or(operands[2..].to_vec()),
            Some(ExecutionMode::LocalSize) if let Some(ids) = built_in.clone() => ids,
            _ => continue,
        };
        let size: Vec<_> = ids
            .iter()
            .map(|&id| fixed_value(module, id, known))
            .collect::<Option<_>>()
            .ok_or_else(unknown)?;
        module.preamble[index] = Instruction::new(
            Op::ExecutionMode,
            &[&[operands[0], ExecutionMode::LocalSize as u32], &size[..]].concat(),
        );
    }
    Ok(())
}

/// The value of an integer or boolean constant. The specialization constants in it are fixed from now on.
fn fixed_value(module: &mut Module, id: u32, known: &mut FxHashMap<u32, Option<u32>>) -> Option<u32> {
    if let Some(&value) = known.get(&id) {
        return value;
    }
    let value = evaluate(module, id, known);
    known.insert(id, value);
    value
}

fn evaluate(module: &mut Module, id: u32, known: &mut FxHashMap<u32, Option<u32>>) -> Option<u32> {
    let Instruction { op, operands, .. } = module.declaration(id)?.clone();
    module.undecorate(id, Decoration::SpecId);
    match op {
        Op::Constant | Op::SpecConstant => return Some(operands[2]),
        Op::ConstantTrue | Op::SpecConstantTrue => return Some(1),
        Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => return Some(0),
        Op::SpecConstantOp if operands[2] == Op::CompositeExtract as u32 => {
            let part = *module.declaration(operands[3])?.operands.get(2 + operands[4] as usize)?;
            return fixed_value(module, part, known);
        }
        Op::SpecConstantOp => {}
        _ => return None,
    }
    let values: Vec<_> =
        operands[3..].iter().map(|&id| fixed_value(module, id, known)).collect::<Option<_>>()?;
    Some(match (Op::from_u32(operands[2])?, &values[..]) {
        (Op::IAdd, &[a, b]) => a.wrapping_add(b),
        (Op::ISub, &[a, b]) => a.wrapping_sub(b),
        (Op::IMul, &[a, b]) => a.wrapping_mul(b),
        (Op::UDiv, &[a, b]) => a.checked_div(b)?,
        (Op::SDiv, &[a, b]) => (a as i32).checked_div(b as i32)? as u32,
        (Op::UMod | Op::SMod | Op::SRem, &[a, b]) if (a | b) as i32 >= 0 => a.checked_rem(b)?,
        (Op::ShiftLeftLogical, &[a, b]) => a.checked_shl(b)?,
        (Op::ShiftRightLogical, &[a, b]) => a.checked_shr(b)?,
        (Op::ShiftRightArithmetic, &[a, b]) => (a as i32).checked_shr(b)? as u32,
        (Op::BitwiseAnd | Op::LogicalAnd, &[a, b]) => a & b,
        (Op::BitwiseOr | Op::LogicalOr, &[a, b]) => a | b,
        (Op::IEqual, &[a, b]) => (a == b).into(),
        (Op::INotEqual, &[a, b]) => (a != b).into(),
        (Op::ULessThan, &[a, b]) | (Op::UGreaterThan, &[b, a]) => (a < b).into(),
        (Op::SLessThan, &[a, b]) | (Op::SGreaterThan, &[b, a]) => ((a as i32) < b as i32).into(),
        (Op::Select, &[condition, a, b]) => {
            if condition != 0 {
                a
            } else {
                b
            }
        }
        _ => return None,
    })
}
