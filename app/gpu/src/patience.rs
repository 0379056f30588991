//! A driver can take hours to compile a shader, and cannot be interrupted. So its slow calls run on a
//! thread of their own, and giving up means leaving that thread and its device behind.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use shaderscope_inspect::{Code, Diagnostic, guard, limits};

use crate::Gpu;

/// Work that ends sooner is cheaper to wait for than a new device is to open.
pub(crate) const SHORT_WAIT: Duration = Duration::from_millis(500);

/// How many calls nobody waits for. Each keeps a core busy.
static ABANDONED: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone)]
pub(crate) struct Patience {
    pub(crate) limit: Duration,
    pub(crate) is_superseded: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl Default for Patience {
    fn default() -> Self {
        Self { limit: limits::DRIVER_TIME, is_superseded: Arc::new(|| false) }
    }
}

/// Notes that nobody waits any longer for a driver that is still at work.
pub fn abandon_driver() {
    ABANDONED.fetch_add(1, Ordering::Relaxed);
}

/// For `main` to return. A driver that is still at work would crash in the usual clean-up, so then
/// this ends the process at once.
#[allow(unsafe_code)]
pub fn exit_code(status: u8) -> ExitCode {
    if ABANDONED.load(Ordering::Relaxed) > 0 {
        // SAFETY: it takes no pointers, and does not return.
        unsafe { libc::_exit(status.into()) }
    }
    status.into()
}

impl Gpu {
    /// If patience runs out, the device counts as lost.
    pub(crate) fn patiently<T: Send + 'static>(
        &self,
        call: impl FnOnce(&wgpu::Device) -> T + Send + 'static,
    ) -> Result<T, Diagnostic> {
        // Without a buffer, a send succeeds only if its result is taken.
        let ((sender, results), held) = (mpsc::sync_channel(0), (self.device.clone(), self.queue.clone()));
        let work = move || {
            if sender.send(guard::catch("wgpu", || call(&held.0))).is_err() {
                drop(held);
                ABANDONED.fetch_sub(1, Ordering::Relaxed);
            }
        };
        let failed = |cause: &dyn std::fmt::Display| {
            Diagnostic::error(Code::Internal, format!("calling the driver failed: {cause}"))
        };
        guard::compiler_thread("driver").spawn(work).map_err(|error| failed(&error))?;

        let (started, Patience { limit, is_superseded }) = (Instant::now(), &self.patience);
        let why = loop {
            match results.recv_timeout(SHORT_WAIT.min(*limit)) {
                Err(RecvTimeoutError::Timeout) => {}
                result => return result.map_err(|error| failed(&error))?,
            }
            if started.elapsed() >= *limit {
                break format!("within the limit of {} seconds", limit.as_secs());
            } else if is_superseded() && ABANDONED.load(Ordering::Relaxed) == 0 {
                break "before another shader took its place".to_owned();
            }
        };
        abandon_driver();
        let cause = Diagnostic::limit(format!("{} did not compile and run this {why}", self.name()));
        self.count_as_lost(cause.clone());
        Err(cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_that_does_not_return_is_left_behind() {
        let mut gpu = Gpu::open(None).unwrap();
        assert_eq!(gpu.patiently(|_| 7), Ok(7));

        let (release, held) = mpsc::channel::<()>();
        gpu.patience.limit = Duration::ZERO;
        let refusal = gpu.patiently(move |_| held.recv()).unwrap_err();
        assert!(refusal.code == Code::Limit && gpu.is_lost() && ABANDONED.load(Ordering::Relaxed) == 1);
        drop(release);
        while ABANDONED.load(Ordering::Relaxed) > 0 {
            std::thread::yield_now();
        }
    }
}
