//! The table for one viewer, in words and as a picture.

mod cards;
mod counters;
mod easel;
mod figures;
mod ground;
mod picture;
mod tray;
mod windows;
mod words;

use pbem_ruleset::scene::{Drawing, Easel, Scene, Search, Tray};
use pbem_ruleset::{Outlook, Scenery, Secret, Section};
use serde_json::{Map, Value};

use crate::table::state::{Table, seal_label};

impl Scenery for Table {
    fn secrets_shown(&self) -> Option<Vec<String>> {
        Some(self.now.blocks.iter().map(|(&id, block)| seal_label(id, block.seals)).collect())
    }

    fn scene(&self, outlook: &Outlook) -> Option<Scene> {
        Some(self.picture(outlook))
    }

    fn drawing(&self, outlook: &Outlook, easel: &mut Easel) -> Option<Drawing> {
        Some(self.draw_on(easel, outlook))
    }

    fn beside_drawing(&self, outlook: &Outlook) -> Vec<Section> {
        [self.records(outlook), self.open.describe(outlook)].concat()
    }

    fn search_tray(&self, search: &Search, outlook: &Outlook) -> Tray {
        self.found_in_tray(search, outlook)
    }

    fn describe(&self, outlook: &Outlook) -> Vec<Section> {
        [self.sections(outlook), self.open.describe(outlook)].concat()
    }

    fn listed(&self, outlook: &Outlook) -> Map<String, Value> {
        self.list(outlook)
    }

    fn describe_secret(&self, _: &str, secret: &Secret) -> String {
        self.read_sealed(&secret.value)
            .map_or_else(|_| secret.value.to_string(), |it| self.spell_seal(&it))
    }
}
