//! What is selected, resolved once into everything that the panes light up.

use naga::Expression;

use crate::ir::{ExprId, Node, walk};
use crate::{Inspection, TextRange};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Absent for an instruction that belongs to no node.
    pub node: Option<Node>,
    /// The text to scroll to: the mention that was clicked, or else the node's own.
    pub range: Option<TextRange>,
    /// The other places that name the same value or variable.
    pub mentions: Vec<TextRange>,
    /// In order.
    pub instructions: Vec<u32>,
    /// The instruction to scroll to.
    pub instruction: Option<u32>,
}

/// Every mention, sorted by the number of its [`subject`] and then by place.
pub(crate) struct Mentions(Vec<(u32, TextRange)>);

impl Mentions {
    pub(crate) fn new(inspection: &Inspection) -> Self {
        let numbered = |&(range, node)| Some((subject_number(inspection, node)?, range));
        let mut mentions: Vec<_> = inspection.source_links().mentions().iter().filter_map(numbered).collect();
        mentions.sort_by_key(|&(number, _)| number);
        mentions.dedup();
        Self(mentions)
    }

    /// Without those that are only the line that something is on.
    fn of(&self, inspection: &Inspection, node: Node) -> Vec<TextRange> {
        let Some(wanted) = subject_number(inspection, node) else { return Vec::new() };
        let from_there = &self.0[self.0.partition_point(|&(number, _)| number < wanted)..];
        let ranges = from_there.iter().take_while(|(number, _)| *number == wanted).map(|&(_, range)| range);
        ranges.filter(|&range| inspection.sources.line_at(range.start) != Some(range)).collect()
    }
}

fn subject_number(inspection: &Inspection, node: Node) -> Option<u32> {
    Some(inspection.ir.as_ref().ok()?.numbering.index(subject(inspection, node)) as u32)
}

impl Selection {
    pub fn of_node(inspection: &Inspection, node: Node) -> Self {
        let mut instructions = inspection.instructions(node).to_vec();
        let instruction = instructions.last().copied();
        if let Some(pointer @ Node::Expression(id)) = loaded_pointer(inspection, node)
            && let Ok(ir) = &inspection.ir
            && walk::access_base(id.get(&ir.module)).is_some()
        {
            instructions.extend(inspection.instructions(pointer));
            instructions.sort_unstable();
        }

        let mentions = inspection.mentions().of(inspection, node);
        Self { node: Some(node), range: inspection.range(node), mentions, instructions, instruction }
    }

    /// The innermost node whose text covers `range`.
    pub fn of_text(inspection: &Inspection, range: TextRange) -> Option<Self> {
        match inspection.source_links().covering(range) {
            Some((mention, node)) => Some(Self { range: Some(mention), ..Self::of_node(inspection, node) }),
            None => Self::of_line(inspection, range.start),
        }
    }

    /// The instructions that a compiler recorded for a line, which needs no IR.
    fn of_line(inspection: &Inspection, offset: u32) -> Option<Self> {
        let (listing, line) = (inspection.listing().ok()?, inspection.sources.line_at(offset)?);
        let is_on_it = |&index: &u32| listing.place(index as usize).is_some_and(|place| line.covers(place));
        let instructions: Vec<_> = (0..listing.instruction_count() as u32).filter(is_on_it).collect();
        Some(Self {
            range: Some(line),
            instruction: Some(*instructions.first()?),
            instructions,
            ..Self::default()
        })
    }

    pub fn of_instruction(inspection: &Inspection, index: u32) -> Self {
        let alone = || Self { instructions: vec![index], ..Self::default() };
        let selection =
            inspection.owner(index as usize).map_or_else(alone, |node| Self::of_node(inspection, node));
        Self { instruction: Some(index), range: inspection.instruction_range(index as usize), ..selection }
    }

    /// The same selection in a later revision: the node of the same kind, function and text, or else
    /// whatever took its place.
    pub fn carry_over(&self, old: &Inspection, new: &Inspection) -> Option<Self> {
        let (node, old_ir, new_ir) = (self.node?, old.ir.as_ref().ok()?, new.ir.as_ref().ok()?);
        let function = node.function().map(|id| old_ir.names().function(id));
        let text = old.text(node);
        let namesakes = |inspection: &Inspection, ir: &crate::ir::Ir| -> Vec<Node> {
            let mut ids = crate::ir::functions(&ir.module).map(|(id, _)| id);
            let id = ids.find(|&id| Some(ir.names().function(id)) == function);
            let kind = |ir: &crate::ir::Ir, node| match node {
                Node::Expression(id) => (None, Some(std::mem::discriminant(id.get(&ir.module)))),
                other => (Some(std::mem::discriminant(&other)), None),
            };
            let alike = |&other: &Node| {
                other.function() == id
                    && kind(ir, other) == kind(old_ir, node)
                    && inspection.text(other) == text
            };
            ir.numbering.nodes().iter().copied().filter(alike).collect()
        };
        let ordinal = namesakes(old, old_ir).iter().position(|&other| other == node)?;
        let candidates = namesakes(new, new_ir);
        match candidates.get(ordinal).or(candidates.last()) {
            Some(&node) => Some(Self::of_node(new, node)),
            None => Self::of_text(new, edited_range(old, new, self.range?)?),
        }
    }
}

/// Where `range` is now, if the only edit lies within it.
fn edited_range(old: &Inspection, new: &Inspection, range: TextRange) -> Option<TextRange> {
    let (old, new) = (old.source().ok()?.text(), new.source().ok()?.text());
    let (before, after) = (old.get(..range.start as usize)?, old.get(range.end as usize..)?);
    let edited = new.strip_prefix(before)?.strip_suffix(after)?;
    (!edited.is_empty()).then(|| TextRange::new(before.len(), before.len() + edited.len()))
}

fn loaded_pointer(inspection: &Inspection, node: Node) -> Option<Node> {
    let (Node::Expression(id), Ok(ir)) = (node, &inspection.ir) else { return None };
    let Expression::Load { pointer } = *id.get(&ir.module) else { return None };
    Some(Node::Expression(ExprId { handle: pointer, ..id }))
}

/// The declaration that a node merely names, or else the node itself.
fn subject(inspection: &Inspection, node: Node) -> Node {
    let (Node::Expression(id), Ok(ir)) = (node, &inspection.ir) else { return node };
    let function = id.function.get(&ir.module);
    let named = match function.expressions[id.handle] {
        Expression::Load { pointer } if !function.named_expressions.contains_key(&id.handle) => pointer,
        _ => id.handle,
    };
    match function.expressions[named] {
        Expression::LocalVariable(local) => Node::Local(id.function, local),
        Expression::GlobalVariable(global) => Node::Global(global),
        Expression::Constant(constant) => Node::Constant(constant),
        Expression::Override(handle) => Node::Override(handle),
        _ => node,
    }
}
