//! The table with pieces, on Mill Ford: p1 to p4 are Red's, p5 and p6 Blue's, and p7 the turn marker.

use serde_json::{Value, json};

use super::circle::{Circle, pass, reveal_body};
use crate::*;

fn mill_ford() -> Circle {
    Circle::seated(Scenario::shipped("mill-ford").unwrap(), "alice bob", DiceFrom::Opponent)
}

fn orders(text: &str) -> impl FnOnce(&mut Turn) -> Result<(), Refusal> {
    move |turn| text.split("; ").try_for_each(|order| turn.order(order))
}

fn position(club: &Circle, seat: &str) -> String {
    let sections = club.game().describe(&club.viewer(seat)).into_iter();
    sections.filter(|it| it.title != "Rules").flat_map(|it| it.lines).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn has(text: &str, lines: &[&str]) {
    lines.iter().for_each(|line| assert!(text.contains(line), "`{line}` is not in:\n{text}"));
}

#[test]
fn pieces_are_handled_by_name_and_told_in_words() {
    let mut club = mill_ford();
    club.turn("alice", orders("move hussars, 1st to ford; flip all at Ford; turn p1 left; label gren as spent; clone militia; remove p6; place ambush at north"));
    has(
        &club.story(),
        &[
            "Hussars: 0104 to Ford.",
            "1st Foot: flipped to 1-3 at Ford.",
            "Grenadiers: turned to 330\u{b0} at 0103.",
            "Grenadiers: labelled \"spent\".",
            "Militia: cloned at 0605.",
            "Militia: removed from 0605.",
            "Ambush: placed at North Wood.",
        ],
    );
    has(
        &position(&club, "bob"),
        &["Ford: 1st Foot, 1-3 [p2]; Hussars, 1-5 [p4]", "0605: Militia, 2-3 [p8]"],
    );
    for (order, reason) in [
        ("move p1 to 900,10", "is off The valley"),
        ("move p1 to moon", "no place called"),
        ("flip g", "more than one piece"),
        ("attack", "not an order"),
    ] {
        has(&club.refusal("bob", orders(order)), &[reason]);
    }
}

#[test]
fn a_pointer_comes_to_rest_in_the_nearest_hex() {
    let (club, selection) =
        (mill_ford(), Selection { units: vec!["p1".to_owned()], ..Selection::default() });
    // The map lies 30 down, under its heading. Hex 0202 is at (58 + 78, 50 + 90 + 45).
    let aim = club
        .begin("alice")
        .point(&selection, &Pointer { to: (110, 200), ..Pointer::default() })
        .unwrap();
    assert_eq!((&*aim.choice.order, &*aim.choice.about), ("move p1 to 1: 136,185", "to 0202"));
}

#[test]
fn blocks_look_alike_and_one_is_revealed_with_its_history() {
    let mut club = mill_ford();
    club.turn("alice", orders("move p1, p4 to 0202; conceal all at 0202"));
    let seals: Vec<_> =
        club.log.text().lines().filter(|it| it.contains("\"label\":\"p")).map(str::len).collect();
    assert!(
        seals.len() == 2 && seals[0].abs_diff(seals[1]) <= "alice".len() - "bob".len(),
        "{seals:?}"
    );
    let scene = club.game().scene(&club.viewer("bob")).unwrap();
    let [one, other] =
        ["p8", "p9"].map(|unit| scene.pieces.iter().find(|it| it.name == unit).unwrap());
    assert_eq!((&one.face, &one.base), (&other.face, &other.base));
    has(&club.refusal("bob", orders("move p8 to mill")), &["only red may touch it"]);
    club.foul("bob", "act", json!({"do": "remove", "pieces": [9]}), "bob", "only red may touch it");

    club.turn("bob", pass)
        .turn("alice", orders("flip hussars; move hussars to ford"))
        .turn("bob", pass);
    assert!(!position(&club, "bob").contains("Hussars") && !club.story().contains("1-5"));
    club.turn("alice", orders("reveal hussars"));
    has(&club.story(), &["is revealed at Ford: Hussars, 1-5."]);
    let known: Vec<_> =
        club.game().secrets(&Viewer::default()).into_iter().filter_map(|it| it.text).collect();
    assert_eq!(known, ["Hussars, 2-5", "Hussars, 1-5"]);
    assert!(!position(&club, "bob").contains("Grenadiers"));
}

#[test]
fn a_hidden_piece_leaves_no_trace_until_play_ends() {
    let mut club = mill_ford();
    let picture = |club: &Circle| club.game().picture(&club.viewer("alice"));
    club.turn("alice", pass).turn("bob", pass).turn("alice", pass);
    let before = picture(&club);
    club.turn("bob", orders("place ambush at copse hidden; move ambush to south wood"));
    assert_eq!(picture(&club), before);
    has(&position(&club, "bob"), &["South Wood: Ambush, 3-2 [p8, hidden]"]);
    club.turn("alice", Turn::resign).turn("bob", pass);
    assert_eq!(club.game().next(), None);
    has(&position(&club, "alice"), &["South Wood: Ambush, 3-2 [p8]"]);
}

#[test]
fn a_block_that_was_never_that_piece_is_its_sealers_foul() {
    let lie = |values: &[Value]| {
        let mut club = mill_ford();
        let (mut act, mut seals) =
            (json!({"do": "conceal", "pieces": [2], "hidden": false}), Vec::new());
        for (number, value) in (1..).zip(values) {
            club = club.forge("alice", "act", act, "alice").unwrap();
            let seal = club.seal_body(
                "alice",
                &format!("p8/{number}"),
                value,
                &[("alice", value)],
                Some(2),
            );
            club = club.forge("alice", "seal", seal, "alice").unwrap();
            seals.push(club.last());
            act = json!({"do": "reseal", "piece": 8, "hidden": false});
        }
        let asked = club.forge("alice", "act", json!({"do": "reveal", "pieces": [8]}), "alice");
        let reveal = |club: Circle, (seal, value)| {
            club.forge("alice", "reveal", reveal_body(seal, value), "alice")
        };
        seals
            .into_iter()
            .zip(values)
            .try_fold(asked.unwrap(), reveal)
            .err()
            .map(|it| it.reason)
            .unwrap_or_default()
    };
    let look = |counter: usize| json!({"counter": counter, "faces": [1], "facing": 0});
    let truth = json!({"look": look(2), "was": 2});
    assert_eq!(lie(&[truth.clone(), json!({"look": look(2)})]), "");
    has(&lie(&[json!({"look": look(1), "was": 2})]), &["none of the pieces"]);
    has(&lie(&[json!({"look": look(1), "was": 1})]), &["none of the pieces"]);
    has(&lie(&[truth.clone(), json!({"look": look(1)})]), &["another in the next"]);
    has(&lie(&[truth, json!({"look": look(2), "at": [1, 5, 5]})]), &["only then"]);
}

#[test]
fn an_act_that_no_table_allows_is_a_foul() {
    let club = mill_ford();
    for (act, reason) in [
        (json!({"do": "move", "pieces": [1, 1], "to": [1, 5, 5]}), "named twice"),
        (json!({"do": "move", "pieces": [1], "to": [0, 5, 5]}), "a map's number"),
        (json!({"do": "face", "piece": 1, "faces": [3]}), "no such face"),
        (json!({"do": "turn", "piece": 1, "facing": 360}), "a facing"),
        (json!({"do": "place", "counter": 9, "to": [1, 5, 5]}), "a counter's number"),
        (json!({"do": "conceal", "pieces": [1, 2], "hidden": false}), "one stack"),
        (json!({"do": "reveal", "pieces": [1]}), "not concealed"),
        (json!({"do": "clone", "piece": 1, "twice": true}), "malformed"),
    ] {
        club.foul("alice", "act", act, "alice", reason);
    }
}

#[test]
fn a_block_takes_no_label() {
    let mut club = mill_ford();
    club.turn("alice", orders("conceal p1; hide p2"));
    club.turn("bob", pass);
    for order in ["label p8 as the flag", "label p3, p9 as the flag"] {
        has(&club.refusal("alice", orders(order)), &["everyone would read"]);
    }
    club.turn("alice", orders("label p8; reveal p8; label p8 as the flag"));
}

/// What an event costs must not depend on how many seals there are. `benches/table.rs` times that.
#[test]
fn no_event_has_earlier_seals_to_go_through() {
    let mut club = mill_ford();
    let flips = ["flip p8"; 41].join("; ");
    club.turn("alice", orders(&format!("conceal p1; {flips}")));
    let game = club.game();
    assert_eq!((game.position.hidden.len(), game.seals.unruled_held_by(0).count()), (42, 0));
    let mut most_changed = 0;
    let mut count = |_: &Entry, game: &Game| {
        most_changed = most_changed.max(game.changed_secrets(&Viewer::default()).len())
    };
    club.log.retell(&mut count).unwrap();
    assert_eq!(most_changed, 1);
    club.turn("bob", pass)
        .turn("alice", orders("flip p8; flip p8; reveal p8; conceal p8; flip p9"));
    has(&club.story(), &["p8 is revealed at 0103: Grenadiers, 2-3."]);
    has(&position(&club, "alice"), &["Grenadiers, 4-3"]);
}
