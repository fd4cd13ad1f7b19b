//! VASSAL's logs and saved games, in and out of the page.

use serde::Serialize;

use super::messages::Seen;
use super::{Api, Upload};
use pbem_client::actions::LogTaken;
use pbem_client::failure::Result;
use pbem_client::judging::archive::unsigned::{self, Wishes};
use pbem_client::records::Home;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownLog {
    summary: String,
    /// Each heading, with what is under it.
    notes: Vec<(String, Vec<String>)>,
}

impl Api {
    pub(super) fn take_vlog(&self, seen: &Seen, file: &Upload) -> Result<ShownLog> {
        self.change(seen, |locked, game| {
            let LogTaken { summary, notes, .. } =
                locked.take_vlog(&game, &file.name, &file.bytes)?;
            Ok(ShownLog { summary, notes })
        })
    }

    pub(super) fn vassal_file(
        &self,
        seen: &Seen,
        is_a_log: bool,
        password: &str,
    ) -> Result<Upload> {
        self.change(seen, |locked, game| {
            if !password.is_empty() {
                locked.keep_vassal_password(&game, password)?;
            }
            let (events, kind) = (game.log.entries().len(), if is_a_log { "vlog" } else { "vsav" });
            Ok(Upload::of(
                &format!("{}-{events}.{kind}", game.name),
                &locked.vassal_file(&game, is_a_log)?,
            ))
        })
    }
}

pub fn replay(home: &Home, files: Vec<Upload>, secrets: bool, art: bool) -> Result<Upload> {
    let wishes = Wishes { secrets, art, has_index: false };
    let made = unsigned::write(home, &Upload::named_bytes(files), &wishes)?;
    Ok(Upload::of(&made.name, made.page.as_bytes()))
}
