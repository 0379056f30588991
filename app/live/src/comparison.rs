//! Draws an earlier revision beside the current one, with the same inputs, to compare pictures and GPU time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shaderscope_gpu::{Difference, Gpu, Picture, Runner};
use shaderscope_inspect::diff::Change;
use shaderscope_inspect::{Diagnostic, Files, Inspection};

use crate::derived::are_the_same;
use crate::{Job, Shown};

/// How many frames of each are timed.
const SAMPLES: usize = 15;
/// How long a still picture is redrawn to get them.
const TIMING_BUDGET: Duration = Duration::from_millis(1500);

#[derive(Clone)]
pub struct Baseline {
    /// Takes the place of the job's first shader.
    pub shader: Arc<Inspection>,
    pub wants_difference: bool,
}

impl Baseline {
    fn pipeline(&self, job: &Job) -> Vec<Arc<Inspection>> {
        std::iter::once(&self.shader).chain(job.shaders.iter().skip(1)).cloned().collect()
    }
}

impl PartialEq for Baseline {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shader, &other.shader) && self.wants_difference == other.wants_difference
    }
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub median: Change<Duration>,
    pub frames: usize,
    /// Whether the middle halves of the two revisions' times lie apart.
    pub is_distinct: bool,
}

#[derive(Clone)]
pub struct Comparison {
    /// Absent unless it was asked for, and both revisions give a picture of one size and kind.
    pub difference: Option<Difference>,
    /// Absent until a second frame has run, and where the adapter has no timestamps.
    pub timing: Option<Timing>,
}

pub struct Compared {
    pub job: Job,
    pub result: Result<Comparison, Diagnostic>,
}

/// What a comparison needs of a frame.
pub(crate) struct Sample {
    picture: Option<Arc<Picture>>,
    gpu_time: Option<Duration>,
    is_animated: bool,
    frames: u32,
}

impl Sample {
    pub(crate) fn of(shown: &Shown) -> Self {
        let (is_animated, frames) = (shown.setup.is_animated, shown.setup.frames);
        Self { picture: shown.picture.clone(), gpu_time: shown.gpu_time, is_animated, frames }
    }

    /// `None` if it was interrupted.
    fn draw(
        runner: &mut Runner,
        shaders: &[Arc<Inspection>],
        job: &Job,
        files: &dyn Files,
        is_outdated: &dyn Fn() -> bool,
    ) -> Result<Option<Self>, Diagnostic> {
        runner.prepare(shaders, &job.scene, job.moment, files)?;
        let Some(frame) = runner.frame(job.moment, is_outdated)? else { return Ok(None) };
        let setup = runner.setup()?;
        let (picture, gpu_time) = (frame.picture.map(Arc::new), frame.gpu_time);
        Ok(Some(Self { picture, gpu_time, is_animated: setup.is_animated, frames: setup.frames }))
    }
}

/// What the preview's thread lends to a comparison.
pub(crate) struct Turn<'a> {
    pub(crate) job: &'a Job,
    pub(crate) baseline: &'a Baseline,
    pub(crate) current: &'a mut Runner,
    pub(crate) is_outdated: &'a dyn Fn() -> bool,
}

pub(crate) struct Comparer {
    runner: Runner,
    /// The job that `times` hold for.
    timed: Option<Job>,
    times: Vec<Change<Duration>>,
}

impl Comparer {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { runner: Runner::new(gpu), timed: None, times: Vec::new() }
    }

    /// `None` if there is nothing new to say.
    pub(crate) fn compare(
        &mut self,
        Turn { job, baseline, current, is_outdated }: &mut Turn,
        mut new: Sample,
        files: &dyn Files,
    ) -> Result<Option<Comparison>, Diagnostic> {
        let is_the_same_work = self.timed.replace(job.clone()).is_some_and(|timed| {
            are_the_same(&timed.shaders, &job.shaders)
                && timed.baseline.is_some_and(|timed| Arc::ptr_eq(&timed.shader, &baseline.shader))
                && (timed.moment.size, &timed.scene) == (job.moment.size, &job.scene)
        });
        if !is_the_same_work {
            self.times.clear();
        } else if self.times.len() >= SAMPLES && !baseline.wants_difference {
            return Ok(Some(Comparison { difference: None, timing: Timing::of(&self.times) }));
        }
        let shaders = baseline.pipeline(job);
        let Some(mut old) = Sample::draw(&mut self.runner, &shaders, job, files, is_outdated)? else {
            return Ok(None);
        };
        // Simulations and frame counters are only comparable after the same number of frames.
        if baseline.wants_difference && old.is_animated && old.frames != new.frames {
            for (runner, shaders, sample) in
                [(&mut self.runner, &shaders, &mut old), (current, &job.shaders, &mut new)]
            {
                runner.rewind();
                let Some(first) = Sample::draw(runner, shaders, job, files, is_outdated)? else {
                    return Ok(None);
                };
                *sample = first;
            }
        }
        // A first frame includes the driver's compiling.
        if is_the_same_work {
            self.record(&old, &new);
        }
        let pictures = old.picture.zip(new.picture).filter(|_| baseline.wants_difference);
        let difference = pictures.and_then(|(old, new)| Difference::between(&old, &new));
        Ok(Some(Comparison { difference, timing: Timing::of(&self.times) }))
    }

    /// A still picture gets no more frames by itself, so they are drawn here, until other work arrives.
    pub(crate) fn time_a_still(
        &mut self,
        turn: &mut Turn,
        files: &dyn Files,
        has_mail: &dyn Fn() -> bool,
    ) -> Option<Timing> {
        let can_repeat =
            |runner: &Runner| runner.setup().is_ok_and(|setup| !setup.has_state || !setup.is_animated);
        if self.times.len() >= SAMPLES || !can_repeat(&self.runner) || !can_repeat(turn.current) {
            return None;
        }
        let (job, shaders, started) = (turn.job, turn.baseline.pipeline(turn.job), Instant::now());
        while self.times.len() < SAMPLES && started.elapsed() < TIMING_BUDGET && !has_mail() {
            let old = Sample::draw(&mut self.runner, &shaders, job, files, has_mail).ok()??;
            let new = Sample::draw(turn.current, &job.shaders, job, files, has_mail).ok()??;
            old.gpu_time?;
            self.record(&old, &new);
        }
        Timing::of(&self.times)
    }

    fn record(&mut self, old: &Sample, new: &Sample) {
        let times = old.gpu_time.zip(new.gpu_time).filter(|_| self.times.len() < SAMPLES);
        self.times.extend(times.map(|(old, new)| Change { old, new }));
    }
}

impl Timing {
    fn of(times: &[Change<Duration>]) -> Option<Self> {
        let frames = times.len();
        let quartiles = |pick: fn(&Change<Duration>) -> Duration| {
            let mut times: Vec<_> = times.iter().map(pick).collect();
            times.sort_unstable();
            (frames > 0).then(|| [1, 2, 3].map(|quarter| times[frames * quarter / 4]))
        };
        let (old, new) = (quartiles(|time| time.old)?, quartiles(|time| time.new)?);
        let is_distinct = frames >= 4 && (old[2] < new[0] || new[2] < old[0]);
        Some(Self { median: Change { old: old[1], new: new[1] }, frames, is_distinct })
    }
}
