//! Finds HLSL's entry points. They can have any name, but their attributes and semantics give them away.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Stage;
use crate::front_end::Input;
use crate::text::{Lexer, Syntax};

/// The tokens before each brace at file scope, and those inside it.
fn definitions(text: &str) -> Vec<(Vec<&str>, Vec<&str>)> {
    let (mut found, mut head, mut body, mut depth) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for piece in super::pieces(text).map(|piece| &text[piece.bytes()]).filter(|piece| !piece.starts_with('#'))
    {
        depth += i32::from(piece == "{") - i32::from(piece == "}");
        match piece {
            "}" if depth == 0 => found.push((std::mem::take(&mut head), std::mem::take(&mut body))),
            ";" if depth == 0 => head.clear(),
            _ if depth == 0 => head.push(piece),
            _ => body.push(piece),
        }
    }
    found
}

fn semantics(tokens: &[&str]) -> Vec<String> {
    tokens.windows(2).filter(|pair| pair[0] == ":").map(|pair| pair[1].to_uppercase()).collect()
}

/// A function's name, and its stage if anything reveals one.
fn function<'a>(
    head: &[&'a str],
    structs: &FxHashMap<&str, Vec<String>>,
) -> Option<(&'a str, Option<Stage>)> {
    let mut depth = 0;
    let open = head.iter().position(|token| {
        depth += i32::from(*token == "[") - i32::from(*token == "]");
        depth == 0 && *token == "("
    })?;
    let close = head.iter().rposition(|token| *token == ")").filter(|&close| close > open && open > 1)?;
    let (before, name) = (&head[..open - 1], head[open - 1]);
    let has = |attribute: &str| before.iter().any(|token| token.eq_ignore_ascii_case(attribute));
    let stated = before
        .windows(3)
        .find(|window| window[0] == "shader")
        .and_then(|window| Stage::from_word(window[2].trim_matches('"')));

    let of_types = |tokens: &[&str]| {
        tokens.iter().filter_map(|token| structs.get(token)).flatten().cloned().collect::<Vec<_>>()
    };
    let mut outputs = [semantics(&head[close..]), of_types(before)].concat();
    for parameter in head[open + 1..close]
        .split(|token| *token == ",")
        .filter(|parameter| parameter.contains(&"out") || parameter.contains(&"inout"))
    {
        outputs.extend(semantics(parameter).into_iter().chain(of_types(parameter)));
    }
    let writes = |starts: &[&str]| {
        outputs.iter().any(|semantic| starts.iter().any(|start| semantic.starts_with(start)))
    };
    let stage = match () {
        () if stated.is_some() => stated,
        () if has("numthreads") => Some(if has("outputtopology") { Stage::Mesh } else { Stage::Compute }),
        () if has("maxvertexcount") => Some(Stage::Geometry),
        () if has("outputcontrolpoints") => Some(Stage::TessellationControl),
        () if has("domain") => Some(Stage::TessellationEvaluation),
        () if writes(&["SV_TARGET", "SV_DEPTH"]) => Some(Stage::Fragment),
        () if writes(&["SV_POSITION", "POSITION"]) => Some(Stage::Vertex),
        () => writes(&["COLOR"]).then_some(Stage::Fragment),
    };
    (!["cbuffer", "tbuffer", "struct"].iter().any(|keyword| has(keyword))).then_some((name, stage))
}

/// The functions that nothing calls.
fn roots(text: &str) -> Vec<(String, Option<Stage>)> {
    let definitions = definitions(text);
    let is_struct = |(head, _): &&(Vec<&str>, Vec<&str>)| head.contains(&"struct");
    let structs = definitions
        .iter()
        .filter(is_struct)
        .filter_map(|(head, body)| Some((*head.last()?, semantics(body))))
        .collect();
    let pairs = definitions.iter().flat_map(|(_, body)| body.windows(2));
    let called: FxHashSet<_> = pairs.filter(|pair| pair[1] == "(").map(|pair| pair[0]).collect();
    let functions = definitions.iter().filter_map(|(head, _)| function(head, &structs));
    functions
        .filter(|(name, _)| !called.contains(name))
        .map(|(name, stage)| (name.to_owned(), stage))
        .collect()
}

pub(super) fn entry_points(text: &str) -> Vec<(String, Stage)> {
    let mut entries: Vec<(String, Stage)> = Vec::new();
    for (name, stage) in roots(text) {
        if let Some(stage) = stage.filter(|_| entries.iter().all(|(other, _)| *other != name)) {
            entries.push((name, stage));
        }
    }
    entries
}

fn has_word(text: &str, name: &str) -> bool {
    Lexer::new(text, Syntax::C).words().any(|word| word == name)
}

/// The entry point that the panes show.
pub(super) fn choose(input: &Input, text: &str) -> (String, Stage) {
    let roots = roots(text);
    let by_name = Stage::from_path(input.path);
    let stage_of = |name: &str| roots.iter().find(|(other, _)| other == name).and_then(|(_, stage)| *stage);
    let wanted = input.options.stage.or(by_name);
    let rank = |name: &str, stage: Option<Stage>| {
        (wanted.is_some() && stage != wanted, stage.is_none(), stage != Some(Stage::Fragment), name != "main")
    };
    let named = input
        .options
        .entries
        .iter()
        .filter(|name| has_word(text, name))
        .min_by_key(|name| rank(name, stage_of(name)));
    let found = || {
        roots
            .iter()
            .rev()
            .min_by_key(|(name, stage)| (name != "main", rank(name, *stage)))
            .map(|(name, _)| name)
    };
    let name = named.or_else(found).map_or("main", String::as_str);
    // A file's name gives the stage of its only entry point, whatever its semantics suggest.
    let is_alone = roots.iter().filter(|(_, stage)| stage.is_some()).count() < 2;
    let stage = input.options.stage.or(by_name.filter(|_| is_alone)).or(stage_of(name)).or(by_name);
    (name.to_owned(), stage.unwrap_or(Stage::Fragment))
}
