//! Cards on the maps, and the tokens by which pieces are drawn in secret.

use std::collections::BTreeMap;

use pbem_ruleset::deck::{CardNews, Deck, ON_MAP, TOKENS, is_on_a_map};
use pbem_ruleset::{Line, Refusal, Story, data, prose};

use super::acts::CardChange;
use super::records::tell_changes;
use crate::table::scenario::values;
use crate::table::state::{Table, check_any_faces, check_facing};

impl Table {
    /// At the start, a card's number is its place among all the decks'.
    pub(super) fn set_up_cards(&mut self, decks: &BTreeMap<String, Deck>) -> Result<(), Refusal> {
        let scenario = self.scenario.clone();
        let on_map = decks.get(ON_MAP).map_or(0, |deck| deck.cards.len());
        data::within("the length of `laid`", scenario.laid.len(), on_map..=on_map)?;
        for (name, deck) in decks {
            let numbers = self.now.cards.numbers..self.now.cards.numbers + deck.cards.len();
            self.now.cards.numbers = numbers.end;
            self.now.cards.mixtures.insert(numbers.start, vec![numbers.clone()]);
            if name == TOKENS {
                (self.now.cards.blank, self.now.cards.tokens) =
                    (numbers.clone().collect(), numbers.clone());
            }
            for (card, laid) in numbers.zip(&scenario.laid).filter(|_| name == ON_MAP) {
                let (spot, height) = (scenario.spot(&laid.map, &laid.at)?, self.next_height());
                let state = self.now.cards.each.entry(card).or_default();
                (state.is_on_a_map, state.spot, state.height) = (true, Some(spot), height);
                state.face = Some(card);
            }
        }
        Ok(())
    }

    pub(super) fn change_card(
        &mut self,
        change: CardChange,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let CardChange { card, to, facing, faces, values } = change;
        let mut state = self.now.cards.each.get(&card).cloned().unwrap_or_default();
        if card >= self.now.cards.numbers {
            return Err(Refusal::new(format!("there is no card #{card}")));
        } else if to.is_some() && !state.is_on_a_map {
            return Err(Refusal::new(format!("card #{card} has not been dealt to the maps")));
        } else if to.is_none() && facing.is_none() && faces.is_none() && values.is_empty() {
            return Err(Refusal::new("that would change nothing"));
        }
        to.map_or(Ok(()), |spot| self.scenario.check_spot(spot))?;
        facing.map_or(Ok(()), check_facing)?;
        faces.as_deref().map_or(Ok(()), check_any_faces)?;
        values::check(&values, values::MOST_OF_A_PIECE)?;
        story.tell(|| {
            let place = |spot| self.scenario.place_name(spot);
            let before = |name: &str| state.values.get(name).map_or("", String::as_str);
            let deeds = [
                to.map(|to| {
                    state.spot.map_or(format!("laid at {}", place(to)), |from| {
                        format!("{} to {}", place(from), place(to))
                    })
                }),
                facing.map(|facing| format!("turned to {facing}\u{b0}")),
                faces.as_ref().map(|_| "shows another face".to_owned()),
                (!values.is_empty()).then(|| tell_changes(&values, before)),
            ];
            let name =
                state.face.and_then(|face| self.face_name(face)).unwrap_or(format!("Card #{card}"));
            Line::new(format!("{name}: {}.", prose::list(deeds.into_iter().flatten())))
                .units([format!("c{card}")])
        });
        if to.is_some() {
            (state.spot, state.height) = (to, self.next_height());
        }
        (state.facing, state.faces) =
            (facing.unwrap_or(state.facing), faces.unwrap_or(state.faces));
        state.values.extend(values);
        data::within(
            "the number of a card's values",
            state.values.len(),
            0..=values::MOST_OF_A_PIECE,
        )?;
        self.now.cards.each.insert(card, state);
        Ok(())
    }

    fn face_name(&self, face: usize) -> Option<String> {
        self.token_name(face).or_else(|| self.card_names.get(face).cloned())
    }

    pub(super) fn token_name(&self, face: usize) -> Option<String> {
        let piece = self.now.cards.ties.get(&face).and_then(|&id| self.in_sight(id));
        self.now
            .cards
            .tokens
            .contains(&face)
            .then(|| piece.map_or("a token".to_owned(), |it| it.name()))
    }

    pub(super) fn hear_of_cards(&mut self, news: &CardNews, story: &mut Story) {
        match news {
            _ if self.revision == 1 => {}
            CardNews::Dealt { from, to, cards } => {
                let back = self.scenario.piles.get(from).is_some_and(|pile| pile.back.is_some());
                for &(card, face) in cards {
                    let state = self.now.cards.each.entry(card).or_default();
                    (state.is_on_a_map, state.face) = (is_on_a_map(to), face);
                    state.spot = state.spot.filter(|_| state.is_on_a_map);
                    state.back = back.then(|| from.clone()).or(state.back.take());
                }
                self.tie_and_untie(to, cards, story);
            }
            CardNews::Shuffled { pile, cards, first } => {
                let mut decks =
                    Vec::from_iter(cards.iter().flat_map(|&it| self.decks_of(it)).cloned());
                decks.sort_by_key(|it| it.start);
                decks.dedup();
                let all = &mut self.now.cards;
                all.mixtures.insert(*first, decks);
                all.numbers = first + cards.len();
                for (old, new) in cards.iter().zip(*first..) {
                    all.blank.remove(old);
                    // Cards that are shuffled where they lie take one another's places.
                    if let Some(old) = all.each.remove(old).filter(|_| is_on_a_map(pile)) {
                        let new = all.each.entry(new).or_default();
                        (new.is_on_a_map, new.spot, new.height, new.back) =
                            (true, old.spot, old.height, old.back);
                    }
                }
            }
        }
    }

    /// A blank token that goes into a cup stands for a piece there, until it goes back in public.
    fn tie_and_untie(&mut self, to: &str, cards: &[(usize, Option<usize>)], story: &mut Story) {
        let tokens = self.now.cards.tokens.clone();
        let tokens = cards
            .iter()
            .filter_map(|&(card, face)| Some((card, face.filter(|it| tokens.contains(it))?)));
        let mut waiting = None;
        for (card, face) in tokens {
            if to == TOKENS {
                self.now.cards.blank.insert(card);
                if let Some(id) = self.now.cards.ties.remove(&face) {
                    self.take_out(id);
                    self.tell(&[id], story, || "comes out, for its token".to_owned());
                }
            } else if self.now.cards.blank.remove(&card)
                && let Some(id) = waiting.get_or_insert_with(|| self.in_cup(to).into_iter()).next()
            {
                self.now.cards.ties.insert(face, id);
                self.alter(id, |piece| piece.is_tied = true);
                self.tell(&[id], story, || "that token now stands for it".to_owned());
            }
        }
    }
}
