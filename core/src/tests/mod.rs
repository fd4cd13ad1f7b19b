//! Tests of the protocol, through whole signed logs.

mod club;
mod enforced;
mod fairness;
mod fouls;
mod offers;
mod open_table;
mod properties;
mod rulings;
mod secrets;
