//! Names or decorations, in order, and indexed by what they are about.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::module::Instruction;

#[derive(Default)]
pub(super) struct Remarks {
    list: Vec<Instruction>,
    /// By id, and member if there is one.
    places: FxHashMap<(u32, Option<u32>), Vec<usize>>,
}

impl Remarks {
    pub(super) fn push(&mut self, remark: Instruction) {
        let is_on_member = matches!(remark.op, Op::MemberName | Op::MemberDecorate);
        let target = (remark.operands[0], is_on_member.then(|| remark.operands[1]));
        self.places.entry(target).or_default().push(self.list.len());
        self.list.push(remark);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Instruction> {
        self.list.iter().filter(|remark| remark.op != Op::Nop)
    }

    fn places(&self, target: &[u32]) -> &[usize] {
        self.places.get(&(target[0], target.get(1).copied())).map_or(&[], Vec::as_slice)
    }

    /// `target` is an id, or an id and a member.
    pub(super) fn about(&self, target: &[u32]) -> impl Iterator<Item = &Instruction> {
        self.places(target).iter().map(|&place| &self.list[place]).filter(|remark| remark.op != Op::Nop)
    }

    pub(super) fn retain(&mut self, mut keeps: impl FnMut(&Instruction) -> bool) {
        for remark in &mut self.list {
            if remark.op != Op::Nop && !keeps(remark) {
                remark.op = Op::Nop;
            }
        }
    }

    pub(super) fn remove_about(&mut self, target: &[u32], goes: impl Fn(&Instruction) -> bool) {
        for place in self.places(target).to_vec() {
            if goes(&self.list[place]) {
                self.list[place].op = Op::Nop;
            }
        }
    }

    /// Says of the type `to`, and of its first `members`, all that is said of `from`.
    pub(super) fn copy(&mut self, from: u32, to: u32, members: u32) {
        let targets = std::iter::once(vec![from]).chain((0..members).map(|member| vec![from, member]));
        for target in targets {
            for mut copy in self.about(&target).cloned().collect::<Vec<_>>() {
                copy.operands[0] = to;
                self.push(copy);
            }
        }
    }
}
