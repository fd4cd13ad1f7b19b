//! The deals and shuffles that would put the cards where a changed stage has them.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::deck::{ON_MAP, ON_MAP_DOWN};
use pbem_ruleset::{PileView, Planned, Refusal};
use serde_json::json;

use super::Player;
use super::enacting::changed_values;
use super::typed::act;
use crate::table::rules::{Act, CardChange};
use crate::table::scenario::stage::{Cover, Lies, Outcome, Sight, Stage, Thing, Unit};
use crate::table::state::hand_window;

/// Where a card goes that a module deletes.
const REMOVED: &str = "removed";

/// The pile that cards come from, the one that they go to, and whether they go face up.
type Route<'a> = (&'a PileView, String, bool);

impl<'a> Player<'a> {
    /// The deals, and then the acts that say how the cards lie.
    pub(super) fn enact_cards(
        &self,
        before: &Stage,
        after: &Stage,
        outcome: &Outcome,
    ) -> Result<(Vec<Planned>, Vec<Planned>), Refusal> {
        let pairs = before.things.iter().zip(&after.things);
        let pairs = pairs.filter(|(was, now)| was != now && was.sight != Sight::Theirs);
        let mut cards = Vec::from_iter(pairs.filter_map(|(was, now)| match was.unit {
            Unit::Card(number) => Some((number, was, now)),
            _ => None,
        }));
        cards.sort_by_key(|it| it.2.height);
        let piles = self.outlook.piles.iter();
        let piles = BTreeMap::from_iter(
            piles.flat_map(|pile| pile.cards.iter().map(move |it| (it.number, pile))),
        );
        let (mut moves, mut draws, mut acts) = (Vec::new(), Vec::new(), Vec::new());
        for (number, was, now) in cards {
            let (from, (mut to, mut is_up)) = (piles[&number], self.pile_for(was, now)?);
            let shuffled = now.shuffled_in.as_ref().or(from.is_shuffling.then_some(&from.name));
            if let Some(pile) = shuffled {
                if matches!(now.lies, Lies::At(_)) {
                    return Err(Refusal::new(format!(
                        "it lays out a card of {pile}, which the others have yet to shuffle"
                    ))
                    .hint("Send your turn, and give it in the next."));
                }
                draws.extend((to != *pile).then(|| (pile.clone(), to.clone(), is_up)));
                (to, is_up) = (pile.clone(), false);
            }
            let is_turned = is_up != (was.cover == Cover::Open) && !to.starts_with('@');
            if to != from.name || is_turned {
                moves.push(((from, to.clone(), is_up), (number, was.sight == Sight::Unread)));
            }
            if shuffled.is_none() && !outcome.shuffles.contains(&to) {
                acts.extend(change_of(number, was, now));
            }
        }
        let (mut deals, mut dealt) = (Vec::new(), BTreeSet::new());
        for run in
            moves.chunk_by(|a, b| (&a.0.0.name, &a.0.1, a.0.2) == (&b.0.0.name, &b.0.1, b.0.2))
        {
            let cards = Vec::from_iter(run.iter().map(|it| it.1.0));
            let top = run[0]
                .0
                .0
                .cards
                .iter()
                .filter(|it| !dealt.contains(&it.number))
                .map(|it| it.number);
            // From the top, it may be a usual draw, which needs nobody's leave.
            let is_a_draw = run.iter().all(|it| it.1.1)
                && top.take(cards.len()).eq(cards.iter().copied())
                && moves.iter().all(|it| it.0.1 != run[0].0.0.name);
            dealt.extend(cards.iter().copied());
            self.deal(&run[0].0, cards, is_a_draw, &mut deals);
        }
        let has_cards = |pile: &&String| {
            let is_in = |it: &&Thing| {
                it.shuffled_in.as_ref() == Some(pile) || it.lies == Lies::InPile((*pile).clone())
            };
            after.things.iter().filter(|it| matches!(it.unit, Unit::Card(_))).filter(is_in).count()
                > 1
        };
        let shuffle = |pile| {
            Planned::Cards(json!({"what": "shuffle", "pile": pile, "with": [], "cards": []}))
        };
        deals.extend(outcome.shuffles.iter().filter(has_cards).map(shuffle));
        deals.extend(draws.chunk_by(|a, b| a == b).map(|run| {
            let (from, to, is_up) = &run[0];
            Planned::Deal(json!({"from": from, "to": to, "up": is_up, "count": run.len()}))
        }));
        Ok((deals, acts))
    }

    /// And whether it lies face up there.
    fn pile_for(&self, was: &Thing, now: &Thing) -> Result<(String, bool), Refusal> {
        let is_up = now.cover == Cover::Open;
        Ok(match &now.lies {
            Lies::At(_) => (if is_up { ON_MAP } else { ON_MAP_DOWN }.to_owned(), is_up),
            Lies::InPile(pile) => (pile.clone(), is_up),
            Lies::Gone => (REMOVED.to_owned(), was.cover == Cover::Open),
            Lies::InHand(side) => {
                let players =
                    self.table.players.iter().filter(|it| self.table.role_of(&it.side) == side);
                let holder = players.min_by_key(|it| it.seat != self.seat).ok_or_else(|| {
                    Refusal::new(format!("it puts a card in the hand of {side}, whom nobody plays"))
                })?;
                (hand_window(&holder.name), false)
            }
        })
    }

    /// The last of the cards ends on top.
    fn deal(
        &self,
        (from, to, is_up): &Route,
        mut cards: Vec<usize>,
        is_a_draw: bool,
        deals: &mut Vec<Planned>,
    ) {
        if self.is_mine(from) {
            deals.extend(cards.into_iter().map(|it| format!("#{it}")).map(|card| {
                Planned::Cards(match to.strip_prefix('@') {
                    Some(seat) => json!({"what": "give", "card": card, "to": seat}),
                    None => json!({"what": if *is_up { "play" } else { "discard" }, "card": card, "faceDown": !is_up, "to": to}),
                })
            }));
            return;
        }
        let mut deal = json!({"from": from.name, "to": to, "up": is_up});
        cards.reverse();
        match is_a_draw {
            true => deal["count"] = json!(cards.len()),
            false => deal["cards"] = json!(cards),
        }
        deals.push(Planned::Deal(deal));
    }
}

fn change_of(card: usize, was: &Thing, now: &Thing) -> Option<Planned> {
    let to = match now.lies {
        Lies::At(spot) if was.lies != now.lies => Some(spot),
        _ => None,
    };
    let facing = Some(now.facing.rem_euclid(360)).filter(|&it| it != was.facing);
    let faces = Some(now.faces.clone()).filter(|it| *it != was.faces && !it.is_empty());
    let values = changed_values(&was.values, &now.values);
    (to.is_some() || facing.is_some() || faces.is_some() || !values.is_empty())
        .then(|| act(Act::Card(CardChange { card, to, facing, faces, values })))
}
