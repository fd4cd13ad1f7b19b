//! Mail about games that the home does not have. It is kept and pointed out, and never acted on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pbem_client::failure::Result;
use pbem_client::parcels::wrapping;
use pbem_client::records::{Address, Home};
use pbem_core::{Game, Hash, KeyCard, Log};

use super::Settings;
use crate::input;

const FOLDER: &str = "mail/invitations";
/// Strangers can send these, so they neither pile up nor nag for ever.
const MOST_KEPT: usize = 50;
/// How much of such mail one look at the mailbox holds in memory.
const MOST_BYTES: usize = 100 << 20;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct SavedInvitation {
    /// The saved mail, for `join` or `receive`.
    pub path: PathBuf,
    pub title: String,
    pub from: Option<Address>,
    /// The seat that it seems meant for.
    pub seat: Option<String>,
    /// Whether the player's key already sits there, as after a move to a new computer.
    pub resumes: bool,
}

/// Those that `fetch` has found and the player has not taken up.
pub fn invitations(home: &Home) -> Result<Vec<SavedInvitation>> {
    let card = home.identity()?.map(|me| me.card);
    let me = Settings::load(home)?.map(|settings| settings.address);
    let read = |path: PathBuf| {
        let carried = wrapping::one_log(input::read(&path).ok()?, None, &|_| true).ok()?;
        let (log, envelope) = (Log::verify(&carried.log).ok()?, carried.envelope?);
        let game = log.game();
        home.game_with_id(game.id()).is_none().then(|| SavedInvitation {
            path,
            title: game.title().to_owned(),
            seat: me.as_ref().and_then(|me| envelope.seat_of(me, &log)),
            from: envelope.from.map(|(_, address)| address),
            resumes: is_seated(game, card),
        })
    };
    Ok(home
        .list(FOLDER)
        .iter()
        .map(|file| home.place(file))
        .filter(|path| !is_stale(path))
        .filter_map(read)
        .collect())
}

fn is_stale(path: &Path) -> bool {
    let written = path.metadata().and_then(|file| file.modified());
    written.is_ok_and(|written| written.elapsed().is_ok_and(|age| age > KEPT_FOR))
}

fn is_seated(game: &Game, card: Option<KeyCard>) -> bool {
    game.seats().iter().any(|seat| seat.joined && card.is_some() && seat.card == card)
}

/// The games found in one look at the mailbox, which runs from the newest mail back.
#[derive(Default)]
pub(super) struct Unknown(BTreeMap<Hash, Sighting>);

enum Sighting {
    /// Its first mail is kept, since that has the addresses as the host gave them.
    Open(Vec<u8>),
    /// Its latest mail is kept, since a turn signed on an older log would fork the game.
    Seated(Vec<u8>),
    Full,
}

impl Unknown {
    /// Whether older mail about this game could still matter.
    pub fn wants(&self, game: Hash) -> bool {
        !matches!(self.0.get(&game), Some(Sighting::Seated(_) | Sighting::Full))
    }

    fn bytes(&self) -> usize {
        let size = |sighting: &Sighting| match sighting {
            Sighting::Open(mail) | Sighting::Seated(mail) => mail.len(),
            Sighting::Full => 0,
        };
        self.0.values().map(size).sum()
    }

    /// `log` is a copy of the game `id`, and came in `mail`.
    pub fn consider(&mut self, id: Hash, log: &[u8], mail: &[u8], card: Option<KeyCard>) {
        let room = self.0.len() < MOST_KEPT || self.0.contains_key(&id);
        if room
            && self.wants(id)
            && self.bytes() + mail.len() <= MOST_BYTES
            && let Ok(log) = Log::verify(log)
        {
            let game = log.game();
            let sighting = match game.seats().iter().all(|seat| !seat.is_awaited()) {
                _ if is_seated(game, card) => Sighting::Seated(mail.to_vec()),
                true => Sighting::Full,
                false => Sighting::Open(mail.to_vec()),
            };
            self.0.insert(id, sighting);
        }
    }

    pub fn keep(self, home: &Home) -> Result<()> {
        let home = home.lock()?;
        home.remove(home.list(FOLDER).into_iter().filter(|file| is_stale(&home.place(file))))?;
        for (game, sighting) in self.0 {
            let file = format!("{FOLDER}/{game:.12}.eml");
            match sighting {
                Sighting::Open(_) if home.has(&file) || home.list(FOLDER).len() >= MOST_KEPT => {}
                Sighting::Open(mail) | Sighting::Seated(mail) => home.write(&file, &mail)?,
                Sighting::Full => home.remove([file])?,
            }
        }
        Ok(())
    }
}
