//! Watches whatever is read through it, and says which of that has really changed.
//!
//! Editors replace files, and git replaces folders. So this watches every folder on the way to a file,
//! through any symbolic links, and then compares contents.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use notify::event::{AccessKind, ModifyKind};
use notify::{Config, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use shaderscope_inspect::{Disk, Files, InMemory};

const MOST_LINKS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dependency {
    File(PathBuf),
    Listing(PathBuf),
}

#[derive(Default)]
struct State {
    /// For each directory entry, what may change when it does.
    triggers: HashMap<PathBuf, HashSet<Dependency>>,
    listings: HashMap<PathBuf, HashSet<Dependency>>,
    armed: HashSet<PathBuf>,
    suspects: HashSet<Dependency>,
    /// Files that were written to and not yet closed, where the system tells us that.
    open: HashSet<PathBuf>,
}

pub(crate) struct Watch {
    watcher: Result<RecommendedWatcher, String>,
    state: Arc<Mutex<State>>,
    fingerprints: HashMap<Dependency, u64>,
    built_in: InMemory,
    problem: Option<String>,
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn fingerprint(content: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

impl State {
    /// Returns whether the event concerns us.
    fn note(&mut self, event: &notify::Event) -> bool {
        let mut concerned = Vec::new();
        if event.need_rescan() {
            concerned.extend(self.triggers.values().flatten().cloned());
            self.armed.clear();
        }
        for path in &event.paths {
            concerned.extend(self.triggers.get(path).into_iter().flatten().cloned());
            match event.kind {
                EventKind::Modify(ModifyKind::Data(_))
                    if cfg!(target_os = "linux") && self.triggers.contains_key(path) =>
                {
                    self.open.insert(path.clone());
                }
                EventKind::Access(AccessKind::Close(_)) => _ = self.open.remove(path),
                EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_)) => {}
                _ => {
                    self.open.remove(path);
                    self.armed.retain(|folder| !folder.starts_with(path));
                    concerned.extend(
                        path.parent()
                            .and_then(|folder| self.listings.get(folder))
                            .into_iter()
                            .flatten()
                            .cloned(),
                    );
                }
            }
        }
        let is_concerned = !concerned.is_empty();
        self.suspects.extend(concerned);
        is_concerned
    }
}

impl Watch {
    pub(crate) fn new(built_in: InMemory, wake: impl Fn() + Send + 'static) -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let handler = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| locked(&shared).note(&event)) {
                wake();
            }
        };
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let watcher = RecommendedWatcher::new(handler, config).map_err(|error| error.to_string());
        Self {
            problem: watcher.as_ref().err().cloned(),
            watcher,
            state,
            fingerprints: HashMap::new(),
            built_in,
        }
    }

    /// Why saves may go unnoticed, once.
    pub(crate) fn take_problem(&mut self) -> Option<String> {
        self.problem.take()
    }

    /// Whether a writer still has one of our files open, once for each write.
    pub(crate) fn take_open_writes(&self) -> bool {
        !std::mem::take(&mut locked(&self.state).open).is_empty()
    }

    /// Runs `work`, and returns what it read too.
    pub(crate) fn reading<T>(&mut self, work: impl FnOnce(&dyn Files) -> T) -> (T, HashSet<Dependency>) {
        let recorder = Recorder(std::cell::RefCell::new((self, HashSet::new())));
        let result = work(&recorder);
        (result, recorder.0.into_inner().1)
    }

    pub(crate) fn changes(&mut self) -> HashSet<Dependency> {
        let mut suspects = std::mem::take(&mut locked(&self.state).suspects);
        suspects.retain(|dependency| {
            let before = self.fingerprints.get(dependency).copied();
            match dependency {
                Dependency::File(path) => _ = self.read(path),
                Dependency::Listing(folder) => _ = self.list(folder),
            }
            before != self.fingerprints.get(dependency).copied()
        });
        suspects
    }

    fn record(&mut self, dependency: Dependency, content: impl Hash) {
        self.fingerprints.insert(dependency, fingerprint(content));
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.arm(path, &Dependency::File(path.to_owned()));
        let content = Disk.read(path);
        self.record(Dependency::File(path.to_owned()), content.as_ref().map_err(io::Error::kind));
        content
    }

    fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        self.arm(folder, &Dependency::Listing(folder.to_owned()));
        let mut paths = Disk.list(folder);
        // An editor's temporary files come and go with every save.
        paths.retain(|path| shaderscope_inspect::Language::from_path(path).is_some());
        self.record(Dependency::Listing(folder.to_owned()), (&paths, Disk.folders(folder)));
        paths
    }

    /// Each folder is watched before its entry is looked at, so that no change falls between the two.
    fn arm(&mut self, path: &Path, dependency: &Dependency) {
        let mut pending = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
        let (mut folder, mut links) = (PathBuf::new(), 0);
        loop {
            let mut components = pending.components();
            let Some(component) = components.next() else { break };
            let mut rest = components.as_path().to_owned();
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = folder.pop(),
                Component::Prefix(_) | Component::RootDir => folder.push(component),
                Component::Normal(name) => {
                    let entry = folder.join(name);
                    locked(&self.state).triggers.entry(entry.clone()).or_default().insert(dependency.clone());
                    self.watch_folder(&folder, rest.as_os_str().is_empty());
                    match entry.read_link() {
                        Ok(target) if links < MOST_LINKS => (rest, links) = (target.join(rest), links + 1),
                        _ if entry.is_dir() => folder = entry,
                        _ => return,
                    }
                }
            }
            pending = rest;
        }
        locked(&self.state).listings.entry(folder.clone()).or_default().insert(dependency.clone());
        self.watch_folder(&folder, true);
    }

    fn watch_folder(&mut self, folder: &Path, is_essential: bool) {
        let is_new = locked(&self.state).armed.insert(folder.to_owned());
        if let (true, Ok(watcher)) = (is_new, &mut self.watcher) {
            // A watch would otherwise stay on a folder that was moved away.
            _ = watcher.unwatch(folder);
            if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive) {
                locked(&self.state).armed.remove(folder);
                self.problem =
                    self.problem.take().or((is_essential && folder.is_dir()).then(|| error.to_string()));
            }
        }
    }
}

struct Recorder<'a>(std::cell::RefCell<(&'a mut Watch, HashSet<Dependency>)>);

impl Recorder<'_> {
    fn access<T>(&self, dependency: Dependency, read: impl FnOnce(&mut Watch) -> T) -> T {
        let (watch, dependencies) = &mut *self.0.borrow_mut();
        let before = watch.fingerprints.get(&dependency).copied();
        let content = read(watch);
        if before.is_some() && before != watch.fingerprints.get(&dependency).copied() {
            // The change that we came upon has its own event on the way, which must not look like no change.
            watch.fingerprints.insert(dependency.clone(), 0);
        }
        dependencies.insert(dependency);
        content
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let built_in = self.0.borrow().0.built_in.read(path);
        built_in.or_else(|_| self.access(Dependency::File(path.to_owned()), |watch| watch.read(path)))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let built_in = self.0.borrow().0.built_in.list(folder);
        if built_in.is_empty() {
            self.access(Dependency::Listing(folder.to_owned()), |watch| watch.list(folder))
        } else {
            built_in
        }
    }

    fn folders(&self, folder: &Path) -> Vec<PathBuf> {
        self.list(folder);
        Disk.folders(folder)
    }
}
