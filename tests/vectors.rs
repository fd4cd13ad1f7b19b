//! Logs, each with the verdict that it must get. A separate implementation made those of format 1,
//! and `pbem` those of format 2.

use serde_json::Value;

use crate::support::{Circle, Player, copy_folder, project};

fn judge() -> (Player, Value) {
    let circle = Circle::new();
    copy_folder(&project().join("tests/fixtures/vectors"), &circle.path(""));
    (circle.player("judge"), serde_json::from_str(&circle.read("expected.json")).unwrap())
}

#[test]
fn every_vector_gets_its_verdict() {
    let (judge, expected) = judge();
    let vectors = expected["verify"].as_object().unwrap();
    assert_eq!(vectors.len(), 12);
    copy_folder(&project().join("tests/fixtures/vectors-2"), &judge.circle.path(""));
    let later: Value = serde_json::from_str(&judge.circle.read("expected.json")).unwrap();
    for (file, members) in vectors.iter().chain(later.as_object().unwrap()) {
        let exit = match members["verdict"].as_str().unwrap() {
            "sound" => 0,
            "altered" | "foul" => 1,
            _ => 2,
        };
        let found = judge.exits(exit, &format!("verify {file} --json")).json();
        for (member, value) in members.as_object().unwrap() {
            assert_eq!(found.get(member), Some(value), "{member} of {file}");
        }
    }
    assert!(!judge.home.exists(), "verifying needs no home");
}

#[test]
fn the_fork_is_found_and_its_proof_holds() {
    let (judge, expected) = judge();
    let fork = &expected["compare"][0];
    let found = judge.exits(1, "compare fork-a.pbem fork-b.pbem --json --proof proof.pbem").json();
    let proved = judge.exits(1, "verify proof.pbem --json").json();
    assert_eq!((&found["relation"], &proved["verdict"]), (&fork["relation"], &fork["relation"]));
    for member in ["at", "by"] {
        assert_eq!((&found[member], &proved[member]), (&fork[member], &fork[member]));
    }
    assert_eq!(proved["fingerprint"], expected["keys"]["alice"]["fingerprint"]);
}

#[test]
fn copies_that_agree_are_no_evidence() {
    let (judge, _) = judge();
    for (exit, other, relation) in [
        (0, "sound-respelled", "same"),
        (0, "fork-a", "behind"),
        (2, "sound-referee-dice", "different-games"),
    ] {
        let found =
            judge.exits(exit, &format!("compare sound-two-players.pbem {other}.pbem --json"));
        assert_eq!(found.json()["relation"], relation);
    }
    assert_eq!(
        judge.ok("compare fork-b.pbem sound-two-players.pbem --json").json()["relation"],
        "ahead"
    );
    judge
        .exits(1, "compare sound-two-players.pbem altered-old-roll.pbem")
        .says("altered-old-roll.pbem");
}

#[test]
fn the_seeds_give_their_cards_and_open_their_boxes() {
    let (judge, expected) = judge();
    for (name, key) in expected["keys"].as_object().unwrap() {
        let player = judge.circle.player(name);
        judge
            .circle
            .write("key", format!(r#"{{"pbem_key":1,"name":"{name}","seed":{}}}"#, key["seed"]));
        player.ok("key restore key");
        let shown = player.ok("key --json").json();
        assert_eq!((&shown["card"], &shown["fingerprint"]), (&key["card"], &key["fingerprint"]));
    }
    judge.circle.player("bob").ok("show sound-two-players.pbem --at 5").says("6+5 = 11");
    judge.circle.player("alice").ok("show sound-two-players.pbem --at 8").never("6+5");
    judge.circle.player("alice").ok("show sound-two-players.pbem").says("6+5 = 11");
    judge.circle.player("carol").ok("show sound-referee-dice.pbem --at 5").says("burglarii");
}

#[test]
fn damage_to_a_files_encoding_is_found_on_its_own_line_and_a_line_end_is_none() {
    let (circle, letter) = (Circle::new(), '\u{fffd}');
    let (alice, bob) = circle.pair("open");
    for _ in 0..2 {
        bob.ok(&format!("say {letter}"));
    }
    bob.mail("t.pbem", &alice);
    let text = format!("\u{feff}{}", circle.read("t.pbem").replace("\\ufffd", "\u{fffd}"));
    let last = text.lines().enumerate().filter(|(_, line)| line.contains(letter)).last().unwrap().0;
    let mut units: Vec<u16> = text.encode_utf16().collect();
    let wide = |units: &[u16]| Vec::from_iter(units.iter().flat_map(|unit| unit.to_le_bytes()));
    circle.write("t.pbem", [wide(&units), vec![b'\n']].concat());
    alice.ok("verify t.pbem");

    *units.iter_mut().rfind(|unit| **unit == 0xfffd).unwrap() = 0xd800;
    let (before, after) = text.rsplit_once(letter).unwrap();
    for file in [wide(&units), [before.as_bytes(), &[0xff], after.as_bytes()].concat()] {
        circle.write("t.pbem", file);
        let found = alice.exits(2, "verify t.pbem --json").json();
        assert_eq!((&found["verdict"], &found["at"]), (&"unreadable".into(), &last.into()));
    }
}
