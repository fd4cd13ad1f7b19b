//! Orders for the cards that lie on the table. The engine deals them, as it does at the open table.

use pbem_ruleset::{CardView, PileView, Planned, Refusal};
use serde_json::{Value, json};

use super::names::{either_side, numbered};
use super::typed::{act, ids, without};
use super::{Plan, Player};
use crate::table::rules::Act;

pub const FORMS: [(&str, &str); 11] = [
    ("draw PILE", "into your hand; add a number for more"),
    ("deal PILE to SEAT", "likewise, into another's"),
    ("play CARD", "face up; add `to PILE` to say where"),
    ("discard CARD", "from your hand or the table; add `to PILE`, or `face down`"),
    ("give CARD to SEAT", "from your hand"),
    ("take CARD", "into your hand; add `from PILE` to search one that lies face down"),
    ("put CARD at PLACE", "on a map; add `face down` or `face up`"),
    ("put CARD under PILE", "at the bottom; or `on PILE`"),
    ("turn-over CARD", "one that lies on a map"),
    ("turn-up PILE", "its top card; add `to PILE` to say where"),
    ("shuffle PILE", "add `with PILE` to put that one in first"),
];

/// The text before a closing `face up` or `face down`, and which it says.
pub fn face_of(typed: &str) -> (&str, Option<bool>) {
    let ways = [("face up", true), ("face down", false), ("face-down", false)];
    ways.into_iter()
        .find_map(|(words, is_up)| Some((without(typed, words)?, Some(is_up))))
        .unwrap_or((typed, None))
}

/// "deck 3" is three from the deck.
fn counted(typed: &str) -> (&str, usize) {
    let split = typed.rsplit_once(' ').and_then(|(pile, count)| Some((pile, count.parse().ok()?)));
    split.unwrap_or((typed, 1))
}

impl<'a> Player<'a> {
    pub(super) fn is_mine(&self, pile: &PileView) -> bool {
        pile.owner.as_deref() == Some(self.table.name_of(self.seat))
    }

    /// `c12`, or a name or the start of one, in the piles that are `wanted`.
    pub(super) fn card(
        &self,
        typed: &str,
        wanted: impl Fn(&PileView) -> bool,
    ) -> Result<(&'a PileView, &'a CardView), Refusal> {
        let cards = || self.all_cards().filter(|(pile, _)| wanted(pile));
        let (name, lower) =
            (|card: &CardView| card.name.as_deref().map(str::to_lowercase), typed.to_lowercase());
        let exact = cards().find(|(_, it)| {
            numbered(typed, "c").or(numbered(typed, "#")) == Some(it.number)
                || name(it).as_ref() == Some(&lower)
        });
        let begun: Vec<_> =
            cards().filter(|(_, it)| name(it).is_some_and(|it| it.starts_with(&lower))).collect();
        let only = begun.first().filter(|first| begun.iter().all(|it| it.1.name == first.1.name));
        let how_many = if begun.is_empty() { "no card" } else { "more than one card" };
        exact.or(only.copied()).ok_or_else(|| {
            Refusal::new(format!("you have {how_many} called `{typed:.64}` to do that with"))
        })
    }

    fn held(&self, typed: &str) -> Result<String, Refusal> {
        Ok(format!("#{}", self.card(typed, |pile| self.is_mine(pile))?.1.number))
    }

    pub(super) fn show_card(&self, card: &str, to: &str) -> Plan {
        Ok(vec![Planned::Cards(json!({"what": "show", "card": self.held(card)?, "to": to}))])
    }

    /// Unless the player says, a card lies as the pile does, and a deck lies face down.
    pub(super) fn discard(
        &self,
        card: &str,
        to: Option<&str>,
        is_up: Option<bool>,
        under: bool,
    ) -> Plan {
        let (from, card) = self.card(card, |it| self.is_mine(it) || it.owner.is_none())?;
        let is_up = is_up.unwrap_or_else(|| match to {
            Some(to) if self.lies_face_down(to) => false,
            _ => card.is_up || self.is_mine(from),
        });
        let card = format!("#{}", card.number);
        Ok(vec![Planned::Cards(
            json!({"what": "discard", "card": card, "faceDown": !is_up, "to": to, "under": under}),
        )])
    }

    pub(super) fn lies_face_down(&self, name: &str) -> bool {
        let pile = self.outlook.piles.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        let is_meant_to = self.table.scenario.piles.get(name).is_some_and(|it| it.face_down);
        pile.and_then(|it| it.cards.first())
            .map_or(is_meant_to || pile.is_some_and(|it| it.is_deck), |top| !top.is_up)
    }

    fn put_anywhere(&self, typed: &str) -> Option<Plan> {
        let (bare, is_up) = face_of(typed);
        let in_a_pile = |word, under| {
            either_side(bare, word, |card, pile| self.discard(card, Some(pile), is_up, under))
        };
        let in_a_cup = || {
            either_side(bare, " in ", |pieces, cup| {
                let cup = self.pile_named(cup).unwrap_or(cup.to_owned());
                Ok(vec![act(Act::Cup { pieces: ids(&self.pieces(pieces)?), cup })])
            })
        };
        let on_a_map = either_side(typed, " at ", |card, place| self.put(card, place));
        let tries = [
            in_a_cup(),
            on_a_map,
            in_a_pile(" under ", true),
            in_a_pile(" on ", false),
            in_a_pile(" in ", false),
        ];
        tries.into_iter().flatten().reduce(Result::or)
    }

    pub(super) fn plan_cards(&self, verb: &str, rest: &str) -> Option<Plan> {
        let play = |card, to: Option<&str>, is_up: Option<bool>| {
            let is_down =
                is_up.map_or(to.is_some_and(|it| self.lies_face_down(it)), |is_up| !is_up);
            Ok(json!({"what": "play", "card": self.held(card)?, "faceDown": is_down, "to": to}))
        };
        let deal = |typed, to: Option<&str>| {
            let (from, count) = counted(typed);
            Ok(
                json!({"what": "deal", "from": from, "count": count, "to": to.map(str::to_lowercase)}),
            )
        };
        let turn_up = |pile, to: Option<&str>| {
            Ok(json!({"what": "turn-up", "pile": pile, "count": 1, "to": to}))
        };
        let shuffle = |pile, with: &[&str]| {
            Ok(json!({"what": "shuffle", "pile": pile, "with": with, "cards": []}))
        };
        let (bare, is_up) = face_of(rest);
        let order: Result<Value, Refusal> = match verb {
            "draw" => {
                let (secretly, typed) =
                    without(rest, "secretly").map_or((false, rest), |it| (true, it));
                let (cup, count) = counted(typed);
                match self.draw_pieces(cup, count, secretly) {
                    None => deal(typed, None),
                    drawn => return drawn,
                }
            }
            "deal" => either_side(rest, " to ", |pile, seat| deal(pile, Some(seat)))?,
            "play" => play(bare, None, is_up).or_else(|it| {
                either_side(bare, " to ", |card, to| play(card, Some(to), is_up)).unwrap_or(Err(it))
            }),
            "discard" => {
                let elsewhere = || {
                    either_side(bare, " to ", |card, to| self.discard(card, Some(to), is_up, false))
                };
                return Some(
                    self.discard(bare, None, is_up, false)
                        .or_else(|it| elsewhere().unwrap_or(Err(it))),
                );
            }
            "give" => either_side(rest, " to ", |card, to| {
                Ok(json!({"what": "give", "card": self.held(card)?, "to": to.to_lowercase()}))
            })?,
            "take" => {
                match (self.card(rest, |pile| pile.owner.is_none()), rest.rsplit_once(" from ")) {
                    (Ok((_, it)), _) => {
                        Ok(json!({"what": "take", "card": format!("#{}", it.number)}))
                    }
                    (_, Some((card, pile))) => {
                        Ok(json!({"what": "take", "card": card, "from": pile}))
                    }
                    (Err(refusal), _) => {
                        Err(refusal.hint("To search a pile that lies face down, add `from PILE`."))
                    }
                }
            }
            "turn-up" => either_side(rest, " to ", |pile, to| turn_up(pile, Some(to)))
                .unwrap_or_else(|| turn_up(rest, None)),
            "turn-over" => return Some(self.turn_over(rest)),
            "shuffle" => either_side(rest, " with ", |pile, with| {
                shuffle(pile, &Vec::from_iter(with.split(',').map(str::trim)))
            })
            .unwrap_or_else(|| shuffle(rest, &[])),
            "put" => return self.put_anywhere(rest),
            _ => return None,
        };
        Some(order.map(|order| vec![Planned::Cards(order)]))
    }
}
