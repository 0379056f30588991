//! What the window shows of one pinned invocation.

use std::collections::HashMap;
use std::sync::Arc;

use shaderscope_gpu::data::Value;
use shaderscope_gpu::{Hit, Pin, Pinned, ProbedStage, Reading, Trace};
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::{Diagnostic, TextRange};

use super::lines::Lines;

/// Of the selected expression. Each costs one more run of the invocation.
const MOST_VALUES: u32 = 2048;

/// Only what is in view is read.
#[derive(Clone, Default, PartialEq)]
pub struct InView {
    pub text: Option<TextRange>,
    pub expressions: Vec<Node>,
    /// Whether every value of the selected expression is.
    pub series: bool,
}

pub struct LineValues {
    pub hits: u32,
    pub values: Vec<(String, Value)>,
}

pub struct Series {
    pub node: Node,
    pub hits: u32,
    pub values: Vec<Value>,
}

pub struct Invocation {
    pub pin: Pin,
    pub stage: ProbedStage,
    pub operations: u32,
    pub iterations: u32,
    pub is_discarded: bool,
    /// If so, the values after that loop are not real.
    pub has_stopped_loop: bool,
    /// The values are those after this step. Otherwise each is its expression's last.
    pub step: Option<(usize, Arc<Trace>)>,
    /// Only for what the entry point can reach.
    pub readings: HashMap<Node, Reading>,
    /// By the offset of each line's first token.
    pub lines: HashMap<u32, LineValues>,
    pub series: Option<Arc<Series>>,
}

pub(super) struct Request<'a> {
    pub(super) pin: Pin,
    pub(super) stage: &'a ProbedStage,
    pub(super) lines: &'a Lines,
    pub(super) in_view: &'a InView,
    pub(super) selected: Option<Node>,
    pub(super) step: Option<usize>,
    /// Of the same invocation in the same frame.
    pub(super) earlier: Option<&'a Invocation>,
}

impl Request<'_> {
    pub(super) fn read(&self, pinned: &Pinned, has_stopped_loop: bool) -> Result<Invocation, Diagnostic> {
        let known_trace =
            self.earlier.and_then(|earlier| earlier.step.as_ref()).map(|(_, trace)| Ok(trace.clone()));
        let trace =
            self.step.map(|_| known_trace.unwrap_or_else(|| pinned.trace().map(Arc::new))).transpose()?;
        let step = self
            .step
            .zip(trace)
            .and_then(|(step, trace)| Some((step.min(trace.steps.len().checked_sub(1)?), trace)));

        let lines: Vec<_> = self.in_view.text.iter().flat_map(|&text| self.lines.within(text)).collect();
        let functions = self.stage.functions();
        let is_reached =
            |node: &Node| node.function().is_some_and(|function| functions.binary_search(&function).is_ok());
        let results = lines.iter().flat_map(|(_, line)| &line.results).map(|&(.., node)| node);
        let mut nodes: Vec<_> = self
            .in_view
            .expressions
            .iter()
            .copied()
            .chain(self.selected)
            .filter(is_reached)
            .chain(results)
            .collect();
        nodes.sort_unstable();
        nodes.dedup();
        let readings = match &step {
            Some((step, trace)) => pinned.read_at(&nodes, trace, *step)?,
            None => pinned.read(&nodes.iter().map(|&node| (node, Hit::Last)).collect::<Vec<_>>())?,
        };
        let readings: HashMap<_, _> = nodes.into_iter().zip(readings).collect();

        let work: Vec<_> = lines.iter().flat_map(|(_, line)| line.work.iter().copied()).collect();
        let mut hits = pinned.hits(&work)?.into_iter();
        let lines = lines.iter().filter_map(|&(start, line)| {
            let values = line
                .results
                .iter()
                .filter_map(|(_, label, node)| Some((label.clone(), readings[node].value.clone()?)));
            Some((
                start,
                LineValues { hits: hits.by_ref().take(line.work.len()).max()?, values: values.collect() },
            ))
        });
        let (lines, &Pinned { operations, iterations, is_discarded, .. }) = (lines.collect(), pinned);
        let series = self
            .selected
            .filter(|node| self.in_view.series && is_reached(node))
            .map(|node| self.series(pinned, node))
            .transpose()?;
        Ok(Invocation {
            pin: self.pin,
            stage: self.stage.clone(),
            operations,
            iterations,
            is_discarded,
            has_stopped_loop,
            step,
            readings,
            lines,
            series,
        })
    }

    fn series(&self, pinned: &Pinned, node: Node) -> Result<Arc<Series>, Diagnostic> {
        if let Some(known) =
            self.earlier.and_then(|earlier| earlier.series.as_ref()).filter(|known| known.node == node)
        {
            return Ok(known.clone());
        }
        let (hits, values) = pinned.series(&[node], MOST_VALUES)?.remove(0);
        Ok(Arc::new(Series { node, hits, values }))
    }
}
