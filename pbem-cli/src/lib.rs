//! The `pbem` command.  Other programs use `pbem-core`.
//!
//! `commands` reads the arguments and prints, and `pbem-client` does the rest, with `disk` as its host.

#[macro_use]
mod console;

mod board;
mod calling;
mod commands;
mod disk;
mod files;
mod folders;
mod input;
mod mail;
mod page;
mod picture;
mod progress;
mod restoring;
mod site;

use std::process::ExitCode;

use clap::Parser;
use pbem_client::failure::{Exit, Failure};

pub fn run() -> ExitCode {
    let outcome = match (commands::Arguments::try_parse(), commands::respelt()) {
        (Ok(typed), respelt) => {
            Ok(typed.run().or_else(|failure| respelt.and_then(|it| it.run().ok()).ok_or(failure)))
        }
        (Err(usage), respelt) => respelt.map(commands::Arguments::run).ok_or(usage),
    };
    let mut exit = match outcome {
        Ok(outcome) => outcome.unwrap_or_else(|failure| console::report(&failure)),
        Err(usage) => {
            let usage = commands::grouped().try_get_matches().err().unwrap_or(usage);
            console::check(usage.print());
            if usage.use_stderr() { Exit::Unable } else { Exit::Fine }
        }
    };
    if let Some(error) = console::unwritten() {
        let failure = Failure::new(format!("cannot write the output: {error}"))
            .hint("What was printed is not whole. Free some space, and run the command again.");
        exit = console::report(&failure);
    }
    ExitCode::from(exit as u8)
}
