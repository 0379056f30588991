//! Running shaders: stages, pairing, outputs, and the guards around them.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc;

use serde_json::json;
use shaderscope_gpu::{Gpu, Moment, Mouse, Runner, Scene};
use shaderscope_inspect::{InMemory, Options, inspect};
use shaderscope_live::{Job, Preview};

use crate::assets::ASSETS;
use crate::support::{Folder, PATIENCE, assert_close, assert_says, fragment};

const TRIANGLE: &str = "@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i) - 1.0, f32(i & 1u) * 2.0 - 1.0, 0.0, 1.0); }";

#[test]
fn the_cases_give_their_answers() {
    let total = Folder::case("unused-binding.wgsl")
        .json("run unused-binding.wgsl --entry reduce --set total=-9 --set divisor=7");
    assert_eq!(total["buffers"], json!({"total": -2}));
    let rim = Folder::case("negative-pow.wgsl").json("run negative-pow.wgsl --size 8x1 --pixel 0,0");
    assert_close(&rim["pixel"], &[0.7162, 0.7162, 0.7162, 1.0]);
    let barrier =
        std::fs::read_to_string(Folder::case("half-barrier.wgsl").path("half-barrier.wgsl")).unwrap();
    let mirrored = Folder::with(&barrier.replace("if lane % 2u == 0u ", "")).run("");
    assert_eq!(mirrored["buffers"]["mirrored"], json!((0..32).rev().collect::<Vec<_>>()));
}

#[test]
fn every_example_runs_without_a_complaint() {
    let files = ASSETS.examples.iter().flat_map(|example| example.files);
    let folder = files.fold(Folder::new(), |folder, (name, text)| folder.and(name, text));
    for example in ASSETS.examples.iter().filter(|example| example.name != "barrier.wgsl") {
        let run = folder.json(&format!("run {} --size 64x64 --frames 2", example.name));
        assert_eq!(run["diagnostics"], json!([]), "{}", example.name);
    }
    assert_eq!(folder.failure("check barrier.wgsl", 1)["code"], "uniformity");
}

#[test]
fn a_stalled_loop_is_stopped_and_named() {
    let folder = Folder::case("stalled-loop.wgsl");
    assert_close(
        &folder.json("run stalled-loop.wgsl --set stride=0.25 --pixel 0,0")["pixel"],
        &[0.5, 0.5, 0.5, 1.0],
    );
    assert_eq!(folder.json("run stalled-loop.wgsl")["diagnostics"], json!([]));
    let stopped = &folder.json("run stalled-loop.wgsl --set stride=0")["diagnostics"][0];
    assert_eq!((&stopped["code"], &stopped["span"]["line"]), (&json!("loop-budget"), &json!(5)));
}

#[test]
fn the_budget_blames_the_endless_loop_and_covers_every_stage() {
    let spin = "fn spin(x: f32) -> f32 { var y = x;\nloop {\nfor (var i = 0; i < 3; i++) { y *= 0.5; }\nif y < 0.0 { break; } } return y; }\n";
    for entry in [
        "@fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f { if spin(at.x) < 9.0 { discard; } return at; }",
        "@vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(spin(f32(i))); }",
        "@group(0) @binding(0) var<storage, read_write> out: f32; @compute @workgroup_size(1) fn c() { out = spin(out); }",
    ] {
        let stopped = &Folder::with(&format!("{spin}{entry}")).run("")["diagnostics"][0];
        assert_eq!(
            (&stopped["code"], &stopped["span"]["line"]),
            (&json!("loop-budget"), &json!(2)),
            "{entry}"
        );
    }
}

#[test]
fn loops_that_take_turns_are_right_or_reported() {
    // Each lane stays within the budget, while together they pass lavapipe's own limit.
    let source = "@group(0) @binding(0) var<storage, read_write> out: array<u32, 4>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) lane: u32) {
            var sum = 0u;
            for (var turn = 0u; turn < 4u; turn++) { for (var i = 0u; i < 30000u * u32(turn == lane); i++) { sum += 1u; } }
            out[lane] = sum; }";
    let report = Folder::with(source).run("");
    assert!(
        report["buffers"]["out"] == json!([30000, 30000, 30000, 30000])
            || report["diagnostics"][0]["code"] == "loop-budget",
        "{report}"
    );
}

#[test]
fn a_shader_draws_its_own_triangle_or_quad() {
    let picture = Folder::with(&fragment(TRIANGLE, "vec4f(1.0, 0.0, 0.0, 0.25)")).picture("--size 64x64");
    assert_eq!(
        [picture[(32, 40)].0, picture[(2, 2)].0, picture[(61, 2)].0],
        [[255, 0, 0, 255], [0; 4], [0; 4]]
    );

    let strip = "@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i & 1u) * 2.0 - 1.0, f32(i >> 1u) * 2.0 - 1.0, 0.0, 1.0); }";
    assert!(
        Folder::with(&fragment(strip, "vec4f(1.0)"))
            .picture("--size 16x16")
            .pixels()
            .all(|pixel| pixel.0 == [255; 4])
    );
}

#[test]
fn a_lone_stage_gets_a_partner() {
    let lit = "@fragment fn shade(@location(0) normal: vec3f) -> @location(0) vec4f { return vec4f(normalize(normal), 1.0); }";
    let sphere = Folder::with(lit);
    assert!(sphere.run("--pixel 256,256")["pixel"][2].as_f64().unwrap() > 0.7, "the middle faces the camera");
    assert!(sphere.run("--pixel 0,0")["pixel"].is_null());

    let vertex = Folder::with(
        "struct Out { @builtin(position) clip: vec4f, @location(0) tint: vec3f, @location(1) @interpolate(flat) id: u32 }
         @vertex fn place(@location(0) position: vec2f) -> Out { return Out(vec4f(position, 0.0, 1.0), vec3f(0.25), 7u); }",
    );
    assert_close(&vertex.run("--pixel 9,9")["pixel"], &[0.25; 3]);
    assert_eq!(vertex.run("--pixel 9,9 --output id")["pixel"], 7);
}

#[test]
fn entry_points_pair_by_interface_in_a_file_and_among_siblings() {
    let vertex = |name: &str, ty: &str| {
        format!(
            "struct Out_{name} {{ @builtin(position) clip: vec4f, @location(0) value: {ty} }}
             @vertex fn {name}(@location(0) position: vec2f) -> Out_{name} {{ return Out_{name}(vec4f(position, 0.0, 1.0), {ty}(0.5)); }}\n"
        )
    };
    let shade =
        "@fragment fn shade(@location(0) value: vec3f) -> @location(0) vec4f { return vec4f(value, 1.0); }";
    assert_eq!(
        Folder::with(&(vertex("narrow", "vec2f") + &vertex("wide", "vec3f") + shade)).run("")["entries"],
        json!(["wide", "shade"])
    );

    let folder =
        Folder::with(shade).and("a.wgsl", vertex("narrow", "vec2f")).and("b.wgsl", vertex("wide", "vec3f"));
    let report = folder.run("--pixel 1,1");
    assert_eq!(
        (&report["entries"], &report["pixel"]),
        (&json!(["wide", "shade"]), &json!([0.5, 0.5, 0.5, 1.0]))
    );

    let mismatch = folder.failure("run a.wgsl shader.wgsl", 1);
    assert_says(&mismatch, "validation", "reads vec3<f32> at location 0");
    assert_eq!(
        (&mismatch["span"]["file"], &mismatch["related"][0]["span"]["file"]),
        (&json!("shader.wgsl"), &json!("a.wgsl"))
    );
}

#[test]
fn any_target_can_be_shown() {
    let folder = Folder::with(
        "struct Out { @location(0) colour: vec3f, @location(2) id: vec2i, @builtin(frag_depth) depth: f32 }
         @fragment fn paint() -> Out { return Out(vec3f(2.5, -1.0, 0.0), vec2i(-2147483647, 3), 0.2); }",
    );
    assert_eq!(folder.run("--pixel 0,0 --output id")["pixel"], json!([2.5, -1.0, 0.0]));
    assert_eq!(folder.picture("--output depth")[(0, 0)].0, [51, 51, 51, 255]);
    assert_eq!(folder.picture("--output 2")[(0, 0)].0, [0, 255, 255, 255]);
    folder.run("-o out.exr");
    assert_eq!(image::open(folder.path("out.exr")).unwrap().into_rgba32f()[(0, 0)].0, [2.5, -1.0, 0.0, 1.0]);
    assert_says(&folder.failure("run shader.wgsl --output nope", 2), "input", "colour, id, depth");
}

#[test]
fn computes_run_in_order_and_keep_state_across_frames() {
    let folder = Folder::with(
        "@group(0) @binding(0) var<storage> before: array<u32>;
         @group(0) @binding(1) var<storage, read_write> after: array<u32>;
         @compute @workgroup_size(2) fn add(@builtin(global_invocation_id) id: vec3u) {
             if id.x < arrayLength(&after) { after[id.x] = before[id.x] + 1u; } }
         @compute @workgroup_size(1) fn double(@builtin(global_invocation_id) id: vec3u) { after[id.x] *= 2u; }",
    );
    assert_eq!(
        folder.run("--entry add --entry double --set before=[1,2,3]")["buffers"]["after"],
        json!([4, 6, 8])
    );
    assert_eq!(
        folder.run("--entry add --set before=[1,2,3] --feed after=before --frames 5")["buffers"]["after"],
        json!([6, 7, 8])
    );
    assert_eq!(
        folder.run("--entry add --set before=[1,2,3] --dispatch 1,1,1")["buffers"]["after"],
        json!([2, 3, 0])
    );
}

#[test]
fn textures_and_targets_can_be_fed_back() {
    let target = Folder::with(&fragment(
        "@group(0) @binding(0) var last: texture_2d<f32>;",
        "textureLoad(last, vec2u(at.xy), 0) + 0.75",
    ));
    assert_close(&target.run("--size 4x4 --feed 0=last --frames 4 --pixel 3,3")["pixel"], &[3.0; 4]);

    let storage = Folder::with(
        "@group(0) @binding(0) var old: texture_2d<u32>;
         @group(0) @binding(1) var next: texture_storage_2d<r32uint, write>;
         @compute @workgroup_size(4, 4) fn main(@builtin(global_invocation_id) id: vec3u) {
             textureStore(next, id.xy, textureLoad(old, id.xy, 0) + 1000u); }",
    );
    let after = |frames| {
        storage.run(&format!("--size 9x9 --feed next=old --frames {frames} --pixel 8,8"))["pixel"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(after(3) - after(1), 2000);
}

#[test]
fn a_blank_frame_says_why() {
    let at = |position: &str| {
        format!(
            "@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{ return {position}; }}"
        )
    };
    let zero = "@group(0) @binding(0) var<uniform> pad: f32;";
    for (source, options, cause) in [
        (fragment(&at("vec4f(f32(i), f32(i & 1u), 2.0, 1.0)"), "at"), "", "clipped"),
        (fragment(&at("vec4f(0.1, 0.1, 0.5, 1.0)"), "at"), "", "degenerate"),
        (fragment(TRIANGLE, "at"), "--cull back", "culled"),
        (fragment(TRIANGLE, "at"), "--depth greater", "depth test"),
        (
            "@fragment fn f() -> @location(0) vec4f { if true { discard; } return vec4f(1.0); }".to_owned(),
            "",
            "discarded",
        ),
        (fragment(zero, "vec4f(bitcast<f32>(0x7fc00000u | u32(pad)))"), "", "NaN"),
        (fragment("", "vec4f(0.0)"), "", "black"),
    ] {
        assert_says(
            &Folder::with(&source).run(&format!("--size 32x32 {options}"))["diagnostics"][0],
            "blank-frame",
            cause,
        );
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    assert_says(
        &Folder::with(&fragment("", "at")).failure("run shader.wgsl --size 100000x4", 1),
        "limit",
        "100000x4",
    );
    let compute = Folder::with("@compute @workgroup_size(64) fn main() {}");
    assert_says(&compute.failure("run shader.wgsl --dispatch 60000,60000,1", 1), "limit", "invocations");
    let huge = "@group(0) @binding(0) var<storage, read_write> all: array<vec4f, 60000000>; @compute @workgroup_size(1) fn main() { all[0].x = 1.0; }";
    assert_says(&Folder::with(huge).failure("run shader.wgsl", 1), "limit", "`all`");
}

fn job(source: &str) -> Job {
    let shader =
        inspect(Path::new("a.wgsl"), &Options::default(), &InMemory::default().with("a.wgsl", source));
    let moment = Moment { size: [4, 4], time: 0.0, mouse: Mouse::default() };
    Job {
        shaders: vec![Arc::new(shader)],
        scene: Arc::new(Scene::default()),
        moment,
        adapter: None,
        run: 0,
        step: 0,
        wants_buffers: true,
        baseline: None,
    }
}

#[test]
fn a_lost_device_is_a_diagnostic_and_a_new_one_works() {
    let Job { shaders, scene, moment, .. } = job(&fragment("", "at"));
    let mut runner = Runner::new(Gpu::open(None).unwrap());
    runner.prepare(&shaders, &scene, moment, &InMemory::default()).unwrap();
    runner.gpu().lose();
    assert!(runner.frame(moment, &|| false).is_err_and(|error| error.message.contains("lost")));

    runner.prepare(&shaders, &scene, moment, &InMemory::default()).unwrap();
    assert!(runner.frame(moment, &|| false).unwrap().unwrap().picture.unwrap().pixel([0, 0]).is_some());
}

#[test]
fn a_still_shader_does_not_add_up_when_it_is_shown_again() {
    let (sender, frames) = mpsc::channel();
    let preview =
        Preview::start(InMemory::default(), None, move |rendered| _ = sender.send(rendered), drop, drop)
            .unwrap();
    let job = job(
        "@group(0) @binding(0) var<storage, read_write> total: u32; @compute @workgroup_size(1) fn main() { total += 1u; }",
    );
    for step in 0..2 {
        preview.request(Job { step, ..job.clone() });
        assert_eq!(frames.recv_timeout(PATIENCE).unwrap().result.unwrap().buffers[0].view().to_value(), 1);
    }
}

#[test]
fn a_neighbour_that_cannot_run_gives_way_to_a_stand_in() {
    let vertex = "struct Out { @builtin(position) at: vec4f, @location(0) uv: vec2f }
        @group(0) @binding(0) var scene: acceleration_structure;
        @vertex fn place() -> Out {
            var query: ray_query;
            rayQueryInitialize(&query, scene, RayDesc(0u, 255u, 0.1, 9.0, vec3f(), vec3f(1.0)));
            return Out(vec4f(f32(rayQueryProceed(&query))), vec2f());
        }";
    let folder = Folder::with(
        "@fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(uv, 0.0, 1.0); }",
    )
    .and("shader.vert.wgsl", format!("enable wgpu_ray_query;\n{vertex}"));
    let report = folder.run("--size 2x2 --pixel 0,0");
    assert_eq!(report["entries"], serde_json::json!(["paint"]));
    assert_says(&report["diagnostics"][0], "unsupported", "partner cannot run");
}
