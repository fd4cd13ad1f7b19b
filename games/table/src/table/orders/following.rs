//! What a module does about an order by hand: its commands for a move, and the looks that it works out.

use std::collections::BTreeMap;

use pbem_ruleset::{Chance, Planned};
use serde_json::{Value, json};

use super::consent::{MOVES, Wishes, verb_of};
use super::enacting::Heading;
use super::{Plan, Player};
use crate::table::scenario::stage::{Deed, Lies, Sight};

/// Has the last act of an order and the first that follows it signed as one.
fn joined(mut own: Vec<Planned>, mut more: Vec<Planned>) -> Vec<Planned> {
    let last = own.iter().rposition(|it| !matches!(it, Planned::Seal(_)));
    if let (Some(Planned::Act(last)), Some(Planned::Act(next))) =
        (last.map(|at| &mut own[at]), more.first())
    {
        let acts = |of: &Value| of["acts"].as_array().cloned().unwrap_or_else(|| vec![of.clone()]);
        let (by_hand, mut whole) = (acts(last), next.clone());
        if by_hand.iter().all(|it| it["do"] != "reveal") {
            (whole["by_hand"], whole["acts"]) =
                (json!(by_hand.len()), json!([by_hand, acts(next)].concat()));
            *last = whole;
            more.remove(0);
        }
    }
    [own, more].concat()
}

impl Player<'_> {
    pub(super) fn is_followed_up(&self, order: &str) -> bool {
        let (order, wishes) = Wishes::read(order);
        self.interpreter().is_some()
            && !wishes.is_by_hand
            && !matches!(&*verb_of(&order), "use" | "press")
    }

    /// `planned` has been played on `earlier`'s table, to give this one's.
    pub(super) fn follow_up(
        &self,
        order: &str,
        earlier: &Player,
        planned: Vec<Planned>,
        chance: &mut Chance,
    ) -> Plan {
        let (Some(interpreter), (order, wishes)) = (self.interpreter(), Wishes::read(order)) else {
            return Ok(planned);
        };
        let (stage, verb, mut moves) = (self.stage(), verb_of(&order), BTreeMap::new());
        if MOVES.contains(&&*verb) {
            let before = BTreeMap::from_iter(
                earlier.stage().things.into_iter().map(|it| (it.unit, it.lies)),
            );
            for (at, thing) in
                stage.things.iter().enumerate().filter(|it| it.1.sight != Sight::Theirs)
            {
                let from = before.get(&thing.unit).or((verb == "place").then_some(&Lies::Gone));
                moves.extend(from.filter(|it| **it != thing.lies).map(|it| (at, it.clone())));
            }
        }
        let things = Vec::from_iter(moves.keys().copied());
        let more = interpreter.run(stage.clone(), &Deed::Follow(moves), &wishes.answers).and_then(
            |(after, outcome)| {
                self.enact_with_consent(
                    (&stage, &after, outcome),
                    &things,
                    Heading::Following,
                    &wishes,
                    chance,
                )
            },
        );
        // The move stands. Why the module stopped could tell a secret, so only the player is told.
        let more =
            more.or_else(|refusal| match refusal.advice.as_ref().and_then(|it| it.lack()) {
                Some(_) => Err(refusal),
                None => Ok(vec![Planned::Aside(format!(
                    "The module has done nothing about that, since {}.",
                    refusal.reason
                ))]),
            })?;
        Ok(joined(planned, more))
    }
}
