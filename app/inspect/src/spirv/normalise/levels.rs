//! naga cannot ask which mip level a sample would take, so that is computed from derivatives.

use rspirv::spirv::{Dim, GlslStd450Op as Glsl, ImageOperands, Op};

use super::module::{Code, Module};

const MASK: usize = 4;

/// Replaces level queries, and samples that have a lowest level.
pub(super) fn compute(module: &mut Module) {
    module.rewrite(|code, instruction| {
        let mask = ImageOperands::from_bits_truncate(instruction.operands.get(MASK).copied().unwrap_or(0));
        match (instruction.op, &instruction.operands[..]) {
            (Op::ImageQueryLod, &[ty, id, sampled, place])
                if let Some((image, level)) = level_of_detail(code, sampled, place) =>
            {
                let (float, unsigned) = (code.module.type_of(level), code.module.ty(Op::TypeInt, &[32, 0]));
                let (count, one) =
                    (code.add(Op::ImageQueryLevels, unsigned, &[image]), code.module.unsigned(1));
                let last = code.add(Op::ISub, unsigned, &[count, one]);
                let (first, last) = (code.module.float(0.0), code.add(Op::ConvertUToF, float, &[last]));
                let clamped = code.math(Glsl::FClamp, float, &[level, first, last]);
                code.push(Op::CompositeConstruct, &[ty, id, clamped, level]);
            }
            (Op::ImageSampleImplicitLod, &[ty, id, sampled, place, _, ref others @ .., lowest])
                if mask.contains(ImageOperands::MIN_LOD)
                    && let Some((_, mut level)) = level_of_detail(code, sampled, place) =>
            {
                let float = code.module.type_of(level);
                let (bias, offset) = others.split_at(mask.contains(ImageOperands::BIAS).into());
                if let &[bias] = bias {
                    level = code.add(Op::FAdd, float, &[level, bias]);
                }
                level = code.math(Glsl::FMax, float, &[level, lowest]);
                let mask = (mask - ImageOperands::BIAS - ImageOperands::MIN_LOD) | ImageOperands::LOD;
                let operands = [&[ty, id, sampled, place, mask.bits(), level], offset].concat();
                code.push(Op::ImageSampleExplicitLod, &operands);
            }
            _ => code.keep(instruction),
        }
    });
}

/// The image, and the level that Vulkan's ideal formula gives without anisotropy.
fn level_of_detail(code: &mut Code, sampled: u32, place: u32) -> Option<(u32, u32)> {
    let image_type = code.module.as_type(code.module.type_of(sampled), Op::TypeSampledImage)?[0];
    let &[_, dimension, _, layers, ..] = code.module.as_type(image_type, Op::TypeImage)? else { return None };
    let axes: &[u32] = match Dim::from_u32(dimension)? {
        Dim::Dim2D => &[0, 1],
        Dim::Dim3D => &[0, 1, 2],
        _ => return None,
    };
    let count = axes.len() as u32;
    let (float, unsigned) = (code.module.ty(Op::TypeFloat, &[32]), code.module.ty(Op::TypeInt, &[32, 0]));
    let [floats, extent, whole_size] = [(float, count), (unsigned, count), (unsigned, count + layers)]
        .map(|(scalar, count)| code.module.vector(scalar, count));
    let (image, top) = (code.add(Op::Image, image_type, &[sampled]), code.module.unsigned(0));
    let size = code.add(Op::ImageQuerySizeLod, whole_size, &[image, top]);
    let size = code.add(Op::VectorShuffle, extent, &[&[size, size], axes].concat());
    let size = code.add(Op::ConvertUToF, floats, &[size]);
    let place = code.add(Op::VectorShuffle, floats, &[&[place, place], axes].concat());
    let texel = code.add(Op::FMul, floats, &[place, size]);
    let steps = [Op::DPdx, Op::DPdy].map(|derivative| {
        let step = code.add(derivative, floats, &[texel]);
        code.math(Glsl::Length, float, &[step])
    });
    let longest = code.math(Glsl::FMax, float, &steps);
    Some((image, code.math(Glsl::Log2, float, &[longest])))
}
