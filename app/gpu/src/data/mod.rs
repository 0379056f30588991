//! Typed data in buffers: its layout, its JSON form, and paths into it.

mod json;
mod path;
mod repack;
mod shape;
mod value;

pub use json::{Mismatch, View, encode};
pub(crate) use path::{Place, Root};
pub(crate) use repack::repack;
pub use shape::{Leaf, Member, Number, Shape};
pub use value::{Piece, Value, rounded};
