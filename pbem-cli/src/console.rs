//! Printing. Everything printed may hold a stranger's text, so every line is made inert first.

use std::io::{ErrorKind, Write};
use std::sync::OnceLock;

use pbem_client::failure::{Exit, Failure};
use pbem_client::text::{inert, is_active};
use pbem_core::{Advice, Hint};
use serde::Serialize;

/// Prints one line of a result.
macro_rules! out {
    () => { out!("") };
    ($($text:tt)*) => { $crate::console::print(&mut std::io::stdout(), &format!($($text)*)) };
}

/// Prints one line of advice or warning.
macro_rules! note {
    ($($text:tt)*) => { $crate::console::print(&mut std::io::stderr(), &format!($($text)*)) };
}

/// Why something was not printed. A command carries on, so as not to stop half way, and then fails.
static UNWRITTEN: OnceLock<std::io::Error> = OnceLock::new();

/// A closed pipe only means that the reader has had enough.
pub fn check(written: std::io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        _ = UNWRITTEN.set(error);
    }
}

pub fn unwritten() -> Option<&'static std::io::Error> {
    check(std::io::stdout().flush());
    UNWRITTEN.get()
}

pub fn print(to: &mut dyn Write, line: &str) {
    check(writeln!(to, "{}", inert(line)));
}

pub fn print_lines(lines: &[String]) {
    let mut stdout = std::io::BufWriter::new(std::io::stdout().lock());
    lines.iter().for_each(|line| print(&mut stdout, line));
    check(stdout.flush());
}

pub fn print_json(value: &impl Serialize) {
    let json = serde_json::to_string(value).unwrap_or_default();
    let escape =
        |c: char| if is_active(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    check(writeln!(std::io::stdout(), "{}", json.chars().map(escape).collect::<String>()));
}

// The option of each command that a script may read. Clap would show a doc comment as its help.
#[derive(clap::Args, Clone, Copy)]
pub struct Form {
    /// Print as JSON
    #[arg(long)]
    pub json: bool,
}

impl Form {
    pub fn print(self, json: &impl Serialize, lines: &[String]) {
        if self.json { print_json(json) } else { print_lines(lines) }
    }
}

/// Prints a failure and its hints.
pub fn report(failure: &Failure) -> Exit {
    note!("error: {}", failure.reason);
    let (details, hints): (Vec<_>, _) =
        failure.hints.iter().partition(|it| it.details().next().is_some());
    hints.iter().chain(&details).for_each(|hint| note!("  {}", typed(hint)));
    failure.exit
}

/// Advice with each of its hints as what to type.
pub fn typed(advice: &Advice) -> String {
    advice.in_full(|hint, detail| format!("`{}`", format!("{} {detail}", command(hint)).trim()))
}

fn command(hint: Hint) -> &'static str {
    match hint {
        Hint::Send => "pbem send",
        Hint::SendAgain => "pbem send --again",
        Hint::Receive => "pbem receive",
        Hint::Settle => "pbem receive --settle",
        Hint::Undo => "pbem undo",
        Hint::Accept => "pbem accept",
        Hint::Decline => "pbem decline",
        Hint::Offer => "pbem offer",
        Hint::OfferTakeback => "pbem offer takeback",
        Hint::Attach => "pbem say --attach",
        Hint::ListMoves => "pbem moves",
        Hint::ListStandingOrders => "pbem orders",
        Hint::ListScenarios => "pbem scenarios",
        Hint::ListRolls => "pbem log --rolls",
        Hint::Start => "pbem new",
        Hint::Join => "pbem join",
        Hint::Forget => "pbem forget",
        Hint::Verify => "pbem verify",
        Hint::Compare => "pbem compare",
        Hint::MakeKey => "pbem key new",
        Hint::BackUpKey => "pbem key backup",
        Hint::RestoreKey => "pbem key restore",
        Hint::ExportCard => "pbem key export",
        Hint::ImportCard => "pbem key import",
        Hint::SetUpMail => "pbem mail setup",
        Hint::GiveAddress => "pbem mail address",
        Hint::AnotherHome => "PBEM_HOME=FOLDER",
        Hint::SendFrom => "pbem send --again --text --from",
        Hint::Game => "--game",
        Hint::Seat => "--seat",
        Hint::OwnSeat => "--me",
        Hint::To => "--to",
        Hint::Winner => "--winner",
        Hint::Purpose => "--for",
        Hint::InSecret => "--secret",
        Hint::Refill => "--refill",
        Hint::ListCards => "pbem hand",
        Hint::Fetch => "pbem fetch",
        Hint::UseClub => "pbem club use",
        Hint::LeaveClub => "pbem club leave",
        Hint::Typed => "",
    }
}
