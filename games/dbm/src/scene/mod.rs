//! The position for one viewer, in words and as a picture.

mod describe;
mod picture;
mod victory;

use pbem_ruleset::scene::Scene;
use pbem_ruleset::{Outcome, Outlook, Secret, Section};

use crate::scenario::{Id, Side};
use crate::state::{Battle, Phase};

impl pbem_ruleset::Scenery for Battle {
    fn declare(&mut self, result: &Outcome) {
        self.declared = Some(result.text.clone());
    }

    fn describe(&self, Outlook { secrets, .. }: &Outlook) -> Vec<Section> {
        let (turn, turns) = (self.state.turn, self.scenario.file.turns);
        let day = format!("Turn {turn} of {turns}. {}.", self.weather_in_words());
        let mut sections = vec![
            Section { title: "Victory".to_owned(), lines: self.victory(secrets) },
            Section { title: "The day".to_owned(), lines: vec![day] },
        ];
        for side in Side::BOTH {
            let lines = self
                .scenario
                .commands_of(side)
                .flat_map(|command| self.command_lines(command, secrets));
            sections.push(Section { title: side.to_string(), lines: lines.collect() });
        }
        let combats: Vec<String> =
            self.prospects(|_| true).iter().map(|contest| self.odds_in_words(contest)).collect();
        if !combats.is_empty() && self.state.phase != Phase::Over {
            sections.push(Section {
                title: "Close combats as things stand".to_owned(),
                lines: combats,
            });
        }
        let mut kinds: Vec<Id> = (0..self.scenario.roll.len()).collect();
        kinds
            .sort_by_cached_key(|&id| (self.class(id), &self.kind(id).name, self.is_impetuous(id)));
        kinds.dedup_by_key(|id| (&self.kind(*id).name, self.is_impetuous(*id)));
        let alike = kinds.chunk_by(|&a, &b| self.kind(a).name == self.kind(b).name);
        let line = |ids: &[Id]| {
            let some = if ids.len() > 1 { " Some advance unbidden." } else { "" };
            format!("{}.{some}", self.type_in_words(ids[0]))
        };
        let lines = alike.map(line).collect();
        sections.push(Section { title: "Troop types".to_owned(), lines });
        sections
    }

    fn describe_secret(&self, label: &str, secret: &Secret) -> String {
        self.secret_in_words(label, secret)
    }

    fn scene(&self, Outlook { secrets, .. }: &Outlook) -> Option<Scene> {
        Some(picture::scene(self, secrets))
    }
}
