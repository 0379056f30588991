//! A layout as structs of the application's language, with every byte of padding spelled out.

mod names;
mod records;
mod write;

use super::Layout;
use crate::choices;

choices! {
    HostLanguage { Rust = "rust", C = "c" }
}

/// With every struct that they need, each before its first use.
pub fn host_code<'a>(layouts: impl IntoIterator<Item = &'a Layout>, language: HostLanguage) -> String {
    let mut records = records::Records::new(language);
    layouts.into_iter().for_each(|layout| _ = records.of_struct(&layout.shape));
    write::write(&records.list, language)
}
