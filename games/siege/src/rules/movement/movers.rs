//! Who may move, and who must go together: an engine with its crew, or a testudo.

use std::slice::Chunks;

use pbem_ruleset::Refusal;

use super::step::Mover;
use crate::scenario::{Class, Side, UnitId};
use crate::state::{Gait, Place, Siege, Stance};

impl Siege {
    /// Half points that a unit has left. Artillery is limbered, so shows its back, to move.
    pub fn points_left(&self, unit: UnitId) -> i32 {
        let back = !self.is_fresh(unit) || self.class(unit) == Class::Artillery;
        i32::from(self.kind(unit).movement[usize::from(back)]) * 2 - self.state.units[unit].spent
    }

    pub fn is_immobile(&self, unit: UnitId) -> bool {
        self.class(unit) == Class::Artillery && self.side_of(unit) == Side::Judeans
    }

    /// Refuses a unit that can do nothing more in this Movement Phase.
    pub fn check_free(&self, unit: UnitId) -> Result<(), Refusal> {
        let refuse =
            |rule, why: &str| Err(Refusal::rule(rule, format!("{} {why}", self.name(unit))));
        if !matches!(self.place(unit), Place::Map(_) | Place::Edge(_)) {
            refuse("Movement", "is not on the map")
        } else if self.is_inactive(unit) {
            refuse("Special rule 5", "is of an inactive faction")
        } else if self.state.units[unit].halted {
            refuse("Movement", "has finished its move")
        } else if self.is_immobile(unit) {
            refuse("Artillery", "is Judean, and never moves")
        } else {
            Ok(())
        }
    }

    /// The units that must go wherever `unit` goes, itself first.
    pub fn body_of(&self, unit: UnitId) -> Vec<UnitId> {
        let mut body = vec![unit];
        let fellows = self.units_with(unit).into_iter();
        if self.class(unit).is_engine() {
            let (riders, others): (Vec<_>, Vec<_>) =
                fellows.partition(|&other| self.stance(other) == Stance::Aloft);
            let mut pushers: Vec<_> =
                others.into_iter().filter(|&it| self.can_push(it, unit)).collect();
            pushers.sort_by_cached_key(|&pusher| {
                (self.class(pusher) == Class::Heavy, self.strength(pusher))
            });
            pushers.truncate(self.scenario.file.organisation.pushers.into());
            body.extend(pushers.into_iter().chain(riders));
        } else if self.stance(unit) == Stance::Testudo {
            body.extend(fellows.filter(|&other| self.stance(other) == Stance::Testudo));
        }
        body
    }

    /// The units of a move as they set off: all as one if an engine or a testudo leads, or else singly.
    pub fn setting_off<'a>(&self, units: &'a [UnitId]) -> Chunks<'a, UnitId> {
        let as_one = self.class(units[0]).is_engine() || self.stance(units[0]) == Stance::Testudo;
        units.chunks(if as_one { units.len() } else { 1 })
    }

    /// The other units in its hex, or waiting with it at the edge.
    fn units_with(&self, unit: UnitId) -> Vec<UnitId> {
        let mut fellows: Vec<UnitId> = match self.place(unit) {
            Place::Map(hex) => self.stack(hex).collect(),
            place => {
                self.formation(unit).units.clone().filter(|&it| self.place(it) == place).collect()
            }
        };
        fellows.retain(|&other| other != unit);
        fellows
    }

    pub fn is_crew(&self, unit: UnitId, engine: UnitId) -> bool {
        self.class(unit).is_legionary()
            && self.is_fresh(unit)
            && self.stance(unit) != Stance::Aloft
            && self.counter(unit).formation == self.counter(engine).formation
    }

    /// A pusher must have been with the engine since the phase began.
    fn can_push(&self, unit: UnitId, engine: UnitId) -> bool {
        let (pusher, pushed) = (&self.state.units[unit], &self.state.units[engine]);
        self.is_crew(unit, engine) && !pusher.halted && pusher.spent == pushed.spent
    }

    /// Checks that one unit, or one body, may set off.
    pub fn mover(&self, units: &[UnitId]) -> Result<Mover, Refusal> {
        let (lead, name) = (units[0], self.name(units[0]));
        self.check_free(lead)?;
        let mut mover = self.lone_mover(lead);
        mover.units = units.to_vec();
        if self.class(lead).is_engine() {
            self.check_crew(units)?;
        } else if self.stance(lead) == Stance::Testudo {
            self.check_whole_testudo(units)?;
            units.iter().try_for_each(|&unit| self.check_free(unit))?;
            let spent = units.iter().map(|&unit| self.state.units[unit].spent).max().unwrap_or(0);
            mover.left = i32::from(self.scenario.file.costs.testudo_allowance) - spent;
            (mover.gait, mover.nimble) = (Gait::Testudo, false);
        } else if self.stance(lead) == Stance::Base {
            return Err(Refusal::rule("Escalade", format!("{name} is holding ladders"))
                .hint(format!("it can move once `unladder {name}` has taken them down")));
        }
        if self.is_held_fast(lead) {
            let why = format!("{name} cannot move out of the zone of Heavy Infantry");
            return Err(Refusal::rule("Zones of control", why));
        }
        Ok(mover)
    }

    fn lone_mover(&self, unit: UnitId) -> Mover {
        let (status, class) = (&self.state.units[unit], self.class(unit));
        Mover {
            units: vec![unit],
            side: self.side_of(unit),
            gait: Gait::of(class),
            left: self.points_left(unit),
            unmoved: status.spent == 0,
            fresh: self.is_fresh(unit) && class != Class::Artillery,
            commanded: status.commanded,
            nimble: class.is_headquarters() || class == Class::Cavalry,
        }
    }

    fn is_held_fast(&self, unit: UnitId) -> bool {
        self.side_of(unit) == Side::Judeans
            && !self.class(unit).is_headquarters()
            && self.hex_of(unit).is_some_and(|hex| self.is_pinned(hex))
    }

    fn check_crew(&self, units: &[UnitId]) -> Result<(), Refusal> {
        let (engine, crew) = (units[0], &units[1..]);
        let riding = |&unit: &UnitId| self.stance(unit) == Stance::Aloft;
        let belongs = |unit: &UnitId| {
            self.place(*unit) == self.place(engine)
                && (riding(unit) || self.can_push(*unit, engine))
        };
        let left_behind =
            self.units_with(engine).into_iter().filter(riding).any(|it| !crew.contains(&it));
        if crew.iter().all(belongs) && !crew.iter().all(riding) && !left_behind {
            return Ok(());
        }
        let why = format!(
            "{} moves only with its riders, pushed from the start by fresh Heavy Infantry or Velitae of its legion",
            self.name(engine)
        );
        Err(Refusal::rule("Engines", why))
    }

    pub fn check_whole_testudo(&self, units: &[UnitId]) -> Result<(), Refusal> {
        let body = self.body_of(units[0]);
        if body.len() == units.len() && body.iter().all(|unit| units.contains(unit)) {
            return Ok(());
        }
        Err(Refusal::rule("Testudo", format!("{} act as one body", self.listed(&body))))
    }
}
