//! `analyze`: the analysis tables.

use std::io::{self, Write};

use shaderscope_inspect::Inspection;
use shaderscope_inspect::analysis::{self, Cell, Content, ModuleFacts, Table};
use shaderscope_inspect::ir::Ir;

use crate::arguments::Analyze;
use crate::output::{self, Outcome};

/// A longer cell runs into the next column, so that one long cell does not widen every row.
const WIDEST_COLUMN: usize = 56;

pub(super) fn analyze(arguments: &Analyze) -> anyhow::Result<Outcome> {
    let inspection = super::load(&arguments.file, &arguments.input.options_for(&arguments.file));
    let ir = match &inspection.ir {
        Ok(ir) => ir,
        Err(missing) => return super::fail_for_lack(missing, arguments.json),
    };
    let mut out = output::stdout();
    if arguments.json {
        output::print_json(&ModuleFacts::new(inspection, ir))?;
    } else if arguments.ron {
        writeln!(out, "{}", analysis::ron(ir)?)?;
    } else if arguments.csv {
        out.write_all(&csv(inspection, ir)?)?;
    } else {
        Table::ALL.iter().rev().try_for_each(|&table| print(inspection, ir, table, &mut out))?;
    }
    out.flush()?;
    Ok(Outcome::Done)
}

fn csv(inspection: &Inspection, ir: &Ir) -> anyhow::Result<Vec<u8>> {
    // A spreadsheet would run `-x + y` as a formula.
    let field = |cell: Cell| match cell {
        Cell::Text(text) if text.starts_with(['=', '+', '-', '@']) => format!("'{}", output::inert(&text)),
        other => output::inert(&other.to_string()).into_owned(),
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(Table::Expressions.columns().iter().map(|column| column.title))?;
    for node in Table::Expressions.rows(ir) {
        writer.write_record(Table::cells(inspection, ir, node).into_iter().map(field))?;
    }
    Ok(writer.into_inner()?)
}

fn print(inspection: &Inspection, ir: &Ir, table: Table, out: &mut impl Write) -> io::Result<()> {
    let columns = table.columns();
    let cells = |node| Table::cells(inspection, ir, node).iter().map(Cell::to_string).collect::<Vec<_>>();
    let titles = columns.iter().map(|column| column.title.to_owned()).collect();
    let rows: Vec<Vec<String>> =
        std::iter::once(titles).chain(table.rows(ir).into_iter().map(cells)).collect();
    if rows.len() == 1 {
        return Ok(());
    }
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count().min(WIDEST_COLUMN)).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..columns.len()).map(width).collect();
    writeln!(out, "{}", table.title())?;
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
