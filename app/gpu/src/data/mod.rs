//! Typed data in buffers: its layout, its JSON form, and paths into it.

mod json;
mod path;
mod shape;
mod value;

pub use json::{Mismatch, View, encode};
pub(crate) use path::{Place, Root};
pub use shape::{Leaf, Member, Number, Shape};
pub use value::{Piece, Value, rounded};
