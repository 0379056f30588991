//! Follows nodes through rewriting.
//!
//! naga's passes renumber handles but keep spans. So a copy of the module gets, as the span of each
//! node, that node's number in the user's module.

use naga::{Arena, Block, Handle, Module, Span};

use super::{FunctionId, Ir, Node, functions_mut, walk};

/// The span that stands for `node` in a [`tagged_copy`].
pub fn tag(ir: &Ir, node: Node) -> Span {
    let index = ir.numbering.index(node) as u32;
    Span::new(index + 1, index + 1)
}

/// The user's node that a span of a [`tagged_copy`] stands for.
pub fn node(ir: &Ir, span: Span) -> Option<Node> {
    ir.numbering.nodes().get(span.to_range()?.start.checked_sub(1)?).copied()
}

pub fn tagged_copy(ir: &Ir) -> Module {
    fn tag_arena<T>(ir: &Ir, arena: &mut Arena<T>, node: impl Fn(Handle<T>) -> Node) {
        for (handle, item, _) in arena.take().drain() {
            arena.append(item, tag(ir, node(handle)));
        }
    }

    fn tag_block(ir: &Ir, function: FunctionId, block: &mut Block, next: &mut u32) {
        for (statement, span) in block.span_iter_mut() {
            if let Some(span) = span {
                *span = tag(ir, function.statement(*next));
            }
            *next += 1;
            walk::blocks_mut(statement, |inner| tag_block(ir, function, inner, next));
        }
    }

    let mut module = ir.module.clone();
    module.types.clear();
    for (handle, ty) in ir.module.types.iter() {
        module.types.insert(ty.clone(), tag(ir, Node::Type(handle)));
    }
    tag_arena(ir, &mut module.constants, Node::Constant);
    tag_arena(ir, &mut module.overrides, Node::Override);
    tag_arena(ir, &mut module.global_variables, Node::Global);
    tag_arena(ir, &mut module.functions, |handle| Node::Function(FunctionId::Regular(handle)));
    for (id, function) in functions_mut(&mut module) {
        tag_arena(ir, &mut function.local_variables, |handle| Node::Local(id, handle));
        tag_arena(ir, &mut function.expressions, |handle| id.expression(handle));
        tag_block(ir, id, &mut function.body, &mut 0);
    }
    module
}

/// The user's function that a function of a rewritten [`tagged_copy`] came from.
pub fn function(ir: &Ir, copy: &Module, id: FunctionId) -> Option<FunctionId> {
    match id {
        FunctionId::Regular(handle) => node(ir, copy.functions.get_span(handle))?.function(),
        FunctionId::Entry(index) => {
            let wanted = &copy.entry_points[index as usize];
            let mut entries = ir.module.entry_points.iter();
            let index = entries.position(|entry| entry.name == wanted.name && entry.stage == wanted.stage)?;
            Some(FunctionId::Entry(index as u32))
        }
    }
}

/// For each node, whether naga's compaction drops it because no entry point uses it.
pub(super) fn unused_nodes(ir: &Ir) -> Vec<bool> {
    let mut module = tagged_copy(ir);
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);

    let nodes = ir.numbering.nodes();
    let mut unused: Vec<_> =
        nodes.iter().map(|node| !matches!(node, Node::Function(FunctionId::Entry(_)))).collect();
    for (_, kept) in super::spans(&module) {
        if let Some(node) = node(ir, kept) {
            unused[ir.numbering.index(node)] = false;
        }
    }
    // Dead expressions are gone already, so a function's contents share its fate.
    for (index, node) in nodes.iter().enumerate() {
        if let Some(function) = node.function() {
            unused[index] = unused[ir.numbering.index(Node::Function(function))];
        }
    }
    unused
}
