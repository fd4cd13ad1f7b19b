//! The time and the randomness that a club is lent, so that a test can run one from a seed.

use pbem_client::failure::{Failure, Result};

pub trait World: Send + Sync {
    /// In seconds since 1970.
    fn now(&self) -> i64;

    fn random(&self) -> Result<[u8; 32]>;
}

/// This computer's.
pub struct System;

impl World for System {
    fn now(&self) -> i64 {
        std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs().cast_signed())
    }

    fn random(&self) -> Result<[u8; 32]> {
        let mut bytes = [0; 32];
        let filled = getrandom::fill(&mut bytes).map(|()| bytes);
        filled.map_err(|error| Failure::new(format!("the system gives no randomness: {error}")))
    }
}
