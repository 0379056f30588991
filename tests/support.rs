//! A scratch folder to run the binary in.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only ever reached when a test fails.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `source` as `shader.wgsl`.
    pub(crate) fn with(source: &str) -> Self {
        Self::new().and("shader.wgsl", source)
    }

    /// With a file of `tests/cases` under its own name.
    pub(crate) fn case(name: &str) -> Self {
        Self::new().and(
            name,
            std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name)).unwrap(),
        )
    }

    pub(crate) fn and(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Arguments are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        self.set_up(Command::new(env!("CARGO_BIN_EXE_shaderscope")), arguments)
    }

    /// In a shell that has run `prelude` first.
    pub(crate) fn command_after(&self, prelude: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{prelude}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_shaderscope")]);
        self.set_up(shell, arguments)
    }

    fn set_up(&self, mut command: Command, arguments: &str) -> Command {
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("XDG_DATA_HOME", self.path("settings"));
        command
    }

    pub(crate) fn output(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    pub(crate) fn text(&self, arguments: &str) -> String {
        let output = self.output(arguments);
        let (out, errors) =
            (String::from_utf8(output.stdout).unwrap(), String::from_utf8_lossy(&output.stderr));
        assert!(output.status.success(), "`{arguments}` ended with {}:\n{errors}{out}", output.status);
        out
    }

    /// The names that `--help` lists.
    pub(crate) fn commands(&self) -> Vec<String> {
        let help = self.text("--help");
        let lines = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
        let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
    }

    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    /// The first diagnostic of a command that must end with `status`.
    pub(crate) fn failure(&self, arguments: &str, status: i32) -> Value {
        let output = self.output(&format!("{arguments} --json"));
        assert_eq!(output.status.code(), Some(status), "{arguments}: {output:?}");
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["diagnostics"][0].take()
    }

    pub(crate) fn run(&self, options: &str) -> Value {
        self.json(&format!("run shader.wgsl {options}"))
    }

    pub(crate) fn picture(&self, options: &str) -> image::RgbaImage {
        self.run(&format!("{options} -o out.png"));
        image::open(self.path("out.png")).unwrap().into_rgba8()
    }
}

#[track_caller]
pub(crate) fn assert_close(actual: &Value, expected: &[f64]) {
    let numbers: Vec<_> = actual.as_array().into_iter().flatten().filter_map(Value::as_f64).collect();
    let is_close =
        numbers.len() == expected.len() && numbers.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3);
    assert!(is_close, "{actual} is not {expected:?}");
}

#[track_caller]
pub(crate) fn assert_says(diagnostic: &Value, code: &str, words: &str) {
    let message = diagnostic["message"].as_str().unwrap_or_default();
    assert!(
        diagnostic["code"] == code && message.contains(words),
        "expected {code} with {words:?}, got {diagnostic}"
    );
}

#[track_caller]
pub(crate) fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Ends its process when dropped, also if the test fails.
pub(crate) struct Running(pub(crate) std::process::Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A fragment shader that returns `colour`, with `declarations` before it.
pub(crate) fn fragment(declarations: &str, colour: &str) -> String {
    format!(
        "{declarations}\n@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {{ return {colour}; }}\n"
    )
}
