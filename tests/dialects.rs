//! GLSL and HLSL, as people have them.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, assert_says};

fn save_colour(folder: &Folder, name: &str, colour: [u8; 4]) {
    image::RgbaImage::from_pixel(2, 2, colour.into()).save(folder.path(name)).unwrap();
}

/// The first pixel of a Vulkan fragment shader whose `main` is `body`.
fn glsl(declarations: &str, body: &str, options: &str) -> Value {
    let source = format!(
        "#version 450\nlayout(location = 0) out vec4 colour;\n{declarations}\nvoid main() {{ {body} }}"
    );
    Folder::new().and("a.frag", source).json(&format!("run a.frag --size 4x4 --pixel 0,0 {options}"))["pixel"]
        .take()
}

#[test]
fn the_cases_give_their_answers() {
    let pixel = |name: &str, options: &str| {
        Folder::case(name).json(&format!("run {name} --pixel 0,0 {options}"))["pixel"].take()
    };
    assert_close(&pixel("prototype.frag", ""), &[0.75, 0.5, 0.5, 1.0]);
    assert_close(&pixel("tint.hlsl", "--set tint=[1,0.5,0.25] --set gain=0.5"), &[0.5, 0.25, 0.125, 1.0]);
    for name in ["toy-origin.glsl", "book-style.frag"] {
        assert_close(&pixel(name, "--size 4x4 --time 2"), &[0.125, 0.875, 0.5, 1.0]);
        assert_eq!(Folder::case(name).json(&format!("check {name}"))["diagnostics"], json!([]));
    }

    let folder = Folder::case("combined-sampler.frag");
    save_colour(&folder, "RED.png", [255, 0, 0, 255]);
    folder.text("spirv combined-sampler.frag -o built.spv");
    for name in ["combined-sampler.frag", "built.spv"] {
        assert_close(
            &folder.json(&format!("run {name} --texture ramp=RED.png --pixel 0,0"))["pixel"],
            &[0.0, 0.0, 1.0, 1.0],
        );
    }
    assert_close(
        &folder.json("run built.spv --texture ramp=RED.png --set TAPS=4 --pixel 0,0")["pixel"],
        &[0.0, 0.0, 2.0, 2.0],
    );

    let types = Folder::case("std140.frag").json("analyze std140.frag")["types"].take();
    let fog = types.as_array().unwrap().iter().find(|ty| ty["name"] == "Fog").unwrap()["members"]
        .as_array()
        .unwrap();
    assert_eq!(
        fog.iter()
            .map(|member| (member["offset"].as_u64().unwrap(), member["size"].as_u64().unwrap()))
            .collect::<Vec<_>>(),
        [(0, 12), (12, 4), (16, 48), (64, 4)]
    );
}

#[test]
fn reads_and_assignments_link_to_their_tokens_and_the_rest_to_lines() {
    let source = "#version 450\n#define TWICE(x) ((x) * 2.0)\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 colour;\nvoid main() {\n\tfloat a = uv.x, b = TWICE(a);\n\ta += b * a;\n\tcolour = vec4(a);\n}";
    let folder = Folder::new().and("a.frag", source);
    let place = |row: &Value| {
        format!("{}:{}-{}", row["span"]["line"], row["span"]["column"], row["span"]["end_column"])
    };
    let rows = folder.json("spirv a.frag")["instructions"].take();
    let of = |opcode: &str| {
        rows.as_array()
            .unwrap()
            .iter()
            .filter(|row| row["text"].as_str().unwrap().contains(opcode))
            .map(place)
            .collect::<Vec<_>>()
    };
    assert_eq!(of("OpLoad"), ["6:12-16", "6:28-29", "7:7-8", "7:11-12", "7:2-3", "8:16-17"]);
    assert_eq!(of("OpStore"), ["6:8-9", "6:18-19", "7:2-3", "8:2-8"]);
    assert_eq!(of("OpFAdd"), ["7:2-13"]);
}

#[test]
fn errors_land_in_the_right_file_and_supplied_text_shifts_nothing() {
    let folder = Folder::new()
        .and("toy.glsl", "#include \"inc/a.glsl\"\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(level(iTime)); }")
        .and("lib/inc/a.glsl", "#pragma once\n#include \"a.glsl\"\nfloat level(float t) { return oops; }\n#ifdef NEVER\n#include \"absent\"\n#endif");
    let missing = folder.failure("check toy.glsl", 1);
    assert_says(&missing, "import", "inc/a.glsl");
    assert_eq!(missing["span"]["line"], 1);
    let error = folder.failure("check toy.glsl -I lib", 1);
    assert_eq!(
        error["span"],
        json!({"file": "lib/inc/a.glsl", "line": 3, "column": 31, "end_line": 3, "end_column": 35})
    );
    assert_close(&folder.json("run toy.glsl -I lib -D oops=t*2. --time 3 --pixel 0,0")["pixel"], &[6.0; 4]);
}

#[test]
fn the_syntax_tree_has_the_users_lines_and_none_of_our_text() {
    let tree = Folder::case("toy-origin.glsl").text("ast toy-origin.glsl");
    assert!(
        tree.contains("0:1  Function Definition: mainImage")
            && tree.contains("0:2 ")
            && !tree.contains("Definition: main("),
        "{tree}"
    );
    assert_eq!(Folder::case("halving.wgsl").output("ast halving.wgsl").status.code(), Some(1));
}

#[test]
fn a_stage_without_ir_still_has_a_tree_and_a_listing() {
    let source = "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;\nvoid main() { gl_Position = vec4(1.0); EmitVertex(); }";
    let folder = Folder::new().and("a.glsl", source);
    let report = folder.json("check a.glsl");
    assert_eq!(report["has"], json!({"ir": false, "spirv": true}));
    assert_says(&report["diagnostics"][0], "unsupported", "Geometry");
    assert!(folder.text("ast a.glsl").contains("EmitVertex"));
}

#[test]
fn what_naga_lacks_is_normalised() {
    assert_close(
        &glsl(
            "",
            "float whole; colour = vec4(modf(gl_FragCoord.x + 2.0, whole), whole, isinf(1.0 / 0.0 + whole), 1.0);",
            "",
        ),
        &[0.5, 2.0, 1.0, 1.0],
    );
    let signs = "int n = -int(gl_FragCoord.x * 16.0); colour = vec4(n >> 1, uint(n) >> 28, findMSB(uint(n)), bitCount(uint(n)));";
    assert_close(&glsl("", signs, ""), &[-4.0, 15.0, 31.0, 29.0]);
    let arrayed = "layout(binding = 0) uniform sampler2DArray pages;";
    assert_close(
        &glsl(
            arrayed,
            "colour = vec4(textureSize(pages, 1), textureQueryLevels(pages)) + 0.0 * texture(pages, vec3(0.0));",
            "",
        ),
        &[128.0, 128.0, 4.0, 9.0],
    );
    let sized = "layout(constant_id = 3) const int N = 2; layout(constant_id = 4) const float GAIN = 1.0; layout(binding = 0) uniform U { mat2 turn; float items[N + 1]; };";
    assert_close(
        &glsl(
            sized,
            "colour = vec4(items[2] * GAIN, items.length(), turn[1]);",
            "--set items=[1,2,3] --set GAIN=2 --set turn=[1,2,3,4]",
        ),
        &[6.0, 3.0, 3.0, 4.0],
    );
    let printing = "#extension GL_EXT_debug_printf : enable\nlayout(input_attachment_index = 0, binding = 0) uniform subpassInput before;";
    assert_eq!(glsl(printing, "debugPrintfEXT(\"x; %f\", 1.0); colour = subpassLoad(before);", "")[3], 1.0);
}

#[test]
fn siblings_make_a_pipeline_through_blocks_matrices_and_names() {
    let vertex = "#version 450\nlayout(location = 0) in vec3 position;\nlayout(location = 0) out Block { mat2 turn; flat int id; } block;\n\
        void main() { block.turn = mat2(1, 2, 3, 4); block.id = 7; gl_Position = vec4(position, 1.0); }";
    let fragment = "#version 450\nlayout(location = 0) in Block { mat2 turn; flat int id; } given;\nlayout(location = 0) out vec4 colour;\n\
        void main() { colour = vec4(given.turn[1], given.id, 1.0); }";
    assert_close(
        &Folder::new().and("a.vert", vertex).and("a.frag", fragment).json("run a.frag --pixel 9,9")["pixel"],
        &[3.0, 4.0, 7.0, 1.0],
    );

    let vertex = "attribute vec2 position; varying float first, second; void main() { first = 1.0; second = 2.0; gl_Position = vec4(position, 0, 1); }";
    let fragment = "varying float second, first; uniform vec2 wind = vec2(-0.5, 4.);\nvoid main() { gl_FragColor = vec4(second, first, wind); }";
    assert_close(
        &Folder::new().and("b.vs", vertex).and("b.fs", fragment).json("run b.vs --pixel 9,9")["pixel"],
        &[2.0, 1.0, -0.5, 4.0],
    );
}

#[test]
fn shadertoy_channels_are_files_feedback_or_stand_ins() {
    let toy = "#iChannel0 \"file://green.png\"\n#iChannel1 \"self\"\nuniform float iTime;\nvoid mainImage(out vec4 c, vec2 p) {\n\
        float sample = texture(iChannel2, vec3(0, 1, 0)).a;\n\
        c = vec4(texelFetch(iChannel1, ivec2(p), 0).r + 1.0, texture(iChannel0, p).g, sample, iMouse.x); }";
    let folder = Folder::new().and("toy.glsl", toy);
    save_colour(&folder, "green.png", [0, 255, 0, 255]);
    let report = folder.json("run toy.glsl --frames 3 --size 4x4 --pixel 0,0");
    assert_close(&report["pixel"], &[3.0, 1.0, 1.0, 0.0]);
    assert_eq!(report["inputs"]["iChannel2"], "guess: stand-in");
}

#[test]
fn hlsl_has_its_own_remainder_packing_and_entry_points() {
    let source = "cbuffer Look : register(b0) { float gain; float3 tint; float4x4 transform; };
        Texture2D image : register(t0); SamplerState smooth : register(s0);
        struct Pixel { float4 clip : SV_Position; float3 normal : NORMAL; };
        Pixel Place(float3 position : POSITION, float3 normal : NORMAL) { Pixel p; p.clip = mul(float4(position, 1), transform); p.normal = normal; return p; }
        float4 Shade(Pixel p) : SV_Target { return float4(fmod(gain, 2.0), tint.z, p.normal.z > 0.5, image.Sample(smooth, 0.5).a); }";
    let folder = Folder::new().and("both.hlsl", source).and("disguised.frag", source);
    let report = folder.json("run both.hlsl --set gain=-3.5 --set tint=[1,2,3] --pixel 256,256");
    assert_eq!(report["entries"], json!(["Place", "Shade"]));
    assert_close(&report["pixel"], &[-1.5, 3.0, 1.0, 1.0]);
    assert!(folder.text("spirv both.hlsl --entry Place").contains("OpEntryPoint Vertex"));
    assert_eq!(folder.json("check disguised.frag")["language"], "hlsl");
}

#[test]
fn hlsl_buffers_may_be_parameters_and_texel_buffers() {
    let source = "ByteAddressBuffer words; RWBuffer<uint2> pairs;
        uint2 fetch(ByteAddressBuffer from, uint at) { return from.Load2(at * 4); }
        [numthreads(2, 1, 1)] void Copy(uint id : SV_DispatchThreadID) { pairs[id] = fetch(words, id); }";
    let report = Folder::new().and("a.comp", source).json("run a.comp --set words=[10,11,12] --dispatch 1");
    assert_eq!(report["buffers"], json!({"pairs": [[10, 11], [11, 12], [0, 0]]}));
}

#[test]
fn nagas_own_front_end_can_be_asked_for() {
    let folder = Folder::new()
        .and("a.frag", "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(0.25); }");
    assert!(folder.text("spirv a.frag --compiler naga").contains("Generator: Khronos; 28"));
    assert_close(&folder.json("run a.frag --compiler naga --pixel 0,0")["pixel"], &[0.25; 4]);
    assert_eq!(
        Folder::case("combined-sampler.frag").failure("check combined-sampler.frag --compiler naga", 1)["span"]
            ["line"],
        2
    );
}

#[test]
fn translations_compile_to_the_same_result() {
    let folder = Folder::case("prototype.frag");
    for (target, sign) in
        [("wgsl", "@fragment"), ("glsl", "#version 460"), ("hlsl", "SV_Target"), ("msl", "metal::")]
    {
        let text = folder.text(&format!("translate prototype.frag --to {target}"));
        assert!(text.contains(sign), "{text}");
        if target != "msl" {
            folder.write(&format!("again.{target}"), text);
            assert_close(
                &folder.json(&format!("run again.{target} --pixel 0,0"))["pixel"],
                &[0.75, 0.5, 0.5, 1.0],
            );
        }
    }
}

#[test]
fn hlsl_matrices_are_read_and_written_as_they_lie() {
    let source = "struct Bone { float2x3 m; float2x2 n; }; RWStructuredBuffer<Bone> bones; RWStructuredBuffer<float> results;
        [numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) { Bone b = bones[0];
        results[0] = b.m[0][2]; results[1] = bones[0].m[id + 1].x; results[2] = dot(bones[0].m[id], 1); results[3] = b.n[0][1];
        b.n[1][0] = 0; bones[1] = b; bones[1].m[1] = float3(7, 8, 9); }";
    // Column-major, which is HLSL's default.
    let given = r#"--set bones=[{"m":[[1,4],[2,5],[3,6]],"n":[[1,3],[2,4]]},{}] --set results=[0,0,0,0]"#;
    let buffers =
        Folder::new().and("a.hlsl", source).json(&format!("run a.hlsl --dispatch 1 {given}"))["buffers"]
            .take();
    assert_close(&buffers["results"], &[3.0, 4.0, 6.0, 2.0]);
    assert_eq!(
        buffers["bones"][1],
        json!({"m": [[1.0, 7.0], [2.0, 8.0], [3.0, 9.0]], "n": [[1.0, 0.0], [2.0, 4.0]]})
    );
}

#[test]
fn hlsl_without_any_sign_of_it_is_still_hlsl() {
    let folder = Folder::new().and("a.frag", "float main(float x : X) : COLOR { return x + 'a'; }");
    assert_eq!(folder.json("check a.frag")["language"], "hlsl");
}

#[test]
fn a_vertex_shader_need_not_write_a_position() {
    let folder = Folder::new()
        .and("a.vert", "#version 450\nlayout(location = 0) out float level;\nvoid main() { level = 1.0; }");
    assert_eq!(folder.json("check a.vert")["has"]["ir"], true);
}

#[test]
fn hlsl_has_the_simplest_of_dxcs_additions() {
    let source = r#"[shader("pixel")] float32_t4 paint() : SV_Target {
        uint32_t2 n = uint2(1, 2);
        return float4(select(n > 1, float2(1, 2), float2(3, 4)), dot(float2(1, 2), and(n > 0, n > 1)),
            dot(float2(1, 2), or(n < 2, n > 5)));
    }"#;
    let own = "typedef float uint32_t; float select(uint32_t a) { return a; }
        float4 paint() : SV_Target { return select(0.5); }";
    let folder =
        Folder::new().and("a.hlsl", source).and("own.hlsl", own).and("enum.hlsl", "enum Mode { A };");
    assert_close(&folder.json("run a.hlsl --size 1x1 --pixel 0,0")["pixel"], &[3.0, 2.0, 2.0, 1.0]);
    assert_eq!(folder.json("check a.hlsl")["diagnostics"], json!([]));
    assert_close(&folder.json("run own.hlsl --size 1x1 --pixel 0,0")["pixel"], &[0.5; 4]);
    assert_says(&folder.json("check enum.hlsl")["diagnostics"][0], "unsupported", "dxc -spirv");
}

#[test]
fn fixed_function_names_link_and_are_made_up() {
    let vertex = "#version 120\nvoid main() {
        gl_Position = ftransform();
        gl_FrontColor = vec4(0.5);
        gl_TexCoord[1] = vec4(1.0, 2.0, 3.0, 4.0);
    }";
    let fragment = "#version 120\nvoid main() { gl_FragColor = gl_TexCoord[1] * gl_Color; }";
    let folder = Folder::new().and("a.vert", vertex).and("a.frag", fragment);
    let report = folder.json("run a.vert a.frag --size 32x32 --pixel 16,16");
    assert_close(&report["pixel"], &[0.5, 1.0, 1.5, 2.0]);
}

#[test]
fn an_element_of_an_image_array_can_be_loaded_and_not_stored() {
    let shader = |target: &str, declaration: &str| {
        format!(
            "#version 450
            layout(binding = 0) uniform sampler2D pages[3];
            layout(binding = 1, rgba8) uniform writeonly image2D {declaration};
            void main() {{
                ivec2 at = ivec2(gl_GlobalInvocationID.xy);
                if (at.x > 0) {{ imageStore({target}, at, texelFetch(pages[2], at, 4)); }}
            }}"
        )
    };
    let folder = Folder::new().and("a.comp", shader("one", "one")).and("b.comp", shader("two[1]", "two[2]"));
    let wgsl = folder.text("translate a.comp --to wgsl");
    for expected in ["load_texel(pages[2", ", 4i)", "textureLoad("] {
        assert!(wgsl.contains(expected), "{expected} is not in {wgsl}");
    }
    assert_says(&folder.failure("ir b.comp", 1), "unsupported", "stores to an element");
}
