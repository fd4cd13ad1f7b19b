//! Sealing and revealing in a turn.

use base64::prelude::{BASE64_STANDARD, Engine};
use pbem_ruleset::{SeatId, Waiting, prose};
use serde_json::Value;

use super::Turn;
use super::draft::Step;
use crate::Refusal;
use crate::crypto::Hex;
use crate::crypto::seal::Opening;
use crate::format::body::{Body, Boxed, Purpose, Resign, Reveal, Seal};
use crate::game::{Game, Viewer, showing};

/// With sixteen holders, a longer note would not fit in an event.
const LONGEST_NOTE: usize = 100_000;

impl Turn {
    /// Seals a note for `holders` and the player, or else for his side and the referee.
    pub fn seal(
        &mut self,
        label: &str,
        text: &str,
        holders: Option<Vec<String>>,
    ) -> Result<(), Refusal> {
        self.take(Step::Seal { label: label.to_owned(), text: text.to_owned(), holders })
    }

    /// Reveals a secret that the player holds, named by its label or its event's number.
    pub fn reveal(&mut self, name: &str) -> Result<(), Refusal> {
        let seal = self.game.seal_named(name, "you hold", self.game.seals.held_by(self.me))?;
        let sealed = Some(&self.game.seals[seal])
            .filter(|it| self.game.is_a_blocks(it) && !self.game.has_ended());
        if let Some((piece, _)) = sealed.and_then(|it| it.known_as.split_once('/')) {
            // In play a block comes out whole, with every state that it has been in.
            return self.order(&format!("reveal {piece}"));
        }
        if self.rolls.iter().any(|roll| roll.seal == Some(seal)) {
            return Err(Refusal::new("its secret roll has not been made yet")
                .hint("Reveal it in a later turn."));
        }
        if let Some(round) =
            self.game.round_of(seal).filter(|&round| round >= self.game.open_round())
        {
            return Err(Refusal::new(format!("not everyone has sealed orders for round {round}"))
                .hint("Yours are revealed by themselves once all have."));
        }
        self.take(Step::Reveal { seal })
    }

    pub(super) fn write_note(
        &mut self,
        label: &str,
        text: String,
        holders: Option<Vec<String>>,
    ) -> Result<(), Refusal> {
        self.check_free_hand("seals")?;
        let seats = &self.game.seats;
        let mut holders = match holders {
            Some(names) => names
                .iter()
                .map(|name| seats.named(name))
                .chain([Ok(self.me)])
                .collect::<Result<_, _>>()?,
            None => seats.confidants(self.me),
        };
        holders.sort_unstable();
        holders.dedup();
        self.write_seal(label, note(text)?, holders, None, |_| {}).map(drop)
    }

    /// Lets one more seat read a secret that the rules know by this label.
    pub(super) fn show_secret(&mut self, label: &str, to: &str) -> Result<(), Refusal> {
        let (game, reader) = (&self.game, self.game.seats.present(to)?);
        let held =
            game.position.hidden.get(label).and_then(|seq| self.viewer.openings.get_key_value(seq));
        let (&seq, opening) =
            held.ok_or_else(|| Refusal::new("that secret is not yours to show"))?;
        if game.seals[seq].holders().contains(&reader) {
            return Err(Refusal::new(format!("{to} can see that already")));
        }
        let (label, text) = showing(&game.seals[seq], opening, to);
        self.write_note(&label, text, Some(vec![to.to_owned()]))
    }

    /// `mark` says what the seal is for. Gives the seal's `seq`.
    pub(super) fn write_seal(
        &mut self,
        label: &str,
        value: Value,
        holders: Vec<SeatId>,
        blocks: Option<usize>,
        mark: impl FnOnce(&mut Seal),
    ) -> Result<usize, Refusal> {
        let (game, seq) = (&self.game, self.game.events);
        let sealer = &game.seats[self.me];
        let label = game.seals.numbered(&sealer.side, label);
        let opening = Opening { salt: Hex(self.chance.bytes()), value: value.into() };
        let commit = opening.commit(game.id(), &sealer.name, &label);
        let boxed = |holder: SeatId| {
            let holder = &game.seats[holder];
            let bytes = opening.boxed(commit, &holder.name, &holder.card?, blocks)?;
            Some(Boxed { to: holder.name.clone(), base64: BASE64_STANDARD.encode(bytes) })
        };
        let boxes = holders.into_iter().map(boxed).collect::<Option<_>>();
        let boxes = boxes.ok_or_else(|| Refusal::new("that secret is too long for its box"))?;
        let mut seal =
            Seal { label, commit, boxes, round: None, counter: None, card: None, deck: false };
        mark(&mut seal);
        self.write(Body::Seal(seal))?;
        if let (Some(known), true) = (&mut self.known, blocks.is_some()) {
            let seal = &self.game.seals[seq];
            known.insert(seal.known_as.clone(), seal.secret(&opening).into());
        }
        self.viewer.openings.insert(seq, opening);
        Ok(seq)
    }

    pub(super) fn write_reveal(&mut self, seal: usize) -> Result<(), Refusal> {
        self.write(self.reveal_of(seal)?)
    }

    /// Refuses if the player's box does not open, or no event could hold what is in it.
    pub(super) fn reveal_of(&self, seal: usize) -> Result<Body, Refusal> {
        let opening = self.viewer.openings.get(&seal).or(self.viewer.unfit.get(&seal));
        let Opening { salt, value } = opening.cloned().ok_or_else(|| {
            let name = self.game.seats.name(self.me);
            Refusal::new(format!(
                "the box for {name} in event {seal} does not hold what was sealed"
            ))
            .hint("Its sealer wrote it wrongly, and his reveal will show that.")
        })?;
        let reveal = Body::Reveal(Reveal { seal, salt, value: value.into() });
        if self.game.seals[seal].by != self.me {
            self.check_room(&reveal)?;
        }
        Ok(reveal)
    }

    /// Those of these seals whose boxes the player has tried to open.
    pub(super) fn due_from_me(&self, seals: impl Iterator<Item = usize>) -> Vec<usize> {
        let Viewer { openings, spoilt, .. } = &self.viewer;
        seals.filter(|seal| openings.contains_key(seal) || spoilt.contains(seal)).collect()
    }

    /// Reveals all that the player holds, as he must once play has ended.
    pub(super) fn reveal_the_rest(&mut self) -> Result<(), Refusal> {
        self.reveal_all(self.due_from_me(self.game.seals.held_by(self.me)))
    }

    /// Makes the reveals that the rules, the end of play or a full round of orders call for.
    pub(super) fn reveal_what_is_owed(&mut self) -> Result<(), Refusal> {
        let is_free = self.has_move() && !self.game.awaits_an_answer();
        if (is_free || self.aside.is_some()) && self.game.is_open_table() && !self.game.has_ended()
        {
            return self.reveal_orders();
        }
        while self.has_move() && !self.game.awaits_an_answer() {
            let owed = match self.game.position.waiting() {
                _ if self.game.has_ended() => return self.reveal_the_rest(),
                Waiting::Reveal { label, .. } => self.game.position.hidden.get(&label).copied(),
                _ => None,
            };
            // One whose box does not open cannot play on, but can still resign or make an offer.
            let Some(seal) = owed.filter(|&seal| self.reveal_of(seal).is_ok()) else { break };
            self.write_reveal(seal)?;
        }
        Ok(())
    }

    pub(super) fn write_resignation(&mut self) -> Result<(), Refusal> {
        self.refuse_after_rolls("resign")?;
        let game = &self.game;
        // Under enforced rules a team-mate holds them all, or else the resignation ends play.
        let orphaned = game.seals.held_by(self.me).filter(|&seal| {
            let is_note = match game.seals[seal].purpose {
                Purpose::Note => true,
                Purpose::Orders(round) => round < game.open_round(),
                Purpose::Card(_) | Purpose::DeckKey => false,
            };
            is_note
                && !game.seals[seal].is_ruled()
                && self.viewer.openings.contains_key(&seal)
                && !game
                    .seats
                    .others(self.me)
                    .any(|other| game.seals[seal].holders().contains(&other))
        });
        self.reveal_all(orphaned.collect())?;
        self.write(Body::Resign(Resign { secret: self.unpublished_secret() }))
    }
}

pub(super) fn note(text: String) -> Result<Value, Refusal> {
    match text.len() > LONGEST_NOTE {
        true => Err(Refusal::new("a sealed note is at most 100,000 bytes long")),
        false => Ok(crate::format::note::padded(&text).into()),
    }
}

impl Game {
    /// Picks one of the seals that someone `has` by its label, or else by its event's number.
    pub(super) fn seal_named(
        &self,
        name: &str,
        has: &str,
        among: impl Iterator<Item = usize>,
    ) -> Result<usize, Refusal> {
        let among: Vec<usize> = among.collect();
        let mut named: Vec<usize> =
            among.iter().copied().filter(|&seal| self.seals[seal].label == name).collect();
        if named.is_empty() {
            named.extend(among.iter().filter(|seal| seal.to_string() == name));
        }
        let [seal] = named[..] else {
            let how_many = if named.is_empty() { "no" } else { "more than one" };
            let listed = prose::list(
                among.iter().map(|&seal| format!("{seal} (\"{}\")", self.seals[seal].label)),
            );
            return Err(Refusal::new(format!(
                "{has} {how_many} unrevealed secret called \"{name:.80}\""
            ))
            .hint(format!("Name one by its label or its number: {has} {listed}.")));
        };
        Ok(seal)
    }
}
