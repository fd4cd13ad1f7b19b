//! `pbem key`

use std::path::{Path, PathBuf};

use clap::Subcommand;
use pbem_client::failure::{Exit, Failure, Result};
use pbem_client::records::Home;
use pbem_client::records::cards::NamedCard;
use pbem_client::text::slug;
use pbem_core::Key;
use serde_json::json;
use zeroize::Zeroizing;

use crate::console::{Form, print_json};
use crate::input::ask_secretly;
use crate::restoring::read_backup;
use crate::{disk, files, input};

/// Back up or restore the key that proves your turns are yours, or exchange calling cards
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  pbem key\n  pbem key backup\n  pbem key export alice.card\n  pbem key import bob.card"
)]
pub struct KeyCommand {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    form: Form,
}

#[derive(Subcommand)]
enum Action {
    /// Make a key before your first game, to send a director your card
    New {
        /// Your name
        name: String,
    },
    /// Write your calling card, with which a friend or a director keeps a seat for you. It holds no secret
    Export {
        /// The file to write [default: print it]
        file: Option<PathBuf>,
        /// Write over the file, whatever it holds
        #[arg(long)]
        force: bool,
    },
    /// Keep a friend's card: games that you start then keep his seat for his key
    Import {
        file: PathBuf,
        /// The seat name to keep it under [default: the card's own]
        #[arg(long)]
        name: Option<String>,
    },
    /// Set or change the passphrase, which scripts give as PBEM_NEW_PASSPHRASE and then PBEM_PASSPHRASE
    Passphrase {
        /// Store the key without one
        #[arg(long)]
        remove: bool,
    },
    /// Print your key as 24 words, to keep on paper
    Backup,
    /// Bring your key to this computer
    Restore {
        /// The 24 words, a file of them, or a key file [default: ask, which keeps them out of the shell's history]
        words: Vec<String>,
        /// Your name
        #[arg(long, value_name = "NAME")]
        me: Option<String>,
    },
}

impl KeyCommand {
    pub fn run(self) -> Result<Exit> {
        let home = disk::home()?;
        match self.action {
            None => show(&home, self.form.json)?,
            Some(Action::New { name }) => make(&home, &name)?,
            Some(Action::Export { file, force }) => {
                let (path, me) = (file.unwrap_or("-".into()), home.me()?);
                let held = [me.clone()].into_iter().chain(home.friends().unwrap_or_default());
                let held: Vec<_> = held.map(|named| named.card).collect();
                let is_held = |_| input::card(&path).is_ok_and(|old| held.contains(&old.card));
                files::check_spare_unless(force, &path, is_held)?;
                files::export(&path, me.text().as_bytes())?
            }
            Some(Action::Import { file, name }) => import(&home, &file, name)?,
            Some(Action::Passphrase { remove }) => set_passphrase(&home, remove)?,
            Some(Action::Backup) => back_up(home.key()?),
            Some(Action::Restore { words, me }) => {
                restore(&home, &Zeroizing::new(words.join(" ")), me)?
            }
        }
        Ok(Exit::Fine)
    }
}

pub fn announce_new_key(home: &Home) {
    note!(
        "Made your key, which proves that your turns are yours. It is {}, and only you can read it.",
        home.key_place().display()
    );
    note!(
        "Back it up now: `pbem key backup` prints 24 words to keep on paper. Lose the key, and you lose your seat."
    );
}

fn show(home: &Home, as_json: bool) -> Result<()> {
    let (me, friends) = (home.me()?, home.friends()?);
    if as_json {
        let spell = |one: &NamedCard| json!({"name": one.name, "card": one.card, "fingerprint": one.card.fingerprint(), "words": one.card.words()});
        let mut mine = spell(&me);
        mine["cards"] = friends.iter().map(spell).collect();
        print_json(&mine);
        return Ok(());
    }
    out!("The fingerprint of {}'s key, to read over the phone:", me.typed_name());
    out!("  {}", me.card.words());
    out!("  {}", me.card.fingerprint());
    out!(
        "The key is {}, {} a passphrase.",
        home.key_place().display(),
        if home.has_passphrase() { "with" } else { "without" }
    );
    friends.iter().for_each(|friend| out!("Card of {}: {}", friend.name, friend.card.words()));
    Ok(())
}

fn make(home: &Home, name: &str) -> Result<()> {
    if !home.lock()?.make_key(name)? {
        return Err(Failure::new("you already have a key")
            .hint("One serves all your games. `pbem key` shows it."));
    }
    announce_new_key(home);
    show(home, false)
}

fn import(home: &Home, file: &Path, name: Option<String>) -> Result<()> {
    let mut card = input::card(file)?;
    card.name = name.map_or(card.name, |name| slug(&name));
    if card.name.is_empty() {
        return Err(Failure::new("the card has no name").hint("Give it one with `--name`."));
    }
    let home = home.lock()?;
    if let Some(old) =
        home.friends()?.iter().find(|old| old.name == card.name && old.card != card.card)
    {
        note!("This replaces another card for {} ({}).", old.name, old.card.words());
    }
    home.store_friend(&card)?;
    out!("Kept the card of {}: {}", card.name, card.card.words());
    note!("Check those words by phone: `pbem key` shows them on the other side.");
    Ok(())
}

fn set_passphrase(home: &Home, remove: bool) -> Result<()> {
    let (name, key) = (home.me()?.typed_name().to_owned(), home.key()?);
    let ask = |prompt| ask_secretly("PBEM_NEW_PASSPHRASE", prompt);
    let passphrase = if remove { Zeroizing::default() } else { ask("A new passphrase")? };
    if !remove && (passphrase.is_empty() || passphrase != ask("The same again")?) {
        return Err(Failure::new("the passphrase was empty, or not the same twice")
            .hint("Try again. `--remove` stores the key without one."));
    }
    home.lock()?.store_key(&name, key, (!remove).then_some(&passphrase))?;
    out!(
        "Your key {}.",
        if remove {
            "has no passphrase now"
        } else {
            "now has that passphrase. Your 24 words restore it without one"
        }
    );
    Ok(())
}

fn back_up(key: &Key) {
    note!(
        "Copy these words onto paper, in order. Anyone who has them can play as you and read your secrets."
    );
    for (row, words) in key.words().chunks(4).enumerate() {
        let numbered =
            (row * 4 + 1..).zip(words).map(|(number, word)| format!("{number:>2}. {word:10}"));
        out!("{}", numbered.collect::<String>().trim_end());
    }
    note!(
        "On another computer, `pbem key restore` takes them, and `pbem receive` a game's latest log."
    );
}

fn restore(home: &Home, typed: &str, me: Option<String>) -> Result<()> {
    let (name, key) = read_backup(typed)?;
    if let Some(aside) = home.lock()?.restore_key(&key, me.or(name).as_deref())? {
        note!("The unused key that was here is now {}.", aside.display());
    }
    out!("Restored the key with the fingerprint: {}", key.card().words());
    note!("To resume a game, give its latest log to `pbem receive`. It may be one that you sent.");
    Ok(())
}
