//! The orders that a player would look for and cannot give, each with the reason.

use crate::rules::movement::Work;
use crate::rules::wording::capital;
use crate::scenario::{Class, Side, UnitId};
use crate::state::{Place, Siege, Stance, Task};

type Barred = (String, String);

impl Siege {
    /// The edges that are not yet open to a formation on the march.
    pub(super) fn barred_arrivals(&self) -> Vec<Barred> {
        let mut barred = Vec::new();
        let is_moving = matches!(self.task(), Some(Task::Move));
        for formation in
            self.formations().iter().filter(|it| is_moving && it.side == self.awaited())
        {
            let is_away = formation.units.clone().any(|unit| self.place(unit) == Place::Away);
            let later = formation.arrives.iter().filter(|it| is_away && *it.1 > self.state.turn);
            barred.extend(later.map(|(edge, turn)| {
                let order = format!("{} arrives at the {} edge", formation.title, edge.word());
                (order, format!("Arrival: not before turn {turn}"))
            }));
        }
        barred
    }

    /// The works that such troops can do elsewhere or at another time.
    pub(super) fn barred_works(&self, units: &[UnitId]) -> Vec<Barred> {
        let mut barred = Vec::new();
        let hex = self.hex_of(units[0]).filter(|_| matches!(self.task(), Some(Task::Move)));
        let Some(hex) = hex else { return barred };
        let mut bar = |work: Work, tries: Vec<Vec<UnitId>>| {
            let refusals = tries.iter().map(|units| self.check_work(units, work).err());
            let first = refusals.collect::<Option<Vec<_>>>().into_iter().flatten().next();
            barred.extend(first.map(|refusal| refusal.barring(capital(work.deed()))));
        };
        let escalades =
            self.awaited() == Side::Romans || self.scenario.file.special.judean_escalade;
        let infantry = units.iter().filter(|&&it| escalades && self.class(it).is_infantry());
        if !self.is_elevated(hex) && !self.has_stance(hex, Stance::Base) {
            bar(Work::Ladder, infantry.map(|&unit| vec![unit]).collect());
        }
        let is_unformed =
            |&it: &UnitId| self.class(it) == Class::Heavy && self.stance(it) != Stance::Testudo;
        if units.iter().any(is_unformed) {
            bar(
                Work::Testudo,
                vec![self.stack(hex).filter(|&it| self.class(it).is_legionary()).collect()],
            );
        }
        barred
    }

    /// Why one of the player's own units takes no order in this phase.
    pub(super) fn why_idle(&self, unit: UnitId) -> Option<Barred> {
        let name = self.name(unit);
        let hex = self.hex_of(unit)?;
        let (order, (rule, why)) = match self.task()? {
            Task::Move => {
                return Some(
                    self.mover(&self.body_of(unit)).err()?.barring(format!("Move {name}")),
                );
            }
            Task::DeclareFire(_) => {
                let why = if self.is_firing(unit) {
                    "is firing already"
                } else if self.is_night() {
                    "can hit only adjacent hexes at night"
                } else if !self.state.units[unit].commanded {
                    "is out of command, so can hit only adjacent hexes"
                } else {
                    "has no enemy in range and in sight"
                };
                ("Fire", self.fire_bar(unit, hex).unwrap_or(("Missile fire", why)))
            }
            Task::DeclareMelee => {
                let why = match self.is_attacking(unit) {
                    true => "attacks only once in a phase",
                    false => "has no enemy left to attack in a hex that it could enter",
                };
                ("Attack", self.melee_bar(unit, hex).unwrap_or(("Melee", why)))
            }
            _ => return None,
        };
        let is_ready = self.ready().contains(&unit);
        (!is_ready).then(|| (format!("{order} with {name}"), format!("{rule}: {name} {why}")))
    }
}
