//! `cargo bench --bench speed` times each command and each request of the page, at a usual size and at
//! ten times it, and prints the table for docs/performance.md. It needs Linux.
//!
//! Words after `--` choose cases by their titles. `--usual` leaves out the larger size, and `--once`
//! the repeats. `PBEM` names another program to time.

mod cases;
#[path = "../../../tests/board/client.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod client;
mod games;
mod stopwatch;
mod tour;

use std::collections::BTreeSet;
use std::process::{Command, ExitCode};

use cases::CASES;
use stopwatch::{Bench, Cost};

/// A shared machine's speed drifts, so each figure is the median of so many runs.
const RUNS: usize = 3;

const MOST_MILLISECONDS: f64 = 200.0;
const MOST_GROWTH: f64 = 12.0;

/// Bots, imports, archives and unlocking a key may take longer.
const LONG_WORK: [&str; 12] = [
    "archive",
    "bot",
    "demo",
    "import",
    "lesson",
    "module",
    "passphrase",
    "publish",
    "replay",
    "site",
    "suggest",
    "unlock a key",
];

/// A case's figures at its usual size, and at ten times it if it has such a size.
struct Column(Bench, Option<Bench>);

impl Column {
    /// The usual cost, and how many times its time and its memory grow.
    fn of(&self, row: &str) -> Option<(Cost, Option<[f64; 2]>)> {
        let usual = self.0.cost(row)?;
        let growth = |it: Cost| [it.processor / usual.processor, it.megabytes / usual.megabytes];
        Some((usual, self.1.as_ref().and_then(|large| large.cost(row)).map(growth)))
    }

    fn cell(&self, row: &str) -> String {
        match self.of(row) {
            Some((usual, Some([time, memory]))) => {
                format!("{:.0} ×{time:.1} ×{memory:.1}", usual.processor)
            }
            Some((usual, None)) => format!("{:.0}", usual.processor),
            None => String::new(),
        }
    }
}

fn main() -> ExitCode {
    let words = Vec::from_iter(std::env::args().skip(1));
    if let Some(exit) = stopwatch::as_go_between(&words) {
        return exit;
    }
    let (flags, words): (Vec<_>, Vec<_>) = words.into_iter().partition(|it| it.starts_with("--"));
    let is_wanted = |title: &str| words.is_empty() || words.iter().any(|it| title.contains(it));
    let [is_usual, is_once] = ["--usual", "--once"].map(|it| flags.iter().any(|flag| flag == it));
    let runs = if is_once { 1 } else { RUNS };
    let mut columns = Vec::new();
    for case in CASES.iter().filter(|case| is_wanted(case.title)) {
        eprintln!("{}", case.title);
        let run = |size| Bench::median_of(runs, |bench| (case.play)(bench, size));
        columns.push((case.title, Column(run(1), (case.grows && !is_usual).then(|| run(10)))));
    }
    let mut rows: Vec<&str> = Vec::new();
    for row in columns.iter().flat_map(|(_, column)| column.0.rows()) {
        rows.extend((!rows.contains(&row)).then_some(row));
    }
    rows.sort_by_key(|row| (!row.starts_with("pbem "), *row));
    print_table(&columns, &rows);
    print_extremes(&columns, &rows);
    println!("\nNot timed: {}.", untimed(&rows).join(", "));
    let mut benches = columns.iter().flat_map(|(_, it)| it.1.iter().chain([&it.0]));
    if benches.any(|bench| bench.has_failed) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn print_table(columns: &[(&str, Column)], rows: &[&str]) {
    let line = |first: &str, cell: &dyn Fn(&(&str, Column)) -> String| {
        println!("| {first} | {} |", Vec::from_iter(columns.iter().map(cell)).join(" | "))
    };
    line("Command or request", &|(title, _)| (*title).to_owned());
    println!("{}|", "|---".repeat(columns.len() + 1));
    for row in rows {
        line(&format!("`{row}`"), &|(_, column)| column.cell(row));
    }
}

fn print_extremes(columns: &[(&str, Column)], rows: &[&str]) {
    let (mut slow, mut steep) = (Vec::new(), Vec::new());
    for (row, (title, column)) in rows.iter().flat_map(|it| columns.iter().map(move |c| (it, c))) {
        let Some((usual, growth)) = column.of(row) else { continue };
        if usual.clock > MOST_MILLISECONDS && !LONG_WORK.iter().any(|it| row.contains(it)) {
            slow.push(format!("`{row}` ({title}, {:.0} ms)", usual.clock));
        }
        if growth.into_iter().flatten().any(|times| times > MOST_GROWTH) {
            steep.push(format!("`{row}` ({title})"));
        }
    }
    let listed = |all: Vec<String>| if all.is_empty() { "none".into() } else { all.join(", ") };
    println!("\nOver {MOST_MILLISECONDS} ms by the clock at the usual size: {}.", listed(slow));
    println!("\nGrowing more than {MOST_GROWTH} times: {}.\n", listed(steep));
    println!("| At ten times the usual size | Case | Seconds | Processor seconds | MB |");
    println!("|---|---|---|---|---|");
    for (title, Column(_, large)) in columns {
        let Some(large) = large else { continue };
        let mut costs = Vec::from_iter(large.rows().filter_map(|it| Some((it, large.cost(it)?))));
        costs.sort_by(|a, b| b.1.processor.total_cmp(&a.1.processor));
        for (place, (row, Cost { clock, processor, megabytes })) in costs.into_iter().enumerate() {
            if place < 2 || ["pbem verify", "pbem import"].contains(&row) {
                let [clock, processor] = [clock, processor].map(|it| it / 1000.0);
                println!("| `{row}` | {title} | {clock:.2} | {processor:.2} | {megabytes:.0} |");
            }
        }
    }
}

/// The commands that `--help` lists, and the requests that the page's types do, which have no row.
fn untimed(rows: &[&str]) -> Vec<String> {
    let help = Command::new(stopwatch::program()).arg("--help").output().unwrap().stdout;
    let help = String::from_utf8_lossy(&help);
    let commands = help.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands = commands.filter(|it| it.starts_with(char::is_alphabetic));
    let types = include_str!("../../../client/page/requests.d.ts");
    let requests = types.split("\"ask\": \"").skip(1).filter_map(|it| it.split('"').next());
    let all = commands.map(|it| format!("pbem {it}")).chain(requests.map(str::to_owned));
    let is_timed =
        |it: &String| rows.iter().any(|row| format!("{row} ").starts_with(&format!("{it} ")));
    let untimed = BTreeSet::from_iter(all.filter(|it| !is_timed(it)));
    untimed.into_iter().map(|it| format!("`{it}`")).collect()
}
