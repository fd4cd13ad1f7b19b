//! Finding the pieces that a command is for, without looking at what the player may not see.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use pbem_table::table::Spot;
use pbem_table::table::stage::{Cover, Lies, Sight, Thing};

use super::properties::{Subject, View};
use super::{Asker, World};
use crate::expression::{Flow, Scope, Stop, Text};
use crate::module::effects::{Among, Selector};
use crate::module::kind::Kind;

/// Where to look, within any window that goes with it.
pub enum Spread {
    Anywhere,
    Nowhere,
    Zone(String),
    Place(String),
    Point([i32; 2]),
    Deck(usize),
    /// So many cells from a spot, at the least and the most.
    Range(Spot, [i32; 2]),
    /// These very things.
    Just(Vec<usize>),
}

pub type Test<'t> = &'t dyn Fn(Subject) -> Flow<bool>;

/// For the cards of one pack in one place, how all that they could be would do in a test, if alike.
pub type Verdicts = BTreeMap<(usize, Lies), Option<bool>>;

impl World<'_> {
    pub(super) fn is_in(&self, at: usize, window: Option<usize>, spread: &Spread) -> bool {
        let Thing { lies, cover, .. } = self.thing(at);
        let site = self.ground.site(lies);
        // A hidden piece that stands where a deck does is not in it, unless all there is hidden.
        if let (Spread::Deck(deck), Cover::Hidden) = (spread, cover)
            && !(self.module.windows[self.module.decks[*deck].window].owners.is_some()
                && self.may_look_for(at))
        {
            return false;
        }
        site.window.is_some()
            && window.is_none_or(|it| site.window == Some(it))
            && match spread {
                Spread::Anywhere => true,
                Spread::Nowhere => false,
                Spread::Zone(zone) => self.ground.zone(site) == *zone,
                Spread::Place(place) => self.ground.place_name(site) == *place,
                Spread::Point(point) => site.spot.is_some_and(|it| it.point() == *point),
                Spread::Deck(deck) => site.deck == Some(*deck),
                Spread::Range(from, [least, most]) => {
                    site.spot.filter(|it| it.0 == from.0).is_some_and(|it| {
                        (*least..=*most)
                            .contains(&self.stage.scenario.map(it).range(from.point(), it.point()))
                    })
                }
                Spread::Just(things) => things.contains(&at),
            }
    }

    /// Where a hidden piece is, is a secret too. So it is examined even if it is elsewhere.
    pub(super) fn looks_in(&self, at: usize, window: Option<usize>, spread: &Spread) -> bool {
        (matches!(spread, Spread::Deck(_)) || self.may_look_for(at))
            && self.is_in(at, window, spread)
    }

    /// All that could be there, which for a place is few.
    pub(super) fn among(&self, spread: &Spread) -> Flow<Vec<usize>> {
        let Spread::Place(place) = spread else {
            return self.meter.spend(self.stage.things.len() / 4).map(|()| self.all().collect());
        };
        self.meter.spend(if self.places.get().is_some() { 10 } else { self.stage.things.len() })?;
        let places = self.places.get_or_init(|| {
            let mut places = HashMap::<_, Vec<_>>::new();
            for (at, thing) in self.stage.things.iter().enumerate() {
                let is_anywhere = thing.cover == Cover::Hidden;
                let place = if is_anywhere {
                    String::new()
                } else {
                    self.ground.place_name(self.ground.site(&thing.lies))
                };
                places.entry(place).or_default().push(at);
            }
            places
        });
        let lists = BTreeSet::from(["", place]).into_iter().filter_map(|it| places.get(it));
        Ok(lists.flatten().copied().collect())
    }

    fn may_look_for(&self, at: usize) -> bool {
        let is_hidden =
            self.thing(at).cover == Cover::Hidden && self.thing(at).sight != Sight::Public;
        if is_hidden {
            self.examine(at);
        }
        !is_hidden || !self.is_public.get()
    }

    /// Its drawing level. Pieces of different levels do not stack.
    pub fn rank(&self, at: usize) -> usize {
        let window = self.ground.site(&self.thing(at).lies).window;
        let Some((property, order)) = window.and_then(|it| self.module.windows[it].levels.as_ref())
        else {
            return 0;
        };
        let piece = self
            .kind_as_known(at)
            .filter(|_| !property.starts_with("Stack"))
            .map(|kind| Subject { at, thing: self.thing(at), kind });
        let value = piece.and_then(|it| self.view_of(Some(it)).property(property).ok()?);
        order.iter().position(|it| Some(it) == value.as_ref()).unwrap_or(order.len())
    }

    /// From the bottom up.
    pub(super) fn stack_of(&self, at: usize) -> Flow<Vec<usize>> {
        self.meter.spend(self.stage.things.len() / 8)?;
        let lies = &self.thing(at).lies;
        let stacks = |it| self.kind_as_known(it).is_none_or(|kind| kind.stacks());
        let is_with = |&other: &usize| {
            let is_a_deck = || self.ground.site(lies).deck.is_some();
            (other == at || self.may_look_for(other))
                && self.thing(other).lies == *lies
                && (other == at
                    || is_a_deck()
                    || stacks(at) && stacks(other) && self.rank(other) == self.rank(at))
        };
        let mut stack = Vec::from_iter(self.all().filter(is_with));
        stack.sort_by_key(|&it| self.thing(it).height);
        Ok(stack)
    }

    /// Whether a thing passes a test, or `None` if that is not the player's to know.
    ///
    /// A card is no secret to a test that all the cards which it could be would answer alike.
    pub(super) fn sift(
        &self,
        at: usize,
        test: Test,
        verdicts: &mut Verdicts,
    ) -> Flow<Option<bool>> {
        let thing = self.thing(at);
        let own = || self.subject(at).map_or(Ok(false), test);
        match thing.sight {
            Sight::Public if thing.cover == Cover::Open || !self.is_public.get() => {
                return own().map(Some);
            }
            _ if self.is_public.get() => return Ok(Some(false)),
            _ => {}
        }
        let mut known = None;
        if let Some(number) = thing.pack {
            let (pack, passes) = (self.pack(number), |kind: &Kind| {
                test(Subject { at, thing: &self.lying(at, kind), kind })
            });
            known = match if thing.sight == Sight::Mine { passes(&pack.common) } else { own() } {
                Err(Stop::Unread) => {
                    *verdicts.entry((number, thing.lies.clone())).or_insert_with(|| {
                        let mut each =
                            self.unseen_kinds(number).into_iter().map(|it| passes(it).ok());
                        each.next()?.filter(|&first| each.all(|it| it == Some(first)))
                    })
                }
                verdict => Some(verdict?),
            };
        }
        if thing.sight != Sight::Mine {
            return Ok(known);
        }
        let verdict = own()?;
        if known != Some(verdict) {
            self.examine(at);
        }
        Ok(Some(verdict))
    }

    fn spread(&self, view: &View, selector: &Selector) -> Flow<(Option<usize>, Spread)> {
        let (site, own, text) =
            (view.site(), view.piece.map(|it| it.at), |it: &Text| it.twice(view, view));
        let named = Some(text(&selector.map)?)
            .filter(|it| !it.is_empty())
            .map(|it| self.module.window(&it));
        let spread = match (&selector.among, own) {
            _ if named == Some(None) => Spread::Nowhere,
            (Among::OwnMap, _) => return Ok((site.window, Spread::Anywhere)),
            (Among::OwnZone, _) => {
                return Ok((site.window, Spread::Zone(self.ground.zone(site))));
            }
            (Among::OwnPlace, _) => {
                return Ok((site.window, Spread::Place(self.ground.place_name(site))));
            }
            (Among::OwnStack, Some(at)) => Spread::Just(self.stack_of(at)?),
            (Among::OwnMat, Some(at)) => Spread::Just(self.mat_and_cargo(at)?),
            (Among::Attached([name, which]), Some(at)) => {
                Spread::Just(self.attached_to(at, &text(name)?, &text(which)?)?)
            }
            (Among::OwnStack | Among::OwnMat | Among::Attached(_), None) => Spread::Nowhere,
            (Among::All | Among::Map, _) => Spread::Anywhere,
            (Among::Zone(zone), _) => Spread::Zone(text(zone)?),
            (Among::Place(place), _) => Spread::Place(text(place)?),
            (Among::Point([x, y]), _) => {
                Spread::Point([text(x)?, text(y)?].map(|it| it.parse().unwrap_or(0)))
            }
            (Among::Deck(deck), _) => {
                self.module.deck(&text(deck)?).map_or(Spread::Nowhere, Spread::Deck)
            }
        };
        Ok((named.flatten(), spread))
    }

    /// Those that might be chosen, in the order that VASSAL comes to them. A deck goes from the top.
    fn candidates(
        &self,
        view: &View,
        selector: &Selector,
        concerns: &dyn Fn(usize) -> bool,
    ) -> Flow<Vec<usize>> {
        let (window, spread) = self.spread(view, selector)?;
        let range = selector.range.as_ref().map(|it| it.number(view)).transpose()?;
        let is_near = |at: usize| {
            let spots = view.site().spot.zip(self.ground.site(&self.thing(at).lies).spot);
            range.is_none_or(|range| {
                view.piece.is_none_or(|it| it.at != at)
                    && spots.is_some_and(|(a, b)| {
                        a.0 == b.0
                            && self.stage.scenario.map(a).range(a.point(), b.point()) <= range
                    })
            })
        };
        if self.stage.has_unseen && !matches!(spread, Spread::Deck(_)) {
            self.pass_over();
        }
        let found = self
            .among(&spread)?
            .into_iter()
            .filter(|&at| self.looks_in(at, window, &spread) && is_near(at) && concerns(at));
        let mut found = Vec::from_iter(found);
        found.sort_by_cached_key(|&at| {
            let (site, height) = (self.ground.site(&self.thing(at).lies), self.thing(at).height);
            (
                site.window,
                site.deck,
                if site.deck.is_some() { (0, -height) } else { (self.rank(at), height) },
            )
        });
        Ok(found)
    }

    /// Does something to each piece that is selected, as it comes to it. `concerns` says whether
    /// that could do anything to a kind.
    pub(super) fn each_selected(
        &mut self,
        asker: Asker,
        selector: &Selector,
        concerns: &dyn Fn(&Kind) -> Flow<bool>,
        deed: &dyn Fn(&mut Self, usize) -> Flow<()>,
    ) -> Flow<()> {
        let view = self.view(asker);
        let asked = selector.condition.asked_by(&view)?;
        let condition = asked.as_ref().unwrap_or(&selector.condition);
        let quick = match &selector.quick {
            Some((name, operator, value)) => {
                Some((name.twice(&view, &view)?, *operator, value.twice(&view, &view)?))
            }
            None => None,
        };
        let from_deck = match &*selector.from_deck.raw {
            "-1" => None,
            _ => Some(selector.from_deck.twice(&view, &view)?.parse::<usize>().unwrap_or(0)),
        };
        if let (Among::Deck(deck), Some(1..)) = (&selector.among, from_deck) {
            self.module
                .deck(&deck.twice(&view, &view)?)
                .into_iter()
                .for_each(|it| _ = self.shuffle_now(it));
        }
        let view = self.view(asker);
        let deck_of = |world: &Self, at| world.ground.site(&world.thing(at).lies).deck;
        let mut found =
            self.candidates(&view, selector, &|at| match (from_deck, self.thing(at)) {
                (Some(count), _) if deck_of(self, at).is_some() => count > 0,
                (_, Thing { pack: Some(pack), .. }) => {
                    concerns(&self.pack(*pack).common) != Ok(false)
                }
                (_, Thing { sight: Sight::Public, .. }) => {
                    self.kind(at).is_some_and(|it| concerns(it) != Ok(false))
                }
                _ => true,
            })?;
        let passes = |world: &Self, piece: Subject, is_counted: bool| {
            let view = world.view_of(Some(piece));
            let concerns = if is_counted { Ok(true) } else { concerns(piece.kind) };
            let fits = match quick.as_ref().filter(|it| !it.0.is_empty() && concerns != Ok(false)) {
                Some((name, operator, wanted)) => match view.property(name)? {
                    Some(value) => operator.compare(&value, wanted, &world.meter)?,
                    None => *operator == crate::expression::Operator::Unequal,
                },
                None => concerns != Ok(false),
            };
            Ok(fits && condition.holds(&view)? && concerns?)
        };
        let stand_ins = self.stand_ins(&mut found, &|it| passes(self, it, false))?;
        let (mut verdicts, mut taken) = (Verdicts::new(), BTreeMap::<usize, usize>::new());
        for (place, &at) in found.iter().enumerate() {
            let counted = deck_of(self, at).zip(from_deck);
            if self.thing(at).lies == Lies::Gone
                || counted.is_some_and(|(deck, most)| taken.get(&deck) == Some(&most))
            {
                continue;
            }
            let mut sift = |world: &Self| {
                world.sift(at, &|it| passes(world, it, counted.is_some()), &mut verdicts)
            };
            let mut verdict = sift(self)?;
            if let Some((deck, _)) = counted.filter(|_| verdict == Some(true))
                && self.shuffle_now(deck)
            {
                verdict = sift(self)?;
            }
            match verdict {
                Some(false) => continue,
                None if counted.is_some() && self.thing(at).sight == Sight::Unread => {
                    return Err(Stop::Unread);
                }
                None => {
                    self.leave_undecided(at);
                    continue;
                }
                Some(true) if self.thing(at).sight == Sight::Theirs => {
                    self.pass_over();
                    continue;
                }
                Some(true) => {}
            }
            if let Some((deck, most)) = counted {
                if !taken.contains_key(&deck) {
                    self.check_draw(deck, most, &found[place..], &|it| passes(self, it, true))?;
                }
                *taken.entry(deck).or_default() += 1;
            }
            deed(self, at)?;
        }
        stand_ins.into_iter().try_for_each(|it| self.stand_in(it, deed))
    }

    /// If a deck is to be shuffled, nobody knows any longer which of its cards is which. Says whether it is.
    fn shuffle_now(&mut self, deck: usize) -> bool {
        let pile = &self.module.decks[deck].pile;
        if !self.outcome.get_mut().shuffles.contains(pile) {
            return false;
        }
        let is_in =
            |&at: &usize| self.thing(at).is_card && self.is_in(at, None, &Spread::Deck(deck));
        let cards = Vec::from_iter(self.all().filter(is_in));
        if cards.iter().all(|&at| self.thing(at).shuffled_in.is_some()) {
            return false;
        }
        let packs = BTreeSet::from_iter(cards.iter().filter_map(|&at| self.thing(at).pack));
        let mut copies = BTreeMap::<&String, usize>::new();
        for alike in packs.into_iter().flat_map(|it| self.stage.packs[it].chunk_by(|a, b| a == b)) {
            let most = copies.entry(&alike[0]).or_default();
            *most = alike.len().max(*most);
        }
        for open in cards.iter().map(|&at| self.thing(at)).filter(|it| it.pack.is_none()) {
            copies.entry(&open.slot).or_insert(1);
        }
        let slots =
            copies.into_iter().flat_map(|(slot, copies)| vec![slot.clone(); copies]).collect();
        self.stage.packs.push(slots);
        self.packs.push(OnceCell::new());
        for at in cards {
            let Thing { unit, lies, height, .. } = self.thing(at).clone();
            let (sight, cover, pack) =
                (Sight::Unread, Cover::Concealed, Some(self.packs.len() - 1));
            let shuffled_in = Some(pile.clone());
            self.stage.things[at] = Thing {
                unit,
                is_card: true,
                sight,
                pack,
                cover,
                lies,
                height,
                shuffled_in,
                ..Thing::default()
            };
            self.kinds[at].take();
        }
        true
    }

    /// Refuses to take some of a deck's things where VASSAL would choose them by chance, unless a
    /// shuffle has done that already.
    fn check_draw(&self, deck: usize, count: usize, found: &[usize], test: Test) -> Flow<()> {
        let it = &self.module.decks[deck];
        if self.outcome.borrow().shuffles.contains(&it.pile)
            && self.thing(found[0]).shuffled_in.is_none()
        {
            return Err(Stop::Cannot(format!(
                "draws from {} before the others have shuffled it",
                it.title
            )));
        }
        let is_open = |&&at: &&usize| {
            self.thing(at).sight == Sight::Public && self.is_in(at, None, &Spread::Deck(deck))
        };
        let open = found.iter().filter(is_open).filter_map(|&at| self.subject(at));
        let slots =
            Vec::from_iter(open.filter(|&it| test(it) == Ok(true)).map(|it| &it.thing.slot));
        let is_a_lottery = slots.len() > count && slots.iter().any(|it| *it != slots[0]);
        if is_a_lottery && (it.is_mixed || it.is_face_down) { Err(Stop::Chance) } else { Ok(()) }
    }
}
