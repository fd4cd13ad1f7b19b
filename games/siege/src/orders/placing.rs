//! Orders that put units on the map: set-ups, reserves and the secret sites of the artillery.

use std::cmp::Reverse;

use pbem_ruleset::data::within;
use pbem_ruleset::prose::either;
use pbem_ruleset::words::Words;
use pbem_ruleset::{Chance, OrderError, Refusal};
use serde_json::{Value, json};

use super::read_edge;
use crate::rules::act::{Act, Stack};
use crate::rules::secrets::{Arrival, Sites};
use crate::scenario::hex::{Facing, Hex};
use crate::scenario::{Class, Deployment, MOST_UNITS, Side, Terrain, UnitId};
use crate::state::{Levy, Morale, Place, Siege, Stance, Task};

/// How many hexes are tried for one that suits a party, before it takes the nearest.
const MOST_TRIED: usize = 100;

pub fn siting(sites: &Sites) -> String {
    sites
        .iter()
        .fold("artillery".to_owned(), |order, (piece, hex)| format!("{order} {piece} {hex}"))
}

impl Siege {
    /// The act that turns this position into `after`.
    fn placement(&self, side: Side, after: &Self, named: &[UnitId]) -> Result<Act, Refusal> {
        let mut stacks: Vec<Stack> = Vec::new();
        for (unit, hex) in after.on_map(side) {
            if self.hex_of(unit) == Some(hex) && !named.contains(&unit) {
                continue;
            }
            let testudo = after.stance(unit) == Stance::Testudo;
            let at = stacks
                .iter()
                .position(|it| (it.hex, it.testudo) == (hex, testudo))
                .unwrap_or_else(|| {
                    stacks.push(Stack {
                        hex,
                        units: Vec::new(),
                        face: None,
                        testudo,
                        limbered: false,
                    });
                    stacks.len() - 1
                });
            stacks[at].units.push(self.name(unit).to_owned());
            stacks[at].limbered |= after.morale(unit) != Morale::Fresh;
            if self.class(unit).is_engine() {
                stacks[at].face = Some(after.state.units[unit].facing);
            }
        }
        if stacks.is_empty() {
            return Err(Refusal::new("that would place nothing"));
        }
        Ok(Act::Place { stacks })
    }

    pub fn setups(&self, side: Side) -> impl Iterator<Item = (&str, &Deployment)> {
        let setups = self.scenario.file.setups.iter().filter(move |(_, setup)| setup.side == side);
        setups.map(|(name, setup)| (&**name, setup))
    }

    pub(super) fn plan_deploy(&self, side: Side, words: &mut Words) -> Result<Act, OrderError> {
        words.form("deploy [SET-UP]");
        let mut after = self.clone();
        let mut all = Vec::new();
        let setup = match words.peek() {
            None => self.setups(side).min_by_key(|(name, _)| !name.starts_with("usual")),
            Some(word) => {
                let setup = self.setups(side).find(|(name, _)| *name == word);
                let wanted = format!("a set-up ({})", either(self.setups(side).map(|it| it.0)));
                setup.ok_or_else(|| words.unexpected(&wanted))?;
                words.word("a set-up")?;
                all.extend(self.units_of(side).filter(|&unit| self.is_deployable(unit)));
                after.lift(&all)?;
                setup
            }
        };
        after.fill_garrisons(side);
        after.deploy_rest(side, setup.map(|it| it.1));
        Ok(self.placement(side, &after, &all)?)
    }

    /// The units on the map that would not stay put if the set-up were finished in the usual way.
    pub fn moved_for_garrisons(&self, side: Side) -> Vec<UnitId> {
        let mut after = self.clone();
        if self.on_map(side).any(|(unit, _)| self.is_deployable(unit)) {
            after.fill_garrisons(side);
        }
        let moved = self.on_map(side).filter(|&(unit, hex)| after.hex_of(unit) != Some(hex));
        moved.map(|(unit, _)| unit).collect()
    }

    /// Units that fill a hex without counting as its garrison make way, to be set up again.
    pub fn fill_garrisons(&mut self, side: Side) {
        let before = self.clone();
        for (hex, zone) in before.ungarrisoned(side) {
            let empty = !self.stack(hex).any(|unit| self.garrisons(unit, zone));
            if let Some(unit) = self.spare_for(side, hex, zone).filter(|_| empty) {
                for other in self.stack(hex).collect::<Vec<_>>().into_iter().rev() {
                    if !self.has_room(hex, &[unit], false) && self.is_spare(other) {
                        self.take_up(other);
                    }
                }
                self.state.units[unit].stance = Stance::Free;
                self.put(unit, Place::Map(hex));
            }
        }
    }

    /// Each formation, or the units of each zone, gathers at the set-up's hexes in turn.
    fn deploy_rest(&mut self, side: Side, setup: Option<&Deployment>) {
        let units = self
            .units_of(side)
            .filter(|&it| self.place(it) == Place::Unplaced && self.is_deployable(it));
        let parties = self.parties(&units.collect::<Vec<_>>());
        let mut served: Vec<String> = Vec::new();
        for party in parties {
            let Some(zone) = self.zone_of(party[0]).map(|zone| &self.scenario.zones[zone]) else {
                continue;
            };
            let keys = [&*self.formation(party[0]).name, &*zone.name];
            let posts = setup.and_then(|setup| {
                keys.iter().find_map(|&key| Some((key.to_owned(), setup.near.get(key)?)))
            });
            let post = posts.map(|(key, hexes)| {
                let turn = served.iter().filter(|&it| *it == key).count();
                served.push(key);
                hexes[turn % hexes.len()]
            });
            self.set_up_near(&party, post.as_slice());
        }
    }

    /// Sorts units into those that should share a hex: engines with pushers, cohorts, and the rest
    /// singly. Those who belong in front come first.
    fn parties(&self, units: &[UnitId]) -> Vec<Vec<UnitId>> {
        let mut left = units.to_vec();
        left.sort_by_cached_key(|&unit| match self.class(unit) {
            class if class.is_engine() => (0, Reverse(self.kind(unit).breach)),
            Class::Artillery => (1, Reverse(0)),
            Class::Cavalry => (3, Reverse(0)),
            class if class.is_headquarters() => (1, Reverse(0)),
            _ => (2, Reverse(self.kind(unit).melee[0])),
        });
        let mut parties = Vec::new();
        while let Some(&first) = left.first() {
            let own = self.counter(first);
            let mut party = vec![first];
            let others =
                left[1..].iter().copied().filter(|&it| self.counter(it).formation == own.formation);
            if own.class.is_engine() {
                let pushers = self.scenario.file.organisation.pushers.into();
                party.extend(others.filter(|&it| self.class(it) == Class::Light).take(pushers));
            } else if own.cohort.is_some() {
                party.extend(others.filter(|&it| self.counter(it).cohort == own.cohort));
            }
            left.retain(|unit| !party.contains(unit));
            parties.push(party);
        }
        parties
    }

    /// Whether a unit would get in the way of those already in a hex.
    pub fn is_bad_company(&self, unit: UnitId, hex: Hex) -> bool {
        let class = self.class(unit);
        self.stack(hex).filter(|&other| other != unit).any(|other| {
            let classes = [class, self.class(other)];
            let strangers = self.counter(other).formation != self.counter(unit).formation
                && !self.formation(other).independent
                && !self.formation(unit).independent;
            strangers
                || classes.contains(&Class::Heavy) && classes.contains(&Class::Auxiliary)
                || classes[1].is_engine() && class.is_combat()
        })
    }

    /// Puts the first of a party near the goals, and the rest near it. A party sent to one hex
    /// begins there even if it must overflow.
    fn set_up_near(&mut self, party: &[UnitId], goals: &[Hex]) {
        let ranges = self.map().ranges_from(goals.iter().copied());
        let mut last: Option<Hex> = None;
        for &unit in party {
            let range = |hex| last.map_or(ranges[hex].into(), |last| last.distance(hex));
            let open = self.open_hexes(unit);
            let Some(nearest) = open.iter().copied().min_by_key(|&hex| range(hex)) else {
                continue;
            };
            let recruits = self.scenario.file.reserves.leader_dice > 0
                && self.class(unit) == Class::Leader
                && self.side_of(unit) == Side::Judeans;
            let suits = |&hex: &Hex| {
                (goals == [hex] || self.has_room(hex, party, false))
                    && !self.is_bad_company(unit, hex)
                    && (!recruits || self.can_recruit(unit, hex))
            };
            let mut near: Vec<Hex> =
                open.into_iter().filter(|&hex| range(hex) <= range(nearest) + 3).collect();
            near.sort_by_cached_key(|&hex| range(hex));
            let suited = near.into_iter().filter(|_| last.is_none()).take(MOST_TRIED).find(suits);
            let hex = suited.unwrap_or(nearest);
            self.put(unit, Place::Map(hex));
            last = Some(hex);
        }
    }

    pub(super) fn plan_place(&self, side: Side, words: &mut Words) -> Result<Act, OrderError> {
        words.form("place UNITS at HEX [face DIRECTION] [testudo] [limbered], or place UNITS near PLACE; join more with `and`");
        let (mut after, mut named) = (self.clone(), Vec::new());
        loop {
            let selection = self.select(side, words)?;
            let exact = words.take("at");
            let goals = match (exact, words.take("near")) {
                (true, _) => vec![self.read_hex(words)?],
                (_, true) => self.read_place(words)?,
                _ if matches!(self.task(), Some(Task::Muster)) => self.judean_objectives(),
                _ => return Err(words.unexpected("`at` or `near`")),
            };
            let mut units = selection.units;
            if matches!(self.task(), Some(Task::Muster)) {
                after.raise(&units, selection.broad, exact.then(|| goals[0]), &goals)?;
            } else {
                units.retain(|&unit| {
                    !selection.broad || self.is_deployable(unit) && after.is_spare(unit)
                });
                after.lift(&units)?;
                if exact {
                    after.set_up_at(&units, goals[0], words)?;
                } else {
                    after.parties(&units).iter().for_each(|party| after.set_up_near(party, &goals));
                }
                named.extend(units);
                within("the number of units placed by one order", named.len(), 0..=MOST_UNITS)?;
            }
            if !words.take("and") {
                return Ok(self.placement(side, &after, &named)?);
            }
        }
    }

    /// The act will judge the hex, once every unit of the order has been lifted.
    fn set_up_at(
        &mut self,
        units: &[UnitId],
        hex: Hex,
        words: &mut Words,
    ) -> Result<(), OrderError> {
        let facing =
            if words.take("face") { self.read_facing(hex, words)? } else { Facing::default() };
        let stance = if words.take("testudo") { Stance::Testudo } else { Stance::Free };
        for &unit in units {
            self.put(unit, Place::Map(hex));
            (self.state.units[unit].facing, self.state.units[unit].stance) = (facing, stance);
        }
        if words.take("limbered") {
            self.start_limbered(units)?;
        }
        Ok(())
    }

    /// Meets levies from among `units`: at one hex, or else each as near to `goals` as it can be.
    fn raise(
        &mut self,
        units: &[UnitId],
        broad: bool,
        hex: Option<Hex>,
        goals: &[Hex],
    ) -> Result<(), Refusal> {
        if let (Some(hex), false) = (hex, broad) {
            return units.iter().try_for_each(|&unit| self.muster(unit, hex));
        }
        let ranges = self.map().ranges_from(goals.iter().copied());
        let mut levies = self.state.levies.clone();
        levies.sort_by_cached_key(|levy| {
            (levy.faction.is_none(), Reverse(self.scenario.kinds[levy.kind].melee[0]))
        });
        for levy in levies {
            let Some(unit) = self.recruit(&levy, units) else { continue };
            let hexes =
                self.mustering_hexes(levy.area, unit).filter(|&it| hex.is_none_or(|hex| hex == it));
            let exposed = |hex| self.adjacent_enemies(hex, Side::Judeans).next().is_some();
            let best = hexes.min_by_key(|&it| {
                i32::from(ranges[it]) + 2 * i32::from(self.is_bad_company(unit, it) || exposed(it))
            });
            if let Some(best) = best {
                // An earlier unit may have been set against this levy.
                _ = self.muster(unit, best);
            }
        }
        Ok(())
    }

    /// A unit for a levy, of the faction that is already strongest in its area.
    pub(super) fn recruit(&self, levy: &Levy, among: &[UnitId]) -> Option<UnitId> {
        let mut present = vec![0; self.formations().len()];
        for (unit, _) in
            self.on_map(Side::Judeans).filter(|it| self.map().area_at(it.1) == Some(levy.area))
        {
            present[self.counter(unit).formation] += 1;
        }
        let able = among.iter().copied().filter(|&unit| self.answers_levy(unit, levy));
        able.min_by_key(|&unit| {
            (self.is_inactive(unit), Reverse(present[self.counter(unit).formation]))
        })
    }

    pub(super) fn plan_hold(&self, words: &mut Words) -> Result<(String, Value), OrderError> {
        words.form("hold LEGION turn NUMBER north|east|south|west");
        words.take("hold");
        let formation = words.word("a legion")?;
        words.take("turn");
        let turn = u8::try_from(words.number("a turn")?).unwrap_or(0);
        let arrival = json!(Arrival { turn, edge: read_edge(words)? });
        self.check_arrival(&arrival)?;
        Ok((formation, arrival))
    }

    pub(super) fn plan_artillery(&self, words: &mut Words) -> Result<Value, OrderError> {
        words.form("artillery PIECE HEX PIECE HEX ... [seed WORD], where your own secret WORD scatters the rest");
        words.take("artillery");
        let mut sites = Sites::new();
        while words.peek().is_some_and(|word| word != "seed") {
            let piece = words.word("a piece")?;
            self.own_units(Side::Judeans, std::slice::from_ref(&piece))?;
            sites.insert(piece, self.read_hex(words)?);
        }
        if words.take("seed") {
            let mut seed = [0; 32];
            words
                .word("a secret word")?
                .bytes()
                .enumerate()
                .for_each(|(at, byte)| seed[at % 32] ^= byte);
            self.scatter_artillery(&mut sites, &mut Chance::new(seed));
        }
        let sites = json!(sites);
        self.check_sites(&sites).map_err(|fault| match fault.advice {
            Some(_) => fault,
            None => fault
                .hint("site every piece, or end with `seed` and a secret word to scatter the rest"),
        })?;
        Ok(sites)
    }

    pub(super) fn artillery_order(&self, chance: &mut Chance) -> String {
        let mut sites = Sites::new();
        self.scatter_artillery(&mut sites, chance);
        siting(&sites)
    }

    /// Sites the unlisted pieces at random, mostly on the strongpoints of the weakest outer wall.
    fn scatter_artillery(&self, sites: &mut Sites, chance: &mut Chance) {
        let Some(zone) = self.scenario.sealed_zone else { return };
        let mut hexes = self.scenario.zones[zone].hexes.clone();
        hexes.retain(|hex| !sites.values().any(|taken| taken == hex));
        let weak = |hex| self.terrain(hex) == Terrain::NorthWall;
        hexes.sort_by_cached_key(|&hex| {
            let threatened = self.map().around(hex).any(weak);
            let merit = usize::from(self.map().is_outer_wall(hex))
                + usize::from(threatened)
                + usize::from(self.terrain(hex).height() > 1);
            4 * merit + chance.below(7)
        });
        for piece in self
            .secret_pieces()
            .into_iter()
            .filter(|&it| !sites.contains_key(self.name(it)))
            .collect::<Vec<_>>()
        {
            let at = hexes.iter().rposition(|&hex| self.may_set_up(piece, hex));
            sites.extend(at.map(|at| (self.name(piece).to_owned(), hexes.remove(at))));
        }
    }

    /// The best places for a mine: the weakest stretches of outer wall, nearest to the Romans.
    /// A bridge may be weaker, but its fall lets nobody in.
    pub fn likely_mines(&self) -> Vec<Hex> {
        let romans = self.occupied_hexes(Side::Romans);
        let hexes = self.map().hexes.iter().copied();
        let mut walls: Vec<Hex> = hexes
            .filter(|&hex| self.scenario.file.special.mine && self.map().is_outer_wall(hex))
            .collect();
        walls.sort_by_cached_key(|&hex| {
            let stretch = self.map().around(hex).chain([hex]).map(|it| self.going(it).breach);
            let distance: i32 = romans.iter().map(|&roman| roman.distance(hex).min(12)).sum();
            (stretch.max(), distance)
        });
        walls.truncate(5);
        walls
    }
}
