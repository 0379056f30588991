//! The analysis as tables. A row is a node, and its cells are made on demand.

use std::fmt;

use super::{ExpressionFacts, FunctionFacts, GlobalFacts, TypeFacts};
use crate::ir::{self, Ir, Node};
use crate::{Inspection, Location, Position};

/// A chain of `n` operators has `n` expressions of up to `n` terms each.
const LONGEST_CELL: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    Expressions,
    Functions,
    Globals,
    Types,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Code,
    Type,
    Words,
    Number,
}

#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub title: &'static str,
    pub content: Content,
    /// A typical width, in characters.
    pub width: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    Empty,
    Number(usize),
    /// With the name of its file, unless that is the shader's own.
    Position(Option<String>, Position),
    Text(String),
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Number(number) => number.fmt(f),
            Self::Position(None, position) => position.fmt(f),
            Self::Position(Some(file), position) => write!(f, "{file}:{position}"),
            Self::Text(text) => text.fmt(f),
        }
    }
}

fn text(value: impl AsRef<str>) -> Cell {
    let mut line = String::new();
    for word in value.as_ref().split_whitespace() {
        if line.len() > LONGEST_CELL {
            return Cell::Text(line + "…");
        }
        line += word;
        line.push(' ');
    }
    if line.pop().is_none() { Cell::Empty } else { Cell::Text(line) }
}

fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> Cell {
    let items: Vec<_> = items.into_iter().map(|item| item.as_ref().trim().to_owned()).collect();
    if items.is_empty() { Cell::Empty } else { Cell::Text(items.join(", ")) }
}

fn words(flags: &[&str]) -> Vec<String> {
    flags.iter().map(|flag| flag.to_lowercase().replace('_', " ")).collect()
}

fn number(value: impl Into<Option<u32>>) -> Cell {
    value.into().map_or(Cell::Empty, |value| Cell::Number(value as usize))
}

fn place(inspection: &Inspection, location: &Location) -> Cell {
    let file = Some(&location.source.path).filter(|path| **path != inspection.path);
    Cell::Position(file.and_then(|path| Some(path.file_name()?.display().to_string())), location.start())
}

fn yes_or_no(value: bool) -> Cell {
    text(if value { "yes" } else { "no" })
}

macro_rules! columns {
    ($($title:literal $content:ident $width:literal,)*) => {
        &[$(Column { title: $title, content: Content::$content, width: $width }),*]
    };
}

impl Table {
    pub const ALL: [Self; 4] = [Self::Expressions, Self::Functions, Self::Globals, Self::Types];

    /// The title of the column that [`crate::uniformity::why`] explains.
    pub const UNIFORM: &str = "Uniform";

    pub fn title(self) -> &'static str {
        match self {
            Self::Expressions => "Expressions",
            Self::Functions => "Functions",
            Self::Globals => "Resources",
            Self::Types => "Types",
        }
    }

    pub fn columns(self) -> &'static [Column] {
        match self {
            Self::Expressions => columns![
                "At" Number 6, "Expression" Code 30, "Type" Type 14, "Kind" Words 14, "Uniform" Words 9,
                "Varies with" Code 12, "Uses" Number 5, "Instructions" Number 11, "Function" Code 11, "Id" Number 4,
                "Assignable global" Code 16, "Uniform (naga)" Words 13, "Varies with (naga)" Code 16,
                "Requires" Words 14,
            ],
            Self::Functions => columns![
                "Function" Code 16, "Stage" Words 9, "Uniform (naga)" Words 13, "Varies with (naga)" Code 16,
                "May kill" Words 11, "Global uses" Code 34, "Sampling pairs" Code 24, "Requires" Words 14,
                "Available stages" Words 60,
            ],
            Self::Globals => columns![
                "Name" Code 20, "Type" Type 30, "Space" Words 10, "Group" Number 6, "Binding" Number 8,
                "Used by" Code 40,
            ],
            Self::Types => columns![
                "Type" Type 28, "Size" Number 6, "Align" Number 6, "Flags" Words 66, "Members" Code 60,
            ],
        }
    }

    pub fn holds(self, node: Node) -> bool {
        matches!(
            (self, node),
            (Self::Expressions, Node::Expression(_))
                | (Self::Functions, Node::Function(_))
                | (Self::Globals, Node::Global(_))
                | (Self::Types, Node::Type(_))
        )
    }

    pub fn rows(self, ir: &Ir) -> Vec<Node> {
        ir.numbering.nodes().iter().copied().filter(|&node| self.holds(node)).collect()
    }

    /// One cell for each column of the table that [holds](Self::holds) the node.
    pub fn cells(inspection: &Inspection, ir: &Ir, node: Node) -> Vec<Cell> {
        match node {
            Node::Expression(id) => {
                let facts = ExpressionFacts::new(inspection, ir, id);
                vec![
                    facts.span.map_or(Cell::Empty, |span| place(inspection, &span)),
                    text(facts.text),
                    text(facts.ty),
                    text(facts.kind),
                    yes_or_no(facts.uniform),
                    text(facts.non_uniform_cause.unwrap_or_default()),
                    Cell::Number(facts.ref_count),
                    inspection.listing().map_or(Cell::Empty, |_| Cell::Number(facts.instructions.len())),
                    text(ir.names().function(id.function)),
                    Cell::Number(facts.id),
                    list(facts.assignable_global),
                    yes_or_no(facts.naga_uniform),
                    text(facts.naga_non_uniform_cause.unwrap_or_default()),
                    list(words(&facts.requirements)),
                ]
            }
            Node::Function(id) => {
                let facts = FunctionFacts::new(inspection, ir, id);
                vec![
                    text(facts.name),
                    list(facts.stage),
                    yes_or_no(facts.uniformity.uniform),
                    text(facts.uniformity.non_uniform_cause.unwrap_or_default()),
                    yes_or_no(facts.may_kill),
                    list(
                        facts
                            .global_uses
                            .iter()
                            .map(|(name, uses)| format!("{name} ({})", words(uses).join(" "))),
                    ),
                    list(
                        facts.sampling_set.iter().map(|pair| format!("{} with {}", pair.image, pair.sampler)),
                    ),
                    list(words(&facts.uniformity.requirements)),
                    list(facts.available_stages),
                ]
            }
            Node::Global(handle) => {
                let facts = GlobalFacts::new(ir, handle);
                let users =
                    ir::functions(&ir.module).filter(|&(id, _)| !ir.function_info(id)[handle].is_empty());
                let mut users: Vec<_> = users.map(|(id, _)| ir.names().function(id)).collect();
                // glslang and naga each wrap an entry point in another function of its name.
                users.dedup();
                let users = list(users);
                vec![
                    text(facts.name),
                    text(facts.ty),
                    text(facts.space),
                    number(facts.group),
                    number(facts.binding),
                    users,
                ]
            }
            Node::Type(handle) => {
                let facts = TypeFacts::new(ir, handle);
                let members =
                    list(facts.members.iter().map(|member| format!("{} at {}", member.name, member.offset)));
                vec![
                    text(facts.name),
                    number(facts.size),
                    number(facts.align),
                    list(words(&facts.flags)),
                    members,
                ]
            }
            Node::Constant(_) | Node::Override(_) | Node::Local(..) | Node::Statement(_) => Vec::new(),
        }
    }
}
