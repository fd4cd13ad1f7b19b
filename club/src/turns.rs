//! Whose turn it is by the club's own clock, and whom to tell.

use pbem_client::failure::Result;
use pbem_client::views::clock::DAY;
use pbem_core::{Game, Hash, Log, Slip};

use crate::store::Tables;

/// Notes the time if the move has passed, and has whoever is newly awaited told, but for the caller.
pub fn pass_the_move(
    tables: &Tables,
    log: &Log,
    slips: &[Slip],
    caller: &str,
    has_events: bool,
) -> Result<()> {
    let (game, next, now) = (log.game().id().0, log.game().next(), tables.now);
    let last =
        tables.one::<String>("SELECT seat FROM turns WHERE game = ? AND passed IS NULL", [game])?;
    let has_passed = last.as_deref() != next;
    if has_passed {
        tables.run("UPDATE turns SET passed = ? WHERE game = ? AND passed IS NULL", (now, game))?;
        let sql = "INSERT OR REPLACE INTO turns (game, seq, id, seat, arrived) SELECT ?1, ?2, ?3, ?4, ?5 WHERE ?4 NOT NULL";
        tables.run(sql, (game, log.entries().len() - 1, log.head().0, next, now))?;
    }
    let seats = log.game().seats().iter().map(|seat| seat.name.as_str());
    let owing: Vec<_> = seats.clone().filter(|seat| owes_a_slip(log.game(), seat, slips)).collect();
    let is_held_up = log.game().collects_slips() && !owing.is_empty();
    let is_awaited = |seat: &&str| match next {
        None => has_passed,
        Some(next) if next == *seat => !is_held_up && (has_passed || !has_events),
        Some(_) => has_events && (has_passed || is_held_up) && owing.contains(seat),
    };
    let sql = "INSERT INTO notices (card, game, due) SELECT card, game, ? FROM seats JOIN addresses USING (card) WHERE game = ? AND seat = ? AND is_confirmed";
    seats
        .filter(|seat| *seat != caller)
        .filter(is_awaited)
        .try_for_each(|seat| tables.run(sql, (now, game, seat)).map(drop))
}

fn owes_a_slip(game: &Game, seat: &str, slips: &[Slip]) -> bool {
    let has_orders = slips.iter().any(|slip| slip.by == seat && slip.orders().is_some());
    let owes_orders = || game.orders_due().is_some_and(|(_, due)| due.iter().any(|it| it == seat));
    game.owes_slip(seat, slips) || game.lets_write_aside(seat) && !has_orders && owes_orders()
}

/// A holiday runs to the earliest end that every player has agreed to. The reminder comes a day
/// before the deadline, or half way to it.
pub fn set_the_clock(tables: &Tables, game: Hash) -> Result<()> {
    let sql = "UPDATE turns SET holiday = agreed FROM (SELECT min(coalesce(holiday, 0)) AS agreed FROM seats WHERE game = ?1 AND is_playing)
        WHERE game = ?1 AND passed IS NULL AND agreed > max(arrived, coalesce(turns.holiday, 0))";
    tables.run(sql, [game.0])?;
    let sql = "UPDATE games SET remind_at = (SELECT max(arrived, coalesce(holiday, 0)) + days * ?2 - min(?2, days * ?2 / 2) AS at
        FROM turns WHERE game = ?1 AND passed IS NULL AND at > ?3) WHERE id = ?1 AND days NOT NULL";
    tables.run(sql, (game.0, DAY, tables.now)).map(drop)
}
