//! Copying and exporting what the panes show.

use egui::{Key, Modifiers, vec2};

use crate::support::{Folder, fragment};
use crate::window::{SHADER, Window};

fn copy(window: &mut Window) -> String {
    window.0.input_mut().events.push(egui::Event::Copy);
    window.clipboard()
}

fn export(window: &mut Window, folder: &Folder, command: &str, name: &str) -> Vec<u8> {
    window.command(command);
    window.enter(folder.path(name).to_str().unwrap());
    window.find(&format!("Exported {name}"));
    std::fs::read(folder.path(name)).unwrap()
}

#[test]
fn dragged_text_and_whole_panes_are_copied() {
    let folder = Folder::with(SHADER);
    let mut window = Window::on(&folder);
    let from = window.find("Source:     let wave").rect().left_center() + vec2(2.0, 0.0);
    let to = window.find("Source:     let ring").rect().right_center() - vec2(30.0, 0.0);
    window.0.hover_at(from);
    window.0.drag_at(from);
    window.0.hover_at(to);
    window.0.drop_at(to);
    window.0.run_steps(2);
    assert_eq!(copy(&mut window), "    let wave = sin(at.x);\n    let ring = sqrt(at.y);");
    window.press(Modifiers::COMMAND, Key::A);
    assert_eq!(copy(&mut window), SHADER);

    window.click("Expressions: at.y");
    assert!(copy(&mut window).starts_with("4:21\tat.y\tf32\t"));
    window.command("Show Pipeline");
    assert!(copy(&mut window).contains("Convention\twebgpu\n"));
}

#[test]
fn exports_are_what_the_commands_give() {
    let folder = Folder::with(&fragment("", "vec4f(-at.x + at.x, 1.0, 0.0, 1.0)"));
    let mut window = Window::on(&folder);
    window.find("Picture");
    window.command("Show Expressions");
    let table = export(&mut window, &folder, "Export this pane", "table.csv");
    assert_eq!(String::from_utf8(table).unwrap(), folder.text("analyze shader.wgsl --csv"));

    let instructions = |file: &str| {
        let listing = folder.text(&format!("spirv {file}"));
        listing
            .lines()
            .filter_map(|line| Some(line.split_once("Op")?.1.split(' ').next()?.to_owned()))
            .collect::<Vec<_>>()
    };
    window.command("Show SPIR-V");
    export(&mut window, &folder, "Export this pane", "listing.spvasm");
    export(&mut window, &folder, "Export SPIR-V binary", "binary.spv");
    assert_eq!(instructions("listing.spvasm"), instructions("shader.wgsl"));
    assert_eq!(instructions("binary.spv"), instructions("shader.wgsl"));

    let picture = export(&mut window, &folder, "Export picture", "picture.png");
    assert_eq!(image::load_from_memory(&picture).unwrap().to_rgba8().get_pixel(9, 9).0, [0, 255, 0, 255]);
}

#[test]
fn no_export_overwrites_a_shader() {
    let folder = Folder::new().and("open.txt", SHADER).and("closed.wgsl", SHADER);
    let mut window = Window::open(vec![folder.path("open.txt")]);
    window.find("IR: ");
    window.command("Show IR");
    for name in ["open.txt", "closed.wgsl"] {
        window.command("Export this pane");
        window.write(folder.path(name).to_str().unwrap());
        window.click("Replace");
        window.find(&format!("{name}: it is a shader"));
        assert_eq!(std::fs::read_to_string(folder.path(name)).unwrap(), SHADER);
    }
}
