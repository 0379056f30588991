//! The link table's source side, and the selection that every pane shares.

pub(crate) mod lines;
mod selection;
mod source;

pub(crate) use selection::Mentions;
pub use selection::Selection;
pub use source::SourceLinks;
pub(crate) use source::SourceLinksBuilder;
