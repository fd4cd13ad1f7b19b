//! Making pieces secret, and showing them again.

use std::collections::BTreeMap;

use pbem_ruleset::{Chance, Planned, Refusal};
use serde_json::json;

use super::typed::{act, ids};
use super::{Plan, Player};
use crate::table::rules::Act;
use crate::table::scenario::{Counter, CounterId, Definition, Spot};
use crate::table::state::{Id, Sealed, Seen, seal_label};

pub fn known<'s>(seen: &Seen<'s>) -> Result<(&'s Counter, Sealed), Refusal> {
    let known = seen.counter.zip(seen.sealed());
    known.ok_or_else(|| Refusal::new(format!("p{} is concealed, and is not yours", seen.id)))
}

pub fn seal(sealed: Sealed) -> Planned {
    Planned::Seal(json!(sealed))
}

pub fn reseal(piece: Id, sealed: Sealed) -> [Planned; 2] {
    [act(Act::Reseal { piece, hidden: sealed.at.is_some() }), seal(sealed)]
}

impl Player<'_> {
    /// Publishes a counter of the player's module, unless the log or this plan has it already.
    pub(super) fn define(&self, counter: CounterId, planned: &mut Vec<Planned>) {
        if let CounterId::Defined(hash) = counter
            && let Some(definition) =
                self.table.kit(self.outlook).and_then(|kit| kit.counters.get(&hash))
        {
            self.publish(definition, planned);
        }
    }

    fn publish(&self, definition: &Definition, planned: &mut Vec<Planned>) {
        let defining = act(Act::Define { counter: definition.value() });
        if !self.table.now.defined.contains_key(&definition.hash()) && !planned.contains(&defining)
        {
            planned.push(defining);
        }
    }

    /// A counter that has just the back that these all have, unless that would say which they are.
    pub(super) fn common_back(
        &self,
        counters: &[&Counter],
        planned: &mut Vec<Planned>,
    ) -> Option<CounterId> {
        let (table, first) = (self.table, counters.first()?);
        let back =
            first.back.as_ref().filter(|_| counters.iter().all(|it| it.back == first.back))?;
        let all = table.all_counters(self.outlook).into_iter();
        let mut alike = all
            .filter_map(|id| table.counter(id, self.outlook))
            .filter(|it| it.back == first.back && !it.is_only_a_back());
        alike.find(|other| other.name != first.name)?;
        if table.revision == 1 {
            let place = table.scenario.counters.iter().position(|it| it.back == first.back);
            return place.map(|place| CounterId::Listed(place + 1));
        }
        let art = table.scenario.art_of(first, back)?;
        let art_of_it = json!({back: {"sha256": art.sha256, "size": art.size}});
        let definition = Definition::of(
            &json!({"name": "Back", "size": art.size, "back": back, "art": art_of_it}),
        )
        .ok()?;
        self.publish(&definition, planned);
        Some(CounterId::Defined(definition.hash()))
    }

    /// With `onward`, they are hidden and then go there.
    pub(super) fn conceal(
        &self,
        pieces: &[Seen],
        hidden: bool,
        onward: Option<Spot>,
        chance: &mut Chance,
    ) -> Plan {
        let (mut planned, mut blocks) = (Vec::new(), Vec::new());
        let (open, sealed): (Vec<_>, Vec<_>) =
            pieces.iter().cloned().partition(|it| it.block.is_none());
        for seen in sealed {
            let sealed =
                Sealed { at: (hidden || seen.is_hidden()).then_some(seen.spot), ..known(&seen)?.1 };
            let is_needless = seen.is_hidden() && onward.is_some();
            planned.extend(reseal(seen.id, sealed.clone()).into_iter().filter(|_| !is_needless));
            blocks.push((seen.id, sealed));
        }
        let mut last_id = self.table.now.last_id;
        let mut new = Vec::from_iter(
            self.make_blocks(&open, hidden, &mut last_id, &mut planned, chance)?.into_values(),
        );
        new.sort_by_key(|it| it.0);
        blocks.extend(new);
        let moved = blocks.into_iter().filter(|_| onward.is_some());
        planned.extend(moved.flat_map(|(id, sealed)| reseal(id, Sealed { at: onward, ..sealed })));
        Ok(planned)
    }

    /// Of open pieces. Gives for each the block that it becomes, and how that is sealed.
    pub(super) fn make_blocks(
        &self,
        pieces: &[Seen],
        hidden: bool,
        last_id: &mut Id,
        planned: &mut Vec<Planned>,
        chance: &mut Chance,
    ) -> Result<BTreeMap<Id, (Id, Sealed)>, Refusal> {
        let (mut stacks, mut blocks) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        for seen in pieces {
            let sealed = Sealed { at: hidden.then_some(seen.spot), ..known(seen)?.1 };
            stacks.entry((!hidden).then(|| seen.stack())).or_default().push((seen, sealed));
        }
        for mut stack in stacks.into_values() {
            let (pieces, to) = (Vec::from_iter(stack.iter().map(|it| it.0.id)), stack[0].0.spot);
            if !hidden && stack.iter().any(|it| it.0.spot != to) {
                planned.push(act(Act::Move { pieces: pieces.clone(), to }));
            }
            let counters = Vec::from_iter(stack.iter().filter_map(|it| it.0.counter));
            let back = if hidden { None } else { self.common_back(&counters, planned) };
            planned.push(act(Act::Conceal { pieces, hidden, back }));
            while !stack.is_empty() {
                let (seen, sealed) = stack.swap_remove(chance.below(stack.len()));
                planned.push(seal(Sealed { was: Some(seen.id), ..sealed.clone() }));
                *last_id += 1;
                blocks.insert(seen.id, (*last_id, sealed));
            }
        }
        Ok(blocks)
    }

    pub(super) fn unhide(&self, pieces: &[Seen]) -> Plan {
        let mut planned = Vec::new();
        for seen in pieces {
            let (counter, sealed) = known(seen)?;
            let back = self.common_back(&[counter], &mut planned);
            planned.extend([
                act(Act::Appear { piece: seen.id, to: seen.spot, back }),
                seal(Sealed { at: None, ..sealed }),
            ]);
        }
        Ok(planned)
    }

    pub(super) fn reveal(&self, pieces: &[Seen]) -> Vec<Planned> {
        let mut planned = Vec::new();
        pieces
            .iter()
            .filter_map(Seen::sealed)
            .for_each(|it| self.define(it.look.counter, &mut planned));
        planned.push(act(Act::Reveal { pieces: ids(pieces) }));
        planned
    }

    /// Blocks, or else a card.
    pub(super) fn show(&self, typed: &str, seat: &str) -> Plan {
        let to = seat.to_lowercase();
        let pieces = match self.pieces(typed) {
            Ok(pieces) => pieces,
            Err(refusal) => return self.show_card(typed, &to).map_err(|_| refusal),
        };
        let show = |seen: &Seen| match seen.block.filter(|_| self.may_touch(seen)) {
            Some(block) => {
                Ok(Planned::Show { label: seal_label(seen.id, block.seals), to: to.clone() })
            }
            None => Err(Refusal::new(format!("{} is no secret of yours", seen.name()))),
        };
        pieces.iter().map(show).collect()
    }
}
