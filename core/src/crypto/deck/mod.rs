//! Cards under everyone's lock: ElGamal on ristretto255, as `docs/format.md` has it.
//!
//! UNAUDITED. This folder is the one construction that pbem writes for itself.

mod shuffle;
#[cfg(test)]
mod tests;
mod unlock;

use curve25519_dalek::Scalar;
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint as Point};
use curve25519_dalek::traits::Identity;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha512};
pub(crate) use shuffle::{Shuffler, is_shuffle};
pub(crate) use unlock::{Unlock, share_in};
use zeroize::Zeroizing;

use super::{Hex, Key};

/// A point or a scalar, as the log spells it.
pub(crate) type Word = Hex<32>;

fn wide(text: &str) -> [u8; 64] {
    Sha512::digest(text).into()
}

fn point(text: &str) -> Point {
    Point::from_uniform_bytes(&wide(text))
}

fn scalar(text: &str) -> Scalar {
    Scalar::from_bytes_mod_order_wide(&wide(text))
}

fn pack(point: &Point) -> Word {
    Hex(point.compress().0)
}

fn unpack(word: &Word) -> Option<Point> {
    CompressedRistretto(word.0).decompress()
}

fn read_scalar(word: &Word) -> Option<Scalar> {
    Scalar::from_canonical_bytes(word.0).into()
}

fn spell(words: impl IntoIterator<Item = Word>) -> String {
    words.into_iter().map(|word| word.to_string()).collect()
}

/// Exactly `count` words.
fn read_words(text: &str, count: usize) -> Option<Vec<Word>> {
    (text.len() == 64 * count).then_some(())?;
    (0..count).map(|at| Hex::parse(text.get(64 * at..64 * (at + 1))?)).collect()
}

/// The point that stands for card `number` of the scenario.
pub(crate) fn face(number: usize) -> Word {
    pack(&point(&format!("pbem/2/face:{number}")))
}

/// The sum of the players' keys, which have been checked.
pub(crate) fn joint_key<'a>(keys: impl Iterator<Item = &'a Word>) -> Word {
    pack(&keys.filter_map(unpack).sum())
}

/// A card's ciphertext.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Locked {
    a: Word,
    pub b: Word,
}

impl Locked {
    pub fn known(face: Word) -> Self {
        Self { a: face, b: pack(&Point::identity()) }
    }

    pub fn read_pile(text: &str, count: usize) -> Option<Vec<Self>> {
        Some(read_words(text, 2 * count)?.chunks(2).map(|it| Self { a: it[0], b: it[1] }).collect())
    }

    pub fn spell_pile(pile: &[Self]) -> String {
        spell(pile.iter().flat_map(|card| [card.a, card.b]))
    }

    /// Its face, given each player's share of it or else his secret.
    pub fn open(&self, shares: &[Word], secrets: &[DeckSecret]) -> Option<Word> {
        let mut face = unpack(&self.a)? - shares.iter().map(unpack).sum::<Option<Point>>()?;
        if !secrets.is_empty() {
            face -= secrets.iter().map(|secret| *secret.0).sum::<Scalar>() * unpack(&self.b)?;
        }
        Some(pack(&face))
    }
}

/// A player's `x`.
#[derive(Clone)]
pub(crate) struct DeckSecret(Zeroizing<Scalar>);

impl DeckSecret {
    pub fn derive(player: &Key, nonce: Hex<16>) -> Self {
        Self(scalar(&Zeroizing::new(format!("pbem/2/deck:{}:{nonce}", player.seed()))).into())
    }

    pub fn read(word: &Word) -> Option<Self> {
        read_scalar(word).map(|secret| Self(secret.into()))
    }

    pub fn word(&self) -> Word {
        Hex(self.0.to_bytes())
    }

    pub fn key(&self) -> Word {
        pack(&Point::mul_base(&self.0))
    }
}

/// A player's `X`, with the proof that he knows its secret. Without that he could cancel another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DeckKey {
    pub nonce: Hex<16>,
    pub key: Word,
    proof: Unlock,
}

impl DeckKey {
    pub fn new(player: &Key, nonce: Hex<16>, seat: &str) -> Self {
        let secret = DeckSecret::derive(player, nonce);
        Self { nonce, key: secret.key(), proof: secret.unlock(&own_point(nonce), seat) }
    }

    pub fn holds_for(&self, seat: &str) -> bool {
        self.key != pack(&Point::identity())
            && share_in(&self.proof, &self.key, &own_point(self.nonce), seat).is_some()
    }
}

fn own_point(nonce: Hex<16>) -> Word {
    pack(&point(&format!("pbem/2/own:{nonce}")))
}
