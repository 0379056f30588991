//! naga's reader has no atomic operations on images, and those of its IR return nothing. Each becomes
//! a load of the old value and a store, and the store is made atomic again in the IR.

use naga::{AtomicFunction, Expression, ImageClass, Statement, StorageAccess, Type, TypeInner};
use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Origins;
use super::module::Module;
use crate::ir::{self, walk};
use crate::spirv::binary::Binary;

/// What the stores that stand for some of the user's instructions really do.
pub(super) type Operations = FxHashMap<u32, AtomicFunction>;

fn operation(op: Op) -> Option<AtomicFunction> {
    Some(match op {
        Op::AtomicIAdd => AtomicFunction::Add,
        Op::AtomicSMin | Op::AtomicUMin => AtomicFunction::Min,
        Op::AtomicSMax | Op::AtomicUMax => AtomicFunction::Max,
        Op::AtomicAnd => AtomicFunction::And,
        Op::AtomicOr => AtomicFunction::InclusiveOr,
        Op::AtomicXor => AtomicFunction::ExclusiveOr,
        _ => return None,
    })
}

pub(super) fn split(module: &mut Module) -> Operations {
    let (mut operations, mut texels) = (Operations::default(), FxHashMap::default());
    module.rewrite(|code, instruction| match (instruction.op, &instruction.operands[..]) {
        (Op::ImageTexelPointer, &[_, id, variable, place, _]) => _ = texels.insert(id, (variable, place)),
        (op, &[ty, id, pointer, ref rest @ ..])
            if (operation(op).is_some() || matches!(op, Op::AtomicExchange | Op::AtomicCompareExchange))
                && let Some((&(variable, place), origin)) = texels.get(&pointer).zip(instruction.origin)
                && let Some(image_type) = code.module.pointee(code.module.type_of(variable)) =>
        {
            let (image, texel_type) =
                (code.add(Op::Load, image_type, &[variable]), code.module.vector(ty, 4));
            let old = code.add(Op::ImageRead, texel_type, &[image, place]);
            code.push(Op::CompositeExtract, &[ty, id, old, 0]);
            let value = match *rest {
                [_, _, _, value, expected] => {
                    let boolean = code.module.ty(Op::TypeBool, &[]);
                    let is_expected = code.add(Op::IEqual, boolean, &[id, expected]);
                    code.add(Op::Select, ty, &[is_expected, value, id])
                }
                _ => rest[2],
            };
            code.push(Op::ImageWrite, &[image, place, value]);
            operations.extend(operation(op).map(|operation| (origin, operation)));
        }
        _ => code.keep(instruction),
    });
    for ty in &mut module.declarations {
        if ty.op == Op::TypePointer && ty.operands[1] == StorageClass::Image as u32 {
            ty.op = Op::Nop;
        }
    }
    operations
}

pub(super) fn restore(module: &mut naga::Module, operations: &Operations, origins: &Origins) {
    if operations.is_empty() {
        return;
    }
    let operation_at = |span: naga::Span| {
        let after = origins
            .partition_point(|&(offset, _)| offset as usize <= span.to_range().map_or(0, |at| at.start));
        operations.get(&origins[after.checked_sub(1)?].1?).copied()
    };
    let mut images = Vec::new();
    for (_, function) in ir::functions_mut(module) {
        walk::rewrite_statements(&mut function.body, &mut |statement, span, block| match statement {
            Statement::ImageStore { image, coordinate, array_index, value }
                if let Some(fun) = operation_at(span)
                    && let Expression::Splat { value, .. } = function.expressions[value] =>
            {
                if let Expression::GlobalVariable(global) = function.expressions[image] {
                    images.push(global);
                }
                block.push(Statement::ImageAtomic { image, coordinate, array_index, fun, value }, span);
            }
            _ => block.push(statement, span),
        });
    }
    for global in images {
        let ty = &mut module.global_variables[global].ty;
        let mut inner = module.types[*ty].inner.clone();
        if let TypeInner::Image { class: ImageClass::Storage { access, .. }, .. } = &mut inner {
            *access = StorageAccess::all();
        }
        *ty = module.types.insert(Type { name: None, inner }, module.types.get_span(*ty));
    }
}

/// The first atomic operation on an image whose old value the shader depends on.
pub(in crate::spirv) fn first_inexact(binary: &Binary) -> Option<usize> {
    let (mut texels, mut results) = (FxHashSet::default(), FxHashMap::default());
    for (index, instruction) in binary.iter().enumerate() {
        let has_several_axes = |place| {
            let ty = binary.iter().find(|other| other.result() == Some(place)).map(|place| place.operand(0));
            binary.module_scope().any(|other| other.is(Op::TypeVector) && other.result() == ty)
        };
        match *instruction.operands {
            // A texel buffer has one axis, and its atomics are a storage buffer's.
            [_, id, _, place, _] if instruction.is(Op::ImageTexelPointer) => {
                texels.extend(has_several_axes(place).then_some(id))
            }
            [_, id, pointer, _, _, _, ..] if texels.contains(&pointer) => {
                if instruction.is(Op::AtomicCompareExchange) {
                    return Some(index);
                }
                results.insert(id, index);
            }
            _ if let Some(&used) = instruction.operands.iter().find_map(|id| results.get(id)) => {
                return Some(used);
            }
            _ => {}
        }
    }
    None
}
