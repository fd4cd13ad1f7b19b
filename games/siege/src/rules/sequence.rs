//! The sequence of play, as an agenda of tasks that runs until one needs a player or dice.

use pbem_ruleset::{Dice, Story};

use crate::scenario::{Phase, Side};
use crate::state::{
    Advances, Attack, DefensiveFire, Need, Pace, Place, Pressing, Siege, Task, Volley,
};

impl Siege {
    pub fn task(&self) -> Option<&Task> {
        self.state.agenda.front()
    }

    pub fn is_veteran(&self, side: Side) -> bool {
        self.state.standing[side as usize].pace == Pace::Veteran
    }

    /// Works through the agenda until a player is needed, or dice are and there are none.
    pub fn proceed(&mut self, mut dice: Option<&mut Dice>, story: &mut Story) {
        while let Some(task) = self.state.agenda.pop_front() {
            match (self.need(&task), &mut dice) {
                (Need::Nothing, _) => self.perform(task, story),
                (Need::Dice, Some(dice)) => self.roll(task, dice, story),
                (need, _) => {
                    self.state.need = need;
                    return self.state.agenda.push_front(task);
                }
            }
        }
        self.state.need = Need::Nothing;
    }

    /// A step with nothing to decide or roll needs nothing, and so costs no mail.
    fn need(&self, task: &Task) -> Need {
        let phasing = self.state.side;
        let orders = |side, wanted: bool| if wanted { Need::Orders(side) } else { Need::Nothing };
        let dice = |wanted: bool| if wanted { Need::Dice } else { Need::Nothing };
        let standing = |side: Side| &self.state.standing[side as usize];
        match task {
            Task::SealArtillery => Need::Seal(Side::Judeans),
            Task::SealArrival(_) => Need::Seal(Side::Romans),
            Task::RevealArtillery => Need::Reveal(Side::Judeans),
            Task::RevealArrival(_) => Need::Reveal(Side::Romans),
            Task::Deploy(side) => Need::Orders(*side),
            Task::Mine => dice(self.state.mine.is_some()),
            Task::Activation => dice(!self.state.inactive.is_empty() && self.active_factions() > 0),
            Task::Reserves => dice(!self.reserve_sources().is_empty()),
            Task::Rally => dice(!self.ralliers(phasing).is_empty()),
            Task::Muster => orders(Side::Judeans, self.can_muster()),
            Task::DeclareFire(side) => {
                let asks = *side == phasing || standing(*side).fire == DefensiveFire::Ask;
                orders(*side, asks && self.can_fire(*side))
            }
            Task::Volley(volley) => dice(self.aim(volley).column > 0),
            Task::Batter(done) => dice(self.next_battered(*done).is_some()),
            Task::Move => {
                let in_play =
                    |unit| matches!(self.place(unit), Place::Map(_) | Place::Edge(_) | Place::Away);
                orders(phasing, self.units_of(phasing).any(in_play))
            }
            Task::DeclareMelee => orders(phasing, !self.melee_options(phasing).is_empty()),
            Task::Attack(attack) => {
                dice(self.odds(attack).is_some_and(|odds| !odds.defenders.is_empty()))
            }
            Task::Suffer(blow) => match blow.victims.first() {
                Some(&victim) => orders(self.side_of(victim), self.wants_to_choose(blow)),
                None => Need::Nothing,
            },
            Task::Advance(opening) => {
                let side = opening.attack.side;
                orders(
                    side,
                    standing(side).advance == Advances::Ask && !self.advancers(opening).is_empty(),
                )
            }
            Task::Press(impetus) => {
                let side = impetus.attack.side;
                let matters = |attack: &Attack| {
                    !self.scenario.revision.asks_only_what_matters
                        || self.odds(attack).is_some_and(|odds| odds.prospect.worth() > 0)
                };
                orders(
                    side,
                    standing(side).press == Pressing::Ask
                        && self.further_attacks(impetus).iter().any(matters),
                )
            }
            Task::GainWalls => {
                let asks = self.is_veteran(phasing)
                    || self.scenario.revision.has_pace
                        && standing(phasing).advance == Advances::Ask;
                orders(phasing, asks && !self.climbers_with_a_way().is_empty())
            }
            Task::Begin(..) | Task::Shoot | Task::StrikeBack | Task::NextTurn => Need::Nothing,
        }
    }

    fn roll(&mut self, task: Task, dice: &mut Dice, story: &mut Story) {
        match task {
            Task::Mine => {
                self.state.mine.into_iter().for_each(|shaft| self.roll_mine(shaft, dice, story))
            }
            Task::Activation => self.roll_activation(dice, story),
            Task::Reserves => self.roll_reserves(dice, story),
            Task::Rally => self.roll_rally(self.state.side, dice, story),
            Task::Volley(volley) => self.roll_volley(&volley, dice, story),
            Task::Attack(attack) => self.roll_melee(attack, dice, story),
            Task::Batter(done) => {
                if let Some(wall) = self.next_battered(done) {
                    self.roll_battering(wall, dice, story);
                    self.state.agenda.push_front(Task::Batter(Some(wall)));
                }
            }
            _ => {}
        }
    }

    /// Does a task that needs nobody, by standing orders where there is a choice.
    pub fn perform(&mut self, task: Task, story: &mut Story) {
        match task {
            Task::Begin(side, phase) => self.begin(side, phase),
            Task::Muster => self.state.levies.clear(),
            Task::DeclareFire(side)
                if side != self.state.side
                    && self.state.standing[side as usize].fire == DefensiveFire::All =>
            {
                let volleys = self.allot_fire(side).into_iter();
                self.state
                    .volleys
                    .extend(volleys.map(|(target, firers)| Volley::new(side, target, firers)));
            }
            Task::Shoot => {
                let mut volleys = std::mem::take(&mut self.state.volleys);
                volleys.sort_by_cached_key(|volley| volley.side == self.state.side);
                self.next(volleys.into_iter().map(Task::Volley));
            }
            Task::Volley(volley) => story.tell(|| {
                format!(
                    "{} fire on {} comes to nothing.",
                    volley.side.adjective(),
                    self.whereabouts(volley.target)
                )
            }),
            Task::Move => self.end_movement(self.state.side, story),
            Task::Attack(attack)
                if attack.side == Side::Judeans && self.odds(&attack).is_some() =>
            {
                self.wreck_engine(attack.target, story);
            }
            Task::Suffer(blow) => {
                let stand = self.has_retreat_choice(&blow) && self.stands_by_default(&blow);
                self.suffer(blow, &[], stand, None, story);
            }
            Task::Advance(opening) => {
                let moves = self.usual_advance(
                    &opening,
                    self.state.standing[opening.attack.side as usize].advance,
                );
                self.advance(opening, &moves, story);
            }
            Task::Press(impetus) => {
                self.next(self.usual_press(&impetus).map(Task::Attack).into_iter())
            }
            Task::StrikeBack => self.strike_back(),
            Task::GainWalls => self.gain_walls(story),
            Task::NextTurn => self.next_turn(story),
            _ => {}
        }
    }

    /// Puts tasks at the head of the agenda, in order.
    pub fn next(&mut self, tasks: impl DoubleEndedIterator<Item = Task>) {
        tasks.rev().for_each(|task| self.state.agenda.push_front(task));
    }

    pub fn begin(&mut self, side: Side, phase: Phase) {
        (self.state.side, self.state.phase) = (side, phase);
        self.state.fought.clear();
        self.fix_command(side);
        let mut tasks = match (phase, side) {
            (Phase::Rally, Side::Romans) => vec![Task::Rally],
            (Phase::Rally, Side::Judeans) => {
                vec![Task::Activation, Task::Reserves, Task::Rally, Task::Muster]
            }
            (Phase::Fire, _) if self.is_veteran(side) => {
                vec![
                    Task::DeclareFire(side.enemy()),
                    Task::Shoot,
                    Task::DeclareFire(side),
                    Task::Shoot,
                ]
            }
            (Phase::Fire, _) => {
                vec![Task::DeclareFire(side), Task::DeclareFire(side.enemy()), Task::Shoot]
            }
            (Phase::Movement, _) => vec![Task::Move],
            (Phase::Melee, _) => vec![Task::DeclareMelee, Task::StrikeBack, Task::GainWalls],
        };
        match phase {
            Phase::Rally | Phase::Fire => self.fix_command(side.enemy()),
            Phase::Movement => self.begin_movement(side),
            Phase::Melee => {}
        }
        if (phase, side) == (Phase::Fire, Side::Romans) {
            tasks.push(Task::Batter(None));
        }
        tasks.push(match (phase, side) {
            (Phase::Rally, _) => Task::Begin(side, Phase::Fire),
            (Phase::Fire, _) => Task::Begin(side, Phase::Movement),
            (Phase::Movement, _) => Task::Begin(side, Phase::Melee),
            (Phase::Melee, Side::Romans) => Task::Begin(Side::Judeans, Phase::Rally),
            (Phase::Melee, Side::Judeans) => Task::NextTurn,
        });
        self.next(tasks.into_iter());
    }

    fn next_turn(&mut self, story: &mut Story) {
        if self.state.turn > 0 {
            self.state.result = self.result(self.state.turn >= self.scenario.file.sequence.turns);
        }
        if let Some((_, text)) = &self.state.result {
            return story.tell(|| text.clone());
        }
        self.state.turn += 1;
        let sequence = &self.scenario.file.sequence;
        let night = if self.is_night() { ", at night" } else { "" };
        story.tell(|| {
            format!(
                "Turn {} of {} begins{night}. {}.",
                self.state.turn,
                sequence.turns,
                self.who_is_ahead()
            )
        });
        self.state.agenda.push_front(match self.state.turn {
            1 => Task::Begin(sequence.first_side, sequence.first_phase),
            _ => Task::Begin(Side::Romans, Phase::Rally),
        });
    }
}
