//! A pile is shuffled once every player has added a shuffle of his own.

use pbem_ruleset::deck::CardNews;
use pbem_ruleset::{SeatId, Story, prose};

use super::PlayingCard;
use super::layout::{Layout, Shift, owner_of};
use crate::Refusal;
use crate::crypto::Hash;
use crate::crypto::deck::{self, Locked, Word};
use crate::format::cards::Shuffle;
use crate::game::{Game, Remark};

impl Game {
    pub(crate) fn joint_key(&self) -> Word {
        deck::joint_key(self.decks.locks.values().map(|lock| &lock.key))
    }

    /// What the next shuffle of a pile starts from.
    pub(crate) fn pile_to_shuffle(&self, pile: &str) -> Vec<Locked> {
        let lying = self.decks.layout.cards_in(pile).iter();
        match self.decks.passes.get(pile) {
            Some((_, latest)) => latest.clone(),
            None => lying.map(|lying| self.decks.cards[lying.card].locked).collect(),
        }
    }

    /// Each pile that is being shuffled, and the seats that have yet to add their shuffle.
    pub(crate) fn shuffles_due(&self) -> Vec<(String, Vec<SeatId>)> {
        let piles = self.decks.layout.piles.iter().filter(|(_, pile)| pile.is_shuffling);
        let due = |name: &String| {
            let done = self.decks.passes.get(name).map_or(&[][..], |(done, _)| done);
            (name.clone(), self.seats.playing().filter(|seat| !done.contains(seat)).collect())
        };
        piles.map(|(name, _)| due(name)).collect()
    }

    pub(in crate::game) fn shuffle(
        &mut self,
        by: SeatId,
        Shuffle { pile, after, proof, .. }: &Shuffle,
        prev: Option<Hash>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let (name, before) = (self.seats.name(by), self.pile_to_shuffle(pile));
        let is_proved = |after: &Vec<Locked>| {
            prev.is_none_or(|prev| {
                deck::is_shuffle(self.joint_key(), &before, after, proof, &prev.to_string())
            })
        };
        let fault = if !self.seats[by].is_playing() {
            "only the players shuffle".to_owned()
        } else if before.is_empty() || owner_of(pile).is_some() {
            format!("`{pile:.80}` is no pile of cards that can be shuffled")
        } else if self.decks.passes.get(pile).is_some_and(|(done, _)| done.contains(&by)) {
            format!("{name} has shuffled {pile} already, and it waits for the others")
        } else if self.lodges_with(by).is_some() {
            format!("{name} has yet to seal the deck key for the referee")
        } else if let Some(after) = Locked::read_pile(after, before.len()).filter(is_proved) {
            story.tell(|| {
                format!("{name} shuffles {pile} ({}).", prose::count(after.len(), "card"))
            });
            if !self.decks.layout.is_shuffling(pile) {
                self.decks.shift(self.events, Shift::Shuffling(pile.clone()));
            }
            let (done, latest) = self.decks.passes.entry(pile.clone()).or_default();
            done.push(by);
            *latest = after;
            return Ok(());
        } else {
            format!("the proof does not show that {pile} was only shuffled")
        };
        Err(Refusal::new(fault))
    }

    /// The last shuffle may be this event's, or the last to owe one may have left the game.
    pub(in crate::game) fn finish_shuffles(&mut self, story: &mut Story) {
        if self.decks.passes.is_empty() || self.has_ended() {
            return;
        }
        for (pile, _) in self.shuffles_due().into_iter().filter(|(_, due)| due.is_empty()) {
            let (first, waiting) =
                (self.decks.cards.len(), self.decks.layout.piles[&pile].waiting.clone());
            let (_, cards) = self.decks.passes.remove(&pile).unwrap_or_default();
            self.decks.cards.extend(cards.into_iter().map(PlayingCard::new));
            (first..self.decks.cards.len()).for_each(|card| _ = self.open_if_unlocked(card));
            story.tell(|| format!("Everyone has shuffled {pile}, so nobody knows its order."));
            let cards = self.decks.layout.cards_in(&pile).iter().map(|it| it.card).collect();
            self.decks.shift(self.events, Shift::Shuffled(pile.clone(), first));
            self.tell_rules(CardNews::Shuffled { pile, cards, first }, story);
            for (order, count) in waiting {
                if self.decks.layout.is_shuffling(&order.route.to) {
                    story.tell(|| {
                        format!(
                            "A deal to {} lapses, since that is being shuffled.",
                            order.route.to
                        )
                    });
                } else {
                    let cards = self.deal_from_top(&order, count);
                    self.announce(&order, &cards, false, story);
                }
            }
        }
    }

    pub(in crate::game) fn take_back_cards(&mut self, to: usize, story: &mut Story) {
        let decks = &mut self.decks;
        decks.shifts.retain(|(seq, _)| *seq <= to);
        decks.layout = Layout::new(&self.pack);
        decks.shifts.iter().for_each(|(_, shift)| decks.layout.take(shift));
        // The last to shuffle could trace a card that he has seen since, and put it where he liked.
        decks.passes.clear();
        for (name, pile) in decks.layout.piles.clone() {
            let is_seen =
                pile.cards.iter().any(|it| !it.is_up && decks.cards[it.card].seen > Some(to));
            if is_seen && owner_of(&name).is_none() && !pile.is_shuffling {
                story.tell(|| {
                    format!(
                        "A card that has been seen is back in {name}, which must be shuffled again."
                    )
                });
                decks.shift(self.events, Shift::Shuffling(name.clone()));
                self.remarks.push(Remark::Reshuffle { at: self.events, pile: name });
            }
        }
    }
}
