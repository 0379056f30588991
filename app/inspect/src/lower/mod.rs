//! Rewrites valid IR that naga's SPIR-V writer cannot take into an equivalent that it can.

mod alignment;
mod bindings;
mod external_textures;
mod member_pointers;
mod values;

use std::borrow::Cow;

use naga::back::PipelineConstants;
use naga::valid::ModuleInfo;
use naga::{Module, Override};

pub(crate) use alignment::aligned;
pub(crate) use bindings::separate as separate_bindings;

use crate::diagnostic::causes;
use crate::ir::{self, Ir, origin};
use crate::{Code, Diagnostic};

/// A copy of the user's module that the writer accepts. Its spans are [`origin`] tags.
pub struct Lowered<'a> {
    pub module: Module,
    pub info: Cow<'a, ModuleInfo>,
}

pub fn lower(ir: &Ir) -> Result<Lowered<'_>, Diagnostic> {
    let mut module = origin::tagged_copy(ir);
    let changed =
        member_pointers::copy_in_and_out(&mut module, &ir.info) | external_textures::make_plain(&mut module);
    let info = if changed { Cow::Owned(validate_rewritten(&module)?) } else { Cow::Borrowed(&ir.info) };
    Ok(Lowered { module, info })
}

/// Validates a module that was valid before we rewrote it.
pub fn validate_rewritten(module: &Module) -> Result<ModuleInfo, Diagnostic> {
    ir::validate_foreign(module).map_err(|error| {
        let cause = ir::explain_briefly(module, &error);
        Diagnostic::error(
            Code::Internal,
            format!("rewriting the IR failed, which is not your shader's fault: {cause}"),
        )
    })
}

/// What [`PipelineConstants`] calls an override.
pub fn override_key(declaration: &Override) -> Option<String> {
    declaration.id.map(|id| id.to_string()).or_else(|| declaration.name.clone())
}

/// naga's writers have no specialization constants, so an override without a default needs a value.
pub(crate) fn stand_in_overrides(module: &Module) -> (PipelineConstants, Vec<String>) {
    let open = || {
        module
            .overrides
            .iter()
            .map(|(_, declaration)| declaration)
            .filter(|declaration| declaration.init.is_none())
    };
    let note = |name| format!("The override {name} has no default, and is 1 here.");
    (
        open().filter_map(override_key).map(|key| (key, 1.0)).collect(),
        open().filter_map(|declaration| declaration.name.as_deref()).map(note).collect(),
    )
}

impl Lowered<'_> {
    /// Turns overrides into constants. If there are any, naga also drops what no entry point uses.
    pub fn resolve_overrides(self, values: &PipelineConstants) -> Result<Self, Diagnostic> {
        if self.module.overrides.is_empty() {
            return Ok(self);
        }
        match naga::back::pipeline_constants::process_overrides(&self.module, &self.info, None, values) {
            Ok((module, info)) => {
                Ok(Self { module: module.into_owned(), info: Cow::Owned(info.into_owned()) })
            }
            Err(error) => {
                let message =
                    format!("the overrides' values do not fit the shader: {}", causes(&error).join(": "));
                Err(Diagnostic::error(Code::Input, message))
            }
        }
    }
}
