//! The command line. Scripts depend on these names: add to them, and rename nothing.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use shaderscope_inspect::{Language, Options};

use crate::scene_options::{SceneOptions, numbers};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) window: Window,
}

#[derive(Args)]
pub(crate) struct Window {
    /// Shaders or folders to open in the window. With none, it shows the built-in examples
    #[arg(value_name = "FILE|DIR")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) input: Input,
    /// The adapter whose name contains this
    #[arg(long, value_name = "NAME")]
    pub(crate) adapter: Option<String>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print diagnostics
    Check(Check),
    /// Print the IR tree
    Ir(Ir),
    /// Print the SPIR-V listing, as spirv-dis would
    Spirv(Spirv),
    /// Print the analysis tables
    Analyze(Analyze),
    /// Run a shader on the GPU, with made-up inputs where you give none
    Run(Box<Run>),
}

/// How to read a shader.
#[derive(Args)]
pub(crate) struct Input {
    /// Otherwise told from the file's name and content
    #[arg(long, value_parser = language())]
    language: Option<Language>,
    /// An entry point to run. Repeat it for a pair, or for several compute shaders in order
    #[arg(long = "entry", value_name = "NAME")]
    pub(crate) entries: Vec<String>,
    /// Saved inputs [default: FILE.scene.toml beside the shader]
    #[arg(long, value_name = "FILE")]
    pub(crate) scene: Option<PathBuf>,
}

impl Input {
    pub(crate) fn options(&self) -> Options {
        Options { language: self.language }
    }
}

fn language() -> impl TypedValueParser<Value = Language> {
    let find = |name: String| {
        Language::ALL.into_iter().find(|language| language.name() == name).ok_or("no such language")
    };
    PossibleValuesParser::new(Language::ALL.map(Language::name)).try_map(find)
}

#[derive(Args)]
pub(crate) struct Check {
    #[arg(required = true, value_name = "FILE|DIR")]
    pub(crate) paths: Vec<PathBuf>,
    /// Check again after every save
    #[arg(long)]
    pub(crate) watch: bool,
    /// Print one line of JSON for each file
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Args)]
pub(crate) struct Ir {
    pub(crate) file: PathBuf,
    /// Leave out what no entry point uses
    #[arg(long)]
    pub(crate) compact: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Args)]
pub(crate) struct Spirv {
    pub(crate) file: PathBuf,
    /// Show ids as numbers
    #[arg(long)]
    pub(crate) raw_id: bool,
    /// Also write the binary
    #[arg(short, value_name = "OUT.spv")]
    pub(crate) output: Option<PathBuf>,
    /// Print JSON, with each instruction's source and expression
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Args)]
pub(crate) struct Analyze {
    pub(crate) file: PathBuf,
    /// Print the expression table as CSV
    #[arg(long, group = "format")]
    pub(crate) csv: bool,
    /// Print naga's ModuleInfo, as in naga's own .info.ron files
    #[arg(long, group = "format")]
    pub(crate) ron: bool,
    /// Print JSON
    #[arg(long, group = "format")]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Args)]
pub(crate) struct Run {
    /// One shader, or two that make one pipeline
    #[arg(required = true, num_args = 1..=2, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// Print what was written to this pixel, counted from the top left
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>)]
    pub(crate) pixel: Option<[u32; 2]>,
    /// Write the picture
    #[arg(short = 'o', value_name = "OUT.png|OUT.exr")]
    pub(crate) picture: Option<PathBuf>,
    /// The size of the frame
    #[arg(long, value_name = "WxH", default_value = "512x512", value_parser = size)]
    pub(crate) size: [u32; 2],
    /// The time of the first frame. Each further one is 1/60 s later
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true)]
    pub(crate) time: f64,
    /// How many frames to run
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub(crate) frames: u32,
    /// The adapter whose name contains this
    #[arg(long, value_name = "NAME")]
    pub(crate) adapter: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) input: Input,
    #[command(flatten)]
    pub(crate) scene: SceneOptions,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = numbers(&text.replace(['x', 'X'], ",")).ok();
    sides.filter(|sides| !sides.contains(&0)).ok_or("expected a width and a height, such as 640x480")
}
