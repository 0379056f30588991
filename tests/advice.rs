//! Slips that a new user makes, and what the command line says to them.

use serde_json::json;

use crate::support::{Folder, assert_close, assert_says, fragment};

#[test]
fn a_scene_that_cannot_be_used_is_never_passed_over() {
    let folder = Folder::with(&fragment("", "at")).and("z.wgsl", fragment("", "at"));
    for command in ["check", "ir", "spirv", "analyze", "run"] {
        let absent = folder.failure(&format!("{command} shader.wgsl --scene absent.toml"), 2);
        assert_says(&absent, "unreadable", "absent.toml");
    }
    folder.write("shader.wgsl.scene.toml", "version = 1\n[source]\ndefnes = {}");
    assert_says(&folder.failure("spirv shader.wgsl", 2), "input", "`defnes`");
    let both = String::from_utf8(folder.output("check . --json").stdout).unwrap();
    assert!(both.contains("`defnes`") && both.contains("z.wgsl"), "{both}");
}

#[test]
fn a_placeholder_suggests_replace() {
    for placeholder in ["{{ TONE }}", "${TONE}"] {
        let error =
            Folder::with(&fragment("", &format!("at * {placeholder}"))).failure("check shader.wgsl", 1);
        assert_says(&error, "syntax", &format!("--replace '{placeholder}=VALUE'"));
    }
    let blocks = Folder::with("fn f() {{ return 1 +; }}").failure("check shader.wgsl", 1);
    assert!(!blocks["message"].as_str().unwrap().contains("--replace"), "{blocks}");
}

#[test]
fn only_a_header_may_lack_main() {
    let library = "#version 450\nfloat twice(float x) { return x + x; }";
    let folder = Folder::new().and("library.glsl", library).and("a.frag", library);
    let header = folder.json("check library.glsl")["diagnostics"].take();
    assert_eq!(header.as_array().unwrap().len(), 1, "{header}");
    assert_says(&header[0], "unsupported", "no `main`");
    assert_says(&folder.failure("check a.frag", 1), "validation", "no `main`");
}

#[test]
fn a_picture_is_no_shader() {
    let folder = Folder::new().and("photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    assert_says(&folder.failure("check photo.png", 1), "syntax", "no shader");
}

#[test]
fn glslang_names_types_as_the_source_does() {
    let folder = Folder::new()
        .and("a.frag", "#version 450\nlayout(location = 0) flat in ivec2 at;\nvoid main() { mat3x4 m = at; }")
        .and("a.hlsl", "float4 paint(float2 at : UV) : SV_Target { float3x4 m = at; return 0; }");
    assert_says(&folder.failure("check a.frag", 1), "syntax", "from `ivec2` to `mat3x4`");
    assert_says(&folder.failure("check a.hlsl", 1), "syntax", "from `float2` to `float3x4`");
}

#[test]
fn a_wrong_name_is_answered_with_the_right_ones() {
    let folder = Folder::case("tint.hlsl");
    assert_says(&folder.failure("run tint.hlsl --set gian=2", 2), "input", "It has: gain, tint");
    let listed = folder.output("spirv tint.hlsl --entry PSMian");
    let errors = String::from_utf8_lossy(&listed.stderr);
    assert!(listed.status.success() && errors.contains("`PSMian`, so `PSMain` is compiled"), "{errors}");
}

#[test]
fn numbers_need_no_json() {
    let folder = Folder::case("tint.hlsl");
    let report = folder.json("run tint.hlsl --size 1x1 --pixel 0,0 --set tint=1,.5,-2. --set gain=.5");
    assert_close(&report["pixel"], &[0.5, 0.25, -1.0, 1.0]);
    assert_eq!(folder.output("run tint.hlsl --set gain=half").status.code(), Some(2));
}

#[test]
fn a_channel_that_is_fed_back_is_no_stand_in() {
    let toy = "#iChannel0 \"self\"
        void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, at) + texture(iChannel1, at); }";
    let inputs = Folder::new().and("toy.glsl", toy).json("run toy.glsl --size 4x4")["inputs"].take();
    assert_eq!(inputs, json!({"iChannel0": "guess: previous frame", "iChannel1": "guess: stand-in"}));
}
