//! Inspections and a [`Scene`] in; frames and buffers out. Knows nothing of windows, and reads files
//! only through [`shaderscope_inspect::Files`].

mod camera;
mod convention;
pub mod data;
mod device;
mod difference;
mod field;
mod guess;
mod mesh;
mod passes;
mod patience;
mod picture;
mod plan;
mod run;
pub mod scene;
mod texture;

pub use camera::Camera;
pub use convention::{Colour, Convention};
pub use device::{Gpu, NoAdapter};
pub use difference::Difference;
pub use field::{ALARM, Field};
pub use guess::{Moment, Mouse, Source};
pub use mesh::Solid;
pub use patience::{abandon_driver, exit_code};
pub use picture::{Channels, Picture, Texel, Tone};
pub use run::probe::{
    Drawn, Finding, Findings, Hit, Operand, Pin, Pinned, ProbedStage, Prober, Reading, Step, Trace, Work,
    expression_of, valued,
};
pub use run::{
    BufferData, DrawSetup, EntryChoice, Frame, Input, InputKind, Origin, Rejected, Runner, Setup, Values,
};
pub use scene::Scene;
pub use texture::Pattern;
