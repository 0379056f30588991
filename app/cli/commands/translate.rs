//! `translate`: the shader in another language.

use std::io::Write;

use shaderscope_inspect::{Highlighting, Missing, Row};

use crate::arguments::Translate;
use crate::output::{self, Outcome, colour};

pub(super) fn translate(arguments: &Translate) -> anyhow::Result<Outcome> {
    let inspection = super::load(&arguments.file, &arguments.input.options_for(&arguments.file)?);
    let source = inspection.translation(arguments.to).as_ref().map_err(Missing::clone)?;
    let (mut out, mut row) = (output::stdout(), Row::default());
    if colour::is_on() {
        let highlighting = Highlighting::of(source);
        for line in 0..source.text().lines().count() {
            row.clear();
            highlighting.write_line(source, line, &mut row);
            colour::write_row(&mut out, &row)?;
        }
    } else {
        out.write_all(output::inert(source.text()).as_bytes())?;
    }
    out.flush()?;
    Ok(Outcome::Done)
}
