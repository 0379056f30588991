//! naga keeps a value that outlives its block in a variable, and has no variables for pointers. So an
//! access chain is repeated in each block that uses it.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::module::{Code, Instruction, Module};

#[derive(Default)]
struct Chains {
    all: FxHashMap<u32, Instruction>,
    /// The id that each has in the block at hand.
    in_block: FxHashMap<u32, u32>,
}

pub(super) fn repeat_in_each_block(module: &mut Module) {
    let mut chains = Chains::default();
    module.rewrite(|code, mut instruction| {
        let original =
            matches!(instruction.op, Op::AccessChain | Op::InBoundsAccessChain).then(|| instruction.clone());
        match (instruction.op, &mut instruction.operands[..]) {
            (Op::Label, _) => chains.in_block.clear(),
            (Op::Load | Op::AccessChain | Op::InBoundsAccessChain, [_, _, pointer, ..])
            | (Op::Store, [pointer, ..]) => *pointer = chains.here(code, *pointer),
            _ => {}
        }
        if let Some(chain) = original {
            chains.in_block.insert(chain.operands[1], chain.operands[1]);
            chains.all.insert(chain.operands[1], chain);
        }
        code.keep(instruction);
    });
}

impl Chains {
    fn here(&mut self, code: &mut Code, pointer: u32) -> u32 {
        let (mut missing, mut base) = (Vec::new(), pointer);
        while let Some(chain) = self.all.get(&base).filter(|_| !self.in_block.contains_key(&base)) {
            missing.push(chain);
            base = chain.operands[2];
        }
        base = self.in_block.get(&base).copied().unwrap_or(base);
        for chain in missing.into_iter().rev() {
            base = code.add(Op::AccessChain, chain.operands[0], &[&[base], &chain.operands[3..]].concat());
            self.in_block.insert(chain.operands[1], base);
        }
        base
    }
}
