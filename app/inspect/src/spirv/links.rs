//! Which instructions belong to which node.

use naga::Span;

use super::binary::Binary;
use super::normalise::Origins;
use crate::ir::{self, Ir, Node};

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
    let instruction = |(node, span): (Node, Span)| {
        let start = span.to_range()?.start;
        let read = origins.partition_point(|&(other, _)| other as usize <= start).checked_sub(1)?;
        Some((node, origins[read].1?))
    };
    // The first node to name an instruction owns it.
    let shared: Vec<_> = ir::spans(&ir.module).into_iter().filter_map(instruction).collect();
    InstructionLinks::new(ir, vec![None; binary.len()], &shared)
}
