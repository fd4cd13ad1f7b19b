//! Which club answers for a player's dice, and what he does when it is down, left or replaced.

use super::{link_of, server::Server, two_members};
use crate::support::{Circle, Player};

fn deputies_held(folder: &Circle) -> usize {
    let store = super::store(folder);
    store.query_row("SELECT count(deputy) FROM seats", (), |row| row.get(0)).unwrap()
}

/// Bob's own club, and his invitation there.
fn bobs_club(folder: &Circle) -> (Server, Player, Player) {
    let (server, alice, bob) = (folder.serve("0"), folder.player("alice"), folder.player("bob"));
    bob.ok(&format!("club use '{}'", server.link));
    bob.ok("new ice --me bob --seat alice");
    bob.ok("send");
    (server, alice, bob)
}

/// Both have joined at their club, and Bob is to move.
fn under_way(folder: &Circle) -> (Server, Player, Player) {
    let (server, alice, bob) = two_members(folder, "");
    bob.ok("send --to bob");
    alice.ok("fetch");
    (server, alice, bob)
}

#[test]
fn joining_by_a_link_gives_its_club_no_dice_until_it_is_chosen() {
    let folder = Circle::new();
    let (_server, alice, bob) = bobs_club(&folder);
    let link = link_of(&bob);
    alice.ok(&format!("join '{link}' --deputy")).says("your own computer rolls the dice");
    alice.ok("send");
    assert_eq!(deputies_held(&folder), 1);
    bob.ok("fetch");
    bob.ok("roll d6");
    bob.exits(2, "send --wait 1").says("did not come back");
    alice.ok("fetch").says("1d6: ");
    bob.ok("fetch").says("1d6: ");
    bob.ok("send");

    alice.ok(&format!("club use '{link}'"));
    assert_eq!(deputies_held(&folder), 1, "the deputy that she made for herself stays hers");
    alice.ok("send").says("lets another computer roll");
    bob.ok("fetch");
    bob.ok("roll d8");
    bob.ok("send --wait 1").says("1d8: ");
}

#[test]
fn reading_a_link_stores_nothing() {
    let folder = Circle::new();
    let (server, alice, bob) = bobs_club(&folder);
    alice.ok(&format!("verify '{}'", link_of(&bob)));
    alice.exits(2, &format!("verify '{}'", server.link)).says("pbem club use");
    assert!(!alice.home.exists());
}

#[test]
fn dice_wait_for_a_club_that_is_down_and_it_shows_the_first_roll() {
    let folder = Circle::new();
    let (server, alice, bob) = under_way(&folder);
    let cheat = bob.twin("cheat");
    bob.ok("roll d6 --for assault");
    bob.ok("send --wait");
    server.kill();
    cheat.ok("roll d6 --for 'the same assault'");
    cheat.ok("send --file again.pbem");
    alice.ok("receive again.pbem").says("The dice wait for your club");
    alice.exits(2, "send --file dice.pbem").says("pbem club leave");

    assert_eq!(alice.log("ice"), folder.read("again.pbem"));

    let _server = folder.serve(server.port());
    alice.exits(1, "fetch").says("an abandoned turn of bob's");
    assert_eq!(alice.log("ice"), folder.read("again.pbem"));
}

#[test]
fn a_key_restored_from_mail_waits_for_the_club_too() {
    let folder = Circle::new();
    let (_server, alice, bob) = under_way(&folder);
    let cheat = bob.twin("cheat");
    std::fs::remove_dir_all(cheat.home.join("club")).unwrap();
    cheat.ok("roll d6");
    cheat.ok("send --file ask.pbem");
    folder.write("words.txt", alice.ok("key backup").out);
    let laptop = folder.player("laptop");
    laptop.ok("key restore words.txt");
    laptop.ok("receive ask.pbem").says("the game's link at that club").never("1d6: ");
    laptop.ok(&format!("receive '{}'", link_of(&bob))).says("1d6: ");
}

#[test]
fn one_who_leaves_a_club_that_is_down_still_learns_of_a_roll_there() {
    let folder = Circle::new();
    let (server, alice, bob) = under_way(&folder);
    server.kill();
    alice.ok("club leave");
    let _server = folder.serve(server.port());
    let cheat = bob.twin("cheat");
    std::fs::remove_dir_all(cheat.home.join("club")).unwrap();
    bob.ok("roll d6");
    bob.ok("send --wait");
    cheat.ok("roll d6");
    cheat.ok("send --file again.pbem");
    alice.exits(1, "receive again.pbem").says("is a fork");
    assert_eq!(deputies_held(&folder), 1);
}

#[test]
fn leaving_stays_left_and_ends_the_deputy_at_the_next_move() {
    let folder = Circle::new();
    let (server, alice, bob) = under_way(&folder);
    let laptop = alice.twin("laptop");
    alice.ok("club leave --game ice");
    for home in [&alice, &laptop, &alice] {
        home.ok("fetch");
        home.exits(2, "club").says("is at no club");
    }
    assert_eq!(deputies_held(&folder), 1);
    bob.mail("1.pbem", &alice);
    alice.ok("send --file 2.pbem");
    assert!(alice.log("ice").contains("{\"deputy\":null}"));
    bob.ok("receive 2.pbem");
    bob.ok("send --file 3.pbem");

    alice.ok(&format!("club use '{}' --game ice", server.link)).says("Your move");
    alice.ok("send").says("lets another computer roll").says("Posted");
    assert_eq!(deputies_held(&folder), 2);
}

#[test]
fn a_new_computer_signs_nothing_on_a_copy_that_mail_may_have_passed() {
    for leaves in [true, false] {
        let folder = Circle::new();
        let (mut server, alice, bob) = under_way(&folder);
        match leaves {
            true => _ = [&alice, &bob].map(|it| it.ok("club leave")),
            false => server.kill(),
        }
        bob.ok("say 'By mail.'");
        bob.mail("1.pbem", &alice);
        if !leaves {
            server = folder.serve(server.port());
        }
        folder.write("words.txt", bob.ok("key backup").out);
        let laptop = folder.player("laptop");
        laptop.ok("key restore words.txt");
        laptop.ok(&format!("club use '{}'", server.link)).never("Your move");
        laptop.exits(2, "say 'Again.'").says("may be older");
        laptop.ok("receive 1.pbem").says("It is alice's move");
    }
}

#[test]
fn a_game_goes_on_at_a_new_club_with_new_deputies() {
    let folder = Circle::new();
    let (server, alice, bob) = under_way(&folder);
    server.kill();
    std::fs::remove_dir_all(folder.path("club")).unwrap();
    let server = folder.serve(server.port());
    bob.ok(&format!("club use '{}'", server.link));
    alice.ok(&format!("club use '{}'", link_of(&bob)));
    assert_eq!(deputies_held(&folder), 0);
    bob.ok("roll d6");
    bob.ok("send --to alice");
    alice.ok("fetch").says("1d6: ");
    alice.ok("send");
    assert_eq!(deputies_held(&folder), 2);
}

#[test]
fn a_draft_outlives_a_turn_that_arrives_or_else_its_words_do() {
    let folder = Circle::new();
    let [judge, alice, bob] = ["judge", "alice", "bob"].map(|name| folder.player(name));
    judge.ok("new ice --me judge:referee --seat alice --seat bob");
    judge.ok("send --file 0.pbem");
    alice.ok("join 0.pbem --me alice");
    alice.ok("send --file 1.pbem");
    bob.ok("join 1.pbem --me bob");
    bob.ok("send --to bob --file 2.pbem");
    judge.ok("receive 2.pbem");
    alice.ok("receive 2.pbem");
    let long = "Hold the ford, whatever it costs. ".repeat(9);
    alice.ok(&format!("orders '{long}'"));
    judge.ok("rule note 'Play on.'");
    bob.ok("send --to bob --file 3.pbem");
    for home in [&judge, &alice] {
        home.ok("receive 3.pbem").says("still stands");
    }
    alice.ok("send --file slip.pbem");
    judge.ok("receive slip.pbem").says("alice's orders for round 1");

    // A forfeit for silence does not outlive the silent player's turn.
    judge.ok(&format!("rule forfeit bob --why '{long}'"));
    bob.mail("4.pbem", &judge).says("is set aside");
    judge.ok("status").says(long.trim()).says("Play on.").never("Drafted");
    judge.ok("rule note 'He has moved.'");
    judge.ok("send --file 5.pbem").never("forfeit");
    judge.ok("status").never("Set aside");
}
