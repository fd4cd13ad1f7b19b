//! Picking things up: pieces, cards, the top of a pile, or a counter from the tray.

use pbem_ruleset::pointing::{Handling, Pieces, Selection};
use pbem_ruleset::{CardView, Orders, PileView};

use super::Player;
use super::commands::{Subjects, with_commands};
use super::names::numbered;
use crate::table::scenario::stage::Unit;
use crate::table::scenario::{Counter, CounterId};
use crate::table::state::{Heap, Seen, card_unit, pile_unit, some_of};

/// With a counter from the tray, one of these in hand says how it is to be placed.
const WAYS: [&str; 2] = ["concealed", "hidden"];

pub enum Held<'a> {
    /// From the bottom up.
    Pieces(Vec<Seen<'a>>),
    Cards(Vec<(&'a PileView, &'a CardView)>),
    Heap(Heap<'a>),
    Counter(CounterId, &'a Counter, Option<&'static str>),
}

impl<'a> Player<'a> {
    pub(super) fn seen(&self, unit: &str) -> Option<Seen<'a>> {
        self.table.seen(numbered(unit, "p")?, self.outlook)
    }

    pub(super) fn heap(&self, unit: &str) -> Option<Heap<'a>> {
        let name = unit.strip_prefix(&pile_unit(""))?;
        self.table.heaps(self.outlook).into_iter().find(|it| it.name == name)
    }

    pub(super) fn all_cards(&self) -> impl Iterator<Item = (&'a PileView, &'a CardView)> + use<'a> {
        self.outlook.piles.iter().flat_map(|pile| pile.cards.iter().map(move |card| (pile, card)))
    }

    /// Of a mixed handful, only the pieces are held, or else the cards.
    pub(super) fn held_in(&self, Selection { units, .. }: &Selection) -> Option<Held<'a>> {
        let mut pieces = Vec::from_iter(units.iter().filter_map(|unit| self.seen(unit)));
        pieces.sort_by_key(|it| (it.level(), it.height));
        pieces.dedup_by_key(|it| it.id);
        let numbers = Vec::from_iter(units.iter().filter_map(|unit| numbered(unit, "c")));
        let cards = Vec::from_iter(self.all_cards().filter(|it| numbers.contains(&it.1.number)));
        if !pieces.is_empty() {
            return Some(Held::Pieces(pieces));
        } else if !cards.is_empty() {
            return Some(Held::Cards(cards));
        }
        let first = units.first()?;
        self.heap(first).map(Held::Heap).or_else(|| {
            let id = self.table.counter_called(first, self.outlook)?;
            let way = WAYS.into_iter().find(|way| units.iter().any(|it| it == way));
            Some(Held::Counter(id, self.table.counter(id, self.outlook)?, way))
        })
    }

    pub(super) fn can_move(&self, seen: &Seen) -> bool {
        self.may_touch(seen) && !seen.is_fixed()
    }

    pub(super) fn may_lift(&self, pile: &PileView) -> bool {
        pile.owner.is_none() || self.is_mine(pile)
    }

    /// All that lie with it, itself too, from the bottom up.
    pub(super) fn stack_of(&self, seen: &Seen) -> Vec<Seen<'a>> {
        let (at, mut stack) = (seen.stack(), self.table.all_seen(self.outlook));
        let is_stacked = seen.stacks() && seen.cup().is_none();
        stack.retain(|it| is_stacked && it.spot.0 == at.0 && it.stacks() && it.stack() == at);
        stack
    }

    pub fn handle(&self, selection: &Selection) -> Handling {
        match self.held_in(selection) {
            None => self.overview(),
            Some(Held::Pieces(pieces)) => self.handle_pieces(pieces, selection.with_company),
            Some(Held::Cards(cards)) => {
                let name = |card: &CardView| card.name.clone().unwrap_or("A card".to_owned());
                let is_live = cards.iter().all(|(pile, _)| self.may_lift(pile));
                let units =
                    Subjects::Units(cards.iter().map(|it| Unit::Card(it.1.number)).collect());
                let menus = || with_commands(self.commands(&units), self.card_menus(&cards));
                Handling {
                    units: cards.iter().map(|(_, card)| card_unit(card)).collect(),
                    title: some_of(cards.iter().map(|(_, card)| name(card)).collect()),
                    notes: cards.iter().filter_map(|(_, card)| card.text.clone()).collect(),
                    is_live,
                    menus: if is_live { menus() } else { Vec::new() },
                    ..Handling::default()
                }
            }
            Some(Held::Heap(heap)) => Handling {
                units: vec![pile_unit(heap.name)],
                title: heap.name.to_owned(),
                is_live: heap.cards().len() + heap.pieces > 0,
                menus: with_commands(
                    self.commands(&Subjects::Pile(heap.name.to_owned())),
                    Vec::new(),
                )
                .into_iter()
                .chain(self.heap_menus(&heap))
                .collect(),
                ..Handling::default()
            },
            Some(Held::Counter(_, counter, way)) => Handling {
                units: selection.units.clone(),
                title: way.map_or(counter.name.clone(), |way| format!("{}, {way}", counter.name)),
                notes: vec!["Press the map where it is to go.".to_owned()],
                is_live: true,
                ..Handling::default()
            },
        }
    }

    fn overview(&self) -> Handling {
        let (table, side) = (self.table, self.table.side_of(self.seat));
        let open = table.now.pieces.iter().filter(|(_, it)| {
            !it.is_tied && table.counter(it.look.counter, self.outlook).is_none_or(|it| !it.fixed)
        });
        let blocks = table.now.blocks.iter().filter(|(_, it)| it.side == side && !it.is_removed);
        let pieces = open.map(|it| it.0).chain(blocks.map(|it| it.0)).map(|id| format!("p{id}"));
        let cards = self.all_cards().filter(|(pile, _)| self.may_lift(pile));
        let heaps = table.heaps(self.outlook).into_iter();
        let heaps =
            heaps.filter(|it| it.cards().len() + it.pieces > 0).map(|it| pile_unit(it.name));
        Handling {
            title: table.prompt(),
            ready: pieces.chain(cards.map(|(_, card)| card_unit(card))).chain(heaps).collect(),
            toolbar: with_commands(self.commands(&Subjects::Toolbar), Vec::new())
                .into_iter()
                .chain(self.toolbar())
                .collect(),
            ..Handling::default()
        }
    }

    fn handle_pieces(&self, mut held: Vec<Seen<'a>>, with_company: bool) -> Handling {
        let lead = held[0].clone();
        let mut stack = self.stack_of(&lead);
        stack.retain(|it| self.can_move(it));
        if with_company && stack.iter().any(|it| it.id == lead.id) {
            // A trench or a marker lies at another level, and stays when the units go.
            held = stack.iter().filter(|it| it.level() == lead.level()).cloned().collect();
        }
        let commands = self.commands(&Subjects::pieces(&held));
        let on_click =
            commands.iter().find(|it| it.0.is_a_click && lead.is_fixed()).map(|it| it.1.clone());
        let member = |it: &Seen| Pieces::new(it.title(), vec![it.unit()]);
        let place = match lead.cup() {
            Some(cup) => format!("In {cup}."),
            None => format!("At {}.", self.table.scenario.place_name(lead.spot)),
        };
        let secret = lead.block.map(|block| match block.spot {
            Some(_) => format!("Only {} can see its face.", block.side),
            None => format!("Only {} can see that it is here.", block.side),
        });
        Handling {
            units: held.iter().map(Seen::unit).collect(),
            title: some_of(held.iter().rev().map(Seen::title).collect()),
            notes: [place].into_iter().chain(secret).collect(),
            is_live: held.iter().all(|it| self.can_move(it)),
            company: stack.iter().rev().filter(|_| stack.len() > 1).map(member).collect(),
            menus: with_commands(commands, self.menus(&held)),
            on_click,
            ..Handling::default()
        }
    }
}
