//! Made-up inputs, and the user's own.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, assert_says, fragment};

/// What a compute shader finds in a uniform with these members.
fn uniform(members: &str, options: &str) -> Value {
    let source = format!(
        "struct Lamp {{ position: vec3f, colour: vec3f }}
         struct All {{ {members}, last: f32 }}
         @group(0) @binding(0) var<uniform> given: All;
         @group(0) @binding(1) var<storage, read_write> out: All;
         @compute @workgroup_size(1) fn main() {{ out = given; }}"
    );
    Folder::with(&source).run(options)["buffers"]["out"].take()
}

#[test]
fn names_choose_values() {
    let found = uniform(
        "iTime: f32, screenSize: vec2f, frame_index: u32, debug_mode: u32, exposure: f32, texel_size: vec2f",
        "--time 2 --size 200x100 --frames 4",
    );
    assert_close(
        &json!([found["iTime"], found["frame_index"], found["debug_mode"], found["exposure"]]),
        &[2.05, 3.0, 0.0, 1.0],
    );
    assert_eq!((&found["screenSize"], &found["texel_size"]), (&json!([200.0, 100.0]), &json!([0.005, 0.01])));
}

#[test]
fn made_up_values_are_plausible_together() {
    let found = uniform("lamps: array<Lamp, 5>, count: u32, joints: array<mat4x4f, 2>", "");
    assert_eq!(found["count"], 5);
    assert_eq!(found["joints"][1][3], json!([0.0, 0.0, 0.0, 1.0]));

    let camera = "struct View { view: mat4x4f, proj: mat4x4f, world_from_clip: mat4x4f, eye: vec3f }
        @group(0) @binding(0) var<uniform> c: View;";
    let round_trip =
        Folder::with(&fragment(camera, "c.world_from_clip * c.proj * c.view * vec4f(0.1, 0.2, 0.3, 1.0)"));
    assert_close(&round_trip.run("--pixel 0,0")["pixel"], &[0.1, 0.2, 0.3, 1.0]);
    assert_close(
        &Folder::with(&fragment(camera, "c.view * vec4f(c.eye, 1.0)")).run("--pixel 0,0")["pixel"],
        &[0.0, 0.0, 0.0, 1.0],
    );

    let shadow = "@group(0) @binding(0) var shadow: texture_depth_2d_array; @group(0) @binding(1) var test: sampler_comparison;";
    assert_close(
        &Folder::with(&fragment(shadow, "vec4f(textureSampleCompare(shadow, test, at.xy, 1, 0.9))"))
            .run("--pixel 5,5")["pixel"],
        &[1.0; 4],
    );
    let size = fragment(
        "@group(0) @binding(0) var t: texture_2d<f32>;",
        "vec4f(vec2f(textureDimensions(t)), textureLoad(t, vec2u(), 0).aa)",
    );
    assert_close(&Folder::with(&size).run("--size 30x20 --pixel 0,0")["pixel"], &[30.0, 20.0, 1.0, 1.0]);
}

#[test]
fn paths_reach_members_elements_and_components() {
    let found = uniform(
        "lamps: array<Lamp, 2>, spin: mat2x2f",
        "--set given.lamps[1].colour=[1,2,3] --set given.lamps[1].colour.g=9 --set given.spin=[1,2,3,4] --bind given.last=width",
    );
    assert_eq!(
        (&found["lamps"][1]["colour"], &found["spin"], &found["last"]),
        (&json!([1.0, 9.0, 3.0]), &json!([[1.0, 2.0], [3.0, 4.0]]), &json!(512.0))
    );
}

#[test]
fn immediates_overrides_and_atomics() {
    let folder = Folder::with(
        "struct Tally { sums: array<atomic<u32>> }
         var<immediate> step: u32;
         override lanes: u32 = 2;
         @id(7) override doubles: bool;
         @group(3) @binding(900) var<storage, read_write> tally: Tally;
         @compute @workgroup_size(lanes) fn main() { atomicAdd(&tally.sums[1], step * select(1u, 2u, doubles)); }",
    );
    assert_eq!(
        folder.run("--set step=5 --set doubles=false --set sums=[1,1]")["buffers"],
        json!({"tally": [1, 11]})
    );
    assert_eq!(
        folder.run("--set step=5 --set doubles=true --set lanes=3 --set tally=[0,0]")["buffers"],
        json!({"tally": [0, 30]})
    );
}

#[test]
fn a_value_that_does_not_fit_is_a_wrong_call() {
    let folder = Folder::with(&fragment(
        "struct P { count: u32, tint: vec4f } @group(0) @binding(0) var<uniform> p: P;",
        "p.tint",
    ));
    for (option, cause) in [
        ("--set q=1", "It has: p"),
        ("--set p.cnt=1", "no `.cnt`"),
        ("--set p.count=-1", "-1 does not fit u32"),
        ("--set p.count=1.5", "1.5 does not fit u32"),
        ("--set p.tint=[1,2]", "an array of 2 does not fit vec4<f32>"),
        ("--set p.tint.x=1e60", "does not fit f32"),
        ("--buffer p=absent.bin", "absent.bin"),
        ("--buffer p=shader.wgsl", "bytes do not fit P"),
    ] {
        assert_says(&folder.failure(&format!("run shader.wgsl {option}"), 2), "input", cause);
    }
}

#[test]
fn every_kind_of_texture_gets_a_pattern() {
    for (ty, read) in [
        ("texture_1d<f32>", "textureSample(t, s, 0.3)"),
        ("texture_2d_array<f32>", "textureSampleLevel(t, s, vec2f(0.3), 2, 3.0)"),
        ("texture_3d<f32>", "textureSample(t, s, vec3f(0.5))"),
        ("texture_cube<f32>", "textureSample(t, s, vec3f(0.5))"),
        ("texture_cube_array<f32>", "textureSample(t, s, vec3f(0.5), 1)"),
        ("texture_2d<i32>", "vec4f(textureGather(1, t, s, vec2f(0.3)))"),
        ("texture_depth_2d", "vec4f(textureSample(t, s, vec2f(0.3)))"),
        ("texture_depth_cube", "vec4f(textureSample(t, s, vec3f(0.3)))"),
        ("texture_multisampled_2d<u32>", "vec4f(textureLoad(t, vec2u(at.xy), 3))"),
        ("texture_multisampled_2d<f32>", "textureLoad(t, vec2u(at.xy), 3)"),
        ("texture_depth_multisampled_2d", "vec4f(textureLoad(t, vec2u(at.xy), 3))"),
        ("texture_storage_2d<rgba16float, read>", "textureLoad(t, vec2u(at.xy))"),
        ("texture_storage_3d<r32float, read_write>", "textureLoad(t, vec3u(16))"),
        ("texture_external", "textureSampleBaseClampToEdge(t, s, vec2f(0.3))"),
    ] {
        let source = fragment(
            &format!("@group(0) @binding(0) var t: {ty}; @group(0) @binding(1) var s: sampler;"),
            read,
        );
        assert!(
            Folder::with(&source).run("--size 8x8 --pixel 1,1")["pixel"][0].as_f64().unwrap() > 0.05,
            "{ty}"
        );
    }
}

#[test]
fn binding_arrays_get_an_element_each() {
    let folder = Folder::with(&format!(
        "enable wgpu_binding_array;\n{}",
        fragment(
            "@group(0) @binding(0) var pages: binding_array<texture_2d<f32>, 3>;",
            "textureLoad(pages[u32(at.x)], vec2u(), 0)"
        )
    ));
    image::RgbaImage::from_pixel(1, 1, [0, 255, 0, 255].into()).save(folder.path("green.png")).unwrap();
    let picture = folder.picture("--size 3x1 --texture pages_2=green.png");
    assert!(picture[(2, 0)].0 == [0, 255, 0, 255] && picture[(1, 0)].0[2] > 0, "{picture:?}");
}

pub(crate) fn ktx2_cube(faces: [[u8; 4]; 6]) -> Vec<u8> {
    let header = [37, 1, 1, 1, 0, 0, 6, 1, 0, 104, 4, 0, 0, 0, 0, 0, 0, 108, 0, 24, 0, 24, 0, 4];
    let words = header.into_iter().flat_map(u32::to_le_bytes);
    b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(words).chain(faces.into_iter().flatten()).collect()
}

#[test]
fn textures_come_from_files() {
    let declare = |ty| format!("@group(0) @binding(0) var t: {ty}; @group(0) @binding(1) var s: sampler;");
    let plain =
        Folder::with(&fragment(&declare("texture_2d<f32>"), "textureSampleLevel(t, s, vec2f(0.5), 1.0)"));
    let bright = image::Rgb32FImage::from_pixel(2, 2, [4.0, 0.5, 0.0].into());
    for name in ["sun.exr", "sun.hdr"] {
        bright.save(plain.path(name)).unwrap();
        assert_close(&plain.run(&format!("--texture t={name} --pixel 0,0"))["pixel"], &[4.0, 0.5, 0.0, 1.0]);
    }
    image::RgbImage::from_pixel(8, 8, [255; 3].into()).save(plain.path("white.jpg")).unwrap();
    assert_close(&plain.run("--texture t=white.jpg --pixel 0,0")["pixel"], &[1.0; 4]);

    let faces = [0, 1, 2, 3, 4, 5].map(|face| [face * 51, 0, 0, 255]);
    let cube =
        Folder::with(&fragment(&declare("texture_cube<f32>"), "textureSample(t, s, vec3f(0.0, -1.0, 0.0))"))
            .and("sky.ktx2", ktx2_cube(faces));
    image::RgbaImage::from_fn(6, 1, |x, _| faces[x as usize].into()).save(cube.path("sky.png")).unwrap();
    for name in ["sky.ktx2", "sky.png"] {
        assert_close(&cube.run(&format!("--texture t={name} --pixel 0,0"))["pixel"], &[0.6, 0.0, 0.0, 1.0]);
    }
    cube.write(
        "shader.wgsl",
        fragment(&declare("texture_2d_array<u32>"), "vec4f(textureLoad(t, vec2u(), 4, 0))"),
    );
    assert_close(&cube.run("--texture t=sky.png --pixel 0,0")["pixel"], &[204.0, 0.0, 0.0, 255.0]);
}

#[test]
fn buffers_come_from_json_and_raw_files() {
    let folder = Folder::with("@group(0) @binding(0) var<storage, read_write> ids: array<i32>; @compute @workgroup_size(1) fn main() { ids[0] = i32(arrayLength(&ids)); }")
        .and("ids.json", "\u{feff}[0, -5,\r\n 6]")
        .and("ids.bin", [0, -5, 6].map(i32::to_le_bytes).concat());
    for file in ["ids.json", "ids.bin"] {
        assert_eq!(folder.run(&format!("--buffer ids={file}"))["buffers"]["ids"], json!([3, -5, 6]));
    }
}

/// And its buffer, `half quad.bin`.
pub(crate) fn triangle_gltf() -> (String, Vec<u8>) {
    let positions = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, -1.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    let gltf = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "half%20quad.bin", "byteLength": 36}],
    });
    (gltf.to_string(), positions)
}

#[test]
fn meshes_come_from_obj_and_gltf_files() {
    let (gltf, positions) = triangle_gltf();
    let folder = Folder::with(
        "struct Out { @builtin(position) clip: vec4f, @location(0) normal: vec3f }
         @vertex fn place(@location(0) position: vec3f, @location(1) normal: vec3f) -> Out { return Out(vec4f(position, 1.0), normal); }",
    );
    let folder = folder
        .and("half.obj", "v -1 -1 0\r\nv 1 -1 0\r\nv -1 1 0\r\nf 1 2 3\r\n")
        .and("half.gltf", gltf)
        .and("half quad.bin", positions);
    for mesh in ["half.obj", "half.gltf"] {
        let picture = folder.picture(&format!("--size 8x8 --mesh {mesh}"));
        assert_eq!([picture[(1, 6)].0, picture[(6, 1)].0], [[0, 0, 255, 255], [0; 4]], "{mesh}");
    }
}

#[test]
fn raw_bytes_are_read_in_the_layout_that_the_shader_declares() {
    let hlsl = "struct Point { float size; float2 at; };
        StructuredBuffer<Point> points;
        float4 main() : SV_Target { return float4(points[1].at, points[1].size, points[2].at.y); }";
    let glsl = "#version 450
        layout(binding = 0) uniform Turn { mat2 turn; };
        layout(location = 0) out vec4 colour;
        void main() { colour = vec4(turn[0], turn[1]); }";
    let counting =
        |count: u8| -> Vec<u8> { (0..count).flat_map(|number| f32::from(number).to_le_bytes()).collect() };
    let folder = Folder::new()
        .and("points.hlsl", hlsl)
        .and("turn.frag", glsl)
        .and("eight.bin", counting(8))
        .and("twelve.bin", counting(12));
    let pixel =
        |arguments: &str| folder.json(&format!("run {arguments} --size 1x1 --pixel 0,0"))["pixel"].take();
    assert_close(&pixel("points.hlsl --buffer points=twelve.bin"), &[5.0, 6.0, 4.0, 10.0]);
    assert_close(&pixel("turn.frag --buffer turn=eight.bin"), &[0.0, 1.0, 4.0, 5.0]);
    assert_says(&folder.failure("run turn.frag --buffer turn=twelve.bin", 2), "input", "48 bytes do not fit");
}
