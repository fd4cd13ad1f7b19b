//! What the product promises, whatever has happened. Each promise is worked out from the logs, the
//! wire and what people typed, and never from what the client makes of them.

mod blame;
mod cards;
mod ending;
mod gain;
mod loss;
mod secrets;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use pbem_client::failure::Exit;
use pbem_core::Hash;
use serde_json::{Value, json};

pub use self::blame::TWO_COMPUTERS;
use crate::copies::{Copy, Event};
use crate::orders::Order;
use crate::world::{Desk, Seat, World};

pub struct Broken {
    pub promise: &'static str,
    pub how: String,
}

pub type Kept = Result<(), Broken>;

fn broken(promise: &'static str, how: String) -> Kept {
    Err(Broken { promise, how })
}

/// What has been seen to happen.
#[derive(Default)]
pub struct Witness {
    /// What people have been told since the last check.
    pub told: Vec<(Seat, Option<Exit>, String)>,
    /// Every letter, and who sent it.
    pub mailed: Vec<(Seat, String)>,
    letters_checked: usize,
    /// What the director's `watch` has signed since the last check.
    pub unattended: Vec<Rc<Event>>,
    /// The devices that have changed since the last check, each with the log that it had.
    changed: Vec<(String, Option<Rc<Copy>>)>,
    slips_checked: BTreeSet<Hash>,
    /// Which event each honest seat has signed after which.
    signed: BTreeMap<(String, String), Hash>,
    gains: gain::Gains,
    secrets: secrets::Secrets,
    work: loss::Work,
}

impl Witness {
    pub fn note_change(&mut self, desk: &Desk, before: Option<Rc<Copy>>) {
        self.changed.push((desk.name.clone(), before));
    }

    pub fn note_typed(&mut self, seat: Seat, desk: &Desk, order: Order, words: String) {
        self.secrets.note_typed(seat, desk, order, &words);
        if order.has_words() {
            self.work.note_typed(desk, order, words);
        }
    }
}

/// A call and its reply, as `docs/format-files.md` specifies them.
struct Wire {
    caller: Seat,
    club: String,
    has_chosen: bool,
    call: Value,
    reply: Value,
    text: String,
}

impl World {
    /// After every step.
    pub fn check(&mut self) -> Kept {
        let (signed, wire) = (self.newly_signed(), self.wiretap());
        let changed = std::mem::take(&mut self.witness.changed);
        self.check_secrets(&signed, &wire)?;
        self.check_cards(&signed)?;
        self.check_blame(&signed, &wire)?;
        self.check_nothing_is_lost(&changed, &wire)?;
        self.check_second_answers()?;
        self.check_crossings(&changed)?;
        self.check_slips_bind(&signed)?;
        self.check_the_game_can_end(&changed)
    }

    /// The events and slips that honest keys have signed since the last check, each with its log.
    fn newly_signed(&mut self) -> Vec<(Rc<Event>, Rc<Copy>)> {
        let mut signed = std::mem::take(&mut self.library.unchecked);
        for desk in self.people.values().flat_map(|person| person.desks()) {
            let Some((game, copy)) = desk.game.as_ref().zip(desk.copy.as_ref()) else { continue };
            for slip in game.own_slips().filter(|it| self.witness.slips_checked.insert(it.id())) {
                let slip = Event::read(slip.id(), copy.events.len(), json!(slip));
                signed.push((Rc::new(slip), copy.clone()));
            }
        }
        signed.retain(|(event, _)| self.is_honest(&event.by));
        signed
    }

    fn wiretap(&self) -> Vec<Wire> {
        let read = |text: &str| serde_json::from_str::<Value>(text).unwrap_or_default();
        let exchanges = std::mem::take(&mut *self.network.exchanges.lock().unwrap());
        let tapped = exchanges.into_iter().map(|it| Wire {
            caller: it.caller,
            club: it.club,
            has_chosen: it.has_chosen,
            call: read(read(&it.call)["text"].as_str().unwrap()),
            reply: read(&it.reply),
            text: it.call + &it.reply,
        });
        tapped.collect()
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
