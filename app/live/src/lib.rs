//! File watching, revisions and worker threads. Knows nothing of windows, except how to wake one.

mod compiler;
mod preview;
mod save;
mod watch;

pub use compiler::{Compiler, Event, options_for, shaders_in};
pub use preview::{Job, Preview, Rendered, Shown};
pub use save::write_atomically;
