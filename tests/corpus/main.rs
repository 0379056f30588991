//! `./dev corpus DIR`: puts every shader below a folder through every command, compares listings with
//! `spirv-dis`, and prints the pass counts. It fails on a crash or on a listing that differs.

mod accepted;
mod compiled;
mod probed;
mod tally;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;
use shaderscope_gpu::{Gpu, Runner};
use shaderscope_inspect::{Disk, Language, Stage, guard, helper};

use tally::{Tally, Verdict};

const PROBED_ONE_IN: usize = 12;

fn main() -> ExitCode {
    helper::use_program(env!("CARGO_BIN_EXE_shaderscope").into());
    let roots: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if let [flag, path] = &roots[..]
        && flag.as_os_str() == probed::ONE_FILE
    {
        let path = path.clone();
        _ = guard::compiler_thread("probes")
            .spawn(move || probed::probe_one(&path))
            .expect("a thread starts")
            .join();
        return shaderscope_gpu::exit_code(0);
    }
    let mut shaders = shaderscope_live::shaders_in(&roots, &Disk);
    // A driver that is stuck on one of glslang's tests keeps a core busy from then on, so those come last.
    shaders.sort_by_key(|path| Stage::from_path(path).is_some());
    let accepted = accepted::accepted_by_tint(&roots);
    // Probing compiles each entry point three times, so only `CORPUS_PROBES=1` probes them all.
    let only_probes = std::env::var_os("CORPUS_PROBES").is_some();
    let (next, tally) = (AtomicUsize::new(0), Tally::default());
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            let work = || {
                let mut runner = Runner::new(Gpu::open(None).expect("there is an adapter"));

                for (index, path) in std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                    .map_while(|index| Some((index, shaders.get(index)?)))
                {
                    let trial = Trial { path, tally: &tally };
                    if only_probes || index % PROBED_ONE_IN == 0 {
                        trial.probes();
                    }
                    match Language::from_path(path) {
                        _ if only_probes => {}
                        Some(Language::Glsl | Language::Hlsl) => trial.in_process(&mut runner),
                        _ => trial.everything(accepted.contains(path)),
                    }
                }
            };
            guard::compiler_thread("trials").spawn_scoped(scope, work).expect("a thread starts");
        }
    });
    shaderscope_gpu::exit_code(u8::from(!tally.print() || shaders.is_empty()))
}

struct Trial<'a> {
    path: &'a Path,
    tally: &'a Tally,
}

impl Trial<'_> {
    fn shaderscope(&self, command: &str, options: &[&str]) -> Output {
        let output = Command::new(env!("CARGO_BIN_EXE_shaderscope"))
            .arg(command)
            .arg(self.path)
            .args(options)
            .output();
        let output = output.expect("the binary starts");
        let crashed = !matches!(output.status.code(), Some(0..=2));
        let verdict = if crashed {
            Verdict::Broken(format!("{command} {options:?}: {}", output.status))
        } else {
            Verdict::Pass
        };
        self.tally.record("commands that end without a crash", self.path, verdict);
        output
    }

    fn json(&self, command: &str, options: &[&str]) -> (bool, Value) {
        let output = self.shaderscope(command, &[options, &["--json"]].concat());
        (output.status.success(), serde_json::from_slice(&output.stdout).unwrap_or_default())
    }

    fn count(&self, measure: &'static str, passes: bool, report: &Value) {
        let cause = report["diagnostics"][0]["message"]
            .as_str()
            .unwrap_or_default()
            .lines()
            .next()
            .unwrap_or_default();
        self.tally.record(
            measure,
            self.path,
            if passes { Verdict::Pass } else { Verdict::Miss(cause.to_owned()) },
        );
    }

    fn everything(&self, is_valid: bool) {
        let (_, checked) = self.json("check", &[]);
        if is_valid {
            self.count_as_valid(&checked);
        }
        let has_ir = checked["has"]["ir"] == true;
        self.count("WGSL and SPIR-V files with IR", has_ir, &checked);
        if has_ir || checked["has"]["spirv"] == true {
            self.count(
                "files with IR or SPIR-V that have a listing",
                checked["has"]["spirv"] == true,
                &checked,
            );
        }
        self.shaderscope("ir", &[]);
        self.compare_listing();
        let (_, analysis) = self.json("analyze", &[]);
        if !has_ir {
            self.shaderscope("run", &[]);
            return;
        }
        for (command, option) in [
            ("ir", "--compact"),
            ("analyze", "--csv"),
            ("analyze", "--ron"),
            ("spirv", "--json"),
            ("translate", "--to=msl"),
        ] {
            self.shaderscope(command, &[option]);
        }
        self.shaderscope("analyze", &[]);
        self.compare_with_nagas_info();
        for entry in analysis["functions"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|function| !function["stage"].is_null())
        {
            let (ran, report) =
                self.json("run", &["--size", "64x64", "--entry", entry["name"].as_str().unwrap_or_default()]);
            self.count("WGSL and SPIR-V entry points that run", ran, &report);
        }
    }

    /// Where naga's own analysis of the file lies beside it. A few expressions come in another order.
    fn compare_with_nagas_info(&self) {
        let Ok(theirs) = std::fs::read_to_string(self.path.with_extension("info.ron")) else { return };
        let counts = |ron: &str| {
            let mut counts: Vec<_> = ron
                .lines()
                .map(str::trim)
                .filter(|line| line.starts_with("ref_count"))
                .map(str::to_owned)
                .collect();
            counts.sort();
            counts
        };
        let ours = self.shaderscope("analyze", &["--ron"]).stdout;
        let is_same = counts(&String::from_utf8_lossy(&ours)) == counts(&theirs);
        let verdict = if is_same {
            Verdict::Pass
        } else {
            Verdict::Broken("other expressions or reference counts".to_owned())
        };
        self.tally.record("analyses with the reference counts of naga's own", self.path, verdict);
    }

    fn compare_listing(&self) {
        let binary = tempfile::NamedTempFile::new().expect("there is a temporary folder");
        let name = binary.path().to_str().expect("its name is text");
        for style in [&[][..], &["--raw-id"]] {
            let ours = self.shaderscope("spirv", &[style, &["-o", name]].concat());
            if ours.status.success() {
                self.compare_with_spirv_dis(&ours.stdout, binary.path(), style);
            }
        }
    }

    fn compare_with_spirv_dis(&self, ours: &[u8], binary: &Path, style: &[&str]) {
        let theirs =
            Command::new("spirv-dis").args(style).arg(binary).output().expect("spirv-dis is installed");
        if !theirs.status.success() {
            return;
        }
        let (ours, theirs) = (tokens(ours), tokens(&theirs.stdout));
        let difference =
            (0..ours.len().max(theirs.len())).find(|&index| ours.get(index) != theirs.get(index));
        let describe = |index: usize| {
            let [ours, theirs] = [&ours, &theirs].map(|tokens| tokens.get(index).map_or("", String::as_str));
            let cause = format!("`{ours}` where spirv-dis has `{theirs}`");
            if differs_by_grammar(ours, theirs) { Verdict::Miss(cause) } else { Verdict::Broken(cause) }
        };
        self.tally.record(
            "listings that match spirv-dis",
            self.path,
            difference.map_or(Verdict::Pass, describe),
        );
    }
}

/// Whether one side's grammar is newer: it names what the other shows raw, or under another vendor.
fn differs_by_grammar(ours: &str, theirs: &str) -> bool {
    let [ours_is_raw, theirs_is_raw] = [ours, theirs].map(|token| token.parse::<u32>().is_ok());
    let [our_stem, their_stem] = [ours, theirs].map(|token| token.trim_end_matches(char::is_uppercase));
    ours_is_raw != theirs_is_raw || !our_stem.is_empty() && our_stem == their_stem
}

/// The tokens of SPIR-V assembly, without its comments.
fn tokens(listing: &[u8]) -> Vec<String> {
    let mut tokens = vec![String::new()];
    let (mut in_string, mut in_comment, mut is_escaped) = (false, false, false);
    for letter in String::from_utf8_lossy(listing).chars() {
        in_comment = if in_comment { letter != '\n' } else { letter == ';' && !in_string };
        in_string ^= letter == '"' && !is_escaped && !in_comment;
        is_escaped = in_string && letter == '\\' && !is_escaped;
        match tokens.last_mut() {
            Some(token) if !in_comment && (in_string || !letter.is_whitespace()) => token.push(letter),
            Some(token) if token.is_empty() => {}
            _ => tokens.push(String::new()),
        }
    }
    tokens
}
