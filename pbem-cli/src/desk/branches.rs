//! Choosing the log to play on, when copies may have parted.

use pbem_core::{Fork, Log, Race, Relation, compare};

use super::Desk;
use super::arrivals::{Copy, Post};
use crate::failure::{Failure, Result};
use crate::home::Sitting;

impl Desk<'_> {
    /// Moves the game on to the longest of `copies` that extends it. The caller stores it.
    pub(super) fn choose_branch(
        &self,
        mut game: Sitting,
        copies: Vec<Copy>,
        settle: bool,
        post: &mut Post,
    ) -> Result<Sitting> {
        let mut ahead = Vec::new();
        for copy in copies {
            match compare(&copy.log, &game.log) {
                Relation::Ahead if self.is_displaced(&game, &copy.log)? => {
                    post.failures.push(other_taker(&copy, &game.record.seat));
                }
                Relation::Ahead => ahead.push(copy),
                Relation::Forked(_) if settle => ahead.push(self.settle_on(&game, copy, post)?),
                Relation::Forked(fork) => {
                    post.failures.extend(self.refuse_fork(&game, &copy, &fork)?)
                }
                Relation::Raced(race) => {
                    ahead.extend(self.weigh_race(&mut game, copy, race, post)?)
                }
                Relation::DifferentGames if copy.named => {
                    post.failures.push(other_taker(&copy, "an open seat"))
                }
                _ => {}
            }
        }
        let mut ahead = ahead.into_iter();
        let Some(mut longest) = ahead.next() else { return Ok(game) };
        // Neither of two rival turns is taken, so that neither's ask is answered.
        for rival in ahead {
            match compare(&rival.log, &longest.log) {
                Relation::Same | Relation::Behind => {}
                Relation::Raced(Race { keep_a: false, .. }) => {}
                Relation::Ahead | Relation::Raced(_) => longest = rival,
                _ => {
                    post.failures.push(self.refuse_rivals(&game, &longest, &rival)?);
                    return Ok(game);
                }
            }
        }
        // Whoever signed an event had all before it.
        let last_of_others =
            longest.log.entries().iter().rfind(|entry| entry.by != game.record.seat);
        let given = last_of_others.map_or(0, |entry| entry.seq + 1);
        game.record.sent = given;
        let card = longest.log.game().seat(&game.record.seat).and_then(|seat| seat.card);
        let mine = self.home.me()?.card;
        game.record.replaced = card.is_some_and(|card| card != mine);
        game.log = longest.log;
        Ok(game)
    }

    /// Whether somebody else has joined in the seat that the player meant to take.
    fn is_displaced(&self, game: &Sitting, log: &Log) -> Result<bool> {
        let card = self.home.me()?.card;
        Ok(log.game().seat(&game.record.seat).is_some_and(|seat| {
            seat.card.is_some_and(|held| held != card)
                && seat.former.iter().all(|(_, held)| *held != card)
        }))
    }

    /// Gives the copy if play goes on from it. Only the referee chooses; players follow his ruling.
    fn weigh_race(
        &self,
        game: &mut Sitting,
        copy: Copy,
        race: Race,
        post: &mut Post,
    ) -> Result<Option<Copy>> {
        let crossed = format!(
            "A ruling and a move crossed in the mail after event {}. Nobody is at fault.",
            race.at - 1
        );
        let is_referee =
            game.log.game().seat(&game.record.seat).is_some_and(|seat| seat.is_referee());
        if race.settled && !race.keep_a {
            return Ok(None);
        }
        if !race.settled && !is_referee {
            let waiting =
                Failure::new(format!("{} has raced with your copy", copy.label)).hint(crossed);
            post.failures.extend(copy.named.then(|| waiting.hint("The referee settles it once he has both. Send him yours with `pbem send --again`.")));
            return Ok(None);
        }
        let kept = self.keep(game, if race.keep_a { &game.log } else { &copy.log })?;
        let (stays, goes) = if race.keep_a {
            (&copy.label[..], "your copy")
        } else {
            ("your copy", &copy.label[..])
        };
        post.notes.push(format!("{crossed} Play goes on from {stays}. What {goes} had from there is dropped, and kept as {kept}."));
        if !race.settled {
            post.notes.push("To settle it, make your ruling again if it was dropped and still applies, and `pbem send`.".to_owned());
            game.record.dropped = Some(race.dropped);
            self.home.store_record(&self.lock, game)?;
        }
        Ok(race.keep_a.then_some(copy))
    }

    fn keep(&self, game: &Sitting, log: &Log) -> Result<String> {
        let path =
            self.home.keep_evidence(&self.lock, &game.name, log.head(), log.text().as_bytes())?;
        Ok(path.display().to_string())
    }

    /// If the player has been on that branch before, he goes on from where he left it: he must not
    /// sign twice on one event.
    fn settle_on(&self, game: &Sitting, mut copy: Copy, post: &mut Post) -> Result<Copy> {
        let kept = self.keep(game, &game.log)?;
        post.notes.push(format!(
            "Play goes on from {}. The branch that you left is kept as {kept}.",
            copy.label
        ));
        let signed = |log: &Log| log.last_by(&game.record.seat).map(|entry| entry.seq);
        let known =
            self.home.branches(&game.name).into_iter().filter(|branch| holds(branch, &copy.log));
        if let Some(further) =
            known.max_by_key(signed).filter(|branch| signed(branch) > signed(&copy.log))
        {
            copy.log = further;
        }
        Ok(copy)
    }

    /// `None` for a file in a folder that has been refused before.
    fn refuse_fork(&self, game: &Sitting, copy: &Copy, fork: &Fork) -> Result<Option<Failure>> {
        let branches = self.home.branches(&game.name);
        if !copy.named && branches.iter().any(|branch| holds(branch, &copy.log)) {
            return Ok(None);
        }
        let (Fork { at, by, .. }, label) = (fork, &copy.label);
        let shared = last_shared(&game.log, *at);
        let is_reply = copy.log.entries()[*at..].iter().any(|entry| entry.by != *by);
        let failure = match *by == game.record.seat {
            true if is_reply => format!(
                "{label} replies to an abandoned turn of yours: it parts from your copy after {shared}"
            ),
            true => format!(
                "{label} holds an abandoned turn of yours: it parts from your copy after {shared}"
            ),
            false if is_reply => format!(
                "{label} is built on an abandoned turn of {by}'s, which is a fork: it parts from your copy after {shared}"
            ),
            false => {
                format!("{label} is a fork: {by} signed two different events to follow {shared}")
            }
        };
        let (mine, theirs) = (self.keep(game, &game.log)?, self.keep(game, &copy.log)?);
        Ok(Some(
            Failure::evidence(failure)
                .hint("Your game is unchanged, and no dice were answered. Playing from a backup or on two computers can cause this.")
                .hint(format!("Both branches are kept as evidence: {mine} and {theirs}."))
                .hint("To play on from yours, send it with `pbem send --again`, and have the others run `pbem receive --settle` on it.")
                .hint(format!("If you all agree on theirs instead, run `pbem receive --settle \"{label}\"`.")),
        ))
    }

    fn refuse_rivals(&self, game: &Sitting, one: &Copy, other: &Copy) -> Result<Failure> {
        let both = format!("{} and {}", one.label, other.label);
        let play_on =
            "To play on, agree which one stands, and give that file alone to `pbem receive`.";
        let Relation::Forked(Fork { at, by, .. }) = compare(&one.log, &other.log) else {
            return Ok(Failure::new(format!(
                "in {both}, two different keys have taken one open seat"
            ))
            .hint(play_on));
        };
        let kept = [self.keep(game, &one.log)?, self.keep(game, &other.log)?];
        Ok(Failure::evidence(format!(
            "{both} are a fork: {by} signed two different events to follow {}",
            last_shared(&one.log, at)
        ))
        .hint("Neither was taken in, and no dice were answered.")
        .hint(format!("Both branches are kept as evidence: {}.", kept.join(" and ")))
        .hint(play_on))
    }
}

/// Whether `log` has all of `part`.
fn holds(log: &Log, part: &Log) -> bool {
    matches!(compare(log, part), Relation::Same | Relation::Ahead)
}

fn last_shared(log: &Log, parting: usize) -> String {
    let entry = &log.entries()[parting - 1];
    format!(
        "event {} ({}'s {}, {:.8}), the last shared event",
        entry.seq, entry.by, entry.kind, entry.id
    )
}

fn other_taker(copy: &Copy, seat: &str) -> Failure {
    Failure::new(format!("in {}, another key has taken {seat}, so it is a different game", copy.label))
        .hint("Compare fingerprints by phone. A game started after `pbem key import` keeps each seat for its player.")
}
