//! Picking a card by name from a pile that lies face down. Nobody knows which card is which, so the
//! player is dealt them all. Once he can read them his program keeps one, and shuffles the rest back.

use pbem_ruleset::{Line, prose};

use super::Turn;
use crate::Refusal;
use crate::format::body::Body;
use crate::format::cards::{Deal, Route};

use crate::game::decks::{BROUGHT, SEARCH, Search, hand_of};

impl Turn {
    pub(super) fn has_unread_cards(&self, pile: &str) -> bool {
        self.game.pile_for(pile, &self.viewer).cards.iter().any(|card| card.name.is_none())
    }

    /// While a game moves over from VASSAL, the players' hands are still in its decks.
    pub(super) fn check_cards_have_come(&self, from: &str) -> Result<(), Refusal> {
        let seats = self.game.position.rules.yet_to_take_their_cards().into_iter();
        let awaited =
            Vec::from_iter(seats.map(|it| &self.game.seats[it]).filter(|it| it.is_playing()));
        // While one of them searches it, it is empty.
        let is_a_deck =
            || self.has_unread_cards(from) || self.game.decks.layout.cards_in(from).is_empty();
        if awaited.is_empty() || from.starts_with('@') || !is_a_deck() {
            return Ok(());
        }
        let names = prose::list(awaited.iter().map(|it| it.typed_name()));
        Err(Refusal::new(format!("{from} may still hold the cards that {names} had in VASSAL"))
            .hint("Send this turn, and draw once the story says that every side's secrets have come over."))
    }

    /// The name goes in a seal, so that all his computers know it and nobody else does.
    pub(super) fn search(&mut self, pile: String, typed: &str) -> Result<(), Refusal> {
        if self.game.decks.layout.is_shuffling(&pile) {
            return Err(Refusal::new(format!("{pile} is being shuffled"))
                .hint("It can be searched once everyone has added a shuffle."));
        }
        let name = self.listed_name(typed)?;
        self.write_search(&format!("{SEARCH}{pile}"), pile, name.clone())?;
        let next =
            format!("Once the others agree, you keep {name}, and the rest are shuffled back.");
        self.lines.push(Line::new(next));
        Ok(())
    }

    /// A line for each card, with a tab before any pile that it is to go on to.
    pub(super) fn bring(
        &mut self,
        pile: String,
        cards: &[(String, Option<String>)],
    ) -> Result<(), Refusal> {
        let line = |(name, onward): &(String, Option<String>)| {
            onward.as_ref().map_or(name.clone(), |pile| format!("{name}\t{pile}"))
        };
        let wishes = Vec::from_iter(cards.iter().map(line)).join("\n");
        self.write_search(&format!("{SEARCH}{pile}{BROUGHT}"), pile, wishes)
    }

    fn write_search(&mut self, label: &str, pile: String, wishes: String) -> Result<(), Refusal> {
        let count = self.game.decks.layout.cards_in(&pile).len();
        self.write_note(label, wishes, None)?;
        let route = Route { from: pile, to: hand_of(self.game.seats.name(self.me)), up: false };
        self.write(Body::Deal(Deal { route, count: Some(count), ..Deal::default() }))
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
        let Some(Search { pile, mut rest, kept, onward, is_read }) =
            game.search_in(&hand, seal, &self.viewer)
        else {
            return Ok(());
        };
        let is_brought = game.is_brought_by(seal + 1);
        // With one left, it is the one that he kept.
        if rest.is_empty() && onward.is_empty() || !is_brought && rest.len() + kept.len() < 2 {
            return Ok(());
        }
        let is_refused = game.debts().iter().any(|it| it.is_refused && rest.contains(&it.card));
        if !is_read && !is_refused || game.decks.layout.is_shuffling(&pile) {
            return Ok(());
        }
        self.lines.push(Line::new(match kept.is_empty() {
            _ if is_refused => format!("Your search of {pile} was refused."),
            false => format!("You keep {}.", prose::list(kept.iter().map(|it| &it.1))),
            true if is_brought => format!("The cards of {pile} go back to their piles."),
            true => format!(
                "{} was not in {pile}.",
                game.wishes_in(seal, &self.viewer).unwrap_or_default()
            ),
        }));
        let mut piles = prose::grouped(onward);
        if is_refused {
            rest.extend(kept.iter().map(|it| it.0).chain(piles.drain(..).flat_map(|it| it.1)));
        }
        piles.extend((!rest.is_empty()).then_some((pile, rest)));
        piles.into_iter().try_for_each(|(pile, cards)| {
            self.write_deal(Route { from: hand.clone(), to: pile.clone(), up: false }, cards)?;
            self.write_shuffle(pile)
        })
    }
}
