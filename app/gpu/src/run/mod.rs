//! Runs a plan: builds its pipelines and resources, draws frames and reads them back.

mod bindings;
mod blank;
mod dispatch;
mod draw;
mod framing;
mod geometry;
mod layout;
mod lengths;
mod library;
mod memory;
mod overrides;
pub(crate) mod probe;
mod program;
mod session;
mod setup;
mod targets;
mod timer;
mod values;

use std::sync::Arc;
use std::time::Duration;

use shaderscope_inspect::{Code, Diagnostic, Files, InMemory, Inspection};

pub(crate) use draw::depth_state;
pub use setup::{DrawSetup, EntryChoice, Input, InputKind, Origin, Rejected, Setup};
pub use values::{BufferData, Values};

use crate::plan::{Pairing, Plan};
use crate::{Gpu, Moment, Picture, Scene};
use framing::Framing;
use library::Library;
use program::Program;
use session::Session;

pub struct Frame {
    /// Absent for a compute shader that writes no texture.
    pub picture: Option<Picture>,
    pub diagnostics: Vec<Diagnostic>,
    /// Where the adapter has timestamp queries.
    pub gpu_time: Option<Duration>,
    /// How many pieces it was drawn in, to keep each piece short.
    pub bands: u32,
}

/// What a session is built from, besides its program.
struct Context<'a> {
    gpu: &'a Gpu,
    scene: &'a Scene,
    files: &'a dyn Files,
    library: &'a Library,
}

/// Keeps whatever of its pipelines, textures and state is still valid from one call to the next.
pub struct Runner {
    gpu: Gpu,
    library: Library,
    program: Option<(Program, Framing)>,
    session: Option<Session>,
    allows_probes: bool,
}

impl Runner {
    pub fn new(gpu: Gpu) -> Self {
        Self { gpu, library: Library::default(), program: None, session: None, allows_probes: false }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Gives up on the driver after this long, and not after the usual limit.
    pub fn wait_at_most(&mut self, patience: Duration) {
        self.gpu.patience.limit = patience;
    }

    /// Also gives up on a driver that takes long, once `is_superseded` says that other shaders are waiting.
    pub fn give_up_when(&mut self, is_superseded: impl Fn() -> bool + Send + Sync + 'static) {
        self.gpu.patience.is_superseded = Arc::new(is_superseded);
    }

    /// Has the next [`Self::prepare`] start again from the first frame.
    pub fn rewind(&mut self) {
        self.session = None;
    }

    /// Has the next [`Self::prepare`] read textures, meshes, buffers and neighbouring shaders again.
    pub fn forget_files(&mut self) {
        (self.library, self.program, self.session) = (Library::default(), None, None);
    }

    /// Gets ready to run `shaders`: one file, or two that make one pipeline. A simulation keeps its
    /// state if only the values of its inputs have changed. A device that was lost is opened again.
    pub fn prepare(
        &mut self,
        shaders: &[Arc<Inspection>],
        scene: &Scene,
        moment: Moment,
        files: &dyn Files,
    ) -> Result<(), Diagnostic> {
        if self.gpu.is_lost() {
            let reopened = Gpu::open(Some(&self.gpu.name()))
                .map_err(|cause| Diagnostic::error(Code::Unsupported, cause.to_string()))?;
            let (patience, allows_probes) = (self.gpu.patience.clone(), self.allows_probes);
            *self = Self { allows_probes, ..Self::new(reopened) };
            self.gpu.patience = patience;
        }
        let scene = &*scene.with_hints(shaders);
        let context = Context { gpu: &self.gpu, scene, files, library: &self.library };
        let kept = self.program.take().filter(|(program, _)| program.is_for(shaders, scene));
        let previous = self.session.take().filter(|_| kept.is_some());
        let (program, mut session) = self.gpu.guarded(|| {
            let (program, framing) = match kept {
                Some(kept) => kept,
                None => build_program(&context, shaders, moment)?,
            };
            let session = match previous {
                Some(session) if session.can_go_on(&program, scene, moment) => session,
                previous => Session::new(&context, &program, &framing, moment, previous)?,
            };
            Ok(((program, framing), session))
        })?;
        session.allows_probes = self.allows_probes;
        (self.program, self.session) = (Some(program), Some(session));
        self.library.drop_unused();
        Ok(())
    }

    fn ready(&self) -> Result<(&Program, &Session), Diagnostic> {
        self.program.as_ref().map(|(program, _)| program).zip(self.session.as_ref()).ok_or_else(not_prepared)
    }

    /// Runs the next frame. `None` if `is_interrupted` said so between two bands of it.
    pub fn frame(
        &mut self,
        moment: Moment,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Result<Option<Frame>, Diagnostic> {
        let (Some((program, _)), Some(session)) = (&self.program, &mut self.session) else {
            return Err(not_prepared());
        };
        self.gpu.guarded(|| {
            let Some(mut frame) = session.frame(&self.gpu, program, moment, is_interrupted)? else {
                return Ok(None);
            };
            frame.picture = session.picture(&self.gpu)?;
            if frame.diagnostics.is_empty() {
                frame.diagnostics.extend(blank::explain(
                    &self.gpu,
                    program,
                    session,
                    frame.picture.as_ref(),
                )?);
            }
            Ok(Some(frame))
        })
    }

    /// Runs a frame without reading its picture back, unless a loop had to be stopped in it.
    pub fn advance(&mut self, moment: Moment) -> Result<Option<Frame>, Diagnostic> {
        let (Some((program, _)), Some(session)) = (&self.program, &mut self.session) else {
            return Err(not_prepared());
        };
        self.gpu.guarded(|| {
            let stopped = session
                .frame(&self.gpu, program, moment, &|| false)?
                .filter(|frame| !frame.diagnostics.is_empty());
            stopped.map(|frame| Ok(Frame { picture: session.picture(&self.gpu)?, ..frame })).transpose()
        })
    }

    pub fn setup(&self) -> Result<Setup, Diagnostic> {
        let (program, session) = self.ready()?;
        Ok(Setup::new(program, session))
    }

    /// Every writable buffer, as the last frame left it.
    pub fn buffers(&self) -> Result<Vec<BufferData>, Diagnostic> {
        let (program, session) = self.ready()?;
        self.gpu.guarded(|| bindings::read_buffers(&self.gpu, &program.plan, &session.bindings.items))
    }

    /// What the last frame wrote to location 0, if the picture shows something else.
    pub fn hidden_first_target(&self) -> Result<Option<Picture>, Diagnostic> {
        let (_, session) = self.ready()?;
        self.gpu.guarded(|| session.hidden_first_target(&self.gpu))
    }
}

fn not_prepared() -> Diagnostic {
    Diagnostic::error(Code::Internal, "the preview has nothing prepared to run")
}

fn build_program(
    context: &Context,
    shaders: &[Arc<Inspection>],
    moment: Moment,
) -> Result<(Program, Framing), Diagnostic> {
    let build = |pairing, neighbours: &dyn Files| {
        let plan = Plan::new(shaders, &context.scene.pipeline, pairing, neighbours)?;
        let program = Program::new(context.gpu, plan, shaders, context.scene)?;
        let (framing, draws) = framing::choose(context, &program, moment)?;
        Ok::<_, Diagnostic>((program, framing, draws))
    };
    let (program, framing, draws) = match build(Pairing::Automatic, context.files) {
        // A neighbour that nobody asked for must not keep this shader from running.
        Err(cause)
            if cause.code == Code::Unsupported
                && let Ok((mut alone, framing, _)) = build(Pairing::Automatic, &InMemory::default()) =>
        {
            let message = format!("its partner cannot run, so a stand-in is used: {}", cause.message);
            alone.plan.diagnostics.push(Diagnostic::warning(Code::Unsupported, message).at(cause.location));
            return Ok((alone, framing));
        }
        built => built?,
    };
    let Some(draw) = program.plan.draw.as_ref().filter(|_| !draws) else { return Ok((program, framing)) };

    let (mut alone, its_framing, _) = build(Pairing::StandIn, context.files)?;
    if alone.plan.draw.as_ref().is_none_or(|draw| !draw.vertex.is_stand_in) {
        return Ok((program, framing));
    }
    let message = format!(
        "`{}` drew nothing from the inputs that were made up for it, so `{}` is shown on a stand-in. \
         Choose `{0}` as an entry point, or set its inputs, to use it",
        draw.vertex.name(),
        draw.fragment.name()
    );
    alone.plan.diagnostics.push(Diagnostic::warning(Code::BlankFrame, message).at(draw.vertex.location()));
    Ok((alone, its_framing))
}
