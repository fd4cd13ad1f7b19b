//! A ruling and a move that crossed in the mail. Only the referee chooses between them, and the
//! players follow his ruling.

use pbem_core::{Advice, Hint, Log, Race, Relation, advice, compare};

use super::branches::two_versions;
use super::receiving::SoundCopy;
use super::unpacking::Intake;
use crate::failure::{Failure, Result};
use crate::records::MyGame;

const CROSSED: &str = "A ruling and a move crossed in the mail. Nobody is at fault.";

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

        let (label, dropped) = (&copy.label, copy.log.dropped_from(race.at));
        match (choice, fork) {
            (Course::Cross, _) => {
                let (left, fault) = (
                    game.log.dropped_from(race.at),
                    fork.map(|it| {
                        (&it.by, format!("It is a fork: {}.", two_versions(&game.log, it)))
                    }),
                );
                let kept = self.cross_to(game, copy.log)?;
                let onward = advice!(format!(
                    "Play goes on from {label}, and what your copy had since is dropped."
                ))
                .with_details(format!(
                    "They part after event {}. Yours is kept as {kept}.",
                    race.at - 1
                ));
                match fault {
                    Some((by, fault)) if is_to_rule && !self.settle => self.received.fail(
                        Failure::evidence(format!(
                            "{label} has a second version of a turn of {by}'s"
                        ))
                        .hint(onward)
                        .details(fault),
                    ),
                    Some((by, fault)) => {
                        let two = format!("There were two versions of a turn of {by}'s. ");
                        self.received.note(advice!(two, onward).with_details(fault))
                    }
                    None => self.received.note(advice!(CROSSED, " ", onward)),
                }
                game.record.dropped = is_to_rule.then_some(left);
            }
            (Course::Stay(why), _) => {
                match fork {
                    Some(fork) => self.received.failures.extend(
                        self.refuse_fork(game, &copy, fork)?.map(|failure| {
                            let why = why.into_iter().flat_map(|why| {
                                [format!("{}.", why.reason).into()].into_iter().chain(why.hints)
                            });
                            why.fold(failure, Failure::hint)
                        }),
                    ),
                    None if is_to_rule => {
                        let onward = format!(
                            " Play goes on from your copy, and what {label} had since is dropped."
                        );
                        let kept = format!(
                            "They part after event {}. It is kept as {}.",
                            race.at - 1,
                            self.keep(game, &copy.log)?
                        );
                        self.received.note(advice!(CROSSED, onward).with_details(kept))
                    }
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
                    "the referee made the ruling in {label} without seeing all that your copy has"
                ))
                .hint("Your copy is kept, and no dice were rolled.")
                .hint(send_yours())
                .details(format!(
                    "It drops your copy, and does not list what that has: {}.",
                    race.left_out.join(", ")
                )),
            )
        } else if race.settled {
            None
        } else if is_fork {
            Some(Failure::new("Only the referee can choose between them").hint(send_yours()))
        } else {
            copy.named.then(|| {
                Failure::new(format!("{label} tells the game differently from your copy"))
                    .hint(CROSSED)
                    .hint(send_yours())
                    .details(format!("They part after event {}.", race.at - 1))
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
            Failure::new(format!("you have moved in another version of the game, and to play on from {label} would be to move twice"))
.hint("Send the referee the version that you moved in, and he will rule.")
.details(format!("No ruling there drops the branch that you signed on, so it would be a fork. That is kept as {}.", self.keep(game, signed)?)),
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
                .hint(advice!(Hint::Compare, " shows both.")).hint(advice!("Choose the one that is to stand with ", Hint::Settle, ", and then ", Hint::Send, "."));
            (Course::Stay(Some(why)), false)
        }
        (mine, theirs) if mine != theirs => (choose(theirs), true),
        _ => (choose(race.settled && race.keep_a), true),
    }
}
