//! WGSL that is made of several files.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, assert_says, fragment};

fn span_of_expression(report: &Value, text: &str) -> Value {
    let mut expressions = report["functions"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|function| function["expressions"].as_array().unwrap());
    let span = &expressions
        .find(|expression| expression["text"] == text)
        .unwrap_or_else(|| panic!("no {text} in {report}"))["span"];
    json!([span["file"], span["line"], span["column"]])
}

#[test]
fn prepended_files_and_placeholders_are_mapped() {
    let folder = Folder::with(&fragment("", "vec4f({{GAIN}} * lift(1.0), oops)"))
        .and("common.wgsl", "fn lift(v: f32) -> f32 {\n  return v + 1.0;\n}");
    let offer = folder.failure("check shader.wgsl --replace {{GAIN}}=2.25", 1);
    assert!(offer["related"].to_string().contains("--prepend common.wgsl"), "{offer}");
    let error = folder.failure("check shader.wgsl --replace {{GAIN}}=2.25 --prepend common.wgsl", 1);
    assert_eq!((&error["span"]["line"], &error["span"]["column"]), (&json!(2), &json!(109)));

    folder.write("shader.wgsl.scene.toml", "version = 1\n[source]\nprepend = ['common.wgsl']\nreplace = { '{{GAIN}}' = '2.25', oops = 'vec3f()' }");
    assert_close(&folder.run("--pixel 0,0")["pixel"], &[4.5, 0.0, 0.0, 0.0]);
    assert_eq!(
        span_of_expression(&folder.json("analyze shader.wgsl"), "v + 1.0"),
        json!(["common.wgsl", 2, 10])
    );
}

#[test]
fn naga_oil_imports_keep_names_and_columns() {
    let library = "#define_import_path kit::tone\n@group(#{GROUP}) @binding(0) var<uniform> gain: f32;\nstruct Pair { gain: f32 }\n\
        fn lift(v: f32) -> f32 {\n#ifdef BRIGHT\n  let gain = gain * 2.0;\n#endif\n  return Pair(gain).gain * sqrt(v);\n}\nfn broken() { nonsense(); }";
    let root = fragment(
        "#import kit::tone::{lift as raise}\n#import \"shaders/half.wgsl\"::HALF\nfn lift() -> f32 { return 4.0; }",
        "vec4f(raise(lift()) * HALF)",
    );
    let folder = Folder::new()
        .and("assets/shaders/a.wgsl", root)
        .and("assets/shaders/half.wgsl", "const HALF = 0.5;")
        .and("assets/lib/anything.wgsl", library);
    let pixel = |options| {
        folder.json(&format!("run assets/shaders/a.wgsl -D GROUP=1 --set gain=3 --pixel 0,0 {options}"))["pixel"].take()
    };
    assert_close(&pixel(""), &[3.0; 4]);
    assert_close(&pixel("-D BRIGHT"), &[6.0; 4]);
    let report = folder.json("analyze assets/shaders/a.wgsl -D GROUP=1");
    assert_eq!(span_of_expression(&report, "sqrt(v)"), json!(["assets/lib/anything.wgsl", 8, 28]));
    assert_eq!(span_of_expression(&report, "raise(lift())"), json!(["assets/shaders/a.wgsl", 4, 87]));

    folder.write("assets/shaders/a.wgsl", "#import kit::absent::thing\nfn f() { thing(); }");
    let missing = folder.failure("check assets/shaders/a.wgsl", 1);
    assert_says(&missing, "import", "kit::absent");
    assert_eq!(missing["span"]["line"], 2);
}

#[test]
fn a_bevy_project_finds_the_crate_that_it_has_locked() {
    let folder = Folder::new()
        .and("game/Cargo.lock", "[[package]]\nname = \"bevy_pbr\"\nversion = \"0.1.2\"\n")
        .and("cargo/registry/src/any/bevy_pbr-0.1.2/src/render/io.wgsl", "#define_import_path bevy_pbr::io\n#ifdef VERTEX_COLORS\nconst GROUP: i32 = #{MATERIAL_BIND_GROUP};\n#endif")
        .and("game/assets/a.wgsl", fragment("#import bevy_pbr::io", "vec4f(f32(io::GROUP) / 6.0)"));
    let output = folder
        .command("run game/assets/a.wgsl --size 1x1 -o out.png")
        .env("CARGO_HOME", folder.path("cargo"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(image::open(folder.path("out.png")).unwrap().into_rgba8()[(0, 0)].0, [188, 188, 188, 255]);
}

#[test]
fn wesl_imports_conditions_and_constants() {
    let root = fragment(
        "import package::util::tone::{lift as raise};\nimport super::near::ONE;",
        "vec4f(raise(4.0) + ONE + f32(constants::EXTRA))",
    );
    let library = "@if(BRIGHT) const GAIN = 10.0;\n@else const GAIN = 1.0;\nfn lift(v: f32) -> f32 {\n  return   GAIN*sqrt( v );\n}";
    let folder = Folder::new()
        .and("s/fx/a.wesl", root)
        .and("s/fx/near.wgsl", "const ONE = 1.0;")
        .and("s/util/tone.wesl", library)
        .and("wesl.toml", "root = 's'");
    assert_close(&folder.json("run s/fx/a.wesl -D EXTRA=5 --pixel 0,0")["pixel"], &[8.0; 4]);
    assert_close(&folder.json("run s/fx/a.wesl -D EXTRA=0 -D BRIGHT --pixel 0,0")["pixel"], &[21.0; 4]);
    assert_eq!(
        span_of_expression(&folder.json("analyze s/fx/a.wesl -D EXTRA=0"), "sqrt( v )"),
        json!(["s/util/tone.wesl", 4, 17])
    );

    folder.write("s/util/tone.wesl", library.replace("sqrt", "squirt"));
    let error = folder.failure("check s/fx/a.wesl -D EXTRA=0", 1);
    assert_eq!((&error["span"]["file"], &error["span"]["line"]), (&json!("s/util/tone.wesl"), &json!(4)));
}

#[test]
fn wesl_conditions_may_hold_several_declarations() {
    let choices = "@if(A && !(B || C)) { const X = 1.0; const Y = 2.0; } @elif(B) { @if(C) const X = 3.0; @else const X = 4.0; const Y = X; } @else { const X = 5.0; const Y = 6.0; }";
    let folder = Folder::new().and("a.wesl", fragment(choices, "vec4f(X, Y, 0.0, 1.0)"));
    for (defines, x, y) in
        [("-D A", 1.0, 2.0), ("-D A -D B", 4.0, 4.0), ("-D B -D C", 3.0, 3.0), ("", 5.0, 6.0)]
    {
        assert_close(&folder.json(&format!("run a.wesl --pixel 0,0 {defines}"))["pixel"], &[x, y, 0.0, 1.0]);
    }
}

#[test]
fn push_constants_keep_their_old_name() {
    let folder = Folder::with(&fragment("var<push_constant> gain: f32;", "vec4f(gain)"));
    assert_close(&folder.run("--set gain=3 --pixel 0,0")["pixel"], &[3.0; 4]);
}
