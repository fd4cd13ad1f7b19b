//! Results added up by key, since anyone can call a seat anything.

use std::collections::BTreeMap;

use pbem_core::{Hash, KeyCard};
use serde::Serialize;

use super::summary::Summary;
use crate::records::cards::NamedCard;
use crate::text::{count, inert};

#[derive(Clone, Default, Serialize)]
pub struct Standing {
    name: String,
    points: f64,
    won: u32,
    drawn: u32,
    lost: u32,
    /// Games with no result, or none that counts yet.
    unfinished: u32,
    fingerprint: String,
}

/// The key that first sat as referee, if it signed. Players can agree to hand that seat to any
/// card, so a later holder may never have seen the game.
pub fn referee(game: &Summary) -> Option<KeyCard> {
    game.seats.iter().find(|seat| seat.is_referee() && seat.joined)?.card_at(0)
}

/// Why a game may be no part of the tournament, since any two players can start one. Where no
/// `directors` are known, anyone on the roster may be one.
pub fn unofficial(game: &Summary, directors: &[KeyCard], roster: &[NamedCard]) -> Option<String> {
    let listed = |card| roster.iter().find(|listed| listed.card == card);
    let why = match referee(game).map(|card| (card, listed(card))) {
        None => "no referee has signed it".to_owned(),
        Some((card, _)) if directors.contains(&card) => return None,
        Some((_, None)) => "its referee is not on the roster".to_owned(),
        Some((_, Some(_))) if directors.is_empty() => return None,
        Some((_, Some(other))) => format!("its referee is {}, not the director", other.name),
    };
    Some(format!("{}: {why}.", game.file.display()))
}

/// The referees by name, if they are several and so not all of them need be the director.
pub fn several_referees(games: &[&Summary], roster: &[NamedCard]) -> Option<String> {
    let named = |listed: &NamedCard| {
        let refereed = games.iter().filter(|game| referee(game) == Some(listed.card)).count();
        (refereed > 0).then(|| format!("{} ({})", listed.name, count(refereed, "game")))
    };
    let referees: Vec<String> = roster.iter().filter_map(named).collect();
    (referees.len() > 1).then(|| format!("the games of several referees: {}.", referees.join(", ")))
}

/// Best first. A seat's result goes to the key that held it at the end.
pub fn add_up(games: &[&Summary], roster: Option<&[NamedCard]>) -> Vec<Standing> {
    let mut players: BTreeMap<Hash, Standing> = BTreeMap::new();
    for game in games {
        for seat in game.seats.iter().filter(|seat| !seat.is_referee()) {
            let Some(card) = seat.card else { continue };
            let own = seat.display.as_ref().unwrap_or(&seat.name);
            let name = match roster.map(|roster| roster.iter().find(|listed| listed.card == card)) {
                Some(Some(listed)) => listed.name.clone(),
                Some(None) => format!("{own:.64} (not on the roster)"),
                None => format!("{own:.64}"),
            };
            let new = Standing {
                name: inert(&name),
                fingerprint: card.fingerprint().to_string(),
                ..Standing::default()
            };
            let player = players.entry(card.fingerprint()).or_insert(new);
            match game.halves(seat).filter(|_| game.unchecked().is_none()) {
                None => player.unfinished += 1,
                Some(0) => player.lost += 1,
                Some(1) => player.drawn += 1,
                Some(_) => player.won += 1,
            }
            player.points = f64::from(player.won) + f64::from(player.drawn) / 2.0;
        }
    }
    let mut table: Vec<Standing> = players.into_values().collect();
    table.sort_by(|a, b| {
        b.points.total_cmp(&a.points).then(b.won.cmp(&a.won)).then(a.name.cmp(&b.name))
    });
    table
}

pub fn lines(table: &[Standing]) -> Vec<String> {
    let width = table.iter().map(|player| player.name.chars().count()).max().unwrap_or(0).max(6);
    let rows = table.iter().map(|Standing { name, points, won, drawn, lost, unfinished, fingerprint }| {
        format!("{name:width$}  {points:>6.1}  {won:>3}  {drawn:>5}  {lost:>4}  {unfinished:>10}  {fingerprint:.16}")
    });
    [format!("{:width$}  Points  Won  Drawn  Lost  Unfinished  Key", "Player")]
        .into_iter()
        .chain(rows)
        .collect()
}

pub fn csv(table: &[Standing]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for player in table {
        _ = writer.serialize(Standing { name: defused(&player.name), ..player.clone() });
    }
    writer.into_inner().unwrap_or_default()
}

/// A spreadsheet would run text that starts like a formula, in any cell that it splits off.
pub(super) fn defused(text: &str) -> String {
    let cells = text.split(';').map(|cell| {
        match cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
            true => format!("'{cell}"),
            false => cell.to_owned(),
        }
    });
    cells.collect::<Vec<_>>().join(";")
}
