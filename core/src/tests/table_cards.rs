//! Cards at revision 2 of the table: on the maps, under decks, searched for, and as tokens.

use serde_json::json;

use super::cards::does;
use super::circle::{Circle, accept, pass};
use super::table::{field, has, orders, position};
use crate::*;

const DECKS: &str = "[decks.reds]\ncards = ['Ambush', 'Bribe', 'Charge', 'Dig']\ndraw = 2\n\
    [decks.blues]\ncards = ['Wall']\ndraw = 1\n\
    [decks.blank-tokens]\ncards = [1, 2, 3]\naside = true\n\
    [discards]\nreds = 'red-discards'\nblues = 'blue-discards'";

/// Alice can read two cards and Bob one, and she has the move.
fn dealt() -> Circle {
    let mut club = field(DECKS);
    club.turn("alice", orders("draw reds 2; deal blues to bob")).turn("bob", pass);
    club
}

fn unlock(turn: &mut Turn) -> Result<(), Refusal> {
    does(json!([{"what": "unlock"}]))(turn)
}

#[test]
fn a_card_on_the_map_is_in_one_place_and_goes_on_to_its_own_discards() {
    let mut club = dealt();
    let card = club.hand("alice")[0].clone();
    club.turn(
        "alice",
        orders(&format!("put {card} at C1; move {card} at C1 to C2; turn {card} right")),
    );
    has(&position(&club, "bob"), &[&format!("C2: {card} [c")]);
    has(
        &club.story(),
        &[&format!("alice plays {card} to the map."), &format!("{card}: C1 to C2.")],
    );
    club.turn("bob", orders(&format!("discard {card}; play Wall")));
    assert_eq!(
        [club.reads("bob", "red-discards"), club.reads("bob", "blue-discards")],
        [[&*card], ["Wall"]]
    );
    assert!(!position(&club, "bob").contains(&card));
    let number = club.game().pile_for("red-discards", &Viewer::default()).cards[0].number;
    club.foul(
        "alice",
        "act",
        json!({"do": "card", "card": number, "to": [1, 5, 5]}),
        "alice",
        "not been dealt to the maps",
    );

    club.turn("alice", pass).turn("bob", |turn| turn.offer(turn.last_turn()?));
    club.turn("alice", accept);
    has(&position(&club, "bob"), &[&format!("C2: {card} [c")]);
}

#[test]
fn a_card_lies_face_down_until_it_is_turned_over() {
    let mut club = dealt();
    let card = club.hand("alice")[0].clone();
    club.turn("alice", orders(&format!("put {card} at C1 face down")));
    has(&position(&club, "alice"), &[&format!("C1: {card} [c")]);
    has(&position(&club, "bob"), &["C1: a card [c"]);
    assert!(!club.story().contains(&card));
    club.turn("bob", pass).turn("alice", orders(&format!("flip {card}")));
    has(&position(&club, "bob"), &[&format!("C1: {card} [c")]);
}

#[test]
fn a_card_under_the_deck_comes_last_and_the_draws_above_it_stay_usual() {
    let mut club = dealt();
    let hand = club.hand("alice");
    club.turn("alice", orders(&format!("put {} under reds; draw reds 2", hand[0])))
        .turn("bob", pass);
    let now = club.hand("alice");
    assert!(now.len() == 3 && !now.contains(&hand[0]), "{now:?}");
    assert!(club.reads("bob", "reds").is_empty());
}

#[test]
fn a_search_keeps_one_card_and_tells_nobody_which() {
    let mut club = dealt();
    let hand = club.hand("alice");
    let wanted = ["Ambush", "Bribe", "Charge"]
        .into_iter()
        .find(|it| !hand.iter().any(|held| held == it))
        .unwrap();
    club.turn("alice", does(json!([{"what": "allow", "pile": "reds", "count": 1}])));
    club.turn("bob", orders(&format!("take {} from reds", &wanted[..3])));
    has(club.game().requests("alice")[0].why.as_ref().unwrap(), &["bob asks to search reds"]);

    let mut refused = club.clone();
    refused.turn("alice", does(json!([{"what": "refuse"}]))).turn("bob", pass);
    assert_eq!(refused.game().pile_for("reds", &Viewer::default()).cards.len(), 2);

    club.turn("alice", unlock).turn("bob", pass).turn("alice", pass).turn("bob", pass);
    assert_eq!(club.hand("bob"), ["Wall", wanted]);
    let deck = club.game().pile_for("reds", &club.viewer("bob"));
    assert!(deck.cards.len() == 1 && deck.cards[0].name.is_none() && !deck.is_shuffling);
    assert!(!club.story().contains(wanted));
}

#[test]
fn a_piece_is_drawn_in_secret_by_its_token() {
    let mut club = dealt();
    club.turn("alice", orders("put Army, Scout in cup; draw cup secretly")).turn("bob", pass);
    club.turn("alice", pass).turn("bob", unlock);
    let drawn = club.hand("alice").pop().unwrap();
    assert!(["Army", "Scout"].contains(&&*drawn) && club.reads("bob", "@alice").is_empty());
    has(&club.refusal("alice", orders("move Army to C3")), &["drawn in secret"]);
    club.turn("alice", orders(&format!("put {drawn} at C3")));
    has(&position(&club, "bob"), &[&format!("C3: {drawn}")]);
    assert_eq!(club.hand("alice").len(), 2);
    let piles = club.game().cards(&Viewer::default()).unwrap().piles;
    assert!(piles.iter().all(|it| it.name != "blank-tokens"));
}

#[test]
fn leave_for_one_draw_is_not_leave_for_another_that_waited_on_a_shuffle() {
    let mut club = field("[decks.reds]\ncards = [1, 2, 3, 4, 5, 6]");
    club.turn("alice", pass).turn("bob", orders("draw reds; shuffle reds; draw reds 4"));
    let asked = club.game().requests("alice").remove(0).cards;
    assert_eq!(asked.len(), 1);
    for cards in [asked, Vec::new()] {
        let mut club = club.clone();
        club.turn("alice", does(json!([{"what": "unlock", "cards": cards}])));
        assert_eq!(club.hand("bob").len(), 1);
    }
}

#[test]
fn a_token_that_was_put_back_is_shuffled_before_the_next_draw() {
    let mut club = dealt();
    club.turn("alice", orders("put Army, Scout in cup; draw cup secretly")).turn("bob", pass);
    club.turn("alice", pass).turn("bob", unlock);
    let drawn = club.hand("alice").pop().unwrap();
    club.turn("alice", orders(&format!("put {drawn} on cup"))).turn("bob", orders("draw cup"));
    assert!(club.game().pile_for("cup", &Viewer::default()).is_shuffling);
    assert_eq!(club.game().pile_for("@bob", &Viewer::default()).cards.len(), 1);
}
