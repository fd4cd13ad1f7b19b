//! What the page can add to a turn.

use pbem_core::{Attachment, Refusal, Terms, Turn};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Step {
    Order {
        order: String,
    },
    /// A bot drafts the rest of the turn.
    Suggest,
    Say {
        text: String,
        files: Vec<Attachment>,
    },
    Roll {
        roll: String,
        purpose: String,
        secret: bool,
        refill: bool,
    },
    Seal {
        label: String,
        text: String,
        holders: Option<Vec<String>>,
    },
    Simultaneous {
        text: String,
    },
    Reveal {
        seal: usize,
    },
    Resign,
    Offer {
        terms: Terms,
    },
    OfferLastTurn,
    Reply {
        accept: bool,
    },
}

impl Step {
    pub fn take(self, turn: &mut Turn) -> Result<(), Refusal> {
        match self {
            Self::Order { order } => order.split(';').try_for_each(|one| turn.order(one.trim())),
            Self::Suggest => turn.play_as_bot(),
            Self::Say { text, files } => turn.say(&text, files),
            Self::Roll { roll, purpose, secret, refill } => {
                let purpose = Some(purpose.trim()).filter(|purpose| !purpose.is_empty());
                turn.roll(&roll, purpose, secret, refill)
            }
            Self::Seal { label, text, holders } => turn.seal(&label, &text, holders),
            Self::Simultaneous { text } => turn.simultaneous(&text),
            Self::Reveal { seal } => turn.reveal(&seal.to_string()),
            Self::Resign => turn.resign(),
            Self::Offer { terms } => turn.offer(terms),
            Self::OfferLastTurn => turn.last_turn().and_then(|terms| turn.offer(terms)),
            Self::Reply { accept } => turn.reply(accept),
        }
    }
}
