//! Every name that one can go to: the module's declarations, and the listing's named ids.

use shaderscope_inspect::ir::{Ir, Node};
use shaderscope_inspect::spirv::{IdStyle, Listing};
use shaderscope_inspect::{Inspection, Link, Row};

#[derive(Clone, Copy)]
pub(crate) enum Target {
    Node(Node),
    Instruction(u32),
}

pub(crate) struct Symbol {
    pub(crate) name: String,
    /// The name in lower case.
    pub(crate) key: String,
    pub(crate) kind: String,
    pub(crate) target: Target,
}

fn symbol(name: String, kind: String, target: Target) -> Symbol {
    Symbol { key: name.to_lowercase(), name, kind, target }
}

fn declared(ir: &Ir, node: Node) -> Option<Symbol> {
    let within = |function| format!("in {}", ir.names().function(function));
    let kind = match node {
        Node::Function(_) => "function".to_owned(),
        Node::Global(_) => "global".to_owned(),
        Node::Constant(_) => "constant".to_owned(),
        Node::Override(_) => "override".to_owned(),
        Node::Type(handle) if ir.module.types[handle].name.is_some() => "type".to_owned(),
        Node::Local(function, _) => within(function),
        Node::Expression(id) => {
            let name = id.function.get(&ir.module).named_expressions.get(&id.handle)?;
            return Some(symbol(name.clone(), within(id.function), Target::Node(node)));
        }
        Node::Type(_) | Node::Statement(_) => return None,
    };
    Some(symbol(ir.names().node(node), kind, Target::Node(node)))
}

fn named_id(listing: &Listing, index: usize) -> Option<Symbol> {
    let (id, mut row) = (listing.result(index)?, Row::default());
    listing.write_instruction(index, IdStyle::Friendly, 0, &mut row);
    let name =
        &row.text[row.tokens.iter().find(|token| token.link == Some(Link::SpirvId(id)))?.bytes.clone()];
    let number = format!("%{id}");
    (name != number)
        .then(|| symbol(name.to_owned(), format!("SPIR-V id {number}"), Target::Instruction(index as u32)))
}

/// Functions come first, and what lies within them after the other declarations.
pub(crate) fn all(shader: &Inspection) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    if let Ok(ir) = &shader.ir {
        let mut nodes = ir.numbering.nodes().to_vec();
        nodes.sort_by_key(|node| (!matches!(node, Node::Function(_)), node.function().is_some()));
        symbols.extend(nodes.into_iter().filter_map(|node| declared(ir, node)));
    }
    if let Ok(listing) = shader.listing() {
        symbols.extend((0..listing.instruction_count()).filter_map(|index| named_id(listing, index)));
    }
    symbols
}
