//! How much the club takes. Each seat has room of its own, so that none can use up another's.

use std::collections::BTreeMap;

use pbem_client::failure::{Failure, Result};
use pbem_client::views::clock::DAY;
use pbem_core::{Hash, Kind, Log};

use crate::store::Tables;

/// A game that has gone so long without an event is no longer counted among its owner's.
const IDLE: i64 = 90 * DAY;
const YEAR: i64 = 365 * DAY;
/// With the largest answer after it, a log is still one that a verifier reads.
const LARGEST_LOG: usize = 120 << 20;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Of one game's log.
    pub bytes_a_seat: usize,
    /// That one key adds to all logs in a year.
    pub bytes_a_key: usize,
    /// Waiting to be carried.
    pub slips_a_seat: usize,
    pub branches_a_seat: usize,
    /// That are being played.
    pub games_a_member: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bytes_a_seat: 16 << 20,
            bytes_a_key: 256 << 20,
            slips_a_seat: 32,
            branches_a_seat: 4,
            games_a_member: 500,
        }
    }
}

/// The bytes of the events from `seq` on, by the seat that caused them: dice are the asker's, and a
/// carried slip is its signer's.
fn shares(log: &Log, seq: usize) -> BTreeMap<String, usize> {
    let (mut shares, entries, text) = (BTreeMap::new(), log.entries(), log.text_from(seq));
    for (entry, line) in entries[seq..].iter().zip(text.split_inclusive('\n')) {
        let signer = || {
            let event = serde_json::from_str::<serde_json::Value>(line).ok()?;
            event["body"]["slip"]["by"].as_str().map(str::to_owned)
        };
        let seat = match entry.kind {
            Kind::Dice => {
                entries[..entry.seq].iter().rfind(|it| it.kind == Kind::Ask).map(|it| it.by.clone())
            }
            Kind::Carry => signer(),
            _ => None,
        };
        *shares.entry(seat.unwrap_or_else(|| entry.by.clone())).or_default() += line.len();
    }
    shares
}

impl Limits {
    pub(crate) fn check_new_game(&self, tables: &Tables, key: Hash, is_member: bool) -> Result<()> {
        if !is_member {
            return Err(Failure::new(
                "only a member can store a game here; ask for the members' link",
            ));
        }
        let sql = "SELECT count(*) FROM games WHERE owner = ? AND counts_until > ?";
        if tables.one(sql, (key.0, tables.now))? >= Some(self.games_a_member) {
            return Err(Failure::new(format!(
                "you are at the limit of {} games at once; one stops counting when it ends, or after {} idle days",
                self.games_a_member,
                IDLE / DAY
            )));
        }
        Ok(())
    }

    /// Whether there is room for the events from `seq` on. Only the caller's own can be too many: he
    /// must bring the others' with them, and cannot make those shorter.
    pub(crate) fn check_events(
        &self,
        tables: &Tables,
        log: &Log,
        seq: usize,
        seat: &str,
        key: Hash,
    ) -> Result<()> {
        let (game, shares) = (log.game().id().0, shares(log, seq));
        let so_far = |bytes: Option<usize>| bytes.unwrap_or(0);
        let whole = so_far(tables.one("SELECT bytes FROM games WHERE id = ?", [game])?);
        if !shares.is_empty() && whole + shares.values().sum::<usize>() > LARGEST_LOG {
            return Err(past(LARGEST_LOG, "a game"));
        }
        let is_own = log.entries()[seq..].iter().any(|it| it.by == seat && it.kind != Kind::Dice);
        let Some(own) = shares.get(seat).filter(|_| is_own) else { return Ok(()) };
        let sql = "SELECT bytes FROM seats WHERE game = ? AND card = ?";
        if own + so_far(tables.one(sql, (game, key.0))?) > self.bytes_a_seat {
            return Err(past(self.bytes_a_seat, "a seat in one game"));
        }
        let sql = "SELECT bytes FROM spent WHERE card = ? AND year = ?";
        if own + so_far(tables.one(sql, (key.0, tables.now / YEAR))?) > self.bytes_a_key {
            return Err(past(self.bytes_a_key, "a player in a year"));
        }
        Ok(())
    }

    pub(crate) fn check_branch(&self, branch: &Log, seat: &str) -> Result<()> {
        match shares(branch, 0).get(seat) > Some(&self.bytes_a_seat) {
            true => Err(past(self.bytes_a_seat, "a seat in one game")),
            false => Ok(()),
        }
    }
}

fn past(limit: usize, whose: &str) -> Failure {
    Failure::new(format!("it is past the limit of {} MiB {whose}", limit >> 20))
}

/// Counts the events from `seq` on, which have been stored. It refuses nothing, since they may end in dice.
pub fn count_events(tables: &Tables, log: &Log, seq: usize) -> Result<()> {
    let game = log.game().id().0;
    let counts_until = if log.game().has_ended() { 0 } else { tables.now + IDLE };
    for (seat, bytes) in shares(log, seq) {
        let sql = "UPDATE games SET bytes = bytes + ?, counts_until = ? WHERE id = ?";
        tables.run(sql, (bytes, counts_until, game))?;
        tables.run(
            "UPDATE seats SET bytes = bytes + ? WHERE game = ? AND seat = ?",
            (bytes, game, &seat),
        )?;
        let sql = "INSERT INTO spent SELECT card, ?1, ?2 FROM seats WHERE game = ?3 AND seat = ?4
            ON CONFLICT DO UPDATE SET bytes = ?2 + iif(year = ?1, bytes, 0), year = ?1";
        tables.run(sql, (tables.now / YEAR, bytes, game, &seat))?;
    }
    Ok(())
}
