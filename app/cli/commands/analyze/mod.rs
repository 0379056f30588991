//! `analyze`: memory layouts, interfaces, costs and the analysis tables.

mod memory_map;

use std::io::{self, Write};

use clap::builder::styling::Style;
use serde::Serialize;
use shaderscope_inspect::analysis::{self, Cell, Column, Content, ModuleFacts, Table};
use shaderscope_inspect::cost::{self, Cost, CostTable};
use shaderscope_inspect::interface::Interface;
use shaderscope_inspect::ir::Ir;
use shaderscope_inspect::memory::{self, Layout};
use shaderscope_inspect::{Inspection, Missing};

use crate::arguments::{Analyze, Part};
use crate::output::{self, Outcome, colour};

/// A longer cell runs into the next column, so that one long cell does not widen every row.
const WIDEST_COLUMN: usize = 56;

/// Each part that was asked for.
#[derive(Serialize)]
struct Parts<'a> {
    #[serde(flatten)]
    tables: Option<ModuleFacts<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layouts: Option<Vec<Layout>>,
    #[serde(flatten)]
    interface: Option<Interface>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Cost>,
}

pub(super) fn analyze(arguments: &Analyze) -> anyhow::Result<Outcome> {
    let inspection = super::load(&arguments.file, &arguments.input.options_for(&arguments.file)?);
    let mut out = output::stdout();
    write(inspection, arguments, &mut out)?;
    out.flush()?;
    Ok(Outcome::Done)
}

fn write(inspection: &Inspection, arguments: &Analyze, out: &mut impl Write) -> anyhow::Result<()> {
    let ir = || inspection.ir.as_ref().map_err(Missing::clone);
    if arguments.ron {
        return Ok(writeln!(out, "{}", analysis::ron(ir()?)?)?);
    } else if arguments.csv {
        return Ok(out.write_all(csv(inspection, ir()?)?.as_bytes())?);
    } else if let Some(language) = arguments.structs {
        return Ok(out.write_all(memory::host_code(&memory::layouts(inspection)?, language).as_bytes())?);
    }

    // A stage that naga cannot read still has the parts that come from the binary.
    if let Err(missing) = ir()
        && arguments.only.is_empty()
        && !arguments.json
        && let Ok(cost) = Cost::new(inspection)
    {
        memory::layouts(inspection)?.iter().try_for_each(|layout| memory_map::print(layout, out))?;
        print_cost(&cost, out)?;
        out.flush()?;
        return Err(missing.into());
    }
    let wants = |part| arguments.only.is_empty() || arguments.only.contains(&part);
    let tables = wants(Part::Tables).then(ir).transpose()?;
    let layouts = wants(Part::Memory).then(|| memory::layouts(inspection)).transpose()?;
    let interface = wants(Part::Interface).then(|| Interface::new(inspection)).transpose()?;
    // A module that naga cannot write still has its other parts.
    let is_optional = arguments.only.is_empty() && inspection.listing().is_err();
    let cost = (wants(Part::Cost) && !is_optional).then(|| Cost::new(inspection)).transpose()?;
    if arguments.json {
        let tables = tables.map(|ir| ModuleFacts::new(inspection, ir));
        return Ok(output::print_json(&Parts { tables, layouts, interface, cost })?);
    }
    layouts.iter().flatten().try_for_each(|layout| memory_map::print(layout, out))?;
    interface.iter().try_for_each(|interface| print_interface(interface, out))?;
    cost.iter().try_for_each(|cost| print_cost(cost, out))?;
    if let Some(ir) = tables {
        Table::ALL.iter().rev().try_for_each(|&table| print_table(inspection, ir, table, out))?;
    }
    Ok(())
}

fn print_interface(interface: &Interface, out: &mut impl Write) -> io::Result<()> {
    let lines = interface.report();
    lines.iter().try_for_each(|line| colour::write_row(out, &line.row))?;
    if lines.is_empty() { Ok(()) } else { writeln!(out) }
}

fn print_cost(cost: &Cost, out: &mut impl Write) -> io::Result<()> {
    for table in CostTable::ALL {
        let cells = |row| table.cells(cost, row);
        print(table.title(), table.columns(), (0..table.len(cost)).map(cells), out)?;
    }
    writeln!(out, "{}\n", cost::CAVEAT)
}

fn print_table(inspection: &Inspection, ir: &Ir, table: Table, out: &mut impl Write) -> io::Result<()> {
    let rows = table.rows(ir).into_iter().map(|node| Table::cells(inspection, ir, node));
    print(table.title(), table.columns(), rows, out)
}

fn csv(inspection: &Inspection, ir: &Ir) -> io::Result<String> {
    let titles: Vec<_> = Table::Expressions.columns().iter().map(|column| column.title).collect();
    let inert = |cell: &Cell| Cell::Text(output::inert(&cell.to_string()).into_owned());
    let cells = |node| Table::cells(inspection, ir, node).iter().map(inert).collect();
    analysis::csv(&titles, Table::Expressions.rows(ir).into_iter().map(cells))
}

fn print(
    title: &str,
    columns: &[Column],
    rows: impl Iterator<Item = Vec<Cell>>,
    out: &mut impl Write,
) -> io::Result<()> {
    let titles = columns.iter().map(|column| column.title.to_owned()).collect();
    let texts = rows.map(|cells| cells.iter().map(Cell::to_string).collect());
    let rows: Vec<Vec<String>> = std::iter::once(titles).chain(texts).collect();
    if rows.len() == 1 {
        return Ok(());
    }
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count().min(WIDEST_COLUMN)).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..columns.len()).map(width).collect();
    colour::write_line(out, title, Style::new().bold())?;
    let mut line = String::new();
    for row in &rows {
        line.clear();
        for ((cell, column), &width) in row.iter().zip(columns).zip(&widths) {
            let padding = std::iter::repeat_n(' ', width.saturating_sub(cell.chars().count()));
            line += "  ";
            if column.content == Content::Number {
                line.extend(padding.chain(cell.chars()))
            } else {
                line.extend(cell.chars().chain(padding))
            }
        }
        writeln!(out, "{}", output::inert(line.trim_end()))?;
    }
    writeln!(out)
}
