//! Bots for either side. Each is given the public position and its own seat's secrets, and no more.

mod easy;
mod marching;
mod strong;

use pbem_ruleset::{Chance, Level, Secrets};

use crate::state::{Siege, Task};

impl pbem_ruleset::Bot for Siege {
    fn orders_at(&self, level: Level, secrets: &Secrets, chance: &mut Chance) -> Vec<String> {
        let is_moving = matches!(self.task(), Some(Task::Move));
        let due = self.arrivals_due(secrets).pop();
        match level {
            Level::Idle => Vec::from_iter((is_moving && due.is_none()).then(|| "done".to_owned())),
            _ if is_moving
                && let Some(order) = due.or_else(|| self.bot_arrival(self.awaited())) =>
            {
                vec![order]
            }
            Level::Easy => self.bot(chance),
            Level::Strong => strong::orders(self, chance),
        }
    }
}
