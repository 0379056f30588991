//! Draws a value, or the work done, for every pixel or invocation.

use naga::{ScalarKind, ShaderStage};
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::{Code, Diagnostic, choices};

use super::pipeline::Pipeline;
use super::{Hit, Prober};
use crate::data::{Leaf, Number};
use crate::field::{Field, Sample};
use crate::passes::probe::query::{OUTPUT, Query, Record};
use crate::passes::probe::{Content, Purpose};

choices! {
    Work { Operations = "operations", Iterations = "iterations" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawn {
    /// One piece of an expression's value. A vertex shader's is interpolated over its triangles.
    Value {
        node: Node,
        hit: Hit,
        piece: usize,
    },
    Work(Work),
    /// What the probed shader writes to location 0, which is what the plain one does.
    Output,
}

const COUNT: Leaf = Leaf { scalar: naga::Scalar::U32, rows: 1, columns: 1, is_atomic: false };

impl Prober<'_> {
    /// The records that make a picture.
    pub(super) fn ask_picture(&self, pipeline: &Pipeline, query: Query) -> Result<Vec<Record>, Diagnostic> {
        if self.drawing.is_some() {
            self.ask_frame(pipeline, query)
        } else {
            self.ask_all(pipeline, query, self.extent())
        }
    }

    pub(super) fn arrange(
        &self,
        leaf: Leaf,
        records: &[Record],
        sample: impl Fn(&Record) -> Option<Vec<Number>>,
    ) -> Field {
        let samples = records.iter().map(|record| {
            if record.has_run() {
                sample(record).map_or(Sample::NotReached, Sample::Value)
            } else {
                Sample::Nothing
            }
        });
        match self.drawing {
            Some(_) => Field::of_frame(self.session.setting.moment.size, leaf, samples),
            None => Field::of_dispatch(
                self.extent(),
                self.program.plan.convention.starts_at_bottom(),
                leaf,
                samples,
            ),
        }
    }

    pub fn field(&self, drawn: Drawn) -> Result<Field, Diagnostic> {
        let pipeline = self.pipeline(Purpose::Values)?;
        let work = |count: fn(&Record) -> u32| {
            Ok(self.arrange(COUNT, &self.ask_picture(&pipeline, Query::IDLE)?, |record| {
                Some(vec![Number::Integer(count(record).into())])
            }))
        };
        match drawn {
            Drawn::Work(Work::Operations) => work(|record| record.operations),
            Drawn::Work(Work::Iterations) => work(|record| record.iterations),
            Drawn::Value { node, hit, piece } => self.value_field(&pipeline, node, hit, piece),
            Drawn::Output => {
                let written =
                    self.stage.outputs().iter().find(|output| output.location == 0).map(|output| output.leaf);
                let leaf = written.unwrap_or(COUNT);
                let (query, piece) = (
                    Query { site: OUTPUT, ..Query::IDLE },
                    crate::data::Shape::Leaf(leaf).pieces().remove(0),
                );
                let records = if self.drawing.is_some() {
                    self.draw_records(&pipeline, query)?
                } else {
                    self.ask_picture(&pipeline, query)?
                };
                Ok(self
                    .arrange(leaf, &records, |record| written.map(|_| piece.decode(record.words).collect())))
            }
        }
    }

    fn value_field(
        &self,
        pipeline: &Pipeline,
        node: Node,
        hit: Hit,
        piece: usize,
    ) -> Result<Field, Diagnostic> {
        let shader = &self.stage.shader;
        let refusal = |why: &str| {
            Diagnostic::error(Code::Unsupported, format!("`{}` {why}", shader.text(node)))
                .at(shader.locate(node))
        };
        let site = pipeline
            .sites
            .by_node
            .get(&node)
            .ok_or_else(|| refusal(&format!("is not a part of `{}`", self.stage.name())))?;
        let (id, shape) = match &site.content {
            Content::Recorded { id, shape } => (*id, shape),
            Content::Constant(value) => (site.run, &value.shape),
            Content::Nothing => return Err(refusal("has no value that can be drawn")),
        };
        let mut pieces = shape.pieces();
        let (index, is_interpolated) = (piece.min(pieces.len() - 1), self.stage.is(ShaderStage::Vertex));
        let names = pieces.iter().map(|piece| piece.path.clone()).collect();
        let mut piece = pieces.swap_remove(index);
        let conversion = match piece.leaf.scalar.kind {
            _ if is_interpolated && piece.leaf.scalar.width == 8 => {
                return Err(refusal("has 64 bits, which cannot be interpolated. Pin a vertex"));
            }
            ScalarKind::Float => 0,
            ScalarKind::Sint => 1,
            _ => 2,
        };
        let records = self.ask_picture(
            pipeline,
            Query { site: id, nth: hit.limit(), piece: index as u32, conversion, ..Query::IDLE },
        )?;
        let constant =
            if let Content::Constant(value) = &site.content { Some(value.numbers_of(&piece)) } else { None };
        if is_interpolated && constant.is_none() {
            piece.leaf.scalar = naga::Scalar::F32;
        }
        let mut field = self.arrange(piece.leaf, &records, |record| {
            hit.is_among(record.count)
                .then(|| constant.clone().unwrap_or_else(|| piece.decode(record.words).collect()))
        });
        (field.pieces, field.most_hits) =
            (names, records.iter().map(|record| record.count).max().unwrap_or(0));
        Ok(field)
    }
}
