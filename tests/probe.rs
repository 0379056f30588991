//! `probe`: values, faults and work.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, assert_says, fragment};

fn probe(source: &str, options: &str) -> Value {
    Folder::with(source).json(&format!("probe shader.wgsl {options}"))
}

/// Of the last expression with this text.
#[track_caller]
fn values(report: &Value, text: &str) -> Value {
    let found = report["values"].as_array().unwrap().iter().rfind(|entry| entry["text"] == text);
    found.unwrap_or_else(|| panic!("no `{text}` in {report}"))["values"].clone()
}

/// Each finding's code, source text and count.
fn findings(source: &str, options: &str) -> Vec<(String, String, u64)> {
    let report = probe(source, options);
    let describe = |finding: &Value| {
        let text = finding["message"].as_str().unwrap().split('`').nth(1).unwrap().to_owned();
        (finding["code"].as_str().unwrap().to_owned(), text, finding["count"].as_u64().unwrap())
    };
    report["findings"].as_array().unwrap().iter().map(describe).collect()
}

fn exr(folder: &Folder, arguments: &str) -> Vec<f32> {
    folder.json(&format!("probe {arguments} -o out.exr"));
    image::open(folder.path("out.exr")).unwrap().into_rgba32f().pixels().map(|pixel| pixel[0]).collect()
}

#[test]
fn a_pixel_has_every_hit_of_every_expression() {
    let report = Folder::case("halving.wgsl").json("probe halving.wgsl --pixel 40,3");
    assert_eq!(values(&report, "v * 0.5"), json!([20.0, 10.0, 5.0]));
    assert_eq!(values(&report, "level + 7.0"), json!([]));
    assert_eq!(values(&report, "dpdx(at.x * 3.0)"), json!([3.0]));
    let increments: Vec<_> =
        report["values"].as_array().unwrap().iter().filter(|entry| entry["text"] == "i++").collect();
    assert_eq!(increments.iter().map(|entry| &entry["values"]).collect::<Vec<_>>(), [&json!([1, 2, 3])]);
}

#[test]
fn at_chooses_one_expression_or_those_in_a_range() {
    let folder = Folder::case("halving.wgsl");
    let texts = |at: &str| -> Vec<Value> {
        let report = folder.json(&format!("probe halving.wgsl --pixel 40,3 --at {at}"));
        report["values"].as_array().unwrap().iter().map(|entry| entry["text"].clone()).collect()
    };
    assert_eq!(texts("1:36"), ["v * 0.5"]);
    assert_eq!(texts("halving.wgsl:1:34-1:41"), ["v * 0.5"]);
    assert_eq!(texts("3:1-3:99"), ["at.x", "floor(at.x)"]);
    assert_says(
        &folder.failure("probe halving.wgsl --pixel 40,3 --at 99:1", 1),
        "unsupported",
        "no expression",
    );
    assert_says(&folder.failure("probe halving.wgsl --pixel 512,3", 2), "input", "outside");
}

#[test]
fn a_negative_base_is_found_with_its_count_and_an_example() {
    let report = Folder::case("negative-pow.wgsl").json("probe negative-pow.wgsl --size 8x1");
    assert_says(
        &report["diagnostics"][0],
        "undefined-result",
        "in 4 pixels. The first is pixel 4,0, where `1.0 - facing` is -0.125",
    );
    assert_eq!(report["diagnostics"][0]["span"]["line"], 3);
    assert_eq!(report["diagnostics"].as_array().unwrap().len(), 1);
}

#[test]
fn only_the_first_cause_is_blamed() {
    let blamed =
        |colour: &str| findings(&fragment("const SIZES = array(1.0, 2.0, 3.0);", colour), "--size 8x1");
    let one = |code: &str, text: &str, count| vec![(code.to_owned(), text.to_owned(), count)];
    assert_eq!(
        blamed("vec4f(sqrt(sqrt(at.x - 2.0) * 2.0 + 1.0))"),
        one("undefined-result", "sqrt(at.x - 2.0)", 2)
    );
    assert_eq!(blamed("vec4f(exp(at.x * 20.0) * 0.0)"), one("non-finite", "exp(at.x * 20.0)", 4));
    assert_eq!(blamed("vec4f(1.0 / floor(at.x))"), one("undefined-result", "1.0 / floor(at.x)", 1));
    assert_eq!(
        blamed("vec4f(normalize(floor(at.xy)), 0, 1)"),
        one("undefined-result", "normalize(floor(at.xy))", 1)
    );
    assert_eq!(blamed("vec4f(SIZES[i32(at.x)])"), one("out-of-bounds", "SIZES[i32(at.x)]", 5));
    assert_eq!(blamed("vec4f(sqrt(at.x), log(at.y), acos(at.x / 8.0), 1)"), []);
}

#[test]
fn a_finding_names_the_inputs_that_were_made_up() {
    let source = fragment("@group(0) @binding(0) var<uniform> gain: f32;", "vec4f(log(-abs(gain)))");
    assert_eq!(probe(&source, "--size 2x2")["findings"][0]["made_up"], json!(["gain"]));
    assert_eq!(probe(&source, "--size 2x2 --set gain=2")["findings"][0]["made_up"], json!([]));
}

#[test]
fn every_type_is_exact() {
    let source = "enable f16;
        struct Hit { far: f32, ids: array<u32, 2>, is_lit: bool }
        @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
            let n = u32(at.x);
            let hit = Hit(at.x, array(0xffffffffu - n, 16777217u * n), n > 0u);
            let turn = mat2x3f(at.xyw, at.wyx);
            let half = f16(at.x) * 0.25h;
            let low = i32(n) - 2147483647;
            return vec4f(turn[0], hit.far + f32(half) + f32(low));
        }";
    let report = probe(source, "--pixel 1,2");
    let hit = values(&report, "Hit(at.x, array(0xffffffffu - n, 16777217u * n), n > 0u)");
    assert_eq!(hit, json!([{ "far": 1.5, "ids": [4_294_967_294u32, 16_777_217], "is_lit": true }]));
    assert_eq!(values(&report, "mat2x3f(at.xyw, at.wyx)"), json!([[[1.5, 2.5, 1.0], [1.0, 2.5, 1.5]]]));
    assert_eq!(values(&report, "f16(at.x) * 0.25h"), json!([0.375]));
    assert_eq!(values(&report, "i32(n) - 2147483647"), json!([-2_147_483_646]));
}

#[test]
fn a_discarded_pixel_has_its_values_up_to_the_discard() {
    let source = "@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
        if at.x * 2.0 > 4.0 { discard; }
        return vec4f(at.y + 1.0);
    }";
    let report = probe(source, "--pixel 3,0");
    assert_eq!((values(&report, "at.x * 2.0"), values(&report, "at.y + 1.0")), (json!([7.0]), json!([])));
    assert_eq!(report["invocations"][0]["discarded"], true);
}

/// Three triangles over the whole frame, of which the second is nearest.
const LAYERS: &str = "
    struct Varying { @builtin(position) at: vec4f, @location(0) @interpolate(flat) layer: u32 }
    @vertex fn place(@builtin(vertex_index) index: u32) -> Varying {
        let corner = vec2f(f32(index % 3u == 1u), f32(index % 3u == 2u)) * 4.0 - 1.0;
        return Varying(vec4f(corner, array(0.5, 0.25, 0.75)[index / 3u], 1.0), index / 3u);
    }
    @fragment fn paint(input: Varying) -> @location(0) vec4f { return vec4f(f32(input.layer * 10u)); }";

#[test]
fn a_pixel_is_its_front_most_fragment_and_a_vertex_can_be_pinned() {
    let options = "--size 4x4 --vertices 9 --depth less";
    assert_eq!(values(&probe(LAYERS, &format!("{options} --pixel 1,1")), "input.layer * 10u"), json!([10]));
    assert_eq!(values(&probe(LAYERS, &format!("{options} --vertex 7")), "index / 3u"), json!([2]));
}

#[test]
fn of_fragments_at_one_depth_a_pixel_is_the_one_that_the_picture_shows() {
    let flat = LAYERS.replace("array(0.5, 0.25, 0.75)[index / 3u]", "0.5");
    for (depth, layer) in [("less", 0), ("less-equal", 20)] {
        let options = format!("--size 4x4 --vertices 9 --instances 3 --depth {depth} --pixel 1,1");
        assert_eq!(values(&probe(&flat, &options), "input.layer * 10u"), json!([layer]));
        assert_close(&Folder::with(&flat).run(&options)["pixel"], &[f64::from(layer); 4]);
    }
}

#[test]
fn an_invocation_sees_the_buffers_as_its_frame_found_them() {
    let source = "@group(0) @binding(0) var<storage, read_write> totals: array<u32>;
        var<workgroup> tile: array<u32, 2>;
        @compute @workgroup_size(2) fn add(@builtin(global_invocation_id) id: vec3u) {
            tile[id.x % 2u] = totals[id.x];
            workgroupBarrier();
            totals[id.x] = tile[0] + tile[1];
        }";
    let report = probe(source, "--set totals=[1,2,3,4] --frames 2 --invocation 3,0,0");
    assert_eq!(values(&report, "tile[0] + tile[1]"), json!([14]));
    let beyond = findings(source, "--set totals=[1,2,3] --dispatch 2");
    assert_eq!(beyond, [("out-of-bounds".to_owned(), "totals[id.x]".to_owned(), 1)]);
}

#[test]
fn an_expression_or_the_work_is_drawn_over_the_frame() {
    let source = "@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
  var sum = 0.0;
  for (var i = 0.0; i < floor(at.x); i += 1.0) {
    sum = sum + 2.0;
  }
  return vec4f(sum);
}";
    let folder = Folder::with(source);
    assert_eq!(exr(&folder, "shader.wgsl --size 4x1 --at 4:15"), [0.0, 2.0, 4.0, 6.0]);
    assert_eq!(exr(&folder, "shader.wgsl --size 4x1 --at 4:15 --hit 2"), [0.0, 0.0, 4.0, 4.0]);
    assert_eq!(exr(&folder, "shader.wgsl --size 4x1 --heat=iterations"), [0.0, 1.0, 2.0, 3.0]);
    assert!(exr(&folder, "shader.wgsl --size 4x1 --heat").is_sorted_by(|a, b| a < b));
    assert_eq!(
        folder.json("probe shader.wgsl --size 4x1 --at 4:15")["field"],
        json!({ "text": "sum + 2.0", "reached": 3, "range": [2.0, 6.0] })
    );
}

#[test]
fn a_trace_follows_calls() {
    let report = Folder::case("halving.wgsl").json("probe halving.wgsl --pixel 40,3 --trace");
    let steps = report["invocations"][0]["trace"].as_array().unwrap().iter();
    let steps: Vec<_> = steps.map(|step| json!([step["span"]["line"], step["depth"]])).collect();
    assert_eq!(
        json!(steps),
        json!([[3, 0], [4, 0], [1, 1], [4, 0], [1, 1], [4, 0], [1, 1], [4, 0], [5, 0], [6, 0]])
    );
}

#[test]
fn glsl_and_hlsl_variables_have_values() {
    let toy = "void mainImage(out vec4 colour, in vec2 at) {\n  float height = at.y * 2.0;\n  colour = vec4(height);\n}";
    let hlsl = "float4 main(float4 at : SV_Position) : SV_Target {\n  float height = at.y * 2.0;\n  return height.xxxx;\n}";
    let folder = Folder::new().and("toy.glsl", toy).and("shade.hlsl", hlsl);
    for (name, read, height) in [("toy.glsl", "3:18", 7.0), ("shade.hlsl", "3:11", 1.0)] {
        for at in ["2:10", read] {
            assert_close(
                &folder.json(&format!("probe {name} --size 4x4 --pixel 0,0 --at {at}"))["values"][0]["values"],
                &[height],
            );
        }
    }
}

#[test]
fn a_glsl_call_and_a_parameter_are_found_by_their_text() {
    let toy = "float twice(float v) { v *= 2.0; return v; }
void mainImage(out vec4 colour, in vec2 at) {
  colour = vec4(1.0 + sqrt(twice(at.x) - 4.0));
}";
    let folder = Folder::new().and("toy.glsl", toy);
    for (at, text, value) in
        [("1:19", "v", 2.5), ("3:28", "twice(at.x)", 5.0), ("3:23", "sqrt(twice(at.x) - 4.0)", 1.0)]
    {
        let report = folder.json(&format!("probe toy.glsl --size 4x1 --pixel 2,0 --at {at}"));
        assert_close(&values(&report, text), &[value]);
    }
    assert_eq!(folder.json("probe toy.glsl --size 4x1")["diagnostics"][0]["span"]["column"], 23);
}

#[test]
fn a_stage_that_only_sets_up_has_no_values_in_a_later_frame() {
    let source = "@group(0) @binding(0) var<uniform> time: f32;
        @group(0) @binding(1) var<storage, read_write> level: f32;
        @compute @workgroup_size(1) fn init() { level = time + 1.0; }
        @compute @workgroup_size(1) fn update() { level += time; }";
    let entries = |frames: u32| -> Vec<Value> {
        let report = probe(source, &format!("--entry init --entry update --invocation 0 --frames {frames}"));
        report["invocations"]
            .as_array()
            .unwrap()
            .iter()
            .map(|invocation| invocation["entry"].clone())
            .collect()
    };
    assert_eq!(entries(1), ["init", "update"]);
    assert_eq!(entries(2), ["update"]);
}

#[test]
fn an_assignment_has_its_own_hits_though_its_value_was_made_elsewhere() {
    let toy = "void mainImage(out vec4 colour, in vec2 at) {
  float unused, start;
  if (at.x > 9.0) unused = 3.0;
  start = 3.0;
  colour = vec4(start + unused);
}";
    let folder = Folder::new().and("toy.glsl", toy);
    let values = |at: &str| {
        folder.json(&format!("probe toy.glsl --size 4x1 --pixel 2,0 --at {at}"))["values"][0]["values"]
            .clone()
    };
    assert_eq!([values("3:19"), values("4:3")], [json!([]), json!([3.0])]);
}

#[test]
fn a_glsl_operation_has_its_own_text_or_none() {
    let toy = "#define SQUARE(x) ((x) * (x))
void mainImage(out vec4 colour, in vec2 at) {
  float a = at.x, b = at.y * 4.0;
  float sum = a * b + a / 2.0 - (b + 1.0) * -a;
  if (a <= b && sum > 2.0) sum += a * SQUARE(b);
  colour = vec4(sum - a - b, 2.0 * sqrt(b * 8.0), 0, 1);
}";
    let report = Folder::new().and("toy.glsl", toy).json("probe toy.glsl --size 4x1 --pixel 1,0");
    for (text, value) in [
        ("a * b", json!(3.0)),
        ("a * b + a / 2.0", json!(3.75)),
        ("(b + 1.0) * -a", json!(-4.5)),
        ("a * b + a / 2.0 - (b + 1.0) * -a", json!(8.25)),
        ("a <= b && sum > 2.0", json!(true)),
        ("sum - a - b", json!(10.75)),
        ("2.0 * sqrt(b * 8.0)", json!(8.0)),
    ] {
        assert_eq!(values(&report, text), json!([value]), "{text}");
    }
    let with_macro =
        report["values"].as_array().unwrap().iter().filter(|entry| entry["text"] == "a * SQUARE(b)");
    assert!(with_macro.into_iter().all(|entry| entry["values"] == json!([6.0])));
}
