//! Small files that stand for enormous ones. Each meets a limit before it meets a cap on memory or CPU time.

use serde_json::Value;

use crate::support::{Folder, assert_says, fragment};

/// Address space in KiB, which includes the deep stacks, and then seconds of CPU time.
const CAPS: &str = "ulimit -v 4000000; ulimit -t 15";

fn capped(folder: &Folder, arguments: &str, status: i32) -> Value {
    let output = folder.command_after(CAPS, &format!("{arguments} --json")).output().unwrap();
    assert_eq!(
        output.status.code(),
        Some(status),
        "{arguments}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["diagnostics"][0].clone()
}

#[track_caller]
fn assert_refused(name: &str, source: &str, words: &str) {
    assert_says(&capped(&Folder::new().and(name, source), &format!("check {name}"), 1), "limit", words);
}

#[track_caller]
fn assert_accepted(name: &str, source: &str) {
    assert_eq!(capped(&Folder::new().and(name, source), &format!("check {name}"), 0), Value::Null);
}

/// `line` once for each level, with `$0` as the level below and `$1` as its own.
fn levels(count: usize, line: &str) -> String {
    let level = |below: usize| line.replace("$0", &below.to_string()).replace("$1", &(below + 1).to_string());
    (0..count).map(|below| level(below) + "\n").collect()
}

fn glsl(declarations: &str, body: &str) -> String {
    format!(
        "#version 450\n{declarations}\nlayout(location = 0) in float x; layout(location = 0) out float o;\n\
         void main() {{ {body} }}"
    )
}

fn assembly(declarations: &str, body: &str, functions: &str) -> String {
    format!(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1\n%void = OpTypeVoid\n%signature = OpTypeFunction %void
        %uint = OpTypeInt 32 0\n{declarations}
        %main = OpFunction %void None %signature\n%start = OpLabel\n{body}\nOpReturn\nOpFunctionEnd\n{functions}"
    )
}

#[test]
fn chains() {
    let sum = |terms| format!("fn f(x: f32) -> f32 {{ return x{}; }}", " + x".repeat(terms));
    assert_accepted("a.wgsl", &sum(20_000));
    assert_refused("a.wgsl", &sum(30_000), "25000");
    assert_refused("a.wesl", &sum(30_000), "25000");

    let branches =
        |count| format!("fn f(x: i32) {{ if x < 0 {{}} {} }}", levels(count, "else if x == $0 {}"));
    assert_accepted("a.wgsl", &branches(2_000));
    assert_refused("a.wgsl", &branches(30_000), "25000");
    assert_refused("a.wesl", &format!("@if({}A) const A = 1;", "!".repeat(100_000)), "25000");
    assert_refused("a.frag", &glsl("", &format!("o = x{};", " + x".repeat(6_000))), "5000");
    let lets = levels(100_001, "let a$1 = -a$0;");
    assert_refused(
        "a.wgsl",
        &format!("fn f(a0: f32) -> f32 {{ {lets} return a100001; }}"),
        "100000 operations",
    );
}

#[test]
fn nesting() {
    let bracketed = format!("{}1{}", "(".repeat(5_000), ")".repeat(5_000));
    assert_refused("a.wgsl", &format!("const A = {bracketed};"), "nested");
    assert_refused("a.wesl", &format!("fn f() {}{}", "{".repeat(5_000), "}".repeat(5_000)), "nested");
    assert_refused("a.frag", &glsl("", &format!("o = {bracketed};")), "nested");
    let types = levels(300, "alias T$1 = array<T$0, 1>;");
    assert_refused("a.wgsl", &format!("alias T0 = f32; {types} var<private> v: T300;"), "255");
}

#[test]
fn constants_and_types_that_double() {
    let constants =
        |count| format!("const a0 = array(1.0, 2.0); {}", levels(count, "const a$1 = array(a$0, a$0);"));
    assert_accepted("a.wgsl", &constants(10));
    assert_refused("a.wgsl", &constants(40), "1048576 values");
    assert_refused("a.wgsl", &(constants(16) + &levels(100, "const b$0 = a16;")), "uses of constants");
    let structs = levels(24, "struct S$1 { a: S$0, b: S$0 }");
    assert_refused("a.wgsl", &format!("struct S0 {{ a: f32 }} {structs}"), "100000 members");

    let composites = levels(24, "%t$1 = OpTypeArray %t$0 %two\n%c$1 = OpConstantComposite %t$1 %c$0 %c$0");
    let declarations = format!(
        "%two = OpConstant %uint 2\n%t0 = OpTypeVector %uint 2\n%c0 = OpConstantComposite %t0 %two %two
        {composites}%pointer = OpTypePointer Function %t24"
    );
    let body = "%local = OpVariable %pointer Function\nOpStore %local %c24";
    assert_refused("a.spvasm", &assembly(&declarations, body, ""), "1048576 values");
}

#[test]
fn a_size_from_specialization_constants_that_double() {
    let constants = levels(60, "%n$1 = OpSpecConstantOp %uint BitwiseOr %n$0 %n$0");
    let declarations = format!(
        "%n0 = OpSpecConstant %uint 2\n{constants}%array = OpTypeArray %uint %n60\n%pointer = OpTypePointer Function %array"
    );
    assert_accepted("a.spvasm", &assembly(&declarations, "%local = OpVariable %pointer Function", ""));
}

#[test]
fn many_functions_with_many_constants() {
    let functions =
        levels(4_000, "%f$0 = OpFunction %void None %signature\n%l$0 = OpLabel\nOpReturn\nOpFunctionEnd");
    let module = assembly(&levels(4_000, "%c$0 = OpConstant %uint $0"), "", &functions);
    assert_refused("a.spvasm", &module, "functions times");
}

#[test]
fn macros_that_double() {
    let macros = format!("#define A0 x +\n{}", levels(40, "#define A$1 A$0 A$0"));
    assert_accepted("a.frag", &glsl(&macros, "o = A6 x;"));
    assert_refused("a.frag", &glsl(&macros, "o = A40 x;"), "macros grow");
    let nested = format!("o = {}x{};", "TWICE(".repeat(40), ")".repeat(40));
    assert_refused("a.frag", &glsl("#define TWICE(a) (a + a)", &nested), "macros grow");
}

#[cfg(target_os = "linux")]
#[test]
fn a_compiler_that_fills_the_memory_is_stopped() {
    let source = "struct S { float a[100000000]; };
        float main(float x : A) : SV_Target { S s = (S)0; return s.a[int(x)]; }";
    assert_refused("a.hlsl", source, "MiB of memory");
}

#[test]
fn includes() {
    let check = |depth: usize, header: &str, status| {
        let folder =
            Folder::new().and("a.frag", glsl("#include \"0.h\"", "o = x;")).and(&format!("{depth}.h"), "");
        for level in 0..depth {
            folder.write(
                &format!("{level}.h"),
                header.replace("NEXT", &format!("#include \"{}.h\"\n", level + 1)),
            );
        }
        capped(&folder, "check a.frag", status)
    };
    assert_eq!(check(40, "#pragma once\nNEXTNEXT", 0), Value::Null);
    assert_says(&check(40, "NEXTNEXT", 1), "limit", "20000 times");
    assert_says(&check(70, "NEXT", 1), "limit", "64");
}

#[test]
fn sizes() {
    assert_refused("a.wgsl", &fragment(&" ".repeat(17 << 20), "at"), "16 MiB");
    assert_refused("a.wgsl", &levels(50_001, "const a$0 = 1;"), "50000");
    let folder = Folder::new();
    std::fs::File::create(folder.path("a.spv")).unwrap().set_len(300 << 20).unwrap();
    assert_says(&capped(&folder, "check a.spv", 1), "limit", "256 MiB");
}

#[test]
fn what_a_driver_could_not_hold() {
    let run =
        |source: &str, options: &str| capped(&Folder::with(source), &format!("run shader.wgsl {options}"), 1);
    let calls = levels(70, "fn g$1(x: f32) -> f32 { return g$0(g$0(x)); }");
    let doubling =
        fragment(&format!("fn g0(x: f32) -> f32 {{ return sin(x); }} {calls}"), "vec4f(g70(at.x))");
    assert_says(&run(&doubling, ""), "limit", "inlined");
    let private = fragment("var<private> table: array<f32, 400000000>;", "vec4f(table[u32(at.x)])");
    assert_says(&run(&private, ""), "limit", "256 KiB");
    let buffers = levels(9, "@group(0) @binding($0) var<storage> b$0: array<vec4f, 16000000>;");
    assert_says(&run(&fragment(&buffers, &(levels(9, "b$0[0] +") + "at")), ""), "limit", "GPU memory");
    assert_says(&run(&fragment("", "at"), "--size 16000x16000"), "limit", "GPU memory");
}

#[test]
fn values_that_writers_and_drivers_would_spell_out() {
    let compute = |declarations: &str, body: &str| {
        Folder::with(&format!("{declarations} @compute @workgroup_size(1) fn main() {{ {body} }}"))
    };
    let buffer = "@group(0) @binding(0) var<storage, read_write> all: array<f32, 50000000>;";
    for folder in [
        compute(buffer, "all = all;"),
        compute(buffer, "all = array<f32, 50000000>();"),
        compute("override N = 400000000; var<workgroup> all: array<f32, N>;", "all[3] = 1.0;"),
        compute("@group(0) @binding(0) var<uniform> turns: array<mat2x2f, 100000000>;", "let all = turns;"),
    ] {
        for command in ["spirv", "run", "probe"] {
            assert_says(&capped(&folder, &format!("{command} shader.wgsl"), 1), "limit", "KiB");
        }
    }
    let padded = "struct S { @size(2000000000) a: f32, b: f32 } @group(0) @binding(0) var<storage> s: S;";
    for (folder, target) in [
        (compute(padded, "_ = s.b;"), "hlsl"),
        (compute("", "var all: array<f32, 400000000>; all[1] = 1.0;"), "glsl"),
    ] {
        let output =
            folder.command_after(CAPS, &format!("translate shader.wgsl --to {target}")).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).starts_with("error[limit]"), "{output:?}");
    }
}
