//! Faults around a shader: in the files, the compiler's process, the watcher and the adapter.

use std::time::Duration;

use serde_json::json;
use shaderscope_ui::Launch;

use crate::saving::{Watching, content};
use crate::support::{Folder, assert_says, fragment};
use crate::window::Window;

#[test]
fn files_that_include_or_import_each_other() {
    let folder = Folder::new()
        .and("a.comp", "#version 450\n#include \"a.h\"\nvoid main() { int c = a + b; }")
        .and("a.h", "#include \"b.h\"\nconst int a = 1;")
        .and("b.h", "#include \"a.h\"\n#include \"a.comp\"\nconst int b = 2;")
        .and("a.wgsl", "#define_import_path a\n#import b::B\nconst A = 1; const C = B;")
        .and("b.wgsl", "#define_import_path b\n#import a::A\nconst B = A;")
        .and("c.wesl", "import package::d::D; const C = 1; const E = D;")
        .and("d.wesl", "import package::c::C; const D = C;");
    for root in ["a.comp", "a.wgsl", "c.wesl"] {
        assert_eq!(folder.json(&format!("check {root}"))["diagnostics"], json!([]), "{root}");
    }
}

#[test]
fn a_file_that_cannot_be_read() {
    let folder = Folder::new().and("folder.wgsl/inner", "");
    assert_says(&folder.failure("ir folder.wgsl", 2), "unreadable", "folder.wgsl");
}

#[test]
fn a_binary_that_is_written_in_two_parts() {
    let folder = Folder::with(&fragment("", "at"));
    folder.text("spirv shader.wgsl -o whole.spv");
    let whole = std::fs::read(folder.path("whole.spv")).unwrap();
    let mut window = Window::open(vec![folder.path("whole.spv")]);
    window.find("IR: fn paint");
    folder.write("whole.spv", &whole[..whole.len() / 2 + 1]);
    window.find("Stale");
    folder.write("shader.wgsl", fragment("", "sqrt(at)"));
    folder.text("spirv shader.wgsl -o whole.spv");
    window.find(" Sqrt ");
}

#[test]
fn the_last_of_a_hundred_saves_in_a_second_wins() {
    let folder = Folder::with(&fragment("", "at"));
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    for save in 1..=100 {
        let level = if save % 3 == 0 { "broken".to_owned() } else { format!("{save}.5") };
        folder.write("shader.wgsl", fragment("", &format!("vec4f({level})")));
        std::thread::sleep(Duration::from_millis(10));
    }
    window.find("Source: @fragment");
    window.point_at_the_picture();
    window.find("100.5  100.5  100.5  100.5");
}

#[test]
fn a_folder_of_five_thousand_shaders() {
    let folder = Folder::new();
    (0..4_999).for_each(|index| folder.write(&format!("src/{}/{index}.wgsl", index % 50), "const A = 1;"));
    let watching = Watching::start(folder.and("src/z/z.wgsl", content("first")), "src");
    watching.folder.write("src/7/2507.wgsl", content("second"));
    watching.expect_then_save_again("`second`", "src/7/2507.wgsl");
}

#[test]
fn without_an_adapter_every_other_pane_works() {
    let folder = Folder::with(&fragment("", "sqrt(at)"));
    let paths = vec![folder.path("shader.wgsl")];
    let mut window = Window::launch(Launch { paths, adapter: Some("none-such".into()), ..Launch::default() });
    for content in ["adapter is called", "Math sqrt", " Sqrt ", "Expressions: sqrt(at)"] {
        window.find(content);
    }
}

#[test]
fn a_damaged_scene_is_reported_and_never_overwritten() {
    const DAMAGED: &str = "version = 1\n[set\n";
    let folder = Folder::with(&fragment("", "at")).and("shader.wgsl.scene.toml", DAMAGED);
    let mut window = Window::open(vec![folder.path("shader.wgsl")]);
    window.find("Picture");
    window.click("Problems");
    window.find("scene.toml: TOML parse error");
    window.press(egui::Modifiers::COMMAND, egui::Key::S);
    window.find("it is not overwritten");
    assert_eq!(std::fs::read_to_string(folder.path("shader.wgsl.scene.toml")).unwrap(), DAMAGED);
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::process::Command;

    use super::*;
    use crate::support::wait_for;

    fn compute(value: &str) -> String {
        format!("#version 450\nvoid main() {{ int a = {value}; }}")
    }

    fn compiler_of(watching: &Watching) -> String {
        let threads = std::fs::read_dir(format!("/proc/{}/task", watching.process.0.id())).unwrap();
        let children =
            threads.flatten().flat_map(|thread| std::fs::read_to_string(thread.path().join("children")));
        children.collect::<String>().trim().to_owned()
    }

    fn signal(name: &str, process: &str) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status().unwrap().success()
        );
    }

    /// Leaves a request with a compiler that will not answer it.
    fn stall(watching: &Watching) -> String {
        let compiler = compiler_of(watching);
        signal("STOP", &compiler);
        let state = || std::fs::read_to_string(format!("/proc/{compiler}/status")).unwrap();
        wait_for("the compiler to stop", || state().contains("(stopped)").then_some(()));
        watching.folder.write("a.tmp", compute("stalled"));
        std::fs::rename(watching.folder.path("a.tmp"), watching.folder.path("a.comp")).unwrap();
        compiler
    }

    #[test]
    fn a_compiler_that_hangs_or_dies_is_replaced() {
        let watching = Watching::start(Folder::new().and("a.comp", compute("first")), "a.comp");
        stall(&watching);
        watching.expect("limit of 20 seconds");
        watching.folder.write("a.comp", compute("second"));
        watching.expect("second");

        let compiler = compiler_of(&watching);
        signal("KILL", &compiler);
        let state = || std::fs::read_to_string(format!("/proc/{compiler}/status")).unwrap();
        let is_dead = |state: String| state.contains("(zombie)") && state.contains("Threads:\t1\n");
        wait_for("the compiler to end", || is_dead(state()).then_some(()));
        watching.folder.write("a.comp", compute("third"));
        watching.expect("third");
    }

    #[test]
    fn a_compiler_that_crashes_at_work_is_not_the_users_fault() {
        let watching = Watching::start(Folder::new().and("a.comp", compute("first")), "a.comp");
        let compiler = stall(&watching);
        let mut request = std::fs::File::open(format!("/proc/{compiler}/fd/0")).unwrap();
        std::io::Read::read_exact(&mut request, &mut [0]).unwrap();
        signal("KILL", &compiler);
        watching.expect("glslang crashed, which is not your shader's fault");
        watching.folder.write("a.comp", compute("second"));
        watching.expect("second");
    }

    #[test]
    fn a_system_that_gives_no_more_watches_is_reported() {
        let folder = Folder::with(&fragment("", "at"));
        let output = folder.command_after("ulimit -n 4", "check --watch shader.wgsl").output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && errors.contains("cannot watch for saves"), "{output:?}");
    }
}
