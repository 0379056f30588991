//! A struct's bytes in lines of 16, with the middle of each long stretch left out.

use std::ops::Range;

use super::Struct;

pub const LINE_BYTES: u64 = 16;
/// How many lines of a long member are drawn before the rest is left out.
const LEADING_LINES: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapLine {
    /// The line that starts at this offset.
    Bytes(u64),
    LeftOut,
}

/// Neighbouring bytes of one line that belong to one value, or to none.
pub struct Run {
    /// From the start of the line.
    pub bytes: Range<u64>,
    /// Absent for padding.
    pub member: Option<usize>,
    /// Such as `lights[1].colour`.
    pub path: String,
}

impl Run {
    /// The path in at most `width` characters. Its end says the most.
    pub fn label(&self, width: usize) -> String {
        match self.path.chars().count().checked_sub(width + 1) {
            Some(excess) => {
                std::iter::once('…').chain(self.path.chars().skip(excess + 2)).take(width).collect()
            }
            None => self.path.clone(),
        }
    }
}

impl Struct {
    pub(super) fn map(&self) -> Vec<MapLine> {
        let mut lines = Vec::new();
        let mut next = 0;
        let mut draw = |lines: &mut Vec<MapLine>, numbers: Range<u64>| {
            lines.extend((numbers.start > next).then_some(MapLine::LeftOut));
            lines.extend(
                (numbers.start.max(next)..numbers.end).map(|number| MapLine::Bytes(number * LINE_BYTES)),
            );
            next = next.max(numbers.end);
        };
        for part in self.parts() {
            let (first, end) = (part.bytes.start / LINE_BYTES, part.bytes.end.div_ceil(LINE_BYTES));
            if part.member.is_some_and(|index| self.members[index].shape.is_open_ended()) {
                draw(&mut lines, first..first + LEADING_LINES - 1);
            } else if end - first > LEADING_LINES + 2 {
                draw(&mut lines, first..first + LEADING_LINES);
                draw(&mut lines, end - 1..end);
            } else {
                draw(&mut lines, first..end);
            }
        }
        lines.extend(self.is_open_ended().then_some(MapLine::LeftOut));
        lines
    }

    pub fn runs(&self, line_start: u64) -> Vec<Run> {
        let length = if self.is_open_ended() { LINE_BYTES } else { self.size.saturating_sub(line_start) };
        let mut runs: Vec<Run> = Vec::new();
        for column in 0..length.min(LINE_BYTES) {
            let (byte, mut path) = (line_start + column, String::new());
            let member = self.member_at(byte).filter(|&index| {
                let member = &self.members[index];
                path.push_str(&member.name);
                member.shape.holds(byte - member.offset, &mut path)
            });
            if member.is_none() {
                path.clear();
            }
            match runs.last_mut() {
                Some(last) if last.member == member && last.path == path => last.bytes.end += 1,
                _ => runs.push(Run { bytes: column..column + 1, member, path }),
            }
        }
        runs
    }
}
