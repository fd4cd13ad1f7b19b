//! How fast the board answers on the First Assault, with every counter placed.
//!
//! Each figure is one whole request to the real program: `cargo bench --bench board`.

#[path = "../../tests/board/client.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod client;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use client::Board;
use serde_json::{Value, json};

const GAME: &str = "assault";

fn pbem(home: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pbem"));
    command.args(line.split(' ')).env("PBEM_HOME", home).current_dir(home);
    command
}

/// The parts of one kind, in an answer that has the whole position.
fn each<'a>(kind: &str, game: &'a Value) -> Vec<&'a Value> {
    game["position"]["edits"].as_array().unwrap().iter().filter_map(|it| it.get(kind)).collect()
}

/// Bots play both sides up to the Romans' Movement Phase of turn 3.
fn play_up(board: &Board) -> Value {
    let seats = [("alice", "romans"), ("bot", "judeans")]
        .map(|(name, side)| json!({"name": name, "side": side, "commands": ""}));
    board.ask(&json!({
        "ask": "start", "title": GAME, "scenario": "first-assault", "seats": seats,
        "againstBots": true, "refereeRolls": false, "level": "easy", "asPrinted": {},
    }));
    loop {
        let game = board.ask(&json!({"ask": "game", "game": GAME}));
        let clock = each("clock", &game)[0];
        if clock["turn"].as_u64() >= Some(3) && clock["phase"] == "Roman Movement Phase" {
            return game;
        }
        board.ask(&json!({"ask": "step", "on": board.seen(GAME), "step": {"do": "suggest", "level": "easy"}}));
        board.send(GAME);
    }
}

fn measure(what: &str, board: &Board, requests: impl Iterator<Item = Value>) {
    let mut has = Value::Null;
    let time = |mut request: Value| {
        request["has"] = has.take();
        let start = Instant::now();
        has = board.try_ask(&request)["position"]["id"].clone();
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = requests.map(time).collect();
    times.sort_by(f64::total_cmp);
    let at = |percent: usize| times[(times.len() - 1) * percent / 100];
    let (count, median, high, most) = (times.len(), at(50), at(95), at(100));
    println!(
        "{what:<22} {count:>4} times: median {median:>6.1} ms, 95% {high:>6.1} ms, most {most:>6.1} ms"
    );
}

fn main() {
    let home = tempfile::tempdir().unwrap();
    let board = Board::start(pbem(home.path(), "board --no-open --port 0"));
    let game = play_up(&board);
    let (on, events) = (board.seen(GAME), game["events"].as_u64().unwrap());
    let counters = each("piece", &game).len();
    println!("The First Assault after {events} events, with {counters} counters on the table");

    let selection = |units: &[&Value]| json!({"units": units, "withCompany": true, "sketch": ""});
    let handle =
        |units: &[&Value]| json!({"ask": "handle", "on": on, "selection": selection(units)});
    let overview = board.ask(&handle(&[]));
    let ready = overview["ready"].as_array().unwrap();
    measure("select a stack", &board, ready.iter().map(|unit| handle(&[unit])));
    let pointer = json!({"to": [1500, 2000], "twist": 0});
    let aim =
        |unit| json!({"ask": "aim", "on": on, "selection": selection(&[unit]), "pointer": pointer});
    measure("point at a far hex", &board, ready.iter().map(aim));
    measure("first load of the story", &board, [json!({"ask": "story", "game": GAME})].into_iter());
    let step = |at| json!({"ask": "position", "game": GAME, "at": at});
    measure("step the timeline", &board, (0..events).rev().map(step));
}
