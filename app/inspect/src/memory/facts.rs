//! A layout's shape in `analyze --json`.

use std::ops::Range;

use serde::{Serialize, Serializer};

use super::{Buffer, Layout, Member, Part, Rules};

#[derive(Serialize)]
struct LayoutFacts<'a> {
    name: &'a str,
    rules: Rules,
    size: u64,
    align: u64,
    buffers: &'a [Buffer],
    members: Vec<MemberFacts<'a>>,
    holes: Vec<&'a Range<u64>>,
    caution: Option<String>,
}

#[derive(Serialize)]
struct MemberFacts<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    ty: String,
    offset: u64,
    size: Option<u64>,
    stride: Option<u64>,
    matrix_stride: Option<u64>,
    row_major: Option<bool>,
}

impl Serialize for Layout {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let member = |part: &Part| {
            let Member { name, offset, shape } = &self.shape.members[part.member?];
            Some(MemberFacts {
                name,
                ty: shape.to_string(),
                offset: *offset,
                size: self.size_of(part),
                stride: shape.stride(),
                matrix_stride: shape.matrix().map(|matrix| matrix.stride),
                row_major: shape.matrix().map(|matrix| matrix.is_row_major),
            })
        };
        let facts = LayoutFacts {
            name: &self.shape.name,
            rules: self.rules,
            size: self.shape.size,
            align: self.shape.align,
            buffers: &self.buffers,
            members: self.parts.iter().filter_map(member).collect(),
            holes: self.parts.iter().filter(|part| part.member.is_none()).map(|part| &part.bytes).collect(),
            caution: self.caution(),
        };
        facts.serialize(serializer)
    }
}
