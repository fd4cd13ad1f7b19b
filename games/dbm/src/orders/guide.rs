//! The guided opening, for the Barbarians. Each step is read from the position, so it keeps up
//! with whatever the player does.

use pbem_ruleset::pointing::{Guide, Handling};
use pbem_ruleset::prose::count;
use pbem_ruleset::{Choice, Secrets};

use crate::rules::morale::in_wholes;
use crate::scenario::{Class, Id, Side, WorksKind};
use crate::state::{Battle, Phase};

const LAST_TURN: u32 = 6;
const READING: &str =
    "Each element adds a die to its factor. The lower total is driven back, and may be destroyed.";

impl Battle {
    pub(super) fn guide(&self, handling: &Handling, secrets: &Secrets) -> Option<Guide> {
        if !self.scenario.file.options.guided
            || self.mover() != Side::Barbarians
            || self.state.turn > LAST_TURN
        {
            return None;
        }
        let step = match self.state.phase {
            Phase::SealObjective => Guide::say(
                "Begin",
                "Press Send, and the dice will give you a secret objective. Press any word with dots under it for its meaning.",
            ),
            Phase::SetUp(_) => Guide::say(
                "Hide",
                "Each tribe hides under one of its three counters, and the other two are dummies. Press Send, and the real ones are drawn by lot.",
            ),
            _ if let Some(step) = self.step_to_form_up() => step,
            _ if self.state.turn == LAST_TURN => Guide::say(
                "Play on",
                "That is all there is to a bound: spend your PIPs, and press Send. From here you are on your own, with the rules under Help.",
            ),
            _ if handling.units.is_empty() => self.step_in_a_bound(secrets),
            _ => self.step_in_hand(handling)?,
        };
        Some(Guide { aim: self.aim_in_words(secrets), reading: READING, ..step })
    }

    /// Whether the guide asks for this one element, which then comes without its group.
    pub(super) fn guide_names(&self, units: &[String], secrets: &Secrets) -> bool {
        self.guide(&Handling::default(), secrets)
            .is_some_and(|it| it.step == "Fight" && it.units == units)
    }

    fn aim_in_words(&self, secrets: &Secrets) -> String {
        let file = &self.scenario.file;
        let prizes = self.known_objective(secrets).map_or(
            "You score points for a secret objective.".to_owned(),
            |it| {
                let forts = match it.fort {
                    0 => "The forts score nothing, but are in your way.",
                    _ => "A fort falls if you attack it once its garrison is broken.",
                };
                format!("Your objective is {}: you score {}. {forts}", it.name, self.prizes(it))
            },
        );
        let [win, draw] = [file.scoring.barbarian_win, file.scoring.draw].map(in_wholes);
        format!(
            "You lead three tribes against Rome. {prizes} You need {} by the end of turn {} to win, or {draw} to draw.",
            count(win, "point"),
            file.turns,
        )
    }

    fn step_to_form_up(&self) -> Option<Guide> {
        let tribe = self.listed(*self.tribes_to_form().first()?);
        let text = format!(
            "The Romans have seen the {}, so their troops take the counter's place on the table.",
            tribe.name
        );
        let choice = Choice {
            units: self.scenario.each_name(tribe.general.as_slice()),
            ..Choice::new(format!("deploy {}", tribe.key), "Form up")
        };
        Some(Guide { choice: Some(choice), ..Guide::say("Form up", text) })
    }

    fn step_in_a_bound(&self, secrets: &Secrets) -> Guide {
        let send = |text: &str| {
            Guide::say("Send", format!("{text} Press Send: the Romans move, and then you."))
        };
        let has_fight = self
            .in_field(Side::Barbarians)
            .any(|(id, _)| self.state.elements[id].moves > 0 && self.is_fighting(id));
        let fought = || send("Your troops are in contact, and the dice will settle the fight.");
        self.step_to_move_a_counter(secrets)
            .or_else(|| has_fight.then(fought))
            .or_else(|| self.step_to_fight())
            .or_else(|| self.step_to_march())
            .unwrap_or_else(|| send("That will do for this bound."))
    }

    /// What to do with whatever has been picked up, by the guide's advice or not.
    fn step_in_hand(&self, handling: &Handling) -> Option<Guide> {
        let first = handling.units.first().filter(|_| handling.is_live)?;
        if let Some(counter) = self.counter_named(first) {
            let text = format!(
                "Now press the snow just short of the fort, {}. With a finger, press the same place twice.",
                self.fort_nearest_to(counter)?
            );
            return Some(Guide::say("Move", text));
        }
        let offered = |verb: &str, label: &str| {
            let mut choices = handling.menus.iter().flat_map(|menu| &menu.choices);
            let choice = choices.find(|it| it.order.split(' ').any(|word| word == verb))?;
            Some(Choice { about: label.to_owned(), ..choice.clone() })
        };
        let (choice, step) = match (offered("charge", "Charge"), offered("ahead", "Move ahead")) {
            (None, None) if handling.units.len() > 1 => (
                None,
                Guide::say(
                    "March",
                    "These cannot go ahead together. Press one of them again to take it alone, or put them down.",
                ),
            ),
            (None, ahead) => (
                ahead,
                Guide::say(
                    "March",
                    "Now press twice on where they are to go. Most orders cost a PIP or more.",
                ),
            ),
            (charge, _) => (
                charge,
                Guide::say(
                    "Fight",
                    "Press an enemy in a red outline for the odds, and again to charge. A wall favours its defenders, so it takes many charges.",
                ),
            ),
        };
        Some(Guide { choice, ..step })
    }

    /// The groups that can be ordered, each tribe's largest first.
    fn ready_parties(&self) -> impl Iterator<Item = Vec<Id>> {
        let parties = self.own_commands().into_iter().flat_map(|it| self.parties(it));
        parties.filter(|party| self.is_ready(party[0]) && self.base(party[0]).is_some())
    }

    /// Warbands if they can, since they are the best at a wall.
    fn step_to_fight(&self) -> Option<Guide> {
        let mut ids: Vec<Id> = self
            .ready_parties()
            .flatten()
            .filter(|&id| self.rank_ahead(id).is_none() && !self.is_general(id))
            .collect();
        ids.sort_by_cached_key(|&id| self.class(id) != Class::Warband);
        ids.into_iter().find_map(|id| {
            let (name, target) = (self.name(id), self.within_reach(&[id]).into_iter().next()?);
            self.draft(&format!("{name} charge {target}")).ok()?;
            let (who, whom) = (self.who(&[id]), self.target_in_words(&target));
            let text = format!("Your {who} marked {name} can charge {whom}. Pick them up.");
            Some(Guide { units: vec![name.to_owned()], ..Guide::say("Fight", text) })
        })
    }

    fn fort_nearest_to(&self, counter: usize) -> Option<&str> {
        let forts = self.scenario.map.works.iter().filter(|it| it.kind == WorksKind::Fort);
        Some(&forts.min_by_key(|it| it.walls.distance_to(self.state.counters[counter].at))?.name)
    }

    fn step_to_move_a_counter(&self, secrets: &Secrets) -> Option<Guide> {
        let is_real = |it| self.is_known_real(it, secrets);
        let counter = self.all_counters().find(|&it| {
            is_real(it) && self.is_counter_ready(it) && self.state.counters[it].moves == 0
        })?;
        let name = self.counter_name(counter);
        let tribe = &self.listed(self.state.counters[counter].tribe).name;
        let text = format!(
            "One of your tribes, the {tribe}, is hidden under counter {name}. Press that to pick it up."
        );
        Some(Guide { units: vec![name], ..Guide::say("Move", text) })
    }

    fn step_to_march(&self) -> Option<Guide> {
        let has_marched = |id: Id| {
            self.elements_of(self.command_of(id)).any(|it| self.state.elements[it].moves > 0)
        };
        let can_march = |party: &Vec<Id>| {
            !has_marched(party[0]) && self.draft(&format!("{} ahead", self.address(party))).is_ok()
        };
        let party = self.ready_parties().find(can_march)?;
        let command = self.command_of(party[0]);
        let text = format!(
            "The {} have {} to spend on orders in this bound. Press a group of them to pick it up.",
            self.listed(command).name,
            count(self.pips(command), "PIP")
        );
        Some(Guide { units: self.scenario.each_name(&party), ..Guide::say("March", text) })
    }
}
