//! Running the real program, and noting what each command and request costs it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use wait4::Wait4;

use crate::client::Board;

pub const PASSPHRASE: &str = "thin ice";

const GO_BETWEEN: &str = "--go-between";

/// Times are in milliseconds.
#[derive(Clone, Copy)]
pub struct Cost {
    pub clock: f64,
    pub processor: f64,
    pub megabytes: f64,
}

pub struct Bench {
    folder: PathBuf,
    costs: BTreeMap<String, Cost>,
    pub has_failed: bool,
    board: Option<Board>,
    /// The last position that the board sent, as the page would remember it.
    has: Value,
}

pub fn program() -> PathBuf {
    let named = std::env::var_os("PBEM").map(|it| std::path::absolute(it).unwrap());
    named.unwrap_or_else(|| env!("CARGO_BIN_EXE_pbem").into())
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// A process's peak memory counts that of the one which started it. So each command is started by
/// a fresh copy of this program, which prints its cost.
pub fn as_go_between(words: &[String]) -> Option<ExitCode> {
    let words = words.strip_prefix(&[GO_BETWEEN.to_owned()])?;
    let (mut command, start) = (Command::new(program()), Instant::now());
    let used = command.args(words).stdout(Stdio::null()).spawn().and_then(Wait4::wait4);
    let (clock, wait4::ResUse { status, rusage }) = (start.elapsed(), used.unwrap());
    let [clock, processor] = [clock, rusage.utime + rusage.stime].map(milliseconds);
    println!("{}", json!([clock, processor, rusage.maxrss as f64 / 1e6]));
    Some(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn process_of(board: &Board) -> PathBuf {
    format!("/proc/{}", board.child.id()).into()
}

/// The milliseconds for which each thread of a process has run.
fn threads(process: &Path) -> BTreeMap<PathBuf, f64> {
    let read = |thread: PathBuf| {
        let figures = std::fs::read_to_string(thread.join("schedstat")).ok()?;
        Some((thread, figures.split(' ').next()?.parse::<f64>().ok()? / 1e6))
    };
    process.join("task").read_dir().unwrap().filter_map(|it| read(it.ok()?.path())).collect()
}

fn peak_megabytes(process: &Path) -> f64 {
    let status = std::fs::read_to_string(process.join("status")).unwrap();
    let peak = status.lines().find_map(|it| it.strip_prefix("VmHWM:")?.split_whitespace().next());
    peak.unwrap().parse::<f64>().unwrap() / 1000.0
}

impl Bench {
    /// Plays a case in a new folder. With `PBEM_KEEP` set, that is left for a profiler.
    fn run(case: impl FnOnce(&mut Self)) -> Self {
        let is_kept = std::env::var_os("PBEM_KEEP").is_some();
        let folder = tempfile::Builder::new().prefix("pbem-").disable_cleanup(is_kept).tempdir();
        let (folder, (costs, has_failed, board, has)) = (folder.unwrap(), Default::default());
        let mut bench = Self { folder: folder.path().to_owned(), costs, has_failed, board, has };
        case(&mut bench);
        Self { board: None, ..bench }
    }

    /// Plays a case several times, and keeps the median of each figure.
    pub fn median_of(runs: usize, case: impl Fn(&mut Self)) -> Self {
        let mut all = Vec::from_iter((0..runs).map(|_| Self::run(&case)));
        let median = |row: &str, figure: fn(Cost) -> f64| {
            let mut figures = Vec::from_iter(all.iter().filter_map(|it| it.cost(row)).map(figure));
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        let cost = |row: &str| Cost {
            clock: median(row, |it| it.clock),
            processor: median(row, |it| it.processor),
            megabytes: median(row, |it| it.megabytes),
        };
        let costs = all[0].rows().map(|row| (row.to_owned(), cost(row))).collect();
        let has_failed = all.iter().any(|it| it.has_failed);
        Self { costs, has_failed, ..all.remove(0) }
    }

    pub fn rows(&self) -> impl Iterator<Item = &str> {
        self.costs.keys().map(String::as_str)
    }

    pub fn cost(&self, row: &str) -> Option<Cost> {
        self.costs.get(row).copied()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    pub fn read(&self, file: &str) -> Vec<u8> {
        std::fs::read(self.path(file)).unwrap_or_default()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        std::fs::write(self.path(file), content).unwrap();
    }

    /// A file as the page sends it.
    pub fn upload(&self, file: &str) -> Value {
        json!({"name": file, "base64": BASE64_STANDARD.encode(self.read(file))})
    }

    /// The same for each file in a folder.
    pub fn uploads(&self, folder: &str) -> Value {
        let names = self.path(folder).read_dir().unwrap().map(|it| it.unwrap().file_name());
        names.map(|name| self.upload(&format!("{folder}/{}", name.display()))).collect()
    }

    fn command(&self, program: PathBuf, home: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env("PBEM", self::program());
        command.env("PBEM_HOME", self.path(home)).env("PBEM_PAGE", "https://example.org/");
        command.env("PBEM_NEW_PASSPHRASE", PASSPHRASE).stdin(Stdio::null());
        command
    }

    /// A row that is timed more than once keeps its worst.
    fn note(&mut self, row: &str, cost: Cost) {
        let worst = self.costs.entry(row.to_owned()).or_insert(cost);
        if cost.processor > worst.processor {
            *worst = cost;
        }
    }

    fn fail(&mut self, what: &str, why: &str) {
        eprintln!("{what:.100} was refused: {why:.400}");
        self.has_failed = true;
    }

    /// Runs a command that only prepares the ground.
    pub fn prepare(&mut self, home: &str, line: &str) -> Option<Cost> {
        let mut command = self.command(std::env::current_exe().unwrap(), home);
        let done = command.arg(GO_BETWEEN).args(line.split_whitespace()).output().unwrap();
        if !done.status.success() {
            self.fail(line, &String::from_utf8_lossy(&done.stderr));
            return None;
        }
        let [clock, processor, megabytes] = serde_json::from_slice(&done.stdout).unwrap();
        Some(Cost { clock, processor, megabytes })
    }

    /// Times each line as a command. What comes before any `|` in it names its row.
    pub fn time(&mut self, home: &str, lines: &str) {
        for line in lines.lines().map(str::trim).filter(|it| !it.is_empty()) {
            if let Some(cost) = self.prepare(home, &line.replace('|', " ")) {
                self.note(&format!("pbem {}", line.split('|').next().unwrap().trim()), cost);
            }
        }
    }

    /// It is timed until it gives its address.
    pub fn open_board(&mut self, home: &str) {
        let mut command = self.command(program(), home);
        command.args(["board", "--no-open", "--port", "0"]);
        let start = Instant::now();
        let (board, clock) = (Board::start(command), milliseconds(start.elapsed()));
        let process = process_of(&board);
        let processor = threads(&process).into_values().sum();
        self.note("pbem board", Cost { clock, processor, megabytes: peak_megabytes(&process) });
        self.board = Some(board);
    }

    /// Times a request to that board. The row's first word is what is asked.
    pub fn ask(&mut self, row: &str, mut request: Value) -> Value {
        (request["ask"], request["has"]) = (row.split(' ').next().into(), self.has.clone());
        let (board, request) = (self.board.as_ref().unwrap(), request.to_string());
        let process = process_of(board);
        // This starts its peak memory afresh.
        std::fs::write(process.join("clear_refs"), "5").unwrap();
        let (before, start) = (threads(&process), Instant::now());
        let (answer, clock) = (board.post(&request), milliseconds(start.elapsed()));
        let spent = |(thread, time)| time - before.get(&thread).unwrap_or(&0.0);
        let processor = threads(&process).into_iter().map(spent).sum();
        let answer: Value = serde_json::from_str(&answer).unwrap();
        if answer["refused"].is_null() {
            self.note(row, Cost { clock, processor, megabytes: peak_megabytes(&process) });
        } else {
            self.fail(row, &answer.to_string());
        }
        let frames = [&answer["position"]["id"], &answer["game"]["position"]["id"]];
        self.has = frames.into_iter().find(|it| !it.is_null()).unwrap_or(&self.has).clone();
        answer
    }
}
