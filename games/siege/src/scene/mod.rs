//! The position for one viewer, in words and as a picture.

mod describe;
mod picture;
mod victory;

use pbem_ruleset::scene::Scene;
use pbem_ruleset::{Outcome, Outlook, Secret, Secrets, Section};

use crate::state::Siege;

impl pbem_ruleset::Scenery for Siege {
    fn declare(&mut self, result: &Outcome) {
        self.state.result = Some((None, result.text.clone()));
    }

    fn describe(&self, secrets: &Secrets) -> Vec<Section> {
        self.sections(secrets)
    }

    fn describe_secret(&self, label: &str, secret: &Secret) -> String {
        match (self.formation_sealed_as(label), self.check_arrival(&secret.value)) {
            (Some(at), Ok(arrival)) => {
                let (title, edge) = (&self.formations()[at].title, arrival.edge.name());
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
