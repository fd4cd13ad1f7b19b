//! VASSAL modules and saved games. No mutation would get past a zip's checksum, so each is zipped here.

use std::io::{Cursor, Write};
use std::sync::Arc;

use pbem_client::host::Memory;
use pbem_client::records::{Home, modules};
use pbem_core::{Chance, Log, Player, Scenario, Turn};
use zip::ZipArchive;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::games;

const BUILD_FILE: &str = include_str!("../../fixtures/modules/buildFile.xml");
const FERRY: &str = include_str!("../../fixtures/modules/ferry.xml");
const PICTURE: &[u8] = br#"<svg width="6in" viewBox="0 0 600 400"/>"#;

pub fn build_files() -> Vec<Vec<u8>> {
    let marsh = include_bytes!("../../fixtures/heron-marsh/heron-marsh.vmod");
    let mut marsh = ZipArchive::new(Cursor::new(marsh)).unwrap();
    let marsh = std::io::read_to_string(marsh.by_name("buildFile.xml").unwrap()).unwrap();
    vec![BUILD_FILE.into(), marsh.into(), FERRY.into()]
}

pub fn saved_games() -> Vec<Vec<u8>> {
    vec![
        include_str!("../../fixtures/modules/saved.txt").replace('\n', "\x1b").into(),
        PICTURE.into(),
    ]
}

pub fn build_file(input: &[u8]) {
    import(&[("buildFile", input), ("images/map.svg", PICTURE)]);
}

pub fn expressions() -> Vec<Vec<u8>> {
    let seeds = [
        r#"{Crew > 1 ? Math.abs(Miles - 3) * 2 : GetProperty("Basic" + "Name").replaceAll("a.", "$0")}"#,
        r#"{Count("{BasicName =~ \"Wave [0-2]\"}") + SumStack("Crew") / Integer.parseInt("4") != 0}"#,
        r#"{If(!Moved && "a,b".split(",")[1].contains("b"), Range(3, 4), SumAttach("tow", "Crew"))}"#,
        "BasicName = Boat && Crew < $Miles$ || DeckName != Waves",
    ];
    seeds.map(Vec::from).into()
}

/// It is a button's report, and chooses the pieces that the button is for.
pub fn expression(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&apos;");
    let button = format!(
        "<GlobalKeyCommand buttonText='Try' hotkey='57358,0,Row' filter='{text}' reportFormat='{text}'/>"
    );
    build_file(FERRY.replace("<DiceButton", &format!("{button}<DiceButton")).as_bytes());
}

/// The same bytes serve as a picture.
pub fn saved_game(input: &[u8]) {
    import(&[("buildFile", BUILD_FILE.as_bytes()), ("a.vsav", input), ("images/army.svg", input)]);
}

/// Whatever is imported must start, and be drawn.
fn import(files: &[(&str, &[u8])]) {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    let module = (String::new(), zip.finish().unwrap().into_inner());
    let home = Home::on(Arc::new(Memory::new("")));
    let imported = modules::import(&home, &[module]);
    for made in imported.into_iter().flat_map(|it| it.scenarios) {
        let log = Scenario::parse(&made.json).and_then(games::invite).unwrap();
        assert!(log.game().picture(&Default::default()).is_some());
        give_commands(&home, games::bots(log, 3).unwrap());
    }
}

/// Whatever a turn accepts of them, the verifier must accept too.
fn give_commands(home: &Home, log: Log) {
    let Some(seat) = log.game().next() else { return };
    let (key, kit) = (games::key(&log, seat), home.kit(log.game().scenario()));
    let player = Player::new(seat, key.card(), log.game().viewer(seat, Some(key)).having(kit));
    let begin = || Turn::begin(&log, player.clone(), Chance::new([0; 32])).unwrap();
    let (first, owners) = (begin(), ["p1", "p2", "p5", "p6", "buttons", "waves"]);
    let choices = owners.into_iter().flat_map(|it| first.choices(Some(it)).unwrap_or_default());
    let commands =
        choices.map(|it| it.order).filter(|it| it.starts_with("use") || it.starts_with("press"));
    let mut turn = begin();
    for order in commands.take(40).chain(["move p1 to 70,70".to_owned()]) {
        let draft = turn.draft();
        if turn.order(&format!("{order} --agree")).is_err() {
            turn = begin();
            turn.resume(draft).unwrap();
        }
    }
    _ = games::send(&log, seat, turn);
}
