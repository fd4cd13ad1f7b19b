//! No honest player is named, or forfeited.

use std::rc::Rc;

use pbem_client::failure::Exit;
use pbem_core::{Fork, Kind, Log, Relation, compare};

use super::{Kept, Wire, broken, items};
use crate::copies::{Copy, Event};
use crate::network::BOBS_CLUB;
use crate::world::{Desk, World};

/// No promise, but a limit in `docs/trust.md`. A seed that meets it ends there, and is counted.
pub const TWO_COMPUTERS: &str = "two computers that crossed in a race";
const NAMED: &str = "no honest player is named";
const FORFEITED: &str = "no honest player is forfeited";

impl World {
    pub(super) fn check_blame(&mut self, signed: &[(Rc<Event>, Rc<Copy>)], wire: &[Wire]) -> Kept {
        self.check_forks(signed)?;
        self.check_accusations()?;
        self.check_forfeits()?;
        wire.iter().filter(|it| it.club != BOBS_CLUB).try_for_each(check_branches)
    }

    fn check_forks(&mut self, signed: &[(Rc<Event>, Rc<Copy>)]) -> Kept {
        let is_own = |(event, copy): &&(Rc<Event>, Rc<Copy>)| {
            copy.has(event) && !copy.log.entries()[event.seq].by_deputy
        };
        for (event, _) in signed.iter().filter(is_own) {
            if self
                .witness
                .signed
                .insert((event.by.clone(), event.prev.clone()), event.id)
                .is_some()
            {
                return broken(
                    NAMED,
                    format!("{} signed two events for place {}", event.by, event.seq),
                );
            }
        }
        // And this is what a judge would be told.
        let tips = if signed.is_empty() { Vec::new() } else { self.library.tips.clone() };
        for (a, b) in
            tips.iter().enumerate().flat_map(|(at, a)| tips[..at].iter().map(move |b| (a, b)))
        {
            let relation = compare(&a.log, &b.log);
            if relation.race().is_some() {
                self.count("a race");
            }
            if let Relation::Forked(fork) = relation
                && self.is_honest(&fork.by)
            {
                let is_limit = self.has_second_device_crossed(&fork, [&a.log, &b.log]);
                return broken(
                    if is_limit { TWO_COMPUTERS } else { NAMED },
                    format!("`compare` names {}, for events {:?}", fork.by, fork.signed),
                );
            }
        }
        Ok(())
    }

    /// Whether, in a race, his second has answered dice on a branch that his first is not on.
    fn has_second_device_crossed(&self, fork: &Fork, logs: [&Log; 2]) -> bool {
        let person = &self.people[&*fork.by];
        let has = |desk: &Desk, id| {
            desk.game.iter().flat_map(|it| it.log.entries()).any(|entry| entry.id == id)
        };
        let mut signed = logs.into_iter().zip(fork.signed).map(|(log, seq)| &log.entries()[seq]);
        fork.race.is_some()
            && signed.any(|entry| {
                entry.kind == Kind::Dice
                    && !has(&person.desk, entry.id)
                    && person.second.iter().any(|it| has(it, entry.id))
            })
    }

    fn check_accusations(&mut self) -> Kept {
        for (seat, exit, words) in std::mem::take(&mut self.witness.told) {
            let names = |honest| {
                let ways = [
                    format!("{honest} signed"),
                    format!("foul by {honest}"),
                    format!("turn of {honest}'s"),
                ];
                ways.iter().any(|way| words.contains(way)) || words.contains("turn of yours")
            };
            let is_false = !self.setting.bob_cheats || self.honest().into_iter().any(names);
            if exit == Some(Exit::Evidence) && self.is_honest(seat) && is_false {
                return broken(NAMED, format!("{seat} was told that {words}"));
            }
        }
        Ok(())
    }

    fn check_forfeits(&mut self) -> Kept {
        for ruling in std::mem::take(&mut self.witness.unattended) {
            let Some(seat) =
                ruling.body["seat"].as_str().filter(|_| ruling.body["what"] == "forfeit")
            else {
                continue;
            };
            self.count("a forfeit by watch");
            if self.is_honest(seat) {
                return broken(
                    FORFEITED,
                    format!("watch forfeited {seat} at event {}", ruling.seq),
                );
            }
        }
        Ok(())
    }

    pub fn check_receipts(&mut self) -> Kept {
        for seat in self.honest() {
            let game = self.game(seat).filter(|game| game.berth.is_some());
            if let Some(doubt) = game.and_then(|game| self.device(seat).doubt_of_receipts(game)) {
                return broken(NAMED, format!("of {seat}'s receipts, `verify` says that {doubt}"));
            }
        }
        self.look();
        Ok(())
    }
}

/// A branch that a club keeps is an accusation, so it must really part from the club's log.
fn check_branches(wire: &Wire) -> Kept {
    for news in items(&wire.reply["games"]) {
        let head = news["head"].as_str().unwrap();
        let is_false = |branch: &str| branch.contains(&format!(r#""prev":"{head}""#));
        if items(&news["branches"]).iter().any(|branch| is_false(branch.as_str().unwrap())) {
            return broken(
                NAMED,
                "the club keeps a branch that only goes on from its log".to_owned(),
            );
        }
    }
    Ok(())
}
