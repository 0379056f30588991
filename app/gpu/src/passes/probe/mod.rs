//! Makes an entry point answer questions about itself. Which expression, which hit and which invocation
//! are inputs at run time, so one pipeline serves them all.

mod answer;
mod checks;
pub(crate) mod query;
mod recorder;
mod sites;
mod state;
mod words;

use naga::Module;
use shaderscope_inspect::ir::{self, FunctionId};
use shaderscope_inspect::{Diagnostic, lower};

pub(crate) use checks::Fault;
pub(crate) use sites::{Content, Sites};

use super::builder::Builder;
use super::{Budget, Loops, Outputs, loop_budget, wrapper};
use crate::plan::Stage;
use recorder::{Original, Recorder};
use state::State;

/// Checks cost as much to compile as values do, so they have a pipeline of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Values,
    Faults,
}

/// In place of [`super::instrument`]. The record replaces what `outputs` leaves at locations.
pub(crate) fn instrument(
    module: &mut Module,
    stage: &Stage,
    purpose: Purpose,
    outputs: &Outputs,
    budget: Budget,
    loops: &mut Loops,
) -> Result<Sites, Diagnostic> {
    let (before, info) = (module.clone(), lower::validate_rewritten(module)?);
    let (state, mut sites, mut next_id) = (State::declare(module), Sites::default(), 0);
    let mut types = std::mem::take(&mut module.types);
    for (id, function) in ir::functions_mut(module) {
        let is_entry = matches!(id, FunctionId::Entry(_));
        let original = Original {
            module: &before,
            function: id.get(&before),
            info: id.info(&info),
            entry_info: info.get_entry_point(0),
            is_entry,
        };
        let mut recorder =
            Recorder { ir: stage.ir(), original, purpose, state, sites: &mut sites, next_id: &mut next_id };
        let body = std::mem::take(&mut function.body);
        function.body = recorder.function(&mut Builder::new(&mut types, function), body);
    }
    module.types = types;

    // A fragment has to run to learn whether it is the one that is asked about.
    module.entry_points[0].early_depth_test = None;
    let (kind, workgroup_size) = (module.entry_points[0].stage, module.entry_points[0].workgroup_size);
    let meter = loop_budget::limit_loops(module, stage, budget, loops);
    wrapper::wrap_entry_point(module, |builder, entry| {
        state.start(builder);
        let identity = answer::identify(builder, entry, &state, kind, workgroup_size);
        let own = loop_budget::metered(meter, builder, entry);
        let record = answer::answer(builder, &state, &identity, kind, &own);
        [outputs.adapt(builder, own), record].concat()
    });
    Ok(sites)
}
