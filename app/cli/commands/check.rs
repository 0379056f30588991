//! `check`: diagnostics, once or after every save.

use std::io::{self, Write};
use std::sync::mpsc;

use anyhow::{bail, ensure};
use serde_json::json;
use shaderscope_inspect::{Disk, InMemory, Inspection, inspect};
use shaderscope_live::{Compiler, Event, shaders_in};

use crate::arguments::Check;
use crate::output::{self, Outcome};
use crate::progress::Progress;

pub(super) fn check(arguments: Check) -> anyhow::Result<Outcome> {
    if arguments.watch {
        return watch(arguments);
    }
    let shaders = shaders_in(&arguments.paths, &Disk);
    ensure!(!shaders.is_empty(), "there is no shader in {}", arguments.paths[0].display());
    let (mut outcome, mut progress) = (Outcome::Done, Progress::over(shaders.len())?);
    for path in shaders {
        progress.start(&path);
        let mut inspection = inspect(&path, &arguments.input.options_for(&path), &Disk);
        inspection.check();
        if arguments.json || !inspection.diagnostics.is_empty() {
            progress.above(|| print(&inspection, arguments.json))?;
        }
        progress.count(&inspection.diagnostics);
        let errors = inspection.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        outcome = errors.map(Outcome::of_failure).fold(outcome, Outcome::max);
    }
    progress.finish();
    Ok(outcome)
}

fn watch(arguments: Check) -> anyhow::Result<Outcome> {
    let (sender, events) = mpsc::channel();
    let compiler =
        Compiler::start(arguments.input.options(), InMemory::default(), move |event| _ = sender.send(event))?;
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
        let name = |mut diagnostic: shaderscope_inspect::Diagnostic| {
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
