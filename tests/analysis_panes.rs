//! The panes for memory, interfaces, counts and changes.

use crate::support::{Folder, fragment};
use crate::window::Window;

#[test]
fn a_layout_is_copied_as_the_command_prints_it() {
    let folder = Folder::case("std140.frag");
    let mut window = Window::open(vec![folder.path("std140.frag")]);
    window.click("Memory");
    window.find("Memory: bands: array<f32, 3>  stride 16 at 16");
    window.find("Memory: padding at 68");
    assert_eq!(window.copied_by("Copy as Rust: Fog"), folder.text("analyze std140.frag --structs rust"));
}

#[test]
fn a_call_in_the_interface_leads_to_its_function() {
    let folder = Folder::case("unused-binding.wgsl");
    let mut window = Window::open(vec![folder.path("unused-binding.wgsl")]);
    window.click("Interface");
    window.click_word("divisor: i32  uniform, read  through wrap", "wrap");
    assert!(window.selected("IR").contains("fn wrap"));
}

#[test]
fn a_count_in_the_gutter_selects_its_instructions() {
    let folder = Folder::with(&fragment("fn wave(x: f32) -> f32 { return sin(x); }", "at * wave(at.x)"));
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    window.click("Line 1: 1 transcendental");
    assert!(window.selected("SPIR-V").contains(" Sin "));
    window.click("Cost");
    window.find("Transcendental of paint: 1");
    window.click("By line");
    window.find("Total of fn wave(x: f32) -> f32 { return sin(x); }: 1");
}

#[test]
fn a_save_is_compared_with_the_previous_or_the_pinned_revision() {
    let shader = |red: &str| fragment("", &format!("vec4f({red}, 0.0, 0.0, 1.0)"));
    let folder = Folder::with(&shader("0.25"));
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    window.click("Changes");
    window.find("No earlier revision");
    window.find("Picture");

    folder.write("shader.wgsl", shader("0.25 + 0.5 * step(at.x, 1.0)"));
    window.find("Changes: Function paint  changed");
    window.find("median of 15 frames");
    window.click("Difference between the pictures");
    window.find("pixels differ from the previous revision, by up to 0.5");

    window.click("Pin or unpin this revision");
    folder.write("shader.wgsl", shader("0.25 + 0.75 * step(at.x, 1.0)"));
    window.find("from the pinned revision, by up to 0.25");
    folder.write("shader.wgsl", shader("0.25 + 0.5 * step(at.x,   1.0)"));
    window.find("No change in the SPIR-V");
    window.find("No pixel differs from the pinned revision");
    window.find("Same instruction count since the pin");
}

#[test]
fn two_simulations_are_compared_after_the_same_number_of_frames() {
    let life = include_str!("../assets/examples/life.wgsl");
    let folder = Folder::with(life);
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    window.find("Picture");
    window.click("Play or pause");
    folder.write("shader.wgsl", format!("{life}\nfn added() {{}}"));
    window.find("Same instruction count");
    (0..3).for_each(|_| window.click("Step one frame"));
    window.click("Difference between the pictures");
    window.find("No pixel differs from the previous revision");
}

#[test]
fn a_compute_shader_is_timed_too() {
    let shader = |step: u32| {
        format!(
            "@group(0) @binding(0) var<storage, read_write> total: u32;
            @compute @workgroup_size(1) fn add() {{ total += {step}u; }}"
        )
    };
    let folder = Folder::with(&shader(4001));
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    window.click("Changes");
    window.find("No earlier revision");
    folder.write("shader.wgsl", shader(7003));
    window.find("median of 15 frames");
    window.find("Changes: + ");
}
