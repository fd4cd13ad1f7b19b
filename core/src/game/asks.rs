//! Asking for dice, and answering.

use std::sync::Arc;

use pbem_ruleset::dice::Called;
use pbem_ruleset::rolls::handfuls;
use pbem_ruleset::{Line, SeatId, Story, Thrown, Waiting, prose};
use serde::{Deserialize, Serialize};

use super::Game;
use super::ledger::SecretRoll;
use super::position::Change;
use crate::Refusal;
use crate::crypto::{Hash, faces};
use crate::format::body::{Answer, Ask, DiceFrom, Roll};
use crate::format::event::LARGEST_EVENT;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct OpenAsk {
    pub seq: usize,
    pub by: SeatId,
    /// Known once the move has passed.
    pub id: Option<Hash>,
    /// At the open table: the rolls, and who has the move after them.
    pub listed: Option<(Vec<Roll>, SeatId)>,
}

impl Game {
    /// The id of the ask that awaits its dice.
    pub(crate) fn open_ask(&self) -> Option<Hash> {
        self.ask.as_ref()?.id
    }

    /// Gives the seats that may answer, the one that saves a mail first.
    pub(super) fn ask(
        &mut self,
        by: SeatId,
        ask: Ask,
        size: usize,
        story: &mut Story,
    ) -> Result<Vec<SeatId>, Refusal> {
        self.check_asker(by)?;
        let name = self.seats.name(by);
        let (listed, handy) = match (self.is_open_table(), ask.rolls, ask.then) {
            (true, Some(rolls), Some(then)) => {
                self.check_rolls(&rolls, size)?;
                let then = self.seats.present(&then)?;
                story.tell(|| {
                    format!(
                        "{name} asks for dice: {}.",
                        prose::list(handfuls(&rolls).map(|handful| handful.name()))
                    )
                });
                (Some((rolls, then)), then)
            }
            (true, ..) => {
                return Err(Refusal::new("an ask at the open table needs `rolls` and `then`"));
            }
            (false, None, None) => {
                story.tell(|| format!("{name} asks for dice."));
                match self.expect("an ask", |waiting| matches!(waiting, Waiting::Dice { .. }))? {
                    Waiting::Dice { answerer, .. } => (None, self.seats.stand_in(answerer)),
                    _ => (None, by),
                }
            }
            (false, ..) => {
                return Err(Refusal::new("under enforced rules an ask lists no `rolls` or `then`"));
            }
        };
        self.ask = Some(OpenAsk { seq: self.events, by, id: None, listed });
        let mut answerers: Vec<SeatId> = match self.dice_from {
            DiceFrom::Referee => self.seats.referee().into_iter().collect(),
            DiceFrom::Opponent => self
                .seats
                .others(by)
                .filter(|&seat| self.seats[seat].side != self.seats[by].side)
                .collect(),
        };
        answerers.sort_by_key(|&seat| seat != handy);
        Ok(answerers)
    }

    pub(crate) fn check_asker(&self, by: SeatId) -> Result<(), Refusal> {
        if self.seats[by].is_referee() {
            Err(Refusal::new("the referee never asks for dice"))
        } else {
            Ok(())
        }
    }

    /// Refuses an ask of `size` bytes that could not be answered.
    pub(crate) fn check_rolls(&self, rolls: &[Roll], size: usize) -> Result<(), Refusal> {
        self.position.rules.check_rolls(&self.check_takes(rolls)?)?;
        let room: usize = rolls.iter().map(|roll| 12 + 8 * roll.count as usize).sum();
        if size + room + 512 > LARGEST_EVENT {
            return Err(Refusal::new("the answer to this ask could pass the limit of 4 MiB"));
        }
        rolls
            .iter()
            .filter_map(|roll| roll.seal)
            .try_for_each(|seal| self.seals.unrevealed(seal).map(drop))
    }

    /// Gives the seat that the ask said should move next, if it said.
    pub(super) fn answer(
        &mut self,
        by: SeatId,
        by_deputy: bool,
        answer: &Answer,
        known_seed: Option<Hash>,
        story: &mut Story,
    ) -> Result<Option<SeatId>, Refusal> {
        let (Some(ask), Some(card)) = (self.open_ask(), self.seats[by].dice_keys_at(self.events))
        else {
            return Err(Refusal::new("nobody has asked for dice"));
        };
        if self.seats[by].deputy().is_some() && !by_deputy {
            return Err(Refusal::new("the seat has a deputy, whose keys alone may answer"));
        }
        let seed = known_seed.or_else(|| faces::seed(&card, ask, &answer.proof));
        let seed =
            seed.ok_or_else(|| Refusal::new("the proof is not this key's answer to the ask"))?;
        let then = self.ask.as_ref().and_then(|ask| Some(ask.listed.as_ref()?.1));
        let rolls = self.throw(seed, story)?;
        let Some(place) =
            (0..rolls.len().max(answer.rolls.len())).find(|&r| rolls.get(r) != answer.rolls.get(r))
        else {
            return Ok(then);
        };
        let spell = |roll: Option<&Roll>| {
            roll.map_or("nothing".to_owned(), |roll| {
                format!("{:.300}", serde_json::json!(roll).to_string())
            })
        };
        Err(Refusal::new(format!(
            "roll {place} is listed as {}, but the proof gives {}",
            spell(answer.rolls.get(place)),
            spell(rolls.get(place))
        )))
    }

    /// Settles the open ask with this seed, and gives the rolls as the `dice` event must list them.
    pub(crate) fn throw(&mut self, seed: Hash, story: &mut Story) -> Result<Vec<Roll>, Refusal> {
        let ask = self.ask.take().ok_or_else(|| Refusal::new("nobody has asked for dice"))?;
        let sides;
        let rolls = match ask.listed {
            Some((rolls, _)) => {
                sides = vec![self.seats[ask.by].side.clone(); rolls.len()];
                self.throw_listed(rolls, ask.by, seed, story)?
            }
            None => {
                let called = self.advance(Change::Resolved(seed), story)?;
                sides = called.iter().map(|roll| roll.side.clone()).collect();
                called
                    .into_iter()
                    .enumerate()
                    .map(|(place, roll)| self.list_called(roll, place, seed))
                    .collect()
            }
        };
        for (place, roll) in rolls.iter().enumerate() {
            if let Some(seal) = roll.seal {
                self.seals.hide_roll(
                    seal,
                    SecretRoll { seq: self.events, place, seed, roll: roll.clone(), void: false },
                );
            }
        }
        story.thrown = Some(Thrown { ask: ask.seq, seed, sides });
        self.rolled += rolls.iter().filter(|roll| roll.faces.is_some()).count();
        Ok(rolls)
    }

    fn throw_listed(
        &mut self,
        mut rolls: Vec<Roll>,
        asker: SeatId,
        seed: Hash,
        story: &mut Story,
    ) -> Result<Vec<Roll>, Refusal> {
        for (place, roll) in rolls.iter_mut().enumerate() {
            roll.faces =
                roll.seal.is_none().then(|| faces::faces(seed, place, roll.count, roll.sides));
        }
        for handful in handfuls(&rolls) {
            story.tell(|| {
                let (asker, line) =
                    (self.seats.name(asker), self.position.rules.tell_roll(&handful));
                Line { text: format!("{asker}'s {}: {}", handful.name(), line.text), ..line }
            });
            for draw in handful.rolls.iter().filter(|roll| roll.cup.is_some()) {
                self.advance(Change::Drew(Arc::new(draw.clone())), story)?;
            }
            handful.rolls.iter().for_each(|roll| self.take_by_die(asker, roll, story));
        }
        Ok(rolls)
    }

    fn list_called(&mut self, called: Called, place: usize, seed: Hash) -> Roll {
        let Called { purpose, count, sides, faces, secret, .. } = called;
        let mut roll = Roll { purpose, count, sides, ..Roll::default() };
        match secret.and_then(|label| self.position.hidden.get(&label).copied()) {
            None => roll.faces = Some(faces),
            // A takeback has left its seal public, so it is rolled in the open.
            Some(seal) if self.seals[seal].revealed.is_some() => {
                roll.faces = Some(faces::faces(seed, place, count, sides));
                self.seals.hide_roll(
                    seal,
                    SecretRoll { seq: self.events, place, seed, roll: roll.clone(), void: false },
                );
            }
            seal => roll.seal = seal,
        }
        roll
    }
}
