//! The clock, the clubs, and the lines to them. Every call into the club's crate is here.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use pbem_client::club::wire::{Call, ROUTE, Signed};
use pbem_club::{Club, Limits};
use pbem_core::Key;
use serde_json::{Value, json};

use crate::luck::Luck;
use crate::world::Seat;

pub const HONEST_CLUB: &str = "https://club.test/";
/// The honest club's address in some games. Anyone on the way can read what goes there.
pub const OVERHEARD_CLUB: &str = "http://club.test/";
pub const BOBS_CLUB: &str = "https://bob.test/";

pub const DAY: i64 = 86_400;

/// A club's room is small, so that it is quick to fill.
pub const BYTES_A_SEAT: usize = 64 << 10;
pub const SLIPS_A_SEAT: usize = 10;

pub struct Clock {
    now: AtomicI64,
    luck: Mutex<Luck>,
}

impl Clock {
    pub fn now(&self) -> i64 {
        self.now.load(Relaxed)
    }

    pub fn advance(&self, seconds: i64) {
        self.now.fetch_add(seconds, Relaxed);
    }
}

impl pbem_club::World for Clock {
    fn now(&self) -> i64 {
        self.now()
    }

    fn random(&self) -> pbem_client::failure::Result<[u8; 32]> {
        Ok(self.luck.lock().unwrap().bytes())
    }
}

/// One call, as a wiretap has it.
pub struct Exchange {
    pub caller: Seat,
    pub club: String,
    /// Whether the caller had chosen the honest club, and not left it.
    pub has_chosen: bool,
    pub call: String,
    pub reply: String,
}

/// The line fails once, after so many calls.
#[derive(Clone, Copy)]
pub struct Hiccup {
    pub after: usize,
    /// Whether the club gets the call, and only its reply is lost.
    pub is_heard: bool,
}

pub struct Network {
    pub clock: Arc<Clock>,
    pub exchanges: Mutex<Vec<Exchange>>,
    pub hiccup: Mutex<Option<Hiccup>>,
    /// Those who have chosen the honest club, and not left it.
    pub choosers: Mutex<BTreeSet<Seat>>,
    clubs: Mutex<BTreeMap<&'static str, Arc<Club>>>,
}

impl Network {
    pub fn new(seed: u64) -> Self {
        let luck = Mutex::new(Luck::new(&format!("{seed}/clubs")));
        let (exchanges, hiccup, choosers, clubs) = Default::default();
        Self {
            clock: Arc::new(Clock { now: 1_800_000_000.into(), luck }),
            exchanges,
            hiccup,
            choosers,
            clubs,
        }
    }

    fn club(&self, address: &str) -> Option<Arc<Club>> {
        self.clubs.lock().unwrap().get(address).cloned()
    }

    pub fn is_up(&self, address: &str) -> bool {
        self.club(address).is_some()
    }

    /// Starts a new club, or one from its file. Gives its members' link.
    pub fn start(&self, address: &'static str, file: Option<&[u8]>) -> String {
        let limits =
            Limits { bytes_a_seat: BYTES_A_SEAT, slips_a_seat: SLIPS_A_SEAT, ..Limits::default() };
        let club = Club::in_memory(self.clock.clone(), address, file).unwrap().with_limits(limits);
        let link = club.members_link();
        self.clubs.lock().unwrap().insert(address, Arc::new(club));
        link
    }

    /// Gives its file.
    pub fn stop(&self, address: &str) -> Option<Vec<u8>> {
        self.clubs.lock().unwrap().remove(address).map(|club| club.file().unwrap())
    }

    pub fn back_up(&self, address: &str) -> Option<Vec<u8>> {
        self.club(address).map(|club| club.backup().unwrap())
    }

    pub fn call(&self, caller: Seat, url: &str, call: &str) -> Result<String, String> {
        let address = url.strip_suffix(ROUTE).ok_or("not found")?;
        let club = self.club(address).ok_or("connection refused")?;
        let mut hiccup = self.hiccup.lock().unwrap();
        let failure = hiccup.take_if(|it| it.after == 0);
        hiccup.iter_mut().for_each(|it| it.after -= 1);
        if failure.is_some_and(|it| !it.is_heard) {
            return Err("timed out".to_owned());
        }
        let reply = club.call(call.as_bytes()).map_err(|failure| failure.reason);
        self.exchanges.lock().unwrap().push(Exchange {
            caller,
            club: address.to_owned(),
            has_chosen: self.choosers.lock().unwrap().contains(caller),
            call: call.to_owned(),
            reply: reply.clone().unwrap_or_default(),
        });
        if failure.is_some() { Err("connection reset".to_owned()) } else { reply }
    }

    /// A call about one game that no client made, as `docs/format-files.md` has it. Gives the news.
    pub fn post(
        &self,
        address: &str,
        key: &Key,
        code: Option<&str>,
        posting: Value,
    ) -> Option<Value> {
        let club = self.club(address)?;
        let ask = |call: Value, key| {
            let body = json!(Signed::new(Call::PURPOSE, &call, key)).to_string();
            serde_json::from_str::<Value>(&club.call(body.as_bytes()).ok()?).ok()
        };
        let card = ask(json!({}), None)?["club"].take();
        let call = json!({"club": card, "at": self.clock.now(), "code": code, "games": [posting]});
        ask(call, Some(key))?["games"].get(0).cloned()
    }
}
