//! The preview's clock, and the jobs that it sends to the preview's thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use shaderscope_gpu::{Difference, Moment, Mouse, Picture, Scene};
use shaderscope_inspect::{Diagnostic, InMemory, Inspection};
use shaderscope_live::{Answer, Baseline, Compared, Comparison, InView, Job, Preview, Rendered, Shown};

use crate::probing::Probing;
use crate::wake::waker;

/// A moving picture is drawn smaller while its frames take longer than this.
const SLOW_FRAME: Duration = Duration::from_millis(120);
const COARSEST: u32 = 16;

/// What the panes on screen want of the preview, gathered while they are drawn.
#[derive(Default)]
pub(crate) struct Demand {
    pub(crate) size: Option<[u32; 2]>,
    pub(crate) buffers: bool,
    pub(crate) setup: bool,
    /// Of this revision and of the one that it is compared with.
    pub(crate) timing: bool,
    pub(crate) mouse: Option<Mouse>,
    pub(crate) time: Option<f64>,
    pub(crate) values: InView,
}

pub(crate) struct Playback {
    preview: Preview,
    results: Receiver<Rendered>,
    comparisons: Receiver<Compared>,
    answers: Receiver<Option<Answer>>,
    pub(crate) probing: Probing,
    pub(crate) time: f64,
    pub(crate) is_playing: bool,
    /// When the clock last moved, if it is running.
    ticked: Option<Instant>,
    pub(crate) size: [u32; 2],
    mouse: Mouse,
    /// Screen pixels to a side of one drawn pixel.
    pub(crate) coarseness: u32,
    run: u32,
    step: u64,
    sent: Option<Job>,
    pub(crate) is_busy: bool,
    pub(crate) wanted_adapter: Option<String>,
    pub(crate) adapter: Option<String>,
    pub(crate) adapters: Vec<String>,
    /// The last frame that ran, which stays on show under a later error.
    pub(crate) shown: Option<Shown>,
    pub(crate) error: Option<Diagnostic>,
    pub(crate) shows_difference: bool,
    /// Always for the revisions of the job that was sent last.
    pub(crate) comparison: Option<Result<Comparison, Diagnostic>>,
}

fn waking_channel<T: Send>(context: &egui::Context) -> (impl FnMut(T) + Send + use<T>, Receiver<T>) {
    let ((sender, receiver), wake) = (mpsc::channel(), waker(context));
    let send = move |message| {
        _ = sender.send(message);
        wake();
    };
    (send, receiver)
}

impl Playback {
    pub(crate) fn new(
        context: &egui::Context,
        built_in: InMemory,
        adapter: Option<String>,
    ) -> std::io::Result<Self> {
        let ((report, results), (report_comparison, comparisons)) =
            (waking_channel(context), waking_channel(context));
        let (report_answer, answers) = waking_channel(context);
        let preview = Preview::start(built_in, adapter.clone(), report, report_comparison, report_answer)?;
        Ok(Self {
            preview,
            results,
            comparisons,
            answers,
            probing: Probing::default(),
            time: 0.0,
            is_playing: true,
            ticked: None,
            size: [512; 2],
            mouse: Mouse::default(),
            coarseness: 1,
            run: 0,
            step: 0,
            sent: None,
            is_busy: false,
            wanted_adapter: adapter,
            adapter: None,
            adapters: Vec::new(),
            shown: None,
            error: None,
            shows_difference: false,
            comparison: None,
        })
    }

    pub(crate) fn is_animated(&self) -> bool {
        self.error.is_none() && self.shown.as_ref().is_some_and(|shown| shown.setup.is_animated)
    }

    pub(crate) fn diagnostics(&self) -> &[Diagnostic] {
        match (&self.error, &self.shown) {
            (Some(error), _) => std::slice::from_ref(error),
            (None, shown) => shown.as_ref().map_or(&[], |shown| &shown.diagnostics),
        }
    }

    pub(crate) fn difference(&self) -> Option<&Difference> {
        self.comparison.as_ref()?.as_ref().ok()?.difference.as_ref().filter(|_| self.shows_difference)
    }

    /// The last frame, and its picture or else the difference that takes its place.
    pub(crate) fn picture(&self) -> Option<(&Shown, &Arc<Picture>)> {
        let shown = self.shown.as_ref()?;
        Some((shown, self.difference().map(|difference| &difference.picture).or(shown.picture.as_ref())?))
    }

    pub(crate) fn step(&mut self) {
        self.is_playing = false;
        self.time += Moment::STEP;
        self.step += 1;
    }

    pub(crate) fn rewind(&mut self) {
        self.time = 0.0;
        self.run += 1;
    }

    /// For another shader, whose picture the last one's must not pass for.
    pub(crate) fn clear(&mut self) {
        (self.shown, self.error, self.sent, self.coarseness) = (None, None, None, 1);
        self.comparison = None;
        self.probing = Probing::default();
        self.preview.ask(None);
    }

    pub(crate) fn receive(&mut self) {
        self.answers.try_iter().for_each(|answer| self.probing.receive(answer));
        let is_wanted = |compared: &Compared| {
            self.sent.as_ref().is_some_and(|sent| sent.compares_the_same(&compared.job))
        };
        if let Some(Compared { result, .. }) = self.comparisons.try_iter().filter(is_wanted).last() {
            self.comparison = Some(result);
        }
        while let Ok(Rendered { job, adapter, adapters, result }) = self.results.try_recv() {
            let Some(sent) = self.sent.as_ref().filter(|sent| sent.shaders[0].path == job.shaders[0].path)
            else {
                continue;
            };
            self.is_busy = *sent != job;
            self.adapter = adapter;
            if !adapters.is_empty() {
                self.adapters = adapters;
            }
            self.error = result.as_ref().err().cloned();
            if let Ok(shown) = result {
                // A simulation's state has the frame's size, and a first frame includes the driver's compiling.
                let may_scale = self.is_playing
                    && self.probing.pin.is_none()
                    && shown.setup.is_animated
                    && !shown.setup.has_state
                    && shown.setup.frames > 1;
                self.coarseness = match shown.frame_time {
                    time if may_scale && time > SLOW_FRAME => (self.coarseness * 2).min(COARSEST),
                    time if may_scale && time < SLOW_FRAME / 6 => (self.coarseness / 2).max(1),
                    _ => self.coarseness,
                };
                self.shown = Some(shown);
            }
        }
    }

    /// Asks for a frame if anyone is looking and it would differ from the last one.
    pub(crate) fn drive(
        &mut self,
        shaders: Vec<Arc<Inspection>>,
        baseline: Option<Arc<Inspection>>,
        scene: &Arc<Scene>,
        demand: Demand,
    ) {
        let is_watched = demand.size.is_some()
            || demand.buffers
            || self.probing.pin.is_some() && demand.values != InView::default();
        let is_moving = is_watched && self.is_playing && self.is_animated() && demand.time.is_none();
        self.time = demand.time.unwrap_or(self.time);
        if !is_moving {
            (self.ticked, self.coarseness) = (None, 1);
        } else if !self.is_busy {
            self.time +=
                self.ticked.replace(Instant::now()).map_or(0.0, |ticked| ticked.elapsed().as_secs_f64());
            self.step += 1;
        }
        if self.probing.pin.is_some() {
            self.coarseness = 1;
        }
        if shaders.is_empty() || !is_watched && !demand.setup && !demand.timing {
            return;
        }

        self.size = demand.size.unwrap_or(self.size);
        if self.shown.as_ref().is_some_and(|shown| shown.setup.uses_mouse) {
            let mouse = demand.mouse.unwrap_or(Mouse { pressed_at: None, ..self.mouse });
            self.mouse = Mouse {
                last_drag: mouse.pressed_at.map(|start| [start, mouse.position]).or(self.mouse.last_drag),
                ..mouse
            };
        }
        let wants_difference = self.shows_difference && demand.size.is_some();
        let baseline = baseline.filter(|_| wants_difference || demand.timing);
        let job = Job {
            shaders,
            scene: scene.clone(),
            moment: Moment {
                size: self.size.map(|side| side.div_ceil(self.coarseness)),
                time: self.time,
                mouse: self.mouse,
            },
            adapter: self.wanted_adapter.clone(),
            run: self.run,
            step: self.step,
            wants_buffers: demand.buffers,
            baseline: baseline.map(|shader| Baseline { shader, wants_difference }),
        };
        self.sent.iter().for_each(|sent| self.probing.resize(sent.moment.size, job.moment.size));
        let question = self.probing.next_question(&job.shaders[0], demand.values, demand.size.is_some());
        if self.sent.as_ref() != Some(&job) {
            self.comparison.take_if(|_| self.sent.as_ref().is_none_or(|sent| !sent.compares_the_same(&job)));
            self.preview.request(job.clone());
            (self.sent, self.is_busy) = (Some(job), true);
        }
        question.into_iter().for_each(|question| self.preview.ask(question));
    }
}
