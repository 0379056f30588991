//! Scene files.

use std::path::Path;

use shaderscope_gpu::Scene;
use shaderscope_inspect::InMemory;

use crate::support::{Folder, assert_close, assert_says, fragment};

fn tinted() -> Folder {
    Folder::with(&fragment("@group(0) @binding(0) var<uniform> tint: vec4f;", "tint"))
}

#[test]
fn a_version_1_file_opens_whole() {
    let (path, text) =
        (Path::new("trees/oak.wgsl.scene.toml"), include_str!("fixtures/version-1.scene.toml"));
    let scene = Scene::load(path, &InMemory::default().with(path, text)).unwrap().unwrap();
    assert_eq!(scene.textures["bark"], Path::new("trees/maps/bark.png"));
    assert_eq!(scene.to_toml(path).unwrap(), text);
}

#[test]
fn the_scene_beside_a_shader_is_used_and_options_win() {
    let folder = tinted()
        .and("shader.wgsl.scene.toml", "\u{feff}version = 1\r\n[set]\r\ntint = [1, 2, 3, 4]\r\ngone = 1\r\n");
    let report = folder.run("--pixel 0,0 --set tint.y=9");
    assert_close(&report["pixel"], &[1.0, 9.0, 3.0, 4.0]);
    assert_says(&report["diagnostics"][0], "input", "`gone`");
}

#[test]
fn a_scene_that_cannot_be_understood_is_refused() {
    for (text, cause) in
        [("version = 2", "newer shaderscope"), ("version = 1\nmehs = 1", "mehs"), ("[set]", "version = 1")]
    {
        assert_says(
            &tinted().and("other.toml", text).failure("run shader.wgsl --scene other.toml", 2),
            "input",
            cause,
        );
    }
}
