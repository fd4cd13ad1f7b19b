//! The orders that a player would look for and cannot give, each with the reason.

use super::Pointing;
use crate::rules::movement::Work;
use crate::rules::wording::capital;
use crate::scenario::{Class, Side, UnitId};
use crate::state::{Place, Stance, Task};

type Barred = (String, String);

impl Pointing<'_> {
    /// The edges that are not yet open to a formation on the march.
    pub(super) fn barred_arrivals(&self) -> Vec<Barred> {
        let (game, mut barred) = (self.game, Vec::new());
        let is_moving = matches!(game.task(), Some(Task::Move));
        for formation in game.formations().iter().filter(|it| is_moving && it.side == self.side()) {
            let is_away = formation.units.clone().any(|unit| game.place(unit) == Place::Away);
            let later = formation.arrives.iter().filter(|it| is_away && *it.1 > game.state.turn);
            barred.extend(later.map(|(edge, turn)| {
                let order = format!("{} arrives at the {} edge", formation.title, edge.name());
                (order, format!("Arrival: not before turn {turn}"))
            }));
        }
        barred
    }

    /// The works that such troops can do elsewhere or at another time.
    pub(super) fn barred_works(&self, units: &[UnitId]) -> Vec<Barred> {
        let (game, mut barred) = (self.game, Vec::new());
        let hex = game.hex_of(units[0]).filter(|_| matches!(game.task(), Some(Task::Move)));
        let Some(hex) = hex else { return barred };
        let mut bar = |work: Work, tries: Vec<Vec<UnitId>>| {
            let refusals = tries.iter().map(|units| game.check_work(units, work).err());
            let first = refusals.collect::<Option<Vec<_>>>().into_iter().flatten().next();
            barred.extend(first.map(|refusal| (capital(work.deed()), refusal.reason)));
        };
        let escalades = self.side() == Side::Romans || game.scenario.file.special.judean_escalade;
        let infantry = units.iter().filter(|&&it| escalades && game.class(it).is_infantry());
        if !game.is_elevated(hex) && !game.has_stance(hex, Stance::Base) {
            bar(Work::Ladder, infantry.map(|&unit| vec![unit]).collect());
        }
        let is_unformed =
            |&it: &UnitId| game.class(it) == Class::Heavy && game.stance(it) != Stance::Testudo;
        if units.iter().any(is_unformed) {
            bar(
                Work::Testudo,
                vec![game.stack(hex).filter(|&it| game.class(it).is_legionary()).collect()],
            );
        }
        barred
    }

    /// Why one of the player's own units takes no order in this phase.
    pub(super) fn why_idle(&self, unit: UnitId) -> Option<Barred> {
        let (game, name) = (self.game, self.game.name(unit));
        let hex = game.hex_of(unit)?;
        let (order, (rule, why)) = match game.task()? {
            Task::Move => {
                return Some((
                    format!("Move {name}"),
                    game.mover(&game.body_of(unit)).err()?.reason,
                ));
            }
            Task::DeclareFire(_) => {
                let why = if game.is_firing(unit) {
                    "is firing already"
                } else if game.is_night() {
                    "can hit only adjacent hexes at night"
                } else if !game.state.units[unit].commanded {
                    "is out of command, so can hit only adjacent hexes"
                } else {
                    "has no enemy in range and in sight"
                };
                ("Fire", game.fire_bar(unit, hex).unwrap_or(("Missile fire", why)))
            }
            Task::DeclareMelee => {
                let why = match game.is_attacking(unit) {
                    true => "attacks only once in a phase",
                    false => "has no enemy left to attack in a hex that it could enter",
                };
                ("Attack", game.melee_bar(unit, hex).unwrap_or(("Melee", why)))
            }
            _ => return None,
        };
        let is_ready = self.ready().contains(&unit);
        (!is_ready).then(|| (format!("{order} with {name}"), format!("{rule}: {name} {why}")))
    }
}
