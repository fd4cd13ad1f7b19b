//! The position for one viewer, in words and as a picture.

mod describe;
mod picture;
mod victory;

use crate::rules::dbm::state::Battle;
use crate::ruleset::{self, Outcome, Secret, Secrets, Section};
use crate::scene::Scene;

impl ruleset::Scenery for Battle {
    fn declare(&mut self, result: &Outcome) {
        self.declared = Some(result.text.clone());
    }

    fn describe(&self, secrets: &Secrets) -> Vec<Section> {
        self.sections(secrets)
    }

    fn describe_secret(&self, label: &str, secret: &Secret) -> String {
        self.secret_in_words(label, secret)
    }

    fn scene(&self, secrets: &Secrets) -> Option<Scene> {
        Some(picture::scene(self, secrets))
    }
}
