//! `./dev tint [COUNT]`: compares the uniformity analysis with Tint's on generated programs, and stores
//! Tint's first verdicts for the tests. It fails on a false alarm, or if 1% of rejections are missed.

#[path = "mod.rs"]
mod tint;

use std::process::{Command, ExitCode};

use tint::Verdict;

const STORED_PROGRAMS: usize = 400;
const LETTERS_A_LINE: usize = 100;

fn main() -> ExitCode {
    let [packages, count] =
        [1, 2].map(|index| std::env::args().nth(index).expect("a folder and a count are given"));
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let names: Vec<_> =
        (0..count.parse().expect("the count is a number")).map(|seed: u64| format!("{seed}.wgsl")).collect();
    for (seed, name) in (0..).zip(&names) {
        std::fs::write(folder.path().join(name), tint::program(seed)).expect("it can be written");
    }

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tint/ask.mjs");
    let asked = Command::new("node")
        .args([script, &packages, &count])
        .current_dir(&folder)
        .output()
        .expect("node starts");
    assert!(asked.status.success(), "{}", String::from_utf8_lossy(&asked.stderr));
    let letters = std::fs::read_to_string(folder.path().join("verdicts")).expect("the script has answered");
    if let Some(sample) = letters.as_bytes().get(..STORED_PROGRAMS) {
        let lines: Vec<_> = sample.chunks(LETTERS_A_LINE).map(|line| [line, b"\n"].concat()).collect();
        std::fs::write(tint::STORED, lines.concat()).expect("the sample can be stored");
    }

    let mut check = Command::new(env!("CARGO_BIN_EXE_shaderscope"));
    let checked = check
        .args(["check", "--json"])
        .args(&names)
        .current_dir(&folder)
        .output()
        .expect("the binary starts");
    let pairs: Vec<_> =
        tint::verdicts_of(&letters).into_iter().zip(tint::verdicts_in(&checked.stdout)).collect();
    assert_eq!(pairs.len(), names.len());
    let [false_alarms, misses] = [Verdict::Accepted, Verdict::NotUniform].map(|verdict| {
        let judged = || pairs.iter().enumerate().filter(|(_, (tints, _))| *tints == verdict);
        let seeds: Vec<_> =
            judged().filter(|(_, (_, ours))| *ours != verdict).map(|(seed, _)| seed).collect();
        println!(
            "{verdict:?} by Tint: {}, of which we differ on {} {seeds:?}",
            judged().count(),
            seeds.len()
        );
        seeds.len() as f64 / judged().count() as f64
    });
    if false_alarms + misses > 0.0 {
        println!("The programs are kept in {}", folder.keep().display());
    }
    if false_alarms == 0.0 && misses < 0.01 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
