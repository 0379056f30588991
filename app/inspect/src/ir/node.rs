//! Names for the parts of a module that are valid across the whole module.

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    Arena, Constant, Expression, Function, GlobalVariable, Handle, LocalVariable, Module, Override, Span,
    Statement, Type,
};

use super::walk;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FunctionId {
    Regular(Handle<Function>),
    Entry(u32),
}

impl FunctionId {
    pub fn get(self, module: &Module) -> &Function {
        match self {
            Self::Regular(handle) => &module.functions[handle],
            Self::Entry(index) => &module.entry_points[index as usize].function,
        }
    }

    pub fn get_mut(self, module: &mut Module) -> &mut Function {
        match self {
            Self::Regular(handle) => &mut module.functions[handle],
            Self::Entry(index) => &mut module.entry_points[index as usize].function,
        }
    }

    pub fn entry_point(self, module: &Module) -> Option<&naga::EntryPoint> {
        match self {
            Self::Regular(_) => None,
            Self::Entry(index) => Some(&module.entry_points[index as usize]),
        }
    }

    pub fn info(self, info: &ModuleInfo) -> &FunctionInfo {
        match self {
            Self::Regular(handle) => &info[handle],
            Self::Entry(index) => info.get_entry_point(index as usize),
        }
    }

    pub fn expression(self, handle: Handle<Expression>) -> Node {
        Node::Expression(ExprId { function: self, handle })
    }

    pub fn statement(self, index: u32) -> Node {
        Node::Statement(StatementId { function: self, index })
    }
}

/// Every function, then every entry point.
pub fn functions(module: &Module) -> impl Iterator<Item = (FunctionId, &Function)> {
    let regular = module.functions.iter().map(|(handle, function)| (FunctionId::Regular(handle), function));
    regular.chain(
        (0..).zip(&module.entry_points).map(|(index, entry)| (FunctionId::Entry(index), &entry.function)),
    )
}

pub fn functions_mut(module: &mut Module) -> impl Iterator<Item = (FunctionId, &mut Function)> {
    let regular =
        module.functions.iter_mut().map(|(handle, function)| (FunctionId::Regular(handle), function));
    let entries = (0..).zip(&mut module.entry_points);
    regular.chain(entries.map(|(index, entry)| (FunctionId::Entry(index), &mut entry.function)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId {
    pub function: FunctionId,
    pub handle: Handle<Expression>,
}

impl ExprId {
    pub fn get(self, module: &Module) -> &Expression {
        &self.function.get(module).expressions[self.handle]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StatementId {
    pub function: FunctionId,
    /// The statement's place in [`walk::statements`].
    pub index: u32,
}

/// Anything in the IR that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    Type(Handle<Type>),
    Constant(Handle<Constant>),
    Override(Handle<Override>),
    Global(Handle<GlobalVariable>),
    Function(FunctionId),
    Local(FunctionId, Handle<LocalVariable>),
    Expression(ExprId),
    Statement(StatementId),
}

impl Node {
    pub fn function(self) -> Option<FunctionId> {
        match self {
            Self::Type(_) | Self::Constant(_) | Self::Override(_) | Self::Global(_) => None,
            Self::Function(function) | Self::Local(function, _) => Some(function),
            Self::Expression(id) => Some(id.function),
            Self::Statement(id) => Some(id.function),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct FunctionStarts {
    function: usize,
    expressions: usize,
    statements: usize,
}

/// Numbers a module's nodes densely, so that side tables are plain vectors.
#[derive(Clone, Default)]
pub struct Numbering {
    nodes: Vec<Node>,
    constants: usize,
    overrides: usize,
    globals: usize,
    regular_functions: usize,
    functions: Vec<FunctionStarts>,
}

impl Numbering {
    pub fn new(module: &Module) -> Self {
        let mut nodes: Vec<_> = module.types.iter().map(|(handle, _)| Node::Type(handle)).collect();
        let constants = nodes.len();
        nodes.extend(module.constants.iter().map(|(handle, _)| Node::Constant(handle)));
        let overrides = nodes.len();
        nodes.extend(module.overrides.iter().map(|(handle, _)| Node::Override(handle)));
        let globals = nodes.len();
        nodes.extend(module.global_variables.iter().map(|(handle, _)| Node::Global(handle)));

        let mut starts = Vec::new();
        for (id, function) in functions(module) {
            let first = nodes.len();
            nodes.push(Node::Function(id));
            nodes.extend(function.local_variables.iter().map(|(handle, _)| Node::Local(id, handle)));
            let expressions = nodes.len();
            nodes.extend(function.expressions.iter().map(|(handle, _)| id.expression(handle)));
            starts.push(FunctionStarts { function: first, expressions, statements: nodes.len() });
            walk::statements(&function.body, &mut |index, _, _| nodes.push(id.statement(index)));
        }
        Self {
            nodes,
            constants,
            overrides,
            globals,
            regular_functions: module.functions.len(),
            functions: starts,
        }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn index(&self, node: Node) -> usize {
        let starts = |function| match function {
            FunctionId::Regular(handle) => self.functions[handle.index()],
            FunctionId::Entry(index) => self.functions[self.regular_functions + index as usize],
        };
        match node {
            Node::Type(handle) => handle.index(),
            Node::Constant(handle) => self.constants + handle.index(),
            Node::Override(handle) => self.overrides + handle.index(),
            Node::Global(handle) => self.globals + handle.index(),
            Node::Function(function) => starts(function).function,
            Node::Local(function, handle) => starts(function).function + 1 + handle.index(),
            Node::Expression(id) => starts(id.function).expressions + id.handle.index(),
            Node::Statement(id) => starts(id.function).statements + id.index as usize,
        }
    }

    /// A side table with one default entry for each node.
    pub fn table<T: Clone + Default>(&self) -> Vec<T> {
        vec![T::default(); self.nodes.len()]
    }
}

/// Each node that naga records a span for: declarations, then in each function the outer expressions
/// before the inner ones, and then the statements.
pub(crate) fn spans(module: &Module) -> Vec<(Node, Span)> {
    fn of<T>(
        arena: &Arena<T>,
        node: impl Fn(Handle<T>) -> Node,
    ) -> impl DoubleEndedIterator<Item = (Node, Span)> {
        arena.iter().map(move |(handle, _)| (node(handle), arena.get_span(handle)))
    }

    let types = module.types.iter().map(|(handle, _)| (Node::Type(handle), module.types.get_span(handle)));
    let mut spans: Vec<_> = types.collect();
    spans.extend(of(&module.constants, Node::Constant));
    spans.extend(of(&module.overrides, Node::Override));
    spans.extend(of(&module.global_variables, Node::Global));
    for (id, function) in functions(module) {
        if let FunctionId::Regular(handle) = id {
            spans.push((Node::Function(id), module.functions.get_span(handle)));
        }
        spans.extend(of(&function.local_variables, |handle| Node::Local(id, handle)));
        spans.extend(of(&function.expressions, |handle| id.expression(handle)).rev());
        walk::statements(&function.body, &mut |index, statement, span| {
            spans.extend((!matches!(statement, Statement::Emit(_))).then_some((id.statement(index), span)));
        });
    }
    spans
}
