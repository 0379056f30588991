//! Texel buffers become storage buffers of scalars or vectors.

use rspirv::spirv::{Decoration, Dim, ImageFormat, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::module::{Code, Module};

#[derive(Clone, Copy)]
struct Buffer {
    variable: u32,
    element: u32,
}

pub(super) fn make_storage_buffers(module: &mut Module) {
    let image_of = |module: &Module, ty: u32| {
        let image = module.as_type(ty, Op::TypeSampledImage).map_or(ty, |sampled| sampled[0]);
        module
            .as_type(image, Op::TypeImage)
            .filter(|image| image[1] == Dim::DimBuffer as u32)
            .map(<[_]>::to_vec)
    };
    // By variable, and by each value loaded from one.
    let mut buffers = FxHashMap::default();
    for (variable, ty) in module.variables() {
        let Some(image) = image_of(module, ty) else { continue };
        let format = ImageFormat::from_u32(image[6]).map(|format| format!("{format:?}")).unwrap_or_default();
        let count = match format.split(char::is_numeric).next() {
            Some("R") if format != "R11fG11fB10f" => 1,
            Some("Rg") => 2,
            _ => 4,
        };
        let element = module.vector(image[0], count);
        let array = module.new_type(Op::TypeRuntimeArray, &[element]);
        module.decorate(&[array], Decoration::ArrayStride, &[4 * count]);
        let block = module.new_type(Op::TypeStruct, &[array]);
        module.set_name(&[block], "TexelBuffer");
        module.set_name(&[block, 0], "@data");
        module.decorate(&[block, 0], Decoration::Offset, &[0]);
        module.undecorate(variable, Decoration::NonReadable);
        if image[5] != 2 {
            module.decorate(&[variable], Decoration::NonWritable, &[]);
        }
        let pointer = module.pointer(StorageClass::StorageBuffer, block);
        module.declaration_mut(variable).operands =
            vec![pointer, variable, StorageClass::StorageBuffer as u32];
        buffers.insert(variable, Buffer { variable, element });
    }
    if buffers.is_empty() {
        return;
    }

    module.rewrite(|code, instruction| match (instruction.op, &instruction.operands[..]) {
        (Op::Load | Op::Image | Op::CopyObject | Op::SampledImage, &[_, id, from, ..])
            if let Some(&buffer) = buffers.get(&from) =>
        {
            buffers.insert(id, buffer);
        }
        (Op::ImageRead | Op::ImageFetch, &[ty, id, from, index, ..])
            if let Some(&buffer) = buffers.get(&from) =>
        {
            let pointer = buffer.element_pointer(code, index);
            let value = code.add(Op::Load, buffer.element, &[pointer]);
            let value = resized(code, value, ty);
            code.push(Op::CopyObject, &[ty, id, value]);
        }
        (Op::ImageWrite, &[to, index, value, ..]) if let Some(&buffer) = buffers.get(&to) => {
            let (pointer, value) =
                (buffer.element_pointer(code, index), resized(code, value, buffer.element));
            code.push(Op::Store, &[pointer, value]);
        }
        (Op::ImageTexelPointer, &[_, id, from, index, ..]) if let Some(&buffer) = buffers.get(&from) => {
            let (ty, zero) =
                (code.module.pointer(StorageClass::StorageBuffer, buffer.element), code.module.unsigned(0));
            code.push(Op::AccessChain, &[ty, id, buffer.variable, zero, index]);
        }
        (Op::ImageQuerySize, &[ty, id, of]) if let Some(&buffer) = buffers.get(&of) => {
            code.push(Op::ArrayLength, &[ty, id, buffer.variable, 0])
        }
        _ => code.keep(instruction),
    });
    let is_gone = |module: &Module, id: u32| image_of(module, module.pointee(id).unwrap_or(id)).is_some();
    let gone: Vec<_> = module
        .declarations
        .iter()
        .filter(|ty| ty.op.is_type() && is_gone(module, ty.operands[0]))
        .map(|ty| ty.operands[0])
        .collect();
    gone.into_iter().for_each(|id| module.declaration_mut(id).op = Op::Nop);
}

impl Buffer {
    fn element_pointer(self, code: &mut Code, index: u32) -> u32 {
        let (ty, zero) =
            (code.module.pointer(StorageClass::StorageBuffer, self.element), code.module.unsigned(0));
        code.add(Op::AccessChain, ty, &[self.variable, zero, index])
    }
}

/// Cuts a texel to the components of `ty`, or fills it up with 0, 0, 1.
fn resized(code: &mut Code, value: u32, ty: u32) -> u32 {
    let ((_, old), (scalar, new)) =
        (code.module.components(code.module.type_of(value)), code.module.components(ty));
    if old == new {
        return value;
    }
    let one = if code.module.as_type(scalar, Op::TypeFloat).is_some() { 1f32.to_bits() } else { 1 };
    let component = |index| match index {
        0 if old == 1 => value,
        _ if index < old => code.add(Op::CompositeExtract, scalar, &[value, index]),
        _ => code.module.declare(Op::Constant, scalar, &[if index == 3 { one } else { 0 }]),
    };
    let components: Vec<_> = (0..new).map(component).collect();
    if new == 1 { components[0] } else { code.add(Op::CompositeConstruct, ty, &components) }
}
