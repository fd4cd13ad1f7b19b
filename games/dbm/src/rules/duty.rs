//! The house rule against a legion that stays at home, in each revision's form.

use pbem_ruleset::prose::count;
use pbem_ruleset::{Line, Story};

use crate::scenario::geometry::{Base, PACE};
use crate::scenario::{Class, CommandId, Role, Side};
use crate::state::{Battle, Place};

/// A command is warned when it has no more bounds than this in hand.
const WARNING: u32 = 3;

impl Battle {
    /// The bounds that a command may yet hold back, counting the one that costs it, if they are being counted.
    pub fn patience(&self, command: CommandId) -> Option<u32> {
        let (role, state) = (self.listed(command).role, self.command(command));
        let (most, revision) = (self.scenario.file.response.idle_bounds, &self.scenario.revision);
        let is_counted = || match revision.camp_is_scored {
            // The count does not wait for a messenger, so that sending one never costs anything.
            true => self.is_alarm_raised() && state.idled < most,
            false => {
                revision.legion_must_march
                    && (state.active || role == Role::Magister && self.state.alerted)
                    && self.in_field(Side::Barbarians).any(|(id, _)| !self.is_broken(id))
            }
        };
        (most > 0 && role.is_legion() && !state.broken && is_counted())
            .then(|| most.saturating_sub(state.idled))
    }

    /// Whether any Roman could send a messenger.
    fn is_alarm_raised(&self) -> bool {
        self.state.alerted
            || self.with_role(Role::Garrison).iter().any(|&it| self.command(it).active)
    }

    /// Whether over half of a command is behind walls that nobody attacks, or is otherwise held back.
    pub fn holds_back(&self, command: CommandId) -> bool {
        let quiet: Vec<_> = self.all_works().filter(|&works| !self.is_attacked(works)).collect();
        let is_back = |&id: &usize| match self.place(id) {
            Place::Inside(works) if quiet.contains(&works) => true,
            _ if self.scenario.revision.camp_is_scored => {
                self.footprint(id).is_some_and(|it| self.is_at_camp(command, it))
            }
            _ => self.base(id).is_some_and(|it| self.is_far_from_the_enemy(it)),
        };
        2 * self.living(command).filter(is_back).count() > self.living(command).count()
    }

    fn is_at_camp(&self, command: CommandId, base: &Base) -> bool {
        let reach = self.scenario.file.response.camp_reach.unwrap_or(0) * PACE;
        self.listed(command).home.is_some_and(|it| self.walls(it).distance_to(base.centre) <= reach)
    }

    fn is_far_from_the_enemy(&self, base: &Base) -> bool {
        self.scenario.file.response.idle_range.is_some_and(|range| {
            let mut near = self.index.near(Side::Barbarians, base.centre, range * PACE);
            base.centre.1 > self.scenario.map.far
                && !near.any(|(enemy, theirs)| {
                    !self.is_broken(enemy) && theirs.centre.within(range * PACE, base.centre)
                })
        })
    }

    /// Whether a command that is not broken has kept to camp for too long.
    pub fn is_disgraced(&self, command: CommandId) -> bool {
        let (most, state) = (self.scenario.file.response.idle_bounds, self.command(command));
        self.scenario.revision.camp_is_scored && most > 0 && state.idled >= most && !state.broken
    }

    /// A command that is on the march knows its duty, and is not lectured until its last bound.
    pub fn needs_warning(&self, command: CommandId, left: u32) -> bool {
        let is_marching = self.living(command).any(|id| self.state.elements[id].moves > 0);
        left <= if is_marching && self.scenario.revision.camp_is_scored { 1 } else { WARNING }
    }

    /// Baggage never moves unbidden, so Barbarians who give no orders never bring this about.
    pub fn note_overrun(&mut self, story: &mut Story) {
        let is_inland = |id: usize| {
            self.place(id) == Place::Exited
                || self.base(id).is_some_and(|base| base.centre.1 > self.scenario.map.far)
        };
        let is_wagon = |id| {
            self.side(id) == Side::Barbarians
                && self.class(id) == Class::Baggage
                && !self.is_broken(id)
        };
        if self.scenario.revision.camp_is_scored
            && !self.state.overrun
            && (0..self.scenario.roll.len()).any(|id| is_wagon(id) && is_inland(id))
        {
            self.state.overrun = true;
            story.tell(|| "Barbarian wagons reach the far table: the province is overrun.");
        }
    }

    /// The end of a Roman bound.
    pub fn count_idlers(&mut self, story: &mut Story) {
        for command in 0..self.scenario.commands.len() {
            let Some(left) = self.patience(command).filter(|_| self.holds_back(command)) else {
                continue;
            };
            self.state.commands[command].idled += 1;
            let sum = format!("{} held back.", count(self.command(command).idled, "bound"));
            let (men, more) = (self.men_of(command), count(left.saturating_sub(1), "more bound"));
            let text = match (self.scenario.revision.camp_is_scored, left) {
                (_, 2..) if !self.needs_warning(command, left - 1) => continue,
                (true, ..=1) => {
                    format!("{men} are disgraced, for keeping to camp while the frontier burns.")
                }
                (true, _) => {
                    format!("{men} are still at the camp: {more} there will disgrace them.")
                }
                (false, 2..) => {
                    format!("{men} grumble at being held back: {more} of it will break them.")
                }
                (false, _) => {
                    self.demoralise(
                        command,
                        "by standing idle while the province burns",
                        &sum,
                        story,
                    );
                    continue;
                }
            };
            story.tell(|| Line::new(text).detail(sum));
        }
    }
}
