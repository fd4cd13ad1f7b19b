//! Players who share one log: honest ones who take turns, and cheats who sign what they like.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::crypto::hash;
use crate::crypto::seal::Opening;
use crate::format::event::Members;
use crate::*;

pub const NOW: i64 = 1_800_000_000;

pub fn key(name: &str) -> Key {
    Key::from_seed(hash(name))
}

#[derive(Clone)]
pub struct Circle {
    pub log: Log,
    /// The person in each seat that has changed hands.
    pub sitters: BTreeMap<String, String>,
}

impl Circle {
    /// Just the start, by the first of `seats`, each of which is `name` or `name:side`.
    pub fn invite(scenario: Scenario, seats: &str, dice: DiceFrom) -> Self {
        Self::invite_so(scenario, seats, |invitation| invitation.dice = Some(dice))
    }

    pub fn invite_so(
        scenario: Scenario,
        seats: &str,
        change: impl FnOnce(&mut Invitation),
    ) -> Self {
        let invited = seats.split(' ').map(|seat| {
            let (name, side) = seat
                .split_once(':')
                .map_or((seat, None), |(name, side)| (name, Some(side.to_owned())));
            Invited { side, ..Invited::new(name) }
        });
        let mut invitation = Invitation::new("Test", scenario, invited.collect());
        let creator = key(&invitation.seats[0].name);
        invitation.seats[0].card = Some(creator.card());
        change(&mut invitation);
        Self {
            log: invitation.sign(&creator, NOW, &mut Chance::new([0; 32])).unwrap(),
            sitters: BTreeMap::new(),
        }
    }

    /// The same start, signed again as the first release would have it.
    pub fn in_format_1(self) -> Result<Self, Fault> {
        self.started_with("format", 1)
    }

    pub fn started_with(self, member: &str, value: i64) -> Result<Self, Fault> {
        let mut start: crate::format::event::Members =
            serde_json::from_str(&self.log.text()).unwrap();
        start.body[member] = value.into();
        let creator = key(&start.by);
        Ok(Self { log: Log::verify(start.sign(&creator).0.as_bytes())?, ..self })
    }

    /// An open table that all have joined, with the first seat to move.
    pub fn open(seats: &str) -> Self {
        Self::seated(Scenario::bare(), seats, DiceFrom::Opponent)
    }

    pub fn seated(scenario: Scenario, seats: &str, dice: DiceFrom) -> Self {
        Self::invite(scenario, seats, dice).joined()
    }

    pub fn joined(mut self) -> Self {
        while self.game().awaited() == Awaited::Join {
            self.turn(&self.next(), |_| Ok(()));
        }
        self
    }

    /// The slips that a seat signs out of turn, when it has `signed` others already.
    #[track_caller]
    pub fn slips(
        &self,
        seat: &str,
        signed: &[Slip],
        steps: impl FnOnce(&mut Turn) -> Result<(), Refusal>,
    ) -> Vec<Slip> {
        let chance = Chance::new(hash(&format!("{seat}{}{}", self.log.head(), signed.len())).0);
        let mut turn = Turn::begin_with(&self.log, self.player(seat), chance, signed).unwrap();
        steps(&mut turn).unwrap();
        turn.sign_slips(&self.key(seat), NOW)
    }

    /// Takes a turn with these slips to hand.
    #[track_caller]
    pub fn carry(
        &mut self,
        seat: &str,
        slips: &[Slip],
        steps: impl FnOnce(&mut Turn) -> Result<(), Refusal>,
    ) -> &mut Self {
        let chance = Chance::new(self.log.head().0);
        let mut turn = Turn::begin_with(&self.log, self.player(seat), chance, slips).unwrap();
        steps(&mut turn).unwrap();
        self.log = turn.sign(self.log.clone(), &self.key(seat), None, NOW).unwrap();
        self
    }

    /// The members of the last event.
    pub fn last_members(&self) -> Members {
        serde_json::from_str(&self.log.entries()[self.last()].line).unwrap()
    }

    /// The game just before the last event of this kind, and that event.
    pub fn before_last(&self, kind: &str) -> (Self, Members) {
        let entry =
            self.log.entries().iter().rfind(|entry| entry.kind.to_string() == kind).unwrap();
        let log = Replay::default().until(entry.seq - 1).read(self.log.text().as_bytes()).unwrap();
        (Self { log, ..self.clone() }, serde_json::from_str(&entry.line).unwrap())
    }

    pub fn game(&self) -> &Game {
        self.log.game()
    }

    pub fn next(&self) -> String {
        self.game().next().unwrap_or("nobody").to_owned()
    }

    /// The `seq` of the last event.
    pub fn last(&self) -> usize {
        self.log.entries().len() - 1
    }

    pub fn key(&self, seat: &str) -> Key {
        key(self.sitters.get(seat).map_or(seat, String::as_str))
    }

    pub fn viewer(&self, seat: &str) -> Viewer {
        self.game().viewer(seat, Some(&self.key(seat)))
    }

    pub fn player(&self, seat: &str) -> Player {
        Player::new(seat, self.key(seat).card(), self.viewer(seat))
    }

    pub fn begin(&self, seat: &str) -> Turn {
        Turn::begin(&self.log, self.player(seat), Chance::new(self.log.head().0)).unwrap()
    }

    /// Takes a turn, and leaves any ask unanswered.
    #[track_caller]
    pub fn send(
        &mut self,
        seat: &str,
        to: Option<&str>,
        steps: impl FnOnce(&mut Turn) -> Result<(), Refusal>,
    ) -> &mut Self {
        let mut turn = self.begin(seat);
        steps(&mut turn).unwrap();
        self.log = turn.sign(self.log.clone(), &self.key(seat), to, NOW).unwrap();
        self
    }

    /// Takes a turn, and has any ask answered.
    #[track_caller]
    pub fn turn(
        &mut self,
        seat: &str,
        steps: impl FnOnce(&mut Turn) -> Result<(), Refusal>,
    ) -> &mut Self {
        self.send(seat, None, steps).answer()
    }

    pub fn answer(&mut self) -> &mut Self {
        if self.log.owes_dice(&self.next()) {
            self.log = self.log.clone().answer(&self.key(&self.next()), NOW).unwrap();
        }
        self
    }

    /// Bots play until `done`, which is asked before each turn.
    pub fn bots_until(&mut self, done: impl Fn(&Self) -> bool) -> &mut Self {
        while !done(self) {
            self.turn(&self.next(), |turn| turn.play_at(Level::Easy));
        }
        self
    }

    #[track_caller]
    pub fn refusal(
        &self,
        seat: &str,
        steps: impl FnOnce(&mut Turn) -> Result<(), Refusal>,
    ) -> String {
        steps(&mut self.begin(seat)).unwrap_err().reason
    }

    /// The members of a next event, to be bent before signing.
    pub fn members(&self, by: &str, kind: &str, body: Value, next: &str) -> Members {
        Members {
            seq: self.last() as i64 + 1,
            by: by.to_owned(),
            kind: kind.to_owned(),
            body,
            next: Some(next.to_owned()).filter(|next| next != "nobody"),
            at: "2027-01-01T00:00:00Z".to_owned(),
            prev: Some(self.log.head().to_string()),
            sig: String::new(),
        }
    }

    pub fn with(&self, members: Members, key: &Key) -> Result<Self, Fault> {
        let log = self.log.verify_copy((self.log.text() + &members.sign(key).0).as_bytes())?;
        Ok(Self { log, ..self.clone() })
    }

    /// The log with any event at all, properly signed.
    pub fn forge(&self, by: &str, kind: &str, body: Value, next: &str) -> Result<Self, Fault> {
        self.with(self.members(by, kind, body, next), &self.key(by))
    }

    /// Checks that the event is its signer's foul, for a reason that has `words` in it.
    #[track_caller]
    pub fn foul(&self, by: &str, kind: &str, body: Value, next: &str, words: &str) {
        let fault = self
            .forge(by, kind, body.clone(), next)
            .err()
            .unwrap_or_else(|| panic!("{kind} {body} holds"));
        assert_eq!(
            (fault.verdict, fault.at, fault.seat()),
            (Verdict::Foul, Some(self.last() + 1), Some(by)),
            "{fault}"
        );
        assert!(fault.reason.contains(words) && !fault.ends_game, "{kind} {body}: {fault}");
    }

    /// The body of a seal of `value`, in which each holder's box has the value beside him.
    pub fn seal_body(
        &self,
        by: &str,
        label: &str,
        value: &Value,
        boxes: &[(&str, &Value)],
        blocks: Option<usize>,
    ) -> Value {
        let commit = opening(value).commit(self.game().id(), by, label);
        let boxed = |(to, value): &(&str, &Value)| {
            let bytes = opening(value).boxed(commit, to, &self.key(to).card(), blocks).unwrap();
            json!({"to": to, "box": BASE64_STANDARD.encode(bytes)})
        };
        json!({"label": label, "commit": commit, "boxes": boxes.iter().map(boxed).collect::<Vec<_>>()})
    }

    /// The whole story, a sentence a line.
    pub fn story(&self) -> String {
        let told = Replay::default().telling_from(0).read(self.log.text().as_bytes()).unwrap();
        let lines = told.entries().iter().flat_map(|entry| &entry.lines);
        lines
            .map(|line| format!("{} {}\n", line.text, line.quote.as_deref().unwrap_or("")))
            .collect()
    }
}

pub fn opening(value: &Value) -> Opening {
    Opening { salt: Hex([9; 32]), value: value.clone().into() }
}

pub fn reveal_body(seal: usize, value: &Value) -> Value {
    json!({"seal": seal, "salt": opening(value).salt, "value": value})
}

pub fn roll(typed: &str) -> impl FnOnce(&mut Turn) -> Result<(), Refusal> {
    move |turn| turn.roll(typed, None, false, false)
}

pub fn say(text: &str) -> impl FnOnce(&mut Turn) -> Result<(), Refusal> {
    move |turn| turn.say(text, vec![])
}

pub fn accept(turn: &mut Turn) -> Result<(), Refusal> {
    turn.reply(true)
}

pub fn pass(_: &mut Turn) -> Result<(), Refusal> {
    Ok(())
}
