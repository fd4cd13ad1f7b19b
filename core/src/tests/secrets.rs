//! Seals, secret rolls and simultaneous orders.

use serde_json::json;

use super::circle::*;
use crate::*;

fn texts(circle: &Circle, seat: &str) -> Vec<Option<String>> {
    circle.game().secrets(&circle.viewer(seat)).into_iter().map(|secret| secret.text).collect()
}

#[test]
fn a_note_is_read_by_its_side_and_the_referee_alone() {
    let mut circle = Circle::open("alice:rome bob:rome carol judge:referee");
    circle.turn("alice", |turn| {
        turn.seal("plan", "left hook", None)?;
        turn.seal("plan", "a pact", Some(vec!["carol".to_owned()]))
    });
    let (plan, pact) = (Some("left hook".to_owned()), Some("a pact".to_owned()));
    assert_eq!(texts(&circle, "alice"), [plan.clone(), pact.clone()]);
    assert_eq!(
        (texts(&circle, "bob"), texts(&circle, "judge")),
        (vec![plan.clone(), None], vec![plan, None])
    );
    assert_eq!(texts(&circle, "carol"), [None, pact]);
    assert!(!circle.log.text().contains("hook") && circle.story().contains("\"plan #2\""));
}

#[test]
fn a_seal_that_breaks_the_format_is_a_foul() {
    let value = json!("x");
    let mut circle = Circle::open("alice:rome bob:rome carol");
    circle.turn("alice", |turn| turn.seal("plan", "", None));
    let seal = |label, holders: &[&str]| {
        circle.seal_body(
            "bob",
            label,
            &value,
            &holders.iter().map(|to| (*to, &value)).collect::<Vec<_>>(),
            None,
        )
    };
    circle.foul("bob", "seal", seal("plan", &["bob"]), "bob", "already used");
    circle.foul("bob", "seal", seal("other", &["alice"]), "bob", "among");
    circle.foul("bob", "seal", seal("other", &["bob", "bob"]), "bob", "two boxes");
    let mut unpadded = seal("other", &["bob"]);
    unpadded["boxes"][0]["box"] = json!("AAA");
    circle.foul("bob", "seal", unpadded, "bob", "base64");
}

#[test]
fn a_wrong_box_is_seen_by_its_holder_and_is_the_sealers_foul_at_the_reveal() {
    let (truth, lie) = (json!("north"), json!("south"));
    let circle = Circle::open("alice bob judge:referee");
    let body =
        circle.seal_body("alice", "road", &truth, &[("alice", &truth), ("judge", &lie)], None);
    let sealed = circle.forge("alice", "seal", body, "bob").unwrap();
    assert!(sealed.game().secrets(&sealed.viewer("judge"))[0].spoilt);
    sealed.foul("bob", "reveal", reveal_body(3, &lie), "alice", "not what was sealed");
    let fault = sealed.forge("bob", "reveal", reveal_body(3, &truth), "alice").err().unwrap();
    assert_eq!(
        (fault.verdict, fault.at, fault.seat(), fault.ends_game),
        (Verdict::Foul, Some(4), Some("alice"), true)
    );
}

#[test]
fn a_seal_is_revealed_once() {
    let value = json!({"hex": "B2"});
    let circle = Circle::open("alice bob");
    let sealed = circle.forge(
        "alice",
        "seal",
        circle.seal_body("alice", "guns", &value, &[("alice", &value)], None),
        "alice",
    );
    let revealed =
        sealed.unwrap().forge("alice", "reveal", reveal_body(2, &value), "alice").unwrap();
    revealed.foul("alice", "reveal", reveal_body(2, &value), "bob", "was revealed");
    let ask = json!({"nonce": Hex([0; 16]), "rolls": [{"for": "", "count": 1, "sides": 6, "seal": 2}], "then": "bob"});
    revealed.foul("alice", "ask", ask, "bob", "was revealed");
}

#[test]
fn a_secret_roll_is_what_its_holder_saw_once_all_can_see_it() {
    let mut circle = Circle::open("alice bob");
    circle.turn("alice", |turn| turn.roll("20d6", Some("weather"), true, false));
    let seen = texts(&circle, "alice");
    assert!(
        seen[0].as_ref().unwrap().starts_with("weather (20d6): ")
            && !circle.log.text().contains("faces")
    );
    assert_eq!((texts(&circle, "bob"), circle.game().rolls()), (vec![None], 0));
    circle.turn("bob", pass).turn("alice", |turn| turn.reveal("weather"));
    assert_eq!((texts(&circle, "bob"), circle.game().rolls()), (seen, 1));
}

#[test]
fn simultaneous_orders_come_out_only_when_all_are_in() {
    let mut circle = Circle::open("alice bob carol");
    circle
        .turn("alice", |turn| turn.simultaneous("north"))
        .send("bob", Some("alice"), |turn| turn.simultaneous("south"));
    assert_eq!(circle.game().orders_due(), Some((1, vec!["carol".to_owned()])));
    assert!(
        circle.refusal("alice", |turn| turn.reveal("orders 1 (alice)")).contains("not everyone")
    );
    assert!(circle.refusal("alice", |turn| turn.simultaneous("east")).contains("already sealed"));
    circle.send("alice", Some("carol"), pass);
    assert!(!circle.story().contains("north"));
    circle
        .turn("carol", |turn| turn.simultaneous("west"))
        .turn("alice", |turn| turn.simultaneous("up"))
        .turn("bob", pass);
    assert_eq!(
        texts(&circle, "carol"),
        [Some("north"), Some("south"), Some("west"), None].map(|text| text.map(str::to_owned))
    );
}

#[test]
fn a_game_is_finished_only_once_every_seal_is_out() {
    let mut circle = Circle::open("alice bob");
    circle.turn("alice", |turn| turn.seal("plan", "left hook", None));
    circle.foul("bob", "resign", json!({}), "nobody", "must pass to alice");
    circle.turn("bob", Turn::resign);
    assert_eq!(circle.game().awaited(), Awaited::Reveals);
    circle.foul(
        "alice",
        "offer",
        json!({"what": "draw", "then": "alice"}),
        "bob",
        "play has ended",
    );
    assert_eq!(circle.turn("alice", pass).next(), "nobody");
    assert!(circle.story().contains("left hook"));
    circle.foul("alice", "say", json!({"text": "Thanks."}), "nobody", "game is over");
}
