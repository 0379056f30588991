//! Values, maps, steps and faults in the window.

use egui::{Key, Modifiers};

use crate::support::Folder;
use crate::window::Window;

const SHADER: &str = "fn halve(v: f32) -> f32 {
    return v * 0.5;
}
@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var level = floor(at.x);
    for (var i = 0; i < 3; i++) {
        level = halve(level);
    }
    let root = sqrt(at.x - 2.0);
    return vec4f(level, root, 0.0, 1.0);
}";

fn pinned_at(folder: &Folder, x: &str) -> Window {
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    window.click("Picture");
    window.type_into(egui::Role::SpinButton, "Pinned x", x);
    window
}

#[test]
fn a_pinned_pixel_has_values_in_the_table_and_the_source_and_they_follow_a_save() {
    let folder = Folder::with(SHADER);
    let mut window = pinned_at(&folder, "40");
    window.click_word("return v * 0.5", "*");
    for text in ["Value of v * 0.5: 5.0", "level = 40.0", "Ran 3 times for pixel 40,", "Plot from 5 to 20"] {
        window.find(text);
    }
    folder.write("shader.wgsl", SHADER.replace("0.5", "0.25"));
    window.find("Value of v * 0.25: 0.625");
}

#[test]
fn stepping_goes_into_a_call_and_back() {
    let folder = Folder::with(SHADER);
    let mut window = pinned_at(&folder, "40");
    for (modifiers, place) in [
        (Modifiers::NONE, "paint:5"),
        (Modifiers::NONE, "paint:6"),
        (Modifiers::NONE, "paint:7"),
        (Modifiers::NONE, "halve:2"),
    ] {
        window.press(modifiers, Key::F10);
        window.find(place);
    }
    window.find("Value of v * 0.5: 20.0");
    window.press(Modifiers::SHIFT, Key::F10);
    window.find("Value of halve(level): not yet");
}

#[test]
fn the_selection_and_the_work_are_drawn() {
    let folder = Folder::with(SHADER);
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    window.click_word("for (var i", "<");
    window.click("Draw the selected expression");
    window.find("Light where true");
    window.press(Modifiers::NONE, Key::H);
    window.click("loop iterations");
    window.find("Histogram from 3 to 3");
}

#[test]
fn the_bad_pixel_is_named_and_its_example_can_be_pinned() {
    let folder = Folder::with(SHADER);
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    window.find("Picture");
    window.click("Find the bad pixel");
    window.click("Pin pixel 0,0");
    window.find("Value of at.x - 2.0: -1.5");
    assert!(window.selected("Source").contains("let root"));
}

#[test]
fn a_line_shows_what_it_stored_last_and_not_what_came_later() {
    let folder = Folder::with(
        "@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
        var best = 0.0;
        for (var i = 1.0; i < 9.0; i += 1.0) {
            let tried = floor(at.x) * i;
            if i < 3.0 {
                best = tried;
            }
        }
        return vec4f(best);
    }",
    );
    let mut window = pinned_at(&folder, "10");
    window.find("tried = 80.0");
    window.find("best = 20.0");
}
