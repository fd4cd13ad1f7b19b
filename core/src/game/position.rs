//! The position as the rules have it, and what changes it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pbem_ruleset::deck::CardNews;
use pbem_ruleset::dice::Called;
use pbem_ruleset::{Dice, Ruleset, SeatId, Story, Waiting};
use serde::{Deserialize, Serialize};

use super::ledger::Seals;
use super::{Breach, Game};
use crate::Refusal;
use crate::crypto::{Hash, faces};
use crate::format::body::Roll;

#[derive(Clone)]
pub(crate) struct Position {
    pub rules: Box<dyn Ruleset>,
    /// The seal behind each secret that the rules have yet to learn, by their label for it.
    pub hidden: BTreeMap<String, usize>,
    /// Those of the labels whose seals have been revealed.
    pub(super) public: BTreeSet<String>,
}

/// A change to the position. A takeback plays the earlier ones again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Change {
    /// An order as JSON text, which takes a fraction of a parsed value's memory.
    Act(SeatId, Arc<str>),
    Sealed(usize),
    Revealed(usize),
    Resolved(Hash),
    Drew(Arc<Roll>),
    Cards(Arc<CardNews>),
}

impl Position {
    pub fn waiting(&self) -> Waiting {
        self.rules.waiting()
    }

    /// Gives the rolls that the change called for.
    pub(super) fn take(
        &mut self,
        change: &Change,
        seals: &Seals,
        story: &mut Story,
    ) -> Result<Vec<Called>, Refusal> {
        let Self { rules, hidden, public } = self;
        match change {
            Change::Drew(draw) => rules.rolled(draw),
            Change::Cards(news) => rules.cards_moved(news, story),
            Change::Act(by, order) => {
                rules.act(*by, &serde_json::from_str(order).unwrap_or_default(), story)?
            }
            Change::Sealed(seal) => {
                let label = &seals[*seal].known_as;
                hidden.insert(label.clone(), *seal);
                match seals[*seal].revealed {
                    Some(_) => public.insert(label.clone()),
                    None => public.remove(label),
                };
                rules.sealed(story);
            }
            Change::Revealed(seal) => {
                let seal = &seals[*seal];
                hidden.remove(&seal.known_as);
                public.remove(&seal.known_as);
                if let Some((_, opening)) = &seal.revealed {
                    rules.reveal(&seal.known_as, &seal.secret(opening), story)?;
                }
            }
            Change::Resolved(seed) => {
                let mut dice = Dice::new(|roll, die, sides| faces::face(*seed, roll, die, sides));
                rules.resolve(&mut dice, story);
                return Ok(dice.into_called());
            }
        }
        Ok(Vec::new())
    }
}

impl Game {
    pub(super) fn advance(
        &mut self,
        change: Change,
        story: &mut Story,
    ) -> Result<Vec<Called>, Refusal> {
        let called = self.position.take(&change, &self.seals, story)?;
        self.history.changes.push(change);
        Ok(called)
    }

    /// Only a table with pieces has places for cards.
    pub(super) fn tell_rules(&mut self, news: CardNews, story: &mut Story) {
        if self.has_pieces() {
            _ = self.advance(Change::Cards(Arc::new(news)), story);
        }
    }

    /// Gives the rules each revealed secret that they may now have. Most come from the event just
    /// played; one that a takeback left public needs no second reveal.
    pub(super) fn feed_public_secrets(&mut self, story: &mut Story) -> Result<(), Breach> {
        loop {
            let Position { hidden, public, .. } = &self.position;
            let due = match self.position.waiting() {
                Waiting::Reveal { label, .. } => public.get(&label),
                Waiting::Anything if self.has_ended() => public.first(),
                Waiting::Nothing => public.first(),
                _ => None,
            };
            let Some(&seal) = due.and_then(|label| hidden.get(label)) else { return Ok(()) };
            self.advance(Change::Revealed(seal), story)
                .map_err(|refusal| self.blame(self.seals[seal].by, seal, refusal))?;
        }
    }
}
