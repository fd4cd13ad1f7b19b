//! The one event that needs no decision: the dice.

use pbem_ruleset::Story;

use crate::crypto::{Deputy, Key, faces};
use crate::format::body::{Answer, Body};
use crate::game::GameEvent;
use crate::{Log, Refusal};

impl Log {
    /// Whether `seat` has to answer an ask.
    pub fn owes_dice(&self, seat: &str) -> bool {
        self.game().next() == Some(seat) && self.game().open_ask().is_some()
    }

    /// Whether an ask is open, and these are the keys that must answer it.
    #[doc(hidden)]
    pub fn deputy_owes_dice(&self, deputy: &Deputy) -> bool {
        let seat = self.game().mover.map(|seat| &self.game().seats[seat]);
        seat.is_some_and(|seat| self.owes_dice(&seat.name) && seat.deputy() == Some(deputy.card()))
    }

    /// Answers the open ask. The caller must store the log before showing the dice.
    ///
    /// The event takes the ask's time and not `_now`, so that two computers with one key write the
    /// same event, where two times would be a fork. A player who has a deputy writes just what it would.
    pub fn answer(self, key: &Key, _now: i64) -> Result<Self, Refusal> {
        let appointed = self.game().mover.and_then(|seat| self.game().seats[seat].deputy());
        let deputy = appointed.and_then(|card| Deputy::of(key, &card)).map(|deputy| deputy.key());
        self.answer_with(deputy.as_ref().unwrap_or(key))
    }

    /// The same, for one who has only the deputy's keys.
    #[doc(hidden)]
    pub fn answer_as_deputy(self, deputy: &Deputy) -> Result<Self, Refusal> {
        self.answer_with(&deputy.key())
    }

    fn answer_with(self, key: &Key) -> Result<Self, Refusal> {
        let game = self.game();
        let (Some(ask), Some(by)) = (self.open_ask(), game.mover) else {
            return Err(Refusal::new("nobody has asked for dice"));
        };
        let (proof, seat) = (faces::prove(key, ask.id), &game.seats[by]);
        let seed =
            seat.dice_keys_at(game.events).and_then(|keys| faces::seed(&keys, ask.id, &proof));
        let seed = seed.ok_or_else(|| Refusal::new("this key cannot answer for that seat"))?;
        let rolls = game.clone().throw(seed, &mut Story::untold())?;
        let (body, by_deputy) = (Body::Dice(Answer { proof, rolls }), seat.deputy().is_some());
        let mut after = game.clone();
        let answer =
            GameEvent { seed: Some(seed), by_deputy, ..GameEvent::drafted(by, body.clone()) };
        let onward = after.play(answer, &mut Story::untold())?;
        let next = match by_deputy {
            true => onward.iter().min(),
            false => onward.iter().find(|&&seat| seat == by).or(onward.first()),
        };
        let at = ask.at.clone();
        self.sign(
            after.seats.name(by),
            key,
            &at,
            [(&body, next.map(|&seat| after.seats.name(seat)))],
        )
    }
}
