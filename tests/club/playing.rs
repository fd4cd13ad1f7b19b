//! Games through a club, beside it, and after it.

use super::{link_of, sit_down, two_members};
use crate::mail::Watch;
use crate::support::Circle;

#[test]
fn a_second_device_needs_only_the_words_and_the_link() {
    let folder = Circle::new();
    let (server, _, bob) = two_members(&folder, "");
    bob.ok("say 'The tribes cross.'");
    bob.ok("send").says("Posted");
    folder.write("words.txt", bob.ok("key backup").out);
    let laptop = folder.player("laptop");
    laptop.ok("key restore words.txt");
    laptop.ok(&format!("club use '{}'", server.link));
    assert_eq!(laptop.log("ice"), bob.log("ice"));
    laptop.ok("status").never("to give the others");
}

#[test]
fn a_seat_that_is_kept_for_a_member_is_offered_to_him() {
    let folder = Circle::new();
    let (_server, alice, bob) = two_members(&folder, "");
    bob.ok("key export bob.card");
    alice.ok("key import bob.card");
    alice.ok("new rematch --seat bob");
    alice.ok("send --game rematch");
    let fetched = bob.ok("fetch --json").json();
    bob.ok(&format!("join {}", fetched["invitations"][0]["file"])).says("rematch");
}

#[test]
fn one_player_only_mails_and_still_gets_nothing_twice() {
    let folder = Circle::new();
    let server = folder.serve("0");
    let (alice, bob) = (folder.player("alice"), folder.player("bob"));
    alice.ok(&format!("club use '{}'", server.link));
    alice.ok("new ice --me alice --seat bob");
    alice.ok("send").says("Wrote ./ice-0000.pbem");
    bob.ok("join ice-0000.pbem --me bob");
    bob.ok("roll 2d6 --for assault");
    bob.mail("2.pbem", &alice).says("bob's assault");
    alice.ok("send --file 3.pbem");
    bob.ok("receive 3.pbem");
    assert_eq!(
        folder.player("judge").ok(&format!("verify '{}' --json", link_of(&alice))).json(),
        bob.ok("verify --json").json()
    );
}

#[test]
fn with_the_club_deleted_the_game_is_finished_by_mail() {
    let folder = Circle::new();
    let (server, alice, bob) = two_members(&folder, "");
    bob.ok("roll d6");
    bob.ok("send --wait");
    drop(server);
    std::fs::remove_dir_all(folder.path("club")).unwrap();
    bob.ok("roll d8");
    let said = bob.ok("send");
    said.says("cannot be used just now").says("The same turn goes by mail");
    let file = said.out.split("Wrote ").nth(1).unwrap().split(". ").next().unwrap();
    alice.ok(&format!("receive {file}")).says("The dice wait for your club").never("1d8: ");
    alice.ok("club leave").says("1d8: ");
    alice.ok("resign");
    alice.mail("end.pbem", &bob);
    let verdict = folder.player("judge").ok("verify end.pbem --json").json();
    assert_eq!(
        (&verdict["verdict"], &verdict["outcome"]["winner"]),
        (&"sound".into(), &"bob".into())
    );
}

#[test]
fn an_asker_who_takes_dice_from_the_club_and_mails_another_turn_is_shown_up() {
    let folder = Circle::new();
    let (_server, alice, bob) = two_members(&folder, "");
    bob.ok("send --to bob");
    let cheat = bob.twin("cheat");
    std::fs::remove_dir_all(cheat.home.join("club")).unwrap();
    bob.ok("roll d6 --for assault");
    bob.ok("send --wait");
    cheat.ok("roll d6 --for 'the same assault'");
    cheat.ok("send --file again.pbem");
    alice.exits(1, "receive again.pbem").says("is a fork").says("no dice were rolled");
    assert_eq!(alice.log("ice"), bob.log("ice"));
}

#[test]
fn a_siege_at_the_veterans_pace_needs_a_turn_only_where_a_side_must_decide() {
    let folder = Circle::new();
    let server = folder.serve("0");
    let (alice, bob) = sit_down(&folder, &server, "--scenario rebellion");
    let mut players = [&bob, &alice];
    for _ in 0..6 {
        // It is refused while he has only to join.
        players[0].command("do 'standing pace veteran'").output().unwrap();
        // He is never woken just to answer for dice.
        while players[0].ok("status --json").json()["games"][0]["your_move"] == true {
            players[0].ok("bot");
            players[0].ok("send").never("to roll the dice");
        }
        players.reverse();
        players[0].ok("fetch").says("Your move").never("to give the others");
    }
    assert!(alice.log("ice").matches("\"kind\":\"dice\"").count() > 8);
    alice.ok("log").says("Roman standing order for pace").says("Judean standing order for pace");
}

#[test]
fn damaged_receipts_are_named_and_keep_no_other_game_from_being_listed() {
    let folder = Circle::new();
    let (_server, _, bob) = two_members(&folder, "--days 3");
    bob.ok("send");
    bob.ok("new thaw --me bob --seat carol");
    for file in bob.home.join("club/receipts").read_dir().unwrap().flatten() {
        std::fs::write(file.path(), "{").unwrap();
    }
    bob.exits(2, "status").says("receipts").says("Delete it.").says("thaw: you are bob");
}

#[test]
fn receipts_say_when_each_turn_came_and_cannot_be_changed() {
    let folder = Circle::new();
    let (_server, alice, bob) = two_members(&folder, "--days 3");
    bob.ok("send");
    alice.ok("fetch");
    alice.ok("club holiday 10");
    alice.ok("club").says("alice agrees to a holiday").never("with a holiday");
    bob.ok("club holiday 7");
    bob.ok("club receipts receipts.json");
    bob.ok("send --again --file game.pbem");
    let judge = folder.player("judge");
    judge
        .ok("verify game.pbem --receipts receipts.json")
        .says("bob had the move for under an hour.")
        .says("alice had the move for under an hour, with a holiday");
    folder.write(
        "forged.json",
        folder.read("receipts.json").replace("\\\"arrived\\\":1", "\\\"arrived\\\":"),
    );
    judge.exits(1, "verify game.pbem --receipts forged.json").says("has been changed");
    // As the page is given them, with nothing to say which file is which.
    judge.ok("verify receipts.json game.pbem").says("bob had the move for under an hour.");
    judge.exits(1, "verify forged.json game.pbem").says("has been changed");
}

#[test]
fn a_watch_hears_of_turns_and_answers_for_one_who_has_no_deputy() {
    let folder = Circle::new();
    let (_server, alice, bob) = two_members(&folder, "");
    bob.ok("send");
    alice.ok("fetch");
    alice.ok("deputy end");
    alice.ok("send");
    let watch = Watch::start(&alice);
    bob.ok("fetch");
    bob.ok("roll d6 --for assault");
    bob.ok("send --wait 60").says("assault (1d6):");
    bob.ok("send");
    watch.comes_to_say("Your move");
    assert!(!watch.said().contains("the others lack"));
}
