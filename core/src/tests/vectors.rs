//! The games behind `tests/fixtures/vectors-2/`, and what must hold for any change to them.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::cards::{deal, dealt, does, false_shuffles, play, scenario};
use super::circle::*;
use super::deputies::{appoint, asked, by_deputy};
use super::properties::{any_json, pointers, seeded};
use super::rulings::rule;
use super::slips::{orders, together};
use crate::crypto::faces;
use crate::format::event::Members;
use crate::*;

/// A finished game with every kind and member that format 2 adds.
static EVENTFUL: LazyLock<Circle> = LazyLock::new(|| {
    let seats = "alice bob carol dave judge:referee";
    let mut circle =
        Circle::invite_so(scenario(), seats, |it| (it.together, it.deputy) = (true, true));
    let joins =
        [circle.slips("carol", &[], pass), circle.slips("bob", &[], appoint("bob"))].concat();
    circle.carry("alice", &joins, pass).carry(
        "judge",
        &[],
        rule(Decision::Forfeit { seat: "dave".to_owned() }),
    );
    circle.turn("alice", does(json!([deal(3, "alice"), deal(2, "bob"), deal(2, "carol")])));
    circle.turn("bob", pass).turn("carol", pass);
    let unlocks = circle.slips("bob", &[], pass);
    let to = circle.carry("alice", &unlocks, pass).last();
    circle.turn("bob", does(json!([deal(1, "bob")]))).send(
        "judge",
        None,
        rule(Decision::Takeback { to }),
    );
    circle.turn("bob", pass).turn("carol", pass);
    let hers = circle.hand("alice");
    let give = json!({"what": "give", "card": hers[1], "to": "carol"});
    circle.turn(
        "alice",
        does(json!([play(&hers[0]), give, {"what": "take-at-random", "from": "bob"}])),
    );
    circle.turn("bob", does(json!([{"what": "unlock"}, {"what": "shuffle", "pile": "main", "with": ["discard"], "cards": ["X"]}])));
    let mut slips = circle.slips("bob", &[], |turn| orders(turn, "bob"));
    slips.extend(circle.slips("bob", &slips, |turn| turn.simultaneous("bob stays")));
    circle
        .carry("judge", &slips, |turn| turn.close_round(""))
        .turn("alice", |turn| turn.appoint(None));
    circle
        .turn("bob", Turn::resign)
        .turn("carol", |turn| turn.offer(Terms::Draw))
        .turn("alice", accept);
    while circle.game().next().is_some() {
        circle.turn(&circle.next(), pass);
    }
    circle
});

fn signed(circle: &Circle, by: &str, kind: &str, body: Value, next: &str) -> String {
    circle.log.text() + &circle.members(by, kind, body, next).sign(&key(by)).0 + "\n"
}

fn vectors() -> Vec<(&'static str, String)> {
    let (shuffling, [stacked, doubled]) = false_shuffles();
    let mut drawing = dealt("alice bob");
    let (unowed, hand) = (drawing.unlock_of_top("alice", "main"), drawing.clone());
    let card = drawing.unlock_of_top("bob", "main")["card"].clone();
    let mut wrong =
        drawing.turn("alice", does(json!([deal(1, "alice")]))).unlock_of_top("bob", "main");
    wrong["card"] = card;

    let lie = unowed["proof"].clone();
    let mut seal = hand.seal_body("alice", "card", &lie, &[("alice", &lie), ("bob", &lie)], None);
    seal["card"] = hand.unlock_of_top("alice", "@alice")["card"].clone();
    let lied = hand.forge("alice", "seal", seal, "bob").unwrap();

    let mut round = together("alice bob carol");
    let slips =
        ["bob", "carol"].map(|seat| round.slips(seat, &[], |turn| orders(turn, seat))).concat();
    let carried = round.forge("alice", "carry", json!({"slip": slips[0]}), "alice").unwrap();
    round.carry("alice", &slips, |turn| orders(turn, "alice"));
    let reveals = ["bob", "carol"].map(|seat| round.slips(seat, &[], pass).remove(0));
    round.carry("alice", &reveals[..1], pass);

    let ask = asked("alice bob");
    let mut answered = ask.clone();
    let answer = answered.answer().last_members();
    let proof = faces::prove(&key("bob"), ask.log.head());
    let seed = faces::seed(&key("bob").card(), ask.log.head(), &proof).unwrap();
    let rolls =
        json!([{"for": "3d6", "count": 3, "sides": 6, "faces": faces::faces(seed, 0, 3, 6)}]);
    let again = answered.members("bob", "dice", answer.body.clone(), "alice");
    vec![
        ("sound-every-kind", EVENTFUL.log.text()),
        ("sound-slip-after-the-log", round.log.text() + &reveals[1].line()),
        ("sound-deputy", answered.log.text()),
        ("foul-deck-stacked", signed(&shuffling, "alice", "shuffle", stacked, "bob")),
        ("foul-card-doubled", signed(&shuffling, "alice", "shuffle", doubled, "bob")),
        (
            "foul-false-unlock",
            signed(&drawing, "bob", "unlock", json!({"unlocks": [wrong]}), "alice"),
        ),
        (
            "foul-unlock-not-owed",
            signed(&hand, "alice", "unlock", json!({"unlocks": [unowed]}), "bob"),
        ),
        (
            "foul-false-unlock-sealed",
            signed(&lied, "bob", "reveal", reveal_body(lied.last(), &lie), "alice"),
        ),
        (
            "foul-slip-replayed",
            signed(&carried, "alice", "carry", json!({"slip": slips[0]}), "alice"),
        ),
        (
            "foul-round-closed-early",
            signed(&carried, "alice", "close", json!({"round": 1}), "alice"),
        ),
        (
            "foul-second-answer-by-card",
            signed(&ask, "bob", "dice", json!({"proof": proof, "rolls": rolls}), "alice"),
        ),
        ("altered-second-answer-by-deputy", by_deputy(&answered, again)),
        (
            "altered-deputy-misdated",
            by_deputy(&ask, Members { at: "2030-01-01T00:00:00Z".to_owned(), ..answer }),
        ),
    ]
}

/// A vector that is there is never made again. A new one's verdict goes in `expected.json` by hand.
#[test]
fn each_game_played_afresh_gets_its_vectors_verdict() {
    let expected = include_str!("../../../tests/fixtures/vectors-2/expected.json");
    let expected: Value = serde_json::from_str(expected).unwrap();
    for (name, log) in vectors() {
        let fault = judge(log.as_bytes(), Replay::default()).err();
        let verdict = fault.as_ref().map_or(Verdict::Sound, |fault| fault.verdict);
        let by = fault.as_ref().and_then(Fault::seat);
        let vector = &expected[format!("{name}.pbem")];
        assert_eq!(json!([verdict, by]), json!([vector["verdict"], vector["by"]]), "{name}");
    }
}

/// The log just before each event but the first.
static MOMENTS: LazyLock<Vec<Log>> = LazyLock::new(|| {
    let entries = EVENTFUL.log.entries();
    let next = |log: &Log| {
        let line = entries[..entries.len() - 1].get(log.entries().len())?.line.as_bytes();
        Replay::default().extend(log.clone(), &mut [line].into_iter()).ok()
    };
    std::iter::successors(Log::verify(entries[0].line.as_bytes()).ok(), next).collect()
});

#[test]
fn a_snapshot_at_any_event_plays_on_alike() {
    for pair in MOMENTS.windows(2) {
        let resumed =
            Log::from_snapshot(pair[0].text().as_bytes(), "", &pair[0].snapshot("", 0)).unwrap();
        let next = resumed.verify_copy(pair[1].text().as_bytes()).unwrap();
        assert!(next.snapshot("", usize::MAX) == pair[1].snapshot("", usize::MAX));
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_bent_event_or_slip_is_its_signers_foul_or_plays_on(seq: Index, place: Index, value in any_json()) {
        let log = seq.get(&MOMENTS);
        let mut members: Members = serde_json::from_str(&EVENTFUL.log.entries()[log.entries().len()].line).unwrap();
        let places = pointers(&members.body);
        *members.body.pointer_mut(place.get::<String>(&places)).unwrap() = value;
        if let Ok(slip) = serde_json::from_value::<Slip>(members.body["slip"].clone()) {
            let again = Slip::sign([slip.game, slip.on], &slip.by, (&slip.kind, slip.body), &key(&slip.by), 0);
            members.body["slip"] = json!(again);
        }
        let (by, is_open) = (members.by.clone(), members.kind == "join");
        match log.verify_copy((log.text() + &members.sign(&key(&by)).0).as_bytes()) {
            Ok(log) => _ = (log.game().cards(&log.game().viewer(&by, Some(&key(&by)))), log.game().card_records()),
            Err(fault) => prop_assert_eq!((fault.at, fault.seat()), (Some(log.entries().len()), (!is_open).then_some(&*by))),
        }
    }
}
