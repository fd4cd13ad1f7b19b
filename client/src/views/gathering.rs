//! What the seat with the move waits for from the others, where all act at once.

use pbem_core::{Awaited, Game, Kind, Seat, Slip};

use crate::records::MyGame;
use crate::text::list;

pub struct Gathering {
    /// The seat that it all goes to.
    by: String,
    /// Those who owe something.
    due: Vec<String>,
    /// A join, a seal of orders, or their reveal.
    kind: Kind,
    pub round: usize,
}

impl Gathering {
    pub fn of(game: &Game) -> Option<Self> {
        let by = game.next().filter(|_| game.collects_slips())?.to_owned();
        let seats = |owes: fn(&Seat) -> bool| {
            Vec::from_iter(game.seats().iter().filter(|it| owes(it)).map(|it| it.name.clone()))
        };
        let (kind, due) = match (game.reveals_due(), game.orders_due()) {
            _ if game.awaited() == Awaited::Join => (Kind::Join, seats(Seat::is_awaited)),
            (due, _) if !due.is_empty() => (Kind::Reveal, due),
            (_, Some((_, due))) => (Kind::Seal, due),
            _ => (Kind::Seal, seats(|it| !it.is_referee() && !it.resigned)),
        };
        (!due.is_empty()).then(|| Self { by, due, kind, round: game.open_round() })
    }

    /// The same, without what the player has to hand. `None` once he should pass that on.
    pub fn lacked_by(game: &MyGame) -> Option<Self> {
        let mut lacking = Self::of(game.log.game())?;
        let (kind, round) = (lacking.kind, lacking.round as u64);
        let fits = |slip: &Slip| slip.is(kind) && slip.orders().is_none_or(|it| it.0 == round);
        lacking.due.retain(|seat| !game.slips().any(|slip| slip.by == *seat && fits(slip)));
        let is_ready = lacking.due.is_empty() || game.slips().any(|slip| slip.is(Kind::Unlock));
        (!(game.has_move() && is_ready)).then_some(lacking)
    }

    pub fn wants_orders_of(&self, seat: &str) -> bool {
        self.kind == Kind::Seal && self.due.iter().any(|it| it == seat)
    }

    pub fn sentence(&self) -> String {
        let (due, Self { by, round, .. }) = (list(&self.due), self);
        match self.kind {
            Kind::Join => format!("Waiting for {due} to join."),
            Kind::Seal => format!("Waiting for {due} to send {by} orders for round {round}."),
            _ => format!("Waiting for {due} to reveal the orders that were sealed."),
        }
    }

    pub fn as_seen_by_a_sender(&self) -> String {
        let Self { by, round, .. } = self;
        match self.kind {
            Kind::Join => format!("Waiting for {by} to start the game, once everyone has joined."),
            Kind::Seal => {
                format!("Waiting for {by} to gather everyone's orders for round {round}.")
            }
            _ => format!("Waiting for {by} to gather and show everyone's orders."),
        }
    }
}
