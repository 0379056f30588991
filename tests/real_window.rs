//! The real window under Xvfb, judged by its pixels.

#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::{Folder, Running, fragment, wait_for};

/// Xvfb keeps its screen in a file, as a header and then four bytes a pixel, blue first.
fn count_pixels(folder: &Folder, is_wanted: impl Fn([u8; 3]) -> bool) -> usize {
    let screen = std::fs::read(folder.path("Xvfb_screen0")).unwrap();
    let pixels = screen[screen.len() - 1600 * 1000 * 4..].as_chunks().0;
    pixels.iter().filter(|&&[blue, green, red, _]| is_wanted([red, green, blue])).count()
}

#[test]
fn good_bad_and_good_saves_reach_the_screen() {
    const PICTURE: usize = 50_000;
    let folder = Folder::with(&fragment("", "vec4f(1.0, 0.0, 1.0, 1.0)"));
    let mut server = Command::new("Xvfb");
    server
        .args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1000x24", "-fbdir"])
        .arg(folder.path(""));
    let mut server =
        Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
    let display = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let _window = Running(
        folder
            .command("shader.wgsl")
            .env("DISPLAY", format!(":{display}"))
            .env_remove("WAYLAND_DISPLAY")
            .spawn()
            .unwrap(),
    );

    let count = |colour| count_pixels(&folder, |pixel| pixel == colour);
    let error_text =
        || count_pixels(&folder, |[red, green, blue]| red > 170 && green < 140 && green.abs_diff(blue) < 12);
    wait_for("a magenta picture", || (count([255, 0, 255]) > PICTURE).then_some(()));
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
