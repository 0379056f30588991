//! `diagnostic` directives and attributes. naga takes them on functions only, and knows one rule.

use naga::Span;

use super::cursor::Cursor;
use crate::{Severity, TextRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    Derivative,
    Subgroup,
}

/// For each [`Rule`]. `None` is `off`.
type Severities = [Option<Severity>; 2];

const UNFILTERED: Severities = [Some(Severity::Error); 2];

/// Each offset at which the severities change, in order.
#[derive(Default)]
pub(crate) struct Filters(Vec<(u32, Severities)>);

/// An attribute whose function or statement has not ended yet.
struct Open {
    depth: usize,
    is_on_if: bool,
    outer: Severities,
}

impl Filters {
    /// Also returns the attributes that naga would refuse: those on statements and on bodies.
    pub(super) fn read(cursor: &mut Cursor) -> (Self, Vec<TextRange>) {
        let (mut filters, mut refused) = (Self::default(), Vec::new());
        let (mut open, mut depth) = (Vec::<Open>::new(), 0_usize);
        while !cursor.at_end() {
            let (start, outer) = (cursor.start(), filters.at(u32::MAX));
            if cursor.word() == "diagnostic" && depth == 0 && !cursor.follows(b'@') {
                filters.0.extend(control(cursor, outer).map(|severities| (start, severities)));
            } else if cursor.is(b'@') {
                let Some(severities) = attributes(cursor, outer) else { continue };
                let takes_them = matches!(cursor.word(), "if" | "switch" | "loop" | "while" | "for");
                if cursor.is(b'{') || takes_them {
                    refused.push(cursor.since(start));
                }
                filters.0.push((start, severities));
                open.push(Open { depth, is_on_if: cursor.word() == "if", outer });
            } else if cursor.eat(b'}') {
                depth = depth.saturating_sub(1);
                let goes_on = cursor.word() == "else";
                while let Some(ended) = open.pop_if(|last| last.depth == depth && !(last.is_on_if && goes_on))
                {
                    filters.0.push((start, ended.outer));
                }
            } else {
                depth += usize::from(cursor.is(b'{'));
                cursor.advance();
            }
        }
        (filters, refused)
    }

    /// Turns every rule off from `offset` on.
    pub(super) fn end_at(&mut self, offset: u32) {
        self.0.push((offset, [None; 2]));
    }

    fn at(&self, offset: u32) -> Severities {
        let passed = self.0.partition_point(|&(start, _)| start <= offset);
        self.0[..passed].last().map_or(UNFILTERED, |&(_, severities)| severities)
    }

    /// `None` where the rule is off.
    pub(crate) fn severity(&self, rule: Rule, span: Span) -> Option<Severity> {
        self.at(TextRange::from_span(span).unwrap_or_default().start)[rule as usize]
    }
}

/// Passes a run of `@diagnostic` attributes. Returns nothing, just past an `@`, for anything else.
fn attributes(cursor: &mut Cursor, mut severities: Severities) -> Option<Severities> {
    let first = cursor.position();
    while cursor.is(b'@') {
        let position = cursor.position();
        cursor.advance();
        match (cursor.word() == "diagnostic").then(|| control(cursor, severities)).flatten() {
            Some(changed) => severities = changed,
            None if position == first => return None,
            None => {
                cursor.rewind_to(position);
                break;
            }
        }
    }
    Some(severities)
}

/// Passes `diagnostic(severity, rule)`, or as much of it as is well formed.
fn control(cursor: &mut Cursor, mut severities: Severities) -> Option<Severities> {
    cursor.advance();
    cursor.eat(b'(').then_some(())?;
    let severity = match cursor.word() {
        "error" => Some(Severity::Error),
        "warning" => Some(Severity::Warning),
        "info" => Some(Severity::Note),
        "off" => None,
        _ => return None,
    };
    cursor.advance();
    cursor.eat(b',').then_some(())?;
    let name = cursor.eat_name()?;
    match name {
        _ if cursor.eat(b'.') => _ = cursor.eat_name()?,
        "derivative_uniformity" => severities[Rule::Derivative as usize] = severity,
        "subgroup_uniformity" => severities[Rule::Subgroup as usize] = severity,
        _ => {}
    }
    cursor.eat(b',');
    cursor.eat(b')').then_some(severities)
}
