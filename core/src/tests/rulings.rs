//! The referee's powers, substitutes and races, at the open table.

use serde_json::json;

use super::circle::*;
use crate::*;

const SEATS: &str = "alice bob judge:referee";

pub fn substitute(seat: &str, person: &str) -> Substitute {
    Substitute { seat: seat.to_owned(), card: key(person).card(), display: None }
}

pub fn rule(decision: Decision) -> impl FnOnce(&mut Turn) -> Result<(), Refusal> {
    |turn| turn.rule(decision, "")
}

#[test]
fn a_note_out_of_turn_leaves_the_move_and_the_ask_alone() {
    let mut circle = Circle::open(SEATS);
    circle.foul("judge", "say", json!({"text": ""}), "alice", "alice's move");
    circle.foul(
        "judge",
        "ruling",
        json!({"what": "note", "text": ""}),
        "bob",
        "must pass to alice",
    );
    let mut undisturbed = circle.send("alice", None, roll("10d6")).clone();
    circle.foul(
        "judge",
        "ruling",
        json!({"what": "takeback", "to": 2, "text": ""}),
        "alice",
        "an ask is open",
    );
    circle.send("judge", None, rule(Decision::Note)).answer();
    let dice = |circle: &Circle| circle.log.entries()[circle.last()].body::<serde_json::Value>();
    assert_eq!(dice(&circle), dice(undisturbed.answer()));
}

#[test]
fn a_forfeit_ends_the_game_and_the_referee_reveals_or_waives_for_the_absent() {
    let mut circle = Circle::open(SEATS);
    circle.turn("alice", pass).turn("bob", |turn| {
        turn.seal("plan", "left hook", None)?;
        turn.seal("diary", "private", Some(vec![]))
    });
    circle.send("alice", None, roll("2d6")).send(
        "judge",
        None,
        rule(Decision::Forfeit { seat: "bob".to_owned() }),
    );
    assert!(circle.story().contains("left hook"));
    assert_eq!(
        (circle.game().outcome().unwrap().winner, circle.next()),
        (Some("alice".to_owned()), "bob".to_owned())
    );
    assert!(circle.game().remarks().contains(&Remark::VoidedAsk {
        at: 7,
        ask: 6,
        answerer: "bob".to_owned()
    }));
    circle.send("judge", None, |turn| turn.rule(turn.waiver("diary")?, ""));
    assert_eq!(circle.next(), "nobody");
    assert_eq!(circle.send("judge", None, rule(Decision::Note)).next(), "nobody");
}

#[test]
fn a_ruled_substitute_voids_the_ask_and_holds_what_the_referee_held() {
    let mut circle = Circle::open(SEATS);
    circle.turn("alice", pass).turn("bob", |turn| {
        turn.seal("plan", "left hook", None)?;
        turn.seal("diary", "private", Some(vec![]))
    });
    circle.send("alice", None, roll("2d6")).send(
        "judge",
        None,
        rule(Decision::Substitute(substitute("bob", "dave"))),
    );
    assert_eq!(circle.next(), "alice");
    assert!(matches!(circle.game().remarks()[1], Remark::VoidedAsk { ask: 6, .. }));
    circle.sitters.insert("bob".to_owned(), "dave".to_owned());
    let secrets = circle.game().secrets(&circle.viewer("bob"));
    assert_eq!((secrets[0].text.as_deref(), secrets[0].lost), (Some("left hook"), false));
    assert_eq!((secrets[1].text.as_deref(), secrets[1].lost), (None, true));

    circle.turn("alice", roll("2d6"));
    let by_old_key = circle.with(circle.members("bob", "resign", json!({}), "bob"), &key("bob"));
    assert_eq!(by_old_key.err().unwrap().verdict, Verdict::Altered);
    assert_eq!(circle.turn("bob", Turn::resign).send("judge", None, pass).next(), "nobody");
    assert_eq!(Log::verify(circle.log.text().as_bytes()).unwrap().head(), circle.log.head());
}

#[test]
fn players_agree_on_a_substitute_only_with_the_seats_own_consent() {
    for offerer in ["alice", "bob"] {
        let mut circle = Circle::open("alice bob");
        circle
            .turn("alice", pass)
            .send("bob", Some(offerer), |turn| turn.seal("plan", "left hook", None));
        circle.turn(offerer, |turn| turn.offer(Terms::Substitute(substitute("bob", "dave"))));
        assert_eq!(circle.game().seat("bob").unwrap().card, Some(key("bob").card()));
        circle.turn(&circle.next(), accept).sitters.insert("bob".to_owned(), "dave".to_owned());
        assert_eq!(
            circle.game().secrets(&circle.viewer("bob"))[0].text.as_deref(),
            Some("left hook")
        );
    }
    let circle = Circle::open(SEATS);
    assert!(
        circle
            .refusal("alice", |turn| turn.offer(Terms::Substitute(substitute("bob", "alice"))))
            .contains("already holds")
    );
    assert!(
        circle
            .refusal("alice", |turn| turn.offer(Terms::Substitute(substitute("judge", "dave"))))
            .contains("own ruling")
    );
}

#[test]
fn a_share_comes_from_a_holder_and_a_wrong_one_is_his_foul() {
    let value = json!("north");
    let circle = Circle::open("alice:rome bob:rome carol");
    let body =
        circle.seal_body("alice", "road", &value, &[("alice", &value), ("bob", &value)], None);
    let share = |to: &str| json!({"seal": 3, "to": to, "card": key("dave").card(), "box": "AAAA"});
    circle.forge("alice", "seal", body.clone(), "carol").unwrap().foul(
        "carol",
        "share",
        share("bob"),
        "carol",
        "only a holder",
    );
    let sealed = circle.forge("alice", "seal", body, "bob").unwrap();
    sealed.foul("bob", "share", share("carol"), "bob", "sealed for");
    let shared = sealed.forge("bob", "share", share("bob"), "alice").unwrap();
    let fault = shared.forge("alice", "reveal", reveal_body(3, &value), "bob").err().unwrap();
    assert_eq!((fault.seat(), fault.ends_game), (Some("bob"), true));
}

#[test]
fn a_race_keeps_the_branch_with_an_ask_or_a_reveal_and_lists_the_other() {
    let mut circle = Circle::open(SEATS);
    circle.send("alice", Some("alice"), |turn| turn.seal("plan", "left hook", None));
    let (mut asked, mut spoke, mut noted, mut revealed) =
        (circle.clone(), circle.clone(), circle.clone(), circle);
    asked.send("alice", None, roll("2d6"));
    spoke.send("alice", None, say("Advance."));
    noted.send("judge", None, rule(Decision::Note));
    revealed.send("judge", None, |turn| turn.reveal("plan"));
    let race = |a: &Circle, b: &Circle| match compare(&a.log, &b.log) {
        Relation::Raced(race) => race,
        other => panic!("{other:?}"),
    };
    assert!(
        race(&asked, &noted).keep_a
            && race(&spoke, &noted).keep_a
            && race(&revealed, &spoke).keep_a
    );
    assert!(matches!(compare(&noted.log, &revealed.log), Relation::Forked(_)));

    let Race { at: 4, settled: false, dropped, .. } = race(&asked, &revealed) else { panic!() };
    assert_eq!(
        (dropped.head, &dropped.holds[..]),
        (revealed.log.head(), &["reveal".to_owned()][..])
    );
    let referee = Player { dropped: Some(dropped.clone()), ..asked.player("judge") };
    let settling = Turn::begin(&asked.log, referee, Chance::new([0; 32])).unwrap();
    asked.log = settling.sign(asked.log.clone(), &key("judge"), None, NOW).unwrap();
    assert!(matches!(race(&revealed, &asked), Race { settled: true, keep_a: false, .. }));
    assert_eq!(asked.game().remarks(), [Remark::Dropped { at: 5, branch: dropped }]);
}
