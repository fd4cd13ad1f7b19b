//! Whose move it is, and what the player can do about it.

use pbem_core::{Awaited, Game, Slip, Viewer};
use serde_json::{Value, json};

use super::{cards, story};
use crate::failure::Failure;
use crate::records::MyGame;

/// One sentence, as anyone would put it.
pub fn state(game: &Game) -> String {
    let next = game.next().unwrap_or_default();
    let result = game.outcome().map(|outcome| format!(" {}", outcome.text)).unwrap_or_default();
    let clock = game.clock().map(|clock| match clock.turn {
        0 => format!(" ({})", clock.phase),
        turn => format!(" (turn {turn}, {})", clock.phase),
    });
    match game.awaited() {
        Awaited::Nothing if result.is_empty() => {
            "The game is over, with no result: a secret that it turned on was never revealed."
                .to_owned()
        }
        Awaited::Nothing => format!("The game is over.{result}"),
        Awaited::Join if game.joins_together() => {
            let awaited = game.seats().iter().filter(|seat| seat.is_awaited());
            format!(
                "Waiting for {} to join.",
                Vec::from_iter(awaited.map(|it| &*it.name)).join(", ")
            )
        }
        Awaited::Join => format!("Waiting for {next} to join."),
        Awaited::Dice { by, .. } => format!("Waiting for {next} to answer {by}'s ask for dice."),
        Awaited::Reply { by, terms } => {
            format!("{by} offers {terms}; waiting for {next} to reply.")
        }
        Awaited::Reveals => {
            format!("Play has ended.{result} Waiting for {next} to reveal what is still sealed.")
        }
        _ => format!("It is {next}'s move{}.", clock.unwrap_or_default()),
    }
}

/// What the game waits for besides the move: orders, reveals, shuffles and unlocks.
pub fn waits(game: &Game) -> Vec<String> {
    if game.format() < 2 || game.has_ended() {
        return Vec::new();
    }
    let orders = game.orders_due().filter(|(_, due)| !due.is_empty());
    let orders =
        orders.map(|(round, due)| format!("Round {round} lacks the orders of {}.", due.join(", ")));
    let reveals = Some(game.reveals_due().join(", ")).filter(|due| !due.is_empty());
    let reveals = reveals.map(|due| format!("The orders of {due} are yet to be revealed."));
    orders.into_iter().chain(reveals).chain(game.card_waits()).collect()
}

/// "bob's orders for round 2".
pub fn slip_name(slip: &Slip) -> String {
    match (slip.orders(), slip.kind.as_str()) {
        (Some((round, 0)), _) => format!("{}'s orders for round {round}", slip.by),
        (Some((round, _)), _) => format!("{}'s revised orders for round {round}", slip.by),
        (None, kind) => format!("{}'s {kind}", slip.by),
    }
}

/// The slips that the player holds, and that are not yet in the log.
pub fn slips(game: &MyGame) -> Vec<String> {
    let line = |slip: &Slip| match (slip.by == game.record.seat, slip.joiner()) {
        (true, _) => format!("Your slip is signed, and not yet in the log: {}.", slip_name(slip)),
        (_, Some(card)) => {
            format!("You hold a slip: {}, with the key \"{}\".", slip_name(slip), card.words())
        }
        _ => format!("You hold a slip: {}.", slip_name(slip)),
    };
    game.slips().map(line).collect()
}

/// Where a game stands for its player. The first that fits is the one.
pub enum Status<'a> {
    /// A foul secret has ended it.
    Fouled(&'a str),
    /// His log lacks something that has been sent.
    Behind(Failure),
    /// He owes dice, and has yet to hear whether his club has given them.
    AwaitsClub(Failure),
    /// His seat has passed to a substitute.
    Replaced,
    /// As referee, he has a race to settle.
    Raced,
    ToMove,
    /// The move is not his, but he owes a slip.
    ToSlip,
    /// He has signed something that the others lack.
    ToSend(Unsent),
    Finished,
    Waiting,
}

pub enum Unsent {
    Invitation,
    Dice,
    DeckKey,
    Turn,
}

impl<'a> Status<'a> {
    pub fn of(game: &'a MyGame) -> Self {
        match (&game.record.foul, game.check_whole()) {
            (Some(foul), _) => Self::Fouled(foul),
            (_, Err(failure)) => Self::Behind(failure),
            _ if game.record.replaced => Self::Replaced,
            _ if game.unsettled_race().is_some() => Self::Raced,
            _ if let Err(failure) = game.check_club_heard() => Self::AwaitsClub(failure),
            _ if game.has_move() && !game.is_collecting() => Self::ToMove,
            _ if game.owes_slip() => Self::ToSlip,
            _ if game.has_unsent() => Self::ToSend(match game.log.entries().len() {
                _ if game.record.has_unsent_slip => Unsent::Turn,
                1 => Unsent::Invitation,
                _ if game.log.entries().last().is_some_and(|it| it.kind == "publish") => {
                    Unsent::DeckKey
                }
                _ if game.since_last_turn() <= game.record.sent => Unsent::Dice,
                _ => Unsent::Turn,
            }),
            _ if game.owes_deck_key() => Self::ToSend(Unsent::DeckKey),
            _ if game.log.game().next().is_none() => Self::Finished,
            _ => Self::Waiting,
        }
    }
}

/// All that has happened since the player's last turn, with what only he may see of it.
pub fn news(game: &MyGame, viewer: &Viewer) -> Vec<String> {
    let since = game.since_last_turn();
    let mut lines = story::numbered(&game.log.entries()[since..]);
    let mut secrets = game.log.game().secrets(viewer);
    secrets.retain(|secret| {
        let shared = secret.shared.iter().map(|(_, at)| at);
        let changed =
            secret.rolled.iter().chain(shared).chain([&secret.seal]).any(|&seq| seq >= since);
        changed && secret.revealed.is_none() && (secret.text.is_some() || secret.spoilt)
    });
    if !secrets.is_empty() {
        lines.push("Secrets that you hold:".to_owned());
        lines.extend(secrets.iter().flat_map(story::secret));
    }
    let table = game.log.game().cards(viewer).filter(|_| !lines.is_empty());
    let own = table
        .iter()
        .flat_map(|it| &it.piles)
        .find(|it| it.owner.as_ref() == Some(&game.record.seat));
    let names = own.map(cards::names).filter(|names| !names.is_empty());
    lines.extend(names.map(|names| format!("Your hand: {}.", names.join(", "))));
    lines
}

pub fn json(game: &MyGame) -> Value {
    let played = game.log.game();
    json!({
        "name": game.name,
        "title": played.title(),
        "game": played.id(),
        "seat": game.record.seat,
        "events": game.log.entries().len(),
        "head": game.log.head(),
        "next": played.next(),
        "finished": played.next().is_none() || game.record.foul.is_some(),
        "your_move": game.has_move() && !game.is_collecting(),
        "slip_due": game.owes_slip(),
        "slips": Vec::from_iter(game.slips().map(|it| json!({"by": it.by, "kind": it.kind}))),
        "unsent": game.has_unsent(),
        "outcome": played.outcome(),
    })
}
