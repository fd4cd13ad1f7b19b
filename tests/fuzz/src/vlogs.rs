//! VASSAL's logs, unzipped and unmasked: imported, drafted as a turn, handed back, and archived.

use std::io::{Cursor, Read};
use std::sync::{Arc, LazyLock};

use pbem_client::host::Memory;
use pbem_client::judging::archive::unsigned::{self, Wishes};
use pbem_client::records::{Home, modules};
use pbem_core::{Log, Scenario};
use pbem_vassal::{Drafter, Export, Logged, OwnModule, Writer};

use crate::games;

const MODULE: &[u8] = include_bytes!("../../fixtures/heron-marsh/heron-marsh.vmod");
const START: &[u8] = include_bytes!("../../fixtures/heron-marsh/start.vsav");
const TURNS: [&[u8]; 2] = [
    include_bytes!("../../fixtures/heron-marsh/turn-1.vlog"),
    include_bytes!("../../fixtures/heron-marsh/turn-3.vlog"),
];

/// With the first side to move.
static GAME: LazyLock<Log> = LazyLock::new(|| {
    let home = home();
    let made = modules::import(&home, &[(String::new(), START.into())]).unwrap().scenarios;
    let mut log = Scenario::parse(&made[0].json).and_then(games::invite).unwrap();
    while let Some(seat) = log.game().next().filter(|it| *it != "alice").map(str::to_owned) {
        log = games::send(&log, &seat, games::begin(&log, &seat).unwrap()).unwrap();
    }
    log
});

fn home() -> Home {
    let home = Home::on(Arc::new(Memory::new("")));
    modules::import(&home, &[(String::new(), MODULE.into())]).unwrap();
    home
}

pub fn logs() -> Vec<Vec<u8>> {
    let unmasked = |file: &[u8]| {
        let (mut zip, mut text) = (zip::ZipArchive::new(Cursor::new(file)).unwrap(), Vec::new());
        zip.by_name("savedGame").unwrap().read_to_end(&mut text).unwrap();
        let bytes = data_encoding::HEXLOWER.decode(&text[5..]).unwrap();
        bytes[1..].iter().map(|it| it ^ bytes[0]).collect()
    };
    TURNS.map(unmasked).into()
}

/// Whatever is drafted must be fit to sign, and whatever is exported must be read again.
pub fn log(input: &[u8]) {
    let (home, files, game) = (home(), [(String::new(), input.to_vec())], GAME.game());
    _ = unsigned::write(&home, &files, &Wishes { secrets: true, ..Wishes::default() });
    _ = modules::import(&home, &files);
    let catalogue = home.catalogue(game.scenario()).unwrap();
    let Ok(logged) = Logged::read(&home, &catalogue, input) else { return };
    let mut turn = games::begin(&GAME, "alice").unwrap();
    let drafter = turn.game().look(turn.viewer(), "alice", |rules, outlook| {
        Drafter::new(&logged, game.id(), &[], (rules, outlook))
    });
    let Ok(mut drafter) = drafter else { return };
    let module = OwnModule::read(&home, &catalogue).unwrap();
    let mut writer = Writer::new(&module, &Export { game: game.id(), events: 0, password: "" });
    while let Some(text) = drafter.next_text() {
        let mut is_planned = false;
        let taken = turn.order_with(&text, |rules, outlook, chance| {
            writer.show(rules, outlook, "", &[]).unwrap();
            drafter.plan(rules, outlook, chance).inspect(|_| is_planned = true)
        });
        if taken.is_err() && is_planned {
            return;
        }
        drafter.fared(taken);
    }
    _ = games::send(&GAME, "alice", turn);
    if let Err(refusal) = Logged::read(&home, &catalogue, &writer.finish().unwrap()) {
        let is_allowed = ["no steps", "cut short"].iter().any(|it| refusal.reason.contains(it));
        assert!(is_allowed, "{}", refusal.reason);
    }
}
