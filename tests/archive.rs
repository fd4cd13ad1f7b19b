//! `pbem archive`. How its pages behave is tested in a browser, with the board's.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{Circle, Player};

/// The pages of games in the folder `site`, by their paths.
fn pages(club: &Circle) -> Vec<String> {
    let files = club.path("site").read_dir().unwrap().map(|file| file.unwrap().file_name());
    let mut pages: Vec<_> = files.map(|name| format!("site/{}", name.to_str().unwrap())).collect();
    pages.retain(|page| page != "site/index.html");
    pages
}

/// `2.pbem` has Bob's comment, and `3.pbem` has Alice's reply.
fn two_turns(club: &Circle, comment: &str) -> (Player, Player) {
    let (alice, bob) = club.pair("open");
    bob.ok(&format!("say '{comment}'"));
    bob.mail("2.pbem", &alice);
    alice.mail("3.pbem", &bob);
    (alice, bob)
}

#[test]
fn a_page_verifies_as_its_log_does() {
    let club = Circle::new();
    two_turns(&club, r#"</script><script id="pbem-log"> \u003c <!--"#);
    let judge = club.player("judge");
    judge.ok("archive 3.pbem --out site").says("has 1 game");
    let page = &pages(&club)[0];
    assert_eq!(
        judge.ok(&format!("verify {page} --json")).json(),
        judge.ok("verify 3.pbem --json").json()
    );
    club.write(
        "edited.html",
        club.read(page).replace("/script>\\u003cscript", "/script>\\u003cstyle"),
    );
    judge.exits(1, "verify edited.html").says("Altered");
}

#[test]
fn running_it_again_adds_only_what_is_new() {
    let club = Circle::new();
    two_turns(&club, "hello");
    let judge = club.player("judge");
    judge.ok("archive 2.pbem --out site").says("Added");
    let page = pages(&club).remove(0);
    judge.ok("archive 3.pbem --out site").says("up to date");
    let written = || club.path(&page).metadata().unwrap().modified().unwrap();
    let before = written();
    judge.ok("archive 2.pbem 3.pbem --out site").says("Nothing new").never("Added");
    assert_eq!(written(), before);

    judge.ok("demo snow-tables --out demo").says("game.html");
    judge.ok("archive demo/game.html --out site").says("has 2 games");
    assert_eq!(written(), before);
    let index = club.read("site/index.html");
    assert!(pages(&club).iter().all(|page| index.contains(&page.replace("site/", "href=\"./"))));
}

#[test]
fn an_unsound_log_or_a_fork_is_refused_and_the_rest_go_in() {
    let club = Circle::new();
    let (_, bob) = two_turns(&club, "hello");
    let (twin, judge) = (bob.twin("twin"), club.player("judge"));
    club.write("altered.pbem", club.read("3.pbem").replace("hello", "jello"));
    judge.exits(1, "archive altered.pbem --out site").says("changed after signing");
    assert!(!club.path("site").exists());

    for (player, word) in [(&bob, "left"), (&twin, "right")] {
        player.ok(&format!("say {word}"));
        player.ok(&format!("send --file {word}.pbem"));
    }
    let said = judge.exits(1, "archive missing.pbem left.pbem right.pbem --out site");
    said.says("cannot read missing.pbem").says("right.pbem: it parts from").says("has 1 game");
    assert_eq!(
        judge.ok(&format!("compare left.pbem {} --json", pages(&club)[0])).json()["relation"],
        "same"
    );
}

#[test]
fn somebody_elses_index_is_not_overwritten() {
    let club = Circle::new();
    two_turns(&club, "hello");
    club.write("site/index.html", "<h1>My club</h1>");
    club.player("judge").exits(2, "archive 3.pbem --out site").says("not an archive's index");
    assert_eq!(club.read("site/index.html"), "<h1>My club</h1>");
}

/// The JSON that a page's script is given.
pub fn replay_in(page: &str) -> String {
    let data = page.split("<script id=\"pbem-replay\"").nth(1).unwrap();
    let packed = BASE64_STANDARD.decode(data.split(['>', '<']).nth(1).unwrap()).unwrap();
    let mut text = String::new();
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut text).unwrap();
    text
}

#[test]
fn no_players_text_can_reorder_a_page() {
    let club = Circle::new();
    let (alice, bob) = (club.player("alice"), club.player("bob"));
    let active = "\u{202a}\u{202b}\u{202c}\u{202d}\u{202e}\u{2066}\u{2067}\u{2068}\u{2069}";
    club.write("own.toml", format!("name = '{active}'\ntitle = '{active}'\ncredits = '{active}'"));
    alice.ok(&format!("new ice --scenario own.toml --title {active} --me al{active} --seat bob"));
    alice.ok("send --file 1.pbem");
    bob.ok("join 1.pbem");
    for command in ["say 'one\ntwo'", "seal plan", "roll d100 --secret --for", "roll d100 --for"] {
        bob.ok(&format!("{command} ice{active}"));
    }
    bob.mail("2.pbem", &alice);
    alice.ok("archive ice --out site");
    alice.ok("verify ice --report finding.html");
    let page = &pages(&club)[0];
    let replay = replay_in(&club.read(page));
    assert!(replay.contains("one\\ntwo"));
    for text in [replay, club.read(page), club.read("site/index.html"), club.read("finding.html")] {
        assert!(text.contains(&"\u{fffd}".repeat(9)) && !text.contains(|c| active.contains(c)));
    }
    alice.ok(&format!("verify {page}"));
}

#[test]
fn a_page_has_each_secret_as_it_stood_at_every_event() {
    let club = Circle::new();
    let [judge, alice, bob, heir] = ["judge", "alice", "bob", "heir"].map(|it| club.player(it));
    let pass = |from: &Player, to: &Player, taking: &str| {
        from.ok("send --file game.pbem");
        to.ok(&format!("{taking} game.pbem"));
    };
    judge.ok("new ice --me judge:referee --seat alice --seat bob");
    pass(&judge, &alice, "join --me alice");
    pass(&alice, &bob, "join");
    for command in
        ["seal shared a", "seal lost b --holders bob", "seal waived c", "roll d6 --secret"]
    {
        bob.ok(command);
    }
    pass(&bob, &alice, "receive");
    pass(&alice, &judge, "receive");
    heir.ok("key new heir");
    heir.ok("key export heir.card");
    for command in
        ["reveal 6", "rule waive waived", "rule takeback --to 6", "rule substitute bob heir.card"]
    {
        judge.ok(command);
    }
    judge.ok("send --file game.pbem");
    judge.ok("archive game.pbem --out site");

    let replay: Value = serde_json::from_str(&replay_in(&club.read(&pages(&club)[0]))).unwrap();
    let (parts, view) = (&replay["positions"]["parts"], &replay["positions"]["views"][0]);
    let changes: Vec<[usize; 3]> = serde_json::from_value(view["secrets"].clone()).unwrap();
    let mut secrets = std::collections::BTreeMap::<usize, Value>::new();
    for at in 0..replay["events"].as_array().unwrap().len() {
        for &[_, seal, part] in changes.iter().filter(|change| change[0] == at) {
            secrets.insert(seal, parts[part]["secret"].clone());
        }
        let shown = judge.ok(&format!("show game.pbem --public --at {at} --json")).json();
        assert_eq!(json!(Vec::from_iter(secrets.values())), shown["secrets"], "event {at}");
    }
    assert_eq!((&secrets[&3]["shared"][0][0], &secrets[&4]["lost"]), (&json!("bob"), &json!(true)));
    assert!(secrets[&5]["waived"].is_u64());
    assert!(secrets[&6]["text"].as_str().unwrap().ends_with("(taken back)"));
    // Four seals, a roll, and then one change for each of the five things done to them.
    assert_eq!(changes.len(), 10);
}
