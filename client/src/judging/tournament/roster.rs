//! The players' mail addresses and ratings, from a spreadsheet. Addresses stay out of the record.
//!
//! A row is about the player in its column of names, and never one whom another cell mentions.

use std::collections::{BTreeMap, BTreeSet};

use super::Entry;
use crate::failure::{Failure, Result};
use crate::judging::pairings::sheet::{self, Row};
use crate::judging::pairings::words;
use crate::records::Address;
use crate::records::cards::NamedCard;
use crate::text::slug;

pub type Addresses = BTreeMap<String, Address>;

/// A heading of just these words stands over the player's own name.
const NAME: &str = "name names player players first last full given family surname forename \
    firstname lastname member entrant card seat";
/// And with one of these, over another that he goes by.
const HANDLE: &str = "handle nickname nick alias username discord bgg";
const MAIL: &str = "mail email";
const RATING: &str = "rating rated elo area glicko";

#[derive(Default)]
pub struct Sheet {
    pub addresses: Addresses,
    pub ratings: BTreeMap<String, i32>,
    /// A sentence for each address or rating that is passed over.
    pub unknown: Vec<String>,
}

/// Where a row has each thing.
struct Columns {
    names: Vec<usize>,
    handles: Vec<usize>,
    /// Empty where the address may be in any.
    mail: Vec<usize>,
    rating: Option<usize>,
}

impl Columns {
    fn under(headings: &Row) -> Self {
        let is_in = |list: &str, word: &String| list.split(' ').any(|it| it == word);
        let with = |is: &dyn Fn(Vec<String>) -> bool| {
            let columns = (0..headings.cells.len()).filter(|&at| !headings.cell(at).is_empty());
            Vec::from_iter(columns.filter(|&at| is(words(headings.cell(at)))))
        };
        let having = |list: &str| with(&|words| words.iter().any(|it| is_in(list, it)));
        Self {
            names: with(&|words| !words.is_empty() && words.iter().all(|it| is_in(NAME, it))),
            handles: having(HANDLE),
            mail: having(MAIL),
            rating: having(RATING).first().copied(),
        }
    }

    fn is_headed(&self) -> bool {
        !self.names.is_empty() || !self.handles.is_empty()
    }

    fn address(&self, row: &Row) -> Result<Option<Address>> {
        // A handle starts with its `@`.
        let is_meant = |cell: &&str| cell.contains('@') && !cell.starts_with('@');
        let cells = match self.mail.first() {
            Some(&mail) if self.is_headed() && is_meant(&row.cell(mail)) => vec![row.cell(mail)],
            Some(_) if self.is_headed() => row.filled().take(1).filter(is_meant).collect(),
            _ => row.filled().filter(is_meant).collect(),
        };
        match cells[..] {
            [] => Ok(None),
            [cell] => {
                cell.parse().map(Some).map_err(|it: Failure| it.about(format!("line {}", row.line)))
            }
            _ => Err(row
                .refuse("it has more than one address".to_owned())
                .hint("Head the players' column `Name`, and that of their addresses `Email`.")
                .into()),
        }
    }

    fn player<'a>(&self, row: &Row, names: &[&'a str]) -> Result<Option<&'a str>> {
        let find = |text: &str| names.iter().copied().find(|name| *name == slug(text));
        // `Cy <cy@example.org>` has a name too.
        let worded = |cell: &str| {
            let name = cell.split('<').next().unwrap_or(cell).trim_start_matches('@');
            (name.contains(char::is_alphabetic) && !name.contains('@')).then(|| name.to_owned())
        };
        let cells = |at: &[usize]| Vec::from_iter(at.iter().filter_map(|&at| worded(row.cell(at))));
        let all = Vec::from_iter(row.filled().filter_map(worded));
        let mut own = if self.is_headed() { cells(&self.names) } else { all.clone() };
        own.truncate(2);
        let whole = match &own[..] {
            [a, b] => find(&format!("{a} {b}")).or(find(&format!("{b} {a}"))),
            _ => None,
        };
        own.truncate(if self.is_headed() { 2 } else { 1 });
        own.extend(row.filled().take(1).filter(|it| it.contains('<')).filter_map(worded));
        let by_name = BTreeSet::from_iter(own.iter().filter_map(|cell| find(cell)));
        let by_handle = || cells(&self.handles).iter().find_map(|cell| find(cell));
        let player = whole.or(by_name.first().copied()).or_else(by_handle);
        let is_elsewhere = !self.is_headed() && all.iter().any(|cell| find(cell).is_some());
        if whole.is_none() && by_name.len() > 1 || player.is_none() && is_elsewhere {
            return Err(row
                .refuse("it is not clear which player it is about".to_owned())
                .hint("Head the column of their names `Name`, and spell each as on his card.")
                .into());
        }
        Ok(player)
    }
}

impl Sheet {
    pub fn read(&mut self, text: &str, names: &[&str]) -> Result<()> {
        let is_known =
            |cell: &str| cell.parse::<Address>().is_ok() || names.contains(&&*slug(cell));
        let rows = sheet::rows(text, is_known)?;
        let above = rows.iter().take_while(|row| !row.filled().any(is_known));
        let headed = above.map(|row| (row.line, Columns::under(row)));
        let (top, columns) =
            (headed.filter(|(_, it)| it.is_headed() || it.rating.is_some()).last())
                .unwrap_or((0, Columns::under(&Row { line: 0, cells: Vec::new() })));
        for row in rows.iter().filter(|row| row.line > top) {
            let address = columns.address(row)?;
            let rating = columns.rating.and_then(|at| rating(row.cell(at)));
            let cell = columns.rating.map_or("", |at| row.cell(at));
            if rating.is_none() && cell.contains(char::is_numeric) {
                self.unknown.push(format!(
                    "Line {} has `{cell:.40}`, which is not read as a rating.",
                    row.line
                ));
            }
            if address.is_none() && rating.is_none() {
                continue;
            }
            let Some(name) = columns.player(row, names)? else {
                let what = if address.is_some() { "an address" } else { "a rating" };
                let line = row.line;
                self.unknown
                    .push(format!("Line {line} has {what}, and nobody who is on the roster."));
                continue;
            };
            let old_address = address.clone().and_then(|it| self.addresses.insert(name.into(), it));
            let old_rating = rating.and_then(|it| self.ratings.insert(name.into(), it));
            if old_address.zip(address).is_some_and(|(old, new)| !old.is(&new))
                || old_rating.is_some_and(|old| Some(old) != rating)
            {
                return Err(row
                    .refuse(format!("{name} has another address or rating in an earlier row"))
                    .hint("Leave him just one.")
                    .into());
            }
        }
        Ok(())
    }

    pub fn entry(&self, player: NamedCard) -> Entry {
        Entry { rating: self.ratings.get(&player.name).copied(), player }
    }
}

/// The whole number that a cell starts with: "5761", "5,761", "5761.4", or AREA's "5761GHEF9".
fn rating(cell: &str) -> Option<i32> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (first, rest) = cell.split_at(digits(cell));
    let rest = rest.strip_prefix([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).unwrap_or_default();
    let thousands = if first.len() <= 2 && digits(rest) == 3 { &rest[..3] } else { "" };
    [first, thousands].concat().parse().ok()
}
