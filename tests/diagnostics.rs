//! What is said about a shader that is wrong.

use serde_json::{Value, json};

use crate::support::{Folder, assert_says};

fn check(source: &str) -> Value {
    Folder::with(source).failure("check shader.wgsl", 1)
}

#[test]
fn a_syntax_error_has_its_place_in_characters() {
    let diagnostic = check("fn f() {\n  /* é */ let a = missing;\n}");
    assert_says(&diagnostic, "syntax", "`missing`");
    assert_eq!(
        diagnostic["span"],
        json!({"file": "shader.wgsl", "line": 2, "column": 19, "end_line": 2, "end_column": 26})
    );
}

#[test]
fn validation_errors_use_names_and_not_handles() {
    for (source, words) in [
        ("fn f(a: vec2f, b: vec3f) -> vec2f { return a * b; }", "`a`"),
        ("fn f(a: f32) { if a + 1.0 {} }", "`a + 1.0`"),
        ("fn f(a: f32) -> f32 { if a > 0.0 { return a; } }", "can end without returning"),
        ("@group(0) @binding(0) var<uniform> flags: array<f32, 4>;", "`flags`"),
        ("@group(0) @binding(0) var<uniform> u: f32; fn f() { u = 1.0; }", "`u`"),
    ] {
        let diagnostic = check(source);
        assert_says(&diagnostic, "validation", words);
        let message = diagnostic["message"].as_str().unwrap();
        let has_handle =
            message.split('[').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        assert!(!has_handle && !diagnostic["span"].is_null(), "{diagnostic}");
    }
}

#[test]
fn what_naga_lacks_is_a_warning_in_check() {
    let report = Folder::with("enable subgroup_size_control;").json("check shader.wgsl");
    assert_says(&report["diagnostics"][0], "unsupported", "subgroup_size_control");
    assert_eq!(report["has"], json!({"ir": false, "spirv": false}));
}
