//! A command that singles out a card which the player cannot see. The card is somewhere. If it would
//! do the same wherever that is, and stay as it is, a stand-in can answer for it and tell nothing.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pbem_table::table::stage::{Sight, Thing};

use super::World;
use super::properties::Subject;
use super::selecting::{Test, Verdicts};
use crate::expression::{Flow, Stop};
use crate::module::kind::{Kind, MASKED};

/// The command is run once for each.
const MOST_PLACES: usize = 12;

/// The copies of an unseen card, with a secret card from each place where they could be.
type Whereabouts = (Vec<Arc<Kind>>, Vec<usize>);

/// Where such cards are taken to be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Guess {
    #[default]
    Nowhere,
    /// Each in that one of the places where it could be.
    Place(usize),
    /// Each in every face-down pile that could hold it.
    Piles,
}

#[derive(Default)]
pub struct Seeking {
    guess: Guess,
    is_undecided: Cell<bool>,
    /// The most that any one card could be in.
    places: Cell<usize>,
    /// The card that one is standing in for.
    stand_in: Cell<Option<usize>>,
}

/// The kinds that answer, each in the place of a secret card.
pub type StandIns = Vec<(usize, Arc<Kind>)>;

impl Seeking {
    pub fn new(guess: Guess) -> Self {
        Self { guess, ..Self::default() }
    }
}

/// What a command does, with the guess that gives that. It is refused if that depends on how a
/// face-down pile lies.
pub fn without_looking<'a>(run: impl Fn(Guess) -> Flow<World<'a>>) -> Flow<(World<'a>, Guess)> {
    let blind = run(Guess::Nowhere)?;
    if !blind.seeking.is_undecided.get() {
        return Ok((blind, Guess::Nowhere));
    }
    let gives = |guess, world: &World| {
        run(guess).is_ok_and(|it| it.stage.things == world.stage.things && it.is_like(world))
    };
    match run(Guess::Place(0)) {
        Ok(first)
            if let places @ ..=MOST_PLACES = first.seeking.places.get()
                && (1..places).all(|it| gives(Guess::Place(it), &first)) =>
        {
            Ok((first, Guess::Place(0)))
        }
        Err(question @ Stop::Asks(..)) => Err(question),
        _ if gives(Guess::Piles, &blind) => Ok((blind, Guess::Nowhere)),
        _ => Err(Stop::Unread),
    }
}

impl World<'_> {
    /// A card of that kind, lying as this secret one does.
    pub(super) fn lying(&self, at: usize, kind: &Kind) -> Thing {
        let Thing { unit, lies, cover, height, values, .. } = self.thing(at);
        let (unit, lies, cover, height) = (*unit, lies.clone(), *cover, *height);
        let mut thing = Thing { unit, lies, cover, height, is_card: true, ..kind.fresh() };
        thing.values.extend(values.get(MASKED).map(|it| (MASKED.to_owned(), it.clone())));
        thing
    }

    /// The kinds of a pack, less those that everyone can see.
    pub(super) fn unseen_kinds(&self, pack: usize) -> Vec<&Arc<Kind>> {
        let mut seen = BTreeMap::<_, usize>::new();
        let open = self.stage.things.iter().filter(|it| it.is_card && it.sight == Sight::Public);
        open.for_each(|it| *seen.entry(&it.slot).or_default() += 1);
        let is_unseen = |kind: &&Arc<Kind>| {
            seen.get_mut(&kind.slot).filter(|it| **it > 0).map(|it| *it -= 1).is_none()
        };
        self.pack(pack).kinds.iter().filter(is_unseen).collect()
    }

    /// Refuses what needs the very card, such as its depth in a deck.
    pub(super) fn check_is_real(&self, at: usize) -> Flow<()> {
        if self.seeking.stand_in.get() == Some(at) { Err(Stop::Unread) } else { Ok(()) }
    }

    /// That thing might have passed a test, and the player cannot tell.
    pub(super) fn leave_undecided(&self, at: usize) {
        if self.thing(at).pack.is_some() {
            self.seeking.is_undecided.set(true);
        }
        if self.thing(at).sight == Sight::Theirs {
            self.pass_over();
        }
    }

    /// Those that pass the test, on this run's guess. The cards that they answer for leave `found`.
    pub(super) fn stand_ins(&self, found: &mut Vec<usize>, test: Test) -> Flow<StandIns> {
        let (guess, mut verdicts, mut undecided) =
            (self.seeking.guess, Verdicts::new(), Vec::new());
        let is_unknown = |at: &&usize| {
            let Thing { pack, sight, .. } = self.thing(**at);
            guess != Guess::Nowhere && pack.is_some() && *sight != Sight::Mine
        };
        for &at in found.iter().filter(is_unknown) {
            undecided.extend(self.sift(at, test, &mut verdicts)?.is_none().then_some(at));
        }
        let mut guessed = Vec::new();
        match guess {
            Guess::Place(place) if !undecided.is_empty() => {
                let others = self.one_of_each(self.all().filter(|it| !found.contains(it)));
                let is_beside = |&(other, pack): &(usize, usize)| {
                    let mut found = found.iter().map(|&it| self.thing(it));
                    found.any(|it| it.pack == Some(pack) && it.lies == self.thing(other).lies)
                };
                // It is for only some of the cards in one place, so it matters which is which.
                if others.iter().any(is_beside) {
                    return Err(Stop::Unread);
                }
                for (kinds, places) in self.whereabouts_of_cards()? {
                    let at = places[place.min(places.len() - 1)];
                    if places.iter().any(|it| found.contains(it)) {
                        self.seeking.places.update(|most| most.max(places.len()));
                    }
                    let kinds = kinds.into_iter().filter(|_| found.contains(&at));
                    guessed.extend(kinds.map(|kind| (at, kind)));
                }
                found.retain(|&at| self.thing(at).pack.is_none());
            }
            _ => {
                undecided.retain(|&at| self.thing(at).sight == Sight::Unread);
                for (at, pack) in self.one_of_each(undecided) {
                    guessed.extend(self.unseen_kinds(pack).into_iter().map(|it| (at, it.clone())));
                }
            }
        }
        let mut passed = Vec::new();
        for (at, kind) in guessed {
            let outer = self.seeking.stand_in.replace(Some(at));
            let passes = test(Subject { at, thing: &self.lying(at, &kind), kind: &kind })?;
            self.seeking.stand_in.set(outer);
            passed.extend(passes.then_some((at, kind)));
        }
        Ok(passed)
    }

    /// Of secret cards, one for each pack and place, with its pack.
    fn one_of_each(&self, cards: impl IntoIterator<Item = usize>) -> Vec<(usize, usize)> {
        let mut taken = BTreeSet::new();
        let packed = cards.into_iter().filter_map(|at| Some((at, self.thing(at).pack?)));
        packed.filter(|&(at, pack)| taken.insert((pack, &self.thing(at).lies))).collect()
    }

    fn whereabouts_of_cards(&self) -> Flow<Vec<Whereabouts>> {
        let mut cards = BTreeMap::<&str, Whereabouts>::new();
        for (at, pack) in self.one_of_each(self.all()) {
            self.meter.spend(self.stage.things.len() / 4)?;
            for copies in self.unseen_kinds(pack).chunk_by(|a, b| a.slot == b.slot) {
                let (kinds, places) = cards.entry(&copies[0].slot).or_default();
                kinds.resize(kinds.len().max(copies.len()), copies[0].clone());
                places.push(at);
            }
        }
        Ok(cards.into_values().collect())
    }

    /// Refuses if the stand-in itself is changed, for the real card could not be.
    pub(super) fn stand_in(
        &mut self,
        (at, kind): (usize, Arc<Kind>),
        deed: &dyn Fn(&mut Self, usize) -> Flow<()>,
    ) -> Flow<()> {
        let stand_in = self.lying(at, &kind);
        let card = std::mem::replace(&mut self.stage.things[at], stand_in.clone());
        self.kinds[at].take();
        let outer = self.seeking.stand_in.replace(Some(at));
        deed(self, at)?;
        self.seeking.stand_in.set(outer);
        self.kinds[at].take();
        let is_unchanged = std::mem::replace(&mut self.stage.things[at], card) == stand_in;
        if is_unchanged { Ok(()) } else { Err(Stop::Unread) }
    }
}
