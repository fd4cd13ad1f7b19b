//! A referee's note must not buy a player a second roll, or undo a result.

use serde_json::json;

use crate::support::{Circle, Player};

struct Noted {
    club: Circle,
    alice: Player,
    bob: Player,
    /// A copy of Bob's home from before the note.
    laptop: Player,
    judge: Player,
}

/// The referee has written event 4, a note, in Bob's move. Both players have it.
fn noted() -> Noted {
    let club = Circle::new();
    let [alice, bob, judge] = ["alice", "bob", "judge"].map(|name| club.player(name));
    judge.ok("new ice --me judge:referee --seat alice --seat bob");
    judge.ok("send --file 1.pbem");
    alice.ok("join 1.pbem --me alice");
    alice.ok("send --file 2.pbem");
    bob.ok("join 2.pbem");
    bob.mail("3.pbem", &alice);
    alice.mail("4.pbem", &bob);
    judge.ok("receive 4.pbem");
    let laptop = bob.twin("laptop");
    judge.ok("rule note Bob has until Friday.");
    judge.mail("note.pbem", &bob);
    alice.ok("receive note.pbem");
    Noted { club, alice, bob, laptop, judge }
}

/// Bob has seen his dice in `first.pbem`, and has asked again before the note in `second.pbem`.
fn asked_twice() -> Noted {
    let game = noted();
    game.bob.ok("roll 2d6");
    game.bob.mail("ask.pbem", &game.alice);
    game.alice.ok("send --again --file first.pbem");
    game.laptop.ok("roll 2d6");
    game.laptop.ok("send --file second.pbem");
    game
}

#[test]
fn a_second_ask_before_the_note_is_a_fork_and_the_first_dice_stand() {
    let Noted { club, alice, laptop, judge, .. } = asked_twice();
    judge.ok("receive first.pbem");
    judge
        .exits(1, "receive second.pbem")
        .says("bob signed on both branches")
        .never("Nobody is at fault");
    alice.exits(1, "receive second.pbem").says("bob signed on both branches");
    assert_eq!(
        (judge.log("ice"), alice.log("ice")),
        (club.read("first.pbem"), club.read("first.pbem"))
    );

    let found = judge.exits(1, "compare first.pbem second.pbem --json --proof proof").json();
    assert_eq!(
        (&found["relation"], &found["by"], &found["at"]),
        (&"forked".into(), &"bob".into(), &4.into())
    );
    judge
        .exits(1, "compare first.pbem second.pbem")
        .says("event 5 in first.pbem, and event 4 in second.pbem");
    let proved = judge.exits(1, "verify proof --json").json();
    assert_eq!((&proved["verdict"], &proved["by"]), (&"forked".into(), &"bob".into()));
    judge.exits(1, "verify .").says("Forked: bob");

    // The ruling brings even Bob's second home back to the first dice.
    judge.mail("settled.pbem", &laptop).says("two versions of a turn of bob's");
    assert!(laptop.log("ice").starts_with(&club.read("first.pbem")));
}

#[test]
fn a_settlement_that_missed_the_dice_is_not_followed_and_is_made_again() {
    let Noted { club, alice, judge, .. } = asked_twice();
    judge.ok("receive second.pbem").says("Play goes on from second.pbem");
    judge.ok("send --file wrong.pbem");
    alice.exits(1, "receive wrong.pbem").says("ask, dice").says("Send your copy to the referee");
    assert_eq!(alice.log("ice"), club.read("first.pbem"));

    judge
        .exits(1, "receive first.pbem")
        .says("bob signed on both")
        .says("Play goes on from first.pbem");
    judge.mail("right.pbem", &alice).says("Your move");
    judge.ok("verify right.pbem").says("which held: ask.");
    alice.exits(1, "receive wrong.pbem").never("Send your copy");
    assert_eq!(alice.log("ice"), club.read("right.pbem"));
}

#[test]
fn a_resignation_is_not_undone_and_keeps_its_place_in_the_standings() {
    let Noted { club, alice, bob, laptop, judge } = noted();
    bob.ok("resign");
    bob.mail("resigned.pbem", &alice);
    laptop.ok("say 'I fight on.'");
    laptop.mail("again.pbem", &judge);
    judge.ok("send --file settled.pbem");
    alice.exits(1, "receive settled.pbem").says("end of play");
    assert_eq!(alice.log("ice"), club.read("resigned.pbem"));
    let standings = judge.ok("standings . --json").json();
    let best = &standings["players"][0];
    assert_eq!((&best["name"], &best["won"]), (&"alice".into(), &1.into()));
    assert!(standings["left_out"].to_string().contains("Forked: bob"));

    judge.exits(1, "receive resigned.pbem").says("bob signed on both branches");
    judge.mail("final.pbem", &alice).says("A win for alice");
}

#[test]
fn with_dice_on_both_branches_the_referee_chooses() {
    let Noted { club, alice, judge, .. } = noted();
    let (bob, second) = (club.player("bob"), club.player("laptop"));
    let fresh = club.player("alice-laptop");
    club.write("words", alice.ok("key backup").out);
    fresh.ok("key restore words");
    for (asker, answerer, file) in [(&bob, &alice, "first"), (&second, &fresh, "second")] {
        asker.ok("roll 2d6");
        asker.mail(&format!("{file}-ask.pbem"), answerer);
        answerer.ok(&format!("send --again --file {file}.pbem"));
    }
    assert_eq!(judge.exits(1, "compare first.pbem second.pbem --json").json()["by"], "bob");
    judge.ok("receive first.pbem");
    judge.exits(1, "receive second.pbem").says("--settle");
    judge.ok("send --file same.pbem");
    assert_eq!(club.read("same.pbem"), club.read("first.pbem"));
    judge.ok("receive --settle first.pbem");
    judge.ok("send --file settled.pbem").says("which held: ask and dice");
    fresh.ok("receive settled.pbem");
    assert!(fresh.log("ice").starts_with(&club.read("first.pbem")));
}

#[test]
fn reading_an_ask_on_two_computers_is_no_fork_even_across_a_note() {
    let Noted { club, alice, bob, judge, .. } = noted();
    let [second, third] = ["second", "third"].map(|name| alice.twin(name));
    bob.ok("roll 2d6");
    bob.mail("ask.pbem", &alice);
    std::thread::sleep(std::time::Duration::from_millis(1100));
    second.ok("receive ask.pbem");
    assert_eq!(second.log("ice"), alice.log("ice"));

    judge.ok("receive ask.pbem");
    judge.ok("rule note Alice owes dice.");
    judge.mail("later.pbem", &third);
    club.write("a.pbem", alice.log("ice"));
    club.write("b.pbem", third.log("ice"));
    judge.exits(1, "compare a.pbem b.pbem").says("Nobody is at fault");
}

#[test]
fn the_board_shows_a_referee_his_race_and_send_settles_it() {
    let Noted { laptop, judge, .. } = noted();
    laptop.ok("roll 2d6");
    laptop.mail("move.pbem", &judge);
    let board = judge.board();
    let game = board.ask(&json!({"ask": "game", "game": "ice"}));
    assert_eq!(
        game["standing"],
        json!({"mood": "mine", "text": "Two versions of the game await your ruling"})
    );
    let refused = board.try_ask(&json!({"ask": "undo", "on": board.seen("ice"), "steps": 1}));
    let hint =
        "What has been sent is final. \u{201c}Offer or resign\u{201d} asks the others to go back.";
    assert_eq!(refused["refused"]["hints"], json!([hint]));
    judge.exits(2, "undo").says("`pbem offer takeback` asks the others");
    board.send("ice");
    judge.ok("verify ice").says("settled a race");
}
