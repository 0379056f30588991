//! `translate`: the shader in another language.

use std::io::Write;

use crate::arguments::Translate;
use crate::output::{self, Outcome};

pub(super) fn translate(arguments: &Translate) -> anyhow::Result<Outcome> {
    let inspection = super::load(&arguments.file, &arguments.input.options_for(&arguments.file));
    match inspection.translation(arguments.to) {
        Ok(source) => std::io::stdout().write_all(output::inert(source.text()).as_bytes())?,
        Err(missing) => return super::fail_for_lack(missing, false),
    }
    Ok(Outcome::Done)
}
