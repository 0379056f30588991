//! Pairs the instructions of two versions of a function.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp};

use crate::spirv::{Fingerprint, mix};

/// Which old item each new one is, and the reverse.
pub(super) struct Pairs {
    pub(super) old_of_new: Vec<Option<usize>>,
    pub(super) new_of_old: Vec<Option<usize>>,
}

impl Pairs {
    pub(super) fn new(old: usize, new: usize) -> Self {
        Self { old_of_new: vec![None; new], new_of_old: vec![None; old] }
    }

    fn join(&mut self, old: usize, new: usize) {
        (self.new_of_old[old], self.old_of_new[new]) = (Some(new), Some(old));
    }

    /// Pairs the items that are still single and have equal keys, wherever they are.
    pub(super) fn join_equal(
        &mut self,
        old_key: impl Fn(usize) -> Option<u64>,
        new_key: impl Fn(usize) -> Option<u64>,
    ) {
        let mut waiting: FxHashMap<u64, VecDeque<usize>> = FxHashMap::default();
        for old in (0..self.new_of_old.len()).filter(|&old| self.new_of_old[old].is_none()) {
            old_key(old).inspect(|&key| waiting.entry(key).or_default().push_back(old));
        }
        for new in 0..self.old_of_new.len() {
            let key = new_key(new).filter(|_| self.old_of_new[new].is_none());
            key.and_then(|key| waiting.get_mut(&key)?.pop_front()).inspect(|&old| self.join(old, new));
        }
    }
}

/// For declarations, whose order means nothing.
pub(super) fn unordered(old: &[Fingerprint], new: &[Fingerprint]) -> Pairs {
    let mut pairs = Pairs::new(old.len(), new.len());
    pairs.join_equal(
        |at| Some(mix((old[at].plain, old[at].name))),
        |at| Some(mix((new[at].plain, new[at].name))),
    );
    pairs.join_equal(|at| Some(old[at].plain), |at| Some(new[at].plain));
    pairs
}

/// Only the instructions that are the same, and use the same values, stay paired.
pub(super) fn ordered(old: &[Fingerprint], new: &[Fingerprint], deadline: Instant) -> Pairs {
    let mut pairs = Pairs::new(old.len(), new.len());
    let keys = [old, new].map(keys);
    // Compilers declare a function's variables in no set order.
    for tier in [NEIGHBOURS, NAMED, PLAIN] {
        pairs.join_equal(
            |at| {
                old[at]
                    .is_variable
                    .then(|| keys[0][at][tier])
                    .filter(|_| tier != NEIGHBOURS || is_nameless(&old[at]))
            },
            |at| new[at].is_variable.then(|| keys[1][at][tier]),
        );
    }
    let mut aligner = Aligner { code: [old, new], keys: &keys, pairs, deadline };
    aligner.align(0, 0..old.len(), 0..new.len());
    without_rewired(aligner.pairs, old, new)
}

fn is_nameless(instruction: &Fingerprint) -> bool {
    instruction.name == mix(None::<&str>)
}

/// From the most telling to the least: all that leads to it, its neighbours in the data flow, its name, itself.
type Keys = [u64; 4];
const ANCESTRY: usize = 0;
const NEIGHBOURS: usize = 1;
const NAMED: usize = 2;
const PLAIN: usize = 3;

fn keys(code: &[Fingerprint]) -> Vec<Keys> {
    let named = |at: usize| mix((code[at].plain, code[at].name));
    let mut keys: Vec<Keys> = Vec::with_capacity(code.len());
    let mut first_user = vec![None; code.len()];
    for (at, instruction) in code.iter().enumerate() {
        let (mut ancestry, mut neighbours) = (named(at), named(at));
        for &operand in &instruction.operands {
            ancestry = mix((ancestry, keys.get(operand).map(|keys| keys[ANCESTRY])));
            neighbours = mix((neighbours, named(operand)));
            first_user[operand] = first_user[operand].or(Some(at).filter(|&at| at > operand));
        }
        if let Some(previous) = keys.last().filter(|_| instruction.is_scaffolding) {
            (ancestry, neighbours) =
                (mix((ancestry, previous[ANCESTRY])), mix((neighbours, previous[NEIGHBOURS])));
        }
        keys.push([ancestry, neighbours, named(at), instruction.plain]);
    }
    // Two loads of one variable differ only in what they are for.
    for (at, user) in first_user.into_iter().enumerate() {
        for tier in [ANCESTRY, NEIGHBOURS] {
            keys[at][tier] = mix((keys[at][tier], user.map(|user| keys[user][tier])));
        }
    }
    keys
}

struct Aligner<'a> {
    code: [&'a [Fingerprint]; 2],
    keys: &'a [Vec<Keys>; 2],
    pairs: Pairs,
    deadline: Instant,
}

impl Aligner<'_> {
    /// Aligns by one tier of keys, and what lies between its matches by the next.
    fn align(&mut self, tier: usize, mut old: Range<usize>, mut new: Range<usize>) {
        if tier > PLAIN || old.is_empty() || new.is_empty() {
            return;
        }
        for (old_at, new_at) in self.common(tier, [old.clone(), new.clone()]) {
            self.align(tier + 1, old.start..old_at, new.start..new_at);
            self.pairs.join(old_at, new_at);
            (old.start, new.start) = (old_at + 1, new_at + 1);
        }
        self.align(tier + 1, old, new);
    }

    fn common(&self, tier: usize, ranges: [Range<usize>; 2]) -> Vec<(usize, usize)> {
        let keyed = |side: usize| {
            let positions = ranges[side].clone().filter(move |&at| !self.code[side][at].is_variable);
            positions.map(move |at| (at, self.keys[side][at][tier]))
        };
        // The search takes time with each difference, so it is spared the keys that cannot match.
        let [(old_positions, old), (new_positions, new)]: [(Vec<_>, Vec<_>); 2] = [0, 1].map(|side| {
            let others: FxHashSet<_> = keyed(1 - side).map(|(_, key)| key).collect();
            keyed(side).filter(|(_, key)| others.contains(key)).unzip()
        });
        let mut common = Vec::new();
        for step in similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(self.deadline)) {
            if let DiffOp::Equal { old_index, new_index, len } = step {
                common.extend(
                    (0..len)
                        .map(|along| (old_positions[old_index + along], new_positions[new_index + along])),
                );
            }
        }
        common
    }
}

/// A value that took another's place is the same operand, so that one edit does not spread to all its users.
fn without_rewired(mut pairs: Pairs, old: &[Fingerprint], new: &[Fingerprint]) -> Pairs {
    let mut values = Pairs { old_of_new: pairs.old_of_new.clone(), new_of_old: pairs.new_of_old.clone() };
    for (old_at, instruction) in old.iter().enumerate() {
        let Some(new_at) = pairs.new_of_old[old_at] else { continue };
        for (&was, &is) in instruction.operands.iter().zip(&new[new_at].operands) {
            match (values.new_of_old[was], values.old_of_new[is]) {
                (None, None) => values.join(was, is),
                (partner, _) if partner == Some(is) => {}
                _ => (pairs.new_of_old[old_at], pairs.old_of_new[new_at]) = (None, None),
            }
        }
    }
    pairs
}
