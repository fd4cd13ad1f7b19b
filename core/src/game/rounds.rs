//! Rounds of simultaneous orders. In format 1 they are a writer's custom, known only by their labels.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::{SeatId, Story, prose};
use serde::{Deserialize, Serialize};

use super::Game;
use crate::Refusal;
use crate::format::body::Purpose;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Rounds {
    pub closed: usize,
    /// The seats that have sealed for the open round, or been passed.
    pub done: BTreeSet<SeatId>,
}

pub(crate) fn orders_label(round: usize, seat: &str) -> String {
    format!("orders {round} ({seat})")
}

impl Game {
    /// The round of simultaneous orders that is being sealed, and the players yet to seal theirs.
    #[doc(hidden)]
    pub fn orders_due(&self) -> Option<(usize, Vec<String>)> {
        let due = self.seats_due();
        (due.len() < self.seats.playing().count())
            .then(|| (self.open_round(), self.seats.names(&due)))
    }

    /// The round that orders would now be sealed for.
    #[doc(hidden)]
    pub fn open_round(&self) -> usize {
        1 + match self.format {
            1 => self.rounds_by_player().into_values().min().unwrap_or(0),
            _ => self.rounds.closed,
        }
    }

    pub(crate) fn seats_due(&self) -> Vec<SeatId> {
        if self.format > 1 {
            return self.seats.playing().filter(|seat| !self.rounds.done.contains(seat)).collect();
        }
        let (counts, round) = (self.rounds_by_player(), self.open_round());
        counts.into_iter().filter(|(_, count)| *count < round).map(|(seat, _)| seat).collect()
    }

    pub(crate) fn round_of(&self, seal: usize) -> Option<usize> {
        let seal = &self.seals[seal];
        if self.format > 1 {
            return if let Purpose::Orders(round) = seal.purpose { Some(round) } else { None };
        }
        let round = seal.label.strip_prefix("orders ")?.split_once(' ')?.0.parse().ok()?;
        (seal.label == orders_label(round, self.seats.name(seal.by))).then_some(round)
    }

    /// The outstanding seals of rounds that are full, each under the seat that sealed it.
    pub(crate) fn orders_to_reveal(&self) -> impl Iterator<Item = usize> {
        let open = self.open_round();
        let own = move |seat| {
            self.seals.unruled_held_by(seat).filter(move |&seal| self.seals[seal].by == seat)
        };
        let sealed = (0..self.seats.len()).flat_map(own);
        sealed.filter(move |&seal| self.round_of(seal).is_some_and(|round| round < open))
    }

    /// The players who have yet to reveal their orders for a round that is full.
    #[doc(hidden)]
    pub fn reveals_due(&self) -> Vec<String> {
        let due: BTreeSet<_> = self.orders_to_reveal().map(|seal| self.seals[seal].by).collect();
        self.seats.names(&Vec::from_iter(due.into_iter().filter(|&it| self.seats[it].is_playing())))
    }

    fn rounds_by_player(&self) -> BTreeMap<SeatId, usize> {
        let mut counts: BTreeMap<_, _> = self.seats.playing().map(|seat| (seat, 0)).collect();
        for (seq, seal) in self.seals.iter() {
            let is_next = |count: &&mut usize| self.round_of(seq) == Some(**count + 1);
            counts.get_mut(&seal.by).filter(is_next).into_iter().for_each(|count| *count += 1);
        }
        counts
    }

    fn check_round(&self, round: usize) -> Result<(), Refusal> {
        let open = self.open_round();
        Err(Refusal::new(match round {
            _ if !self.is_open_table() => "enforced rules have no simultaneous orders".to_owned(),
            _ if !self.is_in_play() => "play is not under way".to_owned(),
            _ if round == open => return Ok(()),
            _ if (1..open).contains(&round) => format!("round {round} is closed"),
            _ => format!("the open round is {open}, not {round}"),
        }))
    }

    /// Notes that a seat has sealed its orders, or has been passed.
    pub(super) fn enter_round(&mut self, seat: SeatId, round: usize) -> Result<(), Refusal> {
        self.check_round(round)?;
        let name = self.seats.name(seat);
        if !self.seats[seat].is_playing() {
            return Err(Refusal::new(format!("{name} is not playing, and gives no orders")));
        }
        if !self.rounds.done.insert(seat) {
            return Err(Refusal::new(format!(
                "{name} has already sealed or been passed in round {round}"
            )));
        }
        Ok(())
    }

    pub(super) fn close_round(
        &mut self,
        by: SeatId,
        round: usize,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        self.check_nothing_open("no round is closed")?;
        self.check_round(round)?;
        if let due @ [_, ..] = &self.seats_due()[..] {
            let due = prose::list(self.seats.names(due));
            return Err(Refusal::new(format!("round {round} still lacks the orders of {due}")));
        }
        self.rounds = Rounds { closed: round, done: BTreeSet::new() };
        story.tell(|| format!("{} closes round {round}.", self.seats.name(by)));
        Ok(())
    }
}
