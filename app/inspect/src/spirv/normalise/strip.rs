//! Drops what does not change a shader's meaning, but stops naga's reader.

use rspirv::spirv::{Capability, Decoration, ExecutionMode, Op, StorageClass};
use rustc_hash::FxHashSet;

use super::module::{Instruction, Module};
use super::refusals::has_ir;

pub(super) fn strip(module: &mut Module) {
    let is_foreign = |import: &&Instruction| {
        import.op == Op::ExtInstImport
            && (import.string(1).starts_with("NonSemantic.") || import.string(1).contains("DebugInfo"))
    };
    let silent_sets: FxHashSet<_> =
        module.preamble.iter().filter(is_foreign).map(|import| import.operands[0]).collect();
    let is_silent = |instruction: &Instruction| {
        matches!(instruction.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
            && silent_sets.contains(&instruction.operands[2])
    };
    module
        .declarations
        .iter_mut()
        .filter(|declaration| is_silent(declaration))
        .for_each(|declaration| declaration.op = Op::Nop);
    module.functions.iter_mut().for_each(|function| function.retain(|instruction| !is_silent(instruction)));

    let entries =
        module.preamble.iter().filter(|entry| entry.op == Op::EntryPoint && has_ir(entry.operands[0]));
    let entries: FxHashSet<_> = entries.map(|entry| entry.operands[1]).collect();
    module.preamble.retain(|instruction| match instruction.op {
        // Whatever an instruction needs, naga finds out from the instruction.
        Op::Capability => instruction.operands[0] == Capability::Shader as u32,
        Op::ExtInstImport => !silent_sets.contains(&instruction.operands[0]),
        Op::MemoryModel => true,
        Op::EntryPoint => entries.contains(&instruction.operands[1]),
        Op::ExecutionMode | Op::ExecutionModeId => {
            let kept =
                [ExecutionMode::LocalSize, ExecutionMode::LocalSizeId, ExecutionMode::EarlyFragmentTests];
            entries.contains(&instruction.operands[0])
                && kept.iter().any(|&mode| mode as u32 == instruction.operands[1])
        }
        _ => false,
    });

    drop_unused_built_ins(module);
    complete_bindings(module);

    let is_buffer = |&(id, _): &(u32, u32)| {
        module
            .declaration(id)
            .is_some_and(|variable| variable.operands[2] != StorageClass::UniformConstant as u32)
    };
    let buffers: FxHashSet<_> = module.variables().into_iter().filter(is_buffer).map(|(id, _)| id).collect();
    module.annotations.retain(|annotation| {
        let position = match annotation.op {
            Op::Decorate => 1,
            Op::MemberDecorate => 2,
            _ => return false,
        };
        match Decoration::from_u32(annotation.operands[position]) {
            // naga has no write-only buffers.
            Some(Decoration::NonReadable) => {
                annotation.op == Op::Decorate && !buffers.contains(&annotation.operands[0])
            }
            // It wants two-row matrices packed, which std140 does not do. The members after them keep their offsets.
            Some(Decoration::MatrixStride | Decoration::Coherent | Decoration::Volatile) | None => false,
            Some(_) => true,
        }
    });
}

/// Compilers declare some that the shader never reads, and naga would have the entry point take them.
fn drop_unused_built_ins(module: &mut Module) {
    let used: FxHashSet<u32> =
        module.functions.iter().flatten().flat_map(|instruction| &instruction.operands).copied().collect();
    let is_unused = |&id: &u32| {
        !used.contains(&id)
            && module.decoration(&[id], Decoration::BuiltIn).is_some()
            && module
                .declaration(id)
                .is_some_and(|variable| variable.operands[2] == StorageClass::Input as u32)
    };
    let unused: Vec<_> = module.variables().into_iter().map(|(id, _)| id).filter(is_unused).collect();
    unused.iter().for_each(|&id| module.declaration_mut(id).op = Op::Nop);
    for entry in module.preamble.iter_mut().filter(|instruction| instruction.op == Op::EntryPoint) {
        let interface = entry.operands.split_off(entry.interface_start());
        entry.operands.extend(interface.into_iter().filter(|id| !unused.contains(id)));
    }
}

/// naga takes a resource for unbound unless it has both numbers, and OpenGL's have no set.
fn complete_bindings(module: &mut Module) {
    let classes = [StorageClass::UniformConstant, StorageClass::Uniform, StorageClass::StorageBuffer]
        .map(|class| class as u32);
    for (variable, _) in module.variables() {
        for number in [Decoration::DescriptorSet, Decoration::Binding] {
            if classes.contains(&module.declaration_mut(variable).operands[2])
                && module.decoration(&[variable], number).is_none()
            {
                module.decorate(&[variable], number, &[0]);
            }
        }
    }
}
