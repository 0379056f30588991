//! `./dev bench [GROUP]...`: measures shaderscope beside its peers, and prints the table in docs/performance.md.

#[path = "../../app/cli/assets.rs"]
mod assets;
mod frames;
mod growth;
mod inputs;
mod measure;
mod peers;
mod probe;
mod reload;
mod screen;
mod window;

use std::process::ExitCode;

use shaderscope_inspect::{guard, helper};

use measure::Bench;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Group = (&'static str, fn(&Bench));

const GROUPS: &[Group] = &[
    ("reload", reload::rows),
    ("window", window::rows),
    ("probe", probe::rows),
    ("peers", peers::rows),
    ("growth", growth::rows),
    ("frames", frames::rows),
];

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names: Vec<_> = GROUPS.iter().map(|&(name, _)| name).collect();
    if wanted.iter().any(|name| !names.contains(&name.as_str())) {
        eprintln!("the groups are: {}", names.join(", "));
        return ExitCode::from(2);
    }
    let run = move || {
        let bench = Bench::new();
        helper::use_program(bench.program.clone());
        println!("| What | Measured | Target | Met |\n|---|---|---|---|");
        let is_wanted = |(name, _): &&Group| wanted.is_empty() || wanted.iter().any(|other| other == name);
        GROUPS.iter().filter(is_wanted).for_each(|(_, rows)| rows(&bench));
    };
    let finished = guard::compiler_thread("bench").spawn(run).expect("a thread starts").join();
    shaderscope_gpu::exit_code(finished.is_err().into())
}
