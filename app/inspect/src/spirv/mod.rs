//! SPIR-V: reading and writing it through naga, and listing any binary as `spirv-dis` does.

mod binary;
mod blocks;
mod debug_info;
mod declarations;
mod fingerprints;
mod float_text;
mod friendly_names;
mod grammar;
mod lines;
mod links;
mod listing;
mod normalise;
mod operands;
mod read;
mod sections;
mod soundness;
mod structure;
pub(crate) mod system_values;
mod work;
mod write;
mod written_links;

pub(crate) use binary::has_magic_number;
pub(crate) use blocks::Blocks;
pub(crate) use fingerprints::{Fingerprint, Fingerprints, mix};
pub use links::InstructionLinks;
pub use listing::{IdStyle, Listing};
pub(crate) use read::{from_assembly, from_binary, from_glslang};
pub use sections::ListingItem;
pub(crate) use structure::Structure;
pub(crate) use write::write;
