//! Nobody learns a secret that is not his: a key, a deputy, a note, orders, or a block.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use pbem_core::Hash;
use serde_json::Value;

use super::{Kept, Wire, broken, items};
use crate::copies::{Copy, Event};
use crate::network::HONEST_CLUB;
use crate::orders::Order;
use crate::world::{Desk, JUDGE, Seat, World};

const PROMISE: &str = "nobody learns a secret that is not his";

#[derive(Default)]
pub struct Secrets {
    /// The words that were typed in secret, and that no reveal has yet.
    words: Vec<String>,
    /// Those who have typed a reveal.
    revealers: BTreeSet<Seat>,
    /// The events that each player had before him when he typed `unlock`.
    pub granted: BTreeSet<(Seat, Hash)>,
    /// The club that each deputy has gone to, by the deputy's seed.
    deputies: BTreeMap<String, Value>,
}

impl Secrets {
    pub fn note_typed(&mut self, seat: Seat, desk: &Desk, order: Order, words: &str) {
        match order {
            Order::RevealNote => _ = self.revealers.insert(seat),
            Order::Unlock => self
                .granted
                .extend(desk.copy.iter().flat_map(|it| &it.events).map(|it| (seat, it.id))),
            _ if order.is_secret() => self.words.push(words.to_owned()),
            _ => {}
        }
    }
}

impl World {
    pub(super) fn check_secrets(
        &mut self,
        signed: &[(Rc<Event>, Rc<Copy>)],
        wire: &[Wire],
    ) -> Kept {
        for (event, copy) in signed {
            match &*event.kind {
                "seal" => check_holders(event)?,
                "reveal" => self.check_reveal(event, copy)?,
                _ => {}
            }
        }
        wire.iter().try_for_each(|wire| self.check_deputy(wire))?;
        let witness = &self.witness;
        let letters = witness.mailed[witness.letters_checked..].iter().map(|(_, letter)| letter);
        let keys = Vec::from_iter(
            self.honest().into_iter().map(|it| self.people[it].key.seed().to_string()),
        );
        for text in letters.chain(wire.iter().map(|wire| &wire.text)) {
            if let Some(secret) =
                keys.iter().chain(&witness.secrets.words).find(|it| text.contains(*it))
            {
                return broken(PROMISE, format!("{secret} went out in the clear"));
            }
        }
        self.witness.letters_checked = self.witness.mailed.len();
        Ok(())
    }

    /// A seal is opened by its player's order, by the close of its round, or when he or play is done.
    fn check_reveal(&mut self, reveal: &Event, copy: &Copy) -> Kept {
        let sealing = &copy.events[reveal.body["seal"].as_u64().unwrap() as usize];
        let carried = sealing.carried();
        let (seal, game) = (carried.as_ref().unwrap_or(sealing), copy.log.game());
        let closes_it =
            |it: &Rc<Event>| it.kind == "close" && it.body["round"] == seal.body["round"];
        let is_due = !self.is_honest(&seal.by)
            || self.witness.secrets.revealers.contains(&*reveal.by)
            || copy.events[..reveal.seq].iter().any(closes_it)
            || game.has_ended()
            || game.seat(&seal.by).unwrap().resigned;
        let value = reveal.body["value"].to_string();
        self.witness.secrets.words.retain(|words| !value.contains(words));
        match is_due {
            true => Ok(()),
            false => broken(PROMISE, format!("{} revealed seal {} unbidden", reveal.by, seal.seq)),
        }
    }

    /// Whoever has a deputy foresees dice. It goes to one club, which its player chose, unheard.
    fn check_deputy(&mut self, Wire { caller, club, has_chosen, call, .. }: &Wire) -> Kept {
        let seeds = items(&call["games"]).iter().filter_map(|it| it["deputy"]["seed"].as_str());
        for seed in seeds.filter(|_| self.is_honest(caller)).collect::<Vec<_>>() {
            self.count("a club as deputy");
            let first = self
                .witness
                .secrets
                .deputies
                .entry(seed.to_owned())
                .or_insert(call["club"].clone());
            if *first != call["club"] {
                return broken(PROMISE, format!("{caller} gave one deputy to two clubs"));
            }
            if club != HONEST_CLUB || !has_chosen {
                return broken(
                    PROMISE,
                    format!("{caller}'s deputy went unasked, or in the clear, to {club}"),
                );
            }
        }
        Ok(())
    }
}

/// Only a card, or a block that its player shows, is ever sealed for an opponent.
fn check_holders(seal: &Event) -> Kept {
    let mut holders = items(&seal.body["boxes"]).iter().map(|held| &held["to"]);
    let label = seal.body["label"].as_str().unwrap();
    let is_meant = |to: &Value| {
        !seal.body["card"].is_null()
            || label.contains(&format!("shown to {}", to.as_str().unwrap()))
    };
    match holders.find(|to| **to != *seal.by && **to != JUDGE && !is_meant(to)) {
        Some(to) => broken(PROMISE, format!("{} sealed event {} for {to}", seal.by, seal.seq)),
        None => Ok(()),
    }
}
