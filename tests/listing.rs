//! The SPIR-V listing, of WGSL and of binaries.

use serde_json::json;

use crate::support::{Folder, assert_close, assert_says, fragment};

fn binary_of(source: &str) -> (Folder, Vec<u8>) {
    let folder = Folder::with(source);
    folder.text("spirv shader.wgsl -o shader.spv");
    let bytes = std::fs::read(folder.path("shader.spv")).unwrap();
    (folder, bytes)
}

#[test]
fn the_listing_marks_what_naga_adds() {
    insta::assert_snapshot!(Folder::case("unused-binding.wgsl").text("spirv unused-binding.wgsl"));
}

#[test]
fn a_binary_lists_links_and_runs_in_either_byte_order() {
    let (folder, bytes) = binary_of(&fragment("", "vec4f(sqrt(at.x), 0.0, 0.0, 1.0)"));
    let swapped: Vec<u8> = bytes.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    folder.write("swapped.spv", &swapped);
    assert_eq!(folder.text("spirv swapped.spv -o copy.spv"), folder.text("spirv shader.wgsl"));
    assert_eq!(std::fs::read(folder.path("copy.spv")).unwrap(), swapped);

    let instructions = folder.json("spirv swapped.spv")["instructions"].take();
    let root = instructions
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["text"].as_str().unwrap().contains("Sqrt"))
        .unwrap();
    assert_eq!(root["expression"]["function"], "paint");
    assert_close(&folder.json("run swapped.spv --pixel 6,0")["pixel"], &[6.5f64.sqrt(), 0.0, 0.0, 1.0]);
}

#[test]
fn the_listing_goes_on_after_an_unknown_instruction() {
    let (folder, mut bytes) = binary_of(&fragment("", "at"));
    bytes.splice(20..20, [3 << 16 | 0xfff0, 7, 8].into_iter().flat_map(u32::to_le_bytes));
    folder.write("odd.spv", bytes);
    let listing = folder.text("spirv odd.spv");
    assert!(listing.contains("OpUnknown(65520, 3) 7 8") && listing.contains("OpFunctionEnd"), "{listing}");
    assert_eq!(folder.json("check odd.spv")["has"], json!({"ir": false, "spirv": true}));
}

#[test]
fn an_instruction_that_is_cut_short_is_named() {
    let (folder, mut bytes) = binary_of(&fragment("", "at"));
    bytes.splice(20..20, [1 << 16 | 61, 1 << 16 | 0xfff0].into_iter().flat_map(u32::to_le_bytes));
    folder.write("odd.spv", bytes);
    assert_says(&folder.failure("ir odd.spv", 1), "unsupported", "an OpLoad lacks an operand");
}

#[test]
fn a_truncated_binary_is_an_error_with_its_offset() {
    let (folder, bytes) = binary_of(&fragment("", "at"));
    folder.write("cut.spv", &bytes[..24]);
    assert_says(&folder.failure("check cut.spv", 1), "syntax", "byte 20");
}

#[test]
fn what_crashes_nagas_writer_is_lowered() {
    let folder = Folder::case("member-pointer.wgsl");
    assert!(folder.text("spirv member-pointer.wgsl").contains("OpFunctionCall"));
    assert_eq!(folder.json("run member-pointer.wgsl")["buffers"], json!({"walked": 7}));

    let private = "var<private> pair: array<u32, 2>;
        @group(0) @binding(0) var<storage, read_write> out: array<u32, 2>;
        fn set_through(p: ptr<private, u32>) { *p = 5u; }
        fn set_beside(p: ptr<private, u32>) { pair[1] = 6u; }
        @compute @workgroup_size(1) fn main() { set_through(&pair[0]); set_beside(&pair[1]); out = pair; }";
    assert_eq!(Folder::with(private).run("")["buffers"]["out"], json!([5, 6]));

    let video = Folder::with(&fragment(
        "@group(0) @binding(0) var video: texture_external;",
        "textureLoad(video, vec2u(at.xy))",
    ));
    assert!(video.text("spirv shader.wgsl").contains("OpImageFetch"));
    assert_eq!(video.run("--pixel 0,0")["pixel"][3], 1.0);
}
