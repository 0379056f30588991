//! The command line. Scripts depend on these names: add to them, and rename nothing.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use shaderscope_gpu::{Hit, Pin, Scene, Work};
use shaderscope_inspect::memory::HostLanguage;
use shaderscope_inspect::{Disk, GlslCompiler, Language, Options, Stage, Target};

use crate::commands::probe::Place;
use crate::scene_options::{SceneOptions, choice, numbers, padded, pair};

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
    /// Shaders or folders to open in the window. FILE:LINE:COL selects that place, in a window that is open
    /// already if there is one. With none, it shows the last files or else the examples
    #[arg(value_name = "FILE|DIR")]
    pub(crate) paths: Vec<PathBuf>,
    /// The adapter whose name contains this
    #[arg(long, value_name = "NAME")]
    pub(crate) adapter: Option<String>,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print diagnostics
    Check(Check),
    /// Print the IR tree
    Ir(Ir),
    /// Print glslang's syntax tree, for GLSL and HLSL
    Ast(Ast),
    /// Print the SPIR-V listing, as spirv-dis would
    Spirv(Spirv),
    /// Print memory layouts, each entry point's interface, instruction counts and the analysis tables
    Analyze(Analyze),
    /// Print the shader in another language
    Translate(Translate),
    /// Print what changed between two shaders' listings. Renumbered ids are no change
    Diff(Diff),
    /// Run a shader on the GPU, with made-up inputs where you give none
    Run(Box<Run>),
    /// Read expressions' values from the GPU, and find where a NaN or a bad index first arises
    Probe(Box<Probe>),
}

/// How to read a shader.
#[derive(Args)]
#[command(next_help_heading = "Reading the shader")]
pub(crate) struct Input {
    /// Define a name. The value false leaves it undefined
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for includes and imports here too
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Otherwise told from the file's name and content
    #[arg(long, value_parser = choice::<Language>())]
    language: Option<Language>,
    /// For GLSL and HLSL. Otherwise told from the file's name and content
    #[arg(long, value_parser = choice::<Stage>())]
    stage: Option<Stage>,
    /// An entry point. Repeat it for a pair, or for several compute shaders in order
    #[arg(long = "entry", value_name = "NAME")]
    entries: Vec<String>,
    /// The front end for GLSL [default: glslang]
    #[arg(long, value_parser = choice::<GlslCompiler>())]
    compiler: Option<GlslCompiler>,
    /// Put this file before the shader, as its application would
    #[arg(long, value_name = "FILE")]
    prepend: Vec<PathBuf>,
    /// Fill in a placeholder, as its application would
    #[arg(long, value_name = "TEXT=VALUE", allow_hyphen_values = true, value_parser = pair(|value| Ok(value.to_owned())))]
    replace: Vec<(String, String)>,
    /// Saved inputs and options [default: FILE.scene.toml beside the shader]
    #[arg(long, value_name = "FILE")]
    pub(crate) scene: Option<PathBuf>,
}

impl Input {
    pub(crate) fn options(&self) -> Options {
        let define = |text: &String| {
            text.split_once('=')
                .map_or((text.clone(), String::new()), |(name, value)| (name.to_owned(), value.to_owned()))
        };
        Options {
            language: self.language,
            stage: self.stage,
            compiler: self.compiler,
            optimize: false,
            include: self.include.clone(),
            prepend: self.prepend.clone(),
            defines: self.defines.iter().map(define).collect(),
            replace: self.replace.iter().cloned().collect(),
            entries: self.entries.clone(),
            listing_only: false,
        }
    }

    /// With the options of the shader's scene under them.
    pub(crate) fn options_for(&self, shader: &Path) -> Options {
        let scene = self.scene.clone().unwrap_or_else(|| Scene::path_beside(shader));
        shaderscope_live::options_for(&scene, &self.options(), &Disk)
    }
}

#[derive(Args)]
pub(crate) struct Ast {
    pub(crate) file: PathBuf,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Args)]
pub(crate) struct Translate {
    pub(crate) file: PathBuf,
    #[arg(long, value_parser = choice::<Target>())]
    pub(crate) to: Target,
    #[command(flatten)]
    pub(crate) input: Input,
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
    /// List the module as spirv-opt -O leaves it
    #[arg(long)]
    pub(crate) optimize: bool,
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
    /// Print the memory layouts as structs of this language, with explicit padding
    #[arg(long, group = "format", value_name = "LANGUAGE", value_parser = choice::<HostLanguage>())]
    pub(crate) structs: Option<HostLanguage>,
    /// Print only these parts
    #[arg(long, value_name = "PART", value_delimiter = ',', conflicts_with_all = ["csv", "ron", "structs"])]
    pub(crate) only: Vec<Part>,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Part {
    Memory,
    Interface,
    Cost,
    Tables,
}

#[derive(Args)]
pub(crate) struct Diff {
    pub(crate) old: PathBuf,
    pub(crate) new: PathBuf,
    /// Show ids as numbers
    #[arg(long)]
    pub(crate) raw_id: bool,
    /// Compare the modules as spirv-opt -O leaves them
    #[arg(long)]
    pub(crate) optimize: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Args)]
pub(crate) struct Run {
    /// One shader, or two that make one pipeline
    #[arg(required = true, num_args = 1..=2, value_name = "FILE")]
    pub(crate) files: Vec<PathBuf>,
    /// The pixel to report on, counted from the top left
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

#[derive(Args)]
pub(crate) struct Probe {
    /// The vertex to report on, and its instance
    #[arg(long, value_name = "N[,INSTANCE]", conflicts_with_all = ["pixel", "invocation"], value_parser = padded::<2, 0>)]
    vertex: Option<[u32; 2]>,
    /// The compute invocation to report on, by its global id
    #[arg(long, value_name = "X,Y,Z", conflicts_with = "pixel", value_parser = padded::<3, 0>)]
    invocation: Option<[u32; 3]>,
    /// Only the expression here, which -o draws over the whole frame. Put FILE: first for an included file
    #[arg(long, value_name = "LINE:COL[-LINE:COL]")]
    pub(crate) at: Option<Place>,
    /// Which of the times that it ran is drawn, counted from 1
    #[arg(long, value_name = "N|last", default_value = "last", value_parser = hit)]
    pub(crate) hit: Hit,
    /// Which column of a matrix, or which vector or scalar of a struct or array, is drawn, counted from 0
    #[arg(long = "part", value_name = "N", default_value_t = 0)]
    pub(crate) piece: usize,
    /// Draw the work done for each pixel instead
    #[arg(long, value_name = "WORK", num_args = 0..=1, require_equals = true, default_missing_value = "operations", value_parser = choice::<Work>())]
    pub(crate) heat: Option<Work>,
    /// List the lines that the pixel, vertex or invocation ran, in order
    #[arg(long)]
    pub(crate) trace: bool,
    #[command(flatten)]
    pub(crate) run: Run,
}

impl Probe {
    pub(crate) fn pin(&self) -> Option<Pin> {
        self.run
            .pixel
            .map(Pin::Pixel)
            .or(self.vertex.map(Pin::Vertex))
            .or(self.invocation.map(Pin::Invocation))
    }
}

fn hit(text: &str) -> Result<Hit, &'static str> {
    let nth = || Some(Hit::Nth(text.parse::<u32>().ok()?.checked_sub(1)?));
    if text == "last" { Ok(Hit::Last) } else { nth().ok_or("expected `last`, or a number from 1") }
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = numbers(&text.replace(['x', 'X'], ",")).ok();
    sides.filter(|sides| !sides.contains(&0)).ok_or("expected a width and a height, such as 640x480")
}
