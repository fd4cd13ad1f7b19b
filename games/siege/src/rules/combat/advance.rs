//! After a melee: advancing, attacking again, striking back at a sortie, and gaining an empty wall.

use std::cmp::Reverse;

use pbem_ruleset::{Refusal, Story};

use crate::rules::movement::step::Spot;
use crate::scenario::hex::Hex;
use crate::scenario::{Side, Terrain, UnitId};
use crate::state::{
    Advances, Attack, Gait, Impetus, Opening, Place, Pressing, Siege, Stance, Struck, Task,
};

impl Siege {
    pub fn follow_up(&mut self, struck: Struck, further: usize, story: &mut Story) {
        let attack = struck.attack;
        if attack.side == Side::Judeans && self.is_unescorted(attack.target) && !struck.from_above {
            self.wreck_engine(attack.target, story);
        }
        if self.occupant(attack.target).is_none() && !struck.from_above {
            self.state.agenda.push_front(Task::Advance(Opening { attack, further }));
        } else if struck.continuous {
            self.state.agenda.push_front(Task::Press(Impetus { attack, continuous: true }));
        }
    }

    /// The attackers who could enter the vacated hex, the strongest first. Striking back at a gate,
    /// or down at climbers, reaches hexes that the striker may not enter.
    pub fn advancers(&self, opening: &Opening) -> Vec<UnitId> {
        let Attack { side, target, counter, .. } = opening.attack;
        let able = |&unit: &UnitId| {
            let gait = Gait::of(self.class(unit));
            self.part_in(unit, target, counter).is_some()
                && !self.is_barred(side, target)
                && self.hex_of(unit).is_some_and(|from| !self.strays(unit, from, target))
                && (gait == Gait::Foot || !self.is_elevated(target))
        };
        let mut units: Vec<UnitId> = opening.attack.units.iter().copied().filter(able).collect();
        units.sort_by_cached_key(|&unit| {
            (self.class(unit).is_headquarters(), Reverse(self.strength(unit)))
        });
        units
    }

    /// Who advances on standing orders, and by what path.
    pub fn usual_advance(&self, opening: &Opening, policy: Advances) -> Vec<(UnitId, Vec<Hex>)> {
        let target = opening.attack.target;
        let mut going: Vec<UnitId> = Vec::new();
        for unit in self.advancers(opening) {
            let Some(from) = self.hex_of(unit) else { continue };
            let post = self.is_gate(from)
                || matches!(self.terrain(from), Terrain::Fortress | Terrain::Edifice);
            let last = self.stack(from).all(|other| {
                other == unit || going.contains(&other) || !self.class(other).is_combat()
            });
            let exposes = self.is_elevated(from) && !self.is_elevated(target) || post && last;
            let alone = self.class(unit).is_headquarters() && going.is_empty();
            let willing = match policy {
                Advances::Never => false,
                Advances::Always | Advances::Far => true,
                Advances::Careful | Advances::Ask => !exposes,
            };
            let limit = usize::from(self.stacking_limit(target, opening.attack.side));
            let fits = going.len() < limit + usize::from(self.class(unit).is_headquarters());
            let same_arm = going
                .first()
                .is_none_or(|&it| Gait::of(self.class(it)) == Gait::of(self.class(unit)));
            if willing && !alone && fits && same_arm {
                going.push(unit);
            }
        }
        let mut path = vec![target];
        if policy == Advances::Far && !going.is_empty() {
            self.run_on(opening, &going, &mut path);
        }
        going.into_iter().map(|unit| (unit, path.clone())).collect()
    }

    /// Carries an advance straight on, through empty hexes, as far as it may go.
    fn run_on(&self, opening: &Opening, units: &[UnitId], path: &mut Vec<Hex>) {
        let Some(way) = self.hex_of(units[0]).and_then(|from| from.facing(path[0])) else { return };
        while let Some(next) = path[path.len() - 1].step(way) {
            path.push(next);
            let roomy = usize::from(self.stacking_limit(next, opening.attack.side)) >= units.len();
            let legal = units.iter().all(|&unit| self.check_advance(opening, unit, path).is_ok());
            if !roomy || !legal || self.occupant(next).is_some() {
                path.pop();
                return;
            }
        }
    }

    fn check_advance(&self, opening: &Opening, unit: UnitId, path: &[Hex]) -> Result<(), Refusal> {
        let (name, side, target) = (self.name(unit), self.side_of(unit), opening.attack.target);
        let refuse = |why: String| Err(Refusal::rule("Advance", why));
        if !self.advancers(opening).contains(&unit) || path.first() != Some(&target) {
            return refuse(format!(
                "{name} cannot advance, or not by that way: the vacated hex is {target}"
            ));
        } else if path.len() > 1 + opening.further {
            return refuse(format!("{name} may go {} hexes beyond {target}", opening.further));
        } else if path.len() > 1 && !self.state.units[unit].commanded {
            return Err(Refusal::rule(
                "Command control",
                format!("{name} cannot advance past {target}"),
            ));
        }
        for pair in path.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            self.map().check_hex(to)?;
            let crossing =
                self.crossing(Gait::of(self.class(unit)), side, Spot::plain(from), Spot::plain(to));
            crossing.map_err(|bar| bar.refusal(name, to))?;
            if self.has_enemy(to, side) || self.is_barred(side, to) || self.strays(unit, from, to) {
                return refuse(format!("{to} is closed to {name}"));
            }
        }
        Ok(())
    }

    /// Plays an advance that a player chose.
    pub fn chosen_advance(
        &mut self,
        opening: Opening,
        moves: &[(UnitId, Vec<Hex>)],
        story: &mut Story,
    ) -> Result<(), Refusal> {
        moves.iter().try_for_each(|(unit, path)| self.check_advance(&opening, *unit, path))?;
        self.advance(opening, moves, story);
        self.check_stacking(
            &moves.iter().filter_map(|(_, path)| path.last().copied()).collect::<Vec<_>>(),
        )
    }

    pub fn advance(&mut self, opening: Opening, moves: &[(UnitId, Vec<Hex>)], story: &mut Story) {
        let units: Vec<UnitId> = moves.iter().map(|it| it.0).collect();
        let Some(&end) = moves.first().and_then(|it| it.1.last()) else { return };
        story.tell(|| {
            let together = moves.iter().all(|it| it.1.last() == Some(&end));
            let (way, hex) =
                if together { ("to", end) } else { ("through", opening.attack.target) };
            self.deed_line(&units, &format!("advance {way} {}", self.whereabouts(hex)))
        });
        for (unit, path) in moves {
            self.step_forward(*unit, path, story);
        }
        let attack = Attack { units, counter: false, ..opening.attack };
        self.state.agenda.push_front(Task::Press(Impetus { attack, continuous: false }));
    }

    fn step_forward(&mut self, unit: UnitId, path: &[Hex], story: &mut Story) {
        if self.stance(unit) == Stance::Aloft {
            self.count("walls climbed");
            self.state.units[unit].stance = Stance::Free;
        }
        for &hex in path {
            self.occupy(unit, hex, story);
            self.put(unit, Place::Map(hex));
        }
    }

    /// The attacks that may follow, the most promising first.
    pub fn further_attacks(&self, impetus: &Impetus) -> Vec<Attack> {
        let attack = &impetus.attack;
        if attack.round >= self.scenario.file.melee.most_rounds {
            return Vec::new();
        }
        let posts: Vec<Hex> = attack.units.iter().filter_map(|&unit| self.hex_of(unit)).collect();
        let mut targets = vec![attack.target];
        if !impetus.continuous {
            targets =
                posts.iter().flat_map(|&post| self.adjacent_enemies(post, attack.side)).collect();
            targets.sort();
            targets.dedup();
            // A hex with an attack still to come must wait for it.
            targets.retain(|&hex| {
                !self
                    .state
                    .agenda
                    .iter()
                    .any(|task| matches!(task, Task::Attack(it) if it.target == hex))
            });
        }
        let weighed = targets.into_iter().filter_map(|target| {
            let attack = Attack { target, ..attack.clone() };
            Some((Reverse(self.odds(&attack)?.prospect.worth()), attack))
        });
        let mut attacks: Vec<_> = weighed.collect();
        let in_zoc = |attack: &Attack| {
            posts.iter().any(|&post| {
                post.distance(attack.target) == 1 && self.stack_exerts_zoc(post, attack.target)
            })
        };
        if attacks.iter().any(|it| in_zoc(&it.1)) {
            attacks.retain(|it| in_zoc(&it.1));
        }
        attacks.sort_by_cached_key(|it| it.0);
        attacks.into_iter().map(|it| it.1).collect()
    }

    /// The attack that follows on standing orders.
    pub fn usual_press(&self, impetus: &Impetus) -> Option<Attack> {
        let policy = self.state.standing[impetus.attack.side as usize].press;
        let attack = self.further_attacks(impetus).into_iter().next()?;
        let odds = self.odds(&attack)?;
        let willing = match policy {
            Pressing::Never => false,
            Pressing::Favourable => odds.steps >= 1,
            Pressing::Always | Pressing::Ask => odds.prospect.worth() > 0,
        };
        willing.then_some(attack)
    }

    /// At the end of a Melee Phase, each hex that a gate's garrison attacked strikes back.
    pub fn strike_back(&mut self) {
        let side = self.state.side.enemy();
        for (gate, hex) in std::mem::take(&mut self.state.sorties).into_iter().rev() {
            let units = self.stack(hex).filter(|&unit| self.side_of(unit) == side).collect();
            self.state.agenda.push_front(Task::Attack(Attack {
                counter: true,
                ..Attack::new(side, gate, units)
            }));
        }
    }

    /// The empty walls that a unit on ladders could step onto.
    pub fn walls_before(&self, unit: UnitId) -> Vec<Hex> {
        let on_ladders = |&hex: &Hex| self.stance(unit) == Stance::Aloft && !self.has_tower(hex);
        let Some(hex) = self.hex_of(unit).filter(on_ladders) else { return Vec::new() };
        let open = |&wall: &Hex| {
            self.is_elevated(wall)
                && self.occupant(wall).is_none()
                && !self.is_barred(self.side_of(unit), wall)
                && !self.strays(unit, hex, wall)
        };
        self.map().around(hex).filter(open).collect()
    }

    pub fn climbers_with_a_way(&self) -> Vec<UnitId> {
        self.units_of(self.state.side).filter(|&unit| !self.walls_before(unit).is_empty()).collect()
    }

    /// At the end of their Melee Phase, climbers step onto any empty wall before them.
    pub fn gain_walls(&mut self, story: &mut Story) {
        if self.state.standing[self.state.side as usize].advance == Advances::Never {
            return;
        }
        for unit in self.climbers_with_a_way() {
            if let Some(&wall) = self.walls_before(unit).first() {
                self.step_off(unit, wall, story);
            }
        }
    }

    /// Plays the steps that a player chose. Unless he chose none, he is asked about the rest.
    pub fn chosen_steps(
        &mut self,
        steps: &[(UnitId, Vec<Hex>)],
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let mut walls = Vec::new();
        for (unit, path) in steps {
            match path[..] {
                [wall] if self.walls_before(*unit).contains(&wall) => walls.push(wall),
                _ => {
                    let why = format!(
                        "{} may step only from ladders, onto an empty wall beside them",
                        self.name(*unit)
                    );
                    return Err(Refusal::rule("Escalade", why));
                }
            }
        }
        steps.iter().zip(&walls).for_each(|((unit, _), &wall)| self.step_off(*unit, wall, story));
        self.next((!steps.is_empty()).then_some(Task::GainWalls).into_iter());
        self.check_stacking(&walls)
    }

    fn step_off(&mut self, unit: UnitId, wall: Hex, story: &mut Story) {
        story.tell(|| {
            self.deed_line(
                &[unit],
                &format!("step from the ladders onto {}", self.whereabouts(wall)),
            )
        });
        self.step_forward(unit, &[wall], story);
    }
}
