//! Tests of the protocol, through whole signed logs.

mod cards;
mod circle;
mod consent;
mod deputies;
mod editions;
mod enforced;
mod fairness;
mod formulas;
mod foul_seals;
mod fouls;
mod offers;
mod open_table;
mod positions;
mod properties;
mod rulings;
mod secrets;
mod slips;
mod table;
mod table_blocks;
mod table_board;
mod table_cards;
mod takebacks;
mod vectors;
