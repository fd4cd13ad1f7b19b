//! The choices of fire and melee, and the answers open to a player who asked to be asked.

use pbem_ruleset::Choice;
use pbem_ruleset::pointing::Gesture;
use pbem_ruleset::prose::{count, grouped};

use crate::scenario::hex::Hex;
use crate::scenario::{Effect, Side, UnitId};
use crate::state::{Attack, Blow, Siege, Struck, Task};

impl Siege {
    pub fn shot_choice(&self, order: String, side: Side, hex: Hex, units: &[UnitId]) -> Choice {
        let volley = self.volley_with(side, hex, units);
        let aim = self.aim(&volley);
        let chances = self.chances(&self.blow_of(&volley, Effect::default()), &aim.prospect);
        let targets = self.troops(&self.stack(hex).collect::<Vec<_>>());
        self.aimed(order, format!("{targets}: {}; {chances}", aim.in_words()), units, hex)
            .by(Gesture::Attack)
    }

    pub(super) fn fire_overview(&self, side: Side) -> Vec<Choice> {
        let mut options = self.fire_options(side);
        options.retain(|&hex, units| {
            self.aim(&self.volley_with(side, hex, units)).prospect.worth() > 0
        });
        let each = options.iter().map(|(&hex, units)| {
            self.shot_choice(format!("fire at {hex}"), side, hex, units)
                .labelled(|about| format!("Fire at {hex} with all that can\n{about}"))
        });
        let allotted = self.allot_fire(side).len();
        let all = Choice::new(
            "fire all",
            format!("share out every idle unit: {}", count(allotted, "volley")),
        )
        .labelled(|_| format!("Fire with everything: {}", count(allotted, "volley")));
        (allotted > 0).then_some(all).into_iter().chain(each).collect()
    }

    pub(super) fn shots(&self, unit: UnitId) -> Vec<Choice> {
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

    pub fn attack_choice(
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
            defenders => {
                let (attack, from_above) = (attack.clone(), odds.from_above);
                let blow = Blow {
                    hex: attack.target,
                    effect: Effect::default(),
                    victims: defenders.to_vec(),
                    main: None,
                    melee: Some(Struck { attack, continuous: false, pinned: false, from_above }),
                };
                let chances = self.chances(&blow, &odds.prospect);
                format!("{}: {}; {chances}", self.troops(defenders), odds.in_words())
            }
        };
        let label = |about: &str| format!("Attack {} with all that can\n{about}", attack.target);
        Some(self.aimed(order, about, units, attack.target).by(Gesture::Attack).labelled(label))
    }

    pub(super) fn melee_overview(&self, side: Side) -> Vec<Choice> {
        let each = self.melee_options(side).into_iter().filter_map(|(hex, units)| {
            self.attack_choice(format!("melee {hex}"), &self.attack_with(side, hex, &units), &units)
        });
        let allotted = self.allot_melee(side).len();
        let all = Choice::new(
            "melee all",
            format!("share out every unit that can attack: {}", count(allotted, "attack")),
        )
        .labelled(|about| format!("Attack with everything: {about}"));
        (allotted > 0).then_some(all).into_iter().chain(each).collect()
    }

    pub(super) fn blows(&self, unit: UnitId) -> Vec<Choice> {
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

    pub(super) fn answers(&self, task: &Task) -> Vec<Choice> {
        let mut choices = Vec::new();
        match task {
            Task::Suffer(blow) => {
                let sorts = grouped(blow.victims.iter().map(|&unit| (self.likeness(unit), unit)));
                let has_hits = blow.effect.disrupted + blow.effect.eliminated > 0;
                for unit in sorts.iter().filter(|_| has_hits && sorts.len() > 1).map(|it| it.1[0]) {
                    let about =
                        format!("it takes the worst of the {}, if the rules allow", blow.effect);
                    let label = format!(
                        "The worst falls on {} {}",
                        self.kind(unit).title,
                        self.unit_in_words(unit)
                    );
                    choices.push(
                        self.aimed(format!("lose {}", self.name(unit)), about, &[unit], blow.hex)
                            .labelled(|_| label),
                    );
                }
                if self.has_retreat_choice(blow) {
                    let stand = Choice::new("stand", "take a B as a D, and retreat only if forced");
                    choices.push(stand.labelled(|_| {
                        format!("Stand if they can: {}", blow.effect.standing().in_words())
                    }));
                    let give = Choice::new("yield", "give ground");
                    choices.push(
                        give.labelled(|_| format!("Give ground: {}", blow.effect.in_words())),
                    );
                }
                for hex in self.retreat_hexes(blow, blow.effect.back) {
                    choices.push(
                        self.aimed(
                            format!("yield to {hex}"),
                            self.ground_in_words(hex),
                            &blow.victims,
                            hex,
                        )
                        .by(Gesture::Elsewhere),
                    );
                }
            }
            Task::Advance(opening) => {
                choices.push(Choice::new("advance", "advance with as many as fit"));
                for unit in self.advancers(opening) {
                    let about = format!(
                        "advance alone; it may go {} hexes further, named after `to`",
                        opening.further
                    );
                    choices.push(
                        self.aimed(
                            format!("advance {}", self.name(unit)),
                            about,
                            &[unit],
                            opening.attack.target,
                        )
                        .labelled(|_| format!("{} advances alone", self.name(unit))),
                    );
                }
                choices.push(Choice::new("halt", "do not advance"));
            }
            Task::Press(impetus) => {
                let attacks = self.further_attacks(impetus);
                choices.extend(
                    attacks.iter().filter_map(|it| {
                        self.attack_choice(format!("press {}", it.target), it, &[])
                    }),
                );
                choices.push(Choice::new("halt", "attack no more"));
            }
            Task::GainWalls => {
                for unit in self.climbers_with_a_way() {
                    choices.extend(self.walls_before(unit).into_iter().map(|wall| {
                        let about =
                            format!("{} steps onto {}", self.name(unit), self.whereabouts(wall));
                        self.aimed(
                            format!("advance {} to {wall}", self.name(unit)),
                            about,
                            &[unit],
                            wall,
                        )
                    }));
                }
                choices.push(Choice::new("halt", "the rest stay on the ladders"));
            }
            _ => {}
        }
        choices
    }
}
