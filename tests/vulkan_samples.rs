//! What Vulkan's sample shaders do, and naga or glslang lack.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, assert_says};

fn glsl(name: &str, source: &str) -> Folder {
    Folder::new().and(name, format!("#version 450\n{source}"))
}

fn pixel(folder: &Folder, arguments: &str) -> Value {
    folder.json(&format!("run {arguments} --size 4x4 --pixel 1,1"))["pixel"].take()
}

/// `x` is -7.5, and no compiler knows that.
fn hlsl(declarations: &str, body: &str) -> Folder {
    let source = format!(
        "cbuffer C {{ float x; }};\n{declarations}\nfloat4 main(float4 at : SV_Position) : SV_Target {{\n{body} }}"
    );
    Folder::new().and("a.hlsl", source)
}

fn hlsl_pixel(declarations: &str, body: &str, options: &str) -> Value {
    pixel(&hlsl(declarations, body), &format!("a.hlsl --set x=-7.5 {options}"))
}

fn with_colour(folder: Folder, name: &str, colour: [u8; 4]) -> Folder {
    image::RgbaImage::from_pixel(1, 1, colour.into()).save(folder.path(name)).unwrap();
    folder
}

#[test]
fn hlsl_gives_dxcs_numbers() {
    let body = "float3x3 zero = (float3x3)0; return float4(int(x) % 3, ldexp(x, 2), lit(1, 0.5, -x - 5.5).z, zero[1][2]);";
    assert_close(&hlsl_pixel("", body, ""), &[-1.0, -30.0, 0.25, 0.0]);
    assert_close(&hlsl_pixel("", "return float4(all(x), any(x + 7.5), 0, 0);", ""), &[1.0, 0.0, 0.0, 0.0]);
    assert_close(&hlsl_pixel("", "return 2.xxxx * x;", ""), &[-15.0; 4]);
    let body = "return float4(asfloat(raw.Load<uint>(0)), raw.Load<float2>(4), x);";
    let raw = "--set raw=[1065353216,1073741824,1077936128]";
    assert_close(&hlsl_pixel("ByteAddressBuffer raw;", body, raw), &[1.0, 2.0, 3.0, -7.5]);
    let stores = hlsl("RWByteAddressBuffer raw;", "raw.Store<float2>(4, 1); return x;");
    assert_eq!(
        stores.json("run a.hlsl --set raw=[0,0,0]")["buffers"]["raw"],
        json!([0, 1065353216, 1065353216])
    );
    let narrow = hlsl("", "float16_t2 h = x; return h.xyxy;").json("check a.hlsl");
    assert_says(&narrow["diagnostics"][0], "unsupported", "dxc -spirv");
}

#[test]
fn respelled_hlsl_keeps_its_places() {
    let error = hlsl("", "return 0.xxxx + oops;").failure("check a.hlsl", 1);
    assert_eq!((&error["span"]["line"], &error["span"]["column"]), (&json!(4), &json!(17)));
}

#[test]
fn a_product_of_matrices_that_glslang_gets_wrong_is_reported() {
    let folder = hlsl("", "float2x2 m = float2x2(x, 1, 2, 3);\nm = mul(m, m);\nreturn (m * m)[0].xyxy;");
    let found = folder.json("check a.hlsl")["diagnostics"].take();
    assert_says(&found[0], "unsupported", "`*` between matrices");
    assert_eq!((&found[0]["span"]["line"], &found[1]), (&json!(6), &Value::Null));
}

#[test]
fn a_shading_rate_takes_no_location() {
    let source = "float4 main([[vk::location(0)]] float2 uv : UV, uint rate : SV_ShadingRate) : SV_Target \
                  { return float4(uv, rate, 1); }";
    let folder = Folder::new().and("a.hlsl", source);
    assert!(folder.text("spirv a.hlsl").contains("BuiltIn ShadingRateKHR"));
    assert_close(&pixel(&folder, "a.hlsl"), &[0.375, 0.375, 0.0, 1.0]);
}

#[test]
fn a_structured_buffers_element_has_the_users_name() {
    let facts = hlsl("StructuredBuffer<float4> rows;", "return rows[at.x] * x;").json("analyze a.hlsl");
    let texts = facts["functions"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|function| function["expressions"].as_array().unwrap());
    let texts: Vec<_> =
        texts.filter_map(|row| row["text"].as_str()).filter(|text| text.contains("rows")).collect();
    assert!(!texts.is_empty() && texts.iter().all(|text| !text.contains('@')), "{texts:?}");
}

#[test]
fn levels_of_detail_are_computed_and_clamped() {
    // 256 texels over 4 pixels are level 6.
    let folder = glsl(
        "a.frag",
        "#extension GL_ARB_sparse_texture_clamp : require
         layout(binding = 0) uniform sampler2D bark; layout(location = 0) out vec4 colour;
         void main() {
             vec2 uv = gl_FragCoord.xy / 4.0;
             float apart = distance(textureClampARB(bark, uv, 7.0), textureLod(bark, uv, 7.0));
             colour = vec4(textureQueryLod(bark, uv * 16.0), textureQueryLod(bark, uv).x, apart);
         }",
    );
    assert_close(&pixel(&folder, "a.frag"), &[8.0, 10.0, 6.0, 0.0]);

    let body = "uint status; float2 uv = at.xy / 4;
        float4 clamped = bark.Sample(s, uv, int2(0, 0), 7, status), seventh = bark.SampleLevel(s, uv, 7, 0, status);
        float4 texel = many.Load(int2(at.xy), 0, int2(0, 0), status);
        return float4(distance(clamped, seventh), CheckAccessFullyMapped(status), texel.a, x);";
    let declarations = "Texture2D bark; SamplerState s; Texture2DMS<float4> many;";
    assert_close(&hlsl_pixel(declarations, body, ""), &[0.0, 1.0, 1.0, -7.5]);
}

#[test]
fn a_sample_takes_the_nearest_layer() {
    let folder = glsl(
        "a.frag",
        "layout(binding = 0) uniform sampler2DArray pages; layout(location = 0) out vec4 colour;
         void main() { colour = texture(pages, vec3(0.5, 0.5, 0.9)); }",
    );
    let strip = image::RgbaImage::from_fn(1, 2, |_, y| [0, y as u8 * 255, 0, 255].into());
    strip.save(folder.path("strip.png")).unwrap();
    assert_close(&pixel(&folder, "a.frag --texture pages=strip.png"), &[0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn a_texture_is_sampled_with_and_without_comparison() {
    let body = "return float4(map.SampleLevel(plain, 0.5, 0), map.SampleCmpLevelZero(compares, 0.5, 0.9), \
                map.SampleCmpLevelZero(compares, 0.5, 0.1), x);";
    let folder = hlsl("Texture2D<float> map; SamplerState plain; SamplerComparisonState compares;", body);
    let folder = with_colour(folder, "map.png", [102, 102, 102, 255]);
    assert_close(&pixel(&folder, "a.hlsl --set x=1 --texture map=map.png"), &[0.4, 0.0, 1.0, 1.0]);
}

#[test]
fn an_index_chooses_among_textures_and_samplers() {
    let body = "return pages[NonUniformResourceIndex(uint(at.x) + 1)].Sample(ways[uint(at.y)], 0.5) * x;";
    let folder =
        with_colour(hlsl("Texture2D pages[]; SamplerState ways[2];", body), "red.png", [255, 0, 0, 255]);
    let options = "a.hlsl --set x=1 --texture pages_2=red.png";
    assert_close(&pixel(&folder, options), &[1.0, 0.0, 0.0, 1.0]);
    let values = folder.json(&format!("probe {options} --size 4x4 --pixel 1,1"))["values"].take();
    let is_the_sample = |row: &Value| {
        row["text"].as_str().unwrap().contains("Sample") && row["values"] == json!([[1.0, 0.0, 0.0, 1.0]])
    };
    assert!(values.as_array().unwrap().iter().any(is_the_sample), "{values}");
}

#[test]
fn atomics_on_images_count_exactly_or_say_that_they_cannot() {
    let with = |body: &str| {
        let source = format!(
            "layout(local_size_x = 64) in; layout(binding = 0, r32ui) uniform coherent uimage2D bins;
             layout(binding = 1) buffer Out {{ uint result; }};
             void main() {{ imageStore(bins, ivec2(0), uvec4(5)); memoryBarrierImage(); barrier();\n{body} }}"
        );
        glsl("a.comp", &source).json("run a.comp --dispatch 1,1,1")
    };
    let counted = with(
        "imageAtomicAdd(bins, ivec2(0), 2u); memoryBarrierImage(); barrier(); result = imageLoad(bins, ivec2(0)).x;",
    );
    assert_eq!((&counted["buffers"]["Out"], &counted["diagnostics"]), (&json!(133), &json!([])));
    let exchanged = with(
        "if (gl_LocalInvocationIndex == 0) result = imageAtomicExchange(bins, ivec2(0), 7u) * 10 + imageLoad(bins, ivec2(0)).x;",
    );
    assert_eq!(exchanged["buffers"]["Out"], 57);
    assert_says(&exchanged["diagnostics"][0], "unsupported", "share a texel");
    assert_eq!(exchanged["diagnostics"][0]["span"]["line"], 5);
}

#[test]
fn a_buffer_reference_is_a_buffer_named_after_its_member() {
    let with = |body: &str| {
        let source = format!(
            "#extension GL_EXT_buffer_reference : require
             layout(buffer_reference) readonly buffer Row {{ float cells[]; }};
             layout(push_constant) uniform Push {{ Row upper; Row lower; int column; }};
             layout(location = 0) out vec4 colour;
             void main() {{ Row row = lower; {body} }}"
        );
        glsl("a.frag", &source)
    };
    let folder = with("colour = vec4(upper.cells[column], row.cells[column], 0, 1);");
    let options = "a.frag --set upper.cells=[1,2] --set lower.cells=[3,4] --set column=1";
    assert_close(&pixel(&folder, options), &[2.0, 4.0, 0.0, 1.0]);
    assert!(folder.text("translate a.frag --to wgsl").contains("var<storage> upper"));
    let chosen = with("if (column > 0) row = upper; colour = vec4(row.cells[0]);").json("check a.frag");
    assert_says(&chosen["diagnostics"][0], "unsupported", "chosen while running");
}

#[test]
fn ballots_are_counted() {
    let folder = glsl(
        "a.comp",
        "#extension GL_KHR_shader_subgroup_ballot : require
         layout(local_size_x = 4) in; layout(binding = 0) buffer Out { uvec4 result[4]; };
         void main() {
             uvec4 odd = subgroupBallot(gl_LocalInvocationIndex % 2 == 1);
             result[gl_LocalInvocationIndex] = uvec4(subgroupBallotBitCount(odd), subgroupBallotExclusiveBitCount(odd),
                                                     subgroupBallotInclusiveBitCount(odd), subgroupElect());
         }",
    );
    let expected = json!([[2, 0, 0, 1], [2, 0, 1, 0], [2, 1, 1, 0], [2, 1, 2, 0]]);
    assert_eq!(folder.json("run a.comp --dispatch 1,1,1")["buffers"]["Out"], expected);
}

#[test]
fn storage_cubes_short_constants_and_outer_products_run() {
    let folder = glsl(
        "a.comp",
        "#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
         layout(binding = 0, rgba32f) uniform imageCube faces; layout(binding = 1) buffer Out { vec4 result; };
         void main() {
             imageStore(faces, ivec3(1, 1, 5), vec4(3));
             mat3x2 outer = outerProduct(vec2(imageSize(faces)), vec3(1, 2, 4)) / imageSize(faces).x;
             result = vec4(imageLoad(faces, ivec3(1, 1, 5)).x, outer[2], int16_t(gl_NumWorkGroups.x) * -3s);
         }",
    );
    assert_close(&folder.json("run a.comp --dispatch 1,1,1")["buffers"]["Out"], &[3.0, 4.0, 4.0, -3.0]);
}

#[test]
fn a_model_matrix_beside_a_projection_holds_the_view() {
    let drawn = |members: &str, matrix: &str| {
        let source = format!(
            "struct _MatrixStorage_float4x4 {{ vec4 data[4]; }};
             mat4 unpack(_MatrixStorage_float4x4 m) {{ return mat4(m.data[0], m.data[1], m.data[2], m.data[3]); }}
             layout(binding = 0) uniform U {{ {members} }}; layout(location = 0) in vec3 position;
             void main() {{ gl_Position = {matrix} * vec4(position, 1); }}"
        );
        let folder = glsl("a.vert", &source);
        folder.text("run a.vert --size 32x32 -o a.png");
        image::open(folder.path("a.png")).unwrap().into_rgba8()
    };
    let expected = drawn("mat4 projection, view;", "projection * view");
    assert!(expected[(16, 16)][3] == 255 && expected[(0, 0)][3] == 0);
    assert!(drawn("mat4 projection, model;", "projection * model") == expected);
    assert!(
        drawn("_MatrixStorage_float4x4 projection, view;", "unpack(projection) * unpack(view)") == expected
    );
}

#[test]
fn a_shadow_map_that_is_compared_by_hand_occludes_nothing() {
    let folder = glsl(
        "a.frag",
        "layout(binding = 0) uniform sampler2D shadowMap; layout(location = 0) in vec3 normal;
         layout(location = 0) out vec4 colour; void main() { colour = texture(shadowMap, normal.xy); }",
    );
    assert_close(&pixel(&folder, "a.frag"), &[1.0; 4]);
}

#[test]
fn webgl_shaders_define_functions_that_later_became_built_in() {
    let source = "precision mediump float; float round(float x) { return x + 1.0; }
                  void main() { gl_FragColor = vec4(round(0.25)); }";
    assert_close(&pixel(&Folder::new().and("a.frag", source), "a.frag"), &[1.25; 4]);
}

#[test]
fn a_translation_gives_a_combined_sampler_a_binding_of_its_own() {
    let with = |size: &str, element: &str| {
        let source = format!(
            "layout(constant_id = 0) const float GAIN = 2; layout(binding = 3) uniform sampler2D bark{size};
             layout(location = 0) out vec4 colour; void main() {{ colour = texture(bark{element}, vec2(0.5)) * GAIN; }}"
        );
        glsl("a.frag", &source)
    };
    let folder = with("", "");
    for target in ["msl", "glsl", "hlsl", "wgsl"] {
        let text = folder.text(&format!("translate a.frag --to {target}"));
        assert!(text.starts_with("// bark_sampler shares binding 3, and has 4 here."), "{text}");
        folder.write(&format!("again.{target}"), text);
    }
    assert_eq!(pixel(&folder, "again.wgsl"), pixel(&folder, "a.frag"));
    let refusal = with("[2]", "[1]").output("translate a.frag --to glsl").stderr;
    assert!(String::from_utf8_lossy(&refusal).contains("it has no binding arrays"));
}

#[test]
fn an_element_is_marked_as_non_uniform_or_fetched_from() {
    let folder = glsl(
        "a.frag",
        "#extension GL_EXT_nonuniform_qualifier : require
         layout(binding = 0) uniform texture2D pages[]; layout(binding = 1) uniform sampler way;
         layout(location = 0) out vec4 colour;
         void main() {
             int i = int(gl_FragCoord.x) + 1;
             float red = texture(nonuniformEXT(sampler2D(pages[i], way)), vec2(0.5)).r;
             colour = vec4(red, texelFetch(sampler2D(pages[i], way), ivec2(0), 0).gba);
         }",
    );
    let (folder, options) =
        (with_colour(folder, "a.png", [51, 102, 153, 255]), "a.frag --texture pages_2=a.png");
    assert_close(&pixel(&folder, options), &[0.2, 0.4, 0.6, 1.0]);
    let values = folder.json(&format!("probe {options} --size 4x4 --pixel 1,1"))["values"].take();
    let is_fetch =
        |row: &&Value| row["text"].as_str().unwrap().starts_with("load_texel") && row["values"][0].is_array();
    assert_close(
        &values.as_array().unwrap().iter().find(is_fetch).unwrap()["values"][0],
        &[0.2, 0.4, 0.6, 1.0],
    );
}

#[test]
fn a_sample_is_not_called_after_a_size_query_inside_it() {
    let folder = glsl(
        "a.frag",
        "layout(binding = 0) uniform sampler2D t; layout(location = 0) out vec4 colour;
         void main() { colour = texture(t, 1.0 / textureSize(t, 0)); }",
    );
    let values = folder.json("probe a.frag --size 4x4 --pixel 1,1")["values"].take();
    let texts: Vec<_> = values.as_array().unwrap().iter().filter_map(|row| row["text"].as_str()).collect();
    assert!(
        texts.contains(&"texture(t, 1.0 / textureSize(t, 0))") && !texts.contains(&"textureSize(t, 0)"),
        "{texts:?}"
    );
}

#[test]
fn particles_are_a_cloud_of_points() {
    let folder = glsl(
        "a.vert",
        "layout(location = 0) in vec2 position; void main() { gl_PointSize = 1; gl_Position = vec4(position, 0, 1); }",
    );
    folder.text("run a.vert --size 64x64 -o a.png");
    let picture = image::open(folder.path("a.png")).unwrap().into_rgba8();
    assert!(picture.pixels().filter(|pixel| pixel[3] > 0).count() > 100);
}
