//! A module's words, split into instructions and nothing more, so that any opcode can be listed.

use rspirv::spirv::{MAGIC_NUMBER, Op};

pub(super) const HEADER_WORDS: usize = 5;

pub(crate) fn has_magic_number(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) || bytes.starts_with(&MAGIC_NUMBER.to_be_bytes())
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Malformed {
    #[error("this is not a SPIR-V binary: it does not start with the magic number 0x07230203")]
    Magic,
    #[error("the SPIR-V binary ends inside its header")]
    Header,
    #[error("the SPIR-V binary's size, {0} bytes, is not a whole number of words")]
    Size(usize),
    #[error("the SPIR-V instruction at byte {0} has a length of zero")]
    EmptyInstruction(usize),
    #[error("the SPIR-V binary ends inside the instruction at byte {0}")]
    Truncated(usize),
}

pub(super) struct Binary {
    pub(super) words: Vec<u32>,
    starts: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub(super) opcode: u16,
    pub(super) operands: &'a [u32],
}

impl Instruction<'_> {
    pub(super) fn op(self) -> Option<Op> {
        Op::from_u32(self.opcode.into())
    }

    pub(super) fn is(self, op: Op) -> bool {
        u32::from(self.opcode) == op as u32
    }

    /// Zero, which is no id, past the end of a malformed instruction.
    pub(super) fn operand(self, index: usize) -> u32 {
        self.operands.get(index).copied().unwrap_or_default()
    }

    pub(super) fn string(self, index: usize) -> String {
        string(self.operands.get(index..).unwrap_or_default()).0
    }

    pub(super) fn result(self) -> Option<u32> {
        self.operands.get(super::grammar::result_position(self.opcode)?).copied()
    }
}

pub(super) fn encode(op: Op, operands: &[u32], words: &mut Vec<u32>) {
    words.push((operands.len() as u32 + 1) << 16 | op as u32);
    words.extend(operands);
}

pub(super) fn string_words(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize(text.len() / 4 * 4 + 4, 0);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// A string operand, and how many words it takes.
pub(super) fn string(words: &[u32]) -> (String, usize) {
    let bytes: Vec<u8> =
        words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    (String::from_utf8_lossy(&bytes).into_owned(), (bytes.len() / 4 + 1).min(words.len()))
}

impl Binary {
    /// A damaged module still gives the instructions before the damage.
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<(Self, Option<Malformed>), Malformed> {
        if !has_magic_number(bytes) {
            return Err(Malformed::Magic);
        }
        let (chunks, rest) = bytes.as_chunks();
        if chunks.len() < HEADER_WORDS {
            return Err(Malformed::Header);
        }
        let decode =
            if chunks[0] == MAGIC_NUMBER.to_le_bytes() { u32::from_le_bytes } else { u32::from_be_bytes };
        let (binary, damage) = Self::from_words(chunks.iter().map(|&chunk| decode(chunk)).collect());
        Ok((binary, damage.or((!rest.is_empty()).then_some(Malformed::Size(bytes.len())))))
    }

    pub(super) fn from_words(words: Vec<u32>) -> (Self, Option<Malformed>) {
        let mut starts = Vec::with_capacity(words.len() / 4);
        let mut offset = HEADER_WORDS;
        let damage = loop {
            match words.get(offset).map(|first| (first >> 16) as usize) {
                None => break None,
                Some(0) => break Some(Malformed::EmptyInstruction(offset * 4)),
                Some(length) if offset + length > words.len() => {
                    break Some(Malformed::Truncated(offset * 4));
                }
                Some(length) => {
                    starts.push(offset as u32);
                    offset += length;
                }
            }
        };
        (Self { words, starts }, damage)
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn instruction_words(&self, index: usize) -> &[u32] {
        let start = self.starts[index] as usize;
        &self.words[start..start + (self.words[start] >> 16) as usize]
    }

    pub(super) fn get(&self, index: usize) -> Instruction<'_> {
        let words = self.instruction_words(index);
        Instruction { opcode: words[0] as u16, operands: &words[1..] }
    }

    /// Up to the first function.
    pub(super) fn module_scope(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.iter().take_while(|instruction| !instruction.is(Op::Function))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Instruction<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }
}
