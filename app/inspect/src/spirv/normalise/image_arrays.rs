//! Arrays of images and samplers.

use rspirv::spirv::Op;
use rustc_hash::FxHashSet;

use super::module::{Instruction, Module};

const IMAGE: usize = 2;
const MASK: usize = 4;

/// glslang gives HLSL's `Texture2D pages[]` one element.
pub(super) fn reopen(module: &mut Module) {
    for (_, ty) in module.variables() {
        if let Some(&[element]) = module.parts(ty).as_deref()
            && module
                .declaration(element)
                .is_some_and(|element| matches!(element.op, Op::TypeImage | Op::TypeSampler))
        {
            let array = module.declaration_mut(ty);
            (array.op, array.operands) = (Op::TypeRuntimeArray, vec![ty, element]);
        }
    }
}

/// naga samples an element, but loads only from a variable or a parameter. So such a load moves into a
/// function that takes the image. A store cannot follow, since it needs a variable.
pub(super) fn load_through_functions(module: &mut Module) {
    let (mut elements, mut added) = (FxHashSet::default(), Vec::new());
    module.rewrite(|code, instruction| {
        match (instruction.op, &instruction.operands[..]) {
            (Op::AccessChain | Op::InBoundsAccessChain, &[_, id, ..]) => _ = elements.insert(id),
            (Op::Load | Op::CopyObject | Op::SampledImage | Op::Image, &[_, id, from, ..]) => {
                elements.extend(elements.contains(&from).then_some(id))
            }
            (Op::ImageFetch | Op::ImageRead, &[ty, id, image, ..]) if elements.contains(&image) => {
                let values: Vec<_> = (IMAGE..instruction.operands.len()).filter(|&at| at != MASK).collect();
                let function = enclose(code.module, instruction.clone(), &values);
                let arguments = values.iter().map(|&at| instruction.operands[at]);
                let call: Vec<_> = [ty, id, function[0].operands[1]].into_iter().chain(arguments).collect();
                added.push(function);
                return code.push(Op::FunctionCall, &call);
            }
            _ => {}
        }
        code.keep(instruction);
    });
    module.functions.append(&mut added);
}

/// A function that only does `load`, with a parameter for each of its operands at `values`.
fn enclose(module: &mut Module, mut load: Instruction, values: &[usize]) -> Vec<Instruction> {
    let result_type = load.operands[0];
    let types: Vec<_> = values.iter().map(|&at| module.type_of(load.operands[at])).collect();
    let signature = module.ty(Op::TypeFunction, &[&[result_type], &types[..]].concat());
    let [function, label, texel] = [(); 3].map(|()| module.fresh_id());
    module.set_name(&[function], "load_texel");

    let mut body = vec![Instruction::new(Op::Function, &[result_type, function, 0, signature])];
    for (&at, ty) in values.iter().zip(types) {
        load.operands[at] = module.fresh_id();
        body.push(Instruction::new(Op::FunctionParameter, &[ty, load.operands[at]]));
    }
    load.operands[1] = texel;
    body.extend([Instruction::new(Op::Label, &[label]), load]);
    body.extend([Instruction::new(Op::ReturnValue, &[texel]), Instruction::new(Op::FunctionEnd, &[])]);
    body
}
