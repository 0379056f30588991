//! Which rows of an outline are on show.

use std::collections::HashSet;

use shaderscope_inspect::{Branch, FoldKey};

/// Remembers folds by key, so they outlive the outline.
#[derive(Default)]
pub(crate) struct Folds {
    /// The rows that are not as they were at first.
    toggled: HashSet<FoldKey>,
    folded: HashSet<usize>,
    visible: Vec<u32>,
    /// What `visible` was worked out for.
    built_for: Option<(u64, bool)>,
}

impl Folds {
    /// `version` names the outline, and whether `is_hidden` hides anything.
    pub(crate) fn update(
        &mut self,
        version: (u64, bool),
        branches: &[Branch],
        starts_folded: impl Fn(usize) -> bool,
        is_hidden: impl Fn(usize) -> bool,
    ) {
        if self.built_for.replace(version) == Some(version) {
            return;
        }
        self.visible.clear();
        self.folded.clear();
        let mut shown_from = 0;
        for (row, branch) in branches.iter().enumerate() {
            let is_folded =
                branch.end as usize > row + 1 && starts_folded(row) != self.toggled.contains(&branch.key);
            self.folded.extend(is_folded.then_some(row));
            if row >= shown_from {
                let is_hidden = is_hidden(row);
                self.visible.extend((!is_hidden).then_some(row as u32));
                shown_from = if is_hidden || is_folded { branch.end as usize } else { row };
            }
        }
    }

    pub(crate) fn visible(&self) -> &[u32] {
        &self.visible
    }

    /// The row of the outline that is at this place among the visible.
    pub(crate) fn row_at(&self, index: usize) -> usize {
        self.visible.get(index).map_or(0, |&row| row as usize)
    }

    /// `None` for a row with nothing under it.
    pub(crate) fn is_open(&self, branches: &[Branch], row: usize) -> Option<bool> {
        (branches[row].end as usize > row + 1).then(|| !self.folded.contains(&row))
    }

    pub(crate) fn toggle(&mut self, branches: &[Branch], row: usize) {
        if !self.toggled.remove(&branches[row].key) {
            self.toggled.insert(branches[row].key);
        }
        self.built_for = None;
    }

    /// Unfolds what lies around a row, and returns its place among the visible. `update` calls [`Self::update`].
    pub(crate) fn expose(
        &mut self,
        branches: &[Branch],
        row: usize,
        update: impl Fn(&mut Self),
    ) -> Option<usize> {
        let around: Vec<_> =
            self.folded.extract_if(|&outer| outer < row && row < branches[outer].end as usize).collect();
        around.into_iter().for_each(|outer| self.toggle(branches, outer));
        update(self);
        self.visible.binary_search(&(row as u32)).ok()
    }

    /// Folds every row at `depth`, or unfolds them all if they are folded already.
    pub(crate) fn toggle_all(&mut self, branches: &[Branch], depth: u32) {
        let states = (0..branches.len())
            .filter(|&row| branches[row].depth == depth)
            .filter_map(|row| Some((row, self.is_open(branches, row)?)));
        let states: Vec<_> = states.collect();
        let folds = states.iter().any(|&(_, is_open)| is_open);
        states
            .into_iter()
            .filter(|&(_, is_open)| is_open == folds)
            .for_each(|(row, _)| self.toggle(branches, row));
    }
}
