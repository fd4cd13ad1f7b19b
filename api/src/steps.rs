//! What the page can add to a turn.

use pbem_core::{Attachment, CardOrder, Decision, Level, Terms, Turn};
use serde::Deserialize;

use super::Upload;
use pbem_client::failure::Result;
use pbem_client::records::{self, LockedHome, MOST_ATTACHED};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum StepRequest {
    Order {
        order: String,
    },
    /// Just one, since a semicolon in the player's own words is not to start another.
    OneOrder {
        order: String,
    },
    /// An order that further gestures may change.
    Sketch {
        order: String,
    },
    /// A bot drafts the rest of the turn.
    Suggest {
        level: Level,
    },
    Say {
        text: String,
        files: Vec<Upload>,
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
    Rule {
        decision: Decision,
        text: String,
    },
    /// The referee passes a seat: in the round if that lacks its orders, and else in its move.
    Pass {
        seat: String,
        text: String,
    },
    CloseRound {
        text: String,
    },
    Cards {
        order: CardOrder,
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

impl StepRequest {
    /// Keeps each attached file that a mail can take, to go with the turn later.
    pub fn keep_files(&self, home: &LockedHome, game: &str) -> Result<()> {
        let Self::Say { files, .. } = self else { return Ok(()) };
        for file in files.iter().filter(|file| file.bytes.len() <= MOST_ATTACHED) {
            home.store_enclosure(game, &attachment(file), &file.bytes)?;
        }
        Ok(())
    }

    pub fn add_to(self, turn: &mut Turn) -> Result<()> {
        let taken = match self {
            Self::Order { order } => order.split(';').try_for_each(|one| turn.order(one.trim())),
            Self::OneOrder { order } => turn.order(&order),
            Self::Sketch { order } => turn.sketch(&order),
            Self::Suggest { level } => turn.play_at(level),
            Self::Say { text, files } => turn.say(&text, files.iter().map(attachment).collect()),
            Self::Roll { roll, purpose, secret, refill } => {
                let purpose = Some(purpose.trim()).filter(|purpose| !purpose.is_empty());
                turn.roll(&roll, purpose, secret, refill)
            }
            Self::Seal { label, text, holders } => turn.seal(&label, &text, holders),
            Self::Simultaneous { text } => turn.simultaneous(&text),
            Self::Reveal { seal } => turn.reveal(&seal.to_string()),
            Self::Rule { decision, text } => turn.rule(decision, &text),
            Self::Pass { seat, text } => {
                turn.passing(&seat).and_then(|pass| turn.rule(pass, &text))
            }
            Self::CloseRound { text } => turn.close_round(&text),
            Self::Cards { order } => turn.cards(order),
            Self::Resign => turn.resign(),
            Self::Offer { terms } => turn.offer(terms),
            Self::OfferLastTurn => turn.last_turn().and_then(|terms| turn.offer(terms)),
            Self::Reply { accept } => turn.reply(accept),
        };
        Ok(taken?)
    }
}

fn attachment(file: &Upload) -> Attachment {
    records::attachment(&file.name, &file.bytes)
}
