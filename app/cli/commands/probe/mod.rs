//! `probe`: values, faults and work, read from the GPU.

mod place;
mod report;

use shaderscope_gpu::{Channels, Drawn, Field, Pin, ProbedStage, Prober, Runner};
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::{Code, Diagnostic, Severity};

pub(crate) use place::Place;

use super::frames::{Ran, after_frames};
use crate::arguments::Probe;
use crate::output::{self, Outcome};
use report::{Invocation, Report, Summary, Values};

/// For each expression. Each costs one more run of the invocation.
const MOST_VALUES: u32 = 4096;

pub(super) fn probe(arguments: &Probe) -> anyhow::Result<Outcome> {
    let run = &arguments.run;
    after_frames(run, Runner::allow_probes, |ran| {
        let mut report =
            Report { adapter: ran.runner.gpu().name(), diagnostics: ran.diagnostics(), ..Report::default() };
        match (look(ran, arguments, &mut report)?, &ran.frame.picture) {
            (Some(Shown::Field(field)), _) => ran.write_picture(run, &field.picture, || {
                field.to_srgba(Channels::Rgb, field.range(Channels::Rgb))
            })?,
            (Some(Shown::Marks(marks)), picture) => ran.write_picture(run, &marks.picture, || {
                marks.over(
                    picture.as_ref().map(|picture| (picture.size, picture.natural_colours(ran.setup.colour))),
                )
            })?,
            (None, _) => {}
        }
        Ok(if run.json { output::print_json(&report) } else { report.print() }?)
    })
}

enum Shown {
    Field(Field),
    Marks(Field),
}

fn look(ran: &Ran, arguments: &Probe, report: &mut Report) -> Result<Option<Shown>, Diagnostic> {
    let (runner, pin) = (&ran.runner, arguments.pin());
    if arguments.trace && pin.is_none() {
        return Err(Diagnostic::error(Code::Input, "--trace needs --pixel, --vertex or --invocation"));
    }
    let mut stages = runner.probed_stages(pin);
    if stages.is_empty() {
        let message = pin.map_or("nothing is run".to_owned(), |pin| {
            format!("no entry point that ran in the last frame has a {}", pin.kind())
        });
        return Err(Diagnostic::error(Code::Unsupported, message));
    }
    if let Some(pin) = pin {
        for stage in &stages {
            runner.probe(stage, |prober| read_invocation(prober, stage, pin, arguments, report))?;
        }
        if arguments.at.is_some() && report.values.is_empty() && !report.invocations.is_empty() {
            return Err(no_expression());
        }
    }

    let wants_field = pin.is_none() || arguments.run.picture.is_some();
    let mut shown = None;
    stages.reverse();
    if let Some((stage, drawn)) = wants_field.then(|| drawn(arguments, &stages)).transpose()?.flatten() {
        let field = runner.probe(stage, |prober| prober.field(drawn))?;
        report.field = Some(Summary::new(&field, stage, drawn));
        shown = Some(Shown::Field(field));
    }
    if pin.is_none() || wants_field && shown.is_none() {
        let findings = runner.findings()?;
        findings.list.into_iter().filter(|_| pin.is_none()).for_each(|finding| report.add(finding));
        report.note_stopped_loop(findings.stopped_loop.as_ref());
        shown = shown.or(findings.marks.map(Shown::Marks));
    }
    Ok(shown)
}

fn no_expression() -> Diagnostic {
    Diagnostic::error(Code::Unsupported, "there is no expression with a value at the place that --at names")
}

fn drawn<'a>(
    arguments: &Probe,
    stages: &'a [ProbedStage],
) -> Result<Option<(&'a ProbedStage, Drawn)>, Diagnostic> {
    let Some(at) = &arguments.at else {
        return Ok(arguments.heat.map(|work| (&stages[0], Drawn::Work(work))));
    };
    let found: Vec<_> =
        stages.iter().filter_map(|stage| Some((stage, at.expression(stage.shader())?))).collect();
    let reached = found.iter().find(|(stage, node)| stage.reaches(stage.shader(), *node));
    let &(stage, node) = reached.or(found.first()).ok_or_else(no_expression)?;
    Ok(Some((
        stage,
        arguments.heat.map_or(Drawn::Value { node, hit: arguments.hit, piece: arguments.piece }, Drawn::Work),
    )))
}

fn read_invocation(
    prober: &Prober,
    stage: &ProbedStage,
    pin: Pin,
    arguments: &Probe,
    report: &mut Report,
) -> Result<(), Diagnostic> {
    let note = |code, message: String| Diagnostic::new(Severity::Note, code, message);
    let Some(pinned) = prober.pin(pin)? else {
        report.diagnostics.push(note(Code::BlankFrame, format!("`{}` did not run for {pin}", stage.name())));
        return Ok(());
    };
    let (shader, all) = (stage.shader(), pinned.expressions());
    let nodes: Vec<Node> = match &arguments.at {
        Some(at) => at.expressions(shader, all),
        None => all,
    };
    let series = pinned.series(&nodes, MOST_VALUES)?;
    if let Some(kept) = series
        .iter()
        .filter(|(hits, values)| (1..*hits as usize).contains(&values.len()))
        .map(|(_, values)| values.len())
        .min()
    {
        let advice = if nodes.len() > 1 { ". Fewer expressions, with --at, leave room for more" } else { "" };
        report.diagnostics.push(note(
            Code::Limit,
            format!("only the first {kept} values of an expression are listed{advice}"),
        ));
    }
    report.values.extend(
        nodes.iter().zip(series).filter_map(|(&node, (hits, values))| Values::new(stage, node, hits, values)),
    );

    let trace = arguments.trace.then(|| pinned.trace()).transpose()?;
    if trace.as_ref().is_some_and(|trace| !trace.is_complete) {
        report
            .diagnostics
            .push(note(Code::Limit, "the invocation runs on past the end of its trace".to_owned()));
    }
    report.invocations.push(Invocation::new(stage, pin, &pinned, trace.as_ref()));
    prober.finding_at(pin)?.into_iter().for_each(|finding| report.add(finding));
    report.note_stopped_loop(prober.stopped_loop());
    Ok(())
}
