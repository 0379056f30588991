//! A scratch folder, clocks, and the rows of the table.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Bench {
    /// The `shaderscope` that was built beside this program.
    pub(crate) program: PathBuf,
    folder: tempfile::TempDir,
}

impl Bench {
    pub(crate) fn new() -> Self {
        let program = std::env::current_exe().unwrap().with_file_name("shaderscope");
        Self { program, folder: tempfile::tempdir().unwrap() }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: &str) -> PathBuf {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    /// `line` is split at spaces. Settings and the driver's cache stay in the scratch folder.
    pub(crate) fn command(&self, line: &str) -> Command {
        let word = |word: &str| if word == "shaderscope" { self.program.clone() } else { word.into() };
        let mut words = line.split_whitespace().map(word);
        let mut command = Command::new(words.next().unwrap());
        command.args(words).current_dir(&self.folder).stdout(Stdio::null());
        for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"] {
            command.env(variable, self.folder.path());
        }
        command
    }

    /// Runs a command to its end, and returns what it wrote to standard error.
    pub(crate) fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap_or_else(|error| panic!("`{line}`: {error}"));
        let errors = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "`{line}` failed: {errors}");
        errors
    }

    /// The best time of running `lines` one after the other. Noise only ever adds to a process's start.
    pub(crate) fn time(&self, runs: usize, lines: &[&str]) -> Duration {
        percentile(0, (0..runs).map(|_| elapsed(|| lines.iter().for_each(|line| _ = self.run(line)))))
    }
}

pub(crate) fn row(what: &str, measured: &str, target: &str, is_met: bool) {
    println!("| {what} | {measured} | {target} | {} |", if is_met { "yes" } else { "no" });
}

pub(crate) fn time_row(what: &str, measured: Duration, target_ms: u64) {
    row(what, &ms(measured), &format!("{target_ms} ms"), measured <= Duration::from_millis(target_ms));
}

pub(crate) fn speed_row(what: &str, ours: Duration, theirs: Duration, target: f64) {
    let factor = theirs.div_duration_f64(ours);
    let measured = format!("{factor:.1}× ({} against {})", ms(ours), ms(theirs));
    row(what, &measured, &format!("{target}× faster"), factor >= target);
}

pub(crate) fn ms(time: Duration) -> String {
    let milliseconds = time.as_secs_f64() * 1e3;
    format!("{milliseconds:.*} ms", usize::from(milliseconds < 100.0))
}

pub(crate) fn elapsed(work: impl FnOnce()) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

pub(crate) fn percentile(percent: usize, times: impl IntoIterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort();
    times[(times.len() - 1) * percent / 100]
}

pub(crate) fn median(times: impl IntoIterator<Item = Duration>) -> Duration {
    percentile(50, times)
}

#[allow(unsafe_code)]
pub(crate) fn thread_cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

pub(crate) fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}
