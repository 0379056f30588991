//! Keeps a compiler's panics and deep recursion from ending the process.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::thread;

use crate::{Code, Diagnostic, limits};

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// A thread with a stack deep enough for naga.
pub fn compiler_thread(name: &str) -> thread::Builder {
    thread::Builder::new().name(name.to_owned()).stack_size(limits::STACK_BYTES)
}

/// Runs `work`, and turns a panic in it into an `internal` diagnostic that names `step`.
pub fn catch<T>(step: &str, work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !GUARDED.get() {
                previous(info);
            }
        }));
    });

    let was_guarded = GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(was_guarded);
    result.map_err(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Diagnostic::error(
            Code::Internal,
            format!("{step} crashed, which is not your shader's fault: {cause}"),
        )
    })
}

/// Runs `first` here and `second` on another core, or one after the other if no thread can be had.
/// A panic in either goes on here.
pub fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    let is_guarded = GUARDED.get();
    let second = || {
        GUARDED.set(is_guarded);
        second()
    };
    thread::scope(|scope| {
        let other = compiler_thread("beside").spawn_scoped(scope, second);
        let ours = first();
        let join = |other: thread::ScopedJoinHandle<B>| {
            other.join().unwrap_or_else(|crash| panic::resume_unwind(crash))
        };
        (ours, other.map_or_else(|_| second(), join))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_diagnostic() {
        let diagnostic = catch("the writer", || panic!("index {}", 7)).unwrap_err();
        assert_eq!(diagnostic.code, Code::Internal);
        assert_eq!(diagnostic.message, "the writer crashed, which is not your shader's fault: index 7");
        let beside = catch("the writer", || both(|| 1, || panic!("index {}", 7)).0);
        assert_eq!(beside, Err(diagnostic));
    }
}
