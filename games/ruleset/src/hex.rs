//! Bytes as the log spells them.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use sha2::{Digest, Sha256};

/// `N` bytes, written as lower-case hex.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hex<const N: usize>(pub [u8; N]);

#[cfg(feature = "page-types")]
impl<const N: usize> ts_rs::TS for Hex<N> {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(_: &ts_rs::Config) -> String {
        "string".to_owned()
    }

    fn inline(config: &ts_rs::Config) -> String {
        Self::name(config)
    }
}

/// A SHA-256: an event's id, a fingerprint, a commitment or a dice seed.
pub type Hash = Hex<32>;

/// The format's `H`.
pub fn hash(text: &str) -> Hash {
    Hex(Sha256::digest(text).into())
}

impl<const N: usize> Hex<N> {
    pub fn parse(text: &str) -> Option<Self> {
        let mut bytes = [0; N];
        let lower_case = !text.bytes().any(|digit| digit.is_ascii_uppercase());
        (lower_case && hex::decode_to_slice(text, &mut bytes).is_ok()).then_some(Self(bytes))
    }
}

/// A precision shortens it: `{:.8}`.
impl<const N: usize> fmt::Display for Hex<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `hex::encode` goes letter by letter, which shows in a long replay.
        let mut digits = vec![0; 2 * N];
        hex::encode_to_slice(self.0, &mut digits).map_err(|_| fmt::Error)?;
        f.pad(str::from_utf8(&digits).map_err(|_| fmt::Error)?)
    }
}

impl<const N: usize> fmt::Debug for Hex<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<const N: usize> Serialize for Hex<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Hex<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom(format!("expected {} lower-case hex digits", 2 * N)))
    }
}
