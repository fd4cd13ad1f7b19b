//! What things are worth to the side that is moving, in thousandths of a half point.

use std::cell::RefCell;
use std::collections::BTreeMap;

use pbem_ruleset::Secrets;

use crate::rules::combat::{Contest, Footing};
use crate::scenario::geometry::{PACE, WIDTH};
use crate::scenario::{Class, CommandId, Going, Id, Objective, Role, Side};
use crate::state::{Battle, Place};

/// Troops this near the enemy think of their formation.
pub const CLOSE: i64 = 700 * PACE;
/// A broken tribe scores nothing for the Romans, but will earn no more: about a point.
const TRIBE: i64 = 2000;

/// After so many bounds in camp, a command looks like staying there.
const IDLING: u32 = 2;

/// What each kind of prize scores: by the objective, or for the Romans by the odds of each.
pub struct Prizes {
    pub fort: i64,
    pub town: i64,
    pub legion: i64,
    pub baggage: i64,
}

/// What decides a meeting: each element's type as its first of the kind, its support and its going.
type Meeting = [(Id, bool, Going); 2];

pub struct Worth {
    pub side: Side,
    pub prizes: Prizes,
    /// Whether the legion looks like keeping to camp, so that a wagon on the far table would score.
    pub wants_wagon_inland: bool,
    /// What the loss of each element costs its own side.
    losses: Vec<i64>,
    /// For each element, the first that fights as it does.
    likeness: Vec<Id>,
    /// The throws in 36 that destroy each party to a meeting.
    deaths: RefCell<BTreeMap<Meeting, [i64; 2]>>,
}

impl Prizes {
    fn new(battle: &Battle, secrets: &Secrets) -> Self {
        let known = battle.known_objective(secrets).filter(|_| battle.mover() == Side::Barbarians);
        let each =
            (0..36).filter_map(|throw| known.or(battle.objective(throw / 6 + throw % 6 + 2)));
        let each: Vec<&Objective> = each.collect();
        let mean = |prize: fn(&Objective) -> i64| {
            each.iter().map(|it| 1000 * prize(it).clamp(0, 20)).sum::<i64>() / 36
        };
        let mut baggage = mean(|it| it.baggage);
        if known.is_none() {
            // Baggage that makes for the edge gives the objective away, and one kill can decide it.
            baggage *= 6;
        }
        Self {
            fort: mean(|it| it.fort),
            town: mean(|it| it.town),
            legion: mean(|it| it.legion),
            baggage,
        }
    }

    /// What hangs on a command's breaking.
    fn stake(&self, battle: &Battle, command: CommandId) -> i64 {
        let each = battle.body(command).into_iter().map(|it| match battle.listed(it).role {
            Role::Tribe => TRIBE,
            Role::Garrison => self.fort + 200,
            Role::Militia => self.town / 2,
            Role::Cohort | Role::Magister => self.legion,
        });
        each.sum()
    }
}

impl Worth {
    pub fn new(battle: &Battle, secrets: &Secrets) -> Self {
        let prizes = Prizes::new(battle, secrets);
        let (mut losses, mut likeness) = (Vec::new(), Vec::<Id>::new());
        for (command, listed) in battle.scenario.commands.iter().enumerate() {
            let (stake, strength) = (prizes.stake(battle, command), battle.strength(command));
            let stake = if battle.command(command).broken { 0 } else { stake };
            let left = (strength.breaks_at - strength.lost).max(2);
            let half = (stake / strength.breaks_at + stake / left) / 2;
            for id in listed.elements.clone() {
                let extra = match battle.class(id) {
                    Class::Baggage if stake > 0 => prizes.baggage,
                    _ if !battle.is_general(id) => 0,
                    _ if listed.role == Role::Magister => {
                        stake / 3 + 1000 * battle.scenario.file.scoring.magister
                    }
                    _ => stake / 3,
                };
                losses.push(half * battle.scenario.roll[id].halves + extra);
                let is_alike = |&other: &Id| {
                    battle.kind(other).name == battle.kind(id).name
                        && battle.command_of(other) == command
                        && battle.is_general(other) == battle.is_general(id)
                };
                likeness.push(likeness.last().copied().filter(is_alike).unwrap_or(id));
            }
        }
        let is_idle = |&it: &CommandId| {
            battle.is_disgraced(it) || battle.command(it).idled >= IDLING && battle.holds_back(it)
        };
        let idlers = battle.scenario.seniors(Side::Romans).filter(is_idle).count();
        let wants_wagon_inland = battle.scenario.revision.camp_is_scored
            && battle.mover() == Side::Barbarians
            && !battle.state.overrun
            && idlers >= 3;
        Self {
            side: battle.mover(),
            wants_wagon_inland,
            prizes,
            losses,
            likeness,
            deaths: RefCell::default(),
        }
    }

    pub fn is_migrating(&self) -> bool {
        self.side == Side::Barbarians && self.prizes.baggage > 0
    }

    /// Whether the baggage has a journey of its own to make.
    pub fn moves_wagons(&self) -> bool {
        self.is_migrating() || self.wants_wagon_inland
    }

    /// The mean gain from a contest's dice. Ground won counts for a little, and a wall for more.
    pub fn contest(&self, battle: &Battle, contest: &Contest) -> i64 {
        let odds = battle.odds(contest);
        let harm = |place: usize| {
            let fighter = &contest.fighters[place];
            let stake = self.losses[fighter.id] + fighter.companion.map_or(0, |it| self.losses[it]);
            let setback = if fighter.footing == Footing::Walled { 3 } else { 24 };
            let harm = stake * odds.dies[place] as i64
                + stake * (odds.loses[place] - odds.dies[place]) as i64 / setback;
            if battle.side(fighter.id) == self.side { -harm } else { harm }
        };
        (harm(0) + harm(1)) / 36
    }

    /// The mean gain to `own` from a round against `enemy`, each as it now stands but face to face.
    pub fn meeting(&self, battle: &Battle, own: Id, enemy: Id) -> i64 {
        let rears = [own, enemy].map(|id| battle.rank_behind(id));
        let key = [(own, rears[0]), (enemy, rears[1])].map(|(id, rear)| {
            let going = battle.base(id).map_or(Going::Good, |base| battle.scenario.map.going(base));
            let backed = rear
                .is_some_and(|rear| matches!(battle.class(rear), Class::Warband | Class::Psiloi));
            (self.likeness[id], backed, going)
        });
        let deaths = *self.deaths.borrow_mut().entry(key).or_insert_with(|| {
            let pairs = [(own, enemy, 0), (enemy, own, 1)];
            let fighters = pairs.map(|(id, other, place)| {
                let mut fighter = battle.fighter(id, other, false);
                fighter.footing = Footing::Open;
                battle.close_in(
                    &mut fighter,
                    other,
                    rears[place].filter(|_| key[place].1),
                    key[1 - place].2,
                );
                fighter
            });
            battle.odds(&Contest { fighters, shooting: false }).dies.map(|it| it as i64)
        });
        let stake = |id: Id, place: usize| self.losses[id] * if key[place].1 { 3 } else { 2 } / 2;
        (deaths[1] * stake(enemy, 1) - deaths[0] * stake(own, 0)) / 36
    }

    /// What these troops stand to lose in the enemy's next bound, and a little for the one after.
    pub fn exposure(&self, battle: &Battle, troops: &[Id]) -> i64 {
        let each = troops.iter().filter_map(|&id| {
            let base = battle.base(id).filter(|_| self.losses[id] > 0)?;
            let is_precious = battle.is_general(id) || battle.class(id) == Class::Baggage;
            if self.side == Side::Barbarians && !is_precious {
                return None;
            }
            let (mut worst, mut crowd, mut seen) = (0, 0, Vec::new());
            for (enemy, theirs) in battle.index.near(self.side.enemy(), base.centre, 450 * PACE) {
                let reach = battle.allowance(enemy, Going::Good);
                let gap = theirs.centre.distance(base.centre) - WIDTH;
                if gap > 2 * reach
                    || battle.is_broken(enemy)
                    || battle.class(enemy) == Class::Baggage
                {
                    continue;
                }
                crowd += i64::from(gap <= reach);
                let like = (self.likeness[enemy], gap <= reach);
                if !seen.contains(&like) {
                    seen.push(like);
                    // Even a good match goes badly once the enemy laps round.
                    let meeting = self.meeting(battle, id, enemy).min(0) - self.losses[id] / 30;
                    worst = worst.min(if gap <= reach { meeting } else { meeting / 3 });
                }
            }
            let beside = |right| battle.friend_at(self.side, base.pose.shifted(right, 0)).is_some();
            let open = 2 - i64::from(beside(WIDTH)) - i64::from(beside(-WIDTH));
            let screened = if battle.rank_ahead(id).is_some() { 3 } else { 1 };
            Some(worst * (2 + open.min(crowd)) / screened * 3 / 8)
        });
        each.sum()
    }

    /// What Romans gain by standing ready: foot in bad going, and anyone out of column near the enemy.
    pub fn readiness(&self, battle: &Battle, troops: &[Id]) -> i64 {
        let each = troops.iter().filter(|_| self.side == Side::Romans).filter_map(|&id| {
            let base = battle.base(id)?;
            let beside = |right| battle.friend_at(self.side, base.pose.shifted(right, 0)).is_some();
            let is_near = || {
                battle
                    .index
                    .near(self.side.enemy(), base.centre, CLOSE)
                    .any(|it| !battle.is_broken(it.0))
            };
            let is_covered =
                battle.class(id).is_foot() && battle.scenario.map.going(base) > Going::Good;
            let is_strung_out = !beside(WIDTH) && !beside(-WIDTH) && is_near();
            Some(self.losses[id] * (5 * i64::from(is_covered) - 3 * i64::from(is_strung_out)) / 100)
        });
        each.sum()
    }

    /// The score for what these troops have just taken off the table.
    pub fn banked(&self, battle: &Battle, troops: &[Id]) -> i64 {
        let is_out = |&&id: &&Id| battle.place(id) == Place::Exited;
        troops.iter().filter(is_out).count() as i64 * self.prizes.baggage
    }
}
