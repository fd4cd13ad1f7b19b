//! The club's mail. It goes only to an address whose owner has followed a link that was sent there.

use std::net::IpAddr;
use std::time::Duration;

use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::message::{Attachment, Mailbox, MessageBuilder, MultiPart, SinglePart};
use lettre::transport::smtp::client::{Tls, TlsParameters};
use lettre::{Message, SmtpTransport, Transport};
use pbem_client::club::wire::Token;
use pbem_client::failure::{Failure, Result};
use pbem_client::parcels::wording;
use pbem_client::records::{Address, MOST_ATTACHED};
use pbem_client::text::{inert, slug};
use pbem_client::views::clock::{self, DAY};
use pbem_client::views::status;
use pbem_core::{Hash, Hex, KeyCard, Kind};
use url::Url;

use crate::{Club, random};

/// The pause doubles from a minute, so the last try comes after about three days.
const MOST_TRIES: u32 = 12;
/// Letters that ask for an address to be confirmed: in an hour, from the whole club.
const MOST_ASKED: usize = 100;

/// The club's way to send mail.
pub struct Office {
    smtp: SmtpTransport,
    from: Mailbox,
}

impl Office {
    pub fn new(smtp: &str, from: &str) -> Result<Self> {
        // The cause is left out, since it may quote a password.
        let unread = || {
            Failure::new("the mail server is not written as a URL").hint("Write it like smtps://USER:PASSWORD@smtp.example.org, with %40 for an @ in either.")
        };
        let url = Url::parse(smtp).map_err(|_| unread())?;
        let mut smtp = SmtpTransport::from_url(smtp).map_err(|_| unread())?;
        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        if url.scheme() == "smtp" && url.password().is_some() && !is_local {
            smtp =
                smtp.tls(Tls::Required(TlsParameters::new(host.to_owned()).map_err(|_| unread())?));
        }
        Ok(Self { smtp: smtp.build(), from: mailbox(from)? })
    }
}

fn mailbox(address: &str) -> Result<Mailbox> {
    address.parse::<Address>()?.as_str().parse().map_err(unwritten)
}

fn unwritten(error: impl std::fmt::Display) -> Failure {
    Failure::new(format!("cannot write a mail: {error}"))
}

struct Notice {
    row: i64,
    card: [u8; 32],
    game: Option<Hash>,
    is_reminder: bool,
    address: String,
    token: Token,
}

impl Club {
    /// Asks the address's owner to confirm it. An empty one stops the notices.
    pub(crate) fn note_address(&self, card: KeyCard, typed: &str) -> Result<()> {
        let (key, now) = (card.fingerprint().0, self.world.now());
        self.store.transact(|tables| {
            if typed.is_empty() {
                return tables.run("UPDATE addresses SET is_confirmed = 0 WHERE card = ?", [key]).map(drop);
            }
            let address = typed.parse::<Address>()?;
            self.office.as_ref().ok_or_else(|| Failure::new("it sends no mail"))?;
            tables.one::<bool>("SELECT 1 FROM members WHERE card = ?1 UNION SELECT 1 FROM seats WHERE card = ?1 UNION SELECT 1 FROM entries WHERE card = ?1", [key])?
                .ok_or_else(|| Failure::new("it mails only its members, and those who play here"))?;
            let sql = "SELECT count(*), total((card = ?1 OR address = ?2) AND NOT is_refused) > 0, total(address = ?2 AND is_refused) > 0 FROM addresses WHERE asked > ?3";
            let (asked, is_repeat, is_refused): (usize, bool, bool) = tables.all(sql, (key, address.as_str(), now - DAY / 24), |row| row.try_into())?[0];
            if is_refused {
                return Err(Failure::new("its mail to that address did not go through; give another, or try in an hour"));
            }
            if is_repeat || asked >= MOST_ASKED {
                return Err(Failure::new("it has asked for a confirmation within the hour; look for that mail, or try later"));
            }
            tables.run("REPLACE INTO addresses (card, address, token, asked) VALUES (?, ?, ?, ?)", (key, address.as_str(), random::<16>(&*self.world)?, now))?;
            tables.run("INSERT INTO notices (card, due) VALUES (?, ?)", (key, now)).map(drop)
        })
    }

    /// Gives whether the token is one that was mailed.
    pub(crate) fn set_notices(&self, token: Token, wanted: bool) -> Result<bool> {
        self.store.transact(|tables| {
            tables.run("UPDATE addresses SET is_confirmed = ? WHERE token = ?", (wanted, token.0))
        })
    }

    /// Sends notices and reminders for ever, and tells of each failure.
    pub(crate) fn keep_posting(&self, tell: fn(&Failure)) {
        let Some(office) = &self.office else { return };
        loop {
            match self.due_notices() {
                Ok(due) => due
                    .iter()
                    .filter_map(|notice| self.post(office, notice).err())
                    .for_each(|it| tell(&it)),
                Err(failure) => tell(&failure),
            }
            std::thread::sleep(Duration::from_secs(1));
        }
    }

    fn due_notices(&self) -> Result<Vec<Notice>> {
        self.store.transact(|tables| {
            let sql = "INSERT INTO notices (card, game, is_reminder, due) SELECT card, games.id, 1, ?1 FROM games
                JOIN turns ON turns.game = games.id AND passed IS NULL JOIN seats USING (game, seat) WHERE remind_at <= ?1";
            tables.run(sql, [tables.now])?;
            tables.run("UPDATE games SET remind_at = NULL WHERE remind_at <= ?", [tables.now])?;
            let sql = "DELETE FROM notices WHERE tries >= ? OR game != x'' AND card NOT IN (SELECT card FROM addresses WHERE is_confirmed)";
            tables.run(sql, [MOST_TRIES])?;
            let sql = "SELECT notices.rowid, card, nullif(game, x''), is_reminder, address, token FROM notices JOIN addresses USING (card) WHERE due <= ? LIMIT 100";
            tables.all(sql, [tables.now], |row| {
                let (row, card, game, is_reminder, address, token): (_, _, Option<_>, _, _, _) = row.try_into()?;
                Ok(Notice { row, card, game: game.map(Hex), is_reminder, address, token: Hex(token) })
            })
        })
    }

    fn post(&self, office: &Office, notice: &Notice) -> Result<()> {
        let sent = self.letter(office, notice).and_then(|letter| {
            office
                .smtp
                .send(&letter)
                .map_err(|error| Failure::new(format!("cannot mail {}: {error}", notice.address)))
        });
        self.store.transact(|tables| {
            tables.run(
                "UPDATE addresses SET is_refused = ? WHERE token = ?",
                (sent.is_err(), notice.token.0),
            )?;
            match sent {
                Ok(_) => tables.run("DELETE FROM notices WHERE rowid = ?", [notice.row]),
                Err(_) => tables.run(
                    "UPDATE notices SET due = ? + (60 << tries), tries = tries + 1 WHERE rowid = ?",
                    (tables.now, notice.row),
                ),
            }
        })?;
        sent.map(drop)
    }

    fn letter(&self, office: &Office, notice: &Notice) -> Result<Message> {
        let header = |name, value: &str| {
            HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned())
        };
        let id = format!("<{}@{}>", Hex::<16>(random(&*self.world)?), office.from.email.domain());
        let letter = Message::builder()
            .message_id(Some(id))
            .from(office.from.clone())
            .to(mailbox(&notice.address)?)
            .raw_header(header("Auto-Submitted", "auto-generated"));
        let Some(game) = notice.game else {
            let text = format!(
                "Someone has asked the wargame club at {0} to mail this address when it is his move.\n\nIf that was you, confirm it here:\n{0}confirm/{1}\n\nIf not, do nothing, and you will hear no more.\n",
                self.address, notice.token
            );
            return letter
                .subject("Confirm your address for the club")
                .singlepart(SinglePart::plain(text))
                .map_err(unwritten);
        };
        let stop = format!("{}stop/{}", self.address, notice.token);
        let letter = letter
            .raw_header(header("List-Unsubscribe", &format!("<{stop}>")))
            .raw_header(header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click"));
        self.turn_letter(letter, game, notice, &stop)
    }

    fn turn_letter(
        &self,
        letter: MessageBuilder,
        game: Hash,
        notice: &Notice,
        stop: &str,
    ) -> Result<Message> {
        let log = self.replay(game)?.ok_or_else(|| Failure::new("a notice is for no game"))?;
        let sql = "SELECT link, seat FROM games JOIN seats ON game = id WHERE id = ? AND card = ?";
        let found: Option<([u8; 16], String)> = self
            .store
            .transact(|tables| tables.all(sql, (game.0, notice.card), |row| row.try_into()))?
            .pop();
        let (link, seat) = found.ok_or_else(|| Failure::new("a notice is for no seat"))?;
        let since = log
            .entries()
            .iter()
            .rfind(|it| it.by == seat && it.kind != Kind::Dice)
            .map_or(0, |it| it.seq + 1);
        let mut lines = vec![status::opening(log.game())];
        lines
            .extend(notice.is_reminder.then(|| "Your time for this move is nearly up.".to_owned()));
        lines.extend(clock::allowed(log.game()));
        lines.extend([
            String::new(),
            format!("{}#game={}", self.address, Hex(link)),
            String::new(),
            "What happened:".to_owned(),
        ]);
        lines.extend(wording::account(&log, since.min(log.entries().len() - 1))?);
        lines.extend([String::new(), "The attached file is the whole game. Keep it: with it you can play on, even without the club.".to_owned()]);
        lines.push(format!("To stop these mails: {stop}"));
        let mut parts = MultiPart::mixed().singlepart(SinglePart::plain(
            lines.iter().map(|line| inert(line) + "\n").collect::<String>(),
        ));
        let (text, name) = (
            log.text(),
            format!("{:.40}-{:04}.pbem", slug(log.game().title()), log.entries().len() - 1),
        );
        if text.len() <= MOST_ATTACHED {
            parts = parts.singlepart(Attachment::new(name).body(
                text.into_bytes(),
                ContentType::parse("application/octet-stream").map_err(unwritten)?,
            ));
        }
        letter.subject(wording::subject(log.game())).multipart(parts).map_err(unwritten)
    }
}
