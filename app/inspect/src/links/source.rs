//! Which text belongs to which node. A node has one full range, and any number of mentions.

use naga::Module;

use crate::TextRange;
use crate::ir::{Node, Numbering};

#[derive(Default)]
pub struct SourceLinks {
    numbering: Numbering,
    ranges: Vec<Option<TextRange>>,
    /// By start, then outermost first, so the last one that holds an offset is the innermost.
    mentions: Vec<(TextRange, Node)>,
}

impl SourceLinks {
    pub fn range(&self, node: Node) -> Option<TextRange> {
        if self.ranges.is_empty() { None } else { self.ranges[self.numbering.index(node)] }
    }

    /// The innermost node whose text covers `range`, and that text.
    pub fn covering(&self, range: TextRange) -> Option<(TextRange, Node)> {
        let after = self.mentions.partition_point(|(mention, _)| mention.start <= range.start);
        self.mentions[..after].iter().rev().find(|(mention, _)| mention.covers(range)).copied()
    }

    pub fn at(&self, offset: u32) -> Option<(TextRange, Node)> {
        self.covering(TextRange { start: offset, end: offset + 1 })
    }

    pub(super) fn mentions(&self) -> &[(TextRange, Node)] {
        &self.mentions
    }
}

pub(crate) struct SourceLinksBuilder(SourceLinks);

impl SourceLinksBuilder {
    pub(crate) fn new(module: &Module) -> Self {
        let numbering = Numbering::new(module);
        Self(SourceLinks { ranges: numbering.table(), numbering, mentions: Vec::new() })
    }

    pub(crate) fn range(&self, node: Node) -> Option<TextRange> {
        self.0.range(node)
    }

    pub(crate) fn is_placed(&self, node: Node) -> bool {
        self.range(node).is_some()
    }

    /// A click on `range` selects `node`. Of several nodes with one range, the last wins.
    pub(crate) fn mention(&mut self, node: Node, range: TextRange) {
        self.0.mentions.push((range, node));
    }

    /// A mention that is also the node's full range, unless it has one.
    pub(crate) fn place(&mut self, node: Node, range: TextRange) {
        self.place_if_missing(node, Some(range));
        self.mention(node, range);
    }

    /// A full range that no click leads from.
    pub(crate) fn place_if_missing(&mut self, node: Node, range: Option<TextRange>) {
        let slot = &mut self.0.ranges[self.0.numbering.index(node)];
        *slot = slot.or(range);
    }

    pub(crate) fn finish(mut self) -> SourceLinks {
        // `i += 1` is a statement and an expression, and a click means the one with a value.
        let rank = |node: &Node| !matches!(node, Node::Statement(_));
        self.0.mentions.sort_by_key(|(range, node)| (range.start, std::cmp::Reverse(range.end), rank(node)));
        self.0
    }
}
