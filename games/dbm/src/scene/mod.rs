//! The position for one viewer, in words and as a picture.

mod describe;
mod picture;
mod victory;

use pbem_ruleset::scene::Scene;
use pbem_ruleset::{Outcome, Outlook, Secret, Secrets, Section};

use crate::state::Battle;

impl pbem_ruleset::Scenery for Battle {
    fn declare(&mut self, result: &Outcome) {
        self.declared = Some(result.text.clone());
    }

    fn describe(&self, secrets: &Secrets) -> Vec<Section> {
        self.sections(secrets)
    }

    fn describe_secret(&self, label: &str, secret: &Secret) -> String {
        self.secret_in_words(label, secret)
    }

    fn scene(&self, Outlook { secrets, .. }: &Outlook) -> Option<Scene> {
        Some(picture::scene(self, secrets))
    }
}
