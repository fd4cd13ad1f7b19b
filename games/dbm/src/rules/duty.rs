//! The house rule that makes the legion come out: a command that holds back too long breaks.

use pbem_ruleset::prose::count;
use pbem_ruleset::{Line, Story};

use crate::scenario::geometry::PACE;
use crate::scenario::{CommandId, Role, Side};
use crate::state::Battle;

impl Battle {
    /// The bounds that a command may yet hold back, counting the one that breaks it, if it is called on.
    pub fn patience(&self, command: CommandId) -> Option<u32> {
        let (role, state) = (self.listed(command).role, self.command(command));
        let most = self.scenario.file.response.idle_bounds;
        let is_called = state.active || (role == Role::Magister && self.state.alerted);
        let binds = self.scenario.revision.legion_must_march && most > 0 && role.is_legion();
        let is_needed = || self.in_field(Side::Barbarians).any(|(id, _)| !self.is_broken(id));
        (binds && is_called && !state.broken && is_needed())
            .then(|| most.saturating_sub(state.idled))
    }

    /// Whether over half of a command is behind walls that nobody attacks, or on the far table
    /// with no enemy in range.
    pub fn holds_back(&self, command: CommandId) -> bool {
        let living = || self.living(command);
        let quiet: Vec<_> = self.all_works().filter(|&works| !self.is_attacked(works)).collect();
        let is_back = |&id: &usize| match (self.base(id), self.scenario.file.response.idle_range) {
            (Some(base), Some(range)) => {
                let mut near = self.index.near(Side::Barbarians, base.centre, range * PACE);
                base.centre.1 > self.scenario.map.far
                    && !near.any(|(enemy, theirs)| {
                        !self.is_broken(enemy) && theirs.centre.within(range * PACE, base.centre)
                    })
            }
            (Some(_), None) => false,
            (None, _) => quiet.iter().any(|&it| self.index.inside(Side::Romans, it).contains(&id)),
        };
        2 * living().filter(is_back).count() > living().count()
    }

    /// The end of a Roman bound.
    pub fn shame_idlers(&mut self, story: &mut Story) {
        for command in 0..self.scenario.commands.len() {
            let Some(left) = self.patience(command).filter(|_| self.holds_back(command)) else {
                continue;
            };
            self.state.commands[command].idled += 1;
            let sum = format!("{} held back.", count(self.command(command).idled, "bound"));
            match left {
                ..=1 => self.demoralise(
                    command,
                    "by standing idle while the province burns",
                    &sum,
                    story,
                ),
                2..=4 => story.tell(|| {
                    let (men, more) = (self.men_of(command), count(left - 1, "more bound"));
                    Line::new(format!(
                        "{men} grumble at being held back: {more} of it will break them."
                    ))
                    .detail(sum)
                }),
                _ => {}
            }
        }
    }
}
