//! The `pbem` command. It is a library only for the fuzzers' sake: other programs use `pbem-core`.
//!
//! `commands` reads the arguments and prints, `desk` does what a player does, and `home` keeps it.

#[macro_use]
mod console;

mod archive;
mod board;
mod commands;
mod desk;
mod failure;
mod home;
mod input;
mod mail;
mod picture;
mod report;
mod tournament;

use std::process::ExitCode;

use clap::Parser;

#[doc(hidden)]
pub fn run() -> ExitCode {
    let exit = commands::Arguments::parse().run().unwrap_or_else(|failure| failure.report());
    ExitCode::from(exit as u8)
}

#[doc(hidden)]
pub fn log_carried_by(file: Vec<u8>) -> Option<Vec<u8>> {
    mail::carrier::one_log(file, None, |_| true).ok().map(|carried| carried.log)
}
