//! `cargo bench --bench table`: a module of 150 MB, a table of 2,000 pieces, 5,000 moves, and 500 blocks.

#[path = "../../tests/board/client.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod client;

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use client::Board;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use zip::write::{SimpleFileOptions, ZipWriter};

const PIECES: usize = 2000;

fn pbem(folder: &Path, home: &str, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pbem"));
    command.args(line.split(' ')).env("PBEM_HOME", folder.join(home)).current_dir(folder);
    command
}

/// Gives the seconds, and the peak of resident memory in MB, which only Linux tells.
fn run(mut command: Command) -> (f64, f64) {
    let (start, mut peak) = (Instant::now(), f64::NAN);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.lines().find_map(|it| {
            it.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<f64>().ok()
        });
        peak = kilobytes.map_or(peak, |it| it / 1000.0);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(child.wait().unwrap().success(), "{command:?}");
    (start.elapsed().as_secs_f64(), peak)
}

/// Each piece has a picture of 75 kB, which is noise after its header.
fn write_module(path: &Path) {
    let mut zip = ZipWriter::new(File::create(path).unwrap());
    let stack = |n: usize| {
        let (x, y) = (50 + n % 50 * 80, 50 + n / 50 * 80);
        format!(
            r#"<SetupStack x="{x}" y="{y}"><PieceSlot>+/null/piece;;;{n}.png;Unit {n}/null;0;0;</PieceSlot></SetupStack>"#
        )
    };
    let stacks: String = (0..PIECES).map(stack).collect();
    let board = r#"<Board width="4100" height="3300"><SquareGrid dx="80" dy="80" x0="50" y0="50"><SquareGridNumbering/></SquareGrid></Board>"#;
    zip.start_file("buildFile.xml", SimpleFileOptions::default()).unwrap();
    write!(zip, r#"<GameModule name="Large"><Map><BoardPicker>{board}</BoardPicker>{stacks}</Map></GameModule>"#).unwrap();
    for n in 0..PIECES {
        let mut file = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x3c\0\0\0\x3c".to_vec();
        (0..2344).for_each(|block| file.extend(Sha256::digest(format!("{n} {block}"))));
        zip.start_file(
            format!("images/{n}.png"),
            SimpleFileOptions::default().compression_level(Some(1)),
        )
        .unwrap();
        zip.write_all(&file).unwrap();
    }
    zip.finish().unwrap();
}

fn measure(what: &str, mut ask: impl FnMut(usize) -> Value) {
    let mut bytes = 0;
    let time = |n| {
        let start = Instant::now();
        let (answer, took) = (ask(n), start.elapsed());
        bytes = answer.to_string().len();
        took.as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = (1..=21).map(time).collect();
    times.sort_by(f64::total_cmp);
    println!(
        "{what}: median {:.0} ms, most {:.0} ms (target 100 ms), {bytes} bytes",
        times[10], times[20]
    );
}

/// The seconds to draft, send and verify so many blocks, each of which is sealed 20 times.
fn time_blocks(folder: &Path, blocks: usize) -> [f64; 3] {
    let run = |home: &str, line: &str| run(pbem(folder, &format!("{home}-{blocks}"), line)).0;
    let pieces =
        (0..blocks).map(|n| format!("{{counter=1,at=[{},{}]}},", n % 40 * 70, n / 40 * 70));
    let scenario = format!(
        "rules='table'\ncounters=[{{name='Foot',faces=['4','3']}}]\nmaps=[{{name='m',size=[3000,3000]}}]\npieces=[{}]",
        String::from_iter(pieces)
    );
    let conceal = (1..=blocks).map(|n| format!("conceal p{n}\n"));
    let flip = (0..19 * blocks).map(|n| format!("flip p{}\n", blocks + 1 + n % blocks));
    std::fs::write(folder.join("blocks.toml"), scenario).unwrap();
    std::fs::write(folder.join("flips.txt"), String::from_iter(conceal.chain(flip))).unwrap();
    run("alice", "new blocks --scenario blocks.toml --me alice --seat bob");
    run("alice", "send --force --file b.pbem");
    run("bob", "join b.pbem --me bob");
    [
        run("bob", "do --file flips.txt"),
        run("bob", "send --file b.pbem"),
        run("judge", "verify b.pbem"),
    ]
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, module) = (folder.path(), folder.path().join("large.vmod"));
    let run = |home, line: &str| run(pbem(folder, home, line));
    write_module(&module);
    let (seconds, memory) = run("alice", "import large.vmod --out made");
    let size = module.metadata().unwrap().len() / 1_000_000;
    println!(
        "import a module of {size} MB: {seconds:.1} s and {memory:.0} MB (target 10 s and 1,000 MB)"
    );

    run("alice", "new large --scenario made/large.toml --me alice --seat bob");
    run("alice", "send --file 1.pbem");
    run("bob", "join 1.pbem --me bob");
    let board = Board::start(pbem(folder, "bob", "board --no-open --port 0"));
    let selection =
        |n: usize| json!({"units": [format!("p{n}")], "withCompany": true, "sketch": ""});
    let mut on = board.seen("large");
    measure("select one of 2,000 pieces", |n| {
        board.ask(&json!({"ask": "handle", "on": on, "selection": selection(n)}))
    });
    measure("drag it", |n| {
        board.ask(&json!({"ask": "aim", "on": on, "selection": selection(n), "pointer": {"to": [900, 900], "twist": 0}}))
    });
    let mut has = Value::Null;
    measure("drop it", |n| {
        let step = json!({"do": "order", "order": format!("move p{n} to 1: 930,930")});
        let game = board.ask(&json!({"ask": "step", "has": has, "on": on, "step": step}));
        (on["stamp"], has) = (game["stamp"].clone(), game["position"]["id"].clone());
        game
    });
    run("bob", "send --file 2.pbem");
    measure("step the timeline", |at| {
        let past = board.ask(&json!({"ask": "position", "has": has, "game": "large", "at": at}));
        has = past["position"]["id"].clone();
        past
    });

    let order = |n: usize| format!("move p{} to 1: {},{}\n", n % PIECES + 1, n % 4000, n % 3000);
    let play = |home, moves: std::ops::Range<usize>, [from, to]: [&str; 2]| {
        std::fs::write(folder.join("moves.txt"), moves.map(order).collect::<String>()).unwrap();
        run(home, &format!("receive {from}"));
        run(home, "do --file moves.txt");
        run(home, &format!("send --file {to}"));
    };
    play("alice", 21..1000, ["2.pbem", "1000.pbem"]);
    let seconds = run("judge", "archive 1000.pbem --out site").0;
    println!("archive 1,000 moves: {seconds:.2} s (target 1 s)");
    play("bob", 1000..5000, ["1000.pbem", "3.pbem"]);
    let seconds = (0..3).map(|_| run("judge", "verify 3.pbem").0).fold(f64::MAX, f64::min);
    println!("verify 5,000 moves: {seconds:.2} s (target 1 s)");

    let (few, many) = (time_blocks(folder, 50), time_blocks(folder, 500));
    for (what, (few, many)) in ["do", "send", "verify"].iter().zip(few.into_iter().zip(many)) {
        println!(
            "{what} with 500 blocks: {many:.2} s, {:.1} times that with 50 (target 12)",
            many / few
        );
    }
}
