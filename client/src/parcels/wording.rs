//! What a turn's mail says: its subject, and the words of its body.

use pbem_core::{Awaited, Game, Log, Replay};

use super::link;
use crate::failure::Result;
use crate::records::{Home, MyGame};
use crate::text::inert;
use crate::views::gathering::Gathering;
use crate::views::{clock, position, status, story};

/// Opens every subject, so that `fetch` finds replies too.
pub const TAG: &str = "[pbem]";
/// Gmail clips a body near 102 KB.
const LONGEST_ACCOUNT: usize = 40_000;

pub fn unjoined(game: &Game) -> Vec<&str> {
    game.seats()
        .iter()
        .filter(|seat| seat.is_awaited() && !game.has_ended())
        .map(|seat| seat.name.as_str())
        .collect()
}

/// What changes is in brackets at the front, which mail programs ignore when they thread by subject.
pub fn subject(game: &Game) -> String {
    let next = inert(&game.names().spell(game.next().unwrap_or_default())).replace("=?", "= ?");
    let whose = match game.awaited() {
        Awaited::Nothing => "game over".to_owned(),
        Awaited::Join if game.joins_together() => "all to join".to_owned(),
        Awaited::Join => format!("{next} to join"),
        _ if Gathering::of(game).is_some() => format!("orders to {next}"),
        Awaited::Dice { .. } => format!("{next} to roll"),
        Awaited::Reply { .. } => format!("{next} to reply"),
        _ => format!("{next} to move"),
    };
    // A title that spelled an encoded word would be decoded by the reader, line breaks and all.
    format!("{TAG} [{whose}] {:.120}", inert(game.title()).replace("=?", "= ?"))
}

pub fn words(
    home: &Home,
    game: &MyGame,
    from: usize,
    is_again: bool,
    file: &str,
    notes: &[String],
) -> Result<String> {
    let page = home.host().page_address();
    let played = game.log.game();
    let mut lines = vec![status::opening(played)];
    let waiting = unjoined(played);
    lines.extend(game.own_slips().map(|slip| {
        format!("This mail has {}'s {}.", game.typed_name(), status::slip_contents(slip))
    }));
    lines.extend(status::waits(played));
    if !waiting.is_empty() && game.own_slips().next().is_none() {
        lines.extend(invitation(played, game.typed_name(), &waiting, file, page.as_deref()));
        lines.extend(crate::views::position::module_needed(played));
    }
    lines.extend(clock::allowed(played));
    if let Some(page) = &page {
        let from = if waiting.is_empty() && !is_again { from } else { 0 };
        let too_long = || format!("This is too long for a link. Give the attached file to {page}");
        lines.extend([String::new(), link::write(page, game, from).unwrap_or_else(too_long)]);
    }
    lines.extend([String::new(), "What happened:".to_owned()]);
    lines.extend(account(&game.log, from)?);
    lines.extend(notes.iter().flat_map(|note| [String::new(), note.clone()]));
    lines.extend([
        String::new(),
        "Players: save the attachment, open pbem, and choose that file or drop it on the page."
            .to_owned(),
        format!("In a terminal, run `pbem fetch` or `pbem receive {file}`."),
        "That checks every move and roll. The words in this mail are only a summary.".to_owned(),
    ]);
    Ok(lines.iter().map(|line| inert(line) + "\n").collect())
}

fn invitation(
    game: &Game,
    sender: &str,
    waiting: &[&str],
    file: &str,
    page: Option<&str>,
) -> Vec<String> {
    let seat = if let [only] = waiting { only } else { "YOURSEAT" };
    let source = match (page, option_env!("PBEM_DOWNLOAD")) {
        (Some(page), _) => format!("Open {page} in a browser. There is nothing to install"),
        (None, Some(address)) => format!("Get pbem from {address} and double-click it"),
        (None, None) => format!("Get pbem: ask {sender} for a copy, and double-click it"),
    };
    let when = match game.joins_together() {
        true => "Everyone joins at once. Join now",
        false => "Seats join in order. When the subject names you",
    };
    let text = format!(
        "
For {}: you are invited to a wargame by email.

It is played with pbem, a free program that rolls dice nobody can rig and
keeps secrets nobody can read. It needs no account and no server.

  1. {source}.
  2. Save the attached file, and choose it on the page or drop it there. If you
     give it this whole mail instead, pbem also learns everyone's address.
  3. {when}, press Send, and reply to
     all with the file that it gives you attached.

If you prefer a terminal:
  pbem join {file} --me {seat}
  pbem send
After that, `pbem status` always says what to do next.
",
        game.names().spell(&waiting.join(", "))
    );
    let seats = ["The players, with check words to compare by phone:".to_owned()];
    let about = position::heading(game).into_iter().chain(seats).chain(position::seats(game));
    text.split('\n').map(str::to_owned).chain(about).collect()
}

pub fn account(log: &Log, from: usize) -> Result<Vec<String>> {
    // A stored game keeps the words only for what followed the player's last turn.
    let mut lines = match log.entries()[from].lines.is_empty() {
        true => {
            let told = Replay::default().telling_from(from).read(log.text().as_bytes())?;
            story::numbered(&told.entries()[from..])
        }
        false => story::numbered(&log.entries()[from..]),
    };
    let mut length = 0;
    let too_long = lines.iter().position(|line| {
        length += line.len();
        length > LONGEST_ACCOUNT
    });
    if let Some(at) = too_long {
        lines.truncate(at);
        lines.push("  The rest is too long for a mail: pbem shows it all.".to_owned());
    }
    Ok(lines)
}
