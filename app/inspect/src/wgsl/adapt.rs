//! Makes valid WGSL that naga refuses into WGSL that it takes. Text is only blanked or appended, so
//! every span still holds for the user's text.

use std::borrow::Cow;

use super::cursor::Cursor;
use super::filters::Filters;
use crate::TextRange;

/// naga has subgroup operations, but refuses the directive that enables them.
const ENABLED_ANYWAY: [&str; 1] = ["subgroups"];

/// `requires` only documents, and what naga lacks of these is reported where it is used.
const LANGUAGE_FEATURES: [&str; 11] = [
    "buffer_view",
    "fragment_depth",
    "immediate_address_space",
    "linear_indexing",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];

pub(super) const ELECT: &str = "subgroupElect";

/// The first active invocation is the one that has none before it.
const ELECT_DEFINITION: &str = "\nfn subgroupElect() -> bool { return subgroupExclusiveAdd(1u) == 0u; }\n";

pub(super) struct Adapted<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) filters: Filters,
    pub(super) supplies_elect: bool,
}

pub(super) fn adapt(text: &str) -> Adapted<'_> {
    let mut adapted = Adapted { text: text.into(), filters: Filters::default(), supplies_elect: false };
    if !["diagnostic", "subgroup", "requires"].iter().any(|word| text.contains(word)) {
        return adapted;
    }
    let mut cursor = Cursor::new(text);
    let mut blanks = refused_directives(&mut cursor);
    cursor.rewind_to(0);
    let (filters, attributes) = Filters::read(&mut cursor);
    adapted.filters = filters;
    blanks.extend(attributes);
    for blank in blanks {
        adapted.text.to_mut().replace_range(blank.bytes(), &" ".repeat(blank.bytes().len()));
    }

    cursor.rewind_to(0);
    if lacks_elect(&mut cursor) {
        adapted.filters.end_at(text.len() as u32);
        adapted.text.to_mut().push_str(ELECT_DEFINITION);
        adapted.supplies_elect = true;
    }
    adapted
}

/// The names that naga refuses, each with its comma, or a whole directive that has no others.
fn refused_directives(cursor: &mut Cursor) -> Vec<TextRange> {
    let mut refused = Vec::new();
    loop {
        let start = cursor.start();
        let known: &[&str] = match cursor.eat_name() {
            Some("enable") => &ENABLED_ANYWAY,
            Some("requires") => &LANGUAGE_FEATURES,
            Some("diagnostic") => {
                cursor.skip_group();
                cursor.eat(b';');
                continue;
            }
            _ => return refused,
        };
        let (earlier, mut keeps_any) = (refused.len(), false);
        loop {
            let item = cursor.start();
            let Some(name) = cursor.eat_name() else { break };
            let has_comma = cursor.eat(b',');
            if known.contains(&name) {
                refused.push(cursor.since(item));
            } else {
                keeps_any = true;
            }
            if !has_comma {
                break;
            }
        }
        if cursor.eat(b';') && !keeps_any && refused.len() > earlier {
            refused.push(cursor.since(start));
        }
    }
}

/// Whether the text calls `subgroupElect` and does not declare it.
fn lacks_elect(cursor: &mut Cursor) -> bool {
    let mut is_called = false;
    while !cursor.at_end() {
        let declares = cursor.eat_word("fn");
        if cursor.word() == ELECT && cursor.precedes(b'(') {
            if declares {
                return false;
            }
            is_called = true;
        }
        cursor.advance();
    }
    is_called
}
