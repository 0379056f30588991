//! Plausible values for inputs that nobody set, chosen by name and type.

mod fields;
mod name;
mod source;
mod table;

pub(crate) use fields::{Fields, Habits};
pub(crate) use name::Name;
pub use source::{Moment, Mouse, Source};
pub(crate) use source::{Setting, Space, TOWARDS_LIGHT, noise};
pub(crate) use table::{Guess, VertexPart, guess, matrix_column};
