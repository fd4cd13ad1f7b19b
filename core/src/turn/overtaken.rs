//! A draft that somebody else's events have overtaken.

use super::Draft;
use super::draft::Step;
use crate::format::body::Decision;
use crate::{Entry, Kind, Log, Remark};

impl Draft {
    /// The same steps on `now`, if each still means what it did on `then`. Whether they are still
    /// legal is for the turn to find.
    #[doc(hidden)]
    pub fn moved(&self, seat: &str, then: &Log, now: &Log) -> Option<Self> {
        let from = then.entries().len();
        let since = now.entries().get(from..)?;
        let (before, after) = (then.game(), now.game());
        let is_taken_back = |it: &Remark| matches!(it, Remark::Takeback { at, .. } if *at >= from);
        // A turn of his own from another computer has taken this one's place.
        let has_played =
            |seat: &str| since.iter().any(|it: &Entry| it.by == seat && it.kind != Kind::Dice);
        if now.entries()[from - 1].id != self.on
            || has_played(seat)
            || after.remarks().iter().any(is_taken_back)
            || self.names_its_own_events(then)
        {
            return None;
        }
        let is_same_round = before.open_round() == after.open_round();
        let holds = |step: &Step| match step {
            Step::Orders { .. } | Step::Close { .. } => is_same_round,
            Step::Reply { .. } => before.open_offer() == after.open_offer(),
            // His leave was for the cards that he was asked about.
            Step::Cards { .. } => before.unlocks_asked(seat) == after.unlocks_asked(seat),
            Step::Rule { decision, .. } => match decision {
                Decision::Forfeit { seat } | Decision::Pass { seat, .. } => {
                    is_same_round && since.iter().all(|it| it.by != *seat && it.kind != Kind::Carry)
                }
                Decision::Takeback { .. } | Decision::Result { .. } => {
                    since.iter().all(|it| it.kind == Kind::Say)
                }
                _ => true,
            },
            _ => true,
        };
        let steps = self.steps.clone();
        steps.iter().all(holds).then(|| Self { on: now.head(), steps, undone: Vec::new() })
    }

    /// Whether it names by number a seal that it makes itself, so that no event may come before it.
    #[doc(hidden)]
    pub fn names_its_own_events(&self, log: &Log) -> bool {
        let is_own =
            |step: &Step| matches!(step, Step::Reveal { seal } if *seal >= log.entries().len());
        self.steps.iter().any(is_own)
    }

    /// Each step with all that was typed for it.
    #[doc(hidden)]
    pub fn words(&self) -> Vec<String> {
        let whole = |step: &Step| match step {
            Step::Say { text, .. } => format!("say \"{text}\""),
            Step::Order { text, .. } => format!("do {text}"),
            Step::Orders { text } => format!("orders \"{text}\""),
            Step::Roll { purpose: Some(text), .. }
            | Step::Seal { text, .. }
            | Step::Rule { text, .. }
            | Step::Close { text }
                if !text.is_empty() =>
            {
                format!("{} \"{text}\"", step.summary())
            }
            _ => step.summary(),
        };
        self.steps.iter().map(whole).collect()
    }
}
