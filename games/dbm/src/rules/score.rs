//! The objective, the score and the result.

use pbem_ruleset::prose::{count, list};
use pbem_ruleset::{Outcome, Refusal, Secret, Secrets, Story};

use super::morale::in_wholes;
use crate::scenario::{Class, Objective, Side, WorksKind};
use crate::state::{Battle, Phase, Place};

/// The label of the seal behind which the objective is rolled.
pub const OBJECTIVE: &str = "objective";

pub fn objective_roll(secret: &Secret) -> Option<i64> {
    secret.rolls.first().map(|faces| faces.iter().copied().map(i64::from).sum())
}

impl Battle {
    pub fn objective(&self, roll: i64) -> Option<&Objective> {
        self.scenario.file.scoring.objectives.iter().find(|objective| roll <= objective.up_to)
    }

    /// The objective, if it is public or this viewer holds it.
    pub fn known_objective(&self, secrets: &Secrets) -> Option<&Objective> {
        self.objective(self.state.objective.or_else(|| objective_roll(secrets.get(OBJECTIVE)?))?)
    }

    pub fn reveal_objective(&mut self, secret: &Secret, story: &mut Story) -> Result<(), Refusal> {
        if secret.value != OBJECTIVE {
            return Err(Refusal::rule(
                "Objective",
                "its seal holds only the word \"objective\"; the dice choose it",
            ));
        }
        self.state.objective = objective_roll(secret);
        story.tell(|| format!("Revealed: {}.", self.secret_in_words(OBJECTIVE, secret)));
        Ok(())
    }

    pub fn fallen(&self, kind: WorksKind) -> i64 {
        self.all_works()
            .filter(|&it| self.state.fallen[it] && self.scenario.map.works[it].kind == kind)
            .count() as i64
    }

    /// What the Barbarians have earned under an objective, in half points.
    pub fn earnings(&self, objective: &Objective) -> Vec<(&'static str, i64)> {
        let broken = self
            .scenario
            .commands_of(Side::Romans)
            .filter(|&it| self.listed(it).role.is_legion() && self.command(it).broken);
        let exited = (0..self.scenario.roll.len())
            .filter(|&id| self.class(id) == Class::Baggage && self.place(id) == Place::Exited);
        let disgraced = self
            .scenario
            .seniors(Side::Romans)
            .filter(|&it| self.state.overrun && self.is_disgraced(it));
        let is_recalled = self.state.overrun && self.is_disgraced(self.scenario.magister);
        let killed = self
            .listed(self.scenario.magister)
            .general
            .is_some_and(|id| self.place(id) == Place::Lost && !self.state.elements[id].fled);
        let mut earnings = vec![
            ("forts", self.fallen(WorksKind::Fort) * objective.fort),
            ("the town", self.fallen(WorksKind::Town) * objective.town),
            ("baggage", exited.count() as i64 * objective.baggage),
            ("broken legion commands", broken.count() as i64 * objective.legion),
            ("disgraced legion commands", disgraced.count() as i64 * objective.legion),
            (
                "the Magister",
                i64::from(killed || is_recalled) * self.scenario.file.scoring.magister,
            ),
        ];
        earnings.retain(|earning| earning.1 != 0);
        earnings
    }

    pub fn score(&self, objective: &Objective) -> i64 {
        self.earnings(objective).iter().map(|earning| earning.1).sum()
    }

    /// "3 points (2 for forts and 1 for the Magister)".
    pub fn score_in_words(&self, objective: &Objective) -> String {
        let (earnings, score) = (self.earnings(objective), self.score(objective));
        let parts = list(
            earnings.iter().map(|(what, halves)| format!("{} for {what}", in_wholes(*halves))),
        );
        let points = count(in_wholes(score), "point");
        if earnings.is_empty() { points } else { format!("{points} ({parts})") }
    }

    pub fn result(&self) -> Option<Outcome> {
        if self.state.phase != Phase::Over {
            return None;
        }
        if !self.state.objective_rolled {
            return Some(Outcome {
                winner: None,
                text: "The game ended before it began.".to_owned(),
            });
        }
        let (objective, scoring) =
            (self.objective(self.state.objective?)?, &self.scenario.file.scoring);
        let (winner, verdict) = match self.score(objective) {
            score if score >= scoring.barbarian_win => {
                (Some(Side::Barbarians), "A Barbarian victory: the frontier collapses")
            }
            score if score >= scoring.draw => (None, "A draw: the frontier stands, but weakened"),
            _ => (Some(Side::Romans), "A Roman victory: the frontier holds"),
        };
        Some(Outcome {
            winner: winner.map(|side| side.key().to_owned()),
            text: format!(
                "{verdict}. Under {} the Barbarians score {}.",
                objective.name,
                self.score_in_words(objective)
            ),
        })
    }

    pub fn secret_in_words(&self, label: &str, secret: &Secret) -> String {
        if label == OBJECTIVE {
            let objective =
                objective_roll(secret).and_then(|roll| Some((roll, self.objective(roll)?)));
            return objective.map_or(
                "the objective has not been thrown for".to_owned(),
                |(roll, objective)| {
                    format!("the Barbarians threw {roll}, so their objective is {}", objective.name)
                },
            );
        }
        let Some(counter) = self.all_counters().find(|&it| self.counter_label(it) == label) else {
            return format!("\"{label}\" is no secret of this game");
        };
        let (name, tribe) =
            (self.counter_name(counter), &self.listed(self.state.counters[counter].tribe).name);
        if secret.value == true {
            format!("counter {name} is the real {tribe}")
        } else {
            format!("counter {name} is a dummy")
        }
    }
}
