//! From a place in the source to its node and its instructions, and back.

use std::path::Path;

use shaderscope_inspect::ir::Node;
use shaderscope_inspect::spirv::IdStyle;
use shaderscope_inspect::{InMemory, Inspection, Options, Row, Selection, TextRange, inspect};

/// `$0` marks the click.
fn click(marked: &str) -> (Inspection, Selection) {
    let offset = marked.find("$0").unwrap();
    let inspection = compile(&marked.replace("$0", ""));
    let selection =
        Selection::of_text(&inspection, TextRange::new(offset, offset + 1)).expect("something is there");
    (inspection, selection)
}

fn compile(source: &str) -> Inspection {
    let inspection =
        inspect(Path::new("a.wgsl"), &Options::default(), &InMemory::default().with("a.wgsl", source));
    assert_eq!(inspection.diagnostics, []);
    inspection
}

#[track_caller]
fn check(body: &str, text: &str, opcodes: &str) {
    let (inspection, selection) = click(&format!(
        "struct Lamp {{ tone: vec3f, gain: f32 }}
         @group(0) @binding(0) var<uniform> lamps: array<Lamp, 2>;
         @group(0) @binding(1) var<storage, read_write> hits: atomic<u32>;
         @group(0) @binding(2) var image: texture_storage_2d<r32float, write>;
         const HALF = 0.5;
         fn twice(v: f32) -> f32 {{ return v + v; }}
         fn f(a: f32, v: vec3f, n: u32) {{ {body} }}"
    ));
    let opcode = |&index: &u32| {
        let mut row = Row::default();
        inspection.listing().unwrap().write_instruction(index as usize, IdStyle::Raw, 0, &mut row);
        row.text.split(' ').find(|word| word.starts_with("Op")).unwrap().to_owned()
    };
    let found: Vec<_> = selection.instructions.iter().map(opcode).collect();
    assert_eq!((&*inspection.text(selection.node.unwrap()), &*found.join(" ")), (text, opcodes));
}

#[test]
fn a_click_finds_the_whole_expression_and_only_its_instructions() {
    check("let r = $0sqrt(a * a) + 1.0;", "sqrt(a * a)", "OpExtInst");
    check("let r = sqrt(a $0* a) + 1.0;", "a * a", "OpFMul");
    check("let r = (a + 1.0) $0/ (a - 1.0);", "(a + 1.0) / (a - 1.0)", "OpFDiv");
    check("let r = $0twice(a) * 3.0;", "twice(a)", "OpFunctionCall");
    check("let r = v.$0zy;", "v.zy", "OpVectorShuffle");
    check("let r = lamps[n].$0gain;", "lamps[n].gain", "OpAccessChain OpLoad");
    check("let r = $0vec2<f32>(a, a);", "vec2<f32>(a, a)", "OpCompositeConstruct");
    check("let r = $0bitcast<u32>(a) >> 2u;", "bitcast<u32>(a)", "OpBitcast");
    check("let r = n < 2u $0|| n > 4u;", "n < 2u || n > 4u", "OpLoad");
    check("let r = $0atomicAdd(&hits, n);", "atomicAdd(&hits, n)", "OpAtomicIAdd");
    check("let r = $0atomicLoad(&hits);", "atomicLoad(&hits)", "OpAtomicLoad");
    check(
        "$0textureStore(image, vec2u(n), vec4f(a));",
        "textureStore(image, vec2u(n), vec4f(a))",
        "OpImageWrite",
    );
}

#[test]
fn constants_link_to_where_they_are_hoisted() {
    check("let r = a * $02.5;", "2.5", "OpConstant");
    check("let r = a * (1.0 $0+ 2.0);", "1.0 + 2.0", "OpConstant");
    check("let r = a * $0HALF;", "HALF", "OpConstant");
    check("let r = v + $0vec3(1, 2, 3);", "vec3(1, 2, 3)", "OpConstantComposite");
}

#[test]
fn every_use_of_a_name_leads_to_its_value() {
    check("let r = a * a; let s = 1.0 - $0r;", "a * a", "OpFMul");
    check("let r = a * a; { let r = a - 2.0; _ = -$0r; }", "a - 2.0", "OpFSub");
    check("let r = a * a; { let r = a - 2.0; } _ = -$0r;", "a * a", "OpFMul");
    check("let r = 1.0 - $0a;", "a", "OpFunctionParameter");
    check("var x = a; x $0+= 2.0;", "x += 2.0", "OpFAdd");
    check("var x = v; let p = &x; let r = (*p).$0y;", "(*p).y", "OpAccessChain OpLoad");
}

#[test]
fn each_read_of_a_variable_is_its_own_load() {
    let source = "fn f() { var s = 0; for (var i = 0; i < 4; i += s) { s = s * i + i; } while s > 9 && s < 20 { s--; } }";
    let inspection = compile(source);
    let ir = inspection.ir.as_ref().unwrap();
    let is_load = |node: &&Node| matches!(node, Node::Expression(id) if matches!(id.get(&ir.module), shaderscope_inspect::naga::Expression::Load { .. }));
    let starts: Vec<_> = ir
        .numbering
        .nodes()
        .iter()
        .filter(is_load)
        .map(|&node| inspection.range(node).unwrap().start as usize)
        .collect();
    let at = |context: &str, offset| source.find(context).unwrap() + offset;
    let expected = [
        at("i < 4", 0),
        at("s * i", 0),
        at("i + i", 0),
        at("i + i", 4),
        at("i += s", 0),
        at("i += s", 5),
        at("s > 9", 0),
        at("s < 20", 0),
        at("s > 9", 0),
        at("s--", 0),
    ];
    assert_eq!(starts, expected);
}

#[test]
fn an_instruction_leads_back_to_its_text() {
    let (inspection, selection) = click("fn f(a: f32) -> f32 { return cos(a) * $0sin(a); }");
    let back = Selection::of_instruction(&inspection, selection.instruction.unwrap());
    assert_eq!(inspection.sources.slice(back.range.unwrap()), "sin(a)");
}

#[test]
fn a_selection_survives_edits_around_it_and_inside_it() {
    let (old, selection) = click("fn f(a: f32) -> f32 { return cos(a) + $0cos(a * 2.0); }");
    for (edited, expected) in [
        ("fn g() {}\nfn f(a: f32) -> f32 { let b = -a; return b + cos(a * 2.0); }", "cos(a * 2.0)"),
        ("fn f(a: f32) -> f32 { return cos(a) + cos(a * 3.25); }", "cos(a * 3.25)"),
    ] {
        let new = compile(edited);
        assert_eq!(new.text(selection.carry_over(&old, &new).unwrap().node.unwrap()), expected);
    }
}
