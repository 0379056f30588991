//! SPIR-V may leave a loop from inside a switch, which naga would take for leaving only the switch.
//! Such a branch sets a flag and leaves the switch, and the flag then leaves the loop.

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashMap;

use super::module::{Instruction, Module};

type Block = Vec<Instruction>;

/// A loop or a switch that a block lies in.
#[derive(Clone, Copy)]
struct Construct {
    header: usize,
    merge: u32,
    /// Absent for a switch.
    continue_target: Option<u32>,
}

struct Exit {
    from: usize,
    switch: Construct,
    loop_merge: u32,
    /// The blocks of the switch, with its header.
    within: Vec<usize>,
}

pub(super) fn route_through_switches(module: &mut Module) {
    for index in 0..module.functions.len() {
        let has = |op| module.functions[index].iter().any(|instruction| instruction.op == op);
        if !has(Op::Switch) || !has(Op::LoopMerge) {
            continue;
        }
        let function = std::mem::take(&mut module.functions[index]);
        let mut blocks: Vec<Block> = function
            .chunk_by(|_, next| !matches!(next.op, Op::Label | Op::FunctionEnd))
            .map(<[_]>::to_vec)
            .collect();
        while let Some(exit) = find_exit(module, &blocks) {
            reroute(module, &mut blocks, &exit);
        }
        module.functions[index] = blocks.concat();
    }
}

/// Which operands of a block's last instruction are labels.
fn targets(module: &Module, last: &Instruction) -> Vec<usize> {
    match last.op {
        Op::Branch => vec![0],
        Op::BranchConditional => vec![1, 2],
        Op::Switch => {
            let is_wide =
                matches!(module.as_type(module.type_of(last.operands[0]), Op::TypeInt), Some([64, _]));
            (1..last.operands.len()).step_by(2 + usize::from(is_wide)).collect()
        }
        _ => Vec::new(),
    }
}

fn find_exit(module: &Module, blocks: &[Block]) -> Option<Exit> {
    let is_label = |(_, block): &(usize, &Block)| block[0].op == Op::Label;
    let by_label: FxHashMap<_, _> = blocks
        .iter()
        .enumerate()
        .filter(is_label)
        .map(|(index, block)| (block[0].operands[0], index))
        .collect();
    let mut around: Vec<Option<Vec<Construct>>> = vec![None; blocks.len()];
    let (mut pending, mut found) = (vec![(1, Vec::new())], None);
    while let Some((index, mut constructs)) = pending.pop() {
        let (None, [.., before, last]) = (&around[index], &blocks[index][..]) else { continue };
        let opened =
            |continue_target| Construct { header: index, merge: before.operands[0], continue_target };
        match (before.op, last.op) {
            (Op::LoopMerge, _) => constructs.push(opened(Some(before.operands[1]))),
            (Op::SelectionMerge, Op::Switch) => constructs.push(opened(None)),
            _ => {}
        }
        for label in targets(module, last).into_iter().map(|operand| last.operands[operand]) {
            let left = constructs.iter().rposition(|construct| construct.merge == label);
            let continued = constructs.iter().rposition(|construct| construct.continue_target == Some(label));
            if let (Some(left), Some(&switch @ Construct { continue_target: None, .. })) =
                (left, constructs.last())
                && constructs[left].continue_target.is_some()
            {
                found = found.or(Some((index, switch, label)));
            }
            let depth = continued.map(|depth| depth + 1).or(left).unwrap_or(constructs.len());
            pending.push((*by_label.get(&label)?, constructs[..depth].to_vec()));
        }
        around[index] = Some(constructs);
    }
    let (from, switch, loop_merge) = found?;
    let is_within =
        |&index: &usize| around[index].iter().flatten().any(|construct| construct.header == switch.header);
    Some(Exit { from, switch, loop_merge, within: (0..blocks.len()).filter(is_within).collect() })
}

/// naga stores a phi's value at the end of the block that the phi names, so phis need no change.
fn reroute(module: &mut Module, blocks: &mut Vec<Block>, exit: &Exit) {
    let boolean = module.ty(Op::TypeBool, &[]);
    let [yes, no] = [Op::ConstantTrue, Op::ConstantFalse].map(|op| module.declare(op, boolean, &[]));
    let pointer = module.pointer(StorageClass::Function, boolean);
    let [flag, is_set, set, check, leave, go_on] = [(); 6].map(|()| module.fresh_id());
    module.set_name(&[flag], "leaves_loop");

    let mut redirect = |block: usize, old: u32, new: u32| {
        let Some(last) = blocks[block].last_mut() else { return };
        for operand in targets(module, last) {
            if last.operands[operand] == old {
                last.operands[operand] = new;
            }
        }
    };
    exit.within.iter().for_each(|&block| redirect(block, exit.switch.merge, check));
    redirect(exit.from, exit.loop_merge, set);
    if let [.., merge, _] = &mut blocks[exit.switch.header][..] {
        merge.operands[0] = check;
    }

    let block = |parts: &[(Op, &[u32])]| -> Block {
        parts.iter().map(|(op, operands)| Instruction::new(*op, operands)).collect()
    };
    blocks.insert(
        exit.from + 1,
        block(&[(Op::Label, &[set]), (Op::Store, &[flag, yes]), (Op::Branch, &[check])]),
    );
    let after_switch = [
        block(&[
            (Op::Label, &[check]),
            (Op::Load, &[boolean, is_set, flag]),
            (Op::SelectionMerge, &[go_on, 0]),
            (Op::BranchConditional, &[is_set, leave, go_on]),
        ]),
        block(&[(Op::Label, &[leave]), (Op::Store, &[flag, no]), (Op::Branch, &[exit.loop_merge])]),
        block(&[(Op::Label, &[go_on]), (Op::Branch, &[exit.switch.merge])]),
    ];
    let merge = blocks
        .iter()
        .position(|block| block[0].op == Op::Label && block[0].operands[0] == exit.switch.merge)
        .unwrap_or(blocks.len() - 1);
    blocks.splice(merge..merge, after_switch);
    blocks[1].insert(1, Instruction::new(Op::Variable, &[pointer, flag, StorageClass::Function as u32, no]));
}
