//! One module for each command.

mod analyze;
mod ast;
mod check;
pub(crate) mod completions;
mod desktop_entry;
mod diff;
mod frames;
mod ir;
pub(crate) mod probe;
mod run;
mod spirv;
mod translate;

use std::path::Path;

use anyhow::{anyhow, ensure};
use serde_json::json;
use shaderscope_inspect::{Diagnostic, Disk, Inspection, Missing, Options, Severity, inspect};
use shaderscope_live::Place;
use shaderscope_ui::Launch;

use crate::arguments::{Command, Window};
use crate::assets::ASSETS;
use crate::output::{self, Outcome};

pub(crate) fn execute(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Completions { shell } => completions::completions(&shell),
        Command::DesktopEntry { remove } => desktop_entry::desktop_entry(remove),
        Command::Check(arguments) => check::check(arguments),
        Command::Ir(arguments) => ir::ir(&arguments),
        Command::Ast(arguments) => ast::ast(&arguments),
        Command::Translate(arguments) => translate::translate(&arguments),
        Command::Spirv(arguments) => spirv::spirv(&arguments),
        Command::Analyze(arguments) => analyze::analyze(&arguments),
        Command::Diff(arguments) => diff::diff(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Probe(arguments) => probe::probe(&arguments),
    }
}

pub(crate) fn window(arguments: Window) -> anyhow::Result<Outcome> {
    let Window { mut paths, input, adapter } = arguments;
    let mut place = None;
    for path in &mut paths {
        if let Some(named) = Place::parse(path) {
            path.clone_from(&named.path);
            place.get_or_insert(named);
        }
    }
    for path in paths.iter().chain(&input.scene) {
        ensure!(path.exists(), "{}", crate::arguments::explain_absent(path));
    }
    let launch = Launch { paths, place, options: input.options(), scene: input.scene, adapter };
    shaderscope_ui::open_window(launch, ASSETS).map_err(|error| anyhow!("cannot open a window: {error}"))?;
    Ok(Outcome::Done)
}

/// The process ends soon after, and that frees a large module faster than dropping it would.
fn load(path: &Path, options: &Options) -> &'static Inspection {
    Box::leak(Box::new(inspect(path, options, &Disk)))
}

/// Reports why a command has no result.
fn fail(cause: &Diagnostic, as_json: bool) -> anyhow::Result<Outcome> {
    let diagnostics = [Diagnostic { severity: Severity::Error, ..cause.clone() }];
    if as_json {
        output::print_json(&json!({ "diagnostics": diagnostics }))?;
    } else {
        output::report(&diagnostics);
    }
    Ok(Outcome::of_failure(cause))
}

fn fail_for_lack(missing: &Missing, as_json: bool) -> anyhow::Result<Outcome> {
    fail(&missing.diagnostic(), as_json)
}
