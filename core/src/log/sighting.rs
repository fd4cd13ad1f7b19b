//! What can be checked of events that come after a gap.

use super::Log;
use super::precheck::Prechecked;
use crate::crypto::KeyCard;
use crate::format::{text, time};

/// How far two players' clocks may differ, in seconds.
const SKEW: i64 = 24 * 60 * 60;

impl Log {
    /// The `seq` of the last of these events that a seat or its deputy signed. `own` is a seat's
    /// card that the log may lack. An event does not name its game, so they count only if all are
    /// between this game's seats, and that one is no older than the log.
    #[doc(hidden)]
    pub fn last_signed_in(&self, lines: &[u8], own: Option<(&str, KeyCard)>) -> Option<usize> {
        let events = text::lines(lines).map(|line| Prechecked::new(line, &[]).ok());
        let mut events: Vec<_> = events.collect::<Option<_>>()?;
        let is_between_seats = |Prechecked { event, .. }: &Prechecked| {
            let mut names = event.members.next.iter().chain([&event.members.by]);
            names.all(|name| self.game.seat(name).is_some())
        };
        events.iter().all(is_between_seats).then_some(())?;
        let since = self.entries.last()?.time() - SKEW;
        events.iter_mut().rev().find_map(|event| {
            let seat = self.game.seat(&event.event.members.by)?;
            let card = seat.card.or(own.filter(|(name, _)| *name == seat.name).map(|it| it.1));
            let is_signed = card.is_some_and(|card| event.is_signed_by(&card))
                || seat.deputy().is_some_and(|deputy| event.take_as_deputys(&deputy.keys()));
            let members = &event.event.members;
            (is_signed && time::parse(&members.at)? >= since)
                .then(|| members.seq.try_into().ok())?
        })
    }
}
