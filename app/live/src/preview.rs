//! The thread that owns the preview's device. The newest job wins.

use std::convert::Infallible;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use shaderscope_gpu::{BufferData, Gpu, Moment, Picture, Runner, Scene, Setup};
use shaderscope_inspect::{Code, Diagnostic, InMemory, Inspection, guard};

use crate::comparison::{Baseline, Compared, Comparer, Comparison, Sample, Turn};
use crate::derived::are_the_same;
use crate::probing::{Answer, Answerer, Question};
use crate::watch::{Watch, locked};

const PATIENCE_AT_CLOSING: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Job {
    pub shaders: Vec<Arc<Inspection>>,
    pub scene: Arc<Scene>,
    pub moment: Moment,
    pub adapter: Option<String>,
    /// A new number starts a simulation again.
    pub run: u32,
    /// A new number asks for a frame though nothing else has changed.
    pub step: u64,
    pub wants_buffers: bool,
    /// An earlier revision to compare the frame with.
    pub baseline: Option<Baseline>,
}

impl Job {
    fn runs_the_same_shaders(&self, other: &Self) -> bool {
        are_the_same(&self.shaders, &other.shaders) && self.adapter == other.adapter
    }

    pub fn compares_the_same(&self, other: &Self) -> bool {
        self.runs_the_same_shaders(other) && self.baseline == other.baseline
    }
}

impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        self.compares_the_same(other)
            && (Arc::ptr_eq(&self.scene, &other.scene) || self.scene == other.scene)
            && (self.moment, self.run, self.step, self.wants_buffers)
                == (other.moment, other.run, other.step, other.wants_buffers)
    }
}

pub struct Shown {
    pub setup: Setup,
    pub picture: Option<Arc<Picture>>,
    pub buffers: Vec<BufferData>,
    pub diagnostics: Vec<Diagnostic>,
    pub gpu_time: Option<Duration>,
    /// Without building pipelines.
    pub frame_time: Duration,
    pub bands: u32,
}

pub struct Rendered {
    pub job: Job,
    pub adapter: Option<String>,
    pub adapters: Vec<String>,
    pub result: Result<Shown, Diagnostic>,
}

#[derive(Default)]
struct Mailbox {
    job: Option<Job>,
    /// A new standing question, or word that there is none.
    question: Option<Option<Question>>,
    files_changed: bool,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    mailbox: Mutex<Mailbox>,
    bell: Condvar,
    /// The job that was taken last.
    running: Mutex<Option<Job>>,
}

impl Shared {
    fn has_made_pointless(&self, job: &Job) -> bool {
        let mailbox = locked(&self.mailbox);
        let differs = |next: &Job| !next.runs_the_same_shaders(job) || next.moment.size != job.moment.size;
        mailbox.is_closed || mailbox.job.as_ref().is_some_and(differs)
    }

    fn wants_other_shaders(&self) -> bool {
        let running = locked(&self.running).clone();
        locked(&self.mailbox)
            .job
            .as_ref()
            .zip(running)
            .is_some_and(|(next, running)| !next.runs_the_same_shaders(&running))
    }

    fn has_mail(&self) -> bool {
        let mailbox = locked(&self.mailbox);
        mailbox.is_closed || mailbox.job.is_some() || mailbox.question.is_some()
    }

    fn post(&self, change: impl FnOnce(&mut Mailbox)) {
        change(&mut locked(&self.mailbox));
        self.bell.notify_one();
    }
}

pub struct Preview {
    shared: Arc<Shared>,
    /// Disconnects when the thread has let go of the device.
    ended: Receiver<Infallible>,
}

impl Preview {
    /// Reports are made on the preview's thread. An answer or a comparison follows its frame, which never
    /// waits for it.
    pub fn start(
        built_in: InMemory,
        adapter: Option<String>,
        mut report: impl FnMut(Rendered) + Send + 'static,
        mut report_comparison: impl FnMut(Compared) + Send + 'static,
        mut report_answer: impl FnMut(Option<Answer>) + Send + 'static,
    ) -> std::io::Result<Self> {
        let shared = Arc::<Shared>::default();
        let (ours, wake) = (shared.clone(), shared.clone());
        let (running, ended) = mpsc::channel();
        guard::compiler_thread("preview").spawn(move || {
            let _running = running;
            let watch = Watch::new(built_in, move || wake.post(|mailbox| mailbox.files_changed = true));
            // Opening the device takes a while, so it does not wait for the first job.
            let runner = Gpu::open(adapter.as_deref()).ok().map(|gpu| (Runner::new(gpu), adapter));
            let mut worker = Worker {
                shared: ours,
                watch,
                runner,
                comparer: None,
                last: None,
                question: None,
                answerer: None,
            };
            while let Some(task) = worker.next_task() {
                let Task::Render(job) = task else {
                    worker.answer(&mut report_answer);
                    continue;
                };
                let mut answerer = worker.answerer.take().unwrap_or_default();
                let Some(rendered) = worker.render(Job::clone(&job)) else { continue };
                let sample = rendered.result.as_ref().ok().map(Sample::of);
                if let Ok(shown) = &rendered.result {
                    answerer.note_frame(shown.picture.clone().map(|picture| (picture, shown.setup.colour)));
                    worker.answerer = Some(answerer);
                }
                report(rendered);
                worker.answer(&mut report_answer);
                sample.into_iter().for_each(|sample| worker.compare(&job, sample, &mut report_comparison));
            }
        })?;
        Ok(Self { shared, ended })
    }

    pub fn ask(&self, question: Option<Question>) {
        self.shared.post(|mailbox| mailbox.question = Some(question));
    }

    pub fn request(&self, job: Job) {
        self.shared.post(|mailbox| mailbox.job = Some(job));
    }
}

impl Drop for Preview {
    /// Drivers crash in the usual clean-up while they are at work, and a large shader keeps one at it for minutes.
    fn drop(&mut self) {
        self.shared.post(|mailbox| mailbox.is_closed = true);
        if self.ended.recv_timeout(PATIENCE_AT_CLOSING) == Err(RecvTimeoutError::Timeout) {
            shaderscope_gpu::abandon_driver();
        }
    }
}

enum Task {
    Render(Box<Job>),
    Answer,
}

struct Worker {
    shared: Arc<Shared>,
    watch: Watch,
    /// With the adapter that was asked for.
    runner: Option<(Runner, Option<String>)>,
    comparer: Option<Comparer>,
    last: Option<Job>,
    question: Option<Question>,
    /// While the runner holds a whole frame.
    answerer: Option<Answerer>,
}

impl Worker {
    fn next_task(&mut self) -> Option<Task> {
        loop {
            let is_idle = |mailbox: &mut Mailbox| {
                mailbox.job.is_none()
                    && mailbox.question.is_none()
                    && !mailbox.files_changed
                    && !mailbox.is_closed
            };
            let waited = self.shared.bell.wait_while(locked(&self.shared.mailbox), is_idle);
            let Mailbox { job, question, files_changed, is_closed } =
                std::mem::take(&mut *waited.unwrap_or_else(PoisonError::into_inner));
            if is_closed {
                return None;
            }
            let is_asked = question.map(|question| self.question = question).is_some();
            let is_stale = files_changed && !self.watch.changes().is_empty();
            if let (true, Some((runner, _))) = (is_stale, &mut self.runner) {
                runner.forget_files();
                self.comparer = None;
            }
            if let Some(job) = job.or_else(|| self.last.clone().filter(|_| is_stale)) {
                return Some(Task::Render(Box::new(job)));
            }
            if is_asked {
                return Some(Task::Answer);
            }
        }
    }

    /// Reports `None` if the last frame failed, so that no value outlives its frame.
    fn answer(&mut self, report: &mut impl FnMut(Option<Answer>)) {
        let (Some(question), Some(job), Some((runner, _))) = (&self.question, &self.last, &self.runner)
        else {
            return;
        };
        if Arc::ptr_eq(&job.shaders[0], &question.shader) && !self.shared.has_made_pointless(job) {
            report(self.answerer.as_mut().map(|answerer| answerer.answer(runner, question)));
        }
    }

    fn compare(&mut self, job: &Job, sample: Sample, report: &mut impl FnMut(Compared)) {
        let is_outdated = &|| self.shared.has_made_pointless(job);
        let (Some(baseline), Some((current, _)), false) = (&job.baseline, &mut self.runner, is_outdated())
        else {
            return;
        };
        let comparer = self.comparer.get_or_insert_with(|| Comparer::new(current.gpu().clone()));
        let mut turn = Turn { job, baseline, current, is_outdated };
        let (result, _) = self.watch.reading(|files| comparer.compare(&mut turn, sample, files));
        let Some(result) = result.transpose() else { return };
        let mut send = |result| report(Compared { job: job.clone(), result });
        send(result.clone());
        if let Ok(comparison) = result
            && let (timing @ Some(_), _) = self
                .watch
                .reading(|files| comparer.time_a_still(&mut turn, files, &|| self.shared.has_mail()))
        {
            send(Ok(Comparison { timing, ..comparison }));
        }
    }

    /// `None` if a newer job made it pointless.
    fn render(&mut self, job: Job) -> Option<Rendered> {
        let is_new_run = self.last.replace(job.clone()).is_some_and(|last| last.run != job.run);
        let is_new_adapter = self.runner.take_if(|(_, adapter)| *adapter != job.adapter).is_some();
        self.comparer.take_if(|_| is_new_adapter || is_new_run || job.baseline.is_none());
        let runner = match &mut self.runner {
            Some((runner, _)) => runner,
            empty => match Gpu::open(job.adapter.as_deref()) {
                Ok(gpu) => &mut empty.insert((Runner::new(gpu), job.adapter.clone())).0,
                Err(error) => {
                    let result = Err(Diagnostic::error(Code::Unsupported, error.to_string()));
                    return Some(Rendered { job, adapter: None, adapters: Vec::new(), result });
                }
            },
        };
        runner.allow_probes();
        let shared = self.shared.clone();
        *locked(&shared.running) = Some(job.clone());
        runner.give_up_when(move || shared.wants_other_shaders());
        if is_new_run {
            runner.rewind();
        }
        let is_outdated = || self.shared.has_made_pointless(&job);
        let (prepared, _) =
            self.watch.reading(|files| runner.prepare(&job.shaders, &job.scene, job.moment, files));
        let result = prepared.and_then(|()| draw(runner, &job, &is_outdated)).transpose()?;
        if result.is_err() && self.shared.wants_other_shaders() {
            return None;
        }
        Some(Rendered {
            job,
            adapter: Some(runner.gpu().name()),
            adapters: runner.gpu().adapters().to_vec(),
            result,
        })
    }
}

fn draw(runner: &mut Runner, job: &Job, is_outdated: &dyn Fn() -> bool) -> Result<Option<Shown>, Diagnostic> {
    let started = Instant::now();
    let Some(frame) = runner.frame(job.moment, is_outdated)? else { return Ok(None) };
    let frame_time = started.elapsed();
    let setup = runner.setup()?;
    let buffers = if job.wants_buffers { runner.buffers()? } else { Vec::new() };
    let rejected = setup.rejected.iter().map(|rejected| rejected.diagnostic());
    let diagnostics =
        frame.diagnostics.into_iter().chain(setup.diagnostics.iter().cloned()).chain(rejected).collect();
    let picture = frame.picture.map(Arc::new);
    Ok(Some(Shown {
        setup,
        picture,
        buffers,
        diagnostics,
        gpu_time: frame.gpu_time,
        frame_time,
        bands: frame.bands,
    }))
}
