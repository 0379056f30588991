//! A table as CSV.

use std::io;

use super::Cell;

pub fn csv(titles: &[impl AsRef<[u8]>], rows: impl Iterator<Item = Vec<Cell>>) -> io::Result<String> {
    // A spreadsheet would run `-x + y` as a formula.
    let is_negative_number = |text: &str| text.starts_with('-') && text.parse().is_ok_and(f64::is_finite);
    let field = |cell: Cell| match cell.to_string() {
        text if text.starts_with(['=', '+', '-', '@']) && !is_negative_number(&text) => format!("'{text}"),
        text => text,
    };
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(titles)?;
    for cells in rows {
        writer.write_record(cells.into_iter().map(field))?;
    }
    String::from_utf8(writer.into_inner().map_err(|failure| failure.into_error())?).map_err(io::Error::other)
}
