//! Bots for either side. Each is given the public position and its own seat's secrets, and no more.

mod easy;
mod strong;

use pbem_ruleset::{Chance, Secrets};

use crate::state::{Siege, Task};

impl pbem_ruleset::Bot for Siege {
    fn idle_orders(&self, secrets: &Secrets) -> Vec<String> {
        let stands_fast =
            matches!(self.task(), Some(Task::Move)) && self.arrivals_due(secrets).is_empty();
        Vec::from_iter(stands_fast.then(|| "done".to_owned()))
    }

    fn bot_orders(&self, secrets: &Secrets, chance: &mut Chance) -> Vec<String> {
        self.bot(secrets, chance)
    }

    fn strong_orders(&self, secrets: &Secrets, chance: &mut Chance) -> Vec<String> {
        strong::orders(self, secrets, chance)
    }
}
