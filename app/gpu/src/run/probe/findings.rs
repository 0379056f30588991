//! The first thing that went wrong in each invocation, gathered by its cause.

use std::collections::BTreeMap;

use naga::{Expression, ShaderStage};
use shaderscope_inspect::ir::{Node, walk};
use shaderscope_inspect::{Code, Diagnostic};

use serde::Serialize;

use super::{Hit, Pin, ProbedStage, Prober, made_up};
use crate::data::{Leaf, Number, Value};
use crate::field::Field;
use crate::passes::probe::query::{Query, Record};
use crate::passes::probe::{Fault, Purpose};
use crate::run::{Runner, Setup};

/// Each costs a few more runs of its example. The commonest are kept.
const MOST_FINDINGS: usize = 50;
const FLAG: Leaf = Leaf { scalar: naga::Scalar::BOOL, rows: 1, columns: 1, is_atomic: false };

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Operand {
    pub text: String,
    pub value: Value,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Finding {
    #[serde(skip)]
    pub stage: ProbedStage,
    #[serde(skip)]
    pub node: Node,
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    pub count: usize,
    /// The first of them, in reading order.
    pub example: Pin,
    /// As they were in the example.
    pub operands: Vec<Operand>,
    /// The inputs that it rests on and that the user did not give.
    pub made_up: Vec<String>,
    /// Whether the shader only reads a NaN that something before it made.
    #[serde(skip)]
    is_inherited: bool,
}

#[derive(Default)]
pub struct Findings {
    pub list: Vec<Finding>,
    /// True where anything went wrong, in the last stage that has findings, or else in the last of all.
    pub marks: Option<Field>,
    /// A stage in which a loop had to be stopped is not judged.
    pub stopped_loop: Option<Diagnostic>,
}

impl Runner {
    /// Over the whole of the last frame, in the order of its stages.
    pub fn findings(&self) -> Result<Findings, Diagnostic> {
        let mut all = Findings::default();
        for stage in self.probed_stages(None) {
            let ((mut list, marks), stopped) =
                self.probe(&stage, |prober| Ok((prober.findings()?, prober.stopped_loop().cloned())))?;
            all.stopped_loop = all.stopped_loop.or(stopped);
            // A stage that only reads the NaN of an earlier one is not to blame.
            list.retain(|finding| all.list.is_empty() || !finding.is_inherited);
            if all.list.is_empty() || !list.is_empty() {
                all.marks = Some(marks);
            }
            all.list.extend(list);
        }
        Ok(all)
    }
}

impl Prober<'_> {
    fn findings(&self) -> Result<(Vec<Finding>, Field), Diagnostic> {
        let pipeline = self.pipeline(Purpose::Faults)?;
        let mut records = self.ask_picture(&pipeline, Query::IDLE)?;
        // What follows a stopped loop never really happens.
        let is_real = self.stopped_loop().is_none();
        let marks =
            self.arrange(FLAG, &records, |record| Some(vec![Number::Bool(is_real && record.count > 0)]));
        if self.stage.is(ShaderStage::Vertex) {
            records = self.ask_all(&pipeline, Query::IDLE, self.extent())?;
        }

        let mut by_check = BTreeMap::new();
        for (index, record) in records.iter().enumerate().filter(|(_, record)| is_real && record.count > 0) {
            by_check.entry(record.count).or_insert((index as u32, 0)).1 += 1;
        }
        let mut causes: Vec<_> = by_check.into_values().collect();
        causes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let [width, height, _] = self.extent();
        let finding = |(index, count): (u32, usize)| {
            let example = match self.stage.entry().stage {
                ShaderStage::Fragment => Pin::Pixel([index % width, index / width]),
                ShaderStage::Vertex => Pin::Vertex([index % width, index / width]),
                _ => Pin::Invocation([index % width, index / width % height, index / width / height]),
            };
            self.explain(&records[index as usize], example, Some(count))
        };
        Ok((causes.into_iter().take(MOST_FINDINGS).map(finding).collect::<Result<_, _>>()?, marks))
    }

    /// What went wrong first in one invocation.
    pub fn finding_at(&self, pin: Pin) -> Result<Option<Finding>, Diagnostic> {
        let pipeline = self.pipeline(Purpose::Faults)?;
        let Some(located) = self.locate(&pipeline, pin)? else { return Ok(None) };
        let record = self.ask_one(&pipeline, &located.part, &[located.query], false)?[0];
        (record.count > 0 && self.stopped_loop().is_none())
            .then(|| self.explain(&record, pin, None))
            .transpose()
    }

    fn operands(&self, node: Node) -> Vec<Node> {
        let (Some(id), mut operands) = (node.function(), Vec::new()) else { return Vec::new() };
        let function = id.get(&self.stage.ir().module);
        match node {
            Node::Expression(expression) => match function.expressions[expression.handle] {
                Expression::Access { index, .. } => operands.push(index),
                Expression::AccessIndex { .. } => {}
                ref other => walk::operands(other, |_, &operand| operands.push(operand)),
            },
            _ => walk::statements(&function.body, &mut |index, statement, _| {
                if id.statement(index) == node {
                    walk::statement_operands(statement, |name, &operand| {
                        operands.extend((name != "value").then_some(operand))
                    });
                }
            }),
        }
        operands.into_iter().map(|handle| id.expression(handle)).collect()
    }

    fn explain(&self, record: &Record, example: Pin, count: Option<usize>) -> Result<Finding, Diagnostic> {
        let (node, fault) = self.pipeline(Purpose::Faults)?.sites.checks[record.count as usize - 1];
        let ([clock, length, ..], shader) = (record.words, &self.stage.shader);
        let operand_nodes = self.operands(node);
        let wanted: Vec<_> = operand_nodes.iter().chain([&node]).map(|&node| (node, Hit::Last)).collect();
        let mut readings = self
            .pin(example)?
            .map(|pinned| pinned.read_until(&wanted, clock))
            .transpose()?
            .unwrap_or_default();
        let result = readings.pop().and_then(|reading| reading.value);
        let operands: Vec<_> = operand_nodes
            .iter()
            .zip(readings)
            .filter_map(|(&node, reading)| {
                Some(Operand { text: shader.short_text(node), value: reading.value? })
            })
            .collect();

        let text = self.stage.shader.short_text(node);
        let (code, what) = match fault {
            Fault::Domain(outside) => (Code::UndefinedResult, format!("`{text}` is undefined for {outside}")),
            Fault::NonFinite => (
                Code::NonFinite,
                format!(
                    "`{text}` gives {}",
                    result.map_or("NaN or infinity".to_owned(), |value| value.to_string())
                ),
            ),
            Fault::NanInput => (Code::NonFinite, format!("`{text}` reads a NaN from its input")),
            Fault::Index => {
                (Code::OutOfBounds, format!("`{text}` is out of bounds, with a length of {length}"))
            }
            Fault::Texel => (Code::OutOfBounds, format!("`{text}` is outside its texture")),
        };
        let kind = match example {
            Pin::Pixel(_) => "pixels",
            Pin::Vertex(_) => "vertices",
            Pin::Invocation(_) => "invocations",
        };
        let mut message = match count {
            Some(count @ 2..) => format!("{what}, in {count} {kind}. The first is {example}"),
            _ => format!("{what}, in {example}"),
        };
        let telling: Vec<_> = operands
            .iter()
            .filter(|operand| operand.text.parse::<f64>().is_err())
            .map(|Operand { text, value }| format!("`{text}` is {value}"))
            .collect();
        if !telling.is_empty() {
            message += &format!(", where {}", telling.join(" and "));
        }
        let made_up = made_up::inputs_behind(&self.stage, node, &Setup::new(self.program, self.session));
        if !made_up.is_empty() {
            message += &format!("\nThis rests on inputs that were made up: {}", made_up.join(", "));
        }
        let diagnostic = Diagnostic::warning(code, message).at(shader.locate(node));
        Ok(Finding {
            stage: ProbedStage(self.stage.clone()),
            node,
            diagnostic,
            count: count.unwrap_or(1),
            example,
            operands,
            made_up,
            is_inherited: fault == Fault::NanInput,
        })
    }
}
