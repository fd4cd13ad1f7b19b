//! The `pbem` command.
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

fn main() -> ExitCode {
    let exit = commands::Arguments::parse().run().unwrap_or_else(|failure| failure.report());
    ExitCode::from(exit as u8)
}
