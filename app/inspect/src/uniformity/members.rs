//! The members of an HLSL input struct that hold uniform values, such as `SV_GroupID`.
//!
//! The analysis takes a struct as a whole, as WGSL does. Outside WGSL that would be a false alarm
//! for a struct that also holds `SV_GroupThreadID`.

use naga::{Expression, GlobalVariable, Handle, Statement, Type, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Scope;
use crate::ir::walk::{self, Expr};
use crate::ir::{self, ExprId, Ir};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Member {
    owner: Handle<Type>,
    index: u32,
}

/// For each member that is assigned, the input that it always gets, if there is one.
#[derive(Default)]
pub(super) struct InputMembers(FxHashMap<Member, Option<Handle<GlobalVariable>>>);

impl InputMembers {
    pub(super) fn new(ir: &Ir) -> Self {
        let inputs = inputs(ir);
        let mut members = Self::default();
        if ir.rules.is_wgsl() || inputs.is_empty() {
            return members;
        }
        for (id, function) in ir::functions(&ir.module) {
            let input = |value: Expr| match function.expressions[value] {
                Expression::Load { pointer } => {
                    global(function, pointer).filter(|read| inputs.contains(read))
                }
                _ => None,
            };
            walk::statements(&function.body, &mut |_, statement, _| {
                if let Statement::Store { pointer, value } = *statement
                    && let Some(member) = member(ir, ExprId { function: id, handle: pointer })
                {
                    let known = members.0.entry(member).or_insert(input(value));
                    *known = known.filter(|&known| Some(known) == input(value));
                }
            });
        }
        members
    }

    pub(super) fn input_behind(&self, ir: &Ir, pointer: ExprId) -> Option<Handle<GlobalVariable>> {
        if self.0.is_empty() { None } else { *self.0.get(&member(ir, pointer)?)? }
    }
}

fn global(function: &naga::Function, pointer: Expr) -> Option<Handle<GlobalVariable>> {
    match function.expressions[pointer] {
        Expression::GlobalVariable(global) => Some(global),
        _ => None,
    }
}

/// The private variables into which an entry point copies the inputs that neighbours share.
fn inputs(ir: &Ir) -> FxHashSet<Handle<GlobalVariable>> {
    let mut inputs = FxHashSet::default();
    for naga::EntryPoint { function, stage, .. } in &ir.module.entry_points {
        for statement in &function.body {
            if let Statement::Store { pointer, value } = *statement
                && let Expression::FunctionArgument(index) = function.expressions[value]
                && let Some(binding) = &function.arguments[index as usize].binding
                && ir.rules.input_varies(binding, *stage) != Some(Scope::Neighbours)
            {
                inputs.extend(global(function, pointer));
            }
        }
    }
    inputs
}

/// The member that a pointer leads to, or into.
fn member(ir: &Ir, pointer: ExprId) -> Option<Member> {
    let (base, index) = match *pointer.get(&ir.module) {
        Expression::AccessIndex { base, index } => (base, index),
        Expression::Access { base, .. } => return member(ir, ExprId { handle: base, ..pointer }),
        _ => return None,
    };
    match *ir.function_info(pointer.function)[base].ty.inner_with(&ir.module.types) {
        TypeInner::Pointer { base: owner, .. }
            if matches!(ir.module.types[owner].inner, TypeInner::Struct { .. }) =>
        {
            Some(Member { owner, index })
        }
        _ => member(ir, ExprId { handle: base, ..pointer }),
    }
}
