//! What depends on what, for a whole module.
//!
//! Non-uniformity spreads as edges are added. It reaches a vertex once for each scope, and the
//! vertex remembers from where, so the spreading is linear and every result has an explanation.

use std::collections::VecDeque;

use petgraph::Direction;
use petgraph::graph::{DiGraph, NodeIndex};

use super::step::Step;

pub(super) type Vertex = NodeIndex;

/// The invocations that have to agree, widest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    /// A workgroup, or a draw.
    Group,
    /// A subgroup. For derivatives outside WGSL, the pixels of one primitive.
    Neighbours,
}

impl Scope {
    pub(super) const ALL: [Self; 2] = [Self::Group, Self::Neighbours];
}

#[derive(Clone, Copy)]
struct Cause {
    /// Absent at the source itself.
    through: Option<Vertex>,
    source: Vertex,
}

struct Facts {
    step: Option<Step>,
    causes: [Option<Cause>; 2],
}

/// An edge leads from a vertex to one that it depends on.
#[derive(Default)]
pub(super) struct Graph(DiGraph<Facts, ()>);

impl Graph {
    /// Where several of the `dependencies` vary, an explanation follows the first.
    pub(super) fn add(&mut self, step: Option<Step>, dependencies: &[Vertex]) -> Vertex {
        let vertex = self.0.add_node(Facts { step, causes: [None; 2] });
        dependencies.iter().for_each(|&dependency| self.depend(vertex, dependency));
        vertex
    }

    /// A value that differs within `narrowest`, and so within anything wider.
    pub(super) fn add_source(&mut self, step: Step, narrowest: Scope) -> Vertex {
        let source = self.add(Some(step), &[]);
        self.0[source].causes[..=narrowest as usize].fill(Some(Cause { through: None, source }));
        source
    }

    pub(super) fn depend(&mut self, vertex: Vertex, dependency: Vertex) {
        self.0.add_edge(vertex, dependency, ());
        Scope::ALL.into_iter().for_each(|scope| self.inherit(vertex, dependency, scope));
    }

    /// Makes `vertex` vary if `other` does now, whatever becomes of `other` later.
    pub(super) fn inherit(&mut self, vertex: Vertex, other: Vertex, scope: Scope) {
        let Some(source) = self.source(other, scope).filter(|_| !self.varies(vertex, scope)) else { return };
        let mut pending = VecDeque::from([(vertex, other)]);
        while let Some((vertex, through)) = pending.pop_front() {
            if !self.varies(vertex, scope) {
                self.0[vertex].causes[scope as usize] = Some(Cause { through: Some(through), source });
                pending.extend(
                    self.0.neighbors_directed(vertex, Direction::Incoming).map(|next| (next, vertex)),
                );
            }
        }
    }

    pub(super) fn dependencies(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        self.0.neighbors(vertex)
    }

    pub(super) fn varies(&self, vertex: Vertex, scope: Scope) -> bool {
        self.source(vertex, scope).is_some()
    }

    fn source(&self, vertex: Vertex, scope: Scope) -> Option<Vertex> {
        Some(self.0[vertex].causes[scope as usize]?.source)
    }

    /// The last of [`Self::steps`].
    pub(super) fn source_step(&self, vertex: Vertex, scope: Scope) -> Option<Step> {
        self.0[self.source(vertex, scope)?].step
    }

    /// The way from a vertex back to what makes it vary.
    pub(super) fn steps(&self, vertex: Vertex, scope: Scope) -> impl Iterator<Item = Step> {
        let first = self.varies(vertex, scope).then_some(vertex);
        std::iter::successors(first, move |&vertex| self.0[vertex].causes[scope as usize]?.through)
            .filter_map(|vertex| self.0[vertex].step)
    }
}
