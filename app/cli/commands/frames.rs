//! What `run` and `probe` share: opening the device and running the frames that were asked for.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use shaderscope_gpu::{Frame, Gpu, Moment, Mouse, Picture, Runner, Scene, Setup};
use shaderscope_inspect::{Code, Diagnostic, Disk, Inspection, inspect, uniformity};

use crate::arguments::Run;
use crate::output::{self, Outcome};

/// The runner, as the last frame left it.
pub(super) struct Ran {
    pub(super) runner: Runner,
    pub(super) setup: Setup,
    pub(super) frame: Frame,
    shaders: Vec<Arc<Inspection>>,
    inputs: Vec<PathBuf>,
}

/// `configure` sees the runner before it has anything to run.
pub(super) fn after_frames(
    arguments: &Run,
    configure: fn(&mut Runner),
    report: impl FnOnce(&Ran) -> anyhow::Result<()>,
) -> anyhow::Result<Outcome> {
    arguments.picture.as_deref().map(Picture::file_format).transpose()?;
    let Run { files, input, .. } = arguments;
    let options = files.iter().map(|path| input.options_for(path)).collect::<Result<Vec<_>, _>>()?;
    // Opening the device and compiling the shaders each take a while.
    let (gpu, shaders) = std::thread::scope(|scope| {
        let gpu = scope.spawn(|| Gpu::open(arguments.adapter.as_deref()));
        let compile = |(path, options): (&PathBuf, _)| Arc::new(inspect(path, options, &Disk));
        let shaders: Vec<_> = files.iter().zip(&options).map(compile).collect();
        (gpu.join(), shaders)
    });
    if let Some(missing) = shaders.iter().find_map(|shader| shader.ir.as_ref().err()) {
        return Err(missing.clone().into());
    }
    let mut scene = input.scene_for(&files[0])?;
    scene.pipeline.entries.clone_from(&options[0].entries);
    arguments.scene.apply(&mut scene);
    let mut runner = Runner::new(gpu.ok().context("the graphics driver crashed")??);
    configure(&mut runner);
    report(&Ran::new(runner, shaders, &scene, arguments)?)?;
    Ok(Outcome::Done)
}

impl Ran {
    fn new(
        mut runner: Runner,
        shaders: Vec<Arc<Inspection>>,
        scene: &Scene,
        arguments: &Run,
    ) -> Result<Self, Diagnostic> {
        let first = Moment { size: arguments.size, time: arguments.time, mouse: Mouse::default() };
        runner.prepare(&shaders, scene, first, &Disk)?;
        if let Some(wrong) =
            runner.setup()?.rejected.iter().find(|rejected| arguments.scene.gave(&rejected.key))
        {
            return Err(Diagnostic::error(Code::Input, format!("`{}`: {}", wrong.key, wrong.cause)));
        }
        let mut number = 0;
        let frame = loop {
            let moment = Moment { time: first.time + f64::from(number) * Moment::STEP, ..first };
            number += 1;
            // Every frame after a stopped loop would build on its results, so that one is the last.
            let last = if number < arguments.frames {
                runner.advance(moment)?
            } else {
                runner.frame(moment, &|| false)?
            };
            if let Some(frame) = last {
                break frame;
            }
        };
        let inputs = arguments.files.iter().chain(scene.textures.values()).cloned().collect();
        Ok(Self { setup: runner.setup()?, runner, frame, shaders, inputs })
    }

    pub(super) fn diagnostics(&self) -> Vec<Diagnostic> {
        let rejected = self.setup.rejected.iter().map(|rejected| rejected.diagnostic());
        let findings = self.shaders.iter().flat_map(|shader| uniformity::findings(shader));
        let (setup, frame) = (self.setup.diagnostics.iter().cloned(), self.frame.diagnostics.iter().cloned());
        let compiled = self.shaders.iter().flat_map(|shader| &shader.diagnostics);
        let inexact = compiled.filter(|diagnostic| diagnostic.code == Code::Unsupported).cloned();
        setup.chain(rejected).chain(frame).chain(inexact).chain(findings).collect()
    }

    /// If `-o` asks for it.
    pub(super) fn write_picture(
        &self,
        arguments: &Run,
        picture: &Picture,
        colours: impl FnOnce() -> Vec<[u8; 4]>,
    ) -> anyhow::Result<()> {
        let Some(path) = &arguments.picture else { return Ok(()) };
        output::write_file(path, &picture.encode(path, colours)?, &self.inputs)
    }
}
