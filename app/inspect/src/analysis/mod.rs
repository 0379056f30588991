//! naga's analysis of a module, as facts with names, as tables, and as naga itself prints it.

mod csv;
mod facts;
mod table;

pub use csv::csv;
pub use facts::{ExpressionFacts, FunctionFacts, GlobalFacts, ModuleFacts, TypeFacts};
pub use table::{Cell, Column, Content, Table};

use crate::ir::Ir;

pub(crate) fn flag_names<T>(flags: impl Iterator<Item = (&'static str, T)>) -> Vec<&'static str> {
    flags.map(|(name, _)| name).collect()
}

/// The module's `ModuleInfo`, as in naga's own `.info.ron` files.
pub fn ron(ir: &Ir) -> Result<String, ron::Error> {
    ron::ser::to_string_pretty(&ir.info, ron::ser::PrettyConfig::default().new_line("\n"))
}
