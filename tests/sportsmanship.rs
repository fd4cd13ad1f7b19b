//! Cards and secrets against a bad sport, and on two computers, by commands.

use serde_json::{Value, json};

use crate::cards::hand;
use crate::support::{Circle, Player};

/// Mill Ford, with everyone seated and Bob to move.
fn refereed(circle: &Circle) -> [Player; 3] {
    let [judge, alice, bob] = ["judge", "alice", "bob"].map(|name| circle.player(name));
    judge.ok(
        "new g --scenario mill-ford --me judge:referee --seat alice --seat bob --private-hands",
    );
    judge.ok("send --file t.pbem");
    alice.ok("join t.pbem --me alice");
    alice.ok("send --file t.pbem");
    bob.ok("join t.pbem --me bob");
    bob.ok("send --to bob --file t.pbem");
    for other in [&judge, &alice] {
        other.ok("receive t.pbem");
    }
    [judge, alice, bob]
}

#[test]
fn with_no_usual_draw_the_rest_of_the_deck_is_asked_for_and_refused() {
    let circle = Circle::new();
    circle.write("s.toml", "decks.events.cards = ['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H']");
    let (alice, bob) = circle.pair("s.toml");
    bob.ok("deal events 2 --to alice");
    bob.mail("t.pbem", &alice);
    alice.mail("t.pbem", &bob);
    bob.ok("draw events 6");
    bob.mail("t.pbem", &alice).says("asked to unlock 6 cards").says("`pbem refuse 10`");
    alice.exits(2, "refuse 8").says("not asked to unlock card #8");
    alice.ok("offer takeback --to 5");
    alice.ok("refuse 10");
    alice.mail("t.pbem", &bob).says("I refuse to unlock 6 cards from events to bob's hand");
    assert_eq!((hand(&alice).len(), hand(&bob).len()), (2, 0));
}

#[test]
fn a_dropped_slip_is_told_of_by_its_signer_and_by_verify() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("mill-ford");
    bob.mail("t.pbem", &alice);
    alice.mail("t.pbem", &bob);
    bob.ok("draw fortune");
    bob.ok("send --to bob --file t.pbem");
    alice.ok("receive t.pbem");
    let copy = bob.twin("copy");
    alice.mail("slip.pbem", &copy);
    assert_eq!(hand(&copy).len(), 1);
    let drawn = alice.log("ice").lines().count() - 1;
    bob.ok("give '#16' --to alice");
    let perhaps = format!("by bob from event {drawn}, if it was unlocked in a slip");
    bob.mail("u.pbem", &alice).says("never added to the game").says(&perhaps);
    alice.ok("send --file u.pbem");
    let judge = circle.player("judge");
    judge.ok("verify u.pbem").says(&perhaps);
    assert_eq!(
        judge.ok("verify u.pbem --json").json()["cards"][0]["perhaps"],
        json!([["bob", drawn]])
    );
}

#[test]
fn reading_two_endings_on_two_computers_makes_no_forker() {
    let circle = Circle::new();
    let [judge, alice, bob] = refereed(&circle);
    let phone = alice.twin("phone");
    bob.ok("resign");
    judge.ok("rule forfeit bob");
    bob.mail("bob.pbem", &alice).says("pbem unlock");
    judge.mail("judge.pbem", &phone).says("`pbem send` lets the others see and check the cards");
    assert_eq!((alice.log("g"), phone.log("g")), (bob.log("g"), judge.log("g")));
    alice.ok("send --file a.pbem");
    phone.ok("send --file b.pbem").says("alice's deck key is published");
    assert_eq!(judge.exits(1, "compare a.pbem b.pbem --json").json()["relation"], "raced");
    alice.ok("unlock");
    alice.ok("send --file a.pbem").says("every card is now open");
}

/// Drafts a hidden Ambush, which in its second seal becomes the Guard.
pub fn change_a_block(cheat: &Player, game: &str) {
    cheat.ok("do 'place Ambush at Copse hidden; flip p8'");
    let path = cheat.home.join(format!("drafts/{game}.json"));
    let draft = std::fs::read_to_string(&path).unwrap();
    let mut draft: Value = serde_json::from_str(&draft).unwrap();
    let flip = draft["steps"][1].to_string().replace("\"counter\":7", "\"counter\":5");
    draft["steps"][1] = serde_json::from_str(&flip).unwrap();
    std::fs::write(path, draft.to_string()).unwrap();
}

#[test]
fn a_changed_block_stops_no_ruling_and_the_referees_file_proves_it() {
    let circle = Circle::new();
    let [judge, alice, bob] = refereed(&circle);
    change_a_block(&bob, "g");
    bob.mail("t.pbem", &alice);
    judge.ok("receive t.pbem");
    let (later, idle) = (judge.twin("later"), alice.twin("idle"));

    judge.ok("rule result red").says("I leave bob's \"p8/2\"");
    judge.ok("send --file ruled.pbem");
    let finding = circle.player("anyone").exits(1, "verify ruled.pbem --json").json();
    assert_eq!((&finding["verdict"], &finding["by"]), (&json!("foul"), &json!("bob")));
    idle.exits(1, "receive ruled.pbem");
    idle.ok("status").says("foul by bob");
    judge.ok("status").says("foul by bob");
    judge.ok("verify").says("by the referee's ruling").never("waived");
    judge.ok("send --again --file again.pbem");
    assert_eq!(circle.read("again.pbem"), circle.read("ruled.pbem"));
    judge.ok("rule waive p8/2");
    judge.ok("send --file waived.pbem");
    judge.ok("verify waived.pbem").says("The game is over");

    alice.ok("resign");
    alice.mail("end.pbem", &later);
    later.ok("reveal p8/1");
    later.ok("reveal p8/2").says("will be the proof");
    later.ok("send --text").says("BEGIN");
    later.ok("send --again --file proof.pbem");
    later.exits(1, "verify proof.pbem").says("foul by bob");
}
