//! Noting where each seat's mail goes.

use pbem_core::Log;

use crate::failure::{Failure, Result};
use crate::parcels::wrapping::Carried;
use crate::records::{Address, LockedHome, MyGame};
use crate::text::slug;

impl LockedHome<'_> {
    /// Sets some seats' addresses, or with `None` forgets them. Only the player's own commands call
    /// this: no mail can.
    pub fn note_addresses(
        &self,
        game: &MyGame,
        changes: impl IntoIterator<Item = (String, Option<Address>)>,
    ) -> Result<()> {
        let mut addresses = self.addresses(&game.name)?;
        for (typed, address) in changes {
            let seats = game.log.game().seats().iter().map(|seat| seat.name.as_str());
            // A deputy's mailbox gets every turn too.
            let (name, role) =
                typed.strip_suffix(".deputy").map_or((&*typed, ""), |name| (name, ".deputy"));
            let seat = game.log.game().seat(&slug(name)).ok_or_else(|| {
                Failure::new(format!("the game has no seat called `{typed}`"))
                    .hint(format!("Its seats are: {}.", seats.collect::<Vec<_>>().join(", ")))
            })?;
            match address {
                Some(address) => addresses.insert(format!("{}{role}", seat.name), address),
                None => addresses.remove(&format!("{}{role}", seat.name)),
            };
        }
        self.store_addresses(&game.name, &addresses)
    }

    /// Takes the addresses from a mail that the player has pointed at. Says whether it was a mail,
    /// and of this game.
    pub fn learn_addresses(&self, game: &MyGame, carried: &Carried) -> Result<bool> {
        let Some(envelope) = &carried.envelope else { return Ok(false) };
        let log = Log::verify(&carried.log)?;
        let found = envelope.addresses(&log);
        if found.is_empty() || log.game().id() != game.record.game {
            return Ok(false);
        }
        self.note_addresses(game, found.into_iter().map(|(seat, to)| (seat, Some(to))))?;
        Ok(true)
    }
}
