//! The real window under Xvfb, judged by its pixels.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{Folder, Running, fragment, wait_for};

/// In pixels.
const PICTURE: usize = 50_000;

/// Xvfb keeps its screen in a file, as a header and then four bytes a pixel, blue first.
fn count_pixels(folder: &Folder, is_wanted: impl Fn([u8; 3]) -> bool) -> usize {
    let screen = std::fs::read(folder.path("Xvfb_screen0")).unwrap();
    let pixels = screen[screen.len() - 1600 * 1000 * 4..].as_chunks().0;
    pixels.iter().filter(|&&[blue, green, red, _]| is_wanted([red, green, blue])).count()
}

/// Returns the server and its display.
fn screen(folder: &Folder) -> (Running, String) {
    let mut server = Command::new("Xvfb");
    server
        .args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24", "-fbdir"])
        .arg(folder.path(""));
    let mut server =
        Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
    let display = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!(":{display}"))
}

fn start(folder: &Folder, display: &str, arguments: &str) -> Running {
    Running(folder.command(arguments).env("DISPLAY", display).env_remove("WAYLAND_DISPLAY").spawn().unwrap())
}

fn wait_for_a_picture(folder: &Folder, colour: [u8; 3]) {
    wait_for("the picture", || (count_pixels(folder, |pixel| pixel == colour) > PICTURE).then_some(()));
}

#[test]
fn a_place_on_the_command_line_goes_to_the_open_window() {
    let folder = Folder::with(&fragment("", "vec4f(1.0, 0.0, 1.0, 1.0)"))
        .and("green.wgsl", fragment("", "vec4f(0.0, 1.0, 0.0, 1.0)"));
    let (_server, display) = screen(&folder);
    let _window = start(&folder, &display, "shader.wgsl:2:5");
    wait_for_a_picture(&folder, [255, 0, 255]);
    let mut second = start(&folder, &display, "green.wgsl:2:5");
    assert!(wait_for("the second command to end", || second.0.try_wait().unwrap()).success());
    wait_for_a_picture(&folder, [0, 255, 0]);
}

#[test]
fn good_bad_and_good_saves_reach_the_screen() {
    let folder = Folder::with(&fragment("", "vec4f(1.0, 0.0, 1.0, 1.0)"));
    let (_server, display) = screen(&folder);
    let _window = start(&folder, &display, "shader.wgsl");

    let count = |colour| count_pixels(&folder, |pixel| pixel == colour);
    let error_text =
        || count_pixels(&folder, |[red, green, blue]| red > 170 && green < 140 && green.abs_diff(blue) < 12);
    wait_for_a_picture(&folder, [255, 0, 255]);
    assert_eq!(error_text(), 0);

    folder.write("shader.wgsl", fragment("", "vec4f(oops)"));
    let dimmed =
        || count_pixels(&folder, |[red, green, blue]| green == 0 && red == blue && (60..220).contains(&red));
    wait_for("the dimmed picture and the error", || (dimmed() > PICTURE && error_text() > 200).then_some(()));

    folder.write("shader.wgsl", fragment("", "vec4f(0.0, 1.0, 0.0, 1.0)"));
    wait_for("a green picture and no error", || {
        (count([0, 255, 0]) > PICTURE && error_text() == 0).then_some(())
    });
}

#[test]
fn a_save_does_not_wait_for_a_shader_that_takes_the_driver_many_minutes() {
    let folder = Folder::with(&fragment("", "vec4f(1.0, 0.0, 1.0, 1.0)"));
    let (_server, display) = screen(&folder);
    let window = start(&folder, &display, "shader.wgsl");
    wait_for_a_picture(&folder, [255, 0, 255]);

    let mut calls =
        "fn g0(x: vec4f) -> vec4f { if x.x > 0.5 { return sin(x); } return x.yzwx * 3.0; }".to_owned();
    calls.extend((1..16).map(|n| format!("fn g{n}(x: vec4f) -> vec4f {{ return g{0}(g{0}(x)); }}", n - 1)));
    folder.write("shader.wgsl", fragment(&calls, "g15(at)"));
    let is_the_driver = |thread: std::fs::DirEntry| {
        std::fs::read_to_string(thread.path().join("comm")).is_ok_and(|name| name == "driver\n")
    };
    let threads = || std::fs::read_dir(format!("/proc/{}/task", window.0.id())).unwrap().flatten();
    wait_for("the driver to start", || threads().any(is_the_driver).then_some(()));
    folder.write("shader.wgsl", fragment("", "vec4f(0.0, 1.0, 0.0, 1.0)"));
    wait_for_a_picture(&folder, [0, 255, 0]);
}
