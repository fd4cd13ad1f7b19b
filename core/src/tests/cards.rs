//! Decks: who can read what, and what a cheat is told.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::circle::*;
use super::rulings::{rule, substitute};
use crate::*;

type Steps = Result<(), Refusal>;

pub fn scenario() -> Scenario {
    let text = "[decks.main]\ncards = ['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H']\ndraw = 3\n\
        [decks.late]\ncards = ['X', 'Y']\naside = true";
    Scenario::parse(text).unwrap()
}

pub fn order(turn: &mut Turn, order: Value) -> Steps {
    turn.cards(serde_json::from_value(order).unwrap())
}

pub fn does(orders: Value) -> impl FnOnce(&mut Turn) -> Steps {
    move |turn| orders.as_array().unwrap().iter().try_for_each(|one| order(turn, one.clone()))
}

pub fn deal(count: usize, to: &str) -> Value {
    json!({"what": "deal", "from": "main", "count": count, "to": to})
}

pub fn play(card: &str) -> Value {
    json!({"what": "play", "card": card, "faceDown": false})
}

/// Everyone has two cards and can read them, and Alice has the move.
pub fn dealt(seats: &str) -> Circle {
    let mut circle = Circle::seated(scenario(), seats, DiceFrom::Opponent);
    let players = circle.game().seats().iter().filter(|seat| !seat.is_referee());
    let deals: Vec<_> = players.map(|seat| deal(2, &seat.name)).collect();
    circle.turn("alice", does(deals.into()));
    while circle.next() != "alice" || !circle.game().card_waits().is_empty() {
        circle.turn(&circle.next(), pass);
    }
    circle
}

impl Circle {
    fn pile(&self, viewer: &Viewer, pile: &str) -> Vec<CardView> {
        self.game().pile_for(pile, viewer).cards
    }

    /// The names that a seat can read in a pile.
    pub fn reads(&self, seat: &str, pile: &str) -> Vec<String> {
        self.pile(&self.viewer(seat), pile).into_iter().filter_map(|card| card.name).collect()
    }

    pub fn hand(&self, seat: &str) -> Vec<String> {
        self.reads(seat, &format!("@{seat}"))
    }

    /// The unlock that a seat could make of the top card of a pile, owed or not.
    pub fn unlock_of_top(&self, seat: &str, pile: &str) -> Value {
        let (card, id) =
            (self.pile(&Viewer::default(), pile)[0].number, self.game().seats.named(seat).unwrap());
        json!({"card": card, "seat": seat, "proof": self.game().unlock_to_hand(card, id, &self.viewer(seat))})
    }
}

#[test]
fn hands_are_private_and_no_card_is_dealt_twice() {
    let circle = dealt("alice bob carol");
    let all: BTreeSet<_> =
        ["alice", "bob", "carol"].iter().flat_map(|seat| circle.hand(seat)).collect();
    assert_eq!(all.len(), 6);
    assert!(circle.reads("bob", "@alice").is_empty() && circle.reads("alice", "main").is_empty());
    assert_eq!(circle.reads("bob", "late"), ["X", "Y"]);
}

#[test]
fn a_card_is_played_only_by_its_holder_and_shows_no_other() {
    let mut circle = dealt("alice bob");
    let (hers, his) = (circle.hand("alice"), circle.hand("bob"));
    assert!(
        circle.refusal("alice", does(json!([play(&his[0])]))).contains("your hand has no card")
    );
    let top = circle.unlock_of_top("alice", "@alice")["card"].clone();
    let unproved = json!({"from": "@alice", "to": "discard", "up": true, "cards": [top]});
    circle.foul("alice", "deal", unproved, "bob", "every unlock that it lacks");
    circle.foul(
        "alice",
        "deal",
        json!({"from": "@bob", "to": "@alice", "count": 1}),
        "bob",
        "only by a die",
    );
    circle.turn("alice", does(json!([play(&hers[1])])));
    assert_eq!(
        (circle.reads("bob", "discard"), circle.reads("bob", "@alice").len()),
        (vec![hers[1].clone()], 0)
    );
}

#[test]
fn an_unlock_that_is_false_or_not_owed_is_a_foul() {
    let mut circle = dealt("alice bob");
    for pile in ["main", "@alice"] {
        circle.foul(
            "alice",
            "unlock",
            json!({"unlocks": [circle.unlock_of_top("alice", pile)]}),
            "bob",
            "owed no unlock",
        );
    }
    let owed = circle.unlock_of_top("bob", "main");
    circle.turn("alice", does(json!([deal(1, "alice")])));
    let mut wrong = circle.unlock_of_top("bob", "main");
    wrong["card"] = owed["card"].clone();
    circle.foul("bob", "unlock", json!({"unlocks": [wrong]}), "alice", "not bob's unlock");
    circle.foul("bob", "unlock", json!({"unlocks": [owed, owed]}), "alice", "owed no unlock");
    assert_eq!(
        circle
            .forge("bob", "unlock", json!({"unlocks": [owed]}), "alice")
            .unwrap()
            .hand("alice")
            .len(),
        3
    );
}

/// The last shuffle of a game, with its pile stacked and with a card doubled.
pub fn false_shuffles() -> (Circle, [Value; 2]) {
    let (circle, shuffle) = dealt("alice bob").before_last("shuffle");
    let after = shuffle.body["after"].as_str().unwrap();
    let stacked = (0..8).map(|face| crypto::deck::Locked::known(crypto::deck::face(face + 2)));
    let piles = [
        crypto::deck::Locked::spell_pile(&Vec::from_iter(stacked)),
        [&after[..128], &after[..128], &after[256..]].concat(),
    ];
    (
        circle,
        piles.map(|after| json!({"pile": "main", "after": after, "proof": shuffle.body["proof"]})),
    )
}

#[test]
fn a_stacked_or_doubled_deck_is_the_shufflers_foul() {
    let (circle, bodies) = false_shuffles();
    bodies
        .into_iter()
        .for_each(|body| circle.foul("alice", "shuffle", body, "bob", "only shuffled"));
    circle.foul(
        "alice",
        "deal",
        json!({"from": "late", "to": "main", "count": 1}),
        "bob",
        "being shuffled",
    );
    circle.foul(
        "alice",
        "deal",
        json!({"from": "main", "to": "@alice", "cards": [2]}),
        "bob",
        "being shuffled",
    );
}

#[test]
fn a_deck_key_cannot_be_left_out_or_borrowed() {
    let invited =
        Circle::invite_so(scenario(), "alice bob", |it| it.seats[1].card = Some(key("bob").card()));
    let hers = invited.last_members().body["seats"][0]["deck"].clone();
    invited.foul("bob", "join", json!({"card": key("bob").card()}), "alice", "names a deck key");
    invited.foul(
        "bob",
        "join",
        json!({"card": key("bob").card(), "deck": hers}),
        "alice",
        "not proved",
    );
}

#[test]
fn only_the_usual_draw_is_unlocked_unasked() {
    let circle = dealt("alice bob");
    let hidden = json!({"what": "discard", "card": circle.hand("bob")[0], "faceDown": true});
    let tries = [
        json!([deal(4, "alice")]),
        json!([deal(2, "alice"), deal(2, "alice")]),
        json!([{"what": "deal", "from": "discard", "count": 1}]),
        json!([{"what": "turn-up", "pile": "discard"}]),
        json!([{"what": "take-at-random", "from": "bob"}]),
    ];
    for orders in tries {
        let mut circle = circle.clone();
        circle
            .turn("alice", pass)
            .turn("bob", does(json!([hidden])))
            .turn("alice", does(orders.clone()));
        let known =
            |circle: &Circle| circle.hand("alice").len() + circle.reads("alice", "discard").len();
        assert_eq!(known(circle.turn("bob", pass)), 2, "{orders}");
        assert_eq!(circle.game().unlocks_asked("bob").len(), 1);
        assert!(
            known(circle.turn("alice", pass).turn("bob", does(json!([{"what": "unlock"}])))) > 2
        );
    }
    let mut usual = circle.clone();
    assert_eq!(
        usual.turn("alice", does(json!([deal(3, "alice")]))).turn("bob", pass).hand("alice").len(),
        5
    );
}

#[test]
fn one_who_is_asked_cannot_look_before_he_agrees() {
    let mut circle = dealt("alice bob");
    let two_onto = |to| json!({"what": "turn-up", "pile": "main", "count": 2, "to": to});
    let mut spread = circle.clone();
    spread.turn("alice", does(json!([two_onto("left"), two_onto("right")]))).turn("bob", pass);
    assert!(spread.reads("alice", "right").is_empty());
    circle.turn("alice", does(json!([{"what": "turn-up", "pile": "main", "count": 4}])));
    assert!(circle.reads("bob", "discard").is_empty());
    circle.turn("bob", does(json!([{"what": "unlock"}]))).turn("alice", pass);
    assert_eq!(circle.reads("bob", "discard").len(), 4);
}

#[test]
fn cards_played_face_down_are_turned_up_together() {
    let mut circle = dealt("alice bob");
    let cards = [circle.hand("bob")[0].clone(), circle.hand("alice")[0].clone()];
    let down = |card| does(json!([{"what": "play", "card": card, "faceDown": true}]));
    assert!(circle.turn("alice", down(&cards[1])).reads("bob", "face-down").is_empty());
    assert_eq!(circle.turn("bob", down(&cards[0])).reads("bob", "discard"), cards[..1]);
    assert_eq!(circle.turn("alice", pass).reads("bob", "discard"), cards);
}

#[test]
fn a_card_goes_from_hand_to_hand_unseen_by_the_third() {
    let mut circle = dealt("alice bob carol");
    let [given, shown] = <[String; 2]>::try_from(circle.hand("alice")).unwrap();
    let give = |to| json!({"what": "give", "card": given, "to": to});
    circle
        .turn("alice", does(json!([give("bob"), {"what": "show", "card": shown, "to": "carol"}])));
    assert!(circle.hand("bob").contains(&given) && circle.reads("carol", "@bob").is_empty());
    assert_eq!(
        (circle.reads("carol", "@alice"), circle.reads("bob", "@alice").len()),
        (vec![shown], 0)
    );
    circle.turn("bob", does(json!([give("carol")]))).turn("carol", does(json!([play(&given)])));
    let record = circle
        .game()
        .card_records()
        .into_iter()
        .find(|it| it.name.as_ref() == Some(&given))
        .unwrap();
    assert_eq!(Vec::from_iter(record.readers.iter().map(|it| &*it.0)), ["alice", "bob", "carol"]);
    assert_eq!(record.public, Some(circle.last()));
}

#[test]
fn a_false_unlock_in_a_seal_is_found_by_its_holder_and_proved_at_the_reveal() {
    let circle = dealt("alice bob");
    let (card, lie) = (
        circle.unlock_of_top("alice", "@alice")["card"].clone(),
        circle.unlock_of_top("alice", "main")["proof"].clone(),
    );
    let mut seal = circle.seal_body("alice", "card", &lie, &[("alice", &lie), ("bob", &lie)], None);
    seal["card"] = card;
    let sealed = circle.forge("alice", "seal", seal, "bob").unwrap();
    assert!(sealed.game().secrets(&sealed.viewer("bob"))[0].spoilt);
    let fault =
        sealed.forge("bob", "reveal", reveal_body(sealed.last(), &lie), "alice").err().unwrap();
    assert_eq!((fault.seat(), fault.ends_game), (Some("alice"), true));
}

#[test]
fn a_takeback_forces_a_shuffle_and_restarts_one_that_was_under_way() {
    let mut circle = dealt("alice bob");
    let to = circle.last();
    circle
        .turn("alice", does(json!([deal(1, "alice")])))
        .turn("bob", |turn| turn.offer(Terms::Takeback { to }));
    circle.turn("alice", accept);
    assert!(
        circle
            .game()
            .remarks()
            .iter()
            .any(|it| matches!(it, Remark::Reshuffle { pile, .. } if pile == "main"))
    );
    assert_eq!(
        (circle.hand("alice").len(), circle.game().card_waits()),
        (2, vec!["Waiting for bob to shuffle the deck called main.".to_owned()])
    );

    let to = circle.last();
    circle.turn("alice", pass).turn("bob", |turn| turn.offer(Terms::Takeback { to }));
    let accepted =
        circle.forge("alice", "accept", json!({"offer": circle.last()}), "alice").unwrap();
    assert_eq!(
        accepted.game().card_waits(),
        ["Waiting for alice and bob to shuffle the deck called main."]
    );
}

#[test]
fn one_who_collects_orders_lets_the_move_go_round_for_a_shuffle() {
    let mut circle = Circle::invite_so(scenario(), "alice bob carol", |it| it.together = true);
    let joins = [circle.slips("bob", &[], pass), circle.slips("carol", &[], pass)].concat();
    assert_eq!(circle.carry("alice", &joins, |turn| turn.simultaneous("Hold.")).next(), "bob");
}

#[test]
fn three_players_unlock_by_slips() {
    let mut circle = dealt("alice bob carol");
    circle.send("alice", Some("alice"), does(json!([deal(1, "alice")])));
    assert!(circle.game().owes_slip("carol", &[]));
    let slips = [circle.slips("carol", &[], pass), circle.slips("bob", &[], pass)].concat();
    assert!(!circle.game().owes_slip("carol", &slips));
    assert_eq!(circle.carry("alice", &slips, pass).hand("alice").len(), 3);
}

#[test]
fn the_others_play_on_after_a_resignation_and_the_end_opens_every_card() {
    let mut circle = dealt("alice bob carol");
    let (before, hers) = (circle.clone(), circle.hand("alice"));
    circle.foul("alice", "resign", json!({}), "bob", "must publish");
    assert_eq!(circle.turn("alice", Turn::resign).reads("bob", "@alice"), hers);
    let shuffle = json!({"what": "shuffle", "pile": "main", "with": ["alice"], "cards": ["X"]});
    circle.turn("bob", does(json!([shuffle, deal(3, "bob")]))).turn("carol", pass);
    assert_eq!(circle.hand("bob").len(), 5);
    circle.turn("bob", Turn::resign);
    assert_eq!(
        (circle.next(), circle.game().next_to_publish()),
        ("nobody".to_owned(), Some("carol"))
    );
    circle.log = circle.log.publish_deck_key("carol", &key("carol")).unwrap();
    for (side, sees_it) in [(None, true), (Some("carol"), true), (Some("bob"), false)] {
        let hand = before.pile(&circle.game().hindsight(circle.game(), side), "@carol");
        let names: Vec<_> = hand.into_iter().filter_map(|card| card.name).collect();
        assert_eq!(names, if sees_it { before.hand("carol") } else { vec![] });
    }
}

#[test]
fn a_referee_reads_every_hand_and_keeps_the_game_going() {
    let circle = dealt("alice bob carol judge:referee");
    let his = circle.hand("bob");
    assert_eq!(circle.reads("judge", "@bob"), his);
    let mut forfeited = circle.clone();
    forfeited.send("judge", None, rule(Decision::Forfeit { seat: "bob".to_owned() }));
    assert_eq!(
        forfeited
            .turn("alice", does(json!([deal(1, "alice")])))
            .turn("carol", pass)
            .hand("alice")
            .len(),
        3
    );
    let mut replaced = circle.clone();
    replaced.send("judge", None, rule(Decision::Substitute(substitute("bob", "dave"))));
    replaced.sitters.insert("bob".to_owned(), "dave".to_owned());
    assert_eq!(
        replaced.turn("alice", pass).turn("bob", does(json!([play(&his[0])]))).hand("bob"),
        his[1..]
    );

    let (unlodged, _) = Circle::seated(scenario(), "alice bob judge:referee", DiceFrom::Opponent)
        .turn("alice", pass)
        .before_last("seal");
    unlodged.foul(
        "alice",
        "shuffle",
        json!({"pile": "main", "after": "", "proof": ""}),
        "bob",
        "for the referee",
    );
    let mut private =
        Circle::invite_so(scenario(), "alice bob judge:referee", |it| it.private_hands = true)
            .joined();
    private.turn("alice", does(json!([deal(1, "alice")]))).turn("bob", pass);
    assert_eq!((private.hand("alice").len(), private.reads("judge", "@alice").len()), (1, 0));
}

#[test]
fn a_player_hands_his_cards_on_to_an_agreed_substitute() {
    let mut circle = dealt("alice bob");
    let his = circle.hand("bob");
    circle
        .turn("alice", |turn| turn.offer(Terms::Substitute(substitute("bob", "dave"))))
        .turn("bob", accept);
    circle.sitters.insert("bob".to_owned(), "dave".to_owned());
    assert_eq!(circle.hand("bob"), his);
}

#[test]
fn a_scenarios_decks_are_bounded() {
    let start = |text: &str| {
        let seats =
            vec![Invited { card: Some(key("a").card()), ..Invited::new("a") }, Invited::new("b")];
        Invitation::new("", Scenario::parse(text).unwrap(), seats)
            .sign(&key("a"), 0, &mut Chance::new([0; 32]))
            .err()
            .unwrap()
            .reason
    };
    assert!(start(&format!("decks.a.cards = {:?}", ["x"; 1001])).contains("is 1001"));
    assert!(start("decks.a.cards = []").contains("is 0"));
    assert!(start("decks.a = { cards = ['x'], text = { y = '' } }").contains("no such card"));
    assert!(start("decks.'@a'.cards = ['x']").contains("cannot name"));
}
