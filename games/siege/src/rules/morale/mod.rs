//! Command control, rally and flight.

mod command;
mod rally;
mod refuge;
