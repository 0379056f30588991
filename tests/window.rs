//! The window, driven through its accessibility tree.

use std::path::PathBuf;

use egui::accesskit::Toggled;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use shaderscope_ui::{App, Launch};

use crate::assets::ASSETS;
use crate::support::{Folder, fragment, wait_for};

pub(crate) const SHADER: &str = "@fragment
fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let wave = sin(at.x);
    let ring = sqrt(at.y);
    return vec4f(wave, ring, wave, 1.0);
}";

pub(crate) struct Window(pub(crate) Harness<'static, App>);

#[derive(Default)]
pub(crate) struct Stored(std::collections::HashMap<String, String>);

impl eframe::Storage for Stored {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

fn is_selected(node: &Node) -> bool {
    node.accesskit_node().is_selected() == Some(true)
        || node.accesskit_node().toggled() == Some(Toggled::True)
}

impl Window {
    pub(crate) fn open(paths: Vec<PathBuf>) -> Self {
        Self::launch(Launch { paths, ..Launch::default() })
    }

    pub(crate) fn launch(launch: Launch) -> Self {
        Self::start(launch, Stored::default())
    }

    pub(crate) fn start(launch: Launch, stored: Stored) -> Self {
        shaderscope_inspect::helper::use_program(env!("CARGO_BIN_EXE_shaderscope").into());
        let mut window = Self(Harness::builder().with_size(vec2(1600.0, 1000.0)).build_eframe(|creation| {
            creation.storage = Some(Box::leak(Box::new(stored)));
            App::new(creation, launch, ASSETS).unwrap()
        }));
        window.find("Source");
        window
    }

    /// What it leaves for the next start.
    pub(crate) fn close(mut self) -> Stored {
        let mut stored = Stored::default();
        eframe::App::save(self.0.state_mut(), &mut stored);
        stored
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(4);
    }

    /// Into whatever has the keyboard.
    pub(crate) fn write(&mut self, text: &str) {
        self.0.event(egui::Event::Text(text.to_owned()));
        self.0.run_steps(3);
    }

    pub(crate) fn enter(&mut self, text: &str) {
        self.write(text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Chooses it from the palette.
    pub(crate) fn command(&mut self, name: &str) {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
        self.enter(name);
    }

    pub(crate) fn on(folder: &Folder) -> Self {
        Self::open(vec![folder.path("shader.wgsl")])
    }

    pub(crate) fn matching<'a>(&'a self, text: &'a str) -> Option<Node<'a>> {
        let has_text = move |node: &egui_kittest::kittest::AccessKitNode| {
            node.label().or(node.value()).is_some_and(|label| label.contains(text))
        };
        let exact = self.0.query_all_by_label(text).next();
        exact.or_else(|| self.0.query_all_by(has_text).next())
    }

    #[track_caller]
    pub(crate) fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        wait_for(what, || {
            self.0.step();
            holds(self).then_some(())
        });
    }

    #[track_caller]
    pub(crate) fn find<'a>(&'a mut self, text: &'a str) -> Node<'a> {
        self.until(text, |window| window.matching(text).is_some());
        self.matching(text).unwrap()
    }

    #[track_caller]
    pub(crate) fn click(&mut self, text: &str) {
        self.find(text);
        // A menu or a table takes a frame to settle.
        self.0.run_steps(2);
        self.find(text).click();
        self.0.run_steps(3);
    }

    /// Clicks `word` in the row of a code pane that holds `row`.
    #[track_caller]
    pub(crate) fn click_word(&mut self, row: &str, word: &str) {
        let node = self.find(row);
        let (rect, label) = (node.rect(), node.accesskit_node().label().unwrap());
        let column = label.split_once(": ").unwrap().1.rfind(word).unwrap();
        let width = self.0.ctx.fonts_mut(|fonts| fonts.glyph_width(&egui::FontId::monospace(12.0), '0'));
        let position = rect.left_center() + vec2((column as f32 + 0.5) * width, 0.0);

        self.0.hover_at(position);
        self.0.drag_at(position);
        self.0.drop_at(position);
        // Long enough that the next click is no double click.
        self.0.run_steps(4);
    }

    /// What a button puts on the clipboard.
    #[track_caller]
    pub(crate) fn copied_by(&mut self, button: &str) -> String {
        self.find(button).click_accesskit();
        self.clipboard()
    }

    #[track_caller]
    pub(crate) fn clipboard(&mut self) -> String {
        wait_for("the clipboard", || {
            self.0.step();
            self.0.output().platform_output.commands.iter().find_map(|command| match command {
                egui::OutputCommand::CopyText(text) => Some(text.clone()),
                _ => None,
            })
        })
    }

    /// The first selected row of a pane.
    pub(crate) fn selected(&self, pane: &str) -> String {
        let prefix = format!("{pane}: ");
        let label = self
            .0
            .query_all_by_label_contains(&prefix)
            .find(is_selected)
            .and_then(|node| node.accesskit_node().label());
        label.map_or(String::new(), |label| label[prefix.len()..].trim().to_owned())
    }

    #[track_caller]
    fn assert_selected(&self, source: &str, ir: &str, spirv: &str, expression: &str) {
        let found = ["Source", "IR", "SPIR-V", "Expressions"].map(|pane| self.selected(pane));
        assert!(
            found[0].contains(source)
                && found[1].contains(ir)
                && found[2].contains(spirv)
                && found[3] == expression,
            "{found:#?}"
        );
    }

    pub(crate) fn point_at_the_picture(&mut self) {
        let middle = self.find("Picture").rect().center();
        self.0.hover_at(middle);
    }

    pub(crate) fn type_into(&mut self, role: egui::Role, label: &str, text: &str) {
        self.until(label, |window| window.0.query_by_role_and_label(role, label).is_some());
        self.0.get_by_role_and_label(role, label).click();
        self.0.run_steps(3);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.to_owned()));
        self.0.key_press(Key::Enter);
        self.0.run_steps(4);
    }
}

#[test]
fn with_no_file_all_five_panes_show_an_example() {
    let mut window = Window::open(Vec::new());
    for content in
        ["Source: // Open water", "IR: Functions", "SPIR-V: Function sky", "Expressions: ", "Picture"]
    {
        window.find(content);
    }
}

#[test]
fn a_click_in_any_pane_selects_in_all() {
    let folder = Folder::with(SHADER);
    let mut window = Window::on(&folder);
    window.click_word("let wave = sin", "sin");
    window.assert_selected("let wave", "Math sin", " Sin ", "sin(at.x)");
    window.click_word("IR: let ring", "Math");
    window.assert_selected("let ring", "Math sqrt", " Sqrt ", "sqrt(at.y)");
    window.click_word("OpCompositeConstruct", "OpComposite");
    window.assert_selected("return", "Compose", "OpCompositeConstruct", "vec4f(wave, ring, wave, 1.0)");
    window.click("Expressions: at.y");
    window.assert_selected("let ring", "AccessIndex .y", "OpCompositeExtract", "at.y");
    window.click_word("return vec4f", "wave");
    window.assert_selected("return", "Math sin", " Sin ", "sin(at.x)");
}

#[test]
fn panes_scroll_and_unfold_to_the_selection() {
    let filler: String =
        (0..200).map(|n| format!("fn g{n}(x: f32) -> f32 {{ return x * {n}.5; }}\n")).collect();
    let folder = Folder::with(&(filler + SHADER));
    let mut window = Window::on(&folder);
    window.type_into(egui::Role::TextInput, "Filter", "sqrt");
    window.click("Expressions: sqrt(at.y)");
    window.assert_selected("let ring", "Math sqrt", " Sqrt ", "sqrt(at.y)");

    window.click_word("OpExtInst %float %1 Sqrt", "%float");
    assert_eq!(window.selected("SPIR-V"), "%float = OpTypeFloat 32");
    window.click("Back");
    assert!(window.selected("SPIR-V").contains("Sqrt"));
}

#[test]
fn a_long_table_keeps_its_filter_and_order_through_a_reload() {
    let source = |last: &str| {
        let filler = (0..600).map(|n| format!("fn g{n}(x: f32) -> f32 {{ return x * {n}.5; }}\n"));
        filler.collect::<String>() + &SHADER.replace("at.y", last)
    };
    let folder = Folder::with(&source("at.y"));
    let mut window = Window::on(&folder);
    window.type_into(egui::Role::TextInput, "Filter", "sqrt");
    window.find("Expressions: sqrt(at.y)");
    folder.write("shader.wgsl", source("at.w"));
    window.find("Expressions: sqrt(at.w)");
    assert!(window.matching("Expressions: x").is_none());

    window.type_into(egui::Role::TextInput, "Filter", "x");
    window.find("Expressions: x * 0.5");
    (0..2).for_each(|_| window.click("Sort by Expression"));
    window.find("Expressions: x * 99.5");
}

#[test]
fn a_bad_save_keeps_the_last_result_and_the_selection() {
    let folder = Folder::with(SHADER);
    let mut window = Window::on(&folder);
    window.click_word("let ring = sqrt", "sqrt");
    folder.write("shader.wgsl", SHADER.replace("sin(", "sine("));
    window.find("Stale");
    window.find("Source: No definition in scope");
    assert!(window.selected("IR").contains("Math sqrt"));
    window.click("Problems");
    window.click("shader.wgsl:3:16");

    folder.write("shader.wgsl", format!("fn added() {{}}\n{SHADER}"));
    window.find("IR: fn added");
    window.click("Expressions");
    assert!(window.matching("Stale").is_none());
    window.assert_selected("let ring", "Math sqrt", " Sqrt ", "sqrt(at.y)");
}

#[test]
fn folds_and_the_unused_filter_survive_a_reload() {
    let folder = Folder::with(&format!("fn idle() {{}}\n{SHADER}"));
    let mut window = Window::on(&folder);
    window.click("Fold let wave");
    window.click("Hide what no entry point uses");
    folder.write("shader.wgsl", format!("fn idle() {{}}\n{}", SHADER.replace("sqrt", "log")));
    window.find("Math log");
    assert!(window.matching("IR: AccessIndex .x").is_none() && window.matching("IR: fn idle").is_none());
    window.find("IR: AccessIndex .y");
}

#[test]
fn time_pauses_steps_and_survives_a_reload() {
    let source = |green| {
        fragment(
            "@group(0) @binding(0) var<uniform> time: f32;",
            &format!("vec4f(round(time * 60.0), {green}, 0.0, 1.0)"),
        )
    };
    let folder = Folder::with(&source("0.25"));
    let mut window = Window::on(&folder);
    window.find("Time");
    for control in ["Play or pause", "Reset time and state", "Step one frame", "Step one frame"] {
        window.click(control);
    }
    window.point_at_the_picture();
    window.find("  2.0  0.25  0.0  1.0");
    folder.write("shader.wgsl", source("0.75"));
    window.find("  2.0  0.75  0.0  1.0");
}

#[test]
fn an_edited_input_survives_reloads_and_is_saved_only_on_request() {
    let source = |members: &str| {
        fragment(
            &format!("struct P {{ {members} }} @group(0) @binding(0) var<uniform> p: P;"),
            "vec4f(p.gain)",
        )
    };
    let folder = Folder::with(&source("gain: f32, spare: f32"));
    let mut window = Window::on(&folder);
    window.type_into(egui::Role::SpinButton, "p.gain", "3.5");
    folder.write("shader.wgsl", source("moved: vec4f, gain: f32"));
    window.find("p.moved");
    window.point_at_the_picture();
    window.find("3.5  3.5  3.5  3.5");

    let scene = folder.path("shader.wgsl.scene.toml");
    assert!(!scene.exists());
    window.click("Save scene");
    assert_eq!(folder.run("--pixel 0,0")["pixel"][0], 3.5);
    folder.write("shader.wgsl.scene.toml", std::fs::read_to_string(scene).unwrap().replace("3.5", "4.5"));
    window.point_at_the_picture();
    window.find("4.5  4.5  4.5  4.5");
}

#[test]
fn a_data_file_is_watched_and_buffers_are_tables() {
    let folder = Folder::with("@group(0) @binding(0) var<storage, read_write> ids: array<u32>; @compute @workgroup_size(1) fn main() { ids[1] *= 2u; }")
        .and("ids.json", "[1, 21]")
        .and("shader.wgsl.scene.toml", "version = 1\nbuffers.ids = 'ids.json'");
    let mut window = Window::on(&folder);
    window.find("Element 1: 42");
    folder.write("ids.json", "[1, 50, 7]");
    window.find("Element 1: 100");
    window.find("Plot from 1 to 100");
}

#[test]
fn a_folder_is_a_list_with_each_files_state() {
    let folder = Folder::new().and("src/a.wgsl", SHADER).and("src/b.wgsl", "fn broken(");
    let mut window = Window::open(vec![folder.path("src")]);
    window.click("File b.wgsl, has errors");
    window.find("Source: fn broken(");
    folder.write("src/b.wgsl", "fn mended() {}");
    window.find("IR: fn mended");
}

#[test]
fn a_closed_pane_comes_back() {
    let folder = Folder::with(SHADER);
    let mut window = Window::on(&folder);
    for is_open in [false, true] {
        window.click("Panes");
        window.0.get_by_role_and_label(egui::Role::CheckBox, "IR").click();
        window.until("the pane", |window| window.matching("IR: ").is_some() == is_open);
        window.0.key_press(Key::Escape);
    }
}

#[test]
fn glsl_has_a_tree_file_tabs_defines_and_translations() {
    let shader = "#version 450\n#include \"tone.glsl\"\nlayout(location = 0) out vec4 colour;\nvoid main() {\n  colour = vec4(tone(2.0));\n}";
    let included =
        "float tone(float level) {\n#ifdef DARK\n  level = log(level);\n#endif\n  return sqrt(level);\n}";
    let folder = Folder::new().and("a.frag", shader).and("tone.glsl", included);
    let mut window = Window::open(vec![folder.path("a.frag")]);
    window.click_word(" Sqrt ", "Sqrt");
    assert_eq!(window.selected("Source"), "return sqrt(level);");
    window.click("AST");
    window.click_word("AST: move second child", "move");
    assert_eq!(window.selected("Source"), "colour = vec4(tone(2.0));");

    window.click("Options");
    window.click("DARK");
    window.find(" Log ");
    window.click("Translation");
    window.find("metal::log");
}

#[test]
fn an_unknown_name_offers_the_file_that_defines_it() {
    let folder = Folder::with(&fragment("", "vec4f(LEVEL)")).and("common.wgsl", "const LEVEL = 0.25;");
    let mut window = Window::on(&folder);
    window.click("Problems");
    window.click("Prepend common.wgsl");
    window.point_at_the_picture();
    window.find("0.25  0.25  0.25  0.25");
}

#[test]
fn an_hlsl_buffer_goes_by_its_own_name() {
    let shader =
        "RWStructuredBuffer<uint> ids; [numthreads(1, 1, 1)] void main() { ids[0] = 7 + ids[1] * 0; }";
    let folder = Folder::new().and("a.hlsl", shader);
    let mut window = Window::open(vec![folder.path("a.hlsl")]);
    window.find("Element 0: 7");
    window.command("Layout: preview");
    window.command("Show Inputs");
    window.0.input_mut().events.push(egui::Event::Copy);
    assert!(window.clipboard().starts_with("ids\tarray<u32"));
    assert!(window.0.query_by_label("ids.@data").is_none());
}
