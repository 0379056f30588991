//! The real window: its start, a save's way to the screen, its rest, and its memory.

use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use shaderscope_gpu::{Gpu, Moment, Mouse, Runner, Scene};
use shaderscope_inspect::{Disk, Options, inspect};

use crate::measure::{Bench, elapsed, median, ms, row, time_row};
use crate::screen::{Colour, Process, Screen};

const SHADER: &str = "flat.wgsl";
const COLOURS: [Colour; 2] = [[255, 0, 255], [0, 255, 0]];
const MARK: Colour = [0, 255, 255];
const SETTLING: Duration = Duration::from_millis(250);
const IDLING: Duration = Duration::from_secs(4);
const BETWEEN_RELOADS: Duration = Duration::from_millis(15);

fn save(bench: &Bench, colour: &str) {
    let time = "@group(0) @binding(0) var<uniform> time: f32;";
    bench.write(
        SHADER,
        &format!("{time}\n@fragment fn main() -> @location(0) vec4f {{ return vec4f({colour}, 1.0); }}\n"),
    );
}

/// With a difference too small to see, so that the driver has never compiled it before.
fn save_flat(bench: &Bench, colour: Colour) {
    let novelty = SystemTime::UNIX_EPOCH.elapsed().unwrap().subsec_micros();
    let [red, green, blue] = colour.map(|channel| format!("{}.0 + {novelty}e-10", channel / 255));
    save(bench, &format!("{red}, {green}, {blue}"));
}

pub(crate) fn rows(bench: &Bench) {
    let screen = Screen::new(bench);
    let starts = (0..5).map(|start| {
        save_flat(bench, COLOURS[start % 2]);
        let (started, _window) = (Instant::now(), screen.open(bench, SHADER));
        screen.find(COLOURS[start % 2]);
        started.elapsed()
    });
    time_row("Start to first picture", median(starts), 1000);

    save_flat(bench, MARK);
    let window = screen.open(bench, SHADER);
    screen.find(MARK);
    sleep(SETTLING * 4);
    let (middle, size) = screen.find(MARK);
    let show = |colour| {
        save_flat(bench, colour);
        screen.wait_until(middle, |shown| shown == colour);
    };
    let to_screen = median((0..21).map(|save| {
        sleep(SETTLING);
        elapsed(|| show(COLOURS[save % 2]))
    }));
    time_row("Save to new pixels on screen, at 1280x800", to_screen, 125);

    save(bench, "fract(time * 0.9), 0.5, 0.5");
    let frame = median((0..31).map(|_| {
        let before = screen.colour(middle);
        elapsed(|| screen.wait_until(middle, |shown| shown != before))
    }));
    show(MARK);
    let driver = driver_time(bench, size);
    let rest = (to_screen.as_secs_f64() - (driver + frame * 2).as_secs_f64()) * 1e3;
    row(
        "The same, less the driver's compile and the window's two frames",
        &format!("{rest:.1} ms (less {} and 2 × {})", ms(driver), ms(frame)),
        "16 ms",
        rest <= 16.0,
    );
    idle(&window);

    let memory_after = |reloads: usize| {
        for reload in 0..reloads {
            save_flat(bench, COLOURS[reload % 2]);
            sleep(BETWEEN_RELOADS);
        }
        show(MARK);
        sleep(SETTLING * 4);
        window.resident_megabytes()
    };
    let (early, late) = (memory_after(100), memory_after(1_900));
    let measured = format!("{:+.1}% ({early:.0} MB, then {late:.0} MB)", (late / early - 1.0) * 100.0);
    row("Memory after 2,000 saves, against 100", &measured, "10%", late <= early * 1.1);
}

/// To build a new shader's pipeline and draw its first frame, in this process.
fn driver_time(bench: &Bench, size: [u32; 2]) -> Duration {
    let mut runner = Runner::new(Gpu::open(None).unwrap());
    let moment = Moment { size, time: 0.0, mouse: Mouse::default() };
    median((0..11).map(|_| {
        save_flat(bench, MARK);
        let shader = Arc::new(inspect(&bench.path(SHADER), &Options::default(), &Disk));
        sleep(SETTLING);
        elapsed(|| {
            runner.prepare(&[shader], &Scene::default(), moment, &Disk).unwrap();
            runner.frame(moment, &|| false).unwrap();
        })
    }))
}

fn idle(window: &Process) {
    sleep(SETTLING * 8);
    let before = window.cpu_time();
    sleep(IDLING);
    let percent = window.cpu_time().saturating_sub(before).div_duration_f64(IDLING) * 100.0;
    row(
        "Idle with a still shader, the driver included",
        &format!("{percent:.2}% of a core"),
        "1%",
        percent < 1.0,
    );
}
