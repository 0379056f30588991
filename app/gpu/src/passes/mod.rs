//! Turns one of the user's entry points into the module that the GPU runs. Each pass works on a copy.

mod binding_arrays;
mod bounds;
mod builder;
mod loop_budget;
mod outputs;
pub(crate) mod probe;
mod wrapper;

use naga::back::PipelineConstants;
use naga::{AddressSpace, Module, ResourceBinding, StorageAccess};
use shaderscope_inspect::Diagnostic;
use shaderscope_inspect::lower::{self, Lowered};

pub(crate) use loop_budget::{Budget, Loops};
pub(crate) use outputs::Outputs;

use crate::plan::Stage;

/// Where a global variable is bound in our own pipeline layout.
pub(crate) struct Slot {
    pub(crate) global: naga::Handle<naga::GlobalVariable>,
    pub(crate) binding: ResourceBinding,
    /// Immediates, and uniforms past the adapter's limits, become read-only storage.
    pub(crate) becomes_storage: bool,
    /// A binding array becomes this many variables, with bindings that follow one another.
    pub(crate) split_into: Option<u32>,
}

/// The entry point alone, rebound, with its overrides resolved.
pub(crate) fn isolate(
    stage: &Stage,
    slots: &[Slot],
    overrides: &PipelineConstants,
) -> Result<Module, Diagnostic> {
    let mut module = lower::lower(stage.ir())?.module;
    module.entry_points = vec![module.entry_points.swap_remove(stage.index as usize)];
    for slot in slots {
        let global = &mut module.global_variables[slot.global];
        global.binding = Some(slot.binding);
        if slot.becomes_storage {
            global.space = AddressSpace::Storage { access: StorageAccess::LOAD };
        }
    }
    binding_arrays::split(&mut module, slots);
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let used = module.overrides.iter().filter_map(|(_, declaration)| lower::override_key(declaration));
    let values = used.filter_map(|key| overrides.get(&key).map(|&value| (key, value))).collect();
    let info = std::borrow::Cow::Owned(lower::validate_rewritten(&module)?);
    let isolated = Lowered { module, info }.resolve_overrides(&values)?;
    bounds::check(&isolated).map_err(|excess| excess.at(stage.location()))?;
    Ok(isolated.module)
}

/// Adds the loop budget, and adapts the outputs to our targets and our clip space.
pub(crate) fn instrument(
    module: &mut Module,
    stage: &Stage,
    outputs: &Outputs,
    budget: Budget,
    loops: &mut Loops,
) {
    let meter = loop_budget::limit_loops(module, stage, budget, loops);
    wrapper::wrap_entry_point(module, |builder, entry| {
        let own = loop_budget::metered(meter, builder, entry);
        outputs.adapt(builder, own)
    });
}
