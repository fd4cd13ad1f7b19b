//! Who gives each command its orders, and which seats have a mail in a bound.

use pbem_ruleset::prose::either;
use pbem_ruleset::{Player, Refusal, SeatId, Story};

use crate::scenario::geometry::PACE;
use crate::scenario::{CommandId, Role, Side, require_switch};
use crate::state::{Battle, Loan, Mails, Phase, Weather};

/// A command whose mails are seldom has one in each turn that this divides.
pub const REST: u32 = 4;
/// And in any other, with an enemy within so many paces of its troops in the open.
pub const ALARM: i64 = 300;

impl Battle {
    /// The seat that a command was dealt to, or the one that has the loan of it.
    pub fn seat_of(&self, command: CommandId) -> SeatId {
        let listed = self.listed(command);
        self.command(listed.senior).loan.map_or(listed.seat, |loan| loan.seat)
    }

    /// The seat of a side's commander-in-chief.
    pub fn chief(&self, side: Side) -> SeatId {
        self.seat_of(self.scenario.leader(side))
    }

    /// The other players of a command's side.
    pub fn team_mates(&self, command: CommandId) -> impl Iterator<Item = &Player> {
        let (side, seat) = (self.listed(command).side.key(), self.seat_of(command));
        self.scenario.players.iter().filter(move |it| it.side == side && it.seat != seat)
    }

    /// The seats with a command that `needs` orders, the commander-in-chief's first. He is called with
    /// none if nobody else is, since somebody must ask for the dice.
    pub(super) fn seats_to_call(
        &self,
        side: Side,
        needs: impl Fn(&Self, CommandId) -> bool,
    ) -> Vec<SeatId> {
        let commands = self.scenario.commands_of(side).filter(|&it| needs(self, it));
        let mut seats: Vec<SeatId> = commands.map(|it| self.seat_of(it)).collect();
        let chief = self.chief(side);
        if seats.is_empty() || !self.scenario.revision.idle_seats_are_skipped {
            seats.push(chief);
        }
        seats.sort_by_cached_key(|&seat| (seat != chief, seat));
        seats.dedup();
        seats
    }

    /// The enemy who is likeliest to give orders next, so that his answer costs no mail.
    pub(super) fn answerer(&self) -> SeatId {
        let enemy = self.mover().enemy();
        match self.state.phase {
            Phase::Bound(_) => self.seats_to_call(enemy, Self::has_orders_to_give)[0],
            _ => self.chief(enemy),
        }
    }

    /// Takes back the commands whose loans are over, and calls the seats for a bound.
    pub(super) fn call_to_bound(&mut self, side: Side, story: &mut Story) {
        let scenario = self.scenario.clone();
        for command in scenario.seniors(side) {
            let (turn, listed) = (self.state.turn, &scenario.commands[command]);
            let loan = &mut self.state.commands[command].loan;
            if loan.take_if(|loan| loan.until.is_some_and(|until| until < turn)).is_some() {
                story
                    .tell(|| format!("{} has {} back.", scenario.player(listed.seat), listed.name));
            }
        }
        self.state.queue = self.seats_to_call(side, Self::has_orders_to_give);
        for command in
            scenario.commands_of(side).filter(|_| scenario.revision.idle_seats_are_skipped)
        {
            self.state.commands[command].was_called = self.command(command).active;
        }
    }

    fn has_orders_to_give(&self, command: CommandId) -> bool {
        let (state, role) = (self.command(command), self.listed(command).role);
        let mails = self.command(self.listed(command).senior).standing.mails;
        let is_out = self.elements_of(command).any(|id| self.base(id).is_some());
        let can_fight = self.is_fit(command) && self.living(command).next().is_some();
        match role {
            _ if !self.scenario.revision.idle_seats_are_skipped => can_fight || is_out,
            _ if mails == Mails::Always => true,
            _ if mails == Mails::Seldom && self.may_rest(command) => false,
            Role::Magister if self.has_staff_work() => true,
            // The demoralised run by themselves, and those who man walls fight by themselves.
            _ if state.broken => false,
            Role::Garrison | Role::Militia => is_out || can_fight && !state.was_called,
            _ => can_fight,
        }
    }

    fn may_rest(&self, command: CommandId) -> bool {
        let side = self.listed(command).side;
        // Before the dice, the Barbarian bound that is coming is the next turn's.
        let turn =
            self.state.turn + u32::from(side == Side::Barbarians && self.mover() == Side::Romans);
        let is_threatened = |base| self.is_enemy_within(side, base, ALARM * PACE);
        !turn.is_multiple_of(REST)
            && self.command(command).forming.is_none()
            && self.counters_of(command).all(|it| !self.is_counter_on_table(it))
            && !self.elements_of(command).filter_map(|id| self.base(id)).any(is_threatened)
    }

    /// Whether the Magister could wake his command, or share out dice that the cohorts can use.
    fn has_staff_work(&self) -> bool {
        let own = self.command(self.scenario.magister);
        let may_wake = self.state.alerted && !own.active && !own.broken;
        let has_cohorts = self.with_role(Role::Cohort).into_iter().any(|it| self.is_fit(it));
        self.magister_lives() && (may_wake || has_cohorts && self.state.weather == Weather::Clear)
    }

    /// Hands a command to a team-mate at once, for the rest of this turn and so many more.
    pub fn lend(
        &mut self,
        command: CommandId,
        to: &str,
        turns: Option<u32>,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        require_switch(self.scenario.revision.commands_may_be_lent)?;
        self.require_bound()?;
        let senior = self.listed(command).senior;
        let Some(seat) = self.team_mates(senior).find(|it| it.name == to).map(|it| it.seat) else {
            let mates = either(self.team_mates(senior).map(|it| &it.name));
            return Err(Refusal::rule("Lending", format!("`{to}` is no team-mate of yours"))
                .hint(format!("your team-mates are: {mates}")));
        };
        // A borrower cannot pass it on for longer than he has it.
        let own = self.command(senior).loan.and_then(|loan| loan.until);
        let until = turns.map(|turns| self.state.turn + turns).into_iter().chain(own).min();
        let is_returned = seat == self.listed(senior).seat;
        story.tell(|| {
            let (from, name) = (self.scenario.player(self.seat()), &self.listed(senior).name);
            match until {
                _ if is_returned => format!("{from} hands {name} back to {to}."),
                Some(until) => format!("{from} lends {name} to {to}, to the end of turn {until}."),
                None => format!("{from} lends {name} to {to}."),
            }
        });
        self.state.commands[senior].loan = (!is_returned).then_some(Loan { seat, until });
        Ok(())
    }
}
