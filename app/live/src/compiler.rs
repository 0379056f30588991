//! The thread that compiles every open shader, and again after each save.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use shaderscope_gpu::Scene;
use shaderscope_inspect::{Diagnostic, Files, InMemory, Inspection, Language, Options, guard, inspect};

use crate::watch::{Dependency, Watch};

/// How long a failure is held back, since it may be a half-written file.
const GRACE: Duration = Duration::from_millis(50);

pub enum Event {
    /// Every open shader, whenever that list changes.
    Listed(Vec<PathBuf>),
    /// Only the shader in focus is [complete](Inspection::complete).
    Compiled {
        inspection: Arc<Inspection>,
        is_complete: bool,
        took: Duration,
    },
    /// The scene of the shader in focus, at first and whenever its file changes.
    Scene {
        shader: PathBuf,
        scene: Result<Option<Box<Scene>>, Diagnostic>,
    },
    CannotWatch(String),
}

enum Request {
    Open(Vec<PathBuf>),
    Close(PathBuf),
    Focus { shader: PathBuf, scene: PathBuf },
    Configure(PathBuf, Box<Options>),
    FilesChanged,
    Stop,
}

pub struct Compiler(Sender<Request>);

impl Compiler {
    /// `report` is called on the compiler's thread.
    pub fn start(
        options: Options,
        built_in: InMemory,
        report: impl FnMut(Event) + Send + 'static,
    ) -> std::io::Result<Self> {
        let (sender, requests) = mpsc::channel();
        let wake = sender.clone();
        guard::compiler_thread("compiler").spawn(move || {
            let watch = Watch::new(built_in, move || _ = wake.send(Request::FilesChanged));
            Worker {
                options,
                configured: HashMap::new(),
                watch,
                requests,
                report,
                roots: Vec::new(),
                focus: None,
                jobs: VecDeque::new(),
                done: HashMap::new(),
                listed: Vec::new(),
            }
            .run();
        })?;
        Ok(Self(sender))
    }

    /// Adds files, and the shaders in folders.
    pub fn open(&self, paths: Vec<PathBuf>) {
        _ = self.0.send(Request::Open(paths));
    }

    /// Takes away a file or folder that was opened, and leaves no shader in focus.
    pub fn close(&self, root: PathBuf) {
        _ = self.0.send(Request::Close(root));
    }

    /// From now on, these options hold for the shader, whatever its scene file says.
    pub fn configure(&self, shader: PathBuf, options: Options) {
        _ = self.0.send(Request::Configure(shader, Box::new(options)));
    }

    pub fn focus(&self, shader: PathBuf, scene: PathBuf) {
        _ = self.0.send(Request::Focus { shader, scene });
    }
}

impl Drop for Compiler {
    fn drop(&mut self) {
        _ = self.0.send(Request::Stop);
    }
}

fn shaders_below(folder: &Path, files: &dyn Files, shaders: &mut Vec<PathBuf>) {
    shaders.extend(files.list(folder).into_iter().filter(|path| Language::from_path(path).is_some()));
    files.folders(folder).iter().for_each(|inner| shaders_below(inner, files, shaders));
}

/// A shader's options: those of its scene file, under those of the command line.
pub fn options_for(scene: &Path, given: &Options, files: &dyn Files) -> Options {
    let saved = Scene::load(scene, files).ok().flatten();
    saved.map_or_else(|| given.clone(), |scene| scene.options().overridden_by(given))
}

/// Each file as it is, and for a folder the shaders below it.
pub fn shaders_in(roots: &[PathBuf], files: &dyn Files) -> Vec<PathBuf> {
    let mut shaders = Vec::new();
    for root in roots {
        if root.is_dir() {
            shaders_below(root, files, &mut shaders);
        } else {
            shaders.push(root.clone());
        }
    }
    let mut seen = HashSet::new();
    shaders.retain(|path| seen.insert(path.clone()));
    shaders
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Job {
    List,
    Compile(PathBuf),
    LoadScene,
}

struct Worker<R> {
    options: Options,
    configured: HashMap<PathBuf, Options>,
    watch: Watch,
    requests: Receiver<Request>,
    report: R,
    roots: Vec<PathBuf>,
    listed: Vec<PathBuf>,
    /// A shader and its scene file.
    focus: Option<(PathBuf, PathBuf)>,
    jobs: VecDeque<Job>,
    /// What each finished job read.
    done: HashMap<Job, HashSet<Dependency>>,
}

struct Stopped;

impl<R: FnMut(Event)> Worker<R> {
    fn run(mut self) -> Stopped {
        loop {
            let patience = if self.jobs.is_empty() { Duration::MAX } else { Duration::ZERO };
            if let Err(stopped) = self.listen(patience).and_then(|_| self.work()) {
                return stopped;
            }
            self.watch
                .take_problem()
                .into_iter()
                .for_each(|problem| (self.report)(Event::CannotWatch(problem)));
        }
    }

    /// Waits for at most `patience` for the first request, and takes all that there are.
    fn listen(&mut self, patience: Duration) -> Result<(), Stopped> {
        let mut next = self.requests.recv_timeout(patience).ok();
        let deadline = Instant::now() + GRACE;
        while let Some(request) = next {
            match request {
                Request::Stop => return Err(Stopped),
                Request::FilesChanged => {}
                Request::Configure(shader, options) => {
                    self.configured.insert(shader.clone(), *options);
                    self.schedule(Job::Compile(shader));
                }
                Request::Open(paths) => {
                    self.roots.extend(paths);
                    self.schedule(Job::List);
                }
                Request::Close(root) => {
                    let stays = |job: &Job| !matches!(job, Job::Compile(path) if path.starts_with(&root));
                    self.jobs.retain(stays);
                    self.done.retain(|job, _| stays(job));
                    self.configured.retain(|path, _| !path.starts_with(&root));
                    self.listed.retain(|path| !path.starts_with(&root));
                    self.roots.retain(|other| *other != root);
                    self.focus = None;
                    self.schedule(Job::List);
                }
                Request::Focus { shader, scene } => {
                    self.focus = Some((shader.clone(), scene));
                    self.schedule(Job::Compile(shader));
                    self.schedule(Job::LoadScene);
                }
            }
            // The first part of a file may be a valid shader, so wait a little for the writer to close it.
            next = self.requests.try_recv().ok().or_else(|| {
                let left = deadline.saturating_duration_since(Instant::now());
                self.watch.take_open_writes().then(|| self.requests.recv_timeout(left).ok()).flatten()
            });
        }
        let changes = self.watch.changes();
        let stale: Vec<_> = self
            .done
            .iter()
            .filter(|(_, read)| !read.is_disjoint(&changes))
            .map(|(job, _)| job.clone())
            .collect();
        stale.into_iter().for_each(|job| self.schedule(job));
        Ok(())
    }

    fn is_in_focus(&self, path: &Path) -> bool {
        self.focus.as_ref().is_some_and(|(shader, _)| shader == path)
    }

    fn schedule(&mut self, job: Job) {
        self.jobs.retain(|other| *other != job);
        match &job {
            Job::Compile(path) if !self.is_in_focus(path) => self.jobs.push_back(job),
            _ => self.jobs.push_front(job),
        }
    }

    fn work(&mut self) -> Result<(), Stopped> {
        let Some(job) = self.jobs.pop_front() else { return Ok(()) };
        let (event, read) = match &job {
            Job::List => {
                let (mut shaders, read) = self.watch.reading(|files| shaders_in(&self.roots, files));
                // A shader that an editor or git has taken away for a moment stays open.
                let is_gone = |path: &&PathBuf| self.is_in_focus(path) && !shaders.contains(path);
                shaders.extend(self.listed.iter().find(is_gone).cloned());
                let known: HashSet<_> =
                    std::mem::replace(&mut self.listed, shaders.clone()).into_iter().collect();
                let new = shaders.iter().filter(|path| !known.contains(*path) && !self.is_in_focus(path));
                self.jobs.extend(new.cloned().map(Job::Compile).collect::<Vec<_>>());
                (Event::Listed(shaders), read)
            }
            Job::Compile(path) => {
                let (started, is_complete) = (Instant::now(), self.is_in_focus(path));
                let (mut inspection, read) = self.watch.reading(|files| {
                    let scene = self
                        .focus
                        .iter()
                        .find(|_| is_complete)
                        .map_or_else(|| Scene::path_beside(path), |(_, scene)| scene.clone());
                    let options = self
                        .configured
                        .get(path)
                        .cloned()
                        .unwrap_or_else(|| options_for(&scene, &self.options, files));
                    inspect(path, &options, files)
                });
                if !is_complete {
                    inspection.check();
                }
                let inspection = Arc::new(if is_complete { inspection.complete() } else { inspection });
                (Event::Compiled { inspection, is_complete, took: started.elapsed() }, read)
            }
            Job::LoadScene => {
                let Some((shader, path)) = self.focus.clone() else { return Ok(()) };
                let (scene, read) = self.watch.reading(|files| Scene::load(&path, files));
                (Event::Scene { shader, scene: scene.map(|scene| scene.map(Box::new)) }, read)
            }
        };

        let is_reload = self.done.insert(job.clone(), read).is_some();
        if is_reload && may_be_half_written(&event) {
            let deadline = Instant::now() + GRACE;
            while let Some(left) = deadline.checked_duration_since(Instant::now()) {
                self.listen(left)?;
                if self.jobs.contains(&job) {
                    return Ok(());
                }
            }
        }
        (self.report)(event);
        Ok(())
    }
}

fn may_be_half_written(event: &Event) -> bool {
    match event {
        Event::Compiled { inspection, .. } => {
            inspection.has_errors() && inspection.ir.is_err()
                || inspection.source().is_ok_and(|source| source.text().is_empty())
        }
        Event::Scene { scene, .. } => scene.is_err(),
        Event::Listed(_) | Event::CannotWatch(_) => false,
    }
}
