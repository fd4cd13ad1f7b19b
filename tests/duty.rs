//! A writer's duty: whatever happens to the process, the home has the old log or the new one, and
//! nothing is signed twice. `PBEM_KILLS` sets how many commands are killed.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::{Club, Player};

/// Starts a command, and kills it at a point within `span` that `round` picks.
pub fn kill_during(player: &Player, line: &str, round: u32, span: Duration) {
    let mut child =
        player.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(span * (round * 37 % 100) / 90);
    child.kill().unwrap();
    child.wait().unwrap();
}

pub fn kills(usual: u32) -> u32 {
    std::env::var("PBEM_KILLS").map_or(usual, |kills| kills.parse().unwrap())
}

#[test]
fn a_killed_send_or_receive_loses_nothing_and_forks_nothing() {
    let club = Club::new();
    let (alice, bob) = club.pair("open");
    let (mut sender, mut receiver) = (&bob, &alice);
    let mut span = Duration::ZERO;
    for round in 0..kills(40) / 2 {
        sender.ok(&format!("roll d6 --for 'round {round}.'"));
        let before = sender.log("ice");
        kill_during(sender, &format!("send --file killed-{round}.pbem"), round, span);
        let survived = sender.log("ice");
        sender.ok("send --file sent.pbem");
        let sent = club.read("sent.pbem");
        assert!(survived == before || survived == sent);
        assert!(
            std::fs::read_to_string(club.path(&format!("killed-{round}.pbem")))
                .map_or(true, |killed| killed == sent)
        );
        assert!(
            sent.lines().last().unwrap().contains(&format!("round {round}.")),
            "the draft was lost"
        );

        let before = receiver.log("ice");
        kill_during(receiver, "receive sent.pbem", round, span);
        let (survived, started) = (receiver.log("ice"), Instant::now());
        receiver.ok("receive sent.pbem");
        span = started.elapsed();
        assert!(survived == before || survived == receiver.log("ice"));
        (sender, receiver) = (receiver, sender);
    }
    assert_eq!(sender.ok("verify --json").json()["rolls"], kills(40) / 2);
}

#[test]
fn commands_at_once_keep_every_step_and_sign_one_turn() {
    let club = Club::new();
    let (_, bob) = club.pair("open");
    let at_once = |line: &dyn Fn(usize) -> String| {
        let start =
            |n| bob.command(&line(n)).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        for mut child in (0..6).map(start).collect::<Vec<_>>() {
            assert!(child.wait().unwrap().success());
        }
    };
    at_once(&|n| format!("roll d6 --for roll-{n}"));
    at_once(&|n| format!("send --file sent-{n}.pbem"));
    for n in 0..6 {
        assert_eq!(club.read(&format!("sent-{n}.pbem")), bob.log("ice"));
        assert!(bob.log("ice").contains(&format!("roll-{n}")));
    }
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_signs_nothing_shows_no_dice_and_keeps_the_draft() {
    let club = Club::new();
    let (alice, bob) = club.pair("snow-tables");
    let cramped = |player: &Player, line: &str| {
        let before = player.log("ice");
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {line}");
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_pbem")])
            .env("PBEM_HOME", &player.home)
            .current_dir(club.path(""));
        let output = shell.output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stdout[..], player.log("ice")),
            (Some(2), &b""[..], before)
        );
        assert!(String::from_utf8(output.stderr).unwrap().contains("Free some space"));
    };
    bob.ok("roll ice");
    cramped(&bob, "send --file 2.pbem");
    assert!(!club.path("2.pbem").exists());
    bob.ok("send --file 2.pbem").says("asks for dice");
    cramped(&alice, "receive 2.pbem");
    alice.ok("receive 2.pbem").says("bob's ice (2d6): ");
}

#[test]
fn the_cache_can_be_spoilt_or_deleted() {
    let club = Club::new();
    let (alice, bob) = club.pair("snow-tables");
    bob.ok("roll ice");
    bob.mail("2.pbem", &alice);
    let (shown, cache) = (alice.ok("status --json").out, alice.home.join("cache/ice"));
    let spoilt = String::from_utf8_lossy(&std::fs::read(&cache).unwrap()[32..])
        .replace("\"mover\":0", "\"mover\":1");
    std::fs::write(&cache, [&std::fs::read(&cache).unwrap()[..32], spoilt.as_bytes()].concat())
        .unwrap();
    assert_eq!(alice.ok("status --json").out, shown);
    std::fs::remove_dir_all(alice.home.join("cache")).unwrap();
    assert_eq!(alice.ok("status --json").out, shown);
}
