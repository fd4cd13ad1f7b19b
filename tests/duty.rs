//! A writer's duty: whatever happens to the process, the home has the old log or the new one, and
//! nothing is signed twice. `mail/killed.rs` kills commands to the same end.

use std::process::Stdio;

use crate::support::{Circle, Player};

#[test]
fn commands_at_once_keep_every_step_and_sign_one_turn() {
    let circle = Circle::new();
    let (_, bob) = circle.pair("open");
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
        assert_eq!(circle.read(&format!("sent-{n}.pbem")), bob.log("ice"));
        assert!(bob.log("ice").contains(&format!("roll-{n}")));
    }
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_signs_nothing_shows_no_dice_and_keeps_the_draft() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("snow-tables");
    let cramped = |player: &Player, line: &str| {
        let before = player.log("ice");
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {line}");
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_pbem")])
            .env("PBEM_HOME", &player.home)
            .current_dir(circle.path(""));
        let output = shell.output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stdout[..], player.log("ice")),
            (Some(2), &b""[..], before)
        );
        assert!(String::from_utf8(output.stderr).unwrap().contains("Free some space"));
    };
    bob.ok("roll ice");
    cramped(&bob, "send --file 2.pbem");
    assert!(!circle.path("2.pbem").exists());
    bob.ok("send --file 2.pbem").says("asks for dice");
    cramped(&alice, "receive 2.pbem");
    alice.ok("receive 2.pbem").says("bob's ice (2d6): ");
}

#[test]
fn the_cache_can_be_spoilt_or_deleted() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("snow-tables");
    bob.ok("roll ice");
    bob.mail("2.pbem", &alice);
    let (shown, cache) = (alice.ok("status").out, alice.home.join("cache/ice"));
    let spoilt = String::from_utf8_lossy(&std::fs::read(&cache).unwrap()[32..])
        .replace("\"mover\":0", "\"mover\":1");
    std::fs::write(&cache, [&std::fs::read(&cache).unwrap()[..32], spoilt.as_bytes()].concat())
        .unwrap();
    assert_eq!(alice.ok("status").out, shown);
    std::fs::remove_dir_all(alice.home.join("cache")).unwrap();
    assert_eq!(alice.ok("status").out, shown);
}
