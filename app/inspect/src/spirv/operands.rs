//! Decodes an instruction's operands by the grammar.

use rspirv::grammar::{LogicalOperand, OperandKind as Kind, OperandQuantifier};
use rspirv::spirv::{FPEncoding, Op};
use rustc_hash::FxHashMap;

use super::binary::{self, Binary, Instruction};
use super::float_text::FloatFormat;
use super::grammar;

#[derive(Clone, Copy)]
pub(super) enum Number {
    Unsigned(u64),
    Signed(i64),
    Float(FloatFormat, u64),
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Unsigned(value) => value.fmt(f),
            Self::Signed(value) => value.fmt(f),
            Self::Float(format, bits) => f.write_str(&format.text(bits)),
        }
    }
}

pub(super) enum Operand {
    Result,
    Id(u32),
    Number(Number),
    String(String),
    Enumerant(Kind, u32),
    /// An extended instruction, or the operation of a specialization constant.
    Operation(&'static str),
}

/// A binary, with what it takes to decode any one instruction alone.
pub(super) struct Decoder {
    pub(super) binary: Binary,
    definitions: FxHashMap<u32, u32>,
    instruction_sets: FxHashMap<u32, String>,
}

impl Decoder {
    pub(super) fn new(binary: Binary) -> Self {
        let mut definitions = FxHashMap::with_capacity_and_hasher(binary.len(), Default::default());
        let mut instruction_sets = FxHashMap::default();
        for (index, instruction) in (0..).zip(binary.iter()) {
            definitions.extend(instruction.result().map(|id| (id, index)));
            if instruction.is(Op::ExtInstImport) {
                instruction_sets.insert(instruction.operand(0), instruction.string(1));
            }
        }
        Self { binary, definitions, instruction_sets }
    }

    pub(super) fn instruction_set(&self, id: u32) -> &str {
        self.instruction_sets.get(&id).map_or("", String::as_str)
    }

    pub(super) fn definition_index(&self, id: u32) -> Option<u32> {
        self.definitions.get(&id).copied()
    }

    pub(super) fn definition(&self, id: u32) -> Option<Instruction<'_>> {
        Some(self.binary.get(self.definition_index(id)? as usize))
    }

    /// Words that the grammar does not account for are visited as numbers.
    pub(super) fn operands(&self, instruction: Instruction, visit: &mut impl FnMut(Operand)) {
        let mut reader = Reader { decoder: self, instruction, rest: instruction.operands, visit };
        reader.all(grammar::instruction(instruction.opcode).map_or(&[], |entry| entry.operands));
        while !reader.rest.is_empty() {
            reader.one(Kind::LiteralInteger);
        }
    }

    /// The number of type `ty` at the start of `words`, and how many words it takes.
    pub(super) fn number(&self, ty: u32, words: &[u32]) -> (Number, usize) {
        let word = |index: usize| u64::from(words.get(index).copied().unwrap_or_default());
        let Some(ty) = self.definition(ty) else { return (Number::Unsigned(word(0)), 1) };
        let (bits, length) = if ty.operand(1) > 32 { (word(0) | word(1) << 32, 2) } else { (word(0), 1) };
        let number = match ty.op() {
            Some(Op::TypeFloat) => Number::Float(float_format(ty), bits),
            Some(Op::TypeInt) if ty.operand(2) != 0 && length == 1 => Number::Signed((bits as i32).into()),
            Some(Op::TypeInt) if ty.operand(2) != 0 => Number::Signed(bits as i64),
            _ => Number::Unsigned(bits),
        };
        (number, length.min(words.len()))
    }
}

pub(super) fn float_format(ty: Instruction) -> FloatFormat {
    match (ty.operand(1), ty.operands.get(2).and_then(|&encoding| FPEncoding::from_u32(encoding))) {
        (_, Some(FPEncoding::BFloat16KHR)) => FloatFormat::BRAIN,
        (_, Some(FPEncoding::Float8E4M3EXT)) => FloatFormat::E4M3,
        (_, Some(FPEncoding::Float8E5M2EXT)) => FloatFormat::E5M2,
        (16, _) => FloatFormat::HALF,
        (64, _) => FloatFormat::DOUBLE,
        _ => FloatFormat::SINGLE,
    }
}

struct Reader<'a, V> {
    decoder: &'a Decoder,
    instruction: Instruction<'a>,
    rest: &'a [u32],
    visit: &'a mut V,
}

impl<V: FnMut(Operand)> Reader<'_, V> {
    fn all(&mut self, operands: &[LogicalOperand]) {
        for operand in operands {
            self.one(operand.kind);
            while operand.quantifier == OperandQuantifier::ZeroOrMore && !self.rest.is_empty() {
                self.one(operand.kind);
            }
        }
    }

    fn take(&mut self, (operand, words): (Operand, usize)) {
        self.rest = &self.rest[words..];
        (self.visit)(operand);
    }

    fn typed_number(&mut self, ty: u32) {
        let (number, words) = self.decoder.number(ty, self.rest);
        self.take((Operand::Number(number), words));
    }

    fn one(&mut self, kind: Kind) {
        let Some(&word) = self.rest.first() else { return };
        let unsigned = (Operand::Number(Number::Unsigned(word.into())), 1);
        match kind {
            Kind::IdResult => self.take((Operand::Result, 1)),
            Kind::IdResultType | Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => {
                self.take((Operand::Id(word), 1))
            }
            Kind::LiteralInteger => self.take(unsigned),
            Kind::LiteralFloat => {
                self.take((Operand::Number(Number::Float(FloatFormat::SINGLE, word.into())), 1))
            }
            Kind::LiteralString => {
                let (text, words) = binary::string(self.rest);
                self.take((Operand::String(text), words));
            }
            Kind::LiteralContextDependentNumber => self.typed_number(self.instruction.operand(0)),
            Kind::PairLiteralIntegerIdRef => {
                let selector = self.decoder.definition(self.instruction.operand(0));
                self.typed_number(selector.map_or(0, |selector| selector.operand(0)));
                self.one(Kind::IdRef);
            }
            Kind::PairIdRefLiteralInteger | Kind::PairIdRefIdRef => {
                self.one(Kind::IdRef);
                self.one(if kind == Kind::PairIdRefIdRef { Kind::IdRef } else { Kind::LiteralInteger });
            }
            Kind::LiteralExtInstInteger => {
                let set = self.decoder.instruction_sets.get(&self.instruction.operand(2));
                let Some(entry) = set.and_then(|set| grammar::extended_instruction(set, word)) else {
                    return self.take(unsigned);
                };
                self.take((Operand::Operation(entry.opname), 1));
                self.all(entry.operands);
            }
            Kind::LiteralSpecConstantOpInteger => {
                // It cannot name itself, and a chain of those would exhaust the stack.
                let Some(entry) =
                    grammar::instruction(word as u16).filter(|entry| entry.opcode != Op::SpecConstantOp)
                else {
                    return self.take(unsigned);
                };
                self.take((Operand::Operation(entry.opname), 1));
                self.all(entry.operands.get(2..).unwrap_or_default());
            }
            _ => {
                self.take((Operand::Enumerant(kind, word), 1));
                self.all(&grammar::parameters(kind, word));
            }
        }
    }
}
