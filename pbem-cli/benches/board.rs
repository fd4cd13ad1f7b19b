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

/// Bots play both sides up to the Romans' Movement Phase of turn 3.
fn play_up(board: &Board) -> Value {
    let seats = [("alice", "romans"), ("bot", "judeans")]
        .map(|(name, side)| json!({"name": name, "side": side, "commands": ""}));
    board.ask(&json!({
        "ask": "start", "title": GAME, "scenario": "first-assault", "seats": seats,
        "againstBots": true, "refereeRolls": false,
    }));
    loop {
        let game = board.ask(&json!({"ask": "game", "game": GAME}));
        let clock = &game["position"]["clock"];
        if clock["turn"].as_u64() >= Some(3) && clock["phase"] == "Roman Movement Phase" {
            return game;
        }
        board.ask(&json!({"ask": "step", "on": board.seen(GAME), "step": {"do": "suggest"}}));
        board.ask(&json!({"ask": "send", "on": board.seen(GAME), "by": "file", "signs": true}));
    }
}

fn measure(what: &str, board: &Board, requests: impl Iterator<Item = Value>) {
    let time = |request: Value| {
        let start = Instant::now();
        board.try_ask(&request);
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
    let counters = game["position"]["picture"].to_string().matches("data-unit").count();
    println!("The First Assault after {events} events, with {counters} counters on the table");

    let overview = board.ask(&json!({"ask": "handle", "on": on, "hand": {}}));
    let ready = overview["ready"].as_array().unwrap();
    let hand = |unit: &Value| json!({"units": [unit], "with_company": true});
    let select = |unit| json!({"ask": "handle", "on": on, "hand": hand(unit)});
    measure("select a stack", &board, ready.iter().map(select));
    let aim =
        |unit| json!({"ask": "aim", "on": on, "hand": hand(unit), "pointer": {"to": [1500, 2000]}});
    measure("point at a far hex", &board, ready.iter().map(aim));
    measure("first load of the story", &board, [json!({"ask": "story", "game": GAME})].into_iter());
    let step = |at| json!({"ask": "position", "game": GAME, "at": at});
    measure("step the timeline", &board, (0..events).rev().map(step));
}
