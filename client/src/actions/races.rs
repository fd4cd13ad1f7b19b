//! A ruling and a move that crossed in the mail. Only the referee chooses between them, and the
//! players follow his ruling.

use pbem_core::{Advice, Hint, Log, Race, Relation, advice, compare};

use super::branches::two_versions;
use super::receiving::SoundCopy;
use super::unpacking::Intake;
use crate::failure::{Failure, Result};
use crate::records::MyGame;

fn send_yours() -> Advice {
    advice!("Send your copy to the referee with ", Hint::SendAgain, ", and he will rule.")
}

/// Whether a ruling has settled it, knowing all that was at stake.
pub(super) fn is_closed(race: &Race) -> bool {
    race.settled && race.left_out.is_empty()
}

/// What a home makes of another branch.
enum Course {
    Stay(Option<Failure>),
    Cross,
}

impl Intake<'_> {
    pub(super) fn weigh_race(&mut self, game: &mut MyGame, mut copy: SoundCopy) -> Result<()> {
        copy.log = self.furthest(game, &copy.log).unwrap_or(copy.log);
        let relation = compare(&copy.log, &game.log);
        let Some(race) = relation.race() else { return Ok(()) };
        let fork = if let Relation::Forked(fork) = &relation { Some(fork) } else { None };
        let (choice, is_to_rule) = match game.is_referee() {
            true => judge(&game.log, &copy, race, fork.is_some(), self.settle),
            false => (self.follow(game, &copy, race, fork.is_some())?, false),
        };
        let crossed =
            format!("A ruling and a move crossed in the mail after event {}.", race.at - 1);
        let (label, dropped) = (&copy.label, copy.log.dropped_from(race.at));
        match (choice, fork) {
            (Course::Cross, _) => {
                let (left, fault) =
                    (game.log.dropped_from(race.at), fork.map(|it| two_versions(&game.log, it)));
                let kept = self.cross_to(game, copy.log)?;
                let onward = format!(
                    "Play goes on from {label}. What your copy had from there is dropped, and kept as {kept}."
                );
                match fault {
                    Some(fault) if is_to_rule && !self.settle => self.received.fail(
                        Failure::evidence(format!("{label} shows a fork: {fault}")).hint(onward),
                    ),
                    Some(fault) => {
                        self.received.note(format!("There was a fork: {fault}. {onward}"))
                    }
                    None => self.received.note(format!("{crossed} Nobody is at fault. {onward}")),
                }
                game.record.dropped = is_to_rule.then_some(left);
            }
            (Course::Stay(why), _) => {
                match fork {
                    Some(fork) => self.received.failures.extend(self.refuse_fork(game, &copy, fork)?.map(|failure| {
                        let why = why.into_iter().flat_map(|why| [format!("{}.", why.reason).into()].into_iter().chain(why.hints));
                        why.fold(failure, Failure::hint)
                    })),
                    None if is_to_rule => self.received.note(format!(
                        "{crossed} Nobody is at fault. Play goes on from your copy. What {label} had from there is dropped, and kept as {}.",
                        self.keep(game, &copy.log)?
                    )),
                    None => self.received.failures.extend(why),
                }
                game.record.dropped.take_if(|earlier| earlier.from == race.at);
                game.record.dropped = is_to_rule.then_some(dropped).or(game.record.dropped.take());
                self.home.store_record(game)?;
            }
        }
        if is_to_rule {
            self.received.note(advice!(
                "To settle it, make your ruling again if it was dropped and still applies, and ",
                Hint::Send,
                "."
            ));
        }
        Ok(())
    }

    /// A player's choice.
    fn follow(
        &self,
        game: &MyGame,
        copy: &SoundCopy,
        race: &Race,
        is_fork: bool,
    ) -> Result<Course> {
        let label = &copy.label;
        // A new computer may have been given first the branch that he is not on.
        let is_his = !is_fork && game.log.would_fork(&copy.log, &game.record.seat);
        let why = if self.settle || is_his || is_closed(race) && race.keep_a {
            let refusal = self.refuse_crossing(game, &copy.log, label)?;
            return Ok(refusal.map_or(Course::Cross, |refusal| Course::Stay(Some(refusal))));
        } else if race.settled && race.keep_a {
            Some(
                Failure::new(format!(
                    "The ruling in {label} drops your copy, and does not list what that has: {}",
                    race.left_out.join(", ")
                ))
                .hint("Your copy is kept, and no dice were answered.")
                .hint(send_yours()),
            )
        } else if race.settled {
            None
        } else if is_fork {
            Some(Failure::new("Only the referee can choose between them").hint(send_yours()))
        } else {
            copy.named.then(|| {
                Failure::new(format!("{label} has raced with your copy"))
                    .hint(format!("A ruling and a move crossed in the mail after event {}. Nobody is at fault.", race.at - 1))
                    .hint(send_yours())
            })
        };
        Ok(Course::Stay(why))
    }

    /// Keeps the player off a branch where his next event would make a forker of him.
    pub(super) fn refuse_crossing(
        &self,
        game: &MyGame,
        onto: &Log,
        label: &str,
    ) -> Result<Option<Failure>> {
        let known = self.home.branches(&game.name);
        let mut branches = [&game.log].into_iter().chain(&known);
        let Some(signed) = branches.find(|it| onto.would_fork(it, &game.record.seat)) else {
            return Ok(None);
        };
        Ok(Some(
            Failure::new(format!("You have signed on a branch that no ruling in {label} drops, so to play on from there would be a fork"))
                .hint(format!("Send {} to the referee, and he will rule.", self.keep(game, signed)?)),
        ))
    }
}

/// The referee's choice, and whether he has to put it in a ruling.
fn judge(mine: &Log, copy: &SoundCopy, race: &Race, is_fork: bool, settle: bool) -> (Course, bool) {
    let choose = |theirs| if theirs { Course::Cross } else { Course::Stay(None) };
    if is_closed(race) && (race.keep_a || !settle) {
        return (choose(race.keep_a), false);
    }
    if settle || !race.settled && !is_fork {
        return (choose(settle || race.keep_a), true);
    }
    // What he has dropped knowingly is no longer at stake.
    let is_at_stake = |log: &Log, is_kept: bool| match race.settled && !is_kept {
        true => race.left_out.iter().any(|what| *what != "ask"),
        false => log.decided_from(race.at),
    };
    match (is_at_stake(mine, !race.keep_a), is_at_stake(&copy.log, race.keep_a)) {
        (true, true) if is_fork => {
            let why = Failure::new("Each has dice, a reveal or the end of play, and the files cannot show which came first")
                .hint(advice!(Hint::Compare, " shows both.")).hint(advice!("Take in the one that is to stand with ", Hint::Settle, ", and then ", Hint::Send, "."));
            (Course::Stay(Some(why)), false)
        }
        (mine, theirs) if mine != theirs => (choose(theirs), true),
        _ => (choose(race.settled && race.keep_a), true),
    }
}
