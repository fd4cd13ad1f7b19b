//! A module's preferences. Each player has his own, and modules use them to remember who he is.

use pbem_table::table::Values;
use pbem_table::table::stage::{Lies, Sight};

use super::World;
use super::starting::for_the_start;

impl World<'_> {
    /// The table's value that holds the player's own, once a command of his has changed it. The
    /// preference's bare name holds the last that anyone chose, for the looks that all share.
    pub(super) fn own_preference(&self, name: &str) -> Option<String> {
        let player = &self.stage.player;
        (self.module.preferences.contains(name) && !player.is_empty() && !self.is_public.get())
            .then(|| format!("~{name:.50} for {player:.40}"))
    }

    pub(super) fn preference(&self, own: &str) -> Option<&String> {
        let first = || self.first_preferences.get_or_init(|| self.as_he_arrives()).get(own);
        self.stage.values.get(own).or_else(first)
    }

    /// VASSAL gives the commands for the start whenever a player opens the game. Here they are given on
    /// a copy, without his secrets, so that what they leave can tell none.
    fn as_he_arrives(&self) -> Values {
        let mut stage = self.stage.clone();
        let secrets = stage.things.iter_mut().filter(|it| it.sight == Sight::Mine);
        secrets.for_each(|it| it.lies = Lies::Gone);
        let mut world =
            World { first_preferences: Values::new().into(), ..World::new(self.module, stage) };
        // One that is stopped keeps what it has set so far.
        for_the_start(self.module).for_each(|(_, button)| _ = world.press(button));
        world.stage.values
    }
}
