//! `pbem send`

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use pbem_client::delivery::{Carrier, Delivery, Dispatch, Mailed, Packet, Went};
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::{Address, Home, MyGame};
use pbem_client::text::slug;
use pbem_client::views::status::{self, Mood, Status};

use super::mail::login;
use super::{Which, receive, waiting};
use crate::console::{self, print_lines, typed};
use crate::mail::{self, Login, Settings};
use crate::{files, input};

/// Finish your turn, and mail it or write it for the others
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("way").args(["file", "eml", "text", "link", "wait"]),
    after_help = "A game at a club is posted there. Otherwise, once mail is set up and every seat has an address, this mails the turn. Until then it writes a file.\n\
    When it is not your move, it signs nothing.\n\n\
    Examples:\n  pbem send\n  pbem send --wait\n  pbem send --file turn.pbem\n  pbem send --text\n  pbem send --to alice"
)]
pub struct Send {
    /// Write the log to this file or folder, or `-` [default: GAME-EVENT.pbem, here]
    #[arg(long, num_args = 0..=1, default_missing_value = ".")]
    file: Option<PathBuf>,
    /// Write a ready message, to open and send in any mail program [default: GAME-EVENT.eml, here]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = ".")]
    eml: Option<PathBuf>,
    /// Print the new events as a block to paste into a mail, a forum or a chat
    #[arg(long)]
    text: bool,
    /// Print a link that opens the turn on pbem's page; one too long for a mail is written as a file
    #[arg(long)]
    link: bool,
    /// Wait this long for a club or a `pbem watch` to send back your dice [default: 120]
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "120")]
    wait: Option<u32>,
    /// At the open table, who has the move after any dice; it may be you [default: the next seat, or with --wait you]
    #[arg(long, value_name = "SEAT")]
    to: Option<String>,
    /// Sign nothing, even in your move: just send the log as it is
    #[arg(long, conflicts_with = "to")]
    again: bool,
    /// The first event to paste or tell of, for someone who has missed some
    #[arg(long, value_name = "EVENT", conflicts_with = "file")]
    from: Option<usize>,
    /// Write over the file, even if it holds something that your home does not
    #[arg(long)]
    force: bool,
}

impl Send {
    pub fn run(self, which: &Which) -> Result<Exit> {
        let (home, seen) = which.look()?;
        let heard = home.catch_up(Some(seen.record.game))?;
        let game = home.game(&seen.name)?;
        // Another `send` in this home may have signed the turn just now, which is no news.
        let since = game.log.entries().get(seen.log.entries().len()..).unwrap_or_default();
        let is_own = heard.arrivals.is_empty()
            && !since.is_empty()
            && since.iter().all(|it| it.by == game.record.seat);
        if game.log.head() != seen.log.head() && !is_own
            || heard.failures.iter().any(|it| it.exit == Exit::Evidence)
        {
            receive::report(&home, &heard, false)?;
            return Err(Failure::new("there is news of the game, so nothing was signed")
                .hint("Look at what has happened, and then send again."));
        }
        receive::report_trouble(&heard);
        self.check(&home, &game)?;

        // A club or a file needs no password, nor even a sound account.
        let (by, is_at_a_club) = (self.carrier(), home.goes_by_club(&game));
        let settings = match Settings::load(&home) {
            Err(_) if by.is_some() || is_at_a_club => None,
            settings => settings?,
        };
        let login = LazyCell::new(|| Settings::required(&home).and_then(login));
        let login = || login.as_ref().map_err(Failure::clone);
        let is_mailed = by.is_none()
            && !is_at_a_club
            && settings.is_some()
            && home.check_addressed(&game).is_ok();
        if is_mailed && let Some(exit) = self.ask_deputies(&home, &game, login()?)? {
            return Ok(exit);
        }
        let mailer =
            |name: &str| login().map_or_else(Mailed::from, |it| mail::send_outbox(&home, it, name));
        // Whoever waits for his dice means to play on with them.
        let plays_on = self.wait.is_some() && home.draft(&game)?.is_some_and(|it| it.has_rolls());
        let to = self.to.as_deref().map(slug).or(plays_on.then(|| game.record.seat.clone()));
        let dispatch = Dispatch {
            by,
            to: to.as_deref(),
            again: self.again,
            from: self.from,
            posts_later: heard.is_club_down,
            has_asked_deputies: is_mailed,
            me: settings.as_ref().map(|settings| &settings.address),
            mailer: settings.is_some().then_some(&mailer),
        };
        let mut delivery = home.deliver(&game.name, dispatch)?;

        let is_quiet =
            matches!(&delivery.went, Went::ByHand(it) if input::is_stdin(&self.path_for(it)));
        if !is_quiet {
            print_lines(&delivery.story);
        }
        delivery.notes.iter().for_each(|line| note!("{line}"));
        if is_at_a_club && heard.is_club_down {
            note!("Not posted. The same turn goes by mail.");
        }
        let exit = self.tell_of_club(&home, &mut delivery, is_quiet)?;
        match &delivery.went {
            Went::ToClub => Ok(exit),
            Went::ByMail(mailed) => self.tell_of_mail(&home, &game.name, mailed, login()?),
            Went::ByHand(packet) => {
                if let (None, Some(_), Err(why)) = (by, &settings, home.check_addressed(&game)) {
                    let hints = String::from_iter(why.hints.iter().map(typed));
                    note!("Not mailed: {}. {hints}", why.reason);
                }
                self.hand_over(&home, &delivery, packet).map(|()| Exit::Fine)
            }
        }
    }

    fn carrier(&self) -> Option<Carrier> {
        match self {
            Self { file: Some(_), .. } => Some(Carrier::File),
            Self { eml: Some(_), .. } => Some(Carrier::Eml),
            Self { text: true, .. } => Some(Carrier::Text),
            Self { link: true, .. } => Some(Carrier::Link),
            _ => None,
        }
    }

    /// Finds what it can before anything is signed.
    fn check(&self, home: &Home, game: &MyGame) -> Result<()> {
        game.check_whole()?;
        for path in self.file.iter().chain(&self.eml) {
            files::check_exportable(path)?;
            self.check_spare(home, path)?;
        }
        if self.wait.is_some() && !home.goes_by_club(game) {
            Settings::required(home)?;
            home.check_addressed(game)?;
        }
        if self.to.is_some() && !game.has_move() {
            return Err(Failure::new("it is not your move, so you cannot pass it")
                .hint(status::state(game.log.game())));
        }
        let last = game.log.entries().len() - 1;
        match self.from {
            Some(from) if from > last => Err(Failure::new(format!("there is no event {from}"))
                .hint(format!("Your copy runs from 0 to {last}."))),
            _ => Ok(()),
        }
    }

    fn check_spare(&self, home: &Home, path: &Path) -> Result<()> {
        files::check_spare_unless(self.force, path, |old| home.holds_all_of(old))
    }

    /// A deputy mails its player all that it answers. Gives an exit if there is news to see first.
    fn ask_deputies(&self, home: &Home, game: &MyGame, login: &Login) -> Result<Option<Exit>> {
        if game.deputies_to_ask().is_empty() || self.again {
            return Ok(None);
        }
        let received = mail::fetch(home, login, false)?;
        let is_news = received.arrivals.iter().any(|it| {
            it.fresh && it.game.name == game.name && it.game.log.head() != game.log.head()
        });
        if !is_news && received.failures.is_empty() {
            return Ok(None);
        }
        note!("Nothing was signed, since there is mail to look at first.");
        Ok(Some(Exit::worst([receive::report(home, &received, false)?, Exit::Unable])))
    }

    fn tell_of_club(&self, home: &Home, delivery: &mut Delivery, is_quiet: bool) -> Result<Exit> {
        let Some(mut heard) = delivery.posted.take() else { return Ok(Exit::Fine) };
        let (game, absent) = (&delivery.game, delivery.absent().join(" and "));
        if let Some(link) =
            game.berth.as_ref().and_then(|it| it.address()).filter(|_| !absent.is_empty())
        {
            note!(
                "Posted to the club, but {absent} cannot get it there yet. Pass on the turn, or this link: {link}"
            );
        } else if let Some(seconds) = self.wait {
            waiting::at_club(home, game, seconds, &mut heard)?;
        }
        heard.arrivals.retain(|arrival| arrival.fresh && !is_quiet);
        if heard.arrivals.is_empty() && absent.is_empty() && !is_quiet {
            out!("Posted to the club. {}", standing(game));
        }
        super::club::report_news(home, heard)
    }

    fn tell_of_mail(
        &self,
        home: &Home,
        name: &str,
        mailed: &Mailed,
        login: &Login,
    ) -> Result<Exit> {
        let reached: Vec<_> = mailed.reached.iter().map(Address::as_str).collect();
        if !reached.is_empty() {
            out!("Mailed to {}.", reached.join(", "));
        } else if mailed.failure.is_none() {
            out!("Nothing new to send. `pbem send --again` mails the log once more.");
        }
        let exit = mailed.failure.as_ref().map_or(Exit::Fine, console::report);
        // The dice may come though a third player has yet to get the turn.
        if exit != Exit::Fine && (reached.is_empty() || self.wait.is_none()) {
            return Ok(exit);
        }
        let game = home.game(name)?;
        print_standing(&game);
        let wait = self.wait.filter(|_| !(game.has_move() && home.goes_by_club(&game)));
        let waited =
            wait.map(|seconds| waiting::by_mail(home, login, &game, seconds)).transpose()?;
        Ok(Exit::worst(waited.into_iter().chain([exit])))
    }

    fn path_for(&self, packet: &Packet) -> PathBuf {
        let target = self.file.as_deref().or(self.eml.as_deref()).unwrap_or(Path::new("."));
        match packet {
            Packet::File { name, .. } if target.is_dir() && !input::is_stdin(target) => {
                target.join(name)
            }
            Packet::File { .. } => target.to_owned(),
            Packet::Text { .. } | Packet::Link { .. } => "-".into(),
        }
    }

    fn hand_over(&self, home: &Home, delivery: &Delivery, packet: &Packet) -> Result<()> {
        let (game, path) = (&delivery.game, self.path_for(packet));
        let text = match packet {
            Packet::File { text, .. } | Packet::Text { text } => text,
            Packet::Link { link } => &format!("{link}\n"),
        };
        let written =
            self.check_spare(home, &path).and_then(|()| files::export(&path, text.as_bytes()));
        written.map_err(|failure| {
            failure.hint("Your turn is safely stored, and `pbem send` will write the same again.")
        })?;
        home.note_handed_over(game)?;
        if delivery.is_repeat && !self.again {
            note!("Nothing new was signed: this is the same turn again.");
        }
        if !input::is_stdin(&path) {
            out!(
                "Wrote {}. {} it to {}.",
                path.display(),
                if self.eml.is_some() { "Open it in your mail program, and send" } else { "Send" },
                game.others().map(|seat| seat.typed_name()).collect::<Vec<_>>().join(", ")
            );
            print_standing(&home.game(&game.name)?);
        }
        Ok(())
    }
}

fn print_standing(game: &MyGame) {
    let played = game.log.game();
    out!("{}", standing(game));
    print_lines(&[status::waits(played), status::slips(game)].concat());
}

/// One who waits knows more than the log does of whom he waits for.
fn standing(game: &MyGame) -> String {
    match Status::of(game) {
        Status { mood: Mood::Waiting, headline, .. } => headline,
        _ => status::state(game.log.game()),
    }
}
