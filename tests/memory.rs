//! Memory layouts, and the host structs that are made from them.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::Folder;

const GLSL: &str = "#version 450
#extension GL_EXT_scalar_block_layout : require
struct Lamp { vec3 tint; float reach; vec2 cone; };
layout(std140, binding = 0) uniform Wide {
    mat2 turn; layout(row_major) mat2x3 skew; float gain; Lamp lamps[2]; vec2 grid[2][3]; mat3 bones[2]; bool type;
} wide;
layout(std430, binding = 1) buffer Tight { mat2 turn; float steps[3]; Lamp lamp; dvec3 far; Lamp rest[]; } tight;
layout(scalar, binding = 2) buffer Packed { float lead; vec3 points[2]; mat3 basis; } dense;
layout(std140, binding = 3) buffer Plain { vec4 only; };
layout(push_constant) uniform Push { layout(offset = 16) float late; } push;
layout(location = 0) out vec4 colour;
void main() { colour = only * wide.gain * tight.steps[1] * dense.lead * push.late; }";

const HLSL: &str =
    "cbuffer Look : register(b0) { float gain; float3 tint; float2 shift; float3 wrapped; float4x3 bones; }
cbuffer Placed : register(b1) { float last : packoffset(c2.y); float2 first : packoffset(c0.z); }
cbuffer Crowded { float4x4 under : packoffset(c0); float over : packoffset(c1); float beyond : packoffset(c4); }
float4 main() : SV_Target { return float4(tint * gain, last); }";

const WGSL: &str = "enable f16;
struct Cell { @size(24) id: u32, @align(16) half: vec3<f16>, count: atomic<u32> }
struct Grid { size: vec2u, box: mat4x3f, corners: array<vec3f, 40>, first: Cell, cells: array<Cell> }
struct Loose { int: f32, b: vec3i }
@group(1) @binding(2) var<storage, read_write> grid: Grid;
@group(0) @binding(0) var<uniform> camera: mat3x3f;
@compute @workgroup_size(1) fn step() { grid.first.id = u32(camera[0].x); }";

/// As Direct3D packs it: each scalar lies in the padding of what comes before it.
const DIRECT3D: &str = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %Block "type.Tail"
OpMemberName %Block 0 "weights"
OpMemberName %Block 1 "after"
OpMemberName %Block 2 "basis"
OpMemberName %Block 3 "end"
OpDecorate %array ArrayStride 16
OpMemberDecorate %Block 0 Offset 0
OpMemberDecorate %Block 1 Offset 36
OpMemberDecorate %Block 2 Offset 48
OpMemberDecorate %Block 2 MatrixStride 16
OpMemberDecorate %Block 2 ColMajor
OpMemberDecorate %Block 3 Offset 92
OpDecorate %Block Block
OpDecorate %block DescriptorSet 0
OpDecorate %block Binding 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%uint = OpTypeInt 32 0
%three = OpConstant %uint 3
%vector = OpTypeVector %float 3
%matrix = OpTypeMatrix %vector 3
%array = OpTypeArray %float %three
%Block = OpTypeStruct %array %float %matrix %float
%pointer = OpTypePointer Uniform %Block
%block = OpVariable %pointer Uniform
%main = OpFunction %void None %signature
%start = OpLabel
OpReturn
OpFunctionEnd"#;

fn layouts(folder: &Folder, file: &str) -> Vec<Value> {
    serde_json::from_value(folder.json(&format!("analyze {file} --only memory"))["layouts"].take()).unwrap()
}

fn layout(folder: &Folder, file: &str, name: &str) -> Value {
    layouts(folder, file).into_iter().find(|layout| layout["name"] == name).unwrap()
}

fn column(layout: &Value, field: &str) -> Value {
    layout["members"].as_array().unwrap().iter().map(|member| member[field].clone()).collect()
}

#[test]
fn wgsl_structs_show_their_holes() {
    let (folder, file) = (Folder::case("padded-struct.wgsl"), "padded-struct.wgsl");
    let (wind, warp) = (layout(&folder, file, "Wind"), layout(&folder, file, "Warp"));
    assert_eq!(
        json!([column(&wind, "offset"), wind["size"], wind["rules"]]),
        json!([[0, 8, 16, 32], 48, "WGSL"])
    );
    assert_eq!(
        wind["holes"],
        json!([{"start": 4, "end": 8}, {"start": 20, "end": 32}, {"start": 44, "end": 48}])
    );
    assert_eq!(json!([column(&warp, "offset"), warp["size"]]), json!([[0, 48, 64], 80]));
    let text = folder.text("analyze padded-struct.wgsl");
    assert!(text.contains("Warp  80 bytes, 24 of them padding"), "{text}");
    assert!(text.contains("0 [gust      ]............[heading               ]"), "{text}");
}

#[test]
fn std140_spreads_an_array_of_scalars() {
    let folder = Folder::case("std140.frag");
    for file in ["std140.frag", "std140.frag --compiler naga"] {
        let fog = layout(&folder, file, "Fog");
        assert_eq!(json!([column(&fog, "offset"), fog["rules"]]), json!([[0, 12, 16, 64], "std140"]));
        assert_eq!(fog["members"][2]["stride"], 16);
    }
}

#[test]
fn strides_are_the_binarys_own() {
    let folder = Folder::new().and("blocks.frag", GLSL);
    folder.text("spirv blocks.frag -o blocks.spv");
    for file in ["blocks.frag", "blocks.spv"] {
        let [wide, tight, dense] = ["Wide", "Tight", "Packed"].map(|name| layout(&folder, file, name));
        assert_eq!(
            json!([wide["rules"], tight["rules"], dense["rules"]]),
            json!(["std140", "std430", "scalar"])
        );
        assert_eq!(column(&wide, "size"), json!([32, 48, 4, 64, 96, 96, 4]));
        assert_eq!(column(&wide, "matrix_stride"), json!([16, 16, null, null, null, 16, null]));
        assert_eq!(column(&wide, "row_major"), json!([false, true, null, null, null, false, null]));
        assert_eq!(column(&tight, "size"), json!([16, 12, 32, 24, null]));
        assert_eq!(json!([column(&dense, "offset"), dense["size"]]), json!([[0, 4, 28], 64]));
        assert_eq!(layout(&folder, file, "Push")["holes"], json!([{"start": 0, "end": 16}]));
    }
    // Only the source can tell, since std430 would give the same.
    assert_eq!(layout(&folder, "blocks.frag", "Plain")["rules"], "std140");
}

#[test]
fn hlsl_packs_vectors_into_registers() {
    let folder = Folder::new().and("look.hlsl", HLSL).and("tail.spvasm", DIRECT3D);
    let look = layout(&folder, "look.hlsl", "Look");
    assert_eq!(json!([column(&look, "offset"), look["size"]]), json!([[0, 4, 16, 32, 48], 96]));
    assert_eq!(column(&layout(&folder, "look.hlsl", "Placed"), "offset"), json!([8, 36]));
    let tail = layout(&folder, "tail.spvasm", "type.Tail");
    assert_eq!(json!([column(&tail, "size"), tail["rules"]]), json!([[36, 4, 44, 4], "HLSL packing"]));
}

#[test]
fn a_layout_that_browsers_see_differently_says_so() {
    let folder = Folder::with(
        "struct Inner { @align(16) a: f32 } struct Outer { b: f32, inner: Inner }
        @group(0) @binding(0) var<uniform> bare: vec3f;",
    );
    assert_eq!(layout(&folder, "shader.wgsl", "bare")["caution"], Value::Null);
    let [inner, outer] = ["Inner", "Outer"].map(|name| layout(&folder, "shader.wgsl", name));
    assert_eq!(
        json!([inner["align"], inner["caution"], column(&outer, "offset")]),
        json!([16, null, [0, 4]])
    );
    assert!(outer["caution"].as_str().unwrap().contains("A browser puts `inner` at 16"));
}

#[test]
fn a_stage_without_ir_still_has_layouts() {
    let source = "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;
        layout(binding = 0) uniform Push { float by; vec3 along; };
        void main() { gl_Position = vec4(along, by); EmitVertex(); }";
    let folder = Folder::new().and("push.geom", source);
    assert_eq!(column(&layout(&folder, "push.geom", "Push"), "offset"), json!([0, 16]));
    let whole = folder.output("analyze push.geom");
    assert!(whole.status.code() == Some(1) && whole.stdout.starts_with(b"Push  32 bytes"), "{whole:?}");
}

/// A host struct, the way to a value in it, and that value's offset in the shader.
type Place = (&'static str, &'static str, usize);

const PLACES: [(&str, &[Place]); 4] = [
    (
        "blocks.frag",
        &[
            ("Wide", "turn[1][0]", 16),
            ("Wide", "skew[2][1]", 68),
            ("Wide", "gain", 80),
            ("Wide", "lamps[1].cone[1]", 148),
            ("Wide", "grid[1][2][1]", 244),
            ("Wide", "bones[1][2][0]", 336),
            ("Tight", "turn[1][0]", 8),
            ("Tight", "steps[2]", 24),
            ("Tight", "lamp.reach", 44),
            ("Tight", "far[2]", 80),
            ("Packed", "points[1][0]", 16),
            ("Packed", "basis[2][2]", 60),
            ("Push", "late", 16),
        ],
    ),
    (
        "look.hlsl",
        &[
            ("Look", "tint[0]", 4),
            ("Look", "wrapped[0]", 32),
            ("Look", "bones[2][3]", 92),
            ("Placed", "last", 36),
            ("Crowded", "beyond", 64),
        ],
    ),
    (
        "grid.wgsl",
        &[
            ("Grid", "corners[39][2]", 712),
            ("Grid", "first.half[1]", 754),
            ("Grid", "first.count", 760),
            ("Camera", "camera[2][1]", 36),
            ("Loose", "b[0]", 16),
        ],
    ),
    (
        "tail.spvasm",
        &[
            ("Tail", "weights[1][0]", 16),
            ("Tail", "weights_last", 32),
            ("Tail", "after", 36),
            ("Tail", "basis_last[2]", 88),
            ("Tail", "end", 92),
        ],
    ),
];

fn every_language() -> Folder {
    Folder::new()
        .and("blocks.frag", GLSL)
        .and("look.hlsl", HLSL)
        .and("grid.wgsl", WGSL)
        .and("tail.spvasm", DIRECT3D)
}

fn compile_and_run(folder: &Folder, compiler: &str, arguments: &[&str], file: &str) -> Vec<usize> {
    let program = folder.path(&format!("offsets{}", std::env::consts::EXE_SUFFIX));
    let built = Command::new(compiler)
        .args(arguments)
        .arg(folder.path(file))
        .arg("-o")
        .arg(&program)
        .output()
        .unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let printed = String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap();
    printed.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn rustc_puts_each_value_where_the_shader_has_it() {
    let folder = every_language();
    let (mut modules, mut body, mut expected) = (String::new(), String::new(), Vec::new());
    for (number, (file, places)) in PLACES.into_iter().enumerate() {
        modules +=
            &format!("pub mod m{number} {{\n{}}}\n", folder.text(&format!("analyze {file} --structs rust")));
        for (ty, path, offset) in places {
            body += &format!(
                "let it: m{number}::{ty} = unsafe {{ std::mem::zeroed() }};
                println!(\"{{}}\", (&raw const it.{path}).addr() - (&raw const it).addr());\n"
            );
            expected.push(*offset);
        }
    }
    folder.write("offsets.rs", format!("{modules}fn main() {{\n{body}}}"));
    assert_eq!(
        compile_and_run(&folder, "rustc", &["--edition", "2024", "-Dwarnings"], "offsets.rs"),
        expected
    );
}

#[cfg(unix)]
#[test]
fn a_c_compiler_does_too() {
    let folder = every_language();
    for (file, places) in PLACES {
        let print = |(ty, path, _): &Place| format!("printf(\"%zu\\n\", offsetof({ty}, {path}));\n");
        let body: String = places.iter().map(print).collect();
        let structs = folder.text(&format!("analyze {file} --structs c"));
        folder.write(
            "offsets.c",
            format!("#include <stddef.h>\n#include <stdio.h>\n{structs}int main(void) {{\n{body}}}"),
        );
        let expected: Vec<_> = places.iter().map(|&(_, _, offset)| offset).collect();
        assert_eq!(
            compile_and_run(&folder, "cc", &["-std=c11", "-Wpadded", "-Werror"], "offsets.c"),
            expected
        );
    }
}
