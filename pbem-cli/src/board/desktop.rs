//! What the page can do only on this computer: use a mail account, and keep a key's backup in a folder.

use std::path::Path;
use std::sync::Mutex;

use pbem_api::{Account, AccountRequest, Desktop, Upload};
use pbem_client::actions::Received;
use pbem_client::delivery::Mailed;
use pbem_client::failure::{Failure, Result};
use pbem_client::kept;
use pbem_client::records::keys::is_encrypted;
use pbem_client::records::{Address, Home};
use pbem_core::Key;
use zeroize::Zeroizing;

use crate::mail::{self, Login, Server, Settings};
use crate::{files, input, restoring};

#[derive(Default)]
pub struct Board {
    /// A mail account, and the password that was typed for it, which is kept only while the board runs.
    password: Mutex<Option<(String, Zeroizing<String>)>>,
}

impl Desktop for Board {
    fn page(&self) -> Result<Option<String>> {
        crate::page::at_hand()
    }

    fn manage_account(&self, home: &Home, request: AccountRequest) -> Result<Option<Account>> {
        let password = match request {
            AccountRequest::Status => return Ok(self.account(home)),
            AccountRequest::SetUp { address, password, smtp, imap, user } => {
                let mut settings = settings(address.parse()?, smtp, imap)?;
                settings.user = Some(user).filter(|user| !user.trim().is_empty());
                let password = Zeroizing::new(password);
                mail::set_up(home, Login::new(settings, Some(password.clone())))?;
                Some(password)
            }
            AccountRequest::SignIn { password } => {
                let password = Zeroizing::new(password);
                mail::test(&Login::new(Settings::required(home)?, Some(password.clone())))?;
                Some(password)
            }
            AccountRequest::Forget => Settings::forget(home).map(|()| None)?,
        };
        let account = Settings::load(home)?.map(|settings| name_of(&settings));
        *kept(&self.password) = account.zip(password);
        Ok(self.account(home))
    }

    fn account(&self, home: &Home) -> Option<Account> {
        let settings = Settings::load(home).ok()??;
        let needs_password =
            Login::needs_password(&settings) && self.password_for(&settings).is_none();
        Some(Account { address: settings.address, needs_password })
    }

    fn mail_advice(&self, address: &str) -> Result<Option<String>> {
        let known = Settings::for_address(address.parse()?, None).ok();
        Ok(known.map(|it| if it.oauth { NO_PASSWORD } else { it.advice() }.to_owned()))
    }

    fn fetch(&self, home: &Home) -> Result<(Received, Vec<Upload>)> {
        let received = mail::fetch(home, &self.login(home)?, false)?;
        let invitations = mail::invitations(home)?.into_iter();
        let invitations =
            invitations.map(|found| Ok(Upload::of(&found.title, &input::read(&found.path)?)));
        Ok((received, invitations.collect::<Result<_>>()?))
    }

    fn check_login(&self, home: &Home) -> Result<()> {
        self.login(home).map(drop)
    }

    fn mail(&self, home: &Home, game: &str) -> Mailed {
        self.login(home).map_or_else(Mailed::from, |login| mail::send_outbox(home, &login, game))
    }

    fn backup_folder(&self) -> Option<String> {
        let folders = directories::UserDirs::new()?;
        Some(folders.document_dir().unwrap_or(folders.home_dir()).display().to_string())
    }

    /// Writes the words to a file that only the player can read. Its name has the key's fingerprint,
    /// so that it never replaces another key's.
    fn back_up(&self, key: &Key, name: &str, folder: &str) -> Result<String> {
        let folder = Path::new(unquoted(folder));
        if !folder.is_dir() {
            return Err(Failure::new(format!("there is no folder {}", folder.display()))
                .hint("Copy its path from your file manager, or plug in the memory stick."));
        }
        let path = folder.join(format!("pbem-key-{name}-{:.8}.txt", key.card().fingerprint()));
        let path = std::path::absolute(&path).unwrap_or(path);
        let numbered =
            (1..).zip(key.words()).map(|(number, word)| format!("{number:>2}. {word}\n"));
        let words = Zeroizing::new(numbered.collect::<String>());
        files::export_privately(&path, words.as_bytes()).map(|()| path.display().to_string())
    }

    fn read_backup(&self, typed: &str) -> Result<(Option<String>, Key)> {
        let typed = unquoted(typed);
        // The command would turn to the terminal for any of these.
        if matches!(typed, "" | "-") || is_encrypted(&input::peek(Path::new(typed))) {
            return Err(Failure::new("give the 24 words, or the file that holds them"));
        }
        restoring::read_backup(typed)
    }
}

impl Board {
    fn login(&self, home: &Home) -> Result<Login> {
        let settings = Settings::required(home)?;
        let password = self.password_for(&settings);
        if password.is_none() && Login::needs_password(&settings) {
            return Err(Failure::new("your mail password is needed"));
        }
        Ok(Login::new(settings, password))
    }

    /// A password never goes to another account, should a command change the settings meanwhile.
    fn password_for(&self, settings: &Settings) -> Option<Zeroizing<String>> {
        let (account, password) = kept(&self.password).clone()?;
        (account == name_of(settings)).then_some(password)
    }
}

/// The command line's advice on OAuth2 is all about its options.
const NO_PASSWORD: &str = "This provider takes no password, so the board cannot sign in to it. Play without mail set up: Send then offers a whole mail to open in your mail program.";

fn name_of(settings: &Settings) -> String {
    format!("{} {} {}", settings.user(), settings.smtp, settings.imap)
}

fn settings(address: Address, smtp: String, imap: String) -> Result<Settings> {
    if smtp.trim().is_empty() && imap.trim().is_empty() {
        return Settings::for_address(address, None).map_err(|failure| {
            Failure::new(failure.reason)
                .hint("Copy the two servers from your mail program's settings.")
        });
    }
    let server =
        |typed, which| Server::try_from(typed).map_err(|why| Failure::new(why).about(which));
    Ok(Settings::new(
        address,
        server(smtp, "The outgoing server")?,
        server(imap, "The incoming server")?,
    ))
}

/// Windows copies a path with quotes round it.
fn unquoted(typed: &str) -> &str {
    typed.trim().trim_matches('"')
}
