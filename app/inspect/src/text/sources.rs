//! Every file that a shader is made of, laid end to end so that one offset names a place in any of them.

use std::path::Path;
use std::sync::Arc;

use crate::{Diagnostic, Files, Location, Source, TextRange, decode_text};

#[derive(Clone, Default)]
pub struct Sources {
    /// Each with its first offset. The shader's own file comes first.
    files: Vec<(u32, Arc<Source>)>,
    /// The text that the compiler saw, where that is not simply the file.
    pub expanded: Option<Arc<Source>>,
}

impl Sources {
    pub fn files(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.files.iter().map(|(_, source)| source)
    }

    pub(crate) fn add(&mut self, source: Source) -> (u32, Arc<Source>) {
        let start = self.files.last().map_or(0, |(start, last)| start + last.text().len() as u32 + 1);
        self.files.push((start, Arc::new(source)));
        self.files[self.files.len() - 1].clone()
    }

    /// Reads a file unless it is here already.
    pub(crate) fn load(&mut self, path: &Path, files: &dyn Files) -> Result<(u32, Arc<Source>), Diagnostic> {
        if let Some(known) = self.files.iter().find(|(_, source)| source.path == path) {
            return Ok(known.clone());
        }
        let bytes = files.read(path).map_err(|error| Diagnostic::unreadable(path, &error))?;
        Ok(self.add(Source::new(path.to_owned(), decode_text(&bytes))))
    }

    /// The offset at which `source` starts, if it is one of these files.
    pub fn start_of(&self, source: &Arc<Source>) -> Option<u32> {
        self.files.iter().find(|(_, other)| Arc::ptr_eq(other, source)).map(|&(start, _)| start)
    }

    fn file_at(&self, offset: u32) -> Option<&(u32, Arc<Source>)> {
        self.files.get(self.files.partition_point(|&(start, _)| start <= offset).checked_sub(1)?)
    }

    pub fn locate(&self, range: TextRange) -> Option<Location> {
        let (start, source) = self.file_at(range.start)?;
        Some(Location::new(
            source,
            TextRange { start: range.start - start, end: range.end.max(range.start) - start },
        ))
    }

    pub fn range_of(&self, location: &Location) -> Option<TextRange> {
        Some(location.range.shifted(self.start_of(&location.source)?))
    }

    pub fn slice(&self, range: TextRange) -> &str {
        let within = |(start, source): &'_ (u32, Arc<Source>)| {
            (range.start - start) as usize
                ..((range.end.max(range.start) - start) as usize).min(source.text().len())
        };
        self.file_at(range.start).and_then(|file| file.1.text().get(within(file))).unwrap_or_default()
    }

    /// The line that holds `offset`, without the space around it.
    pub fn line_at(&self, offset: u32) -> Option<TextRange> {
        let (start, source) = self.file_at(offset)?;
        Some(source.trimmed_line(source.line_index(offset - start)).shifted(*start))
    }
}
