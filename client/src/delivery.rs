//! Getting a turn to the others: through the game's club, else by mail, else by hand.
//!
//! It is stored before it goes, so whatever goes wrong the same events go next time.

use pbem_core::Slip;
use serde::{Deserialize, Serialize};

use crate::actions::{Arrival, Received};
use crate::club::Errand;
use crate::failure::{Failure, Result};
use crate::parcels::letter::{self, Letter};
use crate::parcels::{block, link};
use crate::records::{Address, Home, LockedHome, MyGame};
use crate::views::story;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Carrier {
    /// The club alone. The turn counts as sent once everyone can get it there.
    Club,
    /// The player's own mail account.
    Mail,
    File,
    /// A message for any mail program to open and send.
    Eml,
    Text,
    /// A link to the page, or the file if that would be too long.
    Link,
}

/// How a turn is to go.
#[derive(Clone, Copy, Default)]
pub struct Dispatch<'a> {
    /// With none, it is the first of the club, mail and a file that can reach everyone.
    pub by: Option<Carrier>,
    /// At the open table, who has the move next.
    pub to: Option<&'a str>,
    /// Sign nothing, and send the log as it is even if it has gone before.
    pub again: bool,
    /// The first event to paste or tell of, for someone who has missed some.
    pub from: Option<usize>,
    /// Leave the turn for a later call to post. Otherwise the club gets it, whatever else carries it.
    pub posts_later: bool,
    /// Whether the logs that deputies hold have just been taken in.
    pub has_asked_deputies: bool,
    /// The sender's address.
    pub me: Option<&'a Address>,
    pub mailer: Option<Mailer<'a>>,
}

/// Offers the outbox of the game with this name to the player's mail server.
pub type Mailer<'a> = &'a dyn Fn(&str) -> Mailed;

pub struct Mailed {
    pub reached: Vec<Address>,
    /// Why the message did not reach everyone.
    pub failure: Option<Failure>,
}

impl From<Failure> for Mailed {
    fn from(failure: Failure) -> Self {
        Self { reached: Vec::new(), failure: Some(failure) }
    }
}

/// A turn for the player to pass on himself. [`Home::note_handed_over`] follows, once he has it.
#[derive(Serialize, ts_rs::TS)]
#[serde(untagged)]
pub enum Packet {
    File { name: String, text: String },
    Text { text: String },
    Link { link: String },
}

/// The way that a turn took last.
pub enum Went {
    /// The club was the only one.
    ToClub,
    ByMail(Mailed),
    ByHand(Packet),
}

pub struct Delivery {
    /// As it is now, with any dice that the club gave.
    pub game: MyGame,
    /// What was signed just now, in words.
    pub story: Vec<String>,
    /// Whether the others had been given all of it before.
    pub is_repeat: bool,
    /// What the club answered, if it took the turn.
    pub posted: Option<Received>,
    pub went: Went,
    /// What the sender should know.
    pub notes: Vec<String>,
}

impl LockedHome<'_> {
    /// Signs the turn that is due, and sends it. The home is free again before any network is waited on.
    pub fn deliver(self, game: MyGame, dispatch: Dispatch) -> Result<Delivery> {
        let is_at_a_club = self.goes_by_club(&game);
        game.check_whole()?;
        match dispatch.by {
            Some(Carrier::Mail) => self.check_addressed(&game)?,
            Some(Carrier::Link) if !is_at_a_club => _ = page_address(&self)?,
            _ => {}
        }
        let mut delivery = Delivery::sign(&self, game, dispatch)?;
        let home = self.release();
        if is_at_a_club && !dispatch.posts_later && !home.host().defers_commits() {
            delivery.post(home)?;
        }
        let by = match dispatch.by {
            Some(by) => by,
            None if delivery.posted.is_some() && delivery.absent().is_empty() => Carrier::Club,
            None if dispatch.mailer.is_some() && home.check_addressed(&delivery.game).is_ok() => {
                Carrier::Mail
            }
            None => Carrier::File,
        };
        // Dice from a club make the turn count as answered, though somebody may still lack it.
        let dispatch = Dispatch { again: dispatch.again || is_at_a_club, ..dispatch };
        delivery.went = match by {
            Carrier::Club => Went::ToClub,
            Carrier::Mail => Went::ByMail(delivery.mail(home, dispatch)?),
            by => Went::ByHand(delivery.pack(home, by, dispatch)?),
        };
        Ok(delivery)
    }
}

impl Home {
    /// As [`LockedHome::deliver`], after answering for any dice that the player owes.
    pub fn deliver(&self, name: &str, dispatch: Dispatch) -> Result<Delivery> {
        let locked = self.lock()?;
        let game = locked.game_to_play(name)?;
        locked.deliver(game, dispatch)
    }

    /// A game against bots never goes to the club.
    pub fn goes_by_club(&self, game: &MyGame) -> bool {
        game.berth.is_some() && !self.is_solo(game)
    }

    /// Counts a turn as sent, unless more has been signed or received since it was packed.
    pub fn note_handed_over(&self, packed: &MyGame) -> Result<()> {
        let (locked, mut game) = (self.lock()?, self.game(&packed.name)?);
        let last_slip = |game: &MyGame| game.own_slips().last().map(Slip::id);
        if game.log.head() != packed.log.head() || last_slip(&game) != last_slip(packed) {
            return Ok(());
        }
        locked.mark_sent(&mut game)?;
        locked.empty_outbox(&game.name)
    }
}

impl Delivery {
    /// The seats that cannot get the turn at the game's club.
    pub fn absent(&self) -> Vec<String> {
        self.game.berth.iter().flat_map(|berth| berth.absent(&self.game)).collect()
    }

    fn sign(home: &LockedHome, mut game: MyGame, dispatch: Dispatch) -> Result<Self> {
        let (first, unasked) = (game.log.entries().len(), game.deputies_to_ask().join(", "));
        if !dispatch.again {
            game = home.sign(game, dispatch.to)?;
        }
        let mut notes = Vec::new();
        if game.log.entries().len() > first {
            for cards in game.log.game().unlocks_asked(&game.record.seat) {
                notes.push(format!("You have not unlocked {cards}, and it waits for you."));
            }
            // Whoever sends a game that is at a club has just called it, and been told if that failed.
            if !unasked.is_empty() && !dispatch.has_asked_deputies && game.berth.is_none() {
                notes.push(format!("Another computer rolls dice for {unasked}, and you have not looked at its last mail. Open that too: it would show if a roll was asked for twice."));
            }
        }
        let (story, is_repeat) =
            (story::numbered(&game.log.entries()[first..]), !game.has_unsent());
        let notes = game.log.game().names().spell_all(notes);
        Ok(Self { game, story, is_repeat, posted: None, went: Went::ToClub, notes })
    }

    fn post(&mut self, home: &Home) -> Result<()> {
        let signed = self.game.log.head();
        let mut heard = home.sync(Errand::about(self.game.record.game))?;
        self.game = home.game(&self.game.name)?;
        // The player's own watch may have been the one to take in the dice.
        if self.game.log.head() != signed {
            heard.add(Arrival { game: self.game.clone(), fresh: true });
        }
        if self.game.berth.as_ref().is_some_and(|berth| berth.has_all_of(&self.game)) {
            self.posted = Some(heard);
        } else {
            let note =
                |it: &Failure| format!("Not posted: {}. The same turn goes by mail.", it.reason);
            self.notes.extend(heard.failures.iter().map(note));
        }
        Ok(())
    }

    fn letter(&self, dispatch: Dispatch) -> Letter {
        let again = dispatch.again && !self.game.has_unsent();
        Letter { from: dispatch.from, again, ..Letter::default() }
    }

    fn mail(&mut self, home: &Home, dispatch: Dispatch) -> Result<Mailed> {
        let mailer = dispatch.mailer.ok_or_else(|| Failure::new("mail is not set up"))?;
        if dispatch.again || !self.is_repeat {
            let notes =
                home.lock()?.put_in_outbox(&self.game, self.letter(dispatch), dispatch.me)?;
            self.notes.extend(notes);
        }
        Ok(mailer(&self.game.name))
    }

    fn pack(&mut self, home: &Home, by: Carrier, dispatch: Dispatch) -> Result<Packet> {
        let game = &self.game;
        let file = |extension, text| Packet::File {
            name: format!("{}.{extension}", game.file_stem()),
            text,
        };
        if by == Carrier::Eml {
            let eml =
                Letter { draft: true, ..self.letter(dispatch) }.write(home, game, dispatch.me)?;
            self.notes.extend(eml.notes);
            return Ok(file("eml", String::from_utf8_lossy(&eml.bytes).into_owned()));
        }
        let own = letter::first_own(game);
        for (_, file) in game.log.attachments().filter(|(entry, _)| entry.seq >= own) {
            self.notes.push(format!("Pass on {} as well: it is not inside the turn.", file.name));
        }
        // Whoever needs it again may have lost all the rest too.
        let from =
            dispatch.from.unwrap_or(if dispatch.again { 0 } else { letter::first_new(game) });
        match by {
            Carrier::Text => return Ok(Packet::Text { text: block::write(game, from) }),
            Carrier::Link => match link_to(home, game, from)? {
                Some(link) => return Ok(Packet::Link { link }),
                None => self.notes.push(
                    "This is too long for a link in a mail, so it goes as a file.".to_owned(),
                ),
            },
            _ => {}
        }
        Ok(file("pbem", game.text_from(0)))
    }
}

/// The game's link at its club, if that has all of it, and else one that holds the events itself.
fn link_to(home: &Home, game: &MyGame, from: usize) -> Result<Option<String>> {
    let berth = game.berth.as_ref().filter(|it| it.head == Some(game.log.head()));
    match berth.and_then(|berth| berth.address()) {
        Some(link) => Ok(Some(link)),
        None => Ok(link::write(&page_address(home)?, game, from)),
    }
}

fn page_address(home: &Home) -> Result<String> {
    home.host().page_address().filter(|page| !page.is_empty()).ok_or_else(|| {
        Failure::new("there is no page for a link to lead to")
            .hint("Send the file instead, or set PBEM_PAGE to the page's address.")
    })
}

#[cfg(test)]
#[test]
fn what_is_signed_while_a_file_is_being_written_does_not_count_as_sent() {
    use pbem_core::{Invitation, Invited, Scenario};

    let [alice, bob] =
        ["alice", "bob"].map(|name| Home::on(std::sync::Arc::new(crate::host::Memory::new(name))));
    let invitation =
        Invitation::new("ice", Scenario::bare(), ["alice", "bob"].map(Invited::new).into());
    let start = alice.lock().unwrap().start("ice", invitation).unwrap().game;
    bob.lock().unwrap().take_up(&start, "bob").unwrap();
    let send = |words| {
        let say = |turn: &mut pbem_core::Turn| Ok(turn.say(words, Vec::new())?);
        bob.lock().unwrap().add_to_draft(&bob.game("ice").unwrap(), say).unwrap();
        bob.deliver("ice", Dispatch { to: Some("bob"), ..Dispatch::default() }).unwrap().game
    };
    let (first, second) = (send("Advance."), send("Halt."));
    bob.note_handed_over(&first).unwrap();
    assert!(bob.game("ice").unwrap().has_unsent());
    bob.note_handed_over(&second).unwrap();
    assert!(!bob.game("ice").unwrap().has_unsent());
}
