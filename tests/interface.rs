//! Each entry point's bindings, inputs, outputs and needs, and what nothing uses.

use serde_json::{Value, json};

use crate::support::{Folder, fragment};

fn interface(file: &str, source: &str) -> Value {
    Folder::new().and(file, source).json(&format!("analyze {file} --only interface"))
}

fn each(list: &Value, fields: &[&str]) -> Value {
    let pick = |item: &Value| match fields {
        [only] => item[only].clone(),
        _ => fields.iter().map(|field| item[field].clone()).collect(),
    };
    list.as_array().unwrap().iter().map(pick).collect()
}

#[track_caller]
fn assert_stopped(entry: &Value, expected: &[(&str, &str)]) {
    let found = entry["browser"].as_array().unwrap();
    let matches = |(found, (kind, words)): (&Value, &(&str, &str))| {
        found["kind"] == *kind && found["message"].as_str().unwrap().contains(words)
    };
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(matches), "{found:#?}");
}

#[test]
fn an_entry_point_has_only_the_bindings_that_it_reaches() {
    let report = Folder::case("unused-binding.wgsl").json("analyze unused-binding.wgsl");
    let [wipe, reduce] =
        [0, 1].map(|index| each(&report["entry_points"][index]["bindings"], &["name", "through"]));
    assert_eq!(wipe, json!([["total", [[]]]]));
    assert_eq!(reduce, json!([["total", [["wrap"]]], ["divisor", [["wrap"]]]]));
    assert_eq!(report["unused"], json!([]));
}

#[test]
fn calls_and_varyings_keep_their_names_through_glslang() {
    let glsl = "#version 450
        layout(set = 1, binding = 2) uniform sampler2D ramp;
        layout(location = 3) in vec2 uv; layout(location = 0) out vec4 colour;
        vec4 fetch(vec2 at) { return texture(ramp, at); }
        vec4 shade() { return fetch(uv); }
        void main() { colour = shade(); }";
    let entry = interface("a.frag", glsl)["entry_points"][0].take();
    assert_eq!(
        each(&entry["bindings"], &["name", "group", "binding", "through"])[0],
        json!(["ramp", 1, 2, [["shade", "fetch"]]])
    );
    assert_eq!(each(&entry["inputs"], &["name", "location", "type"]), json!([["uv", 3, "vec2<f32>"]]));
    assert_eq!(each(&entry["outputs"], &["name", "location"]), json!([["colour", 0]]));
    assert_stopped(&entry, &[("language", "WGSL"), ("native-only", "share a binding")]);

    let hlsl = "cbuffer Look { float gain; } float scale() { return gain; }
        float4 PSMain() : SV_Target { return scale(); }";
    let report = interface("a.hlsl", hlsl);
    assert_eq!(
        each(&report["entry_points"][0]["bindings"], &["name", "through"]),
        json!([["Look", [["scale"]]]])
    );
    assert_eq!(report["unused"], json!([]));
}

#[test]
fn features_belong_to_the_entry_point_that_needs_them() {
    let source = "enable f16;
        @group(0) @binding(0) var<storage, read_write> out: f32;
        @group(0) @binding(1) var<storage, read_write> widest: atomic<u64>;
        @group(0) @binding(2) var sums: texture_storage_2d<rgba8unorm, read_write>;
        @compute @workgroup_size(1) fn narrow() { out = f32(f16(out)); _ = sums; }
        @compute @workgroup_size(1) fn wide() { atomicMax(&widest, 1lu); }";
    let entries = interface("a.wgsl", source)["entry_points"].take();
    assert_eq!(
        each(&entries, &["features"]),
        json!([
            ["SHADER_F16", "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES"],
            ["SHADER_INT64", "SHADER_INT64_ATOMIC_MIN_MAX"]
        ])
    );
    assert_eq!(entries[1]["features_elsewhere"], json!(["SHADER_F16"]));
    assert_stopped(
        &entries[1],
        &[
            ("native-only", "it uses 64-bit integers"),
            ("native-only", "atomic"),
            ("optional-feature", "other code"),
        ],
    );
}

#[test]
fn default_limits_are_checked_at_their_edges() {
    let shader = |side: u32, floats: u32, buffers: u32| {
        let declarations: String =
            (0..buffers).map(|at| format!("@group(0) @binding({at}) var<storage> b{at}: f32;\n")).collect();
        let sum: String = (0..buffers).map(|at| format!(" + b{at}")).collect();
        let source = format!(
            "{declarations}override side = {side}u; override length = {floats};
            var<workgroup> tile: array<f32, length>; var<workgroup> flag: u32;
            @compute @workgroup_size(side, 16) fn blur() {{ tile[flag] = 1.0{sum}; }}"
        );
        interface("a.wgsl", &source)["entry_points"][0].take()
    };
    let within = shader(16, 4092, 8);
    assert_eq!(
        json!([within["workgroup"]["size"], within["workgroup"]["bytes"]]),
        json!([[16, 16, 1], 16384])
    );
    assert_stopped(&within, &[]);
    assert_stopped(
        &shader(17, 4093, 9),
        &[("limit", "maxStorageBuffersPerShaderStage"), ("limit", "needs 272"), ("limit", "needs 16400")],
    );
    let open = "override side: u32; @compute @workgroup_size(side) fn blur() {}";
    assert_eq!(interface("a.wgsl", open)["entry_points"][0]["workgroup"]["size"], Value::Null);
}

#[test]
fn a_uniformity_error_stops_it_in_a_browser() {
    let report = Folder::case("half-barrier.wgsl").json("analyze half-barrier.wgsl --only interface");
    assert_stopped(&report["entry_points"][0], &[("uniformity", "")]);
}

#[test]
fn what_nothing_uses_is_pointed_out() {
    let declarations = "@group(0) @binding(0) var<uniform> spare: f32; var<private> idle: f32;
        fn orphan() -> f32 { return spare; }
        fn tone(x: f32) -> f32 { var kept = vec2f(x); var lost = vec2f(); lost.x = x; let wasted = x * 2.0; return kept.y; }";
    assert_eq!(
        each(&interface("a.wgsl", &fragment(declarations, "at * tone(1.0)"))["unused"], &["kind", "name"]),
        json!([
            ["binding", "spare"],
            ["variable", "idle"],
            ["function", "orphan"],
            ["variable", "lost"],
            ["variable", "wasted"]
        ])
    );
    let glsl = "#version 450
        layout(binding = 0) uniform sampler2D spare; layout(binding = 1) uniform sampler2D fetched;
        layout(location = 0) out vec4 colour;
        float orphan(float x) { return x; }
        void main() { float lost = 1.0; colour = texelFetch(fetched, ivec2(0), 0); }";
    assert_eq!(each(&interface("a.frag", glsl)["unused"], &["name"]), json!(["spare", "orphan", "lost"]));
    assert_eq!(Folder::case("toy-origin.glsl").json("analyze toy-origin.glsl")["unused"], json!([]));
    assert_eq!(interface("library.wgsl", "fn offered() {}")["unused"], json!([]));
}
