//! Two players choose one open seat, and a club's link comes inside a mail.

use std::io::Write;
use std::process::Stdio;

use crate::club::server::Server;
use crate::support::{Circle, Player};

/// Bob and Carol have both chosen the seat `bob`, from `invitation`.
fn rivals(circle: &Circle, invitation: &str) -> [Player; 2] {
    ["bob", "carol"].map(|name| {
        circle.player(name).ok(&format!("join '{invitation}' --me bob"));
        circle.player(name)
    })
}

#[test]
fn whoever_loses_a_seat_takes_another_with_his_draft() {
    for has_signed in [false, true] {
        let circle = Circle::new();
        let alice = circle.player("alice");
        alice.ok("new ice --me alice --seat bob --seat carol");
        alice.ok("send --file 1.pbem");
        let [bob, carol] = rivals(&circle, "1.pbem");
        carol.ok("deputy appoint");
        if has_signed {
            carol.ok("send --file lost.pbem");
        }
        bob.mail("2.pbem", &alice);
        carol.exits(2, "receive 2.pbem").says("another player has taken bob").says("--me carol");
        carol.exits(2, "join 2.pbem --me bob").says("among: carol");
        carol.ok("join 2.pbem").says("You are carol");
        carol.ok("say 'Good luck to all'");
        carol.mail("3.pbem", &alice);
        assert!(alice.log("ice").contains("Good luck to all"));
        assert_eq!(alice.log("ice").contains("\"deputy\""), !has_signed);
    }
}

#[test]
fn whoever_loses_the_last_seat_keeps_his_words_until_he_withdraws() {
    let circle = Circle::new();
    let (alice, bob) = circle.pair("open");
    let carol = circle.player("carol");
    carol.ok("join 1.pbem");
    carol.ok("say 'I cross the ford'");
    bob.mail("2.pbem", &alice);
    carol.exits(2, "receive 2.pbem").says("No other seat is open").says("pbem forget");
    carol.ok("status").says("I cross the ford");
}

#[test]
fn a_seat_that_the_others_have_accepted_is_not_given_up() {
    let circle = Circle::new();
    let alice = circle.player("alice");
    alice.ok("new ice --me alice --seat bob --seat carol");
    alice.ok("send --file 1.pbem");
    let [bob, carol] = rivals(&circle, "1.pbem");
    carol.ok("send --file rival.pbem");
    bob.ok("send --file 2.pbem");
    circle.player("dave").ok("join 2.pbem");
    circle.player("dave").mail("3.pbem", &bob);
    bob.exits(2, "receive rival.pbem").says("different game");
    bob.exits(2, "join rival.pbem --me carol").says("already have that game");
}

/// A club's game that all join at once, and its link.
fn at_a_club(circle: &Circle) -> (Server, Player, String) {
    let server = circle.serve("0");
    let alice = circle.player("alice");
    alice.ok(&format!("club use '{}'", server.link));
    alice.ok("new ice --me alice --seat bob --seat carol --together");
    let link = alice.ok("send --link").out.trim().to_owned();
    (server, alice, link)
}

#[test]
fn at_a_club_the_second_to_choose_a_seat_takes_the_other() {
    let circle = Circle::new();
    let (_server, alice, link) = at_a_club(&circle);
    let [bob, carol] = rivals(&circle, &link);
    bob.ok("send");
    carol.exits(2, "fetch").says("another player has taken bob");
    bob.ok("fetch").never("taken");
    carol.ok(&format!("join '{link}'")).says("You are carol");
    carol.ok("send");
    alice.ok("fetch");
    alice.ok("send");
    for player in [&bob, &carol] {
        player.ok("fetch").never("to join");
        assert_eq!(player.log("ice"), alice.log("ice"));
    }
}

#[test]
fn a_club_s_link_is_read_from_a_pasted_mail_and_through_a_scanner() {
    let circle = Circle::new();
    let (server, _, link) = at_a_club(&circle);
    let scanned = |link: &str| {
        let escaped = link.replace(':', "%3A").replace('#', "%23").replace('=', "%3D");
        format!("https://eur01.safelinks.protection.outlook.com/?url={escaped}&reserved=0")
    };
    circle.player("bob").ok(&format!("join '{}' --me bob", scanned(&link))).says("You are bob");

    let mail = format!("Our club is {}.\nYour game: <{}>\n\nAlice", server.link, scanned(&link));
    let carol = circle.player("carol");
    circle.write("mail.txt", &mail);
    carol.exits(2, "join mail.txt --me carol").says(&format!("'{link}'"));
    let mut joining = carol.command("join - --me carol");
    let mut joining =
        joining.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    joining.stdin.take().unwrap().write_all(mail.as_bytes()).unwrap();
    assert!(joining.wait().unwrap().success());
    carol.ok("club").says(&link);
    assert!(!carol.home.join("club/club.json").exists(), "a mail chooses no club");
}
