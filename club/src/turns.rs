//! Whose turn it is by the club's own clock, and whom to tell.

use pbem_client::failure::Result;
use pbem_client::views::clock::DAY;
use pbem_core::{Entry, Game, Hash, Log, Slip};

use crate::store::Tables;

/// What a posting has done to a game.
pub struct Effect<'a> {
    pub log: &'a Log,
    pub slips: &'a [Slip],
    pub caller: &'a str,
    /// The new events, but for the club's own answer.
    pub posted: &'a [Entry],
    pub is_answered: bool,
    /// The seats that owed a slip before, and those that were excused.
    pub owed: &'a [String],
    pub excused: &'a [String],
}

/// The seats that owe a slip which their programs sign unasked.
pub fn owing(game: &Game, slips: &[Slip]) -> Vec<String> {
    let seats = game.seats().iter().map(|seat| seat.name.clone());
    seats.filter(|seat| game.owes_slip(seat, slips)).collect()
}

/// Notes the time if the move has passed, and has whoever is newly awaited told.
pub fn pass_the_move(tables: &Tables, change: &Effect) -> Result<()> {
    let Effect { log, slips, caller, posted, is_answered, owed, excused } = *change;
    let (game, next, now) = (log.game().id(), log.game().next(), tables.now);
    let last = tables
        .one::<String>("SELECT seat FROM turns WHERE game = ? AND passed IS NULL", [game.0])?;
    let last = last.as_deref();
    // Turns that went by mail come all at once, and may bring the move back to where it was.
    let unanswered = &posted[..posted.len().saturating_sub(is_answered.into())];
    let has_passed = last != next || unanswered.iter().any(|it| it.next.as_deref() != last);
    let is_own = |entry: &Entry| Some(&*entry.by) == last;
    if has_passed {
        let came_by_mail =
            posted.iter().any(is_own) && (last != Some(caller) || !posted.iter().all(is_own));
        let is_excused = came_by_mail || excused.iter().any(|seat| Some(&**seat) == last);
        let sql = "UPDATE turns SET passed = ?, is_excused = ? WHERE game = ? AND passed IS NULL";
        tables.run(sql, (now, is_excused, game.0))?;
        let sql = "INSERT OR REPLACE INTO turns (game, seq, id, seat, arrived) SELECT ?1, ?2, ?3, ?4, ?5 WHERE ?4 NOT NULL";
        tables.run(sql, (game.0, log.entries().len() - 1, log.head().0, next, now))?;
    } else {
        // The move is where it was, but the game waits for somebody else, or a referee has changed it.
        let owing = owing(log.game(), slips);
        let is_freed = owing.is_empty() && !owed.is_empty();
        if is_freed || owing.iter().any(|seat| !owed.contains(seat)) || !posted.iter().all(is_own) {
            restart_the_clock(tables, game)?;
        }
    }
    tell_the_awaited(tables, change, has_passed)
}

/// The caller knows already.
fn tell_the_awaited(tables: &Tables, change: &Effect, has_passed: bool) -> Result<()> {
    let (game, has_events) = (change.log.game(), change.is_answered || !change.posted.is_empty());
    let seats = game.seats().iter().map(|seat| seat.name.as_str());
    let owing: Vec<_> =
        seats.clone().filter(|seat| owes_a_slip(game, seat, change.slips)).collect();
    let is_held_up = game.collects_slips() && !owing.is_empty();
    let is_awaited = |seat: &&str| match game.next() {
        None => has_passed,
        Some(next) if next == *seat => !is_held_up && (has_passed || !has_events),
        Some(_) => has_events && (has_passed || is_held_up) && owing.contains(seat),
    };
    let sql = "INSERT INTO notices (card, game, due) SELECT card, game, ? FROM seats JOIN addresses USING (card) WHERE game = ? AND seat = ? AND is_confirmed";
    seats
        .filter(|seat| *seat != change.caller)
        .filter(is_awaited)
        .try_for_each(|seat| tables.run(sql, (tables.now, game.id().0, seat)).map(drop))
}

fn owes_a_slip(game: &Game, seat: &str, slips: &[Slip]) -> bool {
    let has_orders = slips.iter().any(|slip| slip.by == seat && slip.orders().is_some());
    let owes_orders = || game.orders_due().is_some_and(|(_, due)| due.iter().any(|it| it == seat));
    game.owes_slip(seat, slips) || game.lets_write_aside(seat) && !has_orders && owes_orders()
}

pub fn restart_the_clock(tables: &Tables, game: Hash) -> Result<()> {
    tables.run(
        "UPDATE turns SET restarted = ? WHERE game = ? AND passed IS NULL",
        (tables.now, game.0),
    )?;
    set_the_clock(tables, game)
}

/// A holiday runs to the earliest end that every player has agreed to. The reminder comes a day
/// before the deadline, or half way to it.
pub fn set_the_clock(tables: &Tables, game: Hash) -> Result<()> {
    let sql = "UPDATE turns SET holiday = agreed FROM (SELECT min(coalesce(holiday, 0)) AS agreed FROM seats WHERE game = ?1 AND is_playing)
        WHERE game = ?1 AND passed IS NULL AND agreed > max(arrived, coalesce(turns.holiday, 0))";
    tables.run(sql, [game.0])?;
    let sql = "UPDATE games SET remind_at = (SELECT max(arrived, coalesce(restarted, 0), coalesce(holiday, 0)) + days * ?2 - min(?2, days * ?2 / 2) AS at
        FROM turns WHERE game = ?1 AND passed IS NULL AND at > ?3) WHERE id = ?1 AND days NOT NULL";
    tables.run(sql, (game.0, DAY, tables.now)).map(drop)
}
