//! What revision 2 of the table keeps secret, and what it lets nobody hide.

use std::sync::Arc;

use pbem_table::table::{Definition, Kit};
use serde_json::{Value, json};

use super::circle::{Circle, NOW, accept, pass, reveal_body};
use super::table::{field, has, mill_ford_in, orders, position, words};
use crate::*;

/// Bob signs each act with the seal that it calls for, and then reveals p8.
fn revealed(revision: i64, steps: &[(Value, Value)]) -> Result<Circle, Fault> {
    let (mut club, mut seals) = (mill_ford_in(revision), Vec::new());
    club.turn("alice", pass);
    for (number, (act, value)) in (1..).zip(steps) {
        club = club.forge("bob", "act", act.clone(), "bob")?;
        let seal =
            club.seal_body("bob", &format!("p8/{number}"), value, &[("bob", value)], Some(2));
        club = club.forge("bob", "seal", seal, "bob")?;
        seals.push(reveal_body(club.last(), value));
    }
    club = club.forge("bob", "act", json!({"do": "reveal", "pieces": [8]}), "bob")?;
    seals.into_iter().try_fold(club, |club, body| club.forge("bob", "reveal", body, "bob"))
}

#[test]
fn a_piece_cannot_jump_as_it_goes_out_of_sight_or_comes_into_it() {
    // The Militia stands in 0605, at 58 + 5 * 78 and 50 + 4 * 90 + 45.
    let (look, home, far) =
        (json!({"counter": 6, "faces": [1], "facing": 0}), [1, 448, 455], [1, 58, 50]);
    let conceal = |hidden| json!({"do": "conceal", "pieces": [6], "hidden": hidden});
    let hidden_at = |at| (conceal(true), json!({"look": look, "at": at, "was": 6}));
    let block = (conceal(false), json!({"look": look, "was": 6}));
    let reseal = json!({"do": "reseal", "piece": 8, "hidden": true});
    let (then_at, nowhere) = (
        |at| (reseal.clone(), json!({"look": look, "at": at})),
        (reseal.clone(), json!({"look": look})),
    );
    let appear = |to| (json!({"do": "appear", "piece": 8, "to": to}), json!({"look": look}));

    has(
        &revealed(2, &[hidden_at(home), then_at(far), appear(far)]).unwrap().story(),
        &["p8 is revealed at 0101"],
    );
    for (steps, reason) in [
        (vec![hidden_at(far)], "was seen at 0605"),
        (vec![block.clone(), then_at(far)], "was seen at 0605"),
        (vec![hidden_at(home), nowhere, then_at(far)], "must have its place"),
        (vec![hidden_at(home), then_at(home), appear(far)], "was seen at 0101"),
    ] {
        let fault = revealed(2, &steps).err().unwrap();
        assert!(fault.reason.contains(reason) && fault.ends_game, "{fault}");
    }
    // Revision 1 allowed it, so there it is only told.
    for steps in [vec![hidden_at(far)], vec![block, then_at(far)]] {
        has(&revealed(1, &steps).unwrap().story(), &["p8 was seen at 0605"]);
    }
}

#[test]
fn a_blocks_label_values_and_tag_are_in_its_seal() {
    let mut club = field("");
    club.turn(
        "alice",
        orders("conceal Army; label Army as has the flag; set Strength of Army to 3141"),
    );
    let (public, lines) =
        (position(&club, "bob") + &club.story() + &club.log.text_from(2), club.log.text_from(2));
    assert!(["flag", "Strength", "v17"].iter().all(|it| !public.contains(it)), "{public}");
    let boxes = lines.lines().filter_map(|it| {
        serde_json::from_str::<Value>(it).ok()?["body"]["boxes"][0]["box"].as_str().map(str::len)
    });
    assert_eq!(Vec::from_iter(boxes), [(512_usize + 48).div_ceil(3) * 4; 3]);
    club.turn("bob", pass).turn("alice", orders("reveal Army"));
    has(&position(&club, "bob"), &["Army (has the flag), 3141 [p4]"]);

    let club = field("")
        .forge("alice", "act", json!({"do": "conceal", "pieces": [2], "hidden": false}), "alice")
        .unwrap();
    let look = json!({"counter": 1, "faces": [1, 1], "facing": 0});
    let stronger = json!({"look": look, "was": 2, "tag": "v17", "values": {"Strength": "99"}});
    let seal = club.seal_body("alice", "p4/1", &stronger, &[("alice", &stronger)], Some(2));
    let club = club.forge("alice", "seal", seal, "alice").unwrap();
    club.foul(
        "alice",
        "act",
        json!({"do": "label", "piece": 4, "text": "x"}),
        "alice",
        "is concealed",
    );
    let reveal = json!({"do": "reveal", "pieces": [4]});
    let wedge =
        json!({"do": "order", "acts": [reveal, {"do": "reseal", "piece": 4, "hidden": false}]});
    club.foul("alice", "act", wedge, "alice", "nothing follows");
    let asked = club.forge("alice", "act", reveal, "alice").unwrap();
    let fault =
        asked.forge("alice", "reveal", reveal_body(club.last(), &stronger), "alice").err().unwrap();
    has(&fault.reason, &["none of the pieces"]);
}

#[test]
fn a_block_is_shown_to_one_player_whose_program_checks_it() {
    let scenario = Scenario::shipped("mill-ford").unwrap();
    let mut club = Circle::seated(scenario, "alice:red bob:blue carol:green", DiceFrom::Opponent);
    club.turn("alice", orders("conceal Hussars; show Hussars to bob"));
    has(&position(&club, "bob"), &["Hussars, 2-5 [p8, concealed]"]);
    assert!(!position(&club, "carol").contains("Hussars"));
    has(&club.refusal("bob", orders("flip p8")), &["only red may touch it"]);

    club.turn("bob", pass).turn("carol", pass).turn("alice", orders("flip Hussars"));
    assert!(!position(&club, "bob").contains("Hussars"));
    let seal = club.game().position.hidden["p8/2"];
    let lie = json!([seal, {"salt": "00".repeat(32), "value": {"look": {"counter": 1, "faces": [1], "facing": 0}}}]);
    club.turn("bob", pass).turn("carol", pass);
    club.turn("alice", |turn| {
        turn.seal("p8/2 shown to bob", &lie.to_string(), Some(vec!["bob".to_owned()]))
    });
    has(&position(&club, "bob"), &["0104: red's block p8"]);
    let told = club.game().secrets(&club.viewer("bob")).pop().unwrap().text;
    assert_eq!(told.as_deref(), Some("not the secret that it claims to show"));
    club.turn("bob", |turn| {
        turn.seal("p8/2 shown to carol", "Hussars, 2-5", Some(vec!["carol".to_owned()]))
    });
    assert_eq!(club.game().secrets(&club.viewer("carol")).pop().unwrap().text, told);
}

#[test]
fn what_goes_into_a_private_window_is_hidden() {
    let mut club = field("");
    club.turn("alice", orders("move Army to Tent: 20,20; place Smoke at Tent: 90,90"));
    has(&position(&club, "alice"), &["20,20: Army, 17 [p4, hidden]", "90,90: Smoke [p5, hidden]"]);
    assert!(!(position(&club, "bob") + &club.story()).contains("Tent"));
    has(&club.refusal("bob", orders("move Scout to Tent: 5,5")), &["for red alone"]);
    club.turn("bob", pass).turn("alice", orders("move Army to D4; unhide Army"));
    has(&position(&club, "bob"), &["D4: red's block p4"]);
    club.turn("bob", pass).turn("alice", orders("reveal Army"));
    has(&position(&club, "bob"), &["D4: Army, 17 [p4]"]);
}

/// Two kinds of tank, with one back.
fn module(armour: &str) -> Option<OwnCopy> {
    let art = json!({"tank.png": {"sha256": "ab".repeat(32), "size": [50, 50]}});
    let tank = |name| {
        Definition::of(
            &json!({"name": name, "faces": [armour, "wreck"], "back": "tank.png", "art": art}),
        )
        .unwrap()
    };
    let counters: std::collections::BTreeMap<_, _> =
        ["Tiger", "Panther"].map(tank).map(|it| (it.hash(), it)).into();
    let tray = vec![("Tanks".to_owned(), counters.keys().copied().collect())];
    Some(Arc::new(Kit { counters, tray, ..Kit::default() }))
}

fn with_module(club: &mut Circle, seat: &str, text: &str) {
    let mut player = club.player(seat);
    player.viewer = player.viewer.having(module("8"));
    let mut turn = Turn::begin(&club.log, player, Chance::new(club.log.head().0)).unwrap();
    orders(text)(&mut turn).unwrap();
    club.log = turn.sign(club.log.clone(), &club.key(seat), None, NOW).unwrap();
}

#[test]
fn a_counter_is_defined_once_when_it_is_first_seen() {
    let mut club = field("");
    with_module(&mut club, "alice", "place Tiger at C1; place Tiger at C2");
    assert_eq!(club.log.text().matches("\"define\"").count(), 1);
    club.turn("bob", orders("flip Tiger at C1; place Tiger at C3"));
    has(&position(&club, "bob"), &["C1: Tiger, wreck", "C3: Tiger, 8"]);
    let seen_with = |armour| words(club.game(), &Viewer::default().having(module(armour)));
    has(&seen_with("6"), &["Not as your module has them\nTiger"]);
    assert!(!seen_with("8").contains("Not as your"));
    let undefined = json!({"do": "place", "counter": "00".repeat(32), "to": [1, 5, 5]});
    club.foul("alice", "act", undefined, "alice", "has not been defined");
    club.turn("alice", |turn| turn.offer(turn.last_turn()?)).turn("bob", accept);
    has(&club.refusal("alice", orders("place Tiger at C1")), &["no counter called"]);
}

#[test]
fn a_secret_piece_from_the_module_defines_only_its_back() {
    let mut club = field("");
    with_module(
        &mut club,
        "alice",
        "place Panther at C1 concealed; flip Panther; place Tiger at C2 hidden",
    );
    assert!(!club.log.text().contains("Panther") && !club.log.text().contains("Tiger"));
    assert_eq!(
        club.game().listed(&club.viewer("bob"))["pieces"][2]["pictures"],
        json!(["tank.png"])
    );
    club.turn("bob", pass);
    with_module(&mut club, "alice", "reveal Panther");
    has(&position(&club, "bob"), &["C1: Panther, wreck"]);
    // Once play has ended nothing can be defined, and the name in the seal must do.
    club.turn("bob", Turn::resign).turn("alice", pass);
    has(&position(&club, "bob"), &["C2: Tiger [p5]"]);
}
