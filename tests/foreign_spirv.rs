//! SPIR-V from other compilers, as assembly text.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, assert_says};

const MODULE: &str = r#"; Version: 1.0
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %out
OpExecutionMode %main OriginUpperLeft
%file = OpString "glow.frag"
;SOURCE
OpName %level "level"
OpDecorate %out Location 0
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%output = OpTypePointer Output %float
%local = OpTypePointer Function %float
%out = OpVariable %output Output
%half = OpConstant %float 0.5
%main = OpFunction %void None %signature
%start = OpLabel
%level = OpVariable %local Function
OpLine %file 2 0
OpStore %level %half
OpLine %file 3 0
%read = OpLoad %float %level
%sum = OpFAdd %float %read %half
OpStore %out %sum
OpReturn
OpFunctionEnd
"#;

fn span_of(folder: &Folder, name: &str, opcode: &str) -> Value {
    let rows = folder.json(&format!("spirv {name}"))["instructions"].take();
    rows.as_array().unwrap().iter().find(|row| row["text"].as_str().unwrap().contains(opcode)).unwrap()["span"].clone()
}

#[test]
fn assembly_lists_links_and_runs() {
    let folder = Folder::new().and("a.spvasm", MODULE);
    assert_eq!(span_of(&folder, "a.spvasm", "OpFAdd")["line"], 24);
    assert_close(&json!([folder.json("run a.spvasm --pixel 0,0")["pixel"]]), &[1.0]);
}

#[test]
fn embedded_source_gives_the_links() {
    let embedded = MODULE.replace(
        ";SOURCE",
        "OpSource GLSL 450 %file \"void main() {\n  float level = 0.5;\n  glow = level + 0.5;\n}\"",
    );
    let folder = Folder::new().and("a.spvasm", embedded);
    folder.text("spirv a.spvasm -o a.spv");
    assert_eq!(
        span_of(&folder, "a.spv", "OpLoad"),
        json!({"file": "glow.frag", "line": 3, "column": 10, "end_line": 3, "end_column": 15})
    );
    assert_eq!(span_of(&folder, "a.spv", "OpFAdd")["line"], 3);
}

#[test]
fn complaints_land_on_their_instruction() {
    let misspelt =
        Folder::new().and("a.spvasm", MODULE.replace("OpFAdd", "OpFPlus")).failure("check a.spvasm", 1);
    assert_says(&misspelt, "syntax", "OpFPlus");
    assert_eq!(misspelt["span"]["line"], 24);
    let invalid =
        Folder::new().and("a.spvasm", MODULE.replace("OpFAdd", "OpIAdd")).failure("check a.spvasm", 1);
    assert_says(&invalid, "validation", "IAdd");
    assert_eq!((&invalid["span"]["line"], &invalid["instruction"]), (&json!(24), &json!(21)));
}

#[test]
fn the_optimized_listing_keeps_its_links() {
    let folder = Folder::with(
        "@fragment fn f(@location(0) x: f32) -> @location(0) f32 {\n var y = x;\n return sqrt(y);\n}",
    );
    assert!(!folder.text("spirv shader.wgsl --optimize").contains("OpVariable %_ptr_Function"));
    assert_eq!(span_of(&folder, "shader.wgsl --optimize", "Sqrt")["line"], 3);
}

#[test]
fn a_loop_can_be_left_from_inside_a_switch() {
    let declarations = "%bool = OpTypeBool\n%int = OpTypeInt 32 1\n%zero = OpConstant %int 0\n%two = OpConstant %float 2\n%main = OpFunction";
    let body = "OpBranch %head
        %head = OpLabel  %so_far = OpPhi %float %half %start %more %again  OpLoopMerge %done %again None  OpBranch %choose
        %choose = OpLabel  OpSelectionMerge %chosen None  OpSwitch %zero %only
        %only = OpLabel  %is_low = OpFOrdLessThan %bool %so_far %two  OpBranchConditional %is_low %chosen %done
        %chosen = OpLabel  %more = OpFAdd %float %so_far %half  OpBranch %again
        %again = OpLabel  OpBranch %head
        %done = OpLabel  OpStore %out %so_far";
    let module = MODULE.replace("%main = OpFunction", declarations).replace("OpStore %out %sum", body);
    let report = Folder::new().and("a.spvasm", module).json("run a.spvasm --pixel 0,0");
    assert_eq!((&report["pixel"], &report["diagnostics"]), (&json!(2.0), &json!([])));
}

#[test]
fn a_pointer_may_outlive_the_block_that_made_it() {
    let code = "OpSelectionMerge %after None\nOpSwitch %zero %inside\n%inside = OpLabel\n\
                %place = OpAccessChain %local %level\nOpBranch %after\n%after = OpLabel\n%read = OpLoad %float %place";
    let module = MODULE
        .replace("%read = OpLoad %float %level", code)
        .replace("%half =", "%int = OpTypeInt 32 0\n%zero = OpConstant %int 0\n%half =");
    let folder = Folder::new().and("a.spvasm", module);
    assert_close(&json!([folder.json("run a.spvasm --pixel 0,0")["pixel"]]), &[1.0]);
    assert!(folder.text("ir a.spvasm").contains("level"));
}
