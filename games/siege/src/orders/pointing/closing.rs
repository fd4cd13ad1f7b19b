//! What sending now would do, and what it would pass up.

use pbem_ruleset::Secrets;
use pbem_ruleset::prose::{count, list};

use crate::rules::combat::odds::ratio;
use crate::scenario::{Side, UnitId};
use crate::state::{Morale, Place, Siege, Task};

/// More targets than this are only counted.
const MOST_NAMED: usize = 4;

impl Siege {
    /// Follows the closing orders through every phase that they would end. With that comes
    /// the reason why Send is barred, if it is.
    pub(super) fn closing_in_words(
        &self,
        secrets: &Secrets,
    ) -> (Option<String>, Option<(String, String)>) {
        let (mut game, mut sentences) = (self.clone(), Vec::new());
        while game.state.need == self.state.need {
            if !game.arrivals_due(secrets).is_empty() {
                sentences.push("A legion is due, and will be called in.".to_owned());
                break;
            }
            sentences.extend(game.left_undone());
            let order = match game.task() {
                Some(Task::Deploy(_)) => break,
                Some(Task::Move) if game.state.moving.is_empty() => {
                    let reason = "first move a unit, or end your Movement Phase to stand fast";
                    return (None, Some(("Send".to_owned(), reason.to_owned())));
                }
                Some(Task::Muster) if game.can_muster() => "place all",
                _ => "done",
            };
            let Ok(after) = game.after(order) else { break };
            game = after;
        }
        ((!sentences.is_empty()).then(|| sentences.join(" ")), None)
    }

    fn left_undone(&self) -> Vec<String> {
        let side = self.awaited();
        let sentence = match self.task() {
            Some(Task::Deploy(_)) => return set_up_in_words(self, side),
            Some(Task::Muster) if self.can_muster() => {
                "The reserves that you have not placed will be put near the fighting.".to_owned()
            }
            Some(Task::DeclareFire(_)) => {
                let targets =
                    self.allot_fire(side).into_iter().map(|(hex, _)| self.whereabouts(hex));
                return [
                    to_roll(
                        self.state.volleys.iter().filter(|it| it.side == side).count(),
                        "volley",
                    ),
                    passed_up("volley", targets.collect()),
                ]
                .concat();
            }
            Some(Task::Move) => return self.movement_in_words(),
            Some(Task::DeclareMelee) => {
                let attacks = self.allot_melee(side).into_iter().map(|(hex, units)| {
                    let odds = self.odds(&self.attack_with(side, hex, &units));
                    format!("{} at {}", self.whereabouts(hex), ratio(odds.map_or(0, |it| it.steps)))
                });
                if self.is_veteran(side) && !self.state.attacks.is_empty() {
                    "You may declare more melees when these have been rolled.".to_owned()
                } else {
                    return [
                        to_roll(self.state.attacks.len(), "melee"),
                        passed_up("melee", attacks.collect()),
                    ]
                    .concat();
                }
            }
            Some(task) if task.is_question() => "The question will be settled for you.".to_owned(),
            _ => return Vec::new(),
        };
        vec![sentence]
    }

    fn movement_in_words(&self) -> Vec<String> {
        let mut unmoved = self.ready();
        unmoved.retain(|&unit| self.state.units[unit].spent == 0);
        let (fleeing, staying): (Vec<UnitId>, Vec<UnitId>) =
            unmoved.iter().partition(|&&unit| self.morale(unit) >= Morale::Routed);
        let told = [(staying, "will stay put"), (fleeing, "will run for refuge")];
        let told = told.into_iter().filter(|(units, _)| !units.is_empty());
        told.map(|(units, fate)| format!("{} {fate}.", count(units.len(), "unmoved unit")))
            .collect()
    }
}

fn to_roll(declared: usize, noun: &str) -> Vec<String> {
    Vec::from_iter(
        (declared > 0).then(|| {
            format!("You have declared {}, for the dice to settle.", count(declared, noun))
        }),
    )
}

fn passed_up(noun: &str, targets: Vec<String>) -> Vec<String> {
    let what = count(targets.len(), &format!("possible {noun}"));
    match targets.len() {
        0 => Vec::new(),
        1..=MOST_NAMED => vec![format!("You pass up {what}, on {}.", list(targets))],
        _ => vec![format!("You pass up {what}.")],
    }
}

fn set_up_in_words(game: &Siege, side: Side) -> Vec<String> {
    let is_waiting =
        |&unit: &UnitId| game.place(unit) == Place::Unplaced && game.is_deployable(unit);
    let (waiting, moved) =
        (game.units_of(side).filter(is_waiting).count(), game.moved_for_garrisons(side));
    let lacks_mine =
        side == Side::Romans && game.scenario.file.special.mine && game.state.mine.is_none();
    let sentences = [
        (waiting > 0, format!("{} will be set up for you.", count(waiting, "unplaced counter"))),
        (
            !moved.is_empty(),
            format!("To fill the compulsory garrisons, {} would be moved.", game.listed(&moved)),
        ),
        (lacks_mine, "The mine will be dug under the weakest wall near your legions.".to_owned()),
    ];
    sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)).collect()
}
