//! No takeback is offered, accepted or ruled to a point from which play could not go on.

use serde_json::json;

use super::circle::*;
use super::rulings::rule;
use crate::*;

fn seated(scenario: &str, seats: &str) -> Circle {
    Circle::seated(Scenario::shipped(scenario).unwrap(), seats, DiceFrom::Opponent)
}

/// Alice has held a legion back and not yet finished her set-up. Gives the `hold`.
fn legion_held() -> (Circle, usize) {
    let mut circle = seated("first-assault", "alice:romans bob:judeans judge:referee");
    circle.bots_until(|circle| circle.next() == "alice");
    let hold = circle.last() + 1;
    circle.turn("alice", |turn| turn.order("hold X turn 2 north"));
    (circle, hold)
}

/// Whether the seat to move can finish a turn.
fn can_go_on(circle: &Circle) -> bool {
    let (seat, mut turn) = (circle.next(), circle.begin(&circle.next()));
    turn.play_at(Level::Easy)
        .and_then(|()| turn.sign(circle.log.clone(), &key(&seat), None, NOW))
        .is_ok()
}

#[test]
fn a_takeback_into_a_half_given_order_is_refused_but_still_replays() {
    let (mut circle, to) = legion_held();
    let (seat, other) = if circle.next() == "bob" { ("bob", "alice") } else { ("alice", "bob") };
    let refusal = circle.begin(seat).offer(Terms::Takeback { to }).unwrap_err();
    assert!(refusal.reason.contains("could not go on"), "{refusal}");
    assert!(refusal.advice.unwrap().to_string().contains(&format!("\"To {}\"", to - 1)));
    assert!(circle.refusal("judge", rule(Decision::Takeback { to })).contains("could not go on"));

    // An earlier version would offer and accept it.
    let offer = circle.last() + 1;
    circle = circle.forge(seat, "offer", json!({"what": "takeback", "to": to}), other).unwrap();
    assert!(circle.refusal(other, accept).contains("could not go on"));
    circle = circle.forge(other, "accept", json!({"offer": offer}), "alice").unwrap();
    assert!(!can_go_on(&circle));

    // From there a plain offer leads out.
    circle.turn("alice", |turn| turn.offer(turn.last_turn()?)).turn("bob", accept);
    assert!(can_go_on(&circle));
}

#[test]
fn play_goes_on_from_every_point_of_a_set_up_that_may_be_ruled() {
    let mut snow = seated("blood-on-the-snow", "bob:barbarians alice:romans judge:referee");
    snow.bots_until(|circle| circle.game().clock().unwrap().turn == 1);
    let (siege, hold) = legion_held();
    for (circle, dead_ends) in [(snow, vec![]), (siege, vec![hold])] {
        let mut refused = Vec::new();
        for to in
            (0..=circle.last()).filter(|&to| circle.log.entries()[to].kind != Kind::Ask).skip(2)
        {
            match circle.begin("judge").rule(Decision::Takeback { to }, "") {
                Ok(()) => {
                    let mut circle = circle.clone();
                    assert!(can_go_on(circle.send("judge", None, rule(Decision::Takeback { to }))));
                }
                Err(_) => refused.push(to),
            }
        }
        assert_eq!(refused, dead_ends);
    }
}
