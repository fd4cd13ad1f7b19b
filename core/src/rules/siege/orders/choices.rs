//! The legal orders: an overview of the phase, and everything for one unit or hex.

use std::collections::BTreeMap;

use crate::game::Chance;
use crate::game::ruleset::{Choice, OrderError, Secrets};
use crate::rules::kit::prose::count;
use crate::rules::siege::Siege;
use crate::rules::siege::hex::{Facing, Hex};
use crate::rules::siege::melee::Attack;
use crate::rules::siege::movement::{Work, points};
use crate::rules::siege::scenario::Class;
use crate::rules::siege::sequence::{Need, Task};
use crate::rules::siege::state::{Morale, Place, Side, UnitId};
use crate::rules::siege::step::{Level, Spot};

fn choice(order: impl Into<String>, about: impl Into<String>) -> Choice {
    Choice { order: order.into(), about: about.into(), ..Choice::default() }
}

fn cost(halves: i32) -> Option<String> {
    Some(format!("{} MF", points(halves)))
}

impl Siege {
    fn aimed(&self, order: String, about: String, units: &[UnitId], hex: Hex) -> Choice {
        Choice { units: self.names(units), spot: Some(hex.centre()), ..choice(order, about) }
    }

    pub(in crate::rules::siege) fn overview(&self, secrets: &Secrets) -> Vec<Choice> {
        let (side, Some(task)) = (self.awaited(), self.task()) else { return Vec::new() };
        let (mut choices, done) = match (self.state.need, task) {
            (Need::Seal(_), Task::SealArtillery) => {
                let about = "a pattern to edit, which your opponent can see too; to have secret sites drawn for you, just send";
                return vec![choice(self.artillery_order(&mut Chance::new([0; 32])), about)];
            }
            (Need::Orders(_), Task::Deploy(_)) => (self.setup_overview(side), "end your set-up"),
            (Need::Orders(_), Task::Muster) => {
                (self.reserves_overview(), "end the Rally Phase; reserves not placed are lost")
            }
            (Need::Orders(_), Task::DeclareFire(_)) => {
                (self.fire_overview(side), "declare no more fire")
            }
            (Need::Orders(_), Task::Move) => {
                (self.movement_overview(side), "end the Movement Phase")
            }
            (Need::Orders(_), Task::DeclareMelee) => {
                (self.melee_overview(side), "declare no more melees")
            }
            (Need::Orders(_), _) => (self.answers(task), "do the usual thing"),
            _ => return Vec::new(),
        };
        let due = self.arrivals_due(secrets);
        if due.is_empty() && (!matches!(task, Task::Deploy(_)) || self.check_deployed(side).is_ok())
        {
            choices.push(choice("done", done));
        }
        choices
            .extend(due.into_iter().map(|order| choice(order, "reveal its edge, and call it in")));
        choices
    }

    pub(in crate::rules::siege) fn choices_about(
        &self,
        word: &str,
    ) -> Result<Vec<Choice>, OrderError> {
        let Need::Orders(side) = self.state.need else { return Ok(Vec::new()) };
        if word == "standing" {
            return Ok(self.state.standing[side as usize].choices(false));
        }
        let hex =
            self.unit_named(word).map_or_else(|_| self.hex_called(word), |unit| self.hex_of(unit));
        if let Some(hex) = hex.filter(|&hex| self.occupant(hex) != Some(side)) {
            return Ok(self.choices_at(side, hex));
        }

        let units = match self.unit_named(word) {
            Ok(unit) if self.side_of(unit) != side => return Ok(Vec::new()),
            _ => self.units_called(side, word)?.units,
        };
        let each = |list: fn(&Self, UnitId) -> Vec<Choice>| {
            units.iter().take(6).flat_map(|&it| list(self, it)).collect()
        };
        Ok(match self.task() {
            Some(Task::Deploy(_) | Task::Muster) => each(Self::placings),
            Some(Task::DeclareFire(_)) => each(Self::shots),
            Some(Task::DeclareMelee) => each(Self::blows),
            Some(Task::Move) if units.len() > 6 => self.marches(word, &units),
            Some(Task::Move) => [self.moves_together(word, &units), each(Self::moves)].concat(),
            task => task.map_or(Vec::new(), |task| self.answers(task)),
        })
    }

    /// What can be done to, or brought to, a hex that holds none of the side's units.
    fn choices_at(&self, side: Side, hex: Hex) -> Vec<Choice> {
        let all = |list: fn(&Self, UnitId) -> Vec<Choice>, range| {
            let near = self.on_map(side).filter(|it| it.1.distance(hex) <= range);
            near.flat_map(|(unit, _)| list(self, unit)).collect()
        };
        let mut choices: Vec<Choice> = match self.task() {
            Some(Task::DeclareFire(_)) => [self.fire_overview(side), all(Self::shots, 20)].concat(),
            Some(Task::DeclareMelee) => [self.melee_overview(side), all(Self::blows, 1)].concat(),
            Some(Task::Move) => all(Self::moves, 8),
            Some(Task::Muster) => self
                .reserves_overview()
                .iter()
                .flat_map(|it| &it.units)
                .filter_map(|name| self.unit_named(name).ok())
                .flat_map(|it| self.placings(it))
                .collect(),
            Some(Task::Deploy(Side::Romans))
                if self.scenario.file.special.mine && self.can_mine(hex) =>
            {
                vec![self.mine_choice(hex)]
            }
            _ => Vec::new(),
        };
        choices.retain(|choice| choice.spot == Some(hex.centre()));
        choices.sort_by(|one, other| one.order.cmp(&other.order));
        choices.dedup();
        choices
    }

    fn mine_choice(&self, hex: Hex) -> Choice {
        let about = format!(
            "drive the mine under this {}, of breach defence {}",
            self.terrain(hex).title(),
            self.going(hex).breach
        );
        self.aimed(format!("mine {hex}"), about, &[], hex)
    }

    fn setup_overview(&self, side: Side) -> Vec<Choice> {
        let units: Vec<UnitId> =
            self.units_of(side).filter(|&unit| self.is_deployable(unit)).collect();
        let mut choices = Vec::new();
        if self.check_deployed(side).is_err() {
            choices.push(choice(
                "deploy",
                "set up what is left in the usual way, and fill the compulsory garrisons",
            ));
        }
        for (name, setup) in self.setups(side).filter(|_| !units.is_empty()) {
            choices.push(Choice {
                units: self.names(&units),
                ..choice(format!("deploy {name}"), &*setup.about)
            });
        }
        if side == Side::Romans {
            choices.extend(self.likely_mines().into_iter().map(|hex| self.mine_choice(hex)));
            for formation in (0..self.formations().len())
                .filter(|&at| self.may_hold_back(at))
                .map(|at| &self.formations()[at])
            {
                let about =
                    format!("keep {} off the map, with any turn and edge sealed", formation.title);
                let turn = self.scenario.file.sequence.turns.min(2);
                choices.push(choice(format!("hold {} turn {turn} north", formation.name), about));
            }
            return choices;
        }
        for (&faction, &own) in &self.state.faction_zones {
            for zone in self
                .state
                .faction_zones
                .values()
                .filter(|&&it| it != own)
                .map(|&it| &self.scenario.zones[it])
            {
                let faction = &self.formations()[faction];
                choices.push(choice(
                    format!("assign {} {}", faction.name, zone.name),
                    format!("{} takes {}", faction.title, zone.title),
                ));
            }
        }
        choices
    }

    fn reserves_overview(&self) -> Vec<Choice> {
        let pool: Vec<UnitId> = self.units_of(Side::Judeans).collect();
        let mut levies = BTreeMap::new();
        self.state.levies.iter().for_each(|&levy| *levies.entry(levy).or_insert(0) += 1);
        let goals = self.judean_objectives();
        let mut choices = Vec::new();
        for (levy, number) in levies {
            let Some(unit) = self.recruit(&levy, &pool) else { continue };
            let hexes = self.mustering_hexes(levy.area, unit);
            if let Some(hex) =
                hexes.min_by_key(|&hex| goals.iter().map(|goal| goal.distance(hex)).min())
            {
                let whose = levy.faction.map_or("any faction", |at| &self.formations()[at].title);
                let about = format!(
                    "one of {number} {} in {}, for {whose}",
                    self.kind(unit).title,
                    self.map().areas[levy.area].title
                );
                choices.push(self.aimed(
                    format!("place {} at {hex}", self.name(unit)),
                    about,
                    &[unit],
                    hex,
                ));
            }
        }
        if !choices.is_empty() {
            choices.insert(
                0,
                choice(
                    "place all",
                    "place every reserve near the fighting; add `near PLACE` to say where",
                ),
            );
        }
        choices
    }

    fn placings(&self, unit: UnitId) -> Vec<Choice> {
        let mut hexes: Vec<Hex> = Vec::new();
        if matches!(self.task(), Some(Task::Muster)) {
            for levy in self.state.levies.iter().filter(|levy| self.answers_levy(unit, levy)) {
                hexes.extend(self.mustering_hexes(levy.area, unit));
            }
        } else if let Some(zone) = self.zone_of(unit).filter(|_| self.is_deployable(unit)) {
            let open =
                |hex: &&Hex| self.hex_of(unit) != Some(**hex) && self.fits_at_setup(unit, **hex);
            hexes.extend(self.scenario.zones[zone].hexes.iter().filter(open));
        }
        hexes.sort();
        hexes.dedup();
        let order = |hex| {
            self.aimed(
                format!("place {} at {hex}", self.name(unit)),
                self.ground_in_words(hex),
                &[unit],
                hex,
            )
        };
        hexes.into_iter().map(order).collect()
    }

    pub(in crate::rules::siege) fn shot_choice(
        &self,
        order: String,
        side: Side,
        hex: Hex,
        units: &[UnitId],
    ) -> Choice {
        let aim = self.aim(&self.volley_with(side, hex, units));
        let targets = self.listed(&self.stack(hex).collect::<Vec<_>>());
        self.aimed(
            order,
            format!("{targets}: {}; {}", aim.in_words(), aim.prospect.in_words()),
            units,
            hex,
        )
    }

    fn fire_overview(&self, side: Side) -> Vec<Choice> {
        let mut options = self.fire_options(side);
        options.retain(|&hex, units| {
            self.aim(&self.volley_with(side, hex, units)).prospect.worth() > 0
        });
        let each = options
            .iter()
            .map(|(&hex, units)| self.shot_choice(format!("fire at {hex}"), side, hex, units));
        let allotted = self.allot_fire(side).len();
        let all =
            choice("fire all", format!("share out every idle unit: {}", count(allotted, "volley")));
        (allotted > 0).then_some(all).into_iter().chain(each).collect()
    }

    fn shots(&self, unit: UnitId) -> Vec<Choice> {
        let side = self.side_of(unit);
        let targets = self
            .targets(unit, &self.occupied_hexes(side.enemy()))
            .into_iter()
            .filter(|_| !self.is_firing(unit));
        targets
            .map(|hex| {
                self.shot_choice(
                    format!("fire at {hex} with {}", self.name(unit)),
                    side,
                    hex,
                    &[unit],
                )
            })
            .collect()
    }

    pub(in crate::rules::siege) fn attack_choice(
        &self,
        order: String,
        attack: &Attack,
        units: &[UnitId],
    ) -> Option<Choice> {
        let odds = self
            .odds(attack)
            .filter(|odds| units.iter().all(|unit| odds.attackers.contains(unit)))?;
        let about = match &odds.defenders[..] {
            [] => "wreck the engine".to_owned(),
            defenders => format!(
                "{}: {}; {}",
                self.listed(defenders),
                odds.in_words(),
                odds.prospect.in_words()
            ),
        };
        Some(self.aimed(order, about, units, attack.target))
    }

    fn melee_overview(&self, side: Side) -> Vec<Choice> {
        let each = self.melee_options(side).into_iter().filter_map(|(hex, units)| {
            self.attack_choice(format!("melee {hex}"), &self.attack_with(side, hex, &units), &units)
        });
        let allotted = self.allot_melee(side).len();
        let all = choice(
            "melee all",
            format!("share out every unit that can attack: {}", count(allotted, "attack")),
        );
        (allotted > 0).then_some(all).into_iter().chain(each).collect()
    }

    fn blows(&self, unit: UnitId) -> Vec<Choice> {
        let (side, from) =
            (self.side_of(unit), self.hex_of(unit).filter(|_| !self.is_attacking(unit)));
        let targets = from.into_iter().flat_map(|from| self.adjacent_enemies(from, side));
        let each = targets.filter_map(|hex| {
            self.attack_choice(
                format!("melee {hex} with {}", self.name(unit)),
                &self.attack_with(side, hex, &[unit]),
                &[unit],
            )
        });
        each.collect()
    }

    fn movement_overview(&self, side: Side) -> Vec<Choice> {
        let mut choices = Vec::new();
        for (at, formation) in self.formations().iter().enumerate().filter(|it| it.1.side == side) {
            for edge in self.open_edges(at) {
                let about = format!(
                    "{} comes to the {} edge, and may then move on",
                    formation.title,
                    edge.name()
                );
                choices.push(choice(format!("arrive {} {}", formation.name, edge.name()), about));
            }
            choices.extend(
                self.marches(&formation.name, &formation.units.clone().collect::<Vec<_>>()),
            );
        }
        let works = self.on_map(side).flat_map(|(unit, _)| self.works(unit));
        let mut works: Vec<Choice> = works.filter(|it| !it.order.starts_with("leave")).collect();
        works.dedup_by_key(|work| (work.spot, work.about.clone()));
        choices.extend(works.into_iter().take(12));
        choices
    }

    /// A formation's marches on the three nearest areas that count toward victory.
    fn marches(&self, name: &str, units: &[UnitId]) -> Vec<Choice> {
        let marches = |&unit: &UnitId| {
            let ready = self.class(unit) == Class::Artillery
                && self.is_fresh(unit)
                && self.hex_of(unit).is_some();
            !ready && !self.is_pusher(unit)
        };
        let movers: Vec<_> =
            units.iter().copied().filter_map(|unit| self.mover(&self.body_of(unit)).ok()).collect();
        let leads: Vec<UnitId> = movers.iter().map(|mover| mover.units[0]).collect();
        let areas =
            self.map().areas.iter().enumerate().filter(|it| self.scenario.control[it.0].is_some());
        let mut areas: Vec<_> = areas.collect();
        areas.sort_by_key(|(_, area)| {
            leads.iter().filter_map(|&it| Some(self.hex_of(it)?.distance(area.label))).sum::<i32>()
        });
        let useful = areas.into_iter().filter(|&(at, area)| {
            let goals: Vec<Hex> = area
                .hexes
                .iter()
                .copied()
                .filter(|&hex| self.map().area_at(hex) == Some(at))
                .collect();
            movers.iter().any(|mover| {
                marches(&mover.units[0]) && self.path_toward(mover, &goals, &[]).is_some()
            })
        });
        let each = useful.take(3).map(|(_, area)| {
            let about = format!(
                "{} can still move; any hex, gate or area will do as the goal",
                count(leads.len(), "unit")
            );
            self.aimed(format!("move {name} toward {}", area.name), about, &leads, area.label)
        });
        each.collect()
    }

    /// Every spot where a unit, with those who must go with it, can end its move.
    fn destinations(&self, unit: UnitId) -> Vec<(Spot, i32)> {
        let Ok(mover) = self.mover(&self.body_of(unit)) else { return Vec::new() };
        let reach = self.reach(&mover);
        let flights = (self.morale(unit) == Morale::Routed).then(|| self.flights(&mover, &reach));
        let allowed = |spot: Spot| match &flights {
            Some(flights) => flights.iter().any(|flight| flight.last() == Some(&spot)),
            None => self.morale(unit) != Morale::Panicked && self.may_stop(&mover, spot),
        };
        reach
            .0
            .iter()
            .filter(|stop| allowed(stop.spot))
            .map(|stop| (stop.spot, stop.cost))
            .collect()
    }

    fn move_choice(&self, who: &str, units: &[UnitId], spot: Spot, halves: i32) -> Choice {
        let (hex, aloft) = (spot.hex, spot.level == Level::Aloft);
        let mut about = if aloft {
            "up the ladders or the tower".to_owned()
        } else {
            self.ground_in_words(hex)
        };
        if self.in_enemy_zoc(hex, self.side_of(units[0])) {
            about += ", in an enemy zone of control";
        }
        let order = format!("move {who} to {hex}{}", if aloft { " up" } else { "" });
        Choice { cost: cost(halves), ..self.aimed(order, about, units, hex) }
    }

    fn moves(&self, unit: UnitId) -> Vec<Choice> {
        let (name, body) = (self.name(unit), self.body_of(unit));
        let mut choices = self.works(unit);
        if let Some(hex) =
            self.hex_of(unit).filter(|_| self.class(unit).is_engine() && self.mover(&body).is_ok())
        {
            let ways = Facing::ALL.into_iter().filter(|&way| way != self.state.units[unit].facing);
            choices.extend(ways.map(|way| {
                self.aimed(
                    format!("face {name} {}", way.name()),
                    "turn where it stands".into(),
                    &body,
                    hex,
                )
            }));
        }
        choices.extend(
            self.destinations(unit)
                .into_iter()
                .map(|(spot, halves)| self.move_choice(name, &body, spot, halves)),
        );
        choices
    }

    /// Where a stack or a cohort can go and stay together.
    fn moves_together(&self, who: &str, units: &[UnitId]) -> Vec<Choice> {
        if self.bodies(units).len() < 2 || units.iter().any(|&unit| self.body_of(unit).len() > 1) {
            return Vec::new();
        }
        let all: Vec<BTreeMap<Spot, i32>> =
            units.iter().map(|&it| self.destinations(it).into_iter().collect()).collect();
        let common = all[0]
            .keys()
            .filter(|spot| spot.level == Level::Plain && self.has_room(spot.hex, units, false));
        let each = common.filter_map(|spot| {
            let costs: Option<Vec<i32>> =
                all.iter().map(|reach| reach.get(spot).copied()).collect();
            Some(self.move_choice(who, units, *spot, costs?.into_iter().max()?))
        });
        each.collect()
    }

    fn works(&self, unit: UnitId) -> Vec<Choice> {
        let Place::Map(hex) = self.place(unit) else { return Vec::new() };
        let shields: Vec<UnitId> =
            self.stack(hex).filter(|&it| self.class(it).is_legionary()).collect();
        let body = self.body_of(unit);
        let all = [
            (Work::Ladder, "ladder", &[unit][..], "become the base of an escalade"),
            (Work::Unladder, "unladder", &[unit], "take the ladders down"),
            (Work::Testudo, "testudo", &shields, "form a testudo"),
            (Work::Disband, "disband", &body, "break up the testudo"),
            (Work::Leave, "leave", &body, "leave the map"),
        ];
        let legal = all
            .into_iter()
            .filter(|it| it.2.contains(&unit) && self.check_work(it.2, it.0).is_ok());
        let each = legal.map(|(work, verb, units, about)| {
            let order = format!("{verb} {}", self.names(units).join(" "));
            Choice {
                cost: cost(self.work_cost(work)),
                ..self.aimed(order, format!("{about} at {hex}"), units, hex)
            }
        });
        each.collect()
    }

    fn answers(&self, task: &Task) -> Vec<Choice> {
        let mut choices = Vec::new();
        match task {
            Task::Suffer(blow) => {
                for &unit in &blow.victims {
                    let about =
                        format!("it takes the worst of the {}, if the rules allow", blow.effect);
                    choices.push(self.aimed(
                        format!("lose {}", self.name(unit)),
                        about,
                        &[unit],
                        blow.hex,
                    ));
                }
                if self.has_retreat_choice(blow) {
                    choices.push(choice("stand", "take a B as a D, and retreat only if forced"));
                    choices.push(choice("yield", "give ground"));
                }
                for hex in self.retreat_hexes(blow, blow.effect.back) {
                    choices.push(self.aimed(
                        format!("yield to {hex}"),
                        self.ground_in_words(hex),
                        &blow.victims,
                        hex,
                    ));
                }
            }
            Task::Advance(opening) => {
                choices.push(choice("advance", "advance with as many as fit"));
                for unit in self.advancers(opening) {
                    let about = format!(
                        "advance alone; it may go {} hexes further, named after `to`",
                        opening.further
                    );
                    choices.push(self.aimed(
                        format!("advance {}", self.name(unit)),
                        about,
                        &[unit],
                        opening.attack.target,
                    ));
                }
                choices.push(choice("halt", "do not advance"));
            }
            Task::Press(impetus) => {
                let attacks = self.further_attacks(impetus);
                choices.extend(
                    attacks.iter().filter_map(|it| {
                        self.attack_choice(format!("press {}", it.target), it, &[])
                    }),
                );
                choices.push(choice("halt", "attack no more"));
            }
            _ => {}
        }
        choices
    }
}
