//! Putting things down: on a map, on a pile, or in a hand.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::pointing::{Aim, Pointer, Selection, outline};
use pbem_ruleset::{CardView, Choice, PileView, Refusal};

use super::Player;
use super::holding::Held;
use super::menus::listed;
use crate::table::scenario::{Point, Spot};
use crate::table::state::{Heap, PILES, Region, Seen, card_unit, hand_window};

/// What the pointer is on, of all that could take what is held.
enum Target<'a> {
    Map(Spot),
    Heap(Heap<'a>),
    /// Among the piles that have no place, and on none of them.
    Piles,
    OwnHand,
    Hand(&'a str),
}

fn aim(order: String, about: String, regions: impl IntoIterator<Item = Region>) -> Aim {
    let outlined = |region: Region| {
        let ([x, y], [right, bottom]) = (region.at, [0, 1].map(|axis| region.end(axis)));
        outline([(x, y), (right, y), (right, bottom), (x, bottom)])
    };
    let outline = regions.into_iter().map(outlined).collect();
    Aim { choice: Choice::new(order, about), outline, ..Aim::default() }
}

fn plainly(order: String, about: &str) -> Result<Aim, Refusal> {
    Ok(aim(order, about.to_owned(), None))
}

fn onto(heap: &Heap, order: String, about: String) -> Aim {
    aim(order, about, heap.spot.map(|it| Region::around(it.point(), heap.size)))
}

pub fn exactly(Spot(map, x, y): Spot) -> String {
    format!("{map}: {x},{y}")
}

fn is_there_already() -> Refusal {
    Refusal::new("it is there already")
}

impl<'a> Player<'a> {
    /// For each map that the player may use, a spot near its top left where nothing lies.
    pub(super) fn free_spots(&self) -> Vec<Spot> {
        let (table, step) = (self.table, self.table.layout().unit * 3 / 2);
        let cell = |Spot(map, x, y)| Spot(map, x / step, y / step);
        let movers = table.all_seen(self.outlook).into_iter().filter(|it| !it.is_fixed());
        let taken = BTreeSet::from_iter(movers.map(|it| cell(it.spot)));
        let free = (1..).zip(&table.scenario.maps).map(|(number, map)| {
            let [across, down] = map.size.map(|it| (it / step).clamp(1, 20));
            let middles = (0..across * down).map(|it| [it % across, it / across]);
            let middles = middles.map(|it| map.nearest_on(it.map(|it| it * step + step / 2)));
            let mut spots = middles.map(|it| map.place(it).rest).map(|[x, y]| Spot(number, x, y));
            spots.find(|&it| !taken.contains(&cell(it))).unwrap_or(Spot(number, 0, 0))
        });
        free.filter(|&spot| self.is_private(spot).is_ok()).collect()
    }

    /// Whether pieces that are dropped on it are meant to go in, and not just to stand there.
    pub(super) fn is_a_cup(&self, heap: &Heap) -> bool {
        let table = self.table;
        let is_for_cards =
            heap.pile.is_some() || table.scenario.discards.values().any(|pile| pile == heap.name);
        let has_pieces = table.now.pieces.values().any(|it| it.cup.as_deref() == Some(heap.name));
        table.revision > 1 && (has_pieces || !is_for_cards)
    }

    fn target(
        &self,
        pointer: &Pointer,
        takes: impl Fn(&Heap) -> bool,
    ) -> Result<Target<'a>, Refusal> {
        let (table, window) = (self.table, pointer.window.as_deref().unwrap_or("1"));
        let heap = self.heap(window).or_else(|| self.heap(pointer.over.as_ref()?));
        let holder = table.players.iter().find(|it| hand_window(&it.name) == window);
        match (heap.filter(takes), holder) {
            (Some(heap), _) => return Ok(Target::Heap(heap)),
            (_, Some(player)) if player.seat == self.seat => return Ok(Target::OwnHand),
            (_, Some(player)) => return Ok(Target::Hand(&player.name)),
            _ if window == PILES => return Ok(Target::Piles),
            _ => {}
        }
        let off = || Refusal::new("that is off the map");
        let number = window.parse::<usize>().map_err(|_| off())?;
        let map = table.scenario.maps.get(number.wrapping_sub(1)).ok_or_else(off)?;
        let (to, [x, y]) = (Point::from(pointer.to), map.nearest_on(pointer.to.into()));
        self.is_private(Spot(number, x, y))?;
        if pointer.anywhere {
            return self
                .free_spots()
                .into_iter()
                .find(|it| it.0 == number)
                .map(Target::Map)
                .ok_or_else(off);
        }
        let is_near = Region::around([x, y], [table.layout().unit; 2]).holds(to);
        is_near.then_some(Target::Map(Spot(number, x, y))).ok_or_else(off)
    }

    /// Where something of this size comes to rest: on a stack of its like, or else on the grid.
    fn rest(&self, spot: Spot, size: Point, stacks: bool, over: Option<&Seen>) -> Spot {
        let map = self.table.scenario.map(spot);
        let is_like = |it: &&Seen| {
            let is_small = it.counter.is_none_or(|it| it.size[0] <= 2 * size[0]);
            it.stacks() && is_small && it.spot.0 == spot.0 && it.cup().is_none()
        };
        let point = map.nearest_on(spot.point());
        let [x, y] = if stacks { map.place(point).rest } else { point };
        over.filter(|it| stacks && is_like(it)).map_or(Spot(spot.0, x, y), |it| it.spot)
    }

    fn destination(&self, spot: Spot) -> String {
        let hidden = if self.is_private(spot) == Ok(true) { ", hidden" } else { "" };
        self.table.scenario.place_name(spot) + hidden
    }

    pub fn point(&self, selection: &Selection, pointer: &Pointer) -> Result<Aim, Refusal> {
        let over = pointer.over.as_ref().filter(|unit| !selection.units.contains(unit));
        let over = over.and_then(|unit| self.seen(unit));
        let no_hand =
            || Refusal::new("only cards go there").hint("To keep a piece secret, hide it.");
        let held =
            self.held_in(selection).ok_or_else(|| Refusal::new("pick something up first"))?;
        match held {
            Held::Pieces(pieces) => match self.target(pointer, |it| self.is_a_cup(it))? {
                Target::Map(to) => self.aim_pieces(&pieces, to, pointer, over.as_ref()),
                Target::Heap(cup) => {
                    let order = format!("put {} in {}", listed(&pieces), cup.name);
                    Ok(onto(&cup, order, format!("into {}, to be drawn blind", cup.name)))
                }
                _ => Err(no_hand()),
            },
            Held::Counter(id, counter, way) => {
                let (unit, name) = (id.unit(), &counter.name);
                match self.target(pointer, |it| self.is_a_cup(it))? {
                    Target::Map(to) => {
                        let to = self.rest(to, counter.size, !counter.loose, over.as_ref());
                        let way = way.map(|it| format!(" {it}")).unwrap_or_default();
                        let about = format!("place {name}{way} at {}", self.destination(to));
                        let order = format!("place {unit} at {}{way}", exactly(to));
                        Ok(aim(order, about, [Region::around(to.point(), counter.size)]))
                    }
                    Target::Heap(cup) => {
                        let order = format!("place {unit} in {}", cup.name);
                        Ok(onto(&cup, order, format!("put {name} in {}", cup.name)))
                    }
                    _ => Err(no_hand()),
                }
            }
            Held::Cards(cards) => {
                let target = self.target(pointer, |_| true)?;
                let aims = (0..).zip(cards).map(|(place, it)| self.aim_card(it, &target, place));
                let together = |all: Aim, next: Aim| Aim {
                    choice: Choice {
                        order: all.choice.order + "; " + &next.choice.order,
                        ..all.choice
                    },
                    outline: all.outline + &next.outline,
                    ..Aim::default()
                };
                let aims = aims.collect::<Result<Vec<_>, _>>()?;
                aims.into_iter().reduce(together).ok_or_else(is_there_already)
            }
            Held::Heap(heap) => self.aim_heap(&heap, self.target(pointer, |_| true)?),
        }
    }

    /// Several stacks that are dragged keep their distances. Otherwise all come together.
    fn aim_pieces(
        &self,
        pieces: &[Seen],
        to: Spot,
        pointer: &Pointer,
        over: Option<&Seen>,
    ) -> Result<Aim, Refusal> {
        let size = |it: &Seen| it.counter.map_or([self.table.layout().unit; 2], |it| it.size);
        let from = pointer.from.map(Point::from).filter(|_| !pointer.anywhere);
        let from = from.filter(|_| pieces.iter().all(|it| it.spot.0 == to.0 && it.cup().is_none()));
        let mut stacks = BTreeMap::<_, Vec<Seen>>::new();
        for seen in pieces {
            stacks.entry(from.map(|_| seen.stack())).or_default().push(seen.clone());
        }
        let moves = stacks.values().map(|stack| {
            let (lead, is_alone) = (&stack[stack.len() - 1], stacks.len() == 1);
            let shifted = from
                .filter(|_| !is_alone || !lead.stacks())
                .map(|[x, y]| Spot(to.0, lead.spot.1 + to.1 - x, lead.spot.2 + to.2 - y));
            let over = over.filter(|_| is_alone);
            (stack, self.rest(shifted.unwrap_or(to), size(lead), lead.stacks(), over), size(lead))
        });
        let stays = |it: &Seen, to| {
            it.cup().is_none() && it.stacks() && it.stack() == self.table.stack_at(to)
        };
        let moves =
            Vec::from_iter(moves.filter(|(stack, to, _)| !stack.iter().all(|it| stays(it, *to))));
        let orders = moves
            .iter()
            .map(|(stack, to, _)| format!("move {} to {}", listed(stack), exactly(*to)));
        let about = match moves[..] {
            [] => return Err(is_there_already()),
            [(_, to, _)] => format!("to {}", self.destination(to)),
            _ => format!("move {} stacks", moves.len()),
        };
        let regions = moves.iter().map(|(_, to, size)| Region::around(to.point(), *size));
        Ok(aim(Vec::from_iter(orders).join("; "), about, regions))
    }

    /// On a map it goes `place` cards to the right of the pointer.
    fn aim_card(
        &self,
        (pile, card): (&PileView, &CardView),
        target: &Target,
        place: i32,
    ) -> Result<Aim, Refusal> {
        let (unit, is_held) = (card_unit(card), self.is_mine(pile));
        match target {
            Target::OwnHand if is_held => Err(is_there_already()),
            Target::OwnHand => plainly(format!("take {unit}"), "take it in hand"),
            Target::Hand(seat) => {
                let taken = if is_held { String::new() } else { format!("take {unit}; ") };
                plainly(format!("{taken}give {unit} to {seat}"), &format!("give it to {seat}"))
            }
            Target::Piles => plainly(format!("discard {unit}"), "discard it"),
            Target::Heap(heap) if heap.name == pile.name => Err(is_there_already()),
            Target::Heap(heap) => {
                let is_up = (card.is_up || is_held) && !self.lies_face_down(heap.name);
                let about =
                    format!("onto {}, {}", heap.name, if is_up { "face up" } else { "face down" });
                Ok(onto(heap, format!("put {unit} on {}", heap.name), about))
            }
            &Target::Map(Spot(map, x, y)) => {
                let counter = self.table.card_showing(card, self.outlook).map(|it| it.counter);
                let size = counter.map_or(self.table.layout().card, |it| it.size);
                let to = Spot(map, x + place * size[0], y);
                let to = self.rest(to, size, counter.is_none_or(|it| !it.loose), None);
                let face = if card.is_up || is_held { "face up" } else { "face down" };
                let about = format!("lay it at {}, {face}", self.table.scenario.place_name(to));
                Ok(aim(
                    format!("put {unit} at {}", exactly(to)),
                    about,
                    [Region::around(to.point(), size)],
                ))
            }
        }
    }

    fn aim_heap(&self, heap: &Heap, target: Target) -> Result<Aim, Refusal> {
        let name = heap.name;
        let top = heap.pile.and_then(|pile| Some((pile, pile.cards.first()?)));
        match (target, top) {
            (Target::Heap(to), _) if to.name == name => Err(is_there_already()),
            (Target::OwnHand, None) => {
                plainly(format!("draw {name} secretly"), "draw a piece in secret")
            }
            (_, None) => {
                plainly(format!("draw {name}"), "draw a piece: a die picks it once you send")
            }
            (Target::OwnHand, _) => plainly(format!("draw {name}"), "draw a card"),
            (Target::Hand(seat), _) => {
                plainly(format!("deal {name} to {seat}"), &format!("deal a card to {seat}"))
            }
            (Target::Piles, _) => plainly(format!("turn-up {name}"), "turn up its top card"),
            (Target::Heap(to), Some((_, card))) if !card.is_up && !self.lies_face_down(to.name) => {
                let about = format!("turn up a card onto {}", to.name);
                Ok(onto(&to, format!("turn-up {name} to {}", to.name), about))
            }
            (target, Some(top)) => self.aim_card(top, &target, 0),
        }
    }
}
