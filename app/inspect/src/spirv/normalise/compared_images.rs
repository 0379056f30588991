//! In naga a texture is sampled either with comparison or without. One that is sampled both ways, as for
//! soft shadows, gets a second variable of the same name and binding.

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::module::Module;

fn compares(op: Op) -> Option<bool> {
    match op {
        Op::ImageSampleDrefImplicitLod | Op::ImageSampleDrefExplicitLod | Op::ImageDrefGather => Some(true),
        Op::ImageSampleImplicitLod | Op::ImageSampleExplicitLod | Op::ImageGather => Some(false),
        _ => None,
    }
}

pub(super) fn duplicate(module: &mut Module) {
    // For each sampled image, its texture's variable and its sampler.
    let (mut loads, mut pairs, mut uses) = (FxHashMap::default(), FxHashMap::default(), FxHashSet::default());
    for instruction in module.functions.iter().flatten() {
        match (instruction.op, &instruction.operands[..]) {
            (Op::Load, &[_, id, variable]) if module.declaration(variable).is_some() => {
                _ = loads.insert(id, variable)
            }
            (Op::SampledImage, &[_, id, image, sampler]) if let Some(&variable) = loads.get(&image) => {
                pairs.insert(id, (variable, sampler));
            }
            (op, &[_, _, sampled, ..]) => {
                uses.extend(pairs.get(&sampled).map(|pair| pair.0).zip(compares(op)))
            }
            _ => {}
        }
    }
    let mut copies = FxHashMap::default();
    for (variable, ty) in module.variables() {
        if uses.contains(&(variable, true)) && uses.contains(&(variable, false)) {
            let copy = module.variable(StorageClass::UniformConstant, ty);
            module.declaration_mut(copy).origin = module.declaration_mut(variable).origin;
            module.names.copy(variable, copy, 0);
            module.annotations.copy(variable, copy, 0);
            copies.insert(variable, copy);
        }
    }
    if copies.is_empty() {
        return;
    }
    module.rewrite(|code, mut instruction| {
        if compares(instruction.op) == Some(true)
            && let Some(&(variable, sampler)) = pairs.get(&instruction.operands[2])
            && let Some(&copy) = copies.get(&variable)
        {
            let ty = code.module.type_of(instruction.operands[2]);
            instruction.operands[2] = code.add(Op::SampledImage, ty, &[copy, sampler]);
        }
        code.keep(instruction);
    });
}
