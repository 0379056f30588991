//! The command line. Scripts depend on these names: add to them, and rename nothing.

mod help;
mod input;
mod scene;
mod values;

use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, Parser, Subcommand};
use shaderscope_gpu::{Hit, Pin, Work};
use shaderscope_inspect::Target;
use shaderscope_inspect::memory::HostLanguage;

use crate::commands::probe::Place;
pub(crate) use input::Input;
use scene::SceneOptions;
use values::{choice, hit, numbers, padded, size};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true, after_help = help::GENERAL)]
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
    /// Use the graphics adapter whose name contains this
    #[arg(long, value_name = "NAME")]
    pub(crate) adapter: Option<String>,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print errors and warnings, once or after every save
    #[command(after_help = help::CHECK)]
    Check(Check),
    /// Print naga's IR as a tree
    #[command(after_help = help::IR)]
    Ir(Ir),
    /// Print glslang's syntax tree, for GLSL and HLSL
    #[command(after_help = help::AST)]
    Ast(Ast),
    /// Print the SPIR-V listing, as spirv-dis would
    #[command(after_help = help::SPIRV)]
    Spirv(Spirv),
    /// Print memory layouts, interfaces, instruction counts and analysis tables
    #[command(after_help = help::ANALYZE)]
    Analyze(Analyze),
    /// Print the shader as WGSL, GLSL, HLSL or MSL
    #[command(after_help = help::TRANSLATE)]
    Translate(Translate),
    /// Print what changed between two shaders' SPIR-V, whatever the ids
    #[command(after_help = help::DIFF)]
    Diff(Diff),
    /// Run a shader on the GPU, with made-up inputs where you give none
    #[command(after_help = help::RUN)]
    Run(Box<Run>),
    /// Read expressions' values from the GPU, and find where a NaN or a bad index arises
    #[command(after_help = help::PROBE)]
    Probe(Box<Probe>),
    /// Print the script that completes commands, options and files in a shell
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell that will run the script
        #[arg(value_parser = crate::commands::completions::shells())]
        shell: String,
    },
    /// List shaderscope among your Linux desktop's applications, with its icon
    DesktopEntry {
        /// Take it off the list again
        #[arg(long)]
        remove: bool,
    },
}

impl Command {
    pub(crate) fn prints_json(&self) -> bool {
        match self {
            Self::Check(Check { json, .. })
            | Self::Ir(Ir { json, .. })
            | Self::Spirv(Spirv { json, .. })
            | Self::Analyze(Analyze { json, .. })
            | Self::Diff(Diff { json, .. }) => *json,
            Self::Run(run) => run.json,
            Self::Probe(probe) => probe.run.json,
            Self::Ast(_) | Self::Translate(_) | Self::Completions { .. } | Self::DesktopEntry { .. } => false,
        }
    }
}

/// For a path that does not exist. Whatever is no command is taken for one, so it may be a slip.
pub(crate) fn explain_absent(path: &Path) -> String {
    let (word, program) = (path.to_string_lossy(), Arguments::command());
    let mut names = program.get_subcommands().map(clap::Command::get_name);
    if program.find_subcommand(&*word).is_some() {
        return format!("the command `{word}` must come first, before any option or file");
    }
    let near = names.find(|name| strsim::normalized_damerau_levenshtein(name, &word) > 0.65);
    let advice = near.map(|name| format!(". Did you mean `{name}`?")).unwrap_or_default();
    format!("cannot read {word}: there is no such file or folder{advice}")
}

#[derive(Args)]
pub(crate) struct Ast {
    /// The shader
    pub(crate) file: PathBuf,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Args)]
pub(crate) struct Translate {
    /// The shader
    pub(crate) file: PathBuf,
    /// The language to write
    #[arg(long, value_name = "LANGUAGE", value_parser = choice::<Target>())]
    pub(crate) to: Target,
    #[command(flatten)]
    pub(crate) input: Input,
}

#[derive(Args)]
pub(crate) struct Check {
    /// Shaders, or folders to search for them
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
    /// The shader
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
    /// The shader
    pub(crate) file: PathBuf,
    /// Show ids as numbers
    #[arg(long)]
    pub(crate) raw_id: bool,
    /// List the module as spirv-opt -O leaves it
    #[arg(long)]
    pub(crate) optimize: bool,
    /// Also write the binary to this file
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
    /// The shader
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
    /// The earlier shader
    pub(crate) old: PathBuf,
    /// The later one, which may be in another language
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
    /// Use the graphics adapter whose name contains this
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
