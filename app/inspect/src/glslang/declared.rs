//! What glslang's tree still knows about declarations, and its SPIR-V does not.

use super::{Ast, AstRow};

impl Ast {
    fn at_depth(&self, depth: u32) -> impl Iterator<Item = &AstRow> {
        let rows = self.outline.items().iter().zip(self.outline.branches());
        rows.filter(move |(_, branch)| branch.depth == depth).map(|(row, _)| row)
    }

    /// Each block's instance name in quotes, then its qualifiers and its members.
    pub(crate) fn linked_blocks(&self) -> Vec<&str> {
        let texts = self.at_depth(2).map(|row| row.text.as_str());
        texts.filter(|text| text.starts_with('\'') && text.contains("block{")).collect()
    }

    /// With their mangled names, such as `shade(vf3;`.
    pub(crate) fn functions(&self) -> impl Iterator<Item = (&str, &AstRow)> {
        self.at_depth(1)
            .filter_map(|row| Some((row.text.strip_prefix("Function Definition: ")?.split(' ').next()?, row)))
    }
}
