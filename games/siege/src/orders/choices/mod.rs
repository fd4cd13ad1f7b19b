//! The legal orders: an overview of the phase, and everything for one unit or hex.

mod combat;
mod marching;
mod placing;

use pbem_ruleset::pointing::Gesture;
use pbem_ruleset::{Chance, Choice, OrderError, Secrets};

use crate::scenario::hex::Hex;
use crate::scenario::{Side, UnitId};
use crate::state::{Need, Siege, Task};

impl Siege {
    fn aimed(&self, order: String, about: String, units: &[UnitId], hex: Hex) -> Choice {
        Choice { units: self.names(units), spot: Some(hex.centre()), ..Choice::new(order, about) }
    }

    pub fn overview(&self, secrets: &Secrets) -> Vec<Choice> {
        let (side, Some(task)) = (self.awaited(), self.task()) else { return Vec::new() };
        let (mut choices, done) = match (self.state.need, task) {
            (Need::Seal(_), Task::SealArtillery) => {
                let about = "a pattern to edit, which your opponent can see too; to have secret sites drawn for you, just send";
                return vec![Choice::new(self.artillery_order(&mut Chance::new([0; 32])), about)];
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
            choices.push(Choice::new("done", done).by(Gesture::Elsewhere));
        }
        choices.extend(
            due.into_iter().map(|order| Choice::new(order, "reveal its edge, and call it in")),
        );
        choices
    }

    pub fn choices_about(&self, word: &str) -> Result<Vec<Choice>, OrderError> {
        let Need::Orders(side) = self.state.need else { return Ok(Vec::new()) };
        if word == "standing" {
            return Ok(self.state.standing[side as usize].choices(false, &self.scenario.revision));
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
            Some(Task::Muster) => {
                let units = self.known(self.reserves_overview().iter().flat_map(|it| &it.units));
                units.into_iter().flat_map(|it| self.placings(it)).collect()
            }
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
}
