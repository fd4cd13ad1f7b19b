//! Rally.

use pbem_ruleset::{Dice, Line, Losses, Story, Working};

use crate::rules::combat::roll::Modifiers;
use crate::rules::wording::capital;
use crate::scenario::hex::Hex;
use crate::scenario::{Class, Side, UnitId};
use crate::state::{Limbered, Morale, Siege};

impl Siege {
    /// Those who must roll: leaders first, and then by hex.
    pub fn ralliers(&self, side: Side) -> Vec<(UnitId, Hex)> {
        let limbered = self.state.standing[side as usize].artillery == Limbered::Limbered;
        let rolls = |&(unit, _): &(UnitId, Hex)| {
            let excused = limbered && self.class(unit) == Class::Artillery;
            self.morale(unit) != Morale::Fresh && !self.is_inactive(unit) && !excused
        };
        let mut units: Vec<_> = self.on_map(side).filter(rolls).collect();
        units.sort_by_cached_key(|&(unit, hex)| (!self.class(unit).is_headquarters(), hex));
        units
    }

    /// The best help from a leader, and from a commander.
    fn rally_help(&self, unit: UnitId, hex: Hex) -> (i8, i8) {
        let chart = &self.scenario.file.rally;
        let (mut leader, mut commander) = (0, 0);
        for post in self.map().around(hex).chain([hex]) {
            let distance = usize::from(post != hex);
            let chiefs = self.stack(post).filter(|&it| {
                it != unit && self.side_of(it) == self.side_of(unit) && self.is_fresh(it)
            });
            for chief in chiefs {
                let own = self.counter(chief).formation == self.counter(unit).formation;
                if self.class(chief) == Class::Commander {
                    commander = chart.commander[distance].min(commander);
                } else if self.class(chief) == Class::Leader && own
                    || self.is_centurion(chief) && (own || self.answers_to(unit, chief))
                {
                    leader = chart.leader[distance].min(leader);
                }
            }
        }
        (leader, commander)
    }

    /// The fresh enemies who have a hex in range and in sight.
    pub fn covering(&self, hex: Hex, side: Side) -> impl Iterator<Item = UnitId> {
        let covers = move |&(enemy, post): &(UnitId, Hex)| {
            self.is_fresh(enemy) && self.shot_in_sight(enemy, post, hex).is_ok()
        };
        self.on_map(side.enemy()).filter(covers).map(|(enemy, _)| enemy)
    }

    fn is_under_fire(&self, hex: Hex, side: Side) -> bool {
        self.covering(hex, side).any(|enemy| {
            self.scenario.revision.all_missiles_hinder_rally
                || self.class(enemy) != Class::Artillery && !self.kind(enemy).fire.is_empty()
        })
    }

    pub fn rally_modifiers(&self, unit: UnitId, hex: Hex) -> Modifiers {
        let (values, side) = (&self.scenario.file.rally.modifiers, self.side_of(unit));
        let (leader, commander) = self.rally_help(unit, hex);
        let chiefs = |morale| {
            let own = |chief| {
                self.class(chief) == Class::Commander
                    || self.counter(chief).formation == self.counter(unit).formation
            };
            let chiefs = self
                .on_map(side)
                .filter(|&(it, _)| it != unit && self.class(it).is_headquarters() && own(it));
            chiefs.filter(|&(chief, _)| self.morale(chief) == morale).count()
        };
        let mut enemies = self.adjacent_enemies(hex, side).flat_map(|next| self.stack(next));
        let mut friends = self.adjacent_enemies(hex, side.enemy()).chain([hex]);
        let mut modifiers = Modifiers::default();
        modifiers.add("leader", leader, 1);
        modifiers.add("commander", commander, 1);
        modifiers.add("out of command", values.out_of_command, !self.state.units[unit].commanded);
        modifiers.add("under fire", values.under_fire, self.is_under_fire(hex, side));
        modifiers.add("night", values.night, self.is_night());
        modifiers.add("enemy zone", values.enemy_zoc, self.in_enemy_zoc(hex, side));
        modifiers.add(
            "enemy adjacent",
            values.enemy_adjacent,
            enemies.any(|it| self.class(it).is_combat()),
        );
        modifiers.add("rout", values.routed, self.has_morale(hex, Morale::Routed));
        modifiers.add("routed leaders", values.routed_leader, chiefs(Morale::Routed));
        modifiers.add(
            "panic",
            values.panicked,
            friends.any(|it| self.has_morale(it, Morale::Panicked)),
        );
        modifiers.add("panicked leaders", values.panicked_leader, chiefs(Morale::Panicked));
        modifiers
    }

    /// The unit's morale after a modified roll, or `None` if it is eliminated.
    fn after_rally(&self, unit: UnitId, roll: i32) -> Option<Morale> {
        let (chart, morale) = (&self.scenario.file.rally, self.morale(unit));
        match roll {
            _ if roll <= self.kind(unit).rally.into() => Some(morale.better()),
            _ if roll >= chart.eliminated.into() => None,
            _ if roll >= chart.panics.into() => Some(Morale::Panicked),
            _ if roll >= chart.routs.into() => Some(morale.max(Morale::Routed)),
            _ => Some(morale),
        }
    }

    pub fn roll_rally(&mut self, side: Side, dice: &mut Dice, story: &mut Story) {
        for (unit, hex) in self.ralliers(side) {
            let (name, modifiers) = (self.name(unit), self.rally_modifiers(unit, hex));
            let throw = dice.roll(side.name(), format!("rally {name}"), 1, 6);
            let on = |face: i32| self.after_rally(unit, face + modifiers.total());
            let fate = on(throw.total());
            story.tell(|| {
                let faces = |wanted| (1..=6).filter(|&face| on(face) == wanted).count() as u32;
                let still = if fate == Some(self.morale(unit)) { "still " } else { "" };
                let result = format!("{still}{}", fate.map_or("eliminated", Morale::name));
                let needs = self.kind(unit).rally;
                let deed = match (self.morale(unit), fate) {
                    (_, Some(Morale::Fresh)) if self.class(unit) == Class::Artillery => {
                        "are ready to fire".to_owned()
                    }
                    (_, Some(Morale::Fresh)) => "rally".to_owned(),
                    (was, Some(now)) if now < was => format!("recover, to {}", now.name()),
                    (was, Some(now)) if now == was => format!("stay {}", now.name()),
                    (_, Some(Morale::Routed)) => "rout".to_owned(),
                    (_, Some(_)) => "panic".to_owned(),
                    (_, None) => "scatter for good".to_owned(),
                };
                let troops = self.troops(&[unit]);
                let text =
                    capital(&format!("{troops} {} {}.", self.at_place(hex), troops.verb(&deed)));
                let detail = format!(
                    "Rally of {name} at {hex}: needs {needs} or less{}; rolls {throw}: {result}.",
                    modifiers.in_words()
                );
                let actual = 1000 * u32::from(fate.is_none());
                Line::new(text).detail(detail).units([name]).working(Working {
                    modifiers: modifiers.listed(),
                    losses: vec![Losses::new(side.name(), 1000 * faces(None) / 6, actual)],
                    ..throw.working(
                        format!("Rally, {needs} or less"),
                        result,
                        (faces(fate).into(), 6),
                    )
                })
            });
            match fate {
                Some(morale) => self.state.units[unit].morale = morale,
                None => self.eliminate(unit),
            }
            let mut news = Vec::new();
            self.settle(hex, &mut news, story);
            self.tell_news(hex, &news, story);
        }
    }
}
