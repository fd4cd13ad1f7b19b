//! Choosing the log to play on, when copies may have parted.

use pbem_core::{Advice, Fork, Hint, Log, Relation, advice, compare};

use super::races::is_closed;
use super::receiving::{CLUBS_BRANCH, CLUBS_COPY, SoundCopy};
use super::unpacking::Intake;
use crate::failure::{Failure, Result};
use crate::records::MyGame;

impl Intake<'_> {
    /// Moves the game on to the longest of `copies` that extends it, or to the branch that the
    /// referee kept. The caller stores it.
    pub(super) fn choose_branch(
        &mut self,
        stored: MyGame,
        mut copies: Vec<SoundCopy>,
    ) -> Result<MyGame> {
        // What is ahead goes first, so that the rest are weighed against all that is known.
        copies.sort_by_cached_key(|copy| !holds(&copy.log, &stored.log));
        let (mut game, mut taken) = (stored.clone(), String::new());
        for copy in copies {
            let is_ahead = compare(&copy.log, &stored.log) == Relation::Ahead;
            if is_ahead && self.is_displaced(&game, &copy.log)? {
                self.received.fail(other_taker(&copy, &game.record.seat));
                continue;
            }
            let relation = compare(&copy.log, &game.log);
            let is_free = |race: &&_| matches!(relation, Relation::Raced(_)) || is_closed(race);
            match (&relation, relation.race().filter(is_free)) {
                (Relation::Same | Relation::Behind | Relation::Ahead, _) => {
                    if relation == Relation::Ahead {
                        taken = copy.label;
                        self.play_on(&mut game, copy.log)?;
                    }
                    if self.settle {
                        self.stand_by(&mut game)?;
                    }
                }
                // The player has signed on neither, so he can take the one that will be kept.
                (_, Some(race)) if is_ahead && race.keep_a => {
                    (game, taken) = (stored.clone(), copy.label);
                    self.play_on(&mut game, copy.log)?;
                }
                (_, Some(_)) if is_ahead => {}
                // Neither of two rival turns is taken, so that neither's ask is answered.
                _ if is_ahead => {
                    self.received.fail(self.refuse_rivals(&game, &taken, &copy)?);
                    return Ok(stored);
                }
                _ if relation.race().is_some() => self.weigh_race(&mut game, copy)?,
                (Relation::Forked(_), _) if self.settle => self.settle_on(&mut game, copy)?,
                (Relation::Forked(fork), _) => {
                    let refusal = self.refuse_fork(&game, &copy, fork)?;
                    self.received.failures.extend(refusal.map(|it| with_ways_on(it, &copy.label)))
                }
                _ if copy.named => self.received.fail(other_taker(&copy, "an open seat")),
                _ => {}
            }
        }
        Ok(game)
    }

    fn play_on(&self, game: &mut MyGame, log: Log) -> Result<()> {
        if game.record.deputy.is_some() {
            (game.record.sent, game.log) = (log.entries().len(), log);
            return Ok(());
        }
        let card = log.game().seat(&game.record.seat).and_then(|seat| seat.card);
        game.record.replaced = card.is_some() && card != Some(self.home.me()?.card);
        game.record.sent = game.record.sent.max(given(&log, &game.record.seat));
        game.log = log;
        Ok(())
    }

    /// Leaves the home's branch for another, and gives the name of the file that keeps it.
    pub(super) fn cross_to(&self, game: &mut MyGame, log: Log) -> Result<String> {
        let kept = self.keep(game, &game.log)?;
        // What a restored log lacks may be on the other branch too.
        if self.settle || game.is_whole() {
            (game.record.sent, game.record.signed, game.record.last_slip_on) = (0, None, None);
        }
        // A proof that he signed ends only the branch that it follows. It is kept as evidence.
        if game.record.proof.take().is_some() {
            (game.record.foul, game.record.fouler) = (None, None);
        }
        game.record.dropped = None;
        self.play_on(game, log).map(|()| kept)
    }

    /// The player says that play goes on from his own copy, whatever else has been sent.
    fn stand_by(&self, game: &mut MyGame) -> Result<()> {
        if !game.is_whole() {
            (game.record.sent, game.record.signed) = (given(&game.log, &game.record.seat), None);
            (game.record.last_slip_on, game.record.doubted) = (None, None);
        }
        if game.is_referee() {
            let mut branches = self.home.branches(&game.name);
            branches.sort_by_key(|branch| branch.entries().len());
            game.record.dropped = branches.iter().rev().find_map(|branch| {
                let relation = compare(branch, &game.log);
                let race = relation.race().filter(|race| race.keep_a || !is_closed(race))?;
                Some(branch.dropped_from(race.at))
            });
        }
        self.home.store_record(game)
    }

    /// Whether somebody else has joined in the seat that the player meant to take.
    fn is_displaced(&self, game: &MyGame, log: &Log) -> Result<bool> {
        if game.record.deputy.is_some() {
            return Ok(false);
        }
        let card = self.home.me()?.card;
        Ok(log.game().seat(&game.record.seat).is_some_and(|seat| {
            seat.card.is_some_and(|held| held != card)
                && seat.former.iter().all(|(_, held)| *held != card)
        }))
    }

    pub(super) fn keep(&self, game: &MyGame, log: &Log) -> Result<String> {
        let path = self.home.keep_evidence(&game.name, log.head(), log.text().as_bytes())?;
        Ok(path.display().to_string())
    }

    fn settle_on(&mut self, game: &mut MyGame, copy: SoundCopy) -> Result<()> {
        let signed = |log: &Log| log.last_by(&game.record.seat).map(|entry| entry.seq);
        let further = self.furthest(game, &copy.log).filter(|it| signed(it) > signed(&copy.log));
        let log = further.unwrap_or(copy.log);
        if let Some(failure) = self.refuse_crossing(game, &log, &copy.label)? {
            self.received.fail(failure);
            return Ok(());
        }
        let kept = self.cross_to(game, log)?;
        let note = advice!(format!("Play goes on from {}.", copy.label));
        self.received
            .note(note.with_details(format!("The branch that you left is kept as {kept}.")));
        Ok(())
    }

    /// The most that the home knows of a branch. A player who has been on it before goes on from
    /// where he left it: he must not sign twice on one event.
    pub(super) fn furthest(&self, game: &MyGame, log: &Log) -> Option<Log> {
        let known = self.home.branches(&game.name).into_iter().filter(|branch| holds(branch, log));
        known.max_by_key(|branch| {
            (branch.last_by(&game.record.seat).map(|entry| entry.seq), branch.entries().len())
        })
    }

    /// `None` for one that has been refused before and comes again unasked, from a folder or a club.
    pub(super) fn refuse_fork(
        &self,
        game: &MyGame,
        copy: &SoundCopy,
        fork: &Fork,
    ) -> Result<Option<Failure>> {
        let branches = self.home.branches(&game.name);
        let is_asked_for = copy.named && ![CLUBS_COPY, CLUBS_BRANCH].contains(&&*copy.label);
        if !is_asked_for && branches.iter().any(|branch| holds(branch, &copy.log)) {
            return Ok(None);
        }
        let (Fork { at, by, .. }, label) = (fork, &copy.label);
        let is_reply = copy.log.entries()[*at..].iter().any(|entry| entry.by != *by);
        let failure = match *by == game.record.seat {
            _ if fork.race.is_some() => format!("{label} has a second version of a turn of {by}'s"),
            true if is_reply => format!("{label} replies to an abandoned turn of yours"),
            true => format!("{label} holds an abandoned turn of yours"),
            false if is_reply => format!("{label} is built on an abandoned turn of {by}'s"),
            false => format!("{label} has a second version of a turn of {by}'s"),
        };
        let kept = [self.keep(game, &game.log)?, self.keep(game, &copy.log)?];
        Ok(Some(
            Failure::evidence(failure)
                .hint("Your game is as it was, and no dice were rolled. Playing from a backup or on two computers can cause this.")
                .details(fork_details(&game.log, fork, &kept)),
        ))
    }

    fn refuse_rivals(&self, game: &MyGame, taken: &str, other: &SoundCopy) -> Result<Failure> {
        let both = format!("{taken} and {}", other.label);
        let play_on = advice!(
            "To play on, agree which one stands, and open that file alone with ",
            Hint::Receive,
            "."
        );
        let Relation::Forked(fork) = compare(&game.log, &other.log) else {
            return Ok(Failure::new(format!(
                "in {both}, two different players have taken one open seat"
            ))
            .hint(play_on));
        };
        let kept = [self.keep(game, &game.log)?, self.keep(game, &other.log)?];
        Ok(Failure::evidence(format!("{both} have two versions of a turn of {}'s", fork.by))
            .hint("Your game is as it was, and no dice were rolled.")
            .hint(play_on)
            .details(fork_details(&game.log, &fork, &kept)))
    }
}

fn fork_details(log: &Log, fork: &Fork, kept: &[String]) -> String {
    let (versions, kept) = (two_versions(log, fork), kept.join(" and "));
    format!("It is a fork: {versions}. Both branches are kept as evidence: {kept}.")
}

/// Whether `log` has all of `part`.
pub(super) fn holds(log: &Log, part: &Log) -> bool {
    matches!(compare(log, part), Relation::Same | Relation::Ahead)
}

/// How many events the others have been given: whoever signed one had all before it.
fn given(log: &Log, seat: &str) -> usize {
    log.entries().iter().rfind(|entry| entry.by != seat).map_or(0, |entry| entry.seq + 1)
}

pub(super) fn two_versions(log: &Log, fork: &Fork) -> String {
    let (by, shared) = (&fork.by, last_shared(log, fork.at));
    match fork.race {
        None => format!("{by} signed two different events to follow {shared}"),
        Some(_) => {
            format!("a ruling and a move crossed after {shared}, and {by} signed on both branches")
        }
    }
}

fn last_shared(log: &Log, parting: usize) -> String {
    let entry = &log.entries()[parting - 1];
    format!(
        "event {} ({}'s {}, {:.8}), the last shared event",
        entry.seq, entry.by, entry.kind, entry.id
    )
}

fn with_ways_on(fork: Failure, label: &str) -> Failure {
    let yours = advice!("To play on from yours, send it with ", Hint::SendAgain, ", ");
    let settle = Hint::Settle.with(format!("\"{label}\""));
    fork.hint(advice!(yours, "and have the others use ", Hint::Settle, ".")).hint(advice!(
        "If you all agree on theirs instead, use ",
        settle,
        "."
    ))
}

fn other_taker(copy: &SoundCopy, seat: &str) -> Failure {
    Failure::new(format!(
        "in {}, another player has taken {seat}, so it is a different game",
        copy.label
    ))
    .hint(keep_seats())
}

fn keep_seats() -> Advice {
    advice!(
        "If that is not who it should be, start again once you have his calling card: after ",
        Hint::ImportCard.with("FILE"),
        " a new game keeps his seat for him."
    )
}
