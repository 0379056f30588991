//! Input attachments, storage cubes, storage images without a format, and the image operands that naga would ignore.

use rspirv::spirv::{BuiltIn, Dim, ImageFormat, ImageOperands, Op};
use rustc_hash::FxHashSet;

use super::module::{Code, Instruction, Module};
use super::unsupported;
use crate::Diagnostic;

pub(super) fn simplify(module: &mut Module) -> Result<(), Diagnostic> {
    let (mut attachments, mut cubes) = (FxHashSet::default(), FxHashSet::default());
    for index in 0..module.declarations.len() {
        let Instruction { op: Op::TypeImage, ref operands, .. } = module.declarations[index] else {
            continue;
        };
        let format = match module.as_type(operands[1], Op::TypeInt) {
            Some([_, 0]) => ImageFormat::Rgba32ui,
            Some(_) => ImageFormat::Rgba32i,
            None => ImageFormat::Rgba32f,
        };
        let [id, _, dimension, _, arrayed, _, sampled, stated, ..] =
            &mut module.declarations[index].operands[..]
        else {
            continue;
        };
        if *dimension == Dim::DimSubpassData as u32 {
            attachments.insert(*id);
            (*dimension, *sampled) = (Dim::Dim2D as u32, 1);
        } else if *sampled == 2 && *stated == ImageFormat::Unknown as u32 {
            *stated = format as u32;
        }
        // A storage cube is addressed as an array of its faces.
        if *sampled == 2 && *dimension == Dim::DimCube as u32 && *arrayed == 0 {
            cubes.insert(*id);
            (*dimension, *arrayed) = (Dim::Dim2D as u32, 1);
        }
        module.declarations[index].operands.truncate(8);
    }
    let position = (!attachments.is_empty()).then(|| {
        let ty = module.four_floats();
        module.input(BuiltIn::FragCoord, "gl_FragCoord", ty)
    });

    let mut refused = None;
    module.rewrite(|code, mut instruction| {
        if let (Op::ImageRead, Some(position)) = (instruction.op, position)
            && attachments.contains(&code.module.type_of(instruction.operands[2]))
        {
            instruction.op = Op::ImageFetch;
            instruction.operands[3] = pixel(code, position);
        }
        match instruction.op {
            Op::ImageFetch | Op::ImageRead => simplify_fetch(code, &mut instruction),
            Op::ImageQuerySize if cubes.contains(&code.module.type_of(instruction.operands[2])) => {
                let [ty, id, image] = instruction.operands[..] else { return };
                let with_faces = code.module.vector(code.module.components(ty).0, 3);
                let size = code.add(Op::ImageQuerySize, with_faces, &[image]);
                return code.push(Op::VectorShuffle, &[ty, id, size, size, 0, 1]);
            }
            Op::ImageWrite => instruction.operands.truncate(3),
            Op::ImageGather
            | Op::ImageDrefGather
            | Op::ImageSampleDrefImplicitLod
            | Op::ImageSampleDrefExplicitLod => {
                refused = refused.or(make_offset_constant(code.module, &mut instruction, 5));
            }
            Op::ImageSampleImplicitLod
            | Op::ImageSampleExplicitLod
            | Op::ImageSampleProjImplicitLod
            | Op::ImageSampleProjExplicitLod => {
                refused = refused.or(make_offset_constant(code.module, &mut instruction, 4));
            }
            _ => {}
        }
        code.keep(instruction);
    });
    refused.map_or(Ok(()), |what| Err(unsupported(format!("it cannot sample with {what}"))))
}

fn pixel(code: &mut Code, position: u32) -> u32 {
    let (float, integer) = (code.module.ty(Op::TypeFloat, &[32]), code.module.ty(Op::TypeInt, &[32, 1]));
    let [whole, pair, integers] =
        [(float, 4), (float, 2), (integer, 2)].map(|(scalar, count)| code.module.vector(scalar, count));
    let position = code.add(Op::Load, whole, &[position]);
    let across = code.add(Op::VectorShuffle, pair, &[position, position, 0, 1]);
    code.add(Op::ConvertFToS, integers, &[across])
}

/// Adds any offset to the coordinate, and gives a sampled image the level that naga requires.
fn simplify_fetch(code: &mut Code, fetch: &mut Instruction) {
    let mask = ImageOperands::from_bits_truncate(fetch.operands.get(4).copied().unwrap_or(0));
    let mut given = fetch.operands.drain(4..).skip(1).collect::<Vec<_>>().into_iter();
    let mut take = |flags| mask.intersects(flags).then(|| given.next()).flatten();
    let (level, offset, sample) = (
        take(ImageOperands::LOD),
        take(ImageOperands::CONST_OFFSET | ImageOperands::OFFSET),
        take(ImageOperands::SAMPLE),
    );
    if let Some(mut offset) = offset {
        let (ty, offset_type) = (code.module.type_of(fetch.operands[3]), code.module.type_of(offset));
        let ((_, wanted), (scalar, count)) =
            (code.module.components(ty), code.module.components(offset_type));
        if count < wanted {
            let (zero, widened) =
                (code.module.declare(Op::ConstantNull, scalar, &[]), code.module.vector(scalar, wanted));
            offset = code.add(Op::CompositeConstruct, widened, &[offset, zero]);
        }
        fetch.operands[3] = code.add(Op::IAdd, ty, &[fetch.operands[3], offset]);
    }
    match (sample, level) {
        (Some(sample), _) => fetch.operands.extend([ImageOperands::SAMPLE.bits(), sample]),
        (None, _) if fetch.op == Op::ImageRead => {}
        (None, level) => fetch
            .operands
            .extend([ImageOperands::LOD.bits(), level.unwrap_or_else(|| code.module.unsigned(0))]),
    }
}

/// Returns what naga would leave out, if there is any.
fn make_offset_constant(module: &Module, sample: &mut Instruction, mask_at: usize) -> Option<&'static str> {
    let mask = ImageOperands::from_bits_truncate(*sample.operands.get(mask_at)?);
    let is_constant = sample
        .operands
        .last()
        .and_then(|&id| module.declaration(id))
        .is_some_and(|offset| offset.op.is_constant());
    match () {
        () if mask.intersects(ImageOperands::CONST_OFFSETS | ImageOperands::OFFSETS) => Some("four offsets"),
        () if mask.contains(ImageOperands::MIN_LOD) => Some("a lowest level"),
        () if mask.contains(ImageOperands::OFFSET) && !is_constant => Some("an offset that is not constant"),
        () if mask.contains(ImageOperands::OFFSET) => {
            sample.operands[mask_at] = ((mask - ImageOperands::OFFSET) | ImageOperands::CONST_OFFSET).bits();
            None
        }
        () => None,
    }
}
