//! glslang takes HLSL's newer system values for ordinary inputs, at locations that others may have.

use rspirv::spirv::{BuiltIn, Capability, Decoration, Op};

use super::binary::{self, Binary, HEADER_WORDS};
use crate::text::{Lexer, Syntax};

const SYSTEM_VALUES: [(&str, BuiltIn, Capability, &str); 2] = [
    (
        "SV_ShadingRate",
        BuiltIn::ShadingRateKHR,
        Capability::FragmentShadingRateKHR,
        "SPV_KHR_fragment_shading_rate",
    ),
    (
        "SV_Barycentrics",
        BuiltIn::BaryCoordKHR,
        Capability::FragmentBarycentricKHR,
        "SPV_KHR_fragment_shader_barycentric",
    ),
];

/// Makes built-ins of those that the fragment shader `hlsl` declares.
pub(crate) fn restore(mut words: Vec<u32>, hlsl: &str) -> Vec<u32> {
    let tokens: Vec<_> = Lexer::new(hlsl, Syntax::C).words().collect();
    for (semantic, built_in, capability, extension) in SYSTEM_VALUES {
        let Some([name, ..]) = tokens
            .array_windows()
            .find(|[_, colon, word]| *colon == ":" && word.eq_ignore_ascii_case(semantic))
        else {
            continue;
        };
        let (old, _) = Binary::from_words(std::mem::take(&mut words));
        let is_named = |id| {
            let mut names = old.module_scope().filter(|other| other.is(Op::Name) && other.operand(0) == id);
            names.any(|found| found.string(1).rsplit('.').next() == Some(name))
        };
        words.extend(&old.words[..HEADER_WORDS]);
        for (index, instruction) in old.iter().enumerate() {
            match *instruction.operands {
                [id, decoration, _]
                    if instruction.is(Op::Decorate)
                        && decoration == Decoration::Location as u32
                        && is_named(id) =>
                {
                    binary::encode(
                        Op::Decorate,
                        &[id, Decoration::BuiltIn as u32, built_in as u32],
                        &mut words,
                    );
                }
                _ => words.extend(old.instruction_words(index)),
            }
            if instruction.is(Op::Capability) && !old.get(index + 1).is(Op::Capability) {
                binary::encode(Op::Capability, &[capability as u32], &mut words);
                binary::encode(Op::Extension, &binary::string_words(extension), &mut words);
            }
        }
    }
    words
}
