//! End-to-end tests of the `pbem` binary. They are one program, so that it is linked once.

mod support;

mod archive;
mod blood_on_the_snow;
mod board;
mod cards;
mod club;
mod commands;
mod corpus;
mod deputies;
mod dice;
mod directing;
mod duty;
mod exporting;
mod formats;
mod home;
mod judging;
mod keys;
mod layers;
#[cfg(target_os = "linux")]
mod limits;
mod mail;
mod manual;
mod packages;
mod pairings;
mod pictures;
mod playing;
mod races;
mod receiving;
mod released;
mod seats;
mod sportsmanship;
mod table;
mod together;
mod tournament;
mod vassal;
mod vassal_secrets;
mod vectors;
mod vlogs;
mod words;
