//! A program with its resources, at one size, from its first frame on.

use std::cell::RefCell;
use std::collections::BTreeMap;

use naga::ImageDimension;
use naga::valid::GlobalUse;
use shaderscope_inspect::{Code, Diagnostic};
use wgpu::BufferUsages;

use super::bindings::{Bindings, Bound};
use super::draw::Pass;
use super::framing::Framing;
use super::geometry::Geometry;
use super::probe::Copies;
use super::program::Program;
use super::targets::Targets;
use super::timer::Timer;
use super::{Context, Frame, dispatch, lengths, memory};
use crate::guess::{Setting, Source};
use crate::passes::Budget;
use crate::plan::{Kind, Plan, Stage};
use crate::scene::Repeat;
use crate::{Gpu, Moment, Picture, Scene, texture};

/// What a picture can show.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Output {
    Colour(usize),
    Depth,
    Texture(usize),
}

pub(super) struct Drawing {
    pub(super) groups: [wgpu::BindGroup; 2],
    pub(super) geometry: Geometry,
    pub(super) targets: Targets,
}

pub(super) struct Session {
    pub(super) scene: Scene,
    pub(super) setting: Setting,
    pub(super) fills_frame: bool,
    pub(super) bindings: Bindings,
    pub(super) dispatches: Vec<([wgpu::BindGroup; 2], [u32; 3])>,
    pub(super) drawing: Option<Drawing>,
    pub(super) outputs: Vec<(String, Output)>,
    pub(super) shown: Option<usize>,
    /// Finding out takes extra draws, so the answer is kept while the frames stay empty.
    pub(super) why_empty: RefCell<Option<Diagnostic>>,
    pub(super) allows_probes: bool,
    /// For each step of the last frame, what it found in the resources that it can write.
    pub(super) before: BTreeMap<usize, Copies>,
    budget: wgpu::Buffer,
    timer: Option<Timer>,
}

impl Session {
    pub(super) fn new(
        context: &Context,
        program: &Program,
        framing: &Framing,
        moment: Moment,
        previous: Option<Self>,
    ) -> Result<Self, Diagnostic> {
        let (gpu, scene, plan) = (context.gpu, context.scene, &program.plan);
        let [width, height] = moment.size;
        texture::check_size(
            gpu,
            "the frame",
            ImageDimension::D2,
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        )?;
        let shapes = lengths::shapes(context, plan, moment.size);
        memory::check(context, plan, &shapes, moment.size)?;
        let previous = previous.filter(|previous| previous.is_animated(plan));
        let setting = Setting {
            moment,
            frame: previous
                .as_ref()
                .filter(|previous| previous.setting.moment.size == moment.size)
                .map_or(0, |previous| previous.setting.frame),
            camera: scene.camera,
            convention: plan.convention,
            space: framing.space,
            element_count: 1,
        };
        let targets = plan
            .draw
            .as_ref()
            .map(|draw| Targets::new(gpu, draw.fragment.outputs(), moment.size, plan.convention));
        let kept = previous.as_ref().filter(|_| setting.frame > 0).map(|previous| &previous.bindings);
        let mut bindings = Bindings::new(context, plan, shapes, targets.as_ref(), setting, kept)?;
        let budget = gpu
            .buffer(Budget::BYTES, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST);

        let mut dispatches = Vec::new();
        for (step, stage) in program.computes.iter().zip(&plan.computes) {
            let workgroups =
                dispatch::workgroups(context, plan, stage, step.workgroup_size, &bindings, moment.size)?;
            dispatches.push((step.layout.bind(gpu, &bindings.items, &budget), workgroups));
        }
        let mut drawing = None;
        if let (Some(step), Some(targets)) = (&program.draw, targets) {
            let geometry = Geometry::new(context, step, framing, &setting, &mut bindings.rejected)?;
            drawing = Some(Drawing {
                groups: step.vertex.layout.bind(gpu, &bindings.items, &budget),
                geometry,
                targets,
            });
        }
        gpu.check()?;

        let outputs = outputs(plan, drawing.as_ref());
        let shown = shown_output(plan, &outputs, scene.pipeline.output.as_deref())?;
        let (scene, timer) = (scene.clone(), Timer::new(gpu));
        Ok(Self {
            scene,
            setting,
            fills_frame: framing.fills_frame,
            bindings,
            dispatches,
            drawing,
            outputs,
            shown,
            why_empty: RefCell::default(),
            allows_probes: false,
            before: BTreeMap::new(),
            budget,
            timer,
        })
    }

    /// A still frame that writes to its inputs has to start afresh each time, or it would add up.
    pub(super) fn can_go_on(&self, program: &Program, scene: &Scene, moment: Moment) -> bool {
        let is_spent =
            self.setting.frame > 0 && program.plan.stages().any(writes) && !self.is_animated(&program.plan);
        self.scene == *scene && self.setting.moment.size == moment.size && !is_spent
    }

    pub(super) fn follows(&self, wanted: impl Fn(Source) -> bool) -> bool {
        self.bindings.values().any(|values| values.follows(&wanted))
    }

    pub(super) fn is_animated(&self, plan: &Plan) -> bool {
        let is_simulation = !plan.computes.is_empty() && self.follows(|source| source == Source::DeltaTime);
        let is_fed = self.bindings.feeds.iter().any(Option::is_some);
        match self.scene.repeat {
            Some(Repeat::EveryFrame) => true,
            Some(Repeat::Once) => plan.draw.is_some() && self.follows(Source::moves),
            None => is_simulation || is_fed || self.follows(Source::moves),
        }
    }

    /// In the frame that is running, or that ran last.
    pub(super) fn runs_this_frame(&self, plan: &Plan, stage: &Stage) -> bool {
        let runs_once = self.scene.repeat == Some(Repeat::Once) || stage.sets_up() && plan.computes.len() > 1;
        self.setting.frame <= 1 || !(runs_once && stage.is(naga::ShaderStage::Compute))
    }

    pub(super) fn is_edited(&self, resource: usize) -> bool {
        matches!(&self.bindings.items[resource], Bound::Buffer { values, .. } if values.is_edited())
    }

    /// Returns the number of bands, or `None` if it was interrupted.
    fn run(
        &mut self,
        gpu: &Gpu,
        program: &Program,
        moment: Moment,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Result<Option<u32>, Diagnostic> {
        let (plan, is_first) = (&program.plan, self.setting.frame == 0);
        self.setting.moment = Moment { size: self.setting.moment.size, ..moment };
        self.bindings.refresh(gpu, plan, &self.setting);
        self.setting.frame += 1;
        gpu.queue.write_buffer(&self.budget, 0, bytemuck::cast_slice(&program.budget.fresh_buffer()));
        self.timer.iter().for_each(Timer::restart);

        let mut encoder = gpu.encoder();
        if !is_first {
            self.bindings.copy_feeds(&mut encoder, self.drawing.as_ref().map(|drawing| &drawing.targets));
        }
        for ((step, stage), (groups, [x, y, z])) in
            program.computes.iter().zip(&plan.computes).zip(&self.dispatches)
        {
            if self.runs_this_frame(plan, stage) {
                if self.allows_probes {
                    remember(&mut self.before, gpu, &mut encoder, plan, stage, &self.bindings);
                }
                let timestamp_writes = self.timer.as_ref().and_then(Timer::compute_writes);
                let mut pass = encoder
                    .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
                pass.set_pipeline(&step.pipeline);
                (0..).zip(groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
                pass.dispatch_workgroups(*x, *y, *z);
            }
        }
        if let Some(draw) = plan.draw.as_ref().filter(|_| self.allows_probes) {
            remember(&mut self.before, gpu, &mut encoder, plan, &draw.vertex, &self.bindings);
        }
        gpu.submit_and_wait(encoder)?;

        let (Some(step), Some(Drawing { groups, geometry, targets }), Some(draw)) =
            (&program.draw, &self.drawing, &plan.draw)
        else {
            return Ok(Some(1));
        };
        if writes(&draw.vertex) {
            step.forbid_bands();
        }
        // A frame that leaves something behind has to be whole.
        let may_stop = !writes(&draw.fragment) && self.bindings.feeds.iter().all(Option::is_none);
        step.draw(
            gpu,
            &Pass { pipeline: &step.pipeline, groups, query: None, geometry, targets },
            self.timer.as_ref(),
            &|| may_stop && is_interrupted(),
        )
    }

    /// Leaves the picture on the GPU.
    pub(super) fn frame(
        &mut self,
        gpu: &Gpu,
        program: &Program,
        moment: Moment,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Result<Option<Frame>, Diagnostic> {
        let Some(bands) = self.run(gpu, program, moment, is_interrupted)? else { return Ok(None) };
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            encoder.copy_buffer_to_buffer(&self.budget, 0, buffer, 0, Budget::BYTES);
            self.timer.iter().for_each(|timer| timer.copy_to(encoder, buffer, Budget::BYTES));
        };
        let (stopped, gpu_time) =
            gpu.download(Budget::BYTES + self.timer.as_ref().map_or(0, Timer::bytes), copy, |bytes| {
                let (budget, stamps) = bytes.split_at(Budget::BYTES as usize);
                (
                    program.loops.diagnose(program.budget, bytemuck::pod_read_unaligned(budget)),
                    Timer::total(gpu, stamps),
                )
            })?;
        Ok(Some(Frame { picture: None, diagnostics: stopped.into_iter().collect(), gpu_time, bands }))
    }

    pub(super) fn picture(&self, gpu: &Gpu) -> Result<Option<Picture>, Diagnostic> {
        Ok(self.shown.map(|shown| self.read(gpu, self.outputs[shown].1)).transpose()?.flatten())
    }

    /// Runs a frame only to learn where it draws.
    pub(super) fn trial_picture(
        &mut self,
        gpu: &Gpu,
        program: &Program,
        moment: Moment,
    ) -> Result<Picture, Diagnostic> {
        self.run(gpu, program, moment, &|| false)?;
        let targets = &self.drawing.as_ref().expect("only what draws is tried").targets;
        if targets.colours.is_empty() { targets.read_depth(gpu) } else { targets.read_colour(gpu, 0) }
    }

    pub(super) fn hidden_first_target(&self, gpu: &Gpu) -> Result<Option<Picture>, Diagnostic> {
        let has_first = self
            .drawing
            .iter()
            .flat_map(|drawing| drawing.targets.colours.first())
            .any(|target| target.output.location == 0);
        let is_shown = self.shown.is_some_and(|shown| self.outputs[shown].1 == Output::Colour(0));
        if has_first && !is_shown { self.read(gpu, Output::Colour(0)) } else { Ok(None) }
    }

    fn read(&self, gpu: &Gpu, output: Output) -> Result<Option<Picture>, Diagnostic> {
        let targets = self.drawing.as_ref().map(|drawing| &drawing.targets);
        let starts_at_bottom = self.setting.convention.starts_at_bottom();
        match output {
            Output::Colour(index) => targets.map(|targets| targets.read_colour(gpu, index)),
            Output::Depth => targets.map(|targets| targets.read_depth(gpu)),
            Output::Texture(index) => {
                self.bindings.texture(index).map(|texture| texture::read(gpu, texture, starts_at_bottom))
            }
        }
        .transpose()
    }
}

/// Copies what the step of `stage` is about to find.
fn remember(
    before: &mut BTreeMap<usize, Copies>,
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    plan: &Plan,
    stage: &Stage,
    bindings: &Bindings,
) {
    let (step, stages) = plan.step_of(stage);
    before
        .entry(step)
        .or_insert_with(|| Copies::new(gpu, plan, &stages, &bindings.items))
        .fill_from(encoder, &bindings.items);
}

/// Whether a stage writes to a buffer or a texture.
pub(super) fn writes(stage: &Stage) -> bool {
    stage.used_globals().any(|(handle, global)| {
        global.binding.is_some() && stage.info()[handle].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC)
    })
}

/// The most telling first.
fn outputs(plan: &Plan, drawing: Option<&Drawing>) -> Vec<(String, Output)> {
    let colours = drawing.iter().flat_map(|drawing| &drawing.targets.colours).enumerate();
    let colours = colours.map(|(index, target)| (target.output.name.clone(), Output::Colour(index)));
    let written = plan
        .resources
        .list
        .iter()
        .enumerate()
        .filter(|(_, resource)| resource.is_writable && matches!(resource.kind, Kind::Texture(_)));
    let textures = written.map(|(index, resource)| (resource.root.name.clone(), Output::Texture(index)));
    colours.chain(textures).chain(drawing.map(|_| ("depth".to_owned(), Output::Depth))).collect()
}

fn shown_output(
    plan: &Plan,
    outputs: &[(String, Output)],
    wanted: Option<&str>,
) -> Result<Option<usize>, Diagnostic> {
    let Some(wanted) = wanted else { return Ok((!outputs.is_empty()).then_some(0)) };
    let called = |stage: &Stage| stage.outputs().iter().position(|output| output.is_called(wanted));
    let by_location = plan.draw.as_ref().and_then(|draw| match draw.fragment.is_stand_in {
        true => called(&draw.vertex).map(|_| 0),
        false => called(&draw.fragment),
    });
    let by_number = || wanted.parse().ok().filter(|&index| plan.draw.is_none() && index < outputs.len());
    let found =
        by_location.or_else(|| outputs.iter().position(|(name, _)| name == wanted)).or_else(by_number);
    found.map(Some).ok_or_else(|| {
        let names: Vec<_> = outputs.iter().map(|(name, _)| name.as_str()).collect();
        let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        Diagnostic::error(Code::Input, format!("there is no output `{wanted}`. There is: {names}"))
    })
}
