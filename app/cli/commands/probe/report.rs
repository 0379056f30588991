//! What `probe` prints.

use std::io::{self, Write};

use serde::Serialize;
use shaderscope_gpu::data::Value;
use shaderscope_gpu::{Channels, Drawn, Field, Finding, Pin, Pinned, ProbedStage, Trace, expression_of};
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::{Choice, Diagnostic, Location};

use crate::output;

/// How many of an expression's values are printed without `--json`.
const MOST_PRINTED: usize = 12;

#[derive(Default, Serialize)]
pub(super) struct Report {
    pub(super) adapter: String,
    pub(super) values: Vec<Values>,
    pub(super) invocations: Vec<Invocation>,
    pub(super) field: Option<Summary>,
    pub(super) findings: Vec<Finding>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub(super) struct Values {
    entry: String,
    function: String,
    id: usize,
    text: String,
    span: Option<Location>,
    hits: u32,
    values: Vec<Value>,
    #[serde(skip)]
    short_text: String,
}

impl Values {
    pub(super) fn new(stage: &ProbedStage, node: Node, hits: u32, values: Vec<Value>) -> Option<Self> {
        let shader = stage.shader();
        let id = expression_of(shader.ir.as_ref().ok()?, node)?;
        Some(Self {
            entry: stage.name().to_owned(),
            function: stage.function_name(id.function),
            id: id.handle.index(),
            text: shader.text(node).into_owned(),
            span: shader.locate(node),
            hits,
            values,
            short_text: shader.short_text(node),
        })
    }

    fn line(&self) -> String {
        let mut values: Vec<_> = self.values.iter().take(MOST_PRINTED).map(Value::to_string).collect();
        values.extend((self.hits as usize > values.len() && !values.is_empty()).then(|| "…".to_owned()));
        let outcome = match self.hits {
            0 => "did not run".to_owned(),
            1 if !values.is_empty() => format!("= {}", values[0]),
            hits => format!("= {}  ({hits} hits)", values.join("; ")),
        };
        format!(
            "  {:>7}  {}  {outcome}",
            self.span.as_ref().map(|span| span.start().to_string()).unwrap_or_default(),
            self.short_text
        )
    }
}

#[derive(Serialize)]
pub(super) struct Invocation {
    entry: String,
    #[serde(flatten)]
    pin: Pin,
    discarded: bool,
    operations: u32,
    iterations: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<Step>>,
}

#[derive(Serialize)]
struct Step {
    function: String,
    /// How many calls it is inside.
    depth: usize,
    text: String,
    span: Option<Location>,
}

impl Invocation {
    pub(super) fn new(stage: &ProbedStage, pin: Pin, pinned: &Pinned, trace: Option<&Trace>) -> Self {
        let steps = |trace: &Trace| {
            let step = |(index, step): (usize, &shaderscope_gpu::Step)| Step {
                function: step.node.function().map(|id| stage.function_name(id)).unwrap_or_default(),
                depth: trace.stack(index).count() - 1,
                text: step.text(stage.shader()).into_owned(),
                span: step.line.and_then(|line| stage.shader().sources.locate(line)),
            };
            trace.steps.iter().enumerate().map(step).collect()
        };
        let &Pinned { is_discarded, operations, iterations, .. } = pinned;
        Self {
            entry: stage.name().to_owned(),
            pin,
            discarded: is_discarded,
            operations,
            iterations,
            trace: trace.map(steps),
        }
    }
}

/// Of what was drawn over the whole frame.
#[derive(Serialize)]
pub(super) struct Summary {
    text: String,
    /// The pixels or invocations that have a value.
    reached: usize,
    /// The values at the two ends of the picture's colours.
    range: [f32; 2],
}

impl Summary {
    pub(super) fn new(field: &Field, stage: &ProbedStage, drawn: Drawn) -> Self {
        let text = match drawn {
            Drawn::Value { node, .. } => stage.shader().short_text(node),
            Drawn::Work(work) => work.name().to_owned(),
            Drawn::Output => "output".to_owned(),
        };
        Self { text, reached: field.reached(), range: field.range(Channels::Rgb) }
    }
}

impl Report {
    pub(super) fn add(&mut self, finding: Finding) {
        self.diagnostics.push(finding.diagnostic.clone());
        self.findings.push(finding);
    }

    pub(super) fn note_stopped_loop(&mut self, stopped: Option<&Diagnostic>) {
        let is_known =
            |stopped: &&Diagnostic| self.diagnostics.iter().any(|other| other.code == stopped.code);
        let new = stopped.filter(|stopped| !is_known(stopped)).cloned();
        self.diagnostics.extend(new);
    }

    pub(super) fn print(&self) -> io::Result<()> {
        output::report(&self.diagnostics);
        let mut lines = vec![format!("probed on {}", self.adapter)];
        for Invocation { entry, pin, discarded, operations, iterations, trace } in &self.invocations {
            let discarded = if *discarded { ", then discarded" } else { "" };
            lines.push(format!(
                "{entry}, {pin}: {operations} operations, {iterations} loop iterations{discarded}"
            ));
            // A literal's value is its text.
            let own = self.values.iter().filter(|values| {
                values.entry == *entry
                    && (self.values.len() == 1
                        || values.text.trim_end_matches(['u', 'i', 'f', 'h']).parse::<f64>().is_err())
            });
            for group in own.collect::<Vec<_>>().chunk_by(|a, b| a.function == b.function) {
                lines.push(format!("fn {}", group[0].function));
                lines.extend(group.iter().map(|values| values.line()));
            }
            lines.extend(trace.as_ref().map(|_| "trace".to_owned()));
            for Step { depth, text, span, .. } in trace.iter().flatten() {
                let line = span.as_ref().map(|span| span.start().line.to_string()).unwrap_or_default();
                lines.push(format!("  {line:>7}  {}{text}", "  ".repeat(*depth)));
            }
        }
        if let Some(Summary { text, reached, range: [low, high] }) = &self.field {
            lines.push(format!("{text}: has a value in {reached} places, shown from {low} to {high}"));
        }
        if self.invocations.is_empty() && self.diagnostics.is_empty() {
            lines.push("no NaN, infinity, undefined result or index out of bounds".to_owned());
        }
        let mut out = output::stdout();
        writeln!(out, "{}", output::inert(&lines.join("\n")))?;
        out.flush()
    }
}
