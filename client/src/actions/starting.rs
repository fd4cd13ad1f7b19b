//! Starting a game, and taking a seat at one.

use std::path::PathBuf;

use pbem_core::{Game, Hint, Invitation, KeyCard, Log, Seat, advice};

use crate::failure::{Failure, Result};
use crate::records::{LockedHome, MyGame};
use crate::text::slug;

pub struct Started {
    pub game: MyGame,
    /// Whether the home's key was made just now.
    pub new_key: bool,
}

impl LockedHome<'_> {
    pub fn check_name_is_free(&self, name: &str) -> Result<()> {
        match self.pick(Some(name)) {
            Ok(_) => Err(Failure::new(format!("you already have a game called `{name}`"))
                .hint("Choose another name.")),
            Err(_) => Ok(()),
        }
    }

    /// The player has the first seat.
    pub fn start(&self, name: &str, mut invitation: Invitation) -> Result<Started> {
        self.check_name_is_free(name)?;
        let key = self.key_or_new()?;
        invitation.seats.iter_mut().take(1).for_each(|me| me.card = Some(key.card()));
        let log = invitation.sign(&key, self.now(), &mut self.chance()?)?;
        let seat = log.entries()[0].by.clone();
        let new_key =
            self.keep_key(log.game().seat(&seat).map_or(&*seat, Seat::typed_name), &key)?;
        let game = self.sit(name, &seat, log);
        self.store(&game)?;
        Ok(Started { game, new_key })
    }

    /// The same for a game against people, which goes through the player's club if he has one.
    pub fn start_with_people(&self, name: &str, invitation: Invitation) -> Result<Started> {
        let mut started = self.start(name, self.with_club_as_deputy(invitation)?)?;
        started.game.berth = self.enrol(started.game.record.game)?;
        Ok(started)
    }

    /// Has a start name a deputy, if the player's club is to be one.
    pub(crate) fn with_club_as_deputy(&self, mut invitation: Invitation) -> Result<Invitation> {
        let club = self.club()?.filter(|it| it.code.is_some() && it.is_private());
        invitation.club = club.map(|club| club.id());
        invitation.deputy |= invitation.club.is_some();
        Ok(invitation)
    }

    /// Takes a seat. The `join` itself is signed with the player's first turn.
    pub fn join(&self, file: &[u8], me: Option<&str>, name: Option<&str>) -> Result<Started> {
        let log = Log::told(file)?;
        if let Some(name) = self.game_with_id(log.game().id()) {
            let game = self.game(&name)?;
            if let Some(taken) = self.lost_seat(&game, file) {
                return Ok(Started { game: self.change_seat(game, taken, me)?, new_key: false });
            }
            let seat = game.record.seat;
            return Err(Failure::new(format!(
                "you already have that game, as `{name}`, and your seat is {seat}"
            ))
            .hint(advice!(
                Hint::Receive,
                " opens later turns, and brings back a game that you put away. ",
                Hint::Forget,
                " withdraws a join that you have not sent. A second player on this computer needs ",
                Hint::AnotherHome,
                "."
            )));
        }
        let key = self.key_or_new()?;
        let seat = choose_seat(log.game(), me, key.card())?;
        if seat.forfeited && !seat.joined {
            return Err(Failure::new(format!("the referee has ruled that {} forfeits", seat.name)));
        }
        // His own spelling of his name comes before the invitation's.
        let own = self.identity()?.map(|it| it.typed_name().to_owned());
        let mut spellings = me.map(str::to_owned).into_iter().chain(own);
        let display = spellings.find(|it| *it != seat.name && slug(it) == seat.name);
        let typed = display.clone().unwrap_or(seat.typed_name().to_owned());
        let seat = seat.name.clone();
        let new_key = self.keep_key(&typed, &key)?;
        // A first key is named for its seat, and that join may have been a slip since withdrawn.
        let named = self.me()?.name;
        let is_anothers = named != seat && log.game().seat(&named).is_some();
        if is_anothers && !self.has_games() {
            self.rename_key(&typed)?;
        }
        let (title, given) = (log.game().title().to_owned(), log.entries().len());
        let mut game = self.sit(name.unwrap_or(&title), &seat, log);
        game.record.display = display;
        game.record.sent = game.record.sent.max(given);
        game.berth = self.enrol(game.record.game)?;
        self.store(&game)?;
        // Later events may have come before the invitation did.
        self.receive(Vec::new(), false);
        Ok(Started { game: self.game(&game.name)?, new_key })
    }

    /// Puts a game away, and gives the path of its log. A join that was never signed is withdrawn.
    pub fn forget(&self, name: &str) -> Result<Option<PathBuf>> {
        if self.game(name).is_ok_and(|game| game.is_whole() && game.is_joining()) {
            self.forget_taken(name)?;
            return self.remove_game(name).map(|()| None);
        }
        self.put_away(name).map(|()| Some(self.log_place(name)))
    }
}

fn choose_seat<'a>(game: &'a Game, typed: Option<&str>, card: KeyCard) -> Result<&'a Seat> {
    let free: Vec<&Seat> =
        game.seats().iter().filter(|seat| seat.card.is_none() && seat.is_awaited()).collect();
    let names = free.iter().map(|seat| seat.name.as_str()).collect::<Vec<_>>().join(", ");
    let on_offer = if free.is_empty() {
        "No seat is open.".to_owned()
    } else {
        format!("The open seats are: {names}.")
    };
    let mine = game.seats().iter().find(|seat| seat.card == Some(card));
    let Some(typed) = typed else {
        let only = free.first().copied().filter(|_| free.len() == 1);
        return mine.or(only).ok_or_else(|| {
            Failure::new("say which seat is yours")
                .hint(advice!("Give it with ", Hint::OwnSeat.with("SEAT"), "."))
                .hint(on_offer)
        });
    };
    match (game.seat(&slug(typed)), mine) {
        (None, _) => {
            Err(Failure::new(format!("the game has no seat called `{typed}`")).hint(on_offer))
        }
        (Some(seat), Some(mine)) if seat.name != mine.name => Err(Failure::new(format!(
            "your key already has the seat {}",
            mine.name
        ))
        .hint(advice!("Leave out ", Hint::OwnSeat, "."))),
        (Some(seat @ Seat { card: Some(other), .. }), None) => Err(Failure::new(format!(
            "the seat {} belongs to another key ({})",
            seat.name,
            other.words()
        ))
        .hint(advice!("If that key is yours, bring it here with ", Hint::RestoreKey, "."))
        .hint(on_offer)),
        (Some(seat), _) => Ok(seat),
    }
}
