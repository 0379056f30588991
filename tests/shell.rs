//! The command line as a person meets it: help, completion, colour, progress and the desktop entry.

#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{Folder, fragment};

const PROGRAM: &str = env!("CARGO_BIN_EXE_shaderscope");

fn two_shaders() -> Folder {
    let glsl = "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(0.5); }";
    Folder::with(&fragment("", "at")).and("other.wgsl", fragment("", "at * 2.0")).and("plain.frag", glsl)
}

/// Both streams of a command that util-linux's `script` runs in a terminal.
fn on_a_terminal(folder: &Folder, variables: &str, arguments: &str) -> String {
    let line = format!("stty cols 100 rows 40; {variables} '{PROGRAM}' {arguments}");
    let mut script = Command::new("script");
    script.args(["-qc", &line, "/dev/null"]).current_dir(folder.path("")).stdin(Stdio::null());
    script.env("TERM", "xterm").env("SHELL", "/bin/sh").env_remove("NO_COLOR").env_remove("CLICOLOR");
    String::from_utf8(script.output().expect("script is installed").stdout).unwrap().replace("\r\n", "\n")
}

#[test]
fn every_option_has_help() {
    let folder = Folder::new();
    for command in folder.commands() {
        let help = folder.text(&format!("{command} -h"));
        let lines: Vec<_> = help.lines().map(str::trim).collect();
        for pair in lines.windows(2).filter(|pair| pair[0].starts_with(['-', '<'])) {
            let text = pair[0].split_once("  ").map_or(pair[1], |(_, text)| text.trim());
            assert!(text.starts_with(char::is_alphabetic), "`{command}` does not explain {}", pair[0]);
        }
    }
}

#[test]
fn a_misplaced_or_misspelt_command_is_explained() {
    for (arguments, advice) in
        [("chek shader.wgsl", "Did you mean `check`?"), ("-D A check shader.wgsl", "must come first")]
    {
        let output = two_shaders().output(arguments);
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(advice), "{output:?}");
    }
}

#[test]
fn colour_is_for_terminals_and_changes_no_text() {
    let folder = two_shaders();
    for arguments in [
        "ir shader.wgsl",
        "ast plain.frag",
        "spirv shader.wgsl",
        "analyze shader.wgsl",
        "translate shader.wgsl --to msl",
        "diff shader.wgsl other.wgsl",
    ] {
        let (piped, coloured) = (folder.text(arguments), on_a_terminal(&folder, "", arguments));
        assert!(!piped.contains('\u{1b}') && coloured.contains("\u{1b}["), "{arguments}: {coloured}");
        assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), piped, "{arguments}");
        assert_eq!(on_a_terminal(&folder, "NO_COLOR=1", arguments), piped, "{arguments}");
    }
    assert!(!on_a_terminal(&folder, "", "spirv shader.wgsl --json").contains('\u{1b}'));
    assert!(on_a_terminal(&folder, "", "ir absent.wgsl").contains("\u{1b}["));
    assert!(!folder.output("ir absent.wgsl").stderr.contains(&0x1b));
}

#[test]
fn only_a_terminal_gets_a_bar_and_a_total() {
    let folder = two_shaders();
    assert!(folder.output("check .").stderr.is_empty());
    assert_eq!(on_a_terminal(&folder, "", "check shader.wgsl"), "Checked 1 file: 0 errors, 0 warnings\n");

    folder.write("wrong.wgsl", "fn broken( {");
    let shown = on_a_terminal(&folder, "", "check . --json > lines.json");
    assert!(shown.contains("] 0/4 ") && shown.ends_with("Checked 4 files: 1 error, 0 warnings\n"), "{shown}");
    let lines = std::fs::read_to_string(folder.path("lines.json")).unwrap();
    assert_eq!(lines.lines().flat_map(serde_json::from_str::<serde_json::Value>).count(), 4);
}

#[test]
fn bash_completes_commands_options_values_and_files() {
    let folder = two_shaders();
    let complete = |words: &str| {
        let script = format!(
            "PATH='{}':$PATH; source <(shaderscope completions bash)
            COMP_WORDS=(shaderscope {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); COMP_TYPE=9
            function=$(complete -p shaderscope | sed 's/.*-F //; s/ .*//')
            $function shaderscope \"${{COMP_WORDS[-1]}}\"; echo \"${{COMPREPLY[*]}}\"",
            Path::new(PROGRAM).parent().unwrap().display()
        );
        let output = Command::new("bash").args(["-c", &script]).current_dir(folder.path("")).output();
        String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
    };
    assert_eq!(complete("tra"), "translate");
    assert_eq!(complete("oth"), "other.wgsl");
    assert_eq!(complete("run pla"), "plain.frag");
    assert_eq!(complete("run plain.frag --conv"), "--convention");
    assert_eq!(complete("translate plain.frag --to m"), "msl");
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        assert!(folder.text(&format!("completions {shell}")).contains("SHADERSCOPE_COMPLETE"), "{shell}");
    }
}

#[test]
fn the_desktop_entry_starts_this_program_and_can_be_removed() {
    let folder = Folder::new();
    let [entry, icon] = ["applications/shaderscope.desktop", "icons/hicolor/scalable/apps/shaderscope.svg"]
        .map(|name| folder.path("settings").join(name));
    folder.text("desktop-entry");
    let program = Path::new(PROGRAM).canonicalize().unwrap();
    let text = std::fs::read_to_string(&entry).unwrap();
    assert!(text.contains(&format!("\nExec=\"{}\" %F\n", program.display())), "{text}");
    assert!(std::fs::read_to_string(&icon).unwrap().starts_with("<svg"));
    folder.text("desktop-entry --remove");
    assert!(!entry.exists() && !icon.exists());
}
