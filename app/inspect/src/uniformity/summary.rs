//! What a caller needs to know of a function.
//!
//! A call's results depend on its own arguments as the summary says, so one non-uniform call does
//! not spoil another. Non-uniformity does flow from every call into the callee's inputs, and that is
//! how an operation deep in a callee is found and explained.

use rustc_hash::FxHashSet;

use super::graph::{Graph, Scope, Vertex};

/// What a function is given, as vertices of the function itself or of a call to it.
#[derive(Clone)]
pub(super) struct Inputs {
    pub(super) control: Vertex,
    pub(super) arguments: Vec<Argument>,
}

#[derive(Clone, Copy)]
pub(super) struct Argument {
    pub(super) value: Vertex,
    /// What it points to. For an argument that is no pointer, its value again.
    pub(super) contents: Vertex,
}

impl Inputs {
    pub(super) fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.arguments.iter().flat_map(|argument| [argument.value, argument.contents])
    }
}

pub(super) struct Summary {
    pub(super) inputs: Inputs,
    pub(super) result: Output,
    /// For each argument that is a pointer, what is left there.
    pub(super) written: Vec<Option<Output>>,
}

/// A value that a function hands back.
pub(super) struct Output {
    /// Varies if the output does for uniform inputs. Nothing spreads to it later.
    own: Vertex,
    /// Stands for the private variables that it depends on.
    surroundings: Vertex,
    /// For each of [`Inputs::vertices`], whether it depends on that.
    uses: Vec<bool>,
}

impl Output {
    /// Call it before the function has callers. Its vertices start at `inputs.control`.
    pub(super) fn new(graph: &mut Graph, vertex: Vertex, inputs: &Inputs) -> Self {
        let (mut reached, mut pending, mut outside) = (FxHashSet::default(), vec![vertex], Vec::new());
        while let Some(vertex) = pending.pop() {
            match reached.insert(vertex) {
                true if vertex < inputs.control => outside.push(vertex),
                true => pending.extend(graph.dependencies(vertex)),
                false => {}
            }
        }
        let own = graph.add(None, &[]);
        Scope::ALL.into_iter().for_each(|scope| graph.inherit(own, vertex, scope));
        let uses = inputs.vertices().map(|input| reached.contains(&input)).collect();
        Self { own, surroundings: graph.add(None, &outside), uses }
    }

    /// What the output depends on at one call, apart from its control flow.
    pub(super) fn dependencies(&self, call: &Inputs) -> Vec<Vertex> {
        let used = call.vertices().zip(&self.uses).filter(|(_, is_used)| **is_used).map(|(input, _)| input);
        [self.own, self.surroundings].into_iter().chain(used).collect()
    }
}
