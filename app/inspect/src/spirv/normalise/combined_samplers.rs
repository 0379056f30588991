//! Splits each `sampler2D` into a texture, which keeps its name, and a sampler.
//!
//! naga takes the type of a sampled image for its image's, so only the samplers have to be added.

use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::module::Module;

/// Whether a type is a sampled image, or an array of them, or a pointer to either.
fn is_combined(module: &Module, ty: u32) -> bool {
    module.declaration(ty).is_some_and(|declaration| match declaration.op {
        Op::TypeSampledImage => true,
        Op::TypeArray | Op::TypeRuntimeArray => is_combined(module, declaration.operands[1]),
        Op::TypePointer => {
            declaration.operands[1] == StorageClass::UniformConstant as u32
                && is_combined(module, declaration.operands[2])
        }
        _ => false,
    })
}

pub(super) fn split(module: &mut Module) {
    let variables: Vec<_> =
        module.variables().into_iter().filter(|&(_, ty)| is_combined(module, ty)).collect();
    let takes_one = |function: &&super::module::Instruction| {
        function.op == Op::TypeFunction && function.operands[2..].iter().any(|&ty| is_combined(module, ty))
    };
    let signatures: Vec<_> =
        module.declarations.iter().filter(takes_one).map(|function| function.operands.clone()).collect();
    // `nonuniformEXT` copies a pair that was made from a texture and a sampler.
    let makes_pairs = module.functions.iter().flatten().any(|instruction| instruction.op == Op::SampledImage);
    if variables.is_empty() && signatures.is_empty() && !makes_pairs {
        return;
    }
    let sampler_type = module.ty(Op::TypeSampler, &[]);
    // For each combined value or pointer, the ids of its image and its sampler.
    let mut halves: FxHashMap<u32, [u32; 2]> = FxHashMap::default();
    for (image, _) in variables {
        let sampler = module.variable(StorageClass::UniformConstant, sampler_type);
        module.declaration_mut(sampler).origin = module.declaration_mut(image).origin;
        module.set_name(&[sampler], &format!("{}_sampler", module.name(&[image])));
        for decoration in [Decoration::DescriptorSet, Decoration::Binding] {
            module.decorate(
                &[sampler],
                decoration,
                &module.decoration(&[image], decoration).unwrap_or(vec![0]),
            );
        }
        halves.insert(image, [image, sampler]);
    }
    for signature in signatures {
        let parameters = signature[2..]
            .iter()
            .flat_map(|&ty| std::iter::once(ty).chain(is_combined(module, ty).then_some(sampler_type)));
        module.declaration_mut(signature[0]).operands =
            signature[..2].iter().copied().chain(parameters).collect();
    }

    let mut by_value = Vec::new();
    module.rewrite(|code, mut instruction| {
        if code.is_at_start {
            by_value.drain(..).for_each(|operands: [u32; 4]| code.push(Op::SampledImage, &operands));
        }
        match (instruction.op, &instruction.operands[..]) {
            (Op::FunctionParameter, &[ty, id]) if is_combined(code.module, ty) => {
                let is_pointer = code.module.pointee(ty).is_some();
                let image = if is_pointer { id } else { code.module.fresh_id() };
                code.push(Op::FunctionParameter, &[ty, image]);
                let sampler = code.add(Op::FunctionParameter, sampler_type, &[]);
                code.module.set_name(&[sampler], &format!("{}_sampler", code.module.name(&[id])));
                by_value.extend((!is_pointer).then_some([ty, id, image, sampler]));
                halves.insert(id, [image, sampler]);
                return;
            }
            (Op::AccessChain | Op::InBoundsAccessChain, &[_, id, base, ..])
                if let Some(&[_, sampler]) = halves.get(&base) =>
            {
                halves.insert(id, [id, sampler]);
            }
            // naga's handles need no loading.
            (Op::Load | Op::CopyObject, &[ty, id, from, ..])
                if let Some(&[image, sampler]) = halves.get(&from) =>
            {
                halves.insert(id, [image, sampler]);
                return code.push(Op::SampledImage, &[ty, id, image, sampler]);
            }
            (Op::SampledImage, &[_, id, image, sampler]) => _ = halves.insert(id, [image, sampler]),
            (Op::FunctionCall, operands) => {
                let arguments = operands[3..]
                    .iter()
                    .flat_map(|argument| halves.get(argument).map_or(vec![*argument], |pair| pair.to_vec()));
                instruction.operands = operands[..3].iter().copied().chain(arguments).collect();
            }
            _ => {}
        }
        code.keep(instruction);
    });
}
