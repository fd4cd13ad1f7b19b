//! Who sits where.

use std::ops::Deref;

use pbem_ruleset::{SeatId, advice, prose};
use serde::{Deserialize, Serialize};

use crate::crypto::{DeputyCard, KeyCard};
use crate::format::body::{Join, Listed, Substitute};
use crate::{Hint, Refusal};

pub(crate) const REFEREE: &str = "referee";
const MOST_SEATS: usize = 16;

/// A player's or the referee's place at a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Seat {
    /// What events call it.
    pub name: String,
    /// Its side, or `referee`.
    pub side: String,
    /// The player's own spelling of his name.
    pub display: Option<String>,
    /// `None` until someone takes an open seat.
    pub card: Option<KeyCard>,
    /// Whether it has signed the start or a `join`.
    pub joined: bool,
    /// Whether it has resigned, or been ruled to forfeit.
    pub resigned: bool,
    /// The cards that substitutes replaced, each with the event that did so.
    pub former: Vec<(usize, KeyCard)>,
    /// Whether it is out by the referee's ruling.
    pub forfeited: bool,
    /// Each change of deputy, with the event that made it.
    deputies: Vec<(usize, Option<DeputyCard>)>,
}

impl Seat {
    /// Whether its side is `referee`.
    pub fn is_referee(&self) -> bool {
        self.side == REFEREE
    }

    /// The card that signed for this seat at event `seq`.
    pub fn card_at(&self, seq: usize) -> Option<KeyCard> {
        self.former.iter().find(|(until, _)| seq <= *until).map(|(_, card)| *card).or(self.card)
    }

    /// The keys that answer for its dice in place of its card.
    #[doc(hidden)]
    pub fn deputy(&self) -> Option<DeputyCard> {
        self.deputy_at(usize::MAX)
    }

    pub(crate) fn deputy_at(&self, seq: usize) -> Option<DeputyCard> {
        self.deputies[..self.deputies.partition_point(|(from, _)| *from < seq)].last()?.1
    }

    /// The keys that must answer an ask in event `seq`.
    pub(crate) fn dice_keys_at(&self, seq: usize) -> Option<KeyCard> {
        self.deputy_at(seq).map(|deputy| deputy.keys()).or(self.card_at(seq))
    }

    /// Whether the game waits for it to join.
    #[doc(hidden)]
    pub fn is_awaited(&self) -> bool {
        !self.joined && !self.resigned
    }

    pub(crate) fn is_playing(&self) -> bool {
        !self.is_referee() && !self.resigned
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Seats(Vec<Seat>);

impl Deref for Seats {
    type Target = [Seat];

    fn deref(&self) -> &[Seat] {
        &self.0
    }
}

impl Seats {
    pub fn new(listed: Vec<Listed>, creator: &str) -> Result<Self, Refusal> {
        if listed.len() > MOST_SEATS {
            return Err(Refusal::new(format!("a game has at most 16 seats, not {}", listed.len())));
        }
        let mut seats = Self(Vec::new());
        for Listed { name, side, card, display, .. } in listed {
            check_name("seat", &name)?;
            check_name("side", &side)?;
            if seats.named(&name).is_ok() {
                return Err(Refusal::new(format!("two seats are called {name}")));
            }
            if side == REFEREE && seats.referee().is_some() {
                return Err(Refusal::new("a game has at most one referee"));
            }
            card.iter().try_for_each(|card| seats.check_newcomer(card))?;
            seats.0.push(Seat {
                joined: name == creator,
                name,
                side,
                display,
                card,
                resigned: false,
                former: Vec::new(),
                forfeited: false,
                deputies: Vec::new(),
            });
        }
        if seats.playing_sides().len() < 2 {
            return Err(Refusal::new("a game needs at least two playing sides").hint(advice!(
                "Name an opponent with ",
                Hint::Seat.with("NAME"),
                ", or give sides with ",
                Hint::Seat.with("NAME:SIDE"),
                "."
            )));
        }
        Ok(seats)
    }

    pub fn check_newcomer(&self, card: &KeyCard) -> Result<(), Refusal> {
        card.check()?;
        match self.iter().find(|seat| seat.card.is_some_and(|held| held.sign == card.sign)) {
            Some(seat) => {
                Err(Refusal::new(format!("that key already holds the seat {}", seat.name))
                    .hint("Each seat needs its own key, so each player needs a home of his own."))
            }
            None => Ok(()),
        }
    }

    pub fn join(&mut self, seat: SeatId, join: Join) -> Result<(), Refusal> {
        match self[seat].card {
            Some(pinned) if pinned != join.card => {
                return Err(Refusal::new(format!(
                    "the seat {} is kept for another card",
                    self.name(seat)
                )));
            }
            Some(_) => {}
            None => self.check_newcomer(&join.card)?,
        }
        let seat = &mut self.0[seat];
        (seat.card, seat.joined) = (Some(join.card), true);
        seat.display = join.display.or(seat.display.take());
        Ok(())
    }

    pub fn replace(&mut self, seat: SeatId, substitute: Substitute, seq: usize) {
        let seat = &mut self.0[seat];
        seat.former.extend(seat.card.replace(substitute.card).map(|old| (seq, old)));
        seat.display = substitute.display;
        seat.deputies.push((seq, None));
    }

    pub fn appoint(
        &mut self,
        seat: SeatId,
        deputy: Option<DeputyCard>,
        seq: usize,
    ) -> Result<(), Refusal> {
        if let Some(deputy) = deputy {
            deputy.check()?;
            if self.iter().any(|seat| seat.card.is_some_and(|card| card.sign == deputy.sign)) {
                return Err(Refusal::new("a deputy cannot have a seat's own key"));
            }
        } else if self[seat].deputy().is_none() {
            return Err(Refusal::new(format!("{} has no deputy", self.name(seat))));
        }
        self.0[seat].deputies.push((seq, deputy));
        Ok(())
    }

    pub fn resign(&mut self, seat: SeatId, forfeit: bool) {
        (self.0[seat].resigned, self.0[seat].forfeited) = (true, forfeit);
    }

    pub fn name(&self, seat: SeatId) -> &str {
        &self[seat].name
    }

    pub fn names(&self, seats: &[SeatId]) -> Vec<String> {
        seats.iter().map(|&seat| self.name(seat).to_owned()).collect()
    }

    pub fn named(&self, name: &str) -> Result<SeatId, Refusal> {
        self.iter().position(|seat| seat.name == name).ok_or_else(|| {
            Refusal::new(format!("there is no seat called `{name:.64}`"))
                .hint(format!("The seats are {}.", prose::list(self.iter().map(|seat| &seat.name))))
        })
    }

    /// A seat that may be given the move.
    pub fn present(&self, name: &str) -> Result<SeatId, Refusal> {
        let seat = self.named(name)?;
        if self[seat].resigned {
            let how = if self[seat].forfeited { "forfeited" } else { "resigned" };
            Err(Refusal::new(format!("{name} has {how}")))
        } else {
            Ok(seat)
        }
    }

    pub fn referee(&self) -> Option<SeatId> {
        self.iter().position(Seat::is_referee)
    }

    pub fn next_to_join(&self) -> Option<SeatId> {
        self.iter().position(Seat::is_awaited)
    }

    pub fn playing(&self) -> impl Iterator<Item = SeatId> {
        (0..self.len()).filter(|&seat| self[seat].is_playing())
    }

    /// Every seat, going round the table from the one after `seat`, which comes last.
    pub fn round_from(&self, seat: SeatId) -> impl Iterator<Item = SeatId> + use<> {
        let count = self.len();
        (1..=count).map(move |step| (seat + step) % count)
    }

    /// The other playing seats, going round the table.
    pub fn others(&self, seat: SeatId) -> impl Iterator<Item = SeatId> {
        self.round_from(seat).filter(move |&other| other != seat && self[other].is_playing())
    }

    pub fn playing_sides(&self) -> Vec<&str> {
        let mut sides = Vec::new();
        for seat in self.iter().filter(|seat| seat.is_playing()) {
            if !sides.contains(&seat.side.as_str()) {
                sides.push(seat.side.as_str());
            }
        }
        sides
    }

    /// Who gives the orders of `seat`: itself, or the first team-mate left once it has resigned.
    pub fn stand_in(&self, seat: SeatId) -> SeatId {
        let mate = self.iter().position(|mate| mate.is_playing() && mate.side == self[seat].side);
        mate.filter(|_| self[seat].resigned).unwrap_or(seat)
    }

    /// The usual holders of a secret: the sealer's side, and the referee.
    pub fn confidants(&self, sealer: SeatId) -> Vec<SeatId> {
        let trusted =
            |seat: &Seat| seat.is_referee() || !seat.resigned && seat.side == self[sealer].side;
        (0..self.len()).filter(|&seat| trusted(&self[seat])).collect()
    }
}

fn check_name(what: &str, name: &str) -> Result<(), Refusal> {
    let allowed = |byte: u8| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
    if (1..=64).contains(&name.len()) && name.bytes().all(allowed) {
        return Ok(());
    }
    Err(Refusal::new(format!("`{name:.80}` cannot name a {what}"))
        .hint("Use up to 64 of the letters a to z, digits, `-` and `_`."))
}
