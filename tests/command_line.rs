//! The commands' output and exit statuses.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, assert_says, fragment};

#[test]
fn ir_prints_the_tree() {
    insta::assert_snapshot!(Folder::case("halving.wgsl").text("ir halving.wgsl"));
}

#[test]
fn compact_ir_drops_what_no_entry_point_uses() {
    let folder = Folder::with(&fragment("var<private> spare: u32; fn idle() { spare = 1u; }", "at"));
    assert!(folder.text("ir shader.wgsl").contains("fn idle  // unused"));
    let compact = folder.text("ir shader.wgsl --compact");
    assert!(
        compact.contains("fn paint") && !compact.contains("idle") && !compact.contains("spare"),
        "{compact}"
    );
}

#[test]
fn analysis_has_layouts_and_global_uses() {
    let types = Folder::case("padded-struct.wgsl").json("analyze padded-struct.wgsl")["types"].take();
    let layout = |name| {
        let ty = types.as_array().unwrap().iter().find(|ty| ty["name"] == name).unwrap();
        json!([
            ty["members"].as_array().unwrap().iter().map(|member| &member["offset"]).collect::<Vec<_>>(),
            ty["size"]
        ])
    };
    assert_eq!(layout("Wind"), json!([[0, 8, 16, 32], 48]));
    assert_eq!(layout("Warp"), json!([[0, 48, 64], 80]));

    let functions =
        Folder::case("unused-binding.wgsl").json("analyze unused-binding.wgsl")["functions"].take();
    assert_eq!(
        (&functions[1]["name"], &functions[1]["global_uses"]),
        (&json!("wipe"), &json!({"total": ["WRITE"]}))
    );
    assert_eq!(functions[2]["global_uses"], json!({"divisor": ["READ"], "total": ["READ", "WRITE"]}));
}

#[test]
fn the_cause_of_a_varying_call_is_named_in_the_caller() {
    let callee = "fn far(v: f32) -> f32 { let a = 1.0; let b = a + 2.0; var c = b; return c * c + v; }";
    let report = Folder::with(&fragment(callee, "vec4f(far(1.0))")).json("analyze shader.wgsl");
    let last = report["functions"][1]["expressions"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (&last["text"], &last["naga_non_uniform_cause"]),
        (&json!("vec4f(far(1.0))"), &json!("far(1.0)"))
    );
}

#[test]
fn ron_is_nagas_module_info() {
    let ron = Folder::case("negative-pow.wgsl").text("analyze negative-pow.wgsl --ron");
    assert!(ron.starts_with("(\n    type_flags: ["), "{ron}");
    assert_eq!(ron.matches("ref_count:").count(), 10);
}

#[test]
fn exit_statuses_tell_a_bad_shader_from_a_bad_call() {
    let folder = Folder::with("fn broken( {").and("good.wgsl", fragment("", "at"));
    for command in ["check", "ir", "spirv", "analyze", "run"] {
        assert_eq!(folder.failure(&format!("{command} shader.wgsl"), 1)["code"], "syntax");
        assert_says(&folder.failure(&format!("{command} absent.wgsl"), 2), "unreadable", "absent.wgsl");
    }
    for wrong in [
        "run good.wgsl --size 0x4",
        "run good.wgsl --pixel 600,0",
        "run good.wgsl --adapter none-such",
        "absent.wgsl",
    ] {
        assert_eq!(folder.output(wrong).status.code(), Some(2), "{wrong}");
    }
    let without_display =
        folder.command("good.wgsl").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert_eq!(without_display.status.code(), Some(2));
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let body = "x = x * 1.5 + 2.0;\n".repeat(5000);
    let folder = Folder::with(&format!("fn f() {{ var x = 1.0; {body} }}"));
    for command in ["ir", "spirv", "analyze", "analyze --json", "analyze --csv", "spirv --json"] {
        let mut child =
            folder.command(&format!("{command} shader.wgsl")).stdout(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(child.wait().unwrap().code(), Some(0), "{command}");
    }
}

#[test]
fn a_shader_is_never_overwritten() {
    let source = fragment("", "at");
    let folder = Folder::with(&source);
    assert_eq!(folder.output("spirv shader.wgsl -o ./shader.wgsl").status.code(), Some(2));
    assert_eq!(std::fs::read_to_string(folder.path("shader.wgsl")).unwrap(), source);
}
