//! Every probed entry point must validate, and give the picture and buffers of the plain one.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use shaderscope_gpu::{BufferData, Drawn, Gpu, Moment, Mouse, Picture, Runner, Scene};
use shaderscope_inspect::naga::ShaderStage;
use shaderscope_inspect::{Code, Diagnostic, Disk, InMemory, Options, inspect};

use crate::Trial;
use crate::tally::Verdict;

const MOMENT: Moment = Moment {
    size: [48, 27],
    time: 3.0,
    mouse: Mouse { position: [0.5; 2], pressed_at: None, last_drag: None },
};

/// Has this program probe one file, since a driver may crash or hang on it.
pub(crate) const ONE_FILE: &str = "--probe-one";

const VALIDATES: &str = "entry points that run and can be probed";
const AGREES: &str = "probed entry points that agree with the plain one";

/// A line of the child's output.
#[derive(Serialize, Deserialize)]
enum Progress {
    Probing,
    Probed { validates: Verdict, agrees: Option<Verdict> },
}

impl Trial<'_> {
    pub(crate) fn probes(&self) {
        if inspect(self.path, &Options::default(), &Disk).ir.is_err() {
            return;
        }
        let output =
            Command::new(std::env::current_exe().unwrap()).arg(ONE_FILE).arg(self.path).output().unwrap();
        let mut is_unfinished = false;
        for progress in serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten() {
            is_unfinished = matches!(progress, Progress::Probing);
            if let Progress::Probed { validates, agrees } = progress {
                self.tally.record(VALIDATES, self.path, validates);
                agrees.into_iter().for_each(|agrees| self.tally.record(AGREES, self.path, agrees));
            }
        }
        if is_unfinished {
            let cause = format!(
                "the driver crashed: {}, {}",
                output.status,
                String::from_utf8_lossy(&output.stderr).trim()
            );
            self.tally.record(VALIDATES, self.path, Verdict::Miss(cause));
        }
    }
}

pub(crate) fn probe_one(path: &Path) {
    let report = |progress: Progress| println!("{}", serde_json::json!(progress));
    let shader = Arc::new(inspect(path, &Options::default(), &Disk).complete());
    let mut runner = Runner::new(Gpu::open(None).expect("there is an adapter"));
    runner.allow_probes();
    runner.wait_at_most(Duration::from_secs(20));
    for entry in shader.ir.iter().flat_map(|ir| &ir.module.entry_points) {
        let mut scene = Scene::default();
        scene.pipeline.entries = vec![entry.name.clone()];
        let prepared = runner.prepare(std::slice::from_ref(&shader), &scene, MOMENT, &InMemory::default());
        let Ok(Some(frame)) = prepared.and_then(|()| runner.frame(MOMENT, &|| false)) else { continue };
        report(Progress::Probing);
        let say = |what: &str| format!("{}: {}", entry.name, what.lines().next().unwrap_or_default());
        let (validates, agrees) = match difference(&runner, frame.picture) {
            // A shader with a race differs from itself too, so a difference fails nothing.
            Ok(found) => (Verdict::Pass, Some(found.map_or(Verdict::Pass, |what| Verdict::Miss(say(&what))))),
            Err(cause) if cause.code == Code::Limit => (Verdict::Miss(say(&cause.message)), None),
            Err(cause) => (Verdict::Broken(say(&cause.message)), None),
        };
        // Where a loop was stopped depends on which invocation came first.
        let is_stopped = frame.diagnostics.iter().any(|problem| problem.code == Code::LoopBudget);
        report(Progress::Probed { validates, agrees: agrees.filter(|_| !is_stopped) });
    }
}

fn difference(runner: &Runner, shown: Option<Picture>) -> Result<Option<String>, Diagnostic> {
    runner.findings()?;
    let (plain, buffers) = (runner.hidden_first_target()?.or(shown), runner.buffers()?);
    let mut found = None;
    for stage in runner.probed_stages(None) {
        let (field, probed) =
            runner.probe(&stage, |prober| Ok((prober.field(Drawn::Output)?, prober.buffers()?)))?;
        let is_last = runner
            .setup()?
            .entries
            .iter()
            .rfind(|entry| entry.file.is_some())
            .is_some_and(|entry| entry.name == stage.name());
        let differs = |(plain, probed): &(&BufferData, &BufferData)| {
            plain.bytes != probed.bytes
                && !are_close(&serde_json::json!(plain.view()), &serde_json::json!(probed.view()))
        };
        let buffer = buffers.iter().zip(&probed).find(differs).filter(|_| is_last);
        found = found.or(buffer.map(|(buffer, _)| format!("`{}` differs", buffer.name)));

        if let Some(plain) =
            plain.as_ref().filter(|_| stage.kind() == ShaderStage::Fragment && field.reached() > 0)
        {
            let pixels = (0..MOMENT.size[1]).flat_map(|y| (0..MOMENT.size[0]).map(move |x| [x, y]));
            let differs = |&at: &[u32; 2]| {
                !are_close(&serde_json::json!(plain.pixel(at)), &serde_json::json!(field.picture.pixel(at)))
            };
            let differing: Vec<_> = pixels.filter(differs).collect();
            let example = |&at| {
                format!(
                    "{} pixels differ, as {:?} and {:?}",
                    differing.len(),
                    plain.pixel(at),
                    field.picture.pixel(at)
                )
            };
            found = found.or(differing.first().map(example));
        }
    }
    Ok(found)
}

fn are_close(plain: &Value, probed: &Value) -> bool {
    match (plain, probed) {
        (Value::Array(plain), Value::Array(probed)) => {
            plain.len() == probed.len() && plain.iter().zip(probed).all(|(a, b)| are_close(a, b))
        }
        (Value::Object(plain), Value::Object(probed)) => {
            plain.values().zip(probed.values()).all(|(a, b)| are_close(a, b))
        }
        _ if plain.is_f64() => {
            plain.as_f64().zip(probed.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-3 * a.abs().max(1.0))
        }
        _ => plain == probed,
    }
}
