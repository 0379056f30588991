//! Which text belongs to which node. A node has one full range, and any number of mentions.

use naga::Module;

use crate::TextRange;
use crate::ir::{self, Node, Numbering};
use crate::text::Mapping;

#[derive(Default)]
pub struct SourceLinks {
    numbering: Numbering,
    ranges: Vec<Option<TextRange>>,
    /// Whether a range is only the line that the node is on.
    is_rough: Vec<bool>,
    /// By start, then outermost first, so the last one that holds an offset is the innermost.
    mentions: Vec<(TextRange, Node)>,
    /// For each mention, the furthest end up to it, which tells a search backwards where to stop.
    reach: Vec<u32>,
}

impl SourceLinks {
    pub fn range(&self, node: Node) -> Option<TextRange> {
        if self.ranges.is_empty() { None } else { self.ranges[self.numbering.index(node)] }
    }

    pub(crate) fn exact_range(&self, node: Node) -> Option<TextRange> {
        self.range(node).filter(|_| !self.is_rough[self.numbering.index(node)])
    }

    /// For a front end whose own spans are all that there is.
    pub(crate) fn from_spans(module: &Module) -> Self {
        let mut links = SourceLinksBuilder::new(module);
        // A declaration's span is all its text, which would take every click in it.
        let is_linked = |node| matches!(node, Node::Global(_) | Node::Expression(_) | Node::Statement(_));
        for (node, span) in ir::spans(module).into_iter().rev().filter(|&(node, _)| is_linked(node)) {
            TextRange::from_span(span).inspect(|&range| links.place(node, range));
        }
        links.finish()
    }

    /// The same links, in the files that the compiled text was made from.
    pub(crate) fn mapped(mut self, mapping: &Mapping) -> Self {
        self.ranges.iter_mut().for_each(|range| *range = range.and_then(|range| mapping.original(range)));
        self.mentions
            .retain_mut(|(range, _)| mapping.original(*range).map(|original| *range = original).is_some());
        SourceLinksBuilder(self).finish()
    }

    /// The innermost node whose text covers `range`, and that text.
    pub fn covering(&self, range: TextRange) -> Option<(TextRange, Node)> {
        let after = self.mentions.partition_point(|(mention, _)| mention.start <= range.start);
        let first = self.reach[..after].partition_point(|&end| end < range.end);
        self.mentions[first..after].iter().rev().find(|(mention, _)| mention.covers(range)).copied()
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
        Self(SourceLinks {
            ranges: numbering.table(),
            is_rough: numbering.table(),
            numbering,
            mentions: Vec::new(),
            reach: Vec::new(),
        })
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

    pub(crate) fn place_roughly(&mut self, node: Node, line: TextRange) {
        self.place(node, line);
        self.disown_text(node);
    }

    /// The node's range tells where it is, but is not its text.
    pub(crate) fn disown_text(&mut self, node: Node) {
        self.0.is_rough[self.0.numbering.index(node)] = true;
    }

    /// Takes the place of any range that the node has.
    pub(crate) fn place_exactly(&mut self, node: Node, range: TextRange) {
        let index = self.0.numbering.index(node);
        (self.0.ranges[index], self.0.is_rough[index]) = (Some(range), false);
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
        let extend = |reach: &mut u32, (range, _): &(TextRange, Node)| {
            *reach = range.end.max(*reach);
            Some(*reach)
        };
        self.0.reach = self.0.mentions.iter().scan(0, extend).collect();
        self.0
    }
}
