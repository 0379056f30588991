//! Derivatives, barriers and subgroup operations in non-uniform control flow.

use std::time::Instant;

use serde_json::{Value, json};
use shaderscope_inspect::{Disk, Options, guard, inspect, uniformity};

use crate::support::{Folder, assert_close, assert_says};
use crate::tint::{self, Verdict};
use crate::window::Window;

fn diagnostics(folder: &Folder, name: &str) -> Vec<Value> {
    let report: Value =
        serde_json::from_slice(&folder.output(&format!("check {name} --json")).stdout).unwrap();
    assert_eq!(report["has"], json!({"ir": true, "spirv": true}), "{report}");
    let all = report["diagnostics"].as_array().unwrap().iter();
    all.filter(|diagnostic| diagnostic["code"] == "uniformity").cloned().collect()
}

fn severities(name: &str, source: &str) -> String {
    let found = diagnostics(&Folder::new().and(name, source), name);
    found.iter().map(|finding| finding["severity"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Each link as its line and its message.
fn chain(finding: &Value) -> Vec<String> {
    let link = |link: &Value| format!("{}: {}", link["span"]["line"], link["message"].as_str().unwrap());
    finding["related"].as_array().unwrap().iter().map(link).collect()
}

fn position(finding: &Value) -> String {
    format!("{}:{}", finding["span"]["line"], finding["span"]["column"])
}

#[test]
fn a_sample_after_an_early_return_is_explained_and_still_previewed() {
    let folder = Folder::case("early-return-sample.wgsl");
    let finding = folder.failure("check early-return-sample.wgsl", 1);
    assert_says(&finding, "uniformity", "textureSampleLevel");
    assert_eq!(position(&finding), "3:39");
    assert_eq!(
        chain(&finding),
        [
            "6: `stamp` is called here",
            "5: only some invocations may return here",
            "5: this `if` depends on `uv.y < 0.25`",
            "4: `uv` is an input that varies between invocations",
        ]
    );

    image::RgbaImage::from_pixel(2, 2, [0, 255, 0, 255].into()).save(folder.path("green.png")).unwrap();
    let report = folder.json("run early-return-sample.wgsl --texture decal=green.png --size 8x8 --pixel 4,4");
    assert_close(&report["pixel"], &[0.0, 1.0, 0.0, 1.0]);
    assert_eq!(report["diagnostics"], json!([finding]));
    assert!(folder.text("spirv early-return-sample.wgsl").contains("OpImageSampleImplicitLod"));
}

#[test]
fn a_divergent_barrier_is_dispatched_only_on_demand() {
    let folder = Folder::case("half-barrier.wgsl");
    let finding = folder.failure("check half-barrier.wgsl", 1);
    assert_eq!(position(&finding), "5:24");
    assert_eq!(chain(&finding).last().unwrap(), "3: `lane` is an input that varies between invocations");
    assert_says(&folder.failure("run half-barrier.wgsl", 1), "uniformity", "`mirror` is not dispatched");
    let forced = folder.json("run half-barrier.wgsl --allow-divergent-barriers");
    assert_eq!((&forced["entries"], &forced["diagnostics"]), (&json!(["mirror"]), &json!([finding])));

    let source = std::fs::read_to_string(folder.path("half-barrier.wgsl")).unwrap();
    let mended = Folder::with(&source.replace("if lane % 2u == 0u", "")).run("");
    assert_eq!(mended["buffers"]["mirrored"], json!((0..32).rev().collect::<Vec<_>>()));
    assert_eq!(mended["diagnostics"], json!([]));
}

#[test]
fn only_the_entry_points_that_reach_the_barrier_are_refused() {
    let folder = Folder::with(
        "@group(0) @binding(0) var<storage, read_write> out: u32;
        fn wait() { workgroupBarrier(); }
        fn work() { wait(); }
        @compute @workgroup_size(4) fn bad(@builtin(local_invocation_index) i: u32) { if i > 0 { work(); } }
        @compute @workgroup_size(1) fn good() { out = 7; }",
    );
    assert_says(&folder.failure("run shader.wgsl --entry bad", 1), "uniformity", "not dispatched");
    assert_eq!(folder.run("--entry good")["buffers"]["out"], 7);
    folder.write("shader.wgsl.scene.toml", "version = 1\n[pipeline]\nallows_divergent_barriers = true");
    assert!(!folder.output("run shader.wgsl --entry bad").status.success());
}

#[test]
fn generated_programs_get_tints_verdicts() {
    let (folder, stored) =
        (Folder::new(), tint::verdicts_of(&std::fs::read_to_string(tint::STORED).unwrap()));
    let names: Vec<_> = (0..stored.len()).map(|seed| format!("{seed}.wgsl")).collect();
    (0..).zip(&names).for_each(|(seed, name)| folder.write(name, tint::program(seed)));
    let ours = tint::verdicts_in(&folder.output(&format!("check --json {}", names.join(" "))).stdout);
    assert!(stored.contains(&Verdict::Accepted) && stored.contains(&Verdict::NotUniform));
    assert_eq!(ours.len(), stored.len());
    for (seed, (ours, tints)) in (0..).zip(ours.into_iter().zip(stored)) {
        assert!(
            ours == tints || tints == Verdict::Other,
            "{ours:?} for Tint's {tints:?}:\n{}",
            tint::program(seed)
        );
    }
}

#[test]
fn a_chain_goes_through_variables_pointers_results_and_loops() {
    let source = "var<private> seed: u32;
        fn draw() -> u32 { return seed; }
        fn fill(out: ptr<function, u32>, from_value: u32) { *out = from_value; }
        @compute @workgroup_size(4) fn main() {
            let drawn = draw();
            var count = 0u;
            fill(&count, drawn);
            loop {
                storageBarrier();
                continuing { break if count > 3; }
            }
        }";
    assert_eq!(
        chain(&diagnostics(&Folder::with(source), "shader.wgsl")[0]),
        [
            "8: only some invocations may go round this loop again",
            "10: the loop's end depends on `count > 3`",
            "7: `fill` may write `count`",
            "7: `drawn` is passed to `fill` as `from_value`",
            "5: `drawn` gets its value here",
            "5: the value comes from `draw`",
            "2: `draw` returns it here",
            "2: `seed` is in private memory, which counts as varying",
        ]
    );
}

#[test]
fn a_write_by_a_call_inside_a_statement_counts_as_it_does_in_tint() {
    for (statement, expected) in [
        ("v[0] = spoil(&v[1]);", ""),
        ("v[spoil(&v[1])] = 1;", "error"),
        ("_ = first(&v[0], spoil(&v[1]));", "error"),
        ("let one = spoil(&v[1]); v[0] = one;", "error"),
        ("v = array(first(&v[0], spoil(&v[1])), 1);", ""),
        ("v = array(second(spoil(&v[1]), &v[0]), 1);", "error"),
    ] {
        let source = format!(
            "var<private> own: u32;
            fn spoil(p: ptr<function, u32>) -> u32 {{ *p = own; return 1; }}
            fn first(p: ptr<function, u32>, n: u32) -> u32 {{ return *p; }}
            fn second(n: u32, p: ptr<function, u32>) -> u32 {{ return *p; }}
            fn main() {{ var v: array<u32, 2>; {statement} if v[0] > 0 {{ workgroupBarrier(); }} }}"
        );
        assert_eq!(severities("a.wgsl", &source), expected, "{statement}");
    }
}

#[test]
fn filters_set_the_severity_where_they_apply() {
    let filtered = |template: &str| {
        let source = template
            .replace("MAIN", "@fragment fn main(@location(0) x: f32)")
            .replace("[", "diagnostic(")
            .replace("]", ", derivative_uniformity)")
            .replace("SLOPE", "_ = dpdx(x);");
        severities("a.wgsl", &source)
    };
    assert_eq!(filtered("MAIN { if x > 0 { SLOPE SLOPE } }"), "error error");
    assert_eq!(filtered("[off]; MAIN { if x > 0 { SLOPE } }"), "");
    assert_eq!(filtered("[off]; @[info] MAIN { if x > 0 { SLOPE } }"), "note");
    assert_eq!(filtered("MAIN { @[warning] if x > 0 { SLOPE } else { SLOPE } }"), "warning warning");
    assert_eq!(filtered("MAIN { if x > 0 @[warning] { SLOPE } else { SLOPE } }"), "error warning");
    assert_eq!(filtered("fn f(x: f32) { SLOPE } @[off] MAIN { if x > 0 { f(x); } }"), "error");
    assert_eq!(filtered("fn f(x: f32) @[off] { SLOPE } MAIN { if x > 0 { f(x); SLOPE } }"), "error");
}

#[test]
fn a_finding_in_an_imported_file_has_its_place_and_its_filter() {
    let library = "#define_import_path edges\nfn edge(x: f32) -> f32 {\n  return fwidth(x);\n}\n";
    let main =
        "#import edges::edge\n@fragment fn main(@location(0) x: f32) {\n  if x > 0 { _ = edge(x); }\n}";
    let folder = Folder::with(main).and("edges.wgsl", library);
    let finding = &diagnostics(&folder, "shader.wgsl")[0];
    assert_eq!((&finding["span"]["file"], position(finding)), (&json!("edges.wgsl"), "3:10".to_owned()));
    assert_eq!(chain(finding)[0], "3: `edge` is called here");
    folder.write("edges.wgsl", library.replace("fn edge", "@diagnostic(off, derivative_uniformity) fn edge"));
    assert_eq!(diagnostics(&folder, "shader.wgsl"), [] as [Value; 0]);
}

#[test]
fn glsl_gets_warnings_only_for_what_really_diverges() {
    let compute = |body: &str| {
        let head = "#version 450\n#extension GL_KHR_shader_subgroup_arithmetic : require
            layout(local_size_x = 8) in; layout(binding = 0) buffer Data { uint data[]; };
            shared uint flag; uint copied;";
        severities("a.comp", &format!("{head}\nvoid main() {{ {body} }}"))
    };
    for diverges in [
        "if (gl_LocalInvocationIndex == 0) barrier();",
        "if (gl_GlobalInvocationID.x > 9) return; barrier();",
        "copied = gl_LocalInvocationID.x; for (uint i = 0; i < copied; i++) barrier();",
        "if (data[gl_LocalInvocationIndex] > 0) barrier();",
        "uint n = 0; switch (gl_WorkGroupID.x) { case 0: n = gl_LocalInvocationIndex; case 1: if (n > 0) barrier(); }",
    ] {
        assert_eq!(compute(diverges), "warning", "{diverges}");
    }
    for agrees in [
        "if (gl_WorkGroupID.x == 0) barrier();",
        "copied = gl_NumWorkGroups.x; for (uint i = 0; i < copied; i++) barrier();",
        "if (gl_LocalInvocationIndex == 0) flag = data[0]; barrier(); if (flag > 0) barrier();",
        "if (gl_LocalInvocationIndex > 3) data[0] = subgroupAdd(1u);",
        "if (gl_SubgroupID == 0) subgroupBarrier();",
        "if (gl_LocalInvocationIndex == 0) memoryBarrierShared();",
    ] {
        assert_eq!(compute(agrees), "", "{agrees}");
    }

    let fragment = |condition: &str| {
        format!(
            "#version 450\nlayout(location = 0) in vec2 uv;\nlayout(location = 1) flat in int mode;
            layout(location = 0) out vec4 colour; layout(binding = 0) uniform sampler2D image;
            void main() {{ if (uv.x > 0.9) discard;\nif ({condition})\ncolour = texture(image, uv); }}"
        )
    };
    assert_eq!(severities("a.frag", &fragment("mode == 1 && gl_FrontFacing")), "");
    let folder = Folder::new().and("a.frag", fragment("uv.y > 0.5"));
    let finding = &diagnostics(&folder, "a.frag")[0];
    assert_eq!((&finding["severity"], &finding["span"]["line"]), (&json!("warning"), &json!(7)));
    assert_eq!(
        chain(finding),
        ["6: the condition of this branch varies", "2: `uv` is an input that varies between invocations"]
    );

    folder.text("spirv a.frag -o a.spv");
    let finding = &diagnostics(&folder, "a.spv")[0];
    assert_says(finding, "uniformity", "`uv` is an input");
    let instruction = finding["instruction"].as_u64().unwrap() as usize;
    assert!(
        folder.json("spirv a.spv")["instructions"][instruction]["text"].to_string().contains("ImplicitLod")
    );
}

#[test]
fn the_members_of_an_hlsl_input_are_told_apart() {
    let hlsl = |member: &str| {
        let source = format!(
            "struct Ids {{ uint3 group : SV_GroupID; uint3 own : SV_GroupThreadID; }};
            [numthreads(8, 1, 1)] void main(Ids ids) {{ if (ids.{member}.x == 0) GroupMemoryBarrierWithGroupSync(); }}"
        );
        severities("a.hlsl", &source)
    };
    assert_eq!((hlsl("group").as_str(), hlsl("own").as_str()), ("", "warning"));
}

const MIXED: &str = "@group(0) @binding(0) var<uniform> gain: f32;
fn twice(v: f32) -> f32 { return v * 2.0; }
@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var level = gain;
    let steady = twice(level) + 1.0;
    if at.x > 4.0 {
        level = 0.5;
    }
    return vec4f(steady, level * 3.0, twice(at.y), 1.0);
}";

#[test]
fn the_table_has_the_specifications_result_beside_nagas() {
    let report = Folder::with(MIXED).json("analyze shader.wgsl");
    let row = |function: usize, text: &str| {
        let rows = report["functions"][function]["expressions"].as_array().unwrap();
        let row = rows.iter().find(|row| row["text"] == text).unwrap();
        json!([row["uniform"], row["non_uniform_cause"], row["naga_uniform"]])
    };
    assert_eq!(row(1, "twice(level) + 1.0"), json!([true, null, false]));
    assert_eq!(row(1, "level * 3.0"), json!([false, "at", false]));
    assert_eq!(row(0, "v * 2.0"), json!([false, "at", false]));
}

#[test]
fn time_grows_with_size_and_no_faster() {
    // Each of these is quadratic if a branch, a loop or a `break` carries every variable.
    let shader = |size: usize| {
        let lines = |line: &dyn Fn(usize) -> String| (0..size).map(line).collect::<String>();
        format!(
            "@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) n: u32) {{
            {} loop {{ {} if n == 0 {{}} {} }} {} if v0 > 0 {{ workgroupBarrier(); }} }}",
            lines(&|i| format!("var v{i} = 0u;\n")),
            lines(&|i| format!("v{i} += n; if v{i} > 9 {{ break; }}\n")),
            lines(&|i| format!("else if n > {i} && n < 9 {{ var own = n; v{i} = own; }}\n")),
            lines(&|i| format!("while v{i} > 2 {{ v{i}--; }}\n")),
        )
    };
    let seconds = |size| {
        let folder = Folder::with(&shader(size));
        let analyse = || {
            let shader = inspect(&folder.path("shader.wgsl"), &Options::default(), &Disk);
            let started = Instant::now();
            shader.ir.as_ref().unwrap().uniformity();
            let took = started.elapsed().as_secs_f64();
            assert_eq!(uniformity::findings(&shader).len(), 1);
            took
        };
        let best = || (0..3).map(|_| analyse()).fold(f64::MAX, f64::min);
        let thread = guard::compiler_thread("timed");
        std::thread::scope(|scope| thread.spawn_scoped(scope, best).unwrap().join().unwrap())
    };
    let (small, large) = (seconds(250), seconds(4000));
    // Linear is 16 times, and quadratic 256.
    assert!(large < small * 100.0, "{small} s, then {large} s");
}

#[test]
fn the_window_says_why_and_shades_what_diverges() {
    let folder = Folder::with(MIXED);
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    window.click_word("Source:     return vec4f(steady", "*");
    window.click("Why: level * 3.0");
    window.find("level is assigned here");
    window.click("this if depends on at.x > 4.0");
    assert_eq!(window.selected("Source"), "if at.x > 4.0 {");

    let shader = inspect(&folder.path("shader.wgsl"), &Options::default(), &Disk);
    let shaded = uniformity::divergent_ranges(&shader);
    assert_eq!(
        shaded.into_iter().map(|range| shader.sources.slice(range)).collect::<Vec<_>>(),
        ["level = 0.5"]
    );
}

#[test]
fn the_window_keeps_such_a_shader_current_and_asks_before_dispatching() {
    let source = include_str!("cases/half-barrier.wgsl");
    let folder = Folder::with(&source.replace("if lane % 2u == 0u", ""));
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    window.find("Running mirror");
    folder.write("shader.wgsl", source);
    window.find("Expressions: lane % 2u");
    window.click("Dispatch anyway");
    window.find("Running mirror");
}
