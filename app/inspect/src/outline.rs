//! A foldable list of rows, stored flat in reading order.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

/// Names a row by its labels from the root down, so that folds survive a reload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FoldKey(u64);

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub depth: u32,
    /// The first row after this one's descendants.
    pub end: u32,
    pub key: FoldKey,
}

pub struct Outline<T> {
    branches: Vec<Branch>,
    items: Vec<T>,
}

impl<T> Outline<T> {
    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

pub(crate) struct OutlineBuilder<T> {
    outline: Outline<T>,
    open_rows: Vec<usize>,
    label_counts: FxHashMap<u64, u32>,
}

impl<T> OutlineBuilder<T> {
    pub(crate) fn new() -> Self {
        let outline = Outline { branches: Vec::new(), items: Vec::new() };
        Self { outline, open_rows: Vec::new(), label_counts: FxHashMap::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.outline.items.len()
    }

    pub(crate) fn leaf(&mut self, item: T) {
        let end = self.len() as u32 + 1;
        self.outline.branches.push(Branch {
            depth: self.open_rows.len() as u32,
            end,
            key: FoldKey::default(),
        });
        self.outline.items.push(item);
    }

    /// Adds a row that holds all further rows until [`Self::close`].
    pub(crate) fn open(&mut self, item: T, label: impl Hash) {
        let mut hasher = FxHasher::default();
        (self.open_rows.last().map(|&parent| self.outline.branches[parent].key), label).hash(&mut hasher);
        let namesakes = self.label_counts.entry(hasher.finish()).or_default();
        *namesakes += 1;
        namesakes.hash(&mut hasher);

        let row = self.len();
        self.leaf(item);
        self.outline.branches[row].key = FoldKey(hasher.finish());
        self.open_rows.push(row);
    }

    pub(crate) fn close(&mut self) {
        if let Some(row) = self.open_rows.pop() {
            self.outline.branches[row].end = self.len() as u32;
        }
    }

    pub(crate) fn finish(mut self) -> Outline<T> {
        while !self.open_rows.is_empty() {
            self.close();
        }
        self.outline
    }
}

/// The spaces before a printed row. They stop growing, or a long chain would print a quadratic amount.
pub fn indent(depth: u32) -> String {
    "  ".repeat(depth.min(100) as usize)
}
