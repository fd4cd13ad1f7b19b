//! Homes as backups, sync tools and second thoughts leave them, and the files that commands write.

use crate::support::{Circle, Player};

/// Bob has sent `4.pbem`, and `3.pbem` is the log before that turn.
fn played(circle: &Circle) -> (Player, Player) {
    let (alice, bob) = circle.pair("open");
    bob.mail("2.pbem", &alice);
    alice.mail("3.pbem", &bob);
    bob.ok("roll 2d6");
    bob.ok("send --file 4.pbem");
    (alice, bob)
}

fn put(player: &Player, file: &str, text: impl AsRef<[u8]>) {
    std::fs::write(player.home.join(file), text).unwrap();
}

#[test]
fn a_restored_log_is_not_signed_on_until_the_later_one_is_back() {
    let circle = Circle::new();
    let (_, bob) = played(&circle);
    put(&bob, "logs/ice.pbem", circle.read("3.pbem"));
    for _ in 0..2 {
        bob.ok("status").says("older than one that has been sent").never("Your move");
        for line in ["roll 2d6", "send --file x.pbem", "send --again --file x.pbem"] {
            bob.exits(2, line).says("older than one that has been sent");
        }
        bob.ok("receive 3.pbem");
    }
    let (settled, emptied) = (bob.twin("settled"), bob.twin("emptied"));
    bob.ok("receive 4.pbem").never("older");
    settled.ok("receive --settle 3.pbem").says("Your move");
    std::fs::remove_file(emptied.home.join("logs/ice.pbem")).unwrap();
    emptied.ok("receive 3.pbem").says("older than one that has been sent");
}

#[test]
fn a_lost_or_damaged_record_is_made_again_on_the_homes_own_log() {
    let circle = Circle::new();
    let (_, bob) = played(&circle);
    for (name, command) in [
        ("deleted", "receive 3.pbem"),
        ("damaged", "receive 3.pbem"),
        ("joined", "join 1.pbem --me bob"),
    ] {
        let home = bob.twin(name);
        match name {
            "damaged" => put(&home, "games/ice.json", "{"),
            _ => std::fs::remove_file(home.home.join("games/ice.json")).unwrap(),
        }
        home.ok(command).never("ice-2").never("Your move");
        assert_eq!(home.log("ice"), circle.read("4.pbem"));
    }
}

#[test]
fn a_sync_tools_copies_are_not_games_but_what_they_hold_counts() {
    let circle = Circle::new();
    let (alice, bob) = played(&circle);
    alice.ok("receive 4.pbem");
    alice.ok("send --file 5.pbem");
    let record = std::fs::read(bob.home.join("games/ice.json")).unwrap();
    for copy in ["ice (conflicted copy 2026-12-25)", "ice-laptop", "ice.sync-conflict-1", "ice 2"] {
        let home = bob.twin(copy);
        put(&home, &format!("games/{copy}.json"), &record);
        put(&home, &format!("logs/{copy}.pbem"), circle.read("4.pbem"));
        put(&home, "logs/ice.pbem", circle.read("3.pbem"));
        let games = home.ok("status --json").json()["games"].clone();
        assert_eq!((games.as_array().unwrap().len(), &games[0]["events"]), (1, &4.into()));
        home.ok("receive 5.pbem").says("ice: since").says("Your move");
        home.ok("say onward");
    }
}

#[test]
fn a_join_is_withdrawn_and_a_game_is_put_away_with_what_was_signed() {
    let circle = Circle::new();
    let [alice, bob] = ["alice", "bob"].map(|name| circle.player(name));
    alice.ok("new ice --me alice --seat bob --seat carol");
    alice.ok("send --file 1.pbem");
    bob.ok("join 1.pbem --me carol");
    bob.ok("forget").says("Withdrew");
    bob.ok("join 1.pbem --me bob");
    bob.ok("key").says("bob's key");
    bob.ok("send --file 2.pbem");
    bob.ok("forget ice").says("Put ice away");
    bob.ok("status").says("no games");
    bob.ok("receive .").never("ice");
    bob.exits(2, "join 1.pbem --me bob").says("put away");
    bob.ok("receive 1.pbem").says("is back").never("Your move");
    assert_eq!(bob.log("ice"), circle.read("2.pbem"));
}

#[test]
fn what_is_undone_can_be_done_again_until_something_else_is_drafted() {
    let circle = Circle::new();
    let (_, bob) = circle.pair("open");
    bob.ok("say first");
    bob.ok("say second");
    bob.ok("undo --all");
    bob.ok("redo").says("first").never("second");
    bob.ok("say third");
    bob.exits(2, "redo").says("nothing to redo");
    bob.ok("send").says("first").says("third").never("second");
}

#[test]
fn no_file_is_written_over_unless_the_home_has_all_that_it_holds() {
    let circle = Circle::new();
    let (alice, bob) = played(&circle);
    circle.write("turn.vlog", "VOBS moves");
    for line in ["send --file", "send --eml", "key export", "scenarios snow-tables --file"] {
        for file in ["turn.vlog", "4.pbem"] {
            let before = circle.read(file);
            alice.exits(2, &format!("{line} {file}")).says("would be lost").says("--force");
            assert_eq!(circle.read(file), before);
        }
        circle.write("reused", "");
        for _ in 0..2 {
            alice.ok(&format!("{line} reused"));
        }
        circle.write("forced", "notes");
        alice.ok(&format!("{line} forced --force"));
        assert_ne!(circle.read("forced"), "notes");
    }
    alice.exits(2, "verify 3.pbem --report 4.pbem").says("would be lost");
    circle.write("game.pbem", circle.read("4.pbem"));
    alice.exits(2, "demo open --out .").says("would be lost");

    // One name serves a script for every turn, mail and game.
    bob.ok("send --eml 3.pbem");
    bob.ok("new other --me bob --seat alice");
    bob.ok("send --game other --file 3.pbem");
    alice.ok("receive 4.pbem");
    alice.ok("send --file 4.pbem");
}

#[cfg(target_os = "linux")]
#[test]
fn no_command_hides_that_its_output_was_not_written() {
    let circle = Circle::new();
    let (alice, _) = played(&circle);
    for line in
        ["key backup", "key --json", "status", "log 4.pbem", "verify 4.pbem", "manual", "--help"]
    {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = alice.command(line).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(String::from_utf8(output.stderr).unwrap().contains("No space left"), "{line}");
    }
}
