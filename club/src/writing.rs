//! What a seat posts to one game. It is verified and checked, and only then are any dice answered, so
//! that no refusal can tell of them. All of that is stored at once.

use pbem_client::club::wire::Posting;
use pbem_client::failure::{Failure, Result};
use pbem_client::kept;
use pbem_client::views::clock::DAY;
use pbem_core::{Deputy, Hash, KeyCard, Kind, Log, Relation, Skim, Slip, compare};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::Club;
use crate::limits::count_events;
use crate::reading::lines_from;
use crate::seats::{deputy_of, excused, seats_of, store_caller, store_seats};
use crate::slips::{self, live_slips, slips_of, store_slips};
use crate::store::Tables;
use crate::turns::{Effect, owing, pass_the_move, set_the_clock};

const LONGEST_HOLIDAY: i64 = 366 * DAY;

/// A game after a posting's events.
struct Weighed {
    log: Log,
    /// How many of its events the store has.
    stored: usize,
    /// A log that parts from it.
    branch: Option<Log>,
}

/// A posting that will not be refused.
struct Checked<'a> {
    posting: &'a Posting,
    game: Hash,
    key: Hash,
    seat: String,
    seats: Vec<(String, KeyCard)>,
    weighed: Weighed,
    /// How many events there are before the club's own answer.
    posted: usize,
    /// Whether the club's log has all of the caller's.
    is_abreast: bool,
    /// The keys that he gives, if they may be used.
    deputy: Option<&'a Deputy>,
    slips: Vec<Slip>,
    stored_slips: Vec<Slip>,
    /// The seats that owed a slip before.
    owed: Vec<String>,
}

/// Whether the log has the event that these lines go on from. Replay refuses any that are damaged.
fn follows(log: &Log, seq: usize, lines: &str) -> bool {
    let first = lines.lines().next().and_then(|line| serde_json::from_str::<Value>(line).ok());
    let prev = first.and_then(|event| Hash::parse(event["prev"].as_str()?));
    log.entries().get(seq - 1).is_some_and(|before| prev.is_none_or(|prev| prev == before.id))
}

impl Club {
    pub(crate) fn write(&self, posting: &Posting, card: KeyCard, is_member: bool) -> Result<()> {
        let game = posting.game.ok_or_else(|| Failure::new("it names no game"))?;
        if posting.holiday.is_some_and(|end| end > self.world.now() + LONGEST_HOLIDAY) {
            return Err(Failure::new("a holiday lasts a year at most"));
        }
        let bytes = self.store.transact(|tables| {
            let bytes = tables.one::<usize>("SELECT bytes FROM games WHERE id = ?", [game.0])?;
            if bytes.is_none() {
                self.limits.check_new_game(tables, card.fingerprint(), is_member)?;
            }
            Ok(bytes.unwrap_or(0))
        })?;
        let slot = self.logs.slot(game, bytes + posting.lines.len());
        let mut slot = kept(&slot);
        if slot.is_none() {
            *slot = self.replay(game)?;
        }
        if slot.is_none() && posting.events > posting.lines.lines().count() {
            // It was restored from before the game began. Its reply says so, and the next call mends that.
            return Ok(());
        }
        let mut checked = self.check(slot.as_ref(), posting, game, card)?;
        self.answer(&mut checked)?;
        let is_arrival = self.store.transact(|tables| self.keep(tables, &checked))?;
        self.learn_from(&checked);
        *slot = Some(checked.weighed.log);
        checked
            .seats
            .iter()
            .filter(|_| is_arrival)
            .for_each(|(_, card)| self.door.ring(card.fingerprint()));
        self.door.ring(game);
        Ok(())
    }

    /// The stored log, if there is one.
    pub(crate) fn replay(&self, game: Hash) -> Result<Option<Log>> {
        let text = self.store.transact(|tables| lines_from(tables, game, 0))?;
        let verify = || self.logs.verifying(text.len(), || Ok(Log::verify(text.as_bytes())?));
        (!text.is_empty()).then(verify).transpose()
    }

    fn check<'a>(
        &self,
        old: Option<&Log>,
        posting: &'a Posting,
        game: Hash,
        card: KeyCard,
    ) -> Result<Checked<'a>> {
        let weighed = self.logs.verifying(posting.lines.len(), || self.weigh(old, posting))?;
        let (Weighed { log, stored, branch }, key) = (&weighed, card.fingerprint());
        let stored_slips = slips::read(&self.store.transact(|tables| slips_of(tables, game))?);
        let slips = live_slips(log, &stored_slips, &posting.slips, self.limits.slips_a_seat)?;
        let seats = seats_of(log, &slips);
        let seat = seats.iter().find(|(_, it)| *it == card && log.game().id() == game).cloned();
        let (seat, _) = seat.ok_or_else(|| Failure::new("your key has no seat in that game"))?;
        self.store.transact(|tables| self.limits.check_events(tables, log, *stored, &seat, key))?;
        branch.iter().try_for_each(|branch| self.limits.check_branch(branch, &seat))?;
        let is_abreast =
            posting.head.is_none_or(|head| log.entries().iter().rev().any(|it| it.id == head));
        Ok(Checked {
            posting,
            game,
            key,
            seat,
            seats,
            posted: log.entries().len(),
            is_abreast,
            // He may hold the answer to another version of the open ask.
            deputy: posting.deputy.as_ref().filter(|_| is_abreast && !posting.leaves),
            owed: old.map(|old| owing(old.game(), &stored_slips)).unwrap_or_default(),
            weighed,
            slips,
            stored_slips,
        })
    }

    /// Takes what extends the log, and keeps apart what parts from it.
    fn weigh(&self, old: Option<&Log>, posting: &Posting) -> Result<Weighed> {
        let stored = old.map_or(0, |old| old.entries().len());
        let whole = |log| Ok(Weighed { log, stored, branch: None });
        let Some(old) = old else { return whole(Log::verify(posting.lines.as_bytes())?) };
        let lines = posting.lines.split_inclusive('\n');
        let from = posting.events.saturating_sub(lines.clone().count());
        let known = lines.clone().zip(old.entries().iter().skip(from));
        let known = known
            .take_while(|(line, entry)| {
                Skim::ids_of(line.trim_end().as_bytes()).contains(&entry.id)
            })
            .count();
        let new: String = lines.skip(known).collect();
        if new.is_empty() || from > 0 && !follows(old, from + known, &new) {
            // After a restore it may lack what they follow. Its reply says so, and the next call mends that.
            return whole(old.clone());
        }
        if from + known == stored {
            return whole(old.extended(&new)?);
        }
        let text = old.text().split_inclusive('\n').take(from + known).collect::<String>() + &new;
        let theirs = self.logs.verifying(text.len(), || Ok(Log::verify(text.as_bytes())?))?;
        match compare(&theirs, old) {
            Relation::Same | Relation::Behind => whole(old.clone()),
            Relation::Ahead => whole(old.extended(&theirs.text_from(stored))?),
            // The referee has ruled that play goes on from there.
            Relation::Raced(race) if race.settled && race.keep_a => {
                Ok(Weighed { log: theirs, stored: race.at, branch: Some(old.clone()) })
            }
            Relation::DifferentGames => Err(Failure::new("another player has taken that seat")),
            _ => Ok(Weighed { log: old.clone(), stored, branch: Some(theirs) }),
        }
    }

    /// Answers the open ask, if the club is the deputy of the seat that must.
    fn answer(&self, checked: &mut Checked) -> Result<()> {
        let log = &mut checked.weighed.log;
        let Some(seat) = log.game().next().filter(|seat| log.owes_dice(seat)) else {
            return Ok(());
        };
        let deputy = match seat == checked.seat {
            true if checked.posting.leaves || !checked.is_abreast => None,
            true if checked.deputy.is_some() => checked.deputy.cloned(),
            _ => self.store.transact(|tables| deputy_of(tables, checked.game, seat))?,
        };
        // An ask that cannot be answered is stored all the same.
        if let Some(deputy) = deputy.filter(|deputy| log.deputy_owes_dice(deputy))
            && let Ok(answered) = log.clone().answer_as_deputy(&deputy)
        {
            *log = answered;
        }
        Ok(())
    }

    /// Gives whether the caller has newly come, or gone.
    fn keep(&self, tables: &Tables, checked: &Checked) -> Result<bool> {
        let Checked { posting, game, key, seat, seats, slips, stored_slips, .. } = checked;
        let Weighed { log, stored, branch } = &checked.weighed;
        if *stored == 0 {
            let sql = "INSERT INTO games (id, link, owner, days) VALUES (?, ?, ?, ?)";
            tables.run(sql, (game.0, self.link_of(*game), key.0, log.game().days_per_move()))?;
        }
        if let Some(branch) = branch {
            self.keep_branch(tables, branch, *stored, seat)?;
        }
        let (entries, text) = (&log.entries()[*stored..], log.text_from(*stored));
        for (entry, line) in entries.iter().zip(text.split_inclusive('\n')) {
            tables.run(
                "INSERT INTO events VALUES (?, ?, ?, ?)",
                (game.0, entry.seq, entry.id.0, line),
            )?;
        }
        if slips != stored_slips {
            store_slips(tables, *game, slips)?;
        }
        let excused = excused(tables, &self.run, *game)?;
        store_seats(tables, log, seats)?;
        count_events(tables, log, *stored)?;
        let is_arrival = store_caller(tables, *game, seat, posting, checked.deputy)?;
        if !entries.is_empty() || slips != stored_slips {
            let (posted, answer) = entries.split_at(checked.posted - stored);
            let (is_answered, owed) = (!answer.is_empty(), &checked.owed);
            pass_the_move(
                tables,
                &Effect { log, slips, caller: seat, posted, is_answered, owed, excused: &excused },
            )?;
        }
        set_the_clock(tables, *game)?;
        tables.run("UPDATE games SET version = version + 1 WHERE id = ?", [game.0])?;
        Ok(is_arrival)
    }

    /// Keeps a branch, in place of any that it extends. The log itself goes on from event `seq`.
    fn keep_branch(&self, tables: &Tables, branch: &Log, seq: usize, seat: &str) -> Result<()> {
        let (game, text) = (branch.game().id().0, branch.text());
        tables.run("DELETE FROM events WHERE game = ? AND seq >= ?", (game, seq))?;
        tables.run("DELETE FROM turns WHERE game = ? AND seq >= ?", (game, seq))?;
        let sql = "DELETE FROM branches WHERE game = ?1 AND seat = ?2 AND log != ?3 AND log = substr(?3, 1, length(log))";
        tables.run(sql, (game, seat, &text))?;
        let sql = "INSERT OR IGNORE INTO branches SELECT id, ?2, ?3, ?4, version FROM games
            WHERE id = ?1 AND (SELECT count(*) FROM branches WHERE game = ?1 AND seat = ?4) < ?5";
        tables.run(sql, (game, branch.head().0, &text, seat, self.limits.branches_a_seat)).map(drop)
    }

    /// It follows from the club's key, so that a game that a restore has lost comes back at its old link.
    fn link_of(&self, game: Hash) -> [u8; 16] {
        let secret = Sha256::digest(self.key.sign_note("club-link", &game.to_string()).0);
        std::array::from_fn(|at| secret[at])
    }

    fn learn_from(&self, checked: &Checked) {
        let Checked { game, key, seat, weighed: Weighed { log, stored, .. }, .. } = checked;
        let posted = &log.entries()[*stored..checked.posted];
        if !posted.is_empty() {
            self.run.vouch(*game);
        }
        if *stored == 0 && self.run.saw_begin(log) {
            checked
                .seats
                .iter()
                .for_each(|(_, card)| self.run.note_served(*game, card.fingerprint()));
        }
        // Only the device that he plays on knows whether he has mailed a turn.
        let has_played = posted.iter().any(|it| it.by == *seat && it.kind != Kind::Dice)
            || checked.slips.iter().any(|it| it.by == *seat && !checked.stored_slips.contains(it));
        if !checked.is_abreast {
            self.run.note_refused(*game, *key);
        } else if has_played {
            self.run.note_served(*game, *key);
        }
    }
}
