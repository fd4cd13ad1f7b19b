//! What a seat posts to one game. It is verified, any dice are answered, and all of that is stored at once.

use pbem_client::club::wire::Posting;
use pbem_client::failure::{Failure, Result};
use pbem_client::views::clock::DAY;
use pbem_core::{Hash, KeyCard, Log, Relation, Skim, Slip, compare};

use crate::reading::{lines_from, slips_of};
use crate::store::Tables;
use crate::turns::{pass_the_move, set_the_clock};
use crate::{
    Club, LARGEST_LOG, LARGEST_SLIP, MOST_BRANCHES, MOST_BYTES_A_MEMBER, MOST_GAMES, MOST_SLIPS,
    held, token,
};

const LONGEST_HOLIDAY: i64 = 366 * DAY;

/// A game after a posting.
struct Written {
    log: Log,
    /// How many of its events the store has.
    stored: usize,
    /// A log that parts from it.
    branch: Option<Log>,
}

impl Club {
    pub(crate) fn write(&self, posting: &Posting, card: KeyCard, is_member: bool) -> Result<()> {
        let (game, key) =
            (posting.game.ok_or_else(|| Failure::new("it names no game"))?, card.fingerprint());
        let bytes = self.store.transact(|tables| {
            let bytes = tables.one::<usize>("SELECT bytes FROM games WHERE id = ?", [game.0])?;
            if bytes.is_none() {
                check_room(tables, key, is_member)?;
            }
            Ok(bytes.unwrap_or(0))
        })?;
        let slot = self.logs.slot(game, bytes + posting.lines.len());
        let mut slot = held(&slot);
        if slot.is_none() {
            *slot = self.replay(game)?;
        }
        let old = slot.as_ref();
        let mut written = self.logs.verifying(posting.lines.len(), || self.weigh(old, posting))?;
        let stored_slips = self.store.transact(|tables| slips_of(tables, game))?;
        let slips = live_slips(&written.log, &stored_slips, &posting.slips)?;
        let seats = seats_of(&written.log, &slips);
        let seat =
            seats.iter().find(|(_, it)| *it == card && written.log.game().id() == game).cloned();
        let (seat, _) = seat.ok_or_else(|| Failure::new("your key has no seat in that game"))?;
        written.log = self.answer(written.log, &seat, posting)?;
        self.store.transact(|tables| {
            tables.run(
                "INSERT OR IGNORE INTO games (id, link, owner, days) VALUES (?, ?, ?, ?)",
                (game.0, token(&*self.world)?.0, key.0, written.log.game().days_per_move()),
            )?;
            let (has_events, lines) =
                (store_events(tables, &written)?, Vec::from_iter(slips.iter().map(Slip::line)));
            if lines != stored_slips {
                tables.run("DELETE FROM slips WHERE game = ?", [game.0])?;
                lines.iter().try_for_each(|line| {
                    tables.run("INSERT INTO slips VALUES (?, ?)", (game.0, line)).map(drop)
                })?;
            }
            let is_arrival = store_seats(tables, &written.log, &seats, &seat, posting)?;
            if has_events || lines != stored_slips {
                pass_the_move(tables, &written.log, &slips, &seat, has_events)?;
            }
            set_the_clock(tables, game)?;
            tables.run("UPDATE games SET version = version + 1 WHERE id = ?", [game.0])?;
            seats
                .iter()
                .filter(|_| is_arrival)
                .for_each(|(_, card)| self.door.ring(card.fingerprint()));
            Ok(())
        })?;
        if written.log.entries().len() > written.stored {
            held(&self.vouched).insert(game.0);
        }
        *slot = Some(written.log);
        self.door.ring(game);
        Ok(())
    }

    /// The stored log, if there is one.
    pub(crate) fn replay(&self, game: Hash) -> Result<Option<Log>> {
        let text = self.store.transact(|tables| lines_from(tables, game, 0))?;
        let verify = || self.logs.verifying(text.len(), || Ok(Log::verify(text.as_bytes())?));
        (!text.is_empty()).then(verify).transpose()
    }

    /// Takes what extends the log, and keeps apart what parts from it.
    fn weigh(&self, old: Option<&Log>, posting: &Posting) -> Result<Written> {
        let Some(old) = old else {
            return Ok(Written {
                log: Log::verify(posting.lines.as_bytes())?,
                stored: 0,
                branch: None,
            });
        };
        let (stored, lines) = (old.entries().len(), posting.lines.split_inclusive('\n'));
        let from = posting.events.saturating_sub(lines.clone().count());
        let known = lines.clone().zip(old.entries().iter().skip(from));
        let known = known
            .take_while(|(line, entry)| Skim::id_of(line.trim_end().as_bytes()) == Some(entry.id))
            .count();
        let new: String = lines.skip(known).collect();
        if new.is_empty() || from + known == stored {
            return Ok(Written { log: old.extended(&new)?, stored, branch: None });
        }
        if from > stored {
            // It was restored from a backup. Its reply says how much it has, and the next call mends that.
            return Ok(Written { log: old.clone(), stored, branch: None });
        }
        let text = old.text().split_inclusive('\n').take(from + known).collect::<String>() + &new;
        let theirs = self.logs.verifying(text.len(), || Ok(Log::verify(text.as_bytes())?))?;
        match compare(&theirs, old) {
            // The referee has ruled that play goes on from there.
            Relation::Raced(race) if race.settled && race.keep_a => {
                Ok(Written { log: theirs, stored: race.at, branch: Some(old.clone()) })
            }
            Relation::DifferentGames => Err(Failure::new("another key has taken that seat")),
            _ => Ok(Written { log: old.clone(), stored, branch: Some(theirs) }),
        }
    }

    /// Answers the open ask, if the club is the deputy of the seat that must.
    fn answer(&self, log: Log, caller: &str, posting: &Posting) -> Result<Log> {
        let Some(seat) = log.game().next().filter(|seat| log.owes_dice(seat)) else {
            return Ok(log);
        };
        let sql = "SELECT deputy FROM seats WHERE game = ? AND seat = ?";
        let kept =
            self.store.transact(|tables| tables.one::<String>(sql, (log.game().id().0, seat)))?;
        let kept = kept.and_then(|text| serde_json::from_str(&text).ok());
        match posting.deputy.clone().filter(|_| seat == caller).or(kept) {
            Some(deputy) if log.deputy_owes_dice(&deputy) => Ok(log.answer_as_deputy(&deputy)?),
            _ => Ok(log),
        }
    }
}

/// Those that could yet be carried, each once.
fn live_slips(log: &Log, stored: &[String], posted: &[String]) -> Result<Vec<Slip>> {
    if stored.len() + posted.len() > MOST_SLIPS
        || posted.iter().any(|line| line.len() > LARGEST_SLIP)
    {
        return Err(Failure::new(format!(
            "it keeps {MOST_SLIPS} slips a game, of {} KiB each",
            LARGEST_SLIP >> 10
        )));
    }
    let mut slips: Vec<Slip> = Vec::new();
    for slip in
        stored.iter().chain(posted).filter_map(|line| Slip::all_in(line.as_bytes()).pop()?.ok())
    {
        // An open seat goes to the first who asks for it.
        let is_second =
            |first: &Slip| *first == slip || first.kind == "join" && first.by == slip.by;
        if !slips.iter().any(is_second) && log.check_slip(&slip).is_ok() {
            slips.push(slip);
        }
    }
    Ok(slips)
}

/// Each seat that has a key, or a slip that will give it one.
fn seats_of(log: &Log, slips: &[Slip]) -> Vec<(String, KeyCard)> {
    let joining = |seat: &str| slips.iter().filter(|slip| slip.by == seat).find_map(Slip::joiner);
    log.game()
        .seats()
        .iter()
        .filter_map(|seat| Some((seat.name.clone(), seat.card.or_else(|| joining(&seat.name))?)))
        .collect()
}

fn check_room(tables: &Tables, key: Hash, is_member: bool) -> Result<()> {
    if !is_member {
        return Err(Failure::new("only a member can store a game here; ask for the members' link"));
    }
    match tables.one("SELECT count(*) FROM games WHERE owner = ?", [key.0])? {
        Some(MOST_GAMES..) => {
            Err(Failure::new(format!("you are at the limit of {MOST_GAMES} games")))
        }
        _ => Ok(()),
    }
}

/// Gives whether there were any.
fn store_events(tables: &Tables, Written { log, stored, branch }: &Written) -> Result<bool> {
    let (game, text) = (log.game().id().0, log.text_from(*stored));
    let mut added = text.len();
    if let Some(branch) = branch {
        tables.run("DELETE FROM events WHERE game = ? AND seq >= ?", (game, stored))?;
        tables.run("DELETE FROM turns WHERE game = ? AND seq >= ?", (game, stored))?;
        let (text, sql) = (
            branch.text(),
            "INSERT OR IGNORE INTO branches SELECT ?1, ?2, ?3 WHERE (SELECT count(*) FROM branches WHERE game = ?1) < ?4",
        );
        if tables.run(sql, (game, branch.head().0, &text, MOST_BRANCHES))? {
            added += text.len();
        }
    }
    for (entry, line) in log.entries()[*stored..].iter().zip(text.split_inclusive('\n')) {
        tables
            .run("INSERT INTO events VALUES (?, ?, ?, ?)", (game, entry.seq, entry.id.0, line))?;
    }
    let bytes = tables
        .one("UPDATE games SET bytes = bytes + ? WHERE id = ? RETURNING bytes", (added, game))?;
    let owned = tables.one(
        "SELECT sum(bytes) FROM games WHERE owner = (SELECT owner FROM games WHERE id = ?)",
        [game],
    )?;
    if bytes > Some(LARGEST_LOG) || owned > Some(MOST_BYTES_A_MEMBER) {
        let limits = (LARGEST_LOG >> 20, MOST_BYTES_A_MEMBER >> 20);
        return Err(Failure::new(format!(
            "it is past the limit of {} MiB a game, or {} MiB a member",
            limits.0, limits.1
        )));
    }
    Ok(!text.is_empty())
}

/// Gives whether the caller has newly come, or gone.
fn store_seats(
    tables: &Tables,
    log: &Log,
    seats: &[(String, KeyCard)],
    caller: &str,
    posting: &Posting,
) -> Result<bool> {
    let game = log.game().id().0;
    for (seat, card) in seats {
        let is_playing = log.game().seat(seat).is_some_and(|it| !it.is_referee() && !it.resigned);
        // A substitute starts afresh.
        tables.run(
            "DELETE FROM seats WHERE game = ? AND seat = ? AND card != ?",
            (game, seat, card.fingerprint().0),
        )?;
        let sql = "INSERT INTO seats (game, seat, card, is_playing) VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET is_playing = ?4 WHERE is_playing != ?4";
        tables.run(sql, (game, seat, card.fingerprint().0, is_playing))?;
    }
    if posting.holiday.is_some_and(|end| end > tables.now + LONGEST_HOLIDAY) {
        return Err(Failure::new("a holiday lasts a year at most"));
    }
    // A seat that has left stays so until it says that it arrives.
    let sql = "UPDATE seats SET is_present = new FROM (SELECT iif(?3, -1, 1) AS new)
        WHERE game = ?1 AND seat = ?2 AND is_present != new AND (is_present != -1 OR ?4)";
    let has_changed = tables.run(sql, (game, caller, posting.leaves, posting.arrives))?;
    let sql = "UPDATE seats SET deputy = iif(is_present = -1, NULL, coalesce(?3, deputy)), holiday = coalesce(?4, holiday) WHERE game = ?1 AND seat = ?2";
    tables.run(
        sql,
        (
            game,
            caller,
            posting.deputy.as_ref().map(|it| serde_json::json!(it).to_string()),
            posting.holiday,
        ),
    )?;
    Ok(has_changed)
}
