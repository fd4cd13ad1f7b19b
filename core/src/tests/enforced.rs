//! The protocol under both enforced rulesets: signed cheats, secrecy, and the referee's powers.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::circle::*;
use super::rulings::{rule, substitute};
use crate::*;

fn seated(scenario: &str, seats: &str) -> Circle {
    Circle::seated(Scenario::shipped(scenario).unwrap(), seats, DiceFrom::Opponent)
}

fn turn_of(circle: &Circle) -> u32 {
    circle.game().clock().unwrap().turn
}

fn act(kind: &str, member: &str, value: Value) -> Value {
    json!({"do": kind, member: value})
}

/// The seal that the rules call `label`.
fn seal_of(circle: &Circle, label: &str) -> usize {
    circle.game().position.hidden.get(label).copied().unwrap()
}

/// Bob is about to set up the Barbarians, and Alice has done so for the Romans.
fn snow_set_up() -> Circle {
    let mut circle = seated("blood-on-the-snow", "bob:barbarians alice:romans");
    circle.turn("bob", pass).turn("alice", pass);
    circle
}

/// Bob has just answered an ask, and owes the reveal of a sighted counter.
static SIGHTED: LazyLock<Circle> = LazyLock::new(|| {
    let awaits_reveal = |circle: &Circle| {
        matches!(circle.game().position.waiting(), pbem_ruleset::Waiting::Reveal { .. })
    };
    // A counter that is sighted as it moves is revealed in that turn, so not every game has this.
    let game = |seed: u32| {
        let mut circle = snow_set_up();
        circle.turn("bob", |turn| {
            turn.say(&seed.to_string(), Vec::new()).and_then(|()| turn.play_at(Level::Easy))
        });
        circle.bots_until(|circle| awaits_reveal(circle) || circle.game().has_ended()).clone()
    };
    (0..20).map(game).find(awaits_reveal).expect("no Roman sighted a counter in these games")
});

#[test]
fn signed_cheats_in_the_snow_are_fouls_that_name_the_rule() {
    let mut circle = snow_set_up();
    circle.bots_until(|circle| turn_of(circle) == 1 && circle.next() == "alice");
    let ahead = |element: &str, paces: i64| json!({"do": "move", "elements": [element], "path": {"line": {"wheel": 0, "slide": 0, "ahead": paces * 100}}});
    circle.foul("alice", "act", ahead("X2", 100), "alice", "Activation");
    circle.foul("alice", "act", ahead("C2", 100), "alice", "Commands");
    circle.foul("alice", "ask", json!({"nonce": Hex([0; 16])}), "bob", "Sequence of play");

    // Bob plays honestly up to the first move of a tribe that has been sighted.
    let moved = |circle: &Circle| {
        let mut acts = circle.log.entries().iter().filter(|entry| entry.by == "bob");
        acts.find_map(|entry| {
            Some((entry.seq, entry.body::<Value>()?["elements"][0].as_str()?.to_owned()))
        })
    };
    let (seq, element) = moved(circle.bots_until(|circle| moved(circle).is_some())).unwrap();
    circle.log = Replay::default().until(seq - 1).read(circle.log.text().as_bytes()).unwrap();
    let tribe = &element[..1];
    circle.foul("bob", "act", ahead(&format!("{tribe}1"), 900), "bob", "Mov");
    // A die gives at most six PIPs, and more elements than that could take an order.
    let orders = (2..50)
        .map(|n| format!("{tribe}{n}"))
        .flat_map(|element| [ahead(&element, 10), act("halt", "elements", json!([element]))]);
    let mut faults = orders.filter_map(|order| {
        circle.forge("bob", "act", order, "bob").map(|spent| circle = spent).err()
    });
    let fault =
        faults.find(|fault| fault.reason.starts_with("PIPs")).expect("the PIPs never ran out");
    assert_eq!((fault.verdict, fault.seat()), (Verdict::Foul, Some("bob")));
}

#[test]
fn a_sighted_counter_cannot_be_withheld() {
    SIGHTED.foul("bob", "act", json!({"do": "done"}), "bob", "may not be withheld");
    SIGHTED.foul("bob", "ask", json!({"nonce": Hex([0; 16])}), "alice", "may not be withheld");
    let objective = seal_of(&SIGHTED, "objective");
    let opening = &SIGHTED.viewer("bob").openings[&objective];
    SIGHTED.foul(
        "bob",
        "reveal",
        json!({"seal": objective, "salt": opening.salt, "value": opening.value}),
        "bob",
        "not that reveal",
    );
}

#[test]
fn two_real_counters_lose_the_game_at_the_reveal() {
    let real = json!(true);
    let mut circle = snow_set_up()
        .forge("bob", "act", act("hide", "tribe", json!("chicanerii")), "bob")
        .unwrap();
    let body = |circle: &Circle, label, holders: &[&str], blocks| {
        circle.seal_body(
            "bob",
            label,
            &real,
            &holders.iter().map(|to| (*to, &real)).collect::<Vec<_>>(),
            Some(blocks),
        )
    };
    circle.foul(
        "bob",
        "seal",
        body(&circle, "counter-CC2", &["bob"], 1),
        "bob",
        "wait for the seal",
    );
    circle.foul("bob", "seal", body(&circle, "counter-CC1", &["bob"], 2), "bob", "length");
    circle.foul(
        "bob",
        "seal",
        body(&circle, "counter-CC1", &["bob", "alice"], 1),
        "bob",
        "holders",
    );
    for label in ["counter-CC1", "counter-CC2", "counter-CC3"] {
        circle = circle.forge("bob", "seal", body(&circle, label, &["bob"], 1), "bob").unwrap();
    }
    let first = seal_of(&circle, "counter-CC1");
    let ended = circle.forge("bob", "resign", json!({}), "bob").unwrap();
    let one = ended.forge("bob", "reveal", reveal_body(first, &real), "bob").unwrap();
    let fault = one.forge("bob", "reveal", reveal_body(first + 1, &real), "bob").err().unwrap();
    assert!(
        fault.ends_game
            && fault.seat() == Some("bob")
            && fault.reason.starts_with("Hidden movement"),
        "{fault}"
    );
}

#[test]
fn barbarian_secrets_change_nothing_that_a_roman_gets() {
    let hide = |counter: usize| {
        let mut circle = snow_set_up();
        circle.send("bob", None, |turn| {
            ["chicanerii", "ribaldii", "burglarii"]
                .iter()
                .try_for_each(|tribe| turn.order(&format!("hide {tribe} {counter}")))
        });
        let (game, roman) = (circle.game(), circle.viewer("alice"));
        let sizes: Vec<usize> = circle.log.text().lines().map(str::len).collect();
        let public = (
            sizes,
            circle.story(),
            game.describe(&roman),
            game.picture(&roman),
            game.secrets(&roman),
            game.awaited(),
        );
        (public, game.secrets(&circle.viewer("bob")))
    };
    let ((seen_one, held_one), (seen_other, held_other)) = (hide(1), hide(3));
    assert_eq!(seen_one, seen_other);
    assert_ne!(held_one, held_other);
}

#[test]
fn signed_cheats_at_the_siege_are_fouls_that_name_the_rule() {
    let mut circle = Circle::invite(
        Scenario::shipped("rebellion").unwrap(),
        "alice:romans bob:judeans",
        DiceFrom::Opponent,
    );
    circle.turn("bob", pass);
    circle.foul("alice", "act", json!({"do": "done"}), "bob", "et-up");
    circle.foul(
        "alice",
        "act",
        act("move", "moves", json!([{"units": ["g-v1"], "path": ["V9"]}])),
        "alice",
        "Sequence of play",
    );
    circle.bots_until(|circle| {
        circle.next() == "alice" && circle.game().clock().unwrap().phase.contains("Movement")
    });
    circle.foul(
        "alice",
        "act",
        act("move", "moves", json!([{"units": ["g-v1"], "path": ["A1"]}])),
        "alice",
        "Movement",
    );
}

#[test]
fn an_illegal_sealed_artillery_list_loses_the_game_at_the_reveal() {
    let mut circle = seated("first-assault", "bob:judeans alice:romans");
    let pbem_ruleset::Waiting::Seal { blocks, .. } = circle.game().position.waiting() else {
        panic!()
    };
    let mut honest = circle.clone();
    honest.send("bob", None, pass);
    let mut list = Value::from(honest.viewer("bob").openings[&2].value.clone());
    *list.as_object_mut().unwrap().values_mut().next().unwrap() = json!("B2");
    circle = circle
        .forge(
            "bob",
            "seal",
            circle.seal_body("bob", "artillery", &list, &[("bob", &list)], Some(blocks)),
            "alice",
        )
        .unwrap();
    circle.turn("alice", pass);
    let fault = circle.forge("bob", "reveal", reveal_body(2, &list), "bob").err().unwrap();
    assert!(
        fault.ends_game && fault.seat() == Some("bob") && fault.reason.contains(": "),
        "{fault}"
    );
}

/// For each ruleset, a refereed game in which Alice has an ask open while Bob holds seals.
fn open_asks() -> [Circle; 2] {
    let mut snow = seated("blood-on-the-snow", "alice:romans bob:barbarians judge:referee");
    snow.bots_until(|circle| turn_of(circle) == 1 && circle.next() == "alice")
        .send("alice", None, pass);
    let mut siege = seated("first-assault", "alice:romans bob:judeans judge:referee");
    siege.turn("bob", pass).send("alice", None, pass);
    [snow, siege]
}

#[test]
fn a_substitute_takes_over_an_open_ask_and_open_seals() {
    for mut circle in open_asks() {
        let (ask, held) = (circle.last(), circle.viewer("bob").openings);
        assert!(circle.log.owes_dice("bob") && !held.is_empty());
        circle.send("judge", None, rule(Decision::Substitute(substitute("bob", "dave"))));
        circle.sitters.insert("bob".to_owned(), "dave".to_owned());
        assert_eq!((circle.viewer("bob").openings, circle.next()), (held, "alice".to_owned()));
        assert!(circle.game().remarks().contains(&Remark::VoidedAsk {
            at: circle.last(),
            ask,
            answerer: "bob".to_owned()
        }));
        circle.turn("alice", pass).turn("bob", Turn::resign);
        assert_eq!(circle.next(), "nobody");
    }
}

#[test]
fn a_ruling_that_races_the_dice_gives_way_to_them() {
    for circle in open_asks() {
        let (mut answered, mut ruled) = (circle.clone(), circle);
        answered.answer();
        ruled.send("judge", None, rule(Decision::Forfeit { seat: "bob".to_owned() }));
        assert_eq!(ruled.next(), "nobody");
        // The referee's reveals and Bob's dice both count, and a player's move wins the tie.
        let Relation::Raced(Race { keep_a: true, dropped, .. }) =
            compare(&answered.log, &ruled.log)
        else {
            panic!()
        };
        let referee = Player { dropped: Some(dropped), ..answered.player("judge") };
        let settling = Turn::begin(&answered.log, referee, Chance::new([0; 32])).unwrap();
        answered.log = settling.sign(answered.log.clone(), &key("judge"), None, NOW).unwrap();
        let remarks = answered.game().remarks();
        assert!(remarks.iter().any(|it| it.to_string().contains("which held: reveal")));
        assert_eq!(answered.turn("bob", |turn| turn.play_at(Level::Easy)).game().outcome(), None);
    }
}

#[test]
fn a_takeback_over_a_roll_restores_the_table_and_needs_a_new_ask() {
    for mut circle in open_asks() {
        let to = circle.last() - 1;
        let before = Replay::default().until(to).read(circle.log.text().as_bytes()).unwrap();
        let table = |log: &Log| log.game().position.rules.save();
        circle.answer().turn("bob", |turn| turn.play_at(Level::Easy));
        assert_ne!(table(&circle.log), table(&before));
        circle.send("judge", None, rule(Decision::Takeback { to }));
        assert_eq!((table(&circle.log), circle.next()), (table(&before), "alice".to_owned()));
        let told = Replay::default()
            .telling_from(0)
            .read(circle.turn("alice", pass).log.text().as_bytes())
            .unwrap();
        let (old, new) = (explain(&told, to + 2).unwrap(), explain(&told, circle.last()).unwrap());
        assert!(old.taken_back && !new.taken_back && old.seed != new.seed);
        // What Bob revealed the first time stays public, and the game goes on from it.
        assert_eq!(circle.turn("bob", |turn| turn.play_at(Level::Easy)).game().outcome(), None);
    }
}

#[test]
fn a_team_mate_takes_over_a_resigned_seats_commands() {
    let mut circle = seated("blood-on-the-snow", "bob:barbarians alice:romans carol:romans");
    circle.bots_until(|circle| circle.next() == "alice").turn("alice", Turn::resign);
    // With three players the dice run on until the ice holds, so play a whole turn from there.
    circle.bots_until(|circle| turn_of(circle) > 0);
    let crossed = turn_of(&circle);
    circle.bots_until(|circle| turn_of(circle) > crossed);
    assert_eq!(circle.log.last_by("alice").unwrap().kind, Kind::Resign);
}

#[test]
fn an_agreed_end_is_scored_once_the_objective_is_out() {
    let mut circle = snow_set_up();
    circle.turn("bob", pass).turn("bob", |turn| turn.offer(Terms::End { winner: None }));
    assert_eq!(circle.turn("alice", accept).game().outcome(), None);
    // No points at all is a Roman victory, whatever the objective.
    assert_eq!(
        circle.turn("bob", pass).game().outcome().unwrap().winner.as_deref(),
        Some("romans")
    );
}

#[test]
fn the_scene_gives_the_result_that_ended_the_game() {
    for (scenario, bobs, alices) in [
        ("blood-on-the-snow", "barbarians", "romans"),
        ("rebellion", "judeans", "romans"),
        ("mill-ford", "red", "blue"),
    ] {
        let mut start = seated(scenario, &format!("bob:{bobs} alice:{alices} judge:referee"));
        while start.next() != "alice" {
            let to = start.game().is_open_table().then_some("alice");
            start.send(&start.next(), to, pass).answer();
        }
        let shows = |circle: &mut Circle, result: &str| {
            let (game, public) = (circle.game(), Viewer::default());
            assert_eq!(game.scene(&public).unwrap().victory[0], result);
            assert_eq!(game.sight(&public).scene().unwrap().victory[0], result);
            let sections = game.describe(&public);
            assert!(sections.iter().all(|it| it.title != "Victory" || it.lines[0] == result));
            assert!(!game.picture(&public).unwrap().contains("Play stopped"));
        };
        let won = |how| format!("A win for {bobs}, by {how}");
        shows(start.clone().turn("alice", Turn::resign), &won("resignation"));
        let forfeit = Decision::Forfeit { seat: "alice".to_owned() };
        shows(start.clone().turn("judge", rule(forfeit)), &won("forfeit"));
        start.turn("alice", |turn| turn.offer(Terms::Draw));
        while !start.game().has_ended() {
            start.turn(&start.next(), accept);
        }
        shows(&mut start, "A draw, by agreement");
    }
}

#[test]
fn idle_bots_finish_every_siege() {
    for scenario in ["rebellion", "delayed-rebellion", "first-assault"] {
        let mut circle = seated(scenario, "bob:judeans alice:romans");
        while !circle.game().has_ended() {
            circle.turn(&circle.next(), |turn| turn.play_at(Level::Idle));
        }
        assert!(!circle.log.text().contains(r#""do":"move""#), "{scenario}");
    }
}
