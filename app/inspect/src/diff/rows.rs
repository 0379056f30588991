//! A diff as rows of text: the counts that changed, and each edit with a little around it.

use super::{Change, Diff, Edit, Edits, Status};
use crate::cost::Counts;
use crate::spirv::{IdStyle, Listing};
use crate::{Choice, Role, Row};

const CONTEXT: usize = 2;
const OPCODE_COLUMN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiffRow {
    Total,
    /// An entry point's counts with its calls.
    Entry(usize),
    Function(usize),
    Declarations,
    Edit(Edit),
    LeftOut,
}

fn push_edits(edits: &Edits, context: usize, rows: &mut Vec<DiffRow>) {
    let mut last = None;
    for (at, &edit) in edits.list.iter().enumerate() {
        let around = &edits.list[at.saturating_sub(context)..edits.list.len().min(at + context + 1)];
        if around.iter().any(|edit| !matches!(edit, Edit::Kept(_))) {
            let skips = last.replace(at).is_some_and(|last| last + 1 < at);
            rows.extend((skips && context > 0).then_some(DiffRow::LeftOut));
            rows.push(DiffRow::Edit(edit));
        }
    }
}

fn write_counts(Change { old, new }: Change<Counts>, row: &mut Row) {
    let (before, after, kinds) = (old.total(), new.total(), new.describe_change(&old));
    if kinds.is_empty() {
        row.push(Role::Comment, "  same counts");
    } else {
        row.push_display(Role::Number, format_args!("  {before} → {after}"));
        row.push_display(Role::Plain, format_args!("  {kinds}"));
    }
}

fn write_edits(Edits { added, removed, is_rough, .. }: &Edits, status: Status, row: &mut Row) {
    let bound = if *is_rough { ", at most" } else { "" };
    row.push_display(Role::Comment, format_args!("  {}{bound} +{added} -{removed}", status.name()));
}

impl Diff {
    /// Empty if nothing changed.
    pub fn rows(&self) -> Vec<DiffRow> {
        let functions = || self.functions.iter().enumerate();
        if self.declarations.is_empty() && functions().all(|(_, function)| function.status == Status::Same) {
            return Vec::new();
        }
        let entries =
            functions().filter(|(_, it)| it.stage.is_some() && it.with_calls.old != it.with_calls.new);
        let mut rows = vec![DiffRow::Total];
        rows.extend(entries.map(|(at, _)| DiffRow::Entry(at)));
        for (at, function) in functions().filter(|(_, function)| function.status != Status::Same) {
            rows.push(DiffRow::Function(at));
            push_edits(&function.edits, CONTEXT, &mut rows);
        }
        rows.extend((!self.declarations.is_empty()).then_some(DiffRow::Declarations));
        push_edits(&self.declarations, 0, &mut rows);
        rows
    }

    pub fn write_row(&self, which: DiffRow, listings: Change<&Listing>, style: IdStyle, row: &mut Row) {
        match which {
            DiffRow::Total => write_counts(self.total, row.push(Role::Heading, "Static counts")),
            DiffRow::Entry(at) => {
                let entry = &self.functions[at];
                row.push(Role::Plain, "  ")
                    .push(Role::Function, &entry.name)
                    .push(Role::Comment, " with its calls");
                write_counts(entry.with_calls, row);
            }
            DiffRow::Function(at) => {
                let function = &self.functions[at];
                row.push(Role::Heading, "Function ").push(Role::Heading, &function.name);
                write_edits(&function.edits, function.status, row);
                write_counts(function.own, row);
            }
            DiffRow::Declarations => {
                write_edits(&self.declarations, Status::Changed, row.push(Role::Heading, "Declarations"));
            }
            DiffRow::LeftOut => _ = row.push(Role::Comment, "  …"),
            DiffRow::Edit(edit) => {
                let (sign, listing, index) = match edit {
                    Edit::Kept(index) => ("  ", listings.new, index),
                    Edit::Removed(index) => ("- ", listings.old, index),
                    Edit::Added(index) => ("+ ", listings.new, index),
                };
                listing.write_instruction(
                    index as usize,
                    style,
                    OPCODE_COLUMN,
                    row.push(Role::Heading, sign),
                );
            }
        }
    }
}
