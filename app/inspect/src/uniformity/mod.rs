//! Uniformity as the WGSL specification defines it, over naga's IR.
//!
//! Every value and every stretch of control flow is a vertex of one [`graph`]. Functions are traced
//! into it callees first, and each leaves a [`summary`] for its callers. A finding is an operation
//! whose vertex can be reached from a value that varies, and the way there is its explanation.

mod control;
mod effects;
mod explain;
mod graph;
mod members;
mod nested_calls;
mod rules;
mod shading;
mod step;
mod summary;
mod survey;
mod tracer;
mod variables;

use naga::AddressSpace;
use rustc_hash::FxHashSet;

pub use explain::{Reason, findings, refusal_to_dispatch, varies_with, why};
pub(crate) use rules::Rules;
pub use shading::divergent_ranges;

use crate::ir::{self, ExprId, FunctionId, Ir, Node};
use graph::{Graph, Scope, Vertex};
use members::InputMembers;
use step::Requirement;
use summary::Summary;

pub struct Uniformity {
    graph: Graph,
    /// For each node that is an expression.
    values: Vec<Option<Vertex>>,
    /// For each node that can be reached and is evaluated at one place, the control flow there.
    controls: Vec<Option<Vertex>>,
    requirements: Vec<Requirement>,
    /// Each caller with its callee. A function's own calls come before the calls to it.
    calls: Vec<(FunctionId, FunctionId)>,
}

/// What tracing a function needs to know of the rest of the module.
struct Context {
    summaries: Vec<Summary>,
    /// Outside WGSL, a private variable is as uniform as all that is assigned to it. Inputs are such variables.
    privates: Vec<Option<Vertex>>,
    members: InputMembers,
}

impl Uniformity {
    pub(crate) fn new(ir: &Ir) -> Self {
        let mut found = Self {
            graph: Graph::default(),
            values: ir.numbering.table(),
            controls: ir.numbering.table(),
            requirements: Vec::new(),
            calls: Vec::new(),
        };
        let private = |(_, global): (_, &naga::GlobalVariable)| {
            (global.space == AddressSpace::Private && !ir.rules.is_wgsl()).then(|| found.graph.add(None, &[]))
        };
        let mut context = Context {
            summaries: Vec::new(),
            privates: ir.module.global_variables.iter().map(private).collect(),
            members: InputMembers::new(ir),
        };
        for (id, _) in ir::functions(&ir.module) {
            let summary = tracer::trace(ir, id, &context, &mut found);
            context.summaries.push(summary);
        }
        found
    }

    /// Whether every invocation of a workgroup or a draw has the same value here, at every call.
    pub fn is_uniform(&self, ir: &Ir, id: ExprId) -> bool {
        !self.varies(self.value(ir, id))
    }

    fn value(&self, ir: &Ir, id: ExprId) -> Option<Vertex> {
        self.values[ir.numbering.index(Node::Expression(id))]
    }

    fn varies(&self, vertex: Option<Vertex>) -> bool {
        vertex.is_some_and(|vertex| self.graph.varies(vertex, Scope::Group))
    }

    /// One for each operation that lacks what it needs.
    fn failures(&self) -> impl Iterator<Item = &Requirement> {
        let operations = self.requirements.chunk_by(|a, b| a.node == b.node);
        operations.filter_map(|needs| needs.iter().find(|need| self.graph.varies(need.vertex, need.scope)))
    }

    /// A function and all that it calls, directly or not.
    fn reached_from(&self, function: FunctionId) -> FxHashSet<FunctionId> {
        let mut reached = FxHashSet::from_iter([function]);
        for (caller, callee) in self.calls.iter().rev() {
            if reached.contains(caller) {
                reached.insert(*callee);
            }
        }
        reached
    }
}
