//! Commitments, and the boxes that let a secret's holders read it.

use std::convert::Infallible;

use hpke::aead::ChaCha20Poly1305;
use hpke::kdf::HkdfSha256;
use hpke::kem::X25519HkdfSha256 as X25519;
use hpke::rand_core::{TryCryptoRng, TryRng, utils};
use hpke::{Deserializable, Kem, OpModeR, OpModeS, Serializable};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Card, Hash, Hex, Key, hash};
use crate::log::json::{self, canonical};

const BLOCK: usize = 256;

/// The ephemeral key and the tag.
const BOX_OVERHEAD: usize = 32 + 16;

/// What opens a seal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Opening {
    pub salt: Hex<32>,
    pub value: Value,
}

pub(crate) const fn box_length(blocks: usize) -> usize {
    blocks * BLOCK + BOX_OVERHEAD
}

pub(super) fn public_key(secret: &[u8; 32]) -> Hex<32> {
    let secret = <X25519 as Kem>::PrivateKey::from_bytes(secret).expect("any 32 bytes are a key");
    Hex(X25519::sk_to_pk(&secret).to_bytes().into())
}

fn info(commit: Hash) -> String {
    format!("pbem/1/box:{commit}")
}

impl Opening {
    pub fn commit(&self, game: Hash, by: &str, label: &str) -> Hash {
        let sealed =
            json!({"game": game, "by": by, "label": label, "salt": self.salt, "value": self.value});
        hash(&format!("pbem/1/seal:{}", canonical(&sealed)))
    }

    /// The one right box for a holder: of `blocks` blocks if the rules fix that, else of as few as
    /// will do. `None` if the value does not fit.
    pub fn boxed(
        &self,
        commit: Hash,
        to: &str,
        card: &Card,
        blocks: Option<usize>,
    ) -> Option<Vec<u8>> {
        let mut plain = canonical(&json!(self)).into_bytes();
        let length = blocks.unwrap_or(plain.len().div_ceil(BLOCK)) * BLOCK;
        if plain.len() > length {
            return None;
        }
        plain.resize(length, b' ');
        let mut ephemeral = Ephemeral(hash(&format!("pbem/1/eph:{}:{commit}:{to}", self.salt)).0);
        let (enc, ciphertext) =
            hpke::single_shot_seal_with_rng::<ChaCha20Poly1305, HkdfSha256, X25519>(
                &OpModeS::Base,
                &Deserializable::from_bytes(&card.seal.0).ok()?,
                info(commit).as_bytes(),
                &plain,
                &[],
                &mut ephemeral,
            )
            .ok()?;
        Some([enc.to_bytes().as_slice(), &ciphertext].concat())
    }

    /// What a box holds. The caller still has to check it against the commitment.
    pub fn unbox(key: &Key, commit: Hash, sealed: &[u8]) -> Option<Self> {
        let (enc, ciphertext) = sealed.split_at_checked(32)?;
        let plain = hpke::single_shot_open::<ChaCha20Poly1305, HkdfSha256, X25519>(
            &OpModeR::Base,
            &Deserializable::from_bytes(key.secret("seal").as_slice()).ok()?,
            &Deserializable::from_bytes(enc).ok()?,
            info(commit).as_bytes(),
            ciphertext,
            &[],
        )
        .ok()?;
        serde_json::from_value(json::parse(&plain).ok()?).ok()
    }
}

/// Feeds HPKE's `DeriveKeyPair` the format's 32 bytes, so that a verifier can remake the box.
struct Ephemeral([u8; 32]);

impl TryRng for Ephemeral {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.iter_mut().zip(self.0).for_each(|(byte, fixed)| *byte = fixed);
        Ok(())
    }
}

impl TryCryptoRng for Ephemeral {}
