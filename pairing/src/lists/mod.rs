//! A round's pairing list, as a spreadsheet saves it.
//!
//! A wrong guess would sign a game that nobody meant. So every row is a game, or is reported as
//! passed over, and whatever could be read two ways is refused.

mod columns;
pub mod sheet;

mod words;

use std::collections::BTreeMap;

use columns::{Column, HEAD_THE_SIDES, Layout, Role};
use pbem_core::{Invited, Refusal};
use sheet::Row;

use pbem_ruleset::names::slug;

use words::{Heading, Roster};
pub use words::{scenario as shipped_scenario, words};

type Result<T> = std::result::Result<T, Refusal>;

pub struct Round {
    pub games: Vec<Pairing>,
    /// Whoever is alone in a row that says `bye`.
    pub byes: Vec<String>,
    /// How each column was understood, and each row that is no game.
    pub account: Vec<String>,
}

pub struct Pairing {
    pub line: u64,
    /// Its number in the list, or else its players' names.
    pub name: String,
    pub scenario: Option<String>,
    /// In the order of their columns.
    pub players: Vec<Invited>,
    /// Why the list may mean other sides than these, which matters if the scenario has sides.
    pub doubt: Option<Refusal>,
}

/// A column may be headed by one of the shipped scenarios' sides, or by one of these `sides`.
pub fn read(text: &str, roster: &[&str], sides: &[String]) -> Result<Round> {
    let roster = Roster::of(roster);
    let mut rows = sheet::rows(text, |cell| roster.has(cell))?;
    let headings = rows.iter_mut().filter(|row| !row.filled().any(|cell| roster.has(cell)));
    for cell in headings.flat_map(|row| &mut row.cells) {
        if sides.contains(&slug(cell)) && words::side(cell).is_none() {
            cell.insert_str(0, "Side ");
        }
    }
    let layout = Layout::of(&rows, &roster)?;
    let (mut games, mut passed) = (Vec::new(), Vec::from_iter(layout.titles));
    for row in layout.games.iter().filter(|row| !columns::repeats(row, layout.headings)) {
        match game(row, &layout, &roster)? {
            Some(game) => games.push(game),
            None => passed.push(row),
        }
    }
    let (mut account, mut byes) = (layout.account(), Vec::new());
    for row in &passed {
        let text = row.filled().collect::<Vec<_>>().join(", ");
        if roster.mentioned_in(&text) > 1 && !row.filled().any(|cell| is_bye(cell, &roster)) {
            return Err(row
                .refuse(format!("`{text:.80}` names players, but not in the players' columns"))
                .hint("Give each player of a game his own cell, or delete the row."));
        }
        let named = Vec::from_iter(row.filled().filter_map(|cell| roster.player(cell)));
        if let ([(name, _)], true) = (&named[..], row.filled().any(|cell| is_bye(cell, &roster))) {
            byes.push(name.to_string());
        }
        account.push(format!("line {} (`{text:.40}`): no game", row.line));
    }
    if games.is_empty() {
        return Err(Refusal::new("no row is a game").hint("Put two players or more on each row."));
    }
    let doubt = doubt_of_all(&layout, &passed, &roster);
    for game in games.iter_mut().filter(|game| !has_sides(&game.players)) {
        game.doubt = doubt.clone().or(game.doubt.take());
    }
    Ok(Round { games, byes, account })
}

impl Round {
    /// A sentence for each player who is in more than one game. An all-play-all means it.
    pub fn doubled(&self) -> Vec<String> {
        let mut lines: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for game in &self.games {
            for player in &game.players {
                lines.entry(&player.name).or_default().push(game.line.to_string());
            }
        }
        lines.retain(|_, lines| lines.len() > 1);
        let sentence = |(name, lines): (&str, Vec<String>)| {
            format!(
                "{name} is in {} games of this round, on lines {}.",
                lines.len(),
                lines.join(", ")
            )
        };
        lines.into_iter().map(sentence).collect()
    }
}

/// `None` for a bye, or a row with nothing in the players' columns.
fn game(row: &Row, layout: &Layout, roster: &Roster) -> Result<Option<Pairing>> {
    let mut seated: Vec<&Column> =
        layout.with(Role::Player).filter(|column| !row.cell(column.place).is_empty()).collect();
    let filled = seated.len();
    seated.retain(|column| !is_bye(row.cell(column.place), roster));
    if seated.is_empty() || seated.len() == 1 && filled > 1 {
        return Ok(None);
    }
    let mut players: Vec<Invited> = Vec::new();
    for column in seated {
        let player = player(row, column, layout, roster)?;
        // After "Player 1" and "Player 2", a column headed "Romans" says which of them has that side.
        match players.iter_mut().find(|earlier| earlier.name == player.name) {
            Some(earlier) if earlier.side.is_some() != player.side.is_some() => {
                earlier.side = earlier.side.take().or(player.side);
            }
            _ => players.push(player),
        }
    }
    players
        .retain(|player| !player.side.as_ref().is_some_and(|it| Heading::new(it).is_officials()));
    if players.len() < 2 {
        return Err(Refusal::new(format!(
            "line {} has only one player who is on the roster",
            row.line
        ))
        .hint("Put the whole game on one row. Check the opponent's name, or write `bye` for it."));
    }
    if row.filled().any(|cell| cell.lines().skip(1).any(|line| roster.mentioned_in(line) > 1)) {
        return Err(row
            .refuse("a cell runs on over the games below it".to_owned())
            .hint("Close its quotation mark, or take that out."));
    }
    let given = |role| {
        let cell = layout.with(role).next().map(|column| row.cell(column.place));
        cell.filter(|cell| !cell.is_empty()).map(str::to_owned)
    };
    let names =
        || players.iter().map(|player| player.name.as_str()).collect::<Vec<_>>().join("-v-");
    let bears_on_sides = |column: &&Column| {
        let cell = row.cell(column.place);
        words::mentions_a_side(cell) && (!has_sides(&players) || roster.mentioned_in(cell) > 0)
            || !cell.is_empty()
                && [cell, &column.heading.text].into_iter().any(words::mentions_a_swap)
    };
    let remark = layout.with(Role::Unknown).chain(layout.with(Role::Game)).find(bears_on_sides);
    Ok(Some(Pairing {
        line: row.line,
        name: given(Role::Game).map_or_else(names, whole),
        scenario: given(Role::Scenario),
        doubt: remark.map(|column| unread_side(row, row.cell(column.place))),
        players,
    }))
}

/// His side may be in his column's heading, in his own cell, or in a column of sides.
fn player(row: &Row, column: &Column, layout: &Layout, roster: &Roster) -> Result<Invited> {
    let cell = row.cell(column.place);
    let (name, own) = roster.player(cell).ok_or_else(|| {
        row.refuse(format!("`{cell:.80}` is not on the roster")).hint(
            "Spell the name as on the player's card, or add his card to the folder. No game was started.",
        )
    })?;
    let beside = layout.with(Role::SideOf(column.place)).map(|sides| row.cell(sides.place));
    let beside = beside
        .filter(|cell| !cell.is_empty())
        .map(|cell| words::side(cell).map_or_else(|| slug(cell), str::to_owned));
    let mut sides = column.heading.side().into_iter().chain(own.map(str::to_owned)).chain(beside);
    let mut player = Invited::new(name);
    player.side = sides.next();
    match (&player.side, sides.find(|other| Some(other) != player.side.as_ref())) {
        (Some(side), Some(other)) => Err(row
            .refuse(format!("{name} is given two sides, {side} and {other}"))
            .hint("Give each player's side in one place.")),
        _ => Ok(player),
    }
}

/// The last player takes the side that is left.
fn has_sides(players: &[Invited]) -> bool {
    players.iter().filter(|player| player.side.is_none()).count() < 2
}

/// A heading, a title or a footnote that may give every game's sides.
fn doubt_of_all(layout: &Layout, passed: &[&Row], roster: &Roster) -> Option<Refusal> {
    let mentioning =
        || layout.with(Role::Unknown).find(|it| words::mentions_a_side(&it.heading.text));
    let heading = layout.unclear().or_else(mentioning).map(|column| {
        Refusal::new(format!("{} may mean a side, but does not say who has which", column.name()))
            .hint(HEAD_THE_SIDES)
    });
    heading.or_else(|| {
        let is_remark = |cell: &&str| words::mentions_a_side(cell) && !roster.has(cell);
        passed.iter().find_map(|row| Some(unread_side(row, row.filled().find(is_remark)?)))
    })
}

fn unread_side(row: &Row, cell: &str) -> Refusal {
    row.refuse(format!("`{cell:.80}` may bear on the sides, in a way that pbem cannot follow"))
        .hint(format!(
            "{HEAD_THE_SIDES} If it has no bearing on who plays which side, take it out."
        ))
}

fn is_bye(cell: &str, roster: &Roster) -> bool {
    words::words(cell) == ["bye"] && !roster.has(cell)
}

/// A spreadsheet may save the number 1 as "1.0".
fn whole(cell: String) -> String {
    cell.parse::<f64>()
        .ok()
        .filter(|number| number.fract() == 0.0)
        .map_or(cell, |number| number.to_string())
}

#[cfg(test)]
mod tests;
