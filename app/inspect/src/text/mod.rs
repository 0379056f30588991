//! Text in any of the languages: tokens, colours, and the way from compiled text back to the user's files.

mod alignment;
mod defines;
mod expansion;
mod highlight;
mod lexer;
mod nesting;
mod sources;

pub(crate) use alignment::align;
pub use defines::Define;
pub(crate) use defines::tested_defines;
pub(crate) use expansion::{Edit, Expansion, Mapping, check_size};
pub use highlight::Highlighting;
pub(crate) use lexer::{Kind, Lexeme, Lexer, Syntax};
pub(crate) use nesting::{Excess, check_nesting};
pub use sources::Sources;
