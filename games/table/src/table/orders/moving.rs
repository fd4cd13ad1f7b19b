//! Moving pieces, ordering a stack, and bringing pieces from the tray.

use pbem_ruleset::{Chance, Refusal};

use super::blocks::{known, reseal, seal};
use super::names::either_side;
use super::typed::{act, ids, without};
use super::{Plan, Player};
use crate::table::rules::Act;
use crate::table::scenario::Spot;
use crate::table::state::{Sealed, Seen};

/// Where something can be put.
pub enum Goal {
    Spot(Spot),
    /// A pile, which for pieces is a cup.
    Pile(String),
}

impl Player<'_> {
    pub(super) fn goal(&self, typed: &str) -> Result<Goal, Refusal> {
        match self.pile_named(typed).filter(|_| self.table.revision > 1) {
            Some(pile) => Ok(Goal::Pile(pile)),
            None => self.place(typed).map(Goal::Spot),
        }
    }

    /// Whether all that goes there is hidden. Another side's window takes nothing.
    pub(super) fn is_private(&self, spot: Spot) -> Result<bool, Refusal> {
        let map = self.table.scenario.map(spot);
        match map.private.as_deref() {
            Some(side) if !side.is_empty() && side != self.role() => {
                Err(Refusal::new(format!("{} is for {side} alone", map.name)))
            }
            side => Ok(side.is_some()),
        }
    }

    pub(super) fn shift(&self, pieces: Vec<Seen>, goal: Goal, chance: &mut Chance) -> Plan {
        let to = match goal {
            Goal::Pile(cup) => return Ok(vec![act(Act::Cup { pieces: ids(&pieces), cup })]),
            Goal::Spot(to) if self.is_private(to)? => {
                return self.conceal(&pieces, true, Some(to), chance);
            }
            Goal::Spot(to) => to,
        };
        let (hidden, public): (Vec<_>, Vec<_>) = pieces.into_iter().partition(Seen::is_hidden);
        let mut planned = Vec::from_iter(
            (!public.is_empty()).then(|| act(Act::Move { pieces: ids(&public), to })),
        );
        for seen in &hidden {
            planned.extend(reseal(seen.id, Sealed { at: Some(to), ..known(seen)?.1 }));
        }
        Ok(planned)
    }

    /// A hidden piece is left out, since the act would say where it is.
    pub(super) fn restack(&self, pieces: &[Seen], is_to_the_top: bool) -> Plan {
        let (chosen, at) = (ids(pieces), pieces[0].stack());
        let mut stack = self.table.all_seen(self.outlook);
        stack.retain(|it| it.spot.0 == at.0 && !it.is_hidden() && it.stacks() && it.stack() == at);
        if chosen.iter().any(|id| stack.iter().all(|it| it.id != *id)) {
            return Err(Refusal::new(
                "those are not all in one stack, where everyone can see them",
            ));
        }
        let before = ids(&stack);
        stack.sort_by_key(|it| (it.level(), chosen.contains(&it.id) == is_to_the_top));
        match ids(&stack) {
            after if after == before => Err(Refusal::new("that would change nothing")),
            pieces => Ok(vec![act(Act::Stack { pieces })]),
        }
    }

    pub(super) fn take_from_tray(&self, typed: &str) -> Option<Plan> {
        let (concealed, hidden) = (without(typed, "concealed"), without(typed, "hidden"));
        let typed = concealed.or(hidden).unwrap_or(typed);
        let place =
            |counter, goal| self.bring(counter, goal, concealed.is_some(), hidden.is_some());
        either_side(typed, " at ", place).or_else(|| either_side(typed, " in ", place))
    }

    fn bring(&self, counter: &str, goal: &str, is_concealed: bool, is_hidden: bool) -> Plan {
        let ((id, counter), mut planned) = (self.counter(counter)?, Vec::new());
        let (to, cup) = match self.goal(goal)? {
            Goal::Spot(to) => (to, None),
            Goal::Pile(cup) if is_concealed || is_hidden => {
                return Err(Refusal::new(format!("everyone knows what goes into {cup}")));
            }
            Goal::Pile(cup) => (self.cup_spot(&cup), Some(cup)),
        };
        if cup.is_none() && self.is_private(to)? || is_hidden {
            planned.extend([
                act(Act::Enter { to: None, back: None }),
                seal(Sealed::fresh(id, counter, Some(to))),
            ]);
        } else if is_concealed {
            let back = self.common_back(&[counter], &mut planned);
            planned.extend([
                act(Act::Enter { to: Some(to), back }),
                seal(Sealed::fresh(id, counter, None)),
            ]);
        } else {
            self.define(id, &mut planned);
            planned.push(act(Act::Place { counter: id, to, tag: String::new() }));
            planned.extend(
                cup.map(|cup| act(Act::Cup { pieces: vec![self.table.now.last_id + 1], cup })),
            );
        }
        Ok(planned)
    }
}
