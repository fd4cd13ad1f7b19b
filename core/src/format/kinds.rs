//! The kinds of event, each with its body.

use pbem_ruleset::data::read_exact;
use serde::Serialize;
use serde_json::{Value, json};

use super::body::{
    Answer, Appointment, Ask, Carry, Close, Decision, Join, Offer, Purpose, Reply, Resign, Reveal,
    Ruling, Say, Seal, Share,
};
use super::cards::{Deal, Publish, Shuffle, Unlocks};
use crate::Refusal;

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
        Ok(match kind {
            "join" => Self::Join(read_exact(what, &body)?),
            "say" => Self::Say(read_exact(what, &body)?),
            "act" => Self::Act(body),
            "ask" => Self::Ask(read_exact(what, &body)?),
            "dice" => Self::Dice(read_exact(what, &body)?),
            "seal" => Self::Seal(read_exact(what, &body)?),
            "reveal" => Self::Reveal(read_exact(what, &body)?),
            "resign" => Self::Resign(read_exact(what, &body)?),
            "offer" => Self::Offer(read_exact(what, &body)?),
            "accept" => Self::Accept(read_exact(what, &body)?),
            "decline" => Self::Decline(read_exact(what, &body)?),
            "ruling" => Self::Ruling(read_exact(what, &body)?),
            "share" => Self::Share(read_exact(what, &body)?),
            "deputy" => Self::Deputy(read_exact(what, &body)?),
            "carry" => Self::Carry(read_exact(what, &body)?),
            "close" => Self::Close(read_exact(what, &body)?),
            "shuffle" => Self::Shuffle(read_exact(what, &body)?),
            "deal" => Self::Deal(read_exact(what, &body)?),
            "unlock" => Self::Unlock(read_exact(what, &body)?),
            "publish" => Self::Publish(read_exact(what, &body)?),
            "start" => return Err(Refusal::new("a game has only one start")),
            _ => return Err(Refusal::new(format!("`{kind:.40}` is no kind of event"))),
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
            Self::Carry(Carry { slip }) => matches!(slip.kind.as_str(), "reveal" | "unlock"),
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
