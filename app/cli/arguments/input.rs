//! The options that say how to read a shader, which every command has.

use std::path::{Path, PathBuf};

use clap::Args;
use shaderscope_gpu::Scene;
use shaderscope_inspect::{Diagnostic, Disk, GlslCompiler, Language, Options, Stage};

use super::values::{choice, pair};

#[derive(Args)]
#[command(next_help_heading = "Reading the shader")]
pub(crate) struct Input {
    /// Define a name. The value false leaves it undefined
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for includes and imports here too
    #[arg(short = 'I', value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    include: Vec<PathBuf>,
    /// The file's language. Otherwise told from its name and content
    #[arg(long, value_parser = choice::<Language>())]
    language: Option<Language>,
    /// The stage, for GLSL and HLSL. Otherwise told from the file's name and content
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

    /// The one that `--scene` names, or else the one beside the shader, which need not exist.
    pub(crate) fn scene_for(&self, shader: &Path) -> Result<Scene, Diagnostic> {
        match &self.scene {
            Some(path) => Scene::load(path, &Disk)?
                .ok_or_else(|| Diagnostic::unreadable(path, &std::io::ErrorKind::NotFound.into())),
            None => Ok(Scene::load(&Scene::path_beside(shader), &Disk)?.unwrap_or_default()),
        }
    }

    /// With the options of the shader's scene under them.
    pub(crate) fn options_for(&self, shader: &Path) -> Result<Options, Diagnostic> {
        Ok(self.scene_for(shader)?.options().overridden_by(&self.options()))
    }
}
