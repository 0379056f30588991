//! One answer that is being worked out on a thread of its own.

use std::sync::{Arc, OnceLock};

use shaderscope_inspect::guard;

/// Dropping it tells the work that nobody is waiting.
pub struct Pending<T>(Arc<OnceLock<T>>);

impl<T: Default + Send + Sync + 'static> Pending<T> {
    /// `work` may ask whether its answer is still wanted. If it crashes, the answer is the default.
    pub fn start(
        work: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static,
        wake: impl FnOnce() + Send + 'static,
    ) -> Self {
        let answer = Arc::new(OnceLock::new());
        let wanted = Arc::downgrade(&answer);
        _ = guard::compiler_thread("search").spawn(move || {
            let found =
                guard::catch("the search", || work(&|| wanted.strong_count() > 0)).unwrap_or_default();
            if wanted.upgrade().is_some_and(|answer| answer.set(found).is_ok()) {
                wake();
            }
        });
        Self(answer)
    }

    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }
}
