//! glslang describes a type in a dozen words. A message is easier to read with its name.

/// Storage and precision are never what is wrong with an operand.
const QUALIFIERS: [&str; 12] = [
    "temp", "global", "const", "uniform", "in", "out", "inout", "smooth", "flat", "lowp", "mediump", "highp",
];

/// Respells each scalar, vector or matrix that a message quotes, as in `' temp 3-component vector of float'`.
pub(super) fn shorten(message: &str, is_hlsl: bool) -> String {
    let mut pieces = message.split('\'');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    while let Some(quoted) = pieces.next() {
        let Some(after) = pieces.next() else { return message.to_owned() };
        text += &name(quoted, is_hlsl).map_or(format!("'{quoted}'"), |name| format!("`{name}`"));
        text += after;
    }
    text
}

fn name(description: &str, is_hlsl: bool) -> Option<String> {
    let unplaced = description.strip_prefix("layout(").and_then(|rest| rest.split_once(')'));
    let words = unplaced.map_or(description, |(_, rest)| rest).strip_prefix(' ')?.split_whitespace();
    let words: Vec<_> = words.filter(|word| !QUALIFIERS.contains(word)).collect();
    let (size, family, scalar) = match words[..] {
        [scalar] => return Some(scalar.to_owned()),
        [size, "vector", "of", scalar] => (size.strip_suffix("-component")?.to_owned(), "vec", scalar),
        [size, "matrix", "of", scalar] => (size.replace('X', "x"), "mat", scalar),
        _ => return None,
    };
    match scalar {
        _ if is_hlsl => Some(format!("{scalar}{size}")),
        "float" => Some(format!("{family}{size}")),
        "int" | "uint" | "bool" | "double" => Some(format!("{}{family}{size}", &scalar[..1])),
        _ => None,
    }
}
