//! Refuses an entry point that would take a driver all the memory there is, or hours, to compile.

use naga::{AddressSpace, Function, Module, Statement};
use shaderscope_inspect::ir::{self, walk};
use shaderscope_inspect::lower::Lowered;
use shaderscope_inspect::{Diagnostic, limits};

/// `isolated` holds one entry point, and only what that uses.
pub(super) fn check(isolated: &Lowered) -> Result<(), Diagnostic> {
    let module = &isolated.module;
    let name = &module.entry_points[0].name;
    let message = if inlined_operations(module) > limits::INLINED_OPERATIONS {
        format!(
            "with its calls inlined, as drivers compile it, `{name}` has more than the limit of {} operations",
            limits::INLINED_OPERATIONS
        )
    } else if variable_bytes(module) > limits::INVOCATION_BYTES {
        format!(
            "the private, local and workgroup variables of `{name}` take more than the limit of {} KiB",
            limits::INVOCATION_BYTES >> 10
        )
    } else {
        return isolated.check_values(limits::INVOCATION_BYTES);
    };
    Err(Diagnostic::limit(message))
}

fn inlined_operations(module: &Module) -> u64 {
    let size = |function: &Function, callees: &[u64]| {
        let mut operations = function.expressions.len() as u64;
        walk::statements(&function.body, &mut |_, statement, _| {
            if let Statement::Call { function, .. } = statement {
                operations = operations.saturating_add(callees[function.index()].saturating_add(1));
            }
        });
        operations
    };
    // A function comes after those that it calls.
    let mut sizes = Vec::new();
    module.functions.iter().for_each(|(_, function)| sizes.push(size(function, &sizes)));
    size(&module.entry_points[0].function, &sizes)
}

fn variable_bytes(module: &Module) -> u64 {
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let outside_buffers = globals
        .filter(|global| matches!(global.space, AddressSpace::Private | AddressSpace::WorkGroup))
        .map(|global| global.ty);
    let locals = ir::functions(module).flat_map(|(_, function)| function.local_variables.iter());
    let types = outside_buffers.chain(locals.map(|(_, local)| local.ty));
    types.map(|ty| u64::from(module.types[ty].inner.size(module.to_ctx()))).sum()
}
