//! Doing on the stage what one step of a log has done in VASSAL.

use std::collections::BTreeSet;

use pbem_ruleset::prose;
use pbem_table::table::stage::{Cover, Lies, Outcome, Sight, Thing};

use super::Logged;
use super::matching::Finder;
use crate::game::{Change, Id, Piece, Step};
use crate::module::kind::MOVED;
use crate::module::library::Origin;
use crate::world::World;
use crate::{Refusal, Result};

const NOT_YOURS: &str = "it handles a secret that is not yours";

pub struct Taking<'a> {
    logged: &'a Logged,
    pub finder: Finder<'a>,
    pub world: World<'a>,
    pub outcome: Outcome,
    /// Why parts of it were left out.
    pub skipped: BTreeSet<String>,
    pub lost: Vec<Id>,
    /// The piles that it has drawn from.
    pub drawn: BTreeSet<String>,
    /// Whether VASSAL's report of it might tell a secret, or what did not happen here.
    pub is_telling: bool,
    /// Whether it has moved what only a module can.
    pub moves_furniture: bool,
    touched: Vec<usize>,
    top: i64,
}

impl Logged {
    pub(super) fn is_a_card(&self, piece: &Piece) -> bool {
        let is_held = piece.place.is_some_and(|it| self.module.windows[it.window].is_hand);
        let slot = self.module.library.slot(&piece.kind.slot);
        is_held || slot.is_some_and(|it| it.origin == Origin::CardSlot)
    }
}

impl<'a> Taking<'a> {
    pub fn new(logged: &'a Logged, finder: Finder<'a>) -> Self {
        Self {
            logged,
            world: World::new(&logged.module, finder.stage.clone()),
            top: finder.stage.things.iter().map(|it| it.height).max().unwrap_or(0).max(0),
            finder,
            outcome: Outcome::default(),
            skipped: BTreeSet::new(),
            lost: Vec::new(),
            drawn: BTreeSet::new(),
            is_telling: false,
            moves_furniture: false,
            touched: Vec::new(),
        }
    }

    /// Refuses if the whole step depends on a card that is not to be had.
    pub fn take(&mut self, step: &Step) -> Result<()> {
        let emptied = self.empty_piles(step);
        for change in &step.changes {
            let from = change.was.as_ref().and_then(|it| it.place?.pile);
            if from.is_none_or(|it| !emptied.contains(&it)) {
                self.follow(change)?;
            }
        }
        step.heaps.values().for_each(|heap| self.restack(heap));
        let Logged { module, game } = self.logged;
        let values =
            step.values.iter().map(|(name, [_, now])| (name.clone(), game.passwords.in_value(now)));
        self.world.stage.values.extend(values);
        let mut trackers = module.toolbars.trackers.iter();
        let turned = trackers.find(|it| step.values.keys().any(|name| it.has(name)));
        let mark = turned.and_then(|it| self.world.turn_in_words(it).ok());
        self.outcome.mark = mark.filter(|it| !it.is_empty());
        let things = &self.world.stage.things;
        self.touched.retain(|&at| !things[at].is_card || things[at].sight == Sight::Public);
        self.world.settle(&self.touched);
        Ok(())
    }

    fn skip(&mut self, reason: &str) -> Result<()> {
        self.skipped.insert(reason.to_owned());
        self.is_telling = true;
        Ok(())
    }

    /// Where one pile has gone whole into another, so does ours, whatever cards that has.
    fn empty_piles(&mut self, step: &Step) -> Vec<usize> {
        let (game, mut emptied) = (&self.logged.game, Vec::new());
        for pile in step.heaps.iter().filter(|it| it.1.is_empty()).filter_map(|it| it.0.pile) {
            let pile_of = |it: &Option<Piece>| it.as_ref()?.place?.pile;
            let left = step.changes.iter().filter(|it| pile_of(&it.was) == Some(pile));
            let goals = Vec::from_iter(left.map(|it| pile_of(&it.now)));
            let [Some(goal), _, ..] = goals[..] else { continue };
            let cards = self.finder.in_pile(&game.end.piles[pile].name);
            let are_cards = cards.iter().all(|&at| self.finder.stage.things[at].is_card);
            if goals.iter().all(|it| *it == Some(goal)) && are_cards && !cards.is_empty() {
                let goal = &game.end.piles[goal];
                for &at in cards.iter().rev() {
                    self.lay(at, Lies::InPile(goal.name.clone()));
                    self.world.set_cover(at, goal.is_face_down, false);
                }
                emptied.push(pile);
            }
        }
        emptied
    }

    fn lay(&mut self, at: usize, lies: Lies) {
        self.top += 1;
        (self.world.stage.things[at].lies, self.world.stage.things[at].height) = (lies, self.top);
    }

    fn follow(&mut self, Change { id, was, now }: &Change) -> Result<()> {
        let Logged { module, game } = self.logged;
        let mut both = was.iter().chain(now);
        let is_secret = both.clone().any(|it| game.is_secret(module, it));
        self.is_telling |= is_secret;
        // Furniture is never secret here, so what is done to it in secret stays in VASSAL.
        if is_secret && both.any(|it| it.kind.never_moves()) {
            return Ok(());
        }
        let Some(was) = was else { return now.as_ref().map_or(Ok(()), |now| self.add(id, now)) };
        let has_left = now.as_ref().is_none_or(|it| it.place != was.place);
        let from = game.pile(was).filter(|it| it.is_face_down || was.is_a_stand_in());
        let is_quiet = !has_left && now.as_ref().is_some_and(|it| !it.is_altered(was));
        let at = match from {
            Some(_) if !has_left => return Ok(()),
            Some(pile) => self.draw(id, &pile.name)?,
            None if self.finder.is_theirs(was) => {
                return if is_quiet { Ok(()) } else { self.skip(NOT_YOURS) };
            }
            None => self.find(id, was, now.as_ref(), is_quiet)?,
        };
        match (at, now) {
            (Some(at), _) if self.finder.stage.things[at].sight == Sight::Theirs => {
                if is_quiet {
                    Ok(())
                } else {
                    self.skip(NOT_YOURS)
                }
            }
            (Some(at), Some(now)) => self.alter(at, was, now),
            (Some(at), None) => {
                self.world.stage.things[at].lies = Lies::Gone;
                Ok(())
            }
            (None, _) => Ok(()),
        }
    }

    fn find(
        &mut self,
        id: &Id,
        was: &Piece,
        now: Option<&Piece>,
        is_quiet: bool,
    ) -> Result<Option<usize>> {
        let Logged { module, game } = self.logged;
        let window = |it: &Piece| it.place.map(|it| it.window);
        let is_held = window(was).is_some_and(|it| module.windows[it].owners.is_some());
        let stays_held = is_held && now.is_some_and(|it| window(it) == window(was));
        match self.finder.find(id, was) {
            Some(at) => Ok(Some(at)),
            None if is_quiet || stays_held && self.logged.is_a_card(was) => Ok(None),
            None if self.logged.is_a_card(was) || is_held => {
                self.lost.push(id.clone());
                let name = if was.is_a_stand_in() { "that card" } else { was.name() };
                Err(Refusal::new(match is_held {
                    true => format!("you do not hold {name} here"),
                    false => format!("{name} is not there at this table"),
                }))
            }
            None if game.is_secret(module, was) => self.skip(NOT_YOURS).map(|()| None),
            None => self.skip(&format!("{} is not at this table", was.name())).map(|()| None),
        }
    }

    /// `None` if it is from a cup, which only the dice can draw from.
    fn draw(&mut self, id: &Id, pile: &str) -> Result<Option<usize>> {
        let mut there = self.finder.in_pile(pile);
        let things = &self.finder.stage.things;
        there.retain(|at| !self.finder.found.contains_key(at));
        let put_there = self.finder.by_id(id).filter(|at| there.contains(at));
        let put_there = put_there.filter(|&at| things[at].sight != Sight::Unread);
        let Some(at) = put_there.or(there.first().copied()) else {
            self.lost.push(id.clone());
            return Err(Refusal::new(format!("it draws from {pile}, which is empty here")));
        };
        self.finder.found.insert(at, id.clone());
        if things[at].is_card {
            self.drawn.insert(pile.to_owned());
            return Ok(Some(at));
        }
        self.outcome.rolls.push(pile.to_owned());
        self.lost.push(id.clone());
        self.skip(&format!("the dice will draw from {pile} once the turn is sent")).map(|()| None)
    }

    fn add(&mut self, id: &Id, now: &Piece) -> Result<()> {
        if self.finder.is_theirs(now) || now.is_a_stand_in() {
            return self.skip(NOT_YOURS);
        } else if self.finder.by_id(id).is_some() {
            return Ok(());
        }
        let Some(lies) = self.finder.lies(now, false) else {
            return self.skip(&format!("{} is put where this table has no place", now.name()));
        };
        let thing = self.logged.game.thing(id, now);
        let at = self.world.add(thing)?;
        self.lay(at, lies);
        self.world.set_cover(at, now.is_masked(), now.cover() == Cover::Hidden);
        self.touched.push(at);
        Ok(())
    }

    fn alter(&mut self, at: usize, was: &Piece, now: &Piece) -> Result<()> {
        let (before, game) = (&self.finder.stage.things[at], &self.logged.game);
        let is_moved = was.place != now.place;
        let lies = if is_moved { self.finder.lies(now, before.is_card) } else { None };
        if !before.is_card && self.finder.is_theirs(now) {
            return self.skip(&format!("it makes {} the other side's secret", now.name()));
        } else if is_moved && lies.is_none() {
            return self.skip(&format!("{} is put where this table has no place", now.name()));
        }
        let (was_masked, was_hidden) =
            (self.world.is_masked(before), self.world.is_invisible(before));
        let is_hidden = |it: &Piece| it.cover() == Cover::Hidden;
        let lies = lies.filter(|it| *it != before.lies);
        let is_recovered = was.cover() != now.cover() || was.is_masked() != now.is_masked();
        if lies.is_some() || is_recovered {
            let is_afresh =
                is_recovered || before.is_card || game.is_secret(&self.logged.module, was);
            let is_masked = if is_afresh { now.is_masked() } else { was_masked };
            let is_masked = game.pile(now).map_or(is_masked, |it| it.is_face_down);
            self.moves_furniture |= lies.is_some() && self.world.is_fixed(at);
            lies.into_iter().for_each(|it| self.lay(at, it));
            self.world.set_cover(
                at,
                is_masked,
                if is_afresh { is_hidden(now) } else { was_hidden },
            );
        }
        let thing = &mut self.world.stage.things[at];
        let is_shown = thing.cover == Cover::Open && before.cover != Cover::Open;
        if is_shown && before.sight == Sight::Unread && matches!(before.lies, Lies::InHand(_)) {
            return Err(Refusal::new("it plays a card that has yet to be unlocked for you"));
        }
        let is_the_same = self.logged.module.library.kind(&before.slot).is_some_and(|it| {
            it.slot == now.kind.slot || !before.is_card && it.traits.len() == now.kind.traits.len()
        });
        self.is_telling |= !is_the_same;
        // How a secret card looks is public, and a block is not sealed again just for having moved.
        let may_change = match thing {
            Thing { cover: Cover::Open, .. } => true,
            Thing { is_card: true, .. } => false,
            _ => before.cover == Cover::Open || now.is_altered(was),
        };
        if is_the_same && may_change {
            game.restore(thing, (!is_shown).then_some(was), now);
            if thing.is_card {
                thing.values.remove(MOVED);
            }
            self.touched.push(at);
        }
        Ok(())
    }

    /// Those that are of one stack in VASSAL take one another's heights.
    fn restack(&mut self, heap: &[Id]) {
        let (world, things) = (&self.world, &self.world.stage.things);
        let added = self.finder.stage.things.len()..things.len();
        let find = |id: &Id| {
            let found = || self.finder.found.iter().find(|it| it.1 == id).map(|it| *it.0);
            let is_it = |at: &usize| things[*at].tag == **id;
            self.finder.by_id(id).or_else(found).or_else(|| added.clone().find(is_it))
        };
        let stacks = |&at: &usize| {
            let Thing { is_card, cover, lies, .. } = &things[at];
            let is_laid = !is_card && *cover != Cover::Hidden && matches!(lies, Lies::At(_));
            is_laid && world.kind(at).is_none_or(|it| it.stacks())
        };
        let all = heap.iter().filter_map(find).filter(stacks);
        for (_, stack) in
            prose::grouped(all.map(|at| ((things[at].lies.clone(), world.rank(at)), at)))
        {
            let things = &mut self.world.stage.things;
            let mut heights = Vec::from_iter(stack.iter().map(|&at| things[at].height));
            heights.sort_unstable();
            stack.into_iter().zip(heights).for_each(|(at, height)| things[at].height = height);
        }
    }
}
