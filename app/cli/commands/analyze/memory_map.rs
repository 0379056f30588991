//! A memory layout as text: its byte map, and its members beside that.

use std::io::{self, Write};

use shaderscope_inspect::Row;
use shaderscope_inspect::memory::{LINE_BYTES, Layout, MapLine, Run};

use crate::output;

const BYTE_WIDTH: usize = 3;

fn draw(run: &Run) -> String {
    let width = (run.bytes.end - run.bytes.start) as usize * BYTE_WIDTH;
    match run.member {
        Some(_) => format!("[{:inner$}]", run.label(width - 2), inner = width - 2),
        None => ".".repeat(width),
    }
}

pub(super) fn print(layout: &Layout, out: &mut impl Write) -> io::Result<()> {
    let mut text = format!("{}  {}\n", layout.shape.name, layout.summary());
    text.extend(layout.caution().map(|caution| format!("  {caution}\n")));
    let width = LINE_BYTES as usize * BYTE_WIDTH;
    text += &format!("{:7} {:width$}  {:>7} {:>6}  Member\n", "", "", "Offset", "Size");
    for index in 0..layout.map.len().max(layout.parts.len()) {
        let (offset, bytes) = match layout.map.get(index) {
            Some(&MapLine::Bytes(start)) => {
                (start.to_string(), layout.shape.runs(start).iter().map(draw).collect())
            }
            Some(MapLine::LeftOut) => (String::new(), "⋮".to_owned()),
            None => Default::default(),
        };
        let mut line = format!("{offset:>7} {bytes:width$}");
        if let Some(part) = layout.parts.get(index) {
            let (mut row, size) = (Row::default(), layout.size_of(part).map(|size| size.to_string()));
            layout.write_part(part, &mut row);
            line += &format!("  {:7} {:>6}  {}", part.bytes.start, size.unwrap_or_default(), row.text);
        }
        text.extend([line.trim_end(), "\n"]);
    }
    writeln!(out, "{}", output::inert(&text))
}
