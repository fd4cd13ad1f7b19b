//! Signing a turn, and handing it on. It is stored before it is wrapped, so whatever goes wrong the
//! same events go next time.

use pbem_core::Turn;

use crate::failure::{Failure, Result};
use crate::parcels::letter::{self, Letter, Written};
use crate::parcels::{block, link};
use crate::records::{Address, LockedHome, MyGame, Outgoing, Post};

#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Carrier {
    /// A message in the outbox, for the player's own account to take.
    Mail,
    File,
    /// A message for any mail program to open and send.
    Eml,
    Text,
    /// A link to the page, or the file if that would be too long.
    Link,
    /// The next call to the club takes it, and it counts as sent once everyone can get it there.
    Club,
}

#[derive(Clone, Copy, Default)]
pub struct Sending<'a> {
    /// At the open table, who has the move next.
    pub to: Option<&'a str>,
    /// Sign nothing, and send the log as it is even if it has gone before.
    pub again: bool,
    /// Sign nothing, and say that nobody is at the keyboard.
    pub automatic: bool,
    /// The first event to paste or tell of, for someone who has missed some.
    pub from: Option<usize>,
    /// Whether the logs that deputies hold have just been taken in.
    pub has_asked_deputies: bool,
    /// The sender's address.
    pub me: Option<&'a Address>,
}

pub struct Sent {
    pub game: MyGame,
    /// The first event that was signed just now, or the log's length.
    pub first: usize,
    /// Whether the others had been given all of it before.
    pub is_repeat: bool,
    /// What the sender should know.
    pub notes: Vec<String>,
}

impl LockedHome<'_> {
    /// Signs the turn that is due, and wraps the log. A mail goes in the outbox. Anything else goes
    /// to `deliver` with a name for its file, and then counts as sent.
    pub fn send(
        &self,
        mut game: MyGame,
        carrier: Carrier,
        sending: Sending,
        deliver: &mut dyn FnMut(String, Vec<u8>) -> Result<()>,
    ) -> Result<Sent> {
        game.check_whole()?;
        if carrier == Carrier::Mail {
            self.check_addressed(&game)?;
        }
        let page = self.host().page_address().unwrap_or_default();
        // Whoever sends a game that is at a club has just called it, and been told if that failed.
        let post = self.post(game.record.game)?;
        let is_at_a_club = post.is_some();
        let at_club = post
            .filter(|post| post.head == Some(game.log.head()) && sending.again)
            .and_then(|post| post.address());
        if carrier == Carrier::Link && page.is_empty() && at_club.is_none() {
            return Err(Failure::new("there is no page for a link to lead to")
                .hint("Send the file instead, or set PBEM_PAGE to the page's address."));
        }
        let (first, unasked) = (game.log.entries().len(), game.deputies_to_ask().join(", "));
        if !sending.again && !sending.automatic {
            game = self.sign(game, sending.to)?;
        }
        let mut warnings = Vec::new();
        if game.log.entries().len() > first {
            let asked = game.log.game().unlocks_asked(&game.record.seat);
            warnings.extend(
                asked
                    .iter()
                    .map(|cards| format!("You have not unlocked {cards}, and it waits for you.")),
            );
            warnings.extend((!unasked.is_empty() && !sending.has_asked_deputies && !is_at_a_club).then(|| {
                format!("This was signed without the log that the deputy of {unasked} holds. Take that in too: it would show any second version of an ask.")
            }));
        }
        let (is_repeat, Sending { from, automatic, me, .. }) = (!game.has_unsent(), sending);
        let draft = carrier == Carrier::Eml;
        let letter = Letter {
            from,
            draft,
            again: sending.again && is_repeat,
            automatic,
            is_reminder: false,
        };
        // Whoever needs it again may have lost all the rest too.
        let from = from.unwrap_or(if sending.again { 0 } else { letter::first_new(&game) });
        let plain = |text: String| Written { bytes: text.into_bytes(), notes: left_behind(&game) };
        let (extension, Written { bytes, notes }) = match carrier {
            Carrier::Mail => {
                let is_due = sending.again || !is_repeat;
                let notes =
                    if is_due { self.put_in_outbox(&game, letter, me)? } else { Vec::new() };
                return Ok(Sent { game, first, is_repeat, notes: [notes, warnings].concat() });
            }
            Carrier::Club => return Ok(Sent { game, first, is_repeat, notes: warnings }),
            Carrier::Eml => ("eml", letter.write(self, &game, me)?),
            Carrier::File => ("pbem", plain(game.text_from(0))),
            Carrier::Text => ("txt", plain(block::write(&game, from))),
            Carrier::Link => match at_club.or_else(|| link::write(&page, &game, from)) {
                Some(link) => ("link", plain(link)),
                None => {
                    let mut file = plain(game.text_from(0));
                    file.notes.push(
                        "This is too long for a link in a mail, so it goes as a file.".to_owned(),
                    );
                    ("pbem", file)
                }
            },
        };
        deliver(format!("{}.{extension}", game.file_stem()), bytes)?;
        self.mark_sent(&mut game)?;
        self.empty_outbox(&game.name)?;
        Ok(Sent { game, first, is_repeat, notes: [notes, warnings].concat() })
    }

    /// Puts the game as it stands in the outbox, unless it is there already.
    fn put_in_outbox(
        &self,
        game: &MyGame,
        letter: Letter,
        me: Option<&Address>,
    ) -> Result<Vec<String>> {
        let message = Outgoing::of(game, game.log.entries().len() - 1);
        // A slip changes the message, and not its last event.
        if self.has(&message.file) && !game.record.has_unsent_slip {
            return Ok(Vec::new());
        }
        let Written { bytes, notes } = letter.write(self, game, me)?;
        self.commit([(message.reached_file(), None), (message.file, Some(&bytes[..]))])?;
        Ok(notes)
    }

    /// Notes that the server has taken a message. The game may have moved on meanwhile.
    pub fn mark_mailed(&self, name: &str, message: &Outgoing) -> Result<()> {
        let mut game = self.game(name)?;
        if self.outbox(&game).contains(message) {
            game.record.sent = game.record.sent.max(message.last + 1);
            game.record.has_unsent_slip &= game.since_last_turn() > game.record.sent;
            self.store_record(&game)?;
        }
        self.remove([message.file.clone()])?;
        if self.outbox(&game).is_empty() { self.empty_outbox(name) } else { Ok(()) }
    }

    /// Signs the player's turn if one is due, and stores it. Otherwise it signs nothing, so that
    /// what is sent again is the same bytes.
    pub fn sign(&self, game: MyGame, to: Option<&str>) -> Result<MyGame> {
        let drafted = self.draft(&game)?.is_some_and(|draft| !draft.steps().is_empty());
        // A turn that kept the move, and then failed to go out, must not be followed by a pass.
        let undelivered = game.since_last_turn() > game.record.sent;
        let is_due = drafted
            || game.unsettled_race().is_some()
            || game.has_move() && !undelivered
            || game.owes_slip()
            || game.owes_deck_key();
        if !is_due {
            return game.check_club_heard().map(|()| game);
        }
        let turn = self.turn(&game)?;
        if !turn.is_aside() && turn.is_waiting() && to.is_none() {
            return Ok(game);
        }
        let turn = self.with_deputy_due(&game, turn)?;
        let had_deputy = game.deputy().is_some();
        let game = match turn.is_aside() {
            true => self.sign_slips(game, turn)?,
            false => self.sign_events(game, turn, to)?,
        };
        if drafted {
            self.store_words_set_aside(&game, &[])?;
        }
        // One who ends his deputy does not want another named for him.
        if let Some(post) =
            game.post.clone().filter(|it| it.is_chosen && had_deputy && game.deputy().is_none())
        {
            self.store_post(&Post { is_chosen: false, ..post })?;
        }
        Ok(game)
    }

    fn sign_events(&self, mut game: MyGame, turn: Turn, to: Option<&str>) -> Result<MyGame> {
        game = self.sign_turn(game, turn, to)?;
        // Once he has no deputy, there is none that he has left.
        game.record.has_left_club &= game.deputy().is_some();
        self.store(&game)?;
        // Only now, since a record is stored before its log, and a crash must lose no slip.
        if !game.record.slips.is_empty() {
            game.sift_slips();
            self.store_record(&game)?;
        }
        Ok(game)
    }

    /// Notes that the log has been handed on.
    pub fn mark_sent(&self, game: &mut MyGame) -> Result<()> {
        (game.record.sent, game.record.has_unsent_slip) = (game.log.entries().len(), false);
        self.store_record(game)
    }
}

fn left_behind(game: &MyGame) -> Vec<String> {
    let own = letter::first_own(game);
    let files = game.log.attachments().filter(|(entry, _)| entry.seq >= own);
    files
        .map(|(_, it)| format!("Pass on {} as well: the log holds only its hash.", it.name))
        .collect()
}
