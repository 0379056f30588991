//! The listing, against the tools that people would otherwise run.

use crate::inputs::{self, Dialect, Shape};
use crate::measure::{Bench, speed_row};

pub(crate) fn rows(bench: &Bench) {
    for (what, lines, their_runs, target) in [
        ("`spirv x.wgsl` against `naga -g` then `spirv-dis`, 500 lines", 500, 100, 2.0),
        ("The same, 20,000 lines", 20_000, 1, 15.0),
    ] {
        bench.write("x.wgsl", &inputs::shader(Dialect::Wgsl, Shape::Functions, lines));
        let ours = bench.time(their_runs.max(5), &["shaderscope spirv x.wgsl"]);
        speed_row(what, ours, bench.time(their_runs, &["naga -g x.wgsl x.spv", "spirv-dis x.spv"]), target);
    }
    bench.run("shaderscope spirv x.wgsl -o x.spv");
    let megabytes = bench.path("x.spv").metadata().unwrap().len() as f64 / 1e6;
    let [ours, theirs] = ["shaderscope spirv x.spv", "spirv-dis x.spv"].map(|line| bench.time(7, &[line]));
    speed_row(&format!("`spirv x.spv` against `spirv-dis`, {megabytes:.1} MB"), ours, theirs, 3.0);
}
