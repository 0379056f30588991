//! `ast`: glslang's syntax tree, as glslang prints it.

use std::io::Write;

use shaderscope_inspect::{Missing, Row};

use crate::arguments::Ast;
use crate::output::{self, Outcome, colour};

pub(super) fn ast(arguments: &Ast) -> anyhow::Result<Outcome> {
    let inspection = super::load(&arguments.file, &arguments.input.options_for(&arguments.file)?);
    let ast = inspection.ast.as_ref().map_err(Missing::clone)?;
    let (mut out, mut row) = (output::stdout(), Row::default());
    ast.header.iter().try_for_each(|line| writeln!(out, "{}", output::inert(line)))?;
    for (node, branch) in ast.outline.items().iter().zip(ast.outline.branches()) {
        row.clear();
        node.write(&mut row);
        let location = node.range.and_then(|range| inspection.sources.locate(range));
        let file = location.and_then(|location| {
            inspection.sources.files().position(|file| std::sync::Arc::ptr_eq(file, &location.source))
        });
        let line = node.line.map_or("?".to_owned(), |line| line.to_string());
        let indent = shaderscope_inspect::indent(branch.depth) + if node.line.is_none() { " " } else { "" };
        write!(out, "{}:{line}{indent}", file.unwrap_or(0))?;
        colour::write_row(&mut out, &row)?;
    }
    out.flush()?;
    Ok(Outcome::Done)
}
