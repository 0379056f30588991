//! What each entry point asks of its application: bindings, inputs, outputs, memory and features.

mod bindings;
mod browser;
mod features;
mod report;
mod unused;
mod varyings;
mod workgroup;

use serde::Serialize;

pub use bindings::{BindingUse, Call, Resource};
pub use browser::{Hindrance, Obstacle};
pub use report::ReportLine;
pub use unused::{Declaration, Unused};
pub use varyings::Varying;
pub use workgroup::{Workgroup, WorkgroupVariable};

use crate::ir::{FunctionId, Ir, stage_name};
use crate::spirv::Structure;
use crate::{Diagnostic, Inspection, Language, Missing, uniformity};
use bindings::CallGraph;
use features::{Needs, wgpu_names};

#[derive(Serialize)]
pub struct Entry {
    pub name: String,
    pub stage: &'static str,
    pub bindings: Vec<BindingUse>,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    pub workgroup: Option<Workgroup>,
    /// As `wgpu::Features` names them.
    pub features: Vec<&'static str>,
    /// Those that only other code needs. A module is validated whole, so it needs them too.
    pub features_elsewhere: Vec<&'static str>,
    /// What stops it on a WebGPU device with the default features and limits.
    pub browser: Vec<Obstacle>,
    #[serde(skip)]
    pub id: FunctionId,
}

#[derive(Serialize)]
pub struct Interface {
    pub entry_points: Vec<Entry>,
    pub unused: Vec<Unused>,
    /// HLSL is compiled for one entry point, and another in the file may use what that one does not.
    #[serde(skip)]
    has_other_entries: bool,
}

/// What every part of the analysis reads.
struct Shader<'a> {
    inspection: &'a Inspection,
    ir: &'a Ir,
    /// Of a module that naga did not write.
    binary: Option<Structure<'a>>,
    calls: CallGraph,
    uniformity: Vec<Diagnostic>,
}

impl Shader<'_> {
    fn is_wgsl(&self) -> bool {
        matches!(self.inspection.language, Language::Wgsl | Language::Wesl)
    }
}

impl Interface {
    pub fn new(inspection: &Inspection) -> Result<Self, Missing> {
        let ir = inspection.ir.as_ref().map_err(Missing::clone)?;
        let binary = inspection.given_listing().map(Structure::new);
        let shader = Shader {
            inspection,
            ir,
            binary,
            calls: CallGraph::new(&ir.module),
            uniformity: uniformity::findings(inspection),
        };
        let whole = Needs::of_module(&ir.module);
        let entry = |(index, entry): (u32, &naga::EntryPoint)| {
            let id = FunctionId::Entry(index);
            let bindings = bindings::used_by(&shader, id);
            let needs = whole.of_entry(&shader, index, &bindings);
            let mut found = Entry {
                name: entry.name.clone(),
                stage: stage_name(entry.stage),
                bindings,
                inputs: varyings::inputs(ir, &entry.function),
                outputs: varyings::outputs(ir, &entry.function, shader.binary.is_some()),
                workgroup: Workgroup::of_entry(ir, index),
                features: wgpu_names(&needs, true),
                features_elsewhere: wgpu_names(&needs, false),
                browser: Vec::new(),
                id,
            };
            found.browser = browser::obstacles(&shader, &found, entry.stage, &needs);
            found
        };
        Ok(Self {
            entry_points: (0..).zip(&ir.module.entry_points).map(entry).collect(),
            unused: unused::find(&shader),
            has_other_entries: !inspection.other_entries.is_empty(),
        })
    }
}
