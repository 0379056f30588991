//! Refuses a small module that stands for an enormous one. Types and expressions share their parts,
//! and whatever prints or lays out one of them visits each part once for each use.

use naga::{Arena, Expression, Module, TypeInner};

use super::{functions, walk};
use crate::{Diagnostic, limits};

pub(crate) fn check_bounds(module: &Module) -> Result<(), Diagnostic> {
    check_types(module)?;
    let constants = check_expressions(&module.global_expressions, None, module)?;
    functions(module).try_for_each(|(_, function)| {
        check_expressions(&function.expressions, Some(&constants), module).map(drop)
    })
}

/// Of a tree, with its shared parts written out.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    leaves: u64,
}

impl Extent {
    const LEAF: Self = Self { depth: 0, leaves: 1 };

    fn add(&mut self, part: Option<&Self>) {
        // A handle that points ahead is for the validator to report.
        let part = part.unwrap_or(&Self::LEAF);
        *self = Self { depth: self.depth.max(part.depth + 1), leaves: self.leaves + part.leaves };
    }
}

fn check_types(module: &Module) -> Result<(), Diagnostic> {
    let mut extents = Vec::with_capacity(module.types.len());
    for (_, ty) in module.types.iter() {
        let mut extent = Extent::default();
        match &ty.inner {
            TypeInner::Struct { members, .. } => {
                members.iter().for_each(|member| extent.add(extents.get(member.ty.index())))
            }
            TypeInner::Array { base, .. }
            | TypeInner::BindingArray { base, .. }
            | TypeInner::Pointer { base, .. } => extent.add(extents.get(base.index())),
            _ => extent = Extent::LEAF,
        }
        check_type_depth(extent.depth)?;
        if extent.leaves > limits::TYPE_MEMBERS {
            let name = ty.name.as_deref().map_or("a struct".to_owned(), |name| format!("`{name}`"));
            return Err(Diagnostic::limit(format!(
                "{name} has more than the limit of {} members, counting those of its members",
                limits::TYPE_MEMBERS
            )));
        }
        extents.push(extent);
    }
    Ok(())
}

pub(crate) fn check_type_depth(depth: usize) -> Result<(), Diagnostic> {
    if depth <= limits::TYPE_DEPTH {
        return Ok(());
    }
    Err(Diagnostic::limit(format!("a type is nested more deeply than the limit of {}", limits::TYPE_DEPTH)))
}

/// `constants` is the result for the module's own arena. Only a constant has leaves.
fn check_expressions(
    arena: &Arena<Expression>,
    constants: Option<&[Extent]>,
    module: &Module,
) -> Result<Vec<Extent>, Diagnostic> {
    let mut extents: Vec<Extent> = Vec::with_capacity(arena.len());
    for (_, expression) in arena.iter() {
        let mut extent = Extent::default();
        walk::operands(expression, |_, operand| extent.add(extents.get(operand.index())));
        match *expression {
            Expression::Literal(_) | Expression::ZeroValue(_) => extent = Extent::LEAF,
            Expression::Constant(constant) => {
                let init = module.constants.try_get(constant).ok().map(|constant| constant.init.index());
                extent.add(init.and_then(|init| constants.unwrap_or(&extents).get(init)));
            }
            Expression::Compose { .. } => {}
            _ => extent.leaves = 0,
        }
        if extent.leaves > limits::CONSTANT_VALUES {
            let message =
                format!("a constant holds more than the limit of {} values", limits::CONSTANT_VALUES);
            return Err(Diagnostic::limit(message));
        } else if extent.depth > limits::VALUE_DEPTH {
            let message = format!(
                "a value depends on a chain longer than the limit of {} operations",
                limits::VALUE_DEPTH
            );
            return Err(Diagnostic::limit(message));
        }
        extents.push(extent);
    }
    Ok(extents)
}
