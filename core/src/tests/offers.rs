//! Resigning, draws, ends and takebacks.

use serde_json::json;

use super::club::*;
use crate::*;

fn winner(club: &Club) -> Option<Option<String>> {
    club.game().outcome().map(|outcome| outcome.winner)
}

#[test]
fn a_side_loses_with_its_last_seat() {
    let mut club = Club::open("alice:rome bob:tribes carol:rome");
    club.turn("alice", |turn| turn.seal("plan", "left hook", None).and_then(|()| turn.resign()));
    assert_eq!((winner(&club), club.next()), (None, "bob".to_owned()));
    assert!(club.story().contains("carol takes over") && !club.story().contains("left hook"));
    club.foul("bob", "say", json!({"text": ""}), "alice", "must pass to");
    club.turn("bob", pass).turn("carol", Turn::resign);
    assert_eq!(
        (winner(&club), club.next()),
        (Some(Some("tribes".to_owned())), "nobody".to_owned())
    );
}

#[test]
fn an_offer_visits_every_other_player_and_needs_them_all() {
    let mut club = Club::open("alice judge:referee bob carol");
    club.turn("alice", |turn| turn.offer(Terms::Draw));
    club.foul("bob", "accept", json!({"offer": 4}), "alice", "must pass to carol");
    club.foul("bob", "resign", json!({}), "carol", "accept or decline");
    club.turn("bob", accept);
    let mut declined = club.clone();
    declined.turn("carol", |turn| turn.reply(false));
    assert_eq!((winner(&declined), declined.next()), (None, "bob".to_owned()));
    assert_eq!(winner(club.turn("carol", accept)), Some(None));
}

#[test]
fn declining_and_playing_on_is_one_mail() {
    let mut club = Club::open("alice bob");
    club.turn("alice", |turn| turn.offer(Terms::Draw));
    club.send("bob", None, |turn| turn.reply(false).and_then(|()| roll("d6")(turn)));
    assert!(club.log.owes_dice("alice"));
}

#[test]
fn an_end_at_the_open_table_names_a_playing_side() {
    let mut club = Club::open("alice:rome bob");
    for winner in [None, Some("alice".to_owned())] {
        assert!(
            club.refusal("alice", |turn| turn.offer(Terms::End { winner }))
                .contains("names the side")
        );
    }
    club.turn("alice", |turn| turn.offer(Terms::End { winner: Some("rome".to_owned()) }))
        .turn("bob", accept);
    assert_eq!(winner(&club), Some(Some("rome".to_owned())));
}

#[test]
fn a_takeback_rewinds_the_cup_and_leaves_reveals_public() {
    let scenario = Scenario::parse("[cups.bag]\nchits = ['a', 'b', 'c']").unwrap();
    let mut club = Club::seated(scenario, "alice bob", DiceFrom::Opponent);
    let left = |club: &Club| club.game().describe(&Viewer::default())[0].lines[0].clone();
    club.turn("alice", |turn| turn.seal("plan", "left hook", None)).turn("bob", pass);
    club.turn("alice", |turn| turn.reveal("plan").and_then(|()| roll("2 x bag")(turn)))
        .turn("bob", pass);
    assert!(left(&club).starts_with("bag, 1 left"));
    // Events 4 to 7 are the reveal, the ask, the dice and Bob's pass.
    assert_eq!(club.begin("alice").last_turn(), Ok(Terms::Takeback { to: 3 }));
    assert!(
        club.refusal("alice", |turn| turn.offer(Terms::Takeback { to: 5 }))
            .contains("cannot return")
    );
    club.turn("alice", |turn| turn.offer(Terms::Takeback { to: 3 })).turn("bob", accept);
    assert_eq!(
        (left(&club), club.next()),
        ("bag, 3 left: a, b and c".to_owned(), "alice".to_owned())
    );
    assert_eq!(club.game().secrets(&Viewer::default())[0].revealed, Some(4));
    assert!(club.game().is_taken_back(6) && !club.game().is_taken_back(3));
    assert!(
        club.refusal("alice", |turn| turn.offer(Terms::Takeback { to: 7 }))
            .contains("cannot return")
    );
}

#[test]
fn a_draft_gives_the_same_turn_less_what_was_undone() {
    let club = Club::open("alice bob");
    let mut turn = club.begin("alice");
    turn.say("Advance.", vec![]).and_then(|()| turn.resign()).unwrap();
    let mut draft: Draft = serde_json::from_value(json!(turn.draft())).unwrap();
    assert_eq!(draft.undo().as_deref(), Some("resign"));
    let mut after = club.clone();
    after.turn("alice", |turn| turn.resume(draft.clone()));
    assert!(after.story().ends_with("alice says: Advance.\n"));
    assert!(after.refusal("bob", |turn| turn.resume(draft)).contains("another position"));
}
