//! Who gets in.

use pbem_client::club::wire::{Call, Posting};
use pbem_core::{Hex, Key, Log};

use super::server::{Server, posting};
use super::{link_of, two_members};
use crate::support::{Circle, Player};

fn key_of(player: &Player) -> Key {
    Key::from_words(&player.ok("key backup").out).unwrap()
}

#[test]
fn only_a_member_stores_a_game_and_only_a_seat_writes_or_reads_one() {
    let folder = Circle::new();
    let (server, _, bob) = two_members(&folder, "");
    let (carol, member) = (folder.player("carol"), Key::from_seed(Hex([7; 32])));
    carol.ok("new walls --me carol --seat dave");
    let hers = Log::verify(carol.log("walls").as_bytes()).unwrap();
    let reply = server
        .send(&server.sign(
            Some(&key_of(&carol)),
            Call { games: vec![posting(&hers, 0)], ..Call::default() },
        ))
        .unwrap();
    assert!(reply.refusals[0].1.contains("only a member") && reply.games.is_empty());
    assert!(
        server.call(Some(&member), vec![posting(&hers, 0)], 0).unwrap().refusals[0]
            .1
            .contains("no seat")
    );

    bob.ok("club leave");
    bob.ok("send --file turn.pbem");
    let theirs = Log::verify(bob.log("ice").as_bytes()).unwrap();
    let reply = server.call(Some(&member), vec![posting(&theirs, 1)], 0).unwrap();
    assert!(reply.refusals[0].1.contains("no seat") && reply.games.is_empty());
    assert!(
        server.call(None, vec![posting(&theirs, 1)], 0).unwrap().refusals[0]
            .1
            .contains("must be signed")
    );
    let mut forged = server.sign(Some(&key_of(&bob)), Call::default());
    forged.text =
        server.sign(None, Call { games: vec![posting(&theirs, 1)], ..Call::default() }).text;
    assert!(server.send(&forged).err().unwrap().contains("signature is false"));

    let altered = Posting {
        lines: theirs.text_from(1).replace("\"at\":\"2", "\"at\":\"1"),
        ..posting(&theirs, 1)
    };
    assert!(
        server.call(Some(&key_of(&bob)), vec![altered], 0).unwrap().refusals[0]
            .1
            .contains("signature")
    );
    assert_eq!(
        server.call(Some(&key_of(&bob)), vec![posting(&theirs, 1)], 0).unwrap().games[0].head,
        theirs.head()
    );
}

#[test]
fn a_fork_is_kept_and_shown_to_every_seat() {
    let folder = Circle::new();
    let (server, alice, bob) = two_members(&folder, "");
    bob.ok("send --to bob");
    let twin = bob.twin("twin");
    std::fs::remove_dir_all(twin.home.join("club")).unwrap();
    for (player, purpose) in [(&bob, "assault"), (&twin, "again")] {
        player.ok(&format!("roll d6 --for {purpose}"));
        player.ok(&format!("send --file {purpose}.pbem"));
    }
    let second = Log::verify(twin.log("ice").as_bytes()).unwrap();
    let news =
        server.call(Some(&key_of(&bob)), vec![posting(&second, 0)], 0).unwrap().games.remove(0);
    assert_eq!((news.lines, news.branches), (bob.log("ice"), vec![second.text()]));
    alice.exits(1, "fetch").says("bob signed two different events").says("kept as evidence");
    assert_eq!(alice.log("ice"), bob.log("ice"));
}

#[test]
fn a_link_that_is_wrong_or_a_call_past_a_limit_is_refused_with_its_cause() {
    let folder = Circle::new();
    let (server, alice, _) = two_members(&folder, "");
    let (carol, link) = (folder.player("carol"), link_of(&alice));
    carol
        .exits(2, &format!("club use '{}'", &server.link[..server.link.len() - 1]))
        .says("cut short");
    carol
        .exits(2, &format!("club use '{}#club={}'", server.address, "0".repeat(32)))
        .says("does not know that link");
    carol.exits(2, &format!("join '{}'", server.link)).says("not a game's");
    folder.write("link.txt", format!("{link}\r\n"));
    carol.exits(2, "join link.txt").says("holds a club's link").says("the link itself");
    carol.exits(2, "club serve --dir club --port 0").says("another club");
    let many = (0..5001).map(|_| Posting::default()).collect();
    assert!(server.call(None, many, 0).err().unwrap().contains("5000 games"));
    let stranger = server.sign(None, Call::default());
    assert!(
        (0..5000)
            .find_map(|_| server.send(&stranger).err())
            .unwrap()
            .contains("200 calls in 10 seconds")
    );
    alice.ok("fetch");
}

#[test]
fn a_backup_serves_as_the_club_did_and_is_brought_up_to_date_by_the_players() {
    let folder = Circle::new();
    let (server, alice, bob) = two_members(&folder, "");
    bob.ok("send --to bob");
    std::fs::create_dir(folder.path("restored")).unwrap();
    alice.ok("club backup --dir club restored/club.sqlite");
    bob.ok("roll d6");
    bob.ok("send --wait");
    let line = format!("club serve --dir restored --port {}", server.port());
    drop(server);
    let _server = Server::start(alice.command(&line));
    // Her program learns that the club has lost her deputy, and gives it again.
    (0..2).for_each(|_| _ = alice.ok("fetch"));
    bob.ok("roll d8");
    bob.ok("send --wait").says("1d8: ");
    alice.ok("fetch");
    assert_eq!(alice.log("ice"), bob.log("ice"));
}
