//! The expressions that `--at` names.

use std::path::PathBuf;
use std::str::FromStr;

use shaderscope_gpu::valued;
use shaderscope_inspect::ir::Node;
use shaderscope_inspect::{Inspection, Position, TextRange};

#[derive(Clone)]
pub(crate) struct Place {
    /// The end of an included file's path. Otherwise it is in the shader's own file.
    file: Option<PathBuf>,
    start: Position,
    end: Option<Position>,
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        /// What comes before `LINE:COL`, and that position.
        fn split(text: &str) -> Option<(&str, Position)> {
            let (rest, column) = text.rsplit_once(':')?;
            let before = rest.trim_end_matches(|c: char| c.is_ascii_digit());
            let position =
                Position { line: rest[before.len()..].parse().ok()?, column: column.parse().ok()? };
            (position.line > 0 && position.column > 0).then_some((before, position))
        }
        let parse = || {
            let (before, last) = split(text)?;
            let (before, start, end) = match before.strip_suffix('-') {
                Some(before) => split(before).map(|(before, start)| (before, start, Some(last)))?,
                None => (before, last, None),
            };
            let file = if before.is_empty() { None } else { Some(before.strip_suffix(':')?.into()) };
            end.is_none_or(|end| start < end).then_some(Self { file, start, end })
        };
        parse().ok_or("expected LINE:COL or LINE:COL-LINE:COL, counted from 1, such as 12:9")
    }
}

impl Place {
    fn range(&self, shader: &Inspection) -> Option<TextRange> {
        let source = shader
            .sources
            .files()
            .find(|source| self.file.as_ref().is_none_or(|file| source.path.ends_with(file)))?;
        let start = source.offset(self.start)?;
        let end = self.end.map_or(start + 1, |end| source.offset(end).unwrap_or(source.text().len() as u32));
        Some(TextRange { start, end }.shifted(shader.sources.start_of(source)?))
    }

    /// The innermost that covers all of it.
    pub(super) fn expression(&self, shader: &Inspection) -> Option<Node> {
        valued(shader.ir.as_ref().ok()?, shader.source_links().covering(self.range(shader)?)?.1)
    }

    /// That one expression, unless this is a range that holds others among `all` and is not just its text.
    pub(super) fn expressions(&self, shader: &Inspection, mut all: Vec<Node>) -> Vec<Node> {
        let Some(range) = self.range(shader) else { return Vec::new() };
        let is_exact = shader
            .source_links()
            .covering(range)
            .is_some_and(|(mention, node)| mention == range && matches!(node, Node::Expression(_)));
        all.retain(|&node| {
            self.end.is_some() && !is_exact && shader.range(node).is_some_and(|own| range.covers(own))
        });
        if all.is_empty() { self.expression(shader).into_iter().collect() } else { all }
    }
}
