//! The vertex that stands for each variable's value at the current point of a function.
//!
//! Changes go into a log. Where paths meet, only what the log has since the last arrival is merged,
//! so a branch or a `break` costs what was assigned, and not the number of variables.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rustc_hash::FxHashSet;

use super::graph::{Graph, Vertex};
use super::survey::Variable;

#[derive(Clone, Copy)]
struct Change {
    variable: Variable,
    before: Vertex,
}

/// A place in the log.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark(usize);

pub(super) struct Variables {
    values: Vec<Vertex>,
    log: Vec<Change>,
}

/// A point at which several paths meet.
pub(super) struct Meeting {
    start: Mark,
    seen: Mark,
    is_reached: bool,
    merged: BTreeMap<Variable, Vertex>,
}

impl Meeting {
    /// For when the log is about to be rewritten from `mark` on.
    pub(super) fn look_again_from(&mut self, mark: Mark) {
        self.seen = self.seen.min(mark);
    }

    pub(super) fn start(&self) -> Mark {
        self.start
    }
}

impl Variables {
    pub(super) fn new(values: Vec<Vertex>) -> Self {
        Self { values, log: Vec::new() }
    }

    pub(super) fn get(&self, variable: Variable) -> Vertex {
        self.values[variable.0]
    }

    pub(super) fn set(&mut self, variable: Variable, value: Vertex) {
        let before = std::mem::replace(&mut self.values[variable.0], value);
        self.log.push(Change { variable, before });
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.log.len())
    }

    /// Goes back to the values at `mark`. That is a change like any other.
    pub(super) fn rewind(&mut self, mark: Mark) {
        for index in (mark.0..self.log.len()).rev() {
            let Change { variable, before } = self.log[index];
            self.set(variable, before);
        }
    }

    pub(super) fn meeting(&self) -> Meeting {
        Meeting { start: self.mark(), seen: self.mark(), is_reached: false, merged: BTreeMap::new() }
    }

    pub(super) fn arrive(&self, meeting: &mut Meeting, graph: &mut Graph) {
        for &Change { variable, before } in &self.log[meeting.seen.0..] {
            let merged = match meeting.merged.entry(variable) {
                Entry::Occupied(known) => *known.get(),
                // It had its old value on every earlier path.
                Entry::Vacant(new) => {
                    *new.insert(graph.add(None, meeting.is_reached.then_some(before).as_slice()))
                }
            };
            graph.depend(merged, self.get(variable));
        }
        (meeting.seen, meeting.is_reached) = (self.mark(), true);
    }

    /// Goes on from a meeting with the variables that still matter, each logged once.
    pub(super) fn resume(&mut self, meeting: Meeting, matters: impl Fn(Variable) -> bool) {
        let mut logged = FxHashSet::default();
        for change in self.log.split_off(meeting.start.0) {
            if logged.insert(change.variable) {
                self.values[change.variable.0] = change.before;
                if matters(change.variable) {
                    let value = meeting.merged.get(&change.variable).copied().unwrap_or(change.before);
                    self.set(change.variable, value);
                }
            }
        }
    }
}
