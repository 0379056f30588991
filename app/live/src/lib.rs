//! File watching, revisions and worker threads. Knows nothing of windows, except how to wake one.

mod comparison;
mod compiler;
mod derived;
mod pending;
mod preview;
mod probing;
mod remote;
mod save;
mod watch;

pub use comparison::{Baseline, Compared, Comparison, Timing};
pub use compiler::{Compiler, Event, options_for, shaders_in};
pub use derived::{Derived, Finding};
pub use pending::Pending;
pub use preview::{Job, Preview, Rendered, Shown};
pub use probing::{Answer, InView, Invocation, LineValues, Map, MapStyle, Mapped, Question, Series};
pub use remote::{Place, Remote, same_file};
pub use save::write_atomically;
