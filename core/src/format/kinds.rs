//! The kinds of event, each with its body.

use std::fmt;

use pbem_ruleset::data::read_exact;
use serde::de::value::{self, StrDeserializer};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::body::{
    Answer, Appointment, Ask, Carry, Close, Decision, Join, Offer, Purpose, Reply, Resign, Reveal,
    Ruling, Say, Seal, Share,
};
use super::cards::{Deal, Publish, Shuffle, Unlocks};
use crate::Refusal;

/// What an event is. It prints and is serialised as the log spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the format's pages define each")]
pub enum Kind {
    Start,
    Join,
    Say,
    Act,
    Ask,
    Dice,
    Seal,
    Reveal,
    Resign,
    Offer,
    Accept,
    Decline,
    Ruling,
    Share,
    Deputy,
    Carry,
    Close,
    Shuffle,
    Deal,
    Unlock,
    Publish,
}

impl Kind {
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<value::Error>::new(name)).ok()
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", content = "body", rename_all = "lowercase")]
pub(crate) enum Body {
    Join(Join),
    Say(Say),
    Act(Value),
    Ask(Ask),
    Dice(Answer),
    Seal(Seal),
    Reveal(Reveal),
    Resign(Resign),
    Offer(Offer),
    Accept(Reply),
    Decline(Reply),
    Ruling(Ruling),
    Share(Share),
    Deputy(Appointment),
    Carry(Carry),
    Close(Close),
    Shuffle(Shuffle),
    Deal(Deal),
    Unlock(Unlocks),
    Publish(Publish),
}

impl Body {
    /// Reads the body of any event after the first.
    pub fn parse(kind: &str, body: Value) -> Result<Self, Refusal> {
        let what = &format!("the {kind}");
        let named = Kind::named(kind)
            .ok_or_else(|| Refusal::new(format!("`{kind:.40}` is no kind of event")))?;
        Ok(match named {
            Kind::Join => Self::Join(read_exact(what, &body)?),
            Kind::Say => Self::Say(read_exact(what, &body)?),
            Kind::Act => Self::Act(body),
            Kind::Ask => Self::Ask(read_exact(what, &body)?),
            Kind::Dice => Self::Dice(read_exact(what, &body)?),
            Kind::Seal => Self::Seal(read_exact(what, &body)?),
            Kind::Reveal => Self::Reveal(read_exact(what, &body)?),
            Kind::Resign => Self::Resign(read_exact(what, &body)?),
            Kind::Offer => Self::Offer(read_exact(what, &body)?),
            Kind::Accept => Self::Accept(read_exact(what, &body)?),
            Kind::Decline => Self::Decline(read_exact(what, &body)?),
            Kind::Ruling => Self::Ruling(read_exact(what, &body)?),
            Kind::Share => Self::Share(read_exact(what, &body)?),
            Kind::Deputy => Self::Deputy(read_exact(what, &body)?),
            Kind::Carry => Self::Carry(read_exact(what, &body)?),
            Kind::Close => Self::Close(read_exact(what, &body)?),
            Kind::Shuffle => Self::Shuffle(read_exact(what, &body)?),
            Kind::Deal => Self::Deal(read_exact(what, &body)?),
            Kind::Unlock => Self::Unlock(read_exact(what, &body)?),
            Kind::Publish => Self::Publish(read_exact(what, &body)?),
            Kind::Start => return Err(Refusal::new("a game has only one start")),
        })
    }

    /// Whether the referee may write it out of turn.
    pub fn is_referees_privilege(&self) -> bool {
        matches!(
            self,
            Self::Ruling(_) | Self::Reveal(_) | Self::Share(_) | Self::Carry(_) | Self::Close(_)
        )
    }

    /// Whether it has a kind or a member that format 1 lacks.
    pub fn needs_format_2(&self) -> bool {
        match self {
            Self::Say(_) | Self::Act(_) | Self::Dice(_) | Self::Reveal(_) | Self::Share(_) => false,
            Self::Offer(_) | Self::Accept(_) | Self::Decline(_) => false,
            Self::Join(join) => join.deputy.is_some() || join.deck.is_some(),
            Self::Ask(ask) => ask.rolls.iter().flatten().any(|roll| roll.take.is_some()),
            Self::Seal(seal) => seal.purpose() != Some(Purpose::Note),
            Self::Resign(resign) => resign.secret.is_some(),
            Self::Ruling(ruling) => {
                matches!(ruling.decision, Decision::Pass { .. } | Decision::Result { .. })
            }
            _ => true,
        }
    }

    /// Whether it is no `reveal`, but counts as one in a race: it can let somebody read a secret.
    pub fn discloses(&self) -> bool {
        match self {
            Self::Close(_)
            | Self::Shuffle(_)
            | Self::Deal(_)
            | Self::Unlock(_)
            | Self::Publish(_) => true,
            Self::Carry(Carry { slip }) => slip.is(Kind::Reveal) || slip.is(Kind::Unlock),
            Self::Seal(seal) => seal.card.is_some(),
            Self::Resign(resign) => resign.secret.is_some(),
            _ => false,
        }
    }

    /// The event's `kind` and `body`.
    pub fn spell(&self) -> (String, Value) {
        let mut spelt = json!(self);
        (spelt["kind"].as_str().unwrap_or_default().to_owned(), spelt["body"].take())
    }
}
