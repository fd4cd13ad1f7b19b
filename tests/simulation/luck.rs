//! Every choice that the simulation makes, from its seed.

use sha2::{Digest, Sha256};

pub struct Luck([u8; 32]);

impl Luck {
    pub fn new(seed: &str) -> Self {
        Self(Sha256::digest(seed).into())
    }

    pub fn bytes(&mut self) -> [u8; 32] {
        self.0 = Sha256::digest(self.0).into();
        self.0
    }

    pub fn below(&mut self, end: usize) -> usize {
        let [low, high, ..] = self.bytes();
        usize::from(u16::from_le_bytes([low, high])) % end
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T>(&mut self, among: impl IntoIterator<Item = T>) -> Option<T> {
        let mut among = Vec::from_iter(among);
        (!among.is_empty()).then(|| among.swap_remove(self.below(among.len())))
    }

    /// Each item as often as its weight, but with some left out and some made common. A fault that
    /// needs three rare things together is found in a game that has little else.
    pub fn lopsided<T: Copy>(&mut self, weighted: &[(usize, T)]) -> Vec<T> {
        let mut copies = |&(weight, item)| vec![item; weight * [0, 1, 1, 4][self.below(4)]];
        weighted.iter().flat_map(&mut copies).collect()
    }
}
