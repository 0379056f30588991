//! `run`: the preview, without a window.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use serde::Serialize;
use shaderscope_gpu::data::{Number, View};
use shaderscope_gpu::{BufferData, Channels, Frame, Gpu, Moment, Mouse, Picture, Runner, Scene, Setup, Tone};
use shaderscope_inspect::{Code, Diagnostic, Disk, inspect, uniformity};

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

struct Finished {
    setup: Setup,
    frame: Frame,
    buffers: Vec<BufferData>,
    first_target: Option<Picture>,
}

pub(super) fn run(arguments: &Run) -> anyhow::Result<Outcome> {
    arguments.picture.as_deref().map(Picture::file_format).transpose()?;
    // Opening the device and compiling the shaders each take a while.
    let (gpu, shaders) = std::thread::scope(|scope| {
        let gpu = scope.spawn(|| Gpu::open(arguments.adapter.as_deref()));
        let shaders: Vec<_> = arguments
            .files
            .iter()
            .map(|path| Arc::new(inspect(path, &arguments.input.options_for(path), &Disk)))
            .collect();
        (gpu.join(), shaders)
    });
    if let Some(missing) = shaders.iter().find_map(|shader| shader.ir.as_ref().err()) {
        return super::fail_for_lack(missing, arguments.json);
    }
    let scene = match scene(arguments) {
        Ok(scene) => scene,
        Err(cause) => return super::fail(&cause, arguments.json),
    };
    let mut runner = Runner::new(gpu.ok().context("the graphics driver crashed")??);

    let moment = Moment { size: arguments.size, time: arguments.time, mouse: Mouse::default() };
    let finished = runner
        .prepare(&shaders, &scene, moment, &Disk)
        .and_then(|()| run_frames(&mut runner, arguments, moment));
    let Finished { setup, frame, buffers, first_target } = match finished {
        Ok(finished) => finished,
        Err(cause) => return super::fail(&cause, arguments.json),
    };
    let wants_picture = arguments.picture.is_some() || arguments.pixel.is_some();
    let Some(picture) = frame.picture.as_ref().map(Some).or((!wants_picture).then_some(None)) else {
        let cause = Diagnostic::error(
            Code::Unsupported,
            "there is no picture: nothing is drawn, and no texture is written",
        );
        return super::fail(&cause, arguments.json);
    };
    let pixel = arguments
        .pixel
        .zip(first_target.as_ref().or(picture))
        .map(|(at, picture)| pixel(at, picture))
        .transpose()?
        .flatten();
    if let (Some(path), Some(picture)) = (&arguments.picture, picture) {
        let tone = Tone { channels: Channels::Rgb, range: picture.natural_range(), colour: setup.colour };
        let inputs: Vec<_> = arguments.files.iter().chain(scene.textures.values()).cloned().collect();
        output::write_file(path, &picture.encode(path, tone)?, &inputs)?;
    }

    let rejected = setup.rejected.iter().map(|rejected| rejected.diagnostic());
    let findings = shaders.iter().flat_map(|shader| uniformity::findings(shader));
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
        diagnostics: setup
            .diagnostics
            .iter()
            .cloned()
            .chain(rejected)
            .chain(frame.diagnostics)
            .chain(findings)
            .collect(),
    };
    if arguments.json {
        output::print_json(&report)?
    } else {
        print(&report, arguments)?
    }
    Ok(Outcome::Done)
}

fn scene(arguments: &Run) -> Result<Scene, Diagnostic> {
    let mut scene = match &arguments.input.scene {
        Some(path) => Scene::load(path, &Disk)?
            .ok_or_else(|| Diagnostic::unreadable(path, &std::io::ErrorKind::NotFound.into()))?,
        None => Scene::load(&Scene::path_beside(&arguments.files[0]), &Disk)?.unwrap_or_default(),
    };
    scene.pipeline.entries = scene.options().overridden_by(&arguments.input.options()).entries;
    arguments.scene.apply(&mut scene);
    Ok(scene)
}

fn run_frames(runner: &mut Runner, arguments: &Run, first: Moment) -> Result<Finished, Diagnostic> {
    if let Some(wrong) = runner.setup()?.rejected.iter().find(|rejected| arguments.scene.gave(&rejected.key))
    {
        return Err(Diagnostic::error(Code::Input, format!("`{}`: {}", wrong.key, wrong.cause)));
    }
    let mut number = 0;
    let frame = loop {
        let moment = Moment { time: first.time + f64::from(number) * Moment::STEP, ..first };
        number += 1;
        if number < arguments.frames {
            // Every later frame would build on a stopped loop's results.
            match runner.advance(moment)? {
                Some(stopped) => break stopped,
                None => continue,
            }
        }
        if let Some(frame) = runner.frame(moment, &|| false)? {
            break frame;
        }
    };
    let first_target = if arguments.pixel.is_some() { runner.hidden_first_target()? } else { None };
    Ok(Finished { setup: runner.setup()?, frame, buffers: runner.buffers()?, first_target })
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
