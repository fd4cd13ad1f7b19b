//! Hints as the page words them: by its buttons.

use pbem_core::{Advice, Hint};
use serde::Serialize;

use pbem_client::failure::Failure;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trouble {
    reason: String,
    hints: Vec<String>,
}

/// Advice that only a command can follow is left out.
impl From<&Failure> for Trouble {
    fn from(Failure { reason, hints, .. }: &Failure) -> Self {
        Self {
            reason: reason.clone(),
            hints: hints.iter().filter_map(|advice| advice.worded(button)).collect(),
        }
    }
}

/// A note is news, so it is never left out.
pub fn note(advice: &Advice) -> String {
    advice.worded(button).unwrap_or_else(|| advice.to_string())
}

fn button(hint: Hint, detail: &str) -> Option<String> {
    let label = match hint {
        Hint::Send => "Send",
        Hint::SendAgain | Hint::SendFrom => "Send again",
        Hint::Receive | Hint::Join => "Choose a file",
        Hint::Settle => "Play on from this file",
        Hint::Undo => "Undo",
        Hint::Redo => "Redo",
        Hint::Accept => "Accept",
        Hint::Decline => "Decline",
        Hint::OfferTakeback => "Offering a takeback",
        Hint::Offer | Hint::Winner => "Offer or resign",
        Hint::Attach => "Files that go with them",
        Hint::ListMoves => "The side panel",
        Hint::ListStandingOrders => "Standing orders",
        Hint::ListRolls => "The story",
        Hint::Start => "Start a game",
        Hint::Forget => "Withdraw",
        Hint::Show | Hint::Verify => "Check a game",
        Hint::MakeKey => "Make it now",
        Hint::BackUpKey => "Back up my key",
        Hint::RestoreKey => "Restore a key",
        Hint::ExportCard => "Download my card",
        Hint::ImportCard => "Replace the card",
        Hint::SetUpMail => "Set up mail",
        Hint::GiveAddress => "the address field under Send",
        Hint::AnotherHome => "another browser",
        Hint::Seat if detail.ends_with("referee") => "Referee",
        Hint::Seat => "Add a player",
        Hint::OwnSeat => "Your seat",
        Hint::To if !detail.is_empty() => return Some(format!("event {detail}")),
        Hint::To => "Who moves next",
        Hint::Purpose => "What it is for",
        Hint::InSecret => "In secret",
        Hint::Refill => "Refill",
        Hint::ListCards => "The table",
        Hint::Unlock => "Unlock",
        Hint::Fetch => "Try again",
        Hint::UseClub if detail.is_empty() => "Paste text",
        Hint::UseClub => "Use this club",
        Hint::LeaveClub => "Go on without the club",
        Hint::ListScenarios | Hint::Compare | Hint::Game | Hint::Typed => return None,
    };
    Some(label.to_owned())
}
