//! What a home keeps of a player who takes his turns in VASSAL. None of it goes to anyone else.

use pbem_core::Draft;
use pbem_vassal::{Brought, Drafter, SOURCE, Shelf};
use serde::{Deserialize, Serialize};

use super::{Home, LockedHome, MyGame};
use crate::failure::Result;

const MOST_KEPT: usize = 200;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct InVassal {
    password: Option<String>,
    /// For each turn that came from a log, its first event and the last such step.
    sent: Vec<(usize, String)>,
}

fn file_of(game: &MyGame) -> String {
    format!("vassal/{}.json", game.record.game)
}

impl Home {
    /// It only saves the player some trouble, so one that is damaged is as none.
    fn in_vassal(&self, game: &MyGame) -> InVassal {
        self.read_json(&file_of(game), "").ok().flatten().unwrap_or_default()
    }

    /// The secrets of the file that the game moved over from, if the home has imported that.
    pub(crate) fn brought(&self, game: &MyGame) -> Option<Brought> {
        let scenario = game.log.game().scenario();
        Brought::kept(self, &self.catalogues(Some(scenario.module()?.0)), scenario.value(SOURCE)?)
    }

    pub(crate) fn vassal_password(&self, game: &MyGame) -> Option<String> {
        let seat = game.log.game().seat(&game.record.seat)?;
        self.in_vassal(game)
            .password
            .or_else(|| self.brought(game)?.password(&seat.side, &seat.name))
    }

    /// Those that have not been taken back.
    pub(crate) fn vassal_steps_sent(&self, game: &MyGame) -> Vec<String> {
        let is_signed =
            |seq: usize| game.log.entries().get(seq).is_some_and(|it| it.by == game.record.seat);
        let sent = self.in_vassal(game).sent.into_iter();
        sent.filter(|it| is_signed(it.0) && !game.log.game().is_taken_back(it.0))
            .map(|it| it.1)
            .collect()
    }
}

impl LockedHome<'_> {
    pub fn keep_vassal_password(&self, game: &MyGame, password: &str) -> Result<()> {
        let kept = InVassal { password: Some(password.to_owned()), ..self.in_vassal(game) };
        self.write_json(&file_of(game), &kept)
    }

    pub(super) fn copy_vassal_notes(&self, game: &MyGame, theirs: &Home) -> Result<()> {
        let is_wanted = theirs.has(&file_of(game)) && !self.has(&file_of(game));
        if is_wanted { self.write_json(&file_of(game), &theirs.in_vassal(game)) } else { Ok(()) }
    }

    /// `first` is the first event of those that the draft has become.
    pub(crate) fn note_vassal_steps(
        &self,
        game: &MyGame,
        first: usize,
        draft: &Draft,
    ) -> Result<()> {
        let last = draft.steps().into_iter().rfind(|it| Drafter::print_in(it).is_some());
        let Some(last) = last else { return Ok(()) };
        let mut kept = self.in_vassal(game);
        kept.sent.retain(|it| it.0 < first);
        kept.sent.drain(..kept.sent.len().saturating_sub(MOST_KEPT));
        kept.sent.push((first, last));
        self.write_json(&file_of(game), &kept)
    }
}
