//! A workgroup's size and memory, with overrides at their defaults.

use naga::back::pipeline_constants::process_overrides;
use naga::proc::IndexableLength;
use naga::{AddressSpace, GlobalVariable, Handle, Module, TypeInner};
use serde::Serialize;

use crate::ir::{FunctionId, Ir};

/// WebGPU rounds each variable up to this when it adds them.
const GRAIN: u64 = 16;

/// A number is absent where it rests on an override that has no default.
#[derive(Serialize)]
pub struct Workgroup {
    pub size: Option<[u32; 3]>,
    /// As WebGPU counts them against its limit.
    pub bytes: Option<u64>,
    pub variables: Vec<WorkgroupVariable>,
}

#[derive(Serialize)]
pub struct WorkgroupVariable {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub bytes: Option<u64>,
    #[serde(skip)]
    pub global: Handle<GlobalVariable>,
}

fn bytes(module: &Module, global: &GlobalVariable) -> Option<u64> {
    match &module.types[global.ty].inner {
        TypeInner::Array { size, stride, .. } => match size.resolve(module.to_ctx()).ok()? {
            IndexableLength::Known(length) => Some(u64::from(length) * u64::from(*stride)),
            IndexableLength::Dynamic => None,
        },
        inner => inner.try_size(module.to_ctx()).map(u64::from),
    }
}

impl Workgroup {
    pub(super) fn of_entry(ir: &Ir, index: u32) -> Option<Self> {
        let entry =
            Some(&ir.module.entry_points[index as usize]).filter(|entry| entry.stage.compute_like())?;
        let resolved = std::cell::LazyCell::new(|| {
            let only = Some((entry.stage, entry.name.as_str()));
            process_overrides(&ir.module, &ir.info, only, &Default::default()).ok().map(|(module, _)| module)
        });
        let variable = |(global, declaration): (Handle<GlobalVariable>, &GlobalVariable)| {
            let at_defaults = || {
                let module = resolved.as_ref()?;
                bytes(
                    module,
                    module.global_variables.iter().find(|(_, other)| other.name == declaration.name)?.1,
                )
            };
            let bytes = bytes(&ir.module, declaration).or_else(at_defaults);
            WorkgroupVariable {
                name: ir.names().global(global),
                ty: ir.names().ty(declaration.ty),
                bytes,
                global,
            }
        };
        let info = ir.function_info(FunctionId::Entry(index));
        let globals = ir.module.global_variables.iter();
        let used = globals
            .filter(|&(handle, global)| global.space == AddressSpace::WorkGroup && !info[handle].is_empty());
        let variables: Vec<_> = used.map(variable).collect();
        let size = match entry.workgroup_size_overrides {
            None => Some(entry.workgroup_size),
            Some(_) => resolved.as_ref().and_then(|module| {
                module
                    .entry_points
                    .iter()
                    .find(|other| other.name == entry.name)
                    .map(|own| own.workgroup_size)
            }),
        };
        let bytes = variables.iter().map(|variable| Some(variable.bytes?.next_multiple_of(GRAIN))).sum();
        Some(Self { size, bytes, variables })
    }
}
