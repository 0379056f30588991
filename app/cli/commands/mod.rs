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
mod window;

use std::path::Path;

use serde_json::json;
use shaderscope_inspect::{Code, Diagnostic, Disk, Inspection, Missing, Options, Severity, inspect};

use crate::arguments::Command;
use crate::output::{self, Outcome};
pub(crate) use window::window;

/// An error that is a diagnostic or a missing part is reported here, as the reason that there is no result.
pub(crate) fn execute(command: Command) -> anyhow::Result<Outcome> {
    let as_json = command.prints_json();
    dispatch(command).or_else(|error| {
        let cause = error
            .downcast()
            .or_else(|other| other.downcast::<Missing>().map(|missing| missing.diagnostic()))?;
        let diagnostics = [Diagnostic { severity: Severity::Error, ..cause }];
        if as_json {
            output::print_json(&json!({ "diagnostics": diagnostics }))?;
        } else {
            output::report(&diagnostics);
        }
        Ok(Outcome::of_diagnostics(&diagnostics))
    })
}

fn dispatch(command: Command) -> anyhow::Result<Outcome> {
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

/// The process ends soon after, and that frees a large module faster than dropping it would.
fn load(path: &Path, options: &Options) -> &'static Inspection {
    let inspection = Box::leak(Box::new(inspect(path, options, &Disk)));
    // An option that had no effect would otherwise go unnoticed.
    output::report(inspection.diagnostics.iter().filter(|diagnostic| diagnostic.code == Code::Input));
    inspection
}
