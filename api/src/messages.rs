//! All that the page can ask, and what each request is answered with.
//!
//! They are internal: the page comes with the program, and any release may change them.

use std::collections::BTreeMap;

use pbem_core::{Aim, Hash, Pointer, Selection, scene};
use serde::{Deserialize, Serialize};

use super::desktop::{Account, AccountRequest};
use super::play::{ShownGame, ShownSelection, Stamp};
use super::receiving::{self, Arrivals};
use super::wording::Trouble;
use super::{
    Api, charts, club, deputies, inspection, keys, learning, lobby, modules, review, sending,
    steps, tournaments, vassal,
};
use pbem_client::failure::{Failure, Result};
use pbem_client::host::Headway;
use pbem_client::parcels::plain::text_of;
use pbem_client::records::zips::Files;
use pbem_client::views::shown::{ShownExplanation, Told};

/// Each entry is a request, the type of its answer, and the call that gives a `Result` of that.
macro_rules! requests {
    ($api:ident; $(
        $(#[$doc:meta])* $ask:ident $({ $($member:ident: $of:ty),* })? $(($it:ident: $whole:ty))?
            -> $answer:ty = $call:expr;
    )*) => {
        #[derive(Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Asked"))]
        #[serde(tag = "ask", rename_all = "kebab-case", rename_all_fields = "camelCase")]
        pub enum Request {
            $($(#[$doc])* $ask $({ $($member: $of),* })? $(($whole))?,)*
        }

        impl Request {
            pub fn answer(self, $api: &Api) -> Result<Response> {
                match self {
                    $(Self::$ask $({ $($member),* })? $(($it))? => $call.map(Response::$ask),)*
                }
            }
        }

        #[derive(Serialize)]
        #[serde(untagged)]
        pub enum Response {
            Refused { refused: Trouble },
            $($ask($answer),)*
        }

        #[cfg(test)]
        #[derive(ts_rs::TS)]
        #[ts(rename_all = "kebab-case")]
        #[allow(non_snake_case, dead_code, reason = "only its declaration is used")]
        pub struct Answers {
            $($ask: $answer,)*
        }
    };
}

requests! {
    api;
    /// There is none while the key is locked.
    Home -> Option<Box<lobby::Lobby>> = api.lobby();
    Unlock { passphrase: String } -> () = api.home.unlock(|| Ok(passphrase.into())).map(drop);
    Key(request: keys::KeyRequest) -> () = api.manage_key(request);
    KeyCard -> Upload = api.key_card();
    KeyWords -> Vec<String> = api.key_words();
    /// Gives the file's path.
    BackUp { folder: String } -> String = api.back_up(&folder);
    Account(request: AccountRequest) -> Option<Account> =
        api.desktop()?.manage_account(&api.home()?, request);
    /// How to get a password for this address, if its servers are known.
    MailAdvice { address: String } -> Option<String> = api.desktop()?.mail_advice(&address);
    Fetch -> Arrivals = api.fetch();
    Club(request: club::ClubRequest) -> Arrivals = club::call(&api.home()?, request);
    /// Waits up to so many seconds for a club's news, if the player uses one.
    Listen { wait: u32 } -> Option<Arrivals> = club::listen(&api.home()?, wait);
    Receipts { game: String } -> Upload = club::receipts_of(&api.home()?, &game);
    OpenTournament(opening: Box<tournaments::Opening>) -> (String, Vec<String>) =
        tournaments::open(&api.home()?, *opening);
    Tournament { name: String, direction: tournaments::Direction } -> Box<tournaments::ShownTournament> =
        tournaments::direct(&api.home()?, &name, direction);
    TournamentFile { name: String, wanted: tournaments::Wanted } -> Upload = api.tournament_file(&name, wanted);
    Seating { scenario: lobby::Source, players: usize } -> lobby::Seating =
        lobby::seating(&api.home()?, &scenario, players);
    Module { files: Vec<Upload> } -> modules::ImportedModule = modules::import(&api.home()?, files);
    Vlog { on: Seen, file: Upload } -> vassal::ShownLog = api.take_vlog(&on, &file);
    VassalFile { on: Seen, is_a_log: bool, password: String } -> Upload =
        api.vassal_file(&on, is_a_log, &password);
    /// A page that replays these logs of VASSAL's.
    Replay { files: Vec<Upload>, secrets: bool, art: bool } -> Upload =
        vassal::replay(&api.home()?, files, secrets, art);
    /// A `data:` address for each hash whose picture is here.
    Art { hashes: Vec<Hash> } -> BTreeMap<String, String> =
        Ok(api.home.addresses_of_art(hashes.into_iter()));
    Charts { game: String } -> Vec<String> = charts::titles(&api.home()?, &game);
    Chart { game: String, number: usize } -> charts::ShownChart =
        charts::open(&api.home()?, &game, number);
    /// This and `join` give the game's name.
    Start(request: lobby::Start) -> String = request.run(api);
    /// Starts the guided opening of a shipped scenario's game, against the computer.
    Lesson { scenario: String } -> String = api.practise(|home| learning::start(home, &scenario));
    /// The rules of a game as HTML, where the program enforces them.
    Manual { game: String } -> Option<String> = learning::manual(&api.home()?, &game);
    Join { file: Upload, seat: String } -> String = receiving::join(&api.home()?, &file, &seat);
    /// Says where the log is kept. A withdrawn join leaves none.
    Forget { game: String } -> Option<String> = lobby::forget(&api.home()?, &game);
    BringBack { game: String } -> () = lobby::bring_back(&api.home()?, &game);
    Receive { files: Vec<Upload>, settle: bool } -> Arrivals =
        tournaments::receive(api, &files, settle);
    Settle { game: String } -> Arrivals = receiving::settle(&api.home()?, &game);
    LostSeats -> Arrivals = Ok(receiving::lost_seats(&api.home()?));
    Export -> Upload = api.export();
    Import { file: Upload } -> Arrivals = receiving::import(&api.home()?, &file);
    Enclosure { game: String, sha256: Hash } -> Upload =
        receiving::enclosure(&api.home()?, &game, sha256);
    Check { files: Vec<Upload> } -> Option<inspection::Checked> = api.check(&files);
    Evidence { game: String } -> Option<inspection::Checked> = api.evidence(&game);
    Inspect { exhibit: usize } -> inspection::Inspected = api.inspect(exhibit);
    Game { game: String } -> Box<ShownGame> = api.open(&game);
    Stamp { game: String } -> Stamp = api.present_stamp(&game);
    Handle { on: Seen, selection: Selection } -> Box<ShownSelection> = api.handle(&on, &selection);
    Aim { on: Seen, selection: Selection, pointer: Pointer } -> Aim =
        api.point(&on, |turn| Ok(turn.point(&selection, &pointer)?));
    Tray { on: Seen, search: scene::Search } -> scene::Tray = api.search_tray(&on, &search);
    Step { on: Seen, step: steps::StepRequest } -> Box<ShownGame> = api.step(&on, step);
    Undo { on: Seen, steps: usize } -> Box<ShownGame> =
        api.redraft(&on, |home, game| home.undo(game, steps));
    Redo { on: Seen, steps: usize } -> Box<ShownGame> =
        api.redraft(&on, |home, game| home.redo(game, steps));
    Deputy { on: Seen, what: deputies::DeputyRequest } -> Box<ShownGame> = api.depute(&on, what);
    /// What the deputy's computer imports.
    DeputyFile { on: Seen } -> Upload = api.deputy_file(&on);
    Send(request: sending::SendRequest) -> sending::Sent = api.send(request);
    Story { game: String } -> Vec<Told> = api.review(&game, |it| Ok(Told::all(it.timeline.log())));
    Position { game: String, at: usize, view: Option<usize> } -> review::Past =
        api.position(&game, at, view);
    Explain { game: String, at: usize } -> Box<ShownExplanation> = api.explain(&game, at);
    /// These two are for a served page, which can ask while another request is at work.
    Headway -> Option<Headway> = Ok(api.home.headway());
    Cancel -> () = { api.home.cancel_work(); Ok(()) };
}

impl Response {
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("a response is plain data")
    }
}

impl From<Failure> for Response {
    fn from(failure: Failure) -> Self {
        Self::Refused { refused: Trouble::from(&failure) }
    }
}

/// A game, and the stamp of the log and draft that the page is showing.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seen {
    pub game: String,
    pub stamp: String,
}

/// A file that was given to the page, or text that was pasted there.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Upload {
    pub name: String,
    #[serde(rename = "base64", with = "in_base64")]
    #[cfg_attr(test, ts(type = "string"))]
    pub bytes: Vec<u8>,
}

impl Upload {
    pub fn of(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.to_owned(), bytes: bytes.to_vec() }
    }

    pub(super) fn text(&self) -> Result<String> {
        text_of(&self.bytes, self.name.as_ref())
    }

    pub(super) fn named_bytes(files: Vec<Self>) -> Files {
        files.into_iter().map(|file| (file.name, file.bytes)).collect()
    }
}

/// Decoded where it lies in the request, since a module may be too large to copy.
mod in_base64 {
    use std::borrow::Cow;

    use base64::display::Base64Display;
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    #[derive(Deserialize)]
    struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&Base64Display::new(bytes, &BASE64_STANDARD))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(&*Text::deserialize(from)?.0).map_err(D::Error::custom)
    }
}
