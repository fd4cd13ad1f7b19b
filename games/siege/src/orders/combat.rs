//! Orders for fire and melee, and the answers of a player who asked to be asked.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pbem_ruleset::words::Words;
use pbem_ruleset::{OrderError, Refusal};

use crate::rules::act::{Act, Advance, Strike};
use crate::scenario::hex::Hex;
use crate::scenario::{Side, UnitId};
use crate::state::{Advances, Siege, Task};

/// What wrecking an engine, which takes no roll, is worth beside the prospect of a melee.
const WRECKING: usize = 50;

impl Siege {
    /// The volleys, or the melees, of an order. A unit named by itself must take part. Of a stack
    /// or a formation, those do that can.
    pub(super) fn plan_strikes(
        &self,
        side: Side,
        words: &mut Words,
        fire: bool,
    ) -> Result<Vec<Strike>, OrderError> {
        words.form(match fire {
            true => "fire all, or fire at HEX|UNIT [with UNITS]; join more with `and`",
            false => "melee all, or melee HEX [with UNITS]; join more with `and`",
        });
        if words.take("all") {
            return Ok(self.share_out(side, fire)?);
        }
        let (mut after, mut strikes) = (self.clone(), Vec::new());
        loop {
            words.take("at");
            let main = words.peek().and_then(|word| self.unit_named(word).ok()).filter(|_| fire);
            let &[hex] = &self.read_place(words)?[..] else {
                return Err(Refusal::new("the target is one hex, or a unit in it").into());
            };
            let mut units = match fire {
                true => after.able_firers(side, hex),
                false => after.able_attackers(side, hex),
            };
            if words.take("with") {
                let named = words.peek().is_some_and(|word| self.unit_named(word).is_ok());
                let chosen = self.select(side, words)?.units;
                units.retain(|unit| chosen.contains(unit));
                if named || units.is_empty() {
                    units = chosen;
                }
            }
            if units.is_empty() {
                let rule = if fire { "Missile fire" } else { "Melee" };
                return Err(Refusal::rule(
                    rule,
                    format!("none of your idle units can attack an enemy in {hex}"),
                )
                .hint("name a unit after `with` to learn why it cannot")
                .into());
            }
            match fire {
                true => after.declare_fire(side, hex, &units, main)?,
                false => after.declare_melee(side, hex, &units)?,
            }
            strikes.push(Strike {
                hex,
                units: self.names(&units),
                main: main.map(|it| self.name(it).to_owned()),
            });
            if !words.take("and") {
                return Ok(strikes);
            }
        }
    }

    fn share_out(&self, side: Side, fire: bool) -> Result<Vec<Strike>, Refusal> {
        let allotted = if fire { self.allot_fire(side) } else { self.allot_melee(side) };
        if allotted.is_empty() {
            let refusal = Refusal::new("none of your idle units could have any effect");
            return Err(refusal.hint("`done` ends the phase"));
        }
        let strike =
            |(hex, units): (Hex, Vec<_>)| Strike { hex, units: self.names(&units), main: None };
        Ok(allotted.into_iter().map(strike).collect())
    }

    /// Shares out the uncommitted units, the most promising attack first.
    pub fn allot_melee(&self, side: Side) -> Vec<(Hex, Vec<UnitId>)> {
        let (mut after, mut allotted) = (self.clone(), Vec::new());
        let worth = |game: &Self, hex, units: &[UnitId]| match game
            .odds(&game.attack_with(side, hex, units))
        {
            Some(odds) if odds.defenders.is_empty() => WRECKING,
            odds => odds.map_or(0, |odds| odds.prospect.worth()),
        };
        let promise = |game: &Self, hex| {
            let value = worth(game, hex, &game.able_attackers(side, hex));
            (value > worth(game, hex, &[])).then_some(value)
        };
        let targets = self.melee_options(side).into_keys();
        let mut targets: BTreeMap<Hex, Option<usize>> =
            targets.map(|hex| (hex, promise(self, hex))).collect();
        while let Some((_, Reverse(hex))) =
            targets.iter().filter_map(|(&hex, &value)| Some((value?, Reverse(hex)))).max()
        {
            let mut units = after.able_attackers(side, hex);
            // A second legion or faction can make the roll worse than its strength is worth.
            for formation in 0..self.formations().len() {
                let mut without = units.clone();
                without.retain(|&it| self.counter(it).formation != formation);
                if without.len() < units.len()
                    && worth(&after, hex, &without) > worth(&after, hex, &units)
                {
                    units = without;
                }
            }
            units = after
                .odds(&after.attack_with(side, hex, &units))
                .map_or(Vec::new(), |odds| odds.attackers);
            units.retain(|&unit| !after.is_attacking(unit));
            targets.remove(&hex);
            if after.declare_melee(side, hex, &units).is_ok() {
                allotted.push((hex, units));
            }
            for (&other, value) in targets.iter_mut().filter(|it| it.0.distance(hex) <= 2) {
                *value = promise(&after, other);
            }
        }
        allotted
    }

    pub(super) fn plan_answer(
        &self,
        side: Side,
        verb: &str,
        words: &mut Words,
    ) -> Result<Act, OrderError> {
        Ok(match (verb, self.task()) {
            ("lose" | "stand" | "yield", Some(Task::Suffer(blow))) => {
                words.form("[lose UNITS] [stand|yield] [to HEX], the first unit to take the worst");
                let first =
                    if verb == "lose" { self.select(side, words)?.units } else { Vec::new() };
                let yields = verb == "yield" || words.take("yield");
                let stand = verb == "stand"
                    || words.take("stand")
                    || !yields && self.stands_by_default(blow);
                let to = words.take("to").then(|| self.read_hex(words)).transpose()?;
                Act::Suffer { first: self.names(&first), stand, to }
            }
            ("advance", Some(Task::Advance(opening))) => {
                words.form("advance [UNITS [to HEXES]]; join more with `and`");
                let mut paths = Vec::new();
                if words.peek().is_none() {
                    let usual = self.usual_advance(opening, Advances::Always).into_iter();
                    paths.extend(
                        usual.map(|(unit, path)| Advance { units: self.names(&[unit]), path }),
                    );
                }
                while words.peek().is_some() {
                    let units = self.names(&self.select(side, words)?.units);
                    let mut path = vec![opening.attack.target];
                    words.take("to");
                    while words.peek().is_some() && !words.take("and") {
                        path.push(self.read_hex(words)?);
                    }
                    path.dedup();
                    paths.push(Advance { units, path });
                }
                Act::Advance { paths }
            }
            ("advance", Some(Task::GainWalls)) => {
                words.form("advance UNITS to HEX; join more with `and`");
                let mut paths = Vec::new();
                while paths.is_empty() || words.take("and") {
                    let units = self.names(&self.select(side, words)?.units);
                    words.take("to");
                    paths.push(Advance { units, path: vec![self.read_hex(words)?] });
                }
                Act::Advance { paths }
            }
            ("halt", Some(Task::Advance(_) | Task::GainWalls)) => {
                Act::Advance { paths: Vec::new() }
            }
            ("halt", Some(Task::Press(_))) => Act::Halt {},
            ("press", Some(Task::Press(impetus))) => {
                words.form("press [HEX]");
                let best = self.further_attacks(impetus).first().map(|attack| attack.target);
                Act::Press {
                    hex: best
                        .filter(|_| words.peek().is_none())
                        .map_or_else(|| self.read_hex(words), Ok)?,
                }
            }
            _ => return Err(self.out_of_sequence().into()),
        })
    }
}
