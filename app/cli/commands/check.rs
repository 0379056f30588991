//! `check`: diagnostics, once or after every save.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc;

use anyhow::{bail, ensure};
use serde_json::json;
use shaderscope_inspect::{Diagnostic, Disk, InMemory, Inspection, inspect};
use shaderscope_live::{Compiler, Event, shaders_in};

use crate::arguments::{Check, Input};
use crate::output::{self, Outcome, Progress};

pub(super) fn check(arguments: Check) -> anyhow::Result<Outcome> {
    if arguments.watch {
        return watch(arguments);
    }
    let shaders = shaders_in(&arguments.paths, &Disk);
    ensure!(!shaders.is_empty(), "there is no shader in {}", arguments.paths[0].display());
    let (mut outcome, mut progress) = (Outcome::Done, Progress::over(shaders.len())?);
    for path in shaders {
        progress.start(&path);
        let inspection = checked(&path, &arguments.input);
        if arguments.json || !inspection.diagnostics.is_empty() {
            progress.above(|| print(&inspection, arguments.json))?;
        }
        progress.count(&inspection.diagnostics);
        outcome = outcome.max(Outcome::of_diagnostics(&inspection.diagnostics));
    }
    progress.finish();
    Ok(outcome)
}

/// One file's broken scene does not keep the other files from being checked.
fn checked(path: &Path, input: &Input) -> Inspection {
    let options = input.options_for(path);
    let mut inspection = inspect(path, options.as_ref().unwrap_or(&input.options()), &Disk);
    inspection.check();
    inspection.diagnostics.splice(0..0, options.err());
    inspection
}

fn watch(arguments: Check) -> anyhow::Result<Outcome> {
    let (sender, events) = mpsc::channel();
    // The compiler finds the scenes beside the shaders by itself.
    let options = match &arguments.input.scene {
        Some(_) => arguments.input.options_for(&arguments.paths[0])?,
        None => arguments.input.options(),
    };
    let compiler = Compiler::start(options, InMemory::default(), move |event| _ = sender.send(event))?;
    compiler.open(arguments.paths);
    for event in events {
        match event {
            Event::Compiled { inspection, took, .. } => {
                print(&inspection, arguments.json)?;
                if !arguments.json {
                    let state = if inspection.has_errors() { "failed" } else { "ok" };
                    let path = inspection.path.to_string_lossy();
                    writeln!(
                        io::stdout(),
                        "{}: {state} ({:.1} ms)",
                        output::inert(&path),
                        took.as_secs_f64() * 1e3
                    )?;
                }
            }
            Event::CannotWatch(cause) => bail!("cannot watch for saves: {cause}"),
            Event::Listed(_) | Event::Scene { .. } => {}
        }
    }
    Ok(Outcome::Failed)
}

fn print(inspection: &Inspection, as_json: bool) -> io::Result<()> {
    if !as_json {
        // Without a place in the source, nothing else would say which file it is about.
        let name = |mut diagnostic: Diagnostic| {
            if diagnostic.location.is_none() && !inspection.is_unreadable() {
                diagnostic.message += &format!("\nin {}", inspection.path.display());
            }
            diagnostic
        };
        output::report(&inspection.diagnostics.iter().cloned().map(name).collect::<Vec<_>>());
        return Ok(());
    }
    output::print_json(&json!({
        "path": inspection.path.to_string_lossy(),
        "language": inspection.language,
        "has": { "ir": inspection.ir.is_ok(), "spirv": inspection.listing().is_ok() },
        "diagnostics": inspection.diagnostics,
    }))
}
