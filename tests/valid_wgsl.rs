//! WGSL that browsers take and naga alone does not.

use serde_json::json;

use crate::support::{Folder, assert_says};

/// What a compute shader of four invocations leaves in `out`.
fn result(head: &str, value: &str) -> serde_json::Value {
    let source = format!(
        "{head}\n@group(0) @binding(0) var<storage, read_write> out: array<u32, 4>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {{ out[i] = {value}; }}"
    );
    let mut report = Folder::with(&source).run("--dispatch 1");
    assert_eq!(report["diagnostics"], json!([]));
    report["buffers"]["out"].take()
}

#[test]
fn subgroup_operations_run() {
    let head = "enable subgroups; requires subgroup_id, pointer_composite_access, subgroup_uniformity;";
    assert_eq!(result(head, "u32(subgroupElect())"), json!([1, 0, 0, 0]));
    assert_eq!(result(head, "subgroupBroadcast(i * 5, 2)"), json!([10, 10, 10, 10]));
    assert_eq!(result(head, "subgroupShuffle(i, 3 - i32(i))"), json!([3, 2, 1, 0]));
}

#[test]
fn a_function_may_end_in_a_loop_that_only_returns() {
    let head = "fn power(n: u32) -> u32 { var p = 1u; loop { if p > n { return p; } p *= 2; } }";
    assert_eq!(result(head, "power(i)"), json!([1, 2, 4, 4]));
    let leaky = Folder::with("fn f(n: u32) -> u32 { loop { if n > 1 { return n; } if n > 0 { break; } } }");
    assert_says(&leaky.failure("check shader.wgsl", 1), "validation", "can end without returning");
}

#[test]
fn what_is_kept_from_naga_shifts_no_span() {
    let source = "enable f16, subgroups;\nfn f(x: f32) { @diagnostic(off, /* é\n */ derivative_uniformity) if x > 0 { _ = x + 1; } }";
    let report = Folder::with(source).json("analyze shader.wgsl");
    let sum = report["functions"][0]["expressions"].as_array().unwrap().last().unwrap();
    assert_eq!(json!([sum["text"], sum["span"]["line"], sum["span"]["column"]]), json!(["x + 1", 3, 43]));
}

#[test]
fn nagas_limits_are_told_from_mistakes_that_look_like_them() {
    for (valid, wrong) in [
        ("enable atomic_vec2u_min_max;", "enable subgruops;"),
        ("@group(0) @binding(0) var<storage> b: buffer;", "fn f() { _ = buffer; }"),
        ("fn f() { var v: vec3f; v.xy = vec2f(); }", "fn f() { var v: vec3f; v.xx = vec2f(); }"),
        ("fn f(a: i32) { let b = 0; _ = a / b; }", "fn f(a: i32) { const b = 0; _ = a / b; }"),
        ("fn f(a: i32) { _ = a--a; }", "fn f() { var a = 1; _ = a--; }"),
        (
            "fn f() { loop { let a = 1; continuing { let a = 2; break if a > 1; } } }",
            "fn f() { loop { continuing { let a = 1; let a = 2; break if a > 1; } } }",
        ),
        (
            "enable f16; fn f(a: u32) { let b: vec2h = bitcast<vec2h>(a); }",
            "fn f(a: u32) { let b: vec2f = bitcast<f32>(a); }",
        ),
        (
            "requires uniform_buffer_standard_layout; @group(0) @binding(0) var<uniform> u: array<f32, 4>;",
            "requires no_such_layout;",
        ),
        ("fn f(p: ptr<workgroup, u32>) {}", "fn f(p: ptr<workgroup, missing>) {}"),
    ] {
        assert_says(&Folder::with(valid).json("check shader.wgsl")["diagnostics"][0], "unsupported", "naga");
        assert_eq!(Folder::with(wrong).failure("check shader.wgsl", 1)["severity"], "error", "{wrong}");
    }
}
