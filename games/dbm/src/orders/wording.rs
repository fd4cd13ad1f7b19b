//! The position in the words that prompts and menus use.

use pbem_ruleset::prose::list;
use pbem_ruleset::{Rules, Waiting};

use crate::rules::morale::in_wholes;
use crate::scenario::{Class, CommandId, Fate, Going, Grade, Id, Objective, Side};
use crate::state::{Battle, Phase, Weather};

impl Battle {
    pub fn prompt_text(&self) -> String {
        let names =
            |commands: Vec<CommandId>| list(commands.into_iter().map(|it| &self.listed(it).name));
        let forming = self.tribes_to_form();
        let text = match (self.waiting(), self.state.phase) {
            (Waiting::Nothing, _) => "The game is over.",
            (Waiting::Dice { .. }, _) => "The orders are in, and the dice come next.",
            (Waiting::Reveal { .. }, _) => "A sighted counter has to be revealed.",
            (_, Phase::SealObjective) => {
                "Send, and the dice will give the Barbarians a secret objective."
            }
            (Waiting::Seal { .. }, _) => {
                let tribe = names(self.state.sealing.into_iter().collect());
                return format!("Finish hiding the {tribe} under one of their counters.");
            }
            (_, Phase::SetUp(Side::Romans)) => {
                "Roman set-up: put out patrols and change standing orders if you wish, then send."
            }
            (_, Phase::SetUp(Side::Barbarians)) => {
                let tribes = names(self.own_commands());
                return format!(
                    "Hide the {tribes} under their counters, or send to have the real ones drawn by lot."
                );
            }
            _ if !forming.is_empty() => {
                return format!("Deploy the {}, and then move.", names(forming));
            }
            _ if self.state.melee.is_some() => {
                "Pick the next combat to fight, or send to take the best odds."
            }
            _ => {
                let active = self
                    .own_commands()
                    .into_iter()
                    .filter(|&it| self.command(it).active && !self.command(it).united);
                let purses =
                    list(active.map(|it| format!("{} {}", self.listed(it).name, self.pips(it))));
                return self
                    .why_inactive()
                    .unwrap_or(format!("Give your orders, then send. PIPs left: {purses}."));
            }
        };
        text.to_owned()
    }

    /// Why the awaited seat has no active command, if it has none.
    pub fn why_inactive(&self) -> Option<String> {
        let commands = self.own_commands();
        let tribes = || list(commands.iter().map(|&it| &self.listed(it).name));
        if commands.iter().any(|&it| self.command(it).active) {
            return None;
        }
        Some(match self.mover() {
            _ if commands.is_empty() => {
                "You have lent your commands, so there is nothing to do but send.".to_owned()
            }
            Side::Romans => {
                "No command of yours is active, as none has seen enemy troops near its \
                walls or had a messenger. Move the forts' patrols if you wish, then send."
                    .to_owned()
            }
            Side::Barbarians => format!(
                "The ice has not held for the {}, so there is nothing to do but send. They test it \
                again next turn.",
                tribes()
            ),
        })
    }

    /// An enemy element or walled place, given as orders name it.
    pub fn target_in_words<'a>(&'a self, target: &'a str) -> &'a str {
        self.scenario.works(target).map_or(target, |it| &self.scenario.map.works[it].name)
    }

    /// What a troop type's code means: "Wb(S) is superior warband: +3 against foot, ...".
    pub fn type_in_words(&self, id: Id) -> String {
        let kind = self.kind(id);
        let grade = match kind.grade {
            _ if kind.class == Class::Baggage => "",
            Grade::Superior => "superior ",
            Grade::Ordinary => "ordinary ",
            Grade::Inferior => "inferior ",
            Grade::Fast => "fast ",
            Grade::Exceptional => "exceptional ",
        };
        let mut facts = vec![format!(
            "{:+} against foot, {:+} against horse",
            kind.factors[0], kind.factors[1]
        )];
        let pace = kind.moves[Going::Good as usize];
        facts.extend((pace > 0).then(|| format!("moves {pace} paces")));
        let shot = kind
            .shooting
            .map(|[foot, horse]| format!(", at {foot:+} against foot and {horse:+} against horse"));
        facts.extend(
            (kind.range > 0)
                .then(|| format!("shoots {} paces{}", kind.range, shot.unwrap_or_default())),
        );
        facts.extend(self.is_impetuous(id).then(|| "advances unbidden".to_owned()));
        let is_prey = |&(class, _): &(Class, &str)| {
            !matches!(class, Class::Artillery | Class::Baggage)
                && self.fate(class, kind.class, Going::Good, false, false) == Fate::Destroyed
        };
        let prey: Vec<_> = Class::ALL.into_iter().filter(is_prey).map(|it| it.1).collect();
        facts
            .extend((!prey.is_empty()).then(|| format!("destroys {} by beating them", list(prey))));
        format!("{} is {grade}{}: {}", kind.name, kind.class.word(), facts.join("; "))
    }

    pub fn weather_in_words(&self) -> String {
        let climate = &self.scenario.file.weather;
        match self.state.weather {
            Weather::Fog => {
                let (sight, most) = (climate.fog_sight, climate.fog_move);
                format!("Fog: sight {sight} paces, and no Roman moves more than {most}")
            }
            Weather::Snow => format!("Snow: sight {} paces", climate.snow_sight),
            Weather::Clear => "Clear weather".to_owned(),
        }
    }

    pub fn prizes(&self, objective: &Objective) -> String {
        let prizes = [
            ("each fort", objective.fort),
            ("the town", objective.town),
            ("each baggage element taken off by a dashed edge", objective.baggage),
            ("each legion command broken", objective.legion),
            ("killing the Magister", self.scenario.file.scoring.magister),
        ];
        let prizes = prizes.into_iter().filter(|prize| prize.1 != 0);
        list(prizes.map(|(what, halves)| format!("{} for {what}", in_wholes(halves))))
    }
}
