//! `cargo bench --bench speed`: the figures under Verifying in docs/performance.md, from one run.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ed25519_dalek::{Signer, SigningKey};
use pbem_core::{Chance, Hex, Invitation, Invited, Key, Log, Player, Scenario, Turn};
use serde_json::Value;
use tempfile::TempDir;

const EVENTS: usize = 20_000;

fn main() {
    let folder = TempDir::new().unwrap();
    let bench = Bench { folder: folder.path().to_owned() };
    shuffle();
    // `cargo bench --bench speed -- shuffle` stops here.
    if std::env::args().any(|word| word == "shuffle") {
        return;
    }
    let (bare, whole) = bench.open_table();
    bench.against_git(whole);
    let finished = bench.scenarios(bare);
    bench.archive();
    bench.late_commands();
    bench.doubled_armies();
    bench.tournament(&finished);
    bench.site();
}

fn report(what: &str, ratio: f64, target: &str, detail: String) {
    println!("{what}: {ratio:.2} (target {target}; {detail})");
}

/// The least of a few runs, in seconds, since other work only ever adds to the time.
fn least(runs: usize, mut run: impl FnMut()) -> f64 {
    let timed = |_| {
        let started = Instant::now();
        run();
        started.elapsed().as_secs_f64()
    };
    (0..runs).map(timed).fold(f64::MAX, f64::min)
}

/// The least of each of two, taken in turn, since a shared machine's speed drifts.
fn in_turn(runs: usize, mut one: impl FnMut(), mut other: impl FnMut()) -> (f64, f64) {
    let times = (0..runs).map(|_| (least(1, &mut one), least(1, &mut other)));
    times.fold((f64::MAX, f64::MAX), |best, time| (best.0.min(time.0), best.1.min(time.1)))
}

fn run(command: &mut Command) {
    assert!(
        command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success(),
        "{command:?}"
    );
}

/// The peak of resident memory in MB, which only Linux tells.
fn peak_memory(command: &mut Command) -> f64 {
    let mut peak = f64::NAN;
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<f64>().ok()
        });
        peak = kilobytes.map_or(peak, |kilobytes| kilobytes / 1000.0);
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(child.wait().unwrap().success());
    peak
}

fn bare_loop() -> impl Fn() {
    let key = SigningKey::from_bytes(&[1; 32]);
    let signed: Vec<_> = (0..EVENTS)
        .map(|n| format!("{n:076}"))
        .map(|text| (key.sign(text.as_bytes()), text))
        .collect();
    let public = key.verifying_key();
    move || {
        signed
            .iter()
            .for_each(|(signature, text)| public.verify_strict(text.as_bytes(), signature).unwrap())
    }
}

fn key(seat: &str) -> Key {
    Key::from_seed(Hex([seat.as_bytes()[0]; 32]))
}

/// Alice and Bob play until the game is finished or `done`.
fn play(
    title: &str,
    scenario: Scenario,
    done: impl Fn(&Log) -> bool,
    steps: impl Fn(&mut Turn),
) -> Log {
    let mut seats = ["alice", "bob"].map(Invited::new);
    seats[0].card = Some(key("alice").card());
    let mut log = Invitation::new(title, scenario, seats.into())
        .sign(&key("alice"), 0, &mut Chance::new([0; 32]))
        .unwrap();
    while let Some(seat) = log.game().next().map(str::to_owned) {
        let key = key(&seat);
        if log.owes_dice(&seat) {
            log = log.answer(&key, 0).unwrap();
        } else if done(&log) {
            break;
        } else {
            let player = Player::new(&seat, key.card(), log.game().viewer(&seat, Some(&key)));
            let mut turn = Turn::begin(&log, player, Chance::new(log.head().0)).unwrap();
            steps(&mut turn);
            log = turn.sign(log, &key, None, 0).unwrap();
        }
    }
    log
}

/// A turn that joins and shuffles, less the check that signing makes of it; and that check.
fn shuffle() {
    let scenario =
        Scenario::parse(&format!("decks.main.cards = {:?}", Vec::from_iter(0..110))).unwrap();
    let start = play("cards", scenario, |_| true, |_| {});
    let (key, mut text) = (key("bob"), String::new());
    let signing = least(10, || {
        let player = Player::new("bob", key.card(), start.game().viewer("bob", Some(&key)));
        let turn = Turn::begin(&start, player, Chance::new([1; 32])).unwrap();
        text = turn.sign(start.clone(), &key, None, 0).unwrap().text();
    });
    assert!(text.contains("\"kind\":\"shuffle\""));
    let checking = least(10, || _ = start.verify_copy(text.as_bytes()).unwrap());
    println!(
        "a shuffle of 110 cards: made in {:.3} s (target 0.3), checked in {checking:.3} s (target 0.1)",
        signing - checking
    );
}

/// One event in fifty is a `dice`.
fn open_game(title: &str, events: usize) -> String {
    let steps = |turn: &mut Turn| {
        (0..48)
            .for_each(|n| turn.say(&format!("Unit {n} moves from 1204 to 1307."), vec![]).unwrap());
        turn.roll("2d6", Some("combat"), false, false).unwrap();
    };
    let log = play(title, Scenario::bare(), |log| log.entries().len() >= events, steps);
    log.text().split_inclusive('\n').take(events).collect()
}

/// Every event of play is a seal or its reveal, and the game is finished so that it has each view.
fn sealed_game(seals: usize) -> String {
    let sealed = Cell::new(0);
    let steps = |turn: &mut Turn| match sealed.replace(sealed.get() + 50) {
        first if first < seals => (first..first + 50)
            .for_each(|n| turn.seal(&format!("unit {n}"), "Waits in 1204.", None).unwrap()),
        first if first == seals => turn.resign().unwrap(),
        _ => {}
    };
    play("sealed", Scenario::bare(), |_| false, steps).text()
}

fn bot_game(title: &str, scenario: Scenario, done: impl Fn(&Log) -> bool) -> Log {
    play(title, scenario, done, |turn| turn.play_at(pbem_core::Level::Easy).unwrap())
}

struct Bench {
    folder: PathBuf,
}

impl Bench {
    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(&self.folder)
            .env("PBEM_HOME", self.folder.join("home"));
        command
    }

    fn pbem(&self, arguments: &[&str]) -> Command {
        self.command(env!("CARGO_BIN_EXE_pbem"), arguments)
    }

    fn verify(&self, text: &str, runs: usize) -> f64 {
        std::fs::write(self.folder.join("game.pbem"), text).unwrap();
        least(runs, || run(&mut self.pbem(&["verify", "game.pbem"])))
    }

    /// Gives the times of the bare loop and of `verify`.
    fn open_table(&self) -> (f64, f64) {
        let long = open_game("long", 10 * EVENTS);
        let short: String = long.split_inclusive('\n').take(EVENTS).collect();
        std::fs::write(self.folder.join("short.pbem"), short).unwrap();
        std::fs::write(self.folder.join("long.pbem"), &long).unwrap();
        let verify = |file| run(&mut self.pbem(&["verify", file]));
        let (bare, whole) = in_turn(15, bare_loop(), || verify("short.pbem"));
        report(
            "Open table, verify against the bare loop",
            whole / bare,
            "0.75",
            format!("{whole:.3} s against {bare:.3} s"),
        );
        let (ten, longer) =
            in_turn(3, || (0..10).for_each(|_| verify("short.pbem")), || verify("long.pbem"));
        report("Ten times the events, time", 10.0 * longer / ten, "11", format!("{longer:.2} s"));
        let (peak, size) =
            (peak_memory(&mut self.pbem(&["verify", "long.pbem"])), long.len() as f64 / 1e6);
        report(
            "Ten times the events, memory against 50 MB + 4 x the file",
            peak / (50.0 + 4.0 * size),
            "1",
            format!("{peak:.0} MB for {size:.0} MB"),
        );
        (bare, whole)
    }

    /// Gives the finished games' files.
    fn scenarios(&self, bare: f64) -> Vec<PathBuf> {
        let logs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../logs");
        let time = |name: &str| {
            let path = logs.join(format!("{name}.pbem"));
            let text = std::fs::read_to_string(&path).unwrap();
            let whole = self.verify(&text, 5);
            report(
                &format!("{name}, verify against the bare loop"),
                whole / bare,
                "1",
                format!("{whole:.3} s, {} events", text.lines().count()),
            );
            path
        };
        ["blood-on-the-snow", "rebellion", "delayed-rebellion", "first-assault"].map(time).into()
    }

    fn archive(&self) {
        let games = [
            ("events", [EVENTS / 10, EVENTS].map(|events| open_game("archived", events))),
            ("seals", [200, 2000].map(sealed_game)),
        ];
        for (what, [short, long]) in games {
            std::fs::write(self.folder.join("short.pbem"), short).unwrap();
            std::fs::write(self.folder.join("long.pbem"), long).unwrap();
            let archive = |file| {
                _ = std::fs::remove_dir_all(self.folder.join("site"));
                run(&mut self.pbem(&["archive", file, "--out", "site"]));
            };
            let (short, long) = in_turn(5, || archive("short.pbem"), || archive("long.pbem"));
            report(
                &format!("Ten times the {what}, archive"),
                long / short,
                "12",
                format!("{long:.2} s against {short:.3} s"),
            );
        }
    }

    fn against_git(&self, whole: f64) {
        const COMMITS: usize = 100;
        let git = |arguments: &[&str]| {
            let settings = [
                "user.name=a",
                "user.email=a@example.org",
                "gpg.format=ssh",
                "user.signingkey=ssh",
                "gpg.ssh.allowedSignersFile=signers",
            ];
            let settings: Vec<&str> = settings.iter().flat_map(|setting| ["-c", setting]).collect();
            run(self.command("git", &settings).args(arguments));
        };
        if self
            .command("ssh-keygen", &["-q", "-t", "ed25519", "-N", "", "-f", "ssh"])
            .status()
            .is_err()
        {
            return println!("Against git: not measured, since ssh-keygen is missing");
        }
        let public = std::fs::read_to_string(self.folder.join("ssh.pub")).unwrap();
        std::fs::write(self.folder.join("signers"), format!("a@example.org {public}")).unwrap();
        git(&["init"]);
        (0..COMMITS).for_each(|_| git(&["commit", "-S", "--allow-empty", "-m", "A move"]));
        let each = least(3, || git(&["log", "--show-signature"])) / COMMITS as f64;
        report(
            "Times faster than git, per entry",
            each / (whole / EVENTS as f64),
            "at least 200",
            format!("git {:.1} ms a commit", each * 1e3),
        );
    }

    fn late_commands(&self) {
        for name in ["blood-on-the-snow", "first-assault"] {
            // The same game twice, to stop it at the last turn that the bots ended with orders.
            let (scenario, last) = (Scenario::shipped(name).unwrap(), Cell::new(0));
            bot_game(name, scenario.clone(), |log| {
                if !log.game().has_ended() {
                    last.set(log.entries().len());
                }
                false
            });
            let log = bot_game(name, scenario, |log| log.entries().len() == last.get());
            let turn = log.game().clock().unwrap().turn;
            let full = self.verify(&log.text(), 20);
            _ = std::fs::remove_dir_all(self.folder.join("home"));
            run(self.pbem(&["key", "restore"]).args(key(log.game().next().unwrap()).words()));
            run(&mut self.pbem(&["receive", "game.pbem"]));
            let times = [&["status"][..], &["do", "done"], &["undo"]];
            let rounds: Vec<_> = (0..20)
                .map(|_| times.map(|arguments| least(1, || run(&mut self.pbem(arguments)))))
                .collect();
            for (place, arguments) in times.iter().enumerate() {
                let time = rounds.iter().map(|round| round[place]).fold(f64::MAX, f64::min);
                report(
                    &format!("{name}, turn {turn}, {} against verify", arguments[0]),
                    time / full,
                    "0.25",
                    format!("{:.1} ms of {:.0}", time * 1e3, full * 1e3),
                );
            }
        }
    }

    /// Four games of each, since no two are alike. Generals are not doubled.
    fn doubled_armies(&self) {
        let usual = Scenario::shipped("blood-on-the-snow").unwrap();
        let start: Value =
            serde_json::from_str(&bot_game("start", usual.clone(), |_| true).text()).unwrap();
        let mut data = start["body"]["scenario"].clone();
        for command in data["commands"].as_array_mut().unwrap() {
            for troops in command["troops"].as_array_mut().unwrap().iter_mut().skip(1) {
                troops["count"] = (2 * troops["count"].as_i64().unwrap()).into();
            }
        }
        let total = |scenario: &Scenario| {
            (0..4)
                .map(|game| {
                    self.verify(&bot_game(&game.to_string(), scenario.clone(), |_| false).text(), 3)
                })
                .sum::<f64>()
        };
        let (single, double) = (total(&usual), total(&Scenario::parse(&data.to_string()).unwrap()));
        report(
            "Blood on the Snow with twice the elements, verify",
            double / single,
            "3",
            format!("{double:.2} s against {single:.2} s for four games"),
        );
    }

    /// Half of the games that `tournament` wrote.
    fn site(&self) {
        let games = Vec::from_iter((0..500).map(|game| format!("games/{game}.pbem")));
        let words = [vec!["archive", "--out", "all"], games.iter().map(String::as_str).collect()];
        let seconds = least(1, || run(&mut self.pbem(&words.concat())));
        report(
            "A site of 500 games, in seconds",
            seconds,
            "60",
            "one in 50 is a bots' game".into(),
        );
    }

    fn tournament(&self, finished: &[PathBuf]) {
        std::fs::create_dir(self.folder.join("games")).unwrap();
        for game in 0..1000 {
            let path = self.folder.join(format!("games/{game}.pbem"));
            match game % 50 {
                0 => _ = std::fs::copy(&finished[game / 50 % finished.len()], path).unwrap(),
                _ => std::fs::write(path, open_game(&game.to_string(), 150)).unwrap(),
            }
        }
        let peak = peak_memory(&mut self.pbem(&["verify", "games"]));
        let pinned = ["-c", "0", env!("CARGO_BIN_EXE_pbem"), "verify", "games"];
        let (both, one) = in_turn(
            2,
            || run(&mut self.pbem(&["verify", "games"])),
            || run(&mut self.command("taskset", &pinned)),
        );
        report(
            "1,000 games, all cores against one",
            both / one,
            "0.65, in 500 MB",
            format!("{both:.1} s against {one:.1} s, in {peak:.0} MB"),
        );
    }
}
