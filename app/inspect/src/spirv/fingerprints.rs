//! Describes instructions without their ids, so that those of two binaries can be compared.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rspirv::spirv::Op;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Structure;
use super::operands::{Number, Operand};

pub(crate) fn mix(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

pub(crate) struct Fingerprint {
    pub(crate) index: u32,
    /// Everything but which of the function's own values and labels it uses.
    pub(crate) plain: u64,
    /// Its result's debug name.
    pub(crate) name: u64,
    /// The positions of those values and labels among the function's fingerprints.
    pub(crate) operands: Vec<usize>,
    pub(crate) is_variable: bool,
    /// A label, a merge or a plain jump, which all look alike.
    pub(crate) is_scaffolding: bool,
}

pub(crate) struct Fingerprints<'a> {
    structure: &'a Structure<'a>,
    /// What each id outside a function stands for.
    globals: FxHashMap<u32, u64>,
}

impl<'a> Fingerprints<'a> {
    /// `functions` says what each function's id stands for.
    pub(crate) fn new(structure: &'a Structure<'a>, functions: FxHashMap<u32, u64>) -> Self {
        let mut found = Self { structure, globals: functions };
        let mut lookalikes: FxHashMap<u64, u32> = FxHashMap::default();
        for index in structure.declarations() {
            let instruction = structure.get(index);
            let (Some(id), Some(op)) = (instruction.result(), instruction.op()) else { continue };
            let content = found.content(index, |_| false);
            let is_input =
                matches!(op, Op::Variable | Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse);
            let mut decorations = structure.decorations(id, None).to_vec();
            decorations.sort_unstable();
            // A name comes first, so that a new member or binding is one change, and not one at every use.
            let identity = match structure.name(id) {
                Some(name) if is_input || op == Op::TypeStruct => mix((op as u32, name)),
                _ if is_input && decorations.is_empty() => {
                    let ordinal = lookalikes.entry(content).or_default();
                    *ordinal += 1;
                    mix((content, *ordinal))
                }
                _ if is_input => mix((content, decorations)),
                _ => content,
            };
            found.globals.insert(id, identity);
        }
        found
    }

    /// `is_local` is asked about each id that the instruction uses, in order.
    fn content(&self, index: usize, mut is_local: impl FnMut(u32) -> bool) -> u64 {
        let instruction = self.structure.get(index);
        let (mut hash, mut interface) = (mix(instruction.opcode), 0u64);
        self.structure.listing.decoder.operands(instruction, &mut |operand| {
            let part = match operand {
                Operand::Result => return,
                Operand::Id(id) if is_local(id) => 0,
                Operand::Id(id) => mix(self.globals.get(&id)),
                Operand::Number(Number::Unsigned(bits) | Number::Float(_, bits)) => bits,
                Operand::Number(Number::Signed(value)) => value as u64,
                Operand::String(text) => mix(text),
                Operand::Enumerant(_, word) => word.into(),
                Operand::Operation(name) => mix(name),
            };
            // The order of an entry point's variables means nothing.
            interface = interface.wrapping_add(mix(part));
            hash = if instruction.is(Op::EntryPoint) { interface } else { mix((hash, part)) };
        });
        hash
    }

    /// Of a function, or of the declarations. Debug information is left out.
    pub(crate) fn of(&self, instructions: Range<usize>) -> Vec<Fingerprint> {
        let structure = self.structure;
        let indices: Vec<_> = instructions.filter(|&index| !structure.is_debug(index)).collect();
        let result = |(position, &index): (usize, &usize)| {
            structure.get(index).result().filter(|id| !self.globals.contains_key(id)).map(|id| (id, position))
        };
        let locals: FxHashMap<_, _> = indices.iter().enumerate().filter_map(result).collect();
        let fingerprint = |&index: &usize| {
            let (instruction, mut operands) = (structure.get(index), Vec::new());
            let plain = self.content(index, |id| locals.get(&id).inspect(|&&at| operands.push(at)).is_some());
            Fingerprint {
                index: index as u32,
                plain,
                name: mix(instruction.result().and_then(|id| structure.name(id))),
                operands,
                is_variable: instruction.is(Op::Variable),
                is_scaffolding: matches!(
                    instruction.op(),
                    Some(Op::Label | Op::Branch | Op::SelectionMerge | Op::LoopMerge)
                ),
            }
        };
        indices.iter().map(fingerprint).collect()
    }
}

impl Structure<'_> {
    /// Tells most functions apart, with no need to know what their ids stand for.
    pub(crate) fn opcode_hash(&self, instructions: Range<usize>) -> u64 {
        let code = instructions.filter(|&index| !self.is_debug(index));
        code.fold(0, |hash, index| mix((hash, self.get(index).opcode)))
    }
}
