//! A pile that has been dealt whole to one who searches it, sorted by what he has sealed as his wishes.

use pbem_ruleset::deck::is_on_a_map;
use serde_json::Value;

use super::SEARCH;
use crate::format::note;
use crate::game::ledger::Seal;
use crate::game::{Game, Viewer};

/// What a search's label has after the pile's name, if it is for the cards that its player had in VASSAL.
pub(crate) const BROUGHT: &str = ", from VASSAL";

pub(crate) struct Search {
    pub pile: String,
    /// Each with its name.
    pub kept: Vec<(usize, String)>,
    /// Each after the other pile that it is to go to.
    pub onward: Vec<(String, usize)>,
    pub rest: Vec<usize>,
    pub is_read: bool,
}

impl Game {
    /// The seal of the searcher's wishes, if that event dealt a pile for a search.
    pub(super) fn wish_behind(&self, deal: usize) -> Option<&Seal> {
        self.seals.unrevealed(deal.checked_sub(1)?).ok().filter(|it| it.label.starts_with(SEARCH))
    }

    /// Whether that event dealt a pile for a search whose label has [`BROUGHT`].
    pub(crate) fn is_brought_by(&self, deal: usize) -> bool {
        self.wish_behind(deal).is_some_and(|it| it.label.contains(BROUGHT))
    }

    /// Whether, besides, it can show the searcher nothing that was not in VASSAL's file: the game has
    /// moved over, it is his side's first search of that pile, and no card has been drawn here.
    pub(super) fn is_moving_over(&self, deal: usize, from: &str) -> bool {
        self.wish_behind(deal).is_some_and(|it| it.label == format!("{SEARCH}{from}{BROUGHT}"))
            && self.scenario().value(pbem_table::table::values::SECRETS_DUE).is_some()
            && self.decks.layout.piles.iter().all(|(name, pile)| {
                let secret =
                    pile.cards.iter().filter(|it| self.decks.cards[it.card].face.is_none());
                let mut came = secret.filter_map(|it| it.came.as_ref());
                let is_laid = |from: &str| is_on_a_map(name) && from.starts_with('@');
                pile.is_shuffling || came.all(|it| self.is_brought_by(it.at) || is_laid(&it.from))
            })
    }

    pub(crate) fn wishes_in(&self, seal: usize, viewer: &Viewer) -> Option<String> {
        let wishes = Value::from(viewer.openings.get(&seal)?.value.clone());
        Some(note::unpadded(wishes.as_str().unwrap_or_default()).to_owned())
    }

    /// `None` if the viewer cannot open that seal, or the hand has nothing that came of it.
    pub(crate) fn search_in(&self, hand: &str, seal: usize, viewer: &Viewer) -> Option<Search> {
        let mut dealt = self.decks.layout.cards_in(hand).iter().filter_map(|it| {
            Some((it.card, &it.came.as_ref().filter(|came| came.at == seal + 1)?.from))
        });
        let (first, wishes) = (dealt.next()?, self.wishes_in(seal, viewer)?);
        let wishes = wishes.lines().map(|it| it.split_once('\t').unwrap_or((it, "")));
        let mut wishes = Vec::from_iter(wishes);
        // What he keeps comes first, or a twin of it would be sent on at each turn.
        wishes.sort_by_key(|it| !it.1.is_empty());
        let (kept, onward, rest) = Default::default();
        let mut search = Search { pile: first.1.clone(), kept, onward, rest, is_read: true };
        for (card, _) in [first].into_iter().chain(dealt) {
            let name = self.face_for(card, viewer).map(|face| self.face_name(face));
            search.is_read &= name.is_some();
            let wish = wishes.iter().position(|it| Some(it.0) == name.as_deref());
            match wish.map(|at| wishes.remove(at)) {
                Some((name, "")) => search.kept.push((card, name.to_owned())),
                Some((_, pile)) => search.onward.push((pile.to_owned(), card)),
                None => search.rest.push(card),
            }
        }
        Some(search)
    }

    /// The cards that only the player's program should look at. By what they lack they would show the others' hands.
    pub(super) fn passing_through(&self, hand: &str, viewer: &Viewer) -> Vec<usize> {
        let cards = self.decks.layout.cards_in(hand).iter().filter(|_| hand.starts_with('@'));
        let mut deals = Vec::from_iter(cards.filter_map(|it| Some(it.came.as_ref()?.at)));
        deals.sort_unstable();
        deals.dedup();
        let brought = deals.into_iter().filter(|&deal| self.is_brought_by(deal));
        let searches = brought.filter_map(|deal| self.search_in(hand, deal - 1, viewer));
        searches
            .flat_map(|it| it.rest.into_iter().chain(it.onward.into_iter().map(|it| it.1)))
            .collect()
    }
}
