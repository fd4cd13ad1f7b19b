//! Whose move it is, and what the player can do about it.

use pbem_core::{Advice, Awaited, Game, Hint, Kind, Slip, Viewer, advice};
use serde::Serialize;
use serde_json::{Value, json};

use super::gathering::Gathering;
use super::{cards, story};
use crate::records::MyGame;
use crate::text::list;

/// One sentence, as anyone would put it.
pub fn state(game: &Game) -> String {
    let next = game.next().unwrap_or_default();
    let result = game.outcome().map(|outcome| format!(" {}", outcome.text)).unwrap_or_default();
    let clock = game.clock().map(|clock| match clock.turn {
        0 => format!(" ({})", clock.phase),
        turn => format!(" (turn {turn}, {})", clock.phase),
    });
    let state = match game.awaited() {
        Awaited::Nothing if result.is_empty() => {
            "The game is over, with no result: a secret that it turned on was never revealed."
                .to_owned()
        }
        Awaited::Nothing => format!("The game is over.{result}"),
        _ if let Some(gathering) = Gathering::of(game) => gathering.sentence(),
        Awaited::Join => format!("Waiting for {next} to join."),
        Awaited::Dice { by, .. } => format!("Waiting for {next} to roll the dice for {by}."),
        Awaited::Reply { by, terms } => {
            format!("{by} offers {terms}; waiting for {next} to reply.")
        }
        Awaited::Reveals => {
            format!("Play has ended.{result} Waiting for {next} to reveal what is still sealed.")
        }
        _ => format!("It is {next}'s move{}.", clock.unwrap_or_default()),
    };
    game.names().spell(&state)
}

/// The title and the state, with which a mail opens.
pub fn opening(game: &Game) -> String {
    format!("\"{:.200}\": {}", game.title(), state(game))
}

/// What the game waits for besides the move: orders, reveals, shuffles and unlocks.
pub fn waits(game: &Game) -> Vec<String> {
    if game.format() < 2 || game.has_ended() {
        return Vec::new();
    }
    // While they are being gathered, the state itself says so.
    let is_told = Gathering::of(game).is_some();
    let orders = game.orders_due().filter(|(_, due)| !due.is_empty() && !is_told);
    let orders =
        orders.map(|(round, due)| format!("Round {round} lacks the orders of {}.", list(due)));
    let reveals = Some(game.reveals_due()).filter(|due| !due.is_empty() && !is_told);
    let reveals = reveals.map(|due| format!("The orders of {} are yet to be revealed.", list(due)));
    game.names().spell_all(orders.into_iter().chain(reveals).chain(game.card_waits()).collect())
}

/// "orders for round 2".
pub fn slip_contents(slip: &Slip) -> String {
    match slip.orders() {
        Some((round, 0)) => format!("orders for round {round}"),
        Some((round, _)) => format!("revised orders for round {round}"),
        None if slip.is(Kind::Join) => "answer to the invitation".to_owned(),
        None if slip.is(Kind::Reveal) => "revealed orders".to_owned(),
        None => "unlocking of cards".to_owned(),
    }
}

/// The slips that the player holds, and that are not yet in the log.
pub fn slips(game: &MyGame) -> Vec<String> {
    let played = game.log.game();
    let referee = played.seats().iter().find(|seat| seat.is_referee()).map(|seat| &*seat.name);
    let line = |slip: &Slip| {
        let (by, contents) = (&slip.by, slip_contents(slip));
        let carrier = slip.orders().and(referee).or(played.next())?;
        match (*by == game.record.seat, slip.joiner().map(|card| card.words())) {
            (true, Some(_)) => None,
            (true, None) => {
                Some(format!("It is for {carrier} to add your {contents} to the game."))
            }
            (false, Some(words)) => Some(format!(
                "Received: {by}'s {contents}. To be sure who sent it, compare these check words by phone: \"{words}\"."
            )),
            (false, None) => Some(format!("Received: {by}'s {contents}.")),
        }
    };
    played.names().spell_all(game.slips().filter_map(line).collect())
}

/// Where a game stands for its player, for the terminal and the page alike.
pub struct Status {
    pub mood: Mood,
    pub headline: String,
    /// What more there is to know, and what to do next.
    pub steps: Vec<Advice>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Mood {
    /// He has something to decide or to sign.
    Mine,
    /// He has signed something that the others lack.
    Unsent,
    Waiting,
    Over,
}

impl Status {
    pub fn of(game: &MyGame) -> Self {
        let status = Self::first_that_fits(game);
        Self { headline: game.log.game().names().spell(&status.headline), ..status }
    }

    fn first_that_fits(game: &MyGame) -> Self {
        let played = game.log.game();
        let next = played.next().unwrap_or_default();
        let state = match played.awaited() {
            Awaited::Dice { by, .. } if by == game.record.seat => {
                format!("Waiting for {next} to roll your dice.")
            }
            _ => state(played),
        };
        let lacking = Gathering::lacked_by(game);
        if let Some(foul) = &game.record.foul {
            Self::new(Mood::Over, format!("The game is over: {foul}."), [])
        } else if let Err(why) = game.check_whole() {
            let how = if game.is_doubted() { "may be" } else { "is" };
            let headline = format!("Your copy {how} older than one that has been sent");
            let steps = [vec!["You cannot move in it yet.".into()], why.hints].concat();
            Self::new(Mood::Waiting, headline, steps)
        } else if game.record.replaced {
            Self::new(Mood::Over, "Your seat has passed to a substitute.", [state.into()])
        } else if game.unsettled_race().is_some() {
            Self::new(Mood::Mine, "Two versions of the game await your ruling", next_steps(game))
        } else if let Err(why) = game.check_club_heard() {
            let steps = [vec!["It may have rolled them already.".into()], why.hints].concat();
            Self::new(Mood::Waiting, "The dice wait for your club", steps)
        } else if game.has_move() && played.has_ended() {
            let result = played.outcome().map_or("Play has ended.".to_owned(), |it| it.text);
            let headline = format!("{result} Your secrets are yet to be revealed");
            Self::new(Mood::Mine, headline, next_steps(game))
        } else if game.has_move() && lacking.is_none() || game.owes_slip() && game.is_joining() {
            Self::new(Mood::Mine, "Your move", next_steps(game))
        } else if game.owes_slip() {
            let what = match played.reveals_due().contains(&game.record.seat) {
                true => "reveal your orders",
                false => "unlock cards",
            };
            let step = advice!(Hint::Send, format!(" does that, for {next} to play on."));
            Self::new(Mood::Mine, format!("The others are waiting for you to {what}"), [step])
        } else if game.has_unsent() && !has_published(game) {
            Self::unsent(game, state)
        } else if game.has_unsent() || game.owes_deck_key() {
            let step =
                advice!(Hint::Send, " lets the others see and check the cards that you held.");
            Self::new(Mood::Unsent, format!("{state} Show the others your cards"), [step])
        } else if let Some(lacking) = lacking {
            Self::gathering(game, &lacking)
        } else if is_asked_to_unlock(game) {
            Self::new(Mood::Waiting, format!("{state} You are asked to unlock cards."), [])
        } else {
            Self::new(if played.next().is_some() { Mood::Waiting } else { Mood::Over }, state, [])
        }
    }

    /// Only he who gathers can know who has yet to send.
    fn gathering(game: &MyGame, lacking: &Gathering) -> Self {
        if lacking.wants_orders_of(&game.record.seat) && game.may_write_slips() {
            Self::new(Mood::Mine, format!("Your orders for round {} are due", lacking.round), [])
        } else if game.has_move() {
            let early =
                advice!(Hint::Send, " passes on what has come so far, if you need not wait.");
            let early = game.slips().any(|slip| slip.orders().is_none()).then_some(early);
            Self::new(Mood::Waiting, lacking.sentence(), Vec::from_iter(early))
        } else if game.own_slips().next().is_some() {
            Self::new(
                Mood::Waiting,
                format!("You have done your part. {}", lacking.as_seen_by_a_sender()),
                [],
            )
        } else {
            Self::new(Mood::Waiting, state(game.log.game()), [])
        }
    }

    fn new(mood: Mood, headline: impl Into<String>, steps: impl Into<Vec<Advice>>) -> Self {
        Self { mood, headline: headline.into(), steps: steps.into() }
    }

    fn unsent(game: &MyGame, state: String) -> Self {
        let (headline, what) = match game.log.entries() {
            [_] if !game.record.has_unsent_slip => ("Send the invitation", "the invitation"),
            _ if !game.record.has_unsent_slip && game.since_last_turn() <= game.record.sent => {
                ("The dice are rolled, but not yet sent", "the dice that your computer has rolled")
            }
            _ => ("Your turn is ready, but not yet sent", "your turn"),
        };
        let send = advice!("Use ", Hint::Send, format!(" to give the others {what}."));
        Self::new(Mood::Unsent, headline, [state.into(), send])
    }
}

fn is_asked_to_unlock(game: &MyGame) -> bool {
    game.log.game().has_cards()
        && game.may_write_slips()
        && game.own_slips().all(|slip| !slip.is(Kind::Unlock))
        && !game.log.game().unlocks_asked(&game.record.seat).is_empty()
}

fn has_published(game: &MyGame) -> bool {
    !game.record.has_unsent_slip
        && game.log.entries().last().is_some_and(|it| it.kind == Kind::Publish)
}

/// What the player's next send is for, if it is not a turn of play.
pub fn duty(game: &MyGame) -> Option<&'static str> {
    match game.log.game().awaited() {
        _ if game.unsettled_race().is_some() => Some("tell the players which version stands"),
        Awaited::Reveals if game.has_move() => Some("show them to the others and finish the game"),
        _ if game.is_joining() => Some("tell the others that you have joined"),
        Awaited::Join => Some("seat those who have answered"),
        _ if game.owes_slip() => Some("let them play on"),
        _ => None,
    }
}

/// For a player who has something to decide or to sign.
fn next_steps(game: &MyGame) -> Vec<Advice> {
    let (played, typed) = (game.log.game(), |words| Hint::Typed.with(words));
    let speak = advice!(typed("say"), ", ", typed("roll"));
    if let Some(duty) = duty(game) {
        let mut steps = vec![advice!("Use ", Hint::Send, format!(" to {duty}."))];
        let is_last = played.seats().iter().filter(|seat| !seat.joined).count() == 1;
        if game.is_joining() {
            steps.push(match game.has_move() {
                false => "Everyone joins at once.".into(),
                true if played.is_open_table() && is_last => {
                    advice!("Before that you can ", speak, " or ", typed("seal"), ".")
                }
                true => advice!(Hint::ListMoves, " shows whether you have orders to give first."),
            });
        }
        return steps;
    }
    let then_send = advice!(", and then ", Hint::Send, ".");
    let step = match played.awaited() {
        Awaited::Dice { .. } => {
            advice!("It is for you to roll the dice, and ", Hint::Send, " does that.")
        }
        Awaited::Reply { by, terms } => {
            let reply = advice!(Hint::Accept, " or ", Hint::Decline);
            advice!(format!("{by} offers {terms}. Use "), reply, then_send)
        }
        Awaited::Turn { prompt: Some(prompt) } => {
            let orders = advice!(Hint::ListMoves, " lists your orders, ", typed("pbem do"));
            let step = advice!(orders, " gives one, and ", Hint::Send, " ends your turn.");
            return vec![prompt.into(), step];
        }
        _ if played.has_cards() => {
            let tools = advice!(speak, ", ", typed("draw"), " or ", typed("play"));
            advice!(Hint::ListCards, " shows your cards. You can ", tools, then_send)
        }
        _ => {
            let more = advice!(typed("seal"), ", ", typed("reveal"), " or ", typed("offer"));
            advice!("You can ", speak, ", ", more, then_send)
        }
    };
    vec![step]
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
