//! Slips, rounds of simultaneous orders, and the rulings that get a game past a silent player.

use serde_json::json;

use super::circle::*;
use super::rulings::{rule, substitute};
use crate::*;

pub fn invited(seats: &str) -> Circle {
    Circle::invite_so(Scenario::bare(), seats, |it| it.together = true)
}

fn all(
    circle: &Circle,
    seats: &str,
    steps: impl Fn(&mut Turn, &str) -> Result<(), Refusal>,
) -> Vec<Slip> {
    seats.split(' ').flat_map(|seat| circle.slips(seat, &[], |turn| steps(turn, seat))).collect()
}

pub fn together(seats: &str) -> Circle {
    let mut circle = invited(seats);
    let others: Vec<_> = circle.game().seats()[1..].iter().map(|seat| seat.name.clone()).collect();
    let slips = all(&circle, &others.join(" "), |_, _| Ok(()));
    circle.carry(&circle.next(), &slips, pass).clone()
}

pub fn orders(turn: &mut Turn, seat: &str) -> Result<(), Refusal> {
    turn.simultaneous(&format!("{seat} marches"))
}

fn forfeit(seat: &str) -> impl FnOnce(&mut Turn) -> Result<(), Refusal> {
    rule(Decision::Forfeit { seat: seat.to_owned() })
}

#[test]
fn seats_join_in_any_order_and_the_creator_then_moves_first() {
    let mut circle = invited("alice bob carol dave");
    let slips = all(&circle, "dave carol bob", |_, _| Ok(()));
    circle.foul("alice", "resign", json!({}), "alice", "wait for the others");
    assert_eq!(circle.carry("alice", &slips[..1], pass).game().awaited(), Awaited::Join);
    assert_eq!(circle.carry("alice", &slips, pass).next(), "alice");
    assert_eq!((circle.last(), circle.game().awaited()), (3, Awaited::Turn { prompt: None }));
}

#[test]
fn enforced_rules_say_who_moves_after_the_last_join() {
    let (snow, seats) =
        (|| Scenario::shipped("blood-on-the-snow").unwrap(), "judge:referee a b c d");
    let mut circle = Circle::invite_so(snow(), seats, |it| it.together = true);
    let slips = all(&circle, "d c b a", |_, _| Ok(()));
    let mut in_order = Circle::invite(snow(), seats, DiceFrom::Opponent);
    in_order.turn("a", pass).turn("b", pass).turn("c", pass);
    assert_eq!(
        circle.carry("judge", &slips, pass).game().next(),
        in_order.begin("d").game().next()
    );
}

#[test]
fn a_bad_slip_is_the_carriers_foul() {
    let mut circle = together("alice bob carol");
    let (start, other) = (circle.last(), together("alice bob dave"));
    circle.send("alice", Some("alice"), say("Orders, please."));
    let slip = all(&circle, "bob", orders).remove(0);
    let refuse = |circle: &Circle, slip: &Slip, words| {
        circle.foul("alice", "carry", json!({"slip": slip}), "alice", words)
    };
    refuse(&circle, &all(&other, "bob", orders)[0], "another game");
    refuse(&circle, &Slip { by: "carol".to_owned(), ..slip.clone() }, "not signed");
    let resigns = Slip::sign(
        [circle.game().id(), circle.log.head()],
        "bob",
        ("resign", json!({})),
        &key("bob"),
        0,
    );
    refuse(&circle, &resigns, "not one that the game can take");
    let mut branch = circle.clone();
    refuse(
        &circle,
        &all(branch.send("alice", Some("alice"), say("?")), "bob", orders)[0],
        "this log lacks",
    );
    refuse(
        &circle.forge("alice", "carry", json!({"slip": slip}), "alice").unwrap(),
        &slip,
        "carried already",
    );
    circle.clone().send("alice", None, roll("d6")).foul(
        "bob",
        "carry",
        json!({"slip": slip}),
        "bob",
        "owes dice",
    );
    circle
        .turn("alice", |turn| turn.offer(Terms::Takeback { to: start }))
        .turn("bob", accept)
        .turn("carol", accept);
    refuse(&circle, &slip, "taken back");
}

#[test]
fn a_round_takes_two_exchanges_and_nobody_reveals_before_it_closes() {
    let mut circle = together("alice bob carol dave");
    let sealed = all(&circle, "bob carol dave", orders);
    let mut early = circle.clone();
    early.carry("alice", &sealed[..2], |turn| orders(turn, "alice"));
    early.foul("alice", "close", json!({"round": 1}), "alice", "lacks the orders of dave");
    let opening = early.viewer("alice").openings.remove(&early.last()).unwrap();
    let reveal = json!({"seal": early.last(), "salt": opening.salt, "value": opening.value});
    early.foul("alice", "reveal", reveal, "alice", "not closed");

    assert_eq!(circle.carry("alice", &sealed, |turn| orders(turn, "alice")).next(), "alice");
    assert!(circle.story().contains("alice marches") && !circle.story().contains("bob marches"));
    let revealed = all(&circle, "dave bob carol", |_, _| Ok(()));
    let story = circle.carry("alice", &revealed, pass).story();
    assert!(["bob", "carol", "dave"].iter().all(|seat| story.contains(&format!("{seat} marches"))));
    assert_eq!((circle.next(), circle.game().open_round()), ("bob".to_owned(), 2));

    circle.turn("bob", |turn| turn.offer(Terms::Takeback { to: 3 }));
    circle.turn("carol", accept).turn("dave", accept).turn("alice", accept);
    let again = all(&together("alice bob carol dave"), "bob", |turn, _| turn.simultaneous("other"));
    circle.foul("alice", "carry", json!({"slip": again[0]}), "alice", "round 1 is closed");
}

#[test]
fn a_referee_takes_the_latest_orders_passes_the_absent_and_reveals_all() {
    let mut circle = together("judge:referee alice bob carol");
    let mut slips = all(&circle, "bob", orders);
    slips.extend(circle.slips("bob", &slips, |turn| turn.simultaneous("bob stays")));
    let story = circle.carry("judge", &slips, |turn| turn.close_round("")).story();
    assert!(story.contains("bob stays") && !story.contains("bob marches"), "{story}");
    let passed = |seat: &str, round| {
        circle.game().remarks().iter().any(|it| matches!(it, Remark::Pass { seat: who, round: when, .. } if who == seat && *when == round))
    };
    assert!(passed("alice", Some(1)) && passed("alice", None) && passed("carol", Some(1)));
    assert_eq!(circle.next(), "judge");
    let late = json!({"what": "pass", "seat": "bob", "round": 1, "text": ""});
    circle.foul("judge", "ruling", late, "judge", "round 1 is closed");

    let slips = all(&circle, "alice bob carol", orders);
    assert!(
        circle
            .carry("judge", &slips, |turn| turn.close_round(""))
            .story()
            .contains("carol marches")
    );
}

#[test]
fn a_pass_moves_the_game_on_but_never_past_an_ask() {
    let pass_of = |seat| json!({"what": "pass", "seat": seat, "text": ""});
    let mut circle = Circle::open("alice bob carol judge:referee");
    circle.foul("judge", "ruling", pass_of("bob"), "carol", "no move or orders");
    circle.foul("judge", "ruling", pass_of("alice"), "alice", "must pass to");
    assert_eq!(
        circle.send("judge", None, |turn| turn.rule(turn.passing("alice")?, "")).next(),
        "bob"
    );
    circle.send("bob", None, roll("d6")).foul(
        "judge",
        "ruling",
        pass_of("carol"),
        "alice",
        "an ask is open",
    );
    circle.send("judge", None, rule(Decision::Result { winner: Some("bob".to_owned()) }));
    assert_eq!(
        (circle.game().outcome().unwrap().winner.unwrap(), circle.next()),
        ("bob".to_owned(), "nobody".to_owned())
    );
    assert!(matches!(circle.game().remarks()[1], Remark::VoidedAsk { .. }));
}

#[test]
fn a_no_show_can_be_forfeited_or_replaced() {
    // The referee is last in the order of joining, and joins early in order to rule.
    let circle =
        Circle::invite(Scenario::bare(), "alice bob carol judge:referee", DiceFrom::Opponent);
    let mut forfeited = circle.clone();
    assert_eq!(forfeited.carry("judge", &[], forfeit("bob")).next(), "carol");
    assert!(forfeited.turn("carol", roll("d6")).game().seat("bob").unwrap().forfeited);

    let mut replaced = circle.clone();
    replaced.carry("judge", &[], rule(Decision::Substitute(substitute("bob", "dave"))));
    assert!(replaced.forge("bob", "join", json!({"card": key("bob").card()}), "carol").is_err());
    replaced.sitters.insert("bob".to_owned(), "dave".to_owned());
    assert_eq!(replaced.turn("bob", pass).next(), "carol");

    let mut round = invited("judge:referee alice bob");
    let slips = all(&round, "alice", |_, _| Ok(()));
    assert_eq!(
        round.carry("judge", &slips, forfeit("bob")).game().outcome().unwrap().text,
        "A win for alice, by forfeit."
    );
    assert_eq!(round.next(), "nobody");
}

#[test]
fn in_a_race_a_close_counts_as_a_reveal() {
    let mut circle = Circle::open("alice bob judge:referee");
    let mut ruled = circle.turn("alice", |turn| orders(turn, "alice")).clone();
    ruled.send("judge", None, rule(Decision::Note));
    let (closed, _) = circle.turn("bob", |turn| orders(turn, "bob")).before_last("reveal");
    assert_eq!(closed.log.dropped_from(ruled.last()).holds, ["reveal"]);
}
