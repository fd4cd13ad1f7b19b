//! Whatever `home export` writes, `home import` takes whole.

use crate::support::Circle;

#[test]
fn a_home_past_the_limits_is_not_exported() {
    let circle = Circle::new();
    let (alice, _) = circle.pair("open");
    // Its key, card, log, record, addresses and version are some more.
    (0..20_000).for_each(|number| circle.write(&format!("homes/alice/files/ice/{number}"), ""));
    alice.exits(2, "home export all.zip").says("20,000 files").says("copy the home's folder");
    assert!(!circle.path("all.zip").exists());
}

#[test]
fn no_name_and_no_damaged_paper_keeps_a_game_out() {
    let circle = Circle::new();
    let [alice, bob, laptop] = ["alice", "bob", "laptop"].map(|name| circle.player(name));
    alice.ok("new geocache --me alice --seat bob");
    alice.ok("send --file 1.pbem");
    bob.ok("join 1.pbem");
    bob.mail("2.pbem", &alice);
    circle.write("map.txt", "X marks it.");
    alice.ok("say Look --attach map.txt");
    alice.ok("send --file 3.pbem");
    // A sync tool has put the old log back, and left the new one beside it.
    circle.write("homes/alice/logs/geocache (conflicted copy).pbem", circle.read("3.pbem"));
    circle.write("homes/alice/logs/geocache.pbem", circle.read("2.pbem"));
    circle.write("homes/alice/drafts/geocache.json", "{");
    circle.write("homes/alice/keys/cards/carol.card", "");
    alice.ok("home export all.zip");
    laptop
        .exits(2, "home import all.zip")
        .says("1 game added")
        .says("carol.card")
        .says("drafts/geocache.json");
    assert_eq!(laptop.log("geocache"), circle.read("3.pbem"));
    assert_eq!(laptop.home.join("files/geocache").read_dir().unwrap().count(), 1);
}
