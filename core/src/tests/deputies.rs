//! A deputy answers for dice, and can neither choose them nor get its player blamed.

use serde_json::json;

use super::circle::*;
use super::rulings::{rule, substitute};
use crate::crypto::faces;
use crate::format::event::Members;
use crate::*;

pub fn deputy_of(seat: &str) -> Deputy {
    Deputy::generate(&key(seat), &mut Chance::new([4; 32]))
}

pub fn appoint(seat: &str) -> impl FnOnce(&mut Turn) -> Result<(), Refusal> {
    move |turn| turn.appoint(Some(deputy_of(seat).card()))
}

/// Alice has asked, and Bob's deputy has yet to answer.
pub fn asked(seats: &str) -> Circle {
    let mut circle = Circle::invite(Scenario::bare(), seats, DiceFrom::Opponent);
    circle.turn("bob", appoint("bob"));
    circle.joined().send("alice", Some("alice"), roll("3d6")).clone()
}

pub fn by_deputy(circle: &Circle, members: Members) -> String {
    let id = members.deputy_id().unwrap();
    circle.log.text() + &members.sign_id(id, &deputy_of("bob").key()).0 + "\n"
}

#[test]
fn the_player_and_his_deputy_write_the_same_answer() {
    let mut circle = asked("alice bob");
    assert!(
        circle.log.deputy_owes_dice(&deputy_of("bob"))
            && !circle.log.deputy_owes_dice(&deputy_of("alice"))
    );
    assert!(circle.log.clone().answer_as_deputy(&deputy_of("alice")).is_err());
    let answered = circle.log.clone().answer_as_deputy(&deputy_of("bob")).unwrap();
    assert_eq!(answered.text(), circle.answer().log.text());
    assert_eq!((circle.game().rolls(), circle.next()), (1, "alice".to_owned()));
    let told =
        Replay::default().telling_from(0).read(circle.turn("alice", pass).log.text().as_bytes());
    assert_eq!(explain(&told.unwrap(), 3).unwrap().answerer, "bob");
}

#[test]
fn a_second_answer_by_the_card_is_the_players_foul() {
    let circle = asked("alice bob");
    let proof = faces::prove(&key("bob"), circle.log.head());
    let seed = faces::seed(&key("bob").card(), circle.log.head(), &proof).unwrap();
    let rolls =
        json!([{"for": "3d6", "count": 3, "sides": 6, "faces": faces::faces(seed, 0, 3, 6)}]);
    circle.foul("bob", "dice", json!({"proof": proof, "rolls": rolls}), "alice", "has a deputy");
}

#[test]
fn nothing_that_a_deputy_signs_names_its_player() {
    let circle = asked("alice bob");
    let mut answered = circle.clone();
    let right = answered.answer().last_members();
    let bends: [fn(&mut Members); 4] = [
        |it| it.body["rolls"][0]["faces"] = json!([7, 7, 7]),
        |it| it.at = "2030-01-01T00:00:00Z".to_owned(),
        |it| it.next = Some("bob".to_owned()),
        |it| it.body["proof"] = format!("{:0<160.64}", it.body["proof"].as_str().unwrap()).into(),
    ];
    let mut files = Vec::from(bends.map(|bend| {
        let mut members = right.clone();
        bend(&mut members);
        by_deputy(&circle, members)
    }));
    files.push(by_deputy(&answered, answered.members("bob", "dice", right.body, "alice")));
    answered.turn("alice", pass);
    let resign = answered.members("bob", "resign", json!({}), "nobody");
    files.push(answered.log.text() + &resign.sign(&deputy_of("bob").key()).0);
    for file in files {
        let fault = Log::verify(file.as_bytes()).err().unwrap();
        assert_eq!((fault.verdict, fault.seat()), (Verdict::Altered, None), "{fault}");
    }
}

#[test]
fn an_appointment_ends_in_a_turn_or_with_a_substitute() {
    let mut circle = asked("alice bob judge:referee");
    circle.foul("bob", "deputy", json!({"deputy": null}), "bob", "owes dice");
    let mut replaced = circle.answer().clone();
    circle.turn("alice", pass).turn("bob", |turn| turn.appoint(None)).turn("alice", roll("d6"));
    assert!(!circle.log.entries()[circle.last()].by_deputy);
    replaced.send("judge", None, rule(Decision::Substitute(substitute("bob", "dave"))));
    assert_eq!(replaced.game().seat("bob").unwrap().deputy(), None);
    let mut own = json!(deputy_of("bob").card());
    own["sign"] = json!(key("alice").card().sign);
    circle.foul("bob", "deputy", json!({"deputy": own}), "bob", "a seat's own key");
}

#[test]
fn a_referee_who_crosses_his_own_deputy_has_only_raced() {
    let mut circle = Circle::invite_so(Scenario::bare(), "judge:referee alice bob", |it| {
        (it.dice, it.deputy) = (Some(DiceFrom::Referee), true)
    })
    .joined();
    let mut ruled = circle.send("alice", None, roll("d6")).clone();
    ruled
        .forge("judge", "ruling", json!({"what": "note", "text": ""}), "judge")
        .unwrap()
        .clone_into(&mut ruled);
    let relation = compare(&circle.answer().log, &ruled.log);
    assert!(matches!(relation, Relation::Raced(Race { keep_a: true, .. })), "{relation:?}");
}

#[test]
fn format_1_has_none_of_what_came_later() {
    let circle = Circle::invite_so(Scenario::bare(), "alice bob judge:referee", |_| {})
        .in_format_1()
        .unwrap()
        .joined();
    circle.foul("alice", "deputy", json!({"deputy": deputy_of("alice").card()}), "bob", "format 1");
    circle.foul("alice", "close", json!({"round": 1}), "bob", "format 1");
    circle.foul("judge", "ruling", json!({"what": "result", "text": ""}), "nobody", "format 1");
    let file = circle.log.text() + "{\"pbem_slip\":{}}\n";
    assert_eq!(Log::verify(file.as_bytes()).err().unwrap().verdict, Verdict::Unreadable);
}
