//! Sources in, [`Inspection`] out: front ends, the IR tree, the SPIR-V listing, analysis and the
//! links between them. Knows nothing of windows, GPUs or file watching.

pub mod analysis;
mod diagnostic;
mod files;
pub mod guard;
mod inspection;
pub mod ir;
mod language;
pub mod limits;
mod links;
pub mod lower;
mod outline;
mod row;
mod source;
pub mod spirv;
mod wgsl;

pub use diagnostic::{Code, Diagnostic, Related, Severity};
pub use files::{Disk, Files, InMemory, decode_text};
pub use inspection::{Inspection, Missing, Options, inspect};
pub use language::Language;
pub use links::{Selection, SourceLinks};
pub use naga;
pub use outline::{Branch, FoldKey, Outline};
pub use row::{Link, Role, Row, Token};
pub use source::{Location, Position, Source, TextRange};
pub use wgsl::Highlighting;
