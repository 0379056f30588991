//! Instructions that naga lacks, in terms of those that it has.

use rspirv::spirv::{GlslStd450Op as Glsl, Op};

use super::module::{Code, Instruction, Module};

/// glslang compiles HLSL's `fmod` and `%` to `OpFMod` and `OpSMod`, which have the wrong sign for a negative left operand.
pub(super) fn replace_missing(module: &mut Module, is_glslangs_hlsl: bool) {
    let demotes =
        module.functions.iter().flatten().any(|instruction| instruction.op == Op::DemoteToHelperInvocation);
    let discard = demotes.then(|| add_discarding_function(module));
    module.rewrite(|code, mut instruction| {
        match (instruction.op, &instruction.operands[..]) {
            (Op::FMod, _) if is_glslangs_hlsl => instruction.op = Op::FRem,
            (Op::SMod, _) if is_glslangs_hlsl => instruction.op = Op::SRem,
            // It passes on HLSL's exponent, which is a float.
            (Op::ExtInst, &[ty, id, _, number, value, exponent])
                if number == Glsl::Ldexp as u32 && code.module.type_of(exponent) == ty =>
            {
                let factor = code.math(Glsl::Exp2, ty, &[exponent]);
                return code.push(Op::FMul, &[ty, id, value, factor]);
            }
            // naga swaps the rows and columns of its type.
            (Op::OuterProduct, &[ty, id, column, row]) if let Some(columns) = code.module.parts(ty) => {
                let scalar = code.module.components(columns[0]).0;
                let scaled = (0..).zip(columns).map(|(index, column_type)| {
                    let factor = code.add(Op::CompositeExtract, scalar, &[row, index]);
                    code.add(Op::VectorTimesScalar, column_type, &[column, factor])
                });
                let operands: Vec<_> = [ty, id].into_iter().chain(scaled).collect();
                return code.push(Op::CompositeConstruct, &operands);
            }
            // It also applies these to scalars.
            (Op::All | Op::Any, &[ty, _, value]) if code.module.type_of(value) == ty => {
                instruction.op = Op::CopyObject
            }
            (Op::TerminateInvocation, _) => instruction.op = Op::Kill,
            (Op::DemoteToHelperInvocation, _) if let Some((void, function)) = discard => {
                code.add(Op::FunctionCall, void, &[function]);
                return;
            }
            // naga would end the function with a return that has no value.
            (Op::Unreachable, _) if code.module.as_type(code.result_type, Op::TypeVoid).is_none() => {
                let nothing = code.module.declare(Op::ConstantNull, code.result_type, &[]);
                return code.push(Op::ReturnValue, &[nothing]);
            }
            // naga would evaluate it twice.
            (Op::Undef, &[ty, id]) => {
                let nothing = code.module.declare(Op::ConstantNull, ty, &[]);
                return code.push(Op::CopyObject, &[ty, id, nothing]);
            }
            // Every texture of the preview is resident.
            (op, &[ty, id, ref rest @ ..])
                if let Some(plain) = without_residency(op)
                    && let Some(&[status, texel]) = code.module.parts(ty).as_deref() =>
            {
                let value = code.add(plain, texel, rest);
                let resident = code.module.declare(Op::ConstantNull, status, &[]);
                return code.push(Op::CompositeConstruct, &[ty, id, resident, value]);
            }
            (Op::ImageSparseTexelsResident, &[ty, id, _]) => {
                let yes = code.module.declare(Op::ConstantTrue, ty, &[]);
                return code.push(Op::CopyObject, &[ty, id, yes]);
            }
            (Op::Load, _) => instruction.operands.truncate(3),
            (Op::Store | Op::CopyMemory, _) => instruction.operands.truncate(2),
            (Op::CopyLogical, &[ty, id, value]) => {
                let copy = copy_by_parts(code, value, ty);
                return code.push(Op::CopyObject, &[ty, id, copy]);
            }
            (Op::ExtInst, &[ty, id, set, number, value, pointer]) if number == Glsl::Modf as u32 => {
                let whole = code.add(Op::ExtInst, ty, &[set, Glsl::Trunc as u32, value]);
                code.push(Op::Store, &[pointer, whole]);
                return code.push(Op::FSub, &[ty, id, value, whole]);
            }
            (Op::ExtInst, &[ty, id, set, number, value]) if number == Glsl::ModfStruct as u32 => {
                let part = code.module.type_of(value);
                let whole = code.add(Op::ExtInst, part, &[set, Glsl::Trunc as u32, value]);
                let fraction = code.add(Op::FSub, part, &[value, whole]);
                return code.push(Op::CompositeConstruct, &[ty, id, fraction, whole]);
            }
            // With one sample a pixel, these are the value at its centre.
            (Op::ExtInst, &[ty, id, _, number, pointer, ..])
                if number == Glsl::InterpolateAtCentroid as u32
                    || number == Glsl::InterpolateAtSample as u32 =>
            {
                return code.push(Op::Load, &[ty, id, pointer]);
            }
            _ => {}
        }
        code.keep(instruction);
    });
}

fn without_residency(op: Op) -> Option<Op> {
    Some(match op {
        Op::ImageSparseSampleImplicitLod => Op::ImageSampleImplicitLod,
        Op::ImageSparseSampleExplicitLod => Op::ImageSampleExplicitLod,
        Op::ImageSparseFetch => Op::ImageFetch,
        _ => return None,
    })
}

/// `OpKill` ends its block and a demotion does not, so it goes into a function. Returns the void type too.
fn add_discarding_function(module: &mut Module) -> (u32, u32) {
    let void = module.ty(Op::TypeVoid, &[]);
    let (signature, function, label) =
        (module.ty(Op::TypeFunction, &[void]), module.fresh_id(), module.fresh_id());
    module.set_name(&[function], "discard");
    let body: [(Op, &[u32]); 4] = [
        (Op::Function, &[void, function, 0, signature]),
        (Op::Label, &[label]),
        (Op::Kill, &[]),
        (Op::FunctionEnd, &[]),
    ];
    module.functions.push(body.map(|(op, operands)| Instruction::new(op, operands)).into());
    (void, function)
}

fn copy_by_parts(code: &mut Code, value: u32, ty: u32) -> u32 {
    let from = code.module.type_of(value);
    let Some((old, new)) = code.module.parts(from).zip(code.module.parts(ty)).filter(|_| from != ty) else {
        return value;
    };
    let part = |(index, (old, new))| {
        let part = code.add(Op::CompositeExtract, old, &[value, index]);
        copy_by_parts(code, part, new)
    };
    let parts: Vec<_> = (0..).zip(old.into_iter().zip(new)).map(part).collect();
    code.add(Op::CompositeConstruct, ty, &parts)
}
