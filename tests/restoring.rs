//! What the window brings back at its next start.

use egui::{Key, Modifiers};
use shaderscope_ui::Launch;

use crate::support::{Folder, fragment};
use crate::window::{SHADER, Window};

fn with_an_edited_gain() -> (Folder, Window) {
    let folder = Folder::with(&fragment("@group(0) @binding(0) var<uniform> gain: f32;", "vec4f(gain)"));
    let mut window = Window::on(&folder);
    window.type_into(egui::Role::SpinButton, "gain", "3.5");
    (folder, window)
}

#[test]
fn files_layout_and_unsaved_inputs_come_back() {
    let (folder, mut window) = with_an_edited_gain();
    window.command("Layout: preview");
    let mut window = Window::start(Launch::default(), window.close());
    window.point_at_the_picture();
    window.find("3.5  3.5  3.5  3.5");
    assert!(window.matching("IR: ").is_none() && !folder.path("shader.wgsl.scene.toml").exists());
    window.command("Revert");
    window.point_at_the_picture();
    window.find("1.0  1.0  1.0  1.0");
}

#[test]
fn a_scene_file_that_changed_meanwhile_wins_over_unsaved_inputs() {
    let (folder, window) = with_an_edited_gain();
    let stored = window.close();
    folder.write("shader.wgsl.scene.toml", "version = 1\nset.gain = 4.5");
    let mut window = Window::start(Launch::default(), stored);
    window.point_at_the_picture();
    window.find("4.5  4.5  4.5  4.5");
}

#[test]
fn a_typed_path_opens_and_a_closed_file_stays_among_the_recent() {
    let folder = Folder::with(SHADER);
    let mut window = Window::open(Vec::new());
    window.type_into(egui::Role::TextInput, "Path to open", folder.path("shader.wgsl").to_str().unwrap());
    window.find("IR: let ring");
    window.press(Modifiers::COMMAND, Key::W);
    window.find("Source: // Open water");

    let mut window = Window::start(Launch::default(), window.close());
    window.find("Source: // Open water");
    window.click("shader.wgsl");
    window.find("IR: let ring");
}
