//! `run`: the preview, without a window.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{bail, ensure};
use serde::Serialize;
use shaderscope_gpu::Picture;
use shaderscope_gpu::data::{Number, View};
use shaderscope_inspect::{Code, Diagnostic};

use super::frames::{Ran, after_frames};
use crate::arguments::Run;
use crate::output::{self, Outcome};

/// How much of a buffer is printed without `--json`.
const LONGEST_PRINTED: usize = 2000;

#[derive(Serialize)]
#[serde(untagged)]
enum Pixel {
    Scalar(Number),
    Vector(Vec<Number>),
}

#[derive(Serialize)]
struct Report<'a> {
    adapter: String,
    entries: Vec<&'a str>,
    pixel: Option<Pixel>,
    buffers: BTreeMap<&'a str, View<'a>>,
    /// Where each input's value came from, by path.
    inputs: BTreeMap<String, String>,
    gpu_milliseconds: Option<f64>,
    diagnostics: Vec<Diagnostic>,
}

pub(super) fn run(arguments: &Run) -> anyhow::Result<Outcome> {
    after_frames(arguments, |_| {}, |ran| report(ran, arguments))
}

fn report(ran: &Ran, arguments: &Run) -> anyhow::Result<()> {
    let Ran { runner, setup, frame, .. } = ran;
    let first_target = if arguments.pixel.is_some() { runner.hidden_first_target()? } else { None };
    let picture = frame.picture.as_ref();
    if picture.is_none() && (arguments.picture.is_some() || arguments.pixel.is_some()) {
        bail!(Diagnostic::error(
            Code::Unsupported,
            "there is no picture: nothing is drawn, and no texture is written"
        ));
    }
    let pixel = arguments
        .pixel
        .zip(first_target.as_ref().or(picture))
        .map(|(at, picture)| pixel(at, picture))
        .transpose()?
        .flatten();
    picture
        .map(|picture| ran.write_picture(arguments, picture, || picture.natural_colours(ran.setup.colour)))
        .transpose()?;

    let buffers = runner.buffers()?;
    let report = Report {
        adapter: runner.gpu().name(),
        entries: setup
            .entries
            .iter()
            .filter(|entry| entry.file.is_some())
            .map(|entry| entry.name.as_str())
            .collect(),
        pixel,
        buffers: buffers.iter().map(|buffer| (buffer.name.as_str(), buffer.view())).collect(),
        inputs: setup
            .inputs
            .iter()
            .flat_map(|input| input.origins())
            .map(|(path, origin)| (path, origin.to_string()))
            .collect(),
        gpu_milliseconds: frame.gpu_time.map(|time| time.as_secs_f64() * 1e3),
        diagnostics: ran.diagnostics(),
    };
    if arguments.json { Ok(output::print_json(&report)?) } else { print(&report, arguments) }
}

/// `None` where nothing was drawn.
fn pixel([x, y]: [u32; 2], picture: &Picture) -> anyhow::Result<Option<Pixel>> {
    let [width, height] = picture.size;
    ensure!(x < width && y < height, "pixel {x},{y} lies outside the {width}x{height} picture");
    Ok(match picture.pixel([x, y]).as_deref() {
        None => None,
        Some([]) => bail!("the picture has no channels"),
        Some(&[value]) => Some(Pixel::Scalar(value)),
        Some(values) => Some(Pixel::Vector(values.to_vec())),
    })
}

fn print(report: &Report, arguments: &Run) -> anyhow::Result<()> {
    output::report(&report.diagnostics);
    let mut lines = vec![format!("ran {} on {}", report.entries.join(", "), report.adapter)];
    lines.extend(report.inputs.iter().map(|(path, origin)| format!("  {path}: {origin}")));
    if let Some([x, y]) = arguments.pixel {
        let value = report.pixel.as_ref().map(serde_json::to_string).transpose()?;
        lines.push(format!("pixel {x},{y} = {}", value.as_deref().unwrap_or("not drawn")));
    }
    for (name, view) in &report.buffers {
        let mut value = serde_json::to_string(view)?;
        if value.len() > LONGEST_PRINTED {
            value.replace_range(value.floor_char_boundary(LONGEST_PRINTED).., "… (--json prints all of it)");
        }
        lines.push(format!("{name} = {value}"));
    }
    let mut out = output::stdout();
    writeln!(out, "{}", output::inert(&lines.join("\n")))?;
    Ok(out.flush()?)
}
