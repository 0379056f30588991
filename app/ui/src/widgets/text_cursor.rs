//! The keyboard's place in a code view, and the text that is marked for copying.

use std::ops::Range;
use std::time::{Duration, Instant};

use egui::{Key, Ui};
use shaderscope_inspect::Row;

use super::code_view::{Decoration, Events, Target};
use super::row_cursor::Keystroke;
use crate::reader::{Cue, Request};

/// A long copy is spread over frames, and takes this much of each.
const COPYING_TIME: Duration = Duration::from_millis(2);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub(super) index: usize,
    /// May lie past the end of the row.
    pub(super) byte: usize,
}

#[derive(Default)]
pub(super) struct TextCursor {
    pub(super) spot: Spot,
    anchor: Spot,
    /// The caret is drawn only once keys have moved it.
    pub(super) is_shown: bool,
    /// What has been gathered, and what is left.
    copying: Option<(String, Range<Spot>)>,
}

fn word_starts(row: &Row) -> impl Iterator<Item = usize> {
    let start = |bytes: &Range<usize>| {
        Some(bytes.start + row.text[bytes.clone()].find(|letter: char| !letter.is_whitespace())?)
    };
    row.tokens.iter().filter_map(move |token| start(&token.bytes))
}

impl TextCursor {
    pub(super) fn move_to(&mut self, spot: Spot, extends: bool) {
        (self.spot, self.anchor) = (spot, if extends { self.anchor } else { spot });
    }

    fn marked(&self) -> Option<Range<Spot>> {
        (self.anchor != self.spot).then(|| self.anchor.min(self.spot)..self.anchor.max(self.spot))
    }

    pub(super) fn marked_in(&self, index: usize) -> Option<Range<usize>> {
        bytes_of(&self.marked()?, index)
    }

    /// Follows the keys and the find bar. Returns whether it moved. `read` makes any of `count` rows.
    pub(super) fn follow(
        &mut self,
        ui: &Ui,
        cue: &Cue,
        count: usize,
        events: &mut Events,
        read: &mut impl FnMut(usize) -> (Row, Decoration),
    ) -> bool {
        let Some(last) = count.checked_sub(1) else { return false };
        self.spot.index = self.spot.index.min(last);
        let mut has_moved = false;
        if let Some(index) = cue.found.filter(|&index| index < count) {
            let found = cue
                .needle
                .as_ref()
                .and_then(|needle| needle.places_in(&read(index).0.text).into_iter().next());
            let found = found.unwrap_or_default();
            (self.anchor, self.spot) = (Spot { index, byte: found.end }, Spot { index, byte: found.start });
            has_moved = true;
        }
        let page = (ui.available_height() / crate::theme::CODE_ROW - 2.0).max(1.0) as usize;
        for stroke in Keystroke::all(ui, cue) {
            let Spot { index, byte } = self.spot;
            let (row, decoration) = read(index);
            let byte = byte.min(row.text.len());
            let before = word_starts(&row).take_while(|&start| start < byte).last();
            let after = word_starts(&row).find(|&start| start > byte);
            let spot = match (stroke.key, decoration.is_open) {
                (Key::ArrowLeft, Some(true)) if before.is_none() => {
                    events.toggled = Some(index);
                    self.spot
                }
                (Key::ArrowRight, Some(false)) => {
                    events.toggled = Some(index);
                    self.spot
                }
                (Key::ArrowLeft, _) => Spot { index, byte: before.unwrap_or(0) },
                (Key::ArrowRight, _) => Spot { index, byte: after.unwrap_or(row.text.len()) },
                (Key::Enter, _) => {
                    let byte = byte.max(word_starts(&row).next().unwrap_or(0));
                    events.clicked = Some(Target { index, byte: (byte < row.text.len()).then_some(byte) });
                    self.spot
                }
                _ => match stroke.row_after(Some(index), page, count) {
                    Some(index) => Spot { index, ..self.spot },
                    None => continue,
                },
            };
            self.move_to(spot, stroke.extends);
            (self.is_shown, has_moved) = (true, true);
        }
        let whole = |first, last| Spot { index: first, byte: 0 }..Spot { index: last, byte: usize::MAX };
        match cue.request {
            Some(Request::SelectAll) => Range { start: self.anchor, end: self.spot } = whole(0, last),
            Some(Request::Copy) => {
                self.copying =
                    Some((String::new(), self.marked().unwrap_or(whole(self.spot.index, self.spot.index))))
            }
            None => {}
        }
        self.go_on_copying(ui, last, read);
        has_moved
    }

    fn go_on_copying(&mut self, ui: &Ui, last: usize, read: &mut impl FnMut(usize) -> (Row, Decoration)) {
        let Some((mut text, mut left)) = self.copying.take() else { return };
        let started = Instant::now();
        while let Some(bytes) = bytes_of(&left, left.start.index).filter(|_| left.start.index <= last) {
            if started.elapsed() > COPYING_TIME {
                self.copying = Some((text, left));
                return ui.ctx().request_repaint();
            }
            let (row, decoration) = read(left.start.index);
            text += &shaderscope_inspect::indent(if bytes.start == 0 { decoration.depth } else { 0 });
            text +=
                &row.text[row.text.floor_char_boundary(bytes.start)..row.text.floor_char_boundary(bytes.end)];
            text.extend((left.start.index < left.end.index).then_some('\n'));
            left.start = Spot { index: left.start.index + 1, byte: 0 };
        }
        ui.ctx().copy_text(text);
    }
}

fn bytes_of(Range { start, end }: &Range<Spot>, index: usize) -> Option<Range<usize>> {
    let byte = |spot: &Spot, otherwise| if spot.index == index { spot.byte } else { otherwise };
    (start.index..=end.index).contains(&index).then(|| byte(start, 0)..byte(end, usize::MAX))
}
