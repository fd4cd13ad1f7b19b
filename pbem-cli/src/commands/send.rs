//! `pbem send`

use std::path::{Path, PathBuf};
use std::time::Duration;

use pbem_client::actions::{Carrier, Sending, Sent};
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::{Address, Home, MyGame};
use pbem_client::text::slug;
use pbem_client::views::{status, story};
use pbem_core::Awaited;

use super::posting::Posting;
use super::{Which, receive};
use crate::console::{self, print_lines, typed};
use crate::mail::{self, Login, Route, Settings};
use crate::{files, input};

/// Sign your turn, and mail it or write it for the others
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
    pub fn run(mut self, which: &Which) -> Result<Exit> {
        let (home, mut game) = which.look()?;
        let is_by_hand = self.file.is_some() || self.eml.is_some() || self.text || self.link;
        self.file.iter().chain(&self.eml).try_for_each(|path| files::check_exportable(path))?;
        let is_quiet = self.text || self.link || self.file.as_deref().is_some_and(input::is_stdin);
        let mut posting = Posting { home: &home, wait: self.wait, is_quiet, is_down: false };
        game = posting.catch_up(game)?;
        if game.post.is_some() && !home.is_solo(&game) {
            self.check(&game)?;
            let to = self.next_to_move(&home, &game)?;
            if let Some(exit) =
                posting.send(&game, self.sending(to.as_deref(), None))?.filter(|_| !is_by_hand)
            {
                return Ok(exit);
            }
            // What goes by hand or by mail is that same turn.
            (self.again, self.to, game) = (true, None, home.game(&game.name)?);
            self.wait = self
                .wait
                .filter(|_| !game.has_move() && Settings::load(&home).is_ok_and(|it| it.is_some()));
        }
        self.check(&game)?;
        if !is_by_hand {
            match mail::route(&home, &game)? {
                Route::Mail(settings) => return self.mail(&home, &game, *settings),
                Route::NotSetUp if self.wait.is_some() => _ = Settings::required(&home)?,
                Route::NotSetUp => {}
                Route::Unaddressed(seats) => {
                    let failure = Home::no_address(&seats);
                    if self.wait.is_some() {
                        return Err(failure);
                    }
                    note!(
                        "Not mailed: {}. {}",
                        failure.reason,
                        failure.hints.iter().map(typed).collect::<String>()
                    );
                }
            }
        }
        self.write(&home, &game.name)
    }

    fn check(&self, game: &MyGame) -> Result<()> {
        game.check_whole()?;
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

    /// Whoever waits for his dice means to play on with them.
    fn next_to_move(&self, home: &Home, game: &MyGame) -> Result<Option<String>> {
        let plays_on = self.wait.is_some() && home.draft(game)?.is_some_and(|it| it.has_rolls());
        Ok(self.to.as_deref().map(slug).or(plays_on.then(|| game.record.seat.clone())))
    }

    fn mail(&self, home: &Home, game: &MyGame, settings: Settings) -> Result<Exit> {
        let login = super::mail::login(settings)?;
        // A deputy mails its player all that it answers.
        if !game.deputies_to_ask().is_empty() && !self.again {
            let received = mail::fetch(home, &login, false)?;
            let is_news = received.arrivals.iter().any(|it| {
                it.fresh && it.game.name == game.name && it.game.log.head() != game.log.head()
            });
            if is_news || !received.failures.is_empty() {
                note!("Nothing was signed, since there is mail to look at first.");
                return Ok(Exit::worst([receive::report(home, &received, false)?, Exit::Unable]));
            }
        }
        let to = self.next_to_move(home, game)?;
        let sending = Sending {
            has_asked_deputies: true,
            ..self.sending(to.as_deref(), Some(&login.settings.address))
        };
        let Sent { game, first, notes, .. } = {
            let home = home.lock()?;
            home.send(home.game_to_play(&game.name)?, Carrier::Mail, sending, &mut |_, _| Ok(()))?
        };
        print_lines(&story::numbered(&game.log.entries()[first..]));
        notes.iter().for_each(|line| note!("{line}"));
        let (reached, failure) = mail::deliver(home, &login, &game.name);
        let game = home.game(&game.name)?;
        if !reached.is_empty() {
            let reached: Vec<_> = reached.iter().map(Address::as_str).collect();
            out!("Mailed to {}.", reached.join(", "));
        } else if failure.is_none() {
            out!("Nothing new to send. `pbem send --again` mails the log once more.");
        }
        let exit = failure.map_or(Exit::Fine, |failure| console::report(&failure));
        // The dice may come though a third player has yet to get the turn.
        if exit != Exit::Fine && (reached.is_empty() || self.wait.is_none()) {
            return Ok(exit);
        }
        print_standing(&game);
        let waited = self.wait.map(|seconds| wait(home, &login, &game, seconds)).transpose()?;
        Ok(Exit::worst(waited.into_iter().chain([exit])))
    }

    fn write(&self, home: &Home, name: &str) -> Result<Exit> {
        let here = Path::new(if self.text { "-" } else { "." });
        let target = self.file.as_deref().or(self.eml.as_deref()).unwrap_or(here);
        files::check_exportable(target)?;
        let check =
            |path: &Path| files::check_spare_unless(self.force, path, |old| home.holds_all_of(old));
        let locked = home.lock()?;
        check(target)?;
        let carrier = match self {
            Self { eml: Some(_), .. } => Carrier::Eml,
            Self { text: true, .. } => Carrier::Text,
            Self { link: true, .. } => Carrier::Link,
            _ => Carrier::File,
        };
        let to = self.to.as_deref().map(slug);
        let me = Settings::load(home).ok().flatten().map(|settings| settings.address);
        let mut path = target.to_owned();
        let mut write = |name: String, bytes: Vec<u8>| {
            if name.ends_with(".link") {
                path = PathBuf::from("-");
                return files::export(&path, &[&bytes[..], b"\n"].concat());
            }
            let is_folder = target.is_dir() && !input::is_stdin(target);
            path.extend(is_folder.then_some(name));
            let checked = if is_folder { check(&path) } else { Ok(()) };
            checked.and_then(|()| files::export(&path, &bytes)).map_err(|failure| {
                failure
                    .hint("Your turn is safely stored, and `pbem send` will write the same again.")
            })
        };
        let sending = self.sending(to.as_deref(), me.as_ref());
        let Sent { game, first, is_repeat, notes } =
            locked.send(locked.game_to_play(name)?, carrier, sending, &mut write)?;
        notes.iter().for_each(|line| note!("{line}"));
        if is_repeat && !self.again {
            note!("Nothing new was signed: this is the same log again.");
        }
        if input::is_stdin(&path) {
            return Ok(Exit::Fine);
        }
        print_lines(&story::numbered(&game.log.entries()[first..]));
        let others = game.log.game().seats().iter().filter(|seat| seat.name != game.record.seat);
        out!(
            "Wrote {}. {} it to {}.",
            path.display(),
            if self.eml.is_some() { "Open it in your mail program, and send" } else { "Send" },
            others.map(|seat| seat.name.as_str()).collect::<Vec<_>>().join(", ")
        );
        print_standing(&game);
        Ok(Exit::Fine)
    }

    fn sending<'a>(&self, to: Option<&'a str>, me: Option<&'a Address>) -> Sending<'a> {
        Sending { to, again: self.again, from: self.from, me, ..Sending::default() }
    }
}

fn wait(home: &Home, login: &Login, game: &MyGame, seconds: u32) -> Result<Exit> {
    if game.has_move() {
        // The player's own watch can take the dice in before this looks.
        print_lines(&status::news(game, &home.viewer(game.log.game(), &game.record.seat)?));
    }
    if !matches!(game.log.game().awaited(), Awaited::Dice { .. }) {
        note!("No dice are awaited, so there is nothing to wait for.");
        return Ok(Exit::Fine);
    }
    let mut received = mail::wait_for_dice(home, login, game, Duration::from_secs(seconds.into()));
    if !received.arrivals.iter().any(|arrival| arrival.fresh && arrival.game.name == game.name) {
        let next = game.log.game().next().unwrap_or_default();
        received.failures.push(Failure::new(format!("your dice did not come back in {seconds} s")).hint(
            format!("Your turn has gone. Perhaps {next} is not running `pbem watch`: run `pbem fetch` later."),
        ));
    }
    receive::report(home, &received, false)
}

fn print_standing(game: &MyGame) {
    let played = game.log.game();
    print_lines(
        &[vec![status::state(played)], status::waits(played), status::slips(game)].concat(),
    );
}
