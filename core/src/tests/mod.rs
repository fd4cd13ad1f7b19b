//! Tests of the protocol, through whole signed logs.

mod club;
mod fouls;
mod offers;
mod open_table;
mod properties;
mod rulings;
mod secrets;
