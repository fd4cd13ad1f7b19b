//! Every way that a bad sport might have another's program unlock a card unasked. The deck has eight
//! cards and a usual draw of three.

use serde_json::{Value, json};

use super::cards::{deal, dealt, does, order};
use super::circle::*;
use crate::*;

fn face_down(what: &str, card: &str) -> Value {
    json!({"what": what, "card": card, "faceDown": true})
}

fn shuffle_in(pile: &str) -> Value {
    json!({"what": "shuffle", "pile": "main", "with": [pile], "cards": []})
}

fn asked(circle: &Circle, seat: &str) -> Vec<String> {
    let requests = circle.game().requests(seat).into_iter();
    requests.filter(|it| it.leave == Leave::Asked).filter_map(|it| it.why).collect()
}

fn top(circle: &Circle, pile: &str) -> usize {
    circle.game().pile_for(pile, &Viewer::default()).cards[0].number
}

/// Whether Alice can read that card anywhere.
fn is_read(circle: &Circle, card: &str) -> bool {
    let piles = circle.game().cards(&circle.viewer("alice")).unwrap().piles;
    piles.iter().flat_map(|it| &it.cards).any(|it| it.name.as_deref() == Some(card))
}

/// Bob has laid a card face down, and it is Alice's move.
fn with_secret(how: &str) -> (Circle, String) {
    let mut circle = dealt("alice bob");
    let card = circle.hand("bob").remove(0);
    circle.turn("alice", pass).turn("bob", does(json!([face_down(how, &card)])));
    (circle, card)
}

#[test]
fn a_draw_is_counted_over_all_that_comes_between_two_turns() {
    let mut circle = dealt("alice bob");
    circle.send("alice", Some("alice"), does(json!([deal(2, "alice")])));
    let slips = circle.slips("bob", &[], pass);
    circle = circle.forge("alice", "carry", json!({"slip": slips[0]}), "alice").unwrap();
    circle.send("alice", Some("alice"), roll("1d6")).answer();
    circle.send("alice", Some("alice"), |turn| turn.offer(Terms::Draw));
    circle.turn("bob", |turn| say("No.")(turn).and_then(|()| turn.reply(false)));
    let turn_up = json!({"what": "turn-up", "pile": "main"});
    circle.send("alice", Some("alice"), does(json!([deal(1, "alice"), turn_up])));
    assert!(!circle.game().owes_slip("bob", &[]) && circle.slips("bob", &[], pass).is_empty());
    assert!(asked(&circle, "bob")[0].contains("makes 4 in one turn"));
}

#[test]
fn a_shuffle_does_not_start_the_count_afresh_and_the_next_turn_does() {
    let shuffle = json!({"what": "shuffle", "pile": "main", "with": [], "cards": []});
    let mut circle = dealt("alice bob");
    circle.turn("alice", does(json!([deal(2, "alice"), shuffle, deal(2, "alice")])));
    assert_eq!(circle.turn("bob", pass).hand("alice").len(), 2);

    let mut circle = dealt("alice bob");
    for _ in 0..2 {
        circle.turn("alice", does(json!([deal(2, "alice")]))).turn("bob", pass);
    }
    assert_eq!(circle.hand("alice").len(), 6);
}

#[test]
fn what_is_drawn_for_a_third_player_counts_as_his_draw() {
    let mut circle =
        Circle::seated(super::cards::scenario(), "alice bob carol", DiceFrom::Opponent);
    circle.turn("alice", pass).turn("bob", pass).turn("carol", pass);
    circle.turn("alice", does(json!([deal(2, "bob")]))).turn("bob", does(json!([deal(2, "bob")])));
    assert!(circle.turn("carol", pass).hand("bob").is_empty());
}

#[test]
fn a_secret_is_not_drawn_through_a_deck_by_either_player() {
    let (mut circle, card) = with_secret("discard");
    let empty = json!({"from": "main", "to": "heap", "count": 4});
    circle = circle.forge("alice", "deal", empty, "alice").unwrap();
    circle.turn("alice", does(json!([shuffle_in("discard")]))).turn("bob", pass);

    let mut drawn = circle.clone();
    drawn.turn("alice", does(json!([deal(1, "alice")]))).turn("bob", pass);
    assert!(!is_read(&drawn, &card) && asked(&drawn, "bob")[0].contains("moved by alice"));
    for own in [deal(1, "alice"), json!({"what": "turn-up", "pile": "main"})] {
        let mut circle = circle.clone();
        circle.turn("alice", pass).turn("bob", does(json!([own])));
        let is_asked = !asked(&circle, "alice").is_empty();
        circle.turn("alice", |turn| {
            if is_asked { order(turn, json!({"what": "unlock"})) } else { Ok(()) }
        });
        assert!(!is_read(circle.turn("bob", pass), &card) && asked(&circle, "bob").len() == 1);
        assert!(is_read(
            circle.turn("alice", pass).turn("bob", does(json!([{"what": "unlock"}]))),
            &card
        ));
    }
}

#[test]
fn a_swapped_card_is_not_dealt_by_its_own_player() {
    let (mut circle, card) = with_secret("discard");
    let onto_the_deck = json!({"from": "discard", "to": "main", "count": 1});
    circle = circle.forge("alice", "deal", onto_the_deck, "bob").unwrap();
    assert!(!is_read(circle.turn("bob", does(json!([deal(1, "alice")]))), &card));
}

#[test]
fn face_up_discards_are_shuffled_back_with_nobody_asked() {
    let mut circle = dealt("alice bob");
    let played = super::cards::play(&circle.hand("alice")[0]);
    circle.turn("alice", does(json!([played, shuffle_in("discard"), deal(3, "alice")])));
    assert_eq!(circle.turn("bob", pass).hand("alice").len(), 4);
}

#[test]
fn a_showdown_shows_only_what_was_played_for_it() {
    // She plays his discard, unread, as her own card.
    let (mut circle, card) = with_secret("discard");
    let number = format!("#{}", top(&circle, "discard"));
    let take = json!({"what": "deal", "from": "discard", "count": 1});
    circle.turn("alice", does(json!([take, face_down("play", &number)])));
    let last = circle.hand("bob").remove(0);
    circle
        .turn("bob", does(json!([face_down("play", &last)])))
        .turn("alice", pass)
        .turn("bob", pass);
    assert!(is_read(&circle, &last) && !is_read(&circle, &card));

    // She slips it in among them.
    let (mut circle, card) = with_secret("discard");
    let among = json!({"from": "discard", "to": "face-down", "count": 1});
    circle = circle.forge("alice", "deal", among, "alice").unwrap();
    let (hers, last) = (circle.hand("alice").remove(0), circle.hand("bob").remove(0));
    circle.turn("alice", does(json!([face_down("play", &hers)])));
    circle
        .turn("bob", does(json!([face_down("play", &last)])))
        .turn("alice", pass)
        .turn("bob", pass);
    assert!(is_read(&circle, &last) && !is_read(&circle, &card));
}

#[test]
fn a_showdown_is_not_one_sided() {
    let (circle, card) = with_secret("play");
    let (his, hers) = (top(&circle, "face-down"), top(&circle, "@alice"));
    let laid = json!({"from": "@alice", "to": "face-down", "cards": [hers]});
    let both = json!({"from": "face-down", "to": "discard", "up": true, "cards": [his, hers]});
    let back = json!({"from": "discard", "to": "@alice", "cards": [hers]});
    let circle = circle.forge("alice", "deal", laid, "alice").unwrap();
    let withheld = circle.forge("alice", "deal", both.clone(), "bob").unwrap();
    let withdrawn = circle.forge("alice", "deal", both, "alice").unwrap();
    for mut circle in [withheld, withdrawn.forge("alice", "deal", back, "bob").unwrap()] {
        assert!(!is_read(circle.turn("bob", pass), &card));
    }
}

#[test]
fn a_turn_that_asks_to_go_back_unlocks_nothing() {
    let mut circle = dealt("alice bob");
    let to = circle.last();
    circle.turn("alice", does(json!([deal(1, "alice")])));
    circle.turn("bob", |turn| {
        say("Not yet.")(turn).and_then(|()| turn.offer(Terms::Takeback { to }))
    });
    assert_eq!(circle.hand("alice").len(), 2);
}

#[test]
fn each_request_is_granted_or_refused_and_a_refusal_lasts() {
    let (mut circle, card) = with_secret("discard");
    let (secret, drawn) = (top(&circle, "discard"), top(&circle, "main"));
    circle.turn("alice", does(json!([{"what": "turn-up", "pile": "discard"}, deal(4, "alice")])));
    let answers =
        json!([{"what": "refuse", "cards": [secret]}, {"what": "unlock", "cards": [drawn]}]);
    circle.turn("bob", does(answers));
    assert!(
        circle
            .story()
            .contains(&format!("I refuse to unlock 1 card in discard, face up: #{secret}"))
    );
    assert_eq!((circle.hand("alice").len(), is_read(&circle, &card)), (6, false));
    circle.turn("alice", pass);
    assert!(circle.refusal("bob", does(json!([{"what": "unlock"}]))).contains("nothing"));
    assert!(is_read(
        circle.turn("bob", does(json!([{"what": "unlock", "cards": [secret]}]))),
        &card
    ));

    let mut circle = dealt("alice bob");
    circle
        .turn("alice", does(json!([deal(1, "alice")])))
        .turn("bob", does(json!([{"what": "refuse"}])));
    assert_eq!(circle.turn("alice", pass).turn("bob", pass).hand("alice").len(), 2);
    assert!(circle.game().card_waits()[0].starts_with("Refused by bob"));
}

#[test]
fn an_allowance_holds_until_the_deck_is_tampered_with() {
    let allow = |count: usize| does(json!([{"what": "allow", "pile": "main", "count": count}]));
    let mut circle = dealt("alice bob");
    circle.turn("alice", does(json!([deal(4, "alice")]))).turn("bob", allow(4));
    assert_eq!(circle.hand("alice").len(), 6);

    let (mut circle, card) = with_secret("discard");
    circle.turn("alice", pass).turn("bob", allow(5));
    circle.turn("alice", does(json!([shuffle_in("discard"), deal(5, "alice")])));
    assert!(!is_read(circle.turn("bob", pass), &card));
    assert!(is_read(circle.turn("alice", pass).turn("bob", allow(5)), &card));

    let mut circle = dealt("alice bob");
    circle.turn("alice", pass).turn("bob", allow(0)).turn("alice", does(json!([deal(1, "alice")])));
    assert_eq!(circle.turn("bob", pass).hand("alice").len(), 2);
}

#[test]
fn a_key_is_published_on_reading_only_where_nobody_could_race_with_it() {
    let owed = |circle: &Circle, seat| {
        (circle.log.owes_deck_key(seat), circle.log.owes_deck_key_alone(seat))
    };
    assert_eq!(owed(dealt("alice bob").turn("alice", Turn::resign), "bob"), (true, true));
    let mut drawn = dealt("alice bob");
    drawn.turn("alice", |turn| turn.offer(Terms::Draw)).turn("bob", accept);
    assert_eq!(owed(&drawn, "alice"), (true, false));
    assert_eq!(drawn.turn("alice", pass).game().next_to_publish(), None);
}
