//! What DXC has and glslang's HLSL lacks. A macro stands in where it can.

use super::Ast;
use crate::text::{Lexer, Sources, Syntax};
use crate::{Code, Diagnostic, Severity};

const FUNCTIONS: [(&str, &str); 6] = [
    // naga finds out by itself which indices vary.
    ("NonUniformResourceIndex", "(index) (index)"),
    // Every texture of the preview is resident.
    ("CheckAccessFullyMapped", "(status) true"),
    // glslang's own multiplies by the exponent.
    ("lit", "(l, h, m) float4(1, max(l, 0), min(l, h) < 0 ? 0 : pow(h, m), 1)"),
    ("select", "(condition, yes, no) ((condition) ? (yes) : (no))"),
    ("and", "(a, b) ((a) && (b))"),
    ("or", "(a, b) ((a) || (b))"),
];

const SCALARS: [(&str, &str); 4] =
    [("uint32_t", "uint"), ("int32_t", "int"), ("float32_t", "float"), ("float64_t", "double")];

/// How the names start that nothing stands in for.
const LACKED: [&str; 4] = ["vk::RawBuffer", "float16_t", "int16_t", "uint16_t"];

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
    let harmless = ["shader", "RootSignature", "combinedImageSampler", "image_format"];
    diagnostics.retain(|diagnostic| !is_about(diagnostic, &harmless, "unrecognized attribute"));
    let first = diagnostics.iter().position(Diagnostic::is_error);
    let is_newer = |error: &Diagnostic| {
        is_about(error, &["template", "enum"], "Reserved word")
            || error.quoted_names().any(|name| LACKED.iter().any(|start| name.starts_with(start)))
    };
    if let Some(at) = first.filter(|&at| is_newer(&diagnostics[at])) {
        // The errors after it only follow from it.
        diagnostics.truncate(at + 1);
        let found = &mut diagnostics[at];
        let keyword = found.quoted_names().next().unwrap_or_default();
        found.message =
            format!("glslang's HLSL has no `{keyword}`\nCompile it with `dxc -spirv`, and open the binary.");
        (found.severity, found.code) = (Severity::Warning, Code::Unsupported);
    }
}

/// In HLSL, `*` multiplies matrices component by component. glslang's SPIR-V cannot tell it from `mul`.
pub(super) fn matrix_products(ast: &Ast, sources: &Sources) -> Vec<Diagnostic> {
    let is_product =
        |text: &str| text.starts_with("matrix-multiply") || text.starts_with("matrix mult second");
    let products = ast.outline.items().iter().filter(|row| is_product(&row.text));
    let message = "glslang compiles `*` between matrices as `mul`, so the preview's values differ from HLSL's\n\
                   Write `mul` if that is meant, or else multiply row by row.";
    products
        .filter_map(|row| sources.locate(row.range?))
        .filter(|place| place.source.slice(place.range).starts_with('*'))
        .map(|place| Diagnostic::warning(Code::Unsupported, message).at(Some(place)))
        .collect()
}
