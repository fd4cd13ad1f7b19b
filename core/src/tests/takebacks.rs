//! No takeback is offered, accepted or ruled to a point from which play could not go on.

use serde_json::json;

use super::club::*;
use super::rulings::rule;
use crate::*;

fn seated(scenario: &str, seats: &str) -> Club {
    Club::seated(Scenario::shipped(scenario).unwrap(), seats, DiceFrom::Opponent)
}

/// Alice has held a legion back and not yet finished her set-up. Gives the `hold`.
fn legion_held() -> (Club, usize) {
    let mut club = seated("first-assault", "alice:romans bob:judeans judge:referee");
    club.bots_until(|club| club.next() == "alice");
    let hold = club.last() + 1;
    club.turn("alice", |turn| turn.order("hold X turn 2 north"));
    (club, hold)
}

/// Whether the seat to move can finish a turn.
fn can_go_on(club: &Club) -> bool {
    let (seat, mut turn) = (club.next(), club.begin(&club.next()));
    turn.play_at(Level::Easy)
        .and_then(|()| turn.sign(club.log.clone(), &key(&seat), None, NOW))
        .is_ok()
}

#[test]
fn a_takeback_into_a_half_given_order_is_refused_but_still_replays() {
    let (mut club, to) = legion_held();
    let (seat, other) = if club.next() == "bob" { ("bob", "alice") } else { ("alice", "bob") };
    let refusal = club.begin(seat).offer(Terms::Takeback { to }).unwrap_err();
    assert!(refusal.reason.contains("could not go on"), "{refusal}");
    assert!(refusal.advice.unwrap().to_string().contains(&format!("\"To {}\"", to - 1)));
    assert!(club.refusal("judge", rule(Decision::Takeback { to })).contains("could not go on"));

    // An earlier version would offer and accept it.
    let offer = club.last() + 1;
    club = club.forge(seat, "offer", json!({"what": "takeback", "to": to}), other).unwrap();
    assert!(club.refusal(other, accept).contains("could not go on"));
    club = club.forge(other, "accept", json!({"offer": offer}), "alice").unwrap();
    assert!(!can_go_on(&club));

    // From there a plain offer leads out.
    club.turn("alice", |turn| turn.offer(turn.last_turn()?)).turn("bob", accept);
    assert!(can_go_on(&club));
}

#[test]
fn play_goes_on_from_every_point_of_a_set_up_that_may_be_ruled() {
    let mut snow = seated("blood-on-the-snow", "bob:barbarians alice:romans judge:referee");
    snow.bots_until(|club| club.game().clock().unwrap().turn == 1);
    let (siege, hold) = legion_held();
    for (club, dead_ends) in [(snow, vec![]), (siege, vec![hold])] {
        let mut refused = Vec::new();
        for to in (0..=club.last()).filter(|&to| club.log.entries()[to].kind != "ask").skip(2) {
            match club.begin("judge").rule(Decision::Takeback { to }, "") {
                Ok(()) => {
                    let mut club = club.clone();
                    assert!(can_go_on(club.send("judge", None, rule(Decision::Takeback { to }))));
                }
                Err(_) => refused.push(to),
            }
        }
        assert_eq!(refused, dead_ends);
    }
}
