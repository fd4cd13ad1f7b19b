//! Picking a card by name from a pile that lies face down. Nobody knows which card is which, so the
//! player is dealt them all. Once he can read them his program keeps one, and shuffles the rest back.

use pbem_ruleset::{Line, prose};
use serde_json::Value;

use super::Turn;
use crate::Refusal;
use crate::format::body::Body;
use crate::format::cards::{Deal, Route};
use crate::format::note;
use crate::game::decks::{SEARCH, hand_of};

impl Turn {
    pub(super) fn has_unread_cards(&self, pile: &str) -> bool {
        self.game.pile_for(pile, &self.viewer).cards.iter().any(|card| card.name.is_none())
    }

    /// The name goes in a seal, so that all his computers know it and nobody else does.
    pub(super) fn search(&mut self, pile: String, typed: &str) -> Result<(), Refusal> {
        if self.game.decks.layout.is_shuffling(&pile) {
            return Err(Refusal::new(format!("{pile} is being shuffled"))
                .hint("It can be searched once everyone has added a shuffle."));
        }
        let (name, count) =
            (self.listed_name(typed)?, self.game.decks.layout.cards_in(&pile).len());
        self.write_note(&format!("{SEARCH}{pile}"), name.clone(), None)?;
        let route = Route { from: pile, to: hand_of(self.game.seats.name(self.me)), up: false };
        self.write(Body::Deal(Deal { route, count: Some(count), ..Deal::default() }))?;
        let next =
            format!("Once the others agree, you keep {name}, and the rest are shuffled back.");
        self.lines.push(Line::new(next));
        Ok(())
    }

    fn listed_name(&self, typed: &str) -> Result<String, Refusal> {
        let wanted = typed.trim().to_lowercase();
        let begun = self.game.pack.names().filter(|it| it.to_lowercase().starts_with(&wanted));
        let mut begun = Vec::from_iter(begun);
        begun.sort_unstable();
        begun.dedup();
        match (begun.iter().find(|it| it.to_lowercase() == wanted), &begun[..]) {
            (Some(name), _) | (None, [name]) => Ok((*name).to_owned()),
            (None, []) => Err(Refusal::new(format!("the game has no card called \"{typed:.80}\""))),
            _ => Err(Refusal::new(format!("more than one card starts with \"{typed:.80}\""))
                .hint(format!("Such as {}.", prose::list(begun.iter().take(5))))),
        }
    }

    pub(super) fn finish_searches(&mut self) -> Result<(), Refusal> {
        let seals = &self.game.seals;
        let is_wish =
            |&seal: &usize| seals[seal].by == self.me && seals[seal].label.starts_with(SEARCH);
        let wishes = Vec::from_iter(seals.unruled_held_by(self.me).filter(is_wish));
        wishes.into_iter().try_for_each(|seal| self.finish_search(seal))
    }

    fn finish_search(&mut self, seal: usize) -> Result<(), Refusal> {
        let (game, hand) = (&self.game, hand_of(self.game.seats.name(self.me)));
        let searched = game.decks.layout.cards_in(&hand).iter().filter_map(|it| {
            Some((it.card, &it.came.as_ref().filter(|came| came.at == seal + 1)?.from))
        });
        let (mut cards, piles): (Vec<usize>, Vec<&String>) = searched.unzip();
        // With one left, it is the one that he kept.
        let (Some(&pile), Some(wish)) = (piles.get(1), self.viewer.openings.get(&seal)) else {
            return Ok(());
        };
        let (pile, wish) = (pile.clone(), Value::from(wish.value.clone()));
        let wish = note::unpadded(wish.as_str().unwrap_or_default());
        let mut seen = game.pile_for(&hand, &self.viewer).cards;
        seen.retain(|it| cards.contains(&it.number));
        let is_refused = game.debts().iter().any(|it| it.is_refused && cards.contains(&it.card));
        let is_read = seen.iter().all(|it| it.name.is_some());
        if !is_read && !is_refused || game.decks.layout.is_shuffling(&pile) {
            return Ok(());
        }
        let kept = seen.iter().find(|it| !is_refused && it.name.as_deref() == Some(wish));
        cards.retain(|&card| kept.is_none_or(|it| it.number != card));
        self.lines.push(Line::new(match kept {
            Some(_) => format!("You keep {wish}."),
            None if is_refused => format!("Your search of {pile} was refused."),
            None => format!("{wish} was not in {pile}."),
        }));
        self.write_deal(Route { from: hand, to: pile.clone(), up: false }, cards)?;
        self.write_shuffle(pile)
    }
}
