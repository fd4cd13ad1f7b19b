//! `pbem mail address`, and the addresses that `new` and `join` take.

use std::path::PathBuf;

use pbem_client::failure::{Failure, Result};
use pbem_client::parcels::wrapping::{self, Carried};
use pbem_client::records::{Address, Home, LockedHome, MyGame};
use pbem_client::text::slug;
use pbem_core::{Invited, Log};

use crate::input;
use crate::mail::Settings;

/// Show or change where a game's mail goes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem mail address bob bob@example.org\n  pbem mail address --from turn.eml"
)]
pub struct Addresses {
    #[arg(conflicts_with = "from")]
    seat: Option<String>,
    address: Option<String>,
    /// Take them from a saved mail of this game
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Forget the seat's address
    #[arg(long, requires = "seat", conflicts_with = "address")]
    forget: bool,
}

impl Addresses {
    pub fn run(self, locked: &LockedHome, game: &MyGame) -> Result<()> {
        if let Some(path) = &self.from {
            let id = game.record.game;
            let carried = wrapping::one_log(input::read(path)?, Some(locked), &|it| it == id);
            let carried = carried.map_err(|failure| failure.about(path.display()))?;
            if !locked.learn_addresses(game, &carried)? {
                return Err(Failure::new(format!(
                    "{} is not a saved mail of this game",
                    path.display()
                ))
                .hint("Give each address with `pbem mail address SEAT ADDRESS`."));
            }
        }
        match (self.seat, self.address) {
            (Some(seat), None) if self.forget => locked.note_addresses(game, [(seat, None)])?,
            (Some(typed), None) => locked.note_addresses(game, [seat_and_address(&typed)?])?,
            (Some(seat), Some(typed)) => {
                locked.note_addresses(game, [(seat, Some(typed.parse()?))])?
            }
            (None, _) => {}
        }
        list_addresses(locked, game)
    }
}

/// Reads `SEAT=ADDRESS`.
fn seat_and_address(typed: &str) -> Result<(String, Option<Address>)> {
    let (seat, address) = typed.split_once('=').ok_or_else(|| {
        Failure::new(format!("`{typed}` is not a seat and an address"))
            .hint("Write them like bob=bob@example.org.")
    })?;
    Ok((seat.to_owned(), Some(address.parse()?)))
}

/// Reads the addresses for a game that is about to start, so that a slip does not start it.
pub fn for_seats(typed: &[String], seats: &[Invited]) -> Result<Vec<(String, Option<Address>)>> {
    let read = |typed: &String| match seat_and_address(typed)? {
        (name, _) if seats.iter().all(|seat| seat.name != slug(&name)) => {
            Err(Failure::new(format!("`--address {typed}` names no seat"))
                .hint("Write it like `--seat bob --address bob=bob@example.org`."))
        }
        pair => Ok(pair),
    };
    typed.iter().map(read).collect()
}

/// The seat for which an invitation mail gives the player's own address.
pub fn seat_invited(home: &Home, carried: &Carried) -> Option<String> {
    let (envelope, me) = (carried.envelope.as_ref()?, Settings::load(home).ok()??.address);
    envelope.seat_of(&me, &Log::verify(&carried.log).ok()?)
}

/// After a join from a saved mail: takes its addresses and files, and shows them.
pub fn take_from_invitation(locked: &LockedHome, game: &MyGame, carried: &Carried) -> Result<()> {
    if locked.learn_addresses(game, carried)? {
        list_addresses(locked, game)?;
    }
    let notes = locked.keep_enclosed(game, &carried.files.iter().collect::<Vec<_>>())?;
    notes.iter().for_each(|line| note!("{line}"));
    Ok(())
}

pub fn list_addresses(home: &Home, game: &MyGame) -> Result<()> {
    let addresses = home.addresses(&game.name)?;
    out!("Mail for `{}` goes to:", game.name);
    for seat in game.others() {
        match addresses.get(&seat.name) {
            Some(address) => out!("  {}: {address}", seat.name),
            None => out!("  {0}: no address yet (`pbem mail address {0} ADDRESS`)", seat.name),
        }
    }
    let deputies = addresses.iter().filter(|(name, _)| name.ends_with(".deputy"));
    deputies.for_each(|(name, address)| out!("  {name}: {address}"));
    Ok(())
}
