//! The sequence of play: who is awaited, and what opens and closes a bound.

use pbem_ruleset::prose::{count, list};
use pbem_ruleset::{Dice, Line, Refusal, Story};

use super::score::OBJECTIVE;
use crate::scenario::{CommandId, Role, Side};
use crate::state::{Battle, Phase, Weather};

/// The 36 throws of two dice.
pub fn all_throws() -> impl Iterator<Item = [i64; 2]> {
    (0..36).map(|throw| [throw / 6 + 1, throw % 6 + 1])
}

/// In how many of them the score passes `test`.
pub fn two_dice(test: impl Fn(i64) -> bool) -> u64 {
    all_throws().filter(|[a, b]| test(a + b)).count() as u64
}

impl Battle {
    pub fn finish_orders(&mut self, story: &mut Story) -> Result<(), Refusal> {
        if let Some(&tribe) =
            self.own_commands().iter().find(|&&it| self.counter_to_seal(it).is_some())
        {
            let listed = self.listed(tribe);
            return Err(Refusal::rule(
                "Hidden movement",
                format!("the {} have not chosen their real counter", listed.name),
            )
            .hint(format!("`hide {} 2` chooses the second", listed.key)));
        }
        if self.state.melee.is_some() {
            self.pick_usual_combat();
            return Ok(());
        }
        self.call_next_seat();
        match self.state.phase {
            _ if !self.state.queue.is_empty() => {}
            Phase::SetUp(Side::Romans) => {
                self.state.phase = Phase::SetUp(Side::Barbarians);
                self.state.queue = self.seats_to_call(Side::Barbarians, |_, _| true);
            }
            Phase::Bound(side) => self.finish_moves(side, story),
            _ => {}
        }
        Ok(())
    }

    fn finish_moves(&mut self, side: Side, story: &mut Story) {
        self.move_spontaneously(side, story);
        for tribe in self.with_role(Role::Tribe).into_iter().filter(|_| side == Side::Barbarians) {
            self.follow_on(tribe, story);
        }
        self.turn_to_face(story);
        self.climb_unmanned_walls(story);
        self.offer_first_combat();
        // An ask must lead to a roll, so a game that ends without one ends here.
        if !self.has_fighting() && self.clone().end_bound(&mut Story::untold()) {
            self.end_bound(story);
        }
    }

    pub fn throw_dice(&mut self, dice: &mut Dice, story: &mut Story) {
        let answerer = self.answerer();
        match self.state.phase {
            Phase::SealObjective | Phase::RollObjective => {
                dice.roll_in_secret(Side::Barbarians.key(), OBJECTIVE, 2, 6);
                story.tell(|| "The Barbarians throw for their objective, in secret.");
                self.state.objective_rolled = true;
                self.state.phase = Phase::SetUp(Side::Romans);
                self.state.queue = self.seats_to_call(Side::Romans, |_, _| true);
            }
            Phase::SetUp(_) => self.begin_bound(Side::Barbarians, dice, story),
            Phase::Bound(side) => {
                self.fight_bound(dice, story);
                if self.state.melee.is_none() && !self.end_bound(story) {
                    self.begin_bound(side.enemy(), dice, story);
                }
            }
            Phase::Over => {}
        }
        while let Phase::Bound(side) = self.state.phase
            && self.all_wait_for_the_ice(side)
            && !self.end_bound(story)
        {
            self.begin_bound(side.enemy(), dice, story);
        }
        self.start_with(answerer);
    }

    /// Says whether the game is over.
    pub fn end_bound(&mut self, story: &mut Story) -> bool {
        self.note_overrun(story);
        self.check_morale(story);
        self.raise_alarms(story);
        self.join_forces(story);
        self.check_morale(story);
        let turn_ends = self.mover() == Side::Romans;
        if turn_ends {
            self.count_idlers(story);
        }
        let beaten = Side::BOTH.into_iter().find(|&side| self.is_beaten(side));
        if turn_ends || beaten.is_some() {
            self.check_town(story);
        }
        if let Some(side) = beaten {
            story.tell(|| format!("The {side} have no army left in the field, and the game ends."));
        } else if turn_ends && self.state.turn >= self.scenario.file.turns {
            story.tell(|| "The last turn is over.");
        } else {
            return false;
        }
        self.state.phase = Phase::Over;
        true
    }

    pub fn begin_bound(&mut self, side: Side, dice: &mut Dice, story: &mut Story) {
        self.state.phase = Phase::Bound(side);
        self.state.turn += u32::from(side == Side::Barbarians);
        self.state.committed = false;
        self.state
            .elements
            .iter_mut()
            .for_each(|element| (element.moves, element.spent) = (0, false));
        self.state.counters.iter_mut().for_each(|counter| counter.moves = 0);
        self.state
            .commands
            .iter_mut()
            .for_each(|it| (it.pips, it.led, it.rallied) = (0, false, false));
        story.tell(|| format!("Turn {}, {} bound.", self.state.turn, side.adjective()));
        let thrown = self.throw_pips(side, dice, story);
        self.change_weather(&thrown, story);
        for command in 0..self.scenario.commands.len() {
            if self.listed(command).side == side {
                self.mourn(command, story);
            }
        }
        self.raise_alarms(story);
        match side {
            Side::Barbarians => self.test_ice(dice, story),
            Side::Romans => self.respond(dice, story),
        }
        self.check_morale(story);
        self.look_for_counters(story);
        self.call_to_bound(side, story);
    }

    fn throw_pips(&mut self, side: Side, dice: &mut Dice, story: &mut Story) -> Vec<i64> {
        let scenario = self.scenario.clone();
        let throw = |command: CommandId| {
            let listed = &scenario.commands[command];
            let throw = dice.roll(side.key(), format!("pips {}", listed.key), 1, 6);
            let die = i64::from(throw.total());
            let state = &mut self.state.commands[command];
            let is_ally = listed.role == Role::Tribe && command != scenario.leader(side);
            let doubts =
                scenario.file.options.unreliable_allies && is_ally && state.die == 0 && die == 1;
            (state.die, state.pips, state.wavering) =
                (die, die, doubts || (state.wavering && die < 6));
            story.tell(|| {
                let doubt = if state.wavering { "; they hang back" } else { "" };
                Line::new(format!("{} for {}{doubt}.", count(die, "PIP"), listed.name))
                    .working(throw.working("PIPs", die.to_string(), (1, 6)))
            });
            die
        };
        scenario.seniors(side).map(throw).collect()
    }

    pub fn change_weather(&mut self, dice: &[i64], story: &mut Story) {
        let climate = &self.scenario.file.weather;
        let (sum, count) = (dice.iter().sum::<i64>(), dice.len() as i64);
        let blows_over =
            !self.scenario.file.options.snow_lingers && self.mover() == Side::Barbarians;
        let foggy = match climate.fog_by_bounds && self.scenario.revision.fog_may_go_by_bounds {
            true => {
                2 * self.state.turn
                    <= climate.fog_turns + u32::from(self.mover() == Side::Barbarians)
            }
            false => self.state.turn <= climate.fog_turns,
        };
        let (weather, news) = match self.state.weather {
            _ if sum >= climate.snow_starts * count => (Weather::Snow, "Snow begins to fall."),
            Weather::Snow if sum <= climate.snow_stops * count || blows_over => {
                (Weather::Clear, "The snow stops.")
            }
            Weather::Fog if !foggy => (Weather::Clear, "The fog lifts."),
            _ => return,
        };
        if std::mem::replace(&mut self.state.weather, weather) != weather {
            story.tell(|| Line::new(news).detail(format!("PIP dice of {}.", list(dice))));
        }
    }
}
