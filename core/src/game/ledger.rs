//! Every seal of a game: who holds it, what is hidden behind it, and whether it is out.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::sync::Arc;

use pbem_ruleset::{SeatId, Secret};
use serde::{Deserialize, Serialize};

use crate::Refusal;
use crate::crypto::seal::Opening;
use crate::crypto::{Hash, KeyCard, faces};
use crate::format::body::{Purpose, Roll};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Seal {
    pub by: SeatId,
    /// The event that made it.
    pub seq: usize,
    pub label: String,
    /// The rules' label for it, which lacks the number of a repeat.
    pub known_as: String,
    pub purpose: Purpose,
    pub commit: Hash,
    pub boxes: Vec<HeldBox>,
    /// The padded length that the rules fixed.
    pub blocks: Option<usize>,
    pub rolls: Vec<SecretRoll>,
    /// The `seq` of its reveal, and what that showed.
    pub revealed: Option<(usize, Arc<Opening>)>,
    /// The ruling that excused its reveal.
    pub waived: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct HeldBox {
    pub to: SeatId,
    pub card: KeyCard,
    pub bytes: Arc<[u8]>,
    /// The `seal` or `share` that it came in, and who signed that.
    pub seq: usize,
    pub by: SeatId,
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
    /// Whether the rules called for it. They know nothing of a seal that a player made of his own accord.
    pub fn is_ruled(&self) -> bool {
        self.blocks.is_some()
    }

    /// The seats that it was sealed for.
    pub fn holders(&self) -> Vec<SeatId> {
        self.boxes.iter().filter(|held| held.seq == self.seq).map(|held| held.to).collect()
    }

    pub fn box_for(&self, seat: SeatId, card: Option<KeyCard>) -> Option<&HeldBox> {
        self.boxes.iter().find(|held| held.to == seat && Some(held.card) == card)
    }

    pub fn secret(&self, opening: &Opening) -> Secret {
        let standing = self.rolls.iter().filter(|roll| !roll.void);
        Secret {
            value: opening.value.clone().into(),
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
    /// The seals that each seat's present key can open, and that still await their reveal.
    held: BTreeSet<(SeatId, usize)>,
    /// Those that the rules called for.
    pub ruled: BTreeSet<usize>,
    /// The others, while they await their reveal.
    unruled: BTreeSet<usize>,
    /// The seals that have changed since this was last emptied, for whoever follows every event.
    #[serde(skip)]
    pub changed: BTreeSet<usize>,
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

    /// Those of them that the rules did not call for. A table may have thousands that they did.
    pub fn unruled_held_by(&self, seat: SeatId) -> impl Iterator<Item = usize> {
        self.unruled.iter().copied().filter(move |&seal| self.held.contains(&(seat, seal)))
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

    /// Refuses a label that the side has used.
    pub(super) fn add(&mut self, side: &str, seal: Seal) -> Result<(), Refusal> {
        if !self.labels.insert((side.to_owned(), seal.label.clone())) {
            return Err(Refusal::new(format!(
                "this side has already used the label \"{:.80}\"",
                seal.label
            )));
        }
        self.held.extend(seal.boxes.iter().map(|held| (held.to, seal.seq)));
        if seal.is_ruled() { &mut self.ruled } else { &mut self.unruled }.insert(seal.seq);
        self.changed.insert(seal.seq);
        self.all.insert(seal.seq, seal);
        Ok(())
    }

    /// Marks a seal as revealed or waived, so that nobody owes it any more.
    pub(super) fn close(&mut self, seq: usize, mark: impl FnOnce(&mut Seal)) {
        if let Some(seal) = self.all.get_mut(&seq) {
            seal.boxes.iter().for_each(|held| _ = self.held.remove(&(held.to, seq)));
            self.unruled.remove(&seq);
            mark(seal);
            self.changed.insert(seq);
        }
    }

    pub(super) fn add_box(&mut self, seq: usize, held: HeldBox, present_card: Option<KeyCard>) {
        if let Some(seal) = self.all.get_mut(&seq) {
            self.held.extend(
                (present_card == Some(held.card) && seal.waived.is_none())
                    .then_some((held.to, seq)),
            );
            seal.boxes.push(held);
            self.changed.insert(seq);
        }
    }

    /// A substitute holds only what has been boxed for his own card.
    pub(super) fn change_card(&mut self, seat: SeatId, card: KeyCard) {
        let before: Vec<usize> = self.held_by(seat).collect();
        self.held.retain(|&(holder, _)| holder != seat);
        let open =
            self.all.values().filter(|seal| seal.revealed.is_none() && seal.waived.is_none());
        self.held.extend(
            open.filter(|seal| seal.box_for(seat, Some(card)).is_some())
                .map(|seal| (seat, seal.seq)),
        );
        let after: Vec<usize> = self.held_by(seat).collect();
        self.changed.extend(before.into_iter().chain(after));
    }

    /// Whether it awaits a reveal that no present key can make.
    pub fn is_lost(&self, seal: &Seal) -> bool {
        let is_held = seal.boxes.iter().any(|held| self.held.contains(&(held.to, seal.seq)));
        seal.revealed.is_none() && seal.waived.is_none() && !is_held
    }

    pub(super) fn hide_roll(&mut self, seal: usize, roll: SecretRoll) {
        self.all.entry(seal).and_modify(|seal| seal.rolls.push(roll));
        self.changed.insert(seal);
    }

    pub(super) fn void_rolls_after(&mut self, seq: usize) {
        for seal in self.all.values_mut() {
            for roll in seal.rolls.iter_mut().filter(|roll| roll.seq > seq) {
                roll.void = true;
                self.changed.insert(seal.seq);
            }
        }
    }
}
