//! Looking back: the story, any earlier position, and the working of a roll.

use pbem_core::{Timeline, Viewer};
use serde::Serialize;

use super::frames::Frame;
use super::{Api, kept};
use pbem_client::failure::{Failure, Result};
use pbem_client::views::parts;
use pbem_client::views::shown::{ShownExplanation, explanation, standpoints};

/// What a request puts before the place of a log that is being inspected. No game's name has it.
const INSPECTED: &str = "?";

/// The game last looked back on.
pub struct Reviewed {
    pub file: Vec<u8>,
    pub timeline: Timeline,
    /// What the player could see at the time.
    pub own: Viewer,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Past {
    #[cfg_attr(test, ts(type = "Position"))]
    pub(super) position: Frame,
}

impl Api {
    pub(super) fn position(&self, name: &str, at: usize, view: Option<usize>) -> Result<Past> {
        self.review(name, |reviewed| {
            let game = reviewed.timeline.game_at(at);
            let game = game.ok_or_else(|| Failure::new(format!("there is no event {at}")))?;
            let (viewer, easel) = (reviewed.viewer(view)?, &mut kept(&self.memory).past);
            Ok(Past { position: parts::position(&game, &viewer, easel).into() })
        })
    }

    pub(super) fn explain(&self, name: &str, at: usize) -> Result<Box<ShownExplanation>> {
        self.review(name, |reviewed| Ok(explanation(reviewed.timeline.log(), at)?.into()))
    }

    pub(super) fn review<T>(
        &self,
        name: &str,
        look: impl FnOnce(&Reviewed) -> Result<T>,
    ) -> Result<T> {
        if let Some(place) = name.strip_prefix(INSPECTED).and_then(|it| it.parse().ok()) {
            return look(kept(&self.inspected).reviewed(place)?);
        }
        let home = self.home()?;
        let name = home.pick(Some(name))?;
        let file = home.log_file(&name)?;
        let mut last = kept(&self.reviewed);
        let reviewed = match last.take() {
            Some(reviewed) if reviewed.file == file => reviewed,
            earlier => {
                let game = home.game(&name)?;
                let timeline = Timeline::new(&game.log, earlier.map(|it| it.timeline))?;
                let (played, seat) = (game.log.game(), &game.record.seat);
                let side = played.seat(seat).map_or("", |seat| &seat.side);
                let own = home.viewer(played, seat)?.and(played.hindsight(played, Some(side)));
                Reviewed { file, timeline, own }
            }
        };
        look(last.insert(reviewed))
    }
}

impl Reviewed {
    /// The player's own view, or one of a finished game's by its place among them.
    fn viewer(&self, view: Option<usize>) -> Result<Viewer> {
        let (game, Some(view)) = (self.timeline.log().game(), view) else {
            return Ok(self.own.clone());
        };
        let views = standpoints(game);
        let view = views.get(view).filter(|_| game.next().is_none());
        view.map(|view| view.viewer(game))
            .ok_or_else(|| Failure::new("only a finished game can be seen as others saw it"))
    }
}
