//! Files as people save them give the same result as clean ones.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, fragment};

const GLSL: &str =
    "#version 450\n// café\n#define TWICE(a) \\\n  (a * 2.0)\nlayout(location = 0) out vec4 colour;
void main() {\n  colour = TWICE(gl_FragCoord);\n}\n";

const ASSEMBLY: &str =
    "; café\nOpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %m \"m\"
OpExecutionMode %m LocalSize 1 1 1\n%v = OpTypeVoid\n%f = OpTypeFunction %v\n%m = OpFunction %v None %f
%l = OpLabel\nOpReturn\nOpFunctionEnd\n";

/// With a byte-order mark, CRLF, CR, in both kinds of UTF-16, and in Latin-1.
fn forms(text: &str) -> [Vec<u8>; 6] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    [
        format!("\u{feff}{text}").into_bytes(),
        windows.into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
    ]
}

/// Every file is saved in each form in turn.
fn assert_same_in_every_form(files: &[(&str, &str)], result: impl Fn(&Folder) -> Value) -> Value {
    let expected = result(&files.iter().fold(Folder::new(), |folder, (name, text)| folder.and(name, text)));
    for form in 0..forms("").len() {
        let folder =
            files.iter().fold(Folder::new(), |folder, (name, text)| folder.and(name, &forms(text)[form]));
        assert_eq!(result(&folder), expected, "{} in form {form}", files[0].0);
    }
    expected
}

#[test]
fn shaders_and_what_they_include() {
    let wgsl = fragment("// café\nconst TONE = 0.5;", "at * TONE");
    let imports = fragment("import package::b::TONE;", "at * TONE");
    let oil = fragment("#import b::TONE", "at * TONE");
    let hlsl = "// café\nfloat4 main(float4 at : SV_Position) : SV_Target {\n  return at * 2;\n}\n";
    for files in [
        &[("a.wgsl", wgsl.as_str())][..],
        &[("a.wgsl", &imports), ("b.wesl", "// café\nconst TONE = 0.5;\n")],
        &[("a.wgsl", &oil), ("b.wgsl", "#define_import_path b\n// café\nconst TONE = 0.5;\n")],
        &[("a.frag", GLSL)],
        &[("a.frag", "#include \"b.glsl\"\n"), ("b.glsl", GLSL)],
        &[("a.hlsl", hlsl)],
        &[("a.spvasm", ASSEMBLY)],
    ] {
        assert_same_in_every_form(files, |folder| folder.json(&format!("spirv {}", files[0].0)));
    }
}

#[test]
fn scenes_and_their_data() {
    let shader = "@group(0) @binding(0) var<storage, read_write> ids: array<u32>;
        @group(0) @binding(1) var<uniform> step: u32;
        @compute @workgroup_size(1) fn main() { ids[1] += step; }";
    let scene = "# café\nversion = 1\nbuffers.ids = 'IDS.JSON'\nset.step = 4\n";
    let files = [("shader.wgsl.scene.toml", scene), ("IDS.JSON", "[\n1,\n2\n]\n"), ("shader.wgsl", shader)];
    assert_eq!(
        assert_same_in_every_form(&files, |folder| folder.run("")["buffers"].take()),
        json!({"ids": [1, 6]})
    );
}

#[test]
fn capitals_spaces_and_accents_in_paths() {
    let folder = Folder::new()
        .and("Mes créations/L'ÉTÉ 2.FRAG", "#include \"à part/nuit d'été.GLSL\"\n")
        .and("Mes créations/à part/nuit d'été.GLSL", GLSL)
        .and("Mes créations/Ciel bleu.WGSL", fragment("", "at * 2.0"));
    for name in ["Mes créations/L'ÉTÉ 2.FRAG", "Mes créations/Ciel bleu.WGSL"] {
        let output = folder.command("run --json --pixel 1,0").arg(name).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_close(&json!([report["pixel"][0]]), &[3.0]);
    }
    assert_eq!(folder.text("check . --json").lines().count(), 3);
}
