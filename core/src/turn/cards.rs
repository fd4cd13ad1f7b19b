//! What a player does with cards, as deals.

use std::fmt;

use pbem_ruleset::{CardView, Line, advice, prose};
use serde::{Deserialize, Serialize};

use super::Turn;
use super::draft::Step;
use crate::format::body::{Body, Roll};
use crate::format::cards::{Deal, Route};
use crate::game::decks::{DISCARD, FACE_DOWN, allowance_words, hand_of};
use crate::{Hint, Refusal};

/// A card goes by its name, the start of that, or `#` and its number.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(tag = "what", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[doc(hidden)]
pub enum CardOrder {
    /// From the top of a pile, to a seat or else to the player.
    Deal {
        from: String,
        count: usize,
        to: Option<String>,
    },
    Play {
        card: String,
        face_down: bool,
        to: Option<String>,
    },
    /// From the player's hand, or from any pile.
    Discard {
        card: String,
        face_down: bool,
        to: Option<String>,
        /// Whether it goes to the bottom.
        #[serde(default)]
        #[cfg_attr(feature = "page-types", ts(as = "Option<bool>", optional))]
        under: bool,
    },
    Give {
        card: String,
        to: String,
    },
    /// To one seat, or else to all.
    Show {
        card: String,
        to: Option<String>,
    },
    /// Into the player's hand. If he cannot see it in `from`, he searches that pile for it.
    Take {
        card: String,
        from: Option<String>,
    },
    /// From a seat's hand or a pile, into the player's hand or else face up onto `to`.
    TakeAtRandom {
        from: String,
        to: Option<String>,
    },
    /// From the top of a deck onto `to`. In any other pile, all that lies face down.
    TurnUp {
        pile: String,
        count: Option<usize>,
        to: Option<String>,
    },
    Shuffle {
        pile: String,
        with: Vec<String>,
        cards: Vec<String>,
    },
    /// Grants the requests that have any of these cards, or else all.
    Unlock {
        #[serde(default)]
        cards: Vec<usize>,
    },
    /// Likewise refuses them, and says so.
    Refuse {
        #[serde(default)]
        cards: Vec<usize>,
    },
    /// Makes so many cards a turn the usual draw from a pile as it now is, and says so.
    Allow {
        pile: String,
        count: usize,
    },
}

/// Much as it is typed.
impl fmt::Display for CardOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Deal { from, count, to: None } => write!(f, "draw {from} {count}"),
            Self::Deal { from, count, to: Some(to) } => write!(f, "deal {from} {count} --to {to}"),
            Self::Play { card, .. } => write!(f, "play {card:.60}"),
            Self::Discard { card, .. } => write!(f, "discard {card:.60}"),
            Self::Give { card, to } => write!(f, "give {card:.60} --to {to}"),
            Self::Show { card, .. } => write!(f, "show-card {card:.60}"),
            Self::Take { card, .. } => write!(f, "take {card:.60}"),
            Self::TakeAtRandom { from, .. } => write!(f, "take --random {from}"),
            Self::TurnUp { pile, .. } => write!(f, "turn-up {pile}"),
            Self::Shuffle { pile, .. } => write!(f, "shuffle {pile}"),
            Self::Unlock { .. } => f.write_str("unlock"),
            Self::Refuse { .. } => f.write_str("refuse"),
            Self::Allow { pile, count } => write!(f, "allow {pile} {count}"),
        }
    }
}

impl Turn {
    #[doc(hidden)]
    pub fn cards(&mut self, order: CardOrder) -> Result<(), Refusal> {
        match order {
            CardOrder::Unlock { cards } => self.take(Step::Unlock { cards: self.granted(&cards)? }),
            order => self.take(Step::Cards { order }),
        }
    }

    pub(super) fn write_cards(&mut self, order: CardOrder) -> Result<(), Refusal> {
        if !self.game.has_cards() {
            return Err(Refusal::new("this game has no cards")
                .hint("A scenario file gives them, under `[decks.NAME]`."));
        }
        match order {
            CardOrder::Unlock { .. } => {}
            CardOrder::Refuse { .. } | CardOrder::Allow { .. } if self.aside.is_some() => {
                return Err(Refusal::new("that is said in the log, so it must wait for your move")
                    .hint("Until then, what you are asked to unlock stays locked."));
            }
            _ => self.check_free_hand("deals")?,
        }
        let hand = hand_of(self.game.seats.name(self.me));
        match order {
            CardOrder::Deal { from, count, to } => {
                let route = Route {
                    from: self.pile_named(&from)?,
                    to: to.map_or(hand, |to| hand_of(&to)),
                    up: false,
                };
                self.write(Body::Deal(Deal { route, count: Some(count), ..Deal::default() }))
            }
            CardOrder::Play { card, face_down, to } => {
                let (_, found) = self.card_named(&card, std::slice::from_ref(&hand))?;
                let usual = if face_down { FACE_DOWN } else { self.discard_for(&found) };
                self.lay(
                    &card,
                    Route { from: hand, to: self.goal(to, usual)?, up: !face_down },
                    true,
                )
            }
            CardOrder::Discard { card, face_down, to, under } => {
                let held = self.card_named(&card, std::slice::from_ref(&hand));
                let (from, found) = held.or_else(|refusal| {
                    self.card_named(&card, &self.table_piles()).map_err(|_| refusal)
                })?;
                let to = self.goal(to, self.discard_for(&found))?;
                let route = Route { from, to: to.clone(), up: !face_down };
                match route.from == hand {
                    true => self.lay(&card, route, false)?,
                    false => self.write_deal(route, vec![found.number])?,
                }
                if under { self.sink_top_card(to) } else { Ok(()) }
            }
            CardOrder::Give { card, to } => {
                let to = hand_of(self.game.seats.name(self.other_seat(&to)?));
                self.lay(&card, Route { from: hand, to, up: false }, false)
            }
            CardOrder::Show { card, to: None } => {
                self.lay(&card, Route { from: hand.clone(), to: hand, up: true }, false)
            }
            CardOrder::Show { card, to: Some(to) } => self.show_card(&card, hand, &to),
            CardOrder::Take { card, from } => {
                let from = from.map(|it| self.pile_named(&it)).transpose()?;
                let piles = from.clone().map_or_else(|| self.table_piles(), |it| vec![it]);
                match (self.card_named(&card, &piles), from) {
                    (Ok((from, card)), _) => {
                        self.write_deal(Route { from, to: hand, up: false }, vec![card.number])
                    }
                    (Err(_), Some(pile)) if self.has_unread_cards(&pile) => {
                        self.search(pile, &card)
                    }
                    (Err(refusal), _) => Err(refusal),
                }
            }
            CardOrder::TakeAtRandom { from, to } => self.take_at_random(&from, to, hand),
            CardOrder::TurnUp { pile, count, to } => {
                self.turn_up(self.pile_named(&pile)?, count, to)
            }
            CardOrder::Shuffle { pile, with, cards } => {
                // A pile that has yet to be made can be made of others.
                let is_made = !with.is_empty() || !cards.is_empty();
                let pile =
                    if is_made { self.goal(Some(pile), "")? } else { self.pile_named(&pile)? };
                self.gather(pile, &with, &cards, hand)
            }
            CardOrder::Unlock { cards } => self.write_unlocks(&self.granted(&cards)?),
            CardOrder::Refuse { cards } => self.write_refusal(&cards),
            CardOrder::Allow { pile, count } => {
                self.declare(allowance_words(&self.pile_named(&pile)?, count))
            }
        }
    }

    pub(super) fn write_deal(&mut self, route: Route, cards: Vec<usize>) -> Result<(), Refusal> {
        self.write(Body::Deal(Deal { route, cards: Some(cards), ..Deal::default() }))
    }

    /// Its deck's own discard pile, where the scenario gives one.
    fn discard_for(&self, card: &CardView) -> &str {
        let deck = card.face.and_then(|face| self.game.pack.deck_of(face));
        deck.and_then(|deck| self.game.position.rules.discard_pile(deck)).unwrap_or(DISCARD)
    }

    /// A deal only ever goes on top, so the rest of the pile is dealt back over it.
    fn sink_top_card(&mut self, pile: String) -> Result<(), Refusal> {
        let rest = &self.game.decks.layout.cards_in(&pile)[1..];
        let (up, cards) =
            (rest.iter().all(|it| it.is_up), Vec::from_iter(rest.iter().map(|it| it.card)));
        match cards.is_empty() {
            true => Ok(()),
            false => self.write_deal(Route { from: pile.clone(), to: pile, up }, cards),
        }
    }

    /// Moves a card from the player's hand.
    fn lay(&mut self, typed: &str, route: Route, play: bool) -> Result<(), Refusal> {
        let card = self.card_named(typed, std::slice::from_ref(&route.from))?.1.number;
        let lacking = self.game.decks.lacking(card).into_iter().filter(|_| route.up);
        let unlocks: Option<_> = lacking.map(|seat| self.unlock_of(card, seat)).collect();
        let unlocks = unlocks
            .ok_or_else(|| Refusal::new("the others have yet to unlock that card for you"))?;
        self.write(Body::Deal(Deal { route, count: None, cards: Some(vec![card]), play, unlocks }))
    }

    fn show_card(&mut self, typed: &str, hand: String, to: &str) -> Result<(), Refusal> {
        let (card, seat) = (self.card_named(typed, &[hand])?.1.number, self.other_seat(to)?);
        if self.game.decks.lacking(card).is_empty() || self.game.decks.has_last_unlock(card, seat) {
            return Err(Refusal::new(format!("{to} can read that card already")));
        }
        match self.seal_last_unlock(card, seat)? {
            true => Ok(()),
            false => Err(Refusal::new("the others have yet to unlock that card for you")),
        }
    }

    fn take_at_random(
        &mut self,
        from: &str,
        to: Option<String>,
        hand: String,
    ) -> Result<(), Refusal> {
        self.game.check_asker(self.me)?;
        let (purpose, from) = match self.game.seat(&from.to_lowercase()) {
            Some(seat) => (format!("random card from {}", seat.name), hand_of(&seat.name)),
            None => (format!("random card from {from}"), self.pile_named(from)?),
        };
        let route = Route {
            from,
            up: to.is_some(),
            to: if to.is_some() { self.goal(to, "")? } else { hand },
        };
        self.check_cards_have_come(&route.from)?;
        if route.from == route.to {
            return Err(Refusal::new("that card would go back where it came from")
                .hint("Name another player, or a pile for it to go to."));
        }
        self.lines.push(Line::new(format!(
            "{} will roll for a {purpose}.",
            self.game.seats[self.me].typed_name()
        )));
        self.ask_for(vec![Roll { purpose, count: 1, take: Some(route), ..Roll::default() }])
    }

    fn turn_up(
        &mut self,
        from: String,
        count: Option<usize>,
        to: Option<String>,
    ) -> Result<(), Refusal> {
        if count.is_some() || self.game.pack.decks.contains_key(&from) {
            let usual = self.game.position.rules.discard_pile(&from).unwrap_or(DISCARD);
            let route = Route { to: self.goal(to, usual)?, from, up: true };
            return self.write(Body::Deal(Deal {
                route,
                count: count.or(Some(1)),
                ..Deal::default()
            }));
        }
        let down = self.game.decks.layout.cards_in(&from).iter().filter(|lying| !lying.is_up);
        let cards: Vec<_> = down.map(|lying| lying.card).collect();
        if cards.is_empty() {
            return Err(Refusal::new(format!("nothing lies face down in {from}")));
        }
        self.write_deal(Route { to: self.goal(to, &from)?, from, up: true }, cards)
    }

    fn gather(
        &mut self,
        pile: String,
        with: &[String],
        cards: &[String],
        hand: String,
    ) -> Result<(), Refusal> {
        for typed in cards {
            let others = self.table_piles().into_iter().filter(|other| *other != pile);
            let (from, card) =
                self.card_named(typed, &others.chain([hand.clone()]).collect::<Vec<_>>())?;
            self.write_deal(Route { from, to: pile.clone(), up: false }, vec![card.number])?;
        }
        for other in with {
            let from = self.pile_named(other)?;
            let cards = self.game.decks.layout.cards_in(&from).iter().map(|it| it.card).collect();
            self.write_deal(Route { from, to: pile.clone(), up: false }, cards)?;
        }
        self.write_shuffle(pile)
    }

    fn other_seat(&self, name: &str) -> Result<usize, Refusal> {
        let seat = Some(self.game.seats.present(name)?).filter(|&seat| seat != self.me);
        seat.ok_or_else(|| Refusal::new("that is your own seat"))
    }

    /// All but the hands of those who are playing.
    fn table_piles(&self) -> Vec<String> {
        let is_held = |pile: &String| {
            self.game.seats.playing().any(|seat| hand_of(self.game.seats.name(seat)) == *pile)
        };
        self.game.decks.layout.piles.keys().filter(|pile| !is_held(pile)).cloned().collect()
    }

    /// The hand of a seat that has left goes by that seat's name.
    fn pile_named(&self, typed: &str) -> Result<String, Refusal> {
        let piles = self.table_piles();
        let named = piles.iter().find(|pile| *pile == typed);
        let alike =
            piles.iter().find(|pile| pile.trim_start_matches('@').eq_ignore_ascii_case(typed));
        named.or(alike).cloned().ok_or_else(|| {
            Refusal::new(format!("there is no pile called `{typed:.64}`"))
                .hint(format!("The piles are {}.", prose::list(&piles)))
        })
    }

    /// A pile that is there, or a new one.
    fn goal(&self, typed: Option<String>, usual: &str) -> Result<String, Refusal> {
        let typed = typed.unwrap_or(usual.to_owned());
        match self.pile_named(&typed) {
            Err(_) if self.game.seat(&typed.to_lowercase()).is_some() => {
                Err(Refusal::new(format!("{typed} is a seat, and not a pile"))
                    .hint("A card can be given to a seat."))
            }
            found => Ok(found.unwrap_or(typed)),
        }
    }

    /// A card and its pile, among those that the player can read there.
    fn card_named(&self, typed: &str, piles: &[String]) -> Result<(String, CardView), Refusal> {
        let views: Vec<_> =
            piles.iter().map(|pile| self.game.pile_for(pile, &self.viewer)).collect();
        let cards =
            || views.iter().flat_map(|pile| pile.cards.iter().map(move |card| (pile, card)));
        let wanted = typed.trim().to_lowercase();
        let name_of = |card: &CardView| card.name.as_deref().map(str::to_lowercase);
        let numbered = cards().find(|(_, card)| wanted == format!("#{}", card.number));
        let named = cards().find(|(_, card)| name_of(card).as_ref() == Some(&wanted));
        let begun: Vec<_> = cards()
            .filter(|(_, card)| name_of(card).is_some_and(|it| it.starts_with(&wanted)))
            .collect();
        let is_clear =
            !wanted.is_empty() && begun.iter().all(|(_, card)| card.name == begun[0].1.name);
        let found = numbered.or(named).or(begun.first().copied().filter(|_| is_clear));
        found.map(|(pile, card)| (pile.name.clone(), card.clone())).ok_or_else(|| {
            let place = if let [only] = &views[..]
                && only.owner.is_some()
            {
                "your hand has"
            } else {
                "you can see"
            };
            let how_many = if begun.is_empty() { "no card" } else { "more than one card" };
            Refusal::new(format!("{place} {how_many} called \"{typed:.80}\""))
                .hint(advice!(Hint::ListCards, " shows the cards that you can read."))
        })
    }
}
