//! Resigning, draws, ends and takebacks.

use serde_json::json;

use super::circle::*;
use crate::*;

fn winner(circle: &Circle) -> Option<Option<String>> {
    circle.game().outcome().map(|outcome| outcome.winner)
}

#[test]
fn a_side_loses_with_its_last_seat() {
    let mut circle = Circle::open("alice:rome bob:tribes carol:rome");
    circle.turn("alice", |turn| turn.seal("plan", "left hook", None).and_then(|()| turn.resign()));
    assert_eq!((winner(&circle), circle.next()), (None, "bob".to_owned()));
    assert!(circle.story().contains("carol takes over") && !circle.story().contains("left hook"));
    circle.foul("bob", "say", json!({"text": ""}), "alice", "must pass to");
    circle.turn("bob", pass).turn("carol", Turn::resign);
    assert_eq!(
        (winner(&circle), circle.next()),
        (Some(Some("tribes".to_owned())), "nobody".to_owned())
    );
}

#[test]
fn an_offer_visits_every_other_player_and_needs_them_all() {
    let mut circle = Circle::open("alice judge:referee bob carol");
    circle.turn("alice", |turn| turn.offer(Terms::Draw));
    circle.foul("bob", "accept", json!({"offer": 4}), "alice", "must pass to carol");
    circle.foul("bob", "resign", json!({}), "carol", "accept or decline");
    circle.turn("bob", accept);
    let mut declined = circle.clone();
    declined.turn("carol", |turn| turn.reply(false));
    assert_eq!((winner(&declined), declined.next()), (None, "bob".to_owned()));
    assert_eq!(winner(circle.turn("carol", accept)), Some(None));
}

#[test]
fn declining_and_playing_on_is_one_mail() {
    let mut circle = Circle::open("alice bob");
    circle.turn("alice", |turn| turn.offer(Terms::Draw));
    circle.send("bob", None, |turn| turn.reply(false).and_then(|()| roll("d6")(turn)));
    assert!(circle.log.owes_dice("alice"));
}

#[test]
fn an_end_at_the_open_table_names_a_playing_side() {
    let mut circle = Circle::open("alice:rome bob");
    for winner in [None, Some("alice".to_owned())] {
        assert!(
            circle
                .refusal("alice", |turn| turn.offer(Terms::End { winner }))
                .contains("names the side")
        );
    }
    circle
        .turn("alice", |turn| turn.offer(Terms::End { winner: Some("rome".to_owned()) }))
        .turn("bob", accept);
    assert_eq!(winner(&circle), Some(Some("rome".to_owned())));
}

#[test]
fn a_takeback_rewinds_the_cup_and_leaves_reveals_public() {
    let scenario = Scenario::parse("[cups.bag]\nchits = ['a', 'b', 'c']").unwrap();
    let mut circle = Circle::seated(scenario, "alice bob", DiceFrom::Opponent);
    let left = |circle: &Circle| circle.game().describe(&Viewer::default())[0].lines[0].clone();
    circle.turn("alice", |turn| turn.seal("plan", "left hook", None)).turn("bob", pass);
    circle
        .turn("alice", |turn| turn.reveal("plan").and_then(|()| roll("2 x bag")(turn)))
        .turn("bob", pass);
    assert!(left(&circle).starts_with("bag, 1 left"));
    // Events 4 to 7 are the reveal, the ask, the dice and Bob's pass.
    assert_eq!(circle.begin("alice").last_turn(), Ok(Terms::Takeback { to: 3 }));
    assert!(
        circle
            .refusal("alice", |turn| turn.offer(Terms::Takeback { to: 5 }))
            .contains("cannot return")
    );
    circle.turn("alice", |turn| turn.offer(Terms::Takeback { to: 3 })).turn("bob", accept);
    assert_eq!(
        (left(&circle), circle.next()),
        ("bag, 3 left: a, b and c".to_owned(), "alice".to_owned())
    );
    assert_eq!(circle.game().secrets(&Viewer::default())[0].revealed, Some(4));
    assert!(circle.game().is_taken_back(6) && !circle.game().is_taken_back(3));
    assert!(
        circle
            .refusal("alice", |turn| turn.offer(Terms::Takeback { to: 7 }))
            .contains("cannot return")
    );
}

#[test]
fn a_draft_gives_the_same_turn_less_what_was_undone() {
    let circle = Circle::open("alice bob");
    let mut turn = circle.begin("alice");
    turn.say("Advance.", vec![]).and_then(|()| turn.resign()).unwrap();
    let mut draft: Draft = serde_json::from_value(json!(turn.draft())).unwrap();
    assert_eq!(draft.undo().as_deref(), Some("resign"));
    let mut after = circle.clone();
    after.turn("alice", |turn| turn.resume(draft.clone()));
    assert!(after.story().ends_with("alice says: Advance.\n"));
    assert!(after.refusal("bob", |turn| turn.resume(draft)).contains("another position"));
}
