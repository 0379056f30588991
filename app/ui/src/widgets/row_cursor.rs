//! The keyboard's place in a list of rows, and the rows that are marked for copying.

use std::ops::Range;

use egui::{Align, Event, Key, Ui};
use egui_extras::{Table, TableBuilder, TableRow};

use crate::command::Command;
use crate::reader::{Cue, Request, Use};

#[derive(Clone, Copy)]
pub(super) struct Keystroke {
    pub(super) key: Key,
    /// With Shift held.
    pub(super) extends: bool,
}

impl Keystroke {
    pub(super) fn all(ui: &Ui, cue: &Cue) -> Vec<Self> {
        let stroke = |event: &Event| match *event {
            Event::Key { key, pressed: true, modifiers, .. } if cue.keyboard.is_some() && !modifiers.alt => {
                Some(Self { key, extends: modifiers.shift })
            }
            _ => None,
        };
        ui.input(|input| input.events.iter().filter_map(stroke).collect())
    }

    /// Where it leads from `row`, if it is a key that moves between rows.
    pub(super) fn row_after(self, row: Option<usize>, page: usize, count: usize) -> Option<usize> {
        let by = |rows: isize| row.map_or(0, |row| row.saturating_add_signed(rows));
        let row = match self.key {
            Key::ArrowUp => by(-1),
            Key::ArrowDown => by(1),
            Key::PageUp => by(-(page as isize)),
            Key::PageDown => by(page as isize),
            Key::Home => 0,
            Key::End => count,
            _ => return None,
        };
        Some(row.min(count.checked_sub(1)?))
    }
}

#[derive(Default)]
pub(crate) struct RowCursor {
    /// Where the marking began, and where the keyboard is.
    ends: Option<[usize; 2]>,
    /// A row to scroll to, and whether it should then be in the middle.
    wanted: Option<(usize, bool)>,
    in_view: Range<usize>,
}

impl RowCursor {
    pub(crate) fn put(&mut self, row: Option<usize>) {
        self.ends = row.map(|row| [row; 2]);
        self.wanted = row.map(|row| (row, true));
    }

    fn move_to(&mut self, row: usize, extends: bool) {
        self.ends = Some([self.ends.filter(|_| extends).map_or(row, |[anchor, _]| anchor), row]);
        self.wanted = Some((row, false));
    }

    pub(crate) fn click(&mut self, context: &egui::Context, row: usize) {
        self.move_to(row, context.input(|input| input.modifiers.shift));
        self.wanted = None;
    }

    /// The row to scroll to, unless it is in view already.
    pub(crate) fn take_wanted(&mut self) -> Option<(usize, Option<Align>)> {
        let (row, centres) = self.wanted.take()?;
        let is_in_view = (self.in_view.start + 1..self.in_view.end.saturating_sub(2)).contains(&row);
        (!is_in_view).then_some((row, centres.then_some(Align::Center)))
    }

    pub(crate) fn scroll<'a>(&mut self, table: TableBuilder<'a>) -> TableBuilder<'a> {
        match self.take_wanted() {
            Some((row, align)) => table.scroll_to_row(row, align),
            None => table,
        }
    }

    /// Fills the body of a table with `rows`. Returns the row that was clicked.
    pub(crate) fn rows(
        &mut self,
        table: Table,
        rows: Range<usize>,
        mut fill: impl FnMut(&mut TableRow),
    ) -> Option<usize> {
        let (mut first, mut clicked) = (None, None);
        table.body(|body| {
            body.rows(crate::theme::TABLE_ROW, rows.len(), |mut row| {
                let index = rows.start + row.index();
                self.in_view = *first.get_or_insert(index)..index + 1;
                row.set_selected(self.marks(index));
                fill(&mut row);
                let response = row.response();
                if response.clicked() {
                    self.click(&response.ctx, index);
                    clicked = Some(index);
                }
            })
        });
        clicked
    }

    fn marked(&self) -> Option<Range<usize>> {
        self.ends.map(|[anchor, row]| anchor.min(row)..anchor.max(row) + 1)
    }

    pub(crate) fn marks(&self, row: usize) -> bool {
        self.marked().is_some_and(|marked| marked.contains(&row))
    }

    /// Follows the keys and the find bar. Returns the row that it moved to.
    pub(crate) fn follow(
        &mut self,
        ui: &Ui,
        cue: &Cue,
        count: usize,
        commands: &mut Vec<Command>,
    ) -> Option<usize> {
        let page = (ui.available_height() / crate::theme::TABLE_ROW - 2.0).max(1.0) as usize;
        let mut moved = cue.found.filter(|&row| row < count).inspect(|&row| self.put(Some(row)));
        for stroke in Keystroke::all(ui, cue) {
            let row = stroke.row_after(self.ends.map(|[_, row]| row), page, count);
            moved = row.inspect(|&row| self.move_to(row, stroke.extends)).or(moved);
        }
        match cue.request {
            Some(Request::SelectAll) => self.ends = count.checked_sub(1).map(|last| [0, last]),
            Some(Request::Copy) => commands.push(Command::Read(Use::Copy(self.marked()))),
            None => {}
        }
        moved
    }
}
