//! A crowded club, on loopback: `cargo bench --bench club`. The players' programs share its cores.

#[path = "../../tests/club/games.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod games;
#[path = "../../tests/club/server.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod server;

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use games::{Table, seeded};
use pbem_client::club::wire::Posting;
use pbem_core::{Chance, Deputy, Scenario};
use rayon::prelude::*;
use server::{Server, now};

const GAMES: usize = 10_000;
const WAITING: usize = 1_000;
const ASKS_A_SECOND: usize = 200;
const SECONDS: usize = 15;
/// So many asks can be on their way at once.
const ASKERS: usize = 50;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_pbem"));
    command.args(["club", "serve", "--port", "0", "--dir"]).arg(folder.path());
    let server = Server::start(command);
    late_in_a_siege(&server);
    crowded(&server);
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", server.process.lock().unwrap().id()));
    status
        .iter()
        .flat_map(|it| it.lines())
        .filter(|line| line.starts_with("VmHWM"))
        .for_each(|line| println!("{line}"));
}

fn percentile(times: &mut [Duration], percent: usize) -> Duration {
    times.sort();
    times[(times.len() - 1) * percent / 100]
}

/// Bots play a First Assault, and each posting that the club answers with dice is timed.
fn late_in_a_siege(server: &Server) {
    let mut table = Table::open(server, GAMES, Scenario::shipped("first-assault").unwrap());
    let mut times = Vec::new();
    while let Some(seat) = table.log.game().next().map(str::to_owned) {
        let key = if seat == "alice" { table.alice.clone() } else { table.bob.clone() };
        let (mut turn, is_joining) = (table.turn(&seat, &key), table.held == 1);
        if is_joining {
            turn.appoint(Some(Deputy::generate(&key, &mut Chance::new(seeded(0, 5))).card()))
                .unwrap();
        }
        turn.play_at(pbem_core::Level::Easy).unwrap();
        table.log = turn.sign(table.log.clone(), &key, None, now()).unwrap();
        if is_joining {
            server.call(Some(&key), vec![table.appointing(&key)], 0).unwrap();
        }
        let (log, start) = (table.log.clone(), Instant::now());
        let news = table.post(server, &key, &log).unwrap();
        times.extend((!news.lines.is_empty()).then(|| start.elapsed()));
        table.hear(&log, &news);
        std::thread::sleep(Duration::from_millis(50));
    }
    let (count, third) = (times.len(), times.len() / 3);
    let (early, late) =
        (percentile(&mut times[..third], 50), percentile(&mut times[count - third..], 50));
    println!(
        "The First Assault, {count} asks: a median of {early:.1?} in the first third, and {late:.1?} in the last"
    );
}

fn crowded(server: &Server) {
    // A newcomer's first call counts against an allowance that they all share.
    let newcomers = (0..500).map(|number| {
        std::thread::sleep(Duration::from_millis(60));
        Table::open(server, number, Scenario::bare())
    });
    let mut tables: Vec<_> = newcomers.collect();
    tables.par_extend(
        (500..GAMES).into_par_iter().map(|number| Table::open(server, number, Scenario::bare())),
    );
    // Each Bob's first call makes a member of him too.
    for table in &mut tables[GAMES - 500..] {
        std::thread::sleep(Duration::from_millis(60));
        let asked = table.asking("first");
        let news = table.post(server, &table.bob, &asked).unwrap();
        table.hear(&asked, &news);
    }
    let asks: Vec<_> = tables[..ASKS_A_SECOND * SECONDS]
        .par_iter()
        .map(|table| (table, table.asking("assault")))
        .collect();
    let (is_over, start) = (AtomicBool::new(false), Instant::now() + Duration::from_secs(3));
    let mut times: Vec<Duration> = std::thread::scope(|scope| {
        for (table, _) in asks.iter().step_by(asks.len() / WAITING) {
            scope.spawn(|| wait_on(server, table, &is_over));
        }
        let ask = |first: usize| {
            let mine = asks.iter().enumerate().skip(first).step_by(ASKERS);
            let timed = mine.map(|(place, (table, asked))| {
                // From when it was due, so that a club that falls behind is not let off.
                let due = start + Duration::from_secs_f64(place as f64 / ASKS_A_SECOND as f64);
                std::thread::sleep(due.saturating_duration_since(Instant::now()));
                assert!(table.post(server, &table.bob, asked).unwrap().lines.contains("\"dice\""));
                due.elapsed()
            });
            timed.collect::<Vec<_>>()
        };
        let askers: Vec<_> = (0..ASKERS).map(|first| scope.spawn(move || ask(first))).collect();
        let times = askers.into_iter().flat_map(|asker| asker.join().unwrap()).collect();
        is_over.store(true, Relaxed);
        times
    });
    let [median, high, most] = [50, 99, 100].map(|percent| percentile(&mut times, percent));
    println!(
        "{GAMES} games, {WAITING} pages waiting, {ASKS_A_SECOND} asks a second: median {median:.1?}, 99% {high:.1?}, most {most:.1?}"
    );
}

/// As Alice's open page does.
fn wait_on(server: &Server, table: &Table, is_over: &AtomicBool) {
    let mut version = 0;
    while !is_over.load(Relaxed) {
        let posting = Posting { version, ..server::posting(&table.log, table.held) };
        let reply = server.call(Some(&table.alice), vec![posting], 25).unwrap();
        version = reply.games.first().map_or(version, |news| news.version);
    }
}
