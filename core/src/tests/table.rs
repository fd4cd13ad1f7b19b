//! The table with pieces, on Mill Ford: p1 to p4 are Red's, p5 and p6 Blue's, and p7 the turn marker.

use serde_json::{Value, json};

use super::circle::{Circle, pass, reveal_body};
use crate::*;

pub fn mill_ford() -> Circle {
    mill_ford_in(2)
}

pub fn mill_ford_in(revision: i64) -> Circle {
    let invited =
        Circle::invite(Scenario::shipped("mill-ford").unwrap(), "alice bob", DiceFrom::Opponent);
    invited.started_with("revision", revision).unwrap().joined()
}

/// Square A1 is at 50,50, and the squares are 100 wide.
pub const FIELD: &str = r#"
    rules = "table"
    sides = ["red", "blue"]
    values = { Score = "0" }
    pieces = [{ counter = "Smoke", at = "A1" }, { counter = "Army", at = [51, 50], tag = "v17" }, { counter = "Scout", at = "B2" }]
    tray = [{ name = "Chits", counters = ["Scout", "Smoke"] }]
    piles.cup.at = [350, 350]
    [[counters]]
    name = "Army"
    side = "red"
    values = { Strength = "17", Fatigue = "0" }
    captions = [{ text = "{Strength}", follows = true, at = [0, 0], size = 12 }]
    layers = [{ faces = [{ picture = "army.png" }] }, { name = "Fatigue", follows = "Fatigue", first = 0, faces = [{ name = "fresh" }, { name = "tired", picture = "tired.png" }] }]
    [[counters]]
    name = "Smoke"
    level = 1
    [[counters]]
    name = "Scout"
    side = "blue"
    [[maps]]
    name = "Field"
    size = [400, 400]
    grid = { shape = "square", origin = [50, 50], step = 100, columns = { letters = true, first = 0 }, rows = { digits = 1 } }
    [[maps]]
    name = "Tent"
    size = [200, 200]
    private = "red"
"#;

pub fn field(more: &str) -> Circle {
    Circle::seated(
        Scenario::parse(&format!("{FIELD}\n{more}")).unwrap(),
        "alice bob",
        DiceFrom::Opponent,
    )
}

pub fn orders(text: &str) -> impl FnOnce(&mut Turn) -> Result<(), Refusal> {
    move |turn| text.split("; ").try_for_each(|order| turn.order(order))
}

pub fn words(game: &Game, viewer: &Viewer) -> String {
    let sections = game.describe(viewer).into_iter().filter(|it| it.title != "Rules");
    sections.flat_map(|it| [vec![it.title], it.lines].concat()).collect::<Vec<_>>().join("\n")
}

pub fn position(club: &Circle, seat: &str) -> String {
    words(club.game(), &club.viewer(seat))
}

#[track_caller]
pub fn has(text: &str, lines: &[&str]) {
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
    // Hex 0202 is at (58 + 78, 50 + 90 + 45).
    let aim = club
        .begin("alice")
        .point(&selection, &Pointer { to: (110, 170), ..Pointer::default() })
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
    [1, 2].into_iter().for_each(lies_about_a_block);
}

fn lies_about_a_block(revision: i64) {
    let lie = |values: &[Value]| {
        let mut club = mill_ford_in(revision);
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
fn a_block_of_revision_1_takes_no_label() {
    let mut club = mill_ford_in(1);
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

#[test]
fn revision_1_takes_nothing_of_revision_2() {
    let club = mill_ford_in(1);
    for act in [
        json!({"do": "mark", "text": "Turn 1"}),
        json!({"do": "place", "counter": 7, "to": [1, 5, 5], "tag": "v1"}),
        json!({"do": "order", "acts": [{"do": "clone", "piece": 1}]}),
    ] {
        club.foul("alice", "act", act, "alice", "first table");
    }
    let invited = Circle::invite(Scenario::parse(FIELD).unwrap(), "alice bob", DiceFrom::Opponent);
    has(&invited.started_with("revision", 1).err().unwrap().reason, &["first table"]);
}

#[test]
fn a_cell_holds_one_stack_whatever_the_pixels_and_a_marker_keeps_its_level() {
    let mut club = field("");
    let from_the_bottom = |club: &Circle| {
        let mut pieces = club.game().scene(&Viewer::default()).unwrap().pieces;
        pieces.retain(|it| it.name.starts_with('p') && !it.name.starts_with("pile"));
        pieces.sort_by_key(|it| it.level);
        let places: std::collections::BTreeSet<_> =
            pieces.iter().map(|it| it.placing.x.0 / scene::Length::from(3).0).collect();
        assert_eq!(places.len(), 3, "one hides another");
        pieces.into_iter().map(|it| it.name).collect::<Vec<_>>().join(" ")
    };
    club.turn("alice", orders("move Scout to A1"));
    assert_eq!(from_the_bottom(&club), "p2 p3 p1");
    club.turn("bob", orders("lower Scout"));
    assert_eq!(from_the_bottom(&club), "p3 p2 p1");
    has(&club.refusal("alice", orders("lower Smoke")), &["change nothing"]);
}

#[test]
fn looks_follow_values() {
    let mut club = field("");
    club.turn("alice", orders("label Army as 16; add -2 to strength of Army; face Army to Fatigue: tired; add 3 to score"));
    has(
        &club.story(),
        &[
            "Army: Strength from 17 to 16.",
            "Strength from 16 to 14",
            "Fatigue from 0 to 1",
            "The table: Score from 0 to 3.",
        ],
    );
    has(&position(&club, "bob"), &["Army, 14 [p2]", "Score: 3"]);
    let listed = club.game().listed(&Viewer::default());
    let army = json!({
        "id": "p2", "name": "Army", "label": "", "map": "Field", "place": "A1", "at": [51, 50], "facing": 0, "secret": false,
        "pictures": ["army.png", "tired.png"], "values": {"Fatigue": "1", "Strength": "14"},
    });
    assert_eq!((&listed["pieces"][0], &listed["values"]), (&army, &json!({"Score": "3"})));
    let picture = club.game().picture(&Viewer::default()).unwrap();
    assert!(picture.contains(">14<") && !picture.contains(">17<"));
    club.foul(
        "bob",
        "act",
        json!({"do": "set", "values": {"Score": "9".repeat(501)}}),
        "bob",
        "length of a value",
    );
}

#[test]
fn an_order_is_one_event_and_its_report_hides_nothing_that_matters() {
    let mut club = field("");
    let before = club.last();
    club.turn("alice", orders("turn Army, Scout right"));
    assert_eq!(club.last(), before + 1);
    let acts = json!([
        {"do": "move", "pieces": [3], "to": [1, 250, 250]}, {"do": "move", "pieces": [2], "to": [1, 150, 50]},
        {"do": "remove", "pieces": [1]}, {"do": "set", "values": {"Score": "5"}},
    ]);
    let order = json!({"do": "order", "command": "Rest", "piece": 3, "report": "Nothing happens", "acts": acts});
    let story = club.forge("bob", "act", order, "alice").unwrap().story();
    has(
        &story,
        &[
            "bob uses \"Rest\" on Scout. Nothing happens",
            "Army: A1 to B1.",
            "Smoke: removed from A1.",
            "Score from 0 to 5",
        ],
    );
    assert!(!story.contains("B2 to C3"));
    let nested =
        json!({"do": "order", "acts": [{"do": "order", "acts": [{"do": "clone", "piece": 1}]}]});
    club.foul("bob", "act", nested, "bob", "cannot hold another");
}

#[test]
fn a_role_is_taken_once_with_its_bid() {
    let mut club =
        Circle::seated(Scenario::parse(FIELD).unwrap(), "alice:alice bob:bob", DiceFrom::Opponent);
    club.turn("alice", orders("role blue for 2 VP; mark Turn 1, Blue"));
    assert_eq!(
        (club.game().role("alice"), club.game().role("bob")),
        (Some(("blue", "2 VP")), None)
    );
    has(&club.refusal("bob", orders("role blue")), &["not open to you"]);
    has(&club.refusal("bob", orders("role red; role red")), &["not open to you"]);
    has(&field("").refusal("alice", orders("role blue")), &["not open to you"]);
    club.turn("bob", orders("role red; move Army to Tent: 20,20"));
    has(&position(&club, "alice"), &["Turn 1, Blue", "bob plays red"]);
}

#[test]
fn a_table_of_results_can_be_added_in_play() {
    let mut club = field("");
    club.turn("alice", |turn| {
        turn.order("table sky 2d6: 1 never, rain").and(turn.roll("sky", None, false, false))
    });
    has(
        &club.story(),
        &["alice adds the table sky: 2d6\nup to 1: never\nhigher: rain", ": rain \n"],
    );
    has(&club.refusal("bob", orders("table SKY d6: sun")), &["two tables"]);
}

#[test]
fn a_die_draws_each_piece_of_a_cup_once() {
    let mut club = field("");
    let filling =
        orders("place Smoke at cup; draw cup; put Army in cup; move Scout to cup; draw cup");
    club.turn("alice", |turn| filling(turn).and(turn.roll("d6", None, false, false)));
    let asked = club.before_last("ask").1.body;
    assert_eq!([0, 1].map(|it| asked["rolls"][it]["sides"].clone()), [3, 2]);
    // By number they are p2, p3 and p4.
    let (mut left, dice) = (vec!["p2", "p3", "p4"], club.before_last("dice").1.body);
    (0..2).for_each(|it| {
        _ = left.remove(dice["rolls"][it]["faces"][0].as_u64().unwrap() as usize - 1)
    });
    let shown = position(&club, "bob");
    let in_cup = shown.lines().find(|it| it.starts_with("cup: ")).unwrap();
    assert!(in_cup.contains(left[0]) && !in_cup.contains(';'), "{shown}");
    let loaded = json!({"nonce": "00".repeat(16), "then": "bob", "rolls": [{"for": "", "count": 1, "sides": 2, "cup": "cup"}]});
    club.foul("bob", "ask", loaded, "alice", "a side for each");
}

#[test]
fn on_a_loose_map_a_piece_hides_no_other_and_a_flip_by_value_is_told_as_a_flip() {
    let mut club = field(
        "[[maps]]\nname = 'Plain'\nsize = [300, 300]\n\
        areas = [{ outline = [[0, 0], [300, 0], [0, 300]], loose = true, points = [{ name = 'Metz', at = [50, 50] }] }]\n\
        [[counters]]\nname = 'Corps'\nlayers = [{ follows = 'Step', faces = [{ name = 'full' }, { name = 'reduced' }] }]",
    );
    club.turn("alice", orders("move Army to Plain: 52,51; move Scout to Metz; lower Scout; place Corps at B2; flip Corps"));
    has(
        &club.story(),
        &["Scout and Army: stacked in that order", "Corps: flipped to reduced at B2."],
    );
}
