//! What no log could hold. Another seat can make a slip or a box that only just fits where it is.

use pbem_ruleset::advice;

use super::Turn;
use crate::format::body::Body;
use crate::format::event::LARGEST_EVENT;
use crate::{Hint, Refusal, json};

/// Enough for an event's members besides its body.
const OTHER_MEMBERS: usize = 512;

/// What is passed on for others leaves the log this much room, so that it can still be ended.
const ROOM_TO_END: usize = 2 * LARGEST_EVENT;

/// Refuses at once what could never be signed. Gives the most that its event could take up.
pub(super) fn check_limits(body: &Body) -> Result<usize, Refusal> {
    let event = format!("{{\"body\":{}}}", body.spell().1);
    if event.len() + OTHER_MEMBERS > LARGEST_EVENT {
        return Err(Refusal::new("that would make an event larger than the limit of 4 MiB")
            .hint(advice!("Send a long text as a file, with ", Hint::Attach.with("FILE"), ".")));
    }
    match json::parse(event.as_bytes()) {
        Ok(_) => Ok(event.len() + OTHER_MEMBERS),
        Err(_) => Err(Refusal::new(
            "no event can hold that, since it is nested too deeply or has too many objects and lists",
        )),
    }
}

impl Turn {
    /// The same, for what the player only carries, shares or reveals for another.
    pub(super) fn check_room(&self, body: &Body) -> Result<(), Refusal> {
        match check_limits(body)? + ROOM_TO_END <= self.room {
            true => Ok(()),
            false => Err(Refusal::new("the log is too near its limit of 128 MiB to take that")),
        }
    }
}
