//! The acts and seals that would make the table like a stage that has been changed.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::{Chance, Planned, Refusal};
use serde_json::json;

use super::blocks::{known, reseal, seal};
use super::changes::differences;
use super::typed::act;
use super::{Plan, Player};
use crate::table::rules::{Act, LONGEST_REPORT, MOST_AT_ONCE};
use crate::table::scenario::stage::{Cover, Lies, Outcome, Sight, Stage, Thing, Unit};
use crate::table::scenario::{Counter, CounterId, LONGEST_TEXT, Spot, Values, values};
use crate::table::state::{Id, Sealed};

/// How the story tells it.
pub enum Heading {
    /// A module's command, and the piece that it was given to.
    Command(String, Option<Id>),
    /// Each act is told, as the player's own.
    ByHand,
    /// What a module has done about an order by hand.
    Following,
}

/// Those that differ, as they are `after`.
pub fn changed_values(before: &Values, after: &Values) -> Values {
    let value = |of: &'_ Values, name: &String| of.get(name).cloned().unwrap_or_default();
    let names = before.keys().chain(after.keys()).filter(|&it| before.get(it) != after.get(it));
    let names = names.filter(|&name| value(before, name) != value(after, name));
    names.map(|name| (name.clone(), value(after, name))).collect()
}

fn short(text: &str) -> String {
    text.chars().take(LONGEST_TEXT).collect()
}

/// A piece, as the acts so far have left it.
struct Part<'s> {
    id: Id,
    counter: &'s Counter,
    sealed: Sealed,
    cover: Cover,
    lies: Lies,
    height: i64,
    /// How it is to be.
    thing: &'s Thing,
    is_examined: bool,
}

impl Part<'_> {
    fn wanted(&self) -> Sealed {
        let (mut sealed, Self { counter, thing, .. }) = (self.sealed.clone(), self);
        if counter.check_faces(&thing.faces).is_ok() {
            sealed.look.faces.clone_from(&thing.faces);
        }
        (sealed.look.facing, sealed.label) = (thing.facing.rem_euclid(360), short(&thing.label));
        Sealed { values: changed_values(&counter.values, &thing.values), ..sealed }
    }
}

struct Enacting<'s> {
    player: &'s Player<'s>,
    planned: Vec<Planned>,
    last_id: Id,
    /// In the order of their moves.
    parts: Vec<Part<'s>>,
}

impl Player<'_> {
    /// `before` is this player's stage, and `after` is that with whatever has been done to it.
    pub fn enact_from(
        &self,
        before: &Stage,
        after: &Stage,
        outcome: &Outcome,
        heading: Heading,
        chance: &mut Chance,
    ) -> Plan {
        let (mut planned, of_cards) = self.enact_cards(before, after, outcome)?;
        let mut pieces = Enacting {
            player: self,
            planned: of_cards,
            last_id: self.table.now.last_id,
            parts: Vec::new(),
        };
        pieces.planned.extend(outcome.mark.iter().map(|it| act(Act::Mark { text: short(it) })));
        let values = changed_values(&before.values, &after.values);
        pieces.planned.extend((!values.is_empty()).then(|| act(Act::Set { piece: None, values })));
        pieces.enact(before, after, outcome, chance)?;

        let (mut acts, mut seals) = (Vec::new(), Vec::new());
        for event in pieces.planned {
            match event {
                Planned::Act(act) => acts.push(act),
                seal => seals.push(seal),
            }
        }
        let mut report = outcome.report.join("\n");
        report.truncate(report.floor_char_boundary(LONGEST_REPORT));
        let is_needed = !acts.is_empty() || !report.is_empty();
        let mut order = match heading {
            Heading::Command(name, None) => json!({"command": short(&name)}),
            Heading::Command(name, Some(piece)) => json!({"command": short(&name), "piece": piece}),
            Heading::ByHand if report.is_empty() => json!({}),
            Heading::ByHand => json!({"by_hand": acts.len()}),
            Heading::Following => json!({"by_hand": 0}),
        };
        (order["do"], order["acts"]) = (json!("order"), json!(acts));
        if !report.is_empty() {
            order["report"] = json!(report);
        }
        planned.extend(is_needed.then_some(Planned::Act(order)).into_iter().chain(seals));
        planned.extend(outcome.rolls.iter().cloned().map(Planned::Roll));
        Ok(planned)
    }

    /// One of the scenario's, if it has one for that slot.
    fn counter_in(&self, slot: &str) -> Result<(CounterId, &Counter), Refusal> {
        let listed = self.table.scenario.counters.iter().position(|it| it.slot == slot);
        let defined =
            || self.table.kit(self.outlook)?.slots.get(slot).copied().map(CounterId::Defined);
        let id = listed.map(|place| CounterId::Listed(place + 1)).or_else(defined);
        id.and_then(|id| Some((id, self.table.counter(id, self.outlook)?))).ok_or_else(|| {
            Refusal::new("it needs a counter that your copy of the module lacks")
                .hint("Import the module again, with its extensions.")
        })
    }
}

impl<'s> Enacting<'s> {
    fn enact(
        &mut self,
        before: &Stage,
        after: &'s Stage,
        outcome: &Outcome,
        chance: &mut Chance,
    ) -> Result<(), Refusal> {
        let is_touched = |&(at, it): &(usize, &Thing)| {
            let is_changed = before.things.get(at) != Some(it) || outcome.examined.contains(&at);
            is_changed && !matches!(it.unit, Unit::Card(_)) && it.sight != Sight::Theirs
        };
        let mut touched = Vec::from_iter(after.things.iter().enumerate().filter(is_touched));
        touched.sort_by_key(|it| it.1.height);
        let (mut gone, mut new) = (Vec::new(), Vec::new());
        for (at, thing) in touched {
            match (before.things.get(at), thing.unit, thing.lies == Lies::Gone) {
                (Some(_), Unit::Piece(id), true) => gone.push(id),
                (Some(was), Unit::Piece(id), _) => {
                    self.take_part(id, was, thing, outcome.examined.contains(&at))?
                }
                (.., false) => new.push(thing),
                _ => {}
            }
        }
        self.planned
            .extend(gone.chunks(MOST_AT_ONCE).map(|it| act(Act::Remove { pieces: it.to_vec() })));
        self.conceal(chance)?;
        self.shift()?;
        new.into_iter().try_for_each(|it| self.bring(it))?;
        self.restack(before, after);
        self.change()
    }

    fn take_part(
        &mut self,
        id: Id,
        was: &Thing,
        thing: &'s Thing,
        is_examined: bool,
    ) -> Result<(), Refusal> {
        let Some(seen) = self.player.table.seen(id, self.player.outlook) else { return Ok(()) };
        let ((counter, sealed), cover, height) = (known(&seen)?, was.cover, was.height);
        self.parts.push(Part {
            id,
            counter,
            sealed,
            cover,
            lies: was.lies.clone(),
            height,
            thing,
            is_examined,
        });
        Ok(())
    }

    /// Furniture is never secret, and all else in a private window is.
    fn cover_for(&self, counter: &Counter, thing: &Thing) -> Result<Cover, Refusal> {
        Ok(match thing.lies {
            _ if counter.fixed => Cover::Open,
            Lies::At(spot) if self.player.is_private(spot)? => Cover::Hidden,
            Lies::At(_) => thing.cover,
            _ => Cover::Open,
        })
    }

    /// First of all, so that what else is done to them is secret.
    fn conceal(&mut self, chance: &mut Chance) -> Result<(), Refusal> {
        let (table, outlook) = (self.player.table, self.player.outlook);
        for cover in [Cover::Concealed, Cover::Hidden] {
            let mut pieces = Vec::new();
            for part in self
                .parts
                .iter()
                .filter(|it| it.cover == Cover::Open && matches!(it.lies, Lies::At(_)))
            {
                if self.cover_for(part.counter, part.thing)? == cover {
                    pieces.extend(table.seen(part.id, outlook));
                }
            }
            let (is_hidden, planned) = (cover == Cover::Hidden, &mut self.planned);
            let blocks =
                self.player.make_blocks(&pieces, is_hidden, &mut self.last_id, planned, chance)?;
            for part in &mut self.parts {
                if let Some((id, sealed)) = blocks.get(&part.id) {
                    (part.id, part.sealed, part.cover) = (*id, sealed.clone(), cover);
                }
            }
        }
        Ok(())
    }

    /// Those that are seen to move.
    fn shift(&mut self) -> Result<(), Refusal> {
        let mut movers = Vec::new();
        for (at, part) in self.parts.iter().enumerate().filter(|it| it.1.lies != it.1.thing.lies) {
            let cover = self.cover_for(part.counter, part.thing)?;
            match (&part.lies, &part.thing.lies) {
                (Lies::InPile(cup), Lies::At(_)) if cover != Cover::Open => {
                    return Err(Refusal::new(format!("it takes a piece from {cup} in secret"))
                        .hint(format!("Draw it with `draw {cup} secretly`.")));
                }
                (_, Lies::At(_)) if cover == Cover::Hidden || part.cover == Cover::Hidden => {}
                (_, Lies::At(_)) => movers.push(at),
                (_, Lies::InPile(_)) if part.cover == Cover::Open => movers.push(at),
                _ => {
                    return Err(Refusal::new(
                        "it puts a piece where only cards and open pieces can go",
                    )
                    .hint("Reveal it first, or move it by hand."));
                }
            }
        }
        let runs = movers.chunk_by(|&a, &b| self.parts[a].thing.lies == self.parts[b].thing.lies);
        for run in runs.flat_map(|it| it.chunks(MOST_AT_ONCE)) {
            let pieces = run.iter().map(|&at| self.parts[at].id).collect();
            self.planned.extend(match self.parts[run[0]].thing.lies.clone() {
                Lies::At(to) => Some(act(Act::Move { pieces, to })),
                Lies::InPile(cup) => Some(act(Act::Cup { pieces, cup })),
                _ => None,
            });
        }
        movers.into_iter().for_each(|at| self.lay_on_top(at));
        Ok(())
    }

    fn lay_on_top(&mut self, at: usize) {
        let part = &mut self.parts[at];
        (part.lies, part.height) = (part.thing.lies.clone(), i64::from(i32::MAX) + at as i64);
    }

    fn bring(&mut self, thing: &'s Thing) -> Result<(), Refusal> {
        let (player, (id, counter)) = (self.player, self.player.counter_in(&thing.slot)?);
        let (to, cover) = match &thing.lies {
            Lies::At(spot) => (*spot, self.cover_for(counter, thing)?),
            Lies::InPile(cup) => (player.cup_spot(cup), Cover::Open),
            _ => return Err(Refusal::new("it puts a piece in a hand, which holds only cards")),
        };
        let (tag, at) = (short(&thing.tag), (cover == Cover::Hidden).then_some(to));
        let sealed = Sealed { tag: tag.clone(), ..Sealed::fresh(id, counter, at) };
        self.last_id += 1;
        let mut part = Part {
            id: self.last_id,
            counter,
            sealed,
            cover,
            lies: Lies::Gone,
            height: 0,
            thing,
            is_examined: false,
        };
        if cover == Cover::Open {
            player.define(id, &mut self.planned);
            self.planned.push(act(Act::Place { counter: id, to, tag }));
        } else {
            let to = at.is_none().then_some(to);
            let back = to.and_then(|_| player.common_back(&[counter], &mut self.planned));
            part.sealed = part.wanted();
            self.planned.extend([act(Act::Enter { to, back }), seal(part.sealed.clone())]);
        }
        if let Lies::InPile(cup) = &thing.lies {
            self.planned.push(act(Act::Cup { pieces: vec![part.id], cup: cup.clone() }));
        }
        self.parts.push(part);
        self.lay_on_top(self.parts.len() - 1);
        Ok(())
    }

    /// Where a piece is not to lie on top.
    fn restack(&mut self, before: &Stage, after: &Stage) {
        let is_in_sight = |it: &&Part| it.cover != Cover::Hidden && it.thing.cover != Cover::Hidden;
        let mut stacks = BTreeMap::<Spot, Vec<_>>::new();
        for part in self.parts.iter().filter(is_in_sight) {
            if let Lies::At(spot) = part.lies {
                stacks.entry(spot).or_default().push((part.thing.height, part.height, part.id));
            }
        }
        let taken = BTreeSet::from_iter(self.parts.iter().map(|it| it.thing.unit));
        for (was, thing) in before.things.iter().zip(&after.things) {
            if let (Unit::Piece(id), Lies::At(spot)) = (thing.unit, &thing.lies)
                && let Some(stack) = stacks.get_mut(spot)
                && thing.cover != Cover::Hidden
                && !taken.contains(&thing.unit)
            {
                stack.push((thing.height, was.height, id));
            }
        }
        for mut stack in stacks.into_values().filter(|it| it.len() <= MOST_AT_ONCE) {
            stack.sort_unstable();
            if !stack.is_sorted_by_key(|it| it.1) {
                self.planned
                    .push(act(Act::Stack { pieces: stack.iter().map(|it| it.2).collect() }));
            }
        }
    }

    /// A block that has been examined is sealed again, or the others would learn which had changed.
    fn change(&mut self) -> Result<(), Refusal> {
        let mut revealed = Vec::new();
        for part in std::mem::take(&mut self.parts) {
            let (cover, Part { id, counter, .. }) =
                (self.cover_for(part.counter, part.thing)?, &part);
            let (id, mut wanted) = (*id, part.wanted());
            values::check(&wanted.values, values::MOST_OF_A_PIECE)?;
            let (Lies::At(from), Lies::At(to), false) =
                (&part.lies, &part.thing.lies, part.cover == Cover::Open)
            else {
                self.planned.extend(differences(id, counter, &part.sealed, &wanted));
                continue;
            };
            let (mut last, mut is_due) =
                (part.sealed.clone(), part.is_examined && cover != Cover::Open);
            if cover == Cover::Hidden && part.cover != Cover::Hidden {
                (last.at, is_due) = (Some(*from), false);
                self.planned.extend(reseal(id, last.clone()));
            }
            wanted.at = last.at.map(|_| *to);
            if is_due || wanted != last {
                self.planned.extend(reseal(id, wanted.clone()));
            }
            if cover == Cover::Open {
                self.player.define(wanted.look.counter, &mut self.planned);
                revealed.push(id);
            } else if cover == Cover::Concealed && part.cover == Cover::Hidden {
                let back = self.player.common_back(&[counter], &mut self.planned);
                self.planned.extend([
                    act(Act::Appear { piece: id, to: *to, back }),
                    seal(Sealed { at: None, ..wanted }),
                ]);
            }
        }
        self.planned.extend((!revealed.is_empty()).then(|| act(Act::Reveal { pieces: revealed })));
        Ok(())
    }
}
