//! A value worked out from inspections on another thread, and only once somebody asks. The newest request wins.

use std::sync::{Arc, Mutex};

use shaderscope_inspect::{Inspection, Missing, guard};

use crate::watch::locked;

pub(crate) fn are_the_same(first: &[Arc<Inspection>], second: &[Arc<Inspection>]) -> bool {
    first.iter().map(Arc::as_ptr).eq(second.iter().map(Arc::as_ptr))
}

pub struct Finding<T, const N: usize> {
    pub inputs: [Arc<Inspection>; N],
    pub value: Result<T, Missing>,
}

impl<T, const N: usize> Finding<T, N> {
    pub fn is_for(&self, inputs: &[Arc<Inspection>; N]) -> bool {
        are_the_same(&self.inputs, inputs)
    }
}

struct State<T, const N: usize> {
    wanted: Option<[Arc<Inspection>; N]>,
    is_running: bool,
    latest: Option<Arc<Finding<T, N>>>,
}

type Work<T, const N: usize> = fn(&[Arc<Inspection>; N]) -> Result<T, Missing>;

pub struct Derived<T, const N: usize = 1> {
    work: Work<T, N>,
    state: Arc<Mutex<State<T, N>>>,
}

impl<T: Send + Sync + 'static, const N: usize> Derived<T, N> {
    pub fn new(work: Work<T, N>) -> Self {
        Self { work, state: Arc::new(Mutex::new(State { wanted: None, is_running: false, latest: None })) }
    }

    /// The latest finding, at once. If it is for other inputs, `wake` is called when a newer one is ready.
    pub fn get(
        &self,
        inputs: [Arc<Inspection>; N],
        wake: impl Fn() + Send + 'static,
    ) -> Option<Arc<Finding<T, N>>> {
        let mut state = locked(&self.state);
        if state.latest.as_ref().is_none_or(|latest| !latest.is_for(&inputs)) {
            state.wanted = Some(inputs);
            if !state.is_running {
                let (shared, work) = (self.state.clone(), self.work);
                state.is_running =
                    guard::compiler_thread("analysis").spawn(move || run(&shared, work, wake)).is_ok();
            }
        }
        state.latest.clone()
    }
}

fn run<T, const N: usize>(shared: &Mutex<State<T, N>>, work: Work<T, N>, wake: impl Fn()) {
    loop {
        let mut state = locked(shared);
        let wanted = state.wanted.take();
        let is_new = |inputs: &_| state.latest.as_ref().is_none_or(|latest| !latest.is_for(inputs));
        let Some(inputs) = wanted.filter(is_new) else {
            state.is_running = false;
            return;
        };
        drop(state);
        let value = guard::catch("the analysis", || work(&inputs)).unwrap_or_else(|crash| Err(crash.into()));
        // Freeing the last one may take a while, so that happens outside the lock.
        let _outdated = locked(shared).latest.replace(Arc::new(Finding { inputs, value }));
        wake();
    }
}
