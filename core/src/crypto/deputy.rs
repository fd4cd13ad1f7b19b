//! A pair of keys that can answer for one seat's dice, and do nothing else.

use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::keys::is_prime_order_point;
use super::{Hash, Hex, Key, KeyCard, hash};
use crate::{Chance, Refusal};

/// How the nonce of a club's deputy begins. It ends with the start of that club's id.
const FOR_A_CLUB: &[u8] = b"club";

/// A deputy's secret, which tells nothing of its player's.
#[derive(Clone, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Deputy {
    nonce: Hex<16>,
    seed: Hex<32>,
}

/// A deputy's public keys, as the log names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[doc(hidden)]
pub struct DeputyCard {
    nonce: Hex<16>,
    pub(crate) sign: Hex<32>,
    dice: Hex<32>,
}

#[doc(hidden)]
impl Deputy {
    pub fn generate(player: &Key, chance: &mut Chance) -> Self {
        Self::derive(player, Hex(chance.bytes()))
    }

    /// One whose nonce says which club it is for. The log then tells any computer of the player's
    /// who holds it, with nothing stored.
    pub fn for_club(player: &Key, club: Hash, chance: &mut Chance) -> Self {
        let mut nonce: [u8; 16] = chance.bytes();
        nonce[..4].copy_from_slice(FOR_A_CLUB);
        nonce[8..].copy_from_slice(&club.0[..8]);
        Self::derive(player, Hex(nonce))
    }

    /// The secret behind a card that `player` appointed.
    pub fn of(player: &Key, card: &DeputyCard) -> Option<Self> {
        Some(Self::derive(player, card.nonce)).filter(|deputy| deputy.card() == *card)
    }

    fn derive(player: &Key, nonce: Hex<16>) -> Self {
        let text = Zeroizing::new(format!("pbem/2/deputy:{}:{nonce}", player.seed()));
        Self { nonce, seed: hash(&text) }
    }

    pub fn card(&self) -> DeputyCard {
        let KeyCard { sign, dice, .. } = self.key().card();
        DeputyCard { nonce: self.nonce, sign, dice }
    }

    pub(crate) fn key(&self) -> Key {
        Key::from_seed(self.seed)
    }
}

impl std::fmt::Debug for Deputy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.card().fmt(f)
    }
}

impl DeputyCard {
    pub fn is_for_a_club(&self) -> bool {
        self.nonce.0.starts_with(FOR_A_CLUB)
    }

    pub fn is_for(&self, club: Hash) -> bool {
        self.is_for_a_club() && self.nonce.0.ends_with(&club.0[..8])
    }

    pub(crate) fn check(&self) -> Result<(), Refusal> {
        match is_prime_order_point(&self.sign.0) && is_prime_order_point(&self.dice.0) {
            true => Ok(()),
            false => Err(Refusal::new("a key of the deputy's is weak or invalid")),
        }
    }

    /// Its keys in the form that checks take. Nothing can be sealed for it.
    pub(crate) fn keys(&self) -> KeyCard {
        KeyCard { sign: self.sign, dice: self.dice, seal: Hex([0; 32]) }
    }
}
