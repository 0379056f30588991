//! Instruction counts, and what changes between two shaders.

use serde_json::{Value, json};

use crate::support::{Folder, assert_says};

const WGSL: &str = "@group(0) @binding(0) var ramp: texture_2d<f32>;
fn wave(x: f32) -> f32 {
    return sin(x) * 0.5;
}
@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var level = wave(at.x) - wave(at.y);
    if level > 0.25 {
        level = level * level;
    }
    return textureLoad(ramp, vec2i(), 0) * level;
}";

const GLSL: &str = "#version 450
layout(binding = 0) uniform texture2D ramp; layout(binding = 1) uniform sampler near; layout(location = 0) out vec4 colour;
float wave(float x) { return sin(x) * 0.5; }

void main() {
    float level = wave(gl_FragCoord.x) - wave(gl_FragCoord.y);
    if (level > 0.25) {
        level = level * level;
    }
    colour = texelFetch(sampler2D(ramp, near), ivec2(0), 0) * level;
}";

const LANGUAGES: [(&str, &str); 2] = [("wgsl", WGSL), ("frag", GLSL)];

fn work(counts: &Value) -> Value {
    ["arithmetic", "transcendental", "texture", "branch"].map(|kind| counts[kind].clone()).into()
}

#[test]
fn counts_are_by_kind_for_each_line_function_and_entry_point() {
    for (extension, source) in LANGUAGES {
        let file = format!("shader.{extension}");
        let cost =
            Folder::new().and(&file, source).json(&format!("analyze {file} --only cost"))["cost"].take();
        let entry = &cost["functions"][0];
        assert_eq!(
            json!([work(&entry["own"]), work(&entry["with_calls"])]),
            json!([[4, 0, 1, 1], [6, 2, 1, 1]])
        );
        let lines = cost["lines"].as_array().unwrap();
        let line =
            |number: u32| work(&lines.iter().find(|line| line["span"]["line"] == number).unwrap()["counts"]);
        assert_eq!(
            json!([line(3), line(7), line(10)]),
            json!([[1, 1, 0, 0], [1, 0, 0, 1], [1, 0, 1, 0]]),
            "{file}"
        );
    }
}

/// Each function that is not the same, with its status and the instructions added and removed.
fn changed(report: &Value) -> Value {
    let functions =
        report["functions"].as_array().unwrap().iter().filter(|function| function["status"] != "same");
    functions.map(|it| json!([it["name"], it["status"], it["added"], it["removed"]])).collect()
}

fn diff(extension: &str, old: &str, new: &str) -> Value {
    let (first, second) = (format!("old.{extension}"), format!("new.{extension}"));
    changed(&Folder::new().and(&first, old).and(&second, new).json(&format!("diff {first} {second}")))
}

#[test]
fn an_edit_changes_only_its_own_instructions() {
    for (extension, source) in LANGUAGES {
        let edit = |from: &str, to: &str| diff(extension, source, &source.replace(from, to));
        let entry = if extension == "wgsl" { "paint" } else { "main" };
        assert_eq!(edit("sin(", "cos("), json!([["wave", "changed", 1, 1]]));
        assert_eq!(edit("0.25", "0.75"), json!([[entry, "changed", 1, 1]]));
        // The multiplication now takes the new value.
        assert_eq!(edit("sin(x)", "abs(sin(x))"), json!([["wave", "changed", 2, 1]]));
        assert_eq!(edit("    if", "    level = level + 2.0;\n    if"), json!([[entry, "changed", 3, 0]]));
        assert_eq!(edit("level", "height"), json!([]));
        assert_eq!(edit(";\n", "; // moved\n\n"), json!([]));
    }
}

#[test]
fn swapped_operands_are_a_change() {
    let shader = |body: &str| format!("fn f(a: f32, b: f32) -> f32 {{ return {body}; }}");
    assert_eq!(diff("wgsl", &shader("a - b"), &shader("b - a")), json!([["f", "changed", 1, 1]]));
}

#[test]
fn renumbered_ids_are_no_change() {
    let longer = format!("fn extra(n: i32) -> vec3i {{ return vec3i(n + 7); }}\n{WGSL}");
    assert_eq!(diff("wgsl", WGSL, &longer), json!([["extra", "added", 9, 0]]));
    assert_eq!(diff("wgsl", &longer, WGSL), json!([["extra", "removed", 0, 9]]));

    // The assembler numbers ids afresh, and without names the functions have to be told by their code.
    let folder = Folder::new().and("shader.frag", GLSL);
    let listing = folder.text("spirv shader.frag --raw-id");
    let stripped: String =
        listing.lines().filter(|line| !line.contains("OpName")).flat_map(|line| [line, "\n"]).collect();
    folder.write("old.spvasm", &stripped);
    folder.write(
        "new.spvasm",
        stripped.replace('%', "%n").replacen("OpMemoryModel", "%spare = OpString \"\"\nOpMemoryModel", 1),
    );
    assert_ne!(folder.text("spirv old.spvasm --raw-id"), folder.text("spirv new.spvasm --raw-id"));
    let report = folder.output("diff old.spvasm new.spvasm");
    assert_eq!(String::from_utf8_lossy(&report.stdout), "No change in the SPIR-V.\n");
}

#[test]
fn the_text_has_counts_edits_and_declarations() {
    let edited = WGSL.replace("sin(x) * 0.5", "x * 0.5").replace("@binding(0)", "@binding(3)");
    insta::assert_snapshot!(Folder::with(WGSL).and("new.wgsl", edited).text("diff shader.wgsl new.wgsl"));
}

#[test]
fn a_shader_that_does_not_compile_has_no_diff() {
    let folder = Folder::with(WGSL).and("broken.wgsl", "fn broken( {");
    assert_eq!(folder.failure("diff shader.wgsl broken.wgsl", 1)["code"], "syntax");
    assert_says(&folder.failure("diff absent.wgsl shader.wgsl", 2), "unreadable", "absent.wgsl");
}
