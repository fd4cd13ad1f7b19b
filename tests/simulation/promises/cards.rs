//! A program unlocks a card only for its player's own order, by his leave, or for a usual draw.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Kept, broken, items};
use crate::copies::{Copy, Event};
use crate::opening::DECK;
use crate::world::World;

const PROMISE: &str = "only a usual draw is unlocked unasked";
const PLAYED: &str = "face-down";

/// The events that moved each card, by its number.
type Moves<'a> = BTreeMap<u64, Vec<&'a Event>>;

impl World {
    pub(super) fn check_cards(&mut self, signed: &[(Rc<Event>, Rc<Copy>)]) -> Kept {
        for (unlock, copy) in signed.iter().filter(|(event, _)| event.kind == "unlock") {
            let (moves, by) = (moves(copy, unlock.seq), &unlock.by);
            let unasked = Vec::from_iter(
                unlocked(unlock, by).filter(|card| !self.has_leave(by, *card, copy, &moves)),
            );
            for card in unasked {
                self.count("a card unlocked unasked");
                if let Err(why) = self.check_usual(by, card, unlock, copy, &moves) {
                    return broken(
                        PROMISE,
                        format!("{by} unlocked card {card} at event {}, though {why}", unlock.seq),
                    );
                }
            }
        }
        Ok(())
    }

    fn has_granted(&self, seat: &str, event: &Event) -> bool {
        self.witness.secrets.granted.iter().any(|(by, id)| *by == seat && *id == event.id)
    }

    fn has_leave(&self, seat: &str, card: u64, copy: &Copy, moves: &Moves) -> bool {
        let playing =
            copy.log.game().seats().iter().filter(|it| !it.is_referee() && !it.resigned).count();
        orders_for(card, copy, moves).into_iter().any(|order| {
            let turns_up_all = order.body["from"] == PLAYED
                && order.body["up"] == true
                && items(&order.body["cards"]).len() >= playing;
            order.by == seat || self.has_granted(seat, order) || turns_up_all
        })
    }

    fn check_usual(
        &self,
        by: &str,
        card: u64,
        unlock: &Event,
        copy: &Copy,
        moves: &Moves,
    ) -> Result<(), String> {
        let draw = self.setting.usual_draw.ok_or("the deck has no usual draw")?;
        let orders = orders_for(card, copy, moves);
        if moves[&card].len() > 1
            || orders.iter().all(|it| it.body["from"] != DECK || it.body["count"].is_null())
        {
            return Err("it did not come straight from the top of the deck".to_owned());
        }
        let moved = moves[&card][0];
        let meddles = |it: &&Rc<Event>| {
            let is_live = it.kind == "deal" && !copy.log.game().is_taken_back(it.seq);
            is_live
                && it.body["from"] == PLAYED
                && it.body["to"] == DECK
                && it.by != by
                && !self.has_granted(by, it)
        };
        if let Some(deal) = copy.events[..moved.seq].iter().find(meddles) {
            return Err(format!(
                "event {} put cards that were played face down into the deck",
                deal.seq
            ));
        }
        let earlier =
            copy.events[..unlock.seq].iter().flat_map(|it| unlocked(it, by).collect::<Vec<_>>());
        let alike = earlier.chain(unlocked(unlock, by)).filter(|other| {
            let is_of_the_draw = |it: &Vec<&Event>| {
                it.len() == 1
                    && turn_of(it[0], copy) == turn_of(moved, copy)
                    && it[0].body["to"] == moved.body["to"]
            };
            moves.get(other).is_some_and(is_of_the_draw) && !self.has_leave(by, *other, copy, moves)
        });
        match alike.count() {
            drawn if drawn > draw * orders.len() => Err(format!("that makes {drawn} in one turn")),
            _ => Ok(()),
        }
    }
}

/// The cards of which an event, or the slip in it, gives the unlock of `seat`.
fn unlocked<'a>(event: &'a Event, seat: &'a str) -> impl Iterator<Item = u64> {
    let body = if event.kind == "carry" { &event.body["slip"]["body"] } else { &event.body };
    let own =
        items(&body["unlocks"]).iter().filter(move |it| it["seat"] == seat && event.kind != "deal");
    own.filter_map(|it| it["card"].as_u64())
}

fn moves(copy: &Copy, before: usize) -> Moves<'_> {
    let game = copy.log.game();
    let moved = game.card_records().into_iter().map(|mut record| {
        record.events.dedup();
        let live =
            record.events.into_iter().filter(|&seq| seq < before && !game.is_taken_back(seq));
        let events = live.map(|seq| &*copy.events[seq]);
        let moving = events
            .filter(|it| !["unlock", "carry", "seal", "reveal", "publish"].contains(&&*it.kind));
        (record.number as u64, moving.collect())
    });
    moved.collect()
}

/// What ordered a card's last move. If the end of a shuffle made it, that is any deal that waited.
fn orders_for<'a>(card: u64, copy: &'a Copy, moves: &Moves<'a>) -> Vec<&'a Event> {
    let Some(&last) = moves[&card].last() else { return Vec::new() };
    let earlier = copy.events[..last.seq].iter().map(|it| &**it);
    let has_waited = |deal: &&Event| {
        deal.kind == "deal"
            && !deal.body["count"].is_null()
            && moves.values().flatten().all(|it| it.id != deal.id)
    };
    match &*last.kind {
        "deal" => vec![last],
        "dice" => Vec::from_iter(earlier.rev().find(|it| it.kind == "ask")),
        _ => earlier.filter(has_waited).collect(),
    }
}

/// The last event before this one's turn. Another's dice do not end a turn.
fn turn_of(event: &Event, copy: &Copy) -> Option<usize> {
    copy.events[..event.seq].iter().rposition(|it| it.by != event.by && it.kind != "dice")
}
