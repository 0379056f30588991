//! What ten times the input costs each command.

use std::time::Duration;

use crate::inputs::{self, Dialect, Shape};
use crate::measure::{Bench, elapsed, ms, row};

const LINES: [usize; 2] = [2_000, 20_000];
/// The best of up to five runs counts, and no run starts after this long.
const TIME_A_SIZE: Duration = Duration::from_millis(1500);

pub(crate) fn rows(bench: &Bench) {
    let on_text = ["check", "ir", "spirv", "analyze", "translate --to msl", "diff EDITED"];
    for command in on_text {
        measure(bench, command, Dialect::Wgsl, Shape::Functions, "WGSL");
    }
    for command in ["run", "probe --pixel 3,3"] {
        measure(bench, command, Dialect::Wgsl, Shape::Library, "WGSL");
    }
    for command in ["check", "ast", "spirv", "analyze"] {
        measure(bench, command, Dialect::Glsl, Shape::Functions, "GLSL");
    }
    measure(bench, "check", Dialect::Wgsl, Shape::OneFunction, "WGSL in one function");
}

fn measure(bench: &Bench, command: &str, dialect: Dialect, shape: Shape, kind: &str) {
    let [(short, small), (long, large)] = LINES.map(|lines| {
        let [name, edited] = ["grown", "edited"].map(|stem| format!("{stem}.{}", dialect.extension()));
        let shader = inputs::shader(dialect, shape, lines);
        bench.write(&name, &shader);
        bench.write(&edited, &inputs::edited(&shader, 1));
        time_and_kilobytes(bench, &format!("shaderscope {} {name}", command.replace("EDITED", &edited)))
    });
    let (time, memory) = (long.div_duration_f64(short), large / small);
    row(
        &format!("`{}`, 2,000 to 20,000 lines of {kind}", command.split(' ').next().unwrap()),
        &format!("{time:.1}× the time, {memory:.1}× the memory ({}, {:.0} MB)", ms(long), large / 1e3),
        "13×, 11×",
        time <= 13.0 && memory <= 11.0,
    );
}

fn time_and_kilobytes(bench: &Bench, line: &str) -> (Duration, f64) {
    let (mut times, mut errors) = (Vec::new(), String::new());
    while times.len() < 5 && times.iter().sum::<Duration>() < TIME_A_SIZE {
        times.push(elapsed(|| errors = bench.run(&format!("time -f %M {line}"))));
    }
    (times.into_iter().min().unwrap(), errors.lines().last().unwrap().parse().unwrap())
}
