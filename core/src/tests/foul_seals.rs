//! Seals and slips made to stop whoever has to carry, share or reveal them.

use serde_json::{Value, json};

use super::cards::scenario;
use super::circle::*;
use super::rulings::{rule, substitute};
use super::slips::{orders, together};
use crate::*;

const SEATS: &str = "bob alice judge:referee";

type Steps = Result<(), Refusal>;

fn nested(depth: usize) -> Value {
    (0..depth).fold(json!("x"), |inner, _| json!([inner]))
}

fn sealed(circle: &Circle, value: &Value, boxes: &[(&str, &Value)]) -> Circle {
    circle
        .forge("bob", "seal", circle.seal_body("bob", "plan", value, boxes, None), "alice")
        .unwrap()
}

/// The sound log, and the verdict on it with the proof after it.
fn proved(
    circle: &Circle,
    seat: &str,
    steps: impl FnOnce(&mut Turn) -> Steps,
) -> (Circle, Option<Fault>) {
    let mut turn = circle.begin(seat);
    steps(&mut turn).unwrap();
    let (log, proof) =
        turn.sign_and_prove(circle.log.clone(), &circle.key(seat), None, NOW).unwrap();
    let fault = proof.map(|it| Log::verify((log.text() + &it.line).as_bytes()).err().unwrap());
    (Circle { log, ..circle.clone() }, fault)
}

#[track_caller]
fn assert_bobs(fault: Option<Fault>) {
    let fault = fault.unwrap();
    assert_eq!((fault.verdict, fault.seat(), fault.ends_game), (Verdict::Foul, Some("bob"), true));
}

fn endings() -> [Decision; 2] {
    [Decision::Result { winner: None }, Decision::Forfeit { seat: "bob".to_owned() }]
}

#[test]
fn the_referee_ends_play_and_his_reveal_is_the_proof() {
    let (truth, lie) = (json!("left"), json!("right"));
    let mut circle = sealed(&Circle::open(SEATS), &truth, &[("bob", &lie), ("judge", &truth)]);
    circle.turn("alice", |turn| turn.seal("hers", "centre", None));
    for decision in endings() {
        let (after, fault) = proved(&circle, "judge", rule(decision));
        assert_bobs(fault);
        let secrets = after.game().secrets(&Viewer::default());
        let states: Vec<_> = secrets.iter().map(|it| (it.revealed.is_some(), it.waived)).collect();
        assert_eq!((after.game().has_ended(), states), (true, vec![(false, None), (true, None)]));
    }
    assert_bobs(proved(&circle, "judge", |turn| turn.reveal("plan")).1);
}

#[test]
fn a_box_that_does_not_open_or_fit_a_reveal_is_told_of_in_the_log() {
    let (truth, lie, deep) = (json!("left"), json!("right"), nested(31));
    let many = json!(vec![json!([]); 49_998]);
    let tries = [
        (&truth, &lie, "does not hold what was sealed"),
        (&deep, &deep, "nested too deeply"),
        (&many, &many, "too many objects"),
    ];
    for (value, boxed, why) in tries {
        let boxes = [("bob", value), ("alice", boxed), ("judge", boxed)];
        let circle = sealed(&Circle::open(SEATS), value, &boxes);
        let ends = endings().map(|decision| proved(&circle, "judge", rule(decision)));
        for (after, fault) in ends.into_iter().chain([proved(&circle, "alice", Turn::resign)]) {
            assert!(after.game().has_ended() && fault.is_none() && after.story().contains(why));
            assert_eq!(after.game().secrets(&Viewer::default())[0].waived, None);
        }
    }
}

#[test]
fn a_player_who_holds_a_foul_seal_can_resign_and_proves_it() {
    let (truth, lie) = (json!("left"), json!("right"));
    let circle = sealed(&Circle::open("bob alice"), &truth, &[("bob", &lie), ("alice", &truth)]);
    assert_bobs(proved(&circle, "alice", Turn::resign).1);
}

#[test]
fn a_false_deck_key_is_proved() {
    let (circle, lie) = (Circle::seated(scenario(), SEATS, DiceFrom::Opponent), json!("no key"));
    let mut seal = circle.seal_body("bob", "key", &lie, &[("bob", &lie), ("judge", &lie)], None);
    seal["deck"] = json!(true);
    let circle = circle.forge("bob", "seal", seal, "alice").unwrap();
    for decision in endings() {
        assert_bobs(proved(&circle, "judge", rule(decision)).1);
    }
}

#[test]
fn a_seal_with_no_room_for_a_share_does_not_stop_a_substitution() {
    let (circle, plan) = (Circle::open(SEATS), json!("left"));
    let seal = circle.seal_body("bob", "plan", &plan, &[("bob", &plan), ("judge", &plan)], None);
    let mut circle = circle.forge("bob", "seal", seal, "bob").unwrap();
    for _ in 0..254 {
        let card = key(&circle.last().to_string()).card();
        let share = json!({"seal": 3, "to": "bob", "card": card, "box": ""});
        let members = circle.members("bob", "share", share, "bob");
        circle.log = circle.log.extended(&members.sign(&key("bob")).0).unwrap();
    }
    circle.send("judge", None, rule(Decision::Substitute(substitute("bob", "dave"))));
    assert_eq!(circle.game().seat("bob").unwrap().card, Some(key("dave").card()));
}

fn slip(circle: &Circle, kind: &str, body: Value) -> Slip {
    Slip::sign([circle.game().id(), circle.log.head()], "bob", (kind, body), &key("bob"), NOW)
}

fn orders_of(circle: &Circle, value: &Value, holders: &[&str]) -> Value {
    let boxes: Vec<_> = holders.iter().map(|holder| (*holder, value)).collect();
    let mut seal = circle.seal_body("bob", "orders 1 (bob)", value, &boxes, None);
    seal["round"] = json!(1);
    seal
}

#[test]
fn a_slip_that_no_carry_could_hold_is_left_out() {
    for (value, is_carried) in
        [(nested(28), true), (nested(29), false), (json!(vec![json!([]); 49_996]), false)]
    {
        let mut circle = Circle::open("alice bob");
        circle.turn("alice", |turn| orders(turn, "alice"));
        circle = circle.forge("bob", "seal", orders_of(&circle, &value, &["bob"]), "bob").unwrap();
        let seal = circle.last();
        circle = circle.forge("bob", "close", json!({"round": 1}), "alice").unwrap();
        let line = slip(&circle, "reveal", reveal_body(seal, &value)).line();
        let slip = Slip::all_in(line.as_bytes()).remove(0).unwrap();
        assert_eq!(circle.log.check_slip(&slip).is_ok(), is_carried);
        assert_eq!(
            circle.carry("alice", std::slice::from_ref(&slip), pass).game().has_carried(&slip),
            is_carried
        );
    }
}

#[test]
fn orders_that_no_reveal_could_hold_do_not_keep_a_round_open() {
    let mut circle = together("judge:referee alice bob");
    let his = slip(&circle, "seal", orders_of(&circle, &nested(31), &["bob", "judge"]));
    circle.turn("alice", |turn| orders(turn, "alice"));
    circle.carry("judge", &[his], |turn| turn.close_round(""));
    circle.send("judge", None, rule(Decision::Note));
    let story = circle.story();
    assert!(story.contains("alice marches") && story.matches("nested too deeply").count() == 1);
    assert_eq!(circle.game().open_round(), 2);
}

#[test]
fn notes_and_orders_are_padded_to_a_kilobyte_and_then_by_doubling() {
    let sealing = |text: &str, is_orders: bool| {
        let mut circle = Circle::open("bob alice");
        circle.turn("bob", |turn| match is_orders {
            true => turn.simultaneous(text),
            false => turn.seal("plan", text, None),
        });
        assert_eq!(circle.game().secrets(&circle.viewer("bob"))[0].text.as_deref(), Some(text));
        circle.last_members().body["boxes"][0]["box"].as_str().unwrap().len()
    };
    // With its salt a value of 1 KiB takes five blocks of 256, and a box has 48 bytes more.
    let base64 = |blocks: usize| (blocks * 256 + 48).div_ceil(3) * 4;
    for is_orders in [false, true] {
        for text in ["pass".to_owned(), "x".repeat(1024), "\"\n\u{e9}".repeat(170)] {
            assert_eq!(sealing(&text, is_orders), base64(5));
        }
        assert_eq!(sealing(&"x".repeat(1025), is_orders), base64(9));
        assert_eq!(sealing(&"x".repeat(2049), is_orders), base64(17));
    }
    let unpadded = json!("as it was  ");
    let circle = sealed(&Circle::open("bob alice"), &unpadded, &[("bob", &unpadded)]);
    assert_eq!(circle.game().secrets(&circle.viewer("bob"))[0].text.as_deref(), unpadded.as_str());
}
