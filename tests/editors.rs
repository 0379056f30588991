//! From the window to the user's editor, and back.

use shaderscope_live::{Place, Remote};

use crate::support::{Folder, wait_for};
use crate::window::{SHADER, Window};

fn listening(folder: &Folder, shader: &str) -> Window {
    let mut window = Window::open(vec![folder.path(shader)]);
    let context = window.0.ctx.clone();
    window.0.state_mut().listen(&context, &folder.path("windows"));
    window.find("IR: ");
    window
}

fn send(folder: &Folder, place: &str) -> std::io::Result<bool> {
    Remote::send(&folder.path("windows"), &Place::parse(&folder.path(place)).unwrap())
}

#[test]
fn a_place_is_selected_and_its_file_opened_if_need_be() {
    let folder = Folder::with(SHADER).and("other.wgsl", SHADER.replace("sqrt", "log2"));
    assert!(!send(&folder, "shader.wgsl:3").unwrap());
    let mut window = listening(&folder, "shader.wgsl");
    for (place, expression) in [("shader.wgsl:3:17", "sin(at.x)"), ("other.wgsl:4:16", "log2(at.y)")] {
        assert!(send(&folder, place).unwrap());
        window.until(place, |window| window.selected("Expressions") == expression);
    }
    drop(window);
    assert!(!send(&folder, "shader.wgsl:3").unwrap());
}

#[test]
fn a_place_in_an_include_stays_within_its_shader() {
    let shader = "#version 450\n#include \"tone.glsl\"\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(tone(2.0)); }";
    let folder = Folder::new()
        .and("a.frag", shader)
        .and("tone.glsl", "float tone(float level) {\n  return sqrt(level);\n}");
    let mut window = listening(&folder, "a.frag");
    assert!(send(&folder, "tone.glsl:2:11").unwrap());
    window.until("the selection", |window| window.selected("SPIR-V").contains(" Sqrt "));
    window.find("At: tone.glsl:2:");
    window.find("Running main");
}

#[cfg(unix)]
#[test]
fn the_channel_is_for_one_user_only() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(SHADER);
    let _window = listening(&folder, "shader.wgsl");
    assert_eq!(folder.path("windows").metadata().unwrap().permissions().mode() & 0o777, 0o700);
    std::fs::set_permissions(folder.path("windows"), PermissionsExt::from_mode(0o755)).unwrap();
    assert!(send(&folder, "shader.wgsl:3").unwrap_err().to_string().contains("open to other users"));
}

#[cfg(unix)]
#[test]
fn the_editor_gets_the_selected_place_and_a_name_stays_text() {
    let name = "it's $HOME; {line}.wgsl";
    let folder = Folder::new()
        .and(name, SHADER)
        .and("editor.sh", r#"printf '%s|' "$@" > "$0.tmp"; mv "$0.tmp" "$0.got""#);
    let mut window = Window::open(vec![folder.path(name)]);
    window.click_word("let ring = sqrt", "sqrt");
    window.click("Open in editor");
    let script = folder.path("editor.sh");
    window.enter(&format!(
        "sh {} --goto {{file}}:{{line}}:{{column}}",
        shlex::try_quote(script.to_str().unwrap()).unwrap()
    ));
    let arguments = wait_for("the editor", || std::fs::read_to_string(folder.path("editor.sh.got")).ok());
    assert_eq!(arguments, format!("--goto|{}:4:16|", folder.path(name).display()));
}
