//! Groups a listing's instructions into sections and functions, for folding.

use rspirv::spirv::Op;

use super::Listing;
use crate::Outline;
use crate::outline::OutlineBuilder;

pub enum ListingItem {
    Heading(String),
    Comment(String),
    Instruction(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Header,
    Debug,
    Annotations,
    Declarations,
    Functions,
}

fn section(op: Op) -> Option<Section> {
    Some(match op {
        Op::Function => Section::Functions,
        Op::Line | Op::NoLine => return None,
        _ if op.is_debug() => Section::Debug,
        _ if op.is_annotation() => Section::Annotations,
        _ if op.is_type() || op.is_constant() || op == Op::Variable => Section::Declarations,
        _ => return None,
    })
}

pub(super) fn outline(listing: &Listing) -> Outline<ListingItem> {
    let mut rows = OutlineBuilder::new();
    let open = |rows: &mut OutlineBuilder<_>, title: String| {
        rows.close();
        rows.open(ListingItem::Heading(title.clone()), title);
    };
    open(&mut rows, "Header".to_owned());
    listing.header_comments().into_iter().for_each(|line| rows.leaf(ListingItem::Comment(line)));

    let mut current = Section::Header;
    for (index, instruction) in (0..).zip(listing.decoder.binary.iter()) {
        let next = instruction.op().and_then(section).unwrap_or(current);
        if next > current || instruction.is(Op::Function) {
            current = next;
            let id = instruction.operand(1);
            open(
                &mut rows,
                match current {
                    Section::Header | Section::Debug => "Debug information".to_owned(),
                    Section::Annotations => "Annotations".to_owned(),
                    Section::Declarations => "Types, constants and variables".to_owned(),
                    Section::Functions => {
                        format!("Function {}", listing.name(id).map_or(format!("%{id}"), str::to_owned))
                    }
                },
            );
        }
        rows.leaf(ListingItem::Instruction(index));
    }
    rows.finish()
}
