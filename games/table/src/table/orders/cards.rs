//! Orders for the cards that lie on the table. The engine deals them, as it does at the open table.

use pbem_ruleset::pointing::Menu;
use pbem_ruleset::{CardView, Choice, PileView, Planned, Refusal};
use serde_json::{Value, json};

use super::Player;
use super::names::{either_side, numbered};
use super::typed::act;
use crate::table::rules::Act;
use crate::table::state::Laid;

/// Where a card goes when it becomes a piece.
const ON_TABLE: &str = "on-table";

pub const FORMS: [(&str, &str); 8] = [
    ("draw PILE", "into your hand; add a number for more"),
    ("deal PILE to SEAT", "likewise, into another's"),
    ("play CARD", "face up; add `to PILE` to say where"),
    ("give CARD to SEAT", "from your hand"),
    ("take CARD", "one that lies face up, into your hand"),
    ("put CARD at PLACE", "make a piece of it, as with a counter from a cup"),
    ("turn-up PILE", "its top card; add `to PILE` to say where"),
    ("shuffle PILE", "add `with PILE` to put that one in first"),
];

/// "deck 3" is three from the deck.
fn counted(typed: &str) -> (&str, usize) {
    let split = typed.rsplit_once(' ').and_then(|(pile, count)| Some((pile, count.parse().ok()?)));
    split.unwrap_or((typed, 1))
}

impl<'a> Player<'a> {
    fn is_mine(&self, pile: &PileView) -> bool {
        pile.owner.as_deref() == Some(self.table.name_of(self.seat))
    }

    pub(super) fn may_lift(&self, laid: &Laid) -> bool {
        laid.card.is_some() && laid.pile.is_some_and(|it| it.owner.is_none() || self.is_mine(it))
    }

    /// `c12`, or a name or the start of one, in the piles that are `wanted`.
    fn card(
        &self,
        typed: &str,
        wanted: impl Fn(&PileView) -> bool,
    ) -> Result<(&'a PileView, &'a CardView), Refusal> {
        let piles = || self.outlook.piles.iter().filter(|pile| wanted(pile));
        let cards = || piles().flat_map(|pile| pile.cards.iter().map(move |card| (pile, card)));
        let (name, lower) =
            (|card: &CardView| card.name.as_deref().map(str::to_lowercase), typed.to_lowercase());
        let exact = cards().find(|(_, it)| {
            numbered(typed, "c") == Some(it.number) || name(it).as_ref() == Some(&lower)
        });
        let begun: Vec<_> =
            cards().filter(|(_, it)| name(it).is_some_and(|it| it.starts_with(&lower))).collect();
        let only = begun.first().filter(|first| begun.iter().all(|it| it.1.name == first.1.name));
        let how_many = if begun.is_empty() { "no card" } else { "more than one card" };
        exact.or(only.copied()).ok_or_else(|| {
            Refusal::new(format!("you have {how_many} called `{typed:.64}` to do that with"))
        })
    }

    pub(super) fn plan_cards(
        &self,
        verb: &str,
        rest: &str,
    ) -> Option<Result<Vec<Planned>, Refusal>> {
        let held = |typed| {
            Ok::<_, Refusal>(format!("#{}", self.card(typed, |pile| self.is_mine(pile))?.1.number))
        };
        let play = |card, to: Option<&str>| {
            Ok(json!({"what": "play", "card": held(card)?, "faceDown": false, "to": to}))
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
        let order: Result<Value, Refusal> = match verb {
            "draw" => deal(rest, None),
            "deal" => either_side(rest, " to ", |pile, seat| deal(pile, Some(seat)))?,
            "play" => play(rest, None).or_else(|it| {
                either_side(rest, " to ", |card, to| play(card, Some(to))).unwrap_or(Err(it))
            }),
            "give" => either_side(rest, " to ", |card, to| {
                Ok(json!({"what": "give", "card": held(card)?, "to": to.to_lowercase()}))
            })?,
            "take" => self
                .card(rest, |pile| pile.owner.is_none())
                .map(|(_, it)| json!({"what": "take", "card": format!("#{}", it.number)})),
            "turn-up" => either_side(rest, " to ", |pile, to| turn_up(pile, Some(to)))
                .unwrap_or_else(|| turn_up(rest, None)),
            "shuffle" => either_side(rest, " with ", |pile, with| shuffle(pile, &[with]))
                .unwrap_or_else(|| shuffle(rest, &[])),
            "put" => return either_side(rest, " at ", |card, place| self.put(card, place)),
            _ => return None,
        };
        Some(order.map(|order| vec![Planned::Cards(order)]))
    }

    fn put(&self, card: &str, place: &str) -> Result<Vec<Planned>, Refusal> {
        let (pile, card) =
            self.card(card, |it| self.is_mine(it) || it.owner.is_none() && it.name != ON_TABLE)?;
        let counter =
            self.table.counter_of(card).or_else(|| self.counter(card.name.as_ref()?).ok());
        let counter = counter.ok_or_else(|| {
            Refusal::new("that card cannot be read yet, or the scenario has no counter for it")
        })?;
        let card = format!("#{}", card.number);
        let taken = (!self.is_mine(pile)).then(|| json!({"what": "take", "card": card}));
        let played = json!({"what": "play", "card": card, "faceDown": false, "to": ON_TABLE});
        let cards = taken.into_iter().chain([played]).map(Planned::Cards);
        Ok(cards.chain([act(Act::Place { counter, to: self.place(place)? })]).collect())
    }

    pub(super) fn card_menus(&self, laid: &Laid, all: &[Laid]) -> Vec<Menu> {
        let (Some(pile), Some(card)) = (laid.pile.filter(|_| self.may_lift(laid)), laid.card)
        else {
            return Vec::new();
        };
        let (name, unit) = (&pile.name, format!("c{}", card.number));
        let others = self.table.players.iter().filter(|it| it.seat != self.seat).map(|it| &it.name);
        let piles = all.iter().filter(|it| it.owner().is_none() && it.name != name);
        if self.is_mine(pile) {
            let give = others.map(|seat| {
                Choice::new(format!("give {unit} to {seat}"), format!("give it to {seat}"))
            });
            let to = piles.map(|it| Choice::new(format!("play {unit} to {}", it.name), it.name));
            let first = [Choice::new(format!("play {unit}"), "play it")].into_iter().chain(give);
            return vec![
                Menu::new("", first.collect()),
                Menu::new("Play it to a pile", to.collect()),
            ];
        }
        let mut first = vec![
            Choice::new(format!("draw {name}"), "draw a card"),
            Choice::new(format!("turn-up {name}"), "turn up its top card"),
            Choice::new(format!("shuffle {name}"), "shuffle it"),
        ];
        first.extend(others.map(|seat| {
            Choice::new(format!("deal {name} to {seat}"), format!("deal a card to {seat}"))
        }));
        let several = (2..=pile.cards.len().min(10))
            .map(|it| Choice::new(format!("draw {name} {it}"), format!("draw {it}")));
        let readable = pile
            .cards
            .iter()
            .filter_map(|it| Some(Choice::new(format!("take c{}", it.number), it.name.clone()?)));
        let into = piles.map(|it| Choice::new(format!("shuffle {} with {name}", it.name), it.name));
        let menus = [
            ("Draw several", several.collect()),
            ("Take a card", readable.collect()),
            ("Shuffle it into", into.collect()),
        ];
        [("", first)]
            .into_iter()
            .chain(menus)
            .map(|(title, choices)| Menu::new(title, choices))
            .collect()
    }
}
