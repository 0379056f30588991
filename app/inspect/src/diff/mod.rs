//! What changed between two listings. Renumbered ids, debug information and the order of declarations are no change.

mod align;
mod rows;

use std::time::{Duration, Instant};

use serde::Serialize;

pub use rows::DiffRow;

use crate::choices;
use crate::cost::{self, Counts, FunctionCost};
use crate::spirv::{Fingerprint, Fingerprints, Listing, Structure, mix};
use align::Pairs;

/// After this long on one function, the search settles for a diff that is true but may not be the shortest.
const PATIENCE: Duration = Duration::from_secs(3);

choices! {
    Status { Added = "added", Removed = "removed", Changed = "changed", Same = "same" }
}

/// An instruction, by its index in the old listing if it was removed, and otherwise in the new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Kept(u32),
    Removed(u32),
    Added(u32),
}

#[derive(Serialize)]
pub struct Edits {
    pub added: usize,
    pub removed: usize,
    /// The search ran out of time, so fewer edits may do.
    #[serde(rename = "rough")]
    pub is_rough: bool,
    #[serde(skip)]
    list: Vec<Edit>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Change<T> {
    pub old: T,
    pub new: T,
}

#[derive(Serialize)]
pub struct FunctionChange {
    pub name: String,
    pub stage: Option<&'static str>,
    pub status: Status,
    #[serde(flatten)]
    pub edits: Edits,
    pub own: Change<Counts>,
    pub with_calls: Change<Counts>,
}

#[derive(Serialize)]
pub struct Diff {
    /// Those of the new listing in order, and then the removed ones.
    pub functions: Vec<FunctionChange>,
    /// Everything outside functions.
    pub declarations: Edits,
    pub total: Change<Counts>,
}

impl Edits {
    fn new(old: &[Fingerprint], new: &[Fingerprint], pairs: &Pairs) -> Self {
        let mut gone = (0..old.len()).filter(|&at| pairs.new_of_old[at].is_none()).peekable();
        let mut list = Vec::with_capacity(new.len());
        // What was removed comes right after whatever was kept before it.
        let mut remove_from = |mut next: usize, list: &mut Vec<Edit>| {
            while let Some(at) = gone.next_if(|&at| at <= next) {
                list.push(Edit::Removed(old[at].index));
                next = next.max(at + 1);
            }
        };
        remove_from(0, &mut list);
        for (instruction, partner) in new.iter().zip(&pairs.old_of_new) {
            list.push(if partner.is_some() { Edit::Kept } else { Edit::Added }(instruction.index));
            partner.inspect(|&at| remove_from(at + 1, &mut list));
        }
        remove_from(usize::MAX, &mut list);
        let added = pairs.old_of_new.iter().filter(|partner| partner.is_none()).count();
        Self { added, removed: list.len() - new.len(), is_rough: false, list }
    }

    pub fn is_empty(&self) -> bool {
        self.added + self.removed == 0
    }
}

/// By name. Functions without one go by their opcodes, and then by their order.
fn pair_functions(old: &Structure, new: &Structure) -> Pairs {
    let keys: [fn(&Structure, usize) -> Option<u64>; 3] = [
        |side, at| side.functions[at].is_named.then(|| mix(&side.functions[at].name)),
        |side, at| {
            (!side.functions[at].is_named).then(|| side.opcode_hash(side.functions[at].instructions.clone()))
        },
        |side, at| (!side.functions[at].is_named).then_some(0),
    ];
    let mut pairs = Pairs::new(old.functions.len(), new.functions.len());
    keys.iter().for_each(|key| pairs.join_equal(|at| key(old, at), |at| key(new, at)));
    pairs
}

impl Diff {
    pub fn new(old: &Listing, new: &Listing) -> Self {
        let (old, new) = (Structure::new(old), Structure::new(new));
        let pairs = pair_functions(&old, &new);
        let present =
            pairs.old_of_new.iter().enumerate().map(|(at, &was)| Change { old: was, new: Some(at) });
        let removed = (0..old.functions.len()).filter(|&at| pairs.new_of_old[at].is_none());
        let versions: Vec<_> = present.chain(removed.map(|at| Change { old: Some(at), new: None })).collect();

        let side = |structure, pick: fn(&Change<Option<usize>>) -> Option<usize>| {
            let structure: &Structure = structure;
            let identities = versions.iter().enumerate().filter_map(|(number, version)| {
                Some((structure.functions[pick(version)?].id, mix(("function", number))))
            });
            Side {
                structure,
                prints: Fingerprints::new(structure, identities.collect()),
                costs: cost::functions(structure),
            }
        };
        let (old, new) = (side(&old, |version| version.old), side(&new, |version| version.new));
        let compare = |version: &Change<Option<usize>>| {
            let (before, after) = (old.code(version.old), new.code(version.new));
            let deadline = Instant::now() + PATIENCE;
            let mut edits = Edits::new(&before, &after, &align::ordered(&before, &after, deadline));
            edits.is_rough = Instant::now() > deadline;
            let (was, is) = (version.old.map(|at| &old.costs[at]), version.new.map(|at| &new.costs[at]));
            let counts = |pick: fn(&FunctionCost) -> Counts| Change {
                old: was.map(pick).unwrap_or_default(),
                new: is.map(pick).unwrap_or_default(),
            };
            let status = match (was, is) {
                (None, _) => Status::Added,
                (_, None) => Status::Removed,
                _ if edits.is_empty() => Status::Same,
                _ => Status::Changed,
            };
            let FunctionCost { name, stage, .. } = is.or(was)?.clone();
            let (own, with_calls) = (counts(|cost| cost.own), counts(|cost| cost.with_calls));
            Some(FunctionChange { name, stage, status, edits, own, with_calls })
        };
        let [before, after] = [&old, &new].map(|side| side.prints.of(side.structure.declarations()));
        Self {
            functions: versions.iter().filter_map(compare).collect(),
            declarations: Edits::new(&before, &after, &align::unordered(&before, &after)),
            total: Change { old: cost::sum(&old.costs), new: cost::sum(&new.costs) },
        }
    }
}

struct Side<'a> {
    structure: &'a Structure<'a>,
    prints: Fingerprints<'a>,
    costs: Vec<FunctionCost>,
}

impl Side<'_> {
    fn code(&self, function: Option<usize>) -> Vec<Fingerprint> {
        function
            .map(|at| self.prints.of(self.structure.functions[at].instructions.clone()))
            .unwrap_or_default()
    }
}
