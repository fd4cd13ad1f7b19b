//! Killing `send`, `receive` and `fetch` at random points. `PBEM_KILLS` is how many kills must land
//! before their command has ended, shared evenly among the four ways of running them.

use std::collections::BTreeMap;

use mail_parser::{MessageParser, MimeHeaders};

use super::office::Office;
use super::*;

const COMMANDS: [&str; 4] = ["send --file", "receive", "send", "fetch"];
/// A new game after so many, so that the commands keep the durations that were measured.
const TURNS: usize = 12;

/// How one command has fared.
#[derive(Default)]
struct Tally {
    /// Of the runs that were left alone.
    durations: Vec<Duration>,
    tried: usize,
    landed: usize,
    /// Those that landed once the new log was stored.
    late: usize,
}

impl Tally {
    fn usual_duration(&self) -> Option<Duration> {
        let mut latest: Vec<_> = self.durations.iter().rev().take(5).copied().collect();
        latest.sort();
        latest.get(latest.len() / 2).copied()
    }
}

struct Killer {
    each: usize,
    tallies: BTreeMap<&'static str, Tally>,
}

/// What a home held before a command.
struct Before {
    key: Vec<u8>,
    words: String,
    draft: Option<Vec<u8>>,
    log: String,
}

impl Before {
    fn of(player: &Player) -> Self {
        let (key, draft) = (file(player, "keys/my.key").unwrap(), file(player, "drafts/ice.json"));
        Self { key, words: player.ok("key backup").out, draft, log: player.log("ice") }
    }
}

fn file(player: &Player, name: &str) -> Option<Vec<u8>> {
    std::fs::read(player.home.join(name)).ok()
}

/// Whether the kill came before the command's own end.
fn kill_after(player: &Player, line: &str, delay: Duration) -> bool {
    let mut command = player.command(line);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(delay);
    child.kill().unwrap();
    let status = child.wait().unwrap();
    let killed = if cfg!(windows) { Some(1) } else { None };
    assert!(status.success() || status.code() == killed, "pbem {line}: {status}");
    !status.success()
}

impl Killer {
    fn is_done(&self) -> bool {
        COMMANDS.iter().all(|it| self.tallies.get(it).is_some_and(|it| it.landed >= self.each))
    }

    /// Kills the command up to `kills` times over, so that recovering is killed too, and then lets
    /// it finish. With no kills, it times it.
    fn run(&mut self, player: &Player, command: &'static str, file_name: &str, kills: usize) {
        let (tally, line) =
            (self.tallies.entry(command).or_default(), format!("{command} {file_name}"));
        let before = Before::of(player);
        let mut survivors = Vec::new();
        while survivors.len() < kills && tally.landed < self.each {
            let fraction = f64::from(getrandom::u32().unwrap()) / f64::from(u32::MAX);
            let delay = tally.usual_duration().unwrap().mul_f64(1.1 * fraction);
            tally.tried += 1;
            if !kill_after(player, &line, delay) {
                break;
            }
            let log = player.log("ice");
            tally.landed += 1;
            tally.late += usize::from(log != before.log);
            assert_eq!(file(player, "keys/my.key").unwrap(), before.key);
            assert_eq!(player.ok("key backup").out, before.words);
            assert_eq!(player.ok("verify ice --json").json()["verdict"], "sound");
            if log == before.log {
                assert_eq!(file(player, "drafts/ice.json"), before.draft, "the draft was lost");
            }
            survivors.push(log);
            if command == "send --file" {
                survivors.extend(std::fs::read_to_string(player.circle.path(file_name)));
            }
        }
        let started = Instant::now();
        player.ok(&line);
        tally.durations.extend((kills == 0).then(|| started.elapsed()));
        let after = player.log("ice");
        assert!(after.len() > before.log.len() && after.starts_with(&before.log));
        assert!(survivors.iter().all(|log| *log == before.log || *log == after), "a third log");
    }

    fn play_a_game(&mut self) {
        let office = Office::open();
        let (alice, bob) = office.pair();
        let (mut sender, mut receiver, mut turns) = (&bob, &alice, 0);
        while turns < TURNS && !self.is_done() {
            // Both seats use both ways, and a third of the turns are left alone and timed.
            let (by_mail, kills) = (matches!(turns % 4, 1 | 2), if turns % 6 < 2 { 0 } else { 3 });
            let (map, name) = (format!("map-{turns}.txt"), format!("{turns}.pbem"));
            sender.circle.write(&map, &map);
            sender.ok(&format!("say --attach {map}"));
            sender.ok(&format!("roll d6 --for 'turn {turns}.'"));
            if by_mail {
                self.run(sender, "send", "", kills);
                assert_eq!(sender.ok("mail --json").json()["games"][0]["outbox"], 0);
                self.run(receiver, "fetch", "", kills);
                let kept = receiver.home.join("files/ice").read_dir().unwrap();
                assert!(kept.flatten().any(|it| it.path().to_string_lossy().ends_with(&map)));
            } else {
                self.run(sender, "send --file", &name, kills);
                assert_eq!(sender.circle.read(&name), sender.log("ice"));
                self.run(receiver, "receive", &name, kills);
            }
            let sent = sender.log("ice");
            assert!(sent.lines().last().unwrap().contains(&format!("turn {turns}.")));
            assert_eq!(sent.matches(&map).count(), 1, "the draft was lost, or signed twice");
            assert!(receiver.log("ice").starts_with(&sent));
            (sender, receiver, turns) = (receiver, sender, turns + 1);
        }
        assert_eq!(sender.ok("verify --json").json()["rolls"], turns);
        office.go_down();
        for (_, text) in &office.state().offered {
            let mail = MessageParser::new().parse(text).unwrap();
            let log =
                mail.attachments().find(|it| it.attachment_name().unwrap().ends_with(".pbem"));
            assert!(sender.log("ice").as_bytes().starts_with(log.unwrap().contents()), "a fork");
        }
    }
}

#[test]
fn a_killed_command_loses_nothing_and_forks_nothing() {
    let kills: usize = std::env::var("PBEM_KILLS").map_or(24, |kills| kills.parse().unwrap());
    let mut killer = Killer { each: kills.div_ceil(COMMANDS.len()), tallies: BTreeMap::new() };
    while !killer.is_done() {
        killer.play_a_game();
    }
    for (command, tally @ Tally { tried, landed, late, .. }) in &killer.tallies {
        let usual = tally.usual_duration().unwrap();
        println!(
            "{command}: takes {usual:.0?}; {landed} of {tried} kills landed, {late} of them once the new log was stored"
        );
    }
}
