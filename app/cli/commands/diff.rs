//! `diff`: what changed between two shaders' listings.

use std::io::Write;
use std::path::Path;

use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use shaderscope_inspect::diff::{self, Change, DiffRow, Edit};
use shaderscope_inspect::spirv::IdStyle;
use shaderscope_inspect::{Diagnostic, Missing, Options, Row, guard};

use crate::arguments::Diff;
use crate::output::{self, Outcome, colour};

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    diff: &'a diff::Diff,
    diagnostics: &'a [Diagnostic],
}

pub(super) fn diff(arguments: &Diff) -> anyhow::Result<Outcome> {
    let load = |path: &Path| {
        let options = Options {
            optimize: arguments.optimize,
            listing_only: true,
            ..arguments.input.options_for(path)?
        };
        let inspection = super::load(path, &options);
        anyhow::Ok((inspection.listing().map_err(Missing::clone)?, &inspection.diagnostics[..]))
    };
    let (old, new) = guard::both(|| load(&arguments.old), || load(&arguments.new));
    let ((old, of_old), (new, of_new)) = (old?, new?);
    let listings = Change { old, new };
    let diff = diff::Diff::new(listings.old, listings.new);
    let diagnostics = [of_old, of_new].concat();
    if arguments.json {
        output::print_json(&Report { diff: &diff, diagnostics: &diagnostics })?;
    } else {
        let style = if arguments.raw_id { IdStyle::Raw } else { IdStyle::Friendly };
        let (mut out, mut row, rows) = (output::stdout(), Row::default(), diff.rows());
        if rows.is_empty() {
            writeln!(out, "No change in the SPIR-V.")?;
        }
        for which in rows {
            row.clear();
            diff.write_row(which, listings, style, &mut row);
            match which {
                DiffRow::Edit(Edit::Added(_)) => {
                    colour::write_line(&mut out, &row.text, AnsiColor::Green.on_default())?
                }
                DiffRow::Edit(Edit::Removed(_)) => {
                    colour::write_line(&mut out, &row.text, AnsiColor::Red.on_default())?
                }
                DiffRow::Edit(Edit::Kept(_)) => colour::write_line(&mut out, &row.text, Style::new())?,
                _ => colour::write_row(&mut out, &row)?,
            }
        }
        out.flush()?;
        output::report(diagnostics.iter().filter(|diagnostic| diagnostic.is_error()));
    }
    Ok(Outcome::of_diagnostics(&diagnostics))
}
