//! Every way in which editors save a file, seen through `check --watch`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};

use serde_json::Value;

use crate::support::{Folder, PATIENCE, Running};

pub(crate) struct Watching {
    pub(crate) folder: Folder,
    reports: Receiver<Value>,
    pub(crate) process: Running,
}

/// The name in its error tells which save a report is about.
pub(crate) fn content(name: &str) -> String {
    format!("const VALUE = {name};\n")
}

impl Watching {
    pub(crate) fn start(folder: Folder, path: &str) -> Self {
        let mut child =
            folder.command(&format!("check --watch --json {path}")).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let (sender, reports) = mpsc::channel();
        std::thread::spawn(move || {
            lines.for_each(|line| _ = sender.send(serde_json::from_str(&line).unwrap()))
        });
        let watching = Self { folder, reports, process: Running(child) };
        watching.expect("first");
        watching
    }

    pub(crate) fn new() -> Self {
        Self::start(Folder::new().and("src/a.wgsl", content("first")), "src/a.wgsl")
    }

    #[track_caller]
    pub(crate) fn expect(&self, words: &str) {
        while !self.reports.recv_timeout(PATIENCE).expect(words)["diagnostics"].to_string().contains(words) {}
    }

    /// Also shows that the file is still watched afterwards.
    #[track_caller]
    pub(crate) fn expect_then_save_again(&self, words: &str, path: &str) {
        self.expect(words);
        self.folder.write(path, "const VALUE = 1;");
        self.expect("[]");
    }
}

#[test]
fn in_place_and_in_two_parts() {
    let watching = Watching::new();
    watching.folder.write("src/a.wgsl", content("second"));
    watching.expect("`second`");
    let mut file = fs::File::create(watching.folder.path("src/a.wgsl")).unwrap();
    file.write_all(b"const VALUE = th").unwrap();
    watching.expect("syntax");
    file.write_all(b"ird;").unwrap();
    watching.expect_then_save_again("`third`", "src/a.wgsl");
}

#[test]
fn by_renaming_over_it() {
    let watching = Watching::new();
    watching.folder.write("src/a.tmp", content("second"));
    fs::rename(watching.folder.path("src/a.tmp"), watching.folder.path("src/a.wgsl")).unwrap();
    watching.expect_then_save_again("`second`", "src/a.wgsl");
}

#[test]
fn by_moving_it_aside() {
    let watching = Watching::new();
    fs::rename(watching.folder.path("src/a.wgsl"), watching.folder.path("src/a.wgsl~")).unwrap();
    watching.folder.write("src/a.wgsl", content("second"));
    fs::remove_file(watching.folder.path("src/a.wgsl~")).unwrap();
    watching.expect_then_save_again("`second`", "src/a.wgsl");
}

#[test]
fn twice_at_once_with_the_same_size() {
    let watching = Watching::new();
    ["aaaaa", "bbbbb"].iter().for_each(|name| watching.folder.write("src/a.wgsl", content(name)));
    watching.expect("`bbbbb`");
}

#[test]
fn by_deleting_the_file_or_its_folder() {
    let watching = Watching::new();
    fs::remove_file(watching.folder.path("src/a.wgsl")).unwrap();
    watching.expect_then_save_again("unreadable", "src/a.wgsl");
    fs::remove_dir_all(watching.folder.path("src")).unwrap();
    watching.expect("unreadable");
    watching.folder.write("src/a.wgsl", content("second"));
    watching.expect_then_save_again("`second`", "src/a.wgsl");

    watching.folder.write("other/a.wgsl", content("third"));
    fs::rename(watching.folder.path("src"), watching.folder.path("old")).unwrap();
    fs::rename(watching.folder.path("other"), watching.folder.path("src")).unwrap();
    watching.expect_then_save_again("`third`", "src/a.wgsl");
}

#[cfg(unix)]
#[test]
fn through_a_symbolic_link() {
    let folder = Folder::new().and("real/a.wgsl", content("first")).and("real/b.wgsl", content("third"));
    std::os::unix::fs::symlink("real/a.wgsl", folder.path("link.wgsl")).unwrap();
    let watching = Watching::start(folder, "link.wgsl");
    watching.folder.write("real/a.tmp", content("second"));
    fs::rename(watching.folder.path("real/a.tmp"), watching.folder.path("real/a.wgsl")).unwrap();
    watching.expect("`second`");

    fs::remove_file(watching.folder.path("link.wgsl")).unwrap();
    std::os::unix::fs::symlink("real/b.wgsl", watching.folder.path("link.wgsl")).unwrap();
    watching.expect_then_save_again("`third`", "real/b.wgsl");
}

#[test]
fn a_new_file_in_a_watched_folder() {
    let watching = Watching::start(Folder::new().and("src/a.wgsl", content("first")), "src");
    watching.folder.write("src/b.wgsl", content("second"));
    watching.expect("`second`");
    watching.folder.write("src/deeper/c.wgsl", content("third"));
    watching.expect("`third`");
}

#[test]
fn an_include_that_changes_goes_and_comes_back() {
    let root = "#version 450\n#include \"lib/a.glsl\"\nvoid main() {}";
    let folder = Folder::new().and("a.comp", root).and("lib/a.glsl", "int a = first;");
    let watching = Watching::start(folder, "a.comp");
    watching.folder.write("lib/a.glsl", "int a = second;");
    watching.expect("second");
    fs::remove_dir_all(watching.folder.path("lib")).unwrap();
    watching.expect("import");
    watching.folder.write("lib/a.glsl", "int a = 1;");
    watching.expect("[]");
}
