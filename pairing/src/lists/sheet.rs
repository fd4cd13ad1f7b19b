//! A spreadsheet's text, cut into rows and cells.

use pbem_core::Refusal;

use super::Result;

const MOST_ROWS: usize = 2000;
const MOST_COLUMNS: usize = 256;

pub struct Row {
    pub line: u64,
    /// Up to the last that is filled.
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn refuse(&self, reason: String) -> Refusal {
        Refusal::new(format!("line {}: {reason}", self.line))
    }
}

/// The rows that are not blank, cut at whichever delimiter gives the most cells that are `known`.
pub fn rows(text: &str, known: impl Fn(&str) -> bool) -> Result<Vec<Row>> {
    let cuts = [b'|', b'\t', b';', b','].into_iter().map(|delimiter| split(text, delimiter));
    let rows = cuts
        .max_by_key(|rows| rows.iter().flat_map(Row::filled).filter(|cell| known(cell)).count())
        .unwrap_or_default();
    if rows.len() > MOST_ROWS {
        return Err(Refusal::new("it has more rows than the limit of 2,000"));
    }
    match rows.iter().find(|row| row.cells.len() > MOST_COLUMNS) {
        Some(row) => Err(row.refuse("it has more columns than the limit of 256".to_owned())),
        None => Ok(rows),
    }
}

fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        let last = (0..record.len()).rfind(|&column| !record[column].trim().is_empty())?;
        // The reader's own count of lines stops at the blank ones before a record.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let blank = text.bytes().skip(start).take_while(|&byte| byte == b'\n').count() as u64;
        let line = record.position().map_or(0, csv::Position::line) + blank;
        let cells = record.iter().take(last.min(MOST_COLUMNS) + 1);
        Some(Row { line, cells: cells.map(|cell| cell.trim().to_owned()).collect() })
    };
    reader.records().flatten().filter_map(row).take(MOST_ROWS + 1).collect()
}

/// A column as a spreadsheet names it: A to Z, and then AA.
pub fn letters(column: usize) -> String {
    let letter = |place: usize| char::from(b'A' + (place % 26) as u8);
    (column / 26).checked_sub(1).map(letter).into_iter().chain([letter(column)]).collect()
}
