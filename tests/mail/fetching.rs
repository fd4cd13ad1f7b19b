//! Fetching from a mailbox that holds much else.

use super::office::{Mishap, Office};
use super::*;

#[test]
fn ten_thousand_other_messages_are_not_downloaded_or_touched() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    for number in 0..10_000 {
        let from = if number % 2 == 0 { "bob@club.test" } else { "shop@club.test" };
        office.deliver("alice", &message(from, "Lunch?", &[(PLAIN, "At noon.")]));
        if number == 5_000 {
            bob.ok("send");
        }
    }
    alice.ok("fetch").says("Your move");
    alice.ok("fetch").says("nothing new").says("Your move");
    let state = office.state();
    assert_eq!(state.downloads, 1);
    let fetches: Vec<_> = state.heard.iter().filter(|line| line.contains("FETCH")).collect();
    assert!(
        fetches.iter().all(|line| line.contains("FETCH 5002 (") && line.contains("BODY.PEEK["))
    );
    let changes = ["SELECT", "STORE", "EXPUNGE", "MOVE"];
    assert!(state.heard.iter().all(|line| changes.iter().all(|change| !line.contains(change))));
}

#[test]
fn a_renumbered_mailbox_hides_nothing() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    (0..5).for_each(|_| office.deliver("alice", &message("shop@club.test", "Sale", &[])));
    bob.ok("send --to bob");
    alice.ok("fetch");
    office.state().mailboxes.get_mut("alice@club.test").unwrap().drain(..5);
    office.state().validity = 2;
    bob.ok("say 'After the rebuild'");
    bob.ok("send");
    alice.ok("fetch").says("After the rebuild");
    assert_eq!(office.state().downloads, 2, "the old turn is known by its headers");
}

#[test]
fn a_dropped_download_is_tried_again() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    bob.ok("send");
    office.state().mishaps.push_back(Mishap::DropDownload);
    alice.exits(2, "fetch").says("connection");
    alice.ok("fetch").says("since your last turn");
}

#[test]
fn duplicate_late_and_hand_made_mail_sorts_itself_out() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    bob.ok("send --to bob");
    bob.ok("say Second");
    bob.ok("send --to bob");
    let late = office.state().mailboxes.remove("alice@club.test").unwrap();
    bob.ok("say Third");
    let pasted = bob.ok("send --text --from 2").out;
    office.deliver("alice", &message("bob@club.test", "my go", &[(PLAIN, &pasted)]));
    alice.exits(2, "fetch").says("you lack event 1").says("kept");
    [1, 0, 1].iter().for_each(|&at| office.deliver("alice", &late[at]));
    alice.ok("fetch").says("Second").says("Third");
    assert_eq!(alice.log("ice"), bob.log("ice"));
    alice.ok("fetch --all").says("nothing new");
}

#[test]
fn an_invitation_is_pointed_out_and_a_late_seat_catches_up() {
    let (office, circle) = (Office::open(), Circle::new());
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|name| office.player(&circle, name));
    alice.ok("new ice --me alice --seat bob --seat carol \
        --address bob=bob@club.test --address carol=carol@club.test");
    alice.ok("send");
    let join = |player: &Player| {
        let said = player.ok("fetch");
        said.says("An invitation from alice@club.test to \"ice\"");
        player.ok("status").says("no games yet");
        let invitation = player.ok("fetch --json").json()["invitations"][0].take();
        player.ok(&format!("join {}", invitation["file"])).says("alice: alice@club.test");
    };
    join(&bob);
    bob.ok("send").says("alice@club.test, carol@club.test");
    assert!(office.mailbox("carol")[1].contains("[carol to join]"));
    join(&carol);
    carol.ok("fetch").says("Your move").never("invitation");
    carol.ok("send").says("alice@club.test, bob@club.test");
}

#[test]
fn a_new_computer_is_told_of_its_games_and_signs_nothing() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    bob.ok("roll 1d6");
    bob.ok("send");
    let laptop = alice.twin("laptop");
    ["games", "logs"].iter().for_each(|it| std::fs::remove_dir_all(laptop.home.join(it)).unwrap());
    let laptop = laptop.with_env("PBEM_MAIL_PASSWORD", super::office::PASSWORD);
    laptop.ok("fetch").says("You have a seat in \"ice\"").says("pbem receive");
    laptop.ok("status").says("no games yet");
}

#[test]
fn a_strangers_mail_changes_no_address_and_accuses_nobody() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    bob.ok("say 'We hold'");
    let real = bob.ok("send --eml -").out;
    let forged = real.replace("bob@club.test", "spy@club.test");
    office.deliver("alice", &format!("Reply-To: spy@club.test\r\n{forged}"));
    office.deliver("alice", &message("spy@club.test", "[pbem] hi", &[(ATTACHED, &base64("junk"))]));
    alice.ok("fetch").says("We hold");
    alice.ok("send").says("Mailed to bob@club.test.");
    assert!(office.mailbox("spy").is_empty());

    let altered = base64(alice.log("ice").replace("We hold", "We flee"));
    office.deliver("alice", &message("bob@club.test", "[pbem] hi", &[(ATTACHED, &altered)]));
    alice.exits(1, "fetch").says("accuses nobody").says("from-bob-club-test").never("foul");
    alice.ok("fetch");

    alice.circle.write("moved.eml", forged);
    alice.ok("mail address --from moved.eml").says("bob: spy@club.test");
}

#[test]
fn two_asks_on_one_event_get_no_dice() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    bob.ok("send --to bob");
    for player in [bob.twin("twin"), bob] {
        player.ok("roll 1d6");
        office.deliver("alice", &player.ok("send --eml -").out);
    }
    alice.exits(1, "fetch").says("fork");
    assert!(!alice.log("ice").contains("\"kind\":\"dice\""));
    let kept = alice.home.join("mail/trouble").read_dir().unwrap().next().unwrap().unwrap();
    alice.ok(&format!("receive {:?}", kept.path())).says("since your last turn");
}

#[test]
fn slips_on_one_event_are_each_mailed_and_fetched() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    bob.ok("send");
    for orders in ["left", "right"] {
        bob.ok(&format!("orders {orders}"));
        bob.ok("send").says("Mailed to");
        alice.ok("fetch").says("Received: bob's");
    }
    bob.ok("send").says("Nothing new to send");
    alice.ok("orders hold");
    alice.ok("send");
    bob.ok("fetch");
    bob.ok("send").says("> right");
}
