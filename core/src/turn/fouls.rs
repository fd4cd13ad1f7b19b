//! Seals that cannot be revealed. None stops a turn: it is left sealed, and the log says why. Where the
//! reveal would show a foul, that is signed beside the log, as the proof.

use pbem_ruleset::{Line, advice};
use serde::{Deserialize, Serialize};

use super::{Turn, Unsigned};
use crate::crypto::{Hash, Key};
use crate::format::body::{Body, Decision, Ruling, Say};
use crate::{Hint, Log, Refusal};

/// The event that shows a sealer's foul. A log that ends in it has that verdict, so it is kept apart.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[doc(hidden)]
pub struct FoulProof {
    /// The id of the event that it follows.
    pub on: Hash,
    pub line: String,
    /// The seat at fault.
    pub by: String,
    /// What a verifier says.
    pub finding: String,
}

impl Turn {
    /// Reveals those of these seals that can be.
    pub(super) fn reveal_all(&mut self, mut seals: Vec<usize>) -> Result<(), Refusal> {
        seals.retain(|seal| !self.withheld.contains(seal));
        if seals.is_empty() {
            return Ok(());
        }
        let mut faults = Vec::new();
        let mut is_sifted = false;
        while let Err((at, why)) = self.try_reveals(&seals) {
            let failed = seals.remove(at);
            // Each try plays them all, so one sealer must not be able to cause many.
            match std::mem::replace(&mut is_sifted, true) {
                false => seals.retain(|&seal| {
                    self.check_opening(seal).map_err(|why| faults.push((seal, why))).is_ok()
                }),
                true => {
                    let sealer = self.game.seals[failed].by;
                    let later = seals.extract_if(at.., |seal| self.game.seals[*seal].by == sealer);
                    self.withheld.extend(later);
                }
            }
            faults.push((failed, why));
        }
        self.withhold(faults)
    }

    /// All or none. Gives the place of the first that fails.
    fn try_reveals(&mut self, seals: &[usize]) -> Result<(), (usize, Refusal)> {
        let (game, room, events, lines) =
            (self.game.clone(), self.room, self.unsigned.len(), self.lines.len());
        let each = |(at, &seal)| self.write_reveal(seal).map_err(|why| (at, why));
        let tried = seals.iter().enumerate().try_for_each(each);
        if tried.is_err() {
            (self.game, self.room, self.proof, self.known) = (game, room, None, None);
            self.unsigned.truncate(events);
            self.lines.truncate(lines);
        }
        tried
    }

    /// Finds what is wrong with a seal whatever the position.
    pub(super) fn check_opening(&self, seal: usize) -> Result<(), Refusal> {
        self.reveal_of(seal)?;
        match self.viewer.openings.get(&seal) {
            Some(opening) if self.game.wrong_box(seal, opening).is_none() => Ok(()),
            _ => Err(Refusal::new("its reveal would show a foul")),
        }
    }

    /// Leaves seals as they are, and says why in the log.
    fn withhold(&mut self, faults: Vec<(usize, Refusal)>) -> Result<(), Refusal> {
        const MOST_TOLD: usize = 10;
        self.withheld.extend(faults.iter().map(|(seal, _)| *seal));
        let tell = |(seq, why): &(usize, Refusal)| {
            let seal = &self.game.seals[*seq];
            let sealer = self.game.seats.name(seal.by);
            format!(
                "I leave {sealer}'s \"{:.80}\" (event {seq}) sealed: {:.300}.",
                seal.label, why.reason
            )
        };
        let mut told: Vec<_> = faults.iter().take(MOST_TOLD).map(tell).collect();
        told.extend(
            (faults.len() > MOST_TOLD)
                .then(|| format!("So too {} more.", faults.len() - MOST_TOLD)),
        );
        match !told.is_empty() && (self.has_move() || self.game.may_rule(self.me)) {
            true => self.write(self.remark(told.join("\n"))),
            false => Ok(()),
        }
    }

    fn remark(&self, text: String) -> Body {
        match self.game.may_rule(self.me) {
            true => Body::Ruling(Ruling { decision: Decision::Note, text, dropped: None }),
            false => Body::Say(Say { text, files: None }),
        }
    }

    /// Where what the player has to write shows a sealer's foul, the turn ends in that proof.
    pub(super) fn or_prove(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let written = write(self);
        let Some((_, foul)) = &self.proof else { return written };
        // The game is spoilt, so this is not played. It moves nothing.
        let (body, next) =
            (self.remark(format!("My next event proves that {foul:.300}.")), self.game.mover);
        self.lines.push(Line::new(format!(
            "This shows that {foul}. What you send will be the proof, which loses the game for that side."
        )));
        self.unsigned.push(Unsigned { body, next, onward: Vec::from_iter(next) });
        Ok(())
    }

    pub(super) fn check_no_proof(&self) -> Result<(), Refusal> {
        if self.proof.is_none() {
            return Ok(());
        }
        Err(Refusal::new("this turn ends in the proof of a foul, and nothing can follow that")
            .hint(advice!("Send it with ", Hint::Send, ".")))
    }

    /// Once play has ended every seal is due, so one that was withheld for a foul is revealed last.
    pub(super) fn prove_withheld(&mut self) {
        let is_due = |seal: &usize| self.game.has_ended() && self.withheld.contains(seal);
        for seal in self.game.seals.held_by(self.me).filter(is_due).collect::<Vec<_>>() {
            if self.proof.is_none() {
                _ = self.write_reveal(seal);
            }
        }
    }
}

impl Log {
    /// Signs an event that is to show a sealer's foul, and has the verifier find that.
    pub(super) fn prove(&self, by: &str, key: &Key, at: &str, body: &Body) -> Option<FoulProof> {
        let line = self.signed_lines(by, key, at, [(body, self.game().next())]).pop()? + "\n";
        let fault = self.extended(&line).err().filter(|fault| fault.ends_game)?;
        Some(FoulProof {
            on: self.head(),
            line,
            by: fault.seat()?.to_owned(),
            finding: fault.to_string(),
        })
    }
}
