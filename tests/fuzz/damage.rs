//! Seeded damage of the kinds that editing and half-finished writing do.

const STRAYS: [&str; 28] = [
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    ",",
    ";",
    ".",
    "::",
    "@",
    "#",
    "\"",
    "'",
    "/*",
    "//",
    "\\\n",
    "\n",
    "é",
    "\u{2028}",
    "\0",
    "0",
    "-1",
    "4294967295",
    "1e99",
    " ",
];

pub(super) struct Dice(pub(super) u64);

impl Dice {
    pub(super) fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed >> 32) as usize % count.max(1)
    }

    pub(super) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// Removes, copies, moves or replaces a few of `pieces`, or cuts them short.
    fn rearrange<T: Clone>(&mut self, pieces: &mut Vec<T>, strays: &[T]) {
        for _ in 0..=self.below(2) {
            if pieces.is_empty() {
                return;
            }
            let [at, other] = [(); 2].map(|()| self.below(pieces.len()));
            match self.below(12) {
                0 => pieces.truncate(at),
                1..=3 => _ = pieces.remove(at),
                4 => pieces.swap(at, other),
                5 => pieces.insert(at, pieces[other].clone()),
                6..=8 => pieces[at] = pieces[other].clone(),
                9 => pieces[at] = self.pick(strays).clone(),
                _ => pieces.insert(at, self.pick(strays).clone()),
            }
        }
    }

    pub(super) fn text(&mut self, text: &[u8]) -> Vec<u8> {
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let mut pieces: Vec<_> = match self.below(3) {
            0 => text.split_inclusive(|&byte| byte == b'\n').collect(),
            _ => text.chunk_by(|a, b| is_word(a) && is_word(b) || *b == b' ').collect(),
        };
        self.rearrange(&mut pieces, &STRAYS.map(str::as_bytes));
        pieces.concat()
    }

    pub(super) fn words(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut words = bytes.as_chunks().0.to_vec();
        self.rearrange(&mut words, &[0, 1, 7, 0xffff, 1 << 31, u32::MAX].map(u32::to_le_bytes));
        words.concat()
    }

    /// Mostly keeps each instruction's length true, so that the damage gets past the first check.
    pub(super) fn spirv(&mut self, bytes: &[u8]) -> Vec<u8> {
        let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let (header, mut rest) = words.split_at(5);
        let mut instructions = Vec::new();
        while let Some(first) = rest.first() {
            instructions.push(rest.split_off(..(first >> 16) as usize).unwrap().to_vec());
        }
        let index = self.below(instructions.len());
        let (chosen, id) = (&mut instructions[index], self.below(header[3] as usize) as u32);
        let operand = (1 + self.below(chosen.len() - 1)).min(chosen.len() - 1);
        match self.below(8) {
            0 => return self.words(bytes),
            1 => chosen.truncate(operand.max(1)),
            2 => chosen[operand] = *self.pick(&[0, 3, 0xffff, 1 << 31, u32::MAX]),
            3..=5 => chosen[operand] = id,
            _ => self.rearrange(&mut instructions, &[vec![0]]),
        }
        for instruction in &mut instructions {
            instruction[0] = instruction[0] & 0xffff | (instruction.len() as u32) << 16;
        }
        header.iter().chain(instructions.iter().flatten()).flat_map(|word| word.to_le_bytes()).collect()
    }
}
