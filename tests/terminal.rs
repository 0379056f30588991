//! A shader's own text stays text, in a terminal and in a spreadsheet.

use crate::support::{Folder, fragment};

const SETS_THE_TITLE: &str = "\u{1b}]0;title\u{7}\u{9b}2J";

#[test]
fn csv_cells_are_never_formulas() {
    let csv = Folder::with(&fragment("", "-at")).text("analyze shader.wgsl --csv");
    assert!(csv.contains(",'-at,"), "{csv}");

    for name in ["=SUM(A1)", "+1", "@A1", "\t=A1"] {
        let csv = Folder::new().and("a.spvasm", assembly(name)).text("analyze a.spvasm --csv");
        let records = csv::Reader::from_reader(csv.as_bytes()).into_records().flatten().collect::<Vec<_>>();
        let cells = || records.iter().flatten();
        assert!(cells().any(|cell| cell.contains(name.trim())), "{csv}");
        assert!(cells().all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@'])), "{csv}");
    }
}

/// A module in which everything that can have a name has this one.
fn assembly(name: &str) -> String {
    format!(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"{name}\"
        OpExecutionMode %main LocalSize 1 1 1
        OpName %main \"{name}\"\nOpName %data \"{name}\"\nOpName %block \"{name}\"\nOpMemberName %block 0 \"{name}\"
        OpDecorate %block BufferBlock\nOpMemberDecorate %block 0 Offset 0
        OpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0
        %void = OpTypeVoid\n%signature = OpTypeFunction %void\n%int = OpTypeInt 32 1\n%zero = OpConstant %int 0
        %block = OpTypeStruct %int\n%to_block = OpTypePointer Uniform %block\n%to_int = OpTypePointer Uniform %int
        %data = OpVariable %to_block Uniform\n%main = OpFunction %void None %signature\n%start = OpLabel
        %member = OpAccessChain %to_int %data %zero\nOpStore %member %zero\nOpReturn\nOpFunctionEnd\n"
    )
}

#[test]
fn no_command_prints_a_control_character() {
    let folder = Folder::with(&format!("const A = oops; // {SETS_THE_TITLE}"))
        .and("a.spvasm", assembly(SETS_THE_TITLE))
        .and("b.spvasm", assembly("plain"));
    let on_names = [
        "ir",
        "spirv --json",
        "analyze",
        "analyze --json",
        "analyze --csv",
        "analyze --structs rust",
        "analyze --structs c",
        "translate --to wgsl",
        "diff b.spvasm",
        "run",
    ];
    let on_names = on_names.map(|command| format!("{command} a.spvasm"));
    for arguments in on_names.iter().map(String::as_str).chain(["check shader.wgsl"]) {
        let output = folder.command(arguments).env("CLICOLOR_FORCE", "1").output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains("title"), "{arguments}: {printed}");
        assert!(
            !printed.contains(['\u{7}', '\u{9b}']) && !printed.contains("\u{1b}]"),
            "{arguments}: {printed:?}"
        );
    }
}
