//! `ir`: the IR tree.

use std::io::Write;

use serde::Serialize;
use shaderscope_inspect::{Location, Missing, Row};

use crate::arguments::Ir;
use crate::output::{self, Outcome, colour};

#[derive(Serialize)]
struct Tree {
    rows: Vec<TreeRow>,
}

#[derive(Serialize)]
struct TreeRow {
    depth: u32,
    text: String,
    span: Option<Location>,
}

pub(super) fn ir(arguments: &Ir) -> anyhow::Result<Outcome> {
    let inspection = super::load(&arguments.file, &arguments.input.options_for(&arguments.file)?);
    let (ir, tree) = inspection.tree().map_err(Missing::clone)?;
    let branches = tree.outline().branches();
    let (mut out, mut row, mut rows) = (output::stdout(), Row::default(), Vec::new());
    let mut index = 0;
    while let Some(branch) = branches.get(index) {
        if arguments.compact && branch.depth < 2 && tree.is_unused(ir, index) {
            index = branch.end as usize;
            continue;
        }
        row.clear();
        tree.write_row(ir, index, &mut row);
        if arguments.json {
            let span = tree.node(index).and_then(|node| inspection.locate(node));
            rows.push(TreeRow { depth: branch.depth, text: row.text.clone(), span });
        } else {
            write!(out, "{}", shaderscope_inspect::indent(branch.depth))?;
            colour::write_row(&mut out, &row)?;
        }
        index += 1;
    }
    out.flush()?;
    if arguments.json {
        output::print_json(&Tree { rows })?;
    }
    Ok(Outcome::Done)
}
