//! naga's inputs and outputs are scalars and vectors. A block, array or matrix becomes a private
//! variable, which the entry point copies from or to one variable for each of its leaves.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::module::{Code, Instruction, Module};

/// These are zero, or have no effect, in a single draw into a single view.
const WITHOUT_EFFECT: [BuiltIn; 11] = [
    BuiltIn::BaseInstance,
    BuiltIn::BaseVertex,
    BuiltIn::DrawIndex,
    BuiltIn::ViewIndex,
    BuiltIn::DeviceIndex,
    BuiltIn::Layer,
    BuiltIn::ViewportIndex,
    BuiltIn::HelperInvocation,
    BuiltIn::ShadingRateKHR,
    BuiltIn::PrimitiveShadingRateKHR,
    BuiltIn::FragStencilRefEXT,
];

const INHERITED: [Decoration; 4] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];

struct Leaf {
    variable: u32,
    ty: u32,
    path: Vec<u32>,
}

struct Flattened {
    is_input: bool,
    origin: Option<u32>,
    leaves: Vec<Leaf>,
}

pub(super) fn flatten(module: &mut Module) {
    let mut flattened = FxHashMap::default();
    for (variable, ty) in module.variables() {
        let declaration = module.declaration_mut(variable);
        let (class, origin) = (StorageClass::from_u32(declaration.operands[2]), declaration.origin);
        let Some(class @ (StorageClass::Input | StorageClass::Output)) = class else { continue };
        let built_in = module
            .decoration(&[variable], Decoration::BuiltIn)
            .and_then(|operands| BuiltIn::from_u32(operands[0]));
        let is_built_in_block = module.decoration(&[ty, 0], Decoration::BuiltIn).is_some();
        let mut splitter = Splitter { class, origin, location: 0, leaves: Vec::new(), module };
        match built_in {
            Some(built_in) if WITHOUT_EFFECT.contains(&built_in) => {}
            Some(BuiltIn::SampleMask) => {
                splitter.split(ty, Vec::new(), "gl_SampleMask", &[vec![variable]], built_in)
            }
            None if !is_built_in_block && splitter.module.parts(ty).is_some() => {
                splitter.split(ty, Vec::new(), &splitter.module.name(&[variable]), &[vec![variable]], None);
            }
            _ => continue,
        }
        flattened.insert(
            variable,
            Flattened { is_input: class == StorageClass::Input, origin, leaves: splitter.leaves },
        );
        // naga takes pointers to inputs and outputs for private ones already.
        module.declaration_mut(variable).operands[2] = StorageClass::Private as u32;
    }

    let mut by_function: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
    for entry in module.preamble.iter_mut().filter(|instruction| instruction.op == Op::EntryPoint) {
        let interface = entry.interface_start();
        let own: Vec<_> =
            entry.operands[interface..].iter().copied().filter(|id| flattened.contains_key(id)).collect();
        entry.operands.extend(own.iter().flat_map(|id| &flattened[id].leaves).map(|leaf| leaf.variable));
        by_function.insert(entry.operands[1], own);
    }
    if flattened.is_empty() {
        return;
    }
    module.rewrite(|code, instruction| {
        for whole in by_function.get(&code.function).into_iter().flatten() {
            let Flattened { is_input, origin, leaves } = &flattened[whole];
            if *is_input && code.is_at_start {
                code.on_behalf_of(*origin, |code| {
                    leaves.iter().for_each(|leaf| copy(code, *whole, leaf, true))
                });
            }
        }
        for whole in
            by_function.get(&code.function).into_iter().flatten().filter(|_| instruction.op == Op::Return)
        {
            let Flattened { is_input, origin, leaves } = &flattened[whole];
            code.on_behalf_of(*origin, |code| {
                leaves.iter().filter(|_| !is_input).for_each(|leaf| copy(code, *whole, leaf, false))
            });
        }
        code.keep(instruction);
    });
}

fn copy(code: &mut Code, whole: u32, leaf: &Leaf, is_input: bool) {
    let indices: Vec<_> = leaf.path.iter().map(|&index| code.module.unsigned(index)).collect();
    let pointer = code.module.pointer(StorageClass::Private, leaf.ty);
    let part = code.add(Op::AccessChain, pointer, &[&[whole], &indices[..]].concat());
    let (from, to) = if is_input { (leaf.variable, part) } else { (part, leaf.variable) };
    let value = code.add(Op::Load, leaf.ty, &[from]);
    code.push(Op::Store, &[to, value]);
}

struct Splitter<'a> {
    module: &'a mut Module,
    class: StorageClass,
    origin: Option<u32>,
    location: u32,
    leaves: Vec<Leaf>,
}

impl Splitter<'_> {
    /// `decorated` holds the variable and each member on the way, innermost last.
    fn split(
        &mut self,
        ty: u32,
        path: Vec<u32>,
        name: &str,
        decorated: &[Vec<u32>],
        built_in: Option<BuiltIn>,
    ) {
        let is_first_below = path.len() < decorated.len() || path.is_empty();
        let stated = decorated.last().and_then(|target| self.module.decoration(target, Decoration::Location));
        if let Some(stated) = stated.filter(|_| is_first_below) {
            self.location = stated[0];
        }
        let Some(parts) = self.module.parts(ty) else {
            let variable = self.module.variable(self.class, ty);
            self.module.declaration_mut(variable).origin = self.origin;
            self.module.set_name(&[variable], name);
            match built_in {
                Some(built_in) => self.module.decorate(&[variable], Decoration::BuiltIn, &[built_in as u32]),
                None => self.module.decorate(&[variable], Decoration::Location, &[self.location]),
            }
            for decoration in INHERITED {
                if decorated.iter().any(|target| self.module.decoration(target, decoration).is_some()) {
                    self.module.decorate(&[variable], decoration, &[]);
                }
            }
            self.location += 1;
            return self.leaves.push(Leaf { variable, ty, path });
        };
        let is_struct = self.module.as_type(ty, Op::TypeStruct).is_some();
        for (index, part) in (0..).zip(parts) {
            let path = [&path[..], &[index]].concat();
            if is_struct {
                // Stages give a block different instance names, so a member goes by its own.
                self.split(
                    part,
                    path,
                    &self.module.name(&[ty, index]),
                    &[decorated, &[vec![ty, index]]].concat(),
                    built_in,
                );
            } else {
                self.split(part, path, &format!("{name}_{index}"), decorated, built_in);
            }
        }
    }
}

/// A vertex shader before a tessellation or geometry stage need not write a position, but naga wants one.
pub(super) fn supply_position(module: &mut Module) {
    let position = Some(vec![BuiltIn::Position as u32]);
    let is_used = |id: u32| {
        module.functions.iter().flatten().any(|instruction| {
            matches!(instruction.op, Op::AccessChain | Op::Store) && instruction.operands.contains(&id)
        })
    };
    let is_position = |(variable, ty): (u32, u32)| {
        module.decoration(&[variable], Decoration::BuiltIn) == position
            || module.decoration(&[ty, 0], Decoration::BuiltIn) == position && is_used(variable)
    };
    let is_vertex = |entry: &Instruction| {
        entry.op == Op::EntryPoint && entry.operands[0] == ExecutionModel::Vertex as u32
    };
    if module.preamble.iter().any(is_vertex) && !module.variables().into_iter().any(is_position) {
        let ty = module.four_floats();
        module.add_built_in(
            BuiltIn::Position,
            "gl_Position",
            StorageClass::Output,
            ty,
            Some(ExecutionModel::Vertex),
        );
    }
}
