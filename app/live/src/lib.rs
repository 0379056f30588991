//! File watching, revisions and worker threads. Knows nothing of windows, except how to wake one.

mod comparison;
mod compiler;
mod derived;
mod preview;
mod remote;
mod save;
mod watch;

pub use comparison::{Baseline, Compared, Comparison, Timing};
pub use compiler::{Compiler, Event, options_for, shaders_in};
pub use derived::{Derived, Finding};
pub use preview::{Job, Preview, Rendered, Shown};
pub use remote::{Place, Remote, same_file};
pub use save::write_atomically;
