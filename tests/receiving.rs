//! Old, damaged, forked and raced files.

use crate::support::{Circle, Player};

/// Bob signs two different asks on one event, as `a.pbem` and `b.pbem`. Gives his second home too.
fn forked(circle: &Circle) -> (Player, Player, Player) {
    let (alice, bob) = circle.pair("open");
    bob.mail("2.pbem", &alice);
    alice.mail("3.pbem", &bob);
    let laptop = bob.twin("laptop");
    for (home, file) in [(&bob, "a.pbem"), (&laptop, "b.pbem")] {
        home.ok("roll 2d6");
        home.ok(&format!("send --file {file}"));
    }
    (alice, bob, laptop)
}

#[test]
fn a_downloads_folder_is_sorted_by_the_chain() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    bob.mail("2.pbem", &alice);
    alice.mail("3.pbem", &bob);
    bob.ok("roll d6 --for newest");
    bob.ok("send --file 4.pbem");
    let stranger = circle.player("stranger");
    stranger.ok("new other --me stranger --seat alice");
    stranger.ok("send --file other.pbem");
    let newest = circle.read("4.pbem");
    circle.write("Downloads/game.pbem.1", format!("\u{feff}{}", newest.replace('\n', "\r\n")));
    circle.write("Downloads/game (9).pbem", circle.read("2.pbem"));
    circle.write("Downloads/half.pbem", &newest[..newest.len() - 40]);
    circle.write("Downloads/invitation.pbem", circle.read("other.pbem"));
    circle.write("Downloads/package.json", "{\"name\": \"x\"}");
    circle.write("Downloads/cat.jpg", [0xff, 0xd8, 0xff, 0]);
    alice
        .ok("receive Downloads")
        .says("bob's newest (1d6): ")
        .says("is an invitation to \"other\"");

    let stored = alice.log("ice");
    for again in ["Downloads", "4.pbem", "2.pbem 1.pbem"] {
        alice.ok(&format!("receive {again}")).says("nothing new").never("error");
    }
    assert_eq!(alice.log("ice"), stored);
}

#[test]
fn damage_accuses_nobody_and_changes_nothing() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    bob.ok("say advance");
    bob.ok("send --file 2.pbem");
    let text = circle.read("2.pbem");
    circle.write("edited.pbem", text.replace("advance", "retreat"));
    circle.write("cut.pbem", &text[..text.len() - 40]);
    circle.write("letter.txt", "Dear Alice");
    alice.exits(1, "receive edited.pbem").says("accuses nobody").never("foul");
    alice.exits(2, "receive cut.pbem").says("cut short");
    alice.exits(2, "receive letter.txt").says("letter.txt");
    alice.exits(2, "receive nowhere.pbem").says("nowhere.pbem");
    assert_eq!(alice.log("ice"), circle.read("1.pbem"));
    circle.player("carol").exits(2, "receive 1.pbem").says("pbem join");
}

#[test]
fn a_corrected_ask_is_never_answered_and_play_goes_on_from_the_first() {
    let circle = Circle::new();
    let (alice, _, laptop) = forked(&circle);
    alice.ok("receive a.pbem");
    let answered = alice.log("ice");
    alice.exits(1, "receive b.pbem").says("fork").says("event 2").says("--settle").never("2d6");
    assert_eq!(alice.log("ice"), answered);
    assert_eq!(alice.home.join("evidence/ice").read_dir().unwrap().count(), 2);

    alice.ok("send --file reply.pbem");
    let refused = laptop.exits(1, "receive reply.pbem");
    refused.says("abandoned turn").says("event 2 (alice's say").says("the last shared event");
    laptop.ok("receive --settle reply.pbem").says("bob's 2d6: ").says("Your move");
    laptop.mail("next.pbem", &alice).says("Your move");
    alice.ok("receive .").never("error");
}

#[test]
fn two_rival_turns_in_one_folder_are_both_left_unanswered() {
    let circle = Circle::new();
    let (alice, ..) = forked(&circle);
    alice.exits(1, "receive .").says("Your game is as it was");
    assert_eq!(alice.log("ice"), circle.read("3.pbem"));
}

#[test]
fn settling_back_on_a_branch_does_not_sign_on_it_twice() {
    let circle = Circle::new();
    let (alice, ..) = forked(&circle);
    alice.ok("receive a.pbem");
    alice.ok("say first");
    alice.ok("send --file first.pbem");
    alice.ok("receive --settle b.pbem");
    alice.ok("receive --settle a.pbem");
    assert_eq!(alice.log("ice"), circle.read("first.pbem"));
}

#[test]
fn compare_tells_a_second_roll_from_a_slip() {
    let circle = Circle::new();
    let (alice, ..) = forked(&circle);
    alice
        .exits(1, "compare a.pbem b.pbem")
        .says("bob signed two")
        .says("No dice were rolled in either version")
        .never("branch")
        .never("`")
        .never("cheat");
    alice.ok("receive a.pbem");
    alice.exits(1, "compare ice b.pbem").says("Dice had been rolled in ice (by alice, in event 4)");
}

#[test]
fn a_foul_is_refused_and_its_replacement_is_no_fork() {
    let circle = Circle::new();
    crate::support::copy_folder(
        &crate::support::project().join("tests/fixtures/vectors"),
        &circle.path(""),
    );
    let expected: serde_json::Value = serde_json::from_str(&circle.read("expected.json")).unwrap();
    circle.write(
        "key",
        format!(r#"{{"pbem_key":1,"name":"alice","seed":{}}}"#, expected["keys"]["alice"]["seed"]),
    );
    let alice = circle.player("alice");
    alice.ok("key restore key");
    alice.ok("receive sound-two-players.pbem");
    alice.exits(1, "receive foul-false-faces.pbem").says("foul by bob").says("is kept as");
    alice.ok("receive fork-a.pbem").says("3+4 = 7");
}

#[test]
fn someone_else_in_my_seat_is_a_different_game() {
    let circle = Circle::new();
    let (_, bob) = circle.pair("open");
    let mallory = circle.player("mallory");
    mallory.ok("join 1.pbem");
    mallory.ok("send --file 2.pbem");
    bob.exits(2, "receive 2.pbem").says("another player has taken bob");
}

#[test]
fn a_ruling_that_crosses_a_move_is_settled_by_the_referee() {
    let circle = Circle::new();
    let [alice, bob, judge] = ["alice", "bob", "judge"].map(|name| circle.player(name));
    judge.ok("new ice --me judge:referee --seat alice --seat bob");
    judge.ok("send --file 1.pbem");
    alice.ok("join 1.pbem --me alice");
    alice.ok("send --file 2.pbem");
    bob.ok("join 2.pbem");
    bob.mail("3.pbem", &alice);
    judge.ok("receive 3.pbem");
    bob.exits(2, "rule forfeit alice");
    judge.ok("rule note Alice has until Friday.");
    judge.mail("ruling.pbem", &bob);
    alice.ok("roll 2d6");
    alice.ok("send --file move.pbem");

    assert_eq!(judge.exits(1, "compare ruling.pbem move.pbem --json").json()["relation"], "raced");
    bob.exits(2, "receive move.pbem").says("Nobody is at fault").never("fork");
    judge.ok("receive move.pbem").says("Play goes on from move.pbem");
    judge.mail("settled.pbem", &bob).says("settled a race").says("alice's 2d6: ");
    bob.mail("4.pbem", &alice);
    alice.ok("receive ruling.pbem").says("nothing new");
    judge.ok("receive 4.pbem");
    judge.ok("send --again --file 5.pbem");
    judge.ok("verify 5.pbem").says("dropped a branch from event 3");
}
