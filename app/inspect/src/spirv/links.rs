//! Which instructions belong to which node.

use naga::{Span, Statement};

use super::binary::Binary;
use super::normalise::Origins;
use crate::ir::{self, FunctionId, Ir, Node, walk};

/// An instruction has one owner, but may serve many nodes: a constant is written once for all its uses.
pub struct InstructionLinks {
    owners: Vec<Option<Node>>,
    /// Where each node's run of `instructions` starts, and one more for the end.
    starts: Vec<u32>,
    instructions: Vec<u32>,
}

impl InstructionLinks {
    /// `shared` pairs nodes with the instructions that they use but need not own.
    pub(super) fn new(ir: &Ir, mut owners: Vec<Option<Node>>, shared: &[(Node, u32)]) -> Self {
        let owned = (0..).zip(&owners).filter_map(|(index, owner)| Some(((*owner)?, index)));
        let numbered = |(node, index): (Node, u32)| (ir.numbering.index(node) as u32, index);
        let mut pairs: Vec<_> = owned.chain(shared.iter().copied()).map(numbered).collect();
        pairs.sort_unstable();
        pairs.dedup();
        for &(node, index) in shared {
            owners[index as usize].get_or_insert(node);
        }

        let mut starts = vec![0; ir.numbering.nodes().len() + 1];
        pairs.iter().for_each(|&(node, _)| starts[node as usize + 1] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        Self { owners, starts, instructions: pairs.into_iter().map(|(_, index)| index).collect() }
    }

    /// For a module whose instructions each come from one of ours, or from none.
    pub(super) fn through(&self, ir: &Ir, origins: &[Option<u32>]) -> Self {
        Self::new(ir, origins.iter().map(|origin| self.owners[(*origin)? as usize]).collect(), &[])
    }

    pub fn owner(&self, instruction: usize) -> Option<Node> {
        self.owners[instruction]
    }

    pub fn instructions(&self, ir: &Ir, node: Node) -> &[u32] {
        let number = ir.numbering.index(node);
        &self.instructions[self.starts[number] as usize..self.starts[number + 1] as usize]
    }
}

/// For a module that naga read: its spans are byte offsets into the normalised `binary`.
pub(super) fn from_byte_spans(binary: &Binary, origins: &Origins, ir: &Ir) -> InstructionLinks {
    let module = &ir.module;
    // The first node to name an instruction owns it: declarations, then outer expressions, then statements.
    let mut shared = Vec::new();
    let mut link = |node, span: Span| {
        let read = span.to_range().and_then(|bytes| {
            origins.partition_point(|&(start, _)| start as usize <= bytes.start).checked_sub(1)
        });
        shared.extend(read.and_then(|read| origins[read].1).map(|index| (node, index)));
    };
    module.types.iter().for_each(|(handle, _)| link(Node::Type(handle), module.types.get_span(handle)));
    module
        .constants
        .iter()
        .for_each(|(handle, _)| link(Node::Constant(handle), module.constants.get_span(handle)));
    module
        .overrides
        .iter()
        .for_each(|(handle, _)| link(Node::Override(handle), module.overrides.get_span(handle)));
    for (handle, _) in module.global_variables.iter() {
        link(Node::Global(handle), module.global_variables.get_span(handle));
    }
    for (id, function) in ir::functions(module) {
        if let FunctionId::Regular(handle) = id {
            link(Node::Function(id), module.functions.get_span(handle));
        }
        for (handle, _) in function.local_variables.iter() {
            link(Node::Local(id, handle), function.local_variables.get_span(handle));
        }
        for (handle, _) in function.expressions.iter().rev() {
            link(id.expression(handle), function.expressions.get_span(handle));
        }
        walk::statements(&function.body, &mut |index, statement, span| {
            if !matches!(statement, Statement::Emit(_)) {
                link(id.statement(index), span);
            }
        });
    }
    InstructionLinks::new(ir, vec![None; binary.len()], &shared)
}
