//! Picking up pieces, cards and counters from the tray, and putting them down.

use pbem_ruleset::pointing::{Aim, Handling, Pieces, Pointer, Selection, outline};
use pbem_ruleset::{Choice, Orders, Refusal, prose};

use super::Player;
use super::menus::listed;
use super::names::numbered;
use crate::table::scenario::{Point, Spot};
use crate::table::state::{Laid, Region, Seen, some_of};

/// With a counter from the tray, these in hand say how it is to be placed.
const WAYS: [&str; 2] = ["concealed", "hidden"];

fn aim(order: String, about: String, region: Region) -> Aim {
    let ([x, y], [right, bottom]) = (region.at, [0, 1].map(|axis| region.end(axis)));
    let outline = outline([(x, y), (right, y), (right, bottom), (x, bottom)]);
    Aim { choice: Choice::new(order, about), outline, ..Aim::default() }
}

fn way_in(selection: &Selection) -> Option<&'static str> {
    WAYS.into_iter().find(|way| selection.units.iter().any(|it| it == way))
}

fn exactly(Spot(map, x, y): Spot) -> String {
    format!("{map}: {x},{y}")
}

impl<'a> Player<'a> {
    fn seen(&self, unit: &str) -> Option<Seen<'a>> {
        self.table.seen(numbered(unit, "p")?, self.outlook)
    }

    fn in_hand(&self, selection: &Selection) -> Vec<Seen<'a>> {
        let mut held: Vec<_> = selection.units.iter().filter_map(|unit| self.seen(unit)).collect();
        held.sort_by_key(|it| it.height);
        held.dedup_by_key(|it| it.id);
        held
    }

    fn tray_counter(&self, selection: &Selection) -> Option<usize> {
        let counter = selection.units.iter().find_map(|unit| numbered(unit, "t"));
        counter.filter(|it| (1..=self.table.scenario.counters.len()).contains(it))
    }

    fn can_move(&self, seen: &Seen) -> bool {
        self.may_touch(seen) && !seen.is_fixed()
    }

    pub fn handle(&self, selection: &Selection) -> Handling {
        let (scenario, laid) = (&self.table.scenario, self.table.laid_cards(self.outlook));
        let (held, first) =
            (self.in_hand(selection), selection.units.first().map_or("", String::as_str));
        let compartment = numbered(first, "tray").and_then(|it| scenario.tray.get(it));
        let holding =
            |title| Handling { units: selection.units.clone(), title, ..Handling::default() };
        if !held.is_empty() {
            self.handle_pieces(held, selection.with_company)
        } else if let Some(number) = self.tray_counter(selection) {
            let (name, unit) = (&scenario.counter(number).name, format!("t{number}"));
            let way = |way: &str| {
                Pieces::new(format!("Place it {way}"), vec![unit.clone(), way.to_owned()])
            };
            let chosen = way_in(selection);
            Handling {
                notes: vec!["Point at a map to place it.".to_owned()],
                is_live: true,
                picks: WAYS.map(way).into(),
                ..holding(chosen.map_or(name.clone(), |way| format!("{name}, {way}")))
            }
        } else if let Some(compartment) = compartment {
            let counters = compartment.counters.iter().filter_map(|it| scenario.number(it).ok());
            let pick = |it| Pieces::new(&scenario.counter(it).name, vec![format!("t{it}")]);
            Handling { picks: counters.map(pick).collect(), ..holding(compartment.name.clone()) }
        } else if let Some(one) = laid.iter().find(|it| it.unit == first) {
            let title = match (one.owner(), one.card.and_then(|card| card.name.clone())) {
                (Some(_), Some(name)) => name,
                (Some(owner), None) => format!("A card in {owner}'s hand"),
                (None, _) => format!(
                    "{}: {}",
                    one.name,
                    prose::count(one.pile.map_or(0, |it| it.cards.len()), "card")
                ),
            };
            Handling {
                units: vec![one.unit.clone()],
                is_live: self.may_lift(one),
                menus: self.card_menus(one, &laid),
                ..holding(title)
            }
        } else {
            self.overview(&laid)
        }
    }

    fn overview(&self, laid: &[Laid]) -> Handling {
        let (table, layout) = (self.table, self.table.layout());
        let pieces = table.all_seen(self.outlook).into_iter().filter(|it| self.can_move(it));
        let cards = laid.iter().filter(|it| self.may_lift(it)).map(|it| it.unit.clone());
        let tray = layout.in_tray.iter().map(|(counter, _)| format!("t{counter}"));
        let compartments = table.scenario.tray.iter().enumerate().filter(|_| layout.tray.is_none());
        let pick = |title: &str, unit| Pieces::new(title, vec![unit]);
        Handling {
            title: table.prompt(),
            ready: pieces.map(|it| it.unit()).chain(cards).chain(tray).collect(),
            picks: compartments.map(|(place, it)| pick(&it.name, format!("tray{place}"))).collect(),
            ..Handling::default()
        }
    }

    fn handle_pieces(&self, mut held: Vec<Seen<'a>>, with_company: bool) -> Handling {
        let lead = held[0].clone();
        let mut stack = self.table.all_seen(self.outlook);
        let at = lead.stack();
        stack.retain(|it| it.spot.0 == at.0 && self.can_move(it) && it.stack() == at);
        if with_company && lead.stacks() && self.can_move(&lead) {
            held = stack.iter().filter(|it| it.stacks()).cloned().collect();
        }
        let member = |it: &Seen| Pieces::new(it.title(), vec![it.unit()]);
        let secret = lead.block.map(|block| match block.spot {
            Some(_) => format!("Only {} can see its face.", block.side),
            None => format!("Only {} can see that it is here.", block.side),
        });
        Handling {
            units: held.iter().map(Seen::unit).collect(),
            title: some_of(held.iter().map(Seen::title).collect()),
            notes: [format!("At {}.", self.table.scenario.place_name(lead.spot))]
                .into_iter()
                .chain(secret)
                .collect(),
            is_live: held.iter().all(|it| self.can_move(it)),
            can_label: true,
            company: stack.iter().rev().filter(|_| stack.len() > 1).map(member).collect(),
            menus: self.menus(&held),
            ..Handling::default()
        }
    }

    /// Where something of this size comes to rest: on a stack of its like, or else on the grid.
    fn rest(
        &self,
        point: Point,
        size: Point,
        stacks: bool,
        over: Option<Seen>,
    ) -> Result<(Spot, Region), Refusal> {
        let layout = self.table.layout();
        let spot = layout.spot_at(point).ok_or_else(|| Refusal::new("that is off the maps"))?;
        let [x, y] = self.table.scenario.map(spot).place(spot.point()).rest;
        let is_like =
            |it: &Seen| it.stacks() && it.counter.is_none_or(|it| it.size[0] <= 2 * size[0]);
        let spot = if stacks {
            over.filter(is_like).map_or(Spot(spot.0, x, y), |it| it.spot)
        } else {
            spot
        };
        Ok((spot, Region::around(layout.point_of(spot), size)))
    }

    pub fn point(&self, selection: &Selection, pointer: &Pointer) -> Result<Aim, Refusal> {
        let (scenario, layout, held) =
            (&self.table.scenario, self.table.layout(), self.in_hand(selection));
        let over = pointer
            .over
            .as_ref()
            .filter(|unit| !selection.units.contains(unit))
            .and_then(|unit| self.seen(unit));
        let to = Point::from(pointer.to);
        if let Some(lead) = held.last() {
            let size = lead.counter.map_or([layout.unit; 2], |it| it.size);
            // What is dragged keeps the hold that was taken of it.
            let middle = layout.point_of(lead.spot);
            let from = pointer
                .from
                .map(Point::from)
                .filter(|&it| !lead.stacks() && Region::around(middle, size).holds(it));
            let to =
                from.map_or(to, |from| [0, 1].map(|axis| to[axis] + middle[axis] - from[axis]));
            let (spot, region) = self.rest(to, size, lead.stacks(), over)?;
            let about = format!("to {}", scenario.place_name(spot));
            return Ok(aim(format!("move {} to {}", listed(&held), exactly(spot)), about, region));
        }
        if let Some(number) = self.tray_counter(selection) {
            let counter = scenario.counter(number);
            let (spot, region) = self.rest(to, counter.size, !counter.loose, over)?;
            let way = way_in(selection).map(|it| format!(" {it}")).unwrap_or_default();
            let about = format!("place {}{way} at {}", counter.name, scenario.place_name(spot));
            return Ok(aim(format!("place t{number} at {}{way}", exactly(spot)), about, region));
        }
        let laid = self.table.laid_cards(self.outlook);
        let lifted = laid.iter().find(|it| selection.units.contains(&it.unit) && self.may_lift(it));
        let (lifted, card) = lifted
            .and_then(|it| Some((it, it.card?)))
            .ok_or_else(|| Refusal::new("pick something up first"))?;
        let (unit, from, is_held) =
            (format!("c{}", card.number), lifted.name, lifted.owner().is_some());
        let pile = laid.iter().find(|it| it.owner().is_none() && it.region.holds(to));
        let row = self.table.players.iter().zip(&layout.rows).find(|(_, row)| row.holds(to));
        let in_pile_row = layout.rows.last().filter(|row| is_held && row.holds(to));
        let (order, about, region) = match (pile, row) {
            (Some(pile), _) if is_held => (
                format!("play {unit} to {}", pile.name),
                format!("play it to {}", pile.name),
                pile.region,
            ),
            (Some(pile), _) if pile.name != from => (
                format!("turn-up {from} to {}", pile.name),
                format!("turn up a card onto {}", pile.name),
                pile.region,
            ),
            (_, Some((player, &row))) if player.seat != self.seat => match is_held {
                true => (
                    format!("give {unit} to {}", player.name),
                    format!("give it to {}", player.name),
                    row,
                ),
                false => (
                    format!("deal {from} to {}", player.name),
                    format!("deal a card to {}", player.name),
                    row,
                ),
            },
            (_, Some((_, &row))) if !is_held => {
                (format!("draw {from}"), "draw a card".to_owned(), row)
            }
            (None, None) if let Some(&row) = in_pile_row => {
                (format!("play {unit}"), "play it".to_owned(), row)
            }
            (None, None) => {
                let counter = self.table.counter_of(card).map(|it| scenario.counter(it));
                let counter =
                    counter.ok_or_else(|| Refusal::new("that can go to a pile or a hand"))?;
                let (spot, region) = self.rest(to, counter.size, !counter.loose, over)?;
                (
                    format!("put {unit} at {}", exactly(spot)),
                    format!("put it at {}, as a piece", scenario.place_name(spot)),
                    region,
                )
            }
            _ => return Err(Refusal::new("it is there already")),
        };
        Ok(aim(order, about, region))
    }
}
