//! Dice that answer themselves.

use super::office::{Mishap, Office};
use super::*;

fn dice_events(player: &Player) -> usize {
    player.log("ice").matches("\"kind\":\"dice\"").count()
}

fn roll_and_wait(player: &Player) {
    player.ok("roll 2d6 --for assault");
    player.ok("send --wait 60").says("since your last turn").says("Your move");
}

#[test]
fn a_watch_returns_rolls_with_idle_or_without() {
    for lacks_idle in [false, true] {
        let office = Office::open();
        office.state().lacks_idle = lacks_idle;
        let (alice, bob) = office.pair();
        let _watch = Watch::start(&alice);
        roll_and_wait(&bob);
        assert_eq!((dice_events(&bob), alice.log("ice")), (1, bob.log("ice")));
        assert!(office.mailbox("bob")[1].contains("Auto-Submitted: auto-generated"));
        assert!(!lacks_idle || office.state().heard.iter().all(|line| !line.ends_with("IDLE")));
    }
}

#[test]
fn a_watch_outlives_a_server_restart_and_a_busy_server() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    let watch = Watch::start(&alice);
    roll_and_wait(&bob);
    office.go_down();
    watch.comes_to_say("Connecting again");
    bob.ok("roll 1d6");
    office.deliver("alice", &bob.ok("send --to bob --eml -").out);
    office.state().mishaps.push_back(Mishap::Busy);
    office.state().down = false;
    watch.comes_to_say("451");
    eventually("the dice are mailed", || office.mailbox("bob").len() == 3);
    bob.ok("fetch");
    assert_eq!((dice_events(&bob), alice.log("ice")), (2, bob.log("ice")));
}

#[test]
fn a_watch_never_answers_a_second_ask_on_one_event() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    bob.ok("send --to bob");
    let (watch, twin) = (Watch::start(&alice), bob.twin("twin"));
    roll_and_wait(&bob);
    twin.ok("roll 2d6 --for assault");
    office.deliver("alice", &twin.ok("send --to bob --eml -").out);
    watch.comes_to_say("fork");
    assert_eq!((dice_events(&alice), office.mailbox("bob").len()), (1, 2));
}

#[test]
fn a_watch_neither_plays_nor_joins_nor_replies_to_bounces_or_strangers() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    let watch = Watch::start(&alice);
    bob.ok("send");
    watch.comes_to_say("Your move");
    // The home is free for the player's own commands meanwhile.
    alice.ok("say 'Not yet sent'");
    let returned = [("Content-Type: message/rfc822", &office.mailbox("bob")[0][..])];
    office.deliver("alice", &message("MAILER-DAEMON@club.test", "Returned to Sender", &returned));
    let away = message("bob@club.test", "Away: [pbem] ice", &[(PLAIN, "On leave.")]);
    office.deliver("alice", &format!("Auto-Submitted: auto-replied\r\n{away}"));
    let stranger = office.player(&alice.circle, "spy");
    stranger.ok("new trap --me spy --seat alice --address alice=alice@club.test");
    stranger.ok("send");
    watch.comes_to_say("came back undelivered");
    watch.comes_to_say("An invitation from spy@club.test");
    assert_eq!(alice.ok("status --json").json()["games"].as_array().unwrap().len(), 1);
    assert_eq!((alice.log("ice"), office.state().offered.len()), (bob.log("ice"), 3));
    alice.ok("send").says("Not yet sent");
}

#[test]
fn waiting_in_vain_says_that_the_turn_has_gone() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    bob.ok("roll 1d6");
    bob.exits(2, "send --wait 1").says("Mailed").says("did not come back").says("pbem fetch");
    alice.ok("fetch");
    assert_eq!((dice_events(&alice), office.mailbox("bob").len()), (1, 1));
    alice.ok("send --wait").says("nothing to wait for");
}

#[test]
fn a_deputy_watches_a_spare_mailbox_with_no_key_of_the_players() {
    let office = Office::open();
    let (alice, bob) = office.pair();
    let spare = office.player(&bob.circle, "spare");
    bob.ok("deputy appoint");
    bob.ok("send");
    bob.ok("deputy export bob.deputy");
    spare.ok("deputy import bob.deputy");
    let _watch = Watch::start(&spare);
    alice.ok("fetch");
    alice.ok("mail address bob.deputy spare@club.test");
    roll_and_wait(&alice);
    roll_and_wait(&alice);
    bob.ok("fetch");
    assert_eq!((dice_events(&bob), bob.log("ice")), (2, alice.log("ice")));
    assert!(!spare.home.join("keys").exists());
}
