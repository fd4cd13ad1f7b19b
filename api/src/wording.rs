//! Advice as the page words it: by its buttons, one of which is shown with it.

use pbem_core::{Advice, Hint, Lack};
use serde::Serialize;

use pbem_client::failure::Failure;

/// Why something was not done, or else a piece of news.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trouble {
    reason: String,
    hints: Vec<String>,
    /// What is folded away.
    #[cfg_attr(test, ts(as = "Option<Vec<String>>", optional))]
    details: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    next: Option<NextStep>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lack: Option<Lack>,
}

/// What the page can do at one press.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
enum NextStep {
    Send,
    SendAgain,
    Undo,
    Offer,
    Compare,
    LeaveClub,
    CallTheClub,
    ChooseFile,
    Start,
    RestoreKey,
    SetUpMail,
}

impl Trouble {
    fn new(reason: String, hints: Vec<String>, advice: &[Advice]) -> Self {
        let details = advice.iter().flat_map(Advice::details).map(str::to_owned).collect();
        let next = advice.iter().flat_map(Advice::hints).find_map(next_step);
        Self { reason, hints, details, next, lack: advice.iter().find_map(Advice::lack).cloned() }
    }

    /// A note is news, so it is never left out.
    pub fn of_note(note: &Advice) -> Self {
        Self::new(worded_note(note), Vec::new(), std::slice::from_ref(note))
    }
}

/// Advice that only a command can follow is left out.
impl From<&Failure> for Trouble {
    fn from(Failure { reason, hints, .. }: &Failure) -> Self {
        let worded = hints.iter().filter_map(|it| it.worded(button)).filter(|it| !it.is_empty());
        Self::new(reason.clone(), worded.collect(), hints)
    }
}

pub fn worded_note(advice: &Advice) -> String {
    advice.worded(button).unwrap_or_else(|| advice.to_string())
}

fn next_step((hint, detail): (Hint, &str)) -> Option<NextStep> {
    Some(match hint {
        // With a detail, it is for a command, or for another player.
        _ if !detail.is_empty() => return None,
        Hint::Send => NextStep::Send,
        Hint::SendAgain => NextStep::SendAgain,
        Hint::Undo => NextStep::Undo,
        Hint::Offer | Hint::OfferTakeback => NextStep::Offer,
        Hint::Compare => NextStep::Compare,
        Hint::LeaveClub => NextStep::LeaveClub,
        Hint::Fetch => NextStep::CallTheClub,
        Hint::Receive => NextStep::ChooseFile,
        Hint::Start => NextStep::Start,
        Hint::RestoreKey => NextStep::RestoreKey,
        Hint::SetUpMail => NextStep::SetUpMail,
        _ => return None,
    })
}

fn button(hint: Hint, detail: &str) -> Option<String> {
    let words = |words: &str| Some(words.to_owned());
    let label = match hint {
        Hint::Send => "Send",
        Hint::SendAgain | Hint::SendFrom => "Send again",
        Hint::Receive | Hint::Join => "Choose a file",
        Hint::Settle => "Play on from this file",
        Hint::Undo => "Undo",
        Hint::Accept => "Accept",
        Hint::Decline => "Decline",
        Hint::Offer | Hint::OfferTakeback | Hint::Winner => "Offer or resign",
        Hint::Attach => "Files that go with them",
        Hint::ListStandingOrders => "Standing orders",
        Hint::Start => "Start a game",
        Hint::Forget => "Do not join",
        Hint::Verify => "Check a game",
        Hint::Compare => "Compare the versions",
        Hint::MakeKey => "Make it now",
        Hint::BackUpKey => "Back up my key",
        Hint::RestoreKey => "Use my 24 words",
        Hint::ExportCard => "Save my calling card",
        Hint::ImportCard if detail.is_empty() => "Replace the card",
        Hint::SetUpMail => "Set up mail",
        Hint::Seat if detail.ends_with("referee") => "Referee",
        Hint::Seat => "Add a player",
        Hint::OwnSeat => "Your seat",
        Hint::To if detail.is_empty() => "Who moves next",
        Hint::Purpose => "What it is for",
        Hint::InSecret => "In secret",
        Hint::Refill => "Refill",
        Hint::Fetch => "Try again",
        Hint::UseClub if detail.is_empty() => "Paste text",
        Hint::UseClub => "Use this club",
        Hint::LeaveClub => "Go on without the club",
        Hint::ListMoves => return words("The side panel"),
        Hint::ListRolls => return words("The story"),
        Hint::ListCards => return words("The table"),
        Hint::GiveAddress => return words("the address field under Send"),
        Hint::AnotherHome => return words("another browser"),
        Hint::ImportCard => return words("dropping it on the page,"),
        Hint::To => return Some(format!("event {detail}")),
        Hint::ListScenarios | Hint::Game | Hint::Typed => return None,
    };
    Some(format!("\u{201c}{label}\u{201d}"))
}
