//! Games to time. Each run draws new keys, so its dice and its bots' play are never the same twice.

use std::io::Write;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use pbem_core::{Chance, Hex, Invitation, Invited, Key, Level, Log, Player, Scenario, Slip, Turn};
use sha2::{Digest, Sha256};
use zip::write::{SimpleFileOptions, ZipWriter};

static NOW: LazyLock<i64> = LazyLock::new(|| UNIX_EPOCH.elapsed().unwrap().as_secs() as i64);

pub fn key(seat: &str) -> Key {
    Key::from_seed(Hex(Sha256::digest(format!("{seat} {}", *NOW)).into()))
}

pub fn start(title: &str, scenario: Scenario) -> Log {
    let mut seats = ["alice", "bob"].map(Invited::new);
    seats[0].card = Some(key("alice").card());
    let invitation = Invitation::new(title, scenario, seats.into());
    invitation.sign(&key("alice"), *NOW, &mut Chance::new([0; 32])).unwrap()
}

fn begin(log: &Log, seat: &str, slips: &[Slip]) -> Turn {
    let player = Player::new(seat, key(seat).card(), log.game().viewer(seat, Some(&key(seat))));
    Turn::begin_with(log, player, Chance::new(log.head().0), slips).unwrap()
}

/// Plays to the end. `steps` is given each turn in which there is something to decide, with its log.
pub fn play(mut log: Log, mut steps: impl FnMut(&mut Turn, &Log)) -> Log {
    while let Some(seat) = log.game().next().map(str::to_owned) {
        let key = key(&seat);
        if log.owes_dice(&seat) {
            log = log.answer(&key, *NOW).unwrap();
            continue;
        }
        let absent = log.game().seats().iter().filter(|it| !it.joined && it.name != seat);
        let absent = absent.filter(|it| log.game().lets_write_aside(&it.name));
        let joins =
            absent.flat_map(|it| begin(&log, &it.name, &[]).sign_slips(&self::key(&it.name), *NOW));
        let mut turn = begin(&log, &seat, &Vec::from_iter(joins));
        if turn.is_deciding() && !log.game().seat(&seat).unwrap().is_referee() {
            steps(&mut turn, &log);
        }
        log = turn.sign(log, &key, None, *NOW).unwrap();
    }
    log
}

pub fn by_bots(turn: &mut Turn, _: &Log) {
    turn.play_at(Level::Easy).unwrap();
}

/// Turns of moves, a comment, a sealed note and a roll, until one who has so many events resigns.
pub fn by_hand(events: usize, pieces: usize) -> impl FnMut(&mut Turn, &Log) {
    move |turn, log| {
        let (at, mut chance) = (log.entries().len(), log.head().0.into_iter().map(usize::from));
        if at >= events {
            return turn.resign().unwrap();
        }
        for step in 0..15 {
            let [x, y] = [(); 2].map(|()| chance.next().unwrap());
            let piece = (at + step * x) % pieces + 1;
            turn.order(&format!("move p{piece} to 1: {},{}", 50 + x * 15, 50 + y * 12)).unwrap();
        }
        turn.say("The left wing goes forward, and the guns open.", Vec::new()).unwrap();
        turn.seal(&format!("plan {at}"), "The reserve waits in the wood.", None).unwrap();
        turn.roll("2d6", Some("combat"), false, false).unwrap();
    }
}

/// So many pieces on one map, and any more of the scenario.
pub fn table(pieces: usize, more: &str) -> String {
    let counter = |n| format!("{{name='Unit {n}',faces=['4-3','2-3']}},");
    let piece =
        |n| format!("{{counter={},at=[{},{}]}},", n + 1, 50 + n % 50 * 80, 50 + n / 50 * 80);
    let [counters, pieces] =
        [(0..pieces).map(counter).collect(), (0..pieces).map(piece).collect::<String>()];
    format!(
        "rules='table'\nmaps=[{{name='Plain',size=[4100,3300]}}]\ncounters=[{counters}]\npieces=[{pieces}]\n{more}"
    )
}

/// A VASSAL module. Each piece has a picture of 20 kB, which is noise after its header.
pub fn module(pieces: usize) -> Vec<u8> {
    let slot = |n| {
        format!(
            "<PieceSlot entryName=\"Unit {n}\">+/null/piece;C;;{n}.png;Unit {n}/null;0;0;</PieceSlot>"
        )
    };
    let stack = |n| {
        let (x, y) = (50 + n % 50 * 80, 50 + n / 50 % 40 * 80);
        format!(r#"<SetupStack x="{x}" y="{y}">{}</SetupStack>"#, slot(n))
    };
    let chart = |n| format!(r#"<Chart chartName="Chart {n}" fileName="{n}.png"/>"#);
    let stacks: String = (0..pieces / 2).map(stack).collect();
    let tray: String = (0..pieces).map(slot).collect();
    let charts: String = (0..pieces / 100).map(chart).collect();
    let board = r#"<Board width="4100" height="3300"><SquareGrid dx="80" dy="80" x0="50" y0="50"><SquareGridNumbering/></SquareGrid></Board>"#;
    let mut zip = ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    zip.start_file("buildFile.xml", options).unwrap();
    write!(zip, r#"<GameModule name="Large"><Map mapName="Plain"><BoardPicker>{board}</BoardPicker>{stacks}</Map><PieceWindow name="Units">{tray}</PieceWindow><ChartWindow name="Charts">{charts}</ChartWindow></GameModule>"#).unwrap();
    for n in 0..pieces {
        let mut file = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x3c\0\0\0\x3c".to_vec();
        (0..625).for_each(|block| file.extend(Sha256::digest(format!("{n} {block}"))));
        zip.start_file(format!("images/{n}.png"), options).unwrap();
        zip.write_all(&file).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A log that starts from one of our exports, and moves so many pieces.
pub fn vassal_log(saved: Vec<u8>, steps: usize) -> Vec<u8> {
    let mut saved = zip::ZipArchive::new(std::io::Cursor::new(saved)).unwrap();
    let hidden = std::io::read_to_string(saved.by_name("savedGame").unwrap()).unwrap();
    let hidden = hex::decode(&hidden["!VCSK".len()..]).unwrap();
    let mut zip = ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("savedGame", SimpleFileOptions::default()).unwrap();
    zip.write_all(&Vec::from_iter(hidden[1..].iter().map(|it| it ^ hidden[0]))).unwrap();
    for piece in 1..=steps {
        let x = 50 + piece % 50 * 80;
        write!(zip, "\x1bLOG\tM/p{piece}/Plain/{x}/3250/null/Plain/0/0/null/").unwrap();
    }
    zip.finish().unwrap().into_inner()
}
