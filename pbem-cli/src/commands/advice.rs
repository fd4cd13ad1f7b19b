//! A game's status in the terminal's words, with what to type next.

use pbem_client::records::MyGame;
use pbem_client::views::status::{self, Status, Unsent, state};
use pbem_core::Awaited;

use super::cards::unlock_advice;
use crate::console::typed;

pub fn advice(game: &MyGame) -> Vec<String> {
    let (played, seat) = (game.log.game(), &game.record.seat);
    if game.record.deputy.is_some() {
        return [vec![format!("This home is {seat}'s deputy.")], standing(game)].concat();
    }
    let is_asked = game.has_move()
        || played.next().is_none() && !game.owes_deck_key()
        || game.writes_aside() && game.own_slips().all(|it| it.kind != "unlock");
    let asked = if is_asked { unlock_advice(played, seat) } else { Vec::new() };
    let is_due = game.writes_aside() && game.own_slips().all(|slip| slip.orders().is_none());
    let orders = orders_advice(game).filter(|_| is_due || game.has_move() || game.is_referee());
    [standing(game), status::waits(played), status::slips(game), asked, Vec::from_iter(orders)]
        .concat()
}

fn orders_advice(game: &MyGame) -> Option<String> {
    let played = game.log.game();
    if game.is_referee() && game.slips().any(|slip| slip.orders().is_some()) {
        return Some(
            "At the deadline, `pbem rule close` passes the absent and reveals the rest.".to_owned(),
        );
    }
    let (round, due) =
        played.orders_due().filter(|_| played.is_open_table() && !played.has_ended())?;
    due.contains(&game.record.seat).then(|| {
        format!("Simultaneous orders for round {round} are being sealed: give yours with `pbem orders \"TEXT\"`.")
    })
}

fn standing(game: &MyGame) -> Vec<String> {
    let state = state(game.log.game());
    match Status::of(game) {
        Status::Fouled(foul) => vec![format!("The game is over: {foul}.")],
        Status::Behind(why) | Status::AwaitsClub(why) => [format!("Stopped: {}.", why.reason)]
            .into_iter()
            .chain(why.hints.iter().map(typed))
            .collect(),
        Status::Replaced => vec![format!("Your seat has passed to another key. {state}")],
        Status::Raced => vec!["A race awaits your ruling: `pbem send` settles it.".to_owned()],
        Status::ToMove => your_move(game),
        Status::ToSlip if game.is_joining() => {
            vec!["Everyone joins at once: `pbem send` signs you in.".to_owned()]
        }
        Status::ToSlip => {
            vec![state, "The others need a slip from you, and `pbem send` signs it.".to_owned()]
        }
        Status::Waiting if game.is_collecting() && game.log.game().awaited() != Awaited::Join => {
            vec!["You keep the move, to carry the others' slips when they come.".to_owned()]
        }
        Status::ToSend(Unsent::DeckKey) => {
            vec![state, "`pbem send` gives the others your key to the cards.".to_owned()]
        }
        Status::ToSend(_) => {
            vec![state, "You have signed events that the others lack: run `pbem send`.".to_owned()]
        }
        Status::Finished | Status::Waiting => vec![state],
    }
}

fn your_move(game: &MyGame) -> Vec<String> {
    let played = game.log.game();
    match played.awaited() {
        Awaited::Join if !game.is_joining() => vec!["Your move: `pbem send` seats those who have answered.".to_owned()],
        Awaited::Join if played.is_open_table() && played.seats().iter().filter(|seat| !seat.joined).count() == 1 => {
            vec!["Your move: `pbem send` signs you in. Before that you can `say`, `roll` or `seal`.".to_owned()]
        }
        Awaited::Join => vec!["Your move: `pbem send` signs you in. `pbem moves` shows whether you have orders to give first.".to_owned()],
        Awaited::Dice { .. } => vec!["Your move: you owe dice, and `pbem send` answers for them.".to_owned()],
        Awaited::Reply { by, terms } => {
            vec![format!("Your move: {by} offers {terms}. Run `pbem accept` or `pbem decline`, then `pbem send`.")]
        }
        Awaited::Reveals => vec![state(played), "Your move: `pbem send` reveals your secrets.".to_owned()],
        Awaited::Turn { prompt: Some(prompt) } => {
            vec![format!("Your move. {prompt}"), "`pbem moves` lists your orders, `pbem do` gives one, and `pbem send` ends your turn.".to_owned()]
        }
        _ if played.has_cards() => vec!["Your move: `pbem hand` shows your cards. You can `draw`, `play`, `say` or `roll`, and then `pbem send`.".to_owned()],
        _ => vec!["Your move: you can `say`, `roll`, `seal`, `reveal` or `offer`, and then `pbem send`.".to_owned()],
    }
}
