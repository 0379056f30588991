//! Writers and drivers spell a value out element by element, so its size is their time and memory.

use naga::{AddressSpace, TypeInner};

use super::Lowered;
use crate::{Diagnostic, ir, limits};

impl Lowered<'_> {
    /// Refuses any expression, or variable outside a buffer, that is larger than `limit` bytes.
    pub fn check_values(&self, limit: u64) -> Result<(), Diagnostic> {
        let module = &self.module;
        let is_large =
            |ty: naga::Handle<naga::Type>| u64::from(module.types[ty].inner.size(module.to_ctx())) > limit;
        if !module.types.iter().any(|(ty, _)| is_large(ty)) {
            return Ok(());
        }
        let globals = module.global_variables.iter().map(|(_, global)| global);
        let outside_buffers =
            globals.filter(|global| matches!(global.space, AddressSpace::Private | AddressSpace::WorkGroup));
        let in_functions = ir::functions(module).flat_map(|(id, function)| {
            let values = function
                .expressions
                .iter()
                .filter_map(move |(handle, _)| id.info(&self.info)[handle].ty.handle());
            values.chain(function.local_variables.iter().map(|(_, local)| local.ty))
        });
        let constants = module.constants.iter().map(|(_, constant)| constant.ty);
        let mut types = outside_buffers.map(|global| global.ty).chain(constants).chain(in_functions);
        let Some(ty) = types.find(|&ty| is_large(ty)) else { return Ok(()) };
        Err(Diagnostic::limit(format!(
            "a variable or value of type `{}` is larger than the limit of {} KiB",
            ir::Names(module).ty(ty),
            limit >> 10
        )))
    }

    /// For HLSL, in which padding is written as members.
    pub(crate) fn check_padding(&self) -> Result<(), Diagnostic> {
        let module = &self.module;
        let padding = |(_, ty): (_, &naga::Type)| {
            let TypeInner::Struct { members, span } = &ty.inner else { return 0 };
            let size =
                |member: &naga::StructMember| u64::from(module.types[member.ty].inner.size(module.to_ctx()));
            let extent = members.iter().map(|member| member.offset).fold(*span, u32::max);
            u64::from(extent).saturating_sub(members.iter().map(size).sum())
        };
        if module.types.iter().map(padding).sum::<u64>() <= limits::VALUE_BYTES {
            return Ok(());
        }
        let limit = limits::VALUE_BYTES >> 10;
        Err(Diagnostic::limit(format!("the structs have more padding than the limit of {limit} KiB")))
    }
}
