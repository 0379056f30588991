//! `spirv`: the listing, and the binary.

use std::io::{IsTerminal, Write};

use serde::Serialize;
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::spirv::{IdStyle, Listing};
use shaderscope_inspect::{Diagnostic, Inspection, Location, Missing, Options, Row};

use crate::arguments::Spirv;
use crate::output::{self, Outcome, colour};

/// Where `spirv-dis` puts the opcode.
const OPCODE_COLUMN: usize = 15;

#[derive(Serialize)]
struct Module<'a> {
    instructions: Vec<Instruction>,
    diagnostics: &'a [Diagnostic],
}

#[derive(Serialize)]
struct Instruction {
    text: String,
    span: Option<Location>,
    expression: Option<Expression>,
}

#[derive(Serialize)]
struct Expression {
    function: String,
    id: usize,
}

pub(super) fn spirv(arguments: &Spirv) -> anyhow::Result<Outcome> {
    let inspection = super::load(
        &arguments.file,
        &Options {
            optimize: arguments.optimize,
            listing_only: !arguments.json,
            ..arguments.input.options_for(&arguments.file)?
        },
    );
    let listing = inspection.listing().map_err(Missing::clone)?;
    if let Some(path) = &arguments.output {
        let sources = inspection.sources.files().map(|source| source.path.clone());
        output::write_file(
            path,
            &listing.bytes(),
            &sources.chain([arguments.file.clone()]).collect::<Vec<_>>(),
        )?;
    }
    let style = if arguments.raw_id { IdStyle::Raw } else { IdStyle::Friendly };
    if arguments.json {
        let instructions = (0..listing.instruction_count())
            .map(|index| describe(inspection, listing, index, style))
            .collect();
        output::print_json(&Module { instructions, diagnostics: &inspection.diagnostics })?;
    } else {
        print(listing, style)?;
        output::report(inspection.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()));
    }
    Ok(Outcome::of_diagnostics(&inspection.diagnostics))
}

fn print(listing: &Listing, style: IdStyle) -> std::io::Result<()> {
    // In a file or a pipe, strings stay exact, so that the text assembles to the same binary.
    let is_exact = !std::io::stdout().is_terminal() && !colour::is_on();
    let (mut out, mut row) = (output::stdout(), Row::default());
    listing.header_comments().iter().try_for_each(|line| writeln!(out, "{line}"))?;
    for index in 0..listing.instruction_count() {
        row.clear();
        listing.write_instruction(index, style, OPCODE_COLUMN, &mut row);
        listing.write_remark(index, &mut row);
        if is_exact { writeln!(out, "{}", row.text)? } else { colour::write_row(&mut out, &row)? }
    }
    out.flush()
}

fn describe(inspection: &Inspection, listing: &Listing, index: usize, style: IdStyle) -> Instruction {
    let mut row = Row::default();
    listing.write_instruction(index, style, 0, &mut row);
    let owner = inspection.owner(index);
    let expression = match (owner, &inspection.ir) {
        (Some(Node::Expression(id)), Ok(ir)) => {
            Some(Expression { function: ir.names().function(id.function), id: id.handle.index() })
        }
        _ => None,
    };
    Instruction {
        text: row.text,
        span: inspection.instruction_range(index).and_then(|range| inspection.sources.locate(range)),
        expression,
    }
}
