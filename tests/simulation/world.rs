//! Who and what there is, and the story so far.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use pbem_client::records::MyGame;
use pbem_core::{Hex, Key};

use crate::bad_sport::BadSport;
use crate::computer::Computer;
use crate::copies::{Copy, Library};
use crate::device::Device;
use crate::luck::Luck;
use crate::network::Network;
use crate::opening::Setting;
use crate::orders::Order;
use crate::promises::Witness;

pub type Seat = &'static str;
pub const BOB: Seat = "bob";
pub const JUDGE: Seat = "judge";

pub struct Person {
    pub key: Key,
    /// The one that he plays on.
    pub desk: Desk,
    /// Another, which takes in mail and sends on whatever it signs unasked.
    pub second: Option<Desk>,
    /// The members' link that he has chosen, until he leaves that club.
    pub club: Option<String>,
    /// The letters that are on their way to him.
    pub inbox: Vec<String>,
}

/// A device, and what was on it after the last step.
pub struct Desk {
    pub name: String,
    pub device: Device,
    pub game: Option<MyGame>,
    pub copy: Option<Rc<Copy>>,
    /// The sound logs that it keeps as evidence, by their files' names.
    pub branches: BTreeMap<String, Option<Rc<Copy>>>,
}

impl Desk {
    pub fn on(name: String, computer: Computer) -> Self {
        Self {
            name,
            device: Device::on(computer),
            game: None,
            copy: None,
            branches: BTreeMap::new(),
        }
    }

    pub fn copies(&self) -> impl Iterator<Item = &Rc<Copy>> {
        self.copy.iter().chain(self.branches.values().flatten())
    }

    /// Says whether anything had changed.
    fn look(&mut self, library: &mut Library) -> bool {
        let computer = &self.device.computer;
        if !computer.has_changed() {
            return false;
        }
        self.game = self.device.game();
        self.copy = self.game.as_ref().map(|game| library.shelve(&game.log));
        for name in computer.names().into_iter().filter(|name| name.starts_with("evidence/")) {
            let read = |name: &String| library.read(&computer.text(name), self.copy.as_ref()?);
            self.branches.entry(name).or_insert_with_key(read);
        }
        true
    }
}

impl Person {
    pub fn desks(&self) -> impl Iterator<Item = &Desk> {
        [&self.desk].into_iter().chain(&self.second)
    }
}

/// The club that no player has a hand in.
#[derive(Default)]
pub struct HonestClub {
    pub link: String,
    /// Its file, while it is stopped.
    pub stopped: Option<Vec<u8>>,
    pub backup: Option<Vec<u8>>,
}

pub struct World {
    pub seed: u64,
    pub luck: Luck,
    pub setting: Setting,
    /// What people type in this game, each as often as it is to come up.
    pub habits: Vec<Order>,
    pub network: Arc<Network>,
    pub club: HonestClub,
    pub people: BTreeMap<Seat, Person>,
    pub bad_sport: BadSport,
    pub library: Library,
    pub witness: Witness,
    pub trace: Vec<String>,
    pub happened: BTreeSet<&'static str>,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut luck = Luck::new(&seed.to_string());
        let setting = Setting::draw(seed, &mut luck);
        let mut world = Self {
            seed,
            habits: Order::habits(&setting, &mut luck),
            luck,
            trace: vec![format!("{setting:?}")],
            setting,
            network: Arc::new(Network::new(seed)),
            club: HonestClub::default(),
            people: BTreeMap::new(),
            bad_sport: BadSport::default(),
            library: Library::default(),
            witness: Witness::default(),
            happened: BTreeSet::new(),
        };
        for seat in world.setting.seats.clone() {
            let key = Key::from_seed(Hex(world.luck.bytes()));
            let desk = world.new_desk(seat, seat.to_owned(), &key);
            world
                .people
                .insert(seat, Person { key, desk, second: None, club: None, inbox: Vec::new() });
        }
        world
    }

    /// An empty computer, with the key's words typed in.
    pub fn new_desk(&self, seat: Seat, name: String, key: &Key) -> Desk {
        let desk = self.empty_desk(seat, name);
        desk.device.restore_key(key, seat);
        desk
    }

    pub fn empty_desk(&self, seat: Seat, name: String) -> Desk {
        let computer = Computer::new(seat, &format!("{}/{name}", self.seed), self.network.clone());
        Desk::on(name, computer)
    }

    pub fn person(&mut self, seat: Seat) -> &mut Person {
        self.people.get_mut(seat).unwrap()
    }

    pub fn device(&self, seat: Seat) -> &Device {
        &self.people[seat].desk.device
    }

    pub fn game(&self, seat: Seat) -> Option<&MyGame> {
        self.people[seat].desk.game.as_ref()
    }

    pub fn is_honest(&self, seat: &str) -> bool {
        seat != BOB || !self.setting.bob_cheats
    }

    pub fn honest(&self) -> Vec<Seat> {
        self.people.keys().copied().filter(|seat| self.is_honest(seat)).collect()
    }

    pub fn honest_desks(&self) -> impl Iterator<Item = (Seat, &Desk)> {
        let honest = self.people.iter().filter(|(seat, _)| self.is_honest(seat));
        honest.flat_map(|(&seat, person)| person.desks().map(move |desk| (seat, desk)))
    }

    /// Begins a step of the story.
    pub fn tell(&mut self, line: impl Into<String>) {
        self.trace.push(line.into());
    }

    /// What is worth counting over all seeds.
    pub fn count(&mut self, what: &'static str) {
        self.happened.insert(what);
    }

    /// Sees what a command has done, and adds that to the story.
    pub fn look(&mut self) {
        for (&seat, person) in &mut self.people {
            for desk in [&mut person.desk].into_iter().chain(&mut person.second) {
                let (known, before) = (self.library.unchecked.len(), desk.copy.clone());
                if desk.look(&mut self.library) {
                    self.witness.note_change(desk, before.clone());
                }
                let mut told = BTreeSet::new();
                for (exit, words) in
                    desk.device.told.take().into_iter().filter(|it| told.insert(it.clone()))
                {
                    self.trace.push(format!("      {} is told: {words}", desk.name));
                    self.witness.told.push((seat, exit, words));
                }
                let new = self.library.unchecked[known..]
                    .iter()
                    .map(|(it, _)| format!(", {}'s {}", it.by, it.kind));
                let head = |copy: &Rc<Copy>| format!("{} ({:.6})", copy.last().seq, copy.last().id);
                if let Some(now) = desk
                    .copy
                    .as_ref()
                    .map(head)
                    .filter(|now| Some(now) != before.as_ref().map(head).as_ref())
                {
                    self.trace.push(format!(
                        "      {} is at event {now}{}",
                        desk.name,
                        String::from_iter(new)
                    ));
                }
            }
        }
        self.bad_sport.sees(self.people[BOB].desk.copy.clone());
    }
}
