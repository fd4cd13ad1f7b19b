//! Taking in game mail from the player's mailbox.

use std::collections::{BTreeMap, BTreeSet};

use pbem_client::actions::Received;
use pbem_client::failure::Result;
use pbem_client::parcels::Unwrapped;
use pbem_client::parcels::letter::{FILES_HEADER, GAME_HEADER, HEAD_HEADER};
use pbem_client::parcels::mime::Part;
use pbem_client::parcels::wrapping::{self, Contents};
use pbem_client::records::{Address, Home};
use pbem_client::text::slug;
use pbem_core::{Hash, Hex, Hint, KeyCard, Skim, advice};
use sha2::{Digest, Sha256};

use super::Settings;
use super::bookmark::Bookmark;
use super::error::MailError;
use super::imap::{Fetched, Mailbox};
use super::invitations::Unknown;
use super::login::Login;

const BOOKMARK: &str = "mail/bookmark.json";
/// Past what any usual provider delivers.
const LARGEST_MAIL: u32 = 50 << 20;
/// How much mail is held in memory and weighed together.
const BATCH_BYTES: usize = 32 << 20;

/// Takes in new mail for every game, and answers for any dice owed. It sends nothing and joins
/// nothing: see [`super::invitations`]. With `all`, mail that was looked at before is looked at again.
pub fn fetch(home: &Home, login: &Login, all: bool) -> Result<Received> {
    let mut mailbox = Mailbox::open(login)?;
    let received = collect(home, &login.settings, &mut mailbox, all)?;
    mailbox.close();
    Ok(received)
}

pub(super) fn collect(
    home: &Home,
    settings: &Settings,
    mailbox: &mut Mailbox,
    all: bool,
) -> std::result::Result<Received, MailError> {
    let validity = mailbox.examine()?;
    let (players, now) = (home.players(), home.now());
    let scope = scope(home, settings, validity, &players);
    let kept = home
        .read_json::<Bookmark>(BOOKMARK, "")
        .ok()
        .flatten()
        .filter(|mark| mark.scope == scope && !all);
    let mut mark = kept.clone().unwrap_or(Bookmark::new(scope));
    let unread = mark.unread(mailbox.search(mark.uid, &players)?, now);
    let mut received = match unread.is_empty() {
        true => Received::default(),
        false => Collection::new(home, all)?.read(mailbox, &unread, &mut mark)?,
    };
    mark.advance(now);
    if !received.unfinished && kept.as_ref() != Some(&mark) {
        home.lock()?.write_json(BOOKMARK, &mark)?;
    }
    if mark.lacks_new_mail(now) {
        mailbox.tell_of_withheld_mail();
    }
    mailbox.alerts().into_iter().for_each(|alert| received.note(alert));
    Ok(received)
}

/// All that a bookmark depends on. A new game or address makes old mail worth another look, and a
/// new UIDVALIDITY means that the server has renumbered it.
fn scope(home: &Home, settings: &Settings, validity: u32, players: &BTreeSet<Address>) -> Hash {
    let (user, folder, games) = (settings.imap_user(), settings.folder(), home.game_names());
    let text = format!("{}\n{user}\n{folder}\n{validity}\n{players:?}\n{games:?}", settings.imap);
    Hex(Sha256::digest(text).into())
}

/// What the home has of one game.
#[derive(Default)]
struct Held {
    events: BTreeSet<Hash>,
    lacks_files: bool,
}

/// One look at the mailbox.
struct Collection<'a> {
    home: &'a Home,
    card: Option<KeyCard>,
    all: bool,
    /// `None` for a game that the home does not have.
    held: BTreeMap<Hash, Option<Held>>,
    unknown: Unknown,
    /// Each with the file that it is kept in, if it gives trouble.
    batch: Vec<(Unwrapped, (String, Vec<u8>))>,
    received: Received,
}

impl<'a> Collection<'a> {
    fn new(home: &'a Home, all: bool) -> Result<Self> {
        let (held, unknown, batch, received) = Default::default();
        Ok(Self {
            home,
            card: home.identity()?.map(|me| me.card),
            all,
            held,
            unknown,
            batch,
            received,
        })
    }

    /// A message that the server withholds stays unread, and holds up no other.
    fn read(
        mut self,
        mailbox: &mut Mailbox,
        uids: &[u32],
        mark: &mut Bookmark,
    ) -> std::result::Result<Received, MailError> {
        let fields = format!("HEADER.FIELDS ({GAME_HEADER} {HEAD_HEADER} {FILES_HEADER})");
        // Newest first, so that dice are never answered on a log that a later mail has outrun.
        for heading in mailbox.fetch(uids, &fields)?.iter().rev() {
            if self.wants(heading) {
                match mailbox.fetch(&[heading.uid], "")?.pop() {
                    Some(message) if !message.bytes.is_empty() => self.open(message.bytes)?,
                    _ => continue,
                }
            }
            mark.mark_read(heading.uid);
        }
        self.take_in()?;
        self.unknown.keep(self.home)?;
        Ok(self.received)
    }

    fn held(&mut self, id: Hash) -> Option<&Held> {
        let home = self.home;
        let load = || {
            let game = home.game(&home.game_with_id(id)?);
            let Ok(game) = game else { return Some(Held::default()) };
            let events = game.log.entries().iter().map(|entry| entry.id);
            let events = events.chain(game.slips().map(|slip| slip.id())).collect();
            Some(Held { events, lacks_files: !home.missing_enclosures(&game).is_empty() })
        };
        self.held.entry(id).or_insert_with(load).as_ref()
    }

    /// A false header can only get its own message passed over.
    fn wants(&mut self, heading: &Fetched) -> bool {
        if heading.size > LARGEST_MAIL {
            self.received.note(advice!("A mail past the limit of 50 MiB was passed over. If it is a turn, save it and run ", Hint::Receive, " on it."));
            return false;
        }
        let headers = Part::parse(&heading.bytes);
        let id = |name| serde_json::from_value::<Hash>(headers.header(name)?.into()).ok();
        let (Some(game), Some(head)) = (id(GAME_HEADER), id(HEAD_HEADER)) else { return true };
        let has_files = headers.header(FILES_HEADER).is_some();
        match self.held(game) {
            Some(held) => !held.events.contains(&head) || has_files && held.lacks_files,
            None => self.unknown.wants(game),
        }
    }

    fn open(&mut self, mail: Vec<u8>) -> Result<()> {
        let headers = Part::parse(&mail);
        let from = headers.envelope().from.map(|(_, address)| address);
        let sender = slug(from.as_ref().map_or("nobody", Address::as_str));
        let file = format!(
            "mail/trouble/from-{sender}-{:.12}.eml",
            Hex::<32>(Sha256::digest(&mail).into())
        );
        if self.home.has(&file) && !self.all {
            return Ok(());
        }
        let label = self.home.place(&file).display().to_string();
        if headers.is_bounce() {
            self.received.note(advice!(
                format!("A game mail of yours came back undelivered: see {label}. Check "),
                Hint::GiveAddress,
                ", then run ",
                Hint::SendAgain,
                "."
            ));
            return self.home.lock()?.write(&file, &mail);
        }
        if headers.is_automatic_reply() {
            return Ok(());
        }
        let contents = self.own_games(wrapping::unwrap_mail(&mail), &mail, from.as_ref());
        self.batch.push((Unwrapped { label, named: true, contents }, (file, mail)));
        let sizes =
            self.batch.iter().map(|(parcel, (_, mail))| mail.len() + parcel.contents.size());
        if sizes.sum::<usize>() > BATCH_BYTES {
            self.take_in()?;
        }
        Ok(())
    }

    /// Leaves out the games that the home lacks, and whatever a stranger sends that is no turn.
    fn own_games(
        &mut self,
        mut contents: Contents,
        mail: &[u8],
        from: Option<&Address>,
    ) -> Contents {
        let is_player = from.is_some_and(|from| self.home.players().iter().any(|it| it.is(from)));
        let mut unknown = Vec::new();
        for log in std::mem::take(&mut contents.logs) {
            match Skim::of(&log) {
                Some(skim) if self.held(skim.game).is_none() => unknown.push((skim, log)),
                skim if skim.is_some() || is_player => contents.logs.push(log),
                _ => {}
            }
        }
        // One mail is one invitation, however many logs it holds.
        if let Some((skim, log)) = unknown.iter().max_by_key(|(skim, _)| skim.events) {
            self.unknown.consider(skim.game, log, mail, self.card);
        }
        contents.tails.retain(|tail| self.held(tail.game).is_some());
        if !is_player {
            contents.damage.clear();
        }
        contents
    }

    /// A mail that gives trouble is saved, so that the advice about it names a real file.
    fn take_in(&mut self) -> Result<()> {
        let (parcels, mails): (Vec<_>, Vec<_>) = self.batch.drain(..).unzip();
        let labels: Vec<_> = parcels.iter().map(|parcel| parcel.label.clone()).collect();
        let locked = self.home.lock()?;
        let received = locked.receive_unwrapped(parcels, false);
        let reasons = received.failures.iter().map(|failure| failure.reason.clone());
        let said: Vec<_> = reasons.chain(received.notes.iter().map(ToString::to_string)).collect();
        for (label, (file, mail)) in labels.iter().zip(mails) {
            if !received.unfinished && said.iter().any(|words| words.contains(label)) {
                locked.write(&file, &mail)?;
            }
        }
        self.received.absorb(received);
        self.held.clear();
        Ok(())
    }
}
