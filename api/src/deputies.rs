//! A deputy of the player's own, where no club answers for him.

use serde::Deserialize;

use super::messages::Seen;
use super::play::ShownGame;
use super::{Api, Upload};
use pbem_client::failure::Result;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum DeputyRequest {
    Appoint,
    End,
}

impl Api {
    pub(super) fn depute(&self, seen: &Seen, what: DeputyRequest) -> Result<Box<ShownGame>> {
        self.redraft(seen, |home, game| match what {
            DeputyRequest::Appoint => home.appoint_deputy(game).map(drop),
            DeputyRequest::End => home.add_to_draft(game, |turn| Ok(turn.appoint(None)?)).map(drop),
        })
    }

    pub(super) fn deputy_file(&self, seen: &Seen) -> Result<Upload> {
        self.change(seen, |home, game| {
            Ok(Upload::of(&format!("{}.deputy", game.name), &home.commission(&game, None)?.file()))
        })
    }
}
