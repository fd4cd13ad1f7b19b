//! The easy bot. It sets up from the ready-made plans, marches on the hexes that decide
//! the game, and shoots and strikes wherever that could have an effect.

mod goals;
mod march;

use pbem_ruleset::Chance;

use crate::scenario::Side;
use crate::state::{Place, Siege, Task};

impl Siege {
    pub fn bot(&self, chance: &mut Chance) -> Vec<String> {
        let side = self.awaited();
        let all = |order: &str, useful: bool| useful.then(|| order.to_owned());
        let order = match self.task() {
            Some(Task::Deploy(_)) => self.bot_setup(side, chance),
            Some(Task::DeclareFire(_)) => all("fire all", !self.allot_fire(side).is_empty()),
            Some(Task::DeclareMelee) => all("melee all", !self.allot_melee(side).is_empty()),
            Some(Task::Move) => return march::orders(self, side, chance),
            _ => None,
        };
        order.into_iter().collect()
    }

    pub(super) fn bot_setup(&self, side: Side, chance: &mut Chance) -> Option<String> {
        let begun = self
            .units_of(side)
            .any(|it| self.is_deployable(it) && self.place(it) != Place::Unplaced);
        if !begun && self.check_deployed(side).is_err() {
            let setups: Vec<&str> = self.setups(side).map(|setup| setup.0).collect();
            return chance.pick(&setups).map(|name| format!("deploy {name}"));
        }
        let mines = if side == Side::Romans && self.state.mine.is_none() {
            self.likely_mines()
        } else {
            Vec::new()
        };
        chance.pick(&mines).map(|hex| format!("mine {hex}"))
    }

    pub(super) fn bot_arrival(&self, side: Side) -> Option<String> {
        let mut own = (0..self.formations().len()).filter(|&at| self.formations()[at].side == side);
        own.find_map(|at| Some(self.arrivals(at).next()?.order))
    }
}
