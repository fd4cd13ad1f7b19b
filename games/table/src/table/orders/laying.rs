//! Putting cards on the maps, and handling them there.

use pbem_ruleset::deck::{ON_MAP, ON_MAP_DOWN, TOKENS, is_on_a_map};
use pbem_ruleset::{CardView, PileView, Planned, Refusal};
use serde_json::json;

use super::cards::face_of;
use super::changes::{Turning, face_named};
use super::moving::Goal;
use super::names::either_side;
use super::typed::act;
use super::{Plan, Player};
use crate::table::rules::{Act, CardChange};
use crate::table::scenario::Spot;
use crate::table::state::{LaidCard, card_unit};

/// Where a card goes in revision 1 when it becomes a piece.
const ON_TABLE: &str = "on-table";

impl<'a> Player<'a> {
    pub(super) fn laid_card(&self, typed: &str) -> Option<LaidCard<'a>> {
        let mut laid = self.table.cards_on_maps(self.outlook).into_iter();
        if let Ok((_, card)) = self.card(typed, |pile| is_on_a_map(&pile.name)) {
            return laid.find(|it| it.card.number == card.number);
        }
        let (name, place) = typed.rsplit_once(" at ")?;
        let (name, stack) = (name.to_lowercase(), self.table.stack_at(self.place(place).ok()?));
        let is_called =
            |it: &CardView| it.name.as_ref().is_some_and(|it| it.to_lowercase().starts_with(&name));
        laid.rfind(|it| is_called(it.card) && self.table.stack_at(it.spot) == stack)
    }

    /// An order for pieces that names a card instead.
    pub(super) fn plan_laid_card(&self, verb: &str, rest: &str) -> Option<Plan> {
        let change = |laid: LaidCard, change| {
            Some(Ok(vec![act(Act::Card(CardChange { card: laid.card.number, ..change }))]))
        };
        let showing = |laid: LaidCard| self.table.card_showing(laid.card, self.outlook);
        let faced = |laid: LaidCard, (place, face): (usize, u8)| {
            let mut faces = showing(laid)?.faces;
            faces[place] = face;
            change(laid, CardChange { faces: Some(faces), ..CardChange::default() })
        };
        let split = |word| {
            either_side(rest, word, |card, more| {
                Ok((self.laid_card(card).ok_or(Refusal::new(""))?, more))
            })?
            .ok()
        };
        match verb {
            "move" => split(" to ").map(|(laid, place)| self.put(&card_unit(laid.card), place)),
            "remove" => {
                self.laid_card(rest).map(|it| self.discard(&card_unit(it.card), None, None, false))
            }
            "turn" => {
                let (card, turning) = Turning::read(rest)?;
                let laid = self.laid_card(card)?;
                change(
                    laid,
                    CardChange {
                        facing: Some(turning.of(laid.state.facing, Some(4))),
                        ..CardChange::default()
                    },
                )
            }
            "flip" => {
                let laid = self.laid_card(rest)?;
                let steps = showing(laid).filter(|_| laid.card.is_up).map(|it| {
                    let place = it.counter.flips();
                    (place, it.faces[place], it.counter.layers[place].faces.len() as u8)
                });
                match steps {
                    Some((place, face, faces)) if faces > 1 => {
                        faced(laid, (place, face % faces + 1))
                    }
                    _ => Some(self.turn_over(rest)),
                }
            }
            "face" => {
                let (laid, face) = split(" to ").filter(|(laid, _)| laid.card.is_up)?;
                face_named(face, showing(laid)?.counter)
                    .map_or_else(|it| Some(Err(it)), |it| faced(laid, it))
            }
            _ => None,
        }
    }

    pub(super) fn turn_over(&self, typed: &str) -> Plan {
        let (pile, card) = self.card(typed, |pile| is_on_a_map(&pile.name))?;
        let spot = self.table.now.cards.each.get(&card.number).and_then(|it| it.spot);
        self.lay(
            pile,
            card,
            spot.ok_or_else(|| Refusal::new("put it on a map first"))?,
            !card.is_up,
        )
    }

    /// `place` may end in `face up` or `face down`. Otherwise a card from the hand is played, and any
    /// other stays as it lies.
    pub(super) fn put(&self, card: &str, place: &str) -> Plan {
        let (pile, card) =
            self.card(card, |it| self.is_mine(it) || it.owner.is_none() && it.name != ON_TABLE)?;
        let (place, is_up) = face_of(place);
        match self.goal(place)? {
            Goal::Pile(to) => self.discard(&card_unit(card), Some(&to), is_up, false),
            Goal::Spot(to) if self.table.revision == 1 => self.make_a_piece(pile, card, to),
            Goal::Spot(to) if self.is_private(to)? => {
                Err(Refusal::new("everyone would see a card that lay there")
                    .hint("Keep it in your hand."))
            }
            Goal::Spot(to) => {
                self.lay(pile, card, to, is_up.unwrap_or(card.is_up || self.is_mine(pile)))
            }
        }
    }

    fn lay(&self, pile: &PileView, card: &CardView, to: Spot, is_up: bool) -> Plan {
        if let Some(piece) = self.table.tied_to(card).filter(|_| is_up) {
            return Ok(self
                .played(pile, card, TOKENS)
                .chain([act(Act::Move { pieces: vec![piece], to })])
                .collect());
        }
        let (goal, number) =
            (if is_up { ON_MAP } else { ON_MAP_DOWN }, format!("#{}", card.number));
        let is_top = pile.cards.first().is_some_and(|it| it.number == card.number);
        let dealt = if pile.name == goal {
            None
        } else if self.is_mine(pile) {
            Some(json!({"what": "play", "card": number, "faceDown": !is_up, "to": goal}))
        } else if is_up && is_top && !is_on_a_map(&pile.name) {
            // From the top, it is a usual draw.
            Some(json!({"what": "turn-up", "pile": pile.name, "count": 1, "to": goal}))
        } else {
            Some(json!({"what": "discard", "card": number, "faceDown": !is_up, "to": goal}))
        };
        let is_there =
            self.table.now.cards.each.get(&card.number).is_some_and(|it| it.spot == Some(to));
        let placed =
            act(Act::Card(CardChange { card: card.number, to: Some(to), ..CardChange::default() }));
        let placed = (!is_there || dealt.is_none()).then_some(placed);
        Ok(dealt.map(Planned::Cards).into_iter().chain(placed).collect())
    }

    /// Face up from the player's hand, which proves what it is.
    fn played(
        &self,
        pile: &PileView,
        card: &CardView,
        to: &str,
    ) -> impl Iterator<Item = Planned> + use<> {
        let card = format!("#{}", card.number);
        let taken = (!self.is_mine(pile)).then(|| json!({"what": "take", "card": card}));
        let played = json!({"what": "play", "card": card, "faceDown": false, "to": to});
        taken.into_iter().chain([played]).map(Planned::Cards)
    }

    fn make_a_piece(&self, pile: &PileView, card: &CardView, to: Spot) -> Plan {
        let listed = self.table.counter_of(card).map(|it| format!("t{it}")).or(card.name.clone());
        let (counter, _) = listed.and_then(|it| self.counter(&it).ok()).ok_or_else(|| {
            Refusal::new("that card cannot be read yet, or the scenario has no counter for it")
        })?;
        Ok(self
            .played(pile, card, ON_TABLE)
            .chain([act(Act::Place { counter, to, tag: String::new() })])
            .collect())
    }
}
