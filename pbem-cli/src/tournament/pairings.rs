//! A round's pairing list, as a spreadsheet saves it.
//!
//! A column is a players' column if it names anyone on the roster, so titles, notes and the order
//! of the columns do not matter. A heading row is optional.

use std::collections::BTreeSet;

use pbem_core::Invited;

use crate::failure::{Failure, Result};
use crate::home::cards::NamedCard;
use crate::input::slug;

const MOST_ROWS: usize = 2000;
const NAME_HEADINGS: [&str; 6] = ["game", "table", "board", "match", "pairing", "no"];

pub struct Pairing {
    pub line: u64,
    /// Its number in the list, or else its players' names.
    pub name: String,
    pub scenario: Option<String>,
    /// In the order of their columns.
    pub players: Vec<Invited>,
}

struct Row {
    line: u64,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

pub fn read(text: &str, roster: &[NamedCard]) -> Result<Vec<Pairing>> {
    let is_player =
        |cell: &str| !cell.is_empty() && roster.iter().any(|listed| listed.name == slug(cell));
    let known = |rows: &Vec<Row>| {
        rows.iter().flat_map(|row| &row.cells).filter(|cell| is_player(cell)).count()
    };
    let rows = [b'|', b'\t', b';', b',']
        .map(|delimiter| split(text, delimiter))
        .into_iter()
        .max_by_key(known)
        .unwrap_or_default();
    if rows.len() > MOST_ROWS {
        return Err(Failure::new("it has more rows than the limit of 2,000"));
    }
    let first = rows
        .iter()
        .position(|row| row.cells.iter().any(|cell| is_player(cell)))
        .ok_or_else(|| {
            Failure::new("no row names a player on the roster")
                .hint("Put each game on a row, with a column for each player, and save it as CSV.")
        })?;
    let (above, games) = rows.split_at(first);
    let mut columns: BTreeSet<usize> = games
        .iter()
        .flat_map(|row| (0..row.cells.len()).filter(|&column| is_player(row.cell(column))))
        .collect();
    let mut full = above.iter().rev().filter(|row| {
        columns.iter().all(|&column| !row.cell(column).is_empty())
            && row.cells.iter().filter(|cell| !cell.is_empty()).count() > 1
    });
    let (nearest, earlier) = (full.next(), full.next());
    let headings: Vec<String> =
        nearest.iter().flat_map(|row| &row.cells).map(|cell| slug(cell)).collect();
    let is_seat = |heading: &String| heading.starts_with("player") || heading.starts_with("seat");
    // Under a heading row, a row of strangers is a game with two slips in it, not another heading.
    if let (Some(row), Some(earlier)) = (nearest, earlier)
        && !headings.iter().any(is_seat)
        && earlier
            .cells
            .iter()
            .map(|cell| slug(cell))
            .any(|cell| is_seat(&cell) || NAME_HEADINGS.contains(&cell.as_str()))
    {
        return Err(stranger(row, columns.first().copied().unwrap_or(0)));
    }
    let is_detail = |heading: &String| {
        ["mail", "rating", "score", "club"].iter().any(|word| heading.contains(word))
    };
    columns.extend(
        (0..headings.len())
            .filter(|&column| is_seat(&headings[column]) && !is_detail(&headings[column])),
    );
    let column_of = |names: &[&str]| {
        (0..headings.len())
            .find(|column| names.contains(&headings[*column].as_str()) && !columns.contains(column))
    };
    let (name, scenario) = (column_of(&NAME_HEADINGS), column_of(&["scenario"]));

    let mut pairings = Vec::new();
    for row in games.iter().filter(|row| nearest.is_none_or(|headings| headings.cells != row.cells))
    {
        let filled: Vec<usize> =
            columns.iter().copied().filter(|&column| !row.cell(column).is_empty()).collect();
        let is_bye =
            filled.iter().any(|&column| slug(row.cell(column)) == "bye" && !is_player("bye"));
        if filled.is_empty() || is_bye {
            continue;
        }
        if let Some(&column) = filled.iter().find(|&&column| !is_player(row.cell(column))) {
            return Err(stranger(row, column));
        }
        if filled.len() < 2 {
            return Err(Failure::new(format!(
                "line {} has only one player who is on the roster",
                row.line
            ))
            .hint("Check the opponent's name, or write `bye` for it."));
        }
        let players: Vec<Invited> =
            filled.iter().map(|&column| Invited::new(&slug(row.cell(column)))).collect();
        let given = |column: Option<usize>| {
            column.map(|column| row.cell(column).to_owned()).filter(|cell| !cell.is_empty())
        };
        let names =
            || players.iter().map(|player| player.name.as_str()).collect::<Vec<_>>().join("-v-");
        let sides = filled.iter().map(|&column| headings.get(column).cloned()).collect();
        pairings.push(Pairing {
            line: row.line,
            name: given(name).map_or_else(names, whole),
            scenario: given(scenario),
            players: with_sides(players, sides),
        });
    }
    Ok(pairings)
}

/// A heading gives a side only when it says so, or is one of the shipped scenarios' sides.
fn with_sides(mut players: Vec<Invited>, headings: Vec<Option<String>>) -> Vec<Invited> {
    for (player, heading) in players.iter_mut().zip(headings) {
        player.side = heading.and_then(|heading| {
            match heading.trim_end_matches("-player").trim_end_matches('s') {
                side @ ("roman" | "barbarian" | "judean") => Some(format!("{side}s")),
                _ => heading.strip_prefix("side-").map(str::to_owned),
            }
        });
    }
    players
}

/// A spreadsheet may save the number 1 as "1.0".
fn whole(cell: String) -> String {
    cell.parse::<f64>()
        .ok()
        .filter(|number| number.fract() == 0.0)
        .map_or(cell, |number| number.to_string())
}

fn stranger(row: &Row, column: usize) -> Failure {
    Failure::new(format!("line {}: `{:.80}` is not on the roster", row.line, row.cell(column)))
        .hint("Spell the name as on the player's card, or add his card to the folder. No game was started.")
}

fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // The reader's own count of lines stops at the blank ones before a record.
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let blank = text.bytes().skip(start).take_while(|&byte| byte == b'\n').count() as u64;
        let line = record.position().map_or(0, csv::Position::line) + blank;
        Row { line, cells: record.iter().map(|cell| cell.trim().to_owned()).collect() }
    };
    reader.records().flatten().take(MOST_ROWS + 1).map(row).collect()
}
