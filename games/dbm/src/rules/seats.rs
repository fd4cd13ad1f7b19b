//! Who gives each command its orders, and which seats have a mail in a bound.

use std::collections::BTreeSet;

use pbem_ruleset::prose::either;
use pbem_ruleset::{Player, Refusal, SeatId, Story};

use crate::scenario::geometry::{PACE, RADIUS};
use crate::scenario::{CommandId, Role, Side, require_switch};
use crate::state::{Battle, LastMail, Loan, Mails, Phase, Place, Weather};

/// A command whose mails are seldom has one so many turns after its last.
pub const REST: u32 = 4;
/// An enemy is near troops in the open when he is within so many paces.
pub const ALARM: i64 = 300;

impl Battle {
    /// The seat that a command was dealt to, or the one that has the loan of it.
    pub fn seat_of(&self, command: CommandId) -> SeatId {
        let listed = self.listed(command);
        self.command(listed.senior).loan.map_or(listed.seat, |loan| loan.seat)
    }

    /// The seat that may order a command now. The Magister sets up for his whole side, in one mail.
    pub fn orderer(&self, command: CommandId) -> SeatId {
        let side = self.listed(command).side;
        let is_shared = side == Side::Romans && self.state.phase == Phase::SetUp(side);
        match is_shared && self.scenario.revision.idle_seats_are_skipped {
            true => self.chief(side),
            false => self.seat_of(command),
        }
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
        let mut seats: Vec<SeatId> = commands.map(|it| self.orderer(it)).collect();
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
    }

    /// The seat that has answered the dice has the move in hand, so it starts the bound if it can.
    pub(super) fn start_with(&mut self, answerer: SeatId) {
        let Phase::Bound(side) = self.state.phase else { return };
        if !self.scenario.revision.idle_seats_are_skipped || self.state.melee.is_some() {
            return;
        }
        let is_his = |it: &Player| it.seat == answerer && it.side == side.key();
        let chief = self.chief(side);
        let first = if self.scenario.players.iter().any(is_his) { answerer } else { chief };
        // The Magister shares out the dice before any is spent.
        if side == Side::Barbarians || !self.state.queue.contains(&chief) {
            self.state.queue.sort_by_key(|&seat| seat != first);
        }
        self.skip_seats_with_no_choice();
        if self.state.queue.is_empty() {
            self.state.queue.push(first);
        }
    }

    /// Ends the awaited seat's orders.
    pub fn call_next_seat(&mut self) {
        let skips = self.scenario.revision.idle_seats_are_skipped
            && matches!(self.state.phase, Phase::Bound(_));
        for command in self.own_commands().into_iter().filter(|_| skips) {
            let rests = self.mails_of(command) == Mails::Seldom;
            let danger = if rests { self.danger(command) } else { [0; 3] };
            let state = &mut self.state.commands[command];
            state.last_mail = state.active.then_some(LastMail { turn: self.state.turn, danger });
        }
        self.state.asker = self.seat();
        self.state.queue.drain(..1.min(self.state.queue.len()));
        if skips {
            self.skip_seats_with_no_choice();
        }
    }

    /// Each is judged only when its turn comes, since the Magister may yet change its PIPs.
    fn skip_seats_with_no_choice(&mut self) {
        while !self.state.queue.is_empty()
            && !self.own_commands().into_iter().any(|it| self.has_a_choice(it))
        {
            self.state.queue.remove(0);
        }
    }

    /// Whether a team game's bound can pass with no mail, since no tribe has crossed.
    pub(super) fn all_wait_for_the_ice(&self, side: Side) -> bool {
        self.scenario.revision.idle_seats_are_skipped
            && self.scenario.players.len() > 2
            && !self.with_role(Role::Tribe).into_iter().any(|it| self.command(it).active)
            && !self.scenario.commands_of(side).any(|it| self.has_orders_to_give(it))
    }

    fn mails_of(&self, command: CommandId) -> Mails {
        self.command(self.listed(command).senior).standing.mails
    }

    /// Whatever its PIPs may be.
    fn has_orders_to_give(&self, command: CommandId) -> bool {
        let (state, role) = (self.command(command), self.listed(command).role);
        let is_out = self.elements_of(command).any(|id| self.base(id).is_some());
        let can_fight = self.is_fit(command) && self.living(command).next().is_some();
        let is_sighted = |it| self.is_counter_on_table(it) && self.state.counters[it].sighted;
        match role {
            _ if !self.scenario.revision.idle_seats_are_skipped => can_fight || is_out,
            _ if self.mails_of(command) == Mails::Always => true,
            _ if self.mails_of(command) == Mails::Seldom && self.may_rest(command) => false,
            Role::Magister if self.has_staff_work() => true,
            // The demoralised run by themselves, and those who man walls fight by themselves.
            _ if state.broken => false,
            _ if state.wavering => {
                state.forming.is_some() || self.counters_of(command).any(is_sighted)
            }
            Role::Garrison if !state.active => self.enemies_near(command) > 0,
            Role::Garrison | Role::Militia => can_fight && (is_out || state.last_mail.is_none()),
            _ => can_fight,
        }
    }

    /// Whether it has orders to give, and either they are free or its PIPs would pay for one.
    fn has_a_choice(&self, command: CommandId) -> bool {
        let state = self.command(command);
        let is_free = match self.listed(command).role {
            Role::Magister => self.magister_lives(),
            Role::Tribe => self.is_yet_to_form(command),
            Role::Garrison | Role::Militia => state.active && state.last_mail.is_none(),
            Role::Cohort => false,
        };
        self.has_orders_to_give(command)
            && (is_free || self.mails_of(command) == Mails::Always || self.can_pay(command))
    }

    fn is_yet_to_form(&self, command: CommandId) -> bool {
        self.command(command).forming.is_some()
            || self.counters_of(command).any(|it| self.is_counter_on_table(it))
    }

    /// The demoralised do not count.
    fn enemies_near(&self, command: CommandId) -> usize {
        let (enemy, reach) = (self.listed(command).side.enemy(), ALARM * PACE);
        let bases = self.elements_of(command).filter_map(|id| self.base(id));
        let near = bases.flat_map(|base| {
            let around = self.index.near(enemy, base.centre, reach + RADIUS);
            around.filter(move |&(id, theirs)| !self.is_broken(id) && base.gap(theirs) < reach)
        });
        BTreeSet::from_iter(near.map(|(id, _)| id)).len()
    }

    fn danger(&self, command: CommandId) -> [usize; 3] {
        let engaged = self.living(command).filter(|&id| self.is_engaged(id)).count();
        let lost = self.elements_of(command).filter(|&id| self.place(id) == Place::Lost).count();
        [self.enemies_near(command), engaged, lost]
    }

    fn may_rest(&self, command: CommandId) -> bool {
        let side = self.listed(command).side;
        // Before the dice, the Barbarian bound that is coming is the next turn's.
        let turn =
            self.state.turn + u32::from(side == Side::Barbarians && self.mover() == Side::Romans);
        let has_no_news = |last: LastMail| {
            turn < last.turn + REST
                && self.danger(command).into_iter().zip(last.danger).all(|(now, then)| now <= then)
        };
        self.command(command).last_mail.is_some_and(has_no_news) && !self.is_yet_to_form(command)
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
