//! The real window on an Xvfb screen, whose pixels are in a file.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::measure::{Bench, wait_for};

const WIDTH: usize = 1280;
const HEIGHT: usize = 800;

pub(crate) type Colour = [u8; 3];

/// Ends when it is dropped.
pub(crate) struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Process {
    pub(crate) fn resident_megabytes(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).unwrap();
        let kilobytes = status.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap();
        kilobytes.parse::<f64>().unwrap() / 1e3
    }

    /// Of all its threads, which include the software driver's.
    pub(crate) fn cpu_time(&self) -> Duration {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.0.id())).unwrap().flatten();
        let records = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")));
        records.map(|record| Duration::from_nanos(record.split(' ').next().unwrap().parse().unwrap())).sum()
    }
}

pub(crate) struct Screen {
    display: String,
    file: File,
    header_bytes: u64,
    _server: Process,
}

impl Screen {
    pub(crate) fn new(bench: &Bench) -> Self {
        let line = format!("Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 {WIDTH}x{HEIGHT}x24 -fbdir .");
        let mut server =
            Process(bench.command(&line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let file = File::open(bench.path("Xvfb_screen0")).unwrap();
        let header_bytes = file.metadata().unwrap().len() - (WIDTH * HEIGHT * 4) as u64;
        Self { display: format!(":{number}"), file, header_bytes, _server: server }
    }

    pub(crate) fn open(&self, bench: &Bench, shader: &str) -> Process {
        let mut command = bench.command(&format!("shaderscope {shader}"));
        Process(command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").spawn().unwrap())
    }

    pub(crate) fn colour(&self, [x, y]: [usize; 2]) -> Colour {
        let mut bytes = [0; 3];
        self.file.read_exact_at(&mut bytes, self.header_bytes + ((y * WIDTH + x) * 4) as u64).unwrap();
        bytes.reverse();
        bytes
    }

    /// The middle and the size of the rectangle that has this colour.
    pub(crate) fn find(&self, colour: Colour) -> ([usize; 2], [u32; 2]) {
        let grid = || (0..WIDTH).step_by(64).flat_map(|x| (0..HEIGHT).step_by(64).map(move |y| [x, y]));
        let [x, y] = wait_for("a picture", || grid().find(|&at| self.colour(at) == colour));
        let columns: Vec<_> = (0..WIDTH).filter(|&x| self.colour([x, y]) == colour).collect();
        let rows: Vec<_> = (0..HEIGHT).filter(|&y| self.colour([x, y]) == colour).collect();
        ([&columns, &rows].map(|all| all[all.len() / 2]), [columns.len() as u32, rows.len() as u32])
    }

    pub(crate) fn wait_until(&self, at: [usize; 2], holds: impl Fn(Colour) -> bool) {
        wait_for("a pixel to change", || holds(self.colour(at)).then_some(()));
    }
}
