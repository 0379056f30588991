//! Turns a shader's names into identifiers that are legal and distinct.

use rustc_hash::FxHashSet;

use super::HostLanguage;

const RUST_WORDS: &str = "_ abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self Self \
    static struct super trait true try type typeof unsafe unsized use virtual where while yield \
    core f32 f64 i8 i16 i32 i64 u8 u16 u32 u64";
/// With those of C++, where the struct may be pasted too.
const C_WORDS: &str = "alignas alignof and asm assert auto bool break case catch char class const constexpr continue \
    default delete do double else enum explicit export extern false float for friend goto if inline int long \
    mutable namespace new not nullptr offsetof operator or private protected public register restrict return short \
    signed sizeof static static_assert struct switch template this throw true try typedef typename typeof union \
    unsigned using virtual void volatile while xor NULL size_t int8_t int16_t int32_t int64_t uint8_t uint16_t \
    uint32_t uint64_t";

pub(super) struct Scope {
    language: HostLanguage,
    taken: FxHashSet<String>,
}

impl Scope {
    pub(super) fn new(language: HostLanguage) -> Self {
        Self { language, taken: FxHashSet::default() }
    }

    pub(super) fn declare(&mut self, wanted: &str) -> String {
        let mut base: String = wanted
            .chars()
            .map(|letter| if unicode_ident::is_xid_continue(letter) { letter } else { '_' })
            .collect();
        if !base.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first)) {
            base.insert(0, '_');
        }
        let reserved = if self.language == HostLanguage::Rust { RUST_WORDS } else { C_WORDS };
        if reserved.split(' ').any(|word| word == base) {
            base.push('_');
        }
        let numbered = (2..).map(|number| format!("{base}{number}"));
        let free = std::iter::once(base.clone()).chain(numbered).find(|name| !self.taken.contains(name));
        let name = free.unwrap_or_default();
        self.taken.insert(name.clone());
        name
    }

    /// `light_list` and `type.LightList` are both `LightList`.
    pub(super) fn declare_type(&mut self, wanted: &str) -> String {
        let words =
            wanted.strip_prefix("type.").unwrap_or(wanted).split(|letter: char| !letter.is_alphanumeric());
        let capitalised = words.flat_map(|word| {
            word.chars()
                .enumerate()
                .map(|(index, letter)| if index == 0 { letter.to_ascii_uppercase() } else { letter })
        });
        self.declare(&capitalised.collect::<String>())
    }
}
