//! Finds the smallest part of a step that holds a pinned invocation.

use std::ops::Range;

use naga::BuiltIn;
use shaderscope_inspect::{Code, Diagnostic};

use super::ask::Part;
use super::pipeline::Pipeline;
use super::{Pin, Prober};
use crate::passes::probe::query::{Query, Record};
use crate::run::draw::State;
use crate::run::geometry::Portion;
use crate::scene::{Compare, Topology};

/// An invocation that has been found.
pub(super) struct Located {
    pub(super) part: Part,
    pub(super) query: Query,
}

impl Prober<'_> {
    /// `None` for a pixel that no triangle covers.
    pub(super) fn locate(&self, pipeline: &Pipeline, pin: Pin) -> Result<Option<Located>, Diagnostic> {
        let mut origin = match pin {
            Pin::Pixel([x, y]) | Pin::Vertex([x, y]) => [x, y, 0],
            Pin::Invocation(place) => place,
        };
        let extent @ [width, height, depth] = self.extent();
        if (0..3).any(|axis| origin[axis] >= extent[axis]) {
            let there_are = match pin {
                Pin::Pixel(_) => format!("{width}x{height} picture"),
                Pin::Vertex(_) => format!("draw of {width} vertices and {height} instances"),
                Pin::Invocation(_) => format!("dispatch of {width}x{height}x{depth} invocations"),
            };
            return Err(Diagnostic::error(Code::Input, format!("{pin} lies outside the {there_are}")));
        }
        if matches!(pin, Pin::Pixel(_)) && self.program.plan.convention.starts_at_bottom() {
            origin[1] = height - 1 - origin[1];
        }
        let query = Query { origin, extent: [1; 3], ..Query::IDLE };
        let (geometry, targets) = match (&self.drawing, pin) {
            (Some(_), Pin::Vertex([index, instance])) => {
                return Ok(Some(Located { part: Part::Vertex { index, instance }, query }));
            }
            (Some(drawing), _) => drawing,
            (None, _) => {
                let first_workgroup = [0, 1, 2].map(|axis| origin[axis] / self.workgroup_size[axis]);
                return Ok(Some(Located {
                    part: Part::Workgroup,
                    query: Query { first_workgroup, workgroups: self.workgroups, ..query },
                }));
            }
        };
        // The depth test finds the fragment, and its depth tells it from the others afterwards.
        let corner = [origin[0] & !1, origin[1] & !1];
        for discards in [true, false].into_iter().take(1 + usize::from(self.may_discard())) {
            self.ask_one(
                pipeline,
                &Part::Quad(corner, geometry.whole()),
                &[Query { discards, ..Query::IDLE }],
                true,
            )?;
            if let Some(counts) = targets.read_texel(self.gpu, 1, [origin[0], origin[1]])? {
                let query = Query { depth: Record::new([[0; 4], counts]).depth, discards, ..query };
                return Ok(Some(Located {
                    part: Part::Quad(corner, self.narrow(pipeline, corner, query, geometry.whole())?),
                    query,
                }));
            }
        }
        Ok(None)
    }

    /// The one primitive of one instance that is on top. Others may lie at the very same depth, and a
    /// large mesh would cost its whole draw for each value.
    fn narrow(
        &self,
        pipeline: &Pipeline,
        corner: [u32; 2],
        query: Query,
        whole: Portion,
    ) -> Result<Portion, Diagnostic> {
        let Some(State { topology, depth, .. }) = self.program.draw.as_ref().map(|step| step.state) else {
            return Ok(whole);
        };
        let is_in =
            |portion| Ok(self.ask_one(pipeline, &Part::Quad(corner, portion), &[query], false)?[0].has_run());
        let first_wins = matches!(depth, Compare::Less | Compare::Greater);
        let instances = bisect(whole.instances.clone(), first_wins, |instances| {
            is_in(Portion { instances, ..whole.clone() })
        })?;
        let corners = match topology {
            Topology::Points => 1,
            Topology::Lines => 2,
            Topology::Triangles => 3,
            Topology::LineStrip | Topology::TriangleStrip => return Ok(Portion { instances, ..whole }),
        };
        // Each draw counts its primitives from zero.
        if self.stage.has_built_in(BuiltIn::PrimitiveIndex) {
            return Ok(Portion { instances, ..whole });
        }
        let portion = |primitives: Range<u32>| Portion {
            indices: primitives.start * corners..primitives.end * corners,
            instances: instances.clone(),
        };
        Ok(portion(bisect(0..whole.indices.end / corners, first_wins, |primitives| {
            is_in(portion(primitives))
        })?))
    }
}

/// Halves a range that holds a match, down to its first or its last.
fn bisect(
    mut range: Range<u32>,
    wants_first: bool,
    has_match: impl Fn(Range<u32>) -> Result<bool, Diagnostic>,
) -> Result<Range<u32>, Diagnostic> {
    while range.len() > 1 {
        let middle = range.start.midpoint(range.end);
        let [earlier, later] = [range.start..middle, middle..range.end];
        let [preferred, other] = if wants_first { [earlier, later] } else { [later, earlier] };
        range = if has_match(preferred.clone())? { preferred } else { other };
    }
    Ok(range)
}
