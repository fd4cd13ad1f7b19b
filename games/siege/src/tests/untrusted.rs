//! Cheats written straight into the log, broken scenarios, and noise.

use pbem_ruleset::{Bot, Level, Orders, Rules, Scenery, Waiting};
use serde_json::json;

use super::*;

fn walk(unit: &str, path: &[&str]) -> Value {
    json!({"do": "move", "moves": [{"units": [unit], "path": path}]})
}

#[test]
fn a_cheating_move_names_the_rule() {
    let units = "K1 g-v1, SS22 g-v2, II26 g-v3, A5 g-l1, A7 gu-r1, RR21 gu-r2, RR21 gu-r3, K2 g-f1 g-f2 g-f3";
    let far: Vec<String> = (1..=9).map(|row| format!("J{row}")).collect();
    let far: Vec<&str> = far.iter().map(String::as_str).collect();
    Game::with(&REBELLION, 2, units)
        .phase(Romans, Movement)
        .foul(walk("g-v1", &far), "Movement: that way costs 9 and g-v1 has 8")
        .foul(walk("g-v1", &["K3"]), "Movement")
        .foul(walk("g-v1", &["K2"]), "Stacking")
        .foul(walk("g-v1", &["K1+"]), "Escalade")
        .foul(walk("g-v2", &["RR21-", "QQ21"]), "Gates")
        .foul(walk("g-v2", &["RR22"]), "Elevation")
        .foul(walk("g-v3", &["JJ26"]), "Special rule 6")
        .foul(walk("g-l1", &["A6", "B5"]), "Zones of control")
        .foul(walk("gu-r1", &["A8"]), "Sides")
        .foul(walk("g-a1", &["K1"]), "is not on the map")
        .foul(
            json!({"do": "place", "stacks": [{"hex": "MM32", "units": ["g-v1"]}]}),
            "Sequence of play",
        )
        .foul(json!({"do": "done", "and": "win"}), "malformed");
}

#[test]
fn cheating_fire_melee_and_reserves_name_the_rule() {
    let units = "K1 g-a1, K2 g-v1, K3 gu-r1, K9 gu-r2, A1 g-ve1 disrupted, A2 gu-m1, M15 giora";
    let table = |side, phase| Game::with(&REBELLION, 2, units).phase(side, phase);
    let strike = |hex, units: &[&str]| json!([{"hex": hex, "units": units}]);
    table(Romans, Fire)
        .foul(json!({"do": "fire", "volleys": strike("K9", &["g-a1"])}), "Missile fire")
        .foul(json!({"do": "fire", "volleys": strike("K3", &["g-a1", "g-a1"])}), "named twice")
        .foul(json!({"do": "fire", "volleys": strike("A2", &["g-ve1"])}), "is not fresh");
    table(Romans, Melee).foul(json!({"do": "melee", "attacks": strike("K9", &["g-v1"])}), "Melee");
    table(Judeans, Rally)
        .roll(&[])
        .foul(json!({"do": "place", "stacks": strike("N15", &["ze-z1"])}), "Reserves")
        .foul(json!({"do": "place", "stacks": strike("QQ18", &["gi-m1"])}), "Reserves");
}

#[test]
fn an_act_or_a_sealed_value_has_one_spelling() {
    let moves = |order: Value| json!({"do": "move", "moves": [order]});
    let mut table = Game::with(&REBELLION, 2, "K1 g-v1").phase(Romans, Movement);
    for act in [
        walk("g-v1", &["k2"]),
        walk("g-v1", &["K02"]),
        moves(json!([["g-v1"], ["K2"]])),
        moves(json!({"units": ["g-v1"], "path": ["K2"], "face": null})),
        moves(json!({"units": ["g-v1"], "path": [], "then": "leave"})),
        moves(json!({"units": ["g-v1"], "then": {"leave": null}})),
    ] {
        table.foul(act, "malformed");
    }
    table.0.play(&Planned::Act(walk("g-v1", &["K2"]))).unwrap();
    let game = Game::new(&ASSAULT);
    assert!(game.game().check_arrival(&json!({"turn": 3, "edge": "east"})).is_ok());
    assert!(game.game().check_arrival(&json!([3, "east"])).is_err());
}

#[test]
fn an_endless_order_or_hex_is_refused_in_a_few_words() {
    let mut table = Game::new(&REBELLION);
    table.refuses(&format!("lift{}", " all".repeat(10_000)), "the length of the order");
    let again = ["all near antonia"; 40].join(" and ");
    table.refuses(&format!("place {again}"), "the number of units placed");
    assert!(Hex::try_from("K".repeat(10_000)).unwrap_err().len() < 80);
}

fn refusal(change: impl FnOnce(&mut Value)) -> String {
    let mut scenario = data("rebellion");
    change(&mut scenario);
    Scenario::load(&scenario, RULEBOOK.revision).err().expect("a refusal").reason
}

fn repaint(at: &'static str, letter: &'static str) -> impl FnOnce(&mut Value) {
    move |scenario| {
        let (row, column) =
            (&mut scenario["map"]["rows"][hex(at).row() as usize], hex(at).column() as usize);
        let mut text = row.as_str().unwrap().to_owned();
        text.replace_range(column..=column, letter);
        *row = json!(text);
    }
}

#[test]
fn a_broken_map_is_refused_with_the_place() {
    let set = |path: &'static str, value: Value| {
        move |it: &mut Value| *it.pointer_mut(path).unwrap() = value
    };
    let cases = [
        (refusal(repaint("RR18", ".")), "the walls of `new-city` are not closed"),
        (refusal(repaint("Z38", ".")), "between `lower-city` and `upper-city` has a gap"),
        (refusal(repaint("K4", "?")), "'?' at K4 is no terrain"),
        (refusal(repaint("K4", "")), "row 4 is not 50 hexes long"),
        (refusal(repaint("HH24", ".")), "control of `antonia` takes 2 edifice hexes, and it has 1"),
        (refusal(set("/map/gates/sheep-gate/joins/1", json!("david"))), "should open on `david`"),
        (refusal(set("/map/gates/sheep-gate/entrances", json!("SS22 RR20"))), "RR20 is not ground"),
        (refusal(set("/map/roads/0", json!("SS18 RR18"))), "a road cannot run"),
        (refusal(set("/map/stairs/0", json!("K4 K5"))), "foot of a wall at K4"),
        (refusal(set("/map/areas/temple/inside", json!("MM38"))), "belongs to no area"),
        (refusal(set("/control/david/built_up", json!(60))), "takes 60 built-up hexes"),
        (
            refusal(set("/formations/ze/forces/0/units", json!({"elephant": 1}))),
            "no kind `elephant`",
        ),
        (refusal(|it| it["sequence"]["turn"] = json!(5)), "unknown field `turn`"),
    ];
    for (reason, expected) in cases {
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn a_figure_that_would_unbound_a_search_is_refused() {
    let every_house = json!([{"terrain": ["built-up"]}]);
    let cases = [
        ("/costs/road", json!(0), "`costs.road` is 0"),
        ("/costs/testudo_allowance", json!(255), "`costs.testudo_allowance` is 255"),
        ("/kinds/militia/move", json!([21, 4]), "the move of `militia`"),
        ("/kinds/militia/move", json!([6, 13]), "the disrupted move of `militia`"),
        ("/organisation/command_at_night", json!(127), "command_at_night"),
        ("/breach/mine/0/0", json!(10), "a mine affects"),
        ("/terrain/wall/defence", json!(0), "the melee defence of wall"),
        ("/zones/gates/hexes", every_house, "hexes to garrison"),
    ];
    for (path, value, expected) in cases {
        let reason = refusal(|it| *it.pointer_mut(path).unwrap() = value);
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn the_map_has_the_gates_that_the_scenarios_count_on() {
    let (map, gates) = (&REBELLION.map, &REBELLION.file.map.gates);
    let game = Game::new(&REBELLION);
    let temple = gates.values().filter(|gate| game.game().is_in_temple(gate.hex)).count();
    assert_eq!((map.columns, map.rows, gates.len(), temple), (50, 62, 27, 6));
}

/// Replaces one part of `value`, found by a random descent, with something awkward.
fn mutate(value: &mut Value, chance: &mut Chance) {
    let mut parts: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if !parts.is_empty() && chance.below(12) > 0 {
        return mutate(parts.swap_remove(chance.below(parts.len())), chance);
    }
    let others = match value {
        Value::Number(_) => json!([0, 0, 1, 2, 6, 20, 127, 255, -128, 1e3]),
        Value::Bool(flag) => json!([!*flag]),
        Value::String(_) => json!([
            "", "A1", "LLL99", "RR21-", "SS19+", "g-v1", "ze-z1", "temple", "ram", "cavalry",
            "romans", "é\u{1b}"
        ]),
        _ => json!([[], {}, null]),
    };
    *value = chance.pick(others.as_array().unwrap()).unwrap().clone();
}

/// Plays on as bots would, for so many steps. `meddle` sees each act before it is played.
fn play_on(
    table: &mut Game,
    steps: usize,
    chance: &mut Chance,
    meddle: fn(&Siege, &Value, &mut Chance),
) {
    for _ in 0..steps {
        let seat = match table.game().waiting() {
            Waiting::Orders { seat } | Waiting::Seal { seat, .. } => seat,
            Waiting::Dice { .. } => {
                let faces: Vec<u32> = (0..400).map(|_| 1 + chance.below(6) as u32).collect();
                table.roll(&faces);
                continue;
            }
            _ if table.0.reveal().is_ok() => continue,
            _ => return,
        };
        let secrets = table.0.held_by(seat);
        let level = [Level::Easy, Level::Strong][chance.below(2)];
        let mut orders = table.game().orders_at(level, &secrets, chance);
        if orders.is_empty() {
            orders = table.game().closing_orders(&secrets, chance).unwrap_or_default();
        }
        for order in orders {
            let before = table.game().clone();
            let Ok(events) = table.0.order(&order) else { return };
            if let Some(Planned::Act(act)) = events.first() {
                meddle(&before, act, chance);
            }
        }
    }
}

#[test]
fn mutated_acts_are_refused_or_leave_a_sound_position() {
    let meddle = |game: &Siege, act: &Value, chance: &mut Chance| {
        for _ in 0..25 {
            let (mut game, mut act) = (game.clone(), act.clone());
            mutate(&mut act, chance);
            if game.act(0, &act, &mut Story::told()).is_ok() {
                check_position(&game).unwrap_or_else(|fault| panic!("{fault}, after {act}"));
            }
        }
    };
    for scenario in [&REBELLION, &ASSAULT] {
        play_on(&mut Game::new(scenario), 40, &mut Chance::new([1; 32]), meddle);
    }
}

#[test]
fn mutated_scenarios_are_refused_or_playable() {
    let rounds =
        std::env::var("PBEM_GAMES").map_or(60, |games| 20 * games.parse::<usize>().unwrap());
    let (mut chance, mut played) = (Chance::new([2; 32]), 0);
    let shipped = [data("rebellion"), data("rebellion"), data("first-assault")];
    for round in 0..rounds {
        let mut scenario = shipped[round % 3].clone();
        (0..2).for_each(|_| mutate(&mut scenario, &mut chance));
        let Ok(scenario) = Scenario::load(&scenario, RULEBOOK.revision) else { continue };
        let mut table = Game::new(&Arc::new(scenario));
        play_on(&mut table, 24, &mut chance, |_, _, _| {});
        assert!(table.game().scene(&Default::default()).unwrap().svg().ends_with("</svg>\n"));
        assert!(!table.game().describe(&Secrets::new().into()).is_empty());
        for about in [None, Some("all"), Some("M15"), Some("SS19")] {
            let choices = table.game().choices(about, &Default::default()).unwrap_or_default();
            assert!(choices.iter().all(|choice| !choice.order.is_empty()));
        }
        played += 1;
    }
    assert!(played > 0 && played < rounds);
}
