//! A stage's inputs and outputs, with structs taken apart.

use naga::{Binding, BuiltIn, Expression, Function, Handle, Statement, Type, TypeInner};
use serde::Serialize;

use crate::ir::{Ir, Names};

#[derive(Serialize)]
pub struct Varying {
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub ty: String,
    /// As WGSL spells them, such as `@location(1) @interpolate(flat)`.
    pub attributes: String,
    pub location: Option<u32>,
    #[serde(skip)]
    pub built_in: Option<BuiltIn>,
}

pub(super) fn inputs(ir: &Ir, function: &Function) -> Vec<Varying> {
    function
        .arguments
        .iter()
        .flat_map(|argument| leaves(ir, &argument.name, argument.ty, &argument.binding))
        .collect()
}

pub(super) fn outputs(ir: &Ir, function: &Function, is_from_spirv: bool) -> Vec<Varying> {
    // From SPIR-V, a single output is returned straight from its variable.
    let variable = || {
        let &Statement::Return { value: Some(value) } = function.body.last()? else { return None };
        let Expression::Load { pointer } = function.expressions[value] else { return None };
        let Expression::GlobalVariable(global) = function.expressions[pointer] else { return None };
        ir.module.global_variables[global].name.clone().filter(|_| is_from_spirv)
    };
    function.result.iter().flat_map(|result| leaves(ir, &variable(), result.ty, &result.binding)).collect()
}

fn leaves(ir: &Ir, name: &Option<String>, ty: Handle<Type>, binding: &Option<Binding>) -> Vec<Varying> {
    match (binding, &ir.module.types[ty].inner) {
        (Some(binding), _) => vec![Varying {
            name: name.clone().filter(|name| !name.is_empty()),
            ty: ir.names().ty(ty),
            attributes: Names::binding(binding),
            location: if let Binding::Location { location, .. } = binding { Some(*location) } else { None },
            built_in: binding.to_built_in(),
        }],
        (None, TypeInner::Struct { members, .. }) => {
            members.iter().flat_map(|member| leaves(ir, &member.name, member.ty, &member.binding)).collect()
        }
        (None, _) => Vec::new(),
    }
}
