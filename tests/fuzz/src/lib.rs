//! Fuzzers for all that pbem reads from other people. Any input may be refused, and none may panic.

mod bend;
mod files;
mod games;
mod modules;
mod signed;
mod typed;
mod vlogs;

pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Vec<u8>>,
    pub run: fn(&[u8]),
}

pub const TARGETS: [Target; 11] = [
    Target { name: "module", seeds: modules::build_files, run: modules::build_file },
    Target { name: "expression", seeds: modules::expressions, run: modules::expression },
    Target { name: "saved", seeds: modules::saved_games, run: modules::saved_game },
    Target { name: "vlog", seeds: vlogs::logs, run: vlogs::log },
    Target { name: "log", seeds: files::logs, run: files::log },
    Target { name: "pasted", seeds: files::pastes, run: files::pasted },
    Target { name: "scenario", seeds: files::scenarios, run: files::scenario },
    Target { name: "orders", seeds: typed::legal_orders, run: typed::orders },
    Target { name: "dice", seeds: typed::legal_rolls, run: typed::dice },
    Target { name: "events", seeds: signed::every_event, run: signed::event },
    Target { name: "embedded", seeds: signed::every_start, run: signed::start },
];
