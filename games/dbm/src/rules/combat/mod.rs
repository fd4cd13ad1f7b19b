//! The opposed roll that settles both shooting and close combat, and its odds.

mod melee;
mod pace;
mod recoil;
mod report;
mod shooting;
mod siege;

use pbem_ruleset::prose::percent;
use pbem_ruleset::{Dice, Story};

use super::sequence::all_throws;
use crate::scenario::{Class, Fate, Going, Grade, Id};
use crate::state::{Battle, Place};

/// One side of a contest.
pub struct Fighter {
    pub id: Id,
    /// The combat factor, and then each modifier.
    pub factors: Vec<(&'static str, i64)>,
    pub going: Going,
    pub footing: Footing,
    /// The rank behind, which is lost with it.
    pub companion: Option<Id>,
}

/// What giving ground would mean for a fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    Open,
    /// It has nowhere to go, and dies instead.
    Cornered,
    /// It stays where it is: behind its wall, or in the crush at the foot of one.
    Walled,
    /// It is shooting and not shot at, so it cannot lose.
    Safe,
}

/// The first fighter is the shooter, or else of the side whose bound it is.
pub struct Contest {
    pub fighters: [Fighter; 2],
    pub shooting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub grading: [i64; 2],
    pub totals: [i64; 2],
    /// The loser's place in the contest.
    pub loser: Option<usize>,
    pub doubled: bool,
    pub fate: Fate,
}

/// Throws out of 36 in which each fighter loses, and in which it is destroyed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Odds {
    pub loses: [u64; 2],
    pub dies: [u64; 2],
}

impl Fighter {
    pub fn total(&self) -> i64 {
        self.factors.iter().map(|factor| factor.1).sum()
    }

    fn add(&mut self, applies: bool, reason: &'static str, figure: i64) {
        if applies && figure != 0 {
            self.factors.push((reason, figure));
        }
    }

    /// In thousandths of an element.
    fn stake(&self) -> u32 {
        if self.companion.is_some() { 2000 } else { 1000 }
    }
}

impl Battle {
    /// A fighter with the factors that count in every kind of contest.
    pub fn fighter(&self, id: Id, enemy: Id, shooting: bool) -> Fighter {
        let (kind, combat) = (self.kind(id), &self.scenario.file.combat);
        let factors = kind.shooting.filter(|_| shooting).unwrap_or(kind.factors);
        let mut fighter = Fighter {
            id,
            factors: vec![("factor", factors[usize::from(self.class(enemy).is_mounted())])],
            going: self.base(id).map_or(Going::Rough, |base| self.scenario.map.going(base)),
            footing: self.footing(id),
            companion: None,
        };
        fighter.add(self.is_broken(id) && !self.is_general(id), "demoralised", combat.demoralised);
        fighter
    }

    fn grading(&self, contest: &Contest, place: usize, totals: [i64; 2]) -> i64 {
        let (fighter, enemy) = (&contest.fighters[place], &contest.fighters[1 - place]);
        let (margin, against) = (totals[place] - totals[1 - place], self.class(enemy.id));
        let grade = match (self.kind(fighter.id).grade, against) {
            (Grade::Exceptional, Class::Knights) => Grade::Inferior,
            (Grade::Exceptional, Class::Warband)
                if self.scenario.revision.warbands_upset_cataphracts =>
            {
                Grade::Inferior
            }
            (Grade::Exceptional, Class::Cavalry) => Grade::Ordinary,
            (Grade::Exceptional, _) => Grade::Superior,
            (grade, _) => grade,
        };
        let shoots = contest.shooting && enemy.footing != Footing::Safe;
        let pressed = if contest.shooting {
            against == Class::Bows
        } else {
            self.side(fighter.id) != self.mover()
        };
        let combat = &self.scenario.file.combat;
        match grade {
            Grade::Superior if margin < 0 && against != Class::Artillery => combat.superior,
            Grade::Superior if margin > 0 && shoots => combat.superior,
            Grade::Inferior if margin <= 0 => combat.inferior,
            Grade::Fast if margin < 0 && pressed => combat.fast,
            _ => 0,
        }
    }

    /// What the outcome table says.
    pub fn fate(
        &self,
        loser: Class,
        winner: Class,
        going: Going,
        shot: bool,
        doubled: bool,
    ) -> Fate {
        let combat = &self.scenario.file.combat;
        let (rows, otherwise) = if doubled {
            (&combat.doubled, Fate::Destroyed)
        } else {
            (&combat.beaten, Fate::Recoils)
        };
        let row = rows.iter().find(|row| {
            row.loser == loser
                && row.by.as_ref().is_none_or(|by| by.contains(&winner))
                && row.going.as_ref().is_none_or(|goings| goings.contains(&going))
                && row.shot.is_none_or(|wanted| wanted == shot)
        });
        row.map_or(otherwise, |row| row.fate)
    }

    pub fn verdict(&self, contest: &Contest, dice: [i64; 2]) -> Verdict {
        let raw = [0, 1].map(|place| contest.fighters[place].total() + dice[place]);
        let grading = [0, 1].map(|place| self.grading(contest, place, raw));
        let totals = [raw[0] + grading[0], raw[1] + grading[1]];
        let loser = (0..2).find(|&it| {
            totals[it] < totals[1 - it] && contest.fighters[it].footing != Footing::Safe
        });
        let Some(place) = loser else {
            return Verdict { grading, totals, loser, doubled: false, fate: Fate::Stands };
        };
        let (beaten, winner) = (&contest.fighters[place], &contest.fighters[1 - place]);
        let doubled = 2 * totals[place] <= totals[1 - place];
        let fate = self.fate(
            self.class(beaten.id),
            self.class(winner.id),
            beaten.going,
            contest.shooting,
            doubled,
        );
        let fate = match (fate, beaten.footing) {
            (Fate::Recoils | Fate::Flees, Footing::Cornered) => Fate::Destroyed,
            (Fate::Recoils | Fate::Flees, Footing::Walled) => Fate::Stands,
            _ => fate,
        };
        Verdict { grading, totals, loser, doubled, fate }
    }

    pub fn odds(&self, contest: &Contest) -> Odds {
        let mut odds = Odds::default();
        for verdict in all_throws().map(|dice| self.verdict(contest, dice)) {
            if let Some(loser) = verdict.loser {
                odds.loses[loser] += 1;
                odds.dies[loser] += u64::from(verdict.fate == Fate::Destroyed);
            }
        }
        odds
    }

    /// "C7 adds 4 to its die, P2 adds 6: wins 8% (kills 0%), loses 72% (dies 11%)".
    pub fn odds_in_words(&self, contest: &Contest) -> String {
        let ([own, enemy], odds) = (&contest.fighters, self.odds(contest));
        let [wins, kills, loses, dies] =
            [odds.loses[1], odds.dies[1], odds.loses[0], odds.dies[0]].map(|it| percent(it, 36));
        let (own, enemy) = (
            format!("{} adds {} to its die", self.name(own.id), own.total()),
            format!("{} adds {}", self.name(enemy.id), enemy.total()),
        );
        format!("{own}, {enemy}: wins {wins} (kills {kills}), loses {loses} (dies {dies})")
    }

    /// Rolls a contest, tells it, and takes off the dead.
    fn settle(&mut self, contest: &Contest, dice: &mut Dice, story: &mut Story) -> Verdict {
        let purpose = if contest.shooting { "shooting" } else { "combat" };
        let throws = contest.fighters.each_ref().map(|fighter| {
            dice.roll(
                self.side(fighter.id).key(),
                format!("{purpose} {}", self.name(fighter.id)),
                1,
                6,
            )
        });
        let faces = throws.each_ref().map(|throw| i64::from(throw.total()));
        let verdict = self.verdict(contest, faces);
        story.tell(|| self.report(contest, faces, &verdict, throws.map(|throw| throw.place)));
        for fighter in contest.fighters.iter().filter(|fighter| fighter.footing != Footing::Safe) {
            let command = self.command_of(fighter.id);
            self.rouse_by_attack(command, story);
            if !contest.shooting && self.scenario.revision.legion_must_march {
                self.state.commands[command].idled = 0;
            }
        }
        if let (Some(loser), Fate::Destroyed) = (verdict.loser, verdict.fate) {
            let fighter = &contest.fighters[loser];
            [fighter.id]
                .into_iter()
                .chain(fighter.companion)
                .for_each(|id| self.put(id, Place::Lost));
        }
        verdict
    }

    /// Whether the end of this bound needs dice.
    pub fn has_fighting(&self) -> bool {
        !self.duels().is_empty() || self.has_shots_or_sieges()
    }

    fn has_shots_or_sieges(&self) -> bool {
        self.all_works().any(|works| !self.sieges(works).bouts.is_empty())
            || !self.shots().is_empty()
    }

    /// Fights all that is left of the bound, or as much as comes before the next pick.
    pub fn fight_bound(&mut self, dice: &mut Dice, story: &mut Story) {
        let left = match self.state.melee.take() {
            Some(melee) => self.fight_picked(melee, dice, story),
            None => {
                self.shoot(dice, story);
                for works in self.all_works() {
                    self.storm(works, dice, story);
                }
                self.duels()
            }
        };
        if !self.await_pick(&left) {
            self.fight_in_the_open(&self.in_usual_order(left), dice, story);
        }
    }

    /// The close combats that the present position gives to the elements `wanted`, for showing odds.
    pub fn prospects(&self, wanted: impl Fn(Id) -> bool) -> Vec<Contest> {
        let duels = self.state.melee.as_ref().map_or_else(|| self.duels(), |it| it.left.clone());
        let duels = duels.into_iter().filter(|pair| pair.iter().any(|&id| wanted(id)));
        let mut contests: Vec<Contest> = duels.map(|pair| self.duel(pair)).collect();
        for works in self.all_works().filter(|_| self.state.melee.is_none()) {
            let bouts = self
                .sieges(works)
                .bouts
                .into_iter()
                .filter(|it| wanted(it.attacker) || wanted(it.defender));
            contests.extend(bouts.map(|bout| self.siege_contest(works, &bout)));
        }
        contests
    }
}
