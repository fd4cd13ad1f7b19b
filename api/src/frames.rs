//! Sending a position as what has changed since the page's last.

use pbem_core::{Hash, Hex};
use serde::Serialize;

use super::{Api, Response};
use pbem_client::failure::Result;
use pbem_client::kept;
use pbem_client::views::parts::{Edit, Part, edits};

/// A position in an answer. The page's `api.js` puts a whole one in its place.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Frame {
    /// What the page's next request says that it `has`.
    id: Option<Hash>,
    edits: Vec<Edit<Part>>,
    #[serde(skip)]
    parts: Vec<Part>,
}

impl From<Vec<Part>> for Frame {
    fn from(parts: Vec<Part>) -> Self {
        Self { id: None, edits: Vec::new(), parts }
    }
}

impl Api {
    /// A page that lacks the last frame, as another tab would, is sent every part.
    pub(super) fn cut_frame(&self, response: &mut Response, has: Option<Hash>) -> Result<()> {
        use Response::{Deputy, Game, Handle, Position, Redo, Send, Step, Undo};
        let frame = match response {
            Game(game) | Step(game) | Undo(game) | Redo(game) | Deputy(game) => {
                Some(&mut game.position)
            }
            Send(sent) => Some(&mut sent.game.position),
            Position(past) => Some(&mut past.position),
            Handle(selection) => selection.position.as_mut(),
            _ => None,
        };
        let Some(frame) = frame else { return Ok(()) };
        let (id, mut last) = (Hex(self.home.host().randomness()?), kept(&self.last_frame));
        let before = last.take().filter(|(id, _)| has == Some(*id)).map(|(_, parts)| parts);
        (frame.id, frame.edits) = (Some(id), edits(&before.unwrap_or_default(), &frame.parts));
        *last = Some((id, std::mem::take(&mut frame.parts)));
        Ok(())
    }
}
