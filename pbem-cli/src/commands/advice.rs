//! A game's status in the terminal's words, with what to type next.

use pbem_client::records::MyGame;
use pbem_client::views::gathering::Gathering;
use pbem_client::views::status::{self, Status};
use pbem_core::Kind;

use super::cards::unlock_advice;
use crate::console::typed;

pub fn advice(game: &MyGame) -> Vec<String> {
    let (played, seat) = (game.log.game(), &game.record.seat);
    if game.record.deputy.is_some() {
        return [
            vec![format!("This computer only rolls dice for {seat}, as the deputy.")],
            standing(game),
        ]
        .concat();
    }
    let is_asked = game.has_move()
        || played.next().is_none() && !game.owes_deck_key()
        || game.may_write_slips() && game.own_slips().all(|it| !it.is(Kind::Unlock));
    let asked = if is_asked { unlock_advice(played, seat) } else { Vec::new() };
    let is_due = game.may_write_slips() && game.own_slips().all(|slip| slip.orders().is_none());
    let orders = orders_advice(game).filter(|_| is_due || game.has_move() || game.is_referee());
    let waits = [status::waits(played), status::slips(game)].concat();
    played.names().spell_all([standing(game), waits, asked, Vec::from_iter(orders)].concat())
}

fn orders_advice(game: &MyGame) -> Option<String> {
    let played = game.log.game();
    if game.is_referee() && game.slips().any(|slip| slip.orders().is_some()) {
        return Some(
            "At the deadline, `pbem rule close` passes the absent and reveals the rest.".to_owned(),
        );
    }
    let (round, seat) = (played.open_round(), &game.record.seat);
    let due = played.orders_due().filter(|_| played.is_open_table() && !played.has_ended());
    let is_wanted = Gathering::of(played).is_some_and(|it| it.wants_orders_of(seat));
    (is_wanted || due.is_some_and(|(_, due)| due.contains(seat))).then(|| {
        format!("Simultaneous orders for round {round} are being sealed: give yours with `pbem orders \"TEXT\"`.")
    })
}

fn standing(game: &MyGame) -> Vec<String> {
    let Status { headline, steps, .. } = Status::of(game);
    let headline = format!("{}.", headline.trim_end_matches('.'));
    [headline].into_iter().chain(steps.iter().map(typed)).collect()
}
