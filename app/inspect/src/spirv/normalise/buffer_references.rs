//! naga has no buffer references. Each struct member that holds one becomes a storage buffer of the
//! member's name, and the address itself becomes two words that nothing reads.

use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::module::{Instruction, Module};
use super::unsupported;
use crate::Diagnostic;

/// Apart from the user's own sets, and the last that naga's back ends all take.
const SET: u32 = 7;

/// A struct, and the index of a member.
type Member = [u32; 2];

pub(super) fn bind(module: &mut Module) -> Result<(), Diagnostic> {
    let is_reference = |ty: &&Instruction| {
        ty.op == Op::TypePointer && ty.operands[1] == StorageClass::PhysicalStorageBuffer as u32
    };
    let references: FxHashSet<_> =
        module.declarations.iter().filter(is_reference).map(|ty| ty.operands[0]).collect();
    if references.is_empty() {
        return Ok(());
    }

    let mut buffers: FxHashMap<Member, u32> = FxHashMap::default();
    // Where each pointer, value or local variable comes from.
    let mut sources: FxHashMap<u32, Member> = FxHashMap::default();
    let mut targets = FxHashMap::default();
    let mut is_traced = true;
    module.rewrite(|code, mut instruction| {
        let module = &mut *code.module;
        let has_reference = instruction.result().is_some_and(|id| references.contains(&module.type_of(id)));
        let mut found = None;
        match (instruction.op, &mut instruction.operands[..]) {
            (Op::Store, &mut [variable, value, ..]) if references.contains(&module.type_of(value)) => {
                let is_local =
                    module.as_type(module.type_of(variable), Op::TypePointer).map(|pointer| pointer[0])
                        == Some(StorageClass::Function as u32);
                let source = sources.get(&value).copied();
                is_traced &=
                    is_local && source.is_some_and(|new| *sources.entry(variable).or_insert(new) == new);
                return;
            }
            (Op::Load | Op::CopyObject, &mut [ty, id, from, ..]) if has_reference => {
                found = Some((ty, id, sources.get(&from).copied()));
            }
            (Op::CompositeExtract, &mut [ty, id, whole, ref path @ ..]) if has_reference => {
                found = Some((
                    ty,
                    id,
                    last_member(module, module.type_of(whole), path.iter().copied().map(Some)),
                ));
            }
            (Op::AccessChain | Op::InBoundsAccessChain, [_, id, base, path @ ..]) => {
                let whole = module.pointee(module.type_of(*base)).unwrap_or_default();
                let path = path.iter().map(|&index| module.declaration(index)?.operands.get(2).copied());
                let member = last_member(module, whole, path).or(sources.get(base).copied());
                sources.extend(member.map(|member| (*id, member)));
                *base = targets.get(base).copied().unwrap_or(*base);
            }
            (Op::Load | Op::ArrayLength, [_, _, pointer, ..]) | (Op::Store, [pointer, ..]) => {
                *pointer = targets.get(pointer).copied().unwrap_or(*pointer);
            }
            (op, _) => is_traced &= !has_reference && op != Op::ConvertPtrToU,
        }
        match found {
            None => code.keep(instruction),
            Some((_, _, None)) => is_traced = false,
            Some((ty, id, Some(member))) => {
                let binding = buffers.len() as u32;
                let buffer = buffers.entry(member).or_insert_with(|| declare(module, ty, member, binding));
                sources.insert(id, member);
                targets.insert(id, *buffer);
            }
        }
    });
    if !is_traced {
        return Err(unsupported("it has no buffer references that are computed, or chosen while running"));
    }

    let word = module.ty(Op::TypeInt, &[32, 0]);
    let address = module.vector(word, 2);
    for ty in &mut module.declarations {
        let held = match (ty.op, &mut ty.operands[..]) {
            (Op::TypeStruct, [_, members @ ..]) => members,
            (Op::TypeArray | Op::TypeRuntimeArray, [_, element, ..]) => std::slice::from_mut(element),
            (Op::TypePointer, [id, class, pointee]) => {
                if references.contains(id) {
                    *class = StorageClass::StorageBuffer as u32;
                }
                std::slice::from_mut(pointee)
            }
            _ => continue,
        };
        held.iter_mut().filter(|ty| references.contains(ty)).for_each(|ty| *ty = address);
    }
    Ok(())
}

/// The innermost member on a path into a value of type `ty`.
fn last_member(module: &Module, mut ty: u32, path: impl Iterator<Item = Option<u32>>) -> Option<Member> {
    let mut last = None;
    for index in path {
        let declaration = module.declaration(ty)?;
        let index = if declaration.op == Op::TypeStruct { last.insert([ty, index?])[1] } else { 0 };
        ty = *declaration.operands.get(1 + index as usize)?;
    }
    last
}

fn declare(module: &mut Module, reference: u32, member: Member, binding: u32) -> u32 {
    let buffer = module.declare(Op::Variable, reference, &[StorageClass::StorageBuffer as u32]);
    let name = module.name(&member);
    module.set_name(&[buffer], &name);
    module.names.remove_about(&member, |_| true);
    module.set_name(&member, &format!("{name}_address"));
    module.decorate(&[buffer], Decoration::DescriptorSet, &[SET]);
    module.decorate(&[buffer], Decoration::Binding, &[binding]);
    let block = module.pointee(reference).unwrap_or_default();
    let members = module.as_type(block, Op::TypeStruct).map_or(1, <[_]>::len) as u32;
    if (0..members).all(|index| module.decoration(&[block, index], Decoration::NonWritable).is_some()) {
        module.decorate(&[buffer], Decoration::NonWritable, &[]);
    }
    buffer
}
