//! A turn as it is kept between commands.

use std::collections::BTreeSet;

use pbem_ruleset::Planned;
use serde::{Deserialize, Serialize};

use super::{CardOrder, Turn};
use crate::Refusal;
use crate::crypto::{DeputyCard, Hash};
use crate::format::body::{Attachment, Decision, Terms};

/// The steps of an unsent turn. It holds secrets in the clear, so it stays with its player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    /// The id of the event that it follows.
    pub(super) on: Hash,
    pub(super) steps: Vec<Step>,
    /// What undo has taken back, the latest last. Any new step starts without it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) undone: Vec<Step>,
}

/// One thing that a player did, which one undo takes back.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "lowercase")]
pub(super) enum Step {
    Say {
        text: String,
        files: Vec<Attachment>,
    },
    Order {
        text: String,
        #[serde(rename = "deeds")]
        planned: Vec<Planned>,
    },
    Roll {
        typed: String,
        purpose: Option<String>,
        secret: bool,
        refill: bool,
    },
    Seal {
        label: String,
        text: String,
        holders: Option<Vec<String>>,
    },
    Orders {
        text: String,
    },
    Reveal {
        seal: usize,
    },
    Resign,
    Offer {
        terms: Terms,
    },
    Reply {
        accept: bool,
    },
    Rule {
        decision: Decision,
        text: String,
    },
    Deputy {
        card: Option<DeputyCard>,
    },
    Close {
        text: String,
    },
    Cards {
        order: CardOrder,
    },
    /// Each card with the event that dealt it. In a finished game there are none, and the deck key goes.
    Unlock {
        cards: BTreeSet<(usize, usize)>,
    },
}

impl Step {
    /// Whether it does more than answer what the others have done.
    pub fn is_play(&self) -> bool {
        !matches!(
            self,
            Self::Say { .. }
                | Self::Offer { .. }
                | Self::Reply { .. }
                | Self::Deputy { .. }
                | Self::Unlock { .. }
                | Self::Cards { order: CardOrder::Refuse { .. } | CardOrder::Allow { .. } }
        )
    }

    /// The step much as it was typed.
    pub(super) fn summary(&self) -> String {
        match self {
            Self::Say { text, .. } => format!("say \"{text:.60}\""),
            Self::Order { text, .. } => format!("do {text:.200}"),
            Self::Roll { typed, secret, .. } => {
                format!("roll {typed:.60}{}", if *secret { " --secret" } else { "" })
            }
            Self::Seal { label, .. } => format!("seal \"{label:.60}\""),
            Self::Orders { text } => format!("orders \"{text:.60}\""),
            Self::Reveal { seal } => format!("reveal {seal}"),
            Self::Deputy { card } => {
                format!("deputy {}", if card.is_some() { "appoint" } else { "end" })
            }
            Self::Close { .. } => "rule close".to_owned(),
            Self::Cards { order } => order.to_string(),
            Self::Unlock { .. } => "unlock".to_owned(),
            Self::Resign => "resign".to_owned(),
            Self::Rule { decision, .. } => format!("rule {decision}"),
            Self::Offer { terms } => format!("offer {terms}"),
            Self::Reply { accept } => if *accept { "accept" } else { "decline" }.to_owned(),
        }
    }
}

impl Draft {
    /// The id of the event that it follows. On any other head it has been sent or overtaken.
    pub fn on(&self) -> Hash {
        self.on
    }

    /// Each step, much as it was typed.
    pub fn steps(&self) -> Vec<String> {
        self.steps.iter().map(Step::summary).collect()
    }

    /// Whether it asks for dice at the open table.
    pub fn has_rolls(&self) -> bool {
        self.steps.iter().any(|step| match step {
            Step::Order { planned, .. } => planned.iter().any(|it| matches!(it, Planned::Roll(_))),
            Step::Roll { .. } | Step::Cards { order: CardOrder::TakeAtRandom { .. } } => true,
            _ => false,
        })
    }

    /// Takes back the last step, and says what it was.
    pub fn undo(&mut self) -> Option<String> {
        self.undone.push(self.steps.pop()?);
        self.undone.last().map(Step::summary)
    }

    /// Takes again the step that was undone last, and says what it is.
    pub fn redo(&mut self) -> Option<String> {
        self.steps.push(self.undone.pop()?);
        self.steps.last().map(Step::summary)
    }

    /// The steps that were undone, in the order that redo takes them.
    pub fn redoable(&self) -> Vec<String> {
        self.undone.iter().rev().map(Step::summary).collect()
    }
}

impl Turn {
    #[doc(hidden)]
    pub fn draft(&self) -> Draft {
        Draft { on: self.head, steps: self.steps.clone(), undone: Vec::new() }
    }

    /// Takes a draft's steps again.
    #[doc(hidden)]
    pub fn resume(&mut self, draft: Draft) -> Result<(), Refusal> {
        if draft.on != self.head {
            return Err(Refusal::new("the draft was made on another position"));
        }
        draft.steps.into_iter().try_for_each(|step| self.take(step))
    }
}
