//! Refuses an entry point that would take a driver all the memory there is, or hours, to compile.

use naga::{AddressSpace, Function, Module, Statement};
use shaderscope_inspect::ir::{self, walk};
use shaderscope_inspect::{Diagnostic, limits};

/// `module` holds one entry point, and only what that uses.
pub(super) fn check(module: &Module) -> Result<(), Diagnostic> {
    let name = &module.entry_points[0].name;
    let message = if inlined_operations(module) > limits::INLINED_OPERATIONS {
        format!(
            "with its calls inlined, as drivers compile it, `{name}` has more than the limit of {} operations",
            limits::INLINED_OPERATIONS
        )
    } else if variable_bytes(module) > limits::INVOCATION_BYTES {
        format!(
            "the private and local variables of `{name}` take more than the limit of {} KiB",
            limits::INVOCATION_BYTES >> 10
        )
    } else {
        return Ok(());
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
    let private = globals.filter(|global| global.space == AddressSpace::Private).map(|global| global.ty);
    let locals = ir::functions(module).flat_map(|(_, function)| function.local_variables.iter());
    let types = private.chain(locals.map(|(_, local)| local.ty));
    types.map(|ty| u64::from(module.types[ty].inner.size(module.to_ctx()))).sum()
}
