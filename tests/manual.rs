//! The manual and `--help` stay true: their commands run, and what they point to exists.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::support::{Folder, Running};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Page {
    path: PathBuf,
    text: String,
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

fn pages() -> Vec<Page> {
    let paths = [files_in(""), files_in("docs")].concat().into_iter();
    let is_manual = |path: &PathBuf| {
        path.ends_with("README.md")
            || path.with_extension("md") == *path && path.parent().unwrap().ends_with("docs")
    };
    paths.filter(is_manual).map(Page::read).collect()
}

impl Page {
    fn read(path: PathBuf) -> Self {
        Self { text: std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n"), path }
    }

    /// The fenced blocks of one language.
    fn blocks(&self, language: &str) -> Vec<&str> {
        let blocks = self.text.split("```").skip(1).step_by(2);
        blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
    }

    fn prose(&self) -> String {
        self.text.split("```").step_by(2).collect()
    }

    /// What stands between single backticks.
    fn code_spans(&self) -> Vec<String> {
        self.prose().split('`').skip(1).step_by(2).map(str::to_owned).collect()
    }

    /// Each link within the repository: a file, and an anchor or nothing.
    fn links(&self) -> Vec<(PathBuf, String)> {
        let prose = self.prose();
        let targets = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        let resolve = |target: &str| {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { self.path.clone() } else { self.path.with_file_name(file) };
            (path, anchor.to_owned())
        };
        targets.filter(|target| !target.contains("://")).map(resolve).collect()
    }

    /// As GitHub makes them from the headings.
    fn anchors(&self) -> Vec<String> {
        let anchor = |heading: &str| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
        };
        self.prose().lines().filter(|line| line.starts_with('#')).map(anchor).collect()
    }
}

/// With the files that commands in the manual may name: the examples, and those of `tests/cases` and `tests/manual`.
fn readers_folder() -> Folder {
    let folder = Folder::new();
    for path in ["tests/cases", "assets/examples", "tests/manual"].map(files_in).concat() {
        folder.write(path.file_name().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
    }
    let water = std::fs::read_to_string(folder.path("water.wgsl")).unwrap();
    folder.write("shaders/water.wgsl", &water);
    folder.write("old/water.wgsl", water.replace("cos(", "sin("));
    image::RgbaImage::from_pixel(8, 8, [200, 120, 40, 255].into()).save(folder.path("photo.png")).unwrap();
    folder
}

fn help_texts(folder: &Folder) -> Vec<String> {
    let commands = folder.commands().into_iter().chain([String::new()]);
    commands.map(|command| folder.text(&format!("{command} --help"))).collect()
}

fn assert_runs(folder: &Folder, commands: &[String], line: &str) {
    let words = shlex::split(line).unwrap();
    let mut command = folder.command("");
    command.args(&words[1..]).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    if words.iter().any(|word| word == "--watch") {
        let mut watching = Running(command.stdout(Stdio::piped()).spawn().unwrap());
        let first = BufReader::new(watching.0.stdout.take().unwrap()).lines().next();
        assert!(first.is_some_and(|first| first.unwrap().contains(": ok")), "{line}");
    } else if words.get(1).is_some_and(|word| commands.contains(word) || word == "help") {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
    } else {
        // With no display, a right call gets as far as the window.
        let errors = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(errors.contains("cannot open a window"), "{line}\n{errors}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn every_example_command_runs() {
    let folder = readers_folder();
    let (pages, helps, commands) = (pages(), help_texts(&folder), folder.commands());
    let in_pages = pages.iter().flat_map(|page| page.blocks("sh")).flat_map(str::lines);
    let examples = helps.iter().filter_map(|help| help.split("\nExample").nth(1));
    let in_help = examples.flat_map(str::lines).filter_map(|line| line.trim().split("  ").next());
    let is_ours = |line: &&str| line.split(' ').next() == Some("shaderscope");
    let lines: BTreeSet<_> = in_pages.chain(in_help).filter(is_ours).collect();
    assert!(lines.len() > 15, "{lines:?}");
    lines.iter().for_each(|line| assert_runs(&folder, &commands, line));
}

fn long_options(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.filter(|word| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)))
}

#[test]
fn the_manual_and_the_help_have_the_same_commands_and_options() {
    let folder = Folder::new();
    let (help, commands) = (help_texts(&folder).concat(), folder.commands());
    let reference = Page::read(Path::new(ROOT).join("docs/cli.md")).text;
    for command in &commands {
        assert!(reference.contains(&format!("shaderscope {command}")), "cli.md lacks `{command}`");
    }
    let documented: BTreeSet<_> = long_options(&reference).chain(["--version"]).collect();
    for option in long_options(&help) {
        assert!(documented.contains(option), "cli.md lacks {option}");
    }
    let offered: BTreeSet<_> = long_options(&help).chain([shaderscope_inspect::helper::ARGUMENT]).collect();
    let is_ours = |span: &&String| {
        let first = span.split(' ').next().unwrap();
        first.starts_with("--") || first == "shaderscope" || commands.iter().any(|command| command == first)
    };
    for page in pages() {
        for option in page.code_spans().iter().filter(is_ours).flat_map(|span| long_options(span)) {
            assert!(offered.contains(option), "{}: there is no {option}", page.path.display());
        }
    }
}

#[test]
fn links_lead_somewhere_and_everything_is_linked() {
    let mut linked = BTreeSet::new();
    for page in pages() {
        for (path, anchor) in page.links() {
            let at = format!("{} links to {}#{anchor}", page.path.display(), path.display());
            assert!(path.exists(), "{at}");
            linked.insert(path.canonicalize().unwrap());
            assert!(anchor.is_empty() || Page::read(path).anchors().contains(&anchor), "{at}");
        }
    }
    for path in files_in("docs") {
        assert!(linked.contains(&path.canonicalize().unwrap()), "nothing links to {}", path.display());
    }
}

#[test]
fn the_files_and_scripts_that_are_named_exist() {
    let dev = std::fs::read_to_string(Path::new(ROOT).join("dev")).unwrap();
    let folders = ["", "app/inspect/src", "app/gpu/src", "app/live/src", "app/ui/src"];
    for page in pages() {
        let is_path = |span: &&String| {
            ["app/", "tests/", "docs/", ".ci/"].iter().any(|start| span.starts_with(start))
                || span.contains('/') && span.ends_with(".rs")
        };
        for path in page.code_spans().iter().filter(is_path) {
            let exists = folders.iter().any(|folder| Path::new(ROOT).join(folder).join(path).exists());
            assert!(exists, "{}: there is no {path}", page.path.display());
        }
        for rest in page.text.split("./dev ").skip(1) {
            let job = rest.split(|c: char| !c.is_alphabetic() && c != '-').next().unwrap();
            assert!(dev.contains(&format!("\n{job})")), "{}: there is no ./dev {job}", page.path.display());
        }
    }
}

#[test]
fn the_scenes_that_are_shown_load() {
    let page = Page::read(Path::new(ROOT).join("docs/scenes.md"));
    assert!(!page.blocks("toml").is_empty());
    for scene in page.blocks("toml") {
        let files = shaderscope_inspect::InMemory::default().with("scene.toml", scene);
        shaderscope_gpu::Scene::load(Path::new("scene.toml"), &files).unwrap().unwrap();
    }
}
