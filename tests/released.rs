//! What the release a5f9415 stored opens whole and plays on, and what a later one stores is too new.

use pbem_client::club::wire::Signed;
use pbem_client::records::{keys, zips};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::club::server::Server;
use crate::support::{Circle, Player, copy_folder, project};

/// A folder with a copy of all the fixtures. Their homes are its players'.
pub fn released() -> Circle {
    let circle = Circle::new();
    copy_folder(&project().join("tests/fixtures/a5f9415"), &circle.path(""));
    circle
}

/// Bob has two cards, a hidden block, Ann's card, Alice's attachment, and a turn drafted.
fn bob_plays_on(circle: &Circle, bob: &Player) {
    bob.ok("hand").says("Rally").says("Volley");
    bob.ok("show").says("Copse: Ambush, 3-2 [p8, hidden]").says("0104: red's block p9");
    assert_eq!(
        std::fs::read(bob.home.join("keys/cards/ann.card")).unwrap(),
        circle.read("ann.card").as_bytes()
    );
    assert_eq!(
        std::fs::read(bob.home.join("files/ford/8c6afadc-plan.txt")).unwrap(),
        b"Hold the ford.\n"
    );
    bob.ok("play Volley");
    bob.ok("send --file next.pbem")
        .says("placed at Mill")
        .says("Your hussars look lost.")
        .says("2d6");
    let alice = circle.player("alice");
    alice.ok("receive next.pbem").says("Volley").says("2d6: ");
    alice.ok("show").says("0104: Hussars");
    circle.player("judge").ok("verify homes/alice/logs/ford.pbem");
}

#[test]
fn homes_with_cards_blocks_and_a_draft_play_on() {
    let circle = released();
    bob_plays_on(&circle, &circle.player("bob"));
}

#[test]
fn an_exported_home_plays_on() {
    let circle = released();
    let laptop = circle.player("laptop");
    laptop.ok("home import bob.zip").says("bob's key, and 1 game");
    bob_plays_on(&circle, &laptop);
}

#[test]
fn a_deputys_file_answers_for_dice() {
    let circle = released();
    let spare = circle.player("spare");
    spare.ok("deputy import ford.deputy").says("answers for alice's dice");
    circle.player("bob").mail("ask.pbem", &spare).says("2d6: ");
    spare.mail("dice.pbem", &circle.player("bob")).says("2d6: ");
}

#[test]
fn a_slip_is_held_by_its_signer_and_carried_by_the_referee() {
    let circle = released();
    let [referee, carol, dave] = ["referee", "carol", "dave"].map(|name| circle.player(name));
    carol.ok("status").says("You have done your part");
    dave.ok("join homes/referee/logs/trio.pbem --me dave");
    dave.mail("dave.pbem", &referee);
    referee.mail("all.pbem", &carol).says("carol joins").says("dave joins");
}

#[test]
fn homes_at_a_club_play_on_and_their_receipts_hold() {
    let circle = released();
    let server =
        Server::start(circle.player("keeper").command("club serve --dir erins-club --port 0"));
    let [erin, frank] = ["erin", "frank"].map(|name| circle.player(name));
    // The club is the same, but the port that it had may be another program's now.
    for folder in [&erin, &frank]
        .iter()
        .flat_map(|it| ["club", "club/games"].map(|folder| it.home.join(folder)))
    {
        for file in
            folder.read_dir().unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_file())
        {
            let text = std::fs::read_to_string(&file).unwrap();
            std::fs::write(file, text.replace("http://127.0.0.1:42223/", &server.address)).unwrap();
        }
    }
    erin.ok("verify ice --receipts receipts.json").says("has signed that");
    frank.ok("roll d6");
    frank.ok("send").says("Over the ice.").says("frank lets another computer roll");
    // A club that has been stopped for long holds no deputies, and hers was not made for it alone.
    erin.ok("fetch").says("Over the ice.").says("1d6: ");
    frank.ok("fetch").says("1d6: ");
    erin.ok("club receipts later.json");
    erin.ok("verify ice --receipts later.json").says("has signed that");
}

/// Ann beat Ben. Cy beat Di, and never revealed his plan.
#[test]
fn a_published_site_verifies_and_its_tournament_goes_on() {
    let circle = released();
    let [director, cy, judge] = ["director", "cy", "judge"].map(|name| circle.player(name));
    let points = || {
        let table = judge.ok("verify site --json").json()["players"].clone();
        [0, 1, 2]
            .map(|at| format!("{} {}", table[at]["name"].as_str().unwrap(), table[at]["points"]))
    };
    judge.ok("verify site").says("Sound").says("cy has a secret still sealed");
    assert_eq!(points(), ["ann 1.0", "cy 1.0", "ben 0.0"]);

    director.exits(2, "tournament next --out out").says("cy v di (a secret is still sealed)");
    cy.ok("receive homes/director/logs/cup-r1-2.pbem");
    cy.ok("send --file revealed.pbem").says("left hook");
    director.ok("tournament send revealed.pbem --out out").says("0 of 2 games are open");
    director.ok("tournament next --out out --pair ann,cy").says("cup-r2-1: ann v cy");
    director.ok("mail address --game cup-r2-1").says("ann@club.test");
    director.ok("tournament publish --out site");
    judge.ok("verify site").says("Sound").never("still sealed");
    assert_eq!(points(), ["ann 1.0", "cy 1.0", "ben 0.0"]);
}

#[test]
fn a_later_home_export_card_key_or_deputys_file_is_too_new() {
    let circle = released();
    let (bob, other) = (circle.player("bob"), circle.player("other"));
    let too_new = |player: &Player, line: &str| {
        player.exits(2, line).says("too new").never("damaged");
    };
    // Whatever else it holds may be unlike anything that is known now.
    for (member, line) in [
        ("pbem_card", "key import later"),
        ("pbem_deputy", "deputy import later"),
        ("pbem_key", "key restore later"),
    ] {
        circle.write("later", json!({member: 300}).to_string());
        too_new(&other, line);
    }
    circle.write(
        "later",
        circle.read("ford.deputy").replace("\"pbem_deputy\":1", "\"pbem_deputy\":2"),
    );
    too_new(&other, "deputy import later");

    bob.ok("home export now.zip");
    let files = zips::unpack(&std::fs::read(circle.path("now.zip")).unwrap()).unwrap();
    assert!(files.contains(&("home.json".into(), b"{\"pbem_home\":1}\n".into())));
    let later = br#"{"pbem_home":2}"#;
    circle.write("later.zip", zips::pack(vec![("home.json".into(), later.into())], 0o600).unwrap());
    too_new(&other, "home import later.zip");

    bob.ok("undo");
    assert_eq!(circle.read("homes/bob/home.json"), "{\"pbem_home\":1}\n");
    let board = bob.board();
    circle.write("homes/bob/home.json", later);
    ["status", "send", "home export out.zip", "home import bob.zip"]
        .iter()
        .for_each(|line| too_new(&bob, line));
    assert!(board.try_ask(&json!({"ask": "home"})).to_string().contains("too new"));
}

#[test]
fn a_later_decision_is_too_new_only_if_the_director_signed_it() {
    let circle = released();
    let (judge, record) = (circle.player("judge"), circle.read("site/tournament.jsonl"));
    let last: Signed = serde_json::from_str(record.lines().last().unwrap()).unwrap();
    let prev = hex::encode(Sha256::digest(last.text));
    let add = |signer: &str, line: &Value| {
        let path = circle.path(&format!("homes/{signer}/keys/my.key"));
        let (_, key) =
            keys::open(&std::fs::read(&path).unwrap(), &path, || unreachable!()).unwrap();
        let signed = Signed::new("tournament", line, Some(&key));
        circle.write("site/tournament.jsonl", format!("{record}{}\n", json!(signed)));
    };
    for line in [
        json!({"prev": prev, "at": 0, "decision": {"penalty": "ann"}}),
        json!({"prev": prev, "at": 0, "decision": {"withdraw": "ann"}, "pbem_tournament": 3}),
        json!({"prev": prev, "pbem_tournament": 3}),
    ] {
        add("director", &line);
        judge.exits(2, "verify site").says("too new").never("not what the director signed");
        add("cy", &line);
        judge.exits(1, "verify site").says("not what the director signed");
    }
}
