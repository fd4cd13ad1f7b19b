//! One piece or card, with its state as the table keeps that.

use pbem_table::table::{Spot, Values};

#[derive(Clone, Default)]
pub struct Thing {
    pub slot: String,
    /// What VASSAL knows it by.
    pub tag: String,
    pub is_card: bool,
    /// Masked or invisible.
    pub is_covered: bool,
    pub lies: Lies,
    pub faces: Vec<u8>,
    pub facing: i32,
    pub label: String,
    pub values: Values,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lies {
    At(Spot),
    InPile(String),
    #[default]
    Nowhere,
}
