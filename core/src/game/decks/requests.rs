//! The unlocks that a seat owes, as its player is asked for them.

use std::collections::BTreeMap;

use pbem_ruleset::{SeatId, prose};
use serde::Serialize;

use super::dealing::spoken;
use super::debts::{Debt, Doubt};
use crate::game::Game;

/// What the label starts with, of the seal that holds the name of the card that a player searches for.
pub(crate) const SEARCH: &str = "search of ";

/// Cards that have gone the same way, and that one player is to unlock.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[doc(hidden)]
pub struct UnlockRequest {
    /// Any of them names the request. There are none if it is for the deck key.
    pub cards: Vec<usize>,
    /// "2 cards from deck to bob's hand".
    pub what: String,
    /// A sentence on why it is not unlocked unasked.
    pub why: Option<String>,
    pub leave: Leave,
    /// The pile and the cards a turn that the player would have to allow, to make such a draw usual.
    pub always: Option<(String, usize)>,
}

/// Whether a request has its player's leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[doc(hidden)]
pub enum Leave {
    Asked,
    /// His next turn grants it, unless he objects.
    Usual,
    Refused,
}

impl Game {
    /// With the seat that each is made of.
    pub(super) fn group_debts(
        &self,
        debts: impl Iterator<Item = Debt>,
    ) -> Vec<(SeatId, UnlockRequest)> {
        let mut groups = BTreeMap::<_, Vec<Debt>>::new();
        for it in debts {
            let leave = match it.doubt {
                _ if it.is_refused => Leave::Refused,
                Some(_) => Leave::Asked,
                None => Leave::Usual,
            };
            // What a shuffle has dealt is asked apart, since the player may have seen only the rest.
            let waited = Some(it.dealt).filter(|&event| self.decks.ends_a_shuffle(event));
            let key =
                (it.debtor, leave, it.from.clone(), it.to.clone(), it.is_up, it.doubt, waited);
            groups.entry(key).or_default().push(it);
        }
        let request = |((debtor, leave, from, to, is_up, doubt, _), debts): (
            (_, _, String, String, _, Option<_>, _),
            Vec<Debt>,
        )| {
            let mut cards: Vec<_> = debts.iter().map(|it| it.card).collect();
            cards.dedup();
            let (count, face) =
                (prose::count(cards.len(), "card"), if is_up { ", face up" } else { "" });
            let what = match from == to {
                true => format!("{count} in {}{face}", spoken(&to)),
                false => format!("{count} from {} to {}{face}", spoken(&from), spoken(&to)),
            };
            let drawn = debts.iter().filter_map(|it| it.drawn).max();
            let searcher = self.wish_behind(debts[0].dealt).map(|it| self.seats.name(it.by));
            let is_brought = self.is_brought_by(debts[0].dealt);
            let why = doubt.map(|doubt| match (doubt, searcher) {
                (_, Some(name)) if is_brought => format!(
                    "{name}'s program asks to search {from} for the cards that it had in VASSAL."
                ),
                (Doubt::TooMany(_) | Doubt::NoUsualDraw, Some(name)) => format!(
                    "{name} asks to search {from}: to see all of it, keep one card and shuffle the rest back."
                ),
                _ => self.tell_doubt(doubt, &from, drawn.unwrap_or(0)),
            });
            let drawn = drawn.filter(|_| searcher.is_none());
            let usual = self.pack.decks.get(&from).and_then(|deck| deck.draw).unwrap_or(0);
            let always = drawn.map(|drawn| (from, drawn.max(usual).max(1)));
            (debtor, UnlockRequest { cards, what, why, leave, always })
        };
        groups.into_iter().map(request).collect()
    }

    fn tell_doubt(&self, doubt: Doubt, from: &str, drawn: usize) -> String {
        match doubt {
            Doubt::NoDraw => "That is no draw from the top of a deck.".to_owned(),
            Doubt::NoUsualDraw => format!("The scenario gives {from} no usual draw."),
            Doubt::TooMany(usual) => {
                format!("That makes {drawn} in one turn, and the usual draw is {usual}.")
            }
            Doubt::Meddled(seat) => format!(
                "Unseen cards there have been moved by {}, so this may show any of them, even one of yours.",
                self.seats.name(seat)
            ),
            Doubt::OneSided => {
                "The other cards that were played face down are not shown with it.".to_owned()
            }
        }
    }

    /// All that a seat has to unlock, but for what waits on the others.
    #[doc(hidden)]
    pub fn requests(&self, seat: &str) -> Vec<UnlockRequest> {
        if self.next_to_publish() == Some(seat) {
            let what = "all your cards, now that the game is over".to_owned();
            return vec![UnlockRequest {
                cards: Vec::new(),
                what,
                why: None,
                leave: Leave::Asked,
                always: None,
            }];
        }
        let is_due = |it: &Debt| self.seats.name(it.debtor) == seat && !it.is_last;
        let groups = self.group_debts(self.debts().into_iter().filter(is_due));
        groups.into_iter().map(|(_, request)| request).collect()
    }

    /// What a seat is asked to unlock, and its program will not without its player's leave.
    #[doc(hidden)]
    pub fn unlocks_asked(&self, seat: &str) -> Vec<String> {
        let asked = self.requests(seat).into_iter().filter(|it| it.leave == Leave::Asked);
        asked.filter(|it| !it.cards.is_empty()).map(|it| it.what).collect()
    }
}
