//! The guided opening, for the Barbarians. Each step is read from the position, so it keeps up
//! with whatever the player does.

use pbem_ruleset::Secrets;
use pbem_ruleset::pointing::Guide;
use pbem_ruleset::prose::count;

use crate::rules::morale::in_wholes;
use crate::scenario::{Class, Id, Side, WorksKind};
use crate::state::{Battle, Phase};

const LAST_TURN: u32 = 6;
const READING: &str =
    "Each element adds a die to its factor. The lower total is driven back, and may be destroyed.";

type Step = (&'static str, String, Vec<String>);

impl Battle {
    pub(super) fn guide(&self, secrets: &Secrets) -> Option<Guide> {
        if !self.scenario.file.options.guided
            || self.mover() != Side::Barbarians
            || self.state.turn > LAST_TURN
        {
            return None;
        }
        let say = |step, text: &str| (step, text.to_owned(), Vec::new());
        let (step, text, units) = match self.state.phase {
            Phase::SealObjective => say(
                "Begin",
                "Press Send, and the dice will give you a secret objective. Any word with dots under it can be pressed for its meaning.",
            ),
            Phase::SetUp(_) => say(
                "Hide",
                "Each tribe hides under one of its three counters, and the other two are dummies. Press Send to have the real ones drawn by lot. In this lesson the ice will hold.",
            ),
            _ if !self.tribes_to_form().is_empty() => say(
                "Form up",
                "The Romans have seen a real counter, so its troops come onto the table. Press \"Form up in the usual way\".",
            ),
            _ if self.state.turn == LAST_TURN => say(
                "Play on",
                "That is all there is to a bound: spend your PIPs, and press Send. Help has the whole rules, and Suggest drafts a turn for you.",
            ),
            _ => self.step_in_a_bound(secrets),
        };
        Some(Guide { aim: self.aim_in_words(secrets), step, text, units, reading: READING })
    }

    fn aim_in_words(&self, secrets: &Secrets) -> String {
        let file = &self.scenario.file;
        let prizes = self
            .known_objective(secrets)
            .map_or("You score for a secret objective".to_owned(), |it| {
                format!("You score {}", self.prizes(it))
            });
        let [win, draw] = [file.scoring.barbarian_win, file.scoring.draw].map(in_wholes);
        format!(
            "You lead three tribes against Rome. {prizes}. After turn {}, {} win and {draw} draw.",
            file.turns,
            count(win, "point")
        )
    }

    fn step_in_a_bound(&self, secrets: &Secrets) -> Step {
        let send = |text: &str| {
            ("Send", format!("{text} Press Send: the Romans move, and then you again."), Vec::new())
        };
        let has_fight = self
            .in_field(Side::Barbarians)
            .any(|(id, _)| self.state.elements[id].moves > 0 && self.is_fighting(id));
        if has_fight {
            return send("Your troops are in contact, and the dice will settle the fight.");
        }
        let step = self
            .step_to_fight()
            .or_else(|| self.step_to_move_a_counter(secrets))
            .or_else(|| self.step_to_march());
        step.unwrap_or_else(|| {
            send("That will do for this bound. Impetuous troops go on by themselves.")
        })
    }

    /// The groups that can be ordered, each tribe's largest first.
    fn ready_parties(&self) -> impl Iterator<Item = Vec<Id>> {
        let parties = self.own_commands().into_iter().flat_map(|it| self.parties(it));
        parties.filter(|party| self.is_ready(party[0]) && self.base(party[0]).is_some())
    }

    /// Warbands if they can, since they are the best at a wall.
    fn step_to_fight(&self) -> Option<Step> {
        let mut ids: Vec<Id> = self
            .ready_parties()
            .flatten()
            .filter(|&id| self.rank_ahead(id).is_none() && !self.is_general(id))
            .collect();
        ids.sort_by_cached_key(|&id| self.class(id) != Class::Warband);
        ids.into_iter().find_map(|id| {
let target = self.within_reach(&[id]).into_iter().next()?;
self.draft(&format!("{} charge {target}", self.name(id))).ok()?;
let text = format!("Pick up {}, and press its charge on {}. Each charge says what it costs, and how often it wins.", self.name(id), self.target_in_words(&target));
Some(("Fight", text, self.scenario.each_name(&[id]))) })
    }

    fn step_to_move_a_counter(&self, secrets: &Secrets) -> Option<Step> {
        let is_real = |it| secrets.get(&self.counter_label(it)).is_some_and(|it| it.value == true);
        let counter = self.all_counters().find(|&it| {
            is_real(it) && self.is_counter_ready(it) && self.state.counters[it].moves == 0
        })?;
        let (name, state) = (self.counter_name(counter), &self.state.counters[counter]);
        let forts = self.scenario.map.works.iter().filter(|it| it.kind == WorksKind::Fort);
        let fort = &forts.min_by_key(|it| it.walls.distance_to(state.at))?.name;
        let tribe = &self.listed(state.tribe).name;
        let text = format!(
            "The {tribe} are under counter {name}. Pick it up, and then press on the table near {fort}. With a finger, press the same place twice."
        );
        Some(("Move", text, vec![name]))
    }

    fn step_to_march(&self) -> Option<Step> {
        let has_marched = |id: Id| {
            self.elements_of(self.command_of(id)).any(|it| self.state.elements[it].moves > 0)
        };
        let can_march = |party: &Vec<Id>| {
            !has_marched(party[0]) && self.draft(&format!("{} ahead", self.address(party))).is_ok()
        };
        let party = self.ready_parties().find(can_march)?;
        let command = self.command_of(party[0]);
        let text = format!(
            "The {} have {} in this bound, and each order costs one or more. Pick up this group, and press \"A full move ahead\".",
            self.listed(command).name,
            count(self.pips(command), "PIP")
        );
        Some(("March", text, self.scenario.each_name(&party)))
    }
}
