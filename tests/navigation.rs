//! Getting about in the window: the palette, find, the keyboard, layouts and the gallery.

use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::assets::ASSETS;
use crate::support::{Folder, fragment};
use crate::window::{SHADER, Window};

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;

fn after_200_functions() -> Folder {
    let filler: String =
        (0..200).map(|n| format!("fn g{n}(x: f32) -> f32 {{ return x * {n}.5; }}\n")).collect();
    Folder::with(&(filler + SHADER))
}

fn go_to(window: &mut Window, typed: &str, entry: &str) {
    window.press(CTRL, Key::G);
    window.write(typed);
    window.until(entry, |window| window.0.query_by_role_and_label(egui::Role::ListItem, entry).is_some());
    window.press(NONE, Key::Enter);
}

#[test]
fn a_symbol_a_line_or_an_id_is_gone_to_and_there_is_a_way_back() {
    let folder = after_200_functions();
    let mut window = Window::on(&folder);
    window.find("IR: ");
    go_to(&mut window, "rin", "ring");
    assert_eq!(window.selected("Expressions"), "sqrt(at.y)");
    go_to(&mut window, "203:16", "Line 203:16");
    assert_eq!(window.selected("Expressions"), "sin(at.x)");
    go_to(&mut window, "%1", "%1");
    assert!(window.selected("SPIR-V").starts_with("%1 = OpExtInstImport"));

    (0..2).for_each(|_| window.press(Modifiers::ALT, Key::ArrowLeft));
    assert_eq!(window.selected("Expressions"), "sqrt(at.y)");
    window.press(Modifiers::ALT, Key::ArrowRight);
    assert_eq!(window.selected("Expressions"), "sin(at.x)");
}

#[test]
fn find_reaches_rows_that_are_folded_or_far_away() {
    let folder = after_200_functions();
    let mut window = Window::on(&folder);
    window.find("IR: ");
    for (pane, typed, row) in [
        ("Source", "SQRT", "Source:     let ring"),
        ("IR", "math sqrt", "IR: let ring"),
        ("SPIR-V", "OpCapability", "OpCapability Shader"),
        ("Expressions", "x * 150.5", "Expressions: x * 150.5"),
        ("Functions", "g170", "Functions: g170"),
    ] {
        window.command(&format!("Show {pane}"));
        assert!(window.matching(row).is_none(), "{row}");
        window.press(CTRL, Key::F);
        window.write(typed);
        window.find(row);
        window.find("1 of ");
        window.press(NONE, Key::Escape);
    }
}

#[test]
fn find_steps_through_its_matches_and_works_in_forms() {
    let folder = Folder::with(&fragment("@group(0) @binding(0) var<uniform> gain: f32;", "vec4f(gain)"));
    let mut window = Window::on(&folder);
    window.find("gain");
    window.press(CTRL, Key::F);
    window.write("gain");
    for tally in ["1 of 2", "2 of 2", "1 of 2"] {
        window.find(tally);
        window.press(NONE, Key::Enter);
    }
    window.press(CTRL, Key::Num6);
    window.press(CTRL, Key::F);
    window.find("1 of 1");
    window.write("loss");
    window.find("No match");
}

#[test]
fn keys_alone_select_in_the_source_and_in_a_table() {
    let folder = Folder::with(SHADER);
    let mut window = Window::on(&folder);
    window.find("IR: ");
    for key in [Key::ArrowDown; 2].into_iter().chain([Key::ArrowRight; 4]).chain([Key::Enter]) {
        window.press(NONE, key);
    }
    assert_eq!(window.selected("Expressions"), "sin(at.x)");
    window.press(CTRL, Key::Num4);
    window.press(NONE, Key::ArrowDown);
    assert_eq!(window.selected("Source"), "let ring = sqrt(at.y);");
}

#[test]
fn each_preset_shows_its_panes_in_a_wide_and_in_a_narrow_window() {
    let folder = Folder::with(SHADER);
    let mut window = Window::on(&folder);
    for width in [1600.0, 700.0] {
        window.0.set_size(vec2(width, 800.0));
        window.0.run_steps(2);
        for (preset, shown, hidden) in [("preview", "Picture", "IR: "), ("compiler", "IR: ", "Picture")] {
            window.command(&format!("Layout: {preset}"));
            assert!(window.find(shown).rect().right() <= width);
            assert!(window.matching(hidden).is_none(), "{hidden} in {preset} at {width}");
        }
    }
}

#[test]
fn every_control_of_every_pane_has_a_name() {
    use egui::Role::{Button, CheckBox, ColorWell, ComboBox, Link, Slider, SpinButton, Tab, TextInput};
    let mut window = Window::open(Vec::new());
    window.click("Example glaze.wgsl");
    window.find("glaze.shininess");
    let panes: Vec<_> =
        window.0.query_all_by_role(Tab).filter_map(|tab| tab.accesskit_node().label()).collect();
    assert!(panes.len() > 15, "{panes:?}");
    for pane in panes {
        window.command(&format!("Show {pane}"));
        let is_private_use = |letter: char| ('\u{e000}'..='\u{f8ff}').contains(&letter);
        let lacks_a_name = |node: &egui_kittest::kittest::AccessKitNode| {
            matches!(
                node.role(),
                Button | CheckBox | ComboBox | TextInput | SpinButton | Slider | Link | ColorWell
            ) && node.label().unwrap_or_default().replace(is_private_use, "").trim().is_empty()
        };
        let nameless: Vec<_> = window.0.query_all_by(lacks_a_name).collect();
        assert!(nameless.is_empty(), "{pane}: {nameless:#?}");
    }
}

#[test]
fn every_example_of_the_gallery_opens_and_runs() {
    let mut window = Window::open(Vec::new());
    for example in ASSETS.examples {
        window.click(&format!("Example {}", example.name));
        window.find(&format!("Source: {}", &example.files[0].1[..12]));
        window.find(match example.name {
            "barrier.wgsl" => "Divergent barrier",
            "prefix-sum.wgsl" => "Element 1: ",
            _ => "Picture",
        });
    }
}

#[test]
fn tab_reaches_the_menus_the_panes_and_their_controls() {
    let folder = Folder::with(SHADER);
    let mut window = Window::on(&folder);
    window.find("Expressions: ");
    let is_focused = |window: &Window, label| window.matching(label).is_some_and(|node| node.is_focused());
    for label in ["File", "Go", "SPIR-V pane", "Sort by Expression"] {
        let reached = (0..200).any(|_| {
            window.press(NONE, Key::Tab);
            is_focused(&window, label)
        });
        assert!(reached, "{label}");
    }
    window.press(NONE, Key::Enter);
    window.press(CTRL, Key::Num4);
    window.press(NONE, Key::End);
    assert_eq!(window.selected("Expressions"), "vec4f(wave, ring, wave, 1.0)");
    window.press(NONE, Key::Home);
    window.until("the sorted table", |window| window.selected("Expressions") == "1.0");
}

#[test]
fn text_size_and_always_on_top_reach_the_window() {
    let mut window = Window::open(Vec::new());
    window.press(CTRL, Key::Equals);
    assert!(window.0.ctx.zoom_factor() > 1.0);
    window.press(CTRL, Key::Num0);
    assert_eq!(window.0.ctx.zoom_factor(), 1.0);
    window.click("View");
    window.find("Always on top").click_accesskit();
    let on_top = egui::ViewportCommand::WindowLevel(egui::WindowLevel::AlwaysOnTop);
    window.until("the window's level", |window| {
        window.0.output().viewport_output.values().any(|viewport| viewport.commands.contains(&on_top))
    });
}
