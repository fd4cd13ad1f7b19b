//! An open seat that two players chose, and the other got first.

use std::collections::BTreeMap;

use pbem_core::{Hint, Log, Skim, Slip, advice};

use crate::failure::{Failure, Result};
use crate::parcels::Parcel;
use crate::records::{Berth, Home, LockedHome, MyGame, Record};
use crate::text::slug;

/// Each game's copy in which another key has the player's seat.
const TAKEN: &str = "mail/taken";

fn copy_of(game: &str) -> String {
    format!("{TAKEN}/{game}.pbem")
}

/// A copy of a game in which another key has the seat that the player chose.
pub struct Taken {
    pub file: Vec<u8>,
    pub log: Log,
    pub seat: String,
    /// The seats that he could take instead.
    pub open: Vec<String>,
}

impl MyGame {
    /// Whether another player or the club has accepted his join, so that no rival's can undo it.
    fn is_seat_secure(&self) -> bool {
        let (seat, entries) = (&self.record.seat, self.log.entries());
        let mut since = entries.iter().skip_while(|it| it.by != *seat).peekable();
        let is_own_last =
            since.peek().is_some_and(|it| it.seq > 0) && since.all(|it| it.by == *seat);
        let is_posted = self.berth.as_ref().is_some_and(|berth| berth.has_all_of(self));
        self.record.deputy.is_some()
            || self.log.game().seat(seat).is_some_and(|it| it.joined) && (!is_own_last || is_posted)
    }
}

impl Home {
    fn taken_in(&self, game: &MyGame, file: &[u8]) -> Option<Taken> {
        (!game.is_seat_secure()).then_some(())?;
        let (seat, me) = (&game.record.seat, self.me().ok()?.card);
        let log =
            game.log.verify_copy(file).ok().filter(|it| it.game().id() == game.record.game)?;
        let mut slips = Vec::from_iter(Slip::all_in(file).into_iter().flatten());
        slips.retain(|slip| slip.joiner().is_some() && log.check_slip(slip).is_ok());
        let slip_for = |seat: &str| slips.iter().find(|slip| slip.by == seat)?.joiner();
        // Of two slips that cross in the mail, only their carrier knows which came first.
        let is_first = game.is_joining() || game.berth.is_some();
        let held = log.game().seat(seat)?;
        let taker = held.card.or(slip_for(seat).filter(|_| is_first))?;
        (taker != me && held.former.is_empty()).then_some(())?;
        let seats = log.game().seats().iter();
        let open =
            seats.filter(|it| it.card.is_none() && it.is_awaited() && slip_for(&it.name).is_none());
        let open = open.map(|seat| seat.name.clone()).collect();
        Some(Taken { file: file.to_vec(), log, seat: seat.clone(), open })
    }

    fn kept_as_taken(&self, game: &MyGame) -> Option<Taken> {
        self.taken_in(game, &self.read(&copy_of(&game.name)).ok()??)
    }

    /// The games in which the player has yet to choose again.
    pub fn lost_seats(&self) -> Vec<Taken> {
        let lost = |file: &String| {
            let name = file.rsplit('/').next()?.strip_suffix(".pbem")?;
            self.kept_as_taken(&self.game(name).ok().filter(|game| !game.record.away)?)
        };
        self.list(TAKEN).iter().filter_map(lost).collect()
    }

    /// What shows that the player has lost his seat: this file, or one that came before.
    pub(super) fn lost_seat(&self, game: &MyGame, file: &[u8]) -> Option<Taken> {
        let copies = self.kept_as_taken(game).into_iter().chain(self.taken_in(game, file));
        copies.max_by_key(|it| (it.log.entries().len(), it.file.len()))
    }
}

impl LockedHome<'_> {
    /// Takes out the logs in which another key has the player's seat, and tells of each such game.
    pub(super) fn set_aside_taken(&self, logs: &mut Vec<Parcel>) -> Vec<Failure> {
        let (mut games, mut told) = (BTreeMap::new(), BTreeMap::new());
        logs.retain(|log| {
            let Some(Skim { game: id, .. }) = Skim::of(&log.bytes) else { return true };
            let at_risk =
                || self.game_by_id(id).filter(|it| !it.record.away && !it.is_seat_secure());
            let Some(game) = games.entry(id).or_insert_with(at_risk) else { return true };
            let taken = self.taken_in(game, &log.bytes);
            taken.map(|taken| told.insert(id, self.keep_taken(game, taken, &log.label))).is_none()
        });
        told.into_values().collect()
    }

    /// Keeps the copy for the player to join from.
    fn keep_taken(&self, game: &MyGame, taken: Taken, label: &str) -> Failure {
        let Taken { file, seat, open, .. } = taken;
        let copy = copy_of(&game.name);
        let way_on = match &open[..] {
            [] if game.is_joining() => {
                advice!("No other seat is open. ", Hint::Forget, " withdraws you.")
            }
            [] => "No other seat is open.".into(),
            [first, ..] => advice!(
                format!("Still open: {}. To take one, use ", open.join(", ")),
                Hint::Join.with(format!("\"{}\" --me {first}", self.place(&copy).display())),
                "."
            ),
        };
        let taken = Failure::new(format!("in {label}, another player has taken {seat}"))
            .hint(way_on)
            .hint(advice!("If that seat was meant for you, send your calling card to whoever invited you. After ", Hint::ImportCard.with("FILE"), " he can start a game that keeps it for you."));
        self.write(&copy, &file).err().unwrap_or(taken)
    }

    /// Gives the player another seat. His draft goes with him if it can, and else its words are kept.
    pub(super) fn change_seat(
        &self,
        old: MyGame,
        taken: Taken,
        typed: Option<&str>,
    ) -> Result<MyGame> {
        let only = taken.open.first().filter(|_| taken.open.len() == 1).cloned();
        let Some(seat) = &typed.map(slug).or(only).filter(|seat| taken.open.contains(seat)) else {
            let lost = Failure::new(format!("another player has taken {}", taken.seat));
            return Err(lost.hint(match taken.open.is_empty() {
                true => "No other seat is open.".into(),
                false => advice!(
                    "Choose with ",
                    Hint::OwnSeat,
                    format!(" among: {}.", taken.open.join(", "))
                ),
            }));
        };
        if let Some(berth) = &old.berth {
            // The club tells of it all again, as to a newcomer.
            self.store_berth(&Berth { version: 0, head: None, ..berth.clone() })?;
        }
        // A first key is named for its seat.
        if self.me()?.name == taken.seat && self.all_game_names().len() == 1 {
            self.rename_key(seat)?;
        }
        let display = typed.filter(|typed| typed != seat).map(str::to_owned);
        let record = Record {
            display,
            sent: taken.log.entries().len(),
            ..Record::new(old.record.game, seat)
        };
        let berth = self.berth(record.game)?;
        let (game, _) =
            self.move_on(&old, MyGame { record, log: taken.log, berth, ..old.clone() })?;
        self.forget_taken(&game.name).map(|()| game)
    }

    pub(super) fn forget_taken(&self, game: &str) -> Result<()> {
        self.remove([copy_of(game)])
    }
}
