//! Sealing secrets, and revealing them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::ruleset::{SeatId, Secret, Waiting};
use super::table::Step;
use super::{Breach, Game, Line, Story};
use crate::Refusal;
use crate::crypto::seal::{Opening, box_length};
use crate::crypto::{Card, Hash, faces};
use crate::log::body::{self, Boxed, Reveal, Roll};
use crate::rules::kit::prose;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Seal {
    pub by: SeatId,
    /// The sealer's card.
    card: Card,
    pub label: String,
    /// The rules' label for it, which lacks the number of a repeat.
    pub known_as: String,
    pub commit: Hash,
    pub boxes: Vec<HeldBox>,
    /// The padded length that the rules fixed.
    blocks: Option<usize>,
    pub rolls: Vec<SecretRoll>,
    /// The `seq` of its reveal, and what that showed.
    pub revealed: Option<(usize, Arc<Opening>)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct HeldBox {
    pub to: SeatId,
    pub card: Card,
    pub bytes: Arc<[u8]>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SecretRoll {
    /// The `dice` event, the roll's place in it, and its seed.
    pub seq: usize,
    pub place: usize,
    pub seed: Hash,
    pub roll: Roll,
    /// Whether it was taken back.
    pub void: bool,
}

impl SecretRoll {
    pub fn faces(&self, opening: &Opening) -> Vec<u32> {
        let seed = faces::secret_seed(self.seed, opening.salt);
        let Roll { faces, count, sides, .. } = &self.roll;
        faces.clone().unwrap_or_else(|| faces::faces(seed, self.place, *count, *sides))
    }
}

impl Seal {
    pub fn holders(&self) -> Vec<SeatId> {
        self.boxes.iter().map(|held| held.to).collect()
    }

    pub fn secret(&self, opening: &Opening) -> Secret {
        let standing = self.rolls.iter().filter(|roll| !roll.void);
        Secret {
            value: opening.value.clone(),
            rolls: standing.map(|roll| roll.faces(opening)).collect(),
        }
    }
}

/// Every seal of a game, by its `seq`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Seals {
    all: BTreeMap<usize, Seal>,
    /// Each side's used labels.
    labels: BTreeSet<(String, String)>,
    /// Each holder's unrevealed seals.
    held: BTreeSet<(SeatId, usize)>,
}

impl Index<usize> for Seals {
    type Output = Seal;

    fn index(&self, seq: usize) -> &Seal {
        &self.all[&seq]
    }
}

impl Seals {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &Seal)> {
        self.all.iter().map(|(&seq, seal)| (seq, seal))
    }

    /// The unrevealed seals that `seat` has a box of.
    pub fn held_by(&self, seat: SeatId) -> impl Iterator<Item = usize> {
        self.held.range((seat, 0)..(seat + 1, 0)).map(|&(_, seal)| seal)
    }

    pub fn is_held_by(&self, seat: SeatId) -> bool {
        self.held_by(seat).next().is_some()
    }

    pub fn unrevealed(&self, seq: usize) -> Result<&Seal, Refusal> {
        match self.all.get(&seq) {
            None => Err(Refusal::new(format!("event {seq} is not a seal"))),
            Some(Seal { revealed: Some((at, _)), label, .. }) => {
                Err(Refusal::new(format!("\"{label:.80}\" was revealed in event {at}")))
            }
            Some(seal) => Ok(seal),
        }
    }

    /// `label`, or "label #2" and so on if the side has used it.
    pub fn numbered(&self, side: &str, label: &str) -> String {
        let repeats = (2..).map(|number| format!("{label} #{number}"));
        let mut labels = std::iter::once(label.to_owned()).chain(repeats);
        labels
            .find(|label| !self.labels.contains(&(side.to_owned(), label.clone())))
            .unwrap_or_default()
    }

    pub(super) fn hide_roll(&mut self, seal: usize, roll: SecretRoll) {
        self.all.entry(seal).and_modify(|seal| seal.rolls.push(roll));
    }

    pub(super) fn void_rolls_after(&mut self, seq: usize) {
        for roll in self.all.values_mut().flat_map(|seal| &mut seal.rolls) {
            roll.void |= roll.seq > seq;
        }
    }
}

impl Game {
    pub(super) fn seal(
        &mut self,
        by: SeatId,
        body: body::Seal,
        story: &mut Story,
    ) -> Result<(), Refusal> {
        let boxes = self.read_boxes(&body.boxes)?;
        let own = boxes.iter().find(|held| held.to == by);
        let card =
            own.ok_or_else(|| Refusal::new("the sealer must be among a secret's holders"))?.card;
        let body::Seal { label, commit, .. } = body;
        let known_as = label.clone();
        let mut seal = Seal {
            by,
            card,
            label,
            known_as,
            commit,
            boxes,
            blocks: None,
            rolls: Vec::new(),
            revealed: None,
        };
        if !self.is_open_table() {
            self.fit_to_rules(&mut seal)?;
        }
        if !self.seals.labels.insert((self.seats[by].side.clone(), seal.label.clone())) {
            return Err(Refusal::new(format!(
                "this side has already used the label \"{:.80}\"",
                seal.label
            )));
        }
        story.tell(|| {
            let holders = prose::list(self.seats.names(&seal.holders()));
            format!(
                "{} seals \"{}\", which only {holders} can read.",
                self.seats.name(by),
                seal.label
            )
        });
        let seq = self.events;
        self.seals.held.extend(seal.boxes.iter().map(|held| (held.to, seq)));
        self.seals.all.insert(seq, seal);
        self.advance(Step::Sealed(seq), story).map(drop)
    }

    fn read_boxes(&self, boxes: &[Boxed]) -> Result<Vec<HeldBox>, Refusal> {
        let mut held: Vec<HeldBox> = Vec::new();
        for Boxed { to: name, base64 } in boxes {
            let to = self.seats.named(name)?;
            if held.iter().any(|held| held.to == to) {
                return Err(Refusal::new(format!("{name} has two boxes of one seal")));
            }
            let (Ok(bytes), Some(card)) = (BASE64_STANDARD.decode(base64), self.seats[to].card)
            else {
                return Err(Refusal::new(format!("the box for {name} is not padded base64")));
            };
            held.push(HeldBox { to, card, bytes: bytes.into() });
        }
        Ok(held)
    }

    /// Enforced rules fix a seal's label, holders and length.
    fn fit_to_rules(&self, seal: &mut Seal) -> Result<(), Refusal> {
        let side = &self.seats[seal.by].side;
        let awaited = |waiting: &Waiting| matches!(waiting, Waiting::Seal { label, .. } if self.seals.numbered(side, label) == seal.label);
        if let Waiting::Seal { label, blocks, .. } = self.expect("that seal", awaited)? {
            (seal.known_as, seal.blocks) = (label, Some(blocks));
            if seal.boxes.iter().any(|held| held.bytes.len() != box_length(blocks)) {
                return Err(Refusal::rule(
                    "Secrets",
                    "a box is not of the length that the rules fix",
                ));
            }
        }
        let mut holders = seal.holders();
        holders.sort_unstable();
        if holders != self.seats.confidants(seal.by) {
            return Err(Refusal::rule(
                "Secrets",
                "the holders must be just the sealer's side and the referee",
            ));
        }
        Ok(())
    }

    pub(super) fn reveal(
        &mut self,
        by: SeatId,
        reveal: Reveal,
        story: &mut Story,
    ) -> Result<(), Breach> {
        let (seq, opening) = (reveal.seal, Opening { salt: reveal.salt, value: reveal.value });
        let seal = self.seals.unrevealed(seq)?;
        if !self.is_open_table() && !self.has_ended() {
            self.expect("that reveal", |waiting| {
                matches!(waiting, Waiting::Reveal { label, .. } if self.table.seal_behind(label) == Some(seq))
            })?;
        }
        if opening.commit(self.id, self.seats.name(seal.by), &seal.label) != seal.commit {
            return Err(Refusal::new(format!("this is not what was sealed in event {seq}")).into());
        }
        for held in &seal.boxes {
            let name = self.seats.name(held.to);
            if opening.boxed(seal.commit, name, &held.card, seal.blocks).as_deref()
                != Some(&held.bytes)
            {
                let reason =
                    format!("the box for {name} in event {seq} did not hold the sealed value");
                return Err(self.blame_sealer(seq, Refusal::new(reason)));
            }
        }
        story.tell(|| {
            let (name, sealer) = (self.seats.name(by), self.seats.name(seal.by));
            let whose = if by == seal.by { String::new() } else { format!("{sealer}'s ") };
            Line::new(format!("{name} reveals {whose}\"{}\", sealed in event {seq}:", seal.label))
                .quoting(&self.spell_secret(seal, &opening))
        });
        self.rolled += seal.rolls.len();
        let Seals { all, held, .. } = &mut self.seals;
        all.entry(seq).and_modify(|seal| {
            seal.boxes.iter().for_each(|opened| _ = held.remove(&(opened.to, seq)));
            seal.revealed = Some((self.events, Arc::new(opening)));
        });
        Ok(())
    }

    pub(super) fn blame_sealer(&self, seal: usize, refusal: Refusal) -> Breach {
        let seal = &self.seals[seal];
        Breach::Sealer { name: self.seats.name(seal.by).to_owned(), card: seal.card, refusal }
    }
}
