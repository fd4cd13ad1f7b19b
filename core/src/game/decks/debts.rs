//! Who should give which unlock, and which of those a program gives without asking its player.
//! All of it is a writer's custom.

use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::SeatId;

use super::layout::{Came, Lying, Order, Shift, Way};
use crate::game::Game;

#[derive(Clone)]
pub(crate) struct Debt {
    pub card: usize,
    pub debtor: SeatId,
    /// Whose unlock it is.
    pub of: SeatId,
    /// The seat that it is to be sealed for, if it is not to be public.
    pub sealed_for: Option<SeatId>,
    /// The event that dealt the card to where it lies.
    pub dealt: usize,
    /// Whether the debtor ordered that.
    pub is_own_order: bool,
    /// Whether he holds it back until the others have agreed to his order.
    pub is_last: bool,
    pub is_refused: bool,
    /// Why it needs his leave, if it does.
    pub(super) doubt: Option<Doubt>,
    /// If the card was drawn, how many have been in that turn, for the same eyes.
    pub(super) drawn: Option<usize>,
    pub(super) from: String,
    pub(super) to: String,
    pub(super) is_up: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    NoDraw,
    NoUsualDraw,
    /// The usual draw, which it passes.
    TooMany(usize),
    /// One who has meddled with the card.
    Meddled(SeatId),
    /// The cards that were played face down are not all shown.
    OneSided,
}

impl Debt {
    /// Whether it needs no leave of the debtor's.
    pub fn is_usual(&self) -> bool {
        self.doubt.is_none() && !self.is_last && !self.is_refused
    }
}

/// What many cards of one deal have in common, by the seat that is to unlock them and that deal.
#[derive(Default)]
struct Known {
    drawn: BTreeMap<(SeatId, usize, String, Option<SeatId>), usize>,
    is_shown: BTreeMap<(SeatId, usize), bool>,
}

impl Game {
    pub(crate) fn debts(&self) -> Vec<Debt> {
        let piles = self.decks.layout.piles.iter().filter(|_| !self.has_ended());
        let lying = piles.flat_map(|(name, pile)| pile.cards.iter().map(move |it| (name, it)));
        let known = &mut Known::default();
        lying.flat_map(|(pile, it)| self.debts_on(pile, it, known)).collect()
    }

    fn debts_on(&self, pile: &str, lying: &Lying, known: &mut Known) -> Vec<Debt> {
        let &Lying { card, is_up, ref came, .. } = lying;
        let (Some(came), keeper) = (came, self.decks.keeper(card)) else { return Vec::new() };
        let has_it = |seat: &SeatId| self.decks.has_last_unlock(card, *seat);
        let giver =
            self.holder_of(&came.from).filter(has_it).filter(|&it| self.seats[it].is_playing());
        let reader = self.holder_of(pile).filter(|holder| !is_up && !has_it(holder));
        let sealed =
            keeper.filter(|keeper| reader.is_some() && self.decks.lacking(card).contains(keeper));
        let public = self.owing(pile, card, is_up).into_iter().map(|of| (of, None));
        let debt = |(of, sealed_for)| {
            let debtor = giver.filter(|_| Some(of) == keeper).unwrap_or(of);
            let drawn = self.drawn(debtor, pile, is_up, came, known);
            Debt {
                card,
                debtor,
                of,
                sealed_for,
                dealt: came.at,
                is_own_order: debtor == came.by,
                is_last: false,
                is_refused: self.decks.consent.has_refused(debtor, card, came.at),
                doubt: self.doubt(debtor, pile, came, drawn, known),
                drawn,
                from: came.from.clone(),
                to: pile.to_owned(),
                is_up,
            }
        };
        let mut debts: Vec<_> = public.chain(sealed.map(|of| (of, reader))).map(debt).collect();
        // Otherwise the other could look at the card, and then refuse to turn it up.
        let waits = is_up
            && !matches!(came.way, Way::Shown(_))
            && debts.iter().any(|it| !it.is_own_order && !it.is_usual());
        debts.iter_mut().for_each(|it| it.is_last = waits && it.is_own_order);
        debts
    }

    fn doubt(
        &self,
        debtor: SeatId,
        pile: &str,
        came: &Came,
        drawn: Option<usize>,
        known: &mut Known,
    ) -> Option<Doubt> {
        let allowance = self.decks.consent.allowance(debtor, &came.from);
        let is_accepted = allowance
            .is_some_and(|it| drawn.is_some() && it.count > 0 && it.at > came.meddling.last);
        let meddler = (0..self.seats.len()).find(|&it| it != debtor && came.meddling.has(it));
        if let Some(meddler) = meddler.filter(|_| !is_accepted) {
            return Some(Doubt::Meddled(meddler));
        }
        let usual = allowance.map(|it| it.count).or_else(|| self.pack.decks.get(&came.from)?.draw);
        match (came.way, usual) {
            _ if debtor == came.by => None,
            (Way::Drawn, _) if self.is_moving_over(came.at, &came.from) => None,
            (Way::Drawn, Some(usual)) => (drawn > Some(usual)).then_some(Doubt::TooMany(usual)),
            (Way::Drawn, None) => Some(Doubt::NoUsualDraw),
            (Way::Shown(_), _) => {
                let is_shown = known.is_shown.entry((debtor, came.at));
                (!*is_shown.or_insert_with(|| self.is_shown_to(debtor, pile, came)))
                    .then_some(Doubt::OneSided)
            }
            (Way::Picked, _) => Some(Doubt::NoDraw),
        }
    }

    /// How many cards the others have dealt from the same pile, to the same eyes, between two of the
    /// debtor's turns. One that is turned up counts against whoever ordered that.
    fn drawn(
        &self,
        debtor: SeatId,
        pile: &str,
        is_up: bool,
        came: &Came,
        known: &mut Known,
    ) -> Option<usize> {
        (came.way == Way::Drawn).then_some(())?;
        let eyes = |by, to: &str, is_up| if is_up { Some(by) } else { self.holder_of(to) };
        let (turn, reader) =
            (self.decks.consent.turn_around(debtor, came.at), eyes(came.by, pile, is_up));
        let count = || {
            let first = self.decks.shifts.partition_point(|(at, _)| at < turn.start());
            let shifts = self.decks.shifts[first..].iter().take_while(|(at, _)| turn.contains(at));
            let counts = shifts.map(|(_, shift)| match shift {
                Shift::Dealt(Order { by, route }, cards)
                    if *by != debtor
                        && route.from == came.from
                        && eyes(*by, &route.to, route.up) == reader =>
                {
                    cards.len()
                }
                _ => 0,
            });
            counts.sum()
        };
        let key = (debtor, *turn.start(), came.from.clone(), reader);
        Some(*known.drawn.entry(key).or_insert_with(count))
    }

    /// Whether every player's card of a showdown still lies there, and the debtor can read those of
    /// the seat that called for it.
    fn is_shown_to(&self, debtor: SeatId, pile: &str, showdown: &Came) -> bool {
        let mut players = BTreeSet::new();
        for lying in self.decks.layout.cards_in(pile) {
            let came = lying.came.as_ref().filter(|came| came.at == showdown.at);
            if let Some(Way::Shown(player)) = came.map(|came| came.way) {
                let is_read = self.decks.cards[lying.card].face.is_some()
                    || self.readable_from(lying.card, debtor).is_some();
                players.extend((player != showdown.by || is_read).then_some(player));
            }
        }
        self.seats.playing().all(|seat| players.contains(&seat))
    }
}
