//! `pbem archive`. How its pages behave is tested in a browser, with the board's.

use crate::support::{Club, Player};

/// The pages of games in the folder `site`, by their paths.
fn pages(club: &Club) -> Vec<String> {
    let files = club.path("site").read_dir().unwrap().map(|file| file.unwrap().file_name());
    let mut pages: Vec<_> = files.map(|name| format!("site/{}", name.to_str().unwrap())).collect();
    pages.retain(|page| page != "site/index.html");
    pages
}

/// `2.pbem` has Bob's comment, and `3.pbem` has Alice's reply.
fn two_turns(club: &Club, comment: &str) -> (Player, Player) {
    let (alice, bob) = club.pair("open");
    bob.ok(&format!("say '{comment}'"));
    bob.mail("2.pbem", &alice);
    alice.mail("3.pbem", &bob);
    (alice, bob)
}

#[test]
fn a_page_verifies_as_its_log_does() {
    let club = Club::new();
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
    let club = Club::new();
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
    let club = Club::new();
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
    let club = Club::new();
    two_turns(&club, "hello");
    club.write("site/index.html", "<h1>My club</h1>");
    club.player("judge").exits(2, "archive 3.pbem --out site").says("not an archive's index");
    assert_eq!(club.read("site/index.html"), "<h1>My club</h1>");
}
