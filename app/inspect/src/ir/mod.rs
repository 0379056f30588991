//! naga's IR: naming its parts, walking it, validating it and showing it as a tree.

mod behaviour;
mod bounds;
mod describe;
mod explain;
mod naga_causes;
mod names;
mod node;
pub mod origin;
pub mod rewrite;
mod tree;
pub mod walk;

use std::sync::OnceLock;

use naga::proc::Layouter;
use naga::valid::{Capabilities, FunctionInfo, ModuleInfo, ValidationError, ValidationFlags, Validator};
use naga::{Module, WithSpan};

use crate::uniformity::{Rules, Uniformity};

pub(crate) use behaviour::Behaviour;
pub(crate) use bounds::{check_bounds, check_type_depth};
pub(crate) use describe::variant_name;
pub(crate) use explain::explain;
pub use explain::explain_briefly;
pub use names::{Names, stage_name};
pub(crate) use node::spans;
pub use node::{ExprId, FunctionId, Node, Numbering, StatementId, functions, functions_mut};
pub use tree::{Tree, TreeItem};

/// A valid module.
pub struct Ir {
    pub module: Module,
    pub info: ModuleInfo,
    pub numbering: Numbering,
    pub layouts: Layouter,
    pub(crate) rules: Rules,
    /// The function that stands in for WGSL's `subgroupElect`, which naga lacks.
    pub(crate) supplied_elect: Option<naga::Handle<naga::Function>>,
    uniformity: OnceLock<Uniformity>,
    non_uniform_causes: OnceLock<Vec<Option<walk::Expr>>>,
    aligned: OnceLock<Option<Box<Self>>>,
}

impl Ir {
    pub(crate) fn new(module: Module, info: ModuleInfo) -> Self {
        let mut layouts = Layouter::default();
        // The validator has just laid out the same types.
        _ = layouts.update(module.to_ctx());
        Self {
            numbering: Numbering::new(&module),
            module,
            info,
            layouts,
            rules: Rules::default(),
            supplied_elect: None,
            uniformity: OnceLock::new(),
            non_uniform_causes: OnceLock::new(),
            aligned: OnceLock::new(),
        }
    }

    /// This module with a layout that wgpu takes, which is nearly always its own.
    pub fn aligned(&self) -> &Self {
        let align = || Some(Box::new(Self::new(crate::lower::aligned(&self.module)?, self.info.clone())));
        self.aligned.get_or_init(align).as_deref().unwrap_or(self)
    }

    pub fn names(&self) -> Names<'_> {
        Names(&self.module)
    }

    pub fn function_info(&self, function: FunctionId) -> &FunctionInfo {
        function.info(&self.info)
    }

    pub fn uniformity(&self) -> &Uniformity {
        self.uniformity.get_or_init(|| Uniformity::new(self))
    }

    pub fn expression_type(&self, id: ExprId) -> String {
        self.names().resolved_type(&self.function_info(id.function)[id.handle].ty)
    }
}

/// Validates with every capability: what an adapter lacks is the preview's concern.
pub fn validate(module: &Module) -> Result<ModuleInfo, Box<WithSpan<ValidationError>>> {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module).map_err(Box::from)
}

/// For a module from another API, whose rules for bindings and layouts are not WebGPU's.
pub(crate) fn validate_foreign(module: &Module) -> Result<ModuleInfo, Box<WithSpan<ValidationError>>> {
    foreign_validator(Capabilities::all()).validate(module).map_err(Box::from)
}

pub(crate) fn foreign_validator(capabilities: Capabilities) -> Validator {
    let flags = ValidationFlags::all() - ValidationFlags::BINDINGS - ValidationFlags::STRUCT_LAYOUTS;
    Validator::new(flags, capabilities)
}
