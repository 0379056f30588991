//! Sources in, [`Inspection`] out: front ends, the IR tree, the SPIR-V listing, analysis and the
//! links between them. Knows nothing of windows, GPUs or file watching.

pub mod analysis;
mod choice;
mod compose;
pub mod cost;
mod diagnostic;
pub mod diff;
mod files;
mod glslang;
pub mod guard;
pub mod helper;
mod hints;
mod inspection;
pub mod interface;
pub mod ir;
mod language;
pub mod limits;
mod links;
pub mod lower;
pub mod memory;
mod offer;
mod options;
mod outline;
mod row;
mod source;
pub mod spirv;
mod text;
mod translate;
pub mod uniformity;
mod wgsl;

pub use choice::Choice;
pub use diagnostic::{Code, Diagnostic, Related, Severity};
pub use files::{Disk, Files, InMemory, decode_text};
pub use glslang::{Ast, AstRow};
pub use hints::{Hints, Home};
pub use inspection::{Inspection, Missing, inspect};
pub use language::{Language, Stage};
pub use links::{Selection, SourceLinks};
pub use naga;
pub use options::{GlslCompiler, Options};
pub use outline::{Branch, FoldKey, Outline, indent};
pub use row::{Link, Role, Row, Token};
pub use source::{Location, Position, Source, TextRange};
pub use text::{Define, Highlighting, Sources};
pub use translate::Target;
