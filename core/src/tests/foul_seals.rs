//! Seals and slips made to stop whoever has to carry, share or reveal them.

use serde_json::{Value, json};

use super::cards::scenario;
use super::club::*;
use super::rulings::{rule, substitute};
use super::slips::{orders, together};
use crate::*;

const SEATS: &str = "bob alice judge:referee";

type Steps = Result<(), Refusal>;

fn nested(depth: usize) -> Value {
    (0..depth).fold(json!("x"), |inner, _| json!([inner]))
}

fn sealed(club: &Club, value: &Value, boxes: &[(&str, &Value)]) -> Club {
    club.forge("bob", "seal", club.seal_body("bob", "plan", value, boxes, None), "alice").unwrap()
}

/// The sound log, and the verdict on it with the proof after it.
fn proved(
    club: &Club,
    seat: &str,
    steps: impl FnOnce(&mut Turn) -> Steps,
) -> (Club, Option<Fault>) {
    let mut turn = club.begin(seat);
    steps(&mut turn).unwrap();
    let (log, proof) = turn.sign_and_prove(club.log.clone(), &club.key(seat), None, NOW).unwrap();
    let fault = proof.map(|it| Log::verify((log.text() + &it.line).as_bytes()).err().unwrap());
    (Club { log, ..club.clone() }, fault)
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
    let mut club = sealed(&Club::open(SEATS), &truth, &[("bob", &lie), ("judge", &truth)]);
    club.turn("alice", |turn| turn.seal("hers", "centre", None));
    for decision in endings() {
        let (after, fault) = proved(&club, "judge", rule(decision));
        assert_bobs(fault);
        let secrets = after.game().secrets(&Viewer::default());
        let states: Vec<_> = secrets.iter().map(|it| (it.revealed.is_some(), it.waived)).collect();
        assert_eq!((after.game().has_ended(), states), (true, vec![(false, None), (true, None)]));
    }
    assert_bobs(proved(&club, "judge", |turn| turn.reveal("plan")).1);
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
        let club = sealed(&Club::open(SEATS), value, &boxes);
        let ends = endings().map(|decision| proved(&club, "judge", rule(decision)));
        for (after, fault) in ends.into_iter().chain([proved(&club, "alice", Turn::resign)]) {
            assert!(after.game().has_ended() && fault.is_none() && after.story().contains(why));
            assert_eq!(after.game().secrets(&Viewer::default())[0].waived, None);
        }
    }
}

#[test]
fn a_player_who_holds_a_foul_seal_can_resign_and_proves_it() {
    let (truth, lie) = (json!("left"), json!("right"));
    let club = sealed(&Club::open("bob alice"), &truth, &[("bob", &lie), ("alice", &truth)]);
    assert_bobs(proved(&club, "alice", Turn::resign).1);
}

#[test]
fn a_false_deck_key_is_proved() {
    let (club, lie) = (Club::seated(scenario(), SEATS, DiceFrom::Opponent), json!("no key"));
    let mut seal = club.seal_body("bob", "key", &lie, &[("bob", &lie), ("judge", &lie)], None);
    seal["deck"] = json!(true);
    let club = club.forge("bob", "seal", seal, "alice").unwrap();
    for decision in endings() {
        assert_bobs(proved(&club, "judge", rule(decision)).1);
    }
}

#[test]
fn a_seal_with_no_room_for_a_share_does_not_stop_a_substitution() {
    let (club, plan) = (Club::open(SEATS), json!("left"));
    let seal = club.seal_body("bob", "plan", &plan, &[("bob", &plan), ("judge", &plan)], None);
    let mut club = club.forge("bob", "seal", seal, "bob").unwrap();
    for _ in 0..254 {
        let card = key(&club.last().to_string()).card();
        let share = json!({"seal": 3, "to": "bob", "card": card, "box": ""});
        let members = club.members("bob", "share", share, "bob");
        club.log = club.log.extended(&members.sign(&key("bob")).0).unwrap();
    }
    club.send("judge", None, rule(Decision::Substitute(substitute("bob", "dave"))));
    assert_eq!(club.game().seat("bob").unwrap().card, Some(key("dave").card()));
}

fn slip(club: &Club, kind: &str, body: Value) -> Slip {
    Slip::sign([club.game().id(), club.log.head()], "bob", (kind, body), &key("bob"), NOW)
}

fn orders_of(club: &Club, value: &Value, holders: &[&str]) -> Value {
    let boxes: Vec<_> = holders.iter().map(|holder| (*holder, value)).collect();
    let mut seal = club.seal_body("bob", "orders 1 (bob)", value, &boxes, None);
    seal["round"] = json!(1);
    seal
}

#[test]
fn a_slip_that_no_carry_could_hold_is_left_out() {
    for (value, is_carried) in
        [(nested(28), true), (nested(29), false), (json!(vec![json!([]); 49_996]), false)]
    {
        let mut club = Club::open("alice bob");
        club.turn("alice", |turn| orders(turn, "alice"));
        club = club.forge("bob", "seal", orders_of(&club, &value, &["bob"]), "bob").unwrap();
        let seal = club.last();
        club = club.forge("bob", "close", json!({"round": 1}), "alice").unwrap();
        let line = slip(&club, "reveal", reveal_body(seal, &value)).line();
        let slip = Slip::all_in(line.as_bytes()).remove(0).unwrap();
        assert_eq!(club.log.check_slip(&slip).is_ok(), is_carried);
        assert_eq!(
            club.carry("alice", &[slip.clone()], pass).game().has_carried(&slip),
            is_carried
        );
    }
}

#[test]
fn orders_that_no_reveal_could_hold_do_not_keep_a_round_open() {
    let mut club = together("judge:referee alice bob");
    let his = slip(&club, "seal", orders_of(&club, &nested(31), &["bob", "judge"]));
    club.turn("alice", |turn| orders(turn, "alice"));
    club.carry("judge", &[his], |turn| turn.close_round(""));
    club.send("judge", None, rule(Decision::Note));
    let story = club.story();
    assert!(story.contains("alice marches") && story.matches("nested too deeply").count() == 1);
    assert_eq!(club.game().open_round(), 2);
}

#[test]
fn notes_and_orders_are_padded_to_a_kilobyte_and_then_by_doubling() {
    let sealing = |text: &str, is_orders: bool| {
        let mut club = Club::open("bob alice");
        club.turn("bob", |turn| match is_orders {
            true => turn.simultaneous(text),
            false => turn.seal("plan", text, None),
        });
        assert_eq!(club.game().secrets(&club.viewer("bob"))[0].text.as_deref(), Some(text));
        club.last_members().body["boxes"][0]["box"].as_str().unwrap().len()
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
    let club = sealed(&Club::open("bob alice"), &unpadded, &[("bob", &unpadded)]);
    assert_eq!(club.game().secrets(&club.viewer("bob"))[0].text.as_deref(), unpadded.as_str());
}
