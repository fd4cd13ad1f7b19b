//! The slips that wait at the club to be carried.

use pbem_client::failure::{Failure, Result};
use pbem_core::{Hash, Kind, Log, Slip};

use crate::store::Tables;

const LARGEST_SLIP: usize = 256 << 10;

pub fn slips_of(tables: &Tables, game: Hash) -> Result<Vec<String>> {
    tables.column("SELECT line FROM slips WHERE game = ? ORDER BY rowid", [game.0])
}

pub fn read(lines: &[String]) -> Vec<Slip> {
    lines.iter().filter_map(|line| Slip::all_in(line.as_bytes()).pop()?.ok()).collect()
}

pub fn store_slips(tables: &Tables, game: Hash, slips: &[Slip]) -> Result<()> {
    tables.run("DELETE FROM slips WHERE game = ?", [game.0])?;
    let insert = |slip: &Slip| tables.run("INSERT INTO slips VALUES (?, ?)", (game.0, slip.line()));
    slips.iter().try_for_each(|slip| insert(slip).map(drop))
}

/// Those that could yet be carried, each once, and of a seat's orders only the latest. A seat may
/// have `most`.
pub fn live_slips(log: &Log, stored: &[Slip], posted: &[String], most: usize) -> Result<Vec<Slip>> {
    let too_many = || {
        Failure::new(format!("it keeps {most} slips a seat, of {} KiB each", LARGEST_SLIP >> 10))
    };
    if posted.len() > most * log.game().seats().len()
        || posted.iter().any(|line| line.len() > LARGEST_SLIP)
    {
        return Err(too_many());
    }
    let mut slips: Vec<Slip> = Vec::new();
    for slip in stored.iter().chain(&read(posted)) {
        // An open seat goes to the first who asks for it.
        let is_second = |first: &Slip| {
            first == slip || first.is(Kind::Join) && first.by == slip.by || revises(first, slip)
        };
        if slips.iter().any(is_second) || log.check_slip(slip).is_err() {
            continue;
        }
        slips.retain(|earlier| !revises(slip, earlier));
        if slips.iter().filter(|it| it.by == slip.by).count() >= most && !stored.contains(slip) {
            return Err(too_many());
        }
        slips.push(slip.clone());
    }
    // A reader takes only so many from one file, so each seat's first comes before any seat's second.
    let place = |at: usize| slips[..at].iter().filter(|it| it.by == slips[at].by).count();
    let mut order = Vec::from_iter(0..slips.len());
    order.sort_by_cached_key(|at| place(*at));
    Ok(order.into_iter().map(|at| slips[at].clone()).collect())
}

fn revises(later: &Slip, earlier: &Slip) -> bool {
    later.by == earlier.by && earlier.orders().is_some() && later.orders() > earlier.orders()
}
