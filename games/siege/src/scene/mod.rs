//! The position for one viewer, in words and as a picture.

mod describe;
mod picture;
mod victory;

use pbem_ruleset::scene::Scene;
use pbem_ruleset::{Outcome, Outlook, Secret, Section};

use crate::scenario::Side;
use crate::state::Siege;

impl pbem_ruleset::Scenery for Siege {
    fn declare(&mut self, result: &Outcome) {
        self.state.result = Some((None, result.text.clone()));
    }

    fn describe(&self, Outlook { secrets, .. }: &Outlook) -> Vec<Section> {
        let secrets = secrets
            .iter()
            .map(|(label, it)| format!("{label}: {}", self.describe_secret(label, it)));
        let sections = [
            ("Victory", self.victory_in_words()),
            ("Situation", self.situation()),
            ("Walls and gates", self.walls_in_words()),
            ("Reserves to place", self.quotas()),
            ("Declared", self.declared_in_words()),
            ("Romans", self.army_in_words(Side::Romans)),
            ("Judeans", self.army_in_words(Side::Judeans)),
            ("Your secrets", secrets.collect()),
        ];
        let filled = sections.into_iter().filter(|(_, lines)| !lines.is_empty());
        filled.map(|(title, lines)| Section { title: title.to_owned(), lines }).collect()
    }

    fn describe_secret(&self, label: &str, secret: &Secret) -> String {
        match (self.formation_sealed_as(label), self.check_arrival(&secret.value)) {
            (Some(at), Ok(arrival)) => {
                let (title, edge) = (&self.formations()[at].title, arrival.edge.word());
                format!("{title} arrives on turn {}, by the {edge} edge", arrival.turn)
            }
            (Some(_), Err(_)) => "no legal arrival".to_owned(),
            (None, _) => self.sites_in_words(&secret.value),
        }
    }

    fn scene(&self, Outlook { secrets, .. }: &Outlook) -> Option<Scene> {
        Some(picture::scene(self, secrets))
    }
}
