//! Moving cards from pile to pile: from the top, by choice, or by a die.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use pbem_ruleset::deck::{CardNews, check_name, is_on_a_map};
use pbem_ruleset::{SeatId, Story, data, prose};

use super::layout::{
    Came, DISCARD, FACE_DOWN, Lying, Meddling, Order, Shift, Way, hand_of, owner_of,
};
use crate::Refusal;
use crate::format::body::Roll;
use crate::format::cards::{Deal, Route};
use crate::game::Game;

const MOST_PILES: usize = 200;

/// "bob's hand", or a pile's own name.
pub(super) fn spoken(pile: &str) -> String {
    match owner_of(pile) {
        Some(seat) => format!("{seat}'s hand"),
        None if is_on_a_map(pile) => "the map".to_owned(),
        None => pile.to_owned(),
    }
}

fn being_shuffled(pile: &str) -> Refusal {
    Refusal::new(format!("{pile} is being shuffled"))
        .hint("Until everyone has added a shuffle, cards can only be drawn from its top.")
}

impl Game {
    pub(super) fn holder_of(&self, pile: &str) -> Option<SeatId> {
        self.seats.named(owner_of(pile)?).ok()
    }

    /// `made` is the piles that earlier rolls of the same ask would make.
    fn check_route(&self, route: &Route, made: &mut BTreeSet<String>) -> Result<(), Refusal> {
        let (Route { from, to, .. }, layout) = (route, &self.decks.layout);
        if layout.cards_in(from).is_empty() {
            return Err(Refusal::new(format!("there are no cards in {:.80}", spoken(from))));
        }
        match owner_of(to) {
            Some(name) if self.seats[self.seats.present(name)?].is_referee() => {
                return Err(Refusal::new("the referee has no hand"));
            }
            Some(_) => {}
            None if layout.is_shuffling(to) => return Err(being_shuffled(to)),
            None => check_name(to)?,
        }
        made.extend((!layout.piles.contains_key(to)).then(|| to.clone()));
        data::within("the number of piles", layout.piles.len() + made.len(), 0..=MOST_PILES)
    }

    pub(in crate::game) fn deal(
        &mut self,
        by: SeatId,
        deal: Deal,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let Deal { route, count, cards, play, unlocks } = deal;
        self.check_route(&route, &mut BTreeSet::new())?;
        let (holder, pile) = (self.holder_of(&route.from), &self.decks.layout.piles[&route.from]);
        if holder.is_some_and(|holder| holder != by && self.seats[holder].is_playing()) {
            return Err(Refusal::new("a card leaves another player's hand only by a die"));
        }
        let order = Order { by, route };
        let cards = match (count, cards) {
            (Some(count), None) => {
                let left = pile.cards.len() - pile.waiting.iter().map(|(_, it)| it).sum::<usize>();
                if !(1..=left).contains(&count) {
                    let (from, left) = (spoken(&order.route.from), prose::count(left, "card"));
                    return Err(Refusal::new(format!(
                        "{from} has {left} left, so {count} cannot be dealt"
                    )));
                }
                if pile.is_shuffling && unlocks.is_empty() {
                    story.tell(|| {
                        let deal = self.tell_route(&order, &prose::count(count, "card"), false);
                        format!("Once everyone has shuffled, {deal}")
                    });
                    self.decks.shift(self.events, Shift::Waits(order, count));
                    return Ok(());
                } else if pile.is_shuffling {
                    return Err(being_shuffled(&order.route.from));
                }
                self.deal_from_top(&order, count)
            }
            (None, Some(_)) if pile.is_shuffling => return Err(being_shuffled(&order.route.from)),
            (None, Some(cards)) => {
                let mut there: BTreeMap<_, _> = pile.cards.iter().map(|it| (it.card, it)).collect();
                let picked: Option<Vec<_>> =
                    cards.iter().map(|card| there.remove(card).cloned()).collect();
                let picked = picked.filter(|picked| !picked.is_empty()).ok_or_else(|| {
                    Refusal::new(format!(
                        "those are not different cards of {}",
                        spoken(&order.route.from)
                    ))
                })?;
                let is_showdown = order.route.from == FACE_DOWN
                    && order.route.up
                    && self.has_one_from_each(&picked);
                let way = |it: &Lying| self.player_of(it).filter(|_| is_showdown).map(Way::Shown);
                let picked = picked.iter().map(|it| (it.clone(), way(it).unwrap_or(Way::Picked)));
                self.shift_cards(&order, picked.collect())
            }
            _ => return Err(Refusal::new("a deal has either `count` or `cards`")),
        };
        self.take_unlocks(&unlocks)?;
        if holder == Some(by)
            && order.route.up
            && cards.iter().any(|&it| self.decks.cards[it].face.is_none())
        {
            return Err(Refusal::new(
                "a card is played face up only with every unlock that it lacks",
            ));
        }
        self.announce(&order, &cards, play, story);
        Ok(())
    }

    /// The seat that laid a card where it is, from its own hand.
    fn player_of(&self, lying: &Lying) -> Option<SeatId> {
        let came = lying.came.as_ref()?;
        self.holder_of(&came.from).filter(|&holder| holder == came.by)
    }

    fn has_one_from_each(&self, cards: &[Lying]) -> bool {
        self.seats.playing().all(|seat| cards.iter().any(|it| self.player_of(it) == Some(seat)))
    }

    /// The cards that have been played face down, once every player has played one.
    pub(crate) fn showdown(&self) -> Option<Vec<usize>> {
        let cards = self.decks.layout.cards_in(FACE_DOWN);
        let played = cards.iter().filter(|it| self.player_of(it).is_some()).map(|it| it.card);
        (!self.decks.layout.is_shuffling(FACE_DOWN) && self.has_one_from_each(cards))
            .then(|| played.collect())
    }

    pub(super) fn deal_from_top(&mut self, order: &Order, count: usize) -> Vec<usize> {
        let top = self.decks.layout.cards_in(&order.route.from).iter().take(count);
        let way = |it: &Lying| if it.came.is_none() { Way::Drawn } else { Way::Picked };
        self.shift_cards(order, top.map(|it| (it.clone(), way(it))).collect())
    }

    fn shift_cards(&mut self, order: &Order, cards: Vec<(Lying, Way)>) -> Vec<usize> {
        let (Route { from, to, up }, at) = (&order.route, self.events);
        let (holder, numbers) = (self.holder_of(to), cards.iter().map(|it| it.0.card).collect());
        let is_secret = |it: &Lying| it.came.is_none() && self.decks.cards[it.card].face.is_none();
        if holder.is_none() && !up && from != to && cards.iter().any(|(lying, _)| is_secret(lying))
        {
            self.decks.shift(at, Shift::Stripped(from.clone(), Meddling::by(order.by, at)));
        }
        let dealt: Vec<_> = cards.iter().map(|(it, way)| self.as_dealt(order, it, *way)).collect();
        for &Lying { card: number, .. } in dealt.iter().filter(|it| it.came.is_some()) {
            let card = &mut self.decks.cards[number];
            card.events.push(at);
            card.keeper = card.keeper.or(holder);
            if holder.is_some() || *up {
                card.seen = Some(at);
            }
            for seat in self.owing(to, number, *up) {
                self.decks.cards[number].owed.entry(seat).or_insert(at);
            }
        }
        self.decks.shift(at, Shift::Dealt(order.clone(), dealt));
        numbers
    }

    /// To move a card is to meddle, unless it is public, or is the mover's own and stays out of the decks.
    fn as_dealt(&self, Order { by, route }: &Order, lying: &Lying, way: Way) -> Lying {
        let (card, at) = (lying.card, self.events);
        // Lifted to let another go under, it is as unknown as it was.
        if route.from == route.to && !route.up && lying.came.is_none() {
            return Lying { is_up: false, ..lying.clone() };
        }
        let is_public = self.decks.cards[card].face.is_some();
        let owner =
            self.holder_of(&route.from).filter(|&it| self.readable_from(card, it).is_some());
        let before =
            if is_public || owner.is_some() { Meddling::default() } else { lying.meddling };
        let is_fair = is_public || owner == Some(*by) && !self.pack.decks.contains_key(&route.to);
        Lying {
            card,
            is_up: route.up,
            came: Some(Came { by: *by, from: route.from.clone(), at, way, meddling: before }),
            meddling: if is_fair { before } else { before.and(Meddling::by(*by, at)) },
        }
    }

    /// Gives each die that picks a card as many sides as there will be cards to pick from.
    pub(crate) fn size_takes(&self, rolls: &mut [Roll]) {
        let mut taken = BTreeMap::<String, usize>::new();
        for roll in rolls {
            let Some(Route { from, .. }) = &roll.take else { continue };
            let taken = taken.entry(from.clone()).or_default();
            roll.sides = self.decks.layout.cards_in(from).len().saturating_sub(*taken) as u32;
            *taken += 1;
        }
    }

    /// Checks the rolls that pick cards, and gives all as the rules can check them.
    pub(in crate::game) fn check_takes<'a>(
        &self,
        rolls: &'a [Roll],
    ) -> Result<Cow<'a, [Roll]>, Refusal> {
        if rolls.iter().all(|roll| roll.take.is_none()) {
            return Ok(rolls.into());
        }
        let (mut sized, mut made) = (rolls.to_vec(), BTreeSet::new());
        self.size_takes(&mut sized);
        for (roll, Roll { purpose, sides, take, .. }) in rolls.iter().zip(&mut sized) {
            let Some(route) = take.take() else { continue };
            self.check_route(&route, &mut made)?;
            if self.decks.layout.is_shuffling(&route.from) {
                return Err(being_shuffled(&route.from));
            } else if *sides == 0
                || rolls.iter().flat_map(|it| &it.take).any(|it| it.to == route.from)
            {
                return Err(Refusal::new(format!(
                    "{} cannot give that many cards in one ask, nor gain any",
                    spoken(&route.from)
                )));
            } else if *roll
                != (Roll {
                    purpose: purpose.clone(),
                    count: 1,
                    sides: *sides,
                    take: Some(route),
                    ..Roll::default()
                })
            {
                return Err(Refusal::new(
                    "a card is picked by one plain die, with a side for each card",
                ));
            }
            *sides = 2;
        }
        Ok(sized.into())
    }

    pub(in crate::game) fn take_by_die(&mut self, by: SeatId, roll: &Roll, story: &mut Story) {
        let (Some(route), Some(&[face])) = (roll.take.clone(), roll.faces.as_deref()) else {
            return;
        };
        let Some(lying) = self.decks.layout.cards_in(&route.from).get(face as usize - 1) else {
            return;
        };
        let order = Order { by, route };
        let cards = self.shift_cards(&order, vec![(lying.clone(), Way::Picked)]);
        self.announce(&order, &cards, false, story);
    }

    /// Tells the story and the rules of a deal.
    pub(super) fn announce(
        &mut self,
        order: &Order,
        cards: &[usize],
        is_play: bool,
        story: &mut Story,
    ) {
        story.tell(|| {
            let units = cards.iter().filter(|_| self.has_pieces()).map(|card| format!("c{card}"));
            pbem_ruleset::Line::new(self.tell_deal(order, cards, is_play)).units(units)
        });
        let Route { from, to, .. } = order.route.clone();
        let cards = cards.iter().map(|&it| (it, self.decks.cards[it].face.map(|(_, face)| face)));
        self.tell_rules(CardNews::Dealt { from, to, cards: cards.collect() }, story);
    }

    fn tell_deal(&self, order: &Order, cards: &[usize], is_play: bool) -> String {
        const MOST_NAMED: usize = 8;
        let names: Option<Vec<_>> = cards.iter().map(|&card| self.public_name(card)).collect();
        let what = match names {
            Some(names) if names.len() <= MOST_NAMED => prose::list(names),
            _ => prose::count(cards.len(), "card"),
        };
        self.tell_route(order, &what, is_play)
    }

    fn tell_route(&self, Order { by, route }: &Order, what: &str, is_play: bool) -> String {
        let (name, Route { from, to, up }) = (self.seats.name(*by), route);
        let (own, face) = (hand_of(name), if *up { "face up" } else { "face down" });
        let (source, goal) = (spoken(from), spoken(to));
        let deed = match (*from == own, owner_of(to)) {
            (true, Some(seat)) if seat == name => format!("shows {what} to everyone"),
            (true, Some(seat)) => format!("gives {what} to {seat}"),
            (true, None) => {
                let verb = if is_play { "plays" } else { "discards" };
                let face = if *up { "" } else { " face down" };
                let goal = if [DISCARD, FACE_DOWN].contains(&&**to) {
                    String::new()
                } else {
                    format!(" to {goal}")
                };
                format!("{verb} {what}{face}{goal}")
            }
            (false, Some(seat)) if seat != name => format!("deals {what} from {source} to {seat}"),
            (false, Some(_)) if self.pack.decks.contains_key(from) => {
                format!("draws {what} from {source}")
            }
            (false, Some(_)) => format!("takes {what} from {source}"),
            (false, None) if is_on_a_map(from) && is_on_a_map(to) => format!("turns {what} {face}"),
            (false, None) if from == to && *up => format!("turns up {what} in {source}"),
            (false, None) if from == to => format!("lifts {what} to the top of {source}"),
            (false, None) => format!("moves {what} from {source} to {goal}, {face}"),
        };
        format!("{name} {deed}.")
    }
}
