//! One of two copies of a game, from the place where they part.

use crate::crypto::{Hash, Hex};
use crate::format::body::Dropped;
use crate::game::Remark;
use crate::{Entry, Kind, Log, Seat};

#[derive(Clone, Copy)]
pub(super) struct Branch<'a> {
    log: &'a Log,
    at: usize,
}

impl<'a> Branch<'a> {
    /// `None` if one log has all of the other.
    pub fn both(a: &'a Log, b: &'a Log) -> Option<[Self; 2]> {
        let at = a.entries().iter().zip(b.entries()).position(|(a, b)| a.id != b.id)?;
        Some([a, b].map(|log| Self { log, at }))
    }

    fn events(self) -> &'a [Entry] {
        &self.log.entries()[self.at..]
    }

    pub fn first(self) -> &'a Entry {
        &self.events()[0]
    }

    pub fn place(self, id: Hash) -> Option<usize> {
        self.events().iter().find(|entry| entry.id == id).map(|entry| entry.seq)
    }

    pub fn signing_key(self, seat: &str, seq: usize) -> Option<Hex<32>> {
        Some(self.log.game().seat(seat)?.card_at(seq)?.sign)
    }

    /// The referee is not among them: it is by signing on both branches that he settles a race.
    pub fn players(self) -> impl Iterator<Item = &'a str> {
        let seats = self.log.game().seats().iter();
        seats.filter(|seat| !seat.is_referee()).map(|seat| seat.name.as_str())
    }

    /// Whether it starts with a player's event, and not the referee's.
    pub fn is_players(self) -> bool {
        !self.log.game().seat(&self.first().by).is_some_and(Seat::is_referee)
    }

    pub fn has(self, kind: &str) -> bool {
        self.events().iter().any(|entry| entry.counts_as(kind))
    }

    /// The event that ended play, if it is on this branch.
    fn end(self) -> Option<&'a Entry> {
        self.events().get(self.log.game().ended?.checked_sub(self.at)?)
    }

    pub fn dropped(self) -> Dropped {
        self.log.dropped_from(self.at)
    }

    /// The rulings on this branch that drop another from where it starts, each with its `seq`.
    fn settlements(self) -> impl Iterator<Item = (usize, &'a Dropped)> {
        self.log.game().remarks().iter().filter_map(move |remark| match remark {
            Remark::Dropped { at, branch } if branch.from == self.at => Some((*at, branch)),
            _ => None,
        })
    }

    pub fn settlement(self) -> Option<(usize, &'a Dropped)> {
        self.settlements().last()
    }

    /// What this branch has at stake that the referee did not know of when he dropped it.
    pub fn left_out_of(self, ruling: &Dropped) -> Vec<&'static str> {
        let kinds = Dropped::KINDS.into_iter().filter(|kind| self.has(kind) && !ruling.lists(kind));
        kinds.chain(self.ended_after(ruling).map(|_| "end of play")).collect()
    }

    /// `holds` has no word for the end of play, so the ruling's head must show it.
    fn ended_after(self, ruling: &Dropped) -> Option<&'a Entry> {
        self.end().filter(|end| self.place(ruling.head).is_some_and(|head| head < end.seq))
    }

    /// The events of `seat` that are hardest to excuse: its first, its first ask, and one that ended
    /// play. The answer to an ask that both branches share is no decision, and is the same on each.
    /// Nor is anything that a deputy signed.
    pub fn decisions(self, seat: &str) -> Vec<&'a Entry> {
        let first_ask = self.events().iter().position(|entry| entry.kind == Kind::Ask);
        let is_owed = |entry: &Entry| {
            entry.kind == Kind::Dice && first_ask.is_none_or(|ask| entry.seq < self.at + ask)
        };
        let mut own = self
            .events()
            .iter()
            .filter(|entry| entry.by == seat && !entry.by_deputy && !is_owed(entry));
        let end = self.end().filter(|end| end.by == seat && end.kind != Kind::Dice);
        [own.clone().next(), own.find(|entry| entry.kind == Kind::Ask), end]
            .into_iter()
            .flatten()
            .collect()
    }

    /// Whether a ruling here, before event `seq`, frees a seat from its `event` on the other branch.
    /// It does not if the referee was kept from knowing that the event asked for dice or ended play.
    pub fn frees(self, seq: usize, other: Self, event: &Entry) -> bool {
        self.settlements().take_while(|(at, _)| *at < seq).any(|(_, ruling)| {
            (event.kind != Kind::Ask || ruling.lists("ask"))
                && other.ended_after(ruling).is_none_or(|end| end.seq != event.seq)
        })
    }
}

impl Dropped {
    fn lists(&self, kind: &str) -> bool {
        self.holds.iter().any(|held| held == kind)
    }
}
