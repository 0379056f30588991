//! The values of one invocation. Each query runs it again, and keeps one piece of one hit.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shaderscope_inspect::Diagnostic;
use shaderscope_inspect::ir::Node;

use super::ask::Part;
use super::locate::Located;
use super::pipeline::Pipeline;
use super::trace::{self, Trace};
use super::{Hit, Pin, Prober};
use crate::data::Value;
use crate::passes::probe::query::{PATH, Query, Record};
use crate::passes::probe::{Content, Purpose};

/// What one submission may cost, in operations, so that it ends long before a desktop would reset its GPU.
const BATCH_OPERATIONS: u32 = 4_000_000;
const LARGEST_BATCH: u32 = 1024;
/// What one list of values or one trace may cost.
const MOST_OPERATIONS: u64 = 1_000_000_000;
const MOST_QUERIES: u64 = 100_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub hits: u32,
    /// Absent for a hit that did not happen, and for what has no value.
    pub value: Option<Value>,
}

pub struct Pinned<'a> {
    prober: &'a Prober<'a>,
    pipeline: Rc<Pipeline>,
    located: Located,
    pub operations: u32,
    pub iterations: u32,
    pub is_discarded: bool,
    branches: u32,
}

impl Prober<'_> {
    /// `None` where nothing ran.
    pub fn pin(&self, pin: Pin) -> Result<Option<Pinned<'_>>, Diagnostic> {
        let pipeline = self.pipeline(Purpose::Values)?;
        let Some(located) = self.locate(&pipeline, pin)? else { return Ok(None) };
        let record =
            self.ask_one(&pipeline, &located.part, &[Query { site: PATH, ..located.query }], false)?[0];
        let Record { words: [_, branches, is_discarded, _], operations, iterations, .. } = record;
        Ok(record.has_run().then_some(Pinned {
            prober: self,
            pipeline,
            located,
            operations,
            iterations,
            is_discarded: is_discarded != 0,
            branches,
        }))
    }
}

impl Pinned<'_> {
    fn ask(&self, queries: &[Query]) -> Result<Vec<Record>, Diagnostic> {
        let batch = (BATCH_OPERATIONS / self.cost() as u32).clamp(1, LARGEST_BATCH);
        let batches = queries
            .chunks(batch as usize)
            .map(|batch| self.prober.ask_one(&self.pipeline, &self.located.part, batch, false));
        Ok(batches.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Roughly, in operations, with the rest of its workgroup or the mesh's vertices.
    fn cost(&self) -> u64 {
        let neighbours = self.prober.workgroup_size.iter().product::<u32>().div_ceil(8);
        let vertices = match &self.located.part {
            Part::Quad(_, portion) => portion.indices.len() as u64 * portion.instances.len() as u64,
            Part::Vertex { .. } | Part::Workgroup => 0,
        };
        (u64::from(self.operations) * u64::from(neighbours) + vertices * 4).min(u32::MAX.into())
    }

    fn affordable_queries(&self) -> u64 {
        (MOST_OPERATIONS / self.cost()).min(MOST_QUERIES)
    }

    /// The expressions of the entry point and of what it calls that have a value, in order.
    pub fn expressions(&self) -> Vec<Node> {
        let sites = self.pipeline.sites.by_node.iter();
        let mut nodes: Vec<_> = sites
            .filter(|(node, site)| {
                matches!(node, Node::Expression(_)) && !matches!(site.content, Content::Nothing)
            })
            .map(|(&node, _)| node)
            .collect();
        nodes.sort_unstable();
        nodes
    }

    /// How often each expression or statement ran.
    pub fn hits(&self, nodes: &[Node]) -> Result<Vec<u32>, Diagnostic> {
        let run = |node| Some(self.pipeline.sites.by_node.get(node)?.run);
        let mut runs: Vec<_> = nodes.iter().filter_map(run).collect();
        runs.sort_unstable();
        runs.dedup();
        let records =
            self.ask(&runs.iter().map(|&site| Query { site, ..self.located.query }).collect::<Vec<_>>())?;
        Ok(nodes
            .iter()
            .map(|node| {
                run(node)
                    .and_then(|run| runs.binary_search(&run).ok())
                    .map_or(0, |index| records[index].count)
            })
            .collect())
    }

    pub fn read(&self, wanted: &[(Node, Hit)]) -> Result<Vec<Reading>, Diagnostic> {
        self.read_until(wanted, u32::MAX)
    }

    /// Takes no value from after the run of code that started at `until` operations.
    pub(super) fn read_until(&self, wanted: &[(Node, Hit)], until: u32) -> Result<Vec<Reading>, Diagnostic> {
        let site = |node: &Node| self.pipeline.sites.by_node.get(node);
        let (mut queries, mut counted) = (Vec::new(), FxHashMap::default());
        let mut starts = Vec::new();
        for (node, hit) in wanted {
            starts.push(queries.len());
            if let Some(site) = site(node)
                && let Content::Recorded { id, shape } = &site.content
            {
                counted.insert(site.run, queries.len());
                queries.extend((0..shape.piece_count() as u32).map(|piece| Query {
                    site: *id,
                    nth: hit.limit(),
                    until,
                    piece,
                    ..self.located.query
                }));
            }
        }
        for site in wanted.iter().filter_map(|(node, _)| site(node)) {
            counted.entry(site.run).or_insert_with(|| {
                queries.push(Query { site: site.run, ..self.located.query });
                queries.len() - 1
            });
        }
        let records = self.ask(&queries)?;
        let reading = |((node, hit), start): (&(Node, Hit), usize)| {
            let Some(site) = site(node) else { return Reading::default() };
            let hits = records[counted[&site.run]].count;
            let value = match &site.content {
                Content::Constant(value) if hit.is_among(hits) => Some(value.clone()),
                Content::Recorded { shape, .. } if hit.is_among(hits) => {
                    let pieces = shape.pieces().into_iter().zip(&records[start..]);
                    Some(Value::new(
                        shape.clone(),
                        pieces.flat_map(|(piece, record)| piece.decode(record.words)),
                    ))
                }
                _ => None,
            };
            Reading { hits, value }
        };
        Ok(wanted.iter().zip(starts).map(reading).collect())
    }

    /// Each node's number of hits, and its values in order: at most `most`, and fewer where the
    /// invocation is too long to run that often.
    pub fn series(&self, nodes: &[Node], mut most: u32) -> Result<Vec<(u32, Vec<Value>)>, Diagnostic> {
        let first = self.read(&nodes.iter().map(|&node| (node, Hit::Nth(0))).collect::<Vec<_>>())?;
        let is_recorded =
            |node: &Node| matches!(self.pipeline.sites.by_node[node].content, Content::Recorded { .. });
        let queries = |most: u32| -> u64 {
            let each = |(node, first): (&Node, &Reading)| {
                Some(
                    u64::from(first.hits.min(most))
                        * first.value.as_ref().filter(|_| is_recorded(node))?.shape.piece_count() as u64,
                )
            };
            nodes.iter().zip(&first).filter_map(each).sum()
        };
        while most > 1 && queries(most) > self.affordable_queries() {
            most = most * 3 / 4;
        }
        let further = |first: &Reading| 1..if first.value.is_some() { first.hits.min(most) } else { 0 };
        let wanted: Vec<_> = nodes
            .iter()
            .zip(&first)
            .flat_map(|(&node, first)| further(first).map(move |index| (node, Hit::Nth(index))))
            .collect();
        let mut rest = self.read(&wanted)?.into_iter();
        let list = |first: Reading| {
            let further = rest.by_ref().take(further(&first).len()).filter_map(|reading| reading.value);
            (first.hits, first.value.into_iter().chain(further).collect())
        };
        Ok(first.into_iter().map(list).collect())
    }

    pub fn trace(&self) -> Result<Trace, Diagnostic> {
        let words = self
            .branches
            .div_ceil(u32::BITS)
            .min(trace::MOST_BRANCHES / u32::BITS)
            .min(self.affordable_queries() as u32);
        let queries: Vec<_> = (1..=words)
            .map(|word| Query { site: PATH, nth: word * u32::BITS, ..self.located.query })
            .collect();
        let bits = (0..).zip(self.ask(&queries)?).flat_map(|(word, record): (u32, _)| {
            (0..(self.branches - word * u32::BITS).min(u32::BITS))
                .rev()
                .map(move |bit| record.words[0] >> bit & 1 == 1)
        });
        Ok(Trace::replay(&self.prober.stage, &bits.collect::<Vec<_>>()))
    }

    /// The values that the nodes had when `step` of `trace` had run.
    pub fn read_at(&self, nodes: &[Node], trace: &Trace, step: usize) -> Result<Vec<Reading>, Diagnostic> {
        let counts = trace.counts(step);
        let so_far = |node: &Node| {
            let site = self.pipeline.sites.by_node.get(node)?;
            counts.get(&site.statement.or(node.function().map(Node::Function))?).copied()
        };
        let reached: Vec<_> =
            nodes.iter().filter_map(|node| Some((*node, Hit::Nth(so_far(node)? - 1)))).collect();
        let mut values = self.read(&reached)?.into_iter();
        let reading = |node: &Node| {
            so_far(node).and_then(|hits| Some(Reading { hits, ..values.next()? })).unwrap_or_default()
        };
        Ok(nodes.iter().map(reading).collect())
    }
}
