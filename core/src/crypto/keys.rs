//! A player's secret seed, and the card of public keys that it gives.

use std::collections::BTreeSet;
use std::sync::Mutex;

use curve25519_dalek::edwards::CompressedEdwardsY;
use curve25519_dalek::montgomery::MontgomeryPoint;
use curve25519_dalek::traits::IsIdentity;
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use serde_json::json;
use zeroize::Zeroizing;

use super::{Hash, Hex, hash, seal, vrf, words};
use crate::json::canonical;
use crate::{Chance, Refusal};

/// A player's one secret. With the latest log it is a complete backup of a game.
#[derive(Clone)]
pub struct Key {
    seed: Zeroizing<[u8; 32]>,
    signer: SigningKey,
    card: KeyCard,
}

impl Key {
    /// A new key, which is only as secret as `chance`.
    pub fn generate(chance: &mut Chance) -> Self {
        Self::from_seed(Hex(chance.bytes()))
    }

    /// The key that a seed gives.
    pub fn from_seed(seed: Hex<32>) -> Self {
        let seed = Zeroizing::new(seed.0);
        let signer = SigningKey::from_bytes(&derive("sign", &seed));
        let card = KeyCard {
            sign: Hex(signer.verifying_key().to_bytes()),
            dice: vrf::public_key(&derive("dice", &seed)),
            seal: seal::public_key(&derive("seal", &seed)),
        };
        Self { seed, signer, card }
    }

    /// Reads a paper backup, however it is numbered, spaced or capitalised.
    pub fn from_words(text: &str) -> Result<Self, Refusal> {
        words::read_backup(text).map(|seed| Self::from_seed(Hex(*seed)))
    }

    /// The secret itself, as a key file holds it.
    pub fn seed(&self) -> Hex<32> {
        Hex(*self.seed)
    }

    /// The seed as 24 words, for a backup on paper.
    pub fn words(&self) -> Vec<&'static str> {
        words::spell(&self.seed)
    }

    /// Its public keys.
    pub fn card(&self) -> KeyCard {
        self.card
    }

    pub(crate) fn sign(&self, id: Hash) -> Hex<64> {
        self.sign_text(&signed_text(id))
    }

    pub(crate) fn sign_text(&self, text: &str) -> Hex<64> {
        Hex(self.signer.sign(text.as_bytes()).to_bytes())
    }

    pub(crate) fn secret(&self, purpose: &str) -> Zeroizing<[u8; 32]> {
        derive(purpose, &self.seed)
    }
}

fn derive(purpose: &str, seed: &[u8; 32]) -> Zeroizing<[u8; 32]> {
    let text = Zeroizing::new(format!("pbem/1/key/{purpose}:{}", Hex(*seed)));
    Zeroizing::new(hash(&text).0)
}

fn signed_text(id: Hash) -> String {
    format!("pbem/1/sign:{id}")
}

/// A player's three public keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "page-types", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct KeyCard {
    pub(crate) sign: Hex<32>,
    pub(crate) dice: Hex<32>,
    pub(crate) seal: Hex<32>,
}

impl KeyCard {
    /// What tells this card from any other.
    pub fn fingerprint(&self) -> Hash {
        hash(&format!("pbem/1/card:{}", canonical(&json!(self))))
    }

    /// The fingerprint's first 88 bits as eight words, to read over the phone.
    pub fn words(&self) -> String {
        words::spell(&self.fingerprint().0)[..8].join(" ")
    }

    /// Refuses keys with which a player could deny a signature, pick a roll or expose a box.
    pub fn check(&self) -> Result<(), Refusal> {
        // A director meets the same few cards in game after game, and each is slow to check.
        static SOUND: Mutex<BTreeSet<[[u8; 32]; 3]>> = Mutex::new(BTreeSet::new());
        const MOST_KEPT: usize = 4096;
        let card = [self.sign.0, self.dice.0, self.seal.0];
        if SOUND.lock().is_ok_and(|sound| sound.contains(&card)) {
            return Ok(());
        }
        let keys = [
            ("sign", is_prime_order_point(&self.sign.0)),
            ("dice", is_prime_order_point(&self.dice.0)),
            ("seal", is_sound_x25519(&self.seal.0)),
        ];
        if let Some((name, _)) = keys.iter().find(|(_, sound)| !sound) {
            return Err(Refusal::new(format!("the card's `{name}` key is weak or invalid")));
        }
        if let Some(mut sound) = SOUND.lock().ok().filter(|it| it.len() < MOST_KEPT) {
            sound.insert(card);
        }
        Ok(())
    }

    pub(crate) fn signatory(&self) -> Option<Signatory> {
        VerifyingKey::from_bytes(&self.sign.0).ok().map(|key| Signatory { card: *self, key })
    }
}

/// A card with its `sign` key unpacked, which is a tenth of the cost of checking a signature.
pub(crate) struct Signatory {
    pub card: KeyCard,
    key: VerifyingKey,
}

impl Signatory {
    pub fn signed(&self, id: Hash, signature: &str) -> bool {
        Hex::parse(signature).is_some_and(|signature| self.signed_text(&signed_text(id), signature))
    }

    pub fn signed_text(&self, text: &str, signature: Hex<64>) -> bool {
        self.key.verify_strict(text.as_bytes(), &Signature::from_bytes(&signature.0)).is_ok()
    }
}

pub(super) fn is_prime_order_point(bytes: &[u8; 32]) -> bool {
    CompressedEdwardsY(*bytes).decompress().is_some_and(|point| {
        point.compress().0 == *bytes && !point.is_identity() && point.is_torsion_free()
    })
}

fn is_sound_x25519(bytes: &[u8; 32]) -> bool {
    let mut prime = [0xff; 32];
    (prime[0], prime[31]) = (0xed, 0x7f);
    let canonical = bytes.iter().rev().lt(prime.iter().rev());
    // Any clamped scalar is a multiple of the cofactor, so it sends just the low orders to zero.
    canonical && !MontgomeryPoint(*bytes).mul_clamped([1; 32]).is_identity()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_first_byte(first: u8) -> Hex<32> {
        Hex(std::array::from_fn(|i| if i == 0 { first } else { 0 }))
    }

    #[test]
    fn weak_keys_are_refused() {
        let card = Key::from_seed(Hex([7; 32])).card();
        assert_eq!(card.check(), Ok(()));
        let torsion = curve25519_dalek::constants::EIGHT_TORSION[1];
        let mixed = CompressedEdwardsY(card.dice.0).decompress().unwrap() + torsion;
        let mut high_bit = card.seal;
        high_bit.0[31] |= 0x80;
        for weak in [
            KeyCard { sign: with_first_byte(1), ..card },
            KeyCard { dice: Hex(torsion.compress().0), ..card },
            KeyCard { dice: Hex(mixed.compress().0), ..card },
            KeyCard { seal: with_first_byte(0), ..card },
            KeyCard { seal: with_first_byte(1), ..card },
            KeyCard { seal: Hex(torsion.to_montgomery().0), ..card },
            KeyCard { seal: high_bit, ..card },
        ] {
            assert!(weak.check().is_err(), "{weak:?}");
        }
    }
}
