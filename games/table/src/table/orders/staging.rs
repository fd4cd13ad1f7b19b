//! Setting the stage: every piece and card as the player knows it.

use std::any::Any;
use std::collections::BTreeMap;

use pbem_ruleset::deck::{TOKENS, is_on_a_map};
use pbem_ruleset::{CardView, Outlook, PileView, Ruleset};

use super::Player;
use crate::table::scenario::stage::{Cover, Lies, Sight, Stage, Thing, Unit};
use crate::table::state::{Seen, Table};

fn piece(seen: &Seen, is_mine: bool) -> Thing {
    let (sight, cover) = match seen.block {
        None => (Sight::Public, Cover::Open),
        Some(block) => (
            if is_mine && seen.piece.is_some() { Sight::Mine } else { Sight::Theirs },
            if block.spot.is_some() { Cover::Concealed } else { Cover::Hidden },
        ),
    };
    let bare = Thing {
        unit: Unit::Piece(seen.id),
        sight,
        cover,
        lies: seen.cup().map_or(Lies::At(seen.spot), |cup| Lies::InPile(cup.to_owned())),
        height: seen.height as i64,
        ..Thing::default()
    };
    match seen.piece.as_ref().zip(seen.counter).filter(|_| sight != Sight::Theirs) {
        None => bare,
        Some((piece, counter)) => Thing {
            slot: counter.slot.clone(),
            tag: piece.tag.clone(),
            faces: piece.look.faces.clone(),
            facing: piece.look.facing,
            label: piece.label.clone(),
            values: seen.values(),
            ..bare
        },
    }
}

impl<'a> Player<'a> {
    /// `None` unless the rules are the table's.
    pub fn of(rules: &'a dyn Ruleset, outlook: &'a Outlook) -> Option<Self> {
        Some((rules as &dyn Any).downcast_ref::<Table>()?.player(outlook))
    }

    pub(super) fn role(&self) -> &'a str {
        self.table.role_of(self.table.side_of(self.seat))
    }

    pub fn stage(&self) -> Stage<'a> {
        let (table, side) = (self.table, self.table.side_of(self.seat));
        let mut seen = table.everywhere(self.outlook);
        // One that has been shown to the player may since have moved.
        seen.retain(|it| self.may_touch(it) || !it.is_hidden());
        seen.retain(|it| it.piece.as_ref().is_none_or(|it| !it.is_tied));
        let mut things = Vec::from_iter(seen.iter().map(|it| piece(it, self.may_touch(it))));
        let (mut numbers, mut packs) = (BTreeMap::new(), Vec::new());
        for pile in &self.outlook.piles {
            for (depth, card) in (0..).zip(&pile.cards) {
                let decks = table.decks_of(card.number);
                if pile.name == TOKENS || decks.contains(&table.now.cards.tokens) {
                    continue;
                }
                let mut thing = self.card_thing(pile, card, depth);
                if thing.sight != Sight::Public {
                    thing.pack = Some(*numbers.entry(decks.as_ptr()).or_insert_with(|| {
                        packs.push(self.slots_of(decks.iter().cloned().flatten()));
                        packs.len() - 1
                    }));
                }
                things.push(thing);
            }
        }
        let mut blocks = table.now.blocks.values().filter(|it| !it.is_removed);
        Stage {
            side: self.role().to_owned(),
            player: table.name_of(self.seat).to_owned(),
            packs,
            has_unseen: blocks.any(|it| it.spot.is_none() && it.side != side),
            ..Stage::new(&table.scenario, things, table.values())
        }
    }

    /// The picture that the player sees of a thing, and what he would call it.
    pub fn glance(&self, thing: &Thing) -> (Option<String>, String) {
        let (table, outlook) = (self.table, self.outlook);
        let Unit::Piece(id) = thing.unit else {
            let card = self.all_cards().find(|it| Unit::Card(it.1.number) == thing.unit);
            let showing = card.and_then(|it| table.card_showing(it.1, outlook));
            let showing = showing.filter(|_| thing.sight != Sight::Theirs);
            let back = || table.scenario.piles.values().find_map(|it| it.back.clone());
            return showing.map_or_else(
                || (back(), "Unknown card".to_owned()),
                |it| (it.pictures().next().cloned(), it.name.to_owned()),
            );
        };
        let seen = table.seen(id, outlook);
        let back = || table.counter(seen.as_ref()?.block?.back?, outlook)?.back.clone();
        match seen.as_ref().and_then(Seen::showing).filter(|_| thing.sight != Sight::Theirs) {
            Some(it) => (it.pictures().next().cloned(), it.name.to_owned()),
            None => (back(), format!("Block p{id}")),
        }
    }

    fn slots_of(&self, faces: impl Iterator<Item = usize>) -> Vec<String> {
        let (table, scenario) = (self.table, &self.table.scenario);
        let number =
            |face: usize| scenario.number(scenario.cards.get(&table.card_names[face])?).ok();
        let mut slots =
            Vec::from_iter(faces.filter_map(number).map(|it| scenario.counter(it).slot.clone()));
        slots.sort();
        slots
    }

    fn card_thing(&self, pile: &PileView, card: &CardView, depth: i64) -> Thing {
        let (table, state) = (self.table, self.table.now.cards.each.get(&card.number));
        let holder = table.players.iter().find(|it| Some(&it.name) == pile.owner.as_ref());
        let laid =
            state.filter(|_| is_on_a_map(&pile.name)).and_then(|it| Some((it.spot?, it.height)));
        let sight = match card.name {
            _ if !self.may_lift(pile) => Sight::Theirs,
            None => Sight::Unread,
            Some(_) if card.is_up => Sight::Public,
            Some(_) => Sight::Mine,
        };
        let counter = table.counter_of(card).filter(|_| sight != Sight::Theirs);
        let counter = counter.map(|it| table.scenario.counter(it));
        let own = state.map(|it| it.faces.clone()).filter(|it| !it.is_empty());
        let values = counter.map(|it| &it.values).into_iter().chain(state.map(|it| &it.values));
        Thing {
            unit: Unit::Card(card.number),
            slot: counter.map(|it| it.slot.clone()).unwrap_or_default(),
            is_card: true,
            sight,
            cover: if card.is_up { Cover::Open } else { Cover::Concealed },
            lies: match (laid, holder) {
                (Some((spot, _)), _) => Lies::At(spot),
                (_, Some(holder)) => Lies::InHand(table.role_of(&holder.side).to_owned()),
                _ => Lies::InPile(pile.name.clone()),
            },
            height: laid.map_or(-depth, |(_, height)| height as i64),
            faces: own.or(counter.map(|it| it.first_faces())).unwrap_or_default(),
            facing: state.map_or(0, |it| it.facing),
            values: values.flatten().map(|(name, value)| (name.clone(), value.clone())).collect(),
            ..Thing::default()
        }
    }
}
