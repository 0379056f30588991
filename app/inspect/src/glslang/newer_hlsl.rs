//! What DXC has and glslang's HLSL lacks. A macro stands in where it can.

use crate::text::{Lexer, Syntax};
use crate::{Code, Diagnostic, Severity};

const FUNCTIONS: [(&str, &str); 4] = [
    // naga finds out by itself which indices vary.
    ("NonUniformResourceIndex", "(index) (index)"),
    ("select", "(condition, yes, no) ((condition) ? (yes) : (no))"),
    ("and", "(a, b) ((a) && (b))"),
    ("or", "(a, b) ((a) || (b))"),
];

const SCALARS: [(&str, &str); 4] =
    [("uint32_t", "uint"), ("int32_t", "int"), ("float32_t", "float"), ("float64_t", "double")];

/// For the names that the text uses and does not declare.
pub(super) fn macros(text: &str) -> String {
    let words: Vec<_> = Lexer::new(text, Syntax::C).words().collect();
    let definition = |word: &str| {
        let function = FUNCTIONS.iter().find(|(name, _)| *name == word).map(|(_, rest)| (*rest).to_owned());
        let sized = |(name, plain): &(&str, &str)| {
            let size = word.strip_prefix(name)?;
            size.bytes().all(|byte| matches!(byte, b'1'..=b'4' | b'x')).then(|| format!(" {plain}{size}"))
        };
        function.or_else(|| SCALARS.iter().find_map(sized))
    };
    // After `define` or a type. A qualifier or `return` comes before a use.
    let declares = |&[before, _, after]: &[&str; 3]| {
        before == "define"
            || before.starts_with(char::is_alphabetic) && before != "return" && ["(", ";"].contains(&after)
    };
    let mut used: Vec<_> = words.iter().filter_map(|&word| Some((word, definition(word)?))).collect();
    used.sort_unstable();
    used.dedup();
    used.retain(|(name, _)| !words.array_windows().any(|around| around[1] == *name && declares(around)));
    used.iter().map(|(name, rest)| format!("#define {name}{rest}\n")).collect()
}

/// Keeps valid HLSL from being called a mistake.
pub(super) fn excuse(diagnostics: &mut Vec<Diagnostic>) {
    let is_about = |diagnostic: &Diagnostic, names: &[&str], words: &str| {
        diagnostic.message.contains(words) && diagnostic.quoted_names().any(|name| names.contains(&name))
    };
    let harmless = ["shader", "RootSignature", "combinedImageSampler"];
    diagnostics.retain(|diagnostic| !is_about(diagnostic, &harmless, "unrecognized attribute"));
    let first = diagnostics.iter().position(Diagnostic::is_error);
    if let Some(at) = first.filter(|&at| is_about(&diagnostics[at], &["template", "enum"], "Reserved word")) {
        // The errors after it only follow from it.
        diagnostics.truncate(at + 1);
        let found = &mut diagnostics[at];
        let keyword = found.quoted_names().next().unwrap_or_default();
        found.message =
            format!("glslang's HLSL has no `{keyword}`\nCompile it with `dxc -spirv`, and open the binary.");
        (found.severity, found.code) = (Severity::Warning, Code::Unsupported);
    }
}
