//! Nothing that was typed, signed or acknowledged is lost.

use std::rc::Rc;

use pbem_core::Slip;

use super::{Kept, Wire, Witness, broken, items};
use crate::copies::Copy;
use crate::network::BOBS_CLUB;
use crate::orders::Order;
use crate::world::{Desk, Seat, World};

const TYPED: &str = "nothing typed is lost";
const SIGNED: &str = "nothing signed is lost";
const DELIVERED: &str = "a club delivers every honest turn";

#[derive(Default)]
pub struct Work {
    /// Words that have yet to be sent, each with the name of its device.
    typed: Vec<(String, Order, String)>,
    /// Words that were in a draft when it was signed, and are not in the log.
    missing: Option<String>,
    /// What each player had signed when he was told that it was posted for everyone.
    posted: Vec<(Seat, Rc<Copy>, Vec<Slip>)>,
}

impl Work {
    pub fn note_typed(&mut self, desk: &Desk, order: Order, words: String) {
        self.typed.push((desk.name.clone(), order, words));
    }

    pub fn note_undone(&mut self, desk: &Desk) {
        self.typed.retain(|(name, ..)| *name != desk.name);
    }
}

impl Witness {
    /// `drafted` is what the draft had before.
    pub fn note_sent(&mut self, seat: Seat, desk: &Desk, drafted: Vec<String>, is_posted: bool) {
        let (Some(game), Some(copy)) = (&desk.game, &desk.copy) else { return };
        if is_posted {
            self.work.posted.push((seat, copy.clone(), game.own_slips().cloned().collect()));
        }
        if drafted.is_empty() || !desk.device.drafted(game).is_empty() {
            return;
        }
        let typed = self.work.typed.extract_if(.., |(name, ..)| *name == desk.name);
        let mut said = Vec::from_iter(typed)
            .into_iter()
            .filter(|(_, order, words)| *order == Order::Say && drafted.concat().contains(words));
        self.work.missing = said.find(|(.., words)| !stores(desk, words)).map(|(.., words)| words);
    }
}

fn stores(desk: &Desk, words: &str) -> bool {
    let computer = &desk.device.computer;
    computer.names().iter().any(|name| computer.text(name).contains(words))
}

impl World {
    pub(super) fn check_nothing_is_lost(
        &self,
        changed: &[(String, Option<Rc<Copy>>)],
        wire: &[Wire],
    ) -> Kept {
        if let Some(words) = &self.witness.work.missing {
            return broken(TYPED, format!("{words} was left out of the turn"));
        }
        for (seat, desk) in self.honest_desks() {
            let mut earlier = changed.iter().filter(|(name, _)| *name == desk.name).peekable();
            let has_changed = earlier.peek().is_some();
            let mut typed = self
                .witness
                .work
                .typed
                .iter()
                .filter(|(name, ..)| has_changed && *name == desk.name);
            if let Some((_, order, words)) = typed.find(|(.., words)| !stores(desk, words)) {
                return broken(TYPED, format!("{} no longer has {order:?} {words}", desk.name));
            }
            let mut own = earlier
                .filter_map(|(_, copy)| copy.as_ref()?.events.iter().rfind(|it| it.by == seat));
            if let Some(event) = own.find(|event| !desk.copies().any(|copy| copy.has(event))) {
                return broken(
                    SIGNED,
                    format!("{} no longer has his event {}", desk.name, event.seq),
                );
            }
        }
        for wire in wire.iter().filter(|it| self.is_honest(it.caller) && it.club != BOBS_CLUB) {
            // A guest cannot bring a game to a club that lacks it.
            if let Some(refusal) =
                items(&wire.reply["refusals"]).first().filter(|_| wire.reply["is_member"] == true)
            {
                return broken(DELIVERED, format!("it refused {}: {}", wire.caller, refusal[1]));
            }
        }
        Ok(())
    }

    /// Once its members have all called, none is behind another, or lacks a slip that is his to carry.
    pub fn check_the_club_has_delivered(&self) -> Kept {
        let is_there = |seat: &Seat| {
            let link = self.game(seat).and_then(|game| game.berth.as_ref()?.address());
            self.people[seat].club.is_some() && link.is_some_and(|it| !it.starts_with(BOBS_CLUB))
        };
        let members = Vec::from_iter(self.honest().into_iter().filter(is_there));
        for (from, posted, slips) in
            self.witness.work.posted.iter().filter(|it| members.contains(&it.0))
        {
            for to in members.iter().filter(|to| *to != from) {
                let (game, copy) =
                    (self.game(to).unwrap(), self.people[to].desk.copy.as_ref().unwrap());
                if copy.is_behind(posted) {
                    return broken(
                        DELIVERED,
                        format!("{to} lacks event {}, which {from} posted", posted.last().seq),
                    );
                }
                let is_carrier =
                    copy.last().id == posted.last().id && game.log.game().next() == Some(to);
                let has =
                    |slip: &Slip| game.slips().any(|it| it.by == slip.by && it.kind == slip.kind);
                if let Some(slip) = slips.iter().find(|slip| is_carrier && !has(slip)) {
                    return broken(
                        DELIVERED,
                        format!("{to} lacks the {} slip that {from} posted", slip.kind),
                    );
                }
            }
        }
        Ok(())
    }
}
