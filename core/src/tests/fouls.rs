//! Which verdict each broken rule of the format gets, and whom it names.

use serde_json::{Value, json};

use super::circle::*;
use crate::format::event::Members;
use crate::*;

fn ask(rolls: Value, then: &str) -> Value {
    json!({"nonce": Hex([1; 16]), "rolls": rolls, "then": then})
}

fn verdict(result: Result<Circle, Fault>) -> (Verdict, Option<String>) {
    result.map_or_else(
        |fault| (fault.verdict, fault.seat().map(str::to_owned)),
        |_| (Verdict::Sound, None),
    )
}

#[test]
fn anything_unknown_after_the_start_is_a_foul() {
    let circle = Circle::open("alice bob");
    for (kind, body, words) in [
        ("shout", json!({}), "no kind"),
        ("start", json!({}), "only one start"),
        ("act", json!({"do": "win"}), "no `act`"),
        ("say", json!({"text": "", "mood": "grim"}), "unknown field"),
        ("say", json!({"text": "", "files": null}), "not spelt as the format fixes"),
        ("say", json!({"text": "", "files": [["a", Hex([0; 32])]]}), "expected named members"),
        ("resign", json!({"why": "bored"}), "unknown field"),
        ("offer", json!({"what": "draw", "then": "bob", "to": 1}), "not spelt as the format fixes"),
        ("join", json!({"card": key("alice").card()}), "joined already"),
        ("dice", json!({"proof": Hex([0; 80]), "rolls": []}), "nobody has asked"),
        ("accept", json!({"offer": 1}), "not an open offer"),
        ("ruling", json!({"what": "forfeit", "seat": "bob", "text": ""}), "not the referee"),
    ] {
        circle.foul("alice", kind, body, "bob", words);
    }
    circle.foul("alice", "say", json!({"text": ""}), "nobody", "must pass to");
    circle.foul("alice", "say", json!({"text": ""}), "mallory", "no seat");
}

#[test]
fn an_ask_that_cannot_be_answered_is_a_foul() {
    let circle = Circle::open("alice:rome bob:rome carol judge:referee");
    let die = |count: i64, sides: i64| json!({"for": "", "count": count, "sides": sides});
    for (rolls, words) in [
        (json!([]), "dice in one ask is 0"),
        (json!([die(0, 6), die(1, 6)]), "dice in a roll is 0"),
        (json!([die(5000, 6), die(5001, 6)]), "10001"),
        (json!([die(1, 1)]), "sides"),
        (json!([die(1, 1_000_001)]), "sides"),
        (json!([die(-1, 6)]), "malformed"),
        (json!([{"for": "", "count": 1, "sides": 6, "faces": [6]}]), "faces"),
        (json!([{"for": "", "count": 1, "sides": 6, "seal": 1}]), "not a seal"),
        (json!([{"for": "", "count": 1, "sides": 6, "table": "ice"}]), "no table"),
        (json!([{"for": "", "count": 1, "sides": 6, "cup": "tea"}]), "no cup"),
        (json!([{"for": "x".repeat(4_150_000), "count": 10_000, "sides": 6}]), "4 MiB"),
    ] {
        circle.foul("alice", "ask", ask(rolls, "alice"), "carol", words);
    }
    let fair = || json!([die(10_000, 1_000_000)]);
    circle.foul("alice", "ask", ask(fair(), "mallory"), "carol", "no seat");
    for answerer in ["alice", "bob", "judge"] {
        circle.foul("alice", "ask", ask(fair(), "alice"), answerer, "must pass to carol");
    }
    let mut asked = circle.forge("alice", "ask", ask(fair(), "judge"), "carol").unwrap();
    asked.foul("carol", "resign", json!({}), "nobody", "owes dice");
    asked.answer().foul("judge", "ask", ask(fair(), "alice"), "alice", "never asks");
}

#[test]
fn with_referee_dice_only_he_answers() {
    let mut circle = Circle::seated(Scenario::bare(), "alice bob judge:referee", DiceFrom::Referee);
    circle.foul(
        "alice",
        "ask",
        ask(json!([{"for": "", "count": 1, "sides": 6}]), "bob"),
        "bob",
        "must pass to judge",
    );
    assert_eq!(circle.send("alice", None, roll("2d6")).next(), "judge");
    assert_eq!(circle.answer().next(), "bob");
}

#[test]
fn an_answer_must_be_the_proof_and_pass_the_move_as_asked() {
    let mut circle = Circle::open("alice bob");
    let asked = circle.send("alice", None, roll("2d6")).clone();
    let honest: Value = circle.answer().log.entries()[3].body().unwrap();
    asked.foul("bob", "dice", honest.clone(), "alice", "must pass to bob");
    let mut borrowed = honest;
    borrowed["proof"] = json!(crypto::faces::prove(&key("alice"), asked.log.head()));
    asked.foul("bob", "dice", borrowed, "bob", "not this key's answer");
}

#[test]
fn a_faulty_join_names_a_player_only_if_his_card_was_pinned() {
    let join = |name: &str| json!({"card": key(name).card()});
    let open = Circle::invite(Scenario::bare(), "alice bob carol", DiceFrom::Opponent);
    let impostor = open.with(open.members("bob", "join", join("alice"), "carol"), &key("alice"));
    for faulty in [
        open.forge("carol", "join", join("carol"), "bob"),
        open.forge("bob", "join", join("bob"), "alice"),
        open.forge("bob", "say", json!({"text": ""}), "carol"),
        impostor,
    ] {
        assert_eq!(verdict(faulty), (Verdict::Altered, None));
    }
    let seats =
        ["alice", "bob"].map(|name| Invited { card: Some(key(name).card()), ..Invited::new(name) });
    let log = Invitation::new("", Scenario::bare(), seats.into()).sign(
        &key("alice"),
        NOW,
        &mut Chance::new([0; 32]),
    );
    let pinned = Circle { log: log.unwrap(), ..open };
    pinned.foul("bob", "say", json!({"text": ""}), "alice", "join first");
    pinned.foul("bob", "join", join("carol"), "alice", "another card");
    let seized = pinned.with(pinned.members("bob", "join", join("carol"), "alice"), &key("carol"));
    assert_eq!(verdict(seized), (Verdict::Altered, None));
}

#[test]
fn two_takers_of_one_seat_are_different_games() {
    let open = Circle::invite(Scenario::bare(), "alice bob", DiceFrom::Opponent);
    let take = |name, next| {
        open.with(open.members("bob", "join", json!({"card": key(name).card()}), next), &key(name))
            .unwrap()
            .log
    };
    assert_eq!(compare(&take("bob", "alice"), &take("carol", "alice")), Relation::DifferentGames);
    assert!(matches!(
        compare(&take("bob", "alice"), &take("bob", "bob")),
        Relation::Forked(Fork { at: 1, .. })
    ));
}

#[test]
fn a_start_that_breaks_the_format_is_its_signers_foul() {
    let circle = Circle::invite(Scenario::bare(), "alice bob", DiceFrom::Opponent);
    let start: Members = serde_json::from_str(&circle.log.text()).unwrap();
    let crowd: Vec<Value> =
        (0..16).map(|n| json!({"name": format!("p{n}"), "side": "a", "card": null})).collect();
    let crowd = [vec![start.body["seats"][0].clone()], crowd].concat();
    for (pointer, value, expected) in [
        ("/seats/1/name", json!("Bob"), Verdict::Foul),
        ("/seats/1/name", json!("alice"), Verdict::Foul),
        ("/seats/1/side", json!("alice"), Verdict::Foul),
        ("/seats/1/side", json!("referee"), Verdict::Foul),
        ("/seats/1/card", json!(key("alice").card()), Verdict::Foul),
        ("/seats", json!(crowd), Verdict::Foul),
        ("/dice", json!("referee"), Verdict::Foul),
        ("/scenario", json!([]), Verdict::Foul),
        ("/scenario", json!({"tables": {"ice": 1}}), Verdict::Foul),
        ("/scenario", json!({"map": "our own"}), Verdict::Sound),
        ("/seats/0/card", json!(null), Verdict::Altered),
        ("/rules", json!("chess"), Verdict::TooNew),
        ("/revision", json!(2), Verdict::TooNew),
    ] {
        let mut bent = start.clone();
        *bent.body.pointer_mut(pointer).unwrap() = value;
        let found = Log::verify(bent.sign(&key("alice")).0.as_bytes());
        assert_eq!(
            found.map_or_else(|fault| fault.verdict, |_| Verdict::Sound),
            expected,
            "{pointer}"
        );
    }
}

#[test]
fn a_line_is_checked_in_the_order_of_the_table() {
    let circle = Circle::open("alice bob");
    let say = || circle.members("alice", "say", json!({"text": ""}), "bob");
    let unreal = || Members { at: "2027-02-30T00:00:00Z".to_owned(), ..say() };
    let huge = Members { body: json!({"text": "x".repeat(4 << 20)}), ..say() };
    assert_eq!(verdict(circle.with(huge, &key("bob"))), (Verdict::Unreadable, None));
    assert_eq!(verdict(circle.with(unreal(), &key("bob"))), (Verdict::Altered, None));
    assert_eq!(
        verdict(circle.with(Members { seq: 7, ..say() }, &key("alice"))),
        (Verdict::Altered, None)
    );
    assert_eq!(
        verdict(circle.with(unreal(), &key("alice"))),
        (Verdict::Foul, Some("alice".to_owned()))
    );
    assert_eq!(
        Log::verify(b" \n").err().map(|fault| (fault.verdict, fault.at)),
        Some((Verdict::Unreadable, None))
    );
}

#[test]
fn what_mail_does_to_a_file_changes_nothing() {
    let mut circle = Circle::open("alice bob");
    let text = circle.turn("alice", say("Gl\u{fc}ck auf \u{1f3b2}")).log.text();
    assert!(text.is_ascii());
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n\r\n"));
    for file in [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace('\n', "\r").into_bytes(),
        text.trim_end().replace("\\u00fc", "\u{fc}").into_bytes(),
    ] {
        assert_eq!(Log::verify(&file).unwrap().text(), text);
    }
}
